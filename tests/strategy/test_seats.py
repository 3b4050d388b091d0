"""Tables, cards and grades where each side has a score. Pig is checked by value iteration, and the rest by hand."""

import csv
import io
import json
import re
from functools import cache
from itertools import product
from math import sqrt
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from seated_plays import truel

from pipwise import PipwiseError, choose, grade_policy, load, reveal, roll, rule, strategy_card, strategy_tables
from pipwise.strategy.charts import strategy_chart

RULES = Path(__file__).with_name("seated_rules.py")
TRUEL = f"{Path(__file__).parents[1] / 'seated_plays.py'}:truel"
inspection, lowest_alone, pig, race, tolls = (
    load(f"{RULES}:{name}") for name in ("inspection", "lowest_alone", "pig", "race", "tolls")
)
PHRASES = {r"is (\S+) or more": r">= \1", r"is (\S+) or less": r"<= \1", "is more than": ">", "is less than": "<"}
PHRASES |= {"is at most": "<=", "is at least": ">=", "is not": "!=", " is ": " == "}
GOAL = 8
STATES = [
    (banked, side, total)
    for banked in product(range(0, GOAL, 2), repeat=3)
    for side in range(3)
    for total in range(0, GOAL - banked[side], 2)
]
PLACES = {state: at for at, state in enumerate(STATES)}
SIDES, TOTALS = np.array([state[1:] for state in STATES]).T


@cache
def pig_moves():
    """Where a 1, a 2 and holding lead. The last three places are the wins."""

    def moves(banked, side, total):
        held, after = tuple(each + total * (seat == side) for seat, each in enumerate(banked)), (side + 1) % 3
        return PLACES[banked, after, 0], PLACES.get((banked, side, total + 2), side - 3), PLACES[held, after, 0]

    return np.array([moves(*state) for state in STATES]).T


def pig_by(rolls):
    """Each side's chance, and the mover's by rolling and by holding. `rolls` turns those into how often it rolls."""
    values, (bust, hit, hold), own = (
        np.vstack([np.zeros((len(STATES), 3)), np.eye(3)]),
        pig_moves(),
        np.eye(3)[SIDES] > 0,
    )
    for _ in range(400):
        rolled, held = (values[bust] + values[hit]) / 2, values[hold]
        share = np.where(TOTALS, rolls(rolled[own], held[own]), 1.0)[:, None]
        values[:-3] = share * rolled + (1 - share) * held
    return values[0], rolled[own], held[own]


def evenly(rolled, held):
    """The better option, or at a tie either."""
    return 0.5 + np.sign(np.round(rolled - held, 12)) / 2


@cache
def best_pig():
    return pig_by(evenly)


def pig_score(side, rolls):
    """What a side gets by this play, while the others keep to best play."""
    return pig_by(lambda *both: np.where(side == SIDES, rolls(*both), evenly(*best_pig()[1:])))[0][side]


def test_worths_are_the_choosing_sides_own():
    scores, *worths = best_pig()
    tables = strategy_tables(pig, where="total>=2")
    assert tables.scores == approx(scores)
    assert [table.side for table in tables.choices] == [0, 1, 2]
    for each in (each for table in tables.choices for each in table.situations):
        banked = tuple(each.variables[f"pig.banked[{seat}]"] for seat in range(3))
        rolled, held = (worth[PLACES[banked, each.side, each.variables["total"]]] for worth in worths)
        assert [option.worth for option in each.options] == approx([rolled, held])
        assert [option.best for option in each.options] == [evenly(rolled, held) > 0, evenly(rolled, held) < 1]


@pytest.mark.parametrize(("side", "lines"), [(0, 1), (1, 2)])
def test_a_card_scores_what_its_words_do(side, lines):
    card = strategy_card(pig, side=side, lines=lines)

    def follows(state):
        banked, _, total = state
        others = banked[:side] + banked[side + 1 :]
        names = {
            "the highest of the others in pig.banked": max(others),
            "the lowest of the others in pig.banked": min(others),
            "your lead in pig.banked": banked[side] - max(others),
            "your shortfall in pig.banked": max(others) - banked[side],
            "the total of pig.banked": sum(banked),
            "the highest of pig.banked": max(banked),
            "the lowest of pig.banked": min(banked),
        } | {f"pig.banked[{seat}]": banked[seat] for seat in range(3)}

        def fits(condition):
            for name, value in names.items():
                condition = condition.replace(name, f"({value})")
            for phrase, code in PHRASES.items():
                condition = re.sub(phrase, code, condition)
            return eval(condition, {"banked": banked[side], "total": total, "goal": GOAL})

        action = next(line.action for line in card.lines if all(map(fits, line.conditions)))
        return {"roll": 1, "hold": 0, "any option, at random": 0.5}[action]

    assert len(card.lines) == lines
    shares = np.array([state[1] == side and follows(state) for state in STATES])
    assert card.score == approx(pig_score(side, lambda *_: shares))
    assert card.best == approx(best_pig()[0][side])
    assert card.loss == approx(card.best - card.score, abs=1e-12)


@pytest.mark.parametrize(
    ("policy", "rolls"),
    [
        (lambda prompt, options, total: "hold" if total >= 4 else "roll", lambda *_: TOTALS < 4),
        ("random", lambda *_: 0.5),
        ("sloppy-20", lambda rolled, held: np.where(rolled > held, 0.9, 0.1)),
    ],
)
def test_a_grade_and_its_mistakes(policy, rolls):
    grade = grade_policy(pig, policy={2: policy})
    assert (grade.score, grade.best) == (approx(pig_score(2, rolls)), approx(best_pig()[0][2]))
    assert sum(mistake.loss for mistake in grade.mistakes) == approx(grade.best - grade.score)


def test_a_policy_may_fail_where_it_never_comes():
    def brief(prompt, options, total):
        return "hold" if total < 4 else "nonsense"

    assert grade_policy(pig, policy=brief).score == approx(pig_score(0, lambda *_: 0))
    with pytest.raises(PipwiseError, match="nonsense"):
        grade_policy(pig, policy=lambda prompt, options: "nonsense")


def test_the_truel(strategy):
    """To shoot at side 1 first gives 50/189, against 75/189 for the air."""
    card, grade = strategy_card(truel), grade_policy(truel, policy="first")
    assert (card.score, grade.score, grade.loss) == (approx(25 / 63), approx(50 / 189), approx(25 / 189))
    assert [(each.played, each.best) for each in grade.mistakes] == [({"1": 1}, {"air": 1})]
    text = " ".join(strategy(f"{TRUEL} --card --side 2").split())
    assert "22.22% of the time as side 2 with this card, while sides 0 and 1 keep to best play" in text
    assert "sides are 0 to 2" in strategy(f"{TRUEL} --side 3", status=2)


def test_a_kingmaker_reads_as_one(strategy):
    assert "left or right, evenly (kingmaker)" in strategy(f"{RULES}:crowning")
    found = json.loads(strategy(f"{RULES}:crowning --json"))
    assert found["scores"] == approx([3 / 8, 3 / 8, 1 / 2])
    situations = found["choices"][0]["situations"]
    assert {each["variables"]["die"] for each in situations if each["kingmaker"]} == {1, 2, 3}
    assert "a kingmaker's even pick" in json.dumps(strategy_chart(strategy_tables(race)).spec())
    assert "the card may favour one" in " ".join(strategy(f"{RULES}:crowning --card").split())


def test_a_card_counts_on_a_kingmakers_even_pick():
    @rule(sides=3)
    def plea():
        if choose("Plead", ["no", "yes"], by=1) == "no":
            return [0, 4, 0]
        return [0, 10, 0] if choose("Crown", [0, 1], by=2) else [10, 0, 0]

    card = strategy_card(plea, side=1)
    assert (card.score, card.lines[0].action) == (approx(5), "yes")


def test_a_reveal_among_three(strategy):
    """All pick 1 with the chance 2 sqrt 3 - 3, and it wins if neither other does."""
    one = 2 * sqrt(3) - 3
    rows = list(csv.DictReader(io.StringIO(strategy(f"{RULES}:lowest_alone --side 2 --csv"))))
    assert [float(row["chance"]) for row in rows] == approx([one, (1 - one) / 2, (1 - one) / 2])
    assert [float(row["worth"]) for row in rows] == approx([(1 - one) ** 2] * 3)
    card = strategy_card(lowest_alone, side=1)
    assert (card.score, card.lines[0].mix) == (approx((1 - one) ** 2), {"1": 46, "2": 27, "3": 27})


def test_a_habit_at_a_secret_pick_costs_only_once_it_is_known():
    """A boss who always trusts meets a worker who always shirks."""
    grade = grade_policy(inspection, policy="1:first")
    assert (grade.score, grade.loss, grade.if_known) == (approx(3 * 3 / 4 - 3 / 4), 0, approx(-3))
    assert strategy_card(inspection, side=0).lines[0].mix == {"work": 75, "shirk": 25}


def test_a_mistake_at_a_reveal_that_is_turned_and_has_an_idle_side():
    @rule
    def bids():
        return reveal("Bid", [0, 1, 2], ["idle"], [0, 3])

    @rule(sides=3)
    def auction():
        first, _, last = bids.by(1)()
        return [last, first + 10 * last, 0]

    assert [(table.side, table.option_labels) for table in strategy_tables(auction).choices] == [
        (0, ["0", "3"]),
        (1, ["0", "1", "2"]),
    ]
    grade = grade_policy(auction, policy=["random", "first"], side=1)
    assert (grade.score, grade.best, grade.mistakes[0].cost) == (approx(15), approx(17), approx(2))
    assert grade_policy(auction, policy="1:first").score == approx(30)


def test_a_card_speaks_of_the_sides_lead():
    card = strategy_card(race, lines=2)
    leaps = [max(a, c) for a, c in product(range(1, 5), repeat=2)]
    assert card.score == approx(sum(1 if b > top else (b + 3 > top) / 2 for top in leaps for b in range(1, 5)) / 64)
    assert card.lines[0].conditions[0].startswith("your lead in points is")


def test_a_card_picks_on_the_leader():
    @rule(sides=3)
    def robbery():
        gold = [roll("d4"), 0, roll("d4")]
        victim = choose("Rob", [2, "no one", 0], by=1)
        return [0, 0 if victim == "no one" else gold[victim], 0]

    card = strategy_card(robbery, lines=1)
    assert card.lines[0].text == "Always: the side on offer with the highest gold"
    assert card.score == approx(sum(map(max, product(range(1, 5), repeat=2))) / 16)


@pytest.mark.parametrize("players", [1, 2, 8])
def test_sides_that_want_their_own_scores_low(players):
    side, params = players - 1, {"players": players}
    (table,) = strategy_tables(tolls, params, side=side, where="die=5").choices
    assert [option.worth for option in table.situations[0].options] == approx([5 + side, 3.5 + side])
    card, grade = strategy_card(tolls, params, side=side, lines=1), grade_policy(tolls, params, policy={side: "first"})
    assert (card.score, card.best, card.loss) == (approx(3.5 + side), approx(2.75 + side), approx(0.75))
    assert (grade.score, grade.loss) == (approx(3.5 + side), approx(0.75))


def test_a_policy_that_never_lets_play_end():
    @rule(sides=3)
    def dawdle():
        while choose("Go", ["wait", "go"], by=1) == "wait":
            roll("d2")
        return [0, 1, 0]

    with pytest.raises(PipwiseError, match="with the policy first, play may never end"):
        grade_policy(dawdle, policy="1:first")
    assert strategy_card(dawdle).lines[0].action == "go"


def test_an_exploding_die_leaves_no_bound():
    @rule(sides=2)
    def second_chance():
        die = roll("d6")
        return [0, roll("d6!") if choose("Again", [False, True], by=1) else die]

    card, grade = strategy_card(second_chance), grade_policy(second_chance, policy="1:random")
    assert (card.score, card.error) == (approx((4 * 4.2 + 11) / 6), None)
    assert (grade.score, grade.error) == (approx((3.5 + 4.2) / 2), None)
