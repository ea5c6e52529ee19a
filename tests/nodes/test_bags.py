"""Bags, starting from one that `mias booth --record` wrote. If that stops opening, so do the users' own."""

import json
import shutil
from pathlib import Path

import mias_ros.msg as msg
import numpy as np
import pytest
from rclpy.serialization import deserialize_message, serialize_message
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import StoragePlugin, Writer

from mias_ros.errors import MiasError
from mias_ros.nodes import topics
from mias_ros.nodes.bags import BagWriter, read_bag
from mias_ros.nodes.gathering import Gathering
from mias_ros.nodes.messages import to_time
from mias_ros.nodes.replay import first_log, record_of, scans_in
from tests.nodes.support import mias

STORED = Path(__file__).parent / "format_1"
TRUTH = json.loads(STORED.with_suffix(".json").read_text())
"""Of the simulated person in that bag."""


def rewrite(folder, storage, copies=(("", "a"),), keep=lambda topic, index: True):
    """As another recorder would have written it: one copy of the scan per namespace and id given."""
    with AnyReader([STORED]) as reader, Writer(folder, version=9, storage_plugin=storage) as writer:
        connections = {}
        for turn, (namespace, scan_id) in enumerate(copies):
            for index, (source, time, data) in enumerate(reader.messages()):
                if (name := namespace + source.topic) not in connections:
                    connections[name] = writer.add_connection(
                        name, source.msgtype, typestore=reader.typestore
                    )
                if source.topic == "/scan_log":
                    log = deserialize_message(data, msg.ScanLog)
                    log.scan_id = scan_id
                    data = serialize_message(log)
                if keep(source.topic, index):
                    writer.write(connections[name], time + turn * 10**11, data)
        noise = writer.add_connection("/chatter", "mias_ros/msg/Prompt", typestore=reader.typestore)
        writer.write(noise, time, serialize_message(msg.Prompt()))
    return folder


def test_the_stored_format_still_gives_the_persons_sizes(tmp_path):
    status, output = mias("replay", STORED, "--out", "result", cwd=tmp_path)
    assert status == 0, output
    sizes = json.loads((tmp_path / "result" / "measurements.json").read_text())["sizes"]
    for name, tolerance in {"height": 0.01, "waist_width": 0.02, "hip_girth": 0.04, "weight": 2.0}.items():
        assert sizes[name]["value"] == pytest.approx(TRUTH[name], abs=tolerance)


def test_another_library_reads_what_we_write_from_the_bags_own_definitions(tmp_path):
    (scan,) = scans_in(STORED)
    scan.save(tmp_path / "bag")
    with AnyReader([tmp_path / "bag"]) as reader:
        read = [(source, reader.deserialize(data, source.msgtype)) for source, _, data in reader.messages()]
        assert reader.message_count == len(read) == 1 + sum(map(len, scan.readings.values()))
    source, log = read[0]
    assert log.segments[-1].end.nanosec == scan.log.segments[-1].end.nanosec
    assert source.ext.offered_qos_profiles[0].durability.name == "TRANSIENT_LOCAL"
    sweeps = [message.iq for source, message in read if source.topic == "/radar_top/sweep"]
    np.testing.assert_array_equal(sweeps, [sweep.iq for sweep in scan.readings["radar_top"]])


@pytest.mark.parametrize("storage", StoragePlugin)
def test_several_scans_of_several_booths_are_read_as_far_as_they_are_whole(tmp_path, storage):
    bag = rewrite(tmp_path / "bag", storage, [("/left", "a"), ("/left", "b"), ("/right", "c")])
    original = record_of(next(scans_in(STORED)))
    scans = list(scans_in(bag))
    assert [scan.log.scan_id for scan in scans] == ["a", "b", "c"]
    for scan in scans:
        np.testing.assert_array_equal(
            record_of(scan).radars["radar_rear"].iq, original.radars["radar_rear"].iq
        )
    assert first_log(str(bag))[0] == "/left"
    assert first_log(str(bag), "right")[1].scan_id == "c"

    (bag / "metadata.yaml").unlink()
    (file,) = bag.iterdir()
    data = file.read_bytes()
    file.write_bytes(data[: len(data) * 5 // 6])
    assert [scan.log.scan_id for scan in scans_in(bag) if scan.is_whole()] == ["a", "b"]
    status, output = mias("replay", bag, "--out", "results", cwd=tmp_path)
    assert status == 1
    assert "ends before the scan does" in output
    assert {path.parent.name for path in tmp_path.glob("results/*/mannequin.glb")} == {"a", "b"}


def test_a_cut_or_a_flipped_bit_anywhere_gives_only_messages_that_were_written(tmp_path):
    (file,) = STORED.glob("*.mcap")
    data, whole = file.read_bytes(), list(read_bag(STORED, lambda _: True))
    places = [0, 5, 30, *np.random.default_rng(0).integers(len(data), size=12)]
    for place in places:
        for damaged in (data[:place], data[:place] + bytes([data[place] ^ 16]) + data[place + 1 :]):
            (tmp_path / "bag.mcap").write_bytes(damaged)
            read = list(read_bag(tmp_path / "bag.mcap", lambda _: True))
            assert read == whole[: len(read)]
            assert len(read) >= len(whole) * (place / len(data) - 0.25)


@pytest.mark.parametrize(
    ("keep", "words"),
    [
        (lambda topic, index: topic != "/radar_top/sweep", "lacks radar_top"),
        (lambda topic, index: topic != "/radar_rear/sweep" or index > 2500, "begin after the scan did"),
    ],
)
def test_a_recording_that_misses_part_of_a_scan_is_refused(tmp_path, keep, words):
    (scan,) = scans_in(rewrite(tmp_path / "bag", StoragePlugin.MCAP, keep=keep))
    with pytest.raises(MiasError, match=words):
        record_of(scan)


def test_a_scan_that_never_ends_stops_growing(monkeypatch):
    monkeypatch.setattr("mias_ros.nodes.gathering.MOST_READINGS", 100)
    (scan,) = scans_in(STORED)
    assert max(map(len, scan.readings.values())) == 100
    with pytest.raises(MiasError, match="ends before the scan does"):
        record_of(scan)


def test_a_newer_format_is_refused(tmp_path):
    Gathering(msg.ScanLog(format_version=2, scan_id="a", start=to_time(1))).save(tmp_path / "bag")
    with pytest.raises(MiasError, match="format 2"):
        list(scans_in(tmp_path / "bag"))


def test_a_scan_id_cannot_lead_out_of_the_results(tmp_path):
    bag = rewrite(tmp_path / "bag", StoragePlugin.MCAP, [("", "../x"), ("", "../y")])
    status, output = mias("replay", bag, "--out", "a/b", cwd=tmp_path)
    assert status == 0, output
    assert len(list(tmp_path.glob("a/b/*/mannequin.glb"))) == 2


@pytest.mark.parametrize(
    ("name", "words"),
    [("absent", "There is no"), ("notes.txt", "no .mcap"), ("empty", "no scan"), ("zipped", "zstd -d")],
)
def test_what_is_not_a_recording_is_named(tmp_path, name, words):
    (tmp_path / "notes.txt").touch()
    BagWriter(tmp_path / "empty", {"/scan_log": topics.SCAN_LOG}).close()
    (tmp_path / "zipped").mkdir()
    shutil.copy(tmp_path / "notes.txt", tmp_path / "zipped" / "bag_0.db3.zstd")
    status, output = mias("replay", name, cwd=tmp_path)
    assert status == 1
    assert words in output
