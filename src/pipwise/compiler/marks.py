"""Makes a rule tell of each call, and of each pass through a loop that pauses, for a machine that counts them."""

import ast
from collections.abc import Callable
from contextvars import ContextVar
from typing import NamedTuple

from pipwise.compiler.callees import Callees
from pipwise.compiler.scopes import OwnStatements
from pipwise.compiler.source import Source
from pipwise.compiler.syntax import expression, statements


class Mark(NamedTuple):
    """A rule, or with a `line` one of its loops."""

    rule: str
    file: str = ""
    line: int = 0
    text: str = ""
    """The head of the loop."""
    span: tuple[tuple[int, int], ...] = ()
    """The line and column at which a pass starts, and those at which it ends."""


mark_listener: ContextVar[Callable[[Mark], None]] = ContextVar("mark_listener")


def mark(*fields: object) -> bool:
    mark_listener.get()(Mark._make(fields))
    return True


def put_in_marks(source: Source, callees: Callees) -> None:
    """A pass of a `while` loop starts at its test, if that pauses."""
    tree, name = source.tree, source.rule.__name__

    class Loops(OwnStatements):
        def visit_While(self, node: ast.While | ast.For) -> ast.stmt:
            self.generic_visit(node)
            test = node.test if isinstance(node, ast.While) and callees.first_pause(node.test) else None
            if not (test or callees.first_pause(*node.body)):
                return node
            first, last = node.test if isinstance(node, ast.While) else node.body[0], node.body[-1]
            span = (first.lineno, first.col_offset), (last.end_lineno or last.lineno, last.end_col_offset or 0)
            call = _call(Mark(name, source.code.co_filename, node.lineno, _head(source, node), span))
            if test and isinstance(node, ast.While):
                node.test = expression(f"{call} and test", test, test=test)
            else:
                node.body[:0] = statements(call, node)
            return node

        visit_For = visit_While

    Loops().generic_visit(tree)
    tree.body[:0] = statements(_call(Mark(name)), tree)


def _call(found: Mark) -> str:
    return f"_mark{tuple(found)!r}"


def _head(source: Source, loop: ast.While | ast.For) -> str:
    """As it was written, as far as its first line goes."""
    last, line = loop.test if isinstance(loop, ast.While) else loop.iter, source.place(loop).text
    if last.end_lineno != loop.lineno:
        return f"{line.strip()} ..."
    written, end = line.encode(), last.end_col_offset
    return (written[:end] + written[end:].partition(b":")[0].partition(b"#")[0]).decode().strip()
