"""Sliders, switches and boxes for parameters."""

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from json import dumps
from typing import Any

from nicegui import ui
from nicegui.events import GenericEventArguments

from pipwise.errors import PipwiseError
from pipwise.language.params import REQUIRED, Param, Parameter
from pipwise.language.values import Typed, read_value, show_value
from pipwise.workbench.jobs.controls import Control
from pipwise.workbench.parts.basics import box, field, text
from pipwise.workbench.parts.records import RecordList, rows_in

Change = Callable[[str, str], None]
"""Is given a control's name and its new text."""

_TYPING = 250
"""Milliseconds without a key, after which typed text counts."""
_MARKS = {
    "ruling": "The published rules are silent here, so this is a decision of the model's.",
    "placeholder": "The published rules give no number here, so this one is made up.",
}


class Form:
    """Controls, and the `values` of those that are not at their defaults."""

    def __init__(
        self,
        controls: Iterable[Control],
        values: Mapping[str, str] | None = None,
        on_change: Callable[[], None] | None = None,
    ) -> None:
        """With `on_change`, typed text counts after a pause; without it, at once."""
        self.values = dict(values or {})
        self._on_change = on_change
        self._defaults: dict[str, str | None] = {}
        with box("controls"):
            for control in controls:
                self._defaults[control.name] = control.default
                _draw(control, self.values.get(control.name, control.default), self._set, _TYPING * bool(on_change))

    def _set(self, name: str, value: str) -> None:
        before = dict(self.values)
        self.values[name] = value
        if value == self._defaults[name] or (not value and self._defaults[name] is None):
            del self.values[name]
        if self._on_change and self.values != before:
            self._on_change()


def _draw(control: Control, value: str | None, change: Change, pause: int) -> None:
    name = control.name
    with box(f"control {control.kind}", data_name=name):
        with box("label"):
            text(name.replace("_", " "), "name", "span")
            if control.mark:
                text(control.mark, "mark", "span").props["title"] = _MARKS[control.mark]
        made: ui.element
        if control.kind == "switch":
            is_on = str(value).lower() in ("true", "yes", "on", "1")
            made = ui.switch(value=is_on, on_change=lambda event: change(name, str(event.value).lower())).props("dense")
        elif control.kind == "choice":
            options = list(dict.fromkeys([*control.choices, *filter(None, [value])]))
            made = ui.select(options, value=value or None, on_change=lambda event: change(name, event.value or ""))
            made.props("outlined dense options-dense")
        elif control.kind == "choices":
            made = ui.select(list(control.choices), multiple=True).props("outlined dense options-dense")
            made.on_value_change(
                lambda event: change(name, dumps(event.value) if event.value else control.default or "")
            )
        elif control.kind == "counts" and (counts := _counts_in(control, value or "")) is not None:
            made = _count_boxes(control, counts, change, pause)
        elif control.kind == "records" and (rows := rows_in(control, value or "")) is not None:
            made = RecordList(control, rows, partial(change, name), pause).root
        else:
            made = typed = ui.input(value=value or "", on_change=lambda event: change(name, event.value.strip()))
            typed.props(f"outlined dense spellcheck=false debounce={pause}")
            if control.slider:
                _slider(name, control.slider, typed)
        made.props["aria-label"] = name.replace("_", " ")
        if about := control.help or control.takes.capitalize() * (control.kind == "text"):
            text(about, "help").props["title"] = f"It takes {control.takes}."


def _counts_in(control: Control, value: str) -> dict[str, Any] | None:
    """None if the boxes could not show all of it."""
    with suppress(PipwiseError):
        counts: dict[str, Any] = read_value(Parameter(control.name, REQUIRED, dict[str, Any], Param()), Typed(value))
        return counts if counts.keys() <= set(control.names) else None
    return None


def _count_boxes(control: Control, counts: Mapping[str, Any], change: Change, pause: int) -> ui.element:
    """A box for each name. One that is empty is left out of the mapping."""
    boxes: dict[str, ui.input] = {}

    def changed() -> None:
        typed = {name: text for name, each in boxes.items() if (text := (each.value or "").strip())}
        whole = {name: int(text) for name, text in typed.items() if text.isdecimal() and len(text) < 16}
        change(control.name, show_value(typed | whole))

    with box("boxes", role="group") as made:
        for name in control.names:
            boxes[name] = field(name, show_value(counts.get(name, ""))).props(f"inputmode=decimal debounce={pause}")
            boxes[name].on_value_change(changed)
    return made


def _slider(name: str, ends: tuple[float, float, float], typed: ui.input) -> None:
    """The box holds the value, which may lie beyond the slider's ends, and the two follow each other."""
    low, high, step = ends
    slider = box("slider", "input", type="range", min=low, max=high, step=step)
    slider.props["aria-label"] = f"{name.replace('_', ' ')} slider"
    slid: list[str] = []

    def follow() -> None:
        if [typed.value] != slid:  # Moving the slider under the hand that drags it would make it jump.
            slid.clear()
            with suppress(ValueError):
                if math.isfinite(number := float(typed.value or "")):
                    slider.client.run_javascript(
                        f"{{ const e = getHtmlElement({slider.id}); if (e) e.value = {number} }}"
                    )

    def slide(event: GenericEventArguments) -> None:
        slid[:] = [str(event.args)]
        typed.value = slid[0]

    slider.on("input", slide, js_handler="(e) => emit(e.target.value)", throttle=0.03)
    typed.on_value_change(follow)
    slider.props["defaultValue"] = typed.value
