"""A rule's syntax tree, from the source that was taken when it was decorated."""

import __future__

import ast
import dis
import inspect
import linecache
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from itertools import pairwise
from types import CodeType, FunctionType

from pipwise.compiler.syntax import HIDDEN, load
from pipwise.errors import PipwiseError, Place
from pipwise.language.blame import is_users_file, place_at
from pipwise.language.bytecode import nested_code
from pipwise.language.rules import AnyRule, Rule

_TELLING = {"BINARY_OP", "COMPARE_OP", "CONTAINS_OP", "LOAD_CONST", "LOAD_SMALL_INT", "RETURN_CONST"}
_TELLING |= {"IS_OP", "LOAD_DEREF", "LOAD_FAST", "LOAD_FAST_LOAD_FAST", "LOAD_GLOBAL", "STORE_DEREF", "STORE_FAST"}
_TELLING |= {"LOAD_COMMON_CONSTANT", "LOAD_FAST_BORROW", "LOAD_FAST_BORROW_LOAD_FAST_BORROW"}

_ASYNC = inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
_MOST_TREES = 512
_TREE = HIDDEN + "tree"
_trees: dict[int, tuple[CodeType, ast.FunctionDef]] = {}


class Source:
    """The `def` of a rule, with the line numbers of its file."""

    def __init__(self, rule: AnyRule, may_yield: bool = False) -> None:
        self.rule, self.code = rule, rule.function.__code__
        self.lines = rule.source
        if not self.lines:
            raise PipwiseError(
                f"the source of {rule.__name__} cannot be found, and solving needs it",
                "Put the rule in a .py file or a notebook cell.",
            )
        self.tree: ast.FunctionDef
        if is_made_up(rule.function):
            self.tree = deepcopy(vars(rule.function)[_TREE])
            return
        try:
            self.tree = self._parse()
            _mangle(self.tree, self.code.co_qualname)
            same = self._matches()
        except (SyntaxError, IndexError, StopIteration, ValueError):
            same = False
        if not same:
            raise PipwiseError(
                f"the source of {rule.__name__} is not what Python is running",
                "Its file changed after it was imported. Import or load it again.",
            )
        if self.code.co_flags & (inspect.CO_GENERATOR * (not may_yield) | _ASYNC):
            raise self.refusal(self.tree, "a rule cannot yield or be async", "Collect the values, and return them.")

    def afresh(self) -> ast.FunctionDef:
        """The tree as it was before anything changed it."""
        return Source(self.rule).tree

    def place(self, node: ast.stmt | ast.expr) -> Place:
        return place_at(self.code.co_filename, node.lineno, node.col_offset, self.lines)

    def refusal(self, node: ast.stmt | ast.expr, message: str, hint: str) -> PipwiseError:
        return PipwiseError(message, hint, self.place(node))

    def compile_within(self, functions: list[ast.stmt], free: Iterable[str]) -> list[CodeType]:
        """The code of each function, compiled so that the names in `free` are closure variables."""
        module = ast.parse("def outer(): pass")
        outer = module.body[0]
        assert isinstance(outer, ast.FunctionDef)
        outer.args.args = [ast.arg(name) for name in dict.fromkeys(free)]
        defined = {each.name for each in functions if isinstance(each, ast.FunctionDef)} - set(free)
        outer.body = [ast.Global(sorted(defined))] * bool(defined) + functions
        if sys.version_info >= (3, 15) and any(each.arg == HIDDEN + "iter" for each in outer.args.args):
            module = _with_plain_iterators(module)
        flags = self.code.co_flags & __future__.annotations.compiler_flag
        code = compile(ast.fix_missing_locations(module), self.code.co_filename, "exec", flags, dont_inherit=True)
        inner = next(each for each in code.co_consts if isinstance(each, CodeType))
        return [each for each in inner.co_consts if isinstance(each, CodeType)]

    def _parse(self) -> ast.FunctionDef:
        first = self.code.co_firstlineno
        text = "".join(inspect.getblock(self.lines[first - 1 :]))
        indented = text[0] in " \t"
        tree = ast.parse("if 1:\n" * indented + text)
        ast.increment_lineno(tree, first - 1 - indented)
        found = next(node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))
        return found  # type: ignore[return-value]  # an async def is refused straight after

    def _matches(self) -> bool:
        """Whether the source compiles to the same names, constants and operators as the running function."""
        codes = [each for top in self.compile_within([self.tree], self.code.co_freevars) for each in nested_code(top)]
        fresh = next(each for each in codes if each.co_name == self.code.co_name)
        if any(name.startswith("@py") for code in nested_code(self.code) for name in code.co_names):
            return True  # pytest has rewritten its assert statements
        running = _fingerprint(self.code)
        return _fingerprint(fresh) == running or any(_fingerprint(each) == running for each in self._in_its_file())

    def _in_its_file(self) -> Iterator[CodeType]:
        """The function as it compiles among the rest of its file, which can change a few instructions."""
        flags = self.code.co_flags & __future__.annotations.compiler_flag
        for code in nested_code(compile("".join(self.lines), self.code.co_filename, "exec", flags, dont_inherit=True)):
            if (code.co_name, code.co_firstlineno) == (self.code.co_name, self.code.co_firstlineno):
                yield code


def helper_tree(helper: FunctionType | AnyRule, may_yield: bool = False) -> ast.FunctionDef | None:
    """The `def` of a user's function, if it can be had. Callers share it, and must leave it as it is."""
    function = helper.function if isinstance(helper, Rule) else helper
    if own := vars(function).get(_TREE):
        return own if isinstance(own, ast.FunctionDef) else None
    code = function.__code__
    if code.co_flags & inspect.CO_GENERATOR and not may_yield:
        return None
    if id(code) not in _trees and is_users_file(code.co_filename):
        if len(_trees) >= _MOST_TREES:
            _trees.clear()
        with suppress(PipwiseError):
            _trees[id(code)] = code, Source(helper if isinstance(helper, Rule) else Rule(helper, {}), True).tree
    return _trees.get(id(code), (code, None))[1]


def set_tree(function: FunctionType, tree: ast.FunctionDef) -> None:
    """For a function that the compiler made, whose source is in no file."""
    vars(function)[_TREE] = tree


def is_made_up(function: FunctionType) -> bool:
    """Whether the compiler made it. Nothing in its closure can change."""
    return _TREE in vars(function)


def lambda_tree(function: FunctionType) -> ast.FunctionDef | None:
    """A lambda as if it were a `def`, if its source can be had."""
    code = function.__code__
    try:
        module = ast.parse("".join(linecache.getlines(code.co_filename, function.__globals__)))
    except (SyntaxError, ValueError):
        return None
    for node in ast.walk(module):
        if isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno:
            made = nested_code(compile(ast.Expression(node), code.co_filename, "eval"))
            if any(each.co_name == code.co_name and _fingerprint(each) == _fingerprint(code) for each in made):
                tree = ast.parse("def _(): pass").body[0]
                assert isinstance(tree, ast.FunctionDef)
                tree.args, tree.body = node.args, [ast.Return(node.body)]
                return tree
    return None


def _with_plain_iterators(tree: ast.Module) -> ast.Module:
    """From Python 3.15 a generator hides how far it is in a list, unless it is given an iterator."""
    if any(isinstance(node, ast.GeneratorExp) for node in ast.walk(tree)):
        tree = deepcopy(tree)
        for loop in [node.generators[0] for node in ast.walk(tree) if isinstance(node, ast.GeneratorExp)]:
            loop.iter = ast.copy_location(ast.Call(load(HIDDEN + "iter", loop.iter), [loop.iter], []), loop.iter)
    return tree


def _fingerprint(top: CodeType) -> set[object]:
    """What the code does at each spot."""
    found: set[object] = set()
    for code in nested_code(top):
        found.update(code.co_names, code.co_varnames, code.co_cellvars, code.co_freevars)
        for step in dis.get_instructions(code):
            spot = step.positions and (step.positions.end_lineno, step.positions.end_col_offset)
            if step.opname in _TELLING and not isinstance(step.argval, CodeType | None):
                spot = None if isinstance(step.argval, tuple) else spot  # the names of keywords move with the callee
                found.add((spot, type(step.argval), step.argval))
            elif step.opname.startswith("UNARY_") or step.opname.endswith(("_IF_TRUE", "_IF_FALSE")):
                found.add((spot, step.opname))
    return found


def _mangle(tree: ast.FunctionDef, qualified_name: str) -> None:
    """Spell private names, such as `self.__hand`, as Python does inside a class."""
    homes = qualified_name.split(".")
    classes = [name for name, inner in pairwise(homes) if "<locals>" not in (name, inner)]
    if not classes or not (prefix := classes[-1].lstrip("_")):
        return
    for node in ast.walk(tree):
        field = {ast.Name: "id", ast.Attribute: "attr", ast.arg: "arg"}.get(type(node), "")
        if (name := getattr(node, field, "")).startswith("__") and not name.endswith("__"):
            setattr(node, field, f"_{prefix}{name}")
