import random
import re
from collections import Counter
from functools import cache, partial
from itertools import product
from pathlib import Path

import pytest
from games.brute import game_value, secret_game_value
from games.script import Script, replay

from pipwise import PipwiseError, solve
from pipwise.games import dune


def legal(params, side, weapons, defences):
    dials, leaders = range(params[side + "troops"] + 1), params[side + "leaders"]
    every = product(dials, [None, *leaders], [None, *weapons], [None, *defences])
    may_go_unled = params["leader_optional"] or not leaders
    return [plan for plan in every if plan[1] is not None or (may_go_unled and plan[2:] == (None, None))]


def payoff(params, *plans):
    troops = params["troops"], params["foe_troops"]
    dead = [plans[1 - side][2] not in (None, plans[side][3]) for side in (0, 1)]
    leaders = [plan[1] or 0 for plan in plans]
    totals = [plans[side][0] + (0 if dead[side] else leaders[side]) for side in (0, 1)]
    winner = 0 if totals[0] + (0.5 if params["wins_ties"] else -0.5) > totals[1] else 1
    lost = [plans[side][0] if side == winner else troops[side] for side in (0, 1)]
    ground = 0 if params["must_hold"] and lost[winner] == troops[winner] else params["territory"]
    costs = [params["troop_value"] * lost[s] + params["leader_value"] * leaders[s] * dead[s] for s in (0, 1)]
    return (-ground if winner else ground) + costs[1] - costs[0]


def open_value(params, rows, columns):
    return game_value([[payoff(params, ours, theirs) for theirs in columns] for ours in rows])


def twin(params):
    plans = (legal(params, side, params[side + "weapons"], params[side + "defences"]) for side in ("", "foe_"))
    return open_value(params, *plans)


def dealt(params, dials):
    """The chance of each pair of hands, dealt card by card, and each side's plans for each hand.

    The first side keeps to `dials`.
    """
    deals, count = Counter(), params["cards"]
    for cards in product(params["deck"], repeat=count + params["foe_cards"]):
        chance, left = 1, Counter(params["deck"])
        for card in cards:
            chance *= left[card] / left.total() if chance else 0
            left[card] -= 1
        if chance:
            deals[tuple(sorted(cards[:count])), tuple(sorted(cards[count:]))] += chance

    def plans(side, hand):
        defences = ["poison"] * ("snooper" in hand) + ["projectile"] * ("shield" in hand)
        every = legal(params, side, sorted({*hand} & {"poison", "projectile"}), defences)
        return tuple(plan for plan in every if side or plan[0] in dials)

    return deals, *({pair[at]: plans(side, pair[at]) for pair in deals} for at, side in enumerate(("", "foe_")))


def twin_bluff(params, dials=range(21)):
    return secret_game_value(*dealt(params, dials), cache(partial(payoff, params)))


def twin_shown(params, dials=range(21)):
    """The same deal, with both hands face up."""
    deals, rows, columns = dealt(params, dials)
    value = cache(partial(open_value, params))
    return sum(chance * value(rows[hand], columns[other]) for (hand, other), chance in deals.items())


def random_battle(seed):
    rng = random.Random(seed)
    params = {name: rng.random() < 0.5 for name in ("wins_ties", "leader_optional", "must_hold")}
    params |= {name: rng.choice([0, 0.5, 1, 3, 10]) for name in ("territory", "troop_value", "leader_value")}
    for side in ("", "foe_"):
        params |= {side + "troops": rng.randint(0, 4), side + "leaders": rng.choices(range(4), k=rng.randint(0, 2))}
        for cards in ("weapons", "defences"):
            params[side + cards] = rng.choices(["poison", "projectile"], k=rng.randint(0, 2))
    return params


@pytest.mark.parametrize("seed", range(40))
def test_random_battles(seed):
    params = random_battle(seed)
    assert solve(dune.battle, params).score == pytest.approx(twin(params), abs=1e-7)


@pytest.mark.parametrize("foe_dial", range(7))
def test_sure_wins_against_six_troops(foe_dial):
    foe = f"dial {foe_dial}, no leader"
    assert replay(dune.battle, ("dial 7, no leader", foe), leaders=[], foe_leaders=[]) == (True, 1, 0, 0, 0)
    assert replay(dune.battle, ("dial 5, leader 2", foe), foe_leaders=[]) == (True, 3, 0, 0, 0)


def test_a_leader_worth_four_reaches_ten_or_nine_with_a_troop_kept():
    assert replay(dune.battle, ("dial 8, leader 2", "dial 6, leader 4")) == (False, 0, 0, 0, 0)
    assert replay(dune.battle, ("dial 7, leader 2", "dial 5, leader 4")) == (False, 0, 1, 0, 0)


def test_poison_wins_unless_it_is_answered():
    poison = "dial 7, leader 2, poison weapon"
    assert replay(dune.battle, (poison, "dial 5, leader 4")) == (True, 1, 0, 0, 4)
    assert replay(dune.battle, (poison, "dial 5, leader 4, projectile defence")) == (True, 1, 0, 0, 4)
    assert replay(dune.battle, (poison, "dial 5, leader 4, poison defence")) == (False, 0, 1, 0, 0)


def test_a_killed_leader_still_uses_their_weapon():
    plans = "dial 1, leader 2, poison weapon", "dial 0, leader 4, poison weapon"
    assert replay(dune.battle, plans, foe_weapons=["poison"]) == (True, 7, 0, 2, 4)


def test_equal_leaders_and_cards_give_one_plan():
    script = Script(("dial 0, leader 3", "dial 0, leader 4"))
    script.run(dune.battle, troops=0, leaders=[3, 3], weapons=["poison", "poison"], leader_optional=False)
    assert script.offered[0] == ["dial 0, leader 3", "dial 0, leader 3, poison weapon"]


def random_bluff(seed):
    rng = random.Random(seed)
    params = {name: value for name, value in random_battle(seed).items() if name in dune.bluff.parameters}
    params |= {"cards": rng.randint(0, 2), "foe_cards": rng.randint(1, 2), "foe_leaders": [rng.randint(1, 3)]}
    return params | {"deck": {card: rng.randint(1, 3) for card in rng.sample(sorted(dune.DECK), 4)}}


@pytest.mark.parametrize("seed", range(10))
def test_random_battles_with_secret_cards(seed):
    params = random_bluff(seed)
    assert solve(dune.bluff, params).score == pytest.approx(twin_bluff(params), abs=1e-7)


def test_a_battle_with_secret_cards_from_start_to_end():
    plans = "dial 7, leader 2, poison weapon", "dial 6, leader 4, projectile weapon, projectile defence"
    script = Script(["poison", "other"], ["shield", "projectile"], plans)
    assert script.run(dune.bluff) == (True, 1, 0, 2, 4)
    assert script.seen_by == [(0,), (1,), None]
    assert [len(plans) for plans in script.offered] == [9 * 3, 7 * 5]
    assert script.said == [
        "The projectile kills the first side's leader.",
        "The poison kills the second side's leader.",
        "7 against 6: the first side wins.",
    ]


def test_a_snooper_stops_poison():
    plans = "dial 7, leader 2, poison weapon", "dial 5, leader 4, poison defence"
    assert replay(dune.bluff, ["poison", "poison"], ["snooper", "other"], plans) == (False, 0, 1, 0, 0)


@pytest.mark.parametrize(
    ("deck", "told"),
    [
        ("poison:1,other:2", "hands take 4 of the treachery cards, but the deck has 3"),
        ({}, "but the deck has 0"),
        ("poison:4,lasgun:1", "a name is one of poison, projectile, snooper, shield, other"),
    ],
)
def test_a_deck_that_cannot_be_dealt(deck, told):
    with pytest.raises(PipwiseError, match=told):
        solve(dune.bluff, {"deck": deck})


def test_the_figures_on_the_page():
    page = (Path(__file__).parents[2] / "docs/games/dune.md").read_text()
    usual = {name: each.default for name, each in dune.bluff.parameters.items()}
    rows = re.findall(r"^\| (\d) \| (\d) \| (\S+) \| (\S+) \|$", page, re.MULTILINE)
    assert rows
    for cards, foe_cards, *figures in rows:
        params = usual | {"cards": int(cards), "foe_cards": int(foe_cards)}
        assert [f"{each(params):.2f}" for each in (twin_bluff, twin_shown)] == figures
    best = twin_bluff(usual)
    assert twin_bluff(usual, [7, 8]) == pytest.approx(best)
    assert [round(best - twin_bluff(usual, [dial]), 2) for dial in (7, 8, 5)] == [0.66, 0.34, 3.76]
    assert round(twin_shown(usual) - twin_shown(usual, [7, 8]), 2) == 0.43
