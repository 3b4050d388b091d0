"""Sweeps and tunings of a topic, and the rosters that they take."""

import re
import threading
import time
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple

from pipwise.api.good_play import GOOD
from pipwise.api.simulations import PLAYS
from pipwise.dice.notation.reader import read
from pipwise.errors import PipwiseError
from pipwise.language.policies import own_policies
from pipwise.language.rules import AnyRule
from pipwise.language.seats import MOST_SIDES
from pipwise.language.values import Typed
from pipwise.render.spreadsheets import csv_bytes, workbook_bytes
from pipwise.rosters import RosterFile, Strays, parse_roster, read_file
from pipwise.sweeps.alternatives import Several, one, split
from pipwise.sweeps.descriptions import describe
from pipwise.sweeps.plan import Plan
from pipwise.sweeps.planner import Request, make_plan
from pipwise.sweeps.ranking import Even, read_target
from pipwise.sweeps.results import Cell
from pipwise.sweeps.sweep import run_plan
from pipwise.sweeps.templates import Template, as_template, variables_in
from pipwise.workbench.folder import EXAMPLE, examples
from pipwise.workbench.hints import for_page
from pipwise.workbench.jobs.cells import Reporter, Swept
from pipwise.workbench.jobs.controls import About, Control, about_rule
from pipwise.workbench.jobs.questions import check_way, rules_of, schooling_of, tolerance_of
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work

MOST_CELLS = 10_000
ROSTER_ENDINGS = (".csv", ".tsv", ".xlsx")
POLICY_AXES = tuple(f"policy:{side}" for side in range(MOST_SIDES))
"""The names by which an order varies how each side plays. No parameter can have them."""
GAP = "gap"
DICE = ("d4", "d6", "d8", "d10", "d12")

_PAUSE, _CELLS_A_SECOND = 0.25, 2500
"""Between partial results: the least wait, and how fast a browser is taken to draw."""
_SHARE_FOR_DRAWING = 0.2
_MEMORY_SHARE = 0.8
"""For a cell, so that one that is too large is marked before the whole job is stopped."""


class Source(NamedTuple):
    """A roster: a file of the folder, a sample, or with `data` an upload."""

    name: str
    sheet: str = ""
    data: bytes | None = None
    assigned: tuple[tuple[str, str], ...] = ()
    """The user's answer for each column that matches no parameter: a parameter, or "" to leave it out."""


class Order(NamedTuple):
    """All that a result is solved for."""

    topic: Topic
    axes: tuple[tuple[str, str], ...] = ()
    """Each name, with its alternatives as they were typed."""
    target: str | None = None
    rows: Source | None = None
    versus: Source | None = None
    plays: str | None = None
    """For each cell, as typed. None if the cells are to be solved."""
    seed: str = ""
    figure: str = ""
    """Where each side has a score: the number of a side, `GAP`, or nothing for every seat."""

    @property
    def ways(self) -> list[str]:
        """Every way in which a side plays in some cell."""
        axes = dict(self.axes)
        typed = [axes.get(name, way) for name, way in zip_longest(POLICY_AXES, self.topic.policies, fillvalue="")]
        return [way.rpartition(":")[2].strip() for each in typed if each for way in split(each)]


def about_sweep(work: Work, topic: Topic) -> About:
    """As `about_rule`, but notation may have variables. The `choices` of each are values worth trying."""
    if not (template := _template(topic)):
        return about_rule(work, topic)
    return About(topic.rule, "", _variables(template), {}, True)


def _template(topic: Topic) -> Template | None:
    names = variables_in(topic.rule)
    return as_template(topic.rule, names, None) if names else None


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
        read(topic.rule)
        raise PipwiseError("a sweep takes one piece of notation", "To add dice, put + between them.")
    return rule


def _file(work: Work, source: Source) -> RosterFile:
    if source.data is not None:
        return RosterFile(source.name, source.data, source.sheet or None, source.assigned)
    folder = examples() if source.name.startswith(EXAMPLE) else work.folder
    path = folder.path(source.name.removeprefix(EXAMPLE), *ROSTER_ENDINGS)
    if not path.is_file():
        raise PipwiseError(f"there is no file {source.name}", "Pick another, or upload one.")
    return read_file(path)._replace(sheet=source.sheet or None, assigned=source.assigned)


class Reading(NamedTuple):
    """How a roster was read."""

    names: list[str]
    parameters: list[str]
    notes: list[str]


def read_source(work: Work, order: Order, is_opponent: bool) -> Reading:
    source = order.versus if is_opponent else order.rows
    assert source
    is_opposed = not is_opponent and order.versus is not None
    roster = parse_roster(_file(work, source), _rule(work, order.topic), is_opponent, is_opposed=is_opposed)
    notes = [for_page(note).removeprefix(f"{roster.source}: ") for note in roster.notes]
    return Reading([entry.name for entry in roster.entries], list(roster.columns), notes)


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
    rows, versus = (source and _file(work, source) for source in (order.rows, order.versus))
    target, varied = topic.rule if template else _rule(work, topic), set(axes)
    for file, is_opponent in ((rows, False), (versus, True)):
        if file and not isinstance(target, str):
            varied |= set(parse_roster(file, target, is_opponent, is_opposed=bool(versus) and not is_opponent).columns)
    params |= {name: one(Typed(text)) for name, text in (defaults | {**topic.settings}).items() if name not in varied}
    request = Request(target, params, topic.goal.strip() or None, policies, rows, versus, False, MOST_CELLS)
    if order.plays is not None:
        seed = typed_whole(order.seed, "the seed") if order.seed else None
        request = request._replace(n=typed_whole(order.plays or str(PLAYS), "the number of plays"), seed=seed)
    if GOOD in order.ways and not isinstance(target, str) and GOOD not in own_policies(target, GOOD):
        request = request._replace(schooling=schooling_of(topic))
    gap = order.figure == GAP or (order.target is not None and isinstance(read_target(order.target), Even))
    side = typed_whole(order.figure, "the side") if order.figure and not gap else None
    return make_plan(request._replace(tolerance=tolerance_of(topic), side=side, gap=gap))


def typed_whole(typed: str, what: str) -> int:
    if not re.fullmatch(r"-?(\d{1,18}|\d{1,3}(,\d{3}){1,5})", typed):
        raise PipwiseError(f"{what} must be a whole number, not {typed}")
    return int(typed.replace(",", ""))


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
    reporter, words = Reporter(plan, order.topic, target), describe(plan, [])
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
    return reporter.report(whole, is_whole=True)


def _latest(cells: list[Cell]) -> list[Cell]:
    return list({cell.at: cell for cell in cells}.values())


def sheet(work: Work, rows: list[list[Any]], kind: str) -> bytes:
    """Rows as a csv or an xlsx file."""
    return workbook_bytes({"Sweep": rows}) if kind == "xlsx" else csv_bytes(rows)
