"""Refuses sizes that no body has, alone or together, and says which is the likely slip."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import isfinite, pi

import numpy as np

from mias_ros.body.statistics import INDEX, Known, statistics, to_sizes
from mias_ros.errors import MiasError
from mias_ros.evidence import GAUGES, Observation, Sex
from mias_ros.sizes import SIZES, Unit, size_named
from mias_ros.units import INCH, POUND, shown

IMPOSSIBLE_SDS = ((5, 18), (6.5, 10.0))
"""By the number of sizes: many predict each other so closely that a surveyor's own error reaches 8."""
UNUSUAL_SDS = 4.5
POSSIBLE_BMI = (12.0, 62.0)
MODELLED_BMI = (15.0, 50.0)
MODELLED_HEIGHT_M = (1.40, 2.10)

SLIPS: dict[Unit, dict[str, float]] = {
    "m": {
        "inches taken for centimetres": INCH / 0.01,
        "centimetres taken for inches": 0.01 / INCH,
        "centimetres taken for millimetres": 10,
        "millimetres taken for centimetres": 0.1,
        "inches taken for millimetres": INCH / 0.001,
        "centimetres taken for metres": 0.01,
        "millimetres taken for metres": 0.001,
        "inches taken for metres": INCH,
        "metres taken for centimetres": 100,
        "metres taken for millimetres": 1000,
        "feet taken for metres": 12 * INCH,
        "half of it, as on a garment laid flat": 2,
    },
    "kg": {
        "pounds taken for kilograms": POUND,
        "kilograms taken for pounds": 1 / POUND,
        "stones taken for kilograms": 14 * POUND,
        "tenths of a kilogram": 0.1,
        "grams taken for kilograms": 0.001,
    },
    "rad": {"degrees taken for radians": pi / 180},
}


def check(observations: Mapping[str, Observation], sexes: Sequence[Sex]) -> list[str]:
    """Warnings about sizes that are possible but unusual; raises for the impossible."""
    if not observations:
        raise MiasError("no size was given; give at least one, such as height")
    for name, observation in observations.items():
        size_named(name)
        if not (isfinite(observation.value) and isfinite(observation.sd) and observation.sd >= 0):
            raise MiasError(f"{name} must be a finite number, and its uncertainty not negative")
    suspect, oddness = _oddest(observations, sexes)
    if oddness > np.interp(len(observations), *IMPOSSIBLE_SDS):
        raise MiasError(_refusal(observations, sexes, suspect))
    warnings = []
    if oddness > UNUSUAL_SDS:
        warnings.append(f"{_stated(suspect, observations)} is very unusual beside the other sizes; check it.")
    height, bmi = observations.get("height"), _bmi(observations)
    if (height and not _within(height.value, MODELLED_HEIGHT_M)) or (bmi and not _within(bmi, MODELLED_BMI)):
        warnings.append(
            "The model covers 1.40-2.10 m and BMI 15-50; beyond that, inferred sizes are less sure."
        )
    return warnings


def _oddest(observations: Mapping[str, Observation], sexes: Sequence[Sex]) -> tuple[str, float]:
    for name, observation in observations.items():
        if not _within(observation.value, (SIZES[name].low, SIZES[name].high)):
            return name, np.inf
    if (bmi := _bmi(observations)) and not _within(bmi, POSSIBLE_BMI):
        return "weight", np.inf
    known = Known.of(observations)
    oddness = min(
        (abs(statistics(sex, gauge).possible.oddness(known)) for sex in sexes for gauge in GAUGES), key=np.max
    )
    return list(observations)[oddness.argmax()], float(oddness.max())


def _refusal(observations: Mapping[str, Observation], sexes: Sequence[Sex], suspect: str) -> str:
    if mended := _likeliest_slip(observations, sexes):
        name, slip, value = mended
        return (
            f"{_stated(name, observations)} fits no body with these sizes. Is it {slip}? "
            f"{shown(value, SIZES[name].unit)} would fit."
        )
    if observations[suspect].source != "given":
        return (
            f"{_stated(suspect, observations)} was measured, which fits no adult with the other sizes. "
            "Measure again, or take the sizes with a tape."
        )
    size, others = SIZES[suspect], {name: other for name, other in observations.items() if name != suspect}
    if not _within(observations[suspect].value, (size.low, size.high)):
        span = f"{shown(size.low, size.unit)} to {shown(size.high, size.unit)}"
        return (
            f"{_stated(suspect, observations)} is outside the range of adults, {span}. Check it and its unit."
        )
    expected = np.mean(
        [
            to_sizes(statistics(sex, "caliper").possible.given(Known.of(_in_range(others))).scores)
            for sex in sexes
        ],
        axis=0,
    )
    return (
        f"{_stated(suspect, observations)} fits no body with the other sizes, which suggest about "
        f"{shown(expected[INDEX[suspect]], size.unit)}. Measure it again, and check the units."
    )


def _likeliest_slip(
    observations: Mapping[str, Observation], sexes: Sequence[Sex]
) -> tuple[str, str, float] | None:
    candidates = []
    typed = {name: seen for name, seen in observations.items() if seen.source == "given"}
    for name, observation in typed.items():
        for slip, factor in SLIPS[SIZES[name].unit].items():
            value = observation.value * factor
            oddness = _oddest({**observations, name: replace(observation, value=value, sd=0)}, sexes)[1]
            if oddness < UNUSUAL_SDS:
                candidates.append((oddness, name, slip, value))
    return min(candidates)[1:] if candidates else None


def _in_range(observations: Mapping[str, Observation]) -> dict[str, Observation]:
    return {
        name: observation
        for name, observation in observations.items()
        if _within(observation.value, (SIZES[name].low, SIZES[name].high))
    }


def _bmi(observations: Mapping[str, Observation]) -> float | None:
    if "height" in observations and "weight" in observations:
        return observations["weight"].value / observations["height"].value ** 2
    return None


def _within(value: float, span: tuple[float, float]) -> bool:
    return span[0] - 1e-9 <= value <= span[1] + 1e-9


def _stated(name: str, observations: Mapping[str, Observation]) -> str:
    return f"{name} {shown(observations[name].value, SIZES[name].unit)}"
