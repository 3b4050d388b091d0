"""Writes the part of the search kernel that belongs to one rule: its `_step` and its `_answers`."""

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import Any

from pipwise.compiler.flow import Block, Branch, Case, Goto, Next, Return, Wait
from pipwise.compiler.program import Program, Site
from pipwise.compiler.syntax import HIDDEN, statements
from pipwise.explore.explorer import UnsuitedError
from pipwise.explore.folds import is_chance
from pipwise.explore.native.callouts import SHARED, Variable
from pipwise.explore.native.draft import Draft, Layout
from pipwise.explore.native.expressions import RESULT
from pipwise.explore.native.funnels import Funnel, funnel_after
from pipwise.explore.native.menus import WAY_HEAD
from pipwise.explore.native.search import END_SITE, ROOT_SITE
from pipwise.explore.native.statements import Statements
from pipwise.explore.native.words import NONE, TRUE, UNBOUND
from pipwise.language.blame import USER_FAULTS
from pipwise.language.rules import Rule
from pipwise.machine.machine import Machine

Spreads = Mapping[Program, Mapping[str, Variable]]
Lister = Callable[[Layout | None, list[Variable] | None], Callable[[Sequence[int]], list[int]]]
"""Makes the operation that lists a site's answers: plainly, or for a policy that reads the given variables."""


def no_side(word: str, machine: Machine) -> str:
    """The test of whether a word is the number of no side."""
    return f"not __is_number({word}) or __plain({word}) < 0 or __plain({word}) >= {machine.sides or 2}"


class Translation:
    """`source` is the kernel's text. A record has `stride` words, of which the first `head` are the site and stack."""

    def __init__(
        self, draft: Draft, spreads: Spreads, lister: Lister, has_policy: bool, shares: Callable[[Site], bool]
    ) -> None:
        self.draft = draft
        self._shares = shares
        self._has_policy = has_policy
        self._spreads = spreads
        self._writers: dict[Program, Statements] = {}
        self._labels: dict[tuple[Program, Block], str] = {}
        self._waiting: list[Program] = []
        self.funnels: dict[Site, Funnel] = {}
        """Those after shared calls."""
        self.way_stride = WAY_HEAD
        site, _, values, _ = draft.machine.snapshot(draft.machine.start().start)
        if draft.machine.keys.shares_parts(tuple(values)):
            raise UnsuitedError(SHARED, site.place)
        self.head = 1 + any(each.calls for each in site.program.sites.values())
        draft.line("stack = frame[1]" if self.head == 2 else "stack = 0")
        draft.goto("resume", f"frame[0] != {ROOT_SITE}")
        self._enter(site.program, {name: draft.constant(value) for name, value in zip(site.names, values, strict=True)})
        while self._waiting:
            self._program(self._writers[self._waiting.pop()])
        self._returning()
        step = draft.function("_step(s: Search, frame: I32, answer: int, out: I32)")
        self._answers(lister)
        self.source = step + draft.function("_answers(s: Search, frame: I32, plain: int)")
        widths = [(each.pause is None) + sum(one.size for one in each.variables) for each in draft.layouts.values()]
        self.stride = self.head + max(1, *widths) + has_policy

    def _label(self, program: Program, block: Block) -> str:
        """A rule has the same blocks for every seat."""
        key = program, block
        return self._labels.get(key) or self._labels.setdefault(key, self.draft.name("block"))

    def _writer(self, program: Program) -> Statements:
        if program.cells:
            name = program.cells[0].partition(HIDDEN)[0]
            raise UnsuitedError(f"a function inside the rule keeps {name}", program.start.place)
        if program not in self._writers:
            self._writers[program] = Statements(self.draft, program, self._spreads.get(program, {}))
            self._waiting.append(program)
        return self._writers[program]

    def _enter(self, program: Program, given: Mapping[str, str]) -> None:
        """Start a rule, whose parameters have these words."""
        writer, tree = self._writer(program), program.source.tree
        for name in program.start.names:
            if name in given and name in writer.spread:
                self.draft.line(f"{writer.slots(RESULT)[0]} = {given[name]}")
                writer.ask_python(statements("name = given; given = 0", tree, name=name, given=RESULT))
            else:
                self.draft.line(*(f"{slot} = {given.get(name, UNBOUND)}" for slot in writer.slots(name)))
        self.draft.goto(self._label(program, program.blocks[0]))

    def _program(self, writer: Statements) -> None:
        draft, blocks = self.draft, writer.program.blocks
        for site in writer.program.sites.values():
            if site.calls and self._shares(site) and not self._has_policy and (funnel := funnel_after(site)):
                self.funnels[site] = funnel
        for at, block in enumerate(blocks):
            draft.label(self._label(writer.program, block))
            self._statements(writer, block)
            if not at or any(then in blocks[: at + 1] for then in vars(block.end).values()):
                writer.burn_fuel(writer.program.source.tree)
            match block.end:
                case Goto(then):
                    draft.goto(self._label(writer.program, then))
                case Branch(test, then, otherwise):
                    writer.whole = test
                    self._fork(writer, writer.truth(test), then, otherwise)
                case Case(subject, pattern, then, otherwise):
                    case = ast.match_case(pattern, None, statements("x = True", subject, x=RESULT))
                    matching = ast.copy_location(ast.Match(subject, [case]), subject)
                    writer.ask_python([*statements("x = False", subject, x=RESULT), matching])
                    self._fork(writer, f"{writer.slots(RESULT)[0]} == {TRUE}", then, otherwise)
                case Next(left, target, then, otherwise):
                    self._fork(writer, writer.take_next(left.id, target, left), then, otherwise)
                case Return(value):
                    writer.give_back(value)
                case Wait() as wait:
                    (self._pause if wait.ask else self._call)(writer, writer.program.sites[wait], wait)

    def _statements(self, writer: Statements, block: Block) -> None:
        done = 0
        for funnel in self.funnels.values():
            if funnel.block is block and funnel.choice.program is writer.program:
                writer.run(block.body[: (done := funnel.length)])
                slots = [slot for name in funnel.outputs for slot in writer.slots(name)]
                stores = [f"s.menus.ways.wanted[{at}] = {slot}" for at, slot in enumerate(slots, WAY_HEAD)]
                self.draft.line("if s.menus.cutting: " + "; ".join([*stores, "return 1"]))
                self.way_stride = max(self.way_stride, WAY_HEAD + len(slots))
        writer.run(block.body[done:])

    def _fork(self, writer: Statements, test: str, then: Block, otherwise: Block) -> None:
        self.draft.goto(self._label(writer.program, then), test)
        self.draft.goto(self._label(writer.program, otherwise))

    def _store(self, writer: Statements, site: Site, pause: int | None, asked: list[str]) -> None:
        """Write the site's record into `out`."""
        for statement in site.program.sorting(site.wait) if site.wait else ():
            writer.ask_python([statement])
        layout = self.draft.layouts.get(site) or self.draft.lay_out(site, pause, [*map(writer.variable, site.names)])
        parts = [layout.number, "stack"][: self.head] + asked + [s for name in site.names for s in writer.slots(name)]
        self.draft.line(*(f"out[{at}] = {part}" for at, part in enumerate(parts)))

    def _pause(self, writer: Statements, site: Site, wait: Wait) -> None:
        try:
            pause = self.draft.words.word(asked) if (asked := self.draft.machine.fixed_request(site)) else UNBOUND
        except USER_FAULTS:
            pause = UNBOUND
        if pause & 3 == 1:
            self._store(writer, site, pause, [])
            return self.draft.line("return 1")
        word = writer.root(site.program.request(wait))
        writer.refuse(f"{word} & 3 == 3", "its options or faces can be changed", wait.call)
        self._store(writer, site, None, [word])
        self.draft.line("return 1")

    def _call(self, writer: Statements, site: Site, wait: Wait) -> None:
        draft, call, machine = self.draft, wait.call, self.draft.machine
        callee, side = call.func, None
        if isinstance(callee, ast.Call) and isinstance(callee.func, ast.Attribute) and len(callee.args) == 1:
            side, callee = callee.args[0], callee.func.value
        rule = site.program.callees.value(callee)
        if not isinstance(rule, Rule):
            raise UnsuitedError("it calls a rule through a variable", site.place)
        if self._shares(site):
            self._store(writer, site, NONE, [])
            return draft.line("return 1")
        writer.whole = call
        swap = "0"
        if side:
            swap = writer.word(side)
            writer.refuse(no_side(swap, machine), "there is no such side", side)
        given = self._arguments(writer, site, call, rule)
        programs = [
            machine.program(rule, site.program.swapped + at) for at in range((machine.sides or 2) if side else 1)
        ]
        if machine.waits_for(site, programs[0]):
            waiting = machine.stand_in(site)
            self._store(self._writer(waiting.program), waiting, NONE, [])
            pushing = "_push_reversal" if site.reversal else "_push"
            draft.line(
                f"stack = {pushing}(s, out)", "for place in range(STRIDE): out[place] = 0", "if not stack: return 0"
            )
        for at, program in enumerate(programs):
            draft.goto(other := draft.name("other"), f"__plain({swap}) != {at}")
            self._enter(program, given)
            draft.label(other)
        draft.line("return 0")

    def _arguments(self, writer: Statements, site: Site, call: ast.Call, rule: Any) -> dict[str, str]:
        """The word of each of the called rule's parameters."""
        signature = inspect.signature(rule.function, follow_wrapped=False)

        def bind(*args: Any, **kwargs: Any) -> tuple[Any, ...]:
            bound = signature.bind(*args, **kwargs)
            bound.apply_defaults()
            return tuple(bound.arguments.values())

        starred = any(isinstance(each, ast.Starred) for each in call.args) or not all(e.arg for e in call.keywords)
        if starred or len(rule.parameters) < len(signature.parameters):
            packing = ast.Call(site.program.constant(bind, call), call.args, call.keywords)
            packed = writer.word(ast.copy_location(packing, call))
            words = [writer.apply(itemgetter(at), [packed], call) for at in range(len(signature.parameters))]
        else:
            positional = [self.draft.hold(writer.word(each)) for each in call.args]
            named = {each.arg or "": self.draft.hold(writer.word(each.value)) for each in call.keywords}
            try:
                given = signature.bind(*positional, **named).arguments
            except TypeError:
                raise UnsuitedError("it calls a rule with the wrong arguments", site.place) from None
            words = [given.get(name) or self.draft.constant(each.default) for name, each in rule.parameters.items()]
        for word in words:
            writer.refuse(f"{word} & 3 == 3", "it passes a list, dict or object to a rule", call)
        return dict(zip(signature.parameters, words, strict=True))

    def _returning(self) -> None:
        """A return ends play or resumes the caller, just as an answer resumes a pause."""
        draft = self.draft
        draft.label("return")
        draft.line(f"if not stack: out[0] = {END_SITE}; out[{self.head}] = answer; return 1", "s.fuel -= 1")
        draft.line("frame = at(s.stacks.records, (stack - 1) * STRIDE)", "stack = frame[1]")
        draft.label("resume")
        for site, layout in draft.layouts.items():
            assert site.wait
            writer = self._writers[site.program]
            slots = [slot for name in site.names for slot in writer.slots(name)]
            first = self.head + (layout.pause is None)
            loads = [f"{slot} = frame[{at}]" for at, slot in enumerate(slots, first)]
            then = self._label(site.program, site.wait.then)
            onward = [f"{writer.slots(site.wait.target)[0]} = answer", f"goto({then!r})"]
            draft.line(f"if frame[0] == {layout.number}: " + "; ".join(loads + onward))

    def _answers(self, lister: Lister) -> None:
        draft = self.draft

        def give(test: str, operation: int, operands: list[str]) -> None:
            draft.goto(other := draft.name("other"), f"not ({test})")
            draft.line(f"return {draft.recall(operation, operands)}")
            draft.label(other)

        for site, layout in draft.layouts.items():
            if site.calls and not self._shares(site):
                continue
            here, pause = f"frame[0] == {layout.number}", [f"frame[{self.head}]"] * (layout.pause is None)
            if self._has_policy and not (site.calls or is_chance(site)):
                at, read, parts = self.head + len(pause), [], []
                for variable in layout.variables:
                    if variable.name.partition(HIDDEN)[0] in draft.machine.watched:
                        read.append(variable)
                        parts += [f"frame[{at + offset}]" for offset in range(variable.size)]
                    at += variable.size
                operands = [*pause, *parts, "frame[1]" if self._reads_callers(site) else "0", "frame[STRIDE - 1]"]
                give(f"{here} and not plain", draft.operation(site.place, lister(layout, read)), operands)
            give(here, draft.operation(site.place, lister(layout, None)), pause)
        give("True", draft.operation(None, lister(None, None)), [])

    def _reads_callers(self, site: Site) -> bool:
        """Whether what a policy sees at `site` may depend on the stack."""
        held = {name.partition(HIDDEN)[0] for each in self.draft.layouts if each.calls for name in each.names}
        sure = set(site.names) - site.program.liveness.unsure[site.wait] if site.wait else set()
        return bool(self.draft.machine.watched & held - sure)
