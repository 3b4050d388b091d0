"""How often each option of a choice is best, and which never are."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import compress
from math import isfinite

import numpy as np

from pipwise.reviews.measures import Loser, NeverBest, OptionShare
from pipwise.reviews.menus import Decision, Flags, Floats, Menu, Worths
from pipwise.reviews.subject import Subject

SHORT_LIST = 12
"""A longer list of options is made by combining things, and nobody expects every one of them to be good."""

_MET, _OFTEN_MET = 1e-9, 1e-4


@dataclass
class _Record:
    """One option's record. The first four are sums over the visits of best play."""

    offered: float = 0.0
    best: float = 0.0
    taken: float = 0.0
    loss: float = 0.0
    situations: int = 0
    wins: bool = False
    loses: bool = False
    ties: bool = False
    wanted: bool = False
    never_worse: set[str] | None = None
    better: set[str] = field(default_factory=set)

    @property
    def rival(self) -> str | None:
        """An option that is never worse than this one, and sometimes better."""
        return min(self.better.intersection(self.never_worse or ()), default=None)


class Standings:
    """The record of every option of one choice. `wants` values the options by each thing that the player wants."""

    def __init__(self, subject: Subject, decision: Decision[Menu], worths: Worths, wants: list[Worths]) -> None:
        self._subject, self._decision = subject, decision
        self._records: dict[str, _Record] = defaultdict(_Record)
        self._indifferent = 0.0
        for menu in decision.menus:
            self._add(menu, worths, [] if decision.side else wants)

    def _add(self, menu: Menu, worths: Worths, wants: list[Worths]) -> None:
        low, high = worths.of_options(menu)
        level = best = worths.best(menu)
        matters = ~best.all(1)
        if menu.secret:
            best, matters = _undominated(menu, worths, best)
        counted, sure = self._trusted(menu)
        wanted = np.zeros_like(best)
        for want in wants:
            least, most = want.of_options(menu)
            wanted |= least > np.where(best, most, -np.inf).max(1, keepdims=True)
        visits, seen, mix, middle = menu.visits, menu.visits > 0, menu.mix(menu.side), (low + high) / 2
        losses = np.where(level[seen], 0, middle[seen].max(1, keepdims=True) - middle[seen])
        self._indifferent += float(visits[~matters & (self._subject.whole | (visits > _MET))].sum())
        for option, places in menu.places().items():
            record, is_best = self._records[option], best[:, places].any(1)
            record.offered += float(visits.sum())
            record.best += float(visits[is_best & matters].sum())
            record.taken += float(visits @ mix[:, places].sum(1))
            record.loss += float(visits[seen] @ losses[:, places].min(1))
            record.situations += int(counted.sum())
            record.wins |= bool((is_best & matters & counted).any())
            record.loses |= bool((~is_best & sure).any())
            record.ties |= bool((level[:, places].any(1) & counted).any())
            record.wanted |= bool(wanted[:, places].any())
        self._compare(menu, low[counted], high[counted], sure[counted])

    def _trusted(self, menu: Menu) -> tuple[Flags, Flags]:
        """The situations that can speak for an option, and those that can also speak against it.

        Near the edge of what was explored, an option can look bad only because it leads over that edge.
        """
        subject, met = self._subject, menu.visits > _MET
        if subject.whole:
            return np.ones_like(met), np.ones_like(met)
        if subject.result.error is None:
            return met | (menu.nodes < len(subject.graph.kinds) // 4), menu.visits > _OFTEN_MET
        counted = met | np.array([subject.solved.is_settled_at(node) for node in menu.nodes.tolist()])
        return counted, counted

    def _compare(self, menu: Menu, low: Floats, high: Floats, sure: Flags) -> None:
        """Set each option of a short, open list against each other one."""
        for option, places in menu.places().items() if len(low) else ():
            record, never_worse = self._records[option], set[str]()
            if not menu.secret and len(menu.options) <= SHORT_LIST:
                least, most = low[:, places].max(1, keepdims=True), high[:, places].max(1, keepdims=True)
                never_worse = set(compress(menu.options, (high >= least).all(0)))
                record.better.update(compress(menu.options, (low > most)[sure].any(0)))
            record.never_worse = never_worse if record.never_worse is None else never_worse & record.never_worse

    @property
    def indifferent(self) -> float:
        """The share of the times that the choice arises in which all its options are as good as each other."""
        return self._share(self._indifferent)

    @property
    def traded(self) -> bool:
        return any(record.wanted for record in self._records.values())

    def _share(self, visits: float) -> float:
        share = visits / (self._decision.arises or 1)
        return 1.0 if share > 1 - 1e-14 else share

    def shares(self) -> list[OptionShare]:
        """The options that best play is offered, the one that is most often best first."""
        shares = [
            OptionShare(option, *map(self._share, (record.offered, record.best, record.taken)))
            for option, record in self._records.items()
            if record.offered
        ]
        return sorted(shares, key=lambda share: -round(share.taken if self._decision.secret else share.best, 12))

    def never_best(self) -> NeverBest | None:
        among, decision = len(self._records), self._decision
        # In a long list, an option that is offered only once describes that situation, and is no option of the rule.
        fewest = min(2, sum(len(menu.nodes) for menu in decision.menus)) if among > SHORT_LIST else 1
        losers = [
            Loser(option, each.situations, _average(each.loss, each.offered), each.ties, each.rival)
            for option, each in sorted(self._records.items(), key=lambda item: -item[1].offered)
            if each.loses and each.situations >= fewest and not each.wanted and (each.rival or not each.wins)
        ]
        if not losers:
            return None
        weight = 0.35 if among > SHORT_LIST else 0.7 if decision.arises else 0.5
        return NeverBest(weight, *decision.heading, losers, among, decision.secret, self._subject.whole)


def _average(total: float, visits: float) -> float | None:
    return total / visits if visits and isfinite(total) else None


def _undominated(menu: Menu, worths: Worths, replies: Flags) -> tuple[Flags, Flags]:
    """The best replies that no other option outdoes, and the situations in which the side's options differ at all."""
    low, high = worths.of_pairs(menu)
    best = replies.copy()
    for rival in np.flatnonzero(replies.any(0)).tolist():
        best &= ~((high[:, [rival]] >= low).all(2) & (low[:, [rival]] > high).any(2))
    return best, (low.max(1) > high.min(1)).any(1)
