"""What a side knows, and what a policy may read."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import pytest
from secret_oracle import Game, sequence_form_value
from secret_rules import kuhn

from pipwise import PipwiseError, choose, pool, roll, rule, show, simulate, solve


@rule
def guessing():
    card = roll("d3", seen_by=1)
    hint = roll([card, card, 0], seen_by=0)
    return choose("Guess", [1, 2, 3]) == card and hint >= 0


def test_a_policy_may_read_what_its_side_has_seen():
    assert solve(guessing, exact=True, policy=lambda prompt, options, hint: hint or 1).score == Fraction(7, 9)


def test_a_policy_that_reads_more_is_refused_even_if_it_makes_no_use_of_it():
    def peeking(prompt, options, card):
        return 1

    with pytest.raises(PipwiseError, match="the policy peeking reads card, which side 0 cannot know") as raised:
        solve(guessing, policy=peeking)
    assert 'choose("Guess"' in str(raised.value)


@rule
def slipping_kuhn(chance):
    """Side 0 says what it means to do, unseen, and a die may put a pick by lot in its place."""
    first = roll("d3", seen_by=0)
    second = roll([card for card in (1, 2, 3) if card != first], seen_by=1)
    acts = ""
    while acts not in ("pp", "bp", "bb", "pbp", "pbb"):
        if len(acts) % 2:
            acts += choose("Pass or bet", "pb", by=1)
            continue
        meant = choose("Pass or bet", "pb", seen_by=[])
        acts += roll([meant] * (2 * chance - 2) + ["p", "b"])
    if acts.endswith("bp"):
        return 1 if acts == "bp" else -1
    return (2 if "b" in acts else 1) * (1 if first > second else -1)


def test_best_play_allows_for_its_slips_and_the_other_side_cannot_tell_them():
    expected = sequence_form_value(Game(slipping_kuhn, {"chance": 2}))
    assert solve(kuhn, policy="sloppy-50").score == pytest.approx(expected, abs=1e-7)


@dataclass
class Player:
    name: str
    card: int

    def __str__(self):
        return self.name


@dataclass
class Bare:
    name: str
    card: int


@rule
def accusing(kind):
    holder = roll([0, 1], seen_by=[])
    players = [kind(name, at == holder) for at, name in enumerate("ab")]
    return bool(choose("Accuse", players).card)


@pytest.mark.parametrize(("kind", "value"), [(Player, 0.5), (Bare, 1)])
def test_a_changeable_object_is_seen_as_it_prints(kind, value):
    assert solve(accusing, {"kind": kind}).score == pytest.approx(value)


@rule
def told_by_order():
    dice = list(pool(2, "d2", seen_by=[]))
    if dice[0] != dice[1] and (coin := roll("d2", seen_by=[])) == 1:
        dice.reverse()
    else:
        coin = 2
    show(dice)
    return choose("The coin", [1, 2]) == coin and sum(dice) > 0


def test_a_list_that_is_shown_keeps_its_order():
    assert solve(told_by_order, exact=True).score == 1


@rule
def shown_only():
    show(first := roll("d6"), to=1)
    return choose("Pick", range(1, 7)) == first


def test_a_rule_that_hides_nothing_is_solved_as_any_other():
    result = solve(shown_only)
    assert (result.score, result.stats.why) == (pytest.approx(1), "the rule is small")


@rule
def seen_by_nobody_known(sides):
    return roll("d6", seen_by=sides)


@rule
def shown_to_nobody_known(sides):
    show(roll("d6", seen_by=0), to=sides)


@pytest.mark.parametrize("game", [seen_by_nobody_known, shown_to_nobody_known], ids=["seen_by", "to"])
@pytest.mark.parametrize(("sides", "named"), [(2, "2"), ([0, -1], "-1"), ("both", "'both'")])
def test_a_side_that_does_not_exist_is_refused_at_its_line(game, sides, named):
    with pytest.raises(PipwiseError, match=f"there is no side {named}") as raised:
        solve(game, {"sides": sides})
    assert "=sides" in str(raised.value).splitlines()[1]


def bonus(size):
    def card():
        return size

    return card


class Hero:
    def __init__(self, power):
        self.power = power

    def attack(self):
        return self.power


@rule
def face_up(cards):
    roll("d2", seen_by=[])
    card = roll(cards)
    return choose("Its worth", [1, 2]) == card()


@pytest.mark.parametrize(
    "cards",
    [
        (bonus(1), bonus(2)),
        (lambda: 1, lambda: 2),
        (Hero(1).attack, Hero(2).attack),
        (partial(abs, 1), partial(abs, 2)),
    ],
    ids=["closures", "lambdas", "methods", "partials"],
)
def test_functions_of_one_name_are_told_apart(cards):
    assert solve(face_up, {"cards": cards}).score == pytest.approx(1)


def test_a_note_says_when_words_hide_a_difference():
    assert 'Things that differ all print as "a"' in solve(accusing, {"kind": Player}).notes[0]
    assert solve(accusing, {"kind": Bare}).notes == []


@pytest.mark.parametrize("run", [solve, partial(simulate, n=10)], ids=["solve", "simulate"])
def test_a_policy_may_not_look_inside_its_options(run):
    assert run(accusing, {"kind": Player}, policy=lambda prompt, options: min(options, key=str)).score < 1
    with pytest.raises(PipwiseError, match="reads a part of an option, which side 0 cannot know"):
        run(accusing, {"kind": Player}, policy=lambda prompt, options: max(options, key=lambda each: each.card))


@rule
def lazily():
    show(die for die in pool(2, "d2", seen_by=0))


def test_a_generator_is_not_shown():
    with pytest.raises(PipwiseError, match="Put list"):
        solve(lazily)


@rule
def dormant(variant=False):
    total = roll("d6", seen_by=0) if variant else 0
    while total < 9:
        total += roll("d6")
    return total


@pytest.mark.parametrize("path", ["native", "heap"])
def test_a_secret_that_play_never_comes_to_costs_nothing(path, on_path):
    on_path(path)
    assert solve(dormant).stats.path == "native"
