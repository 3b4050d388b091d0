"""The card with Balance's result. It is dimmed, and gives no download, while it does not answer the form."""

from collections.abc import Callable

from pipwise.workbench.jobs.cells import Swept
from pipwise.workbench.jobs.worth import Weighed
from pipwise.workbench.parts.basics import box, note_lines
from pipwise.workbench.parts.desk import Asked, Solved
from pipwise.workbench.parts.sweep import SweptBox
from pipwise.workbench.parts.worth import WeighedBox
from pipwise.workbench.visit import Visit
from pipwise.worths.levers import Lever


class Outcome:
    def __init__(self, visit: Visit, is_current: Callable[[], bool], offer_lever: Callable[[Lever], None]) -> None:
        self._said: tuple[list[str], bool] = ([], False)
        with box("card outcome") as self._card:
            self._banner = box("stack", role="status")
            with box("stack figures") as self._figures:
                self._swept = SweptBox(visit, is_current, offer_lever)
                self._weighed = WeighedBox(visit, is_current)

    def show(self, found: Swept | Weighed | None, is_running: bool) -> None:
        self._swept.root.visible = isinstance(found, Swept) and bool(found.done)
        self._weighed.root.visible = isinstance(found, Weighed)
        self._card.visible = self._swept.root.visible or self._weighed.root.visible
        if isinstance(found, Swept):
            self._swept.show(found, is_running)
        elif found:
            self._weighed.show(found)

    def compare(
        self,
        solved: Solved | None,
        asked: Asked,
        is_running: bool,
        start_words: str,
        offer_sampling: Callable[[], None],
    ) -> None:
        """Say what keeps the result from being the answer to what is `asked`."""
        banners = []
        if solved and solved.asked.order != asked.order:
            banners.append(f"These figures are for earlier settings. Press {start_words} for new ones.")
        elif solved and solved.asked != asked:
            banners.append(f"A file has changed since these figures were solved. Press {start_words} for new ones.")
        self._figures.classes(**{"add" if banners else "remove": "outdated"})
        for each in (self._swept, self._weighed):
            each.saves.allow(not (banners or is_running))
        swept = solved.found if solved and isinstance(solved.found, Swept) else None
        may_sample = bool(swept and swept.may_be_sampled and not banners)
        if swept and not swept.is_whole and not is_running:
            when = f"after {swept.tally}" if swept.done < swept.size else "before the nearest cells had all their plays"
            banners.append(f"Partial: this was stopped {when}.")
        if (banners, may_sample) != self._said:  # A click on a button that is being replaced would be lost.
            self._said = banners, may_sample
            with self._banner.clear():
                note_lines(banners)
                if may_sample:
                    offer_sampling()
