"""What the command line and the workbench need of a campaign, beyond its public methods."""

from collections.abc import Callable
from typing import Any

from pipwise.campaigns.campaign import Campaign, Edit
from pipwise.campaigns.cast import Cast
from pipwise.campaigns.games import Shelf
from pipwise.campaigns.orders import Request
from pipwise.campaigns.present import Present
from pipwise.campaigns.records import Entry, Seating
from pipwise.campaigns.store import Store
from pipwise.campaigns.turn import Turn, broken_off, to_resume


class OpenCampaign(Campaign):
    check: Callable[[Cast], None] | None = None
    """Is shown the sheets within each change by hand, and may refuse it."""

    def _edit(self, change: Callable[[Cast], Edit]) -> Entry:
        def checked(cast: Cast) -> Edit:
            if self.check:
                self.check(cast)
            return change(cast)

        return super()._edit(checked)

    @property
    def store(self) -> Store:
        return self._store

    @property
    def shelf(self) -> Shelf:
        """The games that it may use."""
        return self._shelf

    def cast(self) -> Cast:
        return self._cast()

    def seating_before(self, request: Request) -> Seating | None:
        """That of the broken-off action that a request would go on with."""
        with self._store.reading() as book:
            present = Present(self._shelf, book)
            resumed = to_resume(self._shelf, present, request, broken_off(book), self._store.name)
        return present.seating_of(resumed) if resumed else None

    def turn(self, request: Request, *given: Any, **named: Any) -> Turn:
        """An action that is ready to be played. The arguments are those of `Turn`, from its request on."""
        return Turn(self._store, self._shelf, request, *given, **named)
