"""What the checks find, as numbers. Scores are in the rule's own terms, and a gain is always the chooser's.

The fields are the keys of `review --json`.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

KINDS = (
    "choice-value",
    "trade-off",
    "never-best",
    "not-monotone",
    "mind-game",
    "secret",
    "bluff",
    "foregone",
    "ruling",
    "length",
)

FAULT = 0.5
"""The least weight of something that the designer may want to change."""

SLIGHT = 0.005
"""A gain below this share of the rule's scale is one that no player would notice."""


class Skipped(NamedTuple):
    """Something that the review did not do, and why."""

    kind: str
    what: str
    why: str


@dataclass(frozen=True)
class Measure:
    kind: ClassVar[str]
    weight: float
    """From 0 to 1."""


@dataclass(frozen=True)
class AtChoice(Measure):
    prompt: str
    prompts: int
    """How many wordings the prompt has; `prompt` is the commonest."""
    side: int
    arises: float
    """Times in an average play."""


class OptionShare(NamedTuple):
    """Shares of the times that the choice arises."""

    option: str
    offered: float
    best: float
    """The times when the choice makes no difference do not count."""
    taken: float


class Fixed(NamedTuple):
    """Always taking one option: the one of this name, or else the first or last that is listed."""

    option: str | None
    place: int | None


class WhatIf(NamedTuple):
    score: float
    gain: float


@dataclass(frozen=True)
class ChoiceValue(AtChoice):
    kind = "choice-value"
    secret: bool
    indifferent: float
    options: list[OptionShare]
    fixed: Fixed | None
    fixed_score: float | None
    gain_over_fixed: float | None
    every_fixed_tried: bool
    random_score: float | None
    gain_over_random: float | None
    traded: bool
    """Whether the options differ in something that the player wants and the score leaves out."""


@dataclass(frozen=True)
class TradeOff(AtChoice):
    kind = "trade-off"
    wants: list[str]
    share: float
    exact: Fraction | None
    of: str
    """What `share` is a share of: "plays", or "choices" where one play can meet the choice twice."""


class Loser(NamedTuple):
    option: str
    situations: int
    loss: float | None
    """What taking it once costs, on average over the times that best play is offered it."""
    ties: bool
    """Whether it is ever as good as the best."""
    rival: str | None
    """An option that is always there beside it, is never worse, and is sometimes better."""


@dataclass(frozen=True)
class NeverBest(AtChoice):
    kind = "never-best"
    options: list[Loser]
    among: int
    secret: bool
    whole: bool
    """Whether every situation was explored."""


@dataclass(frozen=True)
class MindGame(Measure):
    kind = "mind-game"
    prompt: str
    prompts: int
    arises: float
    mixing: float
    """The share of the times that it arises."""
    situations: int
    mixed_situations: int
    seeing: list[WhatIf | None]
    """For each side, if it always saw the other's pick first."""


class SecretName(NamedTuple):
    name: str
    place: str
    seen_by: int | None
    """None if it lies face down."""


@dataclass(frozen=True)
class SecretWorth(Measure):
    kind = "secret"
    secrets: list[SecretName]
    """One, or all of them."""
    score: float
    """If they were shown to everyone."""
    gain: float
    """What side 0 would gain by that."""
    why_no_gain: str | None
    """For one secret: "idle" if it never matters, "even" if each side would gain by seeing it alone, or "joint" if it
    matters once the others are shown. None if there is a gain, or the reason is not known."""


class Bluff(NamedTuple):
    side: int
    prompt: str
    option: str
    holding: list[str]
    """What the side alone has seen."""
    after: list[str]
    """What else it has seen, since neither side last knew more than the other."""
    chance: float
    """That of taking the option in this situation."""
    times: float
    """In an average play."""


@dataclass(frozen=True)
class Bluffing(Measure):
    kind = "bluff"
    times: list[float]
    """For each side, in an average play."""
    bluffs: list[Bluff]
    """The commonest of each side, the commonest first."""


class Point(NamedTuple):
    value: Any
    score: float


@dataclass(frozen=True)
class NotMonotone(Measure):
    kind = "not-monotone"
    parameter: str
    item: int | None
    """The place in a list, from 1."""
    helps_first: bool
    turn: tuple[Point, Point, Point]
    points: list[Point]


@dataclass(frozen=True)
class Foregone(Measure):
    kind = "foregone"
    about: str
    """One of "score", "outcome" and "field", or "success" for a score that is a chance."""
    field: str | None
    value: Any
    chance: float
    against: float
    """The chance of the opposite, which keeps its digits when `chance` is nearly 1."""
    whatever_is_chosen: bool


class Alternative(NamedTuple):
    value: Any
    score: float
    shift: float | None
    """None where the ruling turns a chance into a number, or the reverse."""


@dataclass(frozen=True)
class Ruling(Measure):
    kind = "ruling"
    parameter: str
    help: str
    value: Any
    alternatives: list[Alternative]
    """The one that moves the score furthest comes first."""


class Count(NamedTuple):
    mean: float
    interval: tuple[float, float]
    """True bounds on the mean, or if it is sampled a 95% interval."""
    long: int | None
    """The count that 99 plays in 100 do not exceed; None if it is too large to find."""


@dataclass(frozen=True)
class Length(Measure):
    kind = "length"
    rolls: Count
    choices: Count
    figures: str
    """Either "bounded" or "sampled", which then gives `n` and `seed`."""
    n: int | None
    seed: int | None
