"""Best play, pause by pause. The solved graph folds some rolls away, so this follows the rule's own machine."""

from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

from pipwise.api.intervals import interval_for
from pipwise.dice.exact import Exact
from pipwise.graph import CHANCE, END, Graph
from pipwise.language.blame import blaming
from pipwise.language.pauses import Choice, Handful, Pause, Picks, Reveal
from pipwise.language.policies import Shares, filled
from pipwise.machine.answers import choices_in
from pipwise.machine.states import Position
from pipwise.reviews.measures import Share
from pipwise.reviews.subject import Subject

SEED = 1
"""For whatever is sampled instead."""

_MOST_STEPS = 40_000


class Course(NamedTuple):
    """Best play as a graph with a node for every pause, and for each node what it counts as and where it is."""

    graph: Graph
    counted: list[tuple[bool, bool]]
    positions: list[Position]


def counted_as(pause: Pause) -> tuple[bool, bool]:
    """Whether a pause is a roll, and whether it is a choice. A pool of no dice and a single option are neither."""
    if isinstance(pause, Choice | Reveal):
        return False, any(len(choice.options) > 1 for choice in choices_in(pause))
    return not isinstance(pause, Handful) or pause.size > 0, False


def course_of(subject: Subject) -> Course | None:
    """None if it would take too many steps, or best play goes by what a side remembers of its secrets."""
    subject.course = subject.course or _followed(subject)
    return subject.course


def _followed(subject: Subject) -> Course | None:
    if subject.hidden or next(islice(subject.solution.visits, _MOST_STEPS // 3, None), None) is not None:
        return None
    machine, graph, counted = subject.explorer.machine, Graph(), []
    labels: dict[Exact, int] = {1: 0}
    with blaming("the rule"), machine.running():
        positions = [machine.first()]
        nodes = {positions[0]: 0}
        for node, position in enumerate(positions):
            pause = None if position.is_over else machine.pause(position)
            answers = [] if pause is None else answers_at(subject, pause, position)
            if answers is None or len(graph.targets) + len(answers) > _MOST_STEPS:
                return None
            for picks, chance in answers:
                after = machine.after(position, picks)
                if nodes.setdefault(after, len(positions)) == len(positions):
                    positions.append(after)
                graph.targets.append(nodes[after])
                graph.labels.append(labels.setdefault(chance, len(labels)))
            if pause is None:
                graph.worths[node] = 0
            graph.kinds.append(END if pause is None else CHANCE)
            graph.starts.append(len(graph.targets))
            counted.append((False, False) if pause is None else counted_as(pause))
    graph.size, graph.meanings = len(positions), [(chance, 0) for chance in labels]
    return Course(graph, counted, positions)


def answers_at(subject: Subject, pause: Pause, position: Position) -> list[tuple[Picks, Exact]] | None:
    """Each answer that best play gives, with its chance. None where chance is cut off, or play is unexplored."""
    if not isinstance(pause, Choice | Reveal):
        handfuls, total = pause.chances()
        whole = sum(ways for _, ways in handfuls) == total
        return [(picks, Fraction(ways, total)) for picks, ways in handfuls] if whole else None
    by_policy = subject.explorer.mixes(position) if subject.question.policies else {}
    answers: list[tuple[Picks, Exact]] = [((), 1)]
    for choice in pause if isinstance(pause, Reveal) else (pause,):
        shares: Shares = by_policy.get(choice.side, {None: 1}) if len(choice.options) > 1 else {0: 1}
        best: dict[int, Any] = {}
        if None in shares:
            node = subject.explorer.find(*position)
            node = None if node is None else subject.explorer.deciding(node)
            if node is None or not subject.graph.has_pick(node, choice.side) or not subject.solved.is_settled_at(node):
                return None
            best = subject.solution.mixes_at(node)[choice.side]
        mix = filled(shares, best)
        whole_mix = sum(map(Fraction, mix.values()))
        answers = [((*picks, at), p * Fraction(q) / whole_mix) for picks, p in answers for at, q in mix.items()]
    return answers


def sampled_share(count: int, plays: int) -> Share:
    return Share(count / plays, interval_for(count / plays, 0.0, plays, is_chance=True))
