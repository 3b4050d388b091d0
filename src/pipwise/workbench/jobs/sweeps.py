"""Sweeps and tunings of a topic."""

import re
import threading
import time
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from pipwise.api.good_play import GOOD
from pipwise.api.simulations import PLAYS
from pipwise.dice.notation.reader import read
from pipwise.errors import PipwiseError
from pipwise.language.policies import own_policies
from pipwise.language.rules import AnyRule
from pipwise.language.values import Typed
from pipwise.rosters import Strays, parse_roster
from pipwise.sweeps.alternatives import Several, one
from pipwise.sweeps.descriptions import describe
from pipwise.sweeps.plan import Plan
from pipwise.sweeps.planner import Request, make_plan
from pipwise.sweeps.ranking import Even, read_target
from pipwise.sweeps.results import Cell
from pipwise.sweeps.sweep import run_plan
from pipwise.sweeps.templates import Template, as_template, variables_in
from pipwise.sweeps.tunings import tuned
from pipwise.workbench.jobs.cells import Reporter, Swept
from pipwise.workbench.jobs.controls import About, Control, about_rule
from pipwise.workbench.jobs.orders import GAP, POLICY_AXES, Order, typed_whole
from pipwise.workbench.jobs.questions import check_way, rules_of, schooling_of, tolerance_of
from pipwise.workbench.jobs.rosters import roster_file
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work
from pipwise.worths.levers import what_else

MOST_CELLS = 10_000
DICE = ("d4", "d6", "d8", "d10", "d12")

_PAUSE, _CELLS_A_SECOND = 0.25, 2500
"""Between partial results: the least wait, and how fast a browser is taken to draw."""
_SHARE_FOR_DRAWING = 0.2
_MEMORY_SHARE = 0.8
"""For a cell, so that one that is too large is marked before the whole job is stopped."""


def about_sweep(work: Work, topic: Topic) -> About:
    """As `about_rule`, but notation may have variables. The `choices` of each are values worth trying."""
    if not (template := _template(topic)):
        return about_rule(work, topic)
    return About(topic.rule, "", _variables(template), {}, True)


def _template(topic: Topic) -> Template | None:
    names = variables_in(topic.rule)
    return as_template(topic.rule, names, topic.dialect or None) if names else None


def _variables(template: Template) -> list[Control]:
    controls: dict[str, Control] = {}
    for start, end, name in template.spots:
        values = _worth_trying(template.text[:start], template.text[end:])
        controls.setdefault(name, Control(name, "text", values[len(values) // 2], choices=values))
    return list(controls.values())


def _worth_trying(before: str, after: str) -> tuple[str, ...]:
    """By where a variable stands."""
    if before[-1:].isdecimal():
        return DICE
    if re.match(r" *\)?[dD]", after):
        values = range(1, 9)
    elif before.endswith(("d", "D")):
        values = range(4, 13, 2)
    elif re.search(r"([<>=]|vs) *$", before):
        values = range(6, 21, 2) if "d20" in before else range(2, 11)
    else:
        values = range(6) if before.rstrip().endswith(("+", "-")) else range(1, 5)
    return tuple(map(str, values))


def _rule(work: Work, topic: Topic) -> AnyRule:
    rule, *beside = rules_of(work, topic)
    if beside:
        read(topic.rule, topic.dialect or None)
        raise PipwiseError("a sweep takes one piece of notation", "To add dice, put + between them.")
    return rule


def _plan(work: Work, order: Order) -> Plan:
    """An axis or a roster's column takes the place of a setting."""
    topic, axes = order.topic, dict(order.axes)
    if blank := next((name for name, values in order.axes if not values.strip()), None):
        raise PipwiseError(f"there are no values to try for {blank}", "Type a range such as 1..10, or a list: 2,4,8.")
    template = _template(topic)
    defaults = {control.name: control.default for control in _variables(template)} if template else {}
    policies = {
        side: ways
        for side, (name, fixed) in enumerate(zip_longest(POLICY_AXES, topic.policies, fillvalue=""))
        if (ways := axes.pop(name, fixed))
    }
    for ways in policies.values():
        check_way(ways)
    params: dict[str, Any] = {name: Several(_by_semicolons(values)) for name, values in axes.items()}
    target, varied = topic.rule if template else _rule(work, topic), set(axes)
    rows = order.rows and roster_file(work, order.rows, target, False)
    versus = order.versus and roster_file(work, order.versus, target, True)
    for file, is_opponent in ((rows, False), (versus, True)):
        if file and not isinstance(target, str):
            varied |= set(parse_roster(file, target, is_opponent, is_opposed=bool(versus) and not is_opponent).columns)
    params |= {name: one(Typed(text)) for name, text in (defaults | {**topic.settings}).items() if name not in varied}
    request = Request(target, params, topic.goal.strip() or None, policies, rows, versus, False, MOST_CELLS)
    if template:
        request = request._replace(dialect=template.dialect)
    if order.plays is not None:
        seed = typed_whole(order.seed, "the seed") if order.seed else None
        request = request._replace(n=typed_whole(order.plays or str(PLAYS), "the number of plays"), seed=seed)
    if GOOD in order.ways and not isinstance(target, str) and GOOD not in own_policies(target, GOOD):
        request = request._replace(schooling=schooling_of(topic))
    gap = order.figure == GAP or (order.target is not None and isinstance(read_target(order.target), Even))
    side = typed_whole(order.figure, "the side") if order.figure and not gap else None
    return make_plan(request._replace(tolerance=tolerance_of(topic), side=side, gap=gap))


def _by_semicolons(values: str) -> list[str]:
    """Where commas make one value, as in a list, semicolons part the alternatives."""
    return [piece.strip() for piece in re.findall(r'(?:"[^"]*"|[^;])+', values) if piece.strip()]


def sweep(work: Work, order: Order) -> Swept | list[Strays]:
    """Nothing is solved while a roster has columns that the user must be asked about. Those are given instead."""
    plan = _plan(work, order)
    return list(plan.strays) or _sweep(work, order, plan)


def _sweep(work: Work, order: Order, plan: Plan) -> Swept:
    """A thread sends the cells so far, so that a slow cell holds back none that came before it."""
    target = None if order.target is None else read_target(order.target)
    reporter, words = Reporter(plan, order, target), describe(plan, [])
    cells: list[Cell] = []
    """A sampled tuning gives a cell again at each stage."""
    notes: list[str] = []
    kinds: set[tuple[Any, ...]] = set()
    ended = threading.Event()

    def take(cell: Cell) -> None:
        nonlocal words
        if (kind := (cell.score is None, cell.is_chance, cell.has_choices, bool(cell.notes))) not in kinds:
            kinds.add(kind)
            words = describe(plan, _latest([*cells, cell]))
        cells.append(cell)

    def keep_sending() -> None:
        sent, pause = 0, _PAUSE
        while not ended.wait(pause):
            began, pause = time.thread_time(), _PAUSE
            if len(so_far := cells[:]) > sent:
                work.partial(reporter.report(replace(words, cells=_latest(so_far))))
                sent = len(so_far)
                pause += max(sent / _CELLS_A_SECOND, (time.thread_time() - began) / _SHARE_FOR_DRAWING)

    work.partial(reporter.report(words))
    sender = threading.Thread(target=keep_sending, daemon=True)
    limits = replace(work.limits, memory=work.limits.memory and max(1, int(work.limits.memory * _MEMORY_SHARE)))
    sender.start()
    try:
        whole = run_plan(plan, target=target, limits=limits, note=notes.append, on_cell=take)
    finally:
        ended.set()
        sender.join()
    whole.notes.extend(notes)
    advice = None
    if target is not None and (tuning := tuned(whole, target)).missed:
        work.partial(reporter.report(whole, is_whole=True))
        advice = what_else(plan, tuning, limits)
    return reporter.report(whole, is_whole=True, advice=advice)._replace(is_last=True)


def _latest(cells: list[Cell]) -> list[Cell]:
    return list({cell.at: cell for cell in cells}.values())
