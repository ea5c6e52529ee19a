"""The true sizes of a mesh of any topology, from its horizontal sections."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from mias_ros.arrays import Floats, Indices
from mias_ros.tape.levels import rearmost, waist_level
from mias_ros.tape.sections import Edges, Line, NoSectionError

# Without landmarks, levels are sought between these shares of the height.
HIP = (0.48, 0.56)
WAIST = (0.61, 0.655)
UNDERBUST = 0.69
BUST = (0.70, 0.76)
MIDLINE_M = 0.1
"""A loop that comes this near the midline is trunk or leg; any other is an arm."""
ARM_JOINS_M = 0.04
STEP_M = 0.005


def section_sizes(
    vertices: Floats, faces: Indices, levels: Mapping[str, float] | None = None
) -> dict[str, float]:
    """Chest, waist and hip, at the mesh's own levels unless `levels` gives them by those names."""
    edges = np.concatenate([faces[:, :2], faces[:, 1:], faces[:, ::2]]).T
    sizes: dict[str, float] = {}
    try:
        for name, level in (levels or _levels(vertices, edges)).items():
            ring = _ring(vertices, edges, level)
            width, _, depth = np.ptp(ring.points, axis=0).tolist()
            sizes |= {f"{name}_width": width, f"{name}_depth": depth, f"{name}_girth": ring.length}
    except NoSectionError:
        return {}
    return sizes


def _levels(vertices: Floats, edges: Indices) -> dict[str, float]:
    height = vertices[:, 1].max()

    def rings(shares: tuple[float, float]) -> list[Floats]:
        low, high = np.multiply(shares, height)
        ends = vertices[edges, 1]
        within = edges[:, (ends.max(axis=0) > low) & (ends.min(axis=0) <= high)]
        return [_ring(vertices, within, level).points for level in np.arange(low, high, STEP_M)]

    def girth(level: float) -> float:
        return _ring(vertices, edges, level).length

    hip = rearmost(np.array([ring[ring[:, 2].argmin()] for ring in rings(HIP)]))[1]
    chest = rings(BUST)
    joined = np.flatnonzero(np.diff([np.ptp(ring[:, 0]) for ring in chest]) > ARM_JOINS_M)
    chest = chest[: max(int(joined[0]) - 2, 1)] if joined.size else chest
    front = np.array([ring[:, 2].max() for ring in chest])
    # Where the belly projects more than the chest, there is no bust point to find.
    bust = chest[int(front.argmax()) or min(len(chest) - 1, len(front) * 2 // 3)][0, 1]
    neighbours = min(girth(hip), girth(UNDERBUST * height))
    return {
        "chest": bust,
        "waist": waist_level(girth, WAIST[0] * height, WAIST[1] * height, neighbours),
        "hip": hip,
    }


def _ring(vertices: Floats, edges: Indices, level: float) -> Line:
    above = vertices[:, 1] > level
    cut = edges[:, above[edges[0]] != above[edges[1]]]
    _, loop = connected_components(coo_array((np.ones(cut.shape[1]), tuple(cut)), (len(vertices),) * 2))
    x = vertices[cut, 0]
    central = (x.min(axis=0) < MIDLINE_M) & (x.max(axis=0) > -MIDLINE_M)
    return Edges.of(vertices, cut[:, np.isin(loop[cut[0]], loop[cut[0, central]])]).level_girth(level)
