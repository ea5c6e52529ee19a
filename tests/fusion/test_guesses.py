from types import SimpleNamespace

from mias_ros.fusion.fit import finished
from mias_ros.fusion.guesses import likeliest


def fits(*surprises):
    return (SimpleNamespace(surprise=surprise) for surprise in surprises)


def test_a_clear_first_round_decides_and_the_loser_is_fitted_no_further():
    guesses = {"a": fits(130, 50, 40), "b": fits(100, 90, 80)}
    kept = likeliest(guesses, 1.1)
    assert {guess: finished(rest).surprise for guess, rest in kept.items()} == {"b": 80}
    assert next(guesses["a"]).surprise == 50


def test_a_close_call_keeps_both_and_all_rounds_rank_them():
    kept = likeliest({"a": fits(100, 90, 70), "b": fits(105, 70, 72)}, 1.1)
    assert [(guess, finished(rest).surprise) for guess, rest in kept.items()] == [("b", 72), ("a", 70)]
