"""One mannequin under the tape: its landmarks, levels and girths, each found once and only if needed."""

from functools import cached_property

import numpy as np

from mias_ros.arrays import Floats
from mias_ros.tape.levels import rearmost, waist_level
from mias_ros.tape.sections import Edges, Line, X, cross
from mias_ros.template import Template

BELOW_ARMPIT_M = 0.015
ABOVE_CROTCH_M = 0.015
BELOW_CROTCH_M = 0.02
LEG_LEVELS = ("thigh", "mid_thigh", "knee", "calf", "lower_shin")


class Survey:
    """Limbs are measured on the right, as ISO 8559-1 asks; a landmark's plain name is the right one."""

    def __init__(self, vertices: Floats, template: Template, slip_m: float = 0.0) -> None:
        self.vertices = vertices
        self._template, self._slip_m = template, slip_m
        self._points = template.points(vertices)
        self._regions: dict[str, Edges] = {}
        self._rings: dict[str, Line] = {}

    def point(self, name: str) -> Floats:
        return self._points[name if name in self._points else f"right_{name}"]

    def region(self, name: str) -> Edges:
        if name not in self._regions:
            self._regions[name] = Edges.of(self.vertices, self._template.regions[name])
        return self._regions[name]

    def level(self, name: str) -> float:
        """The height of a named level, or of a landmark."""
        match name:
            case "floor":
                return 0.0
            case "top":
                return float(self.vertices[:, 1].max())
            case "high_chest":
                return self.level("armpit") - BELOW_ARMPIT_M
            case "chest":
                return min(self.level("bust"), self.level("high_chest"))
            case "waist":
                return self._waist_level
            case "high_hip":
                return (self.level("waist") + self.level("hip")) / 2
            case "hip":
                return max(float(self.buttock[1]), self.level("crotch") + ABOVE_CROTCH_M)
            case "thigh" | "thighs":
                return self.level("crotch") - BELOW_CROTCH_M
            case "mid_thigh":
                return (self.level("crotch") + self.level("knee")) / 2
        return float(self.point(name)[1])

    def ring(self, level: str) -> Line:
        """The horizontal girth at a named level."""
        if level not in self._rings:
            region = self.region("leg" if level in LEG_LEVELS else "trunk")
            self._rings[level] = region.level_girth(self.level(level) + self._slip_m)
        return self._rings[level]

    def limb_ring(self, region: str, start: str, end: str, share: float) -> Line:
        """The girth square to a bone, a share of the way along it."""
        origin, bone = self.point(start), self.point(end) - self.point(start)
        return self.region(region).girth(origin + share * bone, bone)

    def tilted_ring(self, region: str, front: str, back: str) -> Line:
        """The girth through two landmarks, level from side to side."""
        return self.region(region).girth(self.point(front), cross(self.point(front) - self.point(back), X))

    def over(self, landmark: str, via: str) -> Line:
        """From a right landmark to its left twin, over a point on the midline."""
        right, left = self.point(landmark), self.point(f"left_{landmark}")
        return self.region("shoulders").drape(right, left, self.point(via) - (right + left) / 2)

    def below(self, landmark: str, level: str, side: int) -> Floats:
        """The point of a girth straight below a landmark, in front (side 1) or behind (side -1)."""
        return self.ring(level).point_at(self.point(landmark)[0], side)

    @cached_property
    def buttock(self) -> Floats:
        return rearmost(self.vertices[np.unique(self._template.regions["buttocks"])])

    @property
    def volume(self) -> float:
        """By the divergence theorem, along x."""
        (xa, xb, xc), (ya, yb, yc), (za, zb, zc) = self.vertices.T.copy().take(self._template.faces.T, axis=1)
        return float((xa + xb + xc) @ ((yb - ya) * (zc - za) - (zb - za) * (yc - ya))) / 6

    @cached_property
    def _waist_level(self) -> float:
        return waist_level(
            lambda level: self.region("trunk").level_girth(level).length,
            self.level("hip_bone"),
            self.level("rib"),
            min(self.ring("underbust").length, self.ring("hip").length),
        )
