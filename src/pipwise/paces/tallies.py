"""Keeps what is needed of each sampled play, and makes the measures of pace from that."""

from collections import Counter
from itertools import accumulate, compress, pairwise
from typing import Any, NamedTuple

import numpy as np

from pipwise.compiler.marks import Mark
from pipwise.paces.calculations import are_decided, leaders_of
from pipwise.paces.chains import Floats
from pipwise.paces.hopes import Hopes
from pipwise.paces.ledgers import Entry, Ledger
from pipwise.paces.measures import BEHIND, SLACK, Curve, Figure, Spread, Tension, curve_of
from pipwise.paces.rounds import Coverage
from pipwise.paces.samples import Played, sampled_chance, sampled_mean, sampled_ratio, sampled_spread
from pipwise.paces.verdicts import Verdict

_COVERED_PLAYS = 500
"""The plays from which a round is picked."""


class _Record(NamedTuple):
    rolls: int
    choices: int
    marks: Counter[Mark]
    outcome: Any
    score: Any
    chances: Floats
    """A row for each pause at which they are known."""
    steps: list[int]
    """For each row, the rolls and choices made before it."""
    left: int


class Tally:
    def __init__(self, ledger: Ledger, hopes: Hopes | None) -> None:
        self._ledger, self._hopes = ledger, hopes
        self.records: list[_Record] = []
        self.coverage = Coverage()
        self.uses_score = False
        self.ties: dict[str, None] = {}

    def note(self, played: Played) -> None:
        entries, arounds = self._ledger.kept(lambda: self._entries(played))
        made = [0, *accumulate(map(any, played.counted))]
        hopes = self._hopes(played, entries) if self._hopes else {}
        hopes = {at: hope for at, hope in hopes.items() if any(played.counted[at])}
        marks = Counter(mark for entry in entries for mark in entry.marks)
        chances, steps = np.array(list(hopes.values())), [made[at] for at in hopes]
        left = made[-1] - min(compress(steps, are_decided(chances)), default=made[-1]) if steps else 0
        self.uses_score |= any(entry.gain for entry in entries)
        self.ties |= played.ties
        for around in arounds:
            self.coverage.add(around)
        self.records.append(_Record(*played.length, marks, played.outcome, played.score, chances, steps, left))

    def _entries(self, played: Played) -> tuple[list[Entry], list[tuple[Mark, ...]]]:
        entries = [self._ledger.first()]
        for _, picks in played.history:
            entries.append(self._ledger.after(entries[-1].position, picks))
        counted = [entry for entry, kinds in zip(entries, played.counted, strict=False) if any(kinds)]
        is_wanted = len(self.records) < _COVERED_PLAYS
        return entries, [self._ledger.around(entry.position) for entry in counted if is_wanted]

    @property
    def means(self) -> dict[Mark, Figure]:
        marks = dict.fromkeys(mark for record in self.records for mark in record.marks)
        return {mark: sampled_mean([record.marks[mark] for record in self.records]) for mark in marks}

    def spread(self, mark: Mark) -> Spread:
        return sampled_spread([record.marks[mark] for record in self.records])

    def tension(self, verdict: Verdict, is_seated: bool, plays: int) -> Tension:
        """With curves for the first so many plays."""
        comebacks, changes, curves, starts = 0, [], list[Curve](), []
        for record in self.records:
            winners = verdict.winners(record.score)
            chances = np.vstack([*record.chances, [side in winners for side in range(verdict.sides)]]).astype(float)
            comebacks += bool((chances[:, list(winners)] < BEHIND - SLACK).any())
            leaders = [side for side in leaders_of(chances).tolist() if side >= 0]
            changes.append(sum(before != after for before, after in pairwise(leaders)))
            starts.append(chances[0])
            if len(curves) < plays:
                curves.append(
                    curve_of(chances.tolist(), [*record.steps, record.rolls + record.choices], winners, is_seated)
                )
        lefts, count = [record.left for record in self.records], len(self.records)
        return Tension(
            sampled_chance(comebacks, count),
            sampled_mean(changes),
            sampled_chance(sum(map(bool, changes)), count),
            sampled_mean(lefts),
            sampled_ratio(lefts, [record.rolls + record.choices for record in self.records]),
            np.mean(starts, axis=0).tolist(),
            curves,
        )
