"""From a person's photos to their mannequin."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from mias_ros.arrays import Floats
from mias_ros.body.deform import finish
from mias_ros.body.fit import fit_body
from mias_ros.body.inference import Z_95, infer
from mias_ros.body.plausibility import check
from mias_ros.body.statistics import INDEX
from mias_ros.errors import MiasError
from mias_ros.evidence import Evidence, Observation, Sex
from mias_ros.result import Result
from mias_ros.vision.articulation import rig
from mias_ros.vision.dimensions import DIMENSIONS, METHODS, MOST_PHOTOS
from mias_ros.vision.overlay import overlay
from mias_ros.vision.perspective import fit_photos
from mias_ros.vision.pictures import read_picture
from mias_ros.vision.sitting import CLEAR_CONTRAST, outer_rim
from mias_ros.vision.skeleton import pose_models
from mias_ros.vision.views import View, look_at

MEASURED = (
    *(name for name in DIMENSIONS if name != "height"),
    "arm_length",
    "leg_length",
    "navel_girth",
    "thigh_girth",
)
RAISED_ARM_DEG = 68.0
SHRUGGED = ("shoulder_width", "upper_arm_girth", "upper_arm_length", "arm_length")
"""Arms raised higher draw the shoulders in and bunch their muscles, which the mannequin's do not."""
OVERCONFIDENCE = 1.5
"""The fit takes the errors of an outline's points as independent, which they are not."""
UNMODELLED_M, UNMODELLED_SHARE = 0.002, 0.005
UNSEEN_CORNERS_SHARE = 0.015
"""Scanned bodies are rounder in section than those of our shape space, which the fit falls back on."""
CLOSE_MISFIT_M, LOOSE_MISFIT_M, WORST_MISFIT_M = 0.004, 0.009, 0.035
FLAT_SD_SHARE = 0.04
FAINT_SHARE = 0.3
TAKE_AGAIN = (
    "Check the height, and that every photo shows the same person standing straight in close-fitting clothes"
)


def measure_photos(
    sources: Sequence[str | Path | bytes], given: Evidence, method: str, weights_folder: Path | None = None
) -> Result:
    """`given` holds the height, and the weight and sex where they are known."""
    if method not in METHODS:
        raise MiasError(f"method {method!r} is not one of {', '.join(METHODS)}")
    if not 2 <= len(sources) <= MOST_PHOTOS:
        raise MiasError(
            f"give a front and a side photo, and {MOST_PHOTOS} photos at most, not {len(sources)}"
        )
    check(given.observations, given.sexes)
    return measure_views(look_at_all(sources, weights_folder), given, method)


def look_at_all(sources: Sequence[str | Path | bytes], weights_folder: Path | None = None) -> list[View]:
    labels = [
        f"photo {n}" if isinstance(source, bytes) else str(source) for n, source in enumerate(sources, 1)
    ]
    pictures, views = [], []
    for label, source in zip(labels, sources, strict=True):
        with _blaming(label):
            pictures.append(read_picture(source if isinstance(source, bytes) else Path(source)))
    models = pose_models(weights_folder)
    for label, picture in zip(labels, pictures, strict=True):
        with _blaming(label):
            views.append(look_at(picture, models))
    advice = {
        "front": "facing the camera, arms 45 degrees from the body",
        "side": "after a full quarter turn",
    }
    for wanted, how in advice.items():
        if not any(view.name == wanted for view in views):
            found = ", ".join(
                f"{label} is a {view.name} view" for label, view in zip(labels, views, strict=True)
            )
            raise MiasError(f"there is no {wanted} view: {found}. Take one {how}")
    return views


def measure_views(views: Sequence[View], given: Evidence, method: str) -> Result:
    rims: Sequence[Floats | None]
    if method == "fit":
        evidence, rims = _by_fit(views, given)
    else:
        evidence, rims = _by_landmarks(views, given, plain=method == "ellipse"), [None] * len(views)
    faint = [
        f"In photo {number} much of the outline is faint. Wear a colour unlike the wall's."
        for number, view in enumerate(views, 1)
        if np.mean(view.outline.contrast < CLEAR_CONTRAST) > FAINT_SHARE
    ]
    try:
        result = finish(fit_body(replace(evidence, warnings=(*evidence.warnings, *faint))))
    except MiasError as error:
        raise MiasError(f"the photos give sizes that no body has together. {TAKE_AGAIN}") from error
    pictures = {
        f"photo-{number}-{view.name}.jpg": overlay(view, rim)
        for number, (view, rim) in enumerate(zip(views, rims, strict=True), 1)
    }
    return replace(result, pictures=pictures)


def _by_fit(views: Sequence[View], given: Evidence) -> tuple[Evidence, list[Floats]]:
    weight = given.observations.get("weight")
    fit = fit_photos(views, given.sexes, given.observations["height"].value, weight.value if weight else None)
    misfit_m = fit.misfit_m(rig().share("chest", "pelvis", "thigh", "shin") > 0.5)
    if misfit_m > WORST_MISFIT_M:
        raise MiasError(f"no body has these outlines. {TAKE_AGAIN}")
    warnings = []
    if misfit_m > LOOSE_MISFIT_M:
        warnings.append(
            "The outlines are unlike a bare body's: the clothes may be loose, or the stance uneven. "
            "Photos measure the clothes, so girths may be far too large."
        )
    if not given.sex:
        warnings.append(f"Sex was not stated. The mannequin is {fit.sex}, which fits the outlines better.")
    doubt = OVERCONFIDENCE * max(misfit_m / CLOSE_MISFIT_M, 1.0)
    shares = dict.fromkeys(MEASURED, UNMODELLED_SHARE)
    if not any(view.name == "diagonal" for view in views):
        shares |= {name: UNSEEN_CORNERS_SHARE for name in MEASURED if name.endswith("girth")}
        warnings.append(
            "Front and side do not show how round the trunk is, so girths may be 2 to 5 cm out. "
            "Two diagonal photos more mend most of that."
        )
    observations = {
        name: Observation(
            value, float(np.linalg.norm([doubt * sd, UNMODELLED_M, shares[name] * value])), "measured"
        )
        for name, (value, sd) in fit.sizes(MEASURED).items()
    }
    if any(map(_arms_raised, views)):
        observations |= _inferred(SHRUGGED, observations | dict(given.observations), fit.sex)
        warnings.append(
            "The arms are too high, so shoulders and upper arms are inferred. Hold them at 45 degrees."
        )
    rims = [outer_rim(posed.cameras[0].project(posed.vertices))[1] for posed in fit.posed()]
    return Evidence(
        observations | dict(given.observations), fit.sex, shape=fit.shape, warnings=tuple(warnings)
    ), rims


def _arms_raised(view: View) -> bool:
    degrees = np.degrees(view.skeleton.arm_angles(to_wrist=True).mean())
    return view.name in ("front", "back") and degrees > RAISED_ARM_DEG


def _inferred(names: Sequence[str], seen: Mapping[str, Observation], sex: Sex) -> dict[str, Observation]:
    """Those sizes as the others suggest them."""
    inference = infer({name: size for name, size in seen.items() if name not in names}, [sex])
    sds = np.ptp(inference.intervals, axis=0) / (2 * Z_95)
    return {name: Observation(inference.sizes[INDEX[name]], sds[INDEX[name]], "inferred") for name in names}


def _by_landmarks(views: Sequence[View], given: Evidence, plain: bool) -> Evidence:
    # Imported here, since its special functions take a tenth of a second to load.
    from mias_ros.vision.flat import flat_sizes

    sex = infer(given.observations, given.sexes).sex
    observations = {
        name: Observation(value, FLAT_SD_SHARE * value, "measured", binding=name.endswith("girth"))
        for name, value in flat_sizes(views, sex, given.observations["height"].value, plain).items()
    }
    return replace(given, observations=observations | dict(given.observations))


@contextmanager
def _blaming(label: str) -> Iterator[None]:
    try:
        yield
    except MiasError as error:
        raise MiasError(f"{label}: {error}") from error
