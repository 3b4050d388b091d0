"""Small elements. Each takes users' text as text, so no view needs markup."""

import re
from collections.abc import Callable, Mapping, Sequence
from secrets import token_hex
from typing import Any

from nicegui import app, ui
from nicegui.elements.mixins.text_element import TextElement
from starlette.responses import Response

from pipwise.workbench.hints import for_page
from pipwise.workbench.visit import Visit
from pipwise.workbench.worker import Problem

_MOST_BY_SOCKET = 1 << 20
_LONGEST_NAME, _ENDING = 120, 20
_PLAIN_CLICK = "(e) => { if (!(e.ctrlKey || e.metaKey || e.shiftKey)) { e.preventDefault(); emit(); } }"
_ONE_CLICK = "(e) => { if (e.detail > 1 && e.target.closest('button')) { e.stopPropagation(); e.preventDefault(); } }"
_SIGNS = {">=": "at least", "<=": "at most", "!=": "not", "==": "=", ">": "over", "<": "under", "*": "times"}


def box(classes: str = "", tag: str = "div", **attributes: Any) -> ui.element:
    """An element to put others in. `aria_label` is the attribute aria-label."""
    element = ui.element(tag).classes(classes)
    element.props.update({name.replace("_", "-"): value for name, value in attributes.items()})
    return element


def text(content: str, classes: str = "", tag: str = "p") -> TextElement:
    return TextElement(tag=tag, text=content).classes(classes)


def headline(lines: Sequence[str]) -> None:
    """A title, and the settings under it."""
    text(lines[0], "", "h1")
    for line in lines[1:]:
        text(line, "soft")


def button(label: str, on_click: Callable[[], Any], *, primary: bool = False, icon: str | None = None) -> ui.button:
    made = ui.button(label, on_click=lambda: on_click(), icon=icon, color="primary" if primary else None)
    return made.props("unelevated no-caps").classes("" if primary else "plain")


def single_clicks(element: ui.element) -> ui.element:
    """The second half of a double click presses no button in here, whichever has come under the pointer by then."""
    return element.on("click.capture", js_handler=_ONE_CLICK)


def link(
    visit: Visit, label: str, view: str, query: Callable[[], Mapping[str, str]] | None = None, *, looks: bool = False
) -> TextElement:
    """A link to a view that keeps the visit. `query` is asked when the link is followed.

    If it only `looks`, its settings do not become the user's own.
    """
    move = visit.look if looks else visit.go
    made = text(label, "", "a")

    def point() -> None:
        """A link that is opened in a new tab takes the present settings along."""
        made.props["href"] = visit.address(view, query() if query else None)

    point()
    made.on("pointerenter", point, args=[]).on("focus", point, args=[])
    return made.on("click", lambda: move(view, query() if query else {}), js_handler=_PLAIN_CLICK)


def field(label: str, value: str = "", *, placeholder: str | None = None) -> ui.input:
    return ui.input(label, value=value, placeholder=placeholder).props("outlined dense stack-label spellcheck=false")


def menu(label: str, options: Mapping[str, str], value: str, on_change: Callable[[str], Any]) -> ui.select:
    """`options` maps each value to its words."""
    made = ui.select({value: value, **options} if value not in options else dict(options), label=label, value=value)
    return made.on_value_change(lambda event: on_change(event.value)).props("outlined dense options-dense stack-label")


def segments(label: str, options: Mapping[str, str], value: str, on_change: Callable[[str], Any]) -> ui.toggle:
    """A row of buttons, of which one is down."""
    made = ui.toggle(dict(options), value=value if value in options else next(iter(options)))
    made.props.update({"role": "group", "aria-label": label})
    return made.on_value_change(lambda event: on_change(event.value)).props("unelevated no-caps").classes("segments")


def problem_box(problem: Problem) -> ui.element:
    with box("problem", role="alert") as made:
        text(problem.message, "message")
        if problem.details:
            text(problem.details, "", "pre")
        if problem.hint:
            text(problem.hint, "hint")
    return made


def note_lines(notes: Sequence[str]) -> None:
    for note in notes:
        text(for_page(note), "note")


def download(content: str | bytes, name: str) -> None:
    """Give the browser a file. A CSV gets the mark that tells a spreadsheet its encoding."""
    if isinstance(content, str):
        content = content.encode("utf-8-sig" if name.endswith(".csv") else "utf-8", errors="backslashreplace")
    if len(content) <= _MOST_BY_SOCKET:
        ui.download.content(content, file_name(name))
        return

    @app.get(path := f"/download/{token_hex()}")
    async def fetch_once() -> Response:
        app.remove_route(path)
        return Response(content, media_type="application/octet-stream")

    ui.download.from_url(path, file_name(name))


def file_name(words: str) -> str:
    """Words as the name of a file on any system."""
    spelt = re.sub("|".join(map(re.escape, _SIGNS)), lambda sign: f" {_SIGNS[sign[0]]} ", words)
    name = re.sub(r"[^\w.+=!]+", "-", spelt).replace("-=-", "=").replace("-.", ".").strip("-.")
    if len(data := name.encode()) <= _LONGEST_NAME:
        return name
    start, end = data[: _LONGEST_NAME - _ENDING - 1], data[-_ENDING:]  # These name the rule, and the kind of file.
    return (start + b"-" + end).decode(errors="ignore")
