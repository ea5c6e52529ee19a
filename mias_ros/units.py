"""Quantities as people type and read them. A unit is never guessed."""

import re
from math import pi
from unicodedata import normalize

from mias_ros.errors import MiasError
from mias_ros.evidence import Observation
from mias_ros.sizes import Size, Unit

INCH, POUND = 0.0254, 0.45359237

_SPELLINGS: dict[Unit, dict[tuple[str, ...], float]] = {
    "m": {
        ("mm", "millimetre", "millimeter"): 0.001,
        ("cm", "centimetre", "centimeter"): 0.01,
        ("m", "metre", "meter"): 1.0,
        ("in", "inch", "inche", '"', "''"): INCH,
        ("ft", "foot", "feet", "'"): 12 * INCH,
    },
    "kg": {("kg", "kilo", "kilogram"): 1.0, ("lb", "pound"): POUND, ("st", "stone"): 14 * POUND},
    "rad": {("deg", "degree", "\N{DEGREE SIGN}"): pi / 180, ("rad", "radian"): 1.0},
}
TABLE_UNITS: dict[Unit, str] = {"m": "mm", "kg": "kg", "rad": "deg"}
SHOWN_UNITS: dict[Unit, str] = {"m": "cm", "kg": "kg", "rad": "deg"}

_PLAIN_MARKS = str.maketrans("\u2019\u2032\u201d\u2033\u2212", "''\"\"-")
FRACTIONS = str.maketrans({"\u00bc": " 1/4", "\u00bd": " 1/2", "\u00be": " 3/4"})
_TERM = re.compile(
    r"\s*(\d+(?:[.,]\d*)?(?:[eE][+-]?\d\d?)?|[.,]\d+)(?:\s+(\d)/([1-9]\d?))?\s*([^\d\s.,]*)\.?\s*"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}[,.]\d{3}")
_SURE_GROUP_MARK = re.compile(r"(?<=^\d)(?:\s(?=\d{3})|,(?=\d{3}\.)|\.(?=\d{3},))")
_NEXT_SMALLER = {12 * INCH: INCH, 14 * POUND: POUND, 1.0: 0.01}


def factor(word: str, unit: Unit) -> float | None:
    """SI units in one `word`, or None if it does not measure that kind of thing."""
    word = word.strip().lower().translate(_PLAIN_MARKS).removesuffix(".").removesuffix("s")
    return next((value for words, value in _SPELLINGS[unit].items() if word in words), None)


def parse(text: str, size: Size, column_factor: float | None = None) -> float:
    """`165cm`, `1,65 m`, `5'5"`, `9st 2lb`; a bare number only under a column that names its unit."""
    plain = normalize("NFKC", text.translate(_PLAIN_MARKS).translate(FRACTIONS)).strip()
    sign = -1 if plain.startswith("-") else 1
    plain = plain[1:] if plain.startswith(("-", "+")) else plain
    plain = _SURE_GROUP_MARK.sub("", plain)
    terms = list(_TERM.finditer(plain))
    words = ", ".join(spellings[0] for spellings in _SPELLINGS[size.unit])
    unreadable = MiasError(f"{size.name} {text!r} is not a number with one of the units {words}")
    if not 1 <= len(terms) <= 2 or sum(len(term[0]) for term in terms) != len(plain):
        raise unreadable
    total, implied = 0.0, column_factor
    for term in terms:
        number, numerator, denominator, word = term.groups()
        scale = factor(word, size.unit) if word else implied
        if scale is None and not word and len(terms) == 1:
            raise MiasError(f"{size.name} {text!r} has no unit; add one of {words}")
        if scale is None or (term is not terms[0] and scale != implied):
            raise unreadable
        value = float(number.replace(",", ".")) + int(numerator or 0) / int(denominator or 1)
        if scale == 12 * INCH and not value.is_integer():
            raise MiasError(
                f"{size.name} {text!r} may be decimal feet, or feet and inches; write it as 5ft11in"
            )
        # Nothing on a body is a thousandth of itself, so 1,650 mm can only be grouped.
        if (
            _GROUPED.fullmatch(number)
            and size.low <= 1000 * value * scale <= size.high
            and value * scale < size.low / 100
        ):
            value *= 1000
        total += value * scale
        implied = _NEXT_SMALLER.get(scale) if word and (size.unit == "m" or scale != 1) else None
    return sign * total


def parse_observation(text: str, size: Size, column_factor: float | None = None) -> Observation:
    """A value to be met exactly or, as `71cm+-2cm`, one with a standard deviation."""
    value, *doubt = re.split(r"\+/?-|\N{PLUS-MINUS SIGN}", text, maxsplit=1)
    sd = parse(doubt[0], size, column_factor) if doubt else 0.0
    return Observation(parse(value, size, column_factor), sd, binding=not sd)


def in_units(value: float, unit: Unit, word: str) -> float:
    scale = factor(word, unit)
    assert scale is not None
    return value / scale


def shown(value: float, unit: Unit) -> str:
    return f"{in_units(value, unit, SHOWN_UNITS[unit]):.1f} {SHOWN_UNITS[unit]}"
