"""Whether a take can be used, and if not, what to tell the person."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from mias_ros.arrays import Floats, Mask
from mias_ros.devices.radar.grid import SIDE_GRID
from mias_ros.fusion import stature
from mias_ros.fusion.fit import explained, finished, fit_echoes
from mias_ros.fusion.guesses import likeliest
from mias_ros.fusion.looks import seen_in
from mias_ros.fusion.surface import Surface, surface
from mias_ros.fusion.takes import Take, Track, last_segments, read_take
from mias_ros.scan.protocols import FRONT, HEIGHT_LABEL, SIDE
from mias_ros.scan.record import ScanRecord
from mias_ros.scan.steps import Review

LEVELS, LEVEL_STEP = np.linspace(0.32, 0.76, 23, retstep=True)
"""Shares of the height."""
CROTCH = 0.47
TRUNK, RIBS = LEVELS > CROTCH, (LEVELS > 0.57) & (LEVELS < 0.71)
CLEAR_ECHO = 8.0
LONGEST_SILENCE_S = 0.6
FEWEST_SWEEPS = 0.8
LONGEST_ABSENCE_SWEEPS = 20
LONGEST_UNSTEADY_S = 2.5
CROOKED_M = 0.008
"""The median distance of the trunk's middle from a straight line. It is one only from side to side."""
LEAST_ON_SKIN = 0.8
CLEAR_TURN_M = 0.025
TURN_MARGIN = 1.15
MOST_WIDTH_OVER_DEPTH_M = 0.19
WIDEST_CLOTHES_M = 0.78

SILENT = "Some readings were lost."
STEPPED_OFF = "You stepped off the platform."
MOVED = "You moved."
NOT_TURNED = "You did not turn."
ARMS_HANGING = "Your arms hid your sides."
ARMS_OUT = "An arm was in the way."
"""The one fault that leaves a take of use: a slanting arm casts a shadow, but hardly an echo."""


@dataclass(frozen=True)
class _Outline:
    """A take in brief. Each array is (sides, `LEVELS`) from the booth's axis, and NaN where unseen."""

    skin_m: Floats
    cloth_m: Floats


def review(record: ScanRecord) -> Review:
    """Judges the latest take of a scan in progress."""
    height = stature.height(record)
    if height is None:
        return Review(None)
    takes = read_takes(record) if record.segments[-1].label != HEIGHT_LABEL else []
    return Review(height.value + record.shoes_m, _problem(record, takes, height.value) if takes else "")


def read_takes(record: ScanRecord) -> list[Take]:
    return [read_take(record, segments) for segments in last_segments(record).values()]


def problems(record: ScanRecord, takes: list[Take], height_m: float) -> dict[str, str]:
    """By stance, what is wrong with each take that has a fault."""
    found: dict[str, str] = {}
    sound: list[Take] = []
    for take in takes:
        # Comparing takes is slow, and a first try that the scan moved on from has passed that already.
        tries = {segment.take for segment in record.segments if segment.stance == take.stance.name}
        passed = len(tries) == 1 and take is not takes[-1]
        if problem := _problem(record, [take] if passed else [*sound, take], height_m):
            found[take.stance.name] = problem
        else:
            sound.append(take)
    return found


def _problem(record: ScanRecord, takes: list[Take], height_m: float) -> str:
    """Of the last take, given those before it."""
    *earlier, take = takes
    outline = partial(_outline, height_m=height_m, distance_m=record.booth.sensor_distance_m)
    if _silent(record, take):
        return SILENT
    if _absent(take, height_m, record.booth.sensor_distance_m):
        return STEPPED_OFF
    if _unsteady(record, take):
        return MOVED
    if not earlier:
        return ""
    # An outline is quick, but a coat blurs it and a stout trunk is nearly round: a fit has the last word.
    now, before = outline(take), earlier[-1]
    if _alike(now, outline(before)) and _unturned(record, before, take, height_m):
        return NOT_TURNED
    if take.stance != SIDE:
        return ""
    if arms := _arms(now, outline(earlier[0])):
        return arms
    return MOVED if _crooked(now) and _unexplained(record, before, take, height_m) else ""


def _outline(take: Take, height_m: float, distance_m: float) -> _Outline:
    def skin(track: Track) -> Floats:
        # Of bright echoes, the near one may be a coat on the trunk, and the far one the other leg.
        amplitudes = track.peaks.amplitudes
        clear = amplitudes > np.maximum(CLEAR_ECHO * track.peaks.noise, 0.5 * amplitudes[:, 0])[:, None]
        ranges = np.where(clear, track.peaks.ranges_m, np.nan)
        chosen, legs = np.fmax.reduce(ranges, axis=1), track.heights_m <= CROTCH * height_m
        chosen[legs] = np.fmin.reduce(ranges[legs], axis=1)
        return chosen

    def by_level(track: Track, ranges_m: Floats) -> list[float]:
        level = np.rint((track.heights_m / height_m - LEVELS[0]) / LEVEL_STEP)
        return [distance_m - _median(ranges_m, level == index) for index in range(len(LEVELS))]

    return _Outline(
        np.array([by_level(track, skin(track)) for track in take.tracks]),
        np.array([by_level(track, track.cloth_m) for track in take.tracks]),
    )


def _median(values: Floats, among: Mask) -> float:
    """NaN unless three are known."""
    known = values[among & np.isfinite(values)]
    return float(np.median(known)) if len(known) >= 3 else np.nan


def _longest_gap(stamps: Floats, start: float, end: float) -> float:
    return float(np.diff([start, *stamps[(stamps > start) & (stamps < end)], end]).max())


def _silent(record: ScanRecord, take: Take) -> bool:
    streams = record.rail.stamps, *(track.stamps for track in take.tracks)
    gap = max(_longest_gap(stamps, part.start, part.end) for stamps in streams for part in take.segments)
    due = SIDE_GRID.rate_hz * sum(part.end - part.start for part in take.segments)
    return gap > LONGEST_SILENCE_S or min(len(track.stamps) for track in take.tracks) < FEWEST_SWEEPS * due


def _absent(take: Take, height_m: float, distance_m: float) -> bool:
    def unseen(track: Track) -> bool:
        no_echo = track.peaks.amplitudes[:, 0] < CLEAR_ECHO * track.peaks.noise
        if take.stance == FRONT:  # Both sensors may look between the knees.
            no_echo &= track.heights_m > CROTCH * height_m
        # Without infrared to vouch for them, a few silent sweeps may only be of slanting skin.
        most = LONGEST_ABSENCE_SWEEPS if np.isfinite(track.cloth_m).any() else len(no_echo) / 2
        return bool((no_echo & ~(track.cloth_m < 1.5 * distance_m)).sum() > most)

    return all(unseen(track) for track in take.tracks)


def _alike(outline: _Outline, before: _Outline) -> bool:
    change = np.abs(outline.skin_m.sum(axis=0) - before.skin_m.sum(axis=0))
    return _median(change, TRUNK) < CLEAR_TURN_M


def _unturned(record: ScanRecord, before: Take, take: Take, height_m: float) -> bool:
    first, (looks, asked) = seen_in([before, take], height_m)
    guesses = {
        angle: fit_echoes(_some_body(record), [first, (looks, angle)], height_m, record.booth)
        for angle in (asked, first[1])
    }
    return next(iter(likeliest(guesses, TURN_MARGIN))) != asked


def _unexplained(record: ScanRecord, before: Take, take: Take, height_m: float) -> bool:
    fit = finished(fit_echoes(_some_body(record), seen_in([before, take], height_m), height_m, record.booth))
    return explained(fit.takes[-1:]) < LEAST_ON_SKIN


def _some_body(record: ScanRecord) -> Surface:
    """Either sex's will do."""
    return surface(record.sex or "female")


def _arms(side: _Outline, front: _Outline) -> str:
    width = side.skin_m.sum(axis=0)
    if _median(width - front.skin_m.sum(axis=0), RIBS) > MOST_WIDTH_OVER_DEPTH_M:
        return ARMS_HANGING
    shadowed = np.isnan(width[RIBS]).mean() > 0.6
    return ARMS_OUT if shadowed or (side.cloth_m.sum(axis=0)[RIBS] > WIDEST_CLOTHES_M).any() else ""


def _crooked(outline: _Outline) -> bool:
    middle = (outline.skin_m[0] - outline.skin_m[1]) / 2
    seen = TRUNK & np.isfinite(middle)
    if seen.sum() < 5:
        return False
    # Theil and Sen's line, which a few echoes from a coat do not tilt.
    levels, middle = LEVELS[seen], middle[seen]
    low, high = np.triu_indices(len(levels), 1)
    upright = middle - levels * np.median((middle[high] - middle[low]) / (levels[high] - levels[low]))
    astray = upright - np.median(upright)
    return bool(np.median(np.abs(astray)) > CROOKED_M)


def _unsteady(record: ScanRecord, take: Take) -> bool:
    """A scale that had settled and then stays unsettled has someone shifting on it."""
    start, end = take.segments[0].start, take.segments[-1].end
    settled = (np.abs(record.weight.stamps - start) < 1.0).any()
    return bool(settled and _longest_gap(record.weight.stamps, start, end) > LONGEST_UNSTEADY_S)
