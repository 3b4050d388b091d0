"""Shows how each column of a roster was read, with a menu to change that."""

from collections.abc import Callable, Mapping
from functools import partial

from pipwise.rosters.uses import Uses
from pipwise.workbench.parts.basics import box, button, menu, text


class ColumnsBox:
    """`assign` gets what each of some headings is to give, or None to forget all that the user has said."""

    def __init__(self, assign: Callable[[Mapping[str, str] | None], None]) -> None:
        self._assign = assign
        self._uses = Uses([], {})
        with box("columns", "details") as self.root:
            text("What each column gives", "", "summary")
            self._menus = box("uses")
        with box("line") as self.forget:
            button("Forget my answers about columns", lambda: assign(None))

    def show(self, uses: Uses, opens: bool) -> None:
        self.root.visible = bool(uses.columns)
        if opens:
            self.root.props["open"] = True
        self._uses = uses
        with self._menus.clear():
            for use in uses.columns:
                with box():
                    menu(use.heading, {"": "leave it out", **uses.options}, use.gives, partial(self._pick, use.heading))
                    text(", ".join(use.examples)[:80] or "empty", "soft small")

    def _pick(self, heading: str, gives: str) -> None:
        """Any column that gave the same before is now left out."""
        others = {use.heading: "" for use in self._uses.columns if gives and use.gives == gives}
        self._assign(others | {heading: gives})
