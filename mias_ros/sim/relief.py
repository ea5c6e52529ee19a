"""A surface as one sensor faces it: how far it stands out, over a regular grid.

A view's frame is (across, along, out), with `out` towards the sensor.
"""

from dataclasses import dataclass

import numpy as np

from mias_ros.arrays import Floats, Indices, Mask
from mias_ros.raster import rasterise

CELL_M = 0.005
BEHIND_M = 0.3
"""How far behind the booth's axis, or below the platform, the empty cells are put."""


@dataclass(frozen=True)
class Relief:
    across: Floats
    """(columns,)"""
    along: Floats
    """(rows,)"""
    out: Floats
    """(rows, columns)"""

    @property
    def solid(self) -> Mask:
        return self.out > -BEHIND_M


def render(points: Floats, faces: Indices, half_width_m: float, along_m: tuple[float, float]) -> Relief:
    """The outermost surface of a mesh, given in the view's frame."""
    across = np.arange(-half_width_m, half_width_m, CELL_M) + CELL_M / 2
    along = np.arange(*along_m, CELL_M) + CELL_M / 2
    cells = np.column_stack([(points[:, :2] - (across[0], along[0])) / CELL_M, points[:, 2]])
    out = rasterise(cells, faces, (len(along), len(across))).spread(points[:, 2], -np.inf)
    return Relief(across, along, np.maximum(out.astype(float), -BEHIND_M))
