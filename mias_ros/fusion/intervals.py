"""How far each size of a fitted body may be out, and whether the radars heard it at all.

The figures were chosen on simulated people that the reported evaluation does not use.
"""

from collections.abc import Sequence

import numpy as np

from mias_ros.body.inference import Z_95
from mias_ros.evidence import Observation, Source
from mias_ros.fusion.fit import Fit, Stood
from mias_ros.fusion.takes import SIDES, Take
from mias_ros.tape import measure

UNMODELLED_SD_M = {
    **{"chest_width": 0.0015, "chest_depth": 0.00275, "chest_girth": 0.004},
    **{"waist_width": 0.0015, "waist_depth": 0.002, "waist_girth": 0.005},
    **{"navel_width": 0.001, "navel_depth": 0.002, "navel_girth": 0.0045},
    **{"hip_width": 0.001, "hip_depth": 0.00225, "hip_girth": 0.0025},
    "underbust_girth": 0.0045,
}
"""What the fit of four stances does not know that it misses: mostly cloth that passes for skin."""
SIZES = tuple(UNMODELLED_SD_M)
MENS_SD_M = {"chest_width": 0.0045, "chest_depth": 0.0035, "chest_girth": 0.009}
"""In place of the above. A man's chest is taken just under the armpit, where it flares unheard."""
DRAWS = 24
SPREAD = 0.75
"""The share of the draws' spread that counts where the skin explains every echo."""
SLIP_M = 0.01
"""How far a level may be from the fitted body's. It tells where the trunk tapers or overhangs."""
STANCE_DEG = {"depth": 0, "width": 90}
NEAR_LEVEL_M = 0.09
RIVAL_SD_M = 0.05
FEWEST_LOOKS = 2


def observations(fit: Fit, takes: Sequence[Take], rivals: Sequence[Fit] = ()) -> dict[str, Observation]:
    """Each interval reaches to the size of any rival: a body that fits about as well."""
    body = fit.body()
    taken = measure(body, SIZES)
    slipped = [measure(body, SIZES, slip_m=slip).values for slip in (-SLIP_M, SLIP_M)]
    others = [measure(rival.body(), SIZES).values for rival in rivals]
    # Levels move with the body, so the spread of each size is found by measuring likely bodies.
    likely = [measure(each, SIZES).values for each in fit.likely_bodies(DRAWS)]
    unmodelled = UNMODELLED_SD_M | (MENS_SD_M if fit.surface.sex == "male" else {})
    by_angle = {take.stance.angle_deg: stood for take, stood in zip(takes, fit.takes, strict=True)}
    sizes = {}
    for name, value in taken.values.items():
        kind, level = name.rpartition("_")[2], taken.levels[name]
        sd = np.hypot(SPREAD * np.std([each[name] for each in likely]), unmodelled[name] * 4 / len(takes))
        sd *= np.exp(_contested(kind, level, by_angle))
        slip = np.mean([(each[name] - value) ** 2 for each in slipped])
        sd = np.sqrt(sd**2 + slip + sum(((other[name] - value) / Z_95) ** 2 for other in others))
        source: Source = "measured" if _sensed(kind, level, by_angle) else "inferred"
        sizes[name] = Observation(value, float(sd), source)
    return sizes


def _contested(kind: str, level_m: float, by_angle: dict[float, Stood]) -> float:
    """From 0 to 1: the loudness near a level that the skin does not explain, in the size's worst direction.

    Where it is high, the fit may have chosen the wrong layer. Where nothing is heard, it is a half.
    """
    usual = np.median(
        np.concatenate([stood.looks.loudness[stood.looks.shares == 1] for stood in by_angle.values()])
    )
    shares = []
    for angle, stood in by_angle.items():
        if STANCE_DEG.get(kind, angle) == angle:
            heard = stood.looks.loudness * np.exp(-0.5 * ((stood.places[:, 1] - level_m) / RIVAL_SD_M) ** 2)
            astray, whole = (
                np.bincount(stood.looks.side, part, len(SIDES)) for part in (heard * ~stood.on_skin, heard)
            )
            shares += [*(astray + usual) / (whole + 2 * usual)]
    return float(max(shares, default=0.5))


def _sensed(kind: str, level_m: float, by_angle: dict[float, Stood]) -> bool:
    """A width or depth needs skin heard at both its ends; a girth, both of those or six directions."""
    heard = set()
    for angle, stood in by_angle.items():
        near = stood.on_skin & (np.abs(stood.places[:, 1] - level_m) < NEAR_LEVEL_M)
        counts = np.bincount(stood.looks.side[near], minlength=len(SIDES))
        heard |= {angle + 180 * side for side in np.flatnonzero(counts >= FEWEST_LOOKS)}
    spans = {name: {angle, angle + 180} <= heard for name, angle in STANCE_DEG.items()}
    return spans.get(kind, all(spans.values()) or len(heard) >= 6)
