"""How far each ruling moves the score."""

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
    value, found = subject.question.values[name], []
    if not (others := other_rulings(parameter, value)):
        subject.skip(Ruling.kind, name, "the review cannot guess another value; " + Remedy.TRY_VALUE())
    for other in others:
        with subject.trying(Ruling.kind, f"{name}={show_value(other)}"):
            score, comparable, _ = subject.variant(f"Trying the ruling {name}", _SHARE, {name: other})
            found.append(Alternative(other, score, subject.shift(score) if comparable else None))
    if not found:
        return None
    found.sort(key=lambda each: -abs(each.shift or 0))
    moved = abs(found[0].shift or 0) / subject.scale
    weight = 0.5 + 0.3 * min(moved, 1) if moved >= _LARGE else 0.05 + 0.4 * moved / _LARGE
    return Ruling(weight, name, parameter.about.help, value, found)
