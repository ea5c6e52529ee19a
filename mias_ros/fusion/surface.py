"""The body that is fitted to the echoes: a point in the shape space, plus a smooth swelling of the skin."""

from dataclasses import dataclass, fields
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from mias_ros.arrays import Floats, Indices
from mias_ros.body.shape_space import shape_space
from mias_ros.evidence import Sex
from mias_ros.fusion.swelling import SPAN, swellings
from mias_ros.geometry import face_areas, vertex_normals
from mias_ros.template import template


@dataclass(frozen=True)
class Patches:
    """The m faces of trunk and legs, in the mannequin's frame."""

    centres: Floats
    """(m, 3)"""
    normals: Floats
    """(m, 3), smoothed."""
    areas: Floats
    lifts: Floats
    """(m, parameters) How far each parameter moves each patch outwards."""


@dataclass(frozen=True)
class Skin:
    """n vertices. Every parameter is N(0, 1) beforehand: first the shape's k, then the swelling's j."""

    mean: Floats
    """(n, 3)"""
    components: Floats
    """(n, 3, k)"""
    outwards: Floats
    """(n, 3) The way that each vertex swells."""
    swellings: Floats
    """(n, j)"""

    def part(self, indices: Indices) -> "Skin":
        return Skin(*(getattr(self, field.name)[indices] for field in fields(self)))

    def vertices(self, parameters: Floats) -> Floats:
        """(..., n, 3), of parameters (..., k + j)."""
        shape, swelling = np.split(parameters.astype("f4"), [self.components.shape[2]], axis=-1)
        moved = shape @ self.components.reshape(self.mean.size, -1).T
        swollen = self.outwards * (swelling @ self.swellings.T)[..., None]
        return self.mean + moved.reshape(swollen.shape) + swollen

    def slopes(self, directions: Floats) -> Floats:
        """(n, k + j) How far each parameter moves each vertex in its direction."""
        shape = (directions[:, None] @ self.components)[:, 0]
        along = np.einsum("ij,ij->i", directions, self.outwards)
        return np.hstack([shape, self.swellings * along[:, None]])


@dataclass(frozen=True)
class Surface:
    sex: Sex
    whole: Skin
    heard: Skin
    """Trunk and legs. Arms are left out: nobody holds them just as asked."""
    faces: Indices
    """(m, 3) Into `heard`."""

    @property
    def shapes(self) -> int:
        return self.whole.components.shape[2]

    @property
    def parameters(self) -> int:
        return self.shapes + self.whole.swellings.shape[1]

    def patches(self, parameters: Floats) -> Patches:
        vertices, corners = self.heard.vertices(parameters), self.faces.size
        to_faces = csr_array(
            (np.full(corners, 1 / 3, "f4"), self.faces.ravel(), np.arange(0, corners + 1, 3))
        )
        normals = vertex_normals(vertices, self.faces)
        lifts = to_faces @ self.heard.slopes(normals)
        smooth = to_faces @ normals
        smooth /= np.linalg.norm(smooth, axis=1, keepdims=True)
        return Patches(to_faces @ vertices, smooth, face_areas(vertices, self.faces), lifts)


@cache
def surface(sex: Sex) -> Surface:
    space, faces = shape_space(sex), template().faces
    mean = space.mean.astype("f4")
    share = mean[:, 1] / mean[:, 1].max()
    parts = template().parts
    arm = np.sum([weights for name, weights in parts.items() if name.endswith(("arm", "hand"))], axis=0)
    inside = (arm < 0.45) & (share > SPAN[0]) & (share < SPAN[1])
    heard, corners = np.unique(faces[inside[faces].all(axis=1)], return_inverse=True)
    outwards, modes = swellings(mean, arm < 0.1)
    outwards = (outwards * np.clip(2 - 2 * arm, 0, 1)[:, None]).astype("f4")
    components = np.ascontiguousarray(np.moveaxis(space.components, 0, 2), "f4")
    whole = Skin(mean, components, outwards, modes)
    return Surface(sex, whole, whole.part(heard), corners.reshape(-1, 3))
