"""The control for a list of records, such as a party: a group of boxes for each, and buttons to add and remove one."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from nicegui import ui

from pipwise.language.values import show_value
from pipwise.workbench.jobs.controls import Control
from pipwise.workbench.parts.basics import box, button, field, text

Row = dict[str, Any]

_TRUTHS = ("true", "false")
_FOCUS = "setTimeout(() => getHtmlElement({})?.querySelector('input, button')?.focus(), 50)"


def rows_in(control: Control, value: str) -> list[Row] | None:
    """None if the boxes could not show all of it."""
    names = [each.name for each in control.fields]
    with suppress(ValueError, RecursionError):
        if isinstance(rows := [] if value in ("", "none") else json.loads(value), list):
            rows = [
                dict(zip(names, row, strict=False)) if isinstance(row, list) and len(row) <= len(names) else row
                for row in rows
            ]
            return rows if all(isinstance(row, dict) and row.keys() <= set(names) for row in rows) else None
    return None


class RecordList:
    """An empty box leaves its field to the default. A new record starts as a copy of the last."""

    def __init__(self, control: Control, rows: list[Row], change: Callable[[str], None], pause: int) -> None:
        self._control, self._rows, self._change, self._pause = control, rows, change, pause
        self._words = control.name.replace("_", " ")
        with box("stack", role="group") as self.root:
            self._list = box("stack")
            with box("line") as self._foot:
                button("Add one", self._add, icon="add").props["aria-label"] = f"Add to {self._words}"
        self._draw()

    def _draw(self) -> None:
        with self._list.clear():
            for at, row in enumerate(self._rows):
                with box("record", role="group", aria_label=f"{self._words} {at + 1}"):
                    with box("boxes"):
                        for each in self._control.fields:
                            self._box(row, each)
                    remove = button("", partial(self._remove, row), icon="close")
                    remove.props.update({"aria-label": "Remove", "title": "Remove"})
            if not self._rows:
                text("There are none.", "soft")

    def _box(self, row: Row, control: Control) -> None:
        label, now = control.name.replace("_", " "), show_value(row[control.name]) if control.name in row else ""
        made: ui.input | ui.select
        if options := _TRUTHS if control.kind == "switch" else control.choices:
            unset = {"": "default"} if control.default is not None else {}
            words = unset | {each: each for each in filter(None, (*options, now))}
            made = ui.select(words, label=label, value=now if now in words else None)
            made.props("outlined dense options-dense stack-label")
        else:
            made = field(label, now, placeholder=control.default).props(f"debounce={self._pause}")
        made.classes("wide" * (control.takes == "text"))
        made.props["title"] = f"{control.help}. " * bool(control.help) + f"It takes {control.takes}."
        made.on_value_change(lambda event: self._set(row, control, (event.value or "").strip()))

    def _set(self, row: Row, control: Control, typed: str) -> None:
        row[control.name] = typed
        if not typed:
            del row[control.name]
        elif control.takes != "text":
            with suppress(ValueError, RecursionError):
                row[control.name] = json.loads(typed, parse_constant=str)
        self._tell()

    def _add(self) -> None:
        self._rows.append(dict(self._rows[-1]) if self._rows else {})
        self._redraw()
        self.root.client.run_javascript(_FOCUS.format(self._list.default_slot.children[-1].id))

    def _remove(self, row: Row) -> None:
        self._rows[:] = [each for each in self._rows if each is not row]
        with self.root:  # The button that was pressed is about to go.
            self._redraw()
            self.root.client.run_javascript(_FOCUS.format(self._foot.id))

    def _redraw(self) -> None:
        self._draw()
        self._tell()

    def _tell(self) -> None:
        is_unset = not self._rows and self._control.default == "none"
        self._change("none" if is_unset else show_value(self._rows) or "[]")
