"""Each shortcut is broken on purpose. The audit must name it, and the figure must still be right."""

import ast
from dataclasses import dataclass, field
from fractions import Fraction

import pytest
from replay import best_score

from pipwise import PipwiseError, choose, pool, roll, rule, say, score, solve
from pipwise.api import solver
from pipwise.audit.verdict import Audit
from pipwise.compiler import band_tracer, guards, liveness, orders, plans, program, purity
from pipwise.compiler.bands import Band
from pipwise.compiler.shortcuts import Shortcut
from pipwise.explore import explorer
from pipwise.explore.native import callouts, shared_calls
from pipwise.language import faces
from pipwise.machine import keys, tokens


@pytest.fixture
def broken(monkeypatch, doubted):
    """Patches the engine. Plans are not kept, since they would carry the fault to other tests."""
    monkeypatch.setattr(plans, "_plans", {})
    return monkeypatch.setattr


def unaudited(game, monkeypatch, **options):
    with monkeypatch.context() as patch:
        patch.setattr(solver, "audit", lambda *given: Audit(0, 0))
        return solve(game, **options).score


@pytest.fixture
def assert_caught(monkeypatch):
    def check(game, shortcut, right=None, **options):
        right = best_score(game) if right is None else right
        assert unaudited(game, monkeypatch, **options) != pytest.approx(right), "the fault does no harm"
        result = solve(game, **options)
        assert result.score == pytest.approx(right, abs=1e-12)
        assert result.audit.left_out == (shortcut.value,)
        assert f"solved again without {shortcut.value}" in str(result.audit)

    return check


def test_sorting(broken, assert_caught):
    @rule
    def front_rank():
        ranks = {"spears": 5, "bows": 1}
        return roll("d2") * next(iter(ranks.values()))

    broken(orders.Orders, "_sees", lambda *given: False)
    assert_caught(front_rank, Shortcut.SORTING)


def test_rounding(broken, assert_caught, on_path):
    @rule
    def cancelled():
        held = {3: 1e17, 2: -1e17, 1: 0.5}
        held[1] *= roll("d2") + roll("d2")
        return sum(held.values())

    on_path("heap")
    broken(guards, "is_small_term", lambda *given: True)
    assert_caught(cancelled, Shortcut.ROUNDING)


def test_sorting_that_only_a_policy_can_see(broken, assert_caught):
    @rule
    def order_of_march():
        ranks = {"spears": 5, "bows": 1}
        return choose("Lead", ["spears", "bows"]) == "spears" and len(ranks) * roll("d2")

    broken(plans.Plan, "sorted_at", lambda plan, wait: ["ranks"] * plan.callees.licence.allows(Shortcut.SORTING))
    assert_caught(order_of_march, Shortcut.SORTING, 3, policy=lambda prompt, options, ranks: next(iter(ranks)))


def test_skipping_narration(broken, assert_caught):
    @rule
    def discard():
        hand = [1, 2, roll("d6")]
        say(f"Discards {hand.pop()}")
        return sum(hand)

    broken(purity.Purity, "is_pure", lambda *given: True)
    assert_caught(discard, Shortcut.SILENCE)


def test_banding(broken, assert_caught, on_path):
    @rule
    def volley():
        dice = pool(2, "d4")
        again = choose("Shots", [1, 2])
        return roll("d2") + again * sum(die >= 3 for die in dice)

    on_path("native")
    broken(band_tracer, "_TESTED", dict.fromkeys(band_tracer._TESTED, band_tracer._ENDS))
    broken(Band, "member", property(lambda band: band.low or 1))
    assert_caught(volley, Shortcut.BANDING)


@dataclass(frozen=True)
class Rune:
    shape: str
    power: int = field(compare=False)


def test_merging_records(broken, assert_caught):
    @rule
    def carve():
        rune = Rune("ring", roll("d4"))
        return roll("d2") + rune.power

    broken(tokens.Tokens, "_record", lambda self, head, items, value: self._intern((head, value), value))
    assert_caught(carve, Shortcut.MERGING)


def test_a_call_taken_for_a_tail_call(broken, assert_caught):
    @rule
    def blow():
        return roll("d3")

    @rule
    def double_blow():
        return 2 * blow()

    broken(program, "_returned", lambda wait: ast.Name("x"))
    assert_caught(double_blow, Shortcut.FOLDING)


def test_folded_rolls_with_wrong_chances(broken, assert_caught):
    @rule
    def two_rolls():
        return roll("d2") * roll([0, 0, 3])

    joined = explorer.Explorer.joined
    broken(explorer.Explorer, "joined", lambda self, first, second, gain: joined(self, first, first, gain))
    assert_caught(two_rolls, Shortcut.FOLDING)


def test_forgetting(broken, assert_caught):
    @rule
    def ambush():
        bonus = roll("d2")
        strike = roll("d3")
        try:
            return strike + bonus
        except NameError:
            return 0

    read_names = liveness.read_names
    broken(liveness, "read_names", lambda *nodes: read_names(*nodes) - {"bonus"})
    assert_caught(ambush, Shortcut.FORGETTING)


def toll(room):
    score(room)


@rule
def dungeon():
    for room in range(4):
        if roll("d2") == 2:
            toll(room)


def test_machine_code_that_loses_a_score(broken, assert_caught, on_path):
    run = callouts.Snippet.__call__
    on_path("native")
    broken(callouts.Snippet, "__call__", lambda self, given: [(words := run(self, given))[0], 0, *words[2:]])
    assert_caught(dungeon, Shortcut.NATIVE)


def test_machine_code_that_errs_only_deep_in_a_rule(broken, assert_caught, on_path):
    @rule
    def stairs():
        for floor in range(25):
            if choose("Go on", [False, True]) is False:
                return 0
            toll(floor // 24)
        return 1

    run = callouts.Snippet.__call__
    on_path("native")
    broken(callouts.Snippet, "__call__", lambda self, given: [(words := run(self, given))[0], 0, *words[2:]])
    assert_caught(stairs, Shortcut.NATIVE, 2)


def test_a_fault_behind_a_rare_roll(broken, assert_caught):
    @rule
    def hoard():
        chest = [10**9]
        if roll({False: 10**9 - 1, True: 1}):
            say(f"Loses {chest.pop()}")
        return sum(chest) - 10**9

    broken(purity.Purity, "is_pure", lambda *given: True)
    assert_caught(hoard, Shortcut.SILENCE, -1)


@rule
def throw(bonus=0):
    return bonus + max(roll("d3") + choose("Nudge", [0, 1]), roll("d3"))


def test_sharing_a_call_whose_arguments_vary(broken, assert_caught, on_path):
    @rule
    def two_throws():
        total = 0
        for _ in range(2):
            total += throw(total)
        return total

    on_path("native")
    broken(shared_calls, "_LEAST_EDGES", 0)
    broken(shared_calls, "_EDGES_PER_END", 0)
    broken(solver.Machine, "fixed_request", lambda machine, site: (throw, (0,), {}))
    assert_caught(two_throws, Shortcut.SHARING)


def test_a_fault_that_no_shortcut_explains_is_refused_with_its_path(broken):
    @rule
    def pack():
        bag = [roll("d2"), 7]
        roll("d3")
        return choose("Take", bag)

    broken(keys.Rebuilder, "flat", lambda self, make, items: self._note(make(items[:1])))
    with pytest.raises(PipwiseError, match="no figure can be given: what comes next") as refusal:
        solve(pack)
    assert "; 7) in the rule as written" in refusal.value.message
    assert [step.partition(" ->")[0] for step in refusal.value.trail] == ["d2", "d3"]
    assert "choose" in refusal.value.place.text


def test_faces_that_were_wrongly_merged_are_refused(broken):
    @rule
    def cast():
        return roll([Rune("ring", 1), Rune("ring", 2)]).power

    broken(faces, "typed_key", lambda face: face)
    with pytest.raises(PipwiseError, match="no figure can be given"):
        solve(cast)


def test_an_error_in_narration_is_not_hidden(broken):
    @rule
    def share():
        heirs = roll([0, 1])
        say(f"Each gets {10 // heirs}")
        return heirs

    with pytest.raises(PipwiseError, match="ZeroDivisionError") as refusal:
        solve(share)
    assert refusal.value.trail == ["roll -> 0"]


def test_a_policy_with_a_memory_is_refused():
    asked = []

    @rule
    def once():
        return choose("Pick", [0, 1]) * Fraction(1, 2)

    def alternate(prompt, options):
        asked.append(prompt)
        return options[len(asked) % 2]

    with pytest.raises(PipwiseError, match="policy alternate"):
        solve(once, policy=alternate)
