"""Understand: best play as a map, as tables and as a card, the grade of a policy, the review, and the pace."""

from collections.abc import Callable, Mapping
from functools import partial

from nicegui import ui

from pipwise.api.oversights import doubts_apart
from pipwise.language.seats import MOST_SIDES
from pipwise.strategy.cards import MOST_LINES
from pipwise.workbench.hints import for_page
from pipwise.workbench.jobs.grades import Graded, graded
from pipwise.workbench.jobs.pace import Paced, paced
from pipwise.workbench.jobs.review import KINDS, Reviewed, reviewed
from pipwise.workbench.jobs.spreadsheets import joined_csv
from pipwise.workbench.jobs.strategy import (
    Looking,
    Map,
    Printed,
    Sheet,
    printed_card,
    strategy_csv,
    strategy_map,
    strategy_sheet,
)
from pipwise.workbench.parts.basics import box, button, download, field, menu, note_lines, text
from pipwise.workbench.parts.downloads import Downloads
from pipwise.workbench.parts.figures import ChartBox
from pipwise.workbench.parts.guide import guide, parts_by_question
from pipwise.workbench.parts.insights import show_card, show_grade, show_lead, show_review, show_tables
from pipwise.workbench.parts.key import show_key
from pipwise.workbench.parts.pace import show_pace
from pipwise.workbench.parts.panel import RulePanel
from pipwise.workbench.visit import Visit

_QUESTIONS = {
    "How should it be played?": {"map": "Map", "table": "Table", "card": "Card"},
    "How good is my policy?": {"grade": "Grade"},
    "What is wrong? Is it skill or luck?": {"review": "Review"},
    "How long does it take?": {"pace": "Pace"},
}
_PARTS = {
    "map": "Which option is best, and where.",
    "table": "What each option is worth, in each situation.",
    "card": "Best play, or good play, in a few lines that a person can remember.",
    "grade": "What a rule of thumb gives up beside best play, and its costliest mistakes.",
    "review": "What may be wrong with the rule, and how its choices measure up.",
    "pace": "How long a play takes, and how tense it is.",
}
_OWN_POLICY = (
    "To grade your own, add a function such as def careful(prompt, options) to the rule's file, and have it return"
    " one of the options. It is then offered here."
)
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
    "grade": ("side", "rows"),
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
        self._part = self._state.get("part", "map")
        self._menus: dict[str, _Menu] = {}
        self._axes: list[str] = []
        self._panel = RulePanel(visit, self._work, self._query, on_rule=self._forget)
        with self._panel.main:
            parts_by_question(_QUESTIONS, self._part, self._move)
            with box("card understand"):
                self._about = text("", "soft")
                self._tools = box("line tools")
                self._pane = self._panel.pane()
            self._saving = self._panel.pane()
            self._saving.root.classes("sent")
            guide(visit, "More to ask about this rule")
        self._downloads = Downloads(visit, self._panel, self._pane)
        self._lay_out()

    def _forget(self) -> None:
        """Another rule is on its way, which has choices and variables of its own."""
        self._state = {key: value for key, value in self._state.items() if key in _LISTS}
        self._pane.start_over()
        self._saving.drop()
        if "where" in _KEYS[self._part]:
            self._filter.value = ""

    def _get(self, key: str) -> str:
        return self._state.get(key, "")

    def _query(self) -> dict[str, str]:
        return {"part": self._part} | {key: value for key in _KEYS[self._part] if (value := self._get(key))}

    def _move(self, part: str) -> None:
        self._part = part
        self._pane.drop()
        self._lay_out()
        self._change()

    def _set(self, key: str, value: str) -> None:
        self._change(**{key: value})

    def _change(self, **changes: str) -> None:
        self._state |= changes
        self._panel.mark()
        if self._panel.about:
            self._work()

    def _lay_out(self) -> None:
        """The tools stand outside the pane, so that a bad filter can be put right."""
        self._about.text = _PARTS[self._part]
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
            self._menus[key] = _Menu(
                "Choice" if key == "choice" else f"{self._part.capitalize()} for", partial(self._pick, key)
            )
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

    @property
    def _looking(self) -> Looking:
        return Looking(self._get("choice"), self._get("where"), bool(self._get("rows")))

    def _work(self) -> None:
        topic, get, ask = self._visit.topic, self._get, self._pane.recall
        lines, side, budget = (int(get(key)) if get(key) else None for key in ("lines", "side", "budget"))
        if self._saving.is_busy and self._part == "table":
            self._save_sheet()
        else:
            self._saving.drop()
        self._tools.visible = self._part != "grade" or any(topic.policies)
        if self._part == "map":
            ask(self._show_map, strategy_map, topic, self._looking, [get(key) for key in _AXES])
        elif self._part == "table":
            ask(self._show_sheet, strategy_sheet, topic, self._looking)
        elif self._part == "card":
            ask(self._show_card, printed_card, topic, lines, side)
        elif self._part == "grade" and not any(topic.policies):
            self._pane.put(self._offer_policies)
        elif self._part == "grade":
            ask(self._show_grade, graded, topic, side, bool(get("rows")))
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
                self._downloads.images(self._chart, "map")

    def _show_sheet(self, found: Sheet) -> None:
        self._show_situations(found)
        several = found.choices if len(found.choices) > 1 else {}
        self._menus["choice"].fill({"": "every choice", **several}, found.choice if several else "")
        with self._rest.clear():
            if found.tables:
                show_tables(found)
                show_key(*found.key)
                with box("line"):
                    self._downloads.button("CSV", self._save_sheet)

    def _save_sheet(self) -> None:
        name = f"{self._visit.topic.words}-strategy.csv"
        self._saving.ask(lambda csv: download(csv, name), strategy_csv, self._visit.topic, self._looking)

    def _show_card(self, found: Printed) -> None:
        self._menus["side"].fill({key: _LISTS["side"][key] for key in map(str, found.sides)}, str(found.side))
        with self._top.clear():
            if found.lead.nothing:
                return show_lead(self._visit, found.lead)
            doubts, others = doubts_apart(found.lead.notes)
            note_lines(doubts)
            show_card(found)
            show_key("Key", found.key)
            note_lines(others)
            with box("line under-card"):
                self._downloads.button("Print", lambda: ui.run_javascript("print()"), icon="print", primary=True)
                for label, ending in (("Web page", "html"), ("Markdown", "md")):
                    self._downloads.file(label, f"-card.{ending}", partial(str, found.files[ending]))

    def _offer_policies(self) -> None:
        assert self._panel.about
        about = self._panel.about
        self._rest.clear()
        with self._top.clear():
            if about.is_notation:
                text("Dice notation has no choices, so there is no policy to grade.")
                return
            text("Pick a policy for side 0. For another side, or for sloppy play, use the menus under Settings.")
            with box("policies"):
                for name, words in about.policies.items():
                    button(name, partial(self._panel.ways[0].menu.set_value, name))
                    text(for_page(words), "soft")
            text(_OWN_POLICY, "soft")

    def _show_grade(self, found: Graded) -> None:
        sides = [str(side) for side, way in enumerate(self._visit.topic.policies) if way]
        self._menus["side"].fill({key: _LISTS["side"][key] for key in sides}, str(found.side))
        with self._top.clear():
            show_lead(self._visit, found.lead)
            show_grade(found)
            show_key(*found.key)
            with box("line"):
                if found.mistakes:
                    self._downloads.file("CSV", "-grade.csv", lambda: joined_csv([found.figures]))
                button("Grade another", partial(self._panel.ways[found.side].menu.set_value, ""))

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
            show_pace(found, self._downloads)
