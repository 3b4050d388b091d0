"""What a reader should know of an equilibrium among sides that each have a score."""

from typing import TYPE_CHECKING

from pipwise.errors import TieNote
from pipwise.explore.explorer import Explorer
from pipwise.machine.answers import choices_in

if TYPE_CHECKING:
    from pipwise.solvers.seats.solution import SeatedSolution

OTHERS = "There may be other equilibria"
_WHY_OTHERS = {"reveal": 'the sides pick at once at "{}"', "loop": 'play can come back to "{}"'}


def equilibrium_notes(explorer: Explorer, solution: "SeatedSolution") -> list[str]:
    def prompt(node: int) -> str:
        return choices_in(explorer.pause(node))[0].prompt

    notes = []
    whys = [_WHY_OTHERS[kind].format(prompt(node)) for kind, node in solution.doubts.items()]
    if reached := next(solution.kingmakers(), None):
        notes.append(
            f'Side {reached[1]} is a kingmaker at "{prompt(reached[0])}": it does not care which option it takes, but'
            " others do. It is taken to pick among them evenly."
        )
        whys.append("a kingmaker could favour someone")
    elif avoided := next(solution.kingmakers(reached=False), None):
        whys.append(f'side {avoided[1]} would be a kingmaker at "{prompt(avoided[0])}", if play came there')
    if whys:
        notes.append(f"{OTHERS}, with other scores, since {whys[0]}.")
    return list(map(TieNote, notes))
