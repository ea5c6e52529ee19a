"""Finds people, their joints and a rough mask, with BlazePose."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from mias_ros.arrays import Floats
from mias_ros.errors import MiasError
from mias_ros.vision.weights import DETECTOR, SKELETON, load_weights

JOINTS = {"shoulder": 11, "elbow": 13, "wrist": 15, "hip": 23, "knee": 25, "ankle": 27}
"""BlazePose's number for the left one. The right one is the next."""
_HIPS, _REACH = 33, 34
"""Two extra points that frame the next pass: the middle of the hips, and a point above the head."""
_MARGIN = 1.25
_DETECTOR_PX, _SKELETON_PX = 224, 256
_ANCHORS = ((8, 2), (16, 2), (32, 6))
"""Stride, and anchors in each cell."""
MOST_TRIED = 4


@dataclass(frozen=True)
class Skeleton:
    joints: Floats
    """(6, 2, 2) Pixels, by `JOINTS` and then left and right."""
    visibility: Floats
    """(6, 2) From 0 to 1."""
    yaw: float
    """As in `Camera`, and rough."""
    frame: Floats
    """(2, 2) Pixels of the hips and of a point above the head."""
    logits: Floats
    """(256, 256) The log odds that a pixel is of the person."""
    warp: Floats
    """(2, 3) From the picture to `logits`."""

    @property
    def reach_px(self) -> float:
        """Somewhat more than half the person's height."""
        return float(np.linalg.norm(self.frame[1] - self.frame[0]))

    def arm_angles(self, *, to_wrist: bool = False) -> Floats:
        """(2,) From straight down to each elbow, or wrist, in radians, as the picture shows it."""
        across, down = (self.joints[2 if to_wrist else 1] - self.joints[0]).T
        return abs(np.arctan2(across, down))

    def rough_mask(self, size: tuple[int, int]) -> Floats:
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return (cv2.warpAffine(self.logits, self.warp, size, flags=flags, borderValue=-20) > 0).view(np.uint8)

    def covers(self, pixel: Floats) -> bool:
        column, row = np.clip(self.warp @ (*pixel, 1), 0, _SKELETON_PX - 1).astype(int)
        return bool(self.logits[row, column] > 0)


class PoseModels:
    def __init__(self, folder: Path | None) -> None:
        try:
            with _quietly():
                from ai_edge_litert.interpreter import Interpreter
        except ImportError as error:
            raise MiasError("finding people needs LiteRT; run: pip install ai-edge-litert") from error
        self._lock = threading.Lock()
        self._models = {
            name: Interpreter(model_content=content, num_threads=1)
            for name, content in load_weights(folder).items()
        }
        with _quietly():
            for model in self._models.values():
                model.allocate_tensors()

    def people(self, bgr: Floats) -> list[Skeleton]:
        """Everyone who is found, the largest first."""
        rows, columns = bgr.shape[:2]
        # The detector looks for faces, and misses some that are small or turned away.
        frames = [*self._detect(bgr), np.array([[columns / 2, rows / 2], [columns / 2, 0.05 * rows]])]
        found: list[Skeleton] = []
        for frame in frames:
            if any(person.covers(frame[0]) for person in found) or (found and frame is frames[-1]):
                continue
            person = self.follow(bgr, frame, passes=3 if frame is frames[-1] else 2)
            if person and not any(other.covers(person.joints[[0, 3]].mean(axis=(0, 1))) for other in found):
                found.append(person)
        return sorted(found, key=lambda person: -person.reach_px)

    def follow(self, bgr: Floats, frame: Floats, passes: int) -> Skeleton | None:
        """The person at about `frame`, as in `Skeleton`."""
        for _ in range(passes):
            up = complex(*(frame[1] - frame[0]))
            if abs(up) < 8:
                return None
            picture, warp = _cut(bgr, frame[0], -1j * _SKELETON_PX / (2 * _MARGIN * up), _SKELETON_PX)
            points, presence, logits = self._run(SKELETON, picture)[:3]
            points = points.reshape(-1, 5)
            pixels = cv2.transform(points[None, :, :2] - 0.5, cv2.invertAffineTransform(warp))[0]
            frame = pixels[[_HIPS, _REACH]]
        if presence.item() < 0.5:
            return None
        numbers = np.add.outer([*JOINTS.values()], (0, 1))
        across, _, away = np.subtract(*points[numbers[[0, 3]], :3].sum(axis=0))
        visibility = 1 / (1 + np.exp(-points[numbers, 3]))
        return Skeleton(
            pixels[numbers], visibility, float(np.arctan2(away, across)), frame, logits[..., 0], warp
        )

    def _detect(self, bgr: Floats) -> list[Floats]:
        middle = np.array(bgr.shape[1::-1]) / 2
        picture, warp = _cut(bgr, middle, _DETECTOR_PX / max(bgr.shape[:2]), _DETECTOR_PX)
        boxes, scores = self._run(DETECTOR, 2 * picture - 1)
        anchors = np.concatenate(
            [
                (np.indices((_DETECTOR_PX // stride,) * 2).T.reshape(-1, 2).repeat(count, axis=0) + 0.5)
                * stride
                for stride, count in _ANCHORS
            ]
        )
        faces = np.column_stack([anchors + boxes[:, :2] - boxes[:, 2:4] / 2, boxes[:, 2:4]])
        chances = 1 / (1 + np.exp(-scores[:, 0].clip(-30, 30)))
        likely = np.flatnonzero(chances > 0.3)
        kept = likely[
            np.array(cv2.dnn.NMSBoxes(faces[likely].tolist(), chances[likely].tolist(), 0, 0.3), int)
        ]
        frames = anchors[kept, None] + boxes[kept, 4:8].reshape(-1, 2, 2)
        return list((frames - warp[:, 2]) / warp[0, 0])[:MOST_TRIED]

    def _run(self, name: str, picture: Floats) -> list[Floats]:
        model = self._models[name]
        with self._lock:
            model.set_tensor(model.get_input_details()[0]["index"], picture[None])
            model.invoke()
            return [model.get_tensor(output["index"])[0] for output in model.get_output_details()]


@cache
def pose_models(folder: Path | None) -> PoseModels:
    return PoseModels(folder)


@contextmanager
def _quietly() -> Iterator[None]:
    """LiteRT announces itself on the standard error stream, and has no switch for that."""
    stderr = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)


def _cut(bgr: Floats, middle: Floats, turn: complex, side: int) -> tuple[Floats, Floats]:
    """A square of RGB from 0 to 1, scaled and rotated by `turn`, and the warp that made it."""
    linear = np.array([[turn.real, -turn.imag], [turn.imag, turn.real]])
    warp = np.column_stack([linear, (side - 1) / 2 - linear @ middle])
    # Sampled finer and then averaged, so that a weave does not alias.
    fine = cv2.warpAffine(bgr, 3 * warp + [[0, 0, 1]], (3 * side,) * 2, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(fine, (side, side), interpolation=cv2.INTER_AREA)[..., ::-1] / np.float32(255), warp
