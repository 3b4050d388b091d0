"""A policy's own arguments, on a rule whose score is worked out by hand."""

from fractions import Fraction
from functools import partial, wraps
from typing import Annotated

import pytest

from pipwise import Param, PipwiseError, choose, estimate, grade_policy, play, roll, rule, simulate, solve, sweep, tune
from pipwise.api.question import pose
from pipwise.api.reports.headings import heading


@rule
def reroll():
    face = roll("d6")
    return roll("d6") if choose("Again?", [False, True]) else face


@rule(title="A match")
def match(bonus: int = 0):
    return reroll() + bonus - 10 * reroll.by(1)()


def keep(prompt, options, face, least: Annotated[int, Param(1, 7)] = 2):
    return face < least


def stubborn(prompt, options, face, *, least=1):
    return face < least


def whim(prompt, options, face=None, share=0.5):
    return {True: share if face == 1 else 0, False: 1 - share}


@wraps(keep)
def wrapped(*arguments, **named):
    return keep(*arguments, **named)


class Keeper:
    def __call__(self, prompt, options, face, least=2):
        return face < least


def worth(least):
    return sum(Fraction(7, 2) if face < least else Fraction(face) for face in range(1, 7)) / 6


@pytest.mark.parametrize("policy", ["keep", stubborn, wrapped, partial(keep, least=3), Keeper()])
def test_an_argument_is_set_for_any_callable(policy):
    assert solve(reroll, {"least": 5}, policy=policy, exact=True).score == worth(5)
    assert solve(reroll, policy=keep, exact=True).score == worth(2)


def test_decimals_are_exact():
    assert solve(reroll, {"share": 0.1}, policy=whim, exact=True).score == Fraction(7, 2) + Fraction(5, 2) / 60


def test_every_function_takes_it():
    asked = {"params": {"least": 7}, "policy": keep}
    assert play(reroll, dice=[6, 1], **asked).outcome == 1
    assert simulate(reroll, n=2000, seed=1, **asked).score == pytest.approx(3.5, abs=0.15)
    assert estimate(reroll, n=2000, seed=1, plays=100, **asked).score == pytest.approx(3.5, abs=0.15)
    assert grade_policy(reroll, **asked).score == pytest.approx(3.5)
    assert tune(reroll, {"least": range(1, 8)}, 9, policy=keep).nearest[0].settings == {"least": 4}


def test_two_sides_may_share_a_name_and_the_heading_shows_it():
    result = solve(match, {"least": 3}, policy=[keep, stubborn], exact=True)
    assert result.score == -9 * worth(3)
    assert heading(pose(match, {"least": 3}, None, keep)) == ["A match", "With least=3"]


@pytest.mark.parametrize("workers", [1, 2])
def test_it_is_swept_beside_policies_that_lack_it(workers):
    swept = sweep(reroll, {"least": "3..5:2"}, policy=[keep, "best", "first"], exact=True, workers=workers)
    assert [cell.score for cell in swept.cells] == [worth(least) for least in (3, 4, 1, 5, 4, 1)]


def test_workers_get_the_value():
    runs = [simulate(reroll, {"least": 7}, policy=keep, n=1500, seed=1, workers=count).score for count in (1, 2)]
    assert runs[0] == runs[1] == pytest.approx(3.5, abs=0.15)


def test_a_wider_sweep_resumes(tmp_path):
    sweep(reroll, {"least": [3, 4]}, policy=keep, exact=True, out=tmp_path / "out.csv")
    swept = sweep(reroll, {"least": [2, 3, 4]}, policy=keep, exact=True, out=tmp_path / "out.csv")
    assert "2 of 3 cells" in swept.notes[0] and [cell.score for cell in swept.cells] == list(map(worth, (2, 3, 4)))


@pytest.mark.parametrize("ask", [solve, sweep])
@pytest.mark.parametrize(
    ("params", "policy", "told"),
    [
        ({"lest": 3}, keep, "Did you mean least?"),
        ({"zzz": 3}, keep, "The arguments of the policy are: least."),
        ({"least": 9}, keep, "a whole number from 1 to 7"),
        ({"least": 3}, None, "an argument of the policy keep"),
        ({"face": 3}, whim, "reads face from the rule"),
    ],
)
def test_a_wrong_name_or_value_is_explained(ask, params, policy, told):
    with pytest.raises(PipwiseError, match=told):
        ask(match, params, policy=policy)
