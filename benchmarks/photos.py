"""Photos through the command, the API and the ROS service: python benchmarks/photos.py"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import tempfile
from array import array
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from timing import cold_and_warm, command, show

from mias_ros import api
from mias_ros.sim.people import draw_person
from mias_ros.sim.photos import room, studio
from mias_ros.sim.photos.dressing import dress
from mias_ros.sim.photos.painter import record
from mias_ros.vision.weights import load_weights

SIZES = {12: (3024, 4032), 48: (6048, 8064)}


def photo_sets(folder: Path) -> tuple[dict[str, list[Path]], float]:
    """Rendered photos of one woman, by the name of the set, and her height."""
    load_weights()
    rng = np.random.default_rng(2027)
    person = draw_person("female", 24.0, rng)
    clothes = dress(person.vertices, studio.draw_look(studio.TIGHTS, rng), rng)
    for yaw in (0, 90, 45, 135):
        photo = room.photograph(person.vertices, person.faces, clothes, yaw, rng)
        for megapixels, size in SIZES.items():
            cv2.imwrite(str(folder / f"{yaw}-{megapixels}.jpg"), record(cv2.resize(photo.bgr, size), rng))
    sets = {
        "2 photos of 12 MP": [folder / f"{yaw}-12.jpg" for yaw in (0, 90)],
        "4 photos of 48 MP": sorted(folder.glob("*-48.jpg")),
    }
    return sets, person.height_m


def through_ros(sets: dict[str, list[Path]], height_m: float) -> None:
    from mias_ros.srv import MeasurePhotos
    from sensor_msgs.msg import CompressedImage

    from mias_ros.nodes.client import BoothClient
    from mias_ros.nodes.launcher import launched
    from mias_ros.nodes.options import Options
    from mias_ros.nodes.topics import MEASURE_PHOTOS

    def ask(paths: list[Path]) -> None:
        photos = [CompressedImage(format="jpeg", data=array("B", path.read_bytes())) for path in paths]
        answer = service.call_async(MeasurePhotos.Request(photos=photos, height=height_m, sex="female"))
        if not (client.spin_until(answer.done, 120) and answer.result().success):
            raise SystemExit(f"The service failed: {answer.result()}")

    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    with launched(Options(role="reconstruction"), quiet=True), BoothClient() as client:
        service = client.node.create_client(MeasurePhotos, MEASURE_PHOTOS)
        client.spin_until(service.service_is_ready, 60)
        for name, paths in sets.items():
            show(f"measure_photos service, {name}", cold_and_warm(partial(ask, paths)))


def main(folder: Path) -> None:
    sets, height_m = photo_sets(folder)
    for name, paths in sets.items():
        show(f"mias photos, {name}", command("photos", *paths, "--sex=female", f"--height={height_m}m"))
    for name, paths in sets.items():
        show(f"api.photos, {name}", cold_and_warm(partial(api.photos, *paths, height=height_m, sex="female")))
    through_ros(sets, height_m)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
