"""What the source of a rule shows that its expressions can be. Whatever it leaves in doubt is None."""

import ast
import builtins
from collections.abc import Iterable, Mapping
from contextlib import suppress
from enum import Enum, EnumMeta
from types import FunctionType, ModuleType, NoneType
from typing import Any, NamedTuple

from pipwise.api.reports.givings import written
from pipwise.language import verbs
from pipwise.language.rules import AnyRule, Rule

_MOST_ITEMS, _DEEPEST = 1000, 4
_PLAIN = (str, int, float, bool, NoneType)
_DICE = {"roll": (0, "dice"), "pool": (1, "dice"), "draw": (1, "deck")}
_COPIERS = (tuple, list, sorted, set, frozenset, reversed)
_READERS = (*_COPIERS, len, min, max, sum, any, all, verbs.roll, verbs.pool, verbs.draw, verbs.choose, verbs.reveal)
_ADD_NOTHING = {"count", "index", "remove", "pop", "discard", "copy", "keys", "values", "items", "get"}
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_MISSING = object()


class One(NamedTuple):
    """One of these values. `verb` is the pause that gave it, if any, and `labels` stood for the values there."""

    values: tuple[Any, ...]
    verb: str = ""
    labels: tuple[Any, ...] = ()
    prompt: str = ""


class Several(NamedTuple):
    """A collection: if `in_order` just these items, and otherwise any number of each. A mapping also has `held`."""

    items: "tuple[Known, ...]"
    in_order: bool
    changeable: bool
    held: "tuple[Known, ...] | None" = None
    is_pool: bool = False
    """Whether it is several dice or cards, just as they came."""


Known = One | Several | None


def either(kinds: Iterable[Known]) -> Known:
    """What is known of something that may be any of these."""
    each = list(kinds)
    ones, many = [k for k in each if isinstance(k, One)], [k for k in each if isinstance(k, Several)]
    if len(each) == 1:
        return each[0]
    if ones and len(ones) == len(each):
        values, labels = (v for one in ones for v in one.values), (v for one in ones for v in one.labels)
        verb, prompt = max((one.verb, one.prompt) for one in ones)
        return One(tuple(dict.fromkeys(values)), verb, tuple(dict.fromkeys(labels)), prompt)
    if not many or len(many) < len(each) or any(k.held is not None for k in many):
        return None
    changeable = any(k.changeable for k in many)
    if all(k.in_order and len(k.items) == len(many[0].items) for k in many):
        return Several(tuple(map(either, zip(*(k.items for k in many), strict=True))), True, changeable)
    items = (either(item for k in many for item in k.items),)
    return Several(items, False, changeable, is_pool=all(k.is_pool for k in many))


def item_of(known: Known, at: int | None = None) -> Known:
    """The item at a position, or else any item."""
    if not isinstance(known, Several):
        return None
    if at is not None and known.in_order and -len(known.items) <= at < len(known.items):
        return known.items[at]
    return either(known.items)


def _of_value(value: Any, depth: int = 0) -> Known:
    if type(value) in _PLAIN or (
        isinstance(value, Enum) and type(value).__eq__ in (k.__eq__ for k in (Enum, str, int))
    ):
        return One((value,))
    is_listed = type(value) in (tuple, list, set, frozenset, range) or isinstance(value, dict | EnumMeta)
    with suppress(OverflowError):
        if is_listed and depth < _DEEPEST and len(value) <= _MOST_ITEMS and not hasattr(value, "default_factory"):
            held = tuple(_of_value(each, depth + 1) for each in value.values()) if isinstance(value, dict) else None
            items = tuple(_of_value(each, depth + 1) for each in value)
            return Several(items, type(value) is tuple, isinstance(value, list | set | dict), held)
    return None


def _given_by(verb: str, known: Known, labels: tuple[Any, ...] = ()) -> Known:
    if isinstance(known, Several):
        return None if known.changeable else known._replace(items=tuple(_given_by(verb, k) for k in known.items))
    return known and One(known.values, verb, labels)


def _option(verb: str, options: Known) -> Known:
    if isinstance(options, Several) and options.held is not None:
        labels = item_of(options)
        return _given_by(verb, either(options.held), labels.values if isinstance(labels, One) else ())
    return _given_by(verb, item_of(options))


def _asked(option: Known, call: ast.Call) -> Known:
    """The option, with the prompt of the call that gives it."""
    match call.args[:1] or [each.value for each in call.keywords if each.arg == "prompt"]:
        case [ast.Constant(str(prompt))] if isinstance(option, One):
            return option._replace(prompt=prompt)
        case [ast.JoinedStr(parts)] if isinstance(option, One):
            return option._replace(
                prompt="".join(str(e.value) if isinstance(e, ast.Constant) else "..." for e in parts)
            )
    return option


def _face(verb: str, dice: Known) -> Known:
    """Any number stands for the faces of notation, since only text is looked for."""
    if isinstance(dice, One) and all(type(each) is str for each in dice.values):
        return One((0,), verb)
    return _given_by(verb, item_of(dice))


class Knowledge:
    """A variable may be anything that is ever assigned to it, wherever in the rule. This changes `tree`."""

    def __init__(self, function: FunctionType, tree: ast.FunctionDef) -> None:
        self._globals: Mapping[str, Any] = {**vars(builtins), **function.__globals__}
        self._body = tree.body
        self.nodes: list[ast.AST] = [*tree.body]
        self._parents: dict[ast.AST, ast.AST] = {}
        for node in self.nodes:
            for child in ast.iter_child_nodes(node):
                if child._fields:
                    self._parents[child] = node
                    self.nodes.append(child)
        for number, node in enumerate(reversed(self.nodes)):
            if isinstance(node, _COMPREHENSIONS):
                _set_apart(node, number)
        code, rest = function.__code__, (tree.args.vararg, tree.args.kwarg)
        arguments = code.co_argcount + code.co_kwonlyargcount + sum(map(bool, rest))
        self._uses: dict[str, list[ast.Name]] = {}
        unknown = {*code.co_freevars, *code.co_varnames[:arguments]}
        for node in self.nodes:
            if isinstance(node, ast.Name):
                self._uses.setdefault(node.id, []).append(node)
            elif isinstance(node, ast.Lambda) or not isinstance(node, ast.expr):
                unknown.update(_bound_in(node) if isinstance(node, _SCOPES) else _bound_by(node))
        self._unknown = unknown
        self._known: dict[str, Known] = dict.fromkeys(unknown)
        self._locals = unknown | {name for name, uses in self._uses.items() if any(map(_is_stored, uses))}

    def of(self, node: ast.expr | None) -> Known:
        """What an expression can be."""
        match node:
            case ast.Constant(value):
                return _of_value(value)
            case ast.Name(name):
                if name not in self._known:
                    self._known[name] = None  # Nothing is known of a variable that is made from itself.
                    self._known[name] = self._variable(node)
                return self._known[name]
            case ast.Attribute():
                return _of_value(self.named(node))
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                is_tuple = isinstance(node, ast.Tuple)
                in_order = is_tuple and not any(isinstance(item, ast.Starred) for item in items)
                return Several(tuple(map(self._item, items)), in_order, not is_tuple)
            case ast.Dict(keys, values):
                return Several(tuple(map(self._item, keys)), False, True, tuple(map(self._item, values)))
            case ast.ListComp(item) | ast.SetComp(item) | ast.GeneratorExp(item):
                return Several((self._item(item),), False, True)
            case ast.IfExp(_, first, second):
                return either([self.of(first), self.of(second)])
            case ast.NamedExpr(_, value):
                return self.of(value)
            case ast.BinOp(left, ast.Add(), right):
                parts = [part for part in (self.of(left), self.of(right)) if isinstance(part, Several)]
                return Several(parts[0].items + parts[1].items, False, parts[0].changeable) if parts[1:] else None
            case ast.BinOp(left, ast.Mult(), _) if isinstance(whole := self.of(left), Several):
                return whole._replace(in_order=False, is_pool=False)
            case ast.Subscript(value, index) if isinstance(whole := self.of(value), Several):
                if whole.held is not None:
                    return either(whole.held)
                if isinstance(index, ast.Slice):
                    return whole._replace(in_order=False, is_pool=False)
                at = index.value if isinstance(index, ast.Constant) else None
                return item_of(whole, at if isinstance(at, int) else None)
            case ast.Call():
                return self._call(node)
        return None

    def here(self, node: ast.expr) -> Known:
        """As `of`, but a variable goes by the line that plainly set it last, and a rule by what it returns."""
        if isinstance(node, ast.Name) and node.id not in self._unknown:
            node = self._last_value(node) or node
        if isinstance(node, ast.Call) and isinstance(rule := self.named(node.func), Rule):
            return _returned_by(rule)
        return self.of(node)

    def parent(self, node: ast.AST) -> ast.AST | None:
        return self._parents.get(node)

    def _last_value(self, name: ast.Name) -> ast.expr | None:
        statement: ast.AST = name
        while not isinstance(statement, ast.stmt):
            statement = self._parents[statement]
        parent = self._parents.get(statement)
        blocks = [getattr(parent, each, []) for each in ("body", "orelse")] if parent else [self._body]
        block = next((each for each in blocks if statement in each), [statement])
        if isinstance(statement, ast.While) or any(_sets(each, name.id) for each in _heads(statement)):
            return None
        match next((each for each in reversed(block[: block.index(statement)]) if _sets(each, name.id)), None):
            case ast.Assign([ast.Name()], value):
                return value
        return None

    def _item(self, node: ast.expr | None) -> Known:
        known = self.of(node)
        return None if isinstance(known, Several) and known.changeable else known

    def _call(self, call: ast.Call) -> Known:
        def argument(at: int, name: str) -> Known:
            named = (each.value for each in call.keywords if each.arg == name)
            return self.of(call.args[at] if at < len(call.args) else next(named, None))

        function = self.named(call.func)
        if any(isinstance(each, ast.Starred) for each in call.args):
            return None
        if function is verbs.choose:
            return _asked(_option("choose", argument(1, "options")), call)
        if function is verbs.reveal:
            sides = (argument(1, "first"), argument(2, "second"))
            return Several(tuple(_asked(_option("reveal", side), call) for side in sides), True, False)
        for verb, where in _DICE.items():
            if function is getattr(verbs, verb):
                face = _face(verb, argument(*where))
                is_single = argument(0, "n") == One((1,))
                return face if verb == "roll" else Several((face,), False, False, is_pool=not is_single)
        if any(function is each for each in _COPIERS) and isinstance(whole := argument(0, ""), Several):
            return Several(whole.items, False, function not in (tuple, frozenset))
        return None

    def named(self, node: ast.expr) -> Any:
        """What a global name, or a name in a module or an enum, stands for."""
        if isinstance(node, ast.Attribute) and isinstance(home := self.named(node.value), ModuleType | EnumMeta):
            return (home.__members__ if isinstance(home, EnumMeta) else vars(home)).get(node.attr, _MISSING)
        is_global = isinstance(node, ast.Name) and node.id not in self._locals
        return self._globals.get(node.id, _MISSING) if isinstance(node, ast.Name) and is_global else _MISSING

    def _variable(self, name: ast.Name) -> Known:
        uses = self._uses[name.id]
        if name.id in self._locals:
            known = either(self._stored(use) for use in uses if _is_stored(use))
        else:
            known = _of_value(self.named(name))
        if isinstance(known, Several) and known.changeable:
            is_safe = self._is_only_read if name.id in self._locals else self._is_left_alone
            return known if all(map(is_safe, uses)) else None
        return known

    def _stored(self, target: ast.AST) -> Known:
        """What is put into a name, or into a tuple of names."""
        match parent := self._parents.get(target):
            case ast.Assign() | ast.AnnAssign() | ast.NamedExpr():
                is_shared = isinstance(parent, ast.NamedExpr) or len(getattr(parent, "targets", ())) > 1
                is_shared |= isinstance(parent.value, ast.NamedExpr)
                return self._item(parent.value) if is_shared else self.of(parent.value)
            case ast.For() | ast.comprehension():
                return item_of(self.of(parent.iter))
            case ast.Tuple(items) | ast.List(items):
                is_starred = any(isinstance(item, ast.Starred) for item in items)
                return item_of(self._stored(parent), None if is_starred else [*map(id, items)].index(id(target)))
        return None

    def _is_left_alone(self, use: ast.expr) -> bool:
        """Whether nothing is put into a collection here. Solving refuses a global that is changed elsewhere."""
        parent = self._parents.get(use)
        if isinstance(parent, ast.Subscript) and parent.value is use:
            return not _is_stored(parent) and self._is_left_alone(parent)
        return not isinstance(parent, ast.Attribute) or parent.attr in _ADD_NOTHING

    def _is_only_read(self, use: ast.Name) -> bool:
        """Whether a collection neither grows here, nor gets another name by which it could."""
        parent = self._parents.get(use)
        if isinstance(parent, ast.Call):
            return any(self.named(parent.func) is each for each in _READERS)
        readers = (ast.Compare, ast.For, ast.comprehension, ast.Attribute, ast.Subscript, ast.Return, ast.If, ast.While)
        return _is_stored(use) or (isinstance(parent, (*readers, ast.FormattedValue)) and self._is_left_alone(use))


def _returned_by(rule: AnyRule) -> Known:
    """Only for a rule that returns nothing but words that it spells out."""
    source = written(rule)
    values = [each.value for each in source.givings] if source else []
    words = [each.value for each in values if isinstance(each, ast.Constant) and isinstance(each.value, str)]
    return One(tuple(dict.fromkeys(words)), "rule") if words and len(words) == len(values) else None


def _heads(statement: ast.stmt) -> list[ast.expr]:
    return [each for each in ast.iter_child_nodes(statement) if isinstance(each, ast.expr)]


def _sets(node: ast.AST, name: str) -> bool:
    return name in _bound_in(node)


def _is_stored(node: ast.Name | ast.Subscript) -> bool:
    return not isinstance(node.ctx, ast.Load)


def _bound_by(node: ast.AST) -> list[str]:
    """The names that a node binds other than by assignment."""
    if isinstance(node, ast.Global | ast.Nonlocal):
        return node.names
    names = (getattr(node, field, None) for field in ("name", "asname", "rest", *["arg"] * isinstance(node, ast.arg)))
    return [name.partition(".")[0] for name in names if isinstance(name, str)]


def _bound_in(scope: ast.AST) -> list[str]:
    nodes = list(ast.walk(scope))
    stored = [node.id for node in nodes if isinstance(node, ast.Name) and _is_stored(node)]
    return stored + [name for node in nodes for name in _bound_by(node)]


def _set_apart(node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp, number: int) -> None:
    """Rename the variables of a comprehension, which are its own."""
    own = {name for loop in node.generators for name in _bound_in(loop.target)}
    outside = set(ast.walk(node.generators[0].iter))
    for each in ast.walk(node):
        if isinstance(each, ast.Name) and each.id in own and each not in outside:
            each.id += f".{number}"
