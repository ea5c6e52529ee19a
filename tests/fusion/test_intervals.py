from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from mias_ros.fusion import checks, stature
from mias_ros.fusion.intervals import observations
from mias_ros.fusion.sweep import measure_sweeps
from mias_ros.sim.runner import run_scan
from mias_ros.sim.world import Scenario, World


@cache
def default_scan():
    world = World(Scenario())
    record = run_scan(world, "precise", camera=False)
    takes = checks.read_takes(record)
    return measure_sweeps(takes, stature.height(record).value, ["female"], record.booth), takes, world.truth()


def test_a_waist_found_too_high_on_a_tapering_trunk_is_still_in_its_interval():
    swept, _, truth = default_scan()
    waist = swept.sizes["waist_girth"]
    assert abs(waist.value - truth["waist_girth"]) < 1.96 * waist.sd < 0.045


def test_echoes_off_the_skin_widen_only_the_sizes_that_they_bear_on():
    swept, takes, _ = default_scan()
    front, *others = swept.fit.takes
    rival = (front.looks.side == 1) & (front.places[:, 1] < 0.9) & (np.arange(len(front.on_skin)) % 4 > 0)
    contested = replace(swept.fit, takes=(replace(front, on_skin=front.on_skin & ~rival), *others))
    growth = {name: size.sd / swept.sizes[name].sd for name, size in observations(contested, takes).items()}
    assert min(growth["hip_depth"], growth["hip_girth"]) > 1.2
    assert [growth["hip_width"], growth["chest_depth"]] == pytest.approx([1, 1], abs=0.01)
