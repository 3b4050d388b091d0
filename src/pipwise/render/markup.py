"""HTML that is built so that text stays text."""

from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from html import escape

from pipwise.render.layout import one_line

_EMPTY = {"input", "link", "meta"}


class Markup(str):
    """HTML. Any other string is text."""

    __slots__ = ()


Content = str | Iterable["Content"] | None


def markup(*content: Content) -> Markup:
    """The parts in a row. None stands for nothing."""
    return Markup("".join(map(_written, content)))


def _written(content: Content) -> str:
    if isinstance(content, Markup):
        return content
    if isinstance(content, str):
        return "\n".join(escape(one_line(line)) for line in content.split("\n"))
    return markup(*content or ())


def tag(name: str, /, *content: Content, **attributes: object) -> Markup:
    """`name` may end in classes, as in "p.note". `aria_label` is the attribute aria-label, and None leaves one out."""
    name, *classes = name.split(".")
    given = {"class": " ".join(classes) or None} | {key.replace("_", "-"): each for key, each in attributes.items()}
    written = "".join(f' {key}="{_written(str(value))}"' for key, value in given.items() if value is not None)
    return Markup(f"<{name}{written}>" + ("" if name in _EMPTY else f"{markup(*content)}</{name}>"))


def script_hash(script: str) -> str:
    """How a content security policy names a script that stands in a page."""
    return f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'"
