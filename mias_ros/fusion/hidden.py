"""Notices what hides the skin from radar: wet cloth, a buckle or a phone."""

import numpy as np

from mias_ros.arrays import Mask
from mias_ros.fusion.fit import Fit
from mias_ros.fusion.looks import Looks

BELT_AND_POCKETS = (0.44, 0.64)
"""Shares of the height."""
LOUD = 1.65
"""Times the loudness that a tenth of all looks reach."""
TOO_BRIGHT_DB = 7.5
FEWEST_LOOKS = 2
WITHIN_EARSHOT = (0.38, 0.70)
"""From where metal at those heights is heard, however faintly."""
SHIRT = (0.58, 0.76)
CLEAR_LOUDNESS = 12.0
WET_LAYERING = 0.08
"""Dry clothes make the mean `Looks.layering` negative, and bare skin leaves it near 0."""
HOLLOW_SHARE = 0.68


def wet_and_close(fit: Fit, height_m: float) -> bool:
    """Dry cloth is a faint echo just before the bright skin. Wet cloth is bright, with faint skin behind.

    The first take is left out: from the front and the back, even bare skin has several glints at once.
    """
    looks = Looks.joined([take.looks for take in fit.takes[1:] or fit.takes])
    bright = (looks.shares == 1) & (looks.loudness > CLEAR_LOUDNESS)
    bright &= np.digitize(looks.heights_m / height_m, SHIRT) == 1
    return bool(looks.layering[bright].sum() > WET_LAYERING * max(bright.sum(), 2 / WET_LAYERING))


def hollow(fit: Fit) -> bool:
    """Whether most bright echoes have another well behind them, as those of a wet coat do."""
    looks = Looks.joined([take.looks for take in fit.takes])
    return bool(np.mean(looks.behind[looks.shares == 1] > 0) > HOLLOW_SHARE)


def spoilt_by_metal(fit: Fit, height_m: float) -> Mask:
    """Which looks of the first take to leave out. Only there do belt and pockets face a radar.

    Metal gives loud echoes from where the fitted skin is too curved to give them.
    """
    loudness = np.concatenate([take.looks.loudness for take in fit.takes])
    falloff = np.concatenate([take.looks.ranges_m**4 / take.areas_m2 for take in fit.takes])
    gain_db, typical = 10 * np.log10(loudness**2 * falloff), np.quantile(loudness, 0.9)
    odd = (loudness > LOUD * typical) & (gain_db > np.median(gain_db[loudness >= typical]) + TOO_BRIGHT_DB)

    looks = fit.takes[0].looks
    shares = looks.heights_m / height_m
    odd = odd[: len(shares)] & (np.digitize(shares, BELT_AND_POCKETS) == 1)
    sides = np.bincount(looks.side[odd], minlength=2) >= FEWEST_LOOKS
    return sides[looks.side] & (np.digitize(shares, WITHIN_EARSHOT) == 1)
