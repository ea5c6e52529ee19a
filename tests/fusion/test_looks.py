import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mias_ros.devices.radar.grid import SIDE_GRID
from mias_ros.devices.radar.peaks import find_peaks
from mias_ros.fusion.looks import looks_of
from mias_ros.fusion.takes import Take, Track
from mias_ros.scan.protocols import FRONT
from mias_ros.sim.echoes import point_echo

GRID = SIDE_GRID.ranges_m
STAMPS = np.arange(13) / SIDE_GRID.rate_hz


def looks(*echoes, kept=slice(None), spike=0.0):
    """Each echo is (range, rate, counts) in the middle of one run."""
    iq = 17 * np.random.default_rng(0).standard_normal((len(STAMPS), 2 * len(GRID))).view(complex)
    for range_m, rate, counts in echoes:
        iq += [point_echo(range_m + rate * (time - STAMPS[6]), counts, GRID) for time in STAMPS]
    iq[6] += point_echo(0.3, spike, GRID)
    stamps, iq = STAMPS[kept], iq[kept]
    track = Track(stamps, 0 * stamps, 1 + 0.15 * stamps, GRID, iq, find_peaks(iq, GRID), np.nan * stamps)
    found = looks_of(Take(FRONT, (), (track,)))
    return sorted(zip(found.ranges_m, found.rates_m_s, strict=True))


def test_echoes_too_close_for_one_sweep_are_parted_by_their_rates():
    near, far = looks((0.500, 0.02, 600), (0.512, -0.02, 1500))
    assert near == pytest.approx((0.500, 0.02), abs=0.0015)
    assert far == pytest.approx((0.512, -0.02), abs=0.0015)


def test_a_dropped_frame_does_not_shift_the_others():
    brightest = looks((0.5, 0.03, 1500), kept=np.arange(13) != 3)
    assert (0.5, 0.03) in [pytest.approx(look, abs=0.001) for look in brightest]


def test_the_other_radars_pulse_is_no_echo():
    assert len(looks((0.5, 0.0, 1500), spike=3000)) == 1


def test_a_run_with_few_frames_gives_nothing():
    assert looks((0.5, 0.0, 1500), kept=slice(None, None, 3)) == []


@given(st.floats(0.3, 0.7), st.floats(0.022, 0.035))
def test_skin_is_found_behind_cloth_that_merges_with_it(skin_m, gap_m):
    ((range_m, _),) = looks((skin_m - gap_m, 0.0, 700), (skin_m, 0.0, 1500))
    assert range_m == pytest.approx(skin_m, abs=0.0015)
