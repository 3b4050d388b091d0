"""Writes a rule's pause-free statements as kernel text."""

import ast

from pipwise.compiler.guards import summed
from pipwise.compiler.scopes import bound_names, read_names
from pipwise.compiler.statements import jumps_out_of
from pipwise.compiler.syntax import HIDDEN, Located, assign, statements
from pipwise.explore.native.callouts import ReshapedError
from pipwise.explore.native.expressions import RESULT, Expressions
from pipwise.explore.native.search import FUEL
from pipwise.explore.native.words import TRUE, UNBOUND
from pipwise.language import verbs

_HARMLESS = (abs, enumerate, len, max, min, range, reversed, sorted, zip, verbs.score)
_GUARD = HIDDEN + summed.__name__


class Statements(Expressions):
    def run(self, body: list[ast.stmt], loop: tuple[str, str] = ("", "")) -> None:
        """`loop` has the labels for continue and break."""
        for node in body:
            self.whole = node
            self._statement(node, loop)

    def burn_fuel(self, where: Located) -> None:
        self.draft.line("s.fuel -= 1")
        self.refuse(f"s.fuel < -{FUEL}", "it runs for too long without a pause", where)

    def give_back(self, value: ast.expr) -> None:
        self.refuse(f"{(word := self.root(value))} == {UNBOUND}", "a variable has no value", value)
        self.leave(word)

    def _statement(self, node: ast.stmt, loop: tuple[str, str]) -> None:
        draft = self.draft
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.Break() | ast.Continue():
                draft.goto(loop[isinstance(node, ast.Break)])
            case ast.Return(ast.Tuple([_, value])):
                self.give_back(value)
            case ast.If(test, body, otherwise):
                other, done = draft.name("else"), draft.name("done")
                self.whole = test
                draft.goto(other, f"not {self.truth(test)}")
                self.run(body, loop)
                draft.line(f"goto({done!r})", f"label({other!r})")
                self.run(otherwise, loop)
                draft.label(done)
            case ast.While(test, body, []) if all(map(_jumps_natively, body)):
                draft.label(again := draft.name("while"))
                self.burn_fuel(node)
                self.whole = test
                draft.goto(done := draft.name("done"), f"not {self.truth(test)}")
                self.run(body, (again, done))
                draft.line(f"goto({again!r})", f"label({done!r})")
            case ast.For(_, _, body, []) if all(map(_jumps_natively, body)) and self._is_arithmetic(node):
                self._for(node)
            case ast.Assert(test):
                self.refuse(f"not {self.truth(test)}", "an assertion fails", node)
            case ast.Expr(ast.Call(callee, [amount], [])) if (
                self.program.callees.is_one_of(callee, verbs.score) and not draft.machine.sides
            ):
                self.gain(self.word(amount), node)
            case ast.Expr(ast.Name() as name):
                self.refuse(f"{self.word(name)} == {UNBOUND}", "a variable has no value", node)
            case ast.Assign([target], ast.IfExp(test, first, second)) if self._pairs(target, node.value) is None:
                either = [[assign(target, value, node)] for value in (first, second)]
                self._statement(ast.copy_location(ast.If(test, *either), node), loop)
            case ast.Assign([target], value) if (pairs := self._pairs(target, value)) is not None:
                self._assign(pairs)
            case ast.AugAssign(ast.Name(name), sign, value) if name not in self.spread:
                (slot,) = self.slots(name)
                draft.line(f"{slot} = {self.arithmetic(sign, draft.hold(slot), self.word(value), node, True)}")
            case ast.AugAssign(ast.Subscript(ast.Name(name), index) as target, sign, value) if self._is_item(target):
                at = self.position(name, index)
                self._set_item(name, at, self.arithmetic(sign, self.item(name, at), self.word(value), node, True), node)
            case _:
                self.ask_python([node])

    def take_next(self, left: str, target: ast.expr | str, where: Located) -> str:
        """Move a loop's next item into `target`, and give the text of a test for whether there was one."""
        taking = "x = _advance(left)\nif x: target, left = x\nx = x is not None"
        self.ask_python(statements(taking, where, x=RESULT, left=left, target=target))
        return f"{self.slots(RESULT)[0]} == {TRUE}"

    def _for(self, node: ast.For) -> None:
        draft = self.draft
        self.own.add(left := HIDDEN + draft.name("left"))
        counting = isinstance(node.iter, ast.Call) and self.program.callees.is_one_of(node.iter.func, range)
        self.ask_python(
            statements("left = items" if counting else "left = _tuple(items)", node, left=left, items=node.iter),
            read_names(node.iter),
        )
        draft.label(again := draft.name("for"))
        draft.goto(done := draft.name("done"), f"not {self.take_next(left, node.target, node)}")
        self.run(node.body, (again, done))
        draft.line(f"goto({again!r})", f"label({done!r})")

    def _is_arithmetic(self, loop: ast.For) -> bool:
        """Whether the loop's items can be listed first, and its body changes only plain variables."""
        calls = [each.func for part in (loop.iter, *loop.body) for each in ast.walk(part) if isinstance(each, ast.Call)]
        parts = [each for part in (loop.target, loop.iter, *loop.body) for each in ast.walk(part)]
        inside = [each for part in (loop.target, *loop.body) for each in ast.walk(part)]
        return (
            all(self.program.callees.is_one_of(each, *_HARMLESS) or getattr(each, "id", "") == _GUARD for each in calls)
            and not any(isinstance(each, ast.Attribute | ast.GeneratorExp) for each in parts)
            and not any(isinstance(each, ast.Subscript | ast.Break | ast.Return) for each in inside)
            and not read_names(loop.iter) & bound_names(loop.body)
        )

    def _is_item(self, node: ast.expr) -> bool:
        match node:
            case ast.Subscript(ast.Name(name), index):
                return self.variable(name).kind in (list, dict) and not isinstance(index, ast.Slice)
        return False

    def _pairs(self, target: ast.expr, value: ast.expr) -> list[tuple[ast.expr, ast.expr]] | None:
        """An assignment as single targets with their values, if it comes apart like that."""
        if isinstance(target, ast.Name) and target.id in self.spread:
            variable = self.spread[target.id]
            fits = type(value) is {list: ast.List, tuple: ast.Tuple}.get(variable.kind)
            return [(target, value)] if fits and len(_items(value)) == variable.size else None
        if isinstance(target, ast.Name) or self._is_item(target):
            return [(target, value)]
        if not _items(target) or len(_items(target)) != len(_items(value)):
            return None
        parts = [self._pairs(*pair) for pair in zip(_items(target), _items(value), strict=True)]
        return None if None in parts else [pair for part in parts for pair in part or ()]

    def _assign(self, pairs: list[tuple[ast.expr, ast.expr]]) -> None:
        overwritten = {target.id for target, _ in pairs if isinstance(target, ast.Name)}
        ready = []
        if len(pairs) == 1 and isinstance(pairs[0][0], ast.Name):
            self.whole = pairs[0][1]
        for target, value in pairs:
            if isinstance(target, ast.Name) and target.id in self.spread:
                ready.append([self._fixed(self.word(item), target.id, item) for item in _items(value)])
            elif isinstance(value, ast.Name) and value.id in overwritten:  # a swap makes no second reference
                overwritten.remove(value.id)
                ready.append([self.word(value)])
                self.refuse(f"{ready[-1][0]} == {UNBOUND}", "a variable has no value", value)
            else:
                ready.append([self.word(value, True)])
        for (target, value), parts in zip(pairs, ready, strict=True):
            match target:
                case ast.Name(name):
                    self.draft.line(*(f"{slot} = {part}" for slot, part in zip(self.slots(name), parts, strict=True)))
                case ast.Subscript(ast.Name(name), index):
                    self._set_item(name, self.position(name, index), parts[0], value)

    def _fixed(self, word: str, name: str, where: Located) -> str:
        self.refuse(f"{word} & 3 == 3", f"{name} changes its form", where, ReshapedError)
        return word

    def _set_item(self, name: str, position: str, word: str, where: Located) -> None:
        self._fixed(word, name, where)
        self.draft.line(*(f"if {position} == {at}: {slot} = {word}" for at, slot in enumerate(self.slots(name))))


def _items(node: ast.expr) -> list[ast.expr]:
    """The items of a list or tuple that is written out in full; otherwise none."""
    items = node.elts if isinstance(node, ast.Tuple | ast.List) else []
    return [] if any(isinstance(item, ast.Starred) for item in items) else items


def _jumps_natively(node: ast.stmt) -> bool:
    """Whether no break or continue of the loop around `node` is inside something that Python would be asked to run."""
    if isinstance(node, ast.If):
        return all(map(_jumps_natively, (*node.body, *node.orelse)))
    return isinstance(node, ast.Break | ast.Continue) or not any(jumps_out_of(node))
