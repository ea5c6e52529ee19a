from dataclasses import replace

import numpy as np
import pytest

from mias_ros import api
from mias_ros.fusion import fuse
from mias_ros.scan.sighting import SIGHTED
from mias_ros.sim.photos.painter import mottle
from mias_ros.sim.runner import run_scan
from mias_ros.sim.world import Scenario, World
from mias_ros.vision import skeleton, weights
from mias_ros.vision.booth import sight
from mias_ros.vision.stitching import Mosaic


def scan(subject="average", clothing="shirt", protocol="quick", **options):
    world = World(Scenario(subject, "female", clothing, seed=3, **options))
    return run_scan(world, protocol), world.truth()


@pytest.mark.parametrize(("protocol", "shoes_m"), [("quick", 0.0), ("paper", 0.025)])
def test_close_clothes(models, protocol, shoes_m):
    record, truth = scan(protocol=protocol, shoes_m=shoes_m)
    result = api.reconstruct(fuse(record))
    for name in SIGHTED:
        assert result.readings[name].source == "measured"
        assert result.sizes[name] == pytest.approx(truth[name], abs=0.02)


def test_a_coat_widens_the_intervals_and_hides_the_crotch(models):
    record, truth = scan(clothing="coat")
    assert "leg length is inferred" in record.sighting.problem
    assert set(record.sighting.observations) == {"shoulder_width", "arm_length"}
    for name, seen in record.sighting.observations.items():
        assert seen.sd > 0.008
        assert abs(seen.value - truth[name]) < 2.5 * seen.sd


def test_a_dummy_has_no_arms_or_legs_to_measure(models):
    assert not scan("dummy")[0].sighting.observations


def test_without_the_pose_models_the_scan_completes_and_says_why(tmp_path, monkeypatch):
    monkeypatch.setenv(weights.FOLDER_VARIABLE, str(tmp_path))
    monkeypatch.setattr("mias_ros.vision.booth.pose_models", skeleton.PoseModels)
    result = api.reconstruct(fuse(scan()[0]))
    assert {result.readings[name].source for name in SIGHTED} == {"inferred"}
    assert any("are inferred" in warning for warning in result.warnings)


def test_each_fault_of_the_camera_is_named(models):
    record = run_scan(World(Scenario()), "quick", camera=False)
    stamps, dark = np.arange(0, 30, 0.2), np.zeros((480, 640, 3), np.uint8)
    uncalibrated = replace(record, calibration=replace(record.calibration, camera=None))
    for arguments, cause in (
        ((record, stamps, lambda _: dark), "found no person"),
        ((record, stamps[:0], lambda _: dark), "too few pictures"),
        ((record, stamps[::20], lambda _: dark), "too few pictures"),
        ((record, stamps, lambda _: dark[:240]), "another size"),
        ((uncalibrated, stamps, lambda _: dark), "not calibrated"),
    ):
        sighting = sight(*arguments)
        assert not sighting.observations
        assert cause in sighting.problem


def test_stitching_follows_the_person_not_the_wall_and_falls_back_on_the_rail():
    pattern = (128 + 40 * np.kron(mottle(), np.ones((2, 2)))).clip(0, 255).astype(np.uint8)
    frames = [pattern[70 * step : 70 * step + 480, :640].copy() for step in range(4)]
    for step, frame in enumerate(frames):
        frame[:, 240:400] = pattern[100 * step : 100 * step + 480, 700:860] if step < 3 else 128
    rough = Mosaic.by_rail([np.dstack([frame] * 3) for frame in frames], np.array([1.5, 1.3, 1.1, 0.9]), 400)
    person = np.zeros(rough.picture().shape[:2], np.uint8)
    person[:, 240:400] = 1
    mosaic = rough.matched(person)
    assert np.diff(mosaic.first_rows).tolist() == [100, 100, 80]
    assert (mosaic.picture()[:470, 240:400, 0] == pattern[:470, 700:860]).all()
