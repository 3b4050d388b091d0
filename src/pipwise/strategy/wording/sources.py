"""What the text of a rule says of its variables: where each is set, and the comment there."""

import ast
import io
import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from types import FunctionType
from typing import NamedTuple

from pipwise.compiler.source import helper_tree, is_made_up
from pipwise.language.rules import AnyRule, Rule
from pipwise.strategy.wording.formulas import callee_of

_FOR_TOOLS = re.compile(r"#\s*(noqa|type:|pragma|pylint:|pyright:|fmt:|ruff:|TODO|FIXME|XXX)[^#]*")
_OWN_WORDS = r'"([^"]*\w[^"]*)"(?: or "([^"]*\w[^"]*)")?'
_WORDED = re.compile(rf"(?P<words>{_OWN_WORDS}(?:, {_OWN_WORDS})*)(?::\s*(?P<meaning>.*))?")
_CHANGING = {"append", "add", "extend", "insert", "remove", "discard", "pop", "clear", "update", "subtract"}
_MOST_CHAINS, _DEEPEST = 200, 8


class Note(NamedTuple):
    """A comment. One such as `# "the dice hit" or "the dice miss": before any bonus` gives words too."""

    words: str = ""
    denial: str = ""
    meaning: str = ""


class Setting(NamedTuple):
    """A place where a variable gets a value, or is changed."""

    node: ast.AST
    line: int
    value: ast.expr | None = None
    part: int | None = None
    """Which part of the value it gets, if that is unpacked."""


class File:
    def __init__(self, text: str) -> None:
        self._comments: dict[int, str] = {}
        self._alone: set[int] = set()
        """The lines that hold nothing but a comment."""
        self.tree = ast.Module([], [])
        with suppress(SyntaxError, ValueError, tokenize.TokenError):  # a notebook's cell need not be Python throughout
            for token in tokenize.generate_tokens(io.StringIO(text).readline):
                if token.type == tokenize.COMMENT:
                    self._comments[token.start[0]] = _FOR_TOOLS.sub("", token.string).strip("# \t")
                    self._alone.update([token.start[0]] * token.line.lstrip().startswith("#"))
            self.tree = ast.parse(text)
        for node in ast.walk(self.tree):  # A formatter moves the comment of a long line to the end of its statement.
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.end_lineno in self._comments:
                self._comments.setdefault(node.lineno, self._comments[node.end_lineno])

    def note(self, line: int, place: int = 0, count: int = 1) -> Note:
        """The comment, for one of the `count` names that the line sets. One that gives words may stand above it."""
        comment, above = self._comments.get(line, ""), self._comments.get(line - 1, "")
        if line - 1 in self._alone and _WORDED.fullmatch(above):
            comment = above
        if (worded := _WORDED.fullmatch(comment)) and len(each := re.findall(_OWN_WORDS, worded["words"])) == count:
            words, denial = (" ".join(text.split()) for text in each[place])
            return Note(words, denial, worded["meaning"] or "")
        return Note(meaning=comment)

    @cached_property
    def field_notes(self) -> dict[tuple[str, str], Note]:
        """By the names of a class and a field: the comment where that is declared, or first set."""
        found: dict[tuple[str, str], Note] = {}
        for kind in ast.walk(self.tree):
            if isinstance(kind, ast.ClassDef):
                stores = sorted(_fields_set(kind))
                for line, _, name in stores:
                    beside = [other for at, _, other in stores if at == line]
                    found.setdefault((kind.name, name), self.note(line, beside.index(name), len(beside)))
        return found


def _fields_set(kind: ast.ClassDef) -> Iterator[tuple[int, int, str]]:
    for each in kind.body:
        match each:
            case ast.AnnAssign(ast.Name(name)) | ast.Assign([ast.Name(name)]):
                yield each.lineno, each.col_offset, name
            case ast.FunctionDef("__init__" | "__post_init__"):
                for node in ast.walk(each):
                    match node:
                        case ast.Attribute(ast.Name("self"), name, ast.Store()):
                            yield node.lineno, node.col_offset, name


_file = lru_cache(16)(File)


class RuleText:
    def __init__(self, rule: AnyRule) -> None:
        self.rule, self.name, self.scope = rule, rule.__name__, rule.function.__globals__
        self.file = _file("".join(rule.source or ()))
        self.tree = helper_tree(rule)
        self.settings: dict[str, list[Setting]] = {name: [] for name in rule.parameters}
        """Those of each variable, in the order of the text."""
        self.note = cache(self._note)
        self.calls = [node for node in ast.walk(self.tree) if isinstance(node, ast.Call)] if self.tree else []
        if self.tree:
            given = self.tree.args
            for each in (*given.posonlyargs, *given.args, *given.kwonlyargs):
                self.settings[each.arg] = [Setting(each, each.lineno)]
            found = sorted(self._settings_in(self.tree), key=lambda pair: pair[1].line)
            bound = {*self.settings, *(name for name, setting in found if not _is_change(setting))}
            for name, setting in found:
                if name in bound:
                    self.settings.setdefault(name, []).append(setting)

    @cached_property
    def callees(self) -> list[AnyRule]:
        """The rules that it calls by name."""
        found = (self.scope.get(callee_of(call)) for call in self.calls)
        return list(dict.fromkeys(each for each in found if isinstance(each, Rule)))

    @cached_property
    def prompts(self) -> list[str | None]:
        """Those of its own choices. None for one that is made up in play."""
        asked = (call.args[0] for call in self.calls if callee_of(call) in ("choose", "reveal") and call.args)
        found = (each.value if isinstance(each, ast.Constant) else self.scope.get(ast.unparse(each)) for each in asked)
        return [each if isinstance(each, str) else None for each in found]

    @cached_property
    def own_names(self) -> set[str]:
        """Its variables, and the functions and rules that the designer has written beside it."""
        functions = {name: each.function if isinstance(each, Rule) else each for name, each in self.scope.items()}
        written = (
            name for name, each in functions.items() if type(each) is FunctionType and each.__globals__ is self.scope
        )
        return {*written, *self.settings}

    def _note(self, name: str) -> Note:
        """The comment on the line that first sets a variable. A later one would tell of that change alone."""
        if not self.settings.get(name) or name == "_":
            return Note()
        line = self.settings[name][0].line
        if self.tree and line == self.tree.lineno and not self.file.note(line).words:
            return Note()  # It speaks of the rule.
        beside = self._set_at(line)
        note = self.file.note(line, beside.index(name), len(beside))
        return self.file.note(line, beside.index(name), len(beside) + 1) if self.loop_note(line).words else note

    def borrows(self, name: str) -> bool:
        """Whether a parameter stands for a variable of the rule around this one, which the compiler has moved out."""
        if not (self.tree and is_made_up(self.rule.function) and name in self.rule.parameters):
            return False
        written = (node for node in ast.walk(self.file.tree) if isinstance(node, ast.FunctionDef))
        own = next((node.args for node in written if node.lineno == self.tree.lineno), None)
        return own is not None and all(each.arg != name for each in ast.walk(own) if isinstance(each, ast.arg))

    def loop_note(self, line: int) -> Note:
        """A loop's comment may go on to give words for the count of the rounds that are left."""
        count = len(self._set_at(line))
        return self.file.note(line, count, count + 1) if self.loop_at(line) else Note()

    def _set_at(self, line: int) -> list[str]:
        names = [name for name, each in self.settings.items() if name != "_" and any(one.line == line for one in each)]
        return sorted(names, key=lambda name: self._column(name, line))

    def _column(self, name: str, line: int) -> int:
        assert self.tree
        stores = (node for node in ast.walk(self.tree) if isinstance(node, ast.Name | ast.arg) and node.lineno == line)
        columns = [node.col_offset for node in stores if getattr(node, "id", getattr(node, "arg", "")) == name]
        return min(columns, default=0)

    def loop_at(self, line: int) -> ast.expr | None:
        """What the loop at this line goes through."""
        nodes = ast.walk(self.tree) if self.tree else ()
        loops = [node.iter for node in nodes if isinstance(node, ast.For | ast.comprehension)]
        found = [each for each in loops if each.lineno == line]
        return found[0] if len(found) == 1 else None

    def is_by_side(self, name: str) -> bool:
        """Whether a list is looked up by the same expression that says whose a choice is."""
        sides = {ast.unparse(each.value) for call in self.calls for each in call.keywords if each.arg == "by"}
        turned = (call for call in self.calls if isinstance(call.func, ast.Attribute) and call.func.attr == "by")
        sides |= {ast.unparse(each) for call in turned for each in call.args}
        nodes = ast.walk(self.tree) if self.tree else ()
        looked_up = (node for node in nodes if isinstance(node, ast.Subscript) and ast.unparse(node.value) == name)
        return any(ast.unparse(node.slice) in sides and not isinstance(node.slice, ast.Constant) for node in looked_up)

    def _settings_in(self, top: ast.AST) -> Iterator[tuple[str, Setting]]:
        for node in ast.iter_child_nodes(top):
            if isinstance(node, ast.FunctionDef | ast.Lambda | ast.ClassDef):
                continue
            match node:
                case ast.Assign(targets, value):
                    for target in targets:
                        yield from _assigned(target, Setting(node, node.lineno, value))
                case ast.AnnAssign(target, _, ast.expr() as value) | ast.AugAssign(target, _, value):
                    yield from _assigned(target, Setting(node, node.lineno, value))
                case ast.NamedExpr(target, value) | ast.For(target, value):
                    yield from _assigned(target, Setting(node, node.lineno, value))
                case ast.comprehension(target, value) if self._may_choose(top):
                    yield from _assigned(target, Setting(node, value.lineno, value))
                case ast.Call(ast.Attribute(ast.Name(name), method)) if method in _CHANGING:
                    yield name, Setting(node, node.lineno)
            yield from self._settings_in(node)

    def _may_choose(self, top: ast.AST) -> bool:
        """Only then can a comprehension's variable be seen at a choice."""
        called = {callee_of(node) for node in ast.walk(top) if isinstance(node, ast.Call)}
        return any(name in ("choose", "reveal") or isinstance(self.scope.get(name), Rule) for name in called)


def _is_change(setting: Setting) -> bool:
    """Whether it changes an object in place, and so does not make the name a variable."""
    return setting.value is None


def _assigned(target: ast.expr, setting: Setting) -> Iterator[tuple[str, Setting]]:
    match target:
        case ast.Name(name):
            yield name, setting
        case ast.Attribute(whole) | ast.Subscript(whole):
            yield from _assigned(whole, Setting(target, setting.line))
        case ast.Starred(rest):
            yield from _assigned(rest, setting._replace(part=-1))
        case ast.Tuple(parts) | ast.List(parts):
            values = setting.value.elts if isinstance(setting.value, ast.Tuple | ast.List) else []
            is_loose = setting.part is not None or any(isinstance(each, ast.Starred) for each in (*parts, *values))
            is_paired = isinstance(setting.node, ast.Assign) and len(values) == len(parts) and not is_loose
            for at, part in enumerate(parts):
                if is_paired:
                    yield from _assigned(part, setting._replace(value=values[at]))
                elif len(parts) == 1 and isinstance(setting.node, ast.Assign) and not is_loose:
                    yield from _assigned(part, setting)
                else:
                    yield from _assigned(part, setting._replace(part=-1 if is_loose else at))


text_of = lru_cache(64)(RuleText)


def chains_from(rule: AnyRule) -> list[tuple[RuleText, ...]]:
    """The ways by which a rule comes to each that it calls by name, each with the innermost rule first."""
    chains: list[tuple[RuleText, ...]] = [(text_of(rule),)]
    for chain in chains:
        for callee in chain[0].callees if len(chain) < _DEEPEST else ():
            if len(chains) < _MOST_CHAINS and all(callee.function is not each.rule.function for each in chain):
                chains.append((text_of(callee), *chain))
    return chains
