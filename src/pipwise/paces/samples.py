"""Plays of the rule as it is written, and the measures of pace from them, with their intervals."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextvars import copy_context
from math import inf, pi, sqrt, tan
from statistics import NormalDist
from time import monotonic, process_time
from typing import Any, NamedTuple

import numpy as np

from pipwise.api.budget import is_out_of_time
from pipwise.api.intervals import CONFIDENCE, interval_for
from pipwise.api.question import Question
from pipwise.errors import LimitError
from pipwise.language.advice import Advice, Cursor
from pipwise.language.pauses import Choice, Pause, Picks
from pipwise.limits import Limits, Progress
from pipwise.paces.guides import counted_as, has_tie
from pipwise.paces.measures import Figure, Spread, spread_of
from pipwise.plays.runner import Runner, Terms

_ROUND_NUMBERS = (500, 1000, 2000, 5000)
_PLAYING_SHARE = 0.85
"""The rest of the time is for adding up."""


class Played(NamedTuple):
    history: list[tuple[Pause, Picks]]
    counted: list[tuple[bool, bool]]
    """For each pause, whether it is a roll and whether it is a choice."""
    outcome: Any
    score: Any
    guesses: dict[int, float]
    """For the pauses at which the strategy was asked, by their place: what it took the score to come to be."""
    ties: dict[str, None]
    """As for a `Guide`."""

    @property
    def length(self) -> tuple[int, int]:
        """Its rolls, and its choices."""
        return sum(is_roll for is_roll, _ in self.counted), sum(is_choice for _, is_choice in self.counted)


class Enough(NamedTuple):
    """Sampling stops at so many `plays`. Once there are the `fewest`, `pauses` or `seconds` stop it too."""

    fewest: int
    plays: int
    pauses: float = inf
    seconds: float = inf

    def are_made(self, plays: int, pauses: int, seconds: float) -> bool:
        """The clock has a say only at round numbers, so that a seed mostly gives the same plays again."""
        is_late = plays in _ROUND_NUMBERS and 2 * seconds > self.seconds
        return plays >= self.plays or (plays >= self.fewest and (pauses >= self.pauses or is_late))


class _Recorder(Runner):
    def __init__(self, terms: Terms) -> None:
        super().__init__(terms)
        self.solved = True
        self._guesses: dict[int, float] = {}
        self._ties: dict[str, None] = {}

    def played(self) -> Played:
        self._guesses, self._ties = {}, {}
        outcome = self.run()
        counted = [counted_as(pause) for pause, _ in self.history]
        return Played(self.history, counted, outcome, self.total, self._guesses, self._ties)

    def pick(self, choice: Choice) -> int:
        self._prompt = choice.prompt
        return super().pick(choice)

    def advice(self, side: int) -> list[Advice]:
        advice = super().advice(side)
        self._guesses[len(self.history)] = sum(float(each.chance * (each.worth or 0)) for each in advice)
        if has_tie(advice):
            self._ties[self._prompt] = None
        return advice


def sample_plays(
    question: Question,
    cursor: Cursor,
    seed: int,
    enough: Enough,
    limits: Limits,
    progress: Progress,
    note: Callable[[Played], None],
) -> None:
    """Give each play to `note`, until there are enough or the limit on time is near."""
    runner = _Recorder(Terms(question.rule, question.values, question.aim, question.policies, cursor, limits, progress))
    runner.random.seed(seed)
    outside, began, worked, plays, pauses = copy_context(), monotonic(), process_time(), 0, 0
    try:
        with runner.running():
            while monotonic() - began < _PLAYING_SHARE * limits.seconds:
                if enough.are_made(plays, pauses, process_time() - worked):
                    break
                played = runner.played()
                outside.run(note, played)
                plays, pauses = plays + 1, pauses + len(played.history)
    except LimitError as error:
        if not is_out_of_time(error):
            raise


def sampled_spread(counts: Sequence[int]) -> Spread:
    chances = {count: times / len(counts) for count, times in sorted(Counter(counts).items())}
    return spread_of(sampled_mean(counts), chances)


def sampled_mean(counts: Sequence[float]) -> Figure:
    """Of numbers that are never below 0."""
    mean, reach = float(np.mean(counts)), _reach(counts)
    return Figure(mean, (max(0.0, mean - reach), mean + reach))


def sampled_chance(count: int, plays: int) -> Figure:
    return Figure(count / plays, interval_for(count / plays, 0.0, plays, is_chance=True))


def sampled_ratio(parts: Sequence[int], wholes: Sequence[int]) -> Figure:
    """The share of one total in another. Its interval is by the delta method."""
    share, whole = sum(parts) / (sum(wholes) or 1), float(np.mean(wholes)) or 1
    reach = _reach([part - share * each for part, each in zip(parts, wholes, strict=True)]) / whole
    return Figure(share, (max(0.0, share - reach), min(1.0, share + reach)))


def _reach(numbers: Sequence[float]) -> float:
    return _student(len(numbers) - 1) * float(np.std(numbers, ddof=1)) / sqrt(len(numbers))


def _student(freedom: int) -> float:
    """Student's quantile with no scipy: in closed form, or by Fisher's series, which is good to 0.2% from 3 on."""
    if freedom < 3:
        return tan(pi * CONFIDENCE / 2) if freedom == 1 else CONFIDENCE * sqrt(2 / (1 - CONFIDENCE**2))
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    terms = [
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    ]
    return float(sum(term / freedom**power for power, term in enumerate(terms)))
