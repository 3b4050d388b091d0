"""Findings speak in the game's words, and say which way each side pulls."""

from typing import Annotated

from pipwise import Param, choose, reveal, roll, rule
from pipwise.reviews.review import review


def told(game, kind, side=None, **more):
    findings = review(game, only=kind, **more).findings
    return next(each.message for each in findings if side is None or each.numbers["side"] == side)


def haggle():
    return roll("d2") + choose("Ask", [10, 14]) - choose("Offer", [0, 6], by=1)


def test_side_1_wants_the_score_low():
    game = rule(measure="The price")(haggle)
    assert (
        "Side 1 wants to keep down the average of the price, and best play holds it to 9.5."
        " That is 3 lower than picking at random (12.5)."
    ) in told(game, "choice-value", 1)
    assert "the average of the price is 9.5. That is 2 better than" in told(game, "choice-value", 0)
    assert "wants to keep down the average of the price, and taking it once raises that by 6" in told(
        game, "never-best", 1
    )


def test_where_the_rule_minimizes_the_sides_change_places():
    game = rule(measure="The price", minimize=True)(haggle)
    assert (
        "Side 0 wants to keep down the average of the price, and best play holds it to 11.5. That is 2 lower"
        in told(game, "choice-value", 0)
    )
    assert "Side 1 wants to raise the average of the price, and best play gets it to 11.5. That is 3 higher" in told(
        game, "choice-value", 1
    )
    assert "taking it once lowers that by 6" in told(game, "never-best", 1)


def test_a_side_with_its_own_score_keeps_that_down():
    @rule(sides=2, minimize=True)
    def chores():
        return [1, choose("Chores", [1, 3], by=1)]

    assert "Side 1 wants to keep down its own average score, and best play holds it to 1." in told(
        chores, "choice-value"
    )


def test_a_chance_with_no_words_of_its_own_is_side_0s():
    @rule
    def duel():
        return roll("d4") > choose("Guard", [1, 3], by=1)

    assert "Side 1 wants to keep down the chance that side 0 wins, and best play holds it to 25.00%" in told(
        duel, "choice-value"
    )


def test_what_seeing_is_worth_to_side_1():
    @rule(measure="The striker scores")
    def penalty():
        shot, dive = reveal("Aim", ["left", "right"], ["left", "right"])
        return shot != dive

    assert "to side 1: the chance that the striker scores would fall to 0%, and that side wants it low" in told(
        penalty, "mind-game"
    )


def test_parameters_and_rulings_go_by_their_words():
    @rule(measure="The thief escapes")
    def escape(
        dark_night: Annotated[bool, Param(help="The moon is hidden", ruling=True)] = False,
        loot_bags: Annotated[int, Param(0, 2, help="The bags that the thief carries")] = 0,
    ):
        return roll("d100") <= 2 + 50 * dark_night + 10 * (loot_bags == 1)

    assert told(escape, "ruling") == (
        'The ruling "The moon is hidden" (dark_night, now off) moves the result by 50 percentage points.'
        " With it, the chance that the thief escapes goes from 2.00% to 52.00%."
    )
    turn = told(escape, "not-monotone")
    assert turn.startswith("Raising loot bags helps") and turn.endswith('means "The bags that the thief carries".')
    assert told(escape, "foregone") == "It is nearly impossible that the thief escapes: the chance is 2.00%."
