"""Where best play changes, against small games that are worked out here."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import product

import pytest

from pipwise import choose, compare, reveal, roll, rule, show
from pipwise.comparisons import playbooks

TWO_DICE = {total: (6 - abs(7 - total)) / 36 for total in range(2, 13)}


def told(comparison):
    return " ".join(str(comparison).split())


class Fight:
    """Slay's fight with its default stats. A situation is (health, foe_health, effort, hit, hit_with_effort)."""

    def __init__(self, bank_on_hit, habit=None):
        self.bank_on_hit, self.habit = bank_on_hit, habit
        self.value = cache(self._value)

    def rolls(self, health, foe):
        for (white, chance), effort in product(TWO_DICE.items(), range(1, 7)):
            yield (health, foe, effort, white >= 8, white + effort >= 8), chance / 6

    def after(self, situation, option):
        """The next states with their chances."""
        health, foe, effort, hit, hit_with_effort = situation
        foe -= 4 * (hit if option == "bank" else hit_with_effort)
        if foe <= 0:
            return [((health, foe), 1)]
        defence = 5 + effort * (option == "bank")
        struck = sum(chance for total, chance in TWO_DICE.items() if total >= defence)
        return [((health - 6, foe), struck), ((health, foe), 1 - struck)]

    def options(self, situation):
        if situation[3] and not self.bank_on_hit:
            return ["attack"]
        return self.habit.best(situation) if self.habit else ["bank", "attack"]

    def worth(self, situation, option, own=None):
        here = situation[:2]
        return sum(
            p * (own if own is not None and to == here else self.value(*to)) for to, p in self.after(situation, option)
        )

    def _value(self, health, foe):
        if foe <= 0 or health <= 0:
            return float(health > 0)
        guess = 0.0
        for _ in range(40):
            guess = sum(p * max(self.worth(s, o, guess) for o in self.options(s)) for s, p in self.rolls(health, foe))
        return guess

    def best(self, situation):
        worths = {option: self.worth(situation, option) for option in self.options(situation)}
        return [option for option in worths if worths[option] > max(worths.values()) - 1e-10]

    def visits(self):
        arrivals, found = defaultdict(float, {(10, 12): 1.0}), defaultdict(float)
        for here in product((10, 4), (12, 8, 4)):
            ways = [(s, p, self.after(s, self.best(s)[0])) for s, p in self.rolls(*here)]
            turns = arrivals[here] / (1 - sum(p * q for _, p, after in ways for to, q in after if to == here))
            for situation, p, after in ways:
                found[situation] += turns * p * (len(self.options(situation)) > 1)
                for to, q in after:
                    arrivals[to] += turns * p * q * (to != here)
        return {situation: visits for situation, visits in found.items() if visits}


def test_slay_agrees_with_a_solver_of_its_own():
    old, new = Fight(True), Fight(False)
    found = compare("slay.fight", ("slay.fight", {"bank_on_hit": False}))
    first, later = found.versions
    assert (first.score, later.score) == pytest.approx((old.value(10, 12), new.value(10, 12)))
    assert later.difference == pytest.approx(new.value(10, 12) - old.value(10, 12))
    expected = {s: visits for s, visits in new.visits().items() if not set(old.best(s)) & set(new.best(s))}
    names = ("health", "foe_health", "effort", "hit", "hit_with_effort")
    changes = {tuple(each.variables[name] for name in names): each for each in later.changes}
    assert {s: each.visits for s, each in changes.items()} == pytest.approx(expected)
    assert [each.visits for each in later.changes] == pytest.approx(sorted(expected.values(), reverse=True))
    for s, each in changes.items():
        assert ([*each.before], [*each.after]) == (old.best(s), new.best(s))
        assert each.cost == pytest.approx(new.worth(s, new.best(s)[0]) - new.worth(s, old.best(s)[0]))
    assert f"B scores {Fight(False, old).value(10, 12):.2%} and not 22.87%" in told(found)
    assert f"{15 / 36:.2%} of those in A have no match in B" in told(found)
    assert later.pace.choices.mean == pytest.approx(sum(new.visits().values()))


@rule
def offer(sure: int = 3, backwards: bool = False, extra: int = 0):
    """Keep a die, or take a sure amount."""
    die = roll("d10")
    options = ["keep", "swap"] + ["cheat"] * bool(extra)
    pick = choose("Deal", options[::-1] if backwards else options)
    return {"keep": die, "swap": sure, "cheat": extra}[pick]


def dice_of(version, name="die"):
    return sorted(each.variables[name] for each in version.changes)


def test_a_tie_on_either_side_is_no_change():
    _, later, reordered = compare(offer, {"sure": 7}, {"backwards": True}).versions
    assert dice_of(later) == [4, 5, 6]
    assert {each.variables["die"]: each.cost for each in later.changes} == {4: 3, 5: 2, 6: 1}
    assert reordered.changes == []


def test_changes_are_summed_up_with_what_the_habit_costs():
    text = told(compare(offer, {"sure": 7}))
    assert "0.3 keep swap 2 die is 4 to 6" in text
    best, habit = sum(max(die, 7) for die in range(1, 11)) / 10, (3 * 7 + sum(range(4, 11))) / 10
    assert f"B scores {habit:g} and not {best:g}, so the old habits cost 0.6" in text


def test_an_option_of_only_one_version():
    added = compare(offer, {"extra": 5})
    assert dice_of(added.versions[1]) == [1, 2, 3, 4]
    assert 'Only B offers "cheat"' in told(added)
    dropped = compare((offer, {"extra": 5}), offer)
    assert [each.cost for each in dropped.versions[1].changes] == [None] * 4
    assert "A's pick is not on offer" in told(dropped)


@rule
def renamed():
    pips = roll("d10")
    return pips if choose("Take it?", ["keep", "swap"]) == "keep" else 7


@rule
def with_a_bonus():
    die, bonus = roll("d10"), roll([0, 4])
    return die if choose("Deal", ["keep", "swap"]) == "keep" else 3 + bonus


def test_a_variable_and_a_prompt_that_are_renamed():
    found = compare(offer, renamed)
    assert dice_of(found.versions[1], "pips") == [4, 5, 6]
    assert "A's die is taken to be B's pips" in told(found)
    assert 'In A it is "Deal"' in told(found)


def test_a_variable_that_is_added_or_removed():
    added = compare(offer, with_a_bonus).versions[1]
    assert sorted((each.variables["die"], each.variables["bonus"]) for each in added.changes) == [
        (4, 4),
        (5, 4),
        (6, 4),
    ]
    removed = compare(with_a_bonus, offer)
    assert removed.versions[1].changes == []
    assert "30.00% of those in B cannot be judged" in told(removed)


@rule
def two_dice():
    red, blue = roll("d4"), roll("d4")
    return red if choose("Which", ["first", "second"]) == "first" else blue


@rule
def two_other_dice():
    zed, ace = roll("d4"), roll("d4")
    return zed if choose("Which", ["first", "second"]) == "first" else ace


def test_names_that_could_be_paired_either_way_are_not_guessed():
    found = compare(two_dice, two_other_dice)
    assert found.versions[1].changes == []
    assert "is taken to be" not in told(found)
    assert "75.00% of those in B cannot be judged" in told(found)


@dataclass
class Foe:
    name: str
    prize: int


@rule
def hunt(rat: int = 2):
    foes, die = [Foe("Rat", rat), Foe("Troll", 10)], roll("d6")
    foe = choose("Target", foes)
    return foe.prize * (die > 4 or foe is foes[0]) + len(foes)


def test_records_are_matched_by_name_though_their_stats_differ():
    later = compare(hunt, {"rat": 11}).versions[1]
    assert [(each.before, each.after, each.cost) for each in later.changes] == [({"Troll": 1}, {"Rat": 1}, 1)] * 2
    assert dice_of(later) == [5, 6]


def test_a_choice_that_only_one_version_has():
    assert '"Deal" comes up only in A, once a play' in told(compare(offer, two_dice))
    assert "No situation that best play meets in B can be matched" in told(compare(offer, two_dice))


def test_a_large_rule_says_that_it_was_read_in_part(monkeypatch):
    monkeypatch.setattr(playbooks, "_FEWEST", 5)
    monkeypatch.setattr(playbooks, "_MOST", 5)
    text = told(compare(offer, {"sure": 7}))
    assert "Only the likeliest situations were read" in text
    assert "Of the choices made in B, 50.00% can be matched" in text
    assert "comes up" not in text


@rule
def pennies(heads: int = 1, twice: bool = False, backwards: bool = False):
    options = ["heads", "tails"] + ["tails again"] * twice
    mine, theirs = reveal("Coin", options[::-1] if backwards else options, ["heads", "tails"])
    return (heads if theirs == "heads" else 1) * mine.startswith(theirs)


def test_a_mix_changes_and_the_old_one_is_exploited():
    """Each side picks heads 1 time in 4, for a value of 3/4. An even mix gets 1/2, or gives away 3/2."""
    changes = {each.side: each for each in compare(pennies, {"heads": 3}).versions[1].changes}
    assert [changes[side].after["heads"] for side in (0, 1)] == pytest.approx([1 / 4, 1 / 4])
    assert [changes[side].cost for side in (0, 1)] == pytest.approx([1 / 4, 3 / 4])
    assert all(each.is_certain for each in changes.values())


def test_another_mix_that_is_as_good_is_no_change():
    found = compare((pennies, {"twice": True}), {"backwards": True})
    assert found.versions[1].changes == []


@rule
def bluff(bet: int = 1):
    is_high = roll([False, True], seen_by=0)
    if choose("Open", ["check", "bet"]) == "bet":
        if choose("Answer", ["fold", "call"], by=1) == "fold":
            return 1
        show(is_high)
        return (1 + bet) * (1 if is_high else -1)
    show(is_high)
    return 1 if is_high else -1


def test_secrets_go_by_what_the_side_knows():
    """A low card bluffs bet / (bet + 2) of the time, and a bet is called 2 / (bet + 2) of the time."""
    changes = {each.prompt: each for each in compare(bluff, {"bet": 2}).versions[1].changes}
    assert changes["Open"].variables["is_high"] is False
    assert (changes["Open"].before["bet"], changes["Open"].after["bet"]) == pytest.approx((1 / 3, 1 / 2))
    assert "is_high" not in changes["Answer"].variables
    assert (changes["Answer"].before["call"], changes["Answer"].after["call"]) == pytest.approx((2 / 3, 1 / 2))
    assert changes["Answer"].visits == pytest.approx(3 / 4)
    assert [(each.is_certain, each.cost) for each in changes.values()] == [(False, None)] * 2


@rule(sides=3)
def share(prize: int = 1):
    return [0, 3, 2] if choose("Split", ["left", "right"], by=2) == "left" else [4, 0, prize]


def test_several_sides_each_have_a_score_and_a_cost_of_their_own():
    found = compare(share, {"prize": 5}, {"prize": 2})
    assert [each.scores for each in found.versions] == [(0, 3, 2), (4, 0, 5), (2, 1.5, 2)]
    assert [(each.side, each.cost) for each in found.versions[1].changes] == [(2, 3)]
    assert found.versions[2].changes == []
    assert "side 1 B 0 -3" in told(found)


@rule(minimize=True)
def toll(flat: int = 2):
    die = roll("d6")
    return die if choose("Pay", ["die", "flat"]) == "die" else flat


def test_a_score_that_is_wanted_low():
    found = compare(toll, {"flat": 5})
    assert {each.variables["die"]: each.cost for each in found.versions[1].changes} == {3: 2, 4: 1}
    assert "higher than A, and the player wants it low" in told(found)
    assert "only in A is a low score wanted" in told(compare(toll, offer))
