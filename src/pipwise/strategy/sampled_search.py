"""Searches for a card where the rule cannot be solved. The fitter proposes, and the cards then play off.

Cards are first fitted to what good play meets. A card strays where good play never goes, so they are fitted again with
what the likeliest of them meet as well (DAgger: Ross, Gordon and Bagnell, 2011). They play off on the same dice, and
the worse half drops out after each round.
"""

from contextlib import suppress
from math import ceil, log2

import numpy as np

from pipwise.limits import Progress, watched
from pipwise.strategy.fitter import Fitter
from pipwise.strategy.lines import Draft, Lines, effort
from pipwise.strategy.playtests import ByPrompt, Playtester, Stalled
from pipwise.strategy.samples import fitter_for
from pipwise.strategy.search import plainer, proposals

WORK = 65_000
"""Rolls, or as much other work, that take about a second. Each stage has a multiple of it."""

_PILOTS, _FEWEST, _MOST = 5, 20, 4000
_SIGHTINGS = 3000
_ENTRANTS = 8
_PATIENCE, _LEAST_PATIENCE = 10, 1000
"""A card is dropped if a play by it is so many times as long as the longest of good play."""
_CHARGE = 0.001
"""What a unit of effort must earn, as a share of the spread of the scores."""
_PRUNING = 0.015
"""What a unit of effort must save to be no mere fit to noise, as a share of what the best single line loses."""
_EXPOSURE = 1.0
"""What it costs to stray from the mixes at all the secret picks of a play, as a share of the spread of the scores."""
_TRUST = 0.5
"""How much the learnt player's reckoning of a card's mistakes counts, beside the card's noisy score."""


def plays_for(work: float, work_of_a_play: float, fewest: int, most: int) -> int:
    """A round number of plays that take about this much work."""
    return min(max(int(float(f"{work / max(work_of_a_play, 1):.1e}")), fewest), most)


def _reachable(lines: Lines) -> Lines:
    """The lines up to the first that always fits."""
    fitting = (at for at, line in enumerate(lines) if not line.conditions and line.action.is_always_offered)
    return lines[: next(fitting, len(lines)) + 1]


def _pruned(lines: Lines, fitter: Fitter, charge: float) -> Lines:
    """Without the lines and conditions that do not earn their keep."""
    while True:
        best = min(
            [lines, *map(_reachable, plainer(lines))], key=lambda each: fitter.loss(each) + charge * effort((each,))
        )
        if best is lines:
            return lines
        lines = best


class SampledSearch:
    """Making one watches good play, which shows what the choices are."""

    def __init__(self, tester: Playtester, seed: int, progress: Progress | None) -> None:
        self._tester, self._seed, self._progress = tester, seed, progress
        self.sign = tester.terms.aim.sign * (-1 if tester.side and not tester.terms.aim.sides else 1)
        """1 if the side wants a high score, and else -1."""
        self._played = 0
        self._visits: dict[str, float] = {}
        self._watches = 0
        self._play(None, _PILOTS, "Watching good play")
        self.work_of_good_play = tester.work / _PILOTS
        self.work_of_a_card = self.work_of_good_play
        self._spread = float(np.std(self._watch(None, 3 * WORK // 2, "Watching good play"))) or 1.0
        self.prompts = [prompt for prompt in tester.prompts if prompt in tester.sightings]
        self.secret = {prompt for prompt, seen in tester.sightings.items() if any(each.is_secret for each in seen)}

    def run(self, most: int) -> list[ByPrompt]:
        """The cards whose plays all ended, the best first."""
        tester = self._tester
        tester.patience = max(_LEAST_PATIENCE, _PATIENCE * tester.longest)
        fitters = self._fitters()
        self._follow([next(iter(self._losses(self._proposed(fitters, most), fitters)))])
        fitters = self._fitters()
        losses = self._losses(self._proposed(fitters, most), fitters)
        ranked = self._play_off(losses, WORK)
        self._follow(list(dict.fromkeys([next(iter(losses)), *ranked[:1]])))
        fitters = self._fitters()
        ranked = self._play_off(self._losses(self._proposed(fitters, most), fitters, ranked[:2]), 3 * WORK)
        if not ranked:
            plain = tuple((fitter.at_random(),) for fitter in fitters)
            ranked = self._play_off({plain: 0.0}, WORK)
        tester.patience = None
        return list(map(self._card, ranked))

    def _follow(self, drafts: list[Draft]) -> None:
        for draft in drafts:
            with suppress(Stalled):  # what a card that stalls has met shows how to mend it
                self._watch(self._card(draft), WORK // len(drafts), "Watching a first card")

    def _card(self, draft: Draft) -> ByPrompt:
        return dict(zip(self.prompts, draft, strict=True))

    def _tell(self, status: str) -> None:
        if self._progress:
            self._progress(status)

    def _play(self, card: ByPrompt | None, plays: int, status: str, first: int | None = None) -> list[float]:
        """Without `first`, on dice that have not been used."""
        if first is None:
            first, self._played = self._played, self._played + plays
        self._tester.card = card
        scores = self._tester.scores(f"{self._seed}/search", range(first, first + plays), lambda _: status)
        return [self.sign * float(score) for score in scores]

    def _watch(self, card: ByPrompt | None, work: int, status: str) -> list[float]:
        self._tell(status)
        tester, scores = self._tester, list[float]()
        before, began = {prompt: len(seen) for prompt, seen in tester.sightings.items()}, tester.work
        tester.noting = min(1.0, work / _FEWEST / max(self.work_of_good_play, 1))
        try:
            while len(scores) < _FEWEST or (tester.work - began < work and len(scores) < _MOST):
                scores += self._play(card, _FEWEST // 2, status)
                if min(map(len, tester.sightings.values()), default=0) > _SIGHTINGS * (self._watches + 1) / 2:
                    break
            for prompt, seen in tester.sightings.items():
                visits = (len(seen) - before.get(prompt, 0)) / tester.noting / len(scores)
                self._visits[prompt] = (self._visits.get(prompt, visits) + visits) / 2
        finally:
            tester.noting = 0.0
            self._watches += 1
        return scores

    def _fitters(self) -> list[Fitter]:
        self._tell("Fitting lines")
        tester, visits = self._tester, self._visits
        exposure = _EXPOSURE * self._spread / max(1.0, sum(visits[prompt] for prompt in self.secret))
        with watched(tester.terms.limits):
            return [
                fitter_for(each, tester.sightings[each], visits[each], tester.rules.values(), self.sign, exposure)
                for each in self.prompts
            ]

    def _proposed(self, fitters: list[Fitter], most: int) -> list[Draft]:
        with watched(self._tester.terms.limits):
            drafts = [tuple(map(_reachable, draft)) for draft in proposals(fitters, most)]
            charges = [
                _PRUNING * each.loss((each.last_lines()[0],)) * min(1, 2 * len(fitters) / most) for each in fitters
            ]
            pruned = [tuple(map(_pruned, draft, fitters, charges)) for draft in drafts]
            return list(dict.fromkeys([*pruned, *drafts[:1]]))

    def _losses(
        self, drafts: list[Draft], fitters: list[Fitter], earlier: list[Draft] | None = None
    ) -> dict[Draft, float]:
        """What counts against each card before it plays. Earlier ones come first, then the rest from the least."""
        losses = {draft: _TRUST * sum(map(Fitter.loss, fitters, draft)) for draft in drafts}
        charged = {draft: loss + _CHARGE * self._spread * effort(draft) for draft, loss in losses.items()}
        different = {self._wording(draft): draft for draft in sorted(drafts, key=charged.__getitem__)}
        found = {draft: charged[draft] for draft in different.values()}
        if earlier and not self.secret:
            found = {each: min(losses.values()) + _CHARGE * self._spread * effort(each) for each in earlier} | found
        return found

    @staticmethod
    def _wording(draft: Draft) -> object:
        return tuple(tuple((frozenset(map(str, tests)), action.text) for tests, action in lines) for lines in draft)

    def _play_off(self, losses: dict[Draft, float], work: int) -> list[Draft]:
        tester, scores = self._tester, dict[Draft, list[float]]()
        first, began = self._played, tester.work
        self._tell(status := "Trying cards")

        def extend(draft: Draft, plays: int) -> None:
            own = scores.setdefault(draft, [])
            try:
                own += self._play(self._card(draft), plays, status, first + len(own))
            except Stalled:
                del scores[draft]

        for draft in losses:
            if len(scores) < _ENTRANTS:
                began = tester.work
                extend(draft, _PILOTS)
                if draft in scores:
                    self.work_of_a_card = (tester.work - began) / _PILOTS
        left, out = list(scores), list[Draft]()
        rounds = max(1, ceil(log2(len(left) or 1)))
        for _ in range(rounds):
            plays = plays_for(work / rounds / (len(left) or 1), self.work_of_a_card, _PILOTS, _MOST)
            began, before = tester.work, sum(map(len, scores.values()))
            for draft in left:
                extend(draft, plays)
            if all(draft in scores for draft in left) and left:
                self.work_of_a_card = (tester.work - began) / (sum(map(len, scores.values())) - before)
            left = sorted(filter(scores.__contains__, left), key=lambda each: losses[each] - np.mean(scores[each]))
            left, out = left[: (kept := ceil(len(left) / 2))], left[kept:] + out
        self._played = first + max(map(len, scores.values()), default=_PILOTS)
        return left + out
