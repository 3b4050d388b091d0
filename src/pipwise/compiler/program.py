"""Compiles one rule: its sites, and the function that resumes each."""

import ast
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from copy import copy, deepcopy
from dataclasses import dataclass, field
from types import CellType, CodeType, FunctionType
from typing import Any

from pipwise.compiler.callees import CallEnd
from pipwise.compiler.cells import Loose, Unbound, contents
from pipwise.compiler.emitter import emit
from pipwise.compiler.flow import Goto, Return, Wait
from pipwise.compiler.plans import Setting, plan_for
from pipwise.compiler.runtime import SUPPORT
from pipwise.compiler.shortcuts import Shortcut
from pipwise.compiler.syntax import HIDDEN, expression, function, load, statements, tuple_of
from pipwise.errors import PipwiseError, Place
from pipwise.language.pauses import SecretMet
from pipwise.language.rules import AnyRule

Frame = tuple[Any, ...]
"""`(site, request, *kept values)`, or `(None, outcome)`."""

_CELL = HIDDEN + "cell"


@dataclass(eq=False, slots=True)
class Site:
    """A place where a rule waits: its start, a pause, or a call of another rule."""

    program: "Program"
    place: Place
    wait: Wait | None
    """None at the start."""
    names: list[str]
    """The variable that each kept value belongs to."""
    calls: bool = False
    """Whether the request is a `runtime.Call`, and not a pause."""
    tail: bool = False
    """Whether the rule returns what the call gives, and so need not wait for it."""
    reversal: str = ""
    """If the rule only returns the opposite of what the call gives, how: `not x`, `-x` or the like of `1 - x`."""
    resume: Callable[..., Frame] = field(init=False)
    """`resume(answer, *kept values)` runs on to the next frame."""
    shown: list[tuple[str, int, bool]] = field(init=False)
    """Each of the user's variables that is kept: its name, its place, and whether it is in a cell."""

    def __post_init__(self) -> None:
        slots = {name: name for name in self.names if HIDDEN not in name} | (self.wait.renamed if self.wait else {})
        cells = self.program.cells
        self.shown = [(name, self.names.index(at), at in cells) for name, at in slots.items() if at in self.names]

    def variables(self, kept: Sequence[Any]) -> dict[str, Any]:
        """The user's variables among the kept values."""
        found = {}
        for name, at, is_cell in self.shown:
            value = kept[at]
            if is_cell:
                value = Unbound if type(value) is Loose else contents(value)
            if value is not Unbound:
                found[name] = value
        return found


class Program:
    """A rule compiled for one way round of the sides.

    `given` are unchangeable values of parameters; one that the rule never rebinds is a constant, and no part of any
    state. A call that fails its guard is added to `doubts`.
    """

    def __init__(
        self, rule: AnyRule, swapped: int, setting: Setting, given: Mapping[str, Any], doubts: set[CallEnd]
    ) -> None:
        self.setting, fixed = setting, setting.fixed
        self.swapped = swapped
        self.globals = rule.function.__globals__
        outer = rule.function.__code__.co_freevars
        self._outer = () if fixed else outer
        closure = dict(zip(outer, rule.function.__closure__ or (), strict=True)) if fixed else {}
        scope = ChainMap({name: contents(cell) for name, cell in closure.items()}, dict(given), self.globals)
        plan, self.callees = plan_for(rule, setting, given.keys(), scope)
        self._plan, self.source, self.parameters, self.variables = plan, plan.source, plan.parameters, plan.variables
        self.blocks, self.cells, self.liveness, self.bags = plan.blocks, plan.cells, plan.liveness, plan.bags
        self.bandable, self.rerolls, self.positions = plan.bandable, plan.rerolls, plan.positions
        self.stopping, self.returned_sums, self.rounds = plan.stopping, plan.returned_sums, plan.rounds
        self._free = {
            HIDDEN + name: CellType(value) for name, value in (SUPPORT | {"doubts": doubts}).items()
        } | closure
        self._free |= {name: CellType(given[name]) for name in plan.built_in}
        self._free |= {name: CellType(helper) for name, helper in plan.helpers.items()}
        self.start = self._site(None, self.liveness.at_entry)
        self.sites = {wait: self._site(wait, kept) for wait, kept in self.liveness.kept.items()}
        self._generate()

    @property
    def feeds(self) -> bool:
        """Whether it gives a helper a generator that pauses. What the helper scores then counts only at its end."""
        return any(HIDDEN + "feed" in code.co_freevars for code in self.codes)

    def enter(self, callee: FunctionType, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Frame:
        """The frame at the start of a call."""
        self._bind.__defaults__, self._bind.__kwdefaults__ = callee.__defaults__, callee.__kwdefaults__
        given = self._bind(*args, **kwargs)
        if self.cells:
            given |= {name: CellType(given[name]) if name in given else CellType() for name in self.cells}
            given |= dict(zip(self._outer, callee.__closure__ or (), strict=False))
        return (self.start, None, *[given.get(name, Unbound) for name in self.start.names])

    def function(self, tree: ast.FunctionDef) -> Callable[..., Any]:
        """Compile a function that sees what the rule sees."""
        (code,) = self.source.compile_within([tree], self._free)
        self.codes.append(code.replace(co_name=self.source.tree.name))
        return self._function(self.codes[-1], [])

    def evaluate(self, node: ast.expr) -> Any:
        """The value of an expression that reads none of the rule's variables."""
        return self.function(function(HIDDEN, [], statements("return x", node, x=node), node))()

    def _site(self, wait: Wait | None, kept: set[str]) -> Site:
        site = Site(
            self, self.source.place(wait.call if wait else self.source.tree), wait, sorted({*kept, *self.cells})
        )
        site.calls = bool(wait and not wait.ask)
        if wait and site.calls and (licence := self.setting.licence).allows(Shortcut.FOLDING):
            returned = _returned(wait)
            site.tail = not self.cells and isinstance(returned, ast.Name) and returned.id == "x"
            if returned and not site.names and _reverses(returned, licence.is_built_in("__neg__", "__rsub__")):
                site.reversal = ast.unparse(returned)
        return site

    def constant(self, value: object, where: ast.expr) -> ast.expr:
        name = f"{HIDDEN}constant{len(self._free)}"
        self._free[name] = CellType(value)
        return load(name, where)

    def request(self, wait: Wait) -> ast.expr:
        """The expression for what is asked at `wait`."""
        call = copy(wait.call)
        if not wait.ask:
            call.func, call.args = load(HIDDEN + "call", call), [call.func, *call.args]
            return call
        try:
            literal = {each.arg or "": _literal(each.value) for each in call.keywords}
            pause = wait.ask(self.swapped, *map(_literal, call.args), **literal)
            if pause.seen_by is None:
                return self.constant(pause, call)
        except (ValueError, TypeError, PipwiseError, SecretMet):  # not constant, or something for play to reach
            pass
        call.func = load(HIDDEN + wait.ask.__name__, call)
        call.args = [expression(str(self.swapped), call), *call.args]
        return call

    def _asked(self, wait: Wait) -> ast.expr:
        """As `request`. What is asked is worked out only once if it depends on no variable."""
        request = self.request(wait)
        if isinstance(request, ast.Name) or wait not in self._plan.steady:
            return request
        place = self.constant([], request)
        return expression("place and place[0] or _remember(place, asked)", request, place=place, asked=request)

    def sorting(self, wait: Wait) -> list[ast.stmt]:
        """The statements that sort the kept variables whose order does not matter."""
        call, bags, body = wait.call, self.bags.get(wait, {}), list[ast.stmt]()
        for name in self._plan.sorted_at(wait):
            sorts = f"_as_bag(name, {bags[name]})" if name in bags else "_in_order(name)"
            unsure = name in self.liveness.unsure[wait]
            template = f"try: name = {sorts}\nexcept _NameError: pass" if unsure else f"name = {sorts}"
            body += statements(template, call, name=name)
        return body

    def _pause(self, wait: Wait, request: ast.expr, marker: ast.expr) -> list[ast.stmt]:
        call, site = wait.call, self.sites[wait]
        body = statements("request = asked", call, request=HIDDEN + "request", asked=request) + self.sorting(wait)
        frame = [marker, load(HIDDEN + "request", call)]
        for name in site.names:
            if name in self.cells:
                needed = name in self.liveness.kept[wait] or name in self._outer
                frame.append(expression("cell" if needed else "_Loose(cell)", call, cell=name + _CELL))
                continue
            if name in self.liveness.unsure[wait]:
                body += statements("try: name\nexcept _NameError: name = _Unbound", call, name=name)
            frame.append(load(name, call))
        return body + statements("return frame", call, frame=tuple_of(frame, call))

    def _generate(self) -> None:
        tree, compiled = self.source.tree, self._plan.compiled
        asked = {wait: (self._asked(wait), self.constant(site, wait.call)) for wait, site in self.sites.items()}
        form = self.swapped, *(type(request) for request, _ in asked.values())
        if form not in compiled:
            compiled[form] = self._compile({wait: self._pause(wait, *parts) for wait, parts in asked.items()})
        *codes, binder = compiled[form]
        self._bind = FunctionType(binder.replace(co_name=tree.name, co_qualname=tree.name), {})
        self.codes = [code.replace(co_name=tree.name) for code in codes]
        for site, code in zip([self.start, *self.sites.values()], self.codes, strict=True):
            site.resume = self._function(code, site.names)

    def _compile(self, pauses: dict[Wait, list[ast.stmt]]) -> list[CodeType]:
        """The code that resumes each site, and then the binder's."""
        tree, sites = self.source.tree, [self.start, *self.sites.values()]
        shared = [*self.cells, *self.source.code.co_freevars]
        functions: list[ast.stmt] = []
        for at, site in enumerate(sites):
            wait = site.wait
            body: list[ast.stmt] = [ast.Nonlocal(sorted(set(shared)))] * bool(shared)
            for name in self.liveness.unsure[wait] if wait else set(site.names) - set(self.parameters):
                if name not in self.cells:
                    body += statements("if name is _Unbound: del name", tree, name=name)
            body += emit(wait.then if wait else self.blocks[0], pauses.__getitem__, tree)
            arguments = [wait.target if wait else HIDDEN, *(name + _CELL * (name in self.cells) for name in site.names)]
            functions.append(function(f"{HIDDEN}resume{at}", arguments, body, tree))
        return self.source.compile_within([*functions, self._binder()], [*self._free, *shared])

    def _binder(self) -> ast.stmt:
        """A function with the rule's signature, which gives its arguments by name."""
        tree, given = self.source.tree, self.source.tree.args
        named = "{" + ", ".join(f"{name!r}: p{at}" for at, name in enumerate(self.parameters)) + "}"
        body = statements(f"return {named}", tree, **{f"p{at}": name for at, name in enumerate(self.parameters)})
        made = function(HIDDEN + "bind", [each.arg for each in given.args], body, tree)
        made.args.posonlyargs = [ast.arg(each.arg) for each in given.posonlyargs]
        made.args.kwonlyargs = [ast.arg(each.arg) for each in given.kwonlyargs]
        made.args.kw_defaults = [None] * len(given.kwonlyargs)
        made.args.vararg, made.args.kwarg = (each and ast.arg(each.arg) for each in (given.vararg, given.kwarg))
        return made

    def _function(self, code: CodeType, names: list[str]) -> Callable[..., Frame]:
        if not self.cells:
            return FunctionType(code, self.globals, closure=tuple(self._free[name] for name in code.co_freevars))

        def resume(answer: Any, *kept: Any) -> Frame:
            values = [value.cell if type(value) is Loose else value for value in kept]
            cells = self._free | dict(zip(names, values, strict=True))
            closure = tuple([cells[name] for name in code.co_freevars])
            frame: Frame = FunctionType(code, self.globals, closure=closure)(answer, *values)
            return frame

        return resume


def _returned(wait: Wait) -> ast.expr | None:
    """If the rule passes the call's result on and then returns: what it returns, with `x` for that result."""
    block, name = wait.then, wait.target
    for _ in range(20):
        for statement in block.body:
            match statement:
                case ast.Assign([ast.Name(target)], ast.Name(given)) if given == name:
                    name = target
                case _:
                    return None
        if not isinstance(block.end, Goto):
            break
        block = block.end.then
    if not isinstance(block.end, Return):
        return None
    value = deepcopy(block.end.value)
    for each in ast.walk(value):
        if isinstance(each, ast.Name):
            each.id = "x" if each.id == name else "other"
    return value


def _reverses(returned: ast.expr, has_plain_signs: bool) -> bool:
    """Whether it is `not x`, `-x` or the like of `1 - x`."""
    match returned:
        case ast.UnaryOp(ast.Not(), ast.Name("x")):
            return True
        case ast.UnaryOp(ast.USub(), ast.Name("x")):
            return has_plain_signs
        case ast.BinOp(ast.Constant(whole), ast.Sub(), ast.Name("x")):
            return has_plain_signs and type(whole) is int
    return False


def _literal(node: ast.expr) -> Any:
    """The value of a literal argument. One with a list inside must be made afresh for each play."""
    value = ast.literal_eval(node)
    hash(tuple(value.values() if isinstance(value, dict) else value) if isinstance(value, list | dict | set) else value)
    return value
