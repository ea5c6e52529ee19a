"""A whole scan to what is known of the person."""

from dataclasses import replace

import numpy as np

from mias_ros.errors import MiasError
from mias_ros.evidence import Evidence
from mias_ros.fusion import checks, paper, stature
from mias_ros.fusion.fit import explained
from mias_ros.fusion.hidden import hollow, wet_and_close
from mias_ros.fusion.profiles import stopped_profile, swept_profile
from mias_ros.fusion.sweep import Swept, measure_sweeps
from mias_ros.fusion.takes import Take
from mias_ros.scan.protocols import EMPTY_BOOTH, SWEEP_LABEL
from mias_ros.scan.record import ScanRecord
from mias_ros.scan.sighting import Sighting

HEAVIER_THAN_SCALE = 1.15
"""How far the radars' body and the scale may differ, as a ratio, before one of them is doubted."""
USUAL_WEIGHT_MISS = 0.045
"""A fit that misses the scale by more has often missed the chest too, so its intervals grow."""
UNLIKE_A_BODY = 8.0
"""In standard deviations of one mode of swelling. Outside bodies and dummies reach 4, a box 10."""
STILL = 0.55
"""A fit explains three quarters of the echoes or more, unless the person moved."""
ROUGH = 0.08


def fuse(record: ScanRecord) -> Evidence:
    height = stature.height(record)
    if height is None:
        raise MiasError(EMPTY_BOOTH)
    takes = checks.read_takes(record)
    problems = checks.problems(record, takes, height.value)
    usable = [take for take in takes if problems.get(take.stance.name) in (None, checks.ARMS_OUT)]
    if not usable:
        raise MiasError(f"No stance could be used. {problems[takes[-1].stance.name]} Please scan again.")

    sighting = record.sighting or Sighting.missing("the booth has no camera")
    observations = {"height": height, **sighting.observations}
    warnings = [f"The {name.replace('_', ' ')} stance was spoilt. {why}" for name, why in problems.items()]
    if weight := stature.weight(record, takes):
        observations["weight"] = weight
    else:
        warnings.append("The weight is inferred: the scale gave no steady reading.")
    evidence = Evidence(
        observations,
        sex=record.sex,
        warnings=(*warnings, *filter(None, [sighting.problem])),
        capture_seconds=record.segments[-1].end - record.segments[0].start,
        simulated=record.simulated,
    )
    if record.segments[-1].label != SWEEP_LABEL:
        return _with_stops(evidence, record, usable)
    swept = measure_sweeps(usable, height.value, evidence.sexes, record.booth)
    drawn = (swept_profile(record, *pair) for pair in zip(usable, swept.fit.takes, strict=True))
    return _with_sweeps(replace(evidence, profiles=tuple(drawn)), swept)


def _with_stops(evidence: Evidence, record: ScanRecord, takes: list[Take]) -> Evidence:
    sizes, unseen = paper.widths_and_depths(takes, record.booth)
    return replace(
        evidence,
        observations={**evidence.observations, **sizes},
        method="paper",
        warnings=(*evidence.warnings, *unseen),
        profiles=tuple(stopped_profile(record, take) for take in takes),
    )


def _with_sweeps(evidence: Evidence, swept: Swept) -> Evidence:
    observations, warnings, fit = dict(evidence.observations), list(evidence.warnings), swept.fit
    weight, sizes = observations.get("weight"), swept.sizes
    ratio = swept.weight_kg / weight.value if weight else 1.0
    wet_coat = ratio > 1 + USUAL_WEIGHT_MISS and hollow(fit)
    if wet_coat or wet_and_close(fit, observations["height"].value):
        wet = "Wet clothes hide the skin, so the trunk's sizes are inferred. Scan again in dry ones."
        return replace(evidence, warnings=(wet, *warnings))
    if weight and not 1 / HEAVIER_THAN_SCALE < ratio < HEAVIER_THAN_SCALE:
        del observations["weight"]
        warnings.append(
            f"The radars saw a body of about {swept.weight_kg:.0f} kg; the scale says {weight.value:.0f}. "
            "The weight is inferred. For a person, check for wet clothes or a load."
        )
    elif (doubt := abs(ratio - 1) / USUAL_WEIGHT_MISS) > 1:
        sizes = {name: replace(size, sd=doubt * size.sd) for name, size in sizes.items()}
    if np.abs(fit.parameters[fit.surface.shapes :]).max() > UNLIKE_A_BODY or explained(fit.takes) < STILL:
        warnings.append("The echoes fit no still body in dry clothes, so the trunk's sizes are only rough.")
        sizes = {
            name: replace(size, sd=ROUGH * size.value, source="inferred") for name, size in sizes.items()
        }
    elif unseen := [name.replace("_", " ") for name, size in sizes.items() if size.source == "inferred"]:
        warnings.append(f"Inferred, since the radars heard no skin there: {', '.join(unseen)}.")
    if swept.metal:
        warnings.append("Echoes too bright for skin were left out near the hips: a buckle, or a phone?")
    if swept.either_sex:
        warnings.append(
            f"Sex was not stated, and either fits the echoes. The mannequin is {fit.surface.sex}, and the "
            "trunk's intervals allow for both. State it for closer sizes."
        )
    elif evidence.sex is None:
        warnings.append(f"Sex was not stated. A {fit.surface.sex} mannequin fits the echoes better.")
    return replace(
        evidence,
        observations=observations | sizes,
        sex=fit.surface.sex,
        shape=fit.parameters[: fit.surface.shapes],
        warnings=tuple(warnings),
    )
