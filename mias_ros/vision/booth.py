"""Shoulder width, arm length and leg length from the booth's sliding camera.

The stitched picture gives the mask and the skeleton. At arm's length it is no scale drawing, so the
sizes come from a mannequin of the measured height, fitted to the outline in each frame.
"""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from mias_ros.arrays import Floats
from mias_ros.errors import MiasError
from mias_ros.evidence import SEXES, Observation
from mias_ros.fusion import stature
from mias_ros.fusion.takes import last_segments, read_take
from mias_ros.scan.calibration import CameraCalibration
from mias_ros.scan.protocols import FRONT
from mias_ros.scan.record import ScanRecord
from mias_ros.scan.sighting import SIGHTED, Sighting
from mias_ros.vision.articulation import rig
from mias_ros.vision.camera import Camera
from mias_ros.vision.figure import HAIR_M, figure
from mias_ros.vision.fit import Fit, Known, fit_outlines
from mias_ros.vision.segmentation import segment, trace
from mias_ros.vision.sitting import Shot, Sitting, standing
from mias_ros.vision.skeleton import Skeleton, pose_models
from mias_ros.vision.stitching import Mosaic

FRAME_SPACING_M = 0.15
LEAST_FRAMES = 3
SWAY_SD_M = (0.003, 0.005)
"""Sideways and forwards, from frame to frame."""
COVERS_M = {"top": (0.005, 0.008), "shoulders": (0.0, 0.001), "bottom": (0.003, 0.003), "hair": HAIR_M}
FOLDS_M = 0.0015
CLOSE_M = 0.012
"""Thicker clothes hide the joints, and the sizes then only inform the mannequin."""
SD_PER_THICKNESS = 0.5
WITNESSES = {
    "shoulder_width": (("arm",), 0.007, "the arms, clear of the trunk"),
    "arm_length": (("forearm",), 0.004, "the arms, clear of the trunk"),
    "leg_length": (("thigh", "shin"), 0.01, "the gap between the legs"),
}
"""The bones whose inner side must be seen, the error unknown to the fit, and that side in words."""
WORST_MISFIT_M, WORST_TRUNK_MISFIT_M = 0.015, 0.04


def sight(record: ScanRecord, stamps: Floats, picture_at: Callable[[int], Floats]) -> Sighting:
    """`record` must hold the front stance. `picture_at` gives the BGR picture taken at one of `stamps`."""
    try:
        return _sight(record, np.asarray(stamps), picture_at)
    except MiasError as error:
        return Sighting.missing(str(error))


def _sight(record: ScanRecord, stamps: Floats, picture_at: Callable[[int], Floats]) -> Sighting:
    lens, height = record.calibration.camera, stature.height(record)
    if lens is None:
        raise MiasError("the camera is not calibrated. Run `mias calibrate`")
    if height is None:
        raise MiasError("the height was not measured")
    segments = last_segments(record)[FRONT.name]
    during = np.flatnonzero((stamps >= segments[0].start) & (stamps <= segments[-1].end))
    heights_m = np.interp(stamps[during], record.rail.stamps, record.rail.values) - record.shoes_m
    chosen = _spaced(heights_m)
    pose_models(None)
    frames = [_undistorted(picture_at(int(index)), lens) for index in during[chosen]]
    distance_m = record.booth.sensor_distance_m
    mosaic, skeleton = _stitch(Mosaic.by_rail(frames, heights_m[chosen], lens.focal_px / distance_m))
    sitting = Sitting(
        _shots(mosaic, skeleton, height.value * lens.focal_px / distance_m),
        partial(_camera, lens, heights_m[chosen]),
        _camera_prior(distance_m, len(frames)),
        standing(skeleton.arm_angles().mean()),
    )
    weight = stature.weight(record, [read_take(record, segments)])
    known = Known(height.value, weight.value if weight else None, COVERS_M, FOLDS_M)
    return _sizes(fit_outlines([sitting], (record.sex,) if record.sex else SEXES, known))


def _spaced(heights_m: Floats) -> Floats:
    """Which frames to use, from the top down."""
    count = round(np.ptp(heights_m) / FRAME_SPACING_M) + 1 if len(heights_m) else 0
    wanted = np.linspace(heights_m.max(initial=0), heights_m.min(initial=9), count)
    chosen = [*dict.fromkeys(abs(heights_m - height).argmin() for height in wanted)]
    if len(chosen) < max(LEAST_FRAMES, count - 1):
        raise MiasError("the camera sent too few pictures in the front stance. Run `mias doctor`")
    return np.array(chosen)


def _undistorted(bgr: Floats, lens: CameraCalibration) -> Floats:
    if bgr.shape[1::-1] != tuple(lens.size_px):
        raise MiasError("the camera was calibrated for pictures of another size. Run `mias calibrate`")
    if not any(lens.distortion):
        return bgr
    matrix = np.array(
        [[lens.focal_px, 0, lens.centre_px[0]], [0, lens.focal_px, lens.centre_px[1]], [0, 0, 1]]
    )
    maps = cv2.initUndistortRectifyMap(
        matrix, np.array(lens.distortion), np.eye(3), matrix, lens.size_px, cv2.CV_32F
    )
    return cv2.remap(bgr, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _stitch(rough: Mosaic) -> tuple[Mosaic, Skeleton]:
    nobody = MiasError("the camera found no person. Check its view and the light")
    picture = rough.picture()
    if not (people := pose_models(None).people(picture)):
        raise nobody
    mosaic = rough.matched(people[0].rough_mask(picture.shape[1::-1]))
    stretched = mosaic.picture()
    skeleton = pose_models(None).follow(
        stretched, people[0].frame * (1, len(stretched) / len(picture)), passes=2
    )
    if not skeleton:
        raise nobody
    return mosaic, skeleton


def _shots(mosaic: Mosaic, skeleton: Skeleton, height_px: float) -> list[Shot]:
    rows, columns = mosaic.frames[0].shape[:2]
    person = skeleton.rough_mask((columns, mosaic.first_rows[-1] + rows))
    shots = []
    for index, frame in enumerate(mosaic.frames):
        rough = mosaic.in_frame(person, index)
        if not rough.any():
            raise MiasError("the camera lost sight of the person. Check its view and the light")
        outline = trace(frame, segment(frame, rough, height_px, slack=0.016), height_px, spacing=0.009)
        own = mosaic.source(skeleton.joints[..., 1]) == index
        shots.append(
            Shot(outline, skeleton.joints - (0, mosaic.first_rows[index]), skeleton.visibility * own)
        )
    return shots


def _camera_prior(distance_m: float, frames: int) -> Floats:
    degree = np.radians(1)
    angles = [(0, 4 * degree), (0, 2 * degree), (0, 2 * degree), (0, 0.7 * degree), (0, 1.5 * degree)]
    # A mannequin's trunk lies 30 mm in front of its origin.
    place = [(0, 0.04), (0, 0.015), (distance_m + 0.03, 0.03)]
    return np.transpose([*angles, *place, *[(0, sd) for sd in SWAY_SD_M] * frames])


def _camera(lens: CameraCalibration, heights_m: Floats, unknowns: Floats, frame: int) -> Camera:
    """Seen from someone who leans, it is the rail that slants."""
    yaw, pitch, roll, slant_x, slant_z, x, y, z = unknowns[:8]
    sway_x, sway_z = unknowns[8 + 2 * frame : 10 + 2 * frame]
    above_hips = heights_m[frame] - 0.9
    position = np.array(
        [x + slant_x * above_hips + sway_x, y + heights_m[frame], z + slant_z * above_hips + sway_z]
    )
    return Camera(yaw, pitch, roll, position, lens.focal_px, lens.centre_px)


def _sizes(fit: Fit) -> Sighting:
    thickness_m = max(fit.covers_m["top"], 0.0)
    inner = figure(fit.sex).normals[:, 0] * figure(fit.sex).space.mean[:, 0] < 0
    if fit.misfit_m(rig().share("chest", "pelvis") > 0.5) > WORST_TRUNK_MISFIT_M:
        raise MiasError("what the camera saw is not a standing person's outline")
    observations, problems = {}, []
    for name, (value, sd) in fit.sizes(SIGHTED).items():
        bones, unmodelled_m, witness = WITNESSES[name]
        # A coat's hem passes for a crotch.
        skirted = name == "leg_length" and thickness_m > CLOSE_M
        if skirted or fit.misfit_m(inner & (rig().share(*bones) > 0.5)) > WORST_MISFIT_M:
            problems.append(
                f"The {name.replace('_', ' ')} is inferred: the camera could not make out {witness}."
            )
            continue
        sd = float(np.linalg.norm([sd, unmodelled_m, SD_PER_THICKNESS * thickness_m]))
        observations[name] = Observation(value, sd, "measured", binding=thickness_m < CLOSE_M)
    return Sighting(observations, " ".join(problems))
