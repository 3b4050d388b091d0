"""The variables and the name of a choice, taken from the frames of the running rules."""

import ast
import dis
import re
import sys
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from pipwise.compiler.source import helper_tree
from pipwise.language.rules import AnyRule, Rule

_RULE_CALL = Rule.__call__.__code__
_LARGEST_TABLE = 50
_JUMPS = {*dis.hasjrel, *dis.hasjabs}
_NO_WAY_ON = ("RETURN_VALUE", "RETURN_CONST", "RAISE_VARARGS", "RERAISE", "JUMP_FORWARD", "JUMP_BACKWARD")


def rule_frames(top: CodeType) -> list[FrameType]:
    """The frame of each running rule, from the innermost out to the code `top`."""
    frames, frame = [], sys._getframe(1)
    while frame.f_code is not top and (caller := frame.f_back):
        if caller.f_code is _RULE_CALL:
            frames.append(frame)
        frame = caller
    return frames


def rule_of(frame: FrameType) -> AnyRule:
    assert frame.f_back
    rule: AnyRule = frame.f_back.f_locals["self"]
    return rule


def variables_in(frames: list[FrameType]) -> dict[str, Any]:
    """Those that still matter, and the small global dicts that the rules name. A rule's name hides its caller's."""
    found: dict[str, Any] = {
        name: table
        for frame in reversed(frames)
        for name in frame.f_code.co_names
        if type(table := frame.f_globals.get(name)) is dict and len(table) <= _LARGEST_TABLE
    }
    for frame in reversed(frames):
        stale = _stale(frame.f_code, frame.f_lasti)
        for name, value in frame.f_locals.items():
            if name in stale:
                found.pop(name, None)
            else:
                found[name] = value
    return found


@lru_cache(maxsize=1024)
def _stale(code: CodeType, offset: int) -> frozenset[str]:
    """The variables that are left over from earlier play: neither this line nor what follows reads their values."""
    steps = list(dis.get_instructions(code))
    places = {step.offset: at for at, step in enumerate(steps)}
    start = places[max(each for each in places if each <= offset)]
    lines = [step.positions and step.positions.lineno for step in steps]
    stale = set(code.co_varnames) - set(code.co_cellvars)
    stale -= {name for step, line in zip(steps, lines, strict=True) if line == lines[start] for name in _uses(step)[1]}

    def is_read(name: str) -> bool:
        waiting, seen = [start], set[int]()
        while waiting:
            if (at := waiting.pop()) in seen or at == len(steps):
                continue
            seen.add(at)
            written, read = _uses(step := steps[at])
            if name in written:
                continue
            if name in read:
                return True
            waiting += [at + 1] * (step.opname not in _NO_WAY_ON)
            waiting += [places[step.argval]] if step.opcode in _JUMPS else []
        return False

    return frozenset(name for name in stale if not is_read(name))


def _uses(step: dis.Instruction) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The variables that an instruction writes, and those that it then reads."""
    if "_FAST" not in step.opname or "CLEAR" in step.opname:
        return (), ()
    names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
    writes = step.opname.count("STORE")
    return names[:writes], names[writes:]


class Namer:
    """Gives a prompt without the parts that the rule fills in, so that each of its wordings is the same choice."""

    def __init__(self) -> None:
        self._forms: dict[CodeType, list[list[str | None]]] = {}

    def name(self, frame: FrameType, prompt: str) -> str:
        if prompt in (code := frame.f_code).co_consts:
            return prompt
        if code not in self._forms:
            self._forms[code] = _forms(rule_of(frame))
        for parts in self._forms[code]:
            if re.fullmatch("".join(".*" if part is None else re.escape(part) for part in parts), prompt, re.DOTALL):
                return "".join("..." if part is None else part for part in parts)
        return re.sub(r"\d+", "...", prompt)


def _forms(rule: AnyRule) -> list[list[str | None]]:
    """The f-strings that come first in a call, with None for each gap. Those with most text are first."""
    tree, forms = helper_tree(rule), list[list[str | None]]()
    for node in ast.walk(tree) if tree else ():
        match node:
            case ast.Call(callee, [ast.JoinedStr(parts), *_]) if ast.unparse(callee).endswith(("choose", "reveal")):
                forms.append([str(part.value) if isinstance(part, ast.Constant) else None for part in parts])
    return sorted(forms, key=lambda parts: -sum(len(part or "") for part in parts))
