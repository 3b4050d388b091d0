"""The figures behind a report's sliders, worked out beforehand."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any, NamedTuple

from pipwise.api.budget import OUT_OF_TIME, Budget
from pipwise.api.good_play import GOOD, Schooling
from pipwise.api.question import Question
from pipwise.api.reports.headings import goal_words, measure
from pipwise.errors import LimitError, PipwiseError, suggest
from pipwise.language.params import Parameter
from pipwise.language.policies import Policy, PolicyLike, policies_for
from pipwise.language.spellings import name_meant
from pipwise.language.values import show_value
from pipwise.limits import Limits
from pipwise.render.figures import counted
from pipwise.reviews.values import is_number, numbers_to_try, other_rulings
from pipwise.sweeps.alternatives import alternatives, one
from pipwise.sweeps.descriptions import describe
from pipwise.sweeps.plan import At, Plan
from pipwise.sweeps.planner import Request, make_plan
from pipwise.sweeps.results import Cell, Sweep
from pipwise.sweeps.runner import solve_cells
from pipwise.sweeps.seats import by_seat
from pipwise.sweeps.stages import sample_cells
from pipwise.sweeps.words import answer_text, interval_text, sampling_lines, score_text

MOST_SETTINGS = 5000
_LONGEST, _SHORTEST, _COMFORTABLE = 11, 3, 400
"""A slider that is given no values has up to the first so many, and fewer where that keeps the settings to the last."""
_PLAYS = 1000

Vary = str | Iterable[str] | Mapping[str, Any]


class Slider(NamedTuple):
    name: str
    labels: list[str]
    start: int


class Stop(NamedTuple):
    """What is shown for one setting of all the sliders."""

    score: float | None
    figure: str
    sentence: str


class Sliders(NamedTuple):
    sliders: list[Slider]
    stops: list[Stop | None]
    """With the last slider changing fastest. None where the time ran out."""
    is_chance: bool
    notes: list[str]


def wanted_values(question: Question, vary: Vary) -> dict[str, Any]:
    """The alternatives of each slider, as `sweep` takes them. It refuses a mistake before any long work."""
    parameters, wanted = question.rule.parameters, dict[str, Any]()
    for typed, given in _pairs(vary):
        if (name := name_meant(typed, parameters) or typed) not in parameters:
            message = f"{question.rule.__name__} has no parameter {typed} to put on a slider"
            raise PipwiseError(message, suggest(typed, parameters, "parameters"))
        if name in wanted:
            raise PipwiseError(f"{name} is given two sliders", f"Give all its values at once, as in {name}=1,2,4.")
        wanted[name] = given
    sizes = [alternatives(parameters[name], each, MOST_SETTINGS).size for name, each in wanted.items() if each]
    if free := [name for name, given in wanted.items() if not given]:
        length = int((_COMFORTABLE / max(1, math.prod(sizes))) ** (1 / len(free)))
        for name in free:
            wanted[name] = _around(parameters[name], question.values[name], min(_LONGEST, max(_SHORTEST, length)))
            sizes.append(len(wanted[name]))
    if math.prod(sizes) > MOST_SETTINGS:
        message = f"the sliders would have more than {MOST_SETTINGS:,} settings between them"
        raise LimitError(message, "Use fewer sliders or fewer values, or a step as in 10..100:10.")
    if wanted and len(_plan(question, wanted).axes) < len(wanted):
        raise PipwiseError("a slider needs more than one value", "Give a range such as 1..10, or values with commas.")
    return wanted


def _pairs(vary: Vary) -> Iterator[tuple[str, Any]]:
    if isinstance(vary, Mapping):
        yield from ((str(name), given) for name, given in vary.items())
        return
    for text in [vary] if isinstance(vary, str) else vary:
        names, _, values = str(text).partition("=")
        *others, last = (name.strip().replace("-", "_") for name in names.split(","))
        yield from ((name, None) for name in others)
        yield last, values.strip()


def _around(parameter: Parameter, value: Any, length: int) -> list[Any]:
    """The present value and those nearest to it."""
    if is_number(value):
        nearest = sorted(numbers_to_try(parameter, value, None), key=lambda each: abs(each - value))
        return sorted(nearest[:length])
    if not (others := other_rulings(parameter, value)):
        hint = f"List them, as in {parameter.name}=first,second."
        raise PipwiseError(f"cannot tell which other values of {parameter.name} to put on a slider", hint)
    return sorted([value, *others], key=lambda each: (isinstance(each, str) and len(each), str(each)))


def _plan(question: Question, wanted: Mapping[str, Any], **sampling: Any) -> Plan:
    fixed = {name: one(value) for name, value in question.values.items() if name not in wanted}
    ways = {side: _as_given(question, policy) for side, policy in question.policies.items()}
    if sampling.get("schooling"):
        ways[min(set(range(len(ways) + 1)) - ways.keys())] = GOOD
    params = {**wanted, **fixed}
    return make_plan(Request(question.rule, params, question.aim.goal, ways, tolerance=question.tolerance, **sampling))


def _as_given(question: Question, policy: Policy) -> PolicyLike:
    """Its name, if that gives the very same policy."""
    with suppress(PipwiseError):
        if policies_for(question.rule, policy.name, question.values)[0].function == policy.function:
            return policy.name
    return policy.function


def sliders_for(question: Question, wanted: Mapping[str, Any], is_sampled: bool, seed: int, budget: Budget) -> Sliders:
    """The settings nearest to the question's own are worked out first, and the rest while the time lasts."""
    plan = _plan(question, wanted)
    starts = [_start(axis.values, question.values[axis.name]) for axis in plan.axes]
    if is_sampled:
        schooling = Schooling(max(1, int(budget.left / plan.size / 2))) if question.good else None
        plan = _plan(question, wanted, n=_PLAYS, seed=seed, schooling=schooling)
    cells = _cells(plan, starts, budget)
    sweep = describe(plan, list(cells.values()))
    stops = [_stop(plan, sweep, cells[at]) if at in cells else None for at in plan.positions()]
    notes = [*sampling_lines(sweep), *sweep.notes]
    if plan.sampling and question.good:
        notes.append(
            f"Good play was learnt for {counted(int(plan.sampling.schooling.seconds or 0), 'second')} in each."
        )
    sliders = [Slider(axis.name, axis.labels, start) for axis, start in zip(plan.axes, starts, strict=True)]
    return Sliders(sliders, stops, sweep.is_chance, notes)


def _start(values: tuple[Any, ...], now: Any) -> int:
    if is_number(now) and all(map(is_number, values)):
        return min(range(len(values)), key=lambda at: abs(values[at] - now))
    return next((at for at, value in enumerate(values) if show_value(value) == show_value(now)), 0)


def _cells(plan: Plan, starts: list[int], budget: Budget) -> dict[At, Cell]:
    def distance(at: At) -> tuple[int, int]:
        steps = [abs(place - start) for place, start in zip(at, starts, strict=True)]
        return sum(map(bool, steps)), sum(steps)

    def tick() -> None:
        budget.begin(f"Working out the sliders, {len(cells):,} of {plan.size:,}")

    cells: dict[At, Cell] = {}
    limits: Limits = budget.begin("Working out the sliders")
    if plan.sampling:
        coming = sample_cells(plan, {}, None, workers=1, limits=limits, tick=tick, note=lambda _: None)
    else:
        coming = solve_cells(plan, sorted(plan.positions(), key=distance), workers=1, limits=limits, tick=tick)
    with suppress(LimitError), closing(coming):
        for cell in coming:
            cells[cell.at] = cell
            tick()
    if not cells:
        raise LimitError(OUT_OF_TIME)
    return cells


def _stop(plan: Plan, sweep: Sweep, cell: Cell) -> Stop:
    if cell.score is None:
        return Stop(None, "no figure", f"There is no figure: {(cell.problem or '').splitlines()[0]}.")
    question = plan.question(cell.at)
    measured = measure(question, goal_words(question), cell.is_chance)
    alone = replace(sweep, cells=[cell], is_chance=cell.is_chance, measure=measured)
    figure = score_text(cell, cell.is_chance)
    if cell.scores:
        figure = " \xb7 ".join(score_text(each, cell.is_chance) for each in by_seat(alone).cells)
        return Stop(float(cell.score), figure, f"{answer_text(alone)} From side 0 on: {figure}.")
    interval = f" The 95% interval is {interval_text(cell, cell.is_chance)}." * bool(cell.interval)
    return Stop(float(cell.score), figure, answer_text(alone) + interval)
