"""Height from the top radar and weight from the scale, less hair, shoes and clothes."""

from collections.abc import Sequence

import numpy as np

from mias_ros.devices.radar.peaks import find_peaks, noise_level
from mias_ros.evidence import Observation
from mias_ros.fusion.takes import Take, last_segments, sweeps_in
from mias_ros.scan.protocols import FRONT
from mias_ros.scan.record import ScanRecord

HAIR_DELAY_M = 0.0017
"""Dry hair lets the scalp's echo through but slows it: this much for 16 mm, if hair is like wool."""
OFF_AXIS_M = 0.0007
"""A crown that is 35 mm from the axis is this much farther away."""
HEIGHT_SD_M = 0.0018
"""More than the errors' spread: lean, thick hair and a step off the mark all read short, and can add up."""
HEEL_SD_M = 0.002

LIGHTEST_KG = 2.0
SHOES_KG = 0.8
GAPS_M, CLOTHES_KG = (-0.016, -0.008, 0.002, 0.010), (0.0, 0.7, 0.8, 2.4)
"""What clothes weigh, by how far the radar reads past the infrared when the person faces front.

Infrared averages over a curved patch, so on bare skin it reads the farther.
"""


def height(record: ScanRecord) -> Observation | None:
    """None if nobody is seen."""
    segments = last_segments(record).get(FRONT.name)
    if not segments:
        return None
    _, grid, iq = sweeps_in(record, "radar_top", segments)
    # Under thick hair one sweep is mostly noise. The median also sheds dropouts and interference.
    noise = float(np.median(noise_level(iq)))
    envelope = np.sqrt(np.maximum(np.median(np.abs(iq) ** 2, axis=0) - np.log(2) * noise**2, 0))
    peaks = find_peaks(envelope, grid)
    clear = peaks.ranges_m[peaks.amplitudes > 1.5 * noise]
    if not clear.size:
        return None
    value = record.booth.top_height_m - clear.min() + HAIR_DELAY_M + OFF_AXIS_M - record.shoes_m
    return Observation(
        float(value), float(np.hypot(HEIGHT_SD_M, HEEL_SD_M * (record.shoes_m > 0))), "measured"
    )


def weight(record: ScanRecord, takes: Sequence[Take]) -> Observation | None:
    """None if the scale never settled under a load. It only informs: a dummy may be hollow, or armless."""
    loads = record.weight.values - record.calibration.scale_zero_kg
    loads = loads[loads > LIGHTEST_KG]
    if not loads.size:
        return None
    gaps = np.concatenate([track.peaks.ranges_m[:, 0] - track.cloth_m for track in takes[0].tracks])
    gap = np.nanmedian(gaps) if np.isfinite(gaps).any() else 0.0
    worn = float(np.interp(gap, GAPS_M, CLOTHES_KG)) + SHOES_KG * (record.shoes_m > 0)
    return Observation(float(np.median(loads)) - worn, 0.45 + 0.1 * worn, "measured", binding=False)
