"""Each way of solving a round, forced on small games whose values the oracle knows."""

import pytest
from secret_generator import small_game
from secret_oracle import asking, judge, sequence_form_value
from secret_rules import bidding, match

from pipwise import LimitError, Limits, PipwiseError, choose, roll, rule, solve
from pipwise.solvers.rounds import equilibria

WAYS = {
    "learnt": {"_SMALL": 0},
    "learnt in Python": {"_SMALL": 0, "_kernel": lambda: None},
    "HiGHS": {"_TINY_PROGRAM": 0},
    "simplex": {"_TINY_PROGRAM": 10**6},
}


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    found = [small_game(seed, tmp_path_factory.mktemp("rules")) for seed in range(100, 112)]
    return [(game, sequence_form_value(game)) for game in found]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("settings", [{"exact": True}, {"tolerance": 0.02}], ids=["exact", "loose"])
def test_the_bound_holds_against_every_reply(games, way, settings, monkeypatch):
    for name, value in WAYS[way].items():
        monkeypatch.setattr(equilibria, name, value)
    for game, value in games:
        result = solve(game.rule, **settings)
        assert result.exact == ("exact" in settings) and result.error <= 0.02
        assert result.score == pytest.approx(value, abs=result.error + 1e-7)
        replies = judge(game, asking(result.strategy.cursor()), 1e-9).replies
        assert replies == pytest.approx((result.score,) * 2, abs=result.error + 1e-9)


def test_rounds_that_differ_only_in_stakes_and_seats_are_solved_once(monkeypatch):
    solved, remember = [], equilibria.Equilibria._remembered
    monkeypatch.setattr(
        equilibria.Equilibria, "_remembered", lambda self, found: solved.append(found) or remember(self, found)
    )
    solve(match, {"wins": 3, "faces": 3})
    assert len(solved) == 1


def test_a_round_too_large_for_a_tight_bound_gets_a_wide_one_and_no_fraction(monkeypatch):
    for name, value in {"_SMALL": 0, "_MOST_TERMS": 0, "_PATIENCE": 0}.items():
        monkeypatch.setattr(equilibria, name, value)
    result = solve(bidding, {"mine": 2, "faces": 3}, exact=True)
    assert not result.exact and abs(result.score - 7 / 27) <= result.error <= 1e-3
    assert "too large to be solved in fractions" in result.notes[0]
    assert "could only be bounded" in result.notes[1]


@rule
def long_talk():
    card = roll("d2", seen_by=0)
    for turn in range(40):
        choose("Say", ["high", "low"], by=turn % 2)
    return choose("Guess", [1, 2], by=1) != card


@pytest.mark.parametrize(
    ("game", "params", "words"),
    [(bidding, {"mine": 3, "faces": 4}, "ways between its states"), (long_talk, {}, "while a secret is open")],
    ids=["wide", "long"],
)
def test_a_round_past_the_limit_is_refused(game, params, words):
    with pytest.raises(LimitError, match=words):
        solve(game, params, limits=Limits(states=20_000))


@pytest.mark.parametrize("tolerance", [0, -1, "0.1", float("nan"), float("inf")])
def test_a_tolerance_is_a_number_above_0(tolerance):
    with pytest.raises(PipwiseError, match="the tolerance must be a number above 0"):
        solve(bidding, tolerance=tolerance)
