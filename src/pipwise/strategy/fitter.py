"""Proposes lines for one choice: those that lose least, by how often a situation arises and what a mistake costs.

The loss is only a guide, since a card changes which situations arise. Lines are added one at a time, and the
conditions of each are found by a beam search.
"""

from collections.abc import Iterator, Mapping
from typing import Any, Protocol

import numpy as np

from pipwise.strategy.actions import MIXED, NOT_OFFERED, Action
from pipwise.strategy.census import Floats, Ints, Mask, Situations
from pipwise.strategy.conditions import Condition, Quantity, conditions_on
from pipwise.strategy.lines import Line, Lines, followed, swapped
from pipwise.strategy.study import Study

MOST_CONDITIONS = 3

_SAMPLE = 2500
_THRESHOLDS = 30
_MOST_TRIED = 1200
_BEAM = 6
_TILE = 64
_ACTIONS_TRIED = 6
_DISCOUNT = 0.99
"""For each unit of effort, so that the plainer of two lines that gain about as much is taken."""


class Costing(Protocol):
    actions: list[Action]
    """The last is to pick at random."""

    def of(self, rows: Ints, strict: bool) -> Floats:
        """What each action gives up in these situations, and in a last row what the first option does."""


class Costs:
    """What each action gives up in each situation. Worked out when it is first needed.

    Against sides that do not adapt, any option of a mix is as good as the mix. It would be poor advice all the same, so
    an action is also charged for how far it strays from the mix.
    """

    def __init__(self, study: Study, situations: Situations, actions: list[Action]) -> None:
        self._study, self._situations, self.actions = study, situations, actions
        self._known: dict[int, Floats] = {}
        mixing = np.flatnonzero(np.isin(situations.nodes, list(study.seated.shares))).tolist() if study.seated else []
        self._mixing = {row for row in mixing if study.must_mix(int(situations.nodes[row]), situations.side)}

    def straying(self, lines: Lines, visits: Floats) -> float:
        """The charge for straying from mixes, in an average play."""
        if not (rows := [row for row in self._mixing if visits[row]]):
            return 0.0
        places, which = [self.actions.index(line.action) for line in lines], followed(lines, len(visits))
        return float(sum(visits[row] * self._at(row)[2, places[which[row]]] for row in rows))

    def _strays(self, row: int, picks: list[int]) -> list[float]:
        """The share of picks that differ from the mix, times half of what is at stake."""
        assert self._study.seated
        node, side, menu = int(self._situations.nodes[row]), self._situations.side, self._situations.menu_codes[row]
        played, stake = self._study.mix(node, side), np.ptp(self._study.seated.edge_worths(node), axis=0).max()
        mixes: list[Mapping[int, Any]] = [
            (self.actions[at].mixes or [])[menu] if pick == MIXED else {max(pick, 0): 1}
            for at, pick in enumerate(picks)
        ]
        return [stake / 2 * sum(max(0, share - mix.get(at, 0)) for at, share in played.items()) for mix in mixes]

    def of(self, rows: Ints, strict: bool) -> Floats:
        """A row for each action, and a last one for the first option. With `strict`, only best play's own pick is free.

        That tells apart options that are worth the same, where some of them would put off the end for ever.
        """
        both = np.array([self._at(row) for row in rows.tolist()])
        costs, differs = (both[:, 0] + both[:, 2]).T, both[:, 1].T
        worst = costs[np.isfinite(costs)].max(initial=0) or 1.0
        found: Floats = np.where(np.isfinite(costs), costs / worst, 2.0) + differs * (1 if strict else 1e-6)
        return found * worst

    def _at(self, row: int) -> Floats:
        if (known := self._known.get(row)) is not None:
            return known
        situations, study = self._situations, self._study
        node, side = int(situations.nodes[row]), situations.side
        known = self._known[row] = np.zeros((3, len(self.actions) + 1))
        if (value := study.value(node, side)) is None:
            return known
        regrets = study.sign(side) * (value - np.array(study.grid(node, side), float))
        regrets[np.isnan(regrets)] = np.inf
        picks = np.array([*(action.picks[row] for action in self.actions), 0])
        known[0] = regrets.max(axis=1)[np.maximum(picks, 0)]
        played = study.mix(node, side)
        known[1] = [pick not in played for pick in picks.tolist()]
        for at in np.flatnonzero(picks == MIXED).tolist():
            mix = (self.actions[at].mixes or [])[situations.menu_codes[row]]
            known[0, at] = (regrets[list(mix)].T * np.array(list(mix.values()), float)).sum(axis=1).max()
            known[1, at] = not mix.keys() <= played.keys()
        known[0] = np.maximum(known[0], 0)
        if row in self._mixing:
            known[2] = self._strays(row, picks.tolist())
        return known


class Fitter:
    """Works on a sample of the situations, in which each stands for others as likely as itself."""

    def __init__(self, costs: Costing, quantities: list[Quantity], visits: Floats, strict: bool) -> None:
        self._rows, weights = _sample(visits)
        self._actions = costs.actions
        self._place = {action: at for at, action in enumerate(costs.actions)}
        self._offered = np.array([action.picks[self._rows] != NOT_OFFERED for action in costs.actions])
        losses = costs.of(self._rows, strict) * weights
        self._losses = np.where(self._offered, losses[:-1], losses[-1])
        useful = (self._offered & (self._losses <= self._losses.min(axis=0))) @ weights
        self._likely = [self._actions[at] for at in np.argsort(-useful, kind="stable")[: 2 * _ACTIONS_TRIED]]
        different: dict[bytes, Condition] = {}
        for quantity in quantities:
            for condition in conditions_on(quantity, _thresholds(quantity, self._rows, weights)):
                if len(different) < _MOST_TRIED and 0 < (holds := condition.holds(self._rows)).sum() < len(holds):
                    different.setdefault(np.packbits(holds).tobytes(), condition)
        self._conditions = list(different.values())
        self._truths = _Tiles([each.holds(self._rows) for each in self._conditions], len(self._rows))
        self._discounts = _DISCOUNT ** np.array([each.quantity.effort for each in self._conditions])

    def last_lines(self) -> list[Line]:
        """Each action as a line of its own, the best first."""
        return sorted((Line((), action) for action in self._actions), key=lambda line: self._rank((line,)))

    def at_random(self) -> Line:
        return Line((), self._actions[-1])

    def ladder(self, last: Line, most: int) -> list[Lines]:
        """The best lines found for each length from 1 up, as long as more lines help."""
        found: list[Lines] = [(last,)]
        while len(found) < most:
            if not (longer := self.longer(found[-1])):
                break
            found.append(self._refitted(min(longer, key=self._rank)))
        return found

    def longer(self, lines: Lines) -> list[Lines]:
        """The lines with one more, for each place at which one helps."""
        return [each for at in range(len(lines)) for each in self._with_line(lines, at, ())]

    def loss(self, lines: Lines) -> float:
        return float(self._outcome(lines).sum())

    def alternatives(self, lines: Lines) -> Iterator[Lines]:
        """The lines with one of them found afresh."""
        for at, line in enumerate(lines[:-1]):
            yield from self._with_line(swapped(lines, at), at, (line,))
        for at, line in enumerate(lines):
            others = (swapped(lines, at, line._replace(action=each)) for each in self._likely if each != line.action)
            yield from sorted(others, key=self._rank)[:2]

    def _rank(self, lines: Lines) -> float:
        return self.loss(lines) / float(_DISCOUNT ** (sum(line.effort for line in lines) / 4))

    def _refitted(self, lines: Lines) -> Lines:
        for _ in range(3):
            better = min(self.alternatives(lines), key=self._rank)
            if self._rank(better) >= self._rank(lines):
                break
            lines = better
        return lines

    def _fits(self, line: Line) -> Mask:
        fits: Mask = self._offered[self._place[line.action]].copy()
        for condition in line.conditions:
            fits &= condition.holds(self._rows)
        return fits

    def _outcome(self, lines: Lines) -> Floats:
        losses: Floats = self._losses[self._place[lines[-1].action]]
        for line in reversed(lines[:-1]):
            losses = np.where(self._fits(line), self._losses[self._place[line.action]], losses)
        return losses

    def _with_line(self, lines: Lines, at: int, hints: Lines) -> list[Lines]:
        """The lines with the best new one at this place, if any helps. The search also starts from parts of `hints`."""
        open_rows = np.ones(len(self._rows), bool)
        for line in lines[:at]:
            open_rows &= ~self._fits(line)
        gains = (self._outcome(lines) - self._losses) * self._offered * open_rows
        hopes = np.maximum(gains, 0).sum(axis=1)
        if not hopes.max() > 0:
            return []
        gains /= hopes.max()
        beam = [Line((), self._actions[place]) for place in np.argsort(-hopes, kind="stable")[:_ACTIONS_TRIED]]
        beam += [
            Line((*line.conditions[:out], *line.conditions[out + 1 :]), line.action)
            for line in hints
            for out in range(len(line.conditions))
        ]
        best, most = None, 1e-6
        while beam:
            parts = np.array([gains[self._place[line.action]] * self._fits(line) for line in beam])
            for line, gain in zip(beam, parts.sum(axis=1).tolist(), strict=True):
                if gain * _DISCOUNT**line.effort > most:
                    best, most = line, gain * _DISCOUNT**line.effort
            growing = [place for place, line in enumerate(beam) if len(line.conditions) < MOST_CONDITIONS]
            beam = self._narrowed([beam[place] for place in growing], parts[growing])
        return [(*lines[:at], best, *lines[at:])] if best else []

    def _narrowed(self, beam: list[Line], gains: Floats) -> list[Line]:
        """Lines with one more condition: those that gain most, and those that might with yet another."""
        if not (beam and self._conditions):
            return []
        parts = np.concatenate([np.maximum(gains, 0), np.minimum(gains, 0)]).astype(np.float32)
        good, bad = np.split(self._truths.sums(parts), 2)
        narrows = bad > parts[len(beam) :].sum(axis=1, keepdims=True) * (1 - 1e-5)
        found: dict[object, Line] = {}
        for caution in (1, 0.25, 0.03):
            merits = np.where(narrows & (good > 0), good * self._discounts + caution * bad, -np.inf)
            for flat in np.argsort(-merits.round(6), axis=None, kind="stable")[:_BEAM].tolist():
                place, condition = divmod(flat, len(self._conditions))
                if np.isfinite(merits[place, condition]) and self._conditions[condition] not in beam[place].conditions:
                    line = Line((*beam[place].conditions, self._conditions[condition]), beam[place].action)
                    found.setdefault((frozenset(line.conditions), line.action), line)
        return list(found.values())


class _Tiles:
    """Where each condition holds. A product of small tiles stays on one thread, and is no slower on a busy machine."""

    def __init__(self, truths: list[Mask], size: int) -> None:
        self._count = len(truths)
        down, across = -(-size // _TILE), -(-self._count // _TILE)
        whole = np.zeros((across * _TILE, down * _TILE), np.float32)
        whole[: self._count, :size] = np.reshape(truths, (self._count, size))
        self._tiles = whole.reshape(across, _TILE, down, _TILE).transpose(2, 0, 3, 1).copy()

    def sums(self, figures: Floats) -> Floats:
        """For each row of figures and each condition, their sum over the situations in which it holds."""
        padded = np.pad(figures, ((0, 0), (0, -figures.shape[1] % _TILE)))
        total = sum(padded[:, at * _TILE : (at + 1) * _TILE] @ tiles for at, tiles in enumerate(self._tiles))
        return np.transpose(total, (1, 0, 2)).reshape(len(figures), -1)[:, : self._count]


def _sample(visits: Floats) -> tuple[Ints, Floats]:
    """Priority sampling, which keeps the likely situations and gives sums without bias. It is the same every time."""
    if len(visits) <= _SAMPLE:
        return np.arange(len(visits)), visits
    priorities = visits / (1 - np.random.default_rng(0).random(len(visits)))
    order = np.argsort(-priorities, kind="stable")
    rows = np.sort(order[:_SAMPLE])
    return rows, np.maximum(visits[rows], priorities[order[_SAMPLE]])


def _thresholds(quantity: Quantity, rows: Ints, weights: Floats) -> list[int]:
    """The values to compare a quantity with: all that are met, or some that are spread over the likely ones."""
    mass = np.bincount(quantity.column.codes[rows], weights)
    if len(met := np.flatnonzero(mass)) <= _THRESHOLDS:
        return list(met.tolist())
    if not quantity.column.numeric:
        return sorted(np.argsort(-mass, kind="stable")[: _THRESHOLDS // 2].tolist())
    spread = np.cumsum(np.sqrt(mass))
    return sorted(set(np.searchsorted(spread, np.linspace(spread[met[0]], spread[-1], _THRESHOLDS)[:-1]).tolist()))
