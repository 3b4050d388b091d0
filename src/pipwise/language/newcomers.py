"""The way out of the Python errors that people meet first."""

import builtins
import keyword
import re
import sys
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from types import FrameType

_FOREIGN = {"true": "True", "false": "False", "null": "None", "none": "None", "nil": "None"}
_LIBRARY = {
    **dict.fromkeys(("Annotated", "Literal", "NamedTuple"), "typing"),
    **{"Counter": "collections", "Enum": "enum", "Fraction": "fractions", "dataclass": "dataclasses"},
    **dict.fromkeys(("combinations", "permutations", "product"), "itertools"),
    **dict.fromkeys(("ceil", "floor"), "math"),
}
_MODULES = ("pipwise", "math", "itertools", "collections")
_DIE = re.compile(r"[dD](\d+\w*|F)")
_BARE_DICE = re.compile(r"(?<![\w.])\d+[dD](?:\d+|F\b|%)[\w!]*(?: ?[-+] ?\d+(?:[dD]\d+)?\b)*")
_TEXT_TOKENS = ("COMMENT", "STRING", "FSTRING_MIDDLE")
_TESTS = ("if", "elif", "while")
_BLOCKS = (*_TESTS, "else", "for", "def", "class", "match", "case", "try", "except", "with")
_FOREIGN_SIGNS = {"=>": ">=", "=<": "<=", "&&": "and", "||": "or"}
_CURLY = "\u201c\u201d\u201e\u2018\u2019\u201a\u00ab\u00bb"
_LOOKALIKES = {"\u2013": "-", "\u2014": "-", "\u2212": "-", "\u00d7": "*", "\u2264": "<=", "\u2265": ">="}
_LOOKALIKES |= {"\u2260": "!=", "\u00f7": "/", "\u00a0": "an ordinary space"}


def name_hint(error: NameError) -> str:
    """What to do about a name that Python does not know."""
    from difflib import get_close_matches

    if isinstance(error, UnboundLocalError) or "free variable" in str(error):
        return "Give it a value before this line, on every way that leads here."
    if not (name := error.name or ""):
        return ""
    public = sys.modules["pipwise"].__all__
    if name.lower() in _FOREIGN:
        return f"Python writes this as {_FOREIGN[name.lower()]}."
    if _DIE.fullmatch(name):
        return f'Dice go in quotes, as in roll("{name}").'
    if name in _MODULES:
        return f"Add this line at the top of the file: import {name}"
    if home := "pipwise" if name in public else _LIBRARY.get(name):
        hint = f"Add this line at the top of the file: from {home} import {name}"
        return hint + "\nIf it is a variable of your own, give it a value first." * (name in ("score", "pool"))
    for names, cutoff in ((_names_around(error), 0.7), ([*public, *vars(builtins)], 0.8)):
        known = {each.lower(): each for each in names if each.isidentifier() and each[0] != "_" and each != name}
        if near := get_close_matches(name.lower(), known, n=1, cutoff=cutoff):
            return f"Did you mean {known[near[0]]}?"
    return f'Give {name} a value before this line. If it is meant as text, put it in quotes: "{name}".'


def nothing_hint(error: BaseException) -> str:
    """What to do where a value turns out to be None."""
    if isinstance(error, TypeError | AttributeError) and "NoneType" in str(error):
        return "Something here is None. If it comes from a rule or a helper, see that each branch of that has a return."
    return ""


def _names_around(error: BaseException) -> list[str]:
    """The names where the error arose. A compiled rule runs in pieces, so those of the whole rule are added."""
    frame: FrameType | None = None
    traceback = error.__traceback__
    while traceback:
        frame, traceback = traceback.tb_frame, traceback.tb_next
    if not frame:
        return []
    names, codes = [*frame.f_globals], [frame.f_code]
    for value in list(frame.f_globals.values()):
        if type(value).__module__ == "pipwise.language.rules" and hasattr(value, "function"):
            code = value.function.__code__
            codes += [code] * any(line == frame.f_lineno for _, _, line in code.co_lines())
    return names + [name for code in codes for name in (*code.co_varnames, *code.co_cellvars, *code.co_freevars)]


def syntax_hint(error: Exception, line: str, source: str) -> str:
    """What to do about a line that Python cannot read."""
    if isinstance(error, IndentationError):
        indents = "".join(each.string for each in _tokens(source) if each.type == tokenize.INDENT)
        indents += line.removesuffix(line.lstrip())
        if isinstance(error, TabError) or {*indents} == {" ", "\t"}:
            return "The file is indented with both tabs and spaces. Replace each tab with four spaces."
        return "Indent the lines under a colon by four more spaces, and line up the lines of one block."
    message, code = str(getattr(error, "msg", "")), _without_text(line)
    if any(sign in code for sign in _CURLY):
        return 'These are curly quotes, as a word processor makes them. Type straight ones (") in a plain text editor.'
    if odd := next((sign for sign in code if sign in _LOOKALIKES), None):
        return f"This sign may come from a word processor. Type {_LOOKALIKES[odd]} in its place."
    if dice := _BARE_DICE.search(code):
        return f'Dice go in quotes, as in roll("{dice[0]}").'
    if sign := next((sign for sign in _FOREIGN_SIGNS if sign in code), None):
        return f"Python writes {sign} as {_FOREIGN_SIGNS[sign]}."
    outer = [*_outside_brackets(line), "", ""]
    first, rest = outer[0], outer[1:]
    head = rest[: rest.index(":")] if ":" in rest else rest
    if (first, rest[0]) == ("else", "if"):
        return "Python writes else if as elif."
    if (first in _TESTS and "=" in head) or "'=='" in message or '"=="' in message:
        return "To compare, write ==. A single = gives a variable a value."
    is_closed = code.count("(") == code.count(")")
    if "expected ':'" in message or (first in _BLOCKS and is_closed and ":" not in rest and "=" not in rest):
        return "End this line with a colon (:)."
    if first[:1].isupper() and keyword.iskeyword(first.lower()) and rest[0] != "=":
        return f"Python writes {first} in small letters: {first.lower()}."
    return ""


def _tokens(source: str) -> Iterator[tokenize.TokenInfo]:
    """As many as Python can make of source that does not parse."""
    with suppress(tokenize.TokenError, SyntaxError, ValueError):
        yield from tokenize.generate_tokens(StringIO(source).readline)


def _without_text(line: str) -> str:
    """The line, with spaces in place of its comment and of what it has in quotes."""
    for kind, _, (_, start), (_, end), _ in _tokens(line):
        if tokenize.tok_name[kind] in _TEXT_TOKENS:
            line = line[:start] + " " * (end - start) + line[end:]
    return line


def _outside_brackets(line: str) -> Iterator[str]:
    depth = 0
    for token in _tokens(line.lstrip()):
        depth += (token.string in ("(", "[", "{")) - (token.string in (")", "]", "}"))
        if not depth:
            yield token.string
