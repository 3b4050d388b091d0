"""A goal may use the words that reports show."""

from fractions import Fraction
from typing import NamedTuple

import pytest

from pipwise import PipwiseError, pool, roll, rule, score, simulate, solve, sweep


class End(NamedTuple):
    foe_health: int
    won: bool


@rule
def volley(dice=3):
    hits = sum(die > 3 for die in pool(dice, "d6"))
    return hits


@rule(score=lambda end: 6 - end.foe_health, measure="Damage in all")
def blow():
    die = roll("d6")
    return End(6 - die, die == 6)


@rule(sides=2)
def race():
    return [roll("d4"), roll("d6")]


@pytest.mark.parametrize(
    ("target", "goal", "chance"),
    [
        (volley, "hits >= 3", "1/8"),
        (volley, "Hits >= 1 and Outcome < 3", "6/8"),
        (blow, "damage in all >= 5", "2/6"),
        (blow, "Foe health < 3 and not Won", "2/6"),
        (blow, "won == yes or outcome.foe_Health == 5", "2/6"),
        (race, "side 0 > side", None),
        ("2d6", "score == 7", "1/6"),
    ],
)
def test_the_words_of_a_report(target, goal, chance):
    result = solve(target, goal=goal, exact=True)
    assert result.scores == (1, Fraction(3, 4)) if chance is None else result.score == Fraction(chance)


def test_a_built_in_and_other_processes():
    assert solve("mythic.attack", goal="hits >= 3").score == solve("mythic.attack", goal="outcome >= 3").score
    assert [cell.score for cell in sweep(volley, {"dice": [3, 4]}, goal="hits >= 3").cells] == [1 / 8, 5 / 16]
    plain = simulate(volley, goal="outcome >= 3", n=1000, seed=1).score
    assert simulate(volley, goal="hits >= 3", n=1000, seed=1, workers=2).score == plain


def test_a_field_keeps_its_name_and_doubt_is_refused():
    @rule(score=lambda end: end["hits"] * 2, measure="Hits")
    def doubled():
        return {"hits": roll("d4")}

    @rule(measure="Gold")
    def tallied():
        score(roll("d4"))
        return 1

    assert solve(doubled, goal="hits >= 4").score == 1 / 4
    with pytest.raises(PipwiseError, match="could be hits or the score"):
        solve(doubled, goal="Hits >= 4")
    with pytest.raises(PipwiseError, match="names gold"):
        solve(tallied, goal="gold >= 2")
