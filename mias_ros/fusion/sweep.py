"""Sizes from swept takes: read off the body that was fitted to their echoes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mias_ros.arrays import Floats
from mias_ros.errors import MiasError
from mias_ros.evidence import Observation, Sex, Source
from mias_ros.fusion.fit import Fit, fit_echoes
from mias_ros.fusion.hidden import spoilt_by_metal
from mias_ros.fusion.looks import seen_in
from mias_ros.fusion.surface import surface
from mias_ros.fusion.takes import Take
from mias_ros.scan.booth import Booth
from mias_ros.tape import measure
from mias_ros.template import template

UNMODELLED_SD_M = {
    **{"chest_width": 0.003, "chest_depth": 0.0045, "chest_girth": 0.0055},
    **{"waist_width": 0.0015, "waist_depth": 0.003, "waist_girth": 0.006},
    **{"navel_width": 0.002, "navel_depth": 0.0035, "navel_girth": 0.008},
    **{"hip_width": 0.001, "hip_depth": 0.005, "hip_girth": 0.0055},
    "underbust_girth": 0.006,
}
"""What the fit of four stances does not know that it misses: mostly cloth that passes for skin."""
SIZES = tuple(UNMODELLED_SD_M)
MENS_CHEST_WIDTH_SD_M = 0.009
"""In place of the above. A man's chest is taken just under the armpit, where it flares unheard."""
OVERCONFIDENCE = 1.15
DRAWS = 24
NEAR_LEVEL_M = 0.09
FEWEST_LOOKS = 2


@dataclass(frozen=True)
class Swept:
    fit: Fit
    sizes: dict[str, Observation]
    weight_kg: float
    """What a body of this shape weighs."""
    metal: bool
    """Whether echoes were left out for being too bright."""


def measure_sweeps(takes: Sequence[Take], height_m: float, sexes: Sequence[Sex], booth: Booth) -> Swept:
    seen = seen_in(takes, height_m)
    if not any(len(looks.side) for looks, _ in seen):
        raise MiasError("The radars heard no steady echo. Stand still on the marks, or run `mias doctor`.")
    fit = fit_echoes([surface(sex) for sex in sexes], seen, height_m, booth)

    metal = spoilt_by_metal(fit, height_m)
    if metal.any():
        (looks, angle), *later = seen
        fit = fit_echoes([fit.surface], [(looks.where(~metal), angle), *later], height_m, booth)

    def sizes_of(parameters: Floats) -> list[float]:
        return [*measure(template().settle(fit.surface.vertices(parameters)), SIZES).values.values()]

    # Levels move with the body, so the spread of each size is found by measuring likely bodies.
    steps = np.random.default_rng(0).standard_normal((DRAWS, len(fit.parameters)))
    likely = [sizes_of(fit.parameters + step) for step in steps @ np.linalg.cholesky(fit.covariance).T]
    taken = measure(template().settle(fit.surface.vertices(fit.parameters)), (*SIZES, "weight"))
    sizes = {}
    unmodelled = UNMODELLED_SD_M | (
        {"chest_width": MENS_CHEST_WIDTH_SD_M} if fit.surface.sex == "male" else {}
    )
    for name, spread in zip(SIZES, np.std(likely, axis=0), strict=True):
        kind = name.rpartition("_")[2]
        source: Source = "measured" if _sensed(kind, taken.levels[name], takes, fit) else "inferred"
        sd = np.hypot(OVERCONFIDENCE * spread, unmodelled[name] * np.sqrt(4 / len(takes)))
        sizes[name] = Observation(taken.values[name], float(sd), source)
    return Swept(fit, sizes, taken.values["weight"], bool(metal.any()))


def _sensed(kind: str, level_m: float, takes: Sequence[Take], fit: Fit) -> bool:
    """A width or depth needs skin heard at both its ends; a girth, both of those or six directions."""
    heard = set()
    for take, stood in zip(takes, fit.takes, strict=True):
        near = stood.on_skin & (np.abs(stood.places[:, 1] - level_m) < NEAR_LEVEL_M)
        counts = np.bincount(stood.looks.side[near], minlength=2)
        heard |= {take.stance.angle_deg + 180 * side for side in np.flatnonzero(counts >= FEWEST_LOOKS)}
    depth, width = {0, 180} <= heard, {90, 270} <= heard
    return {"depth": depth, "width": width, "girth": (depth and width) or len(heard) >= 6}[kind]
