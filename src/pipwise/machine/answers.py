"""The answers to a pause, in the order of a graph's edges."""

from itertools import product
from math import prod

from pipwise.graph import CHANCE, CHOICE, REVEAL
from pipwise.language.pauses import Choice, Pause, Picks, Reveal
from pipwise.limits import current_limits, past_limit


def choices_in(pause: Pause) -> tuple[Choice, ...]:
    """The choices that make up a pause, side 0's first."""
    if type(pause) is Reveal:
        return (*pause[-turn:], *pause[:-turn]) if (turn := pause.first.side) else pause
    return (pause,) if type(pause) is Choice else ()


def all_picks(pause: Pause) -> list[Picks]:
    """Every answer; for a reveal, side 0's options vary slowest."""
    if isinstance(pause, Choice):
        return [(at,) for at in range(len(pause.options))]
    if not isinstance(pause, Reveal):
        return [picks for picks, _ in pause.chances()[0]]
    sizes = [len(choice.options) for choice in choices_in(pause)]
    if prod(sizes) > (most := current_limits().options):
        raise past_limit(f"this reveal has more than {most:,} {'sets' if sizes[2:] else 'pairs'} of options", "options")
    every = product(*map(range, sizes))
    return [as_listed(pause, picks) for picks in every] if pause.first.side else list(every)


def as_listed(pause: Reveal, picks: Picks) -> Picks:
    """From the picks in order of side, those that answer the pause."""
    return picks[pause.first.side :] + picks[: pause.first.side]


def node_kind(pause: Pause) -> int:
    """A side that has only one option has no choice."""
    choosers = [choice.side for choice in choices_in(pause) if len(choice.options) > 1]
    return REVEAL if len(choosers) > 1 else CHOICE + choosers[0] if choosers else CHANCE
