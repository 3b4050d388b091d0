"""Best play, pause by pause, as the checks of a review need it. It is followed just as for the pace of a rule."""

from fractions import Fraction
from typing import NamedTuple

from pipwise.dice.exact import Exact
from pipwise.graph import Graph
from pipwise.language.pauses import Pause, Picks
from pipwise.limits import Watch
from pipwise.machine.states import Position
from pipwise.paces import courses
from pipwise.paces.guides import Guide, counted_as
from pipwise.paces.samples import sampled_chance
from pipwise.reviews.measures import Share
from pipwise.reviews.subject import Subject

__all__ = ["SEED", "Course", "answers_at", "counted_as", "course_of", "sampled_share"]

SEED = 1
"""For whatever is sampled instead."""

_MOST_STEPS = 40_000


class Course(NamedTuple):
    """Best play as a graph with a node for every pause, and for each node what it counts as and where it is."""

    graph: Graph
    counted: list[tuple[bool, bool]]
    positions: list[Position]
    followed: courses.Course


def course_of(subject: Subject) -> Course | None:
    """None if it would take too many steps or leave out any play, or the rule has secrets."""
    if not (subject.course or subject.hidden):
        found = courses.followed(subject.solver, guide := Guide(subject.solver), _MOST_STEPS, Watch())
        if found and found.is_explored and not found.has_cut_dice:
            subject.course = Course(found.graph, found.counted, list(map(guide.position, found.keys)), found)
    return subject.course


def answers_at(subject: Subject, pause: Pause, position: Position) -> list[tuple[Picks, Exact]] | None:
    """Each answer that best play gives, with its chance. None where chance is cut off, or play is unexplored."""
    answers = Guide(subject.solver).answers(position, pause) or []
    found: list[tuple[Picks, Exact]] = [(picks, Fraction(ways, total)) for picks, ways, total in answers]
    return found if sum(chance for _, chance in found) == 1 else None


def sampled_share(count: int, plays: int) -> Share:
    return Share(*sampled_chance(count, plays))
