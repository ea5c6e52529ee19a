"""The silhouette of a closed mesh, from its rim alone: far quicker than drawing every face."""

from dataclasses import dataclass

import numpy as np

from mias_ros.arrays import Floats, Indices, Mask
from mias_ros.geometry import outward_areas, vertex_normals
from mias_ros.raster import facing, whole_numbers


@dataclass(frozen=True)
class Surface:
    """The faces of a closed mesh, and which two meet at each edge."""

    corners: Indices
    """(3, faces)"""
    edges: Indices
    """(2, edges), each in the direction that the first of its faces takes."""
    sides: Indices
    """(2, edges)"""

    @classmethod
    def of(cls, faces: Indices) -> "Surface":
        halves = np.stack([faces.ravel(), faces[:, [1, 2, 0]].ravel()])
        twins = np.argsort(halves.min(axis=0) * (faces.max() + 1) + halves.max(axis=0)).reshape(-1, 2).T
        return cls(faces.T.copy(), halves[:, twins[0]], twins.copy() // 3)

    def rim(self, pixels: Floats) -> Indices:
        """(2, k) Where the surface turns away, running anticlockwise round it in the picture."""
        first, second = facing(pixels, self.corners).take(self.sides)
        turning = np.flatnonzero(first != second)
        edges = self.edges[:, turning]
        return np.where(first[turning], edges, edges[::-1])

    def areas(self, vertices: Floats) -> Floats:
        return outward_areas(vertices, self.corners.T)

    def normals(self, vertices: Floats) -> Floats:
        return vertex_normals(vertices, self.corners.T)


def fill(ends: Floats, size: tuple[int, int]) -> Mask:
    """The pixels that a rim winds round. `ends` is (2, k, 2), and `size` is columns and rows."""
    (x0, y0), (x1, y1) = ends.transpose(0, 2, 1)
    edge, rows = whole_numbers(np.minimum(y0, y1), np.maximum(y0, y1), size[1])
    crossings = x0[edge] + (rows - y0[edge]) * (x1 - x0)[edge] / (y1 - y0)[edge]
    steps = np.zeros((size[1], size[0] + 1), np.int8)
    columns = np.clip(np.ceil(crossings), 0, size[0]).astype(int)
    np.add.at(steps, (rows, columns), np.sign(y1 - y0).astype(np.int8)[edge])
    return steps.cumsum(axis=1, dtype=np.int8)[:, :-1] > 0
