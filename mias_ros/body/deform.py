"""From the initial mannequin to the result: deformed to the binding sizes, with every size read off it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from mias_ros.arrays import Floats
from mias_ros.body.fit import Draft
from mias_ros.body.inference import Z_95, infer
from mias_ros.body.laplace import deform
from mias_ros.body.plausibility import check
from mias_ros.body.statistics import INDEX
from mias_ros.errors import MiasError
from mias_ros.evidence import Evidence, Observation, Sex
from mias_ros.result import Reading, Result
from mias_ros.sizes import BOOTH_PAPER_INPUTS, SIZES
from mias_ros.tape import Measurements, measure
from mias_ros.tape.sections import NoSectionError
from mias_ros.template import template
from mias_ros.units import shown

TOLERANCE_M = 0.001
LARGEST_EDIT_M = 0.06
HELD = ("hip_girth", "thigh_girth")
"""Kept at their likeliest values, which making the hip's depth exact would otherwise drag by 4 mm."""


def finish(draft: Draft) -> Result:
    evidence = draft.evidence
    binding = {
        name: seen for name, seen in evidence.observations.items() if seen.binding and SIZES[name].on_skin
    }
    targets = {name: seen.value for name, seen in binding.items()}
    vertices = initial = draft.vertices
    with _refusing(binding):
        if evidence.method == "paper":
            papers = {name: value for name, value in targets.items() if name in BOOTH_PAPER_INPUTS}
            vertices = deform(vertices, papers, draft.sex, "paper")
        elif evidence.shape is None:
            likeliest = infer(evidence.observations, [draft.sex]).sizes
            vertices = deform(vertices, {name: likeliest[INDEX[name]] for name in HELD} | targets, draft.sex)
    # Whatever came before, the binding sizes have the last word.
    vertices, taken = _deformed(vertices, binding, draft.sex)
    return replace(result_for(vertices, taken, draft.sex, evidence), initial_vertices=initial)


def edit(result: Result, sizes: Mapping[str, float]) -> Result:
    """Changes a finished mannequin only around the sizes named. Those that follow become `inferred`."""
    changes = {name: Observation(value) for name, value in sizes.items()}
    check(changes, [result.sex])
    for name, value in sizes.items():
        if not SIZES[name].on_skin:
            raise MiasError(
                f"{name} belongs to no one region, so it cannot be edited; fit the body again with it"
            )
        if abs(value - result.sizes[name]) > LARGEST_EDIT_M + TOLERANCE_M:
            limit = shown(LARGEST_EDIT_M, SIZES[name].unit)
            raise MiasError(
                f"an edit may change {name} by {limit} at most; fit the body again with the new size"
            )
    vertices, taken = _deformed(result.vertices, changes, result.sex)
    readings = {}
    for name, before in result.readings.items():
        value = taken.values[name] if SIZES[name].on_skin else before.value
        change = value - before.value
        source = "given" if name in sizes else before.source if abs(change) < TOLERANCE_M else "inferred"
        low, high = (
            (value, value) if name in sizes else (before.interval[0] + change, before.interval[1] + change)
        )
        readings[name] = Reading(value, source, (low, high), taken.levels.get(name))
    return replace(result, vertices=vertices, readings=readings, initial_vertices=result.vertices)


def result_for(vertices: Floats, taken: Measurements, sex: Sex, evidence: Evidence) -> Result:
    inference = infer(evidence.observations, evidence.sexes)
    readings = {}
    for name, size in SIZES.items():
        seen = evidence.observations.get(name)
        low, high = inference.intervals[:, INDEX[name]].tolist()
        value = taken.values[name] if size.on_skin else float(inference.sizes[INDEX[name]])
        if seen and seen.binding:
            value = value if size.on_skin else seen.value
            low, high = seen.value - Z_95 * seen.sd, seen.value + Z_95 * seen.sd
        interval = (min(low, value), max(high, value))
        readings[name] = Reading(value, seen.source if seen else "inferred", interval, taken.levels.get(name))
    return Result(
        vertices,
        template().faces,
        sex,
        readings,
        evidence.warnings,
        evidence.capture_seconds,
        evidence.simulated,
        profiles=evidence.profiles,
    )


@contextmanager
def _refusing(names: Iterable[str]) -> Iterator[None]:
    """A body so misshapen that a tape misses it comes of sizes that do not go together."""
    try:
        yield
    except NoSectionError as error:
        raise MiasError(f"no mannequin has {', '.join(names)} together; check each of them") from error


def _deformed(vertices: Floats, binding: Mapping[str, Observation], sex: Sex) -> tuple[Floats, Measurements]:
    with _refusing(binding):
        vertices = deform(vertices, {name: seen.value for name, seen in binding.items()}, sex)
        taken = measure(vertices)
    missed = [
        name
        for name, seen in binding.items()
        if abs(taken.values[name] - seen.value) > TOLERANCE_M + Z_95 * seen.sd
    ]
    if missed:
        raise MiasError(
            f"no mannequin has the stated {', '.join(missed)} together with the other sizes; "
            "measure again, leave one out, or give an uncertainty"
        )
    return vertices, taken
