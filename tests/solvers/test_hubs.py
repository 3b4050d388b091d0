"""Chains of loops in machine code, most of which have a hub, against the exact solver in Python."""

from fractions import Fraction
from random import Random

import pytest
from graphs import MAXIMIZE, MINIMIZE, build

from pipwise.graph import CHANCE, END
from pipwise.solvers.arithmetic import fraction
from pipwise.solvers.native import solution
from pipwise.solvers.precision import solve_exactly, solve_in_floats


def chain_of_loops(rng, loops, size):
    """A node leads on, or by a roll that may end play, back to the hub of its loop or seldom to another node."""
    last, scale = loops * size, rng.choice([1, Fraction(1, 10**20), 10**9])
    nodes, rolls = [], []
    for node in range(last):
        first = node - node % size
        back = first + (first // size % 2 if rng.random() < 0.95 else rng.randrange(size))
        leak = Fraction(1, rng.choice([2, 6, 1000]))
        rolls.append((CHANCE, [(back, 1 - leak, 0), (last + rng.randrange(3), leak, 0)]))
        targets = [node + 1, last + 3 + node, rng.randint(node + 1, last + 2)][: rng.randint(1, 3)]
        kind = rng.choice([CHANCE, MAXIMIZE, MINIMIZE])
        chance = Fraction(1, len(targets)) if kind == CHANCE else 1
        nodes.append((kind, [(target, chance, scale * rng.choice([0, 0, 0, 1, -1])) for target in targets]))
    return nodes + [(END, scale * rng.choice([0, 1, -2])) for _ in range(3)] + rolls


@pytest.mark.parametrize("seed", range(100))
def test_the_bound_at_every_node_is_true(seed):
    rng = Random(seed)
    nodes = chain_of_loops(rng, rng.randint(1, 5), rng.randint(2, 8))
    exact, bounded = solve_exactly(build(nodes)), solve_in_floats(build(nodes, True), 0)
    for members in bounded.components():
        for node in members:
            assert abs(Fraction(bounded.values[node]) - fraction(exact.values[node])) <= bounded.errors[node]


@pytest.mark.parametrize("stage", [1, 2, 7])
def test_the_stages_of_ordering_make_no_difference(stage, monkeypatch):
    def figures():
        found = solve_in_floats(build(chain_of_loops(Random(0), 6, 6), True), 0)
        return list(found.components()), list(found.work.values), list(found.errors), list(found.picks)

    at_once = figures()
    monkeypatch.setattr(solution, "_STAGE", stage)
    assert figures() == at_once


@pytest.mark.parametrize("worth", [0, Fraction(1, 10**30), Fraction(1, 10**8)])
def test_the_value_before_a_loop_leaves_no_trace_in_it(worth):
    third = Fraction(1, 3)
    nodes = [(MINIMIZE, [(1, 1, 0), (2, 1, 0)]), (END, Fraction(7, 10))]
    nodes += [(CHANCE, [(2, third, 0), (3, 2 * third, 0)]), (MINIMIZE, [(4, 1, 0), (5, 1, 0)])]
    nodes += [(CHANCE, [(2, third, 0), (6, 2 * third, 0)]), (END, Fraction(3, 7)), (END, worth)]
    assert solve_in_floats(build(nodes, True), 0).values[0] == pytest.approx(worth, rel=1e-14, abs=0)
