"""How often a choice sets the things that the player wants against each other."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from pipwise.dice.exact import Exact, exact_number
from pipwise.errors import LimitError, PipwiseError, suggest
from pipwise.language.outcomes import fields_of
from pipwise.language.pauses import label
from pipwise.reviews.measures import TradeOff
from pipwise.reviews.menus import Decision, Menu, Worths
from pipwise.reviews.subject import Subject
from pipwise.solvers.arithmetic import fraction
from pipwise.solvers.precision import solve_exactly, solve_within_bounds

_RARE = 0.05
_SMALL_ENOUGH_FOR_FRACTIONS = 2_000
_LONGEST_FRACTION = 10**9


def wanted_worths(subject: Subject) -> list[Worths]:
    """For each thing that the player wants, what the options are worth if it is all that is played for."""
    graph, found = subject.graph, []
    outcomes = {node: subject.explorer.outcome(node) for node in graph.ends()}
    unscored = [(chance, 0) for chance, _ in graph.meanings]
    for name, way in subject.question.rule.options.get("wants", {}).items():
        worths = {node: _field(outcome, name) * (1 if way is max else -1) for node, outcome in outcomes.items()}
        changed = replace(graph, worths=worths, meanings=list(unscored))
        beyond = [0] if subject.whole else [min(worths.values()), max(worths.values())]
        found.append(Worths(*(solve_within_bounds(changed, worth) for worth in beyond)))
    return found


def _field(outcome: Any, name: str) -> Exact:
    fields = fields_of(outcome)
    if fields is None:
        fields = {str(at): item for at, item in enumerate(outcome)} if isinstance(outcome, tuple | list) else {}
    fields = {"outcome": outcome} | fields
    if str(name) not in fields:
        hint = suggest(str(name), fields, "fields")
        raise PipwiseError(f"wants= names {name}, which is not a field of the outcome. {hint}".rstrip("."))
    if (number := exact_number(fields[str(name)])) is None:
        raise PipwiseError(f"wants= names {name}, which can be {label(fields[str(name)])} and is then not a number")
    return number


def trade_off(subject: Subject, decision: Decision[Menu], wants: list[Worths]) -> TradeOff:
    met, torn = list[int](), list[int]()
    status, exact = f"Weighing {decision.name}", None
    with subject.budget.step(status, 0.5):
        for menu in decision.menus:
            best_in_all = np.logical_and.reduce([want.best(menu) for want in wants])
            met += menu.nodes[menu.visits > 0].tolist()
            torn += menu.nodes[(menu.visits > 0) & ~best_in_all.any(1)].tolist()
        once = subject.reached(met).isdisjoint(met)
        visits = subject.solution.visits
        share = min(1.0, sum(visits[node] for node in torn) / (1.0 if once else decision.arises))
    with suppress(LimitError), subject.budget.step(status, 0.15):
        exact = _exactly(subject, torn, [0] if once else met, share)
    names = [str(name) for name in subject.question.rule.options["wants"]]
    rare = share / (decision.arises if once else 1.0) < _RARE
    weight = 0.8 if not torn else 0.6 if rare else 0.47
    share = share if exact is None else float(exact)
    return TradeOff(weight, *decision.heading, names, share, exact, "plays" if once else "choices")


def _exactly(subject: Subject, part: list[int], whole: list[int], share: float) -> Fraction | None:
    """The share as a fraction, if that is quick to find and short enough to read."""
    if not subject.whole or subject.graph.size > _SMALL_ENOUGH_FOR_FRACTIONS:
        return None
    solution = solve_exactly(subject.graph).detailed
    if not solution.exact:
        return None
    above, below = (
        sum((fraction(solution.visits[node]) for node in nodes if node in solution.visits), Fraction(0))
        for nodes in (part, whole)
    )
    if not below or abs(above / below - share) > 1e-12:  # it broke a tie the other way
        return None
    return above / below if (above / below).denominator < _LONGEST_FRACTION else None
