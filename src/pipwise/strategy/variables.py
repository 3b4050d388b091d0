"""What a player can see in a state, under the names that the rule gives it."""

import ast
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from pipwise.compiler.flow import Next
from pipwise.compiler.liveness import Liveness
from pipwise.compiler.program import Site
from pipwise.compiler.syntax import HIDDEN
from pipwise.explore.explorer import Explorer
from pipwise.language.pauses import Pause
from pipwise.language.rules import AnyRule
from pipwise.machine.states import Position

LINE, PROMPT, ROUNDS_LEFT, EARLIER = "asked_at_line", "asked_as", "rounds_left", "result_at_line_"
SO_FAR = "result_so_far"
_MOST_FRAMES = 6


class Sight(NamedTuple):
    pause: Pause
    sites: tuple[Site, ...]
    """Where the rule pauses, then where each of its callers waits."""
    variables: dict[str, Any]


class Looker:
    """A caller's variable is `rule.name` if a rule that it has called has one of the same name."""

    def __init__(self, explorer: Explorer) -> None:
        self._explorer = explorer
        self._names = cache(_names)

    def look(self, node: int) -> Sight:
        return self.look_at(self._explorer.position(node))

    def look_at(self, position: Position) -> Sight:
        inmost, stack = self._explorer.machine.snapshot(position.step), position.stack
        callers = map(self._explorer.machine.snapshot, islice(stack.callers(), _MOST_FRAMES))
        frames = [frame for each in (inmost, *callers) for frame in each.with_riders()][:_MOST_FRAMES]
        sites = tuple([frame.site for frame in frames])
        found: dict[str, Any] = {}
        for (site, _, kept, _), (prefixes, unnamed) in zip(frames[::-1], self._names(sites)[::-1], strict=True):
            for name, value in site.variables(kept).items():
                if shown := prefixes.get(name, name):
                    found[shown] = value
            for at, name, loop_line in unnamed:
                if not loop_line:
                    found[name] = kept[at]
                elif type(kept[at]) in (tuple, range, str):
                    found[name] = len(kept[at])
        return Sight(inmost.request, sites, found)


def _names(sites: tuple[Site, ...]) -> list[tuple[dict[str, str], list[tuple[int, str, int]]]]:
    """For each frame, the name to show for each variable, and names for what it keeps without one.

    Each of those has its place, and the line of the loop whose rounds it holds, or 0.
    """
    taken: set[str] = set()
    frames = []

    def free(name: str, rule: str) -> str:
        while name in taken:
            name = f"{rule}.{name}"
        taken.add(name)
        return name

    for site in sites:
        program = site.program
        rule = program.source.tree.name
        own = {name for name in program.variables if name.isidentifier()} | set(site.wait.renamed if site.wait else ())
        prefixes = {name: free(name, rule) for name in sorted(own)}
        live = Liveness(program.blocks, program.variables, set(program.parameters), ()).kept
        for name in own & set(site.names):
            if prefixes[name] != name and site.wait and name not in live[site.wait]:
                prefixes[name] = ""  # kept only because a policy or a filter reads the inner variable of that name
        loops = {block.end.left.id: block.end.left for block in program.blocks if isinstance(block.end, Next)}
        results = {wait.target: wait.call for wait in program.sites}
        inmost = max((loops[slot].lineno for slot in site.names if slot in loops), default=0)
        unnamed = []
        partial = [slot for slot in site.names if slot.startswith(HIDDEN) and slot not in loops and slot not in results]
        for at, slot in enumerate(site.names):
            if slot in loops:
                line = loops[slot].lineno
                unnamed.append((at, free(ROUNDS_LEFT + f"_at_line_{line}" * (line != inmost), rule), line))
            elif slot in results and not slot.isidentifier():
                unnamed.append((at, free(f"{EARLIER}{results[slot].lineno}", rule), 0))
            elif [slot] == partial:
                unnamed.append((at, free(SO_FAR, rule), 0))
        frames.append((prefixes, unnamed))
    return frames


def loops_of(sites: tuple[Site, ...]) -> dict[str, tuple[AnyRule, int]]:
    """For each name that counts the rounds of a loop, the rule and the line."""
    frames = zip(sites, _names(sites), strict=True)
    return {
        name: (site.program.source.rule, line) for site, (_, unnamed) in frames for _, name, line in unnamed if line
    }


def choice_name(site: Site, prompt: str) -> str:
    """The prompt without the parts that the rule fills in, so that each of its wordings is the same choice."""
    match site.wait.call.args if site.wait else None:
        case [ast.Constant(), *_]:
            return prompt
        case [ast.JoinedStr(parts), *_]:
            return "".join(str(part.value) if isinstance(part, ast.Constant) else "..." for part in parts)
    return re.sub(r"\d+", "...", prompt)


def names_in_call(site: Site) -> set[str]:
    """The variables from which a choice makes its prompt and options."""
    names = {node.id for node in ast.walk(site.wait.call) if isinstance(node, ast.Name)} if site.wait else set()
    return {name for name in names & site.program.variables if name.isidentifier()}


def is_machinery(value: Any) -> bool:
    """Whether a value means nothing to a player, as a closure or a half-used iterator."""
    return "<" in getattr(value, "__qualname__", "<") if callable(value) else isinstance(value, Iterator)
