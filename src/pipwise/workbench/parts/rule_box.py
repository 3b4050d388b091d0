"""The box that names the rule or the dice, and the menu of dialects that goes with dice."""

from collections.abc import Callable

from nicegui import ui
from nicegui.events import GenericEventArguments

from pipwise.api.loader import is_notation
from pipwise.dice.notation.dialects import DIALECTS
from pipwise.workbench.parts.basics import field, menu

_NEXT = "(e) => afterPress(() => emit(e.relatedTarget?.getAttribute('aria-label') ?? ''))"
_DIALECTS = {"": "the usual way", **{name: dialect.title for name, dialect in DIALECTS.items()}}


class RuleBox:
    """Its text counts on Enter, or once the box is left. `on_rule` is given the text, and whether it was Enter."""

    def __init__(self, label: str, rule: str, on_rule: Callable[[str, bool], None]) -> None:
        self.next = ""
        """The label of the box that the user left this one for."""
        self.box = field(label, rule).classes("rule-box")

        def leave(event: GenericEventArguments) -> None:
            self.next = str(event.args)
            on_rule(self.rule, False)
            self.next = ""

        self.box.on("keydown.enter", lambda: on_rule(self.rule, True))
        self.box.on("focusout", leave, js_handler=_NEXT)  # Quasar's own blur can come after the click that caused it.

    @property
    def rule(self) -> str:
        return str(self.box.value or "").strip()


def dialect_menu(rule: str, dialect: str, on_change: Callable[[str], None]) -> ui.select:
    made = menu("Dialect", _DIALECTS, dialect, on_change)
    made.props["title"] = "Tools read some notation in different ways. Pick the one that you play with."
    made.visible = bool(dialect) or is_notation(rule)
    return made
