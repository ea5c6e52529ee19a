"""A mannequin with its tape lines, as SVG: a shaded picture, and lines and labels that print sharp."""

import io
from base64 import b64encode
from collections.abc import Iterator, Mapping
from html import escape
from itertools import groupby, pairwise

import numpy as np
from PIL import Image

from mias_ros.arrays import Floats, Indices
from mias_ros.geometry import vertex_normals
from mias_ros.raster import facing, rasterise

VIEWS_DEG = {"front": 0.0, "side": 90.0, "back": 180.0}
"""How far the body is turned to its left. The side is the right one, where limbs are measured."""
PIXELS_PER_M = 600
MARGIN_PX = 14
FONT_PX = 30
SKIN, TAPE = "#e2d3c1", "#00796b"
CHANGE_COLOURS = ("#2166ac", "#92c5de", "#f0f0f0", "#f4a582", "#b2182b")
"""From furthest in to furthest out."""
LIGHT = np.array([-0.35, 0.45, 0.82])
TAPE_STEP_PX = 4
SEEN_WITHIN_PX = 9
"""A tape no deeper than this behind the nearest skin lies on it."""


class Drawing:
    """`Drawing(vertices, faces, "front").svg(measure(vertices, names).lines, labels)`.

    `turn` is a name in `VIEWS_DEG`, or degrees.
    """

    def __init__(self, vertices: Floats, faces: Indices, turn: str | float = "front") -> None:
        angle = np.radians(VIEWS_DEG[turn] if isinstance(turn, str) else turn)
        cosine, sine = np.cos(angle), np.sin(angle)
        rotation = np.array([[cosine, 0, -sine], [0, 1, 0], [sine, 0, cosine]])
        self._to_pixels = rotation * (PIXELS_PER_M, -PIXELS_PER_M, PIXELS_PER_M)
        self._offset = MARGIN_PX - (vertices @ self._to_pixels).min(axis=0)
        points = self._project(vertices)
        self.width, self.height = (int(end) + MARGIN_PX for end in points.max(axis=0)[:2])
        self._raster = rasterise(points, faces[facing(points, faces.T)], (self.height, self.width))
        self._nearness = self._raster.spread(points[:, 2], -np.inf)
        self.normals = vertex_normals(vertices, faces)
        turned = self.normals @ rotation
        self._light = 0.42 + 0.4 * (turned @ LIGHT).clip(0) + 0.2 * turned[:, 2].clip(0)

    def svg(
        self,
        lines: Mapping[str, Floats] | None = None,
        labels: Mapping[str, str] | None = None,
        change: Floats | None = None,
    ) -> str:
        """Lines are dashed where the body hides them. `change`, from -1 to 1 per vertex, colours the skin."""
        projected = {name: self._project(line) for name, line in (lines or {}).items()}
        labels = labels or {}
        width = self.width + int(
            max((0.56 * FONT_PX * (len(text) + 2) for text in labels.values()), default=0)
        )
        return "".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {self.height}" '
                f'width="{width}" height="{self.height}" font-family="sans-serif" font-size="{FONT_PX}">',
                '<rect width="100%" height="100%" fill="white"/>',
                f'<image width="{self.width}" height="{self.height}" href="{self._picture(change)}"/>',
                f'<g fill="none" stroke="{TAPE}" stroke-linejoin="round">',
                *(stroke for line in projected.values() for stroke in self._strokes(line)),
                "</g>",
                *self._labels({text: projected[name] for name, text in labels.items()}),
                "</svg>",
            ]
        )

    def _project(self, points: Floats) -> Floats:
        return points @ self._to_pixels + self._offset

    def _picture(self, change: Floats | None) -> str:
        palette = [list(bytes.fromhex(code[1:])) for code in ((SKIN,) if change is None else CHANGE_COLOURS)]
        stops = np.linspace(-1, 1, len(palette))
        channels = [
            self._raster.spread(np.interp(0 if change is None else change, stops, channel) * self._light, 255)
            for channel in np.transpose(palette)
        ]
        file = io.BytesIO()
        Image.fromarray(np.dstack(channels).clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=90)
        return f"data:image/jpeg;base64,{b64encode(file.getvalue()).decode()}"

    def _strokes(self, line: Floats) -> Iterator[str]:
        along = np.r_[0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum()]
        steps = np.linspace(0, along[-1], int(along[-1] / TAPE_STEP_PX) + 2)
        x, y, nearness = (np.interp(steps, along, axis) for axis in line.T)
        rows, columns = y.round().clip(0, self.height - 1), x.round().clip(0, self.width - 1)
        seen = nearness > self._nearness[rows.astype(int), columns.astype(int)] - SEEN_WITHIN_PX
        texts = [f"{column:.1f},{row:.1f}" for column, row in zip(x.tolist(), y.tolist(), strict=True)]
        for shown, run in groupby(zip(seen, pairwise(texts), strict=False), key=lambda step: step[0]):
            pairs = [pair for _, pair in run]
            style = 'stroke-width="3.5"' if shown else 'stroke-dasharray="6 6" stroke-width="1.5"'
            yield f'<polyline {style} points="{pairs[0][0]} {" ".join(end for _, end in pairs)}"/>'

    def _labels(self, lines: Mapping[str, Floats]) -> Iterator[str]:
        """In a column on the right, each as near to its line's level as those above it allow."""
        anchors = {
            text: line[line[:, 0] >= line[:, 0].max() - 1].mean(axis=0) for text, line in lines.items()
        }
        level = 0.0
        for text, (x, y, _) in sorted(anchors.items(), key=lambda item: item[1][1]):
            level = max(y, level + 1.2 * FONT_PX)
            bends = f"{x:.0f},{y:.0f} {self.width - 15},{y:.0f} {self.width + 4},{level:.0f}"
            yield f'<polyline fill="none" stroke="#888" stroke-width="1" points="{bends}"/>'
            yield f'<text x="{self.width + 8}" y="{level + FONT_PX / 3:.0f}">{escape(text)}</text>'
