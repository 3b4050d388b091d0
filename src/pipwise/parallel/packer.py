"""Pickles the user's code by value, with all that it reaches.

cloudpickle does the rest. Its own way with functions and classes changes figures without a word: it fills a dict
before the keys' class has its `__hash__`, drops the attributes and aliases of enums, gives each function its own copy
of a closure variable, and leaves out subclasses that nothing names. Nor can it send a cached function.
"""

import ast
import dataclasses
import inspect
import marshal
import sys
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import _lru_cache_wrapper, cached_property
from io import BytesIO
from operator import attrgetter, call
from types import CellType, CodeType, FunctionType, GetSetDescriptorType, MemberDescriptorType, ModuleType
from typing import Any, NewType, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

import cloudpickle

from pipwise.dice.die import hashes_by_value
from pipwise.language.bytecode import names_in, nested_code
from pipwise.language.outcomes import _record_type
from pipwise.language.rules import AnyRule, Rule
from pipwise.parallel import recipes
from pipwise.parallel.homes import globals_used, import_path, is_own_module, library_of, modules_imported
from pipwise.parallel.recipes import Call, fill, fill_last
from pipwise.parallel.set_orders import is_plain

Recipe = tuple[Any, ...]
Globals = list[tuple[Call | type, dict[str, Any]]]

_NEEDED_TO_UNPACK = {"__new__", "__hash__", "__eq__", "__setstate__", "__setattr__", "__getattr__", "__setitem__"}
"""Methods that may run while values are unpacked, so their globals cannot wait."""
_SEES_ALL_GLOBALS = {"globals", "eval", "exec"}
_SUBCLASSES = "__subclasses__"
_OF_FUNCTION = ("__name__", "__qualname__", "__module__", "__doc__", "__defaults__", "__kwdefaults__", "__dict__")
_OF_MODULE = ("__doc__", "__file__", "__package__")
_TO_START_A_CLASS = ("__module__", "__slots__", "__orig_bases__")
_LEFT_OFF_A_CLASS = {"_abc_impl", "__slotnames__", "__init_subclass__", "__firstlineno__", "__annotate_func__"}
_METHODS = (FunctionType, staticmethod, classmethod, property, type(None))


class Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """After `dump`, dump each of `rounds` too: globals come last, once the classes of their values are whole."""

    def __init__(self, known: Mapping[int, int]) -> None:
        self.stream = BytesIO()
        super().__init__(self.stream)
        self.known = known
        """What the other side has already: its place in their list, by identity."""
        self.originals: dict[int, Any] = {}
        """All that was packed and that has an identity to keep."""
        self.homes: dict[int, Call] = {}
        """What stands for each module, by the identity of its globals."""
        self.files: set[str] = set()
        self.functions: list[FunctionType] = []
        """The user's own."""
        self.names: set[str] = set()
        """The names that those mention."""
        self.texts: set[str] = set()
        self.sets: list[Any] = []
        """Each set, once for each place that holds it."""
        self.named_sets: list[tuple[str, Any]] = []
        """Those places that are globals or attributes of a class."""
        self._waiting: Globals = []
        self._sent: set[tuple[int, str]] = set()
        self._whole: dict[int, dict[str, Any]] = {}
        self._rule_globals: dict[int, dict[str, Any]] = {}
        self._classes: list[type] = []

    def persistent_id(self, value: Any) -> int | tuple[Any, ...] | None:
        """A number for what the other side has, or a set's identity with what `set_of` takes."""
        if isinstance(value, str):
            self.texts.add(value)
        elif isinstance(value, set | frozenset):
            self.sets.append(value)
            if is_plain(value):
                return id(value), type(value), list(value)
        return self.known.get(id(value))

    def reducer_override(self, value: Any) -> Any:
        recipe = self._recipe(value)
        has_identity = recipe or (isinstance(value, Hashable) and not hashes_by_value(value))
        if has_identity and type(value) not in (Call, CodeType):
            self.originals[id(value)] = value
        return recipe or super().reducer_override(value)

    def rounds(self, *, thorough: bool = True) -> Iterator[Globals]:
        """The globals of what has been packed, and then theirs. If `thorough`, also those that code does not name."""
        left_out: dict[str, Exception] = {}
        while True:
            if thorough and not self._waiting:
                self._send_policies()
                self._send_whole_modules(left_out)
                self._send_subclasses()
            if not self._waiting:
                break
            waiting, self._waiting = self._waiting, []
            yield waiting
        for name in sorted(left_out.keys() & (self.names | self.texts)):
            raise left_out[name]

    def _recipe(self, value: Any) -> Recipe | None:
        kind = type(value)
        if kind is FunctionType:
            return None if import_path(value) else self._function(value)
        if issubclass(kind, type):
            return self._class(value)
        if issubclass(kind, ModuleType):
            return self._module(value)
        if issubclass(kind, Rule):
            return self._rule(value)
        if issubclass(kind, Enum) and id(kind) not in self.known and not import_path(kind):
            return _member(value)
        if kind is CodeType:
            return marshal.loads, (marshal.dumps(value),)
        if kind is CellType:
            with suppress(ValueError):
                return recipes.new_cell, (), {"cell_contents": value.cell_contents}, None, None, fill
            return recipes.new_cell, ()
        return _oddity(value)

    def _function(self, function: FunctionType) -> Recipe:
        namespace, code = function.__globals__, function.__code__
        attributes = {name: getattr(function, name) for name in _OF_FUNCTION}
        with suppress(NameError):
            attributes["__annotations__"] = function.__annotations__
        early = None
        if not (home := library_of(namespace)):
            used = globals_used(function)
            self.functions.append(function)
            self.files.add(code.co_filename)
            self.names |= names_in(code)
            self.names |= {_SUBCLASSES for inner in nested_code(code) if _SUBCLASSES in inner.co_consts}
            if function.__name__ in _NEEDED_TO_UNPACK:
                early = Call(fill, self._home(namespace), {name: namespace[name] for name in used if name in namespace})
            self._send(namespace, used)
            if _SEES_ALL_GLOBALS.intersection(used) or ("__name__" in used and "modules" in code.co_names):
                self._whole[id(namespace)] = namespace
            for module in modules_imported(function):
                self._module(module)
        arguments = (code, home or self._home(namespace), function.__closure__)
        return recipes.new_function, arguments, (early, attributes), None, None, fill_last

    def _class(self, kind: Any) -> Recipe | None:
        if kind.__module__ == _record_type.__module__ and issubclass(kind, tuple):
            return _record_type, (kind.__name__, kind._fields)
        if import_path(kind) or not _is_written_in_python(kind):
            return None
        self._classes.append(kind)
        annotations = _annotations(kind)  # From Python 3.14, the class holds them only once they are asked for.
        held = dict(vars(kind))
        start = {name: held.pop(name) for name in _TO_START_A_CLASS if name in held}
        start["__qualname__"] = kind.__qualname__
        made_anew = (GetSetDescriptorType, MemberDescriptorType)
        held = {name: each for name, each in held.items() if name not in _LEFT_OFF_A_CLASS}
        held = {name: each for name, each in held.items() if not isinstance(each, made_anew)}
        methods = {name: held.pop(name) for name, each in list(held.items()) if isinstance(each, _METHODS)}
        self._note_sets(held)
        if (module := sys.modules.get(kind.__module__)) and is_own_module(module):
            self._send(vars(module), [name for each in annotations for name in _named_in(each)])
        arguments = (type(kind), kind.__name__, kind.__bases__, start)
        return recipes.new_class, arguments, (Call(fill, kind, methods), held), None, None, fill_last

    def _module(self, module: ModuleType) -> Recipe | None:
        if not is_own_module(module):
            return None
        self._whole[id(vars(module))] = vars(module)
        return recipes.same, (self._home(vars(module)),)

    def _rule(self, rule: AnyRule) -> Recipe:
        if found := import_path(rule):
            return call, (attrgetter(found[1]), found[0])
        if not library_of(namespace := rule.function.__globals__):
            self._rule_globals[id(namespace)] = namespace
        held = {name: each for name, each in vars(rule).items() if name != "_turned"} | {"parameters": rule.parameters}
        return object.__new__, (type(rule),), dict(sorted(held.items()))

    def _home(self, namespace: dict[str, Any]) -> Call:
        if id(namespace) not in self.homes:
            about = {name: namespace[name] for name in _OF_MODULE if name in namespace}
            about |= {"__path__": []} if "__path__" in namespace else {}
            self.homes[id(namespace)] = Call(recipes.new_module, str(namespace.get("__name__", "")), about)
        return self.homes[id(namespace)]

    def _send(self, namespace: dict[str, Any], names: list[str]) -> None:
        new = [name for name in names if name in namespace and (id(namespace), name) not in self._sent]
        if new := [name for name in new if name not in ("__name__", "__builtins__", *_OF_MODULE)]:
            self._sent.update((id(namespace), name) for name in new)
            self._waiting.append((self._home(namespace), values := {name: namespace[name] for name in new}))
            self._note_sets(values)

    def _note_sets(self, values: dict[str, Any]) -> None:
        self.named_sets += [(name, value) for name, value in values.items() if isinstance(value, set | frozenset)]

    def _send_policies(self) -> None:
        """A function beside a rule may be asked for by name, as a policy."""
        named = {text.rpartition(":")[2].strip() for text in self.texts}
        for namespace in self._rule_globals.values():
            for name, each in list(namespace.items()):
                if (id(namespace), name) not in self._sent and _may_be_policy(each, name in named) and not _fault(each):
                    self._send(namespace, [name])

    def _send_subclasses(self) -> None:
        """Code that asks a class for its subclasses names none of them. Setting their bases lists them in order."""
        if _SUBCLASSES in self.names or _SUBCLASSES in self.texts:
            while self._classes:
                heirs: list[type] = type.__subclasses__(self._classes.pop(0))
                self._waiting += [(heir, {"__bases__": heir.__bases__}) for heir in heirs]

    def _send_whole_modules(self, left_out: dict[str, Exception]) -> None:
        """What cannot be packed, such as the file that a module read its data from, is left out unless it is named."""
        for namespace in list(self._whole.values()):
            for name, each in list(namespace.items()):
                if (id(namespace), name) in self._sent or (name.startswith("__") and name != "__getattr__"):
                    continue
                if fault := _fault(each):
                    self._sent.add((id(namespace), name))
                    left_out[name] = fault
                else:
                    self._send(namespace, [name])


def _fault(value: Any) -> Exception | None:
    """What keeps a value from being packed."""
    trial = Packer({})
    try:
        trial.dump(value)
        for waiting in trial.rounds(thorough=False):
            trial.dump(waiting)
    except Exception as error:
        return error
    return None


def _may_be_policy(value: Any, is_named: bool) -> bool:
    if not isinstance(value, FunctionType) or import_path(value):
        return False
    return value.__code__.co_varnames[:2] == ("prompt", "options") or (is_named and value.__code__.co_argcount >= 2)


def _is_written_in_python(kind: type) -> bool:
    heap_type, immutable = 1 << 9, 1 << 8
    return bool(kind.__flags__ & heap_type) and not kind.__flags__ & immutable


def _annotations(kind: type) -> list[Any]:
    try:
        return list(inspect.get_annotations(kind).values())
    except NameError:  # a name that only type checkers see
        return []


def _named_in(annotation: Any) -> list[str]:
    """The names in an annotation that is read later, among the globals of its module. It may hold another as text."""
    try:
        nodes = list(ast.walk(ast.parse(getattr(annotation, "__forward_arg__", annotation), mode="eval")))
    except (SyntaxError, TypeError, ValueError):
        return []
    inner = [name for node in nodes if isinstance(node, ast.Constant) for name in _named_in(node.value)]
    return [node.id for node in nodes if isinstance(node, ast.Name)] + inner


def _member(member: Any) -> Recipe:
    base = next(kind for kind in type(member).__mro__ if not _is_written_in_python(kind))
    contents: Callable[[Any], tuple[Any, ...]] = getattr(base, "__getnewargs__", lambda _: ())
    arguments = (type(member), base, contents(member), member._name_, member._value_)
    return recipes.new_member, arguments, dict(vars(member)), None, None, fill


def _oddity(value: Any) -> Recipe | None:
    """Things of Python's own that a rule file often holds, and that do not pickle as they are."""
    kind = type(value)
    if kind is _lru_cache_wrapper and not import_path(value):
        settings = value.cache_parameters()
        return recipes.new_cached, (value.__wrapped__, settings["maxsize"], settings["typed"])
    if kind is cached_property:
        return cached_property, (value.func,), {"attrname": value.attrname}
    if kind is NewType and not import_path(value):
        return NewType, (value.__qualname__, value.__supertype__), {"__module__": value.__module__}
    if kind is TypeVar or kind is ParamSpec:
        return kind, (value.__name__,)
    if kind is WeakKeyDictionary:
        return WeakKeyDictionary, (dict(value),)
    if value is dataclasses.MISSING:
        return getattr, (dataclasses, "MISSING")
    return None
