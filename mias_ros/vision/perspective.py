"""Sizes from photos by fitting the mannequin to every outline, through cameras that are found with it."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from mias_ros.arrays import Floats
from mias_ros.evidence import Sex
from mias_ros.vision.articulation import pose_of
from mias_ros.vision.camera import Camera
from mias_ros.vision.figure import HAIR_M
from mias_ros.vision.fit import Fit, Known, fit_outlines
from mias_ros.vision.sitting import POSE_SD_DEG, Shot, Sitting, standing
from mias_ros.vision.views import View

COVERS_M = {"top": (0.0005, 0.0003), "shoulders": (0.0, 0.0003), "bottom": (0.0005, 0.0003), "hair": HAIR_M}
USUAL_DISTANCE_M = 2.8
DISTANCE_LOG_SD = 0.4
KNOWN_LENS_LOG_SD = 0.1
"""A photo that has been cropped keeps the lens's focal length, but not its meaning."""


def fit_photos(views: Sequence[View], sexes: Sequence[Sex], height_m: float, weight_kg: float | None) -> Fit:
    return fit_outlines(
        [_sitting(view, height_m) for view in views], sexes, Known(height_m, weight_kg, COVERS_M)
    )


def _sitting(view: View, height_m: float) -> Sitting:
    _, top, _, height_px = view.box
    rows, columns = view.mask.shape
    centre = np.array([columns - 1, rows - 1]) / 2
    pixels_per_m = height_px / (height_m + 0.05)
    middle = np.array([view.skeleton.joints[[0, 3], :, 0].mean(), top + 0.49 * height_px])
    aside, below = (middle - centre) / pixels_per_m
    focal_px = view.picture.focal_px
    distance = (
        (focal_px / pixels_per_m, KNOWN_LENS_LOG_SD) if focal_px else (USUAL_DISTANCE_M, DISTANCE_LOG_SD)
    )
    square_on = view.name != "diagonal"
    yaw = np.round(view.landmarks.yaw / (np.pi / 2)) * np.pi / 2 if square_on else view.landmarks.yaw
    camera_prior = [
        (yaw, np.radians(5 if square_on else 8)),
        (np.radians(5), np.radians(8)),
        (0, np.radians(3)),
        (aside, 0.2),
        (below, 0.2),
        (np.log(distance[0]), distance[1]),
        (np.log(pixels_per_m), 0.2),
    ]
    return Sitting(
        [Shot(view.outline, view.skeleton.joints, view.skeleton.visibility)],
        partial(_camera, height_m, tuple(centre)),
        np.transpose(camera_prior),
        _pose_prior(view),
    )


def _camera(height_m: float, centre_px: tuple[float, float], unknowns: Floats, _shot: int) -> Camera:
    """It swings about the body's middle and zooms as it recedes, so that no unknown undoes another."""
    yaw, pitch, roll, aside, below, log_distance, log_scale = unknowns
    aim = Camera(yaw, pitch, roll, np.zeros(3), 1.0, centre_px).aim
    position = np.array([0, height_m / 2, 0]) - aim.T @ (aside, below, np.exp(log_distance))
    return Camera(yaw, pitch, roll, position, np.exp(log_scale + log_distance), centre_px)


def _pose_prior(view: View) -> Floats:
    if view.name != "side":
        return standing(
            np.arctan(
                np.tan(view.skeleton.arm_angles().mean().clip(0, 1.5)) / abs(np.cos(view.landmarks.yaw))
            )
        )
    # A profile hides how far the arms stand out, but shows whether they are held forwards.
    across, down = view.skeleton.visibility[2] @ (view.skeleton.joints[2] - view.skeleton.joints[0])
    forwards = np.degrees(np.arctan2(across * np.sin(view.landmarks.yaw), down))
    turn = (-forwards if forwards > 35 else 0, 0, -20)
    return np.array([pose_of({"upper_arm": turn}), abs(pose_of(POSE_SD_DEG | {"upper_arm": (10, 10, 18)}))])
