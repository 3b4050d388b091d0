"""Turns a request into a plan, and refuses the mistakes that would fail every cell."""

import math
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from pipwise.api.good_play import GOOD, Schooling, names_good_play, nothing_to_learn
from pipwise.api.loader import as_rule
from pipwise.api.policy_arguments import arguments_of, unknown_name
from pipwise.api.question import checked_tolerance
from pipwise.api.simulations import PLAYS
from pipwise.dice.exact import exact_number
from pipwise.errors import LimitError, PipwiseError, Remedy
from pipwise.language.params import REQUIRED, Param, Parameter
from pipwise.language.policies import Policy, PolicyLike, named_policies, own_policies, policies_for
from pipwise.language.rules import AnyRule
from pipwise.language.spellings import respelt
from pipwise.language.values import Precise, read_value, show_value
from pipwise.plays.chance import as_seed
from pipwise.rosters import Roster, RosterFile, Strays, check_apart, check_assigned, parse_roster, read_file
from pipwise.sweeps.alternatives import Alternatives, Several, alternatives, split
from pipwise.sweeps.plan import Choices, Part, Plan
from pipwise.sweeps.results import Axis, AxisKind
from pipwise.sweeps.samples import Sampling
from pipwise.sweeps.templates import Template, as_template, goal_has

MOST_CELLS = 100_000
_NUMBER = re.compile(r"[-+]?(\d{1,99}(/[1-9]\d{0,99})?|\d{0,99}\.\d{1,99})")
_BEST = ("best", "best play", "none")
_POLICY_AXES = ("policy", "policy_1")

RosterLike = str | os.PathLike[str] | RosterFile
Varied = tuple[Axis, tuple[Choices, ...]]


class Request(NamedTuple):
    """A sweep as it was asked for."""

    target: AnyRule | str
    params: Mapping[str, Any] | None = None
    goal: Any = None
    policy: Any = None
    rows: RosterLike | None = None
    versus: RosterLike | None = None
    exact: bool = False
    max_cells: int = MOST_CELLS
    part: Part | None = None
    dialect: str | None = None
    n: int | None = None
    seed: int | None = None
    schooling: Schooling | None = None
    tolerance: float | None = None


def make_plan(request: Request) -> Plan:
    """Check a request. It is read under the current limits."""
    if not (isinstance(request.max_cells, int | float) and request.max_cells >= 1):
        raise PipwiseError(f"the limit on cells must be a number above 0, not {request.max_cells!r}")
    given = _by_name(request.params)
    target = _target(request, given)
    own = {} if isinstance(target, Template) else target.parameters
    goals = list(dict.fromkeys(request.goal)) if isinstance(request.goal, list | tuple) else [request.goal]
    of_goals = [name for name in given if any(goal_has(goal, name) for goal in goals)]
    given = respelt(given, {*own, *of_goals}) if own else given
    taken = {*own, *(target.names if isinstance(target, Template) else ())}
    policies = _policies(request.policy)
    for side, name in enumerate(_POLICY_AXES):
        if name in given and name not in taken:
            policies += _policies({side: given.pop(name)})
    supplied = _supplied(target, policies) if given.keys() - taken else []
    arguments = _arguments(target, supplied)
    given = respelt(given, {*own, *of_goals, *arguments}) if arguments else given
    known = {**arguments, **own}
    parameters = {name: known.get(name) or _variable(target, name, goals, supplied, arguments) for name in given}
    offered = {name: alternatives(parameters[name], given[name], int(request.max_cells)) for name in given}

    read = _rosters(request, target, given)
    rosters = [_roster_axis(kind, roster) for kind, roster in read.items()]
    others, fixed = _ways_of_playing(target, policies, goals)
    sizes = [*(each.size for each in offered.values()), *(len(axis.values) for axis, _ in rosters + others)]
    if not sizes:
        hint = "Give a range such as health=1..10, alternatives such as skilled=yes,no, or a roster with "
        raise PipwiseError("there is nothing to vary", hint + Remedy.ENTRIES() + ".")
    if (cells := math.prod(sizes)) > request.max_cells:
        hint = "Use fewer values, or a step as in 1..100:5. " + Remedy.MORE_CELLS()
        count = f"{cells:,}" if cells < 10**30 else "countless"
        raise LimitError(f"the sweep has {count} cells, which is more than {int(request.max_cells):,}", hint)

    varied: list[Varied] = []
    for name, each in offered.items():
        values = _checked(parameters[name], each, name in known)
        if each.is_axis:
            varied.append((Axis(name, values), tuple(Choices({name: value}, {}) for value in values)))
        else:
            fixed.values[name] = values[0]
    varied = [_named_apart(each, {*taken, *given}) for each in (*rosters, *varied, *others)]
    axes, effects = tuple(axis for axis, _ in varied), tuple(each for _, each in varied)
    notes = tuple(note for roster in read.values() for note in roster.notes)
    strays, sampling = _strays(read.values()), _sampling(request, target, [way for _, way in policies])
    names, tolerance = frozenset(arguments), checked_tolerance(request.tolerance)
    plan = Plan(target, axes, effects, fixed, request.exact, request.part, notes, strays, sampling, names, tolerance)
    _try_out(plan)
    return plan


def _by_name(params: Any) -> dict[str, Any]:
    if not isinstance(params, Mapping | None):
        raise PipwiseError(f"parameters are given as a mapping, not as {params!r}", 'Write {"health": range(1, 11)}.')
    return {str(name).replace("-", "_"): value for name, value in (params or {}).items()}


def _target(request: Request, given: Mapping[str, Any]) -> AnyRule | Template:
    if template := as_template(request.target, given, request.dialect):
        return template
    rule = as_rule(request.target)
    if request.dialect:
        raise PipwiseError("--dialect is for dice notation, and not for a rule")
    return rule


def _is_good(target: AnyRule | Template, way: Any) -> bool:
    return names_good_play(None if isinstance(target, Template) else target, way)


def _sampling(request: Request, target: AnyRule | Template, ways: Sequence[Any]) -> Sampling | None:
    good, n = [way for way in ways if _is_good(target, way)], request.n
    if request.schooling and GOOD not in good:
        raise nothing_to_learn()
    if n is None and not good:
        if request.seed is not None:
            hint = "To sample the cells, add -n 10000, or in Python n=10000."
            raise PipwiseError("these cells are solved, so a seed means nothing", hint)
        return None
    if request.exact:
        what = "good play is known only by playing, so it has" if good else "sampled cells have"
        raise PipwiseError(f"{what} no exact figures", "Ask for fractions or for sampling, and not for both.")
    if n is not None and (not hasattr(n, "__index__") or n < 2):
        raise PipwiseError(f"the number of plays must be a whole number from 2 up, not {n!r}")
    return Sampling(int(n or PLAYS), as_seed(request.seed), request.seed is not None, request.schooling or Schooling())


def _supplied(target: AnyRule | Template, policies: Iterable[tuple[int, PolicyLike | None]]) -> list[Policy]:
    """The policies that are functions."""
    if isinstance(target, Template):
        return []
    found: list[Policy] = []
    for _, way in policies:
        if callable(way):
            found.append(Policy(show_value(way), way))
        elif isinstance(way, str) and way in (own := own_policies(target, way)):
            found.append(Policy(way, own[way]))
        elif isinstance(way, str) and way.lower() not in _BEST and not _is_good(target, way):
            found += policies_for(target, way, {}).values()
    return found


def _arguments(target: AnyRule | Template, policies: Sequence[Policy]) -> dict[str, Parameter]:
    if isinstance(target, Template):
        return {}
    return {name: each for policy in reversed(policies) for name, each in arguments_of(target, {}, policy).items()}


def _variable(
    target: AnyRule | Template, name: str, goals: Sequence[Any], policies: Sequence[Policy], arguments: Collection[str]
) -> Parameter:
    """A name that is no parameter of a rule or argument of a policy must stand in the notation or in a goal."""
    if not any(goal_has(goal, name) for goal in goals):
        if not isinstance(target, Template):
            raise unknown_name(target, name, policies, arguments)
        if name not in target.names:
            hint = f'Put it in braces where its value belongs, as in "{{{name}}}d6" or "d20+{{{name}}}".'
            raise PipwiseError(f"the notation {target.text[:200]} has no variable {name}", hint)
    return Parameter(name, REQUIRED, Any, Param())


def _checked(parameter: Parameter, offered: Alternatives, is_own: bool) -> tuple[Any, ...]:
    """The values as the parameter's type, each once."""
    values: dict[tuple[type, str], Any] = {}
    for each in offered.make():
        value = read_value(parameter, each)
        if not is_own and isinstance(value, str) and _NUMBER.fullmatch(value):
            value = Fraction(value)
        if not is_own and not isinstance(value, bool) and (number := exact_number(value)) is not None:
            value = number if isinstance(number, int) else Precise(number)
        values.setdefault((type(value), repr(value)), value)
    if not values:
        raise PipwiseError(f"{parameter.name} is given no values", "Give at least one, as in range(1, 11).")
    return tuple(values.values())


def _named_apart(varied: Varied, taken: set[str]) -> Varied:
    """An axis that is no parameter gives way to a parameter of the same name."""
    axis, effects = varied
    if axis.kind == "parameter" or axis.name not in taken:
        return varied
    return Axis(f"sweep:{axis.name}", axis.values, axis.kind), effects


def _rosters(request: Request, rule: AnyRule | Template, given: Mapping[str, Any]) -> dict[AxisKind, Roster]:
    sources: dict[AxisKind, RosterLike | None] = {"rows": request.rows, "versus": request.versus}
    rosters: dict[AxisKind, Roster] = {}
    files = []
    for kind, source in sources.items():
        if source is None:
            continue
        if isinstance(rule, Template):
            side = Remedy.ENTRIES() if kind == "rows" else Remedy.OPPONENTS()
            raise PipwiseError(side + " is for a rule, and not for dice notation", "Write the roll as a rule.")
        if not isinstance(source, str | os.PathLike | RosterFile):
            raise PipwiseError(f"{kind}= takes the name of a CSV, TSV or xlsx file, not a {type(source).__name__}")
        file = source if isinstance(source, RosterFile) else read_file(source)
        is_opposed = kind == "rows" and request.versus is not None
        rosters[kind] = parse_roster(file, rule, kind == "versus", given=given, is_opposed=is_opposed)
        files.append(file)
    for file in files:
        check_assigned(file, rosters.values())
    if len(rosters) == 2:
        check_apart(rosters["rows"], rosters["versus"])
    return rosters


def _roster_axis(kind: AxisKind, roster: Roster) -> Varied:
    axis = Axis("name" if kind == "rows" else kind, tuple(entry.name for entry in roster.entries), kind)
    return axis, tuple(Choices(entry.settings, {}) for entry in roster.entries)


def _strays(rosters: Collection[Roster]) -> tuple[Strays, ...]:
    filled = {name for roster in rosters for name in roster.columns}
    found = (roster.strays.without(filled) for roster in rosters)
    return tuple(each for each in found if each.headings and each.defaults)


def _policies(given: Any, side: int = 0) -> list[tuple[int, PolicyLike | None]]:
    """Each policy with its side. After a comma, the side stays the same until another is named."""
    if isinstance(given, Mapping):
        return [pair for each, ways in given.items() for pair in _policies([ways], each)]
    found: list[tuple[int, PolicyLike | None]] = []
    for way in given if isinstance(given, list | tuple | Several) else [] if given is None else [given]:
        if isinstance(way, list | tuple):
            found += _policies(way, side)
        elif isinstance(way, str):
            current = side
            for piece in split(way):
                if named := re.fullmatch(r"(\d{1,9}) *: *(.*)", piece):
                    current, piece = int(named[1]), named[2]
                found.append((current, piece))
        else:
            found.append((side, way))
    return found


def _ways_of_playing(
    target: AnyRule | Template, policies: Iterable[tuple[int, PolicyLike | None]], goals: Sequence[Any]
) -> tuple[list[Varied], Choices]:
    """The axes of policies and goals, and those that are fixed."""
    own = {} if isinstance(target, Template) else named_policies(target)
    best = next(word for word in (*_BEST, "") if word not in own)
    sides: dict[int, dict[PolicyLike | None, None]] = {}
    for side, way in policies:
        if side not in (0, 1) or not (way is None or isinstance(way, str) or callable(way)):
            hint = "Name a policy for side 0, or with 1:NAME for side 1."
            raise PipwiseError(f"there is no side {side}" if side not in (0, 1) else f"{way!r} is not a policy", hint)
        is_best = isinstance(way, str) and way.lower() in _BEST and way not in own
        sides.setdefault(side, {})[None if is_best else way] = None
    varied: list[Varied] = [
        (Axis(_POLICY_AXES[side], _labels(ways, best), "policy"), tuple(Choices({}, {side: way}) for way in ways))
        for side, ways in sorted(sides.items())
        if len(ways) > 1
    ]
    if len(goals) > 1:
        varied.append((Axis("goal", _labels(goals, "the score"), "goal"), tuple(Choices({}, {}, g) for g in goals)))
    fixed = {side: next(iter(ways)) for side, ways in sides.items() if len(ways) == 1}
    return varied, Choices({}, fixed, goals[0] if len(goals) == 1 else None)


def _labels(ways: Iterable[Any], default: str) -> tuple[str, ...]:
    """Functions that share a name, as lambdas do, are numbered."""
    names = [default if way is None else show_value(way) for way in ways]
    return tuple(f"{name} {at}" if names.count(name) > 1 else name for at, name in enumerate(names, 1))


def _try_out(plan: Plan) -> None:
    """Pose some cells. Notation may be wrong for one value and right for another; nothing else may."""
    if isinstance(plan.target, Template):
        _check_variables(plan.target, plan.choices(plan.samples()[0]).values)
    errors = []
    for at in (samples := plan.samples()):
        try:
            if isinstance(plan.target, Template):
                plan.target.rule(plan.choices(at).values)
        except PipwiseError as error:
            errors.append(error)
        else:
            plan.question(at)
    if len(errors) == len(samples):
        raise errors[0]


def _check_variables(template: Template, values: Mapping[str, Any]) -> None:
    """Refuse a variable that stands only in words that are read as a comment."""
    for name in sorted(template.names):
        readings = []
        with suppress(PipwiseError):
            readings = [template.rule({**values, name: number}).reading for number in (2, 3)]
        if readings and readings[0].tree == readings[1].tree and readings[0].comments != readings[1].comments:
            hint = f'Join it to the dice with a sign, as in "d20+{name}" or "d20>={name}".'
            raise PipwiseError(f"in {template.text[:200]}, {name} is read as part of a comment", hint)
