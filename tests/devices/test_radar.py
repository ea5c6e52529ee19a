"""The peak finder and the emulator, against known targets and against Acconeer's own software."""

import json
import os
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mias_ros.devices.radar.grid import SIDE_GRID, Grid
from mias_ros.devices.radar.peaks import find_peaks
from mias_ros.devices.radar.wire import has_spike, setup_command
from mias_ros.fusion.pairs import find_pairs
from mias_ros.sim.echoes import point_echo

RANGES_M = SIDE_GRID.ranges_m


@pytest.fixture
def acconeer():
    if not (python := os.environ.get("MIAS_ACCONEER_PYTHON")):
        pytest.skip("MIAS_ACCONEER_PYTHON does not name a Python that has acconeer-exptool")

    def run(*arguments):
        script = Path(__file__).with_name("acconeer_client.py")
        return json.loads(subprocess.check_output([python, "-I", script, *arguments], timeout=120))

    return run


def recorded(path):
    """Of the first subsweep, which is in profile 1."""
    with h5py.File(path) as record:
        session = record["sessions/session_0"]
        part = json.loads(session["session_config"][()])["groups"][0]["1"]["subsweeps"][0]
        frames = session["group_0/entry_0/result/frame"][:, 0, : part["num_points"]]
    grid = Grid(part["start_point"], part["num_points"], part["step_length"], 0)
    return frames["real"] + 1j * frames["imag"], grid.ranges_m


@given(st.floats(0.18, 0.82))
def test_a_clean_echo_is_placed_and_sized_exactly(range_m):
    peaks = find_peaks(point_echo(range_m, 1000, RANGES_M), RANGES_M)
    assert peaks.ranges_m[0] == pytest.approx(range_m, abs=2e-5)
    assert peaks.amplitudes[0] == pytest.approx(1000, rel=0.02)


def test_two_echoes_come_strongest_first(echo):
    peaks = find_peaks(echo(0.4, RANGES_M, 500) + point_echo(0.5, 2000, RANGES_M), RANGES_M)
    assert peaks.ranges_m == pytest.approx([0.5, 0.4, np.nan], abs=0.002, nan_ok=True)
    assert peaks.noise == pytest.approx(24, rel=0.3)


def test_noise_and_echoes_outside_the_sweep_are_not_peaks(echo):
    peaks = find_peaks(np.array([echo(0.12, RANGES_M) for _ in range(500)]), RANGES_M)
    assert np.isfinite(peaks.ranges_m).sum() <= 2


def test_a_real_reflector_is_not_taken_for_two_echoes(public_data):
    iq, grid_m = recorded(public_data / "radar/corner-reflector.h5")
    peaks = find_peaks(iq, grid_m)
    assert not find_pairs(iq, grid_m, peaks.ranges_m[:, 0], np.median(peaks.noise)).found.any()


def test_a_real_reflector_and_its_double_bounce(public_data):
    iq, grid_m = recorded(public_data / "radar/corner-reflector.h5")
    ranges_m = find_peaks(iq, grid_m).ranges_m
    # These were sampled half as finely as ours, which makes an echo 16 times as rough.
    assert sum(map(has_spike, iq)) < 0.05 * len(iq)
    assert np.median(ranges_m[:, :2], axis=0) == pytest.approx([0.218, 0.447], abs=0.002)
    assert ranges_m[:, 0].std() < 0.001


@pytest.mark.parametrize(
    ("name", "within_m"), [("corner-reflector", 0.0001), ("distance_fixed_strength", 0.001)]
)
def test_peaks_agree_with_acconeers_detector_but_for_its_loopback_offset(
    public_data, acconeer, name, within_m
):
    path = public_data / "radar" / f"{name}.h5"
    theirs, ours = acconeer("recorded", path), find_peaks(*recorded(path)).ranges_m[:, 0]
    misses = [
        own - theirs["offset_m"] - found[0]
        for own, found in zip(ours, theirs["distances_m"], strict=True)
        if found
    ]
    assert len(misses) > 30
    assert np.median(np.abs(misses)) < within_m


def test_acconeers_client_works_against_the_emulator(connect, acconeer):
    radar = connect("radar_front", lambda _: 0.5, ready=False)
    seen = acconeer("live", radar.emulator.path)
    assert RANGES_M[seen["loudest_points"]] == pytest.approx(0.5, abs=0.006)
    assert seen["distances_m"] == pytest.approx([0.5] * 10, abs=0.0015)
    assert seen["setup"] == setup_command(SIDE_GRID, firmware=(1, 10))
