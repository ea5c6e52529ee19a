"""Feature points and sizes of a mesh."""

from collections.abc import Iterable
from dataclasses import dataclass

from mias_ros.arrays import Floats
from mias_ros.tape.rules import RULES
from mias_ros.tape.survey import Survey
from mias_ros.template import Template, template


@dataclass(frozen=True)
class Measurements:
    values: dict[str, float]
    levels: dict[str, float]
    """The height of each horizontal size."""
    lines: dict[str, Floats]
    """(k, 3): where the tape lay."""


def measure(
    vertices: Floats,
    names: Iterable[str] | None = None,
    topology: Template | None = None,
    slip_m: float = 0.0,
) -> Measurements:
    """Sizes of a mannequin; by default all but `ribcage_width`, which no tape on the skin can give.

    `slip_m` lifts the tape off the level of each horizontal girth, width and depth.
    """
    body = Survey(vertices, topology or template(), slip_m)
    taken = {name: RULES[name](body) for name in (RULES if names is None else names)}
    return Measurements(
        values={name: size.value for name, size in taken.items()},
        levels={name: size.level for name, size in taken.items() if size.level is not None},
        lines={name: size.line for name, size in taken.items() if size.line is not None},
    )
