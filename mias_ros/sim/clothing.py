"""Clothes, hair and things in pockets: where they lie over the skin, and what they do to 60 GHz."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter

from mias_ros.arrays import Floats, Mask
from mias_ros.errors import MiasError
from mias_ros.sim.relief import CELL_M, Relief


@dataclass(frozen=True)
class Material:
    reflection: float
    """In amplitude."""
    loss_db: float
    """There and back."""
    delay_m: float
    """How much farther all that is behind it seems."""

    def times(self, factor: float) -> "Material":
        return Material(min(self.reflection * factor, 1.0), self.loss_db * factor, self.delay_m * factor)


# Thin-slab calculations from assumed permittivities; none was measured.
COTTON = Material(0.12, 0.2, 0.0001)
DENIM = Material(0.23, 1.0, 0.0003)
LINED_WOOL = Material(0.13, 0.9, 0.0003)
LEATHER = Material(0.29, 2.0, 0.0007)
DOWN_IN_SHELL = Material(0.12, 0.7, 0.0005)
WET_CLOTH = Material(0.61, 15.0, 0.0003)
METAL = Material(1.0, 100.0, 0.0)


def hair(thickness_m: float) -> Material:
    """Dry hair, taken to be as much wool."""
    return Material(0.03, 350.0 * thickness_m, 0.105 * thickness_m)


@dataclass(frozen=True)
class Garment:
    material: Material
    covers: tuple[float, float]
    """Hem and collar, as shares of the wearer's height."""
    ease_m: float
    """Its gap from what is beneath, where it rests on that."""
    wrinkles_m: float
    taper: float
    """How fast it comes back in below a bulge that it hangs from; 0 is plumb."""
    slack_m: float
    """The farthest that it can hang clear."""
    weight_kg: float
    colour_bgr: tuple[int, int, int]


_TROUSERS = Garment(COTTON, (0.04, 0.59), 0.004, 0.0015, 0.25, 0.025, 0.35, (90, 110, 120))
_JEANS = Garment(DENIM, (0.04, 0.59), 0.003, 0.001, 0.35, 0.02, 0.7, (120, 70, 40))
_SHIRT = Garment(COTTON, (0.53, 0.84), 0.005, 0.002, 0.15, 0.035, 0.2, (220, 200, 170))
_COAT = Garment(LINED_WOOL, (0.36, 0.85), 0.018, 0.003, 0.05, 0.05, 1.5, (60, 80, 130))

OUTFITS: dict[str, tuple[Garment, ...]] = {
    "none": (),
    "shirt": (_TROUSERS, _SHIRT),
    "jeans": (_JEANS, _SHIRT),
    "coat": (_JEANS, _SHIRT, _COAT),
    "leather": (_JEANS, _SHIRT, replace(_COAT, material=LEATHER, covers=(0.5, 0.85), ease_m=0.01)),
    "down": (_JEANS, _SHIRT, replace(_COAT, material=DOWN_IN_SHELL, ease_m=0.035, weight_kg=0.9)),
    "wet": (_JEANS, _SHIRT, replace(_COAT, material=WET_CLOTH, weight_kg=2.2)),
    "wet_shirt": (_JEANS, replace(_SHIRT, material=WET_CLOTH, ease_m=0.002, slack_m=0.02, weight_kg=0.4)),
}
"""Innermost first."""


@dataclass(frozen=True)
class Layer:
    """One sheet in a view."""

    material: Material
    out: Floats
    """(rows, columns), as in `Relief`; where the sheet is absent, whatever is beneath it."""
    present: Mask


def outfit(name: str) -> tuple[Garment, ...]:
    if name not in OUTFITS:
        raise MiasError(f"There is no clothing called {name!r}. Choose one of: {', '.join(OUTFITS)}.")
    return OUTFITS[name]


def drape(
    garment: Garment, skin: Relief, beneath: Floats, height_m: float, rng: np.random.Generator
) -> Layer:
    """Cloth bridges hollows, hangs from bulges, and wrinkles."""
    rows = (skin.along > garment.covers[0] * height_m) & (skin.along < garment.covers[1] * height_m)
    under = beneath[rows]
    from_left = np.maximum.accumulate(under, axis=1)
    from_right = np.maximum.accumulate(under[:, ::-1], axis=1)[:, ::-1]
    slant = garment.taper * skin.along[rows, None]
    hanging = np.maximum.accumulate((np.minimum(from_left, from_right) - slant)[::-1], axis=0)[::-1] + slant
    cloth = np.minimum(hanging, under + garment.slack_m)

    folds = gaussian_filter(rng.standard_normal(under.shape), (0.04 / CELL_M, 0.015 / CELL_M), truncate=3)
    gap = garment.ease_m + garment.wrinkles_m * folds / folds.std()
    out = beneath.copy()
    out[rows] = cloth + np.maximum(gap, 0.0005)
    return Layer(garment.material, out, skin.solid & rows[:, None])


def plate(skin: Relief, beneath: Floats, centre: tuple[float, float], size: tuple[float, float]) -> Layer:
    """A flat piece of metal, 10 mm thick, that faces the sensor. Both pairs are (across, along)."""
    distance = np.maximum(
        np.abs(skin.across - centre[0]) - size[0] / 2, np.abs(skin.along - centre[1])[:, None] - size[1] / 2
    )
    present = distance < 0
    return Layer(METAL, np.where(present, beneath[present].max() + 0.01, beneath), present)
