"""The two party rules, against brute-force twins and the rules for one hero."""

import random
from collections import Counter
from functools import cache
from itertools import product

import pytest
from games.brute import D6, game_value
from games.script import Script
from games.test_slay import legal_attacks, reaches, white_pairs

from pipwise import PipwiseError, solve
from pipwise.games import energy, slay
from pipwise.games.names import own_names


def put(items, at, value):
    return (*items[:at], value, *items[at + 1 :])


def twin_melee(heroes, foes, foe_targets="best", hero_first=True, turn=None, dodges=None, **rulings):
    """Value iteration. A fighter is (health, defence, damage), and a hero has `skilled` too."""
    everyone, party = [*heroes, *foes], len(heroes)
    rulings = {"effort_saves_double_one": True, "bank_on_hit": True} | rulings

    @cache
    def menus(skilled, defence):
        return Counter(legal_attacks(*roll, defence, **rulings) for roll in product(white_pairs(skilled), D6))

    @cache
    def struck(defence):
        return sum(reaches(pair, defence) for pair in white_pairs(False)) / 36

    def worth(at, healths, dodges):
        if not any(healths[:party]) or not any(healths[party:]):
            return float(any(healths[:party]))
        while not healths[at := at % len(everyone)]:
            at += 1
        dodges = tuple(die * (who != at and healths[who] > 0) for who, die in enumerate(dodges))
        return values.setdefault((at, healths, dodges), 0.0)

    def backed_up(at, healths, dodges):
        worths = []
        for target in filter(healths.__getitem__, range(party, len(everyone)) if at < party else range(party)):
            after = healths, put(healths, target, max(0, healths[target] - everyone[at][2]))
            if at < party:
                ways = menus(everyone[at][3], everyone[target][1])
                then = {move: worth(at + 1, after[move[0]], put(dodges, at, move[1])) for move in set().union(*ways)}
                worths.append(sum(n * max(map(then.get, menu)) for menu, n in ways.items()) / ways.total())
            else:
                hit = struck(everyone[target][1] + dodges[target])
                worths.append(hit * worth(at + 1, after[1], dodges) + (1 - hit) * worth(at + 1, healths, dodges))
        return max(worths) if at < party else min(worths) if foe_targets == "best" else sum(worths) / len(worths)

    values, moved = {}, 1
    first = turn if turn is not None else 0 if hero_first else party
    worth(*(start := (first, tuple(each[0] for each in everyone), dodges or (0,) * party)))
    while moved > 1e-12:
        before = dict(values)
        for state in reversed(before):
            values[state] = backed_up(*state)
        moved = max(abs(value - before.get(state, -1)) for state, value in values.items())
    return worth(*start)


def twin_party(heroes, foes, share_energy, wound_penalty=1, morale=0, hurt=None, foe_hurt=0):
    """A hero is (stats, energy, wounds), and a foe (stats, the sides of its die, wounds)."""

    def power(pick, own, spent, other, other_spent):
        return own[pick] + spent - [other[1], 0, other[2], other_spent][pick]

    @cache
    def value(at, foe_hurt, stocks, hurt):
        standing = [who for who, hero in enumerate(heroes) if hurt[who] < hero[2]]
        if at == len(foes) or not standing:
            return float(at == len(foes))
        return max(clash(who, at, foe_hurt, stocks, hurt) for who in standing)

    def clash(who, at, foe_hurt, stocks, hurt):
        (foe_stats, sides, foe_wounds), purse = foes[at], 0 if share_energy else who
        hero = [max(0, stat - hurt[who] * wound_penalty) for stat in heroes[who][0]]
        foe = [max(0, stat - foe_hurt * wound_penalty) for stat in foe_stats]

        def cell(pick, spent, foe_pick):
            left, faces = put(stocks, purse, stocks[purse] - spent), range(1, sides + 1)
            wins = sum(power(pick, hero, spent, foe, die) > power(foe_pick, foe, die, hero, spent) for die in faces)
            won = value(at + 1, 0, left, hurt)
            if foe_hurt + 1 < foe_wounds:
                gives_up = 0 if foe_hurt else morale
                won = gives_up * won + (1 - gives_up) * value(at, foe_hurt + 1, left, hurt)
            return (wins * won + (sides - wins) * value(at, foe_hurt, left, put(hurt, who, hurt[who] + 1))) / sides

        rows = [[cell(p, spent, q) for q in range(4)] for p in range(4) for spent in range(stocks[purse] + 1)]
        sure = max(map(min, rows))
        return sure if sure == min(map(max, zip(*rows, strict=True))) else game_value(rows)

    stocks = tuple(hero[1] for hero in heroes)
    return value(0, foe_hurt, (sum(stocks),) if share_energy else stocks, hurt or (0,) * len(heroes))


def records(keys, rows):
    return [dict(zip(keys.split(), row, strict=True)) for row in rows]


@pytest.mark.parametrize(
    ("heroes", "foes", "rulings"),
    [
        ([(4, 6, 2, True), (2, 4, 3, False)], [(3, 9, 2)], {}),
        ([(2, 5, 2, False), (2, 7, 3, False)], [(3, 8, 2), (2, 10, 2)], {"foe_targets": "random"}),
        ([(5, 6, 3, False)], [(3, 9, 1), (4, 7, 3)], {"hero_first": False, "bank_on_hit": False}),
        ([(1, 5, 1, False)] * 2, [(2, 4, 1)], {"effort_saves_double_one": False, "hero_first": False}),
    ],
)
def test_slay_against_its_twin(heroes, foes, rulings):
    sides = {
        "heroes": records("health defence damage skilled", heroes),
        "foes": records("foe_health foe_defence foe_damage", foes),
    }
    assert solve(slay.party, sides | rulings).score == pytest.approx(twin_melee(heroes, foes, **rulings), abs=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_the_energy_duel_against_its_twin(seed):
    rng = random.Random(seed)
    heroes = [(rng.choices(range(2, 7), k=4), rng.randint(1, 2), wounds) for wounds in (1, 2)]
    foes = [(rng.choices(range(1, 5), k=4), rng.choice([4, 6]), wounds) for wounds in (2, 1)]
    rulings = {"share_energy": bool(seed % 2), "wound_penalty": rng.randint(0, 2), "morale": 0.3 * (seed > 1)}
    sides = {
        "heroes": records("stats energy wounds", heroes),
        "foes": records("foe_stats foe_die foe_wounds", [(stats, f"d{die}", wounds) for stats, die, wounds in foes]),
    }
    assert solve(energy.party, sides | rulings).score == pytest.approx(twin_party(heroes, foes, **rulings), abs=1e-7)


@pytest.mark.parametrize("policy", [None, "spend", "bank"])
def test_one_dungeoneer_is_a_fight(policy):
    alone = solve(slay.party, {"heroes": [{}], "foes": [{}], "skilled": True}, policy=policy)
    assert alone.score == pytest.approx(solve(slay.fight, {"skilled": True}, policy=policy).score, abs=1e-9)


def test_one_hero_is_a_day():
    shared = {"foes": [{}, {"foe_wounds": 1}], "energy": 4, "wounds": 2, "foe_die": "d4"}
    assert solve(energy.party, shared | {"heroes": [{}]}).score == pytest.approx(solve(energy.day, shared).score)


def test_a_playthrough_of_slay():
    heroes, foes = [{"name": "Ada", "health": 4}], [{"name": "Rat", "foe_health": 4, "foe_damage": 4}] * 2
    script = Script("Rat 2", 5, 4, "bank", "Ada", 8, "Ada", 8, "Rat 2", 9, 1, "attack", "Ada", 5)
    assert script.run(slay.party, heroes, foes) == (False, 0)
    assert script.offered[0] == ["Rat 1", "Rat 2"]
    assert script.said == [
        "Ada has 4 Health, and faces Rat 1 (4 Health), Rat 2 (4 Health).",
        "White dice 5 against Defence 8: no hit yet. Effort die 4.",
        "The hero misses, and banks a dodge of 4.",
        "Rat 1 has 4 Health, and faces Ada (4 Health, dodge 4).",
        "The foe misses against Defence 9.",
        "Rat 2 has 4 Health, and faces Ada (4 Health, dodge 4).",
        "The foe misses against Defence 9.",
        "Ada has 4 Health, and faces Rat 1 (4 Health), Rat 2 (4 Health).",
        "White dice 9 against Defence 8: a hit. Effort die 1.",
        "The hero puts the effort into the blow, and hits.",
        "Rat 2 falls.",
        "Rat 1 has 4 Health, and faces Ada (4 Health).",
        "The foe hits against Defence 5.",
        "Ada falls.",
        "The party falls.",
    ]


def test_a_playthrough_in_which_a_fallen_heros_energy_stays_in_the_stock():
    loss, win = (("defence with 1 energy", "defence"), 6), (("attack with 4 energy", "defence"), 1)
    script = Script("Hero 1", *loss, "Hero 2", *win)
    assert script.run(energy.party, [{"energy": 3, "wounds": 1}] * 2, [{"foe_wounds": 1}], True) == (True, 1, 1)
    assert [line for line in script.said if not line.startswith(("Hero:", "Enemy:"))] == [
        "Enemy has taken 0 of 1 wounds.",
        "Hero 1 has taken 0 of 1 wounds. Hero 2 has taken 0 of 1 wounds. The party has 6 energy.",
        "Power 3 against 7: the hero takes a wound.",
        "Hero 1 falls.",
        "Enemy has taken 0 of 1 wounds.",
        "Hero 2 has taken 0 of 1 wounds. The party has 5 energy.",
        "Power 8 against 2: the enemy takes a wound.",
        "Enemy is beaten.",
        "The party wins.",
    ]


def test_a_twins_number_is_nobody_elses_name():
    assert own_names([{"name": "Rat"}, {"name": "Rat 1"}, {"name": "Rat"}, {}], "Foe") == [
        "Rat 2",
        "Rat 1",
        "Rat 3",
        "Foe",
    ]


@pytest.mark.parametrize(
    ("rule", "params", "told"),
    [
        (slay.party, {"heroes": []}, "heroes cannot be empty.*a list of 1 or more"),
        (energy.party, {"foes": []}, "foes cannot be empty"),
        (slay.party, {"heroes": [{}, {"helth": 3}]}, "Number 2 will not do.*Did you mean health"),
        (slay.party, {"foes": [{"foe_health": 0}]}, "foe_health takes a whole number from 1 to 100"),
        (energy.party, {"heroes": [{"stats": [7, 1, 1, 1]}]}, "stats takes a list of 4.*1 to 6"),
    ],
)
def test_bad_lists_are_refused(rule, params, told):
    with pytest.raises(PipwiseError, match=f"(?s){told}"):
        solve(rule, params)
