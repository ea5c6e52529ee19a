"""One photo, looked at: its person's outline and landmarks, or the reason why it will not do."""

from dataclasses import dataclass

import cv2
import numpy as np

from mias_ros.arrays import Mask
from mias_ros.errors import MiasError
from mias_ros.vision.landmarks import Landmarks, find_landmarks, view_named
from mias_ros.vision.pictures import Picture
from mias_ros.vision.segmentation import Outline, segment, trace
from mias_ros.vision.skeleton import PoseModels, Skeleton

BYSTANDER_SHARE = 0.45
"""Someone smaller than this share of the subject is in the distance, or a picture on the wall."""
LEAST_HEIGHT_PX = 300
LEAST_ARM_DEG = 18.0
MOST_ARM_DEG = 100.0
MOST_BEND_DEG = 50.0
MOST_LEAN_DEG = 20.0


@dataclass(frozen=True)
class View:
    picture: Picture
    skeleton: Skeleton
    mask: Mask
    outline: Outline
    landmarks: Landmarks

    @property
    def name(self) -> str:
        """front, side, back or diagonal."""
        return view_named(self.landmarks.yaw)

    @property
    def box(self) -> tuple[int, ...]:
        """The person's left, top, width and height."""
        return tuple(cv2.boundingRect(self.mask.view(np.uint8)))


def look_at(picture: Picture, models: PoseModels) -> View:
    skeleton = _the_person(models.people(picture.bgr))
    rough = skeleton.rough_mask(picture.bgr.shape[1::-1])
    if (height_px := cv2.boundingRect(rough)[3]) < LEAST_HEIGHT_PX:
        raise MiasError(
            f"the person is only {height_px} pixels tall. Come closer, and use the photo at its full size"
        )
    mask = segment(picture.bgr, rough, height_px)
    _check_framing(mask, skeleton)
    view = View(
        picture, skeleton, mask, trace(picture.bgr, mask, height_px), find_landmarks(mask, skeleton.yaw)
    )
    if view.name in ("front", "back"):
        _check_arms(view)
    return view


def _the_person(people: list[Skeleton]) -> Skeleton:
    if not people:
        raise MiasError(
            "no person was found. Show one person from head to feet, well lit, before a plain wall"
        )
    person = people[0]
    if len(people) > 1 and people[1].reach_px > BYSTANDER_SHARE * person.reach_px:
        raise MiasError(
            "there is more than one person. Take it again with nobody else, and no mirror, in view"
        )
    across, down = person.frame[0] - person.frame[1]
    if abs(np.degrees(np.arctan2(across, down))) > MOST_LEAN_DEG:
        raise MiasError(
            "the person is not upright. Stand straight, and rotate the photo if it lies on its side"
        )
    return person


def _check_framing(mask: Mask, skeleton: Skeleton) -> None:
    if not mask.any():
        raise MiasError(
            "the person cannot be told from the background. Stand before a plain wall, in good light"
        )
    if mask[:2].any():
        raise MiasError("the head is cut off. Step back, and leave some room above it")
    if mask[-2:].any() or skeleton.joints[-1, :, 1].max() > len(mask) or skeleton.visibility[-1].max() < 0.3:
        raise MiasError("the feet are cut off or hidden. Step back, and leave some floor below them")
    shoulders_and_hips = skeleton.joints[[0, 3], :, 0]
    margin = 0.08 * skeleton.reach_px
    if shoulders_and_hips.min() < margin or shoulders_and_hips.max() > mask.shape[1] - margin:
        raise MiasError("the body is cut off at the side. Put the person in the middle of the photo")


def _check_arms(view: View) -> None:
    shoulders, hips = view.skeleton.joints[[0, 3]].mean(axis=1)
    # Daylight must show between each arm and the trunk, from just above the waist.
    column, row = (0.42 * shoulders + 0.58 * hips).round().astype(int)
    gaps = np.flatnonzero(~view.mask[row])
    trunk = np.array(
        [column - gaps[gaps < column].max(initial=0), gaps[gaps > column].min(initial=10**6) - column]
    )
    degrees = np.degrees(view.skeleton.arm_angles())
    if degrees.min() < LEAST_ARM_DEG or trunk.max() > 0.3 * view.skeleton.reach_px:
        raise MiasError("the arms are against the trunk. Hold them straight, about 45 degrees from the body")
    upper, lower = np.diff(view.skeleton.joints[:3], axis=0) @ (1, 1j)
    if degrees.max() > MOST_ARM_DEG or abs(np.angle(lower / upper, deg=True)).max() > MOST_BEND_DEG:
        raise MiasError(
            "the arms are raised or bent. Hold them straight and down, about 45 degrees from the body"
        )
