"""Clothes and hair as light sees them: a thickness and a colour for each vertex of any mesh."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import map_coordinates
from scipy.spatial import ConvexHull

from mias_ros.arrays import Floats, Indices, Mask
from mias_ros.sim.clothing import Garment

TOP_HEM = 0.3
"""A garment whose hem is above this share of the height has sleeves and hangs from the trunk."""
HIPS, CROTCH = 0.52, 0.47
_AROUND, _ROW_M = 24, 0.025


@dataclass(frozen=True)
class Look:
    garments: tuple[Garment, ...] = ()
    hair_m: float = 0.0
    bun_m: float = 0.0
    """How far tied or long hair stands out behind the head."""
    sleeves: float = 0.85
    """The share of the arms' span that sleeves cover."""
    skin_bgr: tuple[float, ...] = (140, 165, 215)
    sole_m: float = 0.0
    """The thickness of the shoes' soles; 0 is barefoot."""


@dataclass(frozen=True)
class Dress:
    thickness: Floats
    """(n,) Along the skin's normals."""
    colours: Floats
    """(n, 3)"""
    patterned: Floats
    """(n,) How strongly the cloth's weave and print show."""
    skirt: Mask
    """The vertices that a long coat wraps as one, hiding the gap between the legs."""

    def worn(self, vertices: Floats, normals: Floats, faces: Indices) -> tuple[Floats, Indices]:
        """The dressed mesh, in whatever pose the vertices have."""
        outer = vertices + self.thickness[:, None].astype(vertices.dtype) * normals
        if not self.skirt.any():
            return outer, faces
        hull = ConvexHull(outer[self.skirt])
        panels = np.flatnonzero(self.skirt)[hull.simplices]
        a, b, c = outer[panels.T]
        inside_out = (np.cross(b - a, c - a) * hull.equations[:, :3]).sum(axis=1) < 0
        return outer, np.concatenate([faces, np.where(inside_out[:, None], panels[:, ::-1], panels)])


def dress(vertices: Floats, look: Look, rng: np.random.Generator) -> Dress:
    """`vertices` stand in an A-pose."""
    x, y, z = vertices.T
    height = y.max()
    share = y / height
    arms = (abs(x) > height * np.interp(share, (0.55, 0.75), (0.19, 0.115))) & (share > 0.35)
    thickness, patterned, skirt = np.zeros(len(y)), np.full(len(y), 0.15), np.zeros(len(y), bool)
    colours = np.tile(np.array(look.skin_bgr, float), (len(y), 1))
    for garment in look.garments:
        hem, collar = garment.covers
        covered = ~arms & (share > hem) & (share < collar)
        gap = np.full(len(y), garment.ease_m)
        if hem > TOP_HEM:
            gap[covered] += np.minimum(_hang(vertices[covered], garment.taper), garment.slack_m) / 2
            skirt |= covered & (share < HIPS) & (hem < CROTCH)
            covered |= arms & (abs(x) < look.sleeves * x.max())
            # Cloth rests on the shoulders.
            gap *= np.interp(share, (0.78, 0.83), (1, 0.5))
        else:
            gap += garment.slack_m / 4 * np.interp(share, (0.1, CROTCH, HIPS), (1, 0.5, 0))
        waves = rng.normal(0, (40, 25, 40), (6, 3))
        folds = np.sin(vertices @ waves.T + rng.uniform(0, 2 * np.pi, 6)).sum(axis=1) / np.sqrt(3)
        thickness += covered * np.maximum(gap + garment.wrinkles_m * folds, 0.0005)
        colours[covered], patterned[covered] = garment.colour_bgr, 1

    if look.sole_m:
        thickness += np.interp(y, (0.005, 0.02, 0.08, 0.09), (look.sole_m, 0.006, 0.006, 0))
        colours[y < 0.09] = 40

    head = share > 0.9
    forward = z - (z[head].min() + z[head].max()) / 2
    hairline = height - np.interp(forward, (-0.05, 0.0, 0.07), (0.17, 0.1, 0.05))
    scalp = np.clip((y - hairline) / 0.03, 0, 1) * (look.hair_m > 0)
    bun = np.exp(-((y - height + rng.uniform(0.08, 0.2)) ** 2 + x**2) / 0.06**2) * np.clip(
        -forward / 0.06, 0, 1
    )
    thickness += look.hair_m * scalp + look.bun_m * bun * ~arms
    colours[(scalp > 0.2) | (look.bun_m * bun > 0.005)] = rng.uniform(20, 70) * np.array([0.8, 1, 1.3])
    return Dress(thickness, colours, patterned, skirt)


def _hang(trunk: Floats, taper: float) -> Floats:
    """How far cloth that hangs from the bulges above stands clear of each vertex."""
    x, y, z = (trunk - trunk.mean(axis=0) * (1, 0, 1)).T
    radius = np.hypot(x, z)
    row, column = (y.max() - y) / _ROW_M, (np.arctan2(x, z) / (2 * np.pi) + 0.5) * (_AROUND - 1)
    skin = np.zeros((round(row.max()) + 1, _AROUND), "f4")
    np.maximum.at(skin, (row.round().astype(int), column.round().astype(int)), radius)
    slant = taper * _ROW_M * np.arange(len(skin))[:, None]
    clear = (np.maximum.accumulate(skin + slant) - slant - skin) * (skin > 0)
    smooth = cv2.GaussianBlur(clear.astype("f4"), (3, 3), 0)
    return map_coordinates(smooth, [row, column], order=1, mode="grid-constant")
