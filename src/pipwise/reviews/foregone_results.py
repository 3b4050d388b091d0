"""Results that are nearly certain, or impossible."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from enum import Enum, Flag
from math import fsum, ulp
from typing import Any, Literal, get_args, get_origin, get_type_hints

from pipwise.language.outcomes import fields_of, settled
from pipwise.reviews.measures import Foregone
from pipwise.reviews.subject import Subject, each_score

UNLIKELY = 0.03
"""The greatest chance of anything else at which a result counts as nearly certain."""


def foregone(subject: Subject) -> Iterator[Foregone]:
    graph, chances = subject.graph, subject.solution.endings()
    outcomes = {node: settled(subject.explorer.outcome(node)) for node in graph.ends()}
    worths = {node: each_score(graph, subject.explorer.sign * graph.worths[node]) for node in outcomes}

    def each_judged(about: str, told: Callable[[Any], Any], weight: float) -> Iterator[Foregone]:
        for at in range(len(subject.scores)):
            for each in judged(about, None, {node: told(worth[at]) for node, worth in worths.items()}, weight):
                yield replace(each, side=subject.whose(at))

    def judged(about: str, field: str | None, values: Mapping[int, Any], weight: float) -> Iterator[Foregone]:
        totals: dict[Any, float] = defaultdict(float)
        for node, chance in chances.items():
            totals[values[node]] += chance
        if not totals:
            return
        value = max(totals, key=totals.__getitem__)
        others = {node for node in values if values[node] != value}
        against = fsum(chances.get(node, 0.0) for node in others) + subject.solved.unresolved
        if against <= UNLIKELY:
            if not against and others and not others.isdisjoint(subject.reached([0])):
                against = ulp(0.0)  # too small for a float, but not impossible
            weight -= 0.1 + 0.2 * against / UNLIKELY if against else 0
            yield Foregone(max(weight, 0.5), about, field, value, 1 - against, against, subject.whole and not others)

    if subject.result.is_chance:
        yield from each_judged("success", bool, 1.0)
    else:
        found = []
        if subject.has_score and not subject.explorer.scored:
            found = list(each_judged("score", lambda score: score, 0.95))
        elif not subject.has_score or _are_verdicts(set(outcomes.values())):
            found = list(judged("outcome", None, outcomes, 0.6 if subject.has_score else 0.95))
        yield from found
        for name, values in _yes_or_no_fields({} if found else outcomes).items():
            yield from judged("field", name, values, 0.6)
    if subject.whole and len(met := set(outcomes.values())) > 1:
        for missing in (each for each in _declared(subject, met) if each not in met):
            yield Foregone(0.8, "outcome", None, missing, 0.0, 1.0, True)


def _are_verdicts(outcomes: set[Any]) -> bool:
    """Whether a rule that scores as it goes also says how it ended, and does not just hand back its last state."""
    return len(outcomes) > 1 and all(isinstance(outcome, bool | str | Enum) for outcome in outcomes)


def _yes_or_no_fields(outcomes: Mapping[int, Any]) -> dict[str, dict[int, bool]]:
    fields: dict[str, dict[int, bool]] = defaultdict(dict)
    for node, outcome in outcomes.items():
        for name, value in (fields_of(outcome) or {}).items():
            if isinstance(value, bool):
                fields[name][node] = value
    return {name: values for name, values in fields.items() if len(values) == len(outcomes)}


def _declared(subject: Subject, met: set[Any]) -> list[Any]:
    """The outcomes that the rule says it has: the members of its enum, or of the Literal that it returns."""
    kinds = {type(outcome) for outcome in met}
    if len(kinds) == 1 and issubclass(kind := kinds.pop(), Enum) and not issubclass(kind, Flag):
        return list(kind)
    with suppress(NameError, SyntaxError, TypeError, AttributeError):
        returned = get_type_hints(subject.question.rule.function).get("return")
        if get_origin(returned) is Literal:
            return list(get_args(returned))
    return []
