import io
import re
from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
import trimesh
from PIL import Image

from mias_ros import api
from mias_ros.profile import Profile
from mias_ros.raster import rasterise
from mias_ros.results.display import label
from mias_ros.results.drawing import MARGIN_PX, PIXELS_PER_M, Drawing
from mias_ros.results.folder import write_person, write_result
from mias_ros.results.report import report_html
from mias_ros.tape import measure


def test_a_sphere_is_rasterised_as_its_near_half():
    sphere = trimesh.creation.icosphere(4)
    points = sphere.vertices * (40, -40, 40) + 50
    nearness = rasterise(points, sphere.faces, (100, 100)).spread(points[:, 2], np.nan)
    radii = np.hypot(*(np.indices((100, 100)) - 50))
    assert nearness[radii < 38] == pytest.approx(50 + np.sqrt(40**2 - radii[radii < 38] ** 2), abs=0.2)
    assert np.isnan(nearness[radii > 40]).all()


@pytest.mark.parametrize(("view", "dashed"), [("front", True), ("back", False)])
def test_a_tape_is_dashed_where_the_body_hides_it(result, view, dashed):
    lines = measure(result.vertices, ["back_length"]).lines
    svg = ElementTree.fromstring(
        Drawing(result.vertices, result.faces, view).svg(lines, {"back_length": "<a>"})
    )
    assert {"stroke-dasharray" in line.attrib for line in svg.find("{*}g")} == {dashed}
    assert svg.findtext("{*}text") == "<a>"


def test_simulation_and_warnings_come_before_any_size(folder):
    page = (folder / "report.html").read_text().split("<body>")[1]
    assert page.index("Simulated scan") < page.index("<h1>") < page.index("&lt;i&gt;hem") < page.index("<svg")


def test_a_real_result_does_not_say_simulated(result):
    assert "Simulated" not in report_html(result)


def test_every_size_has_its_interval_and_source(result):
    rows = [re.findall(r"<td.*?>(.*?)</td>", row) for row in report_html(result).split("<tr")]
    cells = {row[0]: row for row in rows if row}
    assert {name: cells[label(name)][-1] for name in result.readings} == {
        name: reading.source for name, reading in result.readings.items()
    }
    low, high = result.readings["hip_girth"].interval
    assert cells["Hip girth"][3] == f"{100 * low:.1f} to {100 * high:.1f}"
    assert cells["Weight"][2].endswith(" lb") and cells["Height"][1] == "<b>165.0 cm</b>"


def test_it_needs_nothing_from_outside(folder):
    page = (folder / "report.html").read_text()
    assert set(re.findall(r'(?:href|src)="(.{5})', page)) == {"data:"}
    assert "<script" not in page and "url(" not in page


def test_the_consenting_persons_name_heads_it_as_text(result, tmp_path):
    write_person(tmp_path, "<b>=1+1")
    assert "<h1>&lt;b&gt;=1+1</h1>" in (write_result(result, tmp_path) / "report.html").read_text()


def test_profiles_are_drawn_to_scale(result):
    profile = Profile("side", cloth=np.array([[0.21, 1.2]]), skin=np.array([[-0.15, 0.6]]))
    page = report_html(replace(result, profiles=(profile,)))
    assert 'class="cloth" d="M21.0 65.0h0"' in page and 'class="skin" d="M-15.0 125.0h0"' in page


@pytest.mark.parametrize("change", [0.04, -0.03])
def test_the_colour_map_marks_the_waist_alone(result, change):
    edited = replace(api.edit(result, waist_girth=0.71 + change), initial_vertices=result.vertices)
    front = re.search(r"What deformation changed.*?base64,(.*?)\"", report_html(edited), re.DOTALL)[1]
    pixels = np.asarray(Image.open(io.BytesIO(b64decode(front))), int)
    redness = (pixels[..., 0] - pixels[..., 2]) * np.sign(change)
    waist, knee = (
        MARGIN_PX + round((1.65 - result.sizes[name]) * PIXELS_PER_M)
        for name in ("waist_height", "knee_height")
    )
    assert redness[waist].max() > 40 and abs(redness[knee]).max() < 8
