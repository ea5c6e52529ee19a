"""Draws a dressed mesh in front of a backdrop, as a cheap camera would record it."""

from functools import cache

import cv2
import numpy as np

from mias_ros.arrays import Floats, Indices
from mias_ros.raster import facing, rasterise
from mias_ros.sim.photos.dressing import Dress
from mias_ros.vision.camera import Camera

TEXELS_PER_M = 250
NOISE_LEVELS = 2.0
BLUR_PX = 0.7
NEAREST_M = 0.05


@cache
def mottle() -> Floats:
    """(512, 512) A pattern of unit spread, for cloth, walls and floors."""
    rng = np.random.default_rng(0)
    layers = [cv2.resize(rng.standard_normal((side, side), "f4"), (512, 512)) for side in (24, 64, 160)]
    pattern = np.sum(layers, axis=0)
    return pattern / pattern.std()


def mottled(across_m: Floats, along_m: Floats) -> Floats:
    maps = (np.atleast_2d(TEXELS_PER_M * metres).astype("f4") for metres in (across_m, along_m))
    return cv2.remap(mottle(), *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)  # type: ignore[call-overload]


def paint(
    backdrop: Floats, camera: Camera, vertices: Floats, normals: Floats, faces: Indices, dress: Dress
) -> Floats:
    """`vertices` are the skin's, and `backdrop` is BGR bytes."""
    outer, faces = dress.worn(vertices, normals, faces)
    light = 0.45 + 0.55 * np.maximum(normals @ camera.from_body.T @ (0.3, -0.45, -0.84), 0)
    depths = camera.seen(outer)[:, 2]
    # A hand may be level with the lens. It is not drawn.
    with np.errstate(divide="ignore", invalid="ignore"):
        points = np.column_stack([camera.project(outer), -depths])
        shown = facing(points, faces.T) & (depths[faces.T].min(axis=0) > NEAREST_M)
    raster = rasterise(points, faces[shown], (backdrop.shape[0], backdrop.shape[1]))
    weave = mottled(raster.spread(vertices[:, 0] + 0.5 * vertices[:, 2], 0), raster.spread(vertices[:, 1], 0))
    shade = 1 + 0.09 * raster.blend(dress.patterned) * weave.ravel()[raster.pixels]
    picture = backdrop.copy()
    for channel, levels in enumerate(dress.colours.T * light):
        picture.reshape(-1, 3)[raster.pixels, channel] = (raster.blend(levels) * shade).clip(0, 255)
    return picture


def record(picture: Floats, rng: np.random.Generator) -> Floats:
    """With the lens's blur and the sensor's noise."""
    noise = (NOISE_LEVELS * rng.standard_normal((127, 131, 3))).round().astype(np.int16)
    rows, columns = picture.shape[:2]
    grain = np.tile(noise, (rows // 127 + 1, columns // 131 + 1, 1))[:rows, :columns]
    return cv2.add(cv2.GaussianBlur(picture, (5, 5), BLUR_PX), grain, dtype=cv2.CV_8U)
