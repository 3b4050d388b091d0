"""Cards of good play. Each expected score is worked out by hand, or by solving the rule for the card's words."""

import json
from dataclasses import dataclass

import pytest

import pipwise
from pipwise import PipwiseError, choose, pool, reveal, roll, rule, score
from pipwise.strategy import sampled_search, samples
from pipwise.strategy.conditions import conditions_on
from pipwise.strategy.lines import Line


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(sampled_search, "WORK", 3000)


def card_of(target, policy="good", **more):
    return pipwise.strategy_card(target, policy=policy, plays=3000, seed=1, **more)


def is_near(card, truth):
    """Within twice the interval's reach, which a sound sample misses once in ten thousand times."""
    return abs(card.score - truth) <= card.interval[1] - card.interval[0]


@dataclass
class Foe:
    name: str
    hp: int


@rule
def strike() -> bool:
    foes = [Foe("Orc", roll("d6")), Foe("Rat", roll("d6")), Foe("Bat", roll("d6"))]
    target = choose("Target", foes)
    return roll("d6") >= target.hp


@rule(minimize=True)
def toll():
    die = roll("d6")
    return roll("d6") if choose(f"Reroll the {die}?", ["no", "yes"]) == "yes" else die


@rule
def rivals():
    mine, yours = roll("d6"), roll("d6")
    if choose("Reroll", ["no", "yes"], by=1) == "yes":
        yours = roll("d6")
    return mine - yours


@rule
def pennies():
    mine, yours = reveal("Show", ["heads", "tails"], ["heads", "tails"])
    return 1 if mine == yours else -1


@rule
def dawdle():
    while choose("Go?", ["wait", "go"]) == "wait":
        roll("d2")
    return roll("d6")


@rule
def market():
    stock, sold = {"a.b": roll("d4"), "c": roll("d4"), "d": roll("d4")}, {}
    for _ in range(2):
        good = choose("Sell", sorted(stock))
        score(stock[good])
        sold[good] = stock[good]
        stock[good] = 0
    hand, foes = pool(3), [Foe("Orc", roll("d4")), Foe("Rat", 2)]
    kept = choose("Keep", [hand[:1], hand[1:], ()])
    bid = choose("Bid", range(1, 5))
    return sum(kept) + len(hand) + len(sold) - abs(bid - foes[0].hp) + (bid > len(kept))


def test_a_target_is_picked_by_its_field(unsolved):
    card = card_of(strike)
    assert [line.text for line in card.lines] == ["Always: the option with the lowest hp"]
    assert is_near(card, 1 - sum(face**3 for face in range(6)) / 6**4)
    assert (card.best, card.loss, card.error) == (None, None, None)
    assert "not of best play" in card._report()


class Twin:
    def __init__(self, power):
        self.power, self.twin = power, self


@rule
def twins():
    both = [Twin(roll("d6")), Twin(roll("d6"))]
    return choose("Send", both).power


def test_objects_may_refer_to_each_other(unsolved):
    card = card_of(twins)
    assert [line.action for line in card.lines] == ["the option with the highest power"]
    assert is_near(card, 161 / 36)


def test_the_score_is_that_of_the_printed_words(unsolved):
    card = card_of(toll)
    assert {line.prompt for line in card.lines} == {"Reroll the ...?"}

    def taken(die):
        for line in card.lines:
            tests = [each.replace(" is ", " == ") for each in line.conditions]
            tests = [each.replace("==", ">=") if "more" in each else each for each in tests]
            tests = [each.replace("==", "<=") if "less" in each else each for each in tests]
            if all(eval(each.partition(" or ")[0], {"die": die}) for each in tests):
                return line.action

    assert [taken(die) for die in range(1, 7)] == ["no"] * 3 + ["yes"] * 3
    assert is_near(card, (1 + 2 + 3 + 3 * 3.5) / 6)


def test_side_1_plays_for_the_lowest_score(unsolved):
    card = card_of(rivals, "1:good")
    assert card.side == 1
    assert is_near(card, 3.5 - 4.25)


def test_a_side_without_choices_gets_no_lines(unsolved):
    card = card_of(rivals)
    assert not card.lines
    assert "no choice for side 0" in card._report()


def test_a_secret_pick_is_mixed(unsolved):
    card = card_of(pennies)
    assert "at random" in card.lines[-1].text
    assert "does not know the card" in card._report()


def test_a_card_that_never_ends_is_not_given(unsolved):
    card = card_of(dawdle)
    assert [line.action for line in card.lines] != ["wait"]
    assert is_near(card, 3.5)


def test_it_says_so_if_no_card_ends(unsolved, monkeypatch):
    def waiting(self):
        return [Line((), next(each for each in self._actions if each.text == "wait"))]

    monkeypatch.setattr(samples.Fitter, "last_lines", waiting)
    monkeypatch.setattr(samples.Fitter, "at_random", lambda self: waiting(self)[0])
    with pytest.raises(PipwiseError, match="came to an end"):
        card_of(dawdle, lines=1)


def test_a_seed_repeats(unsolved):
    assert card_of(toll)._report() == card_of(toll)._report()


def test_conditions_and_actions_mean_in_play_what_they_were_fitted_as(unsolved, monkeypatch):
    fitter, rankings, scenes, told = samples.Fitter, samples.rankings, [], set()

    def noting(situations, given, regrets):
        scenes[:] = given[:25]
        return rankings(situations, given, regrets)

    def checking(costs, quantities, visits, strict):
        for quantity in quantities:
            told.add(quantity.name)
            for each in conditions_on(quantity, list(range(len(quantity.column.values)))[:6]):
                assert list(map(each.is_met, scenes)) == each.holds(slice(len(scenes))).tolist(), str(each)
        for action in filter(lambda each: each.pick, costs.actions):
            told.add(action.text)
            assert list(map(action.pick_in, scenes)) == action.picks[: len(scenes)].tolist(), action.text
        return fitter(costs, quantities, visits, strict)

    monkeypatch.setattr(samples, "rankings", noting)
    monkeypatch.setattr(samples, "Fitter", checking)
    card_of(market)
    assert {"the option with the highest value in stock", "the total hp in foes", "the total of hand"} <= told
    assert "good" not in told


def test_a_small_rule_gets_the_exact_card():
    card = card_of(toll)
    assert card.score == pytest.approx(2.75)
    assert card.interval is None
    assert "small enough to solve" in card._report()


def test_the_command(strategy, unsolved):
    found = json.loads(strategy(":second_chance --policy good --plays 3000 --seed 1 --json"))
    assert (found["play"], found["seed"], found["best"]) == ("good", 1, None)
    assert abs(found["score"] - 4.25) < found["interval"][1] - found["interval"][0]


@pytest.mark.parametrize("flags", ["--where die=1", "--all", "--plot map.png"])
def test_tables_need_exact_values(strategy, flags):
    assert "need exact values" in strategy(f":second_chance --policy good {flags}", 2)


def test_so_they_do_in_python():
    with pytest.raises(PipwiseError, match="need exact values"):
        pipwise.strategy_tables(toll, policy="good")
