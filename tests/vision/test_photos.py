import json
import os
import subprocess
import sys

import cv2
import numpy as np
import pytest

from mias_ros import api
from mias_ros.cli.main import main
from mias_ros.errors import MiasError
from mias_ros.results.meshes import read_mesh
from mias_ros.sim.photos import room, studio
from mias_ros.sim.photos.dressing import Look, dress
from mias_ros.sim.sections import section_sizes
from mias_ros.sim.subjects import load_subject
from mias_ros.vision.dimensions import DIMENSIONS
from mias_ros.vision.landmarks import CHANNELS
from mias_ros.vision.photos import look_at_all

pytestmark = pytest.mark.usefixtures("models")
GIRTHS = ("chest_girth", "waist_girth", "hip_girth")


def png(bgr):
    return cv2.imencode(".png", bgr)[1].tobytes()


def girths(sizes):
    return np.array([sizes[name] for name in GIRTHS])


@pytest.fixture(scope="module")
def measure(person):
    return lambda *files, **options: api.photos(
        *files, **{"height": person.height_m, "sex": "male"} | options
    )


@pytest.fixture(scope="module")
def from_two(measure, photos):
    return measure(photos[0].jpeg(), photos[90].jpeg())


def test_two_photos_give_the_21_dimensions(from_two, person):
    truth = person.truth()
    for name in DIMENSIONS:
        reading = from_two.readings[name]
        assert reading.source == ("given" if name == "height" else "measured")
        assert reading.value == pytest.approx(truth[name], abs=0.03 if name in GIRTHS else 0.018), name
    for name in GIRTHS:
        assert from_two.readings[name].interval[0] < truth[name] < from_two.readings[name].interval[1]
    assert from_two.readings["head_girth"].source == "inferred"


def test_four_photos_are_closer_and_surer(measure, photos, person, from_two):
    result = measure(*(photo.jpeg() for photo in photos.values()), sex=None, weight=person.weight_kg)
    assert result.sex == "male"
    assert abs(girths(result.sizes) - girths(person.truth())).mean() < 0.009
    assert np.ptp(result.readings["waist_girth"].interval) < 0.6 * np.ptp(
        from_two.readings["waist_girth"].interval
    )


def test_mirrored_grey_and_in_the_wrong_order(measure, photos, from_two):
    side, front = (cv2.cvtColor(photos[yaw].bgr[:, ::-1], cv2.COLOR_BGR2GRAY) for yaw in (90, 0))
    result = measure(png(side), png(front))
    assert list(result.pictures) == ["photo-1-side.jpg", "photo-2-front.jpg"]
    assert girths(result.sizes) == pytest.approx(girths(from_two.sizes), abs=0.02)


def test_arms_held_level_leave_the_shoulders_inferred(measure, photos, shoot, from_two):
    result = measure(shoot(0, arms_deg=38).jpeg(), photos[90].jpeg())
    assert [result.readings[name].source for name in ("shoulder_width", "hip_girth")] == [
        "inferred",
        "measured",
    ]
    assert any("arms are too high" in warning for warning in result.warnings)
    assert not any("arms are too high" in warning for warning in from_two.warnings)


def test_the_landmarks_and_the_turn_are_found(photos, person):
    views = look_at_all([photo.jpeg() for photo in photos.values()])
    for view, photo in zip(views, photos.values(), strict=True):
        assert np.cos(view.landmarks.yaw - photo.camera.yaw) > np.cos(np.radians(12))
        true = studio.project_landmarks(studio.true_landmarks(person.vertices), photo.posed, photo.camera)
        misses = np.linalg.norm(view.landmarks.pixels - true, axis=1)[CHANNELS.get(view.name, slice(0))]
        assert (misses < 0.03 * view.box[3]).all()


def test_the_multi_ellipse_adds_what_the_plain_one_lacks(measure, photos, person):
    plain, multi = (
        girths(measure(photos[0].jpeg(), photos[90].jpeg(), method=method).sizes) - girths(person.truth())
        for method in ("ellipse", "multi-ellipse")
    )
    # Perspective blurs which is nearer on one person; `mias evaluate photos` compares them on many.
    assert plain.mean() < 0
    assert (multi > plain + 0.01).all()
    assert abs(multi).mean() < 0.04


@pytest.mark.parametrize("sex", ["female", "male"])
def test_a_body_from_outside_our_model(public_data, sex):
    body = load_subject(str(public_data / "bodies" / f"{sex[0]}_smpl_average_A40.obj"), None, 0)
    rng = np.random.default_rng(7)
    bare = dress(body.vertices, Look(skin_bgr=(150, 150, 150)), rng)
    files = [room.photograph(body.vertices, body.faces, bare, yaw, rng).jpeg() for yaw in (0, -45, -90, -135)]
    result = api.photos(*files, height=body.height_m, sex=sex)
    levels = {name.removesuffix("_girth"): result.readings[name].level for name in GIRTHS}
    assert abs(girths(result.sizes) - girths(section_sizes(body.vertices, body.faces, levels))).mean() < 0.015


def two_people(photos, _):
    return np.hstack([photos[0].bgr, photos[0].bgr[:, ::-1]])


def cut_at(share):
    def cut(photos, _):
        rows = photos[0].camera.project(photos[0].posed)[:, 1]
        row = int(rows.min() + share * np.ptp(rows))
        return photos[0].bgr[row:] if share < 0.5 else photos[0].bgr[:row]

    return cut


@pytest.mark.parametrize(
    ("front", "advice"),
    [
        (
            lambda photos, _: room.empty_room(photos[0].camera, (600, 800), np.random.default_rng(0)),
            "no person",
        ),
        (two_people, "more than one person"),
        (cut_at(0.03), "head is cut off"),
        (cut_at(0.97), "feet are cut off"),
        (cut_at(0.7), "feet are cut off"),
        (lambda _, shoot: shoot(0, arms_deg=-36).bgr, "arms are against the trunk"),
        (lambda _, shoot: shoot(0, size=(240, 320)).bgr, "pixels tall"),
    ],
)
def test_a_bad_photo_is_refused_by_name(measure, photos, shoot, front, advice):
    with pytest.raises(MiasError, match=f"^photo 2: .*{advice}"):
        measure(photos[90].jpeg(), png(front(photos, shoot)))


@pytest.mark.parametrize(("yaws", "lacking"), [((0, 0), "side"), ((90, 90), "front"), ((0, 45), "side")])
def test_a_missing_view_is_named(measure, photos, yaws, lacking):
    with pytest.raises(MiasError, match=f"no {lacking} view"):
        measure(*(photos[yaw].jpeg() for yaw in yaws))


def test_bad_arguments_are_refused_before_any_photo_is_read(measure):
    for files, options, cause in (
        (["a"], {}, "a front and a side"),
        (["a", "b"], {"height": 178}, "height"),
        (["a", "b"], {"method": "oval"}, "method"),
    ):
        with pytest.raises(MiasError, match=cause):
            measure(*files, **options)


def test_the_command_writes_the_folder_without_torch(photos, person, tmp_path):
    paths = [tmp_path / name for name in ("vorn ü.JPG", "side.jpg")]
    for path, yaw in zip(paths, (0, 90), strict=True):
        path.write_bytes(photos[yaw].jpeg())
    script = "import sys; sys.modules['torch'] = None; from mias_ros.cli.main import main; sys.exit(main())"
    arguments = [
        "photos",
        *paths,
        "--sex",
        "M",
        "--height",
        f"{person.height_m:.3f}m",
        "--out",
        tmp_path / "out",
    ]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, env=environment
    )
    assert (done.returncode, done.stderr) == (0, "")
    sizes = json.loads((tmp_path / "out" / "measurements.json").read_text())["sizes"]
    assert read_mesh(tmp_path / "out" / "mannequin.glb")[0][:, 1].max() == pytest.approx(
        sizes["height"]["value"], abs=1e-3
    )
    for name in ("photo-1-front.jpg", "photo-2-side.jpg"):
        blue, green, red = cv2.imread(str(tmp_path / "out" / name)).astype(int).T
        assert (green - np.maximum(red, blue) > 100).sum() > 1000
        assert (tmp_path / "out" / name).stat().st_mode & 0o077 == 0


def test_the_evaluation_prints_the_papers_tables(capsys):
    assert main(["evaluate", "photos", "--people", "1", "--repeated", "0", "--scans", "1"]) == 0
    printed = capsys.readouterr().out
    for words in ("Table 5", "SP14", "Table 7", "D3 calf_girth", "arm_length, coat", "unmeasured"):
        assert words in printed
