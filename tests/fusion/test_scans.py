"""Whole simulated scans. One scan gets loose bounds; `mias evaluate booth` gives figures."""

import ast
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import trimesh

import mias_ros.fusion
from mias_ros.api import reconstruct
from mias_ros.errors import MiasError
from mias_ros.fusion import checks, fuse, review
from mias_ros.scan.record import Series
from mias_ros.sim.dummy import dummy_mesh
from mias_ros.sim.runner import run_scan
from mias_ros.sim.scenario import Disturbances
from mias_ros.sim.world import Scenario, World

GIRTHS = ("chest_girth", "waist_girth", "hip_girth")


@cache
def scan(protocol="precise", **scenario):
    world, asked = World(Scenario(**scenario)), []
    return run_scan(world, protocol, asked.append, camera=False), world.truth(), asked


def measured(protocol="precise", **scenario):
    record, truth, _ = scan(protocol, **scenario)
    result = reconstruct(fuse(record))
    return result, {name: abs(result.sizes[name] - value) for name, value in truth.items()}


def without(record, sensor, start, end):
    sweeps = record.radars[sensor]
    kept = (sweeps.stamps < start) | (sweeps.stamps > end)
    left = replace(sweeps, stamps=sweeps.stamps[kept], iq=sweeps.iq[kept])
    return replace(record, radars={**record.radars, sensor: left})


@pytest.mark.parametrize(
    ("subject", "sex", "clothing"),
    [("slim", "female", "jeans"), ("average", "male", "shirt"), ("heavy", "female", "coat")],
)
def test_precise_measures_through_clothes(subject, sex, clothing):
    result, errors = measured(subject=subject, sex=sex, clothing=clothing)
    assert np.mean([errors[name] for name in GIRTHS]) < 0.018
    assert errors["height"] < 0.003
    assert errors["weight"] < 1.2
    assert result.capture_seconds < 40
    sources = [
        result.readings[name].source for name in ("hip_girth", "waist_depth", "arm_length", "neck_girth")
    ]
    assert sources == ["measured", "measured", "inferred", "inferred"]


def test_quick_takes_20_seconds_and_admits_to_knowing_less():
    quick, errors = measured("quick")
    assert quick.capture_seconds < 20
    assert errors["hip_girth"] < 0.04
    assert np.ptp(quick.readings["hip_girth"].interval) > np.ptp(measured()[0].readings["hip_girth"].interval)


def test_the_papers_method_measures_spans_and_infers_girths():
    result, errors = measured("paper")
    assert max(errors[name] for name in ("waist_width", "waist_depth", "hip_width")) < 0.035
    assert (result.readings["hip_width"].source, result.readings["hip_girth"].source) == (
        "measured",
        "inferred",
    )


def test_sex_is_found_when_not_stated():
    record, _, _ = scan(subject="average", sex="male", clothing="shirt")
    assert (fuse(replace(record, sex=None)).sex, fuse(scan()[0]).sex) == ("male", "female")


@pytest.mark.parametrize(("sex", "seed"), [("female", 20005), ("male", 20008)])
def test_two_stances_in_a_coat_tell_the_sex(sex, seed):
    record, _, _ = scan("quick", subject="random", sex=sex, clothing="coat", seed=seed)
    assert fuse(replace(record, sex=None)).sex == sex


def test_where_either_sex_fits_the_intervals_allow_for_both():
    record, _, _ = scan("quick", subject="random", sex="female", clothing="shirt", seed=20011)
    unsure = fuse(replace(record, sex=None))
    assert "either fits" in unsure.warnings[-1]
    for sex in ("female", "male"):
        stated = fuse(replace(record, sex=sex)).observations
        for name in GIRTHS:
            seen = unsure.observations[name]
            assert abs(stated[name].value - seen.value) < 1.96 * seen.sd


def test_shoes_come_off_the_height_and_weight():
    _, errors = measured("quick", shoes_m=0.04)
    assert errors["height"] < 0.007
    assert errors["weight"] < 0.9


@pytest.mark.parametrize(
    ("mishap", "problem"),
    [
        ("fidget", checks.MOVED),
        ("step_off", checks.STEPPED_OFF),
        ("skip_turn", checks.NOT_TURNED),
        ("arms_down", checks.ARMS_HANGING),
    ],
)
def test_a_spoilt_stance_is_repeated(mishap, problem):
    record, _, asked = scan("quick", mishaps=(mishap,))
    assert [stand.reason for stand in asked] == ["", "", problem]
    assert not any("spoilt" in warning for warning in fuse(record).warnings)

    unrepeated = fuse(replace(record, segments=record.segments[:-1]))
    assert any(problem in warning for warning in unrepeated.warnings)
    assert unrepeated.observations["hip_width"].source == "inferred"


@pytest.mark.parametrize("thing", ["buckle", "phone"])
def test_metal_is_not_measured_as_skin(thing):
    result, errors = measured(mishaps=(thing,))
    for name in ("hip_girth", "hip_depth", "navel_depth"):
        assert errors[name] < max(np.ptp(result.readings[name].interval) / 2, 0.008)


@pytest.mark.parametrize("protocol", ["precise", "quick"])
@pytest.mark.parametrize("clothing", ["wet", "wet_shirt"])
def test_wet_cloth_is_not_measured_as_skin(protocol, clothing):
    result, _ = measured(protocol, clothing=clothing)
    assert {result.readings[name].source for name in GIRTHS} == {"inferred"}
    assert any("dry" in warning for warning in result.warnings)


def test_bare_skin_is_not_taken_for_wet_cloth():
    result, _ = measured(clothing="none")
    assert {result.readings[name].source for name in GIRTHS} == {"measured"}


def test_a_full_bust_is_not_mistaken_for_cloth():
    _, errors = measured(subject="random", sex="female", clothing="coat", seed=7808)
    assert errors["chest_girth"] < 0.03


def test_intervals_grow_when_the_scale_disagrees():
    record = scan("quick")[0]
    heavier = replace(record, weight=replace(record.weight, values=record.weight.values * 1.12))
    usual, doubted = (fuse(each).observations["chest_girth"] for each in (record, heavier))
    assert doubted.value == usual.value
    assert doubted.sd > 1.5 * usual.sd


def test_an_empty_booth_gives_no_result():
    with pytest.raises(MiasError, match="empty"):
        scan(subject="empty")


def test_a_hole_in_the_readings_spoils_the_take():
    record, _, _ = scan("quick")
    start = record.segments[-1].start + 2
    assert review(record).problem == ""
    assert review(without(record, "radar_rear", start, start + 1)).problem == checks.SILENT


def test_the_gap_between_the_knees_is_not_taken_for_stepping_off():
    _, _, asked = scan("quick", subject="random", sex="male", clothing="shirt", seed=30110)
    assert [step.reason for step in asked] == ["", ""]


def test_a_coats_echoes_are_not_taken_for_movement():
    _, _, asked = scan("quick", subject="random", sex="female", clothing="coat", seed=5012)
    assert not any(stand.reason for stand in asked)


@pytest.mark.parametrize("seed", [0, 1])
def test_swaying_that_the_scale_misses_does_not_pass(seed):
    record, _, _ = scan("quick", seed=seed, disturbances=Disturbances(sway=12))
    assert reconstruct(fuse(record)).readings["hip_girth"].source == "inferred"


def test_a_box_is_not_passed_off_as_a_body():
    assert {
        size.source for name, size in fuse(scan(subject="block")[0]).observations.items() if name in GIRTHS
    } == {"inferred"}


def test_a_dead_radar_is_named():
    with pytest.raises(MiasError, match="radar_front"):
        fuse(without(scan("quick")[0], "radar_front", -1, np.inf))


def test_without_scale_or_infrared_the_radars_still_measure():
    evidence = fuse(replace(scan("quick")[0], weight=Series(np.zeros(0), np.zeros(0)), tofs={}))
    assert "weight" not in evidence.observations
    assert evidence.observations["hip_width"].source == "measured"


def test_a_hollow_dummys_weight_does_not_overrule_the_radars(tmp_path):
    trimesh.Trimesh(*dummy_mesh()).export(tmp_path / "dummy.stl")
    record, truth, _ = scan(subject=str(tmp_path / "dummy.stl"), clothing="none")
    result = reconstruct(
        fuse(replace(record, weight=replace(record.weight, values=record.weight.values / 5)))
    )
    assert result.readings["weight"].source == "inferred"
    for name in GIRTHS:
        assert result.sizes[name] == pytest.approx(truth[name], abs=0.03)


@pytest.mark.parametrize("body", ["f", "m"])
def test_outside_bodies_are_measured_with_their_arms_in_the_beam(public_data, body):
    result, errors = measured(subject=str(public_data / "bodies" / f"{body}_smpl_average_A40.obj"))
    assert np.mean([errors[name] for name in GIRTHS]) < 0.025
    assert any(checks.ARMS_OUT in warning for warning in result.warnings)


def test_fusion_imports_nothing_of_the_simulator():
    files = Path(mias_ros.fusion.__file__).parent.glob("*.py")
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text()))]
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert "mias_ros.scan.record" in imported
    assert not [name for name in imported if name.startswith("mias_ros.sim")]
