"""Python on which the heap's kernels could go wrong. Each rule is marked with its score, or with the error it raises.

The oracle confirms each mark. Each rule is solved first with no audit, which would mend a wrong figure.
"""

import copy
import functools
import itertools
from collections import Counter, OrderedDict, defaultdict, deque
from contextlib import suppress
from dataclasses import astuple, dataclass, field
from fractions import Fraction

import numpy as np
import pytest
from replay import best_score

from pipwise import Limits, PipwiseError, choose, draw, pool, roll, rule, say, score, solve
from pipwise.explore.heap import explorer, loops

BRIEF = Limits(seconds=10)
SOUND, FAULTY = [], []


def scores(right, native=False):
    """With `native`, the rule must also stay on the native path."""

    def mark(function):
        SOUND.append(pytest.param(marked := rule(function), right, native, id=function.__name__))
        return marked

    return mark


def raises(error):
    def mark(function):
        FAULTY.append(pytest.param(marked := rule(function), error, id=function.__name__))
        return marked

    return mark


@rule
def wait():
    """Python explores the first states of any rule. What follows this is left to the kernel."""
    choose("Wait", (0, 1))
    choose("Wait", (0, 1))


@dataclass
class Hero:
    hp: int = 3
    last: int = 0
    items: list = field(default_factory=list)


# Loops through a list that lives outside the rule.

NAMES = ["orc", "imp", "bat"]
WAVES = {"first": [1, 2], "second": [3]}


@scores(Fraction(19, 4), native=True)
def equal_containers():
    wait()
    n = roll("d4")
    held, listed = {2: 1, 1: n}, [1, n]
    keyed = (held == {1: 1, 2: 1}) + (held != {1: 2, 3: 1}) + (held == {1: 3.0, 2: True}) + (held == {1: n})
    return keyed + (listed == [1, 2]) + (listed != (1, n)) + (listed[::-1] == [n, 1]) + ((1, n) != (1, n, 0))


@scores(Fraction(5, 2), native=True)
def short_dicts_and_sorts():
    wait()
    n, held = roll("d2"), {3: 1, True: 2}
    held[n] = 0
    return held.get(1, 9) + (2 in held) + (sorted((n, -1, 2, 0)) == [-1, 0, n, 2])


@scores(Fraction(9, 2), native=True)
def a_global_list_is_numbered_in_a_loop_that_pauses():
    wait()
    total = 0
    for _at, _name in enumerate(NAMES):
        total += roll("d2")
    return total


@rule
def fight(foes):
    total = 0
    for _ in foes:
        total += roll("d2")
    return total


@scores(Fraction(9, 2), native=True)
def a_global_list_is_handed_to_a_rule_that_loops_through_it():
    wait()
    return fight(NAMES)


@scores(Fraction(9, 2), native=True)
def a_list_inside_a_global_is_looped_through():
    wait()
    total = 0
    for foe in WAVES["first"]:
        total += foe * roll("d2")
    return total


@scores(3, native=True)
def an_iterator_goes_through_a_global_list():
    wait()
    return len([name for name in iter(NAMES)])  # noqa: C416


# Iterators of libraries, which are made again for each operation.


@scores(3)
def the_longest_run_is_found_by_groupby():
    wait()
    return max(len(list(run)) for _, run in itertools.groupby([1, 2, 2, 2, 3]))


@scores(112334)
def each_group_of_groupby_is_looped_through():
    wait()
    digits = 0
    for _, run in itertools.groupby([1, 1, 2, 3, 3, 4]):
        for face in run:
            digits = digits * 10 + face
    return digits


@scores(12312312, native=True)
def a_cycle_keeps_its_place():
    wait()
    digits = 0
    for at, face in enumerate(itertools.cycle([1, 2, 3])):
        digits = digits * 10 + face
        if at == 7:
            break
    return digits


@scores(1, native=True)
def an_iterator_that_has_ended_stays_ended():
    wait()
    faces = [1]
    walk = iter(faces)
    total = sum(walk)
    faces.append(2)
    return total + sum(walk)


@scores(10, native=True)
def an_iterator_keeps_its_place_while_its_list_is_too_short():
    wait()
    faces = [1, 2, 3]
    walk = iter(faces)
    total = next(walk) + next(walk)
    faces.clear()
    wait()
    faces += [5, 6, 7]
    return total + next(walk)


# Containers that change during a loop.


@scores(12)
def a_key_is_swapped_for_another_during_a_loop():
    wait()
    foes, digits = {1: 1, 2: 2, 3: 3}, 0
    for key in foes:
        digits = digits * 10 + key
        if key != 1:
            break
        del foes[1]
        foes[9] = 9
    return digits


@raises(RuntimeError)
def each_key_is_renamed_during_a_loop():
    wait()
    foes = {1: 1, 2: 2}
    for key in foes:
        foes[key + 10] = foes.pop(key)
    return sum(foes)


@raises(RuntimeError)
def a_dict_shrinks_during_a_loop_that_pauses():
    wait()
    foes, total = {"orc": 1, "imp": 2, "bat": 3}, 0
    for name in foes:
        total += foes[name] * roll("d2")
        if name == "orc":
            del foes[name]
    return total


@raises(RuntimeError)
def a_dict_grows_during_a_loop_that_pauses():
    wait()
    foes, total = {"orc": 1, "imp": 2}, 0
    for hp in foes.values():
        total += hp * roll("d2")
        foes["bat"] = 5
    return total


@raises(RuntimeError)
def a_defaultdict_grows_by_being_read_during_a_loop():
    wait()
    foes = defaultdict(int, orc=1, imp=2)
    return sum(foes[name] + foes["bat"] for name in foes)


@raises(RuntimeError)
def a_deque_grows_during_a_loop():
    wait()
    line, total = deque([1, 2]), 0
    for face in line:
        total += face
        if face == 1:
            line.append(7)
    return total


@raises(RuntimeError)
def an_ordered_dict_is_reordered_during_a_loop():
    wait()
    line, total = OrderedDict(orc=1, imp=2, bat=3), 0
    for name in line:
        total += line[name]
        if name == "orc":
            line.move_to_end(name)
    return total


@raises(RuntimeError)
def a_dict_grows_during_a_plain_loop():
    wait()
    foes = {1: 1}
    for key in foes:
        foes[key + 1] = 1
    return len(foes)


# Guards.


@scores(3)
def the_floats_of_a_counter_are_totalled_in_their_order():
    wait()
    weights = Counter({3: 1e16, 2: 1e100, 4: -1e100, 1: 3.0})
    choose("Wait", (0, 1))
    return weights.total()


# Forgotten fields.


class Countdown:
    def __init__(self, left):
        self.left, self.last = left, 0

    def __iter__(self):
        return self

    def __next__(self):
        if not self.left:
            raise StopIteration
        self.left -= 1
        self.last = 4
        return self.left


@scores(Fraction(9, 2))
def an_iterator_of_the_users_overwrites_its_second_field():
    wait()
    total = 0
    for left in Countdown(3):
        total += left * roll("d2")
    return total


@scores(2, native=True)
def a_field_is_read_once_in_a_million_plays():
    wait()
    hero = Hero()
    hero.last = roll("d3")
    wait()
    if roll({0: 999_999, 1: 1}):
        return hero.last * 1_000_000
    return 0


@scores(2, native=True)
def a_field_is_read_from_a_copy():
    wait()
    hero = Hero()
    hero.last = roll("d3")
    wait()
    twin = copy.copy(hero)
    wait()
    return twin.last


@scores(Fraction(13, 6), native=True)
def a_field_is_read_from_an_option():
    wait()
    hero, foe = Hero(), Hero()
    hero.last, foe.last = roll("d3"), roll("d2")
    return choose("Who", [hero, foe]).last


@scores(Fraction(1, 3), native=True)
def a_field_is_read_only_by_a_comparison():
    wait()
    hero = Hero()
    hero.last = roll("d3")
    wait()
    return [Hero(last=2)].count(hero)


# Objects that are made again for each operation.


@dataclass(unsafe_hash=True)
class Spot:
    x: int
    y: int


@scores(2)
def a_key_is_changed_until_it_equals_another():
    wait()
    moving = Spot(0, 1)
    pawns = {Spot(0, 0): 1, moving: 2}
    moving.y = 0
    return str(pawns).count("Spot")


class Unit:
    def __init__(self):
        self.hp = 1

    @functools.cache  # noqa: B019
    def first_hp(self):
        return self.hp


@scores(2)
def a_cached_method_remembers_its_object():
    wait()
    unit = Unit()
    before = unit.first_hp()
    unit.hp = 5
    return before + unit.first_hp()


@scores(1)
def two_arrays_are_kept_at_a_choice():
    wait()
    mine, theirs = np.zeros(2, dtype=int), np.ones(2, dtype=int)
    choose("Wait", (0, 1))
    return int(mine[0] + theirs[0])


@rule
def descend(depth, items):
    if not depth:
        return roll("d2")
    return descend(depth - 1, items) + len(items)


@scores(Fraction(503, 2))
def many_callers_wait_with_a_list():
    wait()
    return descend(250, [1])


@scores(3, native=True)
def a_list_and_an_object_hold_themselves():
    wait()
    items, hero = [], Hero()
    items.append(items)
    hero.items.append(hero)
    wait()
    return (items[0] is items) + 2 * (hero.items[0] is hero)


@scores(Fraction(10, 3), native=True)
def one_list_is_drawn_twice():
    wait()
    twice, once = [1], [2]
    first, second = draw(2, [twice, twice, once])
    first.append(0)
    return len(second) + len(twice)


# Single values.


@scores(1)
def what_score_gives_is_compared_with_a_number():
    wait()
    return score(1) == 2


@scores(0)
def one_nan_is_not_another():
    wait()
    return [float("nan")].count(float("nan"))


@scores(7 * 2**29 - 5, native=True)
def ranges_and_counts_reach_the_largest_word():
    wait()
    return sum(range(2**30 - 3, 2**30 - 1)) + sum(at for at, _ in enumerate("abc", 2**29 - 1))


@scores(2**31 - 2 + Fraction(11, 6), native=True)
def scores_outgrow_a_word():
    wait()
    for amount in (2**30 - 1, 2**30 - 1, 0.5, True, Fraction(1, 3)):
        score(amount)


# Variables that have no value.


@raises(UnboundLocalError)
def a_comprehension_reads_its_own_variable_too_early():
    wait()
    dice = [1, 2]
    return len([dice for _ in range(2) for dice in [dice]])


def declared():
    total: int
    return total + 1  # noqa: F821


@raises(UnboundLocalError)
def a_helper_only_declares_its_variable():
    wait()
    return declared()


def last_of(items):
    for item in items:  # noqa: B007
        pass
    return item


@raises(UnboundLocalError)
def a_helper_reads_the_variable_of_a_loop_that_never_ran():
    wait()
    return last_of([]) == 0


# Other errors.


@raises(TypeError)
def a_global_list_is_looked_up_in_a_set():
    wait()
    return (1, NAMES) in {1, 2}


@raises(TypeError)
def an_item_of_a_tuple_is_added_to():
    wait()
    piles = ([1],)
    piles[0] += [2]
    return len(piles[0])


@raises(TypeError)
def a_tuple_and_a_number_are_sorted():
    wait()
    return sorted([(1, 2), 3])[1]


# More than the kernel has room for.


@scores(Fraction(140_003, 2))
def a_list_outgrows_the_arena():
    wait()
    faces = []
    for face in range(70_000):
        faces.append(face)
    return len(faces) + roll("d2")


@scores(9_000)
def one_step_makes_thousands_of_lists():
    wait()
    return sum(len([face]) for face in range(9_000))


@scores(5)
def a_tuple_is_reached_in_thousands_of_ways():
    wait()
    tree = ([],)
    for _ in range(14):
        tree = tree, tree
    return sum(pool(2, "d2")) + len(tree)


@pytest.mark.parametrize(("example", "right", "native"), SOUND)
def test_it_scores_as_it_plays(example, right, native, on_path, unaudited):
    assert best_score(example) == right
    on_path("heap")
    with unaudited():
        result = solve(example, exact=True, limits=BRIEF)
    assert result.score == right
    assert result.stats.path == "native" or not native, result.stats.why
    assert solve(example, exact=True, limits=BRIEF).score == right


@pytest.mark.parametrize(("example", "error"), FAULTY)
def test_it_raises_as_it_plays(example, error, on_path, unaudited):
    with pytest.raises(error):
        best_score(example)
    on_path("heap")
    with unaudited(), pytest.raises(PipwiseError, match=error.__name__):
        solve(example, exact=True, limits=BRIEF)


BOSS = Hero()


def power(hero):
    return hero.hp + hero.last


def power_with(hero, bonus):
    hero.last += bonus
    total = power(hero)
    hero.last -= bonus
    return total


def test_a_global_that_is_changed_and_put_back_gives_no_wrong_figure(on_path, unaudited):
    @rule
    def buffed():
        wait()
        return power_with(BOSS, roll("d3"))

    assert best_score(buffed) == 5
    on_path("heap")
    with unaudited(), suppress(PipwiseError):
        assert solve(buffed, exact=True).score == 5


def test_searching_a_long_list_uses_up_the_kernels_fuel(on_path, unaudited, monkeypatch):
    """The limits on time can act only once the kernel has returned."""

    @rule
    def searching():
        wait()
        deck = list(range(1, 400))
        return sum(0 in deck for _ in range(500))

    monkeypatch.setattr(loops, "STEP_FUEL", 1_000)
    monkeypatch.setattr(explorer.HeapExplorer, "fuel", 1_000)
    on_path("heap")
    assert "runs for too long without a pause" in solve(searching).stats.why


@dataclass
class Tagged:
    hp: int
    tags: set


@pytest.mark.parametrize("path", ["native", "heap"])
def test_common_idioms_stay_native(on_path, path):
    @rule
    def idioms():
        hero, stock = Tagged(3, {"a", "b"}), defaultdict(int)
        party = [hero]
        for _ in range(2):
            first, *rest = pool(3, "d2")
            stock[first] += sum(map(lambda die: die * hero.hp, filter(lambda die: die > 1, rest)))  # noqa: C417
            hero.hp += bool(hero) + isinstance(party[0], Tagged) + stock[2] % 3 + len({1, 2} & {first, 3})
        return hero.hp + len(stock)

    on_path(path)
    result = solve(idioms, exact=True)
    assert (result.score, result.stats.why) == (best_score(idioms), "")


@rule
def slash(foe):
    foe["hp"] -= roll("d3")


@rule
def feint(foe):
    foe["hp"] -= choose("Feint", [1, 2])


@rule
def never_called(foe):
    class Refused:
        pass


MOVES = {"slash": slash, "feint": feint, "their feint": feint.by(1), "unused": never_called}


@dataclass
class Card:
    effect: object


@pytest.mark.parametrize("path", ["native", "heap"])
def test_rules_that_are_called_through_variables_stay_native(on_path, path):
    @rule
    def duelling():
        foe, cards = {"hp": 20}, [Card(slash), Card(feint)]
        MOVES[roll(["slash", "feint", "their feint"])](foe)
        roll(cards).effect(foe)
        (slash if foe["hp"] % 2 else feint).by(foe["hp"] % 3 == 0)(foe)
        return foe["hp"] % 4

    on_path(path)
    result = solve(duelling, exact=True)
    assert (result.score, result.stats.why) == (best_score(duelling), "")


def empty_cells(board, skip=5):
    for at, row in enumerate(board):
        if at == skip:
            return
        yield from ((at, column) for column, held in enumerate(row) if not held)
    yield 0, 0


def counted(board):
    score(1)
    yield (yield len(board)) or 1


@pytest.mark.parametrize("path", ["native", "heap"])
def test_generators_that_are_listed_at_once_stay_native(on_path, path):
    @rule
    def placing():
        board, bag, marks = [[0, 0], [0, 0]], Counter(a=2, b=1), set()
        for _ in range(2):
            row, column = choose("Place", list(empty_cells(board)))
            board[row][column] += ord(chip := roll(list(bag.elements()))) % 5
            bag[chip] -= 1
            marks.add(max(marks, default=0) + row + 1)
        cells = sorted(empty_cells(board, skip=1)), tuple(counted(board)), len(set(empty_cells(board)))
        return sum(map(ord, str(cells))) % 7 + board[0][0] + min(marks, default=9)

    on_path(path)
    result = solve(placing, exact=True)
    assert (result.score, result.stats.why) == (best_score(placing), "")


@dataclass
class Runner:
    left: int
    turns: int = 0
    notes: tuple = ()


def test_a_field_that_is_only_counted_and_told_is_forgotten(on_path):
    """A square is missed only by a step of 2 from the one before, which is half of the steps that move."""

    @rule
    def running():
        runner = Runner(6)
        while runner.left > 0:
            runner.turns += 1
            say(f"Turn {runner.turns}")
            runner.left -= roll([0, 1, 2])
        return runner.left == 0

    on_path("heap")
    result = solve(running, exact=True)
    assert (result.score, result.stats.why) == (Fraction(43, 64), "")
    assert result.states < 10


@pytest.mark.parametrize("end", [repr, astuple, lambda runner: runner == Runner(0, 3, (1, 1, 1))])
def test_a_count_that_is_read_with_no_name_is_kept(on_path, end):
    @rule
    def running():
        runner = Runner(3)
        while runner.left > 0:
            runner.turns += 1
            runner.notes += (1,)
            runner.left -= roll([1, 2])
        return sum(map(ord, str(end(runner))))

    on_path("heap")
    assert solve(running, exact=True).score == best_score(running)


def test_slices_agree_with_python(on_path):
    ends = [None, -5, -3, -1, 0, True, 2, 3, 7]

    @rule
    def slicing():
        first, last = ends[roll(range(9))], ends[roll(range(9))]
        party = [Runner(1), Runner(2), Runner(3)]
        for each in party[first:last]:
            each.turns += 1
        party[first:].clear()
        return first, last, tuple(each.turns for each in party), (4, 5, 6)[first:last], "abc"[first:last]

    on_path("heap")
    result = solve(slicing, exact=True)
    marks = {(a, b): tuple(int(at in range(3)[a:b]) for at in range(3)) for a in ends for b in ends}
    assert set(result.outcomes) == {(a, b, turns, (4, 5, 6)[a:b], "abc"[a:b]) for (a, b), turns in marks.items()}
    assert result.stats.why == ""


def test_adding_to_a_count_that_is_none_fails(on_path, unaudited):
    @rule
    def running():
        runner = Runner(30, None)
        while runner.left > 0:
            runner.left -= roll("d2")
        runner.turns += 1
        return runner.left

    on_path("heap")
    with pytest.raises(PipwiseError, match="TypeError"):
        solve(running)
