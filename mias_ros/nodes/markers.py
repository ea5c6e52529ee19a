"""A mannequin and its tape lines as messages, in the booth's frame."""

from collections.abc import Mapping
from functools import cache

import numpy as np
from geometry_msgs.msg import Point, Vector3
from shape_msgs.msg import Mesh, MeshTriangle
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from mias_ros.arrays import Floats, Indices
from mias_ros.template import template

SKIN = ColorRGBA(r=0.85, g=0.78, b=0.70, a=1.0)
TAPE = ColorRGBA(r=0.10, g=0.75, b=0.45, a=1.0)
TAPED = ("neck_girth", "chest_girth", "waist_girth", "hip_girth", "thigh_girth", "calf_girth")
"""With all the sizes' lines and labels, none could be read."""
LABEL_Y_M = -0.8
"""Clear of the mannequin's hand."""


def booth_points(points: Floats) -> list[Point]:
    """A mesh has Y up and faces +Z; the booth has z up and its front at +x."""
    return [Point(x=z, y=x, z=y) for x, y, z in np.asarray(points, float).tolist()]


def mesh_message(points: list[Point]) -> Mesh:
    return Mesh(vertices=points, triangles=triangles())


@cache
def triangles() -> list[MeshTriangle]:
    """Every mannequin has the same."""
    return [MeshTriangle(vertex_indices=face) for face in template().faces.astype(np.uint32)]


def body_marker(frame: str, points: list[Point], faces: Indices) -> Marker:
    # One colour, since colours per vertex turn RViz's lighting off.
    marker = _marker(frame, "mannequin", Marker.TRIANGLE_LIST, Vector3(x=1.0, y=1.0, z=1.0), SKIN)
    marker.points = [points[index] for index in faces.ravel().tolist()]
    return marker


def tape_markers(frame: str, lines: Mapping[str, Floats], sizes: Mapping[str, float]) -> MarkerArray:
    markers = []
    for name in TAPED:
        line = _marker(frame, name, Marker.LINE_STRIP, Vector3(x=0.005), TAPE)
        line.points = booth_points(lines[name])
        label = _marker(frame, name, Marker.TEXT_VIEW_FACING, Vector3(z=0.03), TAPE)
        label.id, label.text = 1, f"{name.removesuffix('_girth')}\n{100 * sizes[name]:.1f}cm"
        label.pose.position = Point(y=LABEL_Y_M, z=float(lines[name][:, 1].mean()))
        markers += [line, label]
    return MarkerArray(markers=markers)


def eraser(frame: str) -> Marker:
    return Marker(header=Header(frame_id=frame), action=Marker.DELETEALL)


def _marker(frame: str, name: str, kind: int, scale: Vector3, colour: ColorRGBA) -> Marker:
    """Unstamped, so that RViz needs no transform of a particular time, however late it is started."""
    return Marker(
        header=Header(frame_id=frame), ns=name, type=kind, scale=scale, color=colour, frame_locked=True
    )
