"""Finds the rules that return a value on some branches, and are seen to end with nothing on another."""

import ast
import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from dis import opname
from io import StringIO
from types import CodeType, FrameType
from typing import Any, NamedTuple

from pipwise.api.conditions import UNMEANT
from pipwise.api.question import Question
from pipwise.api.reports.givings import Written, written
from pipwise.compiler.scopes import walk_outside_functions
from pipwise.errors import PipwiseError
from pipwise.language.aims import Aim
from pipwise.language.blame import place_at, place_in_code
from pipwise.language.pauses import Choice, Pause, Picks, Reveal, Roll
from pipwise.language.rules import AnyRule
from pipwise.limits import current_limits
from pipwise.machine.answers import choices_in
from pipwise.plays.runner import Runner, Terms

_MOST_STEPS, _MOST_SECONDS = 1500, 2


class _Suspect(NamedTuple):
    """A rule whose source lets it end with nothing."""

    rule: AnyRule
    source: Written
    returns: list[ast.Return]

    def note(self, bare: ast.Return | None) -> str:
        name, code = self.rule.__name__, self.rule.function.__code__
        line = bare.lineno if bare else self.source.tree.end_lineno or code.co_firstlineno
        how = "this return gives nothing" if bare else "it gets past this line with nothing returned"
        way = "Put a value after it" if bare else "End it with a return for the other cases"
        told = f"{name} returns a value in some plays, but in others {how}, {UNMEANT}"
        hint = f"{way}, such as return {self._example()}. If nothing is what you mean, write return None."
        return f"{place_at(code.co_filename, line, 0, self.rule.source)}: {told} {hint}"

    def _example(self) -> str:
        values = [each.value for each in self.returns if each.value]
        if any(isinstance(each, ast.Compare) or ast.unparse(each) in ("True", "False") for each in values):
            return "False"
        plain = (each for each in values if isinstance(each, ast.Tuple | ast.List) or ast.unparse(each)[0] in "'\"")
        return next(map(ast.unparse, plain), "0")


def loose_ends(question: Question, rules: Sequence[AnyRule]) -> list[str]:
    """For the question's rule, which comes first, and those that it names.

    A few trial plays show which end is reached. For one too rare for them, the question's aim has the solver's word.
    """
    sources = [(rule, source) for rule in rules if (source := written(rule))]
    suspects = [_Suspect(rule, source, _returns(source.tree)) for rule, source in sources]
    suspects = [each for each in suspects if _is_uneven(each)]
    if not suspects:
        return []
    trees = [source.tree for _, source in sources]
    passed_on = _passed_on(question.rule)
    suspects = [each for each in suspects if each.rule.function in passed_on or _is_relied_on(each, trees)]
    notes = _Trial(question, suspects).notes() if suspects and not question.is_one_of_many else []
    if question.aim.has_met_nothing and not notes and not any(map(_may_mean_nothing, trees)):
        for each in suspects:
            if each.rule.function in passed_on:
                bare = (end for end in each.returns if not end.value)
                return [each.note(None if _runs_on(each.source.tree.body) else next(bare))]  # type: ignore[arg-type]
    return notes


def _returns(tree: ast.FunctionDef | ast.Lambda) -> list[ast.Return]:
    body = tree.body if isinstance(tree, ast.FunctionDef) else []
    return [node for each in body for node in walk_outside_functions(each) if isinstance(node, ast.Return)]


def _is_uneven(suspect: _Suspect) -> bool:
    tree, values = suspect.source.tree, [each.value for each in suspect.returns]
    has_value = any(each and ast.unparse(each) != "None" for each in values)
    return has_value and isinstance(tree, ast.FunctionDef) and (None in values or _runs_on(tree.body))


def _runs_on(block: list[ast.stmt]) -> bool:
    """Whether the source lets play go past the end of a block."""
    match block[-1:]:
        case [ast.Return() | ast.Raise()]:
            return False
        case [ast.If(_, body, otherwise)]:
            return _runs_on(body) or _runs_on(otherwise)
        case [ast.While(ast.Constant(True), body)]:
            return any(isinstance(node, ast.Break) for each in body for node in ast.walk(each))
    return True


def _passed_on(top: AnyRule) -> list[Any]:
    """The functions whose result is, as it stands, the outcome."""
    found = [source] if (source := written(top)) else []
    for source in found:
        for callee in filter(None, (source.callee(each.value) for each in source.givings)):
            found += [callee] * all(callee.function is not each.function for each in found)
    return [each.function for each in found]


def _is_relied_on(suspect: _Suspect, trees: Sequence[ast.AST]) -> bool:
    """For a called rule. Nothing is a common way to say no, unless the rule has another, or nobody looks at it."""
    nodes = [node for tree in trees for node in ast.walk(tree)]
    dropped = {node.value for node in nodes if isinstance(node, ast.Expr)}
    calls = [node for node in nodes if isinstance(node, ast.Call) and suspect.rule.__name__ in _names_in(node.func)]
    calls = [call for call in calls if not any(call is each.func for each in calls)]
    values = [each.value for each in suspect.source.givings if ast.unparse(each.value) != "None"]
    constants = {each.value for each in values if isinstance(each, ast.Constant)}
    has_a_no = len(constants) > 1 or not all(constants) or any(isinstance(each, ast.Compare) for each in values)
    is_expected = any(_may_mean_nothing(node) for node in nodes if isinstance(node, ast.Compare | ast.match_case))
    return has_a_no and not is_expected and not dropped.issuperset(calls)


def _names_in(node: ast.AST) -> Iterator[str]:
    return (getattr(each, "id", None) or getattr(each, "attr", "") for each in ast.walk(node))


def _may_mean_nothing(tree: ast.AST) -> bool:
    nodes = ast.walk(ast.Module(tree.body, []) if isinstance(tree, ast.FunctionDef) else tree)
    return any(isinstance(each, ast.Constant | ast.MatchSingleton) and each.value is None for each in nodes)


class _Trial(Runner):
    """Plays by lot, with all faces of a roll alike so that rare ones come up, and watches the returns."""

    def __init__(self, question: Question, suspects: Sequence[_Suspect]) -> None:
        aim, limits = Aim(question.rule, question.values), replace(current_limits(), seconds=_MOST_SECONDS)
        super().__init__(Terms(question.rule, question.values, aim, {}, None, limits, None))  # type: ignore[arg-type]
        self._suspects: dict[CodeType, _Suspect] = {each.rule.function.__code__: each for each in suspects}
        self._ends: set[tuple[CodeType, int]] = set()
        self._left = _MOST_STEPS

    def notes(self) -> list[str]:
        self.random.seed(0)
        profiler = sys.getprofile()
        if profiler and not callable(profiler):  # Such a one could not be put back.
            return []
        with suppress(PipwiseError), redirect_stdout(StringIO()), self.running():
            sys.setprofile(self._see)
            try:
                while self._left > 0:
                    self._left -= 1
                    self.run()
            finally:
                sys.setprofile(profiler)
        return sorted({note for code, at in self._ends for note in self._note(code, at)})

    def answer(self, pause: Pause) -> Picks:
        self._left -= 1
        if self._left < 0:
            raise PipwiseError("the trial is over")
        if isinstance(pause, Roll):
            return (self.random.randrange(len(pause.die.faces)),)
        if isinstance(pause, Choice):
            return (self.random.randrange(len(pause.options)),)
        if isinstance(pause, Reveal):
            return tuple(self.random.randrange(len(each.options)) for each in choices_in(pause))
        return super().answer(pause)

    def _see(self, frame: FrameType, event: str, value: object) -> None:
        if event != "return" or value is not None or frame.f_code not in self._suspects:
            return
        if opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN"):  # Otherwise an error is passing through.
            self._ends.add((frame.f_code, frame.f_lasti))

    def _note(self, code: CodeType, instruction: int) -> Iterator[str]:
        suspect, line = self._suspects[code], place_in_code(code, instruction)
        for each in suspect.returns:
            if (each.lineno, each.col_offset) <= (line.line, line.column) and line.line <= (each.end_lineno or 0):
                yield from () if each.value else [suspect.note(each)]
                return
        yield suspect.note(None)
