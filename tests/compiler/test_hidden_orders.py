"""A dict's order, or the value of an argument, can show in ways that no loop over it gives away."""

from collections import OrderedDict, defaultdict

import pytest
from replay import best_score

from pipwise import PipwiseError, roll, rule, solve


def attempt(action):
    try:
        return action()
    except ZeroDivisionError:
        return 7


def divide(counts, into):
    for key, count in counts.items():
        into[key] = 6 // count


def caught_outside_an_inner_function(counts):
    shares = {}

    def fill():
        divide(counts, shares)

    attempt(fill)
    return len(shares)


def caught_outside_a_lambda(counts):
    return attempt(lambda: any(6 // count > 1 for count in counts.values()))


def caught_outside_a_generator(counts):
    later = (any(6 // count > 1 for count in counts.values()) for _ in "x")
    try:
        return next(later)
    except ZeroDivisionError:
        return 7


def seated_by_a_factory(counts):
    seats = defaultdict(lambda: len(seats))
    for key in counts:
        seats[key] += 1
    return seats[1]


def joined_to_an_ordered_dict(counts):
    return OrderedDict() | counts == OrderedDict({2: 0, 1: 1})


def joined_by_an_ordered_dict(counts):
    return counts | OrderedDict() == OrderedDict({2: 0, 1: 1})


@pytest.mark.parametrize(
    "look",
    [
        caught_outside_an_inner_function,
        caught_outside_a_lambda,
        caught_outside_a_generator,
        seated_by_a_factory,
        joined_to_an_ordered_dict,
        joined_by_an_ordered_dict,
    ],
)
def test_the_order_is_kept(look, monkeypatch):
    monkeypatch.setitem(globals(), "LOOK", look)
    assert solve(looked_at, exact=True).score == best_score(looked_at)


LOOK = len


@rule
def looked_at():
    counts = {2: 0, 1: 1}
    die = roll("d2")
    return 10 * LOOK(counts) + die


def weighted(dice, bonus, note):
    return sum(note(die) * bonus for die in dice)


def pips(dice, bonus):
    return sum(die + bonus for die in dice if die > 6)


def test_an_argument_of_a_sum_keeps_the_value_that_it_had():
    @rule
    def noted():
        dice, bonus = [10], roll("d2")

        def note(die):
            nonlocal bonus
            bonus += 1
            return die

        return weighted(dice, bonus, note)

    assert solve(noted).score == 15


def test_an_argument_of_a_sum_must_have_a_value():
    @rule
    def forgetful():
        dice = [roll("d2")]
        if dice[0] > 1:
            bonus = 1
        return pips(dice, bonus)

    with pytest.raises(PipwiseError, match="bonus"):
        solve(forgetful)
