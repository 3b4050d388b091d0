"""The figures that `pace` gives, and their JSON."""

from dataclasses import dataclass, field
from typing import Any

from pipwise.api.intervals import CONFIDENCE
from pipwise.paces.measures import Figure, Spread, Tension


@dataclass(frozen=True, repr=False)
class PaceFigures:
    """How long a play takes, and how tense it is. It holds only numbers and text."""

    heading: list[str]
    """The title, and the settings."""
    label: str
    """A sentence on what kind of figures these are, and how the choices were made."""
    play: str | None
    """Either "best", "near best" or "good"; None if no choice was left to Pipwise."""
    n: int | None
    """The number of plays, if the figures are sampled."""
    seed: int
    rounds: Spread | None
    """None if nothing repeats."""
    round: str | None
    """What was counted as a round, in words."""
    rolls: Spread
    choices: Spread
    repeats: dict[str, Figure]
    """The mean number of calls of each rule, by name, and of passes of each loop, by its file and line."""
    tension: Tension | None
    """None if it has no meaning for the rule, or could not be measured."""
    winning: str
    """What was counted as winning, and from whose view; or why there is no `tension`, and the way out."""
    followed: str
    """What the curves show, as a noun."""
    notes: list[str] = field(default_factory=list)

    @property
    def calls(self) -> dict[str, float]:
        """The mean number of calls of each rule in a play, by name."""
        return {name: figure.value for name, figure in self.repeats.items() if ":" not in name}

    @property
    def comeback(self) -> float | None:
        """The chance that the winner stood below 25% at some pause."""
        return self.tension.comeback.value if self.tension else None


def spreads_of(pace: PaceFigures) -> dict[str, Spread]:
    """Those of rounds, rolls and choices that the rule has."""
    every = {"rounds": pace.rounds, "rolls": pace.rolls, "choices": pace.choices}
    return {name: spread for name, spread in every.items() if spread and spread.mean}


def pace_data(pace: PaceFigures) -> dict[str, Any]:
    """What `pace --json` gives."""
    tension = pace.tension
    names = ("comeback", "lead_changes", "lead_changed", "left", "share_left")
    figures: dict[str, Figure] = {name: getattr(tension, name) for name in names} if tension else {}
    intervals: dict[str, Any] = {name: figure.interval for name, figure in figures.items()}
    intervals["calls"] = {name: pace.repeats[name].interval for name in pace.calls}
    return {
        "figures": "sampled" if pace.n else "calculated",
        "play": pace.play,
        "label": pace.label,
        "n": pace.n,
        "seed": pace.seed,
        "round": pace.round,
        "rounds": _spread_data(pace.rounds),
        "rolls": _spread_data(pace.rolls),
        "choices": _spread_data(pace.choices),
        "calls": pace.calls,
        "loops": {name: figure.value for name, figure in pace.repeats.items() if name not in pace.calls},
        "winning": pace.winning,
        **{name: figures[name].value if figures else None for name in names},
        "curves": [curve._asdict() for curve in tension.curves] if tension else [],
        **({"intervals": intervals, "confidence": CONFIDENCE} if pace.n else {}),
        "notes": pace.notes,
    }


def _spread_data(spread: Spread | None) -> dict[str, Any] | None:
    if spread is None:
        return None
    return spread._asdict() | {"chances": [{"count": count, "p": chance} for count, chance in spread.chances.items()]}
