"""The booth paper's fusion: three filters at each stop, then the least waist and greatest chest and hip."""

from collections.abc import Sequence

import numpy as np

from mias_ros.arrays import Floats, Mask
from mias_ros.evidence import Observation
from mias_ros.fusion.takes import Take, Track
from mias_ros.scan.booth import Booth
from mias_ros.scan.protocols import FRONT, PAPER_LEVELS, PAPER_SAMPLES, SIDE

INFRARED_TOLERANCE_M = 0.025
"""Without it, close clothes would lose their skin echoes: infrared averages over a curved patch."""
DEEPEST_CLOTHES_M = 0.12
WEAKEST_OVER_NOISE = 6.0
SIGMAS = 2.0
FEWEST_SAMPLES = 5
SPAN_SDS_M = {"chest": 0.021, "waist": 0.015, "hip": 0.026}
"""As found in simulation. The greatest of several stops is often the belly's echo, or the cloth's."""


def under_cloth(ranges_m: Floats, cloth_m: Floats) -> Mask:
    """The paper's infrared limit is an upper one on thickness, so it is a lower one on range."""
    beneath = ranges_m - cloth_m
    return ~((beneath < -INFRARED_TOLERANCE_M) | (beneath > DEEPEST_CLOTHES_M))


def filtered_range(ranges_m: Floats, amplitudes: Floats, cloth_m: Floats, threshold: float) -> float:
    """The mean of the samples that pass the paper's filters; NaN if too few do."""
    kept = ranges_m[under_cloth(ranges_m, cloth_m) & (amplitudes >= threshold)]
    if len(kept) < FEWEST_SAMPLES:
        return np.nan
    return float(kept[np.abs(kept - kept.mean()) <= SIGMAS * kept.std() + 1e-9].mean())


def stop_spans(take: Take, level: str, booth: Booth) -> Floats:
    """The body's extent between the rails at each stop near one level."""
    stops = [index for index, segment in enumerate(take.segments) if segment.label == level]
    ranges = [[_stop_range(track, stop) for stop in stops] for track in take.tracks]
    return 2 * booth.sensor_distance_m - np.sum(ranges, axis=0)


def widths_and_depths(takes: Sequence[Take], booth: Booth) -> tuple[dict[str, Observation], list[str]]:
    """The sizes that were seen, and a warning for each that was not."""
    sizes, warnings = {}, []
    by_stance = {take.stance: take for take in takes}
    for stance, kind in ((FRONT, "depth"), (SIDE, "width")):
        for level in PAPER_LEVELS:
            name = f"{level}_{kind}"
            spans = stop_spans(by_stance[stance], level, booth) if stance in by_stance else np.zeros(0)
            seen = spans[np.isfinite(spans)]
            if 2 * len(seen) > len(spans):
                span = seen.min() if level == "waist" else seen.max()
                sizes[name] = Observation(float(span), SPAN_SDS_M[level], "measured")
            else:
                warnings.append(f"The {level} {kind} is inferred: the radars saw no skin there.")
    return sizes, warnings


def _stop_range(track: Track, stop: int) -> float:
    rows = np.flatnonzero(track.segment == stop)
    if not rows.size:
        return np.nan
    rows = rows[np.unique(np.linspace(0, len(rows) - 1, PAPER_SAMPLES).astype(int))]
    threshold = WEAKEST_OVER_NOISE * float(np.median(track.peaks.noise[rows]))
    peaks = track.peaks
    return filtered_range(peaks.ranges_m[rows, 0], peaks.amplitudes[rows, 0], track.cloth_m[rows], threshold)
