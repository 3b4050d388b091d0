"""Steps of every kind of parameter, against closed forms and brute force."""

import pickle
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Annotated, Literal, NamedTuple

import pytest

from pipwise import Dice, Limits, Param, PipwiseError, choose, roll, rule, worth
from pipwise.worths.worth import worth_data, worth_rows


def changes(found):
    return {(step.parameter, step.step): step.change for step in found.steps}


def skipped(found):
    return {(each.parameter, each.step): each.cause for each in found.skipped}


def fight(health=10, defence=5, damage=4, foe_health=12, foe_defence=8, foe_damage=6):
    """Slay's fight, by value iteration over the two Healths."""
    white = [a + b for a, b in product(range(1, 7), repeat=2)]

    @cache
    def struck(need):
        return sum(total == 12 or (total != 2 and total >= need) for total in white) / 36

    @cache
    def chance(own, foe):
        if own <= 0 or foe <= 0:
            return float(own > 0)
        hurt, hit = chance(own - foe_damage, foe), chance(own, foe - damage)
        both, value = chance(own - foe_damage, foe - damage) if foe > damage else 1.0, 0.0
        for _ in range(90):

            def after(hits, dodge, value=value):
                p = struck(defence + dodge)
                return p * both + (1 - p) * hit if hits else p * hurt + (1 - p) * value

            new = 0
            for total, effort in product(range(2, 13), range(1, 7)):
                hits = total == 12 or (total != 2 and total >= foe_defence)
                best = max(after(hits, effort), after(hits or total + effort >= foe_defence, 0))
                new += white.count(total) * best / 216
            value = new
        return value

    return chance(health, foe_health)


def test_the_fight_agrees_with_value_iteration():
    now = {"health": 10, "defence": 5, "damage": 4, "foe_health": 12, "foe_defence": 8, "foe_damage": 6}
    found, base = worth("slay.fight", vary=list(now)), fight()
    expected = {(name, way): fight(**{name: now[name] + way}) - base for name in now for way in (1, -1)}
    assert changes(found) == pytest.approx(expected, abs=1e-9)
    assert [abs(step.change) for step in found.steps] == sorted((abs(s.change) for s in found.steps), reverse=True)
    rate = found.rates[0]
    assert (rate.of.parameter, rate.unit.parameter, rate.short.value, rate.enough.value) == (
        "defence",
        "health",
        12,
        13,
    )
    assert (rate.about, rate.enough.change) == (None, pytest.approx(fight(health=13) - base))
    assert "It takes 3 Health to match +1 Defence (+15.77 points)" in str(found)
    assert "Raising Health from 10 buys nothing until 13" in str(found)
    assert worth_data(pickle.loads(pickle.dumps(found))) == worth_data(found)


@pytest.mark.parametrize(
    ("die", "expected"),
    [
        ("d6", {"d8": 1, "d4": -1}),
        ("2d6+1", {"2d8+1": 2, "2d4+1": -2}),
        ("1+D12", {"1+D20": 4, "1+D10": -1}),
        ("d3", {"d4": 0.5, "d2": -0.5}),
        ("d%", {"d20": -40}),
        ("d8-2d4", {"d10-2d4": 1, "d6-2d4": -1, "d8-2d6": -2, "d8-2d2": 2}),
    ],
)
def test_a_die_steps_by_its_size(die, expected):
    @rule
    def hit(damage="d6"):
        return roll(damage)

    found = worth(hit, {"damage": die})
    assert {step.value: step.change for step in found.steps} == pytest.approx(expected)
    assert {step.step for step in found.steps} <= {1, -1}


class Size(Enum):
    SMALL = 1
    MIDDLE = 10
    LARGE = 100


def test_each_kind_of_value_has_its_step():
    @rule
    def kinds(
        share: float = 0.5,
        fine: float = 0.25,
        part: Fraction = Fraction(1, 6),
        lucky: bool = False,
        size: Size = Size.SMALL,
        sides: Literal[20, 4, 6] = 6,
        faces: Dice = (0, 3),
        deck={"ace": 2},  # noqa: B006
        name="Bob",
        limit: int | None = None,
    ):
        return share + 2 * fine + 6 * part + 7 * lucky + size.value + roll(f"d{sides}") + roll(faces) + 3 * deck["ace"]

    found = worth(kinds)
    ups = {("share", 0.1): 0.1, ("fine", 0.05): 0.1, ("part", 1 / 6): 1, ("deck[ace]", 1): 3}
    ups |= {("faces[0]", 1): 0.5, ("faces[1]", 1): 0.5}
    expected = ups | {(name, -step): -change for (name, step), change in ups.items()}
    expected |= {("lucky", 1): 7, ("size", 1): 9, ("size", 2): 99, ("sides", 1): 7, ("sides", -1): -1}
    assert changes(found) == pytest.approx(expected)
    assert skipped(found) == {("name", 0): "kind", ("limit", 0): "kind"}


@dataclass(frozen=True)
class Hero:
    name: str
    might: Annotated[int, Param(1, 3)]
    weapon: str = "d6"


class Foe(NamedTuple):
    armour: int


class Pet:
    def __init__(self, bite):
        self.bite = bite


def test_records_step_field_by_field():
    @rule
    def party(
        heroes=(Hero("Ann", 3), Hero("Bo", 1, "d4")),
        foe=Foe(2),  # noqa: B008
        pet=Pet(1),  # noqa: B008
        hirelings=({"name": "Cy", "pay": 1},),
    ):
        total = 5 * pet.bite - foe.armour - hirelings[0]["pay"]
        for hero in heroes:
            total += hero.might * roll(hero.weapon)
        return total

    found = worth(party)
    expected = {("heroes[0].might", -1): -3.5, ("heroes[1].might", 1): 2.5, ("heroes[0]", -1): -10.5}
    expected[("heroes[1]", -1)] = -2.5
    for name, change in {
        "heroes[0].weapon": 3,
        "heroes[1].weapon": 1,
        "foe.armour": -1,
        "pet.bite": 5,
        "hirelings[0].pay": -1,
    }.items():
        expected |= {(name, 1): change, (name, -1): -change}
    assert changes(found) == pytest.approx(expected)
    assert skipped(found) == {("heroes[0].might", 1): "range", ("heroes[1].might", -1): "range"}
    assert [row.label for row in worth_rows(found)][:3] == ["pet bite", "Ann might", "Ann weapon"]
    assert "Leaving one out altogether gives: Ann -10.50, Bo -2.50." in str(found)
    assert {step.parameter for step in worth(party, vary="might").steps} == {"heroes[0].might", "heroes[1].might"}


def test_a_list_has_its_range_and_its_help_names_the_items():
    @rule
    def duel(
        foe_stats: Annotated[list[int], Param(1, 4, help="The foe's speed and skill")] = [1, 4],  # noqa: B006
        gear: tuple[Literal["axe", "bow"], ...] = ("axe",),
    ):
        return foe_stats[0] + 10 * foe_stats[1] + 3 * ("axe" in gear) + 2 * ("bow" in gear)

    assert {(step.label, step.value): step.change for step in worth(duel).steps} == {
        ("foe skill", 3): -10,
        ("axe in gear", False): -3,
        ("bow in gear", True): 2,
        ("foe speed", 2): 1,
    }


def test_a_step_that_fails_or_is_too_large_is_named_and_the_rest_go_on():
    @rule
    def brittle(parts: int = 1, depth: int = 1):
        if depth > 1:
            return sum([choose("Which", [roll("d100"), 0]) * roll("d50") for _ in range(3)])
        return 12 // parts

    found = worth(brittle, limits=Limits(states=200))
    assert changes(found) == {("parts", 1): -6, ("depth", -1): 0}
    assert skipped(found) == {("parts", -1): "failed", ("depth", 1): "large"}
    assert "With parts at 0 the rule fails: test_exact_steps.py" in str(found)


def test_a_fault_of_the_present_rule_is_an_error():
    @rule
    def broken(parts: int = 0):
        return 12 // parts

    @rule
    def wordy(count: int = 1):
        return roll(["hit", "miss"])

    with pytest.raises(PipwiseError, match="ZeroDivisionError"):
        worth(broken)
    with pytest.raises(PipwiseError, match="no score"):
        worth(wordy)


def test_a_low_score_and_a_goal():
    @rule(minimize=True)
    def golf(wind: int = 2, club: int = 1):
        return roll("d6") + 3 * wind - club

    found = worth(golf)
    assert [(round(step.change, 9), step.verdict) for step in found.steps[:2]] == [(3, "worse"), (-3, "better")]
    assert "-1 wind (-3.000) is worth the same as 3 club." in str(found)
    aimed = worth(golf, goal="outcome >= 10")
    assert changes(aimed) == pytest.approx(
        {("wind", 1): 0.5, ("wind", -1): -1 / 3, ("club", 1): -1 / 6, ("club", -1): 1 / 6}
    )
    assert aimed.steps[0].verdict == "better"


def test_a_policy_is_kept_and_its_argument_steps():
    def keeper(prompt, options, face, least=3):
        return "keep" if face >= least else "again"

    @rule
    def again(bonus: int = 0):
        face = roll("d6")
        return bonus + (roll("d6") if choose("Again?", ["keep", "again"]) == "again" else face)

    def mean(least):
        return sum(face if face >= least else 3.5 for face in range(1, 7)) / 6

    found = worth(again, {"least": 4}, policy=keeper)
    expected = {("bonus", 1): 1, ("bonus", -1): -1, ("least", 1): mean(5) - mean(4), ("least", -1): mean(3) - mean(4)}
    assert changes(found) == pytest.approx(expected)
    assert "The policy's least is best left at 4" in str(found)
    assert not found.rates


def test_each_side_has_its_change():
    @rule(sides="players")
    def raffle(players: int = 3, last_tickets: int = 1, prize: int = 0):
        winner = roll([*range(players), *[players - 1] * (last_tickets - 1)])
        return [(side == winner) + prize * (side == 1) for side in range(players)]

    found = worth(raffle)
    by_step = {(step.parameter, step.step): step.changes for step in found.steps}
    assert by_step["last_tickets", 1] == pytest.approx((-1 / 12, -1 / 12, 1 / 6))
    assert by_step["players", -1] == pytest.approx((1 / 6, 1 / 6))
    assert by_step["prize", 1] == pytest.approx((0, 1, 0))
    assert "whatever is tried" not in str(found)
    assert "changes the number of sides" in found.notes[0]
    assert not found.rates


def test_a_step_that_changes_what_is_measured_is_not_ranked():
    @rule(score=lambda hits, need: hits >= need if need else hits)
    def volley(dice: int = 4, need: Annotated[int, Param(0, 9)] = 0):
        return sum([roll([0, 1]) for _ in range(dice)])

    found = worth(volley)
    assert [(step.parameter, step.is_ranked) for step in found.steps][-1] == ("need", False)
    assert found.steps[-1].score == pytest.approx(15 / 16)
    assert [row.parameter for row in worth_rows(found)] == ["dice"]
    assert "+1 need changes what the score measures, so it is not ranked." in str(found)
    assert not found.rates


@pytest.mark.parametrize("tolerance", [None, 0.2])
def test_with_secrets_a_change_inside_the_bound_is_not_nothing(tolerance):
    @rule
    def bluff(bet: int = 2, gift: float = 0.001):
        is_high = roll([False, True], seen_by=0)
        if choose("Bet?", ["check", "bet"]) == "check":
            return gift + (1 if is_high else -1)
        if choose("Call?", ["fold", "call"], by=1) == "fold":
            return gift + 1
        return gift + (1 + bet if is_high else -1 - bet)

    def value(bet):
        return bet / (2 + bet)

    expected = {("bet", 1): value(3) - value(2), ("bet", -1): value(1) - value(2)}
    found = worth(bluff, tolerance=tolerance)
    for step in found.steps:
        assert abs(step.change - expected.get((step.parameter, step.step), step.step)) <= step.error + 1e-12
        assert step.verdict != "nothing"
