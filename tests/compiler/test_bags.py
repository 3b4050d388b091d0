"""Lists whose order does not matter are sorted, and no others."""

import os
import random
import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import NamedTuple

import pytest
from replay import best_score

from pipwise import choose, keeps, load, play, pool, roll, rule, say, solve, strategy_card, strategy_tables
from pipwise.explore import route

SEEDS = range(*map(int, os.environ.get("PIPWISE_SEEDS", "0:80").split(":")))

HEAD = """\
from collections import Counter

from pipwise import choose, draw, keeps, pool, roll, rule, without

def twos(dice):
    counts = Counter(dice)
    return counts[2] + len(dice)

def first(dice):
    return dice[0] if dice else 0

def grow(dice):
    dice.append(0)
    return 1

def highs(dice):
    found = 0
    for die in dice:
        if die > 1:
            found += 1
    return found

POINTS = dict(zip(range(-40, 40), [5, 0, 7, 2, 3] * 16))
SHARES = {face: (0.1, 1e16, -1e16, 0.3)[face % 4] for face in POINTS}

def points(dice):
    return sum(POINTS[die] for die in dice) + sum(min(die, 2) for die in dice)

def shares(dice):
    return int(10 * sum(SHARES[die] for die in dice)) % 7

def tallied(dice):
    found = 0
    for die in dice:
        found += POINTS[die]
    return found

def same(dice):
    return dice

@rule
def inner(dice):
    roll("d2")
    return first(dice)

@rule
def top():
    x, y, z, t, n = [3, 1], [2, 0], [1], (2, 1), 0
    box, k = [[]], 0
"""
FORMS = {
    "v": ["x", "x", "y", "y", "z"],
    "die": ["roll([0, 2])", "roll((3, 1))", 'choose("Face", (2, 0))'],
    "list": [
        *("<v>", "<v> + <v>", "[*<v>, 2]", "list(t)", "sorted(<v>)", "<v>[:]", "<v>.copy()", "<v>[::-1]", "same(<v>)"),
        *("[d for d in <v> if d]", "[3 - d for d in <v>]", "[d + first(<v>) for d in <v>]", "(<v> or <v>)"),
        *("list(without(<v> + [1], [1]))", "list(Counter(<v>).elements())", "(<v> if n % 2 else <v>)", "[2, 1, 2]"),
    ],
    "blind": [
        *("sum(<list>)", "len(<v>)", "<v>.count(2)", "max(<v> + [0])", "(2 in <v>)", "twos(<v>)", "sum(t)"),
        *("sum(d > 1 for d in <v>)", "len(set(<v>))", "len(keeps(<v>))", "first(sorted(<list>))", "(not <v>)"),
        *("points(<v>)", "tallied(<v>)", "sum(POINTS[d] // 2 for d in <v>)", "any(str(d) == '2' for d in <v>)"),
        *(
            "shares(<v>)",
            "int(10 * sum(SHARES[d] for d in <v>)) % 7",
            "len(str(max([(1, True, 1.0)[d % 3] for d in <v> + [0]])))",
        ),
    ],
    "seeing": [
        *("first(<list>)", "first(<v>)", "t[0]", "(<v> < <v>)", "(<v> + [2]).index(2)", "first(box[0])", "grow(<v>)"),
        *("max([*<v>, 0], key=bool)", "sum(i * d for i, d in enumerate(<v>))", "next(iter(Counter(<v>)), 0)"),
        *(
            "first([d for d, _ in Counter(<v>).most_common()])",
            "ord(f'{<v>}'[1])",
            "(<v>.pop() if all([x, y, z]) else 0)",
        ),
    ],
    "n": ["<blind>", "<blind>", "<blind>", "<seeing>"],
    "step": [
        *("<v> = <list>", "<v> = <list>", "<v> += <list>[:2]", "<v> += t", "<v>.extend(t)", "x.extend(y)", "y += z"),
        *("x, y = y, x", "x, z = z, []", "<v>.sort()", "<v>.reverse()", "<v>.insert(0, 3)", "<v>.append(1)"),
        *("t = tuple(<v>) + t", "box[0] = <v>", "box = [<v>]", "n = 3 * n + <n>", "if <n> % 2: <v> = <list>"),
        *("for d in <v>: n = 2 * n + d", "if 2 in x: x.remove(2)", "for e in <v>: k += e * e", "n += highs(<v>)"),
        *("for e in <v>: k += e > k", "for f in <v>: k -= f == 2", "for g in <v> + [0]: k += 1\nn += g"),
    ],
    "pause": [
        *("<v>.append(<die>)", "<v> = [<die>] + <v>", "t += (<die>,)", "n += <die>", "n += inner(<v>)"),
        *("n += roll(set(<v> + [0]))", "n += draw(1, <v> + [0])[0]", "<v> = [<die> for _ in range(2)]"),
        *("for d in <v>:\n    n = 2 * n + d\n    if n % 3 == 0 and <die>: break\n    if n > 9: break\n    <step>",),
        *("for i, d in enumerate(<v>):\n    if i > 1: break\n    n += d * <die>\n    <step>",),
    ],
}


def source_for(seed):
    rng = random.Random(seed)

    def fill(text):
        return re.sub(r"<(\w+)>", lambda found: fill(rng.choice(FORMS[found[1]])), text)

    lines = [*["<step>"] * rng.randint(1, 5), *["<pause>"] * 3]
    rng.shuffle(lines)
    body = fill("\n".join([*lines, "return n + 5 * k + 7 * <n> + 31 * <n>"]))
    return HEAD + "".join(f"    {line}\n" for line in body.splitlines())


@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_rule_of_lists_solves_as_it_plays(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(route, "LARGE", 10**9 if seed % 12 else 2)
    for attempt in range(20):
        (file := tmp_path / f"lists_{attempt}.py").write_text(source_for(f"{seed}/{attempt}"))
        top = load(f"{file}:top")
        try:
            expected = best_score(top)
        except (IndexError, UnboundLocalError):
            continue
        assert solve(top, exact=True).score == expected
        play(top, seed=seed)  # fails if the strategy loses track of the real play
        return
    raise AssertionError("the generator gives no rule that works")


def most_alike(dice):
    return max(dice.count(face) for face in range(1, 7))


@rule
def yahtzee_by_list():
    dice = []
    for throw in range(3):
        while len(dice) < 5:
            dice.append(roll("d6"))
        if throw < 2:
            dice = list(choose("Keep", keeps(dice)))
    return most_alike(dice) == 5


def test_a_list_that_is_rolled_die_by_die_has_the_states_of_a_pool():
    result = solve(yahtzee_by_list, exact=True)
    assert result.score == Fraction(347897, 7558272)
    assert result.states < 6**5 / 5


def test_a_log_of_results_that_is_only_added_up():
    @rule
    def logged():
        log = []
        for _ in range(40):
            log.append(roll("d6") > 4)
        return sum(log)

    assert solve(logged, exact=True).score == Fraction(40, 3)


WORTHS = {"ace": 11, "king": 10, "two": 2}


def worth_by_sum(hand):
    return sum(WORTHS[card] for card in hand)


def worth_by_loop(hand):
    total = 0
    for card in hand:
        total += WORTHS[card]
    return total


@pytest.mark.parametrize("worth", [worth_by_sum, worth_by_loop])
def test_a_hand_that_is_only_looked_up_and_added(worth):
    @rule
    def dealt():
        hand = []
        for _ in range(12):
            hand.append(roll(["ace", "king", "two"]))
        return worth(hand) + sum(len(card) for card in hand)

    result = solve(dealt, exact=True)
    assert result.score == 12 * Fraction(23 + 10, 3)
    assert result.states < 1000


def test_a_table_that_comes_to_hold_floats_is_looked_at_again(monkeypatch):
    @rule
    def dealt():
        hand = [roll(["ace", "two"]), roll(["ace", "king"]), roll(["king", "two"])]
        roll("d2")
        return worth_by_sum(hand)

    assert solve(dealt, exact=True).score == best_score(dealt)
    monkeypatch.setitem(globals(), "WORTHS", {"ace": 1e16, "king": -1e16, "two": 1.0})
    assert solve(dealt, exact=True).score == best_score(dealt)


class Card(NamedTuple):
    rank: int
    suit: str


@dataclass(frozen=True)
class Loot:
    rank: int
    suit: str


def ranks_of(hand):
    return sum(card.rank for card in hand)


@pytest.mark.parametrize("path", ["python", "heap"])
@pytest.mark.parametrize("kind", [Card, Loot])
def test_a_hand_of_records_is_sorted(kind, path, on_path):
    on_path(path)

    @rule
    def dealt():
        hand = []
        for _ in range(12):
            hand.append(roll([kind(1, "a"), kind(2, "b"), kind(6, "a")]))
        return ranks_of(hand) + sum(card.suit == "b" for card in hand) + roll(hand).rank

    result = solve(dealt, exact=True)
    assert result.score == 12 * 3 + 4 + 3
    assert result.states < 1000
    play(dealt, seed=1)


@pytest.mark.parametrize("kind", [Card, Loot])
def test_records_that_hold_floats_keep_their_order(kind):
    @rule
    def dealt():
        hand = [roll([kind(1e16, "a"), kind(-1e16, "a"), kind(1.0, "a")]) for _ in range(3)]
        roll("d2")
        return ranks_of(hand) == 1

    assert solve(dealt, exact=True).score == best_score(dealt)


@pytest.mark.parametrize("path", ["python", "native", "heap"])
def test_a_search_that_stops_early_meets_no_error_that_play_does_not(path, on_path):
    @rule
    def searching():
        hand, asked = ["king", roll(["jack", "two"])], []
        die = roll("d2")
        found = any(WORTHS[card] for card in hand)
        return die + found + any(asked.append(face) or face for face in [0, 1, 0]) + len(asked)

    on_path(path)
    assert solve(searching, exact=True).score == 1.5 + 1 + 1 + 2


def has_a_strong_one(bag):
    return any(item.rank > 1 for item in bag)


@pytest.mark.parametrize("path", ["python", "heap"])
def test_a_search_of_records_meets_no_error_that_play_does_not(path, on_path):
    @rule
    def searching():
        own = [Loot(roll("d2") + 1, "a"), Card(None, "b")]
        passed = [Loot(2, "a"), Card(None, "b")]
        return roll("d2") + any(item.rank > 1 for item in own) + has_a_strong_one(passed)

    on_path(path)
    assert solve(searching, exact=True).score == 3.5


def test_a_search_beside_a_sorted_list_still_stops_early():
    @rule
    def searching():
        dice, deck = [roll("d2"), roll("d2")], iter([1, 2, 3, 4, 5])
        roll("d2")
        return sum(dice) + any(card % 2 == 0 for card in deck) + sum(deck) + any(n % 7 == 6 for n in count())

    assert solve(searching, exact=True).score == 3 + 1 + 12 + 1


def highest_rank(hand):
    return max(card.rank for card in hand)


def test_equal_items_of_two_types_keep_their_places():
    @rule
    def tying():
        hand, bag = [Card(1, "b"), Card(True, roll(["a", "c"]))], [0, True]
        bag = [roll([1, 2]) if die == 0 else die for die in bag]
        bag.remove(1)
        return len(str(highest_rank(hand))) + 10 * sum(len(str(each)) for each in bag)

    assert solve(tying, exact=True).score == best_score(tying)


def test_a_log_that_is_only_narrated_is_no_part_of_a_state():
    @rule
    def logged():
        log, total = [], 0
        for _ in range(30):
            log.append(die := roll("d6"))
            total += die == 6
        say(f"The rolls were {log}.")
        return total

    result = solve(logged, exact=True)
    assert (result.score, result.states < 600) == (5, True)


def test_a_loop_that_only_counts():
    @rule
    def successes():
        dice, hits = [roll("d6") for _ in range(8)], 0
        for die in dice:
            if die >= 5:
                hits += 1
        return hits

    result = solve(successes, exact=True)
    assert result.score == Fraction(8, 3)
    assert result.states < 6**8 / 100


def test_floats_keep_their_order_since_sums_round():
    @rule
    def tenths():
        parts = [0.3, 0.2, 0.1]
        roll("d2")
        return sum(parts) == sum([0.3, 0.2, 0.1])

    assert solve(tenths).score == 1


@rule
def first_or_sum():
    dice = [roll("d3"), roll("d3")]
    return sum(dice) if choose("Take", ["sum", "five"]) == "sum" else 5


def test_a_policy_sees_the_real_order():
    def by_the_first(prompt, options, dice):
        return "sum" if dice[0] == 3 else "five"

    assert solve(first_or_sum, exact=True, policy=by_the_first).score == 5


def test_a_card_does_not_name_places_in_a_sorted_list():
    @rule
    def median():
        dice = [roll("d4") for _ in range(3)]
        if choose("Take", ["median", "three"]) == "three":
            return 2.5
        dice.sort()
        return dice[1]

    card = strategy_card(median, lines=2)
    assert card.score == pytest.approx(float(best_score(median)))
    assert "showing 3 or more" in card.lines[0].text


def test_a_table_shows_each_handful_once():
    @rule
    def two_throws():
        kept = choose("First", keeps(pool(2, "d3")))
        dice = kept + pool(2 - len(kept), "d3")
        return sum(choose("Second", keeps(dice)))

    second = strategy_tables(two_throws, choice="Second").choices[0]
    assert len(second.situations) == 6
