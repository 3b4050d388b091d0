"""Each seat beside a fair share."""

from math import fsum

from pipwise.api.question import Question
from pipwise.reviews.measures import SeatAdvantage
from pipwise.reviews.subject import Subject

_LARGE = 0.05
"""The share of the rule's scale from which a gap between seats is worth the designer's look."""


def seat_advantage(subject: Subject) -> SeatAdvantage:
    scores = subject.scores
    ends = sorted([min(scores), max(scores)], reverse=not subject.question.aim.minimize)
    best, worst = ([side for side, score in enumerate(scores) if abs(score - end) <= subject.doubt] for end in ends)
    gap = abs(ends[0] - ends[1]) * set(best).isdisjoint(worst)
    weight = seat_weight(subject.question, gap / subject.scale)
    return SeatAdvantage(weight, scores, fsum(scores) / len(scores), gap, best, worst)


def seat_weight(question: Question, gap: float) -> float:
    """`gap` is a share of the rule's scale."""
    moved = round(gap, 9)
    return 0.65 + 0.25 * min(moved, 1) if moved >= _LARGE and not question.policies else 0.49
