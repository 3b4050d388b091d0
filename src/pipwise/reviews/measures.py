"""What the checks find, as numbers. Scores are in the rule's own terms, and a gain is always the chooser's.

The fields are the keys of `review --json`.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

OF_SEATS = ("seat-advantage", "kingmaker", "out-of-the-running")
"""The kinds that need sides with a score each."""

KINDS = (
    "skill",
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
    *OF_SEATS,
)

FAULT = 0.5
"""The least weight of something that the designer may want to change."""

SLIGHT = 0.005
"""A gain below this share of the rule's scale is one that no player would notice."""

BRIEF = 10
"""In a play of fewer rolls and choices than this, nobody waits long for the end."""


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
class OfScore(Measure):
    side: int | None = field(default=None, kw_only=True)
    """Whose score it is, where each side has its own. Otherwise the key is left out."""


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
    """Where each side has its own score, a habit that the others know of can pay, and this is then below 0."""
    every_fixed_tried: bool
    random_score: float | None
    gain_over_random: float | None
    traded: bool
    """Whether the options differ in something that the player wants and the score leaves out."""


class Rung(NamedTuple):
    """One way of playing, between random play and best play."""

    name: str
    slips: float
    """The share of its choices that the side makes at random."""
    score: float | None
    interval: tuple[float, float] | None = None
    """A 95% interval, if it is sampled."""
    why: str | None = None
    """Why there is no score."""


class SkillAt(NamedTuple):
    """What comes of making one choice at random, and the others as well as can be."""

    prompt: str
    prompts: int
    arises: float
    score: float | None
    cost: float | None
    """To the side that chooses."""
    cost_interval: tuple[float, float] | None = None
    why: str | None = None


@dataclass(frozen=True)
class Skill(Measure):
    kind = "skill"
    side: int | None
    """The side that slips. If nobody has a choice, the key is left out."""
    wants: str
    """Whether it wants the score "high" or "low"."""
    verdict: str | None
    gain: float | None
    """That of the last rung over the first."""
    luck: float | None
    """The standard deviation of one play's score, on the last rung."""
    ladder: list[Rung]
    """From random play up."""
    choices: list[SkillAt]
    """The dearest first."""
    gain_interval: tuple[float, float] | None = None
    luck_n: int | None = None
    """The number of plays, if luck alone is sampled."""
    figures: str = "bounded"
    """Or else "sampled", which then gives `n`, the plays of each kind, and `seed`."""
    n: int | None = None
    seed: int | None = None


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
    """For each side, if it always saw the other's pick first. Empty where each has its own score."""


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
class NotMonotone(OfScore):
    kind = "not-monotone"
    parameter: str
    item: int | None
    """The place in a list, from 1."""
    helps_first: bool
    turn: tuple[Point, Point, Point]
    points: list[Point]


@dataclass(frozen=True)
class Foregone(OfScore):
    kind = "foregone"
    about: str
    """One of "score", "outcome" and "field", or "success" for a score that is a chance."""
    field: str | None
    value: Any
    chance: float
    against: float
    """The chance of the opposite, which keeps its digits when `chance` is nearly 1."""
    whatever_is_chosen: bool
    interval: tuple[float, float] | None = None
    """If it is sampled, from `n` plays: a 95% interval for the score."""
    n: int | None = None
    seed: int | None = None


class Alternative(NamedTuple):
    value: Any
    score: float
    shift: float | None
    """None where the ruling turns a chance into a number, or the reverse."""


@dataclass(frozen=True)
class Ruling(OfScore):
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


@dataclass(frozen=True)
class SeatAdvantage(Measure):
    kind = "seat-advantage"
    scores: list[float]
    fair_share: float
    gap: float
    """Between the best seat and the worst; 0 if they cannot be told apart."""
    best: list[int]
    worst: list[int]
    intervals: list[tuple[float, float]] | None = None
    """If the scores are sampled, from `n` plays: a 95% interval for each."""
    n: int | None = None
    seed: int | None = None


class Share(NamedTuple):
    """A share of all plays."""

    chance: float
    interval: tuple[float, float] | None = None
    """A 95% interval, if it is sampled."""


class Kingmaker(NamedTuple):
    side: int
    prompt: str
    times: float
    """In an average play."""
    stakes: list[float]
    """For each side: the gap between the best and the worst for it of the options picked among, on average."""


class Lot(NamedTuple):
    option: str
    scores: list[float]
    """What each side then has still to come."""


class Example(NamedTuple):
    """A play that reaches a kingmaker."""

    after: list[str]
    """Its rolls and choices up to that point."""
    side: int
    prompt: str
    options: list[Lot]
    seed: int | None
    """With which `play --auto` goes this way. None if no such seed was found."""


@dataclass(frozen=True)
class Kingmaking(Measure):
    kind = "kingmaker"
    plays: Share
    """Those that reach one or more."""
    kingmakers: list[Kingmaker]
    """The commonest first."""
    example: Example | None
    figures: str
    """Either "calculated" or "sampled", which then gives `n` and `seed`."""
    n: int | None
    seed: int | None


@dataclass(frozen=True)
class OutOfTheRunning(Measure):
    kind = "out-of-the-running"
    plays: list[Share]
    """For each side, those in which its chance stays `below` this for the whole of the second half."""
    below: float
    steps: float
    """The rolls and choices of an average play."""
    figures: str
    n: int | None
    seed: int | None
