"""A rule with secrets in which one side has a habit: a mix for each of its junctures, from a card or a policy."""

from array import array
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from math import lcm

from pipwise.graph import END, OPEN, REVEAL, ROUND, Graph
from pipwise.language.policies import Mix
from pipwise.rounds import SCORED, Blend, Block, Decision, Range, Round
from pipwise.solvers.rounds.replies import Replies
from pipwise.strategy.hidden.knowledge import Knowledge

Habit = Callable[[int], Mix | None]
"""Gives the mix at a juncture, or None to leave it to best play."""


def blocks_at(graph: Graph, node: int) -> tuple[Block, ...]:
    """Those of a round. A choice or a reveal is made into one, with an exit for each edge."""
    if node in graph.rounds:
        return graph.rounds[node].blocks
    edges = graph.edges(node)
    width = graph.columns[node] if graph.kind(node) == REVEAL else len(edges) if graph.side(node) else 1
    rows, columns = (Range(1, (Decision(0, size),) * (size > 1)) for size in (len(edges) // width, width))
    gains = [Fraction(graph.meanings[graph.labels[edge]][1]) for edge in edges]
    total = lcm(*(gain.denominator for gain in gains))
    leaves = [
        (len(rows.steps) + at // width, len(columns.steps) + at % width, exit, weight)
        for at, gain in enumerate(gains)
        for exit, weight in ((at, total), (SCORED, int(gain * total)))
        if weight
    ]
    return (Block((rows, columns), tuple(leaves), total, ()),)


def followed_graph(knowledge: Knowledge, habit: Habit) -> Graph:
    """A copy of the graph with the same nodes, blocks and lines. The habit is asked only where it can lead."""
    graph, own = knowledge.study.graph, set(knowledge.nodes())
    rounds: dict[int, Round] = {}
    edges: dict[int, list[int]] = {}
    waiting, met = [0], {0}
    for node in waiting:
        edges[node] = list(graph.edges(node))
        if node in own:
            rounds[node], exits = _followed(blocks_at(graph, node), knowledge.decisions(node), knowledge.side, habit)
            edges[node] = [edges[node][exit] for exit in exits]
        elif node in graph.rounds:
            rounds[node] = graph.rounds[node]
        waiting += (new := {graph.targets[edge] for edge in edges[node]} - met)
        met |= new
    found = replace(graph, kinds=bytearray(), starts=array("i", [0]), targets=array("i"), labels=array("i"))
    found.rounds, found.worths = rounds, dict(graph.worths)
    for node, kind in enumerate(graph.kinds):
        found.kinds.append(ROUND if node in rounds else kind if node in met or kind == OPEN else END)
        if node not in met:
            found.worths.setdefault(node, 0)
        found.targets.extend(graph.targets[edge] for edge in edges.get(node, ()))
        found.labels.extend(0 if node in rounds else graph.labels[edge] for edge in edges.get(node, ()))
        found.starts.append(len(found.targets))
    return found


def _followed(
    blocks: tuple[Block, ...], decisions: list[dict[int, int]], side: int, habit: Habit
) -> tuple[Round, list[int]]:
    """The round, and the exits that it can still take. Each of the side's options becomes a share of its line."""
    reached: list[set[int]] = [set() for _ in blocks[1:]] + [{0}]
    found, exits = [], dict[int, int]()
    for block, junctures, lines in zip(blocks[::-1], decisions[::-1], reached[::-1], strict=True):
        steps: list[Decision | Blend] = []
        for first, step in block.ranges[side].numbered():
            if isinstance(step, Blend):
                steps.append(step)
                lines.update([first] * any(line in lines for line, _ in step.terms))
            elif (mix := habit(junctures[first]) if step.parent in lines else {}) is None:
                steps.append(step)
                lines.update(range(first, first + step.size))
            else:
                steps += [Blend(((step.parent, mix.get(at, 0)),)) for at in range(step.size)]
                lines.update(first + at for at in mix)
        for link in block.links:
            reached[link.block].update(at for at, line in enumerate(link.lines[side]) if line in lines)
        leaves = tuple(
            (line, other, exit if exit == SCORED else exits.setdefault(exit, len(exits)), weight)
            for line, other, exit, weight in block.leaves
            if (other if side else line) in lines
        )
        own = Range(block.ranges[side].inputs, tuple(steps))
        found.append(block._replace(ranges=(block.ranges[0], own) if side else (own, block.ranges[1]), leaves=leaves))
    round_ = Round(tuple(found[::-1]))
    if side not in round_.sides:
        round_.equilibria = Replies(round_, 1 - side)
    return round_, list(exits)
