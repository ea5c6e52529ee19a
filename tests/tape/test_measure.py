import runpy
from pathlib import Path

import numpy as np
import pytest
import trimesh
from scipy.spatial import ConvexHull

from mias_ros import api
from mias_ros.sizes import SIZES
from mias_ros.tape import measure

DOCS = Path(__file__).parents[2] / "docs"
BODIES = [("female", 1.5, 40), ("female", 1.62, 125), ("male", 1.78, 80), ("male", 1.7, 140)]


@pytest.mark.parametrize(("sex", "height", "weight"), BODIES)
def test_a_plain_tape_round_the_trunk_at_each_level_agrees(sex, height, weight):
    result = api.fit(sex, height=height, weight=weight)
    mesh = trimesh.Trimesh(result.vertices, result.faces, process=False)
    for part in ("chest", "waist", "navel", "hip"):
        level = result.readings[f"{part}_girth"].level
        loops = mesh.section(plane_origin=(0, level, 0), plane_normal=(0, 1, 0)).discrete
        trunk = np.concatenate([loop for loop in loops if abs(loop[:, 0]).min() < 0.1])[:, ::2]
        found = [result.sizes[f"{part}_{kind}"] for kind in ("girth", "width", "depth")]
        assert found == pytest.approx([ConvexHull(trunk).area, *np.ptp(trunk, axis=0)], abs=2e-4)
    assert mesh.volume * 1040 == pytest.approx(weight, rel=0.04)


def test_a_slipped_tape_lies_that_much_off_its_level():
    vertices = api.fit("female", height=1.65).vertices
    plain, slipped = measure(vertices, ["hip_girth"]), measure(vertices, ["hip_girth"], slip_m=0.06)
    assert slipped.lines["hip_girth"][:, 1] == pytest.approx(plain.levels["hip_girth"] + 0.06)
    assert slipped.values["hip_girth"] < plain.values["hip_girth"] - 0.01


def test_lengths_grow_with_the_mesh_and_ignore_where_it_stands():
    vertices = api.fit("female", height=1.65).vertices
    plain, moved, larger = (
        measure(v).values for v in (vertices, vertices + np.array([0.3, 0, -1]), vertices * 1.05)
    )
    assert set(SIZES) - set(plain) == {"ribcage_width"}
    assert moved == pytest.approx(plain, abs=2e-4)
    for name, value in plain.items():
        growth = {"m": 1.05, "kg": 1.05**3, "rad": 1}[SIZES[name].unit]
        assert larger[name] == pytest.approx(value * growth, rel=0.01, abs=0.002), name


def test_the_page_of_sizes_is_up_to_date():
    generator = runpy.run_path(str(DOCS / "make_sizes_page.py"))
    assert len(SIZES) >= 70
    assert generator["page"]() == (DOCS / "sizes.md").read_text(encoding="utf-8")
    assert all((DOCS / path).is_file() for path in generator["figures"]())
