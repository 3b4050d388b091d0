"""Which path a rule takes, what it is told, and that large rules come out right."""

from fractions import Fraction
from functools import cache
from math import comb
from pathlib import Path

import pytest

from pipwise import LimitError, Limits, PipwiseError, choose, keeps, load, pool, roll, rule, score, simulate, solve
from pipwise.jit import loader

EXAMPLES = Path(__file__).parents[3] / "examples"


@rule
def race(length: int = 60, trap: int = -1):
    ahead = behind = 0
    while True:
        ahead += roll("d4") if choose("Pace", ["steady", "wild"]) == "steady" else roll([0, 0, 7])
        if ahead >= length:
            return True
        behind += roll("d4")
        if behind >= length:
            return 1 // (ahead - trap) > 1


@cache
def race_by_recursion(length, ahead=0, behind=0):
    def after(step):
        there = ahead + step
        if there >= length:
            return 1
        return Fraction(sum(race_by_recursion(length, there, behind + d) for d in range(1, min(5, length - behind))), 4)

    return max(Fraction(sum(map(after, steps)), len(steps)) for steps in ([1, 2, 3, 4], [0, 0, 7]))


def test_a_large_rule_goes_native_by_itself():
    exact, bounded = solve(race, exact=True), solve(race)
    assert (bounded.stats.path, exact.score) == ("native", race_by_recursion(60))
    assert abs(Fraction(bounded.score) - exact.score) <= bounded.error < 1e-11
    assert exact.outcomes[True] == exact.score
    assert max(each.worth for each in exact.strategy.cursor().advice(0)) == exact.score


def test_a_late_roll_may_have_more_faces_than_a_batch_has_room_for():
    @rule
    def raffle():
        total = 0
        for _ in range(60):
            total += roll("d4")
        return (total + roll(range(5000))) % 4 if total == 150 else total % 4

    ways = sum((-1) ** high * comb(60, high) * comb(149 - 4 * high, 59) for high in range(23))
    moved = Fraction(ways, 4**60)
    expected = {rest: (1 + moved) / 4 - moved * (rest == 150 % 4) for rest in range(4)}
    result = solve(raffle)
    assert result.stats.path == "native"
    assert dict(result.outcomes) == pytest.approx(expected, abs=1e-12)


def test_a_small_rule_does_not():
    assert str(solve(race, {"length": 5}).stats).startswith("Path: python (the rule is small)")


def test_the_line_that_keeps_a_rule_in_python_is_named():
    @rule
    def through_a_set():
        mine = [0, 0]
        while max(mine) < 70:
            also, side = mine, roll([0, 1])
            also[side] += roll("d2") * len(list({side, 2})) // 2
        return mine[0] > mine[1]

    result = solve(through_a_set)
    assert result.score == pytest.approx(0.5)
    assert result.stats.path == "python"
    line = through_a_set.function.__code__.co_firstlineno + 5
    assert result.stats.why == f"test_paths.py:{line}: it may go by the order of a set"


def test_an_error_deep_in_a_large_rule_is_told_as_on_the_python_path(on_path):
    messages = []
    for path in ("python", "native"):
        on_path(path)
        with pytest.raises(PipwiseError, match=r"(?s)ZeroDivisionError.*ahead - trap.*Reached by: Pace") as caught:
            solve(race, {"trap": 41})
        messages.append(str(caught.value))
    assert messages[0] == messages[1]


def test_the_limit_on_states_holds():
    with pytest.raises(LimitError, match=r"(?s)more than 50,000 states.*values: (ahead|behind)"):
        solve(race, {"length": 1000}, limits=Limits(states=50_000))


def test_a_machine_that_cannot_run_machine_code_still_solves(monkeypatch):
    def refuse(*_):
        raise loader.UnavailableError("no executable memory")

    monkeypatch.setattr(loader, "_load", refuse)
    result = solve(race)
    assert result.score == pytest.approx(race_by_recursion(60), abs=1e-12)
    assert "no executable memory" in result.stats.why


def test_the_published_figures_of_large_games():
    pig = load(f"{EXAMPLES}/pig.py:pig")
    assert solve(pig).score == pytest.approx(0.530592725274, abs=1e-11)
    assert solve(pig, policy=["hold_at_20"] * 2).score == pytest.approx(0.534698326165, abs=1e-11)
    assert solve(f"{EXAMPLES}/pig.py:solitaire", {"target": 300}).score == pytest.approx(37.079744889, abs=1e-9)
    assert solve(f"{EXAMPLES}/duel.py", {"health": 140, "foe": 200}).score == pytest.approx(0.407015730085, abs=1e-11)


@rule
def two_rolls():
    kept = choose("Keep", keeps(pool(3)))
    score(len(kept) == 1)
    return sum(kept + pool(3 - len(kept))) // 3


@rule
def boxes(again: bool = False, broken: bool = False):
    empty, total = frozenset({2, 3, 4}), 0
    while empty:
        mine = two_rolls()
        if again and mine == 6:
            continue
        box = choose("Box", empty)
        empty -= {box}
        total += box * (mine == box) - (two_rolls.by(1)() == 5)
    return total // (total - 9) if broken else total


def test_a_called_rule_is_explored_once_for_all_its_callers(on_path):
    on_path("python")
    expected = solve(boxes)
    plays = simulate(boxes, n=30, seed=3).table
    on_path("native")
    shared = solve(boxes)
    assert shared.states * 10 < expected.states
    assert abs(shared.score - expected.score) <= shared.error + expected.error < 1e-11
    assert shared.outcomes == pytest.approx(expected.outcomes, abs=1e-12)
    assert simulate(boxes, n=30, seed=3).table == plays
    assert len(list(shared.strategy)) == len(list(expected.strategy))
    assert float(solve(boxes, exact=True).score) == pytest.approx(expected.score, abs=1e-11)


def test_a_shared_call_in_a_loop_is_explored_in_full(on_path):
    on_path("python")
    expected = solve(boxes, {"again": True})
    on_path("native")
    found = solve(boxes, {"again": True})
    assert (found.score, found.states) == (pytest.approx(expected.score, abs=1e-10), expected.states)


def test_an_error_after_a_shared_call_shows_the_way_through_it(on_path):
    on_path("native")
    with pytest.raises(PipwiseError, match=r"(?s)ZeroDivisionError.*Reached by: 3d6 -> [\d ]+, Keep"):
        solve(boxes, {"broken": True})


def test_states_that_are_folded_away():
    @rule
    def busy(bonus: int = 2):
        first, second = roll("d6"), roll("d6")
        choose("Only", ["this"])
        return choose("Take", [first, second]) + bonus + sum(pool(0))

    result = solve(busy, exact=True)
    assert result.score == 2 + Fraction(161, 36)
    assert result.states == 1 + 36 + 6  # one for both rolls, the choices, and the outcomes
    assert all(situation.variables == {} for situation in result.strategy)


def test_sets_whose_order_is_never_seen_merge():
    """0, 8 and 16 collide in a small set, so its order is the order of adding."""

    @rule
    def collect():
        seen, _ = frozenset(), 0
        while len(seen) < 3:
            seen |= {roll([0, 8, 16])}

    assert solve(collect).states == 7 + 1  # each set of up to two faces, and the end


@rule
def pig_by_recursion(mine: int = 0, theirs: int = 0, target: int = 12):
    total = 0
    while mine + total < target:
        if total and choose("Again?", ["roll", "hold"]) == "hold":
            return not pig_by_recursion.by(1)(theirs, mine + total, target)
        if (die := roll("d6")) == 1:
            return not pig_by_recursion.by(1)(theirs, mine, target)
        total += die
    return True


@pytest.mark.parametrize("path", ["python", "native"])
def test_reversing_the_other_sides_result_needs_no_endless_stack(path, on_path):
    on_path(path)
    result = solve(pig_by_recursion, exact=True)
    assert (result.stats.path, result.unresolved) == (path, 0)
    assert result.score == solve(f"{EXAMPLES}/pig.py:pig", {"target": 12}, exact=True).score
    assert simulate(pig_by_recursion, n=300, seed=1).score == pytest.approx(result.score, abs=0.1)
