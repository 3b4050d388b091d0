"""The variables of a play, taken from the frames of the running rules."""

import sys
from collections.abc import Hashable, Sequence
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from pipwise.language.blame import is_users_file
from pipwise.language.bytecode import nested_code
from pipwise.language.rules import Rule

_RULE_CALL = Rule.__call__.__code__
COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")


def live_variables(names: Sequence[str], top: CodeType) -> dict[str, Any]:
    """Those of `names` that have a value: in the innermost rule, or else in its callers, out to the code `top`.

    A rule's comprehensions count as part of it, whether or not this Python gives them frames. Helpers do not count.
    """
    found: dict[str, Any] = {}
    comprehensions: list[FrameType] = []
    frame = sys._getframe(1)
    code = frame.f_code
    while code is not top and (caller := frame.f_back):
        callers_code = caller.f_code
        if callers_code is _RULE_CALL:
            for scope in (*comprehensions, frame):
                if scope is frame or scope.f_code in _inner_code(code):
                    variables = scope.f_locals
                    for name in names:
                        if name not in found and name in variables:
                            found[name] = variables[name]
            if len(found) == len(names):
                break
            comprehensions.clear()
        elif code.co_name in COMPREHENSIONS:
            comprehensions.append(frame)
        frame, code = caller, callers_code
    return found


def every_variable(top: CodeType) -> dict[Hashable, Any]:
    """Those of all the user's functions that are running inside the code `top`, from the outermost in."""
    frames: list[FrameType] = []
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_code is not top:
        frames += [frame] * is_users_file(frame.f_code.co_filename)
        frame = frame.f_back
    return {(at, name): value for at, each in enumerate(frames[::-1]) for name, value in each.f_locals.items()}


@lru_cache(maxsize=256)
def _inner_code(code: CodeType) -> frozenset[CodeType]:
    return frozenset(nested_code(code))
