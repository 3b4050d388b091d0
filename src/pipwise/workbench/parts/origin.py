"""The note that settings are only being looked at, with the way back to the user's own."""

from collections.abc import Callable

from nicegui import ui

from pipwise.workbench.parts.basics import box, button, text
from pipwise.workbench.visit import Visit

_WHENCE = {
    "balance": ("These are the settings of one cell. Your own are as you left them.", "Back to Balance"),
    "understand": ("These are the settings of one finding. Your own are as you left them.", "Back to the review"),
}


def origin_note(visit: Visit, mark: Callable[[], None]) -> ui.element:
    """`mark` brings the address up to date."""

    def adopt() -> None:
        visit.origin, note.visible = None, False
        mark()

    with box("origin line") as note:
        if (origin := visit.origin) and origin[0] in _WHENCE:
            words, label = _WHENCE[origin[0]]
            text(words, "", "span")
            button(label, lambda: visit.go(*origin), primary=True, icon="arrow_back")
            button("Keep these settings", adopt)
    note.visible = bool(note.default_slot.children)
    return note
