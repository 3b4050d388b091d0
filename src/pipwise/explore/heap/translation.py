"""Writes the part of the kernel that belongs to one rule: its `_run`, its `_for_policy` and its helpers."""

import ast
import inspect
from collections.abc import Callable, Iterator
from functools import partial
from types import FunctionType
from typing import Any

from pipwise.compiler import runtime
from pipwise.compiler.callees import UNKNOWN
from pipwise.compiler.flow import Block, Branch, Case, Goto, Next, Return, Wait
from pipwise.compiler.liveness import effect_of
from pipwise.compiler.program import Program, Site
from pipwise.compiler.scopes import bound_names, own_names, parameters
from pipwise.compiler.source import helper_tree
from pipwise.compiler.syntax import HIDDEN
from pipwise.errors import PipwiseError
from pipwise.explore.explorer import UnsuitedError
from pipwise.explore.folds import is_chance
from pipwise.explore.heap.cells import (
    BELOW,
    CALLERS,
    FORGOTTEN,
    FRAME_SITE,
    FRAME_VARIABLES,
    HELD,
    PAUSE,
    SHELF_AT,
    SITE,
    TUPLE,
    VARIABLES,
)
from pipwise.explore.heap.draft import HeapDraft, Scope
from pipwise.explore.heap.expressions import ForeignError
from pipwise.explore.heap.operations import Run, shallow
from pipwise.explore.heap.pauses import order_of_cards, taken_apart
from pipwise.explore.heap.probes import Probes
from pipwise.explore.heap.recollections import MOST_ARGUMENTS
from pipwise.explore.heap.sequels import KNOWN_SEQUEL
from pipwise.explore.heap.statements import Statements
from pipwise.explore.native.search import END_SITE, ROOT_SITE
from pipwise.explore.native.translation import no_side
from pipwise.explore.native.words import FAILED, NONE, TRUE, UNBOUND
from pipwise.language import pauses
from pipwise.language.blame import USER_FAULTS
from pipwise.language.rules import AnyRule, Rule
from pipwise.machine.tokens import CHANGEABLE

DEEPEST, _MOST_CALLERS = 100, 40
_NO_KNOWN_RULE = "it calls something that is not one of the rules it began with"


class Translation:
    """`source` is the kernel's text. `for_policy` makes the operation that lets a policy answer at a site."""

    def __init__(self, draft: HeapDraft, for_policy: Callable[[Site, list[str]], Run] | None, is_blind: bool) -> None:
        self.draft = draft
        self._writers: dict[Program, Statements] = {}
        self._labels: dict[tuple[Program, Block], str] = {}
        self._waiting: list[Program] = []
        self.remembered = 0
        """How many helpers have their results remembered."""
        self._start()
        while self._waiting:
            self._program(program := self._waiting.pop(), self._writers[program])
        self._resuming()
        self.source = draft.function("_run(s: Search, frame: I32, answer: int, out: I32)")
        written: set[FunctionType] = set()
        while helper := next((each for each in draft.helpers if each not in written), None):
            written.add(helper)
            self.source += self._helper(helper)
        if for_policy:
            self.source += self._for_policy(for_policy, is_blind)
        self.stride = VARIABLES + max([0, *(len(site.names) for site in draft.layouts if not site.calls)])
        self.stride += bool(for_policy)

    def _start(self) -> None:
        draft, machine = self.draft, self.draft.machine
        start = machine.start().start
        site = machine.snapshot(start).site
        writer, tree = self._writer(site.program), site.program.source.tree
        draft.line(f"callers = frame[{CALLERS}]")
        draft.goto("resume", f"frame[{SITE}] != {ROOT_SITE}")
        draft.line(f"callers = {NONE}")
        values = writer.apply(tree, lambda: tuple(machine.snapshot(start).kept))
        self._enter(site.program, {name: f"__items(s.heap, {values})[{at}]" for at, name in enumerate(site.names)})

    def _label(self, program: Program, block: Block) -> str:
        key = program, block
        return self._labels.get(key) or self._labels.setdefault(key, self.draft.name("block"))

    def _writer(self, program: Program) -> Statements:
        if program.cells:
            name = program.cells[0].partition(HIDDEN)[0]
            raise UnsuitedError(f"a function inside the rule keeps {name}", program.start.place)
        if program not in self._writers:
            unsure = program.liveness.at_entry - set(program.parameters)
            scope = Scope(program.callees, program.source.place, program.function, unsure)
            self._writers[program] = Statements(self.draft, scope, sorted(program.variables))
            self._waiting.append(program)
        return self._writers[program]

    def _enter(self, program: Program, given: dict[str, str]) -> None:
        slots = self._writer(program).slots
        self.draft.line(*(f"{slots[name]} = {given.get(name, UNBOUND)}" for name in program.start.names))
        self.draft.goto(self._label(program, program.blocks[0]))

    def _program(self, program: Program, writer: Statements) -> None:
        blocks = program.blocks
        for at, block in enumerate(blocks):
            self.draft.label(self._label(program, block))
            if self.draft.machine.sides and self.draft.machine.constants.scores:  # Python scores as if in seat 0.
                self.draft.line(f"s.heap.seat = {program.swapped}")
            writer.run(block.body)
            if not at or any(then in blocks[: at + 1] for then in vars(block.end).values()):
                writer.burn_fuel(program.source.tree)
            try:
                self._end(program, writer, block)
            except ForeignError:
                where = next(each for each in vars(block.end).values() if isinstance(each, ast.expr))
                raise writer.scope.error("only Python can hold this", where) from None

    def _end(self, program: Program, writer: Statements, block: Block) -> None:
        draft, label = self.draft, partial(self._label, program)
        match block.end:
            case Goto(then):
                draft.goto(label(then))
            case Branch(test, then, otherwise):
                writer.jump_if(test, False, label(otherwise))
                draft.goto(label(then))
            case Case(subject, pattern, then, otherwise):
                writer.jump_unless_it_matches(writer.word(subject), pattern, label(otherwise), subject)
                draft.goto(label(then))
            case Next(left, target, then, otherwise):
                ways = f"{writer.operation(left, runtime.advance, 1)}, {writer.taking(left)}"
                item = draft.checked(f"_advance(s, {ways}, {writer.word(left)})")
                draft.goto(label(otherwise), f"{item} == {FORGOTTEN}")
                draft.line(f"{writer.slots[left.id]} = s.heap.given[0]", f"{writer.slots[target]} = {item}")
                draft.goto(label(then))
            case Return(value):
                writer.give_back(value)
            case Wait() as wait:
                (self._pause if wait.ask else self._call)(writer, program.sites[wait], wait)

    def _kept(self, writer: Statements, site: Site) -> tuple[int, list[str]]:
        """The site's number, and the words of its variables once they are sorted."""
        draft = self.draft
        for statement in site.program.sorting(site.wait) if site.wait else ():
            sorting: Any = statement.body[0] if isinstance(statement, ast.Try) else statement
            draft.goto(onward := draft.name("on"), f"{writer.slots[sorting.targets[0].id]} == {UNBOUND}")
            writer.run([sorting])
            draft.label(onward)
        layout = draft.layouts.get(site) or draft.lay_out(site, None, [])
        return layout.number, [writer.slots[name] for name in site.names]

    # Pauses.

    def _pause(self, writer: Statements, site: Site, wait: Wait) -> None:
        pause, held = self._asked(writer, site, wait)
        number, kept = self._kept(writer, site)
        parts = {SITE: str(number), PAUSE: pause, CALLERS: "callers", HELD: held} | dict(enumerate(kept, VARIABLES))
        self.draft.line(*(f"out[{at}] = {part}" for at, part in parts.items()), "return 0")

    def _asked(self, writer: Statements, site: Site, wait: Wait) -> tuple[str, str]:
        """The words of the pause, and of what is held beside it."""
        draft, call = self.draft, wait.call
        assert wait.ask
        try:
            fixed = draft.machine.fixed_request(site)
        except USER_FAULTS:
            fixed = None
        split = partial(taken_apart, draft.machine.keys)
        if fixed and draft.machine.keys.token(fixed) is not CHANGEABLE:
            return draft.constant(split(fixed)[0]), str(NONE)
        ask, lines = partial(wait.ask, site.program.swapped), len(draft.lines)
        pause, held, done = draft.hold("0"), draft.hold(str(NONE)), draft.name("done")
        try:
            if not all(each.arg for each in call.keywords):
                raise ForeignError
            given, named = writer.arguments(call)
            if wait.ask is pauses.ask_choose and len(given) > 1:
                given[1] = options = draft.checked(f"_as_options(s, {given[1]})")
                is_fixed = "False" if draft.holds_options else f"not __is_object({options})"
                draft.goto(other := draft.name("other"), f"__kind(s.heap, {options}) != {TUPLE} or {is_fixed}")
                counted = [given[0], draft.hold(f"__cell(s.heap, {options})[0] << 1"), *given[2:]]
                draft.line(f"{pause} = {writer.ask(partial(_among_positions, ask), counted, named, call)}")
                draft.line(f"{held} = {options}", f"goto({done!r})", f"label({other!r})")
            if wait.ask is pauses.ask_draw and len(given) == 2 and not named:
                drawn = writer.natively("_draw", call, lambda cards, _: order_of_cards(cards), *given)
                draft.line(f"{pause} = {drawn}")
                draft.goto(done, f"{pause} != {NONE}")
            both = writer.ask(lambda *a, **k: split(ask(*a, **k)), given, named, call, shallow)
        except ForeignError:
            del draft.lines[lines:]
            asked = writer.in_python([ast.copy_location(ast.Return(site.program.request(wait)), call)], call)
            both = writer.apply(call, split, asked)
        draft.line(f"{pause} = __items(s.heap, {both})[0]", f"{held} = __items(s.heap, {both})[1]", f"label({done!r})")
        return pause, held

    # Calls of rules.

    def _call(self, writer: Statements, site: Site, wait: Wait) -> None:
        call, callee = wait.call, wait.call.func
        side: ast.expr | None = None
        match callee:
            case ast.Call(ast.Attribute(inner, "by"), [side], []):
                callee = inner
        if not all(each.arg for each in call.keywords):
            raise ForeignError
        rule = writer.fixed(callee)
        method = callee if rule is UNKNOWN and isinstance(callee, ast.Attribute) else None
        method = method if method and writer.may_look_up_late(call, method.attr) else None
        word = "" if isinstance(rule, Rule) else writer.word(method.value if method else callee)
        swap = writer.word(side) if side else "0"
        if side:
            writer.refuse(no_side(swap, self.draft.machine), "there is no such side", side)
        given, named = writer.arguments(call)
        if isinstance(rule, Rule):
            return self._call_of(rule, writer, site, swap, (given, named))
        if method:
            methods = writer.members(method.attr, lambda each: type(each) is Rule)
            for each in writer.dispatch(word, method.attr, methods, call):
                self._call_of(each, writer, site, swap, ([word, *given], named))
            word = "" if methods else writer.attribute(word, method.attr, call)
        for each in self._rules_taking(given, named) if word else ():
            self.draft.goto(other := self.draft.name("other"), f"{word} != {writer.constant(each, call)}")
            self._call_of(each, writer, site, swap, (given, named))
            self.draft.label(other)
        writer.refuse("True", _NO_KNOWN_RULE, call)

    def _rules_taking(self, given: list[str], named: dict[str, str]) -> Iterator[AnyRule]:
        """Those that a variable may hold, and that can be compiled."""
        machine = self.draft.machine
        for each in list(machine.constants.reach.values()):
            if type(each) is Rule and each.function is not machine.rule.function:
                try:
                    inspect.signature(each.function, follow_wrapped=False).bind(*given, **named)
                    program = machine.program(each, 0)
                except (TypeError, PipwiseError):
                    continue
                yield from [] if program.cells else [each]

    def _call_of(
        self, rule: AnyRule, writer: Statements, site: Site, swap: str, arguments: tuple[list[str], dict[str, str]]
    ) -> None:
        draft, machine = self.draft, self.draft.machine
        assert site.wait
        if len(rule.parameters) < len(inspect.signature(rule.function, follow_wrapped=False).parameters):
            raise UnsuitedError("it calls a rule that takes any number of arguments", site.place)
        try:
            given = writer.bound(rule.function, *arguments, site.wait.call)
        except TypeError:
            raise UnsuitedError("it calls a rule with the wrong arguments", site.place) from None
        seats = range(1 if swap == "0" else machine.sides or 2)
        programs = [machine.program(rule, site.program.swapped + at) for at in seats]
        number, kept = self._kept(writer, site)
        objects = " or ".join(f"__is_object({given[name]})" for name in programs[0].start.names if name in given)
        apart = draft.hold(f"__truth(not ({objects or 'False'}))")
        if not machine.waits_for(site, programs[0]):
            draft.line(f"callers = {draft.checked(f'_set_apart(s, callers) if {apart} == {TRUE} else callers')}")
        else:
            waiting, done = machine.stand_in(site), draft.name("done")
            number = self._kept(self._writer(waiting.program), waiting)[0] if site.reversal else number
            if site.reversal:
                draft.goto(other := draft.name("other"), f"{apart} != {TRUE}")
                draft.line(f"callers = {draft.checked(f'_push_reversal_apart(s, callers, {number << 1})')}")
                draft.line(f"goto({done!r})", f"label({other!r})")
            draft.line(
                f"callers = {draft.made(TUPLE, [str(number << 1), apart, 'callers', *kept])}", f"label({done!r})"
            )
        writer.refuse(
            f"_depth_of(s.heap, callers) > {_MOST_CALLERS}", "too many rules wait for each other", site.wait.call
        )
        for at, program in enumerate(programs):
            draft.goto(other := draft.name("other"), f"__plain({swap}) != {at}")
            self._enter(program, given)
            draft.label(other)
        draft.line(f"return {FAILED}")

    def _resuming(self) -> None:
        """A return ends play or resumes the caller, just as an answer resumes a pause."""
        draft = self.draft
        ending = f"out[{SITE}] = {END_SITE}; out[{CALLERS}] = {NONE}; out[{HELD}] = answer; return 0"
        draft.line("label('resume')", f"site = frame[{SITE}]", f"kept = at(frame, {VARIABLES})", "goto('dispatch')")
        draft.line("label('return')", f"if callers == {NONE}: {ending}")
        draft.line(f"if callers == s.heap.awaited and _has_sequel(s, frame, answer, out): return {KNOWN_SEQUEL}")
        draft.line("s.fuel -= 1", "kept = __items(s.heap, callers)")
        draft.line(f"site = kept[{FRAME_SITE}] >> 1", f"callers = kept[{BELOW}]", f"kept = at(kept, {FRAME_VARIABLES})")
        draft.label("dispatch")
        for site, layout in draft.layouts.items():
            assert site.wait
            slots = self._writers[site.program].slots
            loads = [f"{slots[name]} = kept[{at}]" for at, name in enumerate(site.names)]
            onward = [f"{slots[site.wait.target]} = answer", f"goto({self._label(site.program, site.wait.then)!r})"]
            draft.line(f"if site == {layout.number}: " + "; ".join(loads + onward))

    # The other functions.

    def _helper(self, helper: FunctionType) -> str:
        draft, tree, scope = self.draft, helper_tree(helper), self.draft.scope_of(helper)
        assert tree
        names = parameters(tree.args)
        declared = bound_names(node for node in ast.walk(tree) if isinstance(node, ast.AnnAssign) and not node.value)
        scope.unsure = ((effect_of(*tree.body).reads | declared) & own_names(tree)) - set(names)
        scope.probes = draft.probes(helper)
        writer = Statements(draft, scope, sorted(own_names(tree)))
        draft.line(*(f"{writer.slots[name]} = given{at}" for at, name in enumerate(names)), f"answer = {NONE}")
        draft.line(*(f"{writer.slots[name]} = {UNBOUND}" for name in sorted(scope.unsure)), "s.heap.depth += 1")
        writer.refuse(f"s.heap.depth > {DEEPEST}", "its helpers call each other too deeply", tree)
        writer.burn_fuel(tree)
        writer.run(tree.body)
        draft.line("label('return')", "s.heap.depth -= 1", "return answer")
        given = "".join(f", given{at}: int" for at in range(len(names)))
        name, loops = draft.helpers[helper], (ast.For, ast.While, ast.comprehension)
        if len(names) > MOST_ARGUMENTS or not any(isinstance(node, loops) for node in ast.walk(tree)):
            return draft.function(f"{name}(s: Search{given})")
        itself = draft.function(f"{name}_itself(s: Search{given})")
        self._remembering(f"{name}_itself", len(names), scope.probes)
        return itself + draft.function(f"{name}(s: Search{given})")

    def _remembering(self, name: str, count: int, probes: Probes) -> None:
        """The lines of a function that calls another only if its result is not known."""
        draft, number, given = self.draft, self.remembered, [f"given{at}" for at in range(count)]
        self.remembered += 1
        call, probed = f"{name}({', '.join(['s', *given])})", sum(1 << at for at in probes.places)
        draft.line(f"if s.heap.credits[{number}] < 0: return {call}")
        draft.line(*(f"s.heap.given[{at}] = {word}" for at, word in enumerate(given)))
        known = draft.hold(f"_recollect(s, {number}, {count}, {probed})")
        draft.line(f"if {known} != {UNBOUND}: return {known}")
        before, fuel, gain = map(draft.hold, ("s.heap.probed", "s.fuel", "s.gain"))
        draft.line("s.heap.probed = 0")
        result = draft.hold(f"_remember(s, {draft.checked(call)}, {fuel} - s.fuel, s.gain != {gain})")
        draft.line(f"s.heap.probed |= {before}", f"return {result}")

    def _for_policy(self, make: Callable[[Site, list[str]], Run], is_blind: bool) -> str:
        """A blind policy is asked once for each pause and stage, whatever the state and the options hold."""
        draft, watched = self.draft, self.draft.machine.watched
        draft.failure = "0"
        in_callers = {
            name.partition(HIDDEN)[0] for each in draft.layouts if each.calls for name in each.names
        } & watched
        for site, layout in draft.layouts.items():
            if site.wait and not site.calls and not is_chance(site):
                read = [name for name in site.names if name.partition(HIDDEN)[0] in watched]
                sure = set(site.names) - site.program.liveness.unsure[site.wait]
                draft.goto(other := draft.name("other"), f"frame[{SITE}] != {layout.number}")
                operation, stage = draft.operation(site.place, make(site, read)), "frame[STRIDE - 1]"
                if is_blind:
                    draft.line(f"return __recall_short(s, {operation}, frame[{PAUSE}], {stage}, 0)")
                else:
                    draft.line(f"_thaw(s.heap, frame[{SHELF_AT}])")
                    callers = f"frame[{CALLERS}]" if in_callers - sure else str(NONE)
                    values = [f"frame[{VARIABLES + site.names.index(name)}]" for name in read]
                    seen = draft.made(TUPLE, [stage, callers, *values])
                    draft.line(f"return __question(s, {operation}, frame[{PAUSE}], frame[{HELD}], {seen})")
                draft.label(other)
        draft.line("return -1")
        return draft.function("_for_policy(s: Search, frame: I32)")


def _among_positions(ask: Callable[..., pauses.Pause], prompt: Any, count: int, /, *more: Any, **named: Any) -> Any:
    return ask(prompt, range(count), *more, **named)
