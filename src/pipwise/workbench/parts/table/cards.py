"""A campaign's sheets as cards."""

from collections.abc import Callable, Sequence
from functools import partial

from nicegui import ui

from pipwise.campaigns.titles import name_in_words
from pipwise.workbench.jobs.table.overview import Card, Field, Look
from pipwise.workbench.parts.basics import box, button, text

_ROLES = {"character": "Character", "foe": "Foe", "shared": "Shared by the table"}


def _fields(fields: Sequence[Field]) -> None:
    with box("fields", "dl"):
        for name, value, mark, items in fields:
            with box("wide" * (len(value or "") + len(mark) > 14), data_name=name):
                text(name_in_words(name), "", "dt")
                whole = "hidden" if value is None else "" if items else value
                with text(whole, "soft" * (value is None), "dd"):
                    for at, item in enumerate(items):
                        if at:
                            text(", ", "between", "span")
                        text(item, "item", "span")
                    if mark:
                        text(mark, "mark", "span")


class Cards:
    """Only what has changed is drawn again, so the focus stays where it is."""

    def __init__(
        self, on_action: Callable[[Card, str], None], on_edit: Callable[[Card], None], on_rule: Callable[[str], None]
    ) -> None:
        self._on_action, self._on_edit, self._on_rule = on_action, on_edit, on_rule
        self._root = box("sheets")
        self._drawn: dict[object, tuple[ui.element, ui.element, Sequence[Field]]] = {}

    def show(self, look: Look) -> None:
        wanted: dict[object, tuple[Callable[[], ui.element], str, Sequence[Field]]] = {}
        for card in look.cards:
            wanted[repr(card._replace(fields=[]))] = partial(self._sheet, card), card.title, card.fields
        for game, rulings in look.rulings.items():
            is_known = game not in look.missing
            wanted[game, is_known] = partial(self._rulings, game, is_known), f"Rulings of {game}", rulings
        for key in self._drawn.keys() - wanted.keys():
            self._drawn.pop(key)[0].delete()
        for at, (key, (draw, title, fields)) in enumerate(wanted.items()):
            if key in self._drawn:
                card_box, inside, shown = self._drawn[key]
            else:
                with self._root, box("card sheet", "section", aria_label=title) as card_box:
                    inside, shown = draw(), ()
                card_box.move(target_index=at)
            if shown != fields:
                with inside.clear():
                    _fields(fields) if fields else text("Nothing is on it yet.", "soft")
            self._drawn[key] = card_box, inside, fields

    def _head(self, title: str, under: str, on_edit: Callable[[], None] | None) -> ui.element:
        with box("sheet-head"):
            with box():
                text(title, "", "h2")
                text(under, "soft")
            if on_edit:
                button("Edit", on_edit).props["aria-label"] = f"Edit {title}"
        return box("sheet-body")

    def _sheet(self, card: Card) -> ui.element:
        on_edit = None if card.actions is None else partial(self._on_edit, card)
        inside = self._head(card.title, f"{_ROLES[card.role]}, {card.game}", on_edit)
        if card.actions:
            with box("line actions", role="group", aria_label=f"Actions of {card.title}"):
                for name, about in card.actions.items():
                    button(name_in_words(name).capitalize(), partial(self._on_action, card, name)).props["title"] = (
                        about
                    )
        return inside

    def _rulings(self, game: str, is_known: bool) -> ui.element:
        on_edit = partial(self._on_rule, game) if is_known else None
        return self._head(f"Rulings of {game}", "Where the published rules are silent", on_edit)
