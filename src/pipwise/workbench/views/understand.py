"""Understand: best play as a map, as tables and as a card, the review, and the pace."""

from collections.abc import Callable, Mapping
from functools import partial

from nicegui import ui

from pipwise.language.seats import MOST_SIDES
from pipwise.strategy.cards import MOST_LINES
from pipwise.workbench.jobs.pace import Paced, paced
from pipwise.workbench.jobs.review import KINDS, Reviewed, reviewed
from pipwise.workbench.jobs.strategy import Looking, Map, Printed, Sheet, printed_card, strategy_map, strategy_sheet
from pipwise.workbench.parts.basics import box, button, download, field, menu, note_lines, segments, text
from pipwise.workbench.parts.figures import ChartBox
from pipwise.workbench.parts.insights import show_card, show_lead, show_review, show_tables
from pipwise.workbench.parts.key import show_key
from pipwise.workbench.parts.pace import show_pace
from pipwise.workbench.parts.panel import RulePanel
from pipwise.workbench.visit import Visit

_PARTS = {"map": "Map", "table": "Table", "card": "Card", "review": "Review", "pace": "Pace"}
_ABOUT = {
    "map": "Which option is best, and where.",
    "table": "What each option is worth, in each situation.",
    "card": "Best play, or good play, in a few lines that a person can remember.",
    "review": "What may be wrong with the rule, and how its choices measure up.",
    "pace": "How long a play takes, and how tense it is.",
}
_AXES = {"across": "Across", "down": "Up and down", "panels": "A map for each"}
_LISTS = {
    "part": _PARTS,
    "lines": {"": "automatic"} | {str(count): str(count) for count in range(1, MOST_LINES + 1)},
    "side": {str(side): f"side {side}" for side in range(MOST_SIDES)},
    "only": {"": "everything", **KINDS},
    "budget": {"": "the usual time", "60": "a minute", "300": "five minutes", "1200": "twenty minutes"},
    "rows": {"all": "Every row"},
}
"""What the address may say, where it is not free text."""
_KEYS = {
    "map": ("choice", "where", *_AXES),
    "table": ("choice", "where", "rows"),
    "card": ("lines", "side"),
    "review": ("only", "budget"),
    "pace": ("round", "budget"),
}


class _Menu:
    """A menu that a result fills in. It is never drawn again, and so keeps the focus."""

    def __init__(self, label: str, on_change: Callable[[str], None]) -> None:
        self._is_filling = False
        self._select = menu(label, {}, "", lambda value: None if self._is_filling else on_change(value))
        self._select.visible = False

    def fill(self, options: Mapping[str, str], value: str) -> None:
        """It is hidden while there is nothing to pick from."""
        self._is_filling = True
        self._select.set_options(dict(options), value=value)
        self._select.visible = len(options) > 1
        self._is_filling = False


class Understand:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._state = {key: value for key, value in visit.query.items() if value in _LISTS.get(key, [value])}
        self._part = visit.kept["part"] = self._state.get("part", visit.kept.get("part", "map"))
        self._menus: dict[str, _Menu] = {}
        self._axes: list[str] = []
        self._panel = RulePanel(visit, self._work, self._query)
        with self._panel.main, box("card understand"):
            with box("line"):
                segments("Part", _PARTS, self._part, self._move)
                self._about = text("", "soft")
            self._tools = box("line tools")
            self._pane = self._panel.pane()
        self._lay_out()

    def _get(self, key: str) -> str:
        return self._state.get(key, "")

    def _query(self) -> dict[str, str]:
        return {"part": self._part} | {key: value for key in _KEYS[self._part] if (value := self._get(key))}

    def _move(self, part: str) -> None:
        self._part = self._visit.kept["part"] = part
        self._pane.drop()
        self._lay_out()
        self._change()

    def _set(self, key: str, value: str) -> None:
        self._change(**{key: value})

    def _change(self, **changes: str) -> None:
        self._state |= changes
        self._panel.mark()
        self._work()

    def _lay_out(self) -> None:
        """The tools stand outside the pane, so that a bad filter can be put right."""
        self._about.text = _ABOUT[self._part]
        self._menus.clear()
        with self._pane.body.clear():
            self._top = box("stack")
            self._chart = ChartBox(bare=True)
            self._rest = box("stack")
        with self._tools.clear():
            for key in _KEYS[self._part]:
                self._tool(key)

    def _tool(self, key: str) -> None:
        if key in _AXES:
            self._menus[key] = _Menu(_AXES[key], partial(self._turn, key))
        elif key in ("choice", "side"):
            self._menus[key] = _Menu("Choice" if key == "choice" else "Card for", partial(self._pick, key))
        elif key == "round":
            self._menus[key] = _Menu("A round is", partial(self._set, key))
            self._offer_rounds({})
        elif key == "where":
            self._filter = field("Filter", self._get(key)).props("debounce=600")
            self._filter.classes("filter").on_value_change(lambda event: self._set(key, event.value.strip()))
        elif key == "rows":
            ui.switch("Every row", value=bool(self._get(key)), on_change=lambda e: self._set(key, "all" * e.value))
        else:
            label = {"lines": "Most lines", "only": "Look for", "budget": "Take up to"}[key]
            menu(label, _LISTS[key], self._get(key), partial(self._set, key))

    def _pick(self, key: str, value: str) -> None:
        self._change(**{key: value}, **dict.fromkeys(_AXES, ""))

    def _turn(self, key: str, name: str) -> None:
        """Put a variable on an axis. If it was on another, the two change places."""
        axes = dict.fromkeys(_AXES, "") | dict(zip(_AXES, self._axes, strict=False))
        axes = {each: axes[key] if name and held == name else held for each, held in axes.items()} | {key: name}
        self._change(**(axes if axes["across"] or key != "across" else dict.fromkeys(_AXES, "")))

    def _work(self, wants_csv: bool = False) -> None:
        topic, get, ask = self._visit.topic, self._get, self._pane.ask
        looking = Looking(get("choice"), get("where"), bool(get("rows")))
        lines, side, budget = (int(get(key)) if get(key) else None for key in ("lines", "side", "budget"))
        if self._part == "map":
            ask(self._show_map, strategy_map, topic, looking, [get(key) for key in _AXES])
        elif self._part == "table":
            ask(self._show_sheet, strategy_sheet, topic, looking, wants_csv)
        elif self._part == "card":
            ask(self._show_card, printed_card, topic, lines, side)
        elif self._part == "pace":
            ask(self._show_pace, paced, topic, get("round"), budget)
        else:
            ask(self._show_review, reviewed, topic, get("only"), budget)

    def _show_situations(self, found: Map | Sheet) -> None:
        with self._top.clear():
            show_lead(self._visit, found.lead)
        self._filter.visible = bool(found.variables or self._get("where"))
        if found.variables:
            self._filter.props["title"] = (
                f"Conditions on {', '.join(found.variables.values())}, with =, !=, <, <=, > or >="
            )
            self._filter.props["placeholder"] = f"such as {found.example}" * bool(found.example)

    def _show_map(self, found: Map) -> None:
        self._show_situations(found)
        self._axes = found.axes
        self._menus["choice"].fill(found.choices, found.choice)
        for at, key in enumerate(_AXES):
            names = found.variables if at < len(found.variables) and at <= len(found.axes) else {}
            self._menus[key].fill({"": "nothing" if at else "automatic", **names}, [*found.axes, "", "", ""][at])
        self._chart.show(found.picture)
        with self._rest.clear(), box("line"):
            if found.picture:
                self._chart.save_buttons()

    def _show_sheet(self, found: Sheet) -> None:
        if found.csv:
            download(found.csv, f"{self._visit.topic.rule}-strategy.csv")
        self._show_situations(found)
        several = found.choices if len(found.choices) > 1 else {}
        self._menus["choice"].fill({"": "every choice", **several}, found.choice if several else "")
        with self._rest.clear():
            if found.tables:
                show_tables(found)
                show_key(*found.key)
                with box("line"):
                    button("CSV", lambda: self._work(wants_csv=True), icon="download")

    def _show_card(self, found: Printed) -> None:
        self._menus["side"].fill({key: _LISTS["side"][key] for key in map(str, found.sides)}, str(found.side))
        with self._top.clear():
            if found.lead.nothing:
                return show_lead(self._visit, found.lead)
            show_card(found)
            show_key("Key", found.key)
            note_lines(found.lead.notes)
            with box("line under-card"):
                button("Print", lambda: ui.run_javascript("print()"), primary=True, icon="print")
                for label, ending in (("Web page", "html"), ("Markdown", "md")):
                    name = f"{self._visit.topic.rule}-card.{ending}"
                    button(label, partial(download, found.files[ending], name), icon="download")

    def _show_review(self, found: Reviewed) -> None:
        with self._top.clear():
            show_lead(self._visit, found.lead)
            show_review(self._visit, found)
            if found.ran_out_of_time:
                text("To finish these, give the review more time, or look for one thing alone.", "soft")

    def _offer_rounds(self, rounds: Mapping[str, str]) -> None:
        """The one that is picked stays on offer, so that a wrong one can be put right."""
        picked = self._get("round")
        self._menus["round"].fill({"": "automatic"} | ({picked: picked} if picked else {}) | dict(rounds), picked)

    def _show_pace(self, found: Paced) -> None:
        self._offer_rounds(found.rounds)
        with self._top.clear():
            show_lead(self._visit, found.lead)
            show_pace(found)
