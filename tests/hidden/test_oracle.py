"""The oracle for secrets against known answers, and its methods against each other."""

from fractions import Fraction
from types import SimpleNamespace

import pytest
from secret_generator import secrets_matter, small_game
from secret_oracle import Game, asking, count_plans, judge, normal_form_value, open_value, sequence_form_value
from secret_rules import SMALL, doors, kuhn

from pipwise import choose, reveal, roll, rule, score, show, solve

THIRD = Fraction(1, 3)
KUHN_BETS = {"J": (0, THIRD, 0, 0), "Q": (0, 0, THIRD, THIRD), "K": (0, 1, 1, 1)}
"""One of Kuhn's equilibria: the chance of a bet at the start, after a pass, after a bet, and after both."""


def mix(*chances):
    return [SimpleNamespace(chance=chance, worth=0) for chance in chances]


def by_the_book(history, side):
    cards = ["J", "K", "Q"]
    card = [cards.pop(at) for (at,) in history[:2]][side]
    bet = KUHN_BETS[card][[(), ((0,),), ((1,),), ((0,), (1,))].index(history[2:])]
    return mix(1 - bet, bet)


def evenly(memory, choice):
    return [1] * len(choice.options)


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    return [small_game(seed, folder) for seed in range(25)]


@pytest.mark.parametrize(("known", "params", "value"), SMALL)
def test_the_sequence_form_gives_known_values(known, params, value):
    assert sequence_form_value(Game(known, params)) == pytest.approx(value, abs=1e-9)


def test_the_normal_form_gives_known_values():
    assert normal_form_value(Game(kuhn)) == Fraction(-1, 18)
    assert normal_form_value(Game(doors)) == Fraction(2, 3)


def test_the_two_forms_agree(games):
    tiny = [game for game in games if count_plans(game, 0) * count_plans(game, 1) <= 150]
    assert len(tiny) >= 5
    for game in tiny:
        assert sequence_form_value(game) == pytest.approx(normal_form_value(game), abs=1e-9)


def test_a_best_reply_is_the_value_against_a_fixed_side(games):
    for game in games[:10]:

        def ask(history, side, fork=game.tree):
            for picks in history:
                fork = fork.branches[picks]
            choice = fork.pause if len(fork.memories) == 1 else fork.pause[fork.pause.second.side == side]
            return mix(*[Fraction(1, len(choice.options))] * len(choice.options))

        values = [sequence_form_value(Game(game.rule, fixed={side: evenly})) for side in (0, 1)]
        assert values == pytest.approx(judge(game, ask).replies, abs=1e-9)


def test_most_generated_secrets_matter(games):
    assert sum(map(secrets_matter, games)) >= 20


@pytest.mark.parametrize(
    ("heads", "tails", "tells"),
    [
        (lambda: show(0), lambda: show(1), True),
        (lambda: show(0, to=1), lambda: show(1, to=1), False),
        (lambda: show(0, 1), lambda: (show(0), show(1)), False),
        (lambda: show(0, 1), lambda: show((0, 1)), True),
        (lambda: show(1), lambda: roll([1]), True),
        (lambda: roll([1]), lambda: None, True),
        (lambda: roll("d2", seen_by=1), lambda: None, False),
        (lambda: roll("d2"), lambda: roll([2, 1]), False),
        (lambda: score(0), lambda: None, False),
        (lambda: choose("A", [1]), lambda: choose("B", [1]), True),
        (lambda: choose("A", [1], by=1), lambda: choose("B", [1, 1], by=1), False),
        (lambda: choose("A", {"x": 1}, by=1), lambda: choose("A", {"x": 2}, by=1), False),
        (lambda: choose("A", [1], by=1), lambda: choose("A", [2], by=1), True),
        (lambda: choose("A", [1], by=1, seen_by=[]), lambda: None, False),
        (lambda: reveal("A", [1], [2]), lambda: (choose("A", [1]), choose("B", [2], by=1)), False),
    ],
)
def test_what_tells_a_side_of_a_coin(heads, tails, tells):
    def guess():
        coin = roll((0, 1), seen_by=[])
        (heads, tails)[coin]()
        return choose("Guess", (0, 1)) == coin

    assert normal_form_value(Game(rule(guess))) == (1 if tells else Fraction(1, 2))


def test_the_aim_and_the_scores_count():
    @rule(minimize=True, score=lambda outcome, prize: prize * outcome)
    def hide(prize=1):
        coin = roll((0, 0, 1), seen_by=1)
        score(coin)
        return choose("Guess", (0, 1)) == coin

    game = Game(hide, {"prize": 6})
    assert normal_form_value(game) == THIRD + 2
    assert sequence_form_value(game) == pytest.approx(THIRD + 2)
    assert open_value(game) == THIRD


def test_an_equilibrium_is_judged_to_be_one():
    verdict = judge(Game(kuhn), by_the_book)
    assert verdict.score == Fraction(-1, 18)
    assert verdict.replies == (verdict.score, verdict.score)
    assert sum(outcome * chance for outcome, chance in verdict.outcomes.items()) == verdict.score


def test_a_strategy_that_always_folds_is_judged_to_lose():
    assert judge(Game(kuhn), lambda history, side: mix(1, 0)).replies == (-1, 1)


def test_a_strategy_that_peeks_is_caught():
    with pytest.raises(AssertionError, match="a secret leaks to side 0"):
        judge(Game(kuhn), lambda history, side: mix(1, 0) if history[1] == (0,) else mix(0, 1))


def test_the_advice_for_an_open_rule_is_judged_right():
    @rule
    def morra():
        score(stake := roll("d2"))
        even, odd = reveal("Fingers", [1, 2], [1, 2])
        return stake * (even + odd) * (-1) ** (even + odd)

    verdict = judge(Game(morra), asking(solve(morra, exact=True).strategy.cursor()))
    assert verdict.replies == (Fraction(11, 8), Fraction(11, 8))
    assert set(verdict.worths.values()) == {(Fraction(-stake, 12),) * 2 for stake in (1, 2)}
