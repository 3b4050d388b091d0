"""A campaign's log, a page at a time."""

from collections.abc import Callable

from pipwise.campaigns.titles import title_in_words
from pipwise.workbench.jobs.table.overview import PAGE, Logged, Look
from pipwise.workbench.parts.basics import box, button, field, text
from pipwise.workbench.parts.stage import StoryBox


class LogBox:
    def __init__(self, on_turn: Callable[[], None]) -> None:
        self.up_to: int | None = None
        """The entry that the page begins with. None follows the latest."""
        self._on_turn = on_turn
        self._shown: list[Logged] | None = None
        self._length = 0
        with box("line pages") as self._pages:
            self._newer = button("Newer", lambda: self._turn(self._top + PAGE))
            self._older = button("Older", lambda: self._turn(self._top - PAGE))
            self._number = field("Go to entry").on("keydown.enter", self._go)
            self._range = text("", "soft")
        self._entries = box("entries", "ol", aria_label="Entries")

    @property
    def _top(self) -> int:
        return min(self.up_to or self._length, self._length)

    def _turn(self, top: int) -> None:
        self.up_to = max(1, top) if top < self._length else None
        self._on_turn()

    def _go(self) -> None:
        if (digits := (self._number.value or "").strip().replace(",", "")).isdecimal():
            self._turn(int(digits[:18]))

    def show(self, look: Look) -> None:
        self._length = look.length
        self._pages.visible = look.length > PAGE or self._top < look.length
        self._newer.enabled, self._older.enabled = self._top < look.length, self._top > PAGE
        self._range.text = f"{self._top:,} to {max(1, self._top - PAGE + 1):,} of {look.length:,}"
        if look.log == self._shown:
            return
        self._shown = look.log
        with self._entries.clear():
            for entry in look.log:
                with box("", "li"):
                    text(f"{entry.number}. {title_in_words(entry.title)}", "", "h3")
                    text(entry.time, "soft", "time")
                    StoryBox(f"Entry {entry.number}", entry.lines, entry.sides)
            if not look.log:
                text("Everything that is done gets written here, with its dice.", "soft", "li")
