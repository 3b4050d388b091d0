"""Rules with a counter that can grow without end."""

from fractions import Fraction
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest

from pipwise import LimitError, Limits, PipwiseError, choose, roll, rule, score, solve


def assert_accounted(result):
    assert 0 <= result.unresolved < 1e-12
    assert sum(result.outcomes.values()) + result.unresolved == pytest.approx(1, abs=1e-13)


@rule
def exploding():
    total = 0
    while (face := roll("d6")) == 6:
        total += 6
    return total + face


@rule
def exploding_by_recursion():
    face = roll("d6")
    return face + exploding_by_recursion() if face == 6 else face


@rule
def add_roll(faces):
    faces.append(roll("d6"))
    if faces[-1] == 6:
        add_roll(faces)
    return len(faces)


@rule
def exploding_into_a_list():
    faces = []
    add_roll(faces)
    return sum(faces)


@pytest.mark.parametrize("die", [exploding, exploding_by_recursion, exploding_into_a_list])
@pytest.mark.parametrize("exact", [False, True])
def test_an_exploding_die_has_a_mean_and_says_whether_it_has_a_bound(die, exact):
    result = solve(die, exact=exact)
    assert result.score == pytest.approx(4.2, abs=1e-10)
    assert not result.exact
    if die is exploding:
        assert abs(Fraction(result.score) - Fraction(21, 5)) <= result.error < 1e-9
    else:
        assert result.error is None and "no error bound" in result.notes[0]
    assert result.unresolved > 0
    assert result.outcomes[13] == pytest.approx(1 / 216)
    assert len(result.outcomes) < 500
    assert_accounted(result)


def test_a_yes_or_no_goal_has_a_true_bound():
    result = solve(exploding, goal="outcome >= 20")
    assert abs(Fraction(result.score) - Fraction(5, 6**4)) <= result.error < 1e-11
    assert_accounted(result)


class Fight(NamedTuple):
    won: bool
    rounds: int


def test_rounds_fought():
    @rule(score=lambda fight: fight.won)
    def fight():
        for rounds in count(1):
            bold = choose("Stance", ["bold", "wary"]) == "bold"
            if roll("d6") <= (3 if bold else 2):
                return Fight(True, rounds)
            if roll("d6") <= (4 if bold else 1):
                return Fight(False, rounds)

    result = solve(fight)
    assert abs(Fraction(result.score) - Fraction(3, 4)) <= result.error < 1e-9  # (1/3) / (1/3 + 2/3 * 1/6)
    assert result.outcomes[True, 2] == pytest.approx(5 / 9 / 3)
    assert_accounted(result)


@rule
def pig(goal: int = 10, must_hold: bool = True):
    scores, side = (0, 0), 0
    while True:
        turn = 0
        while (face := roll("d6")) != 1:
            turn += face
            if not must_hold and scores[side] + turn >= goal:
                break
            if choose("Again?", ["roll", "hold"], by=side) == "hold":
                break
        else:
            turn = 0
        if scores[side] + turn >= goal:
            return side == 0
        scores = (scores[0] + turn, scores[1]) if side == 0 else (scores[0], scores[1] + turn)
        side = 1 - side


def test_pig_in_which_only_a_hold_wins_equals_the_finite_game():
    finite = solve(pig, {"must_hold": False}, exact=True)
    result = solve(pig)
    assert abs(Fraction(result.score) - finite.score) <= result.error < 1e-9
    assert_accounted(result)
    assert solve(pig, exact=True).score == finite.score


def test_advice_goes_on_past_what_was_explored():
    cursor = solve(pig, {"goal": 4}).strategy.cursor()
    cursor.step((5,))
    for _ in range(300):
        cursor.step((0,))
        cursor.step((5,))
    again, hold = cursor.advice(0)
    assert (hold.worth, hold.chance, again.best) == (1, 1, False)


def test_fewest_turns_where_only_a_hold_counts():
    @rule(minimize=True)
    def solitaire():
        while True:
            score(1)
            turn = 0
            while (face := roll("d6")) != 1:
                turn += face
                if choose("Again?", ["roll", "hold"]) == "hold":
                    return

    assert solve(solitaire).score == pytest.approx(6 / 5, abs=1e-10)


def test_a_prize_far_beyond_a_safe_option_is_found():
    @rule
    def climb():
        height = 0
        while choose("Go on?", ["stop", "climb"]) == "climb":
            height += 1
            if height == 30_000:
                return True
        return roll("d2") == 1

    assert solve(climb).score == 1


def test_a_long_finite_rule_stays_exact():
    @rule
    def tries():
        for attempt in range(300):
            if roll("d2") == 1:
                return attempt
        return 0

    result = solve(tries, exact=True)
    assert result.score == sum(Fraction(n, 2 ** (n + 1)) for n in range(300))
    assert result.unresolved == 0


def test_a_float_that_overflows_only_far_down_does_not_matter():
    @rule
    def stake():
        rounds = 0
        while roll("d6") == 6:
            rounds += 1
        return 2.0**rounds

    assert solve(stake).score == pytest.approx(5 / 4, abs=1e-10)


def test_an_infinite_average_is_refused():
    @rule
    def petersburg():
        pot = 1
        while roll("d2") == 1:
            pot *= 2
        return pot

    with pytest.raises(PipwiseError, match="does not settle"):
        solve(petersburg)


def test_a_rare_large_return_is_not_taken_for_a_bool():
    @rule
    def jackpot():
        run = 0
        while roll("d2") == 1:
            run += 1
            if run == 10**6:
                return 2**run
        return run > 0

    assert solve(jackpot).error is None


def test_too_many_states_names_the_busiest_variables():
    @rule
    def wander(small: int = 0):
        large = 0
        while True:
            small, large = roll("d2"), large + small

    with pytest.raises(
        LimitError, match=r"(?s)more than 500 states.*values: large \(\d+\), small.*--max-states.*estimate"
    ):
        solve(wander, limits=Limits(states=500))


@pytest.mark.parametrize("toll", [0, 1])
def test_a_distant_prize_is_not_missed_for_a_way_to_quit(toll):
    @rule
    def siege(wall: int = 5000):
        while wall > 0:
            if choose("Go on?", ["flee", "fight"]) == "flee":
                return toll + 1
            score(-toll)
            wall -= 1
        return 3000 * (toll + roll("d3"))

    assert solve(siege).score == pytest.approx(3000 * (toll + 2) - 5000 * toll)


@pytest.mark.parametrize("only_a_hold", [False, True])
def test_fewest_turns_as_the_outcome_equals_fewest_turns_as_the_score(only_a_hold):
    @rule(minimize=True)
    def counted():
        points = turns = 0
        while points < 20:
            turns += 1
            total = 0
            while (only_a_hold or points + total < 20) and choose("Again?", ["roll", "hold"]) == "roll":
                if (face := roll("d6")) == 1:
                    break
                total += face
            else:
                points += total
        return turns

    finite = solve(f"{Path(__file__).parents[2]}/examples/pig.py:solitaire", {"target": 20})
    result = solve(counted)
    assert result.score == pytest.approx(finite.score, abs=1e-9)
    assert_accounted(result)


def test_a_distant_number_is_something_to_play_for():
    @rule
    def dig(gold: int = 7):
        depth = 0
        while depth < 5000:
            if choose("Go on?", ["leave", "dig"]) == "leave":
                return "left"
            depth += 1
        return gold

    assert solve(dig).score == 7


def test_a_rule_that_may_drift_off_for_ever_runs_into_the_limit():
    @rule
    def drift():
        height = 3
        while height > 0:
            height += roll([-1, 1, 1])
        return True

    with pytest.raises(LimitError, match="height"):
        solve(drift, limits=Limits(states=100_000))


def test_optimal_stopping_with_a_cost_that_grows():
    """Best play keeps every face from some least one up, and pays for the rolls below it."""

    @rule
    def search():
        cost = 0
        while True:
            face = roll("d20")
            if choose("Keep?", [True, False]):
                return face - cost
            cost += 1

    best = max(Fraction(least + 20, 2) - Fraction(least - 1, 21 - least) for least in range(1, 21))
    result = solve(search)
    assert (result.score, result.error) == (pytest.approx(best, abs=1e-9), None)
    assert "as long as it likes" in result.notes[0]


def test_a_count_of_rounds_does_not_hide_a_distant_prize():
    @rule(score=lambda fight: 10 * fight[0] + fight[1])
    def climb():
        height = rounds = 0
        while height < 280:
            rounds += 1
            move = choose("Go on?", ["stop", "rest", "climb"])
            if move == "stop":
                return False, True, rounds
            height += move == "climb"
        return True, False, rounds

    assert solve(climb).score == 10


def test_a_distant_number_is_not_taken_for_a_bool():
    @rule
    def raid(gold: int = 10):
        wall, alive = 400_000, True
        while wall > 0:
            if choose("Go on?", ["flee", "fight"]) == "flee":
                return alive
            wall -= 1
        return alive and gold

    assert solve(raid).score == 10


def test_a_while_loop_with_a_distant_cap_stays_exact():
    @rule
    def patient():
        tries = 0
        while tries < 4000 and roll("d2") == 1:
            tries += 1
        return tries

    assert solve(patient, exact=True).score == 1 - Fraction(1, 2**4000)
