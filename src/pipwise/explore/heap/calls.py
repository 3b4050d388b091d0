"""Writes calls as kernel text: of the user's helpers and methods, of the commonest built-ins, and of anything else."""

import ast
import inspect
import operator
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any

from pipwise.compiler import guards, runtime, sorts
from pipwise.compiler.callees import UNKNOWN
from pipwise.compiler.scopes import bound_names, parameters
from pipwise.compiler.syntax import HIDDEN, Located, expression, function, statements
from pipwise.explore.heap.cells import DICT, LIST, SET, TUPLE
from pipwise.explore.heap.codec import CACHE_OF_OBJECTS, CACHED
from pipwise.explore.heap.expressions import ForeignError, Item
from pipwise.explore.heap.loops import Body, Loops, Stream
from pipwise.explore.heap.operations import all_sets, blindness_of, one_set, shallow
from pipwise.explore.heap.ranks import BOOLS, CARDS, ONLY_INTS
from pipwise.explore.native.words import FALSE, NONE, TRUE, UNBOUND
from pipwise.language import verbs

_METHODS = {("append", 1): "_append", ("add", 1): "_add_to_set", ("count", 1): "_count", ("copy", 0): "_copied"}
_METHODS |= {("remove", 1): "_remove", ("discard", 1): "_discard", ("extend", 1): "_extend", ("pop", 1): "_pop"}
_METHODS |= {("get", 2): "_get", ("update", 1): "_update", ("pop", 2): "_pop_or", ("setdefault", 2): "_set_default"}
_METHODS |= {("clear", 0): "_clear", ("insert", 2): "_insert", ("index", 1): "_index_of", ("sort", 0): "_sort_in_place"}
_ON_ONE_SET = {"append", "add", "count", "copy", "remove", "discard", "extend", "get"}
_LEFT_OUT = {("get", 1): ("_get", str(NONE)), ("pop", 0): ("_pop", "-2")}
"""Methods with an argument left out, and what stands for it in the kernel."""

_SET_METHODS = {"difference", "intersection", "isdisjoint", "issubset", "issuperset", "union", "update", "clear"}
_LISTERS = (list, set, sorted, tuple)
_GUARDS = {guards.plain: CARDS, guards.ranked: ONLY_INTS, guards.summed: BOOLS}
"""Those that whole numbers pass, with what else is sure to."""
_MOST_SPREAD = 3

Key = Callable[[str], str]


class Calls(Loops):
    def other(self, node: ast.expr) -> str | None:
        if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp):
            return self.comprehension(node)
        if not isinstance(node, ast.Call) or not all(each.arg for each in node.keywords):
            return None
        if any(isinstance(each, ast.Starred) for each in node.args):
            return self._spread_out(node)
        callee = self.fixed(node.func)
        if callee is UNKNOWN and isinstance(node.func, ast.Attribute):
            return self._method(node, node.func)
        if callee is UNKNOWN:
            return self._applied(node, operator.call, [self.word(node.func)])
        return self._built_in(node, callee) or self.invoke(callee, *self.arguments(node), node)

    def _spread_out(self, call: ast.Call) -> str | None:
        """A call with one starred variable. If that holds a short tuple, its items are passed one by one."""
        draft, parts = self.draft, list(ast.walk(call))
        (at, starred), *others = [pair for pair in enumerate(call.args) if isinstance(pair[1], ast.Starred)]
        name = getattr(starred, "value", None)
        if others or not isinstance(name, ast.Name) or name.id not in self.slots or bound_names([call]):
            return None
        if sum(isinstance(each, ast.Call) for each in parts) > 1 or self.scope.probes.names:
            return None
        result, done, word = draft.hold("0"), draft.name("done"), self.slots[name.id]
        for length in range(1, _MOST_SPREAD + 1):
            is_other = f"__kind(s.heap, {word}) != {TUPLE} or __cell(s.heap, {word})[0] != {length}"
            draft.goto(other := draft.name("other"), is_other)
            items = [expression(f"items[{place}]", call, items=name.id) for place in range(length)]
            plain = ast.Call(call.func, [*call.args[:at], *items, *call.args[at + 1 :]], call.keywords)
            draft.line(
                f"{result} = {self.word(ast.copy_location(plain, call))}", f"goto({done!r})", f"label({other!r})"
            )
        draft.line(f"{result} = {self._outsourced(call)}", f"label({done!r})")
        return result

    def _applied(self, call: ast.Call, apply: Callable[..., Any], first: list[str]) -> str:
        given, named = self.arguments(call)
        return self.ask(apply, first + given, named, call)

    def bound(self, function: FunctionType, given: list[str], named: dict[str, str], where: Located) -> dict[str, str]:
        """The word of each parameter. Raises TypeError where they do not fit."""
        signature = inspect.signature(function, follow_wrapped=False)
        words = signature.bind(*given, **named).arguments
        return {
            name: words.get(name) or self.constant(each.default, where) for name, each in signature.parameters.items()
        }

    def invoke(self, callee: Any, given: list[str], named: dict[str, str], where: Located) -> str:
        if name := self.draft.helper(callee):
            try:
                words = self.bound(callee, given, named, where)
            except TypeError:
                return self.ask(callee, given, named, where)
            return self.draft.checked(f"{name}({', '.join(['s', *words.values()])})")
        if callee is len and len(given) == 1 and not named:
            return self.natively("_length", where, len, *given)
        for word in [*given, *named.values()] if type(callee) is CACHED else ():
            self.refuse(f"__is_object({word})", CACHE_OF_OBJECTS, where)
        return self.ask(callee, given, named, where, blindness_of(callee))

    def may_look_up_late(self, call: ast.Call, name: str) -> bool:
        """A method is looked up after its arguments are worked out, so they must not be able to change it."""
        licence, inside = self.scope.callees.licence, (*call.args, *call.keywords)
        is_quiet = all(map(licence.is_quiet, (name, "__getattr__", "__getattribute__")))
        if not is_quiet or self.scope.callees.is_inherited(call.func):
            return False
        calls = any(isinstance(node, ast.Call) for part in inside for node in ast.walk(part))
        return licence.is_fixed(name) or not (calls or name in self.draft.machine.constants.reach.stored)

    def _method(self, call: ast.Call, method: ast.Attribute) -> str | None:
        draft, name = self.draft, method.attr
        if not self.may_look_up_late(call, name):
            return None
        owner, (given, named) = self.word(method.value), self.arguments(call)
        result, done = draft.hold("0"), draft.name("done")
        for member in self.dispatch(owner, name, self.members(name, lambda each: type(each) is FunctionType), call):
            draft.line(f"{result} = {self.invoke(member, [owner, *given], named, call)}", f"goto({done!r})")

        def apply(each: Any, /, *args: Any, **kwargs: Any) -> Any:
            return getattr(each, name)(*args, **kwargs)

        form = (name, -1 if named else len(given))
        blind = all_sets if name in _SET_METHODS else None
        if form in _METHODS:
            word = self.natively(
                _METHODS[form], call, apply, owner, *given, blind=one_set if name in _ON_ONE_SET else blind
            )
        elif form in _LEFT_OUT:
            kernel, default = _LEFT_OUT[form]
            word = self.natively(kernel, call, lambda *operands: apply(*operands[:-1]), owner, *given, default)
        else:
            word = self.ask(apply, [owner, *given], named, call, blind)
        draft.line(f"{result} = {word}", f"label({done!r})")
        return result

    # Built-ins, and the compiler's own functions.

    def _built_in(self, call: ast.Call, callee: Any) -> str | None:
        draft, named = self.draft, {each.arg: each.value for each in call.keywords}
        match call.args:
            case [items] if any(callee is each for each in _LISTERS) and self._is_made_lazily(items):
                if named or callee is set:
                    raise ForeignError
                listed = self._listed(items)
                if callee is sorted:
                    return self.natively("_sorted", call, _sorted_by, listed, listed, str(FALSE))
                return listed if callee is list else draft.checked(f"_as_kind(s, {TUPLE}, {listed})")
            case [items] if callee is sorted and named.keys() <= {"key", "reverse"}:
                return self._sorted(call, items, named)
            case [_, *_] if (callee is max or callee is min) and named.keys() <= {"key", "default"}:
                return self._best(call, callee, named)
            case _ if named:
                return None
            case [] if callee is list or callee is dict or callee is set:
                return draft.made(LIST if callee is list else DICT if callee is dict else SET, [])
            case [items] if any(callee is each for each in (all, any, list, set, sum, tuple)):
                return self._consumed(call, callee, items)
            case [items] if callee is dict and not isinstance(items, ast.GeneratorExp):
                return self.natively("_as_dict", call, dict, self.word(items))
            case [amount] if callee is verbs.score and not draft.machine.sides:
                draft.checked(f"_scored(s, {self.natively('_unless_whole', call, verbs.as_score, self.word(amount))})")
                return str(NONE)
            case [items] if callee is runtime.begin or callee is runtime.begin_fresh:
                return self.natively("_begin", call, callee, self.word(items))
            case [wrap, items, *start] if (
                callee is runtime.begin_wrapped and self.fixed(wrap) is enumerate and not start[1:]
            ):
                words = self.word(items), self.word(start[0]) if start else "0"
                return self.natively("_begin_numbered", call, partial(callee, enumerate), *words)
            case [items, in_place] if callee is sorts.as_bag:
                return self.natively("_as_bag", call, callee, self.word(items), self.word(in_place))
            case [items] if callee is sorts.in_order:
                return self.natively("_in_order", call, callee, self.word(items))
            case [*_, ast.Name(doubts), _] if doubts == HIDDEN + "doubts":
                return self._guarded(call, callee)
        return None

    def _is_made_lazily(self, node: ast.expr) -> bool:
        """Whether it is a call that gives an iterator which the heap cannot hold."""
        match node:
            case ast.Call(ast.Attribute(_, name) as method) if self.fixed(method) is UNKNOWN:
                return name == "elements" or bool(self.members(name, inspect.isgeneratorfunction))
        return isinstance(node, ast.Call) and inspect.isgeneratorfunction(self.fixed(node.func))

    def _listed(self, call: ast.expr) -> str:
        """All the items of such a call, for a function that takes them before it does anything else."""
        assert isinstance(call, ast.Call)
        if not all(each.arg for each in call.keywords) or not (listing := self.draft.listing(self.fixed(call.func))):
            raise ForeignError
        return self.invoke(listing, *self.arguments(call), call)

    def stream(self, node: ast.expr) -> Stream:
        match node:
            case ast.Call(callee, [ast.Lambda() as applied, items], []) if (
                self.fixed(callee) is map or self.fixed(callee) is filter
            ):
                key, inner = self._key(applied), self.stream(items)

                def turn(body: Body, item: Item, again: str, done: str) -> None:
                    given = key(word := self.joined(item))
                    if self.fixed(callee) is filter:
                        self.draft.goto(again, f"not {self.truth_of(given, node)}")
                    body(given if self.fixed(callee) is map else word, again, done)

                return lambda body: inner(partial(turn, body))
        return super().stream(node)

    def _is_stream(self, node: ast.expr) -> bool:
        """Whether its items can be taken one by one, where the thing itself could not be held."""
        match node:
            case ast.Call(ast.Attribute(_, "keys" | "values" | "items" as view), [], []):
                return self.scope.callees.licence.is_built_in(view)
        return isinstance(node, ast.GeneratorExp) or self.is_lazy(node)

    def _guarded(self, call: ast.Call, guard: Any) -> str:
        """The doubts are the machine's own set, so they are no operand."""
        *checked, doubts, end = call.args
        rest = statements("return doubts, end", call, doubts=doubts, end=end)
        others = self.scope.compile(function(HIDDEN, [], rest, call))()
        if guard is guards.whole:
            return self.natively("_unless_whole", call, lambda amount: guard(amount, *others), self.word(checked[0]))
        if guard is guards.counted:
            whole = self.operation(call, lambda counts: guard(counts, *others), 1)
            is_text = self.operation(call, lambda key: type(key) is str, 1)
            return self.draft.checked(f"_counted(s, {whole}, {is_text}, {self.word(checked[0])})")
        if guard not in _GUARDS and guard is not guards.rounded:
            return self.apply(call, lambda *given: guard(*given, *others), *map(self.word, checked))
        items = checked[0]
        if self._is_made_lazily(items):
            word = self._listed(items)
        else:
            word = self.gather(LIST, self.stream(items), call) if self._is_stream(items) else self.word(items)
        checking = self.operation(call, lambda items: guard(items, *others), 1, shallow)
        if guard is guards.rounded:
            ways = self.operation(call, guards.is_small_term, 2), self.operation(call, operator.lt, 2)
            return self.draft.checked(f"_rounded(s, {checking}, {ways[0]}, {ways[1]}, {word})")
        return self.draft.checked(f"_guarded(s, {checking}, {word}, {_GUARDS[guard]})")

    def _blindly(self, node: ast.expr, whole: Callable[[str], str], each: Callable[[Stream], str]) -> str:
        """For a function that takes a set `whole`, where it would otherwise take `each` item of a stream."""
        return each(self.stream(node)) if self._is_stream(node) else self._by_kind(self.word(node), node, whole, each)

    def _by_kind(self, word: str, node: ast.expr, whole: Callable[[str], str], each: Callable[[Stream], str]) -> str:
        draft = self.draft
        result, other, done = draft.hold("0"), draft.name("other"), draft.name("done")
        draft.goto(other, f"__kind(s.heap, {word}) != {SET}")
        draft.line(f"{result} = {whole(word)}", f"goto({done!r})", f"label({other!r})")
        draft.line(f"{result} = {each(self.stream_of(self.walker(word, node), node))}", f"label({done!r})")
        return result

    def _consumed(self, call: ast.Call, callee: Any, items: ast.expr) -> str:
        draft = self.draft
        if callee is list or callee is tuple:
            is_listed = isinstance(items, ast.Call) and self.fixed(items.func) is sorted
            made = self.word(items) if is_listed else self.gather(LIST, self.stream(items), call)
            return made if callee is list else draft.checked(f"_as_kind(s, {TUPLE}, {made})")

        def each(stream: Stream) -> str:
            if callee is set:
                return self.gather(SET, stream, call)
            result = draft.hold("0" if callee is sum else str(TRUE if callee is all else FALSE))

            def add(item: Item, *_: str) -> None:
                draft.line(f"{result} = {self.natively('__running_sum', call, runtime.add, result, self.joined(item))}")

            def test(item: Item, again: str, done: str) -> None:
                draft.goto(again, "not " * (callee is any) + self.truth_of(self.joined(item), call))
                draft.line(f"{result} = {FALSE if callee is all else TRUE}", f"goto({done!r})")

            stream(add if callee is sum else test)
            return self.natively("_unless_whole", call, runtime.total, result) if callee is sum else result

        return self._blindly(items, lambda word: self.apply(call, callee, word, blind=shallow), each)

    def _key(self, node: ast.expr | None) -> Key:
        """Only a key that takes no working out is known, so it does not matter when Python would do that."""
        if node is None:
            return lambda word: word
        if isinstance(node, ast.Lambda) and len(names := parameters(node.args)) == len(node.args.args) == 1:
            outside = self.slots

            def key(word: str) -> str:
                around, self.slots = self.slots, outside | {names[0]: self.new_slot()}
                try:
                    self.draft.line(f"{self.slots[names[0]]} = {word}")
                    return self.word(node.body)
                finally:
                    self.slots = around

            if not node.args.defaults and not any(isinstance(each, ast.NamedExpr) for each in ast.walk(node)):
                return key
        if callable(callee := self.fixed(node)) and callee is not UNKNOWN:
            return lambda word: self.invoke(callee, [word], {}, node)
        raise ForeignError

    def _plain_word(self, node: ast.expr | None, default: int) -> str:
        """For an argument that is worked out earlier here than in Python."""
        if node and not (isinstance(node, ast.Constant) or isinstance(getattr(node, "operand", None), ast.Constant)):
            raise ForeignError
        return self.word(node) if node else str(default)

    def _sorted(self, call: ast.Call, items: ast.expr, named: dict[Any, ast.expr]) -> str:
        key, falling = self._key(named.get("key")), self._plain_word(named.get("reverse"), FALSE)

        def each(stream: Stream) -> str:
            keys = listed = self.gather(LIST, stream, call)
            if "key" in named:
                inner = self.stream_of(self.walker(listed, call), call)
                keys = self.gather(
                    LIST, lambda body: inner(lambda item, *ways: body(key(self.joined(item)), *ways)), call
                )
            return self.natively("_sorted", call, _sorted_by, listed, keys, falling)

        if "key" in named:
            return each(self.stream(items))

        def whole(word: str) -> str:
            if named:
                return self.apply(call, lambda each, way: sorted(each, reverse=way), word, falling, blind=shallow)
            return self.natively("_sorted_set", call, sorted, word, blind=shallow)

        if named or self._is_stream(items):
            return self._blindly(items, whole, each)
        word, done = self.word(items), self.draft.name("done")
        result = self.draft.checked(f"_sorted_numbers(s, {word})")
        self.draft.goto(done, f"{result} != {NONE}")
        self.draft.line(f"{result} = {self._by_kind(word, items, whole, each)}", f"label({done!r})")
        return result

    def _best(self, call: ast.Call, callee: Any, named: dict[Any, ast.expr]) -> str | None:
        draft, key = self.draft, self._key(named.get("key"))
        default = self._plain_word(named.get("default"), UNBOUND)

        def each(stream: Stream) -> str:
            best, rank, has_one = draft.hold(default), draft.hold("0"), draft.hold("0")

            def consider(item: Item, again: str, _: str) -> None:
                ranked = key(word := self.joined(item))
                draft.goto(first := draft.name("first"), f"not {has_one}")
                better = self.compare(ast.Gt() if callee is max else ast.Lt(), ranked, rank, call)
                draft.goto(again, f"not {self.truth_of(better, call)}")
                draft.line(f"label({first!r})", f"{best} = {word}", f"{rank} = {ranked}", f"{has_one} = 1")

            stream(consider)
            self.refuse(f"{best} == {UNBOUND}", f"it asks for the {callee.__name__} of nothing", call)
            return best

        def one_by_one(words: list[str], body: Any) -> None:
            for word in words:
                body(word, onward := draft.name("on"), "")
                draft.label(onward)

        if call.args[1:]:
            return None if "default" in named else each(partial(one_by_one, list(map(self.word, call.args))))
        if "key" in named:
            return each(self.stream(call.args[0]))
        others = dict.fromkeys(named, default)
        return self._blindly(call.args[0], lambda word: self.ask(callee, [word], others, call, shallow), each)


def _sorted_by(items: list[Any], keys: list[Any], falling: Any) -> list[Any]:
    return [items[at] for at in sorted(range(len(items)), key=keys.__getitem__, reverse=falling)]
