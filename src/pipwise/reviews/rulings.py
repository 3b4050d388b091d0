"""How far each ruling moves the score. Where each side has its own, it is the one that moves furthest."""

from pipwise.errors import Remedy
from pipwise.language.params import Parameter
from pipwise.language.values import show_value
from pipwise.reviews.measures import Alternative, Ruling
from pipwise.reviews.subject import Subject
from pipwise.reviews.values import other_rulings

_LARGE = 0.1
"""The share of the rule's scale from which a shift is worth the designer's look."""

_SHARE = 0.3


def ruling(subject: Subject, parameter: Parameter) -> Ruling | None:
    name = parameter.name
    value, tried = subject.question.values[name], []
    if not (others := other_rulings(parameter, value)):
        subject.skip(Ruling.kind, name, "the review cannot guess another value; " + Remedy.TRY_VALUE())
    for other in others:
        with subject.trying(Ruling.kind, f"{name}={show_value(other)}"):
            scores, comparable, _ = subject.variant(f"Trying the ruling {name}", _SHARE, {name: other})
            shifts = [subject.shift(score, at) if comparable else None for at, score in enumerate(scores)]
            tried.append([Alternative(other, *each) for each in zip(scores, shifts, strict=True)])
    if not tried:
        return None
    furthest = [max(abs(each.shift or 0) for each in own) for own in zip(*tried, strict=True)]
    at = next(at for at, shift in enumerate(furthest) if shift >= max(furthest) * (1 - 1e-9))
    found = [each[at] for each in tried]
    found.sort(key=lambda each: -abs(each.shift or 0))
    moved = abs(found[0].shift or 0) / subject.scale
    weight = 0.5 + 0.3 * min(moved, 1) if moved >= _LARGE else 0.05 + 0.4 * moved / _LARGE
    return Ruling(weight, name, parameter.about.help, value, found, side=subject.whose(at))
