from types import SimpleNamespace

import numpy as np
import pytest

from mias_ros.fusion.hidden import spoilt_by_metal

HEIGHTS_M = np.tile(np.linspace(0.5, 1.4, 50), 2)
SIDES = np.repeat([0, 1], 50)
POCKET = (SIDES == 1) & (np.abs(HEIGHTS_M - 0.87) < 0.03)


@pytest.mark.parametrize(
    ("area_m2", "found"), [(1e-4, True), (16e-4, False)], ids=["curved skin", "flat skin"]
)
def test_loud_echoes_are_metal_only_where_skin_could_not_give_them(area_m2, found):
    looks = SimpleNamespace(
        side=SIDES, heights_m=HEIGHTS_M, ranges_m=np.full(100, 0.5), loudness=np.where(POCKET, 120.0, 30.0)
    )
    fit = SimpleNamespace(takes=[SimpleNamespace(looks=looks, areas_m2=np.where(POCKET, area_m2, 1e-4))])
    spoilt = spoilt_by_metal(fit, 1.7)
    assert spoilt[POCKET].all() == found
    assert not spoilt[(SIDES == 0) | (HEIGHTS_M > 1.25)].any()
