"""Parts a peak that is really two echoes, such as cloth and the skin a finger's breadth behind it.

Merged echoes make a peak wider or narrower than the pulse, and bend its phase. Two pulses then fit it
far better than one.
"""

from dataclasses import dataclass

import numpy as np

from mias_ros.arrays import Complexes, Floats, Mask
from mias_ros.devices.radar.grid import PULSE_FWHM_M

REACH_M = 0.045
"""Either side of a peak."""
TRIED_STEP_M = 0.00125
LEAST_GAP_M = 0.012
CLEAR_GAIN = 15.0
"""The energy that a second pulse must explain, over that of one sample's noise."""
PULSE_ERROR = 0.07
"""As a share of the amplitude. A real pulse is not quite Gaussian, and that must not pass for an echo."""


@dataclass(frozen=True)
class Pairs:
    found: Mask
    """(n,) Which peaks are two echoes."""
    ranges_m: Floats
    """(2, n) The nearer, then the farther."""
    amplitudes: Floats
    """(2, n)"""


def find_pairs(profiles: Complexes, grid_m: Floats, peaks_m: Floats, noise: float) -> Pairs:
    """Each of the `profiles` (n, points) has a peak at `peaks_m` (n,), and noise of that RMS amplitude."""
    step_m = grid_m[1] - grid_m[0]
    half = round(REACH_M / step_m)
    around = np.arange(-half, half + 1)
    middles = np.searchsorted(grid_m, peaks_m).clip(half, len(grid_m) - half - 1)
    heard = np.take_along_axis(profiles, middles[:, None] + around, axis=1)

    tried_m = np.arange(-1.2 * REACH_M, 1.2 * REACH_M, TRIED_STEP_M)
    pulses = np.exp2(-4 * ((around[:, None] * step_m - tried_m) / PULSE_FWHM_M) ** 2).astype("f4")
    norms = np.linalg.norm(pulses, axis=0)
    pulses /= norms
    matches = heard.astype("c8") @ pulses
    near, far = np.nonzero(tried_m - tried_m[:, None] > LEAST_GAP_M)
    overlaps = (pulses.T @ pulses)[near, far]

    # Least squares for every pair of ranges at once: what the nearer pulse explains, and the farther adds.
    powers = np.abs(matches) ** 2
    both = powers[:, near] + np.abs(matches[:, far] - overlaps * matches[:, near]) ** 2 / (1 - overlaps**2)
    rows, best = np.arange(len(heard)), both.argmax(axis=1)
    chosen, overlap = np.array([near[best], far[best]]), overlaps[best]
    amplitudes = np.abs(matches[rows, chosen] - overlap * matches[rows, chosen[::-1]]) / (1 - overlap**2)

    by_one, by_two = powers.max(axis=1), both[rows, best]
    left = ((np.abs(heard) ** 2).sum(axis=1) - by_two) / (len(around) - 4)
    found = by_two - by_one > np.maximum(CLEAR_GAIN * np.maximum(left, noise**2), PULSE_ERROR**2 * by_one)
    # Two pulses pressed against the least gap stand for one lopsided echo.
    found &= np.diff(tried_m[chosen], axis=0)[0] > LEAST_GAP_M + 1.5 * TRIED_STEP_M
    return Pairs(found, grid_m[middles] + tried_m[chosen], amplitudes / norms[chosen])
