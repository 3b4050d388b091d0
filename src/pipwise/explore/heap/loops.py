"""Writes loops that do not pause, comprehensions and assignments as kernel text."""

import ast
import operator
from collections.abc import Callable
from functools import partial
from itertools import islice

from pipwise.compiler.callees import LAZY
from pipwise.compiler.runtime import SELF_CONTAINED
from pipwise.compiler.scopes import Comprehension, bound_names, loop_variables, read_names
from pipwise.compiler.syntax import Located
from pipwise.explore.heap import operations
from pipwise.explore.heap.cells import DICT, FORGOTTEN, LIST, SET, STEP_FUEL
from pipwise.explore.heap.expressions import Expressions, ForeignError, Item
from pipwise.explore.heap.walks import KEYS, PAIRS, VALUES

Body = Callable[[Item, str, str], None]
"""Writes what is done with an item, given the labels for the next turn and for leaving the loop."""

Take = Callable[[str], Item]
"""Writes the taking of a loop's next item, given the label to go to if there is none."""

Stream = Callable[[Body], None]
"""Writes a loop whose iterable has been evaluated."""

_VIEWS = {"keys": KEYS, "values": VALUES, "items": PAIRS}


class Loops(Expressions):
    def is_lazy(self, node: ast.expr) -> bool:
        callee = self.fixed(node.func) if isinstance(node, ast.Call) else None
        return any(callee is each for each in LAZY) or getattr(callee, "__module__", None) == "itertools"

    def burn_fuel(self, where: Located) -> None:
        self.draft.line("s.fuel -= 1")
        self.refuse(f"s.fuel < -{STEP_FUEL}", "it runs for too long without a pause", where)

    def store(self, target: ast.expr, item: Item) -> None:
        draft = self.draft
        match target:
            case ast.Tuple(parts) | ast.List(parts) if not any(isinstance(each, ast.Starred) for each in parts):
                if isinstance(item, str) or len(item) != len(parts):
                    listing = self.operation(target, partial(operations.unpacked, length=len(parts)), 1)
                    whole = draft.checked(f"_unpacked(s, {listing}, {self.joined(item)}, {len(parts)})")
                    item = [draft.hold(f"__items(s.heap, {whole})[{at}]") for at in range(len(parts))]
                for part, each in zip(parts, item, strict=True):
                    self.store(part, each)
            case ast.Tuple(parts) | ast.List(parts):
                star = next(at for at, each in enumerate(parts) if isinstance(each, ast.Starred))
                parting = partial(operations.parted, before=star, after=len(parts) - star - 1)
                plain = [each.value if isinstance(each, ast.Starred) else each for each in parts]
                self.store(ast.copy_location(ast.Tuple(plain), target), self.apply(target, parting, self.joined(item)))
            case ast.Name(name):
                draft.line(f"{self.slots[name]} = {self.joined(item)}")
            case ast.Attribute(owner, name):
                self.set_attribute(self.word(owner), name, self.joined(item), target)
            case ast.Subscript(whole, key):
                word = self.joined(item)
                self.natively("_set_item", target, operator.setitem, self.word(whole), self.word(key), word)
            case _:
                raise ForeignError

    def set_attribute(self, owner: str, name: str, word: str, where: Located) -> None:
        lookup = self.lookup(where, lambda shape: operations.field_number(shape, name, "__setattr__"))
        setting = self.operation(where, lambda each, value: setattr(each, name, value), 2)
        self.draft.checked(f"_set_field(s, {setting}, {lookup}, {owner}, {word})")

    def item(self, node: ast.expr) -> Item:
        """As `word`, but a tuple that is written out is not made."""
        if isinstance(node, ast.Tuple) and node.elts and not any(isinstance(each, ast.Starred) for each in node.elts):
            return list(map(self.item, node.elts))
        return self.word(node)

    # Loops.

    def stream(self, node: ast.expr) -> Stream:
        """Evaluate what Python evaluates before it takes the first item."""
        if isinstance(node, ast.GeneratorExp):
            return self._clauses(node, lambda: self.item(node.elt))
        return self.stream_of(self._taker(node), node)

    def stream_of(self, take: Take, where: Located) -> Stream:
        def run(body: Body) -> None:
            draft = self.draft
            draft.label(again := draft.name("for"))
            self.burn_fuel(where)
            body(take(done := draft.name("done")), again, done)
            draft.line(f"goto({again!r})", f"label({done!r})")

        return run

    def _clauses(self, node: Comprehension, give: Callable[[], Item]) -> Stream:
        if any(clause.is_async for clause in node.generators) or _reads_too_early(node):
            raise ForeignError
        first, outside = self.stream(node.generators[0].iter), self.slots

        def run(body: Body) -> None:
            around, self.slots = self.slots, outside
            end = self.draft.name("end")

            def turn(depth: int, item: Item, again: str, _: str) -> None:
                user, self.slots = self.slots, own
                self.store(node.generators[depth].target, item)
                for condition in node.generators[depth].ifs:
                    self.jump_if(condition, False, again)
                if depth + 1 < len(node.generators):
                    self.stream(node.generators[depth + 1].iter)(partial(turn, depth + 1))
                else:
                    given, self.slots = give(), around
                    body(given, again, end)
                self.slots = user

            try:
                with self.inside(sorted(loop_variables(node))):
                    own = self.slots
                    first(partial(turn, 0))
            finally:
                self.slots = around
            self.draft.label(end)

        return run

    def comprehension(self, node: ast.ListComp | ast.SetComp | ast.DictComp) -> str:
        if not isinstance(node, ast.DictComp):
            stream = self._clauses(node, lambda: self.word(node.elt))
            return self.gather(LIST if isinstance(node, ast.ListComp) else SET, stream, node)
        stream, made = (
            self._clauses(node, lambda: [self.word(node.key), self.word(node.value)]),
            self.draft.made(DICT, []),
        )

        def put(pair: Item, *_: str) -> None:
            self.natively("_set_item", node, operator.setitem, made, *map(self.joined, pair))

        stream(put)
        return made

    def gather(self, kind: int, stream: Stream, where: Located) -> str:
        made = self.draft.made(kind, [])

        def put(item: Item, *_: str) -> None:
            if kind == SET:
                self.natively("_add_to_set", where, set.add, made, self.joined(item))
            else:
                self.draft.checked(f"_push_item(s, {made}, {self.joined(item)})")

        stream(put)
        return made

    def _taker(self, node: ast.expr) -> Take:
        draft = self.draft
        match node:
            case ast.Tuple(items) if not all(isinstance(each, ast.Constant) for each in items):  # A list is cheaper.
                return self.walker(self.word(ast.copy_location(ast.List(items, ast.Load()), node)), node)
            case ast.Call(ast.Attribute(owner, view), [], []) if view in _VIEWS:
                return self.walker(self.word(owner), node, view)
            case ast.Call(callee, _, named) if any(self.fixed(callee) is each for each in SELF_CONTAINED):
                if all(each.arg for each in named):
                    listing = partial(operations.listed_at_once, self.fixed(callee))
                    return self.walker(self.ask(listing, *self.arguments(node), node), node)
            case ast.Call(callee, [_] | [_, _] as ends, []) if self.fixed(callee) is range:
                start, stop = ["0", *map(self.word, ends)][-2:]
                start, stop = (self.natively("_unless_whole", node, operator.index, each) for each in (start, stop))
                self.refuse(f"not __is_number({start}) or not __is_number({stop})", "a range has no whole ends", node)
                return self._counter(draft.hold(f"__plain({start})"), f"__plain({stop})")
            case ast.Call(callee, [items, *start], named) if self.fixed(callee) is enumerate:
                if len(start + named) <= 1 and all(each.arg == "start" for each in named):
                    take, given = self._taker(items), [*start, *(each.value for each in named)]
                    first = self.word(given[0]) if given else "0"
                    self.refuse(f"{first} & 1 or {first} >= 1 << 30", "a count has no whole start", node)
                    count = self._counter(draft.hold(f"{first} >> 1"), "")
                    return lambda done: [take(done), count(done)][::-1]
            case ast.Call(callee, [_, *_] as several, []) if self.fixed(callee) is zip:
                if all(isinstance(each, ast.Name) for each in several[1:]) or self._cannot_change(several[1:]):
                    takes = list(map(self._taker, several))
                    return lambda done: [take(done) for take in takes]
        return self.walker(self.word(node), node)

    def _cannot_change(self, nodes: list[ast.expr]) -> bool:
        """Python works out all the arguments of `zip` before it starts on any."""
        return not any(isinstance(each, ast.Call) for node in nodes for each in ast.walk(node))

    def _counter(self, number: str, stop: str) -> Take:
        def take(done: str) -> Item:
            if stop:
                self.draft.goto(done, f"{number} >= {stop}")
            item = self.draft.hold(f"{number} << 1")
            self.draft.line(f"{number} += 1")
            return item

        return take

    def walker(self, word: str, where: Located, view: str = "") -> Take:
        draft = self.draft
        starting = self.operation(where, partial(operations.to_walk, draft.store, view=view), 1)
        walk = draft.checked(f"__to_walk(s, {starting}, {word}, {int(bool(view))})")
        index, mark = draft.hold("0"), draft.hold(f"__mark_of(s.heap, {walk})")

        def take(done: str) -> Item:
            part = _VIEWS.get(view, KEYS)
            item = draft.checked(f"__next(s, {self.taking(where)}, {walk}, {index}, {part}, {mark})")
            draft.goto(done, f"{item} == {FORGOTTEN}")
            draft.line(f"{index} += 1")
            return item

        return take

    def taking(self, where: Located) -> int:
        return self.operation(where, lambda walk: tuple(islice(walk, 1)), 1)


def _reads_too_early(node: Comprehension) -> bool:
    """Whether a clause reads a variable that only a later one binds."""
    unbound = loop_variables(node)
    for at, clause in enumerate(node.generators):
        if at and unbound & read_names(clause.iter):
            return True
        unbound -= bound_names([clause.target])
        if unbound & read_names(*clause.ifs):
            return True
    return False
