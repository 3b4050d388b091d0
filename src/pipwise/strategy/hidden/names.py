"""The names under which a side recalls what it has seen."""

import ast
from collections import Counter
from functools import cache

from pipwise.compiler.program import Site
from pipwise.explore.hidden.states import States
from pipwise.language.pauses import Choice, Reveal, sees
from pipwise.language.sights import Sight
from pipwise.strategy.words import HOLDING, LAST_RESULT, LAST_SHOWN, OTHER_PICK, OWN_PICK


class Names:
    """A sight has a name for its kind, and that of the rule's variable if one holds it and nothing else."""

    def __init__(self, states: States, side: int) -> None:
        self._states, self._side = states, side
        self.picks: set[str] = set()
        """The variables that hold a pick."""
        self._of_pause, self._variable = cache(self._pause_names), cache(_variable)

    def __call__(self, state: int, sight: Sight) -> tuple[str, ...]:
        if sight.kind in ("asked", "shown"):
            return (LAST_SHOWN,) * (sight.kind == "shown")
        kind = LAST_RESULT if sight.kind == "result" else OWN_PICK if sight.side == self._side else OTHER_PICK
        return kind, *self._of_pause(state)

    def _pause_names(self, state: int) -> tuple[str, ...]:
        site, pause, *_ = self._states.machine.snapshot(self._states.positions[state].step)
        if isinstance(pause, Reveal) or (isinstance(pause, Choice) and pause.values):
            return ()
        if isinstance(pause, Choice):
            self.picks.update(self._variable(site))
            return self._variable(site)
        return self._variable(site) + (HOLDING,) * (not sees(1 - self._side, pause.seen_by))


def _variable(site: Site) -> tuple[str, ...]:
    """The one that is given the answer to the pause, if the rule gives it nothing else."""
    if not site.wait:
        return ()
    nodes, call = list(ast.walk(site.program.source.afresh())), site.wait.call
    stores = Counter(node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    stores.update(node.arg for node in nodes if isinstance(node, ast.arg))
    for node in nodes:
        match node:
            case (
                ast.Assign([ast.Name(name) | ast.Tuple([ast.Name(name)])], ast.Call() as value)
                | ast.AnnAssign(ast.Name(name), _, ast.Call() as value)
                | ast.NamedExpr(ast.Name(name), ast.Call() as value)
            ) if (value.lineno, value.col_offset) == (call.lineno, call.col_offset) and stores[name] == 1:
                return (name,)
    return ()
