"""The ways to scan a person: which stances, and how the rail moves in each."""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial

import numpy as np

from mias_ros.errors import MiasError
from mias_ros.scan.booth import Booth
from mias_ros.scan.steps import Check, Dwell, Move, Review, Stance, Stand, Step, Steps

_HANDS_UP = "Hands on your head, elbows wide. Stand still and breathe normally."
FRONT = Stance(
    "front", 0.0, "down", "Face the front rail, arms a little away from your sides. Stand tall and still."
)
DIAGONAL = Stance("diagonal", 45.0, "up", f"Turn left to the 45 degree mark. {_HANDS_UP}")
SIDE = Stance("side", 90.0, "up", f"Turn left to the 90 degree mark, side-on to the rails. {_HANDS_UP}")
REAR_DIAGONAL = Stance("rear_diagonal", 135.0, "up", f"Turn left to the 135 degree mark. {_HANDS_UP}")
STANCES = {stance.name: stance for stance in (FRONT, DIAGONAL, SIDE, REAR_DIAGONAL)}

HEIGHT_LABEL = "height"
SWEEP_LABEL = "sweep"

PAPER_LEVELS = {"hip": (0.485, 0.52), "waist": (0.60, 0.66), "chest": (0.71, 0.74)}
"""The shares of a person's height between which the paper's protocol looks for each level."""
PAPER_STOPS = 7
PAPER_SAMPLES = 20
PAPER_SAMPLE_SECONDS = 0.06

KNEE, NECK = 0.30, 0.83
"""The ends of a sweep, as shares of the height."""
SWEEP_SECONDS = 6.0
HEIGHT_SECONDS = 0.8
HIGHEST_HEEL_M = 0.15
TAKES = 2
"""How often a stance is tried before fusion is left to make the best of it."""

EMPTY_BOOTH = "The booth is empty, or nobody in it is 1.3 m tall. Stand on the middle of the platform."

Plan = Callable[[float, bool], Iterator[Step]]
"""The steps of one take, given the person's height and whether the sliders start low."""


def paper(booth: Booth) -> Steps:
    """Two stances, with the rail at rest for 20 samples at each stop."""
    return _scan(booth, (FRONT, SIDE), partial(_stops, booth))


def quick(booth: Booth) -> Steps:
    """Two stances, swept."""
    return _scan(booth, (FRONT, SIDE), partial(_sweep, booth))


def precise(booth: Booth) -> Steps:
    """Four stances, swept."""
    return _scan(booth, tuple(STANCES.values()), partial(_sweep, booth))


PROTOCOLS: dict[str, Callable[[Booth], Steps]] = {"paper": paper, "quick": quick, "precise": precise}
DEFAULT_PROTOCOL = "precise"


def _scan(booth: Booth, stances: Sequence[Stance], plan: Plan) -> Steps:
    yield Move(_reachable(booth, KNEE * 1.7), booth.max_speed_m_s), 0.0
    height = yield from _find_height(stances[0])
    upwards = True
    for index, stance in enumerate(stances):
        reason = ""
        for take in range(TAKES):
            if index or take:
                yield Stand(stance, reason), index / len(stances)
            steps = [*plan(height, upwards), Check()]
            upwards = not upwards
            for done, step in enumerate(steps):
                review = yield step, (index + done / len(steps)) / len(stances)
            reason = review.problem if review else ""
            if not reason:
                break


def _find_height(stance: Stance) -> Generator[tuple[Step, float], Review | None, float]:
    reason = ""
    for _ in range(TAKES):
        yield Stand(stance, reason), 0.0
        yield Dwell(HEIGHT_SECONDS, HEIGHT_LABEL), 0.0
        review = yield Check(), 0.0
        if review and review.height_m:
            return review.height_m
        reason = "Nobody is under the top sensor."
    raise MiasError(EMPTY_BOOTH)


def _stops(booth: Booth, height_m: float, upwards: bool) -> Iterator[Step]:
    stops = [
        (share, name) for name, ends in PAPER_LEVELS.items() for share in np.linspace(*ends, PAPER_STOPS)
    ]
    for share, name in stops if upwards else reversed(stops):
        yield Move(_reachable(booth, share * height_m), booth.max_speed_m_s)
        yield Dwell(PAPER_SAMPLES * PAPER_SAMPLE_SECONDS, name)


def _sweep(booth: Booth, height_m: float, upwards: bool) -> Iterator[Step]:
    speed = min((NECK - KNEE) * height_m / SWEEP_SECONDS, booth.max_speed_m_s)
    start, end = (KNEE, NECK) if upwards else (NECK, KNEE)
    yield Move(_reachable(booth, start * height_m), booth.max_speed_m_s)
    yield Move(_reachable(booth, end * height_m), speed, SWEEP_LABEL)


def _reachable(booth: Booth, height_m: float) -> float:
    return float(np.clip(height_m, booth.rail_lowest_m, booth.rail_highest_m))
