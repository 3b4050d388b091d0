"""Where a policy loses, in a rule with secrets.

The other side's play is fixed as its best reply to the policy. At each dilemma that the policy comes to, the cost is
what best play's mix is worth more than the policy's, with best play from then on. The costs add up to what best play
gets against that reply, less what the policy gets: the whole loss with one side, and at least that with two.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from pipwise.explore.hidden.dilemmas import Histories, histories_after, histories_of
from pipwise.explore.hidden.standings import Standing
from pipwise.language.policies import Mix, Policy, Shares, filled, fixed_part
from pipwise.language.sights import Sight
from pipwise.machine.answers import choices_in
from pipwise.rounds import SCORED, Blend
from pipwise.solvers.precision import solve_within_bounds
from pipwise.strategy.census import Situations, combined, values_at
from pipwise.strategy.hidden.habits import blocks_at, followed_graph
from pipwise.strategy.hidden.knowledge import Knowledge
from pipwise.strategy.study import Study
from pipwise.strategy.variables import PROMPT
from pipwise.strategy.words import AFTER

_DUST = 1e-11

Lapse = tuple[str, dict[str, Any], float, dict[str, float], dict[str, float], None, float]
"""The fields of a mistake."""


class _Slip(NamedTuple):
    juncture: int
    histories: list[tuple[Sight, ...]]
    visits: float
    played: dict[int, float]
    best: dict[int, float]
    cost: float


def lapses(best: Study, side: int, policy: Policy) -> Iterator[tuple[Situations, list[Lapse]]]:
    """Those of each choice. Those that look the same and cost the same are one."""
    knowledge = Knowledge(best, side)
    with best.solver.working("Looking for mistakes"):
        slips = _Tracer(knowledge, policy).slips
    every = [(at, place, ()) for at, place in enumerate(range(len(knowledge.junctures)), len(slips))]
    telling = {each.prompt: each.telling().keys() for each in knowledge.census(every)}
    for found in knowledge.census((at, each.juncture, each.histories) for at, each in enumerate(slips)):
        shown = {*telling.get(found.prompt, ()), *found.telling(), AFTER} - {PROMPT}
        columns = {name: column for name, column in found.columns.items() if name in shown}
        looks = combined((column.codes for column in columns.values()), len(found.nodes))
        alike: dict[object, Lapse] = {}
        for row, slip in enumerate(slips[at] for at in found.nodes.tolist()):
            prompt, menu = values_at(found.columns, row).get(PROMPT, found.prompt), found.menu(row)
            played, better = menu.in_words(slip.played), menu.in_words(slip.best)
            key = prompt, int(looks[row]), *played.items(), *better, f"{slip.cost:.10g}"
            visits = slip.visits + (alike[key][2] if key in alike else 0)
            alike[key] = prompt, values_at(columns, row), visits, played, better, None, slip.cost
        yield found, list(alike.values())


class _Tracer:
    def __init__(self, knowledge: Knowledge, policy: Policy) -> None:
        self._knowledge, self._policy, self._side = knowledge, policy, knowledge.side
        self._shares = cache(self._shares_at)
        self.slips: list[_Slip] = []
        study, explorer = knowledge.study, knowledge.explorer
        followed = solve_within_bounds(followed_graph(knowledge, self._habit))
        for node in filter(followed.visits.get, knowledge.nodes()):
            if study.is_known(node) and all(map(study.is_known, study.graph.successors(node))):
                self._visits, self._blocks = float(followed.visits[node]), blocks_at(study.graph, node)
                self._exits = [*(study.solution.values[each] for each in study.graph.successors(node)), 1.0]
                self._decisions = knowledge.decisions(node)
                best, played = (Standing(explorer, solution, node) for solution in (study.solution, followed))
                self._trace(best, played, ({0: [()]}, {0: [()]}))

    def _shares_at(self, place: int) -> Shares:
        machine, state = self._knowledge.explorer.machine, self._knowledge.junctures[place].states[0]
        pause, variables = machine.look(self._knowledge.explorer.states.positions[state])
        choice = next(each for each in choices_in(pause) if each.side == self._side)
        return self._policy.decide(choice, {**machine.values, **variables}) or {None: 1}

    def _habit(self, place: int) -> Mix | None:
        """The share that a side which slips leaves to best play is taken to be played as best play does on average."""
        if None not in (shares := self._shares(place)):
            return fixed_part(shares)
        if len(shares) == 1 or not (picks := self._knowledge.best_picks.get(place)):
            return None
        total = sum(map(Fraction, picks.values()))
        return filled(shares, {at: Fraction(times) / total for at, times in picks.items()})

    def _trace(self, best: Standing, played: Standing, histories: Histories) -> tuple[list[float], list[float]]:
        """For each of the side's lines: what it is worth times its chance against the reply, and that chance."""
        side, block = self._side, self._blocks[played.spot.block]
        self._knowledge.explorer.watch.steps += 1
        own, others = played.reaches[side], played.reaches[1 - side]
        values, chances = [0.0] * len(own), [0.0] * len(own)
        for *lines, exit, weight in block.leaves:
            if reach := others[lines[1 - side]]:
                chance = played.chance * reach * float(weight / block.total)
                values[lines[side]] += chance * self._exits[exit]
                chances[lines[side]] += chance * (exit != SCORED)
        told = histories_after(played, histories) if block.links else {}
        for way in self._knowledge.explorer.openings[best.node].links[played.spot.block] if block.links else ():
            if any(others[line] for line in way[1][1 - side]):
                later = self._trace(best.after(*way, False), played.after(*way, False), told.get(way, ({}, {})))
                for line, value, chance in zip(way[1][side], *later, strict=False):
                    values[line] += value
                    chances[line] += chance
        for first, step in reversed(block.ranges[side].numbered()):
            if isinstance(step, Blend):
                terms = [(line, first, float(share)) for line, share in step.terms]
            else:
                place = self._decisions[played.spot.block][first]
                memory = self._knowledge.junctures[place].memory
                mix = {at: float(chance) for at, chance in best.verdict(side, memory).mix.items()}
                terms = [(step.parent, first + at, chance) for at, chance in mix.items()]
                if own[step.parent] and chances[first]:
                    taken = {at: float(chance) for at, chance in filled(self._shares(place), mix).items()}
                    gap = sum((mix.get(at, 0) - taken.get(at, 0)) * values[first + at] for at in range(step.size))
                    if (cost := (1 - 2 * side) * gap / chances[first]) > _DUST * max(map(abs, self._exits)):
                        visits = self._visits * own[step.parent] * chances[first]
                        seen = histories_of(played, side, memory, histories)
                        self.slips.append(_Slip(place, seen, visits, taken, mix, cost))
            for line, source, share in terms:
                values[line] += share * values[source]
                chances[line] += share * chances[source]
        return values, chances
