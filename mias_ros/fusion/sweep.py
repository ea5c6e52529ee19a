"""Sizes from swept takes: read off the body that was fitted to their echoes."""

from collections.abc import Sequence
from dataclasses import dataclass

from mias_ros.errors import MiasError
from mias_ros.evidence import Observation, Sex
from mias_ros.fusion.fit import Fit, finished, fit_echoes
from mias_ros.fusion.guesses import likeliest
from mias_ros.fusion.hidden import spoilt_by_metal
from mias_ros.fusion.intervals import observations
from mias_ros.fusion.looks import seen_in
from mias_ros.fusion.surface import surface
from mias_ros.fusion.takes import Take
from mias_ros.scan.booth import Booth
from mias_ros.tape import measure

SEX_MARGIN = 1.07


@dataclass(frozen=True)
class Swept:
    fit: Fit
    sizes: dict[str, Observation]
    weight_kg: float
    """What a body of this shape weighs."""
    metal: bool
    """Whether echoes were left out for being too bright."""
    either_sex: bool
    """Whether the other sex's body fits about as well."""


def measure_sweeps(takes: Sequence[Take], height_m: float, sexes: Sequence[Sex], booth: Booth) -> Swept:
    seen = seen_in(takes, height_m)
    if not any(len(looks.side) for looks, _ in seen):
        raise MiasError("The radars heard no steady echo. Stand still on the marks, or run `mias doctor`.")
    guesses = {sex: fit_echoes(surface(sex), seen, height_m, booth) for sex in sexes}
    fits = [*map(finished, likeliest(guesses, SEX_MARGIN).values())]

    metal = spoilt_by_metal(fits[0], height_m)
    if metal.any():
        (looks, angle), *later = seen
        seen = [(looks.where(~metal), angle), *later]
        fits = [finished(fit_echoes(fit.surface, seen, height_m, booth)) for fit in fits]
    fit, *rivals = fits
    weight_kg = measure(fit.body(), ["weight"]).values["weight"]
    return Swept(fit, observations(fit, takes, rivals), weight_kg, bool(metal.any()), bool(rivals))
