"""Picks the few findings that open a report."""

from typing import NamedTuple

from pipwise.paces.pace import Pace
from pipwise.paces.words import pace_answer
from pipwise.reviews.measures import Skill
from pipwise.reviews.review import Finding, Review, gist_of
from pipwise.worths.sentences import worth_sentences
from pipwise.worths.worth import Worth

_MOST_PROBLEMS = 2


class Highlight(NamedTuple):
    title: str
    text: str
    is_problem: bool = False


def highlights_of(reviewed: Review | None, worth: Worth | None, pace: Pace | None) -> list[Highlight]:
    """The rule's weightiest problems, one of a kind, and then the answer to each other question."""
    found = []
    if reviewed:
        first_of_kind: dict[str, Finding] = {}
        for finding in reviewed.findings:
            first_of_kind.setdefault(finding.kind, finding)
        problems = [each for each in first_of_kind.values() if each.problem and each.kind != Skill.kind]
        found += [Highlight("Worth a look", each.message, True) for each in problems[:_MOST_PROBLEMS]]
        if (skill := first_of_kind.get(Skill.kind)) and skill.numbers["verdict"]:
            found.append(Highlight("Skill or luck?", gist_of(skill), skill.problem))
    if worth and len(worth.steps) > sum(each.cause == "time" for each in worth.skipped):
        found += _of_worth(worth)
    if pace and pace.rolls.mean + pace.choices.mean > 1:
        found.append(Highlight("Pace", pace_answer(pace)))
    return found


def _of_worth(worth: Worth) -> list[Highlight]:
    """The most telling sentence, and the next of another kind that is about other parameters."""
    if not (sentences := worth_sentences(worth)):
        return []
    first, *rest = sentences
    others = [each for each in rest if each.topic != first.topic and set(each.parameters).isdisjoint(first.parameters)]
    return [Highlight("What the numbers are worth", " ".join(each.text for each in [first, *others[:1]]))]
