"""Projected triangles as pixels. It needs no display and no OpenGL."""

from dataclasses import dataclass

import numpy as np

from mias_ros.arrays import Floats, Indices, Mask


@dataclass(frozen=True)
class Raster:
    shape: tuple[int, int]
    """Rows and columns."""
    pixels: Indices
    """(k,) The flat index of each pixel that the mesh covers."""
    corners: Indices
    """(3, k) The vertices of the triangle seen there."""
    weights: Floats
    """(3, k) Their shares of the pixel."""

    def blend(self, values: Floats) -> Floats:
        """(k,) At each covered pixel, of values given per vertex."""
        return np.einsum("ck,ck->k", values.astype(np.float32).take(self.corners), self.weights)

    def spread(self, values: Floats, background: float) -> Floats:
        """Likewise, as an image."""
        image = np.full(self.shape, background, np.float32)
        image.flat[self.pixels] = self.blend(values)
        return image


def facing(pixels: Floats, corners: Indices) -> Mask:
    """Which of the faces with these `corners` (3, m) are turned to the camera, rows counting downwards."""
    (xa, xb, xc), (ya, yb, yc) = pixels.T[:2].copy().take(corners, axis=1)
    return (xb - xa) * (yc - ya) < (yb - ya) * (xc - xa)


def rasterise(points: Floats, faces: Indices, shape: tuple[int, int]) -> Raster:
    """`points` is (n, 3): column, row and nearness. Each pixel shows the nearest face."""
    x, y, nearness = points.T.astype(np.float32)
    # Most faces of a fine mesh fall between the pixels' centres.
    for place, limit in zip((y, x), shape, strict=True):
        first, second, third = np.ceil(place).clip(0, limit).take(faces.T)
        faces = faces[(first != second) | (first != third)]
    faces = np.take_along_axis(faces, y[faces].argsort(axis=1), axis=1).T

    face, row = whole_numbers(y[faces[0]], y[faces[2]], shape[0])
    corners = faces[:, face]
    ends = _row_ends(y[corners], row)
    across = (ends * x[corners]).sum(axis=1)
    span, column = whole_numbers(across.min(axis=0), across.max(axis=0), shape[1])
    share = ((column - across[0, span]) / (across[1] - across[0])[span]).astype(np.float32)
    weights = ends[0].take(span, axis=1) + share * (ends[1] - ends[0]).take(span, axis=1)
    corners, pixels = corners.take(span, axis=1), row[span] * shape[1] + column

    near = (nearness[corners] * weights).sum(axis=0)
    nearest = np.full(shape[0] * shape[1], -np.inf, np.float32)
    np.maximum.at(nearest, pixels, near)
    seen = np.flatnonzero(near == nearest[pixels])
    return Raster(shape, pixels[seen], corners.take(seen, axis=1), weights.take(seen, axis=1))


def _row_ends(levels: Floats, row: Indices) -> Floats:
    """(2, 3, k) The corners' weights where each row meets its triangle's longest edge, and its other one."""
    top, middle, bottom = levels
    upper = row < middle
    long = (row - top) / (bottom - top)
    short = np.where(upper, row - top, row - middle) / np.where(upper, middle - top, bottom - middle)
    none = np.zeros_like(long)
    other = np.where(upper, [1 - short, short, none], [none, 1 - short, short])
    return np.array([[1 - long, none, long], other], np.float32)


def whole_numbers(low: Floats, high: Floats, limit: int) -> tuple[Indices, Indices]:
    """For those in [0, limit) and in each of the ranges [low, high): the range's index, and the number."""
    first, last = np.ceil([low, high]).clip(0, limit).astype(np.intp)
    counts = last - first
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (first + counts - counts.cumsum())[owner]
