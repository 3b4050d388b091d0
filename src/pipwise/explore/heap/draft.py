"""The text of a rule's kernel while it is written, and the functions that it is written from."""

import ast
from collections import ChainMap
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from pipwise.compiler.callees import Callees
from pipwise.compiler.cells import contents
from pipwise.compiler.scopes import own_names
from pipwise.compiler.source import helper_tree
from pipwise.compiler.syntax import HIDDEN, Located, function
from pipwise.errors import Place
from pipwise.explore.explorer import UnsuitedError
from pipwise.explore.heap.cells import ADD_SCORES, MOST_GIVEN, TUPLE
from pipwise.explore.heap.codec import DICT_CHANGES, TOO_MUCH, Store
from pipwise.explore.heap.generators import listing_of
from pipwise.explore.heap.operations import Blindness, operation_of
from pipwise.explore.heap.probes import Probes, probes_in
from pipwise.explore.native.callouts import Operation
from pipwise.explore.native.draft import Draft
from pipwise.explore.native.words import FAILED
from pipwise.language.blame import place_at
from pipwise.language.bytecode import nested_code
from pipwise.machine.machine import Machine

Listings = dict[FunctionType, FunctionType | None]

_BEYOND_HELPERS = (ast.Global, ast.Nonlocal, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Try, ast.TryStar, ast.With)


class HelperError(UnsuitedError):
    """A helper cannot be machine code. The rule may still be, with Python asked for each call of the helper."""

    def __init__(self, cause: UnsuitedError, helper: FunctionType) -> None:
        super().__init__(cause.reason, cause.place)
        self.helper = helper


@dataclass
class Scope:
    """A rule or a helper."""

    callees: Callees
    place: Callable[[Located], Place]
    compile: Callable[[ast.FunctionDef], Callable[..., Any]]
    """Makes a function that sees the same globals."""
    unsure: Collection[str]
    """The variables that may be read before they have a value."""
    helper: Any = None
    probes: Probes = field(default_factory=Probes)

    def error(self, reason: str, where: Located) -> UnsuitedError:
        error = UnsuitedError(reason, self.place(where))
        return HelperError(error, self.helper) if self.helper else error


class HeapDraft(Draft):
    """Helpers in `avoided` are left to Python."""

    def __init__(self, machine: Machine, store: Store, avoided: Collection[FunctionType], listings: Listings) -> None:
        super().__init__(machine, store.words)
        self.store = store
        self.failure = str(FAILED)
        self.operations = [Operation(None, list) for _ in range(ADD_SCORES + 1)]
        self.refusals = [UnsuitedError(TOO_MUCH), UnsuitedError("a field was forgotten"), UnsuitedError(DICT_CHANGES)]
        self.helpers: dict[FunctionType, str] = {}
        """Those that are called as machine code, with the names of their kernel functions."""
        self._probes: dict[FunctionType, Probes] = {}
        self.holds_options = False
        """Whether even options that cannot change are held, so that Python is not asked about each list of them."""
        self._avoided, self._listings = avoided, listings
        self._homes: dict[Operation, FunctionType | None] = {}

    def python(
        self, scope: Scope, where: Located, apply: Callable[..., Any], count: int, blind: Blindness | None
    ) -> int:
        run, helper = operation_of(self.store, apply, count, blind), scope.helper

        def in_helper(given: Sequence[int]) -> list[int]:
            try:
                return run(given)
            except UnsuitedError as error:
                raise HelperError(error, helper) from None

        number = self.operation(scope.place(where), in_helper if helper else run)
        self._homes[self.operations[number]] = helper
        return number

    def blamed(self, error: UnsuitedError, operation: Operation) -> UnsuitedError:
        return HelperError(error, helper) if (helper := self._homes.get(operation)) else error

    def made(self, kind: int, items: Sequence[str]) -> str:
        if len(items) > MOST_GIVEN:
            raise UnsuitedError(TOO_MUCH)
        self.line(*(f"s.heap.given[{at}] = {item}" for at, item in enumerate(items)))
        return self.checked(f"{'_made' if kind == TUPLE else '_object'}(s, {kind}, s.heap.given, {len(items)})")

    def listing(self, callee: Any) -> FunctionType | None:
        """For a generator function, one that gives all its items in a list."""
        if type(callee) is not FunctionType:
            return None
        if callee not in self._listings:
            self._listings[callee] = listing_of(callee, lambda helper: self.scope_of(helper).compile)
        return self._listings[callee]

    def helper(self, callee: Any) -> str | None:
        """The name of its kernel function, if it can have one."""
        if type(callee) is not FunctionType or callee in self._avoided or not (tree := helper_tree(callee)):
            return None
        if callee not in self.helpers:
            callees = self.scope_of(callee).callees
            inside = [node for statement in tree.body for node in ast.walk(statement)]
            if tree.args.vararg or tree.args.kwarg or any(isinstance(node, _BEYOND_HELPERS) for node in inside):
                return None
            if any(callees.is_one_of(node, eval, exec, locals, vars, dir, globals, super) for node in inside):
                return None
            self.helpers[callee] = self.name("_helper")
        return self.helpers[callee]

    def probes(self, callee: Any) -> Probes:
        """Only a helper that is machine code notes the keys that it uses."""
        if not self.helper(callee):
            return Probes()
        if callee not in self._probes:
            tree, self._probes[callee] = helper_tree(callee), Probes()  # for a helper that calls itself
            assert tree
            self._probes[callee] = probes_in(tree, self.scope_of(callee).callees, self.probes)
        return self._probes[callee]

    def scope_of(self, helper: FunctionType) -> Scope:
        tree, file = helper_tree(helper, True), helper.__code__.co_filename
        assert tree
        cells = dict(zip(helper.__code__.co_freevars, helper.__closure__ or (), strict=True))

        def compiled(snippet: ast.FunctionDef) -> Callable[..., Any]:
            outer = ast.Module([function(HIDDEN, list(cells), [snippet], snippet)], [])
            module = compile(ast.fix_missing_locations(outer), file, "exec", dont_inherit=True)
            code = next(each for each in nested_code(module) if each.co_name == snippet.name)
            return FunctionType(code, helper.__globals__, closure=tuple(cells[name] for name in code.co_freevars))

        callees = Callees(
            ChainMap({name: contents(cell) for name, cell in cells.items()}, helper.__globals__),
            tree,
            own_names(tree),
            (),
            self.machine.licence,
        )
        return Scope(callees, lambda node: place_at(file, node.lineno, node.col_offset), compiled, (), helper)
