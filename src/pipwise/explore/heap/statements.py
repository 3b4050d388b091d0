"""Writes the pause-free statements of a rule, and whole helpers, as kernel text."""

import ast
import operator

from pipwise.compiler.scopes import bound_names, walk_outside_functions
from pipwise.compiler.statements import jumps_out_of
from pipwise.compiler.syntax import HIDDEN, expression, load, statements, stored, tuple_of
from pipwise.explore.heap.calls import Calls
from pipwise.explore.heap.cells import FORGOTTEN
from pipwise.explore.heap.expressions import ForeignError, Item
from pipwise.explore.heap.operations import field_number
from pipwise.explore.native.words import NONE, TRUE

Loop = tuple[str, str]
"""The labels for continue and break."""


class Statements(Calls):
    def run(self, body: list[ast.stmt], loop: Loop = ("", "")) -> None:
        for node in body:
            lines = len(self.draft.lines)
            try:
                self._statement(node, loop)
            except ForeignError:
                del self.draft.lines[lines:]
                self._in_python(node)

    def give_back(self, value: ast.expr) -> None:
        self.draft.line(f"answer = {self.word(value)}")
        self.draft.goto("return")

    def _in_python(self, node: ast.stmt) -> None:
        returns = any(isinstance(each, ast.Return) for each in walk_outside_functions(node))
        if returns or bound_names([node]) or any(jumps_out_of(node)):
            raise self.scope.error("only Python can run this statement", node)
        self.in_python([node], node)

    def _statement(self, node: ast.stmt, loop: Loop) -> None:
        draft = self.draft
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(ast.Name(), _, None):
                pass
            case ast.Expr(value):
                self.word(value)
            case ast.Break() | ast.Continue():
                draft.goto(loop[isinstance(node, ast.Break)])
            case ast.Return(value) if self.scope.helper:
                self.give_back(value or expression("None", node))
            case ast.Return(ast.Tuple([_, value])):
                self.give_back(value)
            case ast.If(test, body, otherwise):
                self.jump_if(test, False, other := draft.name("else"))
                self.run(body, loop)
                draft.line(f"goto({(done := draft.name('done'))!r})", f"label({other!r})")
                self.run(otherwise, loop)
                draft.label(done)
            case ast.While(test, body, otherwise):
                draft.label(again := draft.name("while"))
                self.burn_fuel(node)
                self.jump_if(test, False, other := draft.name("else"))
                self.run(body, (again, done := draft.name("done")))
                draft.line(f"goto({again!r})", f"label({other!r})")
                self.run(otherwise, loop)
                draft.label(done)
            case ast.For():
                self._for(node, loop)
            case ast.Match():
                self._match(node, loop)
            case ast.Assert(test):
                self.jump_if(test, True, holds := draft.name("holds"))
                self.refuse("True", "an assertion fails", node)
                draft.label(holds)
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                self.store(target, self.item(value) if isinstance(target, ast.Tuple) else self.word(value))
            case ast.Assign(targets, value):
                word = self.word(value)
                for target in targets:
                    self.store(target, word)
            case ast.AugAssign():
                self._update(node)
            case ast.Delete([ast.Subscript(whole, key)]) if not any(isinstance(e, ast.Slice) for e in ast.walk(key)):
                self.natively("_delete", node, operator.delitem, self.word(whole), self.word(key))
            case _:
                raise ForeignError

    def _for(self, node: ast.For, outer: Loop) -> None:
        broken = self.draft.name("broken")

        def turn(item: Item, again: str, _: str) -> None:
            self.store(node.target, item)
            self.run(node.body, (again, broken))

        self.stream(node.iter)(turn)
        self.run(node.orelse, outer)
        self.draft.label(broken)

    def _match(self, node: ast.Match, loop: Loop) -> None:
        subject, done = self.word(node.subject), self.draft.name("done")
        for case in node.cases:
            self.jump_unless_it_matches(subject, case.pattern, other := self.draft.name("case"), node.subject)
            if case.guard:
                self.jump_if(case.guard, False, other)
            self.run(case.body, loop)
            self.draft.line(f"goto({done!r})", f"label({other!r})")
        self.draft.label(done)

    def jump_unless_it_matches(self, subject: str, pattern: ast.pattern, label: str, where: ast.expr) -> None:
        names, given = sorted(bound_names([pattern])), HIDDEN + "subject"
        giving = statements("return found", where, found=tuple_of([load(name, where) for name in names], where))
        matching = ast.copy_location(ast.Match(load(given, where), [ast.match_case(pattern, None, giving)]), where)
        outside, self.slots = self.slots, {name: slot for name, slot in self.slots.items() if name not in names}
        found, self.slots = self.in_python([matching], where, **{given: subject}), outside
        self.draft.goto(label, f"{found} == {NONE}")
        self.store(tuple_of([stored(name, where) for name in names], where), found)

    def _count_on(self, owner: str, name: str, node: ast.AugAssign) -> None:
        """A count that has been forgotten stays so when a number is added to it."""
        draft = self.draft
        lookup = self.lookup(node, lambda shape: field_number(shape, name, "__getattribute__", "__setattr__"))
        result, added, done = draft.hold(str(FORGOTTEN)), draft.name("added"), draft.name("done")
        draft.goto(added, f"{draft.checked(f'_is_forgotten(s, {lookup}, {owner})')} == {TRUE}")
        draft.line(f"{result} = {self.attribute(owner, name, node)}", f"label({added!r})")
        amount = self.word(node.value)
        draft.goto(done, f"{result} == {FORGOTTEN} and __is_number({amount})")
        draft.goto(known := draft.name("known"), f"{result} != {FORGOTTEN}")
        self.attribute(owner, name, node)  # It turns out to be needed.
        self.refuse("True", "it changes a field while it adds to it", node)
        draft.label(known)
        draft.line(f"{result} = {self.arithmetic(node.op, result, amount, node, True)}", f"label({done!r})")
        self.set_attribute(owner, name, result, node)

    def _update(self, node: ast.AugAssign) -> None:
        def changed(before: str) -> str:
            return self.arithmetic(node.op, before, self.word(node.value), node, True)

        match node.target:
            case ast.Name(name):
                self.draft.line(f"{self.slots[name]} = {changed(self.variable(name, node))}")
            case ast.Attribute(whole, name) if name in self.draft.store.forgettable and isinstance(node.op, ast.Add):
                self._count_on(self.word(whole), name, node)
            case ast.Attribute(whole, name):
                owner = self.word(whole)
                self.set_attribute(owner, name, changed(self.attribute(owner, name, node)), node)
            case ast.Subscript(whole, index):
                place = self.word(whole), self.word(index)
                word = changed(self.natively("_item", node, operator.getitem, *place))
                self.natively("_set_item", node, operator.setitem, *place, word)
