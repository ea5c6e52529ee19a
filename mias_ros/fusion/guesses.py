"""Which of several guesses, of the sex or of a turn, the echoes bear out.

The first rough fit usually tells best: later, the skin swells to meet the echoes under any guess.
"""

from collections.abc import Iterable, Iterator, Mapping
from statistics import geometric_mean
from typing import TypeVar

from mias_ros.fusion.fit import Fit

Guess = TypeVar("Guess")


def likeliest(guesses: Mapping[Guess, Iterator[Fit]], margin: float) -> dict[Guess, Iterable[Fit]]:
    """The guesses whose first surprise is within the ratio `margin` of the least, best first.

    Only a close call is fitted further, and all its rounds then decide.
    """
    rough = {guess: next(fits) for guess, fits in guesses.items()}
    least = min(fit.surprise for fit in rough.values())
    close = {guess: guesses[guess] for guess, fit in rough.items() if fit.surprise <= margin * least}
    if len(close) == 1:
        return dict(close)
    rounds = {guess: [rough[guess], *later] for guess, later in close.items()}
    return dict(sorted(rounds.items(), key=lambda item: geometric_mean(fit.surprise for fit in item[1])))
