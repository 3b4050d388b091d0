"""Scores a card or a policy for a side with a score of its own, while the others keep to best play.

Their picks become chances, and only the side's own scores count. That leaves an ordinary graph of one side, with the
same numbers for its nodes, whose best value is the side's in the equilibrium.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np

from pipwise.errors import EndlessPlayError, LimitError, PipwiseError
from pipwise.graph import CHANCE, CHOICE, REVEAL
from pipwise.language.policies import Policy, Shares, filled, fixed_part
from pipwise.language.seats import by_side
from pipwise.solvers.loops import EndlessError
from pipwise.solvers.matrices import Mix
from pipwise.solvers.seats.stakes import shares_at
from pipwise.strategy.census import Ints, Situations
from pipwise.strategy.scorer import Extra, Scorer
from pipwise.strategy.study import Study


class Trial(NamedTuple):
    """How a policy fares, in the graph's terms."""

    study: Study
    score: float
    error: float | None
    is_partial: bool
    """Whether it leaves some choice that it meets to best play."""
    nodes: list[int]
    """Those that it reaches and has a say at, likeliest first."""
    visits: Mapping[int, float]
    mix: Callable[[int], dict[int, float]]
    """How often it takes each option at one of them."""


class SeatScorer(Scorer):
    def __init__(self, study: Study, side: int, choices: list[Situations]) -> None:
        super().__init__(study, 0, choices)
        assert study.seated
        graph, solution, self._seat = study.graph, study.seated, side
        self._meanings = [(chance, by_side(gain, graph.seats)[side]) for chance, gain in graph.meanings]
        self._worths = {node: by_side(worth, graph.seats)[side] for node, worth in self._worths.items()}
        self._widths[:] = 1
        kinds, firsts, counts = self._kinds, self._firsts, self._counts
        own, extra = kinds == CHOICE + side, Extra(len(kinds), len(self._targets))
        others = (kinds >= CHOICE) & ~own
        firsts[others] += np.asarray(solution.picks)[others]
        kinds[others | (kinds == REVEAL)], counts[others], kinds[own] = CHANCE, 1, CHOICE
        exactly = cache(_exactly)

        def lot(node: int, shares: Mix) -> list[tuple[int, int]]:
            return self._mixed(graph.starts[node], 1, exactly(*shares.items()))

        for node in solution.mixing_nodes():
            if own[node]:
                continue
            if graph.has_pick(node, side):
                shape, mixes = graph.shape(node), solution.mixes_at(node)
                ways = (shares_at(shape, [*mixes[:side], {at: 1}, *mixes[side + 1 :]]) for at in range(shape[side]))
                kinds[node], edges = CHOICE, [(extra.node(lot(node, shares)), 0) for shares in ways]
            else:
                edges = lot(node, solution.edge_shares(node))
            firsts[node], counts[node] = extra.edges(edges), len(edges)
        for name in ("kinds", "firsts", "counts", "targets", "labels"):
            old = getattr(self, f"_{name}")
            setattr(self, f"_{name}", np.concatenate([old, np.array(getattr(extra, name), old.dtype)]))

    def tried(self, policy: Policy) -> Trial:
        """Where the policy leaves a choice, or a share of one, the side plays its best, knowing the policy."""
        kinds, firsts, counts = self._kinds.copy(), self._firsts.copy(), self._counts.copy()
        extra, answers = Extra(len(kinds), len(self._targets)), self._answers(policy)
        which, free = np.full(len(kinds), -1, np.int32), np.arange(len(kinds), dtype=np.int32)
        for at, (shares, nodes) in enumerate(answers):
            left, which[nodes], kinds[nodes] = shares.get(None, 0), at, CHANCE
            mix = {option: Fraction(chance, 1 - left) for option, chance in fixed_part(shares).items()}
            starts = firsts[nodes] + min(mix) if len(mix) == 1 else self._spread(firsts[nodes], mix, extra)
            if left:
                fixed = extra.nodes(CHANCE, starts.tolist(), [len(mix)] * len(nodes))
                free[nodes] = best = extra.nodes(CHOICE, firsts[nodes].tolist(), counts[nodes].tolist())
                labels = self._label(1 - left, 0), self._label(left, 0)
                starts = extra.edges([]) + 2 * np.arange(len(nodes))
                extra.targets += np.column_stack([fixed, best]).ravel().tolist()
                extra.labels += labels * len(nodes)
            firsts[nodes], counts[nodes] = starts, 2 if left else len(mix)
        try:
            solution = self._solve(self._assembled(kinds, firsts, counts, np.ones_like(counts), extra), 0)
        except EndlessError:
            message = f"with the policy {policy.name}, play may never end if the others keep to best play"
            raise EndlessPlayError(message, "Change the policy, or put a limit on the rounds.") from None

        def mix_at(node: int) -> dict[int, float]:
            mix = filled(answers[which[node]][0], {solution.picks[free[node]]: 1})
            return {option: float(chance) for option, chance in mix.items()}

        visits, own = solution.visits, np.flatnonzero(self._kinds == CHOICE).tolist()
        met = np.array(sorted(filter(visits.get, own), key=visits.__getitem__, reverse=True), int)
        is_partial = bool(((which[met] < 0) | (free[met] != met)).any())
        error = None if self._open else solution.errors[0]
        return Trial(self._study, solution.values[0], error, is_partial, met[which[met] >= 0].tolist(), visits, mix_at)

    def _answers(self, policy: Policy) -> list[tuple[Shares, Ints]]:
        """Each thing that the policy says, with the nodes at which it does."""
        explorer, policies = self._study.explorer, {self._seat: policy}
        own = np.flatnonzero(self._kinds == CHOICE)

        def asked(node: int) -> Shares | None:
            try:
                return explorer.mixes(explorer.position(node), policies).get(self._seat)
            except LimitError:
                raise
            except PipwiseError:  # The rule has been explored with the policy, so it fails only where it never comes.
                return None

        if policy.is_blind:
            groups = [own[self._counts[own] == count] for count in np.unique(self._counts[own])]
            return [(shares, nodes) for nodes in groups if (shares := asked(int(nodes[0])))]
        found = defaultdict(list)
        for node in own.tolist():
            if shares := asked(node):
                found[tuple(shares.items())].append(node)
        return [(dict(shares), np.array(nodes)) for shares, nodes in found.items()]


def _exactly(*shares: tuple[int, float]) -> dict[int, Fraction]:
    """Fractions that add up to 1."""
    total = sum(Fraction(share) for _, share in shares)
    return {at: Fraction(share) / total for at, share in shares}
