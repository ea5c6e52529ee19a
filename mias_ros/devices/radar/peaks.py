"""Echoes in radar sweeps."""

from dataclasses import dataclass

import numpy as np

from mias_ros.arrays import Complexes, Floats
from mias_ros.devices.radar.grid import PULSE_FWHM_M

FWHM_PER_SD = 2.3548
SMOOTHING_FWHM_M = PULSE_FWHM_M / 2
"""Half a matched filter: it widens an echo by 12%, so that cloth and skin merge little sooner."""
THRESHOLD = 4.0
"""In RMS amplitudes of the smoothed noise, which passes it at one point in nine million."""
QUANTISATION_COUNTS = 0.5


@dataclass(frozen=True)
class Peaks:
    """Each sweep's echoes, strongest first. Where there are fewer, the range is NaN and the amplitude 0."""

    ranges_m: Floats
    """(..., count)"""
    amplitudes: Floats
    """(..., count), in counts."""
    noise: Floats
    """(...,) RMS amplitude of one raw sample's noise, in counts."""


def roughness(iq: Complexes) -> Floats:
    """(..., points - 4) How far each sample lies from the cubic through its four neighbours.

    Echoes are smooth and nearly vanish. It is scaled so that white noise keeps its RMS amplitude.
    """
    return np.abs(np.diff(iq, n=4, axis=-1)) / 70**0.5


def noise_level(iq: Complexes) -> Floats:
    """(...,) RMS amplitude of the noise, from the median of its Rayleigh distribution."""
    ordered = np.sort(roughness(iq))  # Eight times as fast as np.median.
    median = (ordered[..., (ordered.shape[-1] - 1) // 2] + ordered[..., ordered.shape[-1] // 2]) / 2
    return np.maximum(median / np.sqrt(np.log(2)), QUANTISATION_COUNTS)


def find_peaks(iq: Complexes, ranges_m: Floats, count: int = 3) -> Peaks:
    """The `count` strongest echoes of sweeps `iq` (..., points), sampled evenly at `ranges_m` (points,)."""
    step_m = ranges_m[1] - ranges_m[0]
    sd = SMOOTHING_FWHM_M / FWHM_PER_SD / step_m
    reach = int(np.ceil(2.5 * sd))
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sd) ** 2)
    kernel /= kernel.sum()
    # No padding: it would turn the flank of an echo outside the sweep into a peak.
    inner = len(ranges_m) - 2 * reach
    envelope = np.abs(sum(weight * iq[..., k : k + inner] for k, weight in enumerate(kernel.tolist())))

    noise = noise_level(iq)
    threshold = THRESHOLD * np.linalg.norm(kernel) * noise[..., None]
    middle = envelope[..., 1:-1]
    is_peak = (middle > envelope[..., :-2]) & (middle >= envelope[..., 2:]) & (middle > threshold)
    index = np.argpartition(np.where(is_peak, -middle, 0.0), range(count))[..., :count]
    found = np.take_along_axis(is_peak, index, axis=-1)

    # A Gaussian pulse is a parabola in the logarithm of its amplitude.
    before, at, after = (
        np.log(np.take_along_axis(envelope, index + k, axis=-1) + 1e-9, dtype=float) for k in range(3)
    )
    shift = 0.5 * (before - after) / np.where(found, before - 2 * at + after, -np.inf)
    smoothing_loss = PULSE_FWHM_M / np.hypot(PULSE_FWHM_M, SMOOTHING_FWHM_M)
    return Peaks(
        ranges_m=np.where(found, ranges_m[index + 1 + reach] + shift * step_m, np.nan),
        amplitudes=np.where(found, np.exp(at - 0.25 * (before - after) * shift) / smoothing_loss, 0.0),
        noise=noise,
    )
