"""A play as the compiled machine has it, to be compared with the same play of the rule as written."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from pipwise.dice.exact import Exact
from pipwise.explore.explorer import Explorer
from pipwise.language.pauses import Pause, Picks
from pipwise.language.policies import Shares
from pipwise.language.sights import Showing
from pipwise.machine.answers import all_picks
from pipwise.machine.states import Step


class Turn(NamedTuple):
    """A pause, and its answer."""

    pause: Pause
    scored: Exact
    """The score before the pause."""
    picks: Picks
    mixes: dict[int, Shares] | None = None
    """How the policies play, by side. None where they were not asked."""
    shown: tuple[Showing, ...] = ()
    """What was shown since the pause before, in a rule with secrets."""


class Ending(NamedTuple):
    outcome: Any
    scored: Exact
    worth: Exact


@dataclass
class Path:
    turns: list[Turn] = field(default_factory=list)
    ending: Ending | None = None
    """None if the path stops short of an end."""

    @property
    def picks(self) -> tuple[Picks, ...]:
        return tuple([turn.picks for turn in self.turns])

    def trail(self, length: int | None = None) -> list[str]:
        return [turn.pause.tell(turn.picks) for turn in self.turns[:length]]


def followed(explorer: Explorer, picks: Sequence[Picks], longest: int, random: Random) -> tuple[Path, list[Step]]:
    """A path through the explorer's machine, with no regard to its graph, and the steps that it reaches.

    It takes these picks where it can, and else others by lot.
    """
    machine, path, steps = explorer.machine, Path(), []
    with machine.running():
        position = machine.first()
        for at in range(longest):
            if position.is_over:
                break
            pause, scored, shown = machine.pause(position), machine.gain, machine.shown
            answers = all_picks(pause)
            answer = picks[at] if at < len(picks) and picks[at] in answers else random.choice(answers)
            path.turns.append(Turn(pause, scored, answer, explorer.mixes(position), shown))
            machine.gain, machine.shown = scored, ()
            position = machine.after(position, answer)
            steps.append(position.step)
        if position.is_over:
            outcome = machine.outcome(position)
            path.ending = Ending(outcome, machine.gain, explorer.aim.worth(outcome))
    return path, steps
