"""Balance: sweeps, tuning, rosters and what a step is worth. Nothing is solved until the user asks."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from nicegui import ui

from pipwise.api.good_play import GOOD
from pipwise.api.simulations import PLAYS
from pipwise.errors import PipwiseError
from pipwise.rosters import Strays
from pipwise.workbench.folder import EXAMPLE, Folder, Stamps, examples, stamps_of
from pipwise.workbench.jobs.cells import Swept
from pipwise.workbench.jobs.controls import About
from pipwise.workbench.jobs.sweeps import GAP, ROSTER_ENDINGS, Order, Source, about_sweep, sweep
from pipwise.workbench.jobs.worth import Weighed, WorthOrder, weighed
from pipwise.workbench.parts import basics
from pipwise.workbench.parts.asker import Asker
from pipwise.workbench.parts.axes import AxisLines, Offer, first_axes, offers
from pipwise.workbench.parts.basics import box, button, menu, segments, text
from pipwise.workbench.parts.panel import RulePanel
from pipwise.workbench.parts.rosters import RosterPicker
from pipwise.workbench.parts.strays import Answers, ask_about
from pipwise.workbench.parts.sweep import SweptBox
from pipwise.workbench.parts.worth import show_worth
from pipwise.workbench.visit import Visit
from pipwise.workbench.worker import Problem

_MODES = {"": "Sweep", "tune": "Tune", "rosters": "Rosters", "worth": "Worth"}
_PURPOSES = {
    "": "See how the odds change as one or two settings do.",
    "tune": "Find the settings whose score is nearest to a target. Every combination is tried.",
    "rosters": "Match the stat blocks of a spreadsheet: CSV, TSV or xlsx, with headings and a row for each.",
    "worth": "See what one step of each setting is worth, and how much of another it takes to match it.",
}
_STARTS = {"": "Draw it", "tune": "Find the nearest", "rosters": "Match them up", "worth": "Weigh them"}
_HOW = "Values are a range such as 1..10, steps such as 0..20:5, or a list such as 2, 4, 8."
_HOW_FOR_LISTS = " Where one value has commas in it, part the values with semicolons."
_HOW_FOR_WAYS = " How a side plays may also be good, or sloppy-20 for 20% of picks at random."
_AXIS = "vary."
_SIDES = {"rows": "Entries", "versus": "Opponents"}


@dataclass
class Solved:
    """A result, with all that it was solved for."""

    order: Order | WorthOrder
    stamps: Stamps
    swept: Swept | None = None
    weighed: Weighed | None = None


@dataclass
class Desk:
    """What is set up for one rule. It is kept while another view is shown."""

    rule: str
    mode: str = ""
    axes: dict[str, tuple[tuple[str, str], ...]] = field(default_factory=dict)
    """By mode."""
    target: str = ""
    """Nothing until it is typed, or Tune is first shown."""
    figure: str = ""
    samples: bool = False
    plays: str = ""
    seed: str = ""
    only: str = ""
    budget: str = ""
    """These two are for Worth: the parameters to step, and the seconds to take."""
    sources: dict[str, Source | None] = field(default_factory=dict)
    solved: dict[str, Solved] = field(default_factory=dict)
    """By mode."""

    def take(self, query: Mapping[str, str]) -> None:
        """An address that names none of this leaves it as it was."""
        axes = tuple((key.removeprefix(_AXIS), text) for key, text in query.items() if key.startswith(_AXIS))
        if axes or "mode" in query:
            self.mode = query.get("mode", "") if query.get("mode") in _MODES else ""
        if axes:
            self.axes[self.mode] = axes
        self.target = query.get("target", self.target)
        if query.get("mode") == "worth":
            self.only, self.budget = query.get("only", ""), query.get("budget", "")
        self.figure = query.get("figure", "" if axes or "mode" in query else self.figure)
        if axes or "mode" in query or "sample" in query:
            self.samples, self.plays, self.seed = "sample" in query, query.get("plays", ""), query.get("seed", "")
        for side in filter(query.get, _SIDES):
            named, kept = Source(query[side], query.get(f"{side}.sheet", "")), self.sources.get(side)
            self.sources[side] = kept if kept and kept._replace(assigned=()) == named else named

    def query(self) -> dict[str, str]:
        query = {"mode": self.mode, "target": self.target * (self.mode == "tune"), "figure": self.figure}
        query |= {"sample": "yes", "plays": self.plays, "seed": self.seed} if self.samples else {}
        query |= {"only": self.only, "budget": self.budget} if self.mode == "worth" else {}
        for side, source in self.sources.items():
            if self.mode == "rosters" and source and source.data is None:
                query |= {side: source.name, f"{side}.sheet": source.sheet}
        axes = {_AXIS + name: values for name, values in self.axes.get(self.mode, ())}
        return {key: text for key, text in query.items() if text} | axes


class Balance:
    def __init__(self, visit: Visit) -> None:
        kept: Desk | None = visit.kept.get("balance")
        self._visit = visit
        self._desk = visit.kept["balance"] = kept if kept and kept.rule == visit.topic.rule else Desk(visit.topic.rule)
        self._desk.take(visit.query)
        self._lines: AxisLines | None = None
        self._pickers: dict[str, RosterPicker] = {}
        self._is_built = self._is_running = False
        with box("balance") as self._root:
            self._panel = RulePanel(visit, self._follow_topic, self._desk.query, about=about_sweep, with_seconds=False)
        with self._panel.main:
            with box("card setup"):
                segments("What to do", _MODES, self._desk.mode, self._switch)
                self._form = box("stack")
                self._figure = box("line")
                self._ask_for_sampling()
                with box("line run") as self._run_line:
                    self._go = button("", self._start_or_cancel, primary=True, icon="play_arrow")
                    self._bar = box("", "progress", aria_label="Cells solved")
                    self._count = text("", "soft count", "span")
            self._pane = self._panel.pane(keeps_body=True)
            with self._pane.body, box("card outcome") as self._card:
                self._banner = box("stack", role="status")
                with box("stack figures") as self._figures:
                    with box("stack") as self._swept:
                        self._box = SweptBox(visit)
                    self._weighed = box("stack worth")
        self._asker, self._pane.on_stop = Asker(visit), self._stopped
        self._way_out, self._pane.on_problem = self._pane.on_problem, self._failed

    def _ask_for_sampling(self) -> None:
        desk = self._desk
        with box("line sampling"):
            self._sample = ui.switch("Sample", value=desk.samples)
            self._sample.props["title"] = "Play each cell many times instead of solving it."
            self._plays = basics.field("Plays for each cell", desk.plays, placeholder=f"{PLAYS:,}").classes("amount")
            self._seed = basics.field("Seed", desk.seed, placeholder="any").classes("amount")
            self._seconds = self._panel.seconds_field()
        self._learning = text("Good play is always sampled, and is learnt anew for each cell.", "soft small")
        for each in (self._sample, self._plays, self._seed):
            each.on_value_change(self._changed)

    def _sample_instead(self, with_good_play: bool) -> None:
        self._sample.value = True
        if with_good_play:
            is_free = [not each.way for each in self._panel.ways]
            self._panel.ways[is_free.index(True)].menu.value = GOOD
        self._start()

    def _offers(self) -> dict[str, Offer]:
        assert self._panel.about
        topic = self._visit.topic
        return offers(self._panel.about, topic.goal, topic.policies, self._panel.about.sides_with(topic.settings))

    def _follow_topic(self) -> None:
        assert self._panel.about
        self._ask_for_figure(self._panel.about)
        if not self._is_built:
            self._is_built = True
            return self._switch(self._desk.mode)
        if self._lines:
            self._lines.offer(self._offers())
        self._changed()

    def _ask_for_figure(self, about: About) -> None:
        """Where each side has a score."""
        sides = {str(side): f"side {side}" for side in range(about.sides_with(self._visit.topic.settings))}
        figures = {"": "every seat", GAP: "the gap from best seat to worst", **sides} if about.sides else {"": ""}
        self._desk.figure *= self._desk.figure in figures

        def pick(figure: str) -> None:
            self._desk.figure = figure
            self._changed()

        with self._figure.clear():
            if about.sides:
                menu("Look at", figures, self._desk.figure, pick)

    def _switch(self, mode: str) -> None:
        self._pane.drop()
        self._desk.mode, self._lines, self._pickers, self._is_running = mode, None, {}, False
        with self._form.clear():
            text(_PURPOSES[mode], "soft")
            ask = {"rosters": self._ask_for_rosters, "worth": self._ask_for_steps}.get(mode)
            self._run_line.visible = ask() if ask else self._ask_for_axes(mode)
        self._pane.root.classes(**{"remove" if mode == "worth" else "add": "sweeping"})
        self._changed()
        self._draw()

    def _ask_for_axes(self, mode: str) -> bool:
        """Whether there is anything to vary."""
        about = self._panel.about
        assert about
        offered = self._offers()
        axes = self._desk.axes.get(mode) or first_axes(offered, 1 if mode else 2)
        if not offered:
            self._nothing_to_vary(about.is_notation)
        self._lines = AxisLines(offered, axes, 3 if mode else 2, self._changed, self._start)
        if offered:
            has_lists = any(control.is_list for control in about.controls)
            text(_HOW + _HOW_FOR_LISTS * has_lists + _HOW_FOR_WAYS * bool(about.policies), "soft small")
        if mode == "tune":
            self._desk.target = self._desk.target or ("even" if about.sides else "50%")
            hint = "such as even or 40%" if about.sides else "such as 65% or 2.5"
            target = basics.field("Target", self._desk.target, placeholder=hint).classes("target")
            target.on_value_change(lambda event: self._aim(event.value.strip())).on("keydown.enter", self._start)
        return True

    def _nothing_to_vary(self, is_notation: bool) -> None:
        rule = self._visit.topic.rule
        if not is_notation:
            text("This rule has no parameters. Give it some under Write, as in def fight(health=10).")
            return
        text("Put a letter in braces where a number should vary:")
        with box("line"):
            for number in list(re.finditer(r"\d+", rule))[:6]:
                varied = f"{rule[: number.start()]}{{n}}{rule[number.end() :]}"
                button(varied, partial(self._visit.pick, varied, "balance")).classes("chip")

    def _ask_for_rosters(self) -> bool:
        """Whether the rule can take any."""
        about = self._panel.about
        assert about
        if about.is_notation or not about.controls:
            text("A roster's columns set the parameters of a rule. Pick a rule that has some, such as slay.fight.")
            return False
        samples = [EXAMPLE + name for name in examples().names(*ROSTER_ENDINGS)]
        files = [*self._visit.folder.names(*ROSTER_ENDINGS), *samples]
        with box("rosters"):
            for side, label in _SIDES.items():
                source = self._desk.sources.get(side)
                self._pickers[side] = RosterPicker(label, files, source, self._panel.pane, self._changed)
        game = self._visit.topic.rule.partition(".")[0]
        if own := [name for name in samples if name.rpartition("/")[2].startswith(f"{game}_")]:
            with box("line"):
                button("Use the samples", partial(self._use, own[0], own[-1]))
                text("Their stats are invented.", "soft small")
        return True

    def _ask_for_steps(self) -> bool:
        def keep() -> None:
            self._desk.only, self._desk.budget = (only.value or "").strip(), (budget.value or "").strip()
            self._changed()

        with box("line"):
            only = basics.field("Only these", self._desk.only, placeholder="all, or names with commas").classes("only")
            budget = basics.field("Seconds to take", self._desk.budget, placeholder="about 60").classes("amount")
        for each in (only, budget):
            each.on_value_change(keep).on("keydown.enter", self._start)
        return True

    def _use(self, rows: str, versus: str) -> None:
        self._pickers["versus"].choose(versus)
        self._pickers["rows"].choose(rows)

    def _aim(self, target: str) -> None:
        self._desk.target = target
        self._changed()

    def _learns(self, order: Order) -> bool:
        about = None if self._desk.mode == "worth" else self._panel.about
        with suppress(PipwiseError):
            return bool(about and GOOD not in about.policies and GOOD in order.ways)
        return False

    def _order(self) -> Order:
        order = self._cells()._replace(figure=self._desk.figure)
        if not (learns := self._learns(order)):
            order = order._replace(topic=order.topic._replace(seconds=""))
        return order._replace(plays=self._desk.plays, seed=self._desk.seed) if learns or self._desk.samples else order

    def _asked(self) -> Order | WorthOrder:
        order, desk = self._order(), self._desk
        return (
            WorthOrder(order.topic, desk.only, desk.budget, order.plays, order.seed) if desk.mode == "worth" else order
        )

    def _cells(self) -> Order:
        """What the form asks for now. A fixed setting counts for nothing while it is varied."""
        desk, topic = self._desk, self._visit.topic
        if desk.mode == "rosters":
            return Order(topic, rows=desk.sources.get("rows"), versus=desk.sources.get("versus"))
        axes = () if desk.mode == "worth" else desk.axes.get(desk.mode, ())
        settings = {name: value for name, value in topic.settings.items() if name not in dict(axes)}
        return Order(topic._replace(settings=settings), axes, desk.target if desk.mode == "tune" else None)

    def _changed(self) -> None:
        desk = self._desk
        if self._lines:
            desk.axes[desk.mode] = self._lines.axes
        desk.sources |= {side: picker.source for side, picker in self._pickers.items()}
        desk.samples = bool(self._sample.value)
        desk.plays, desk.seed = (self._plays.value or "").strip(), (self._seed.value or "").strip()
        order = self._order()
        self._plays.visible = self._seed.visible = order.plays is not None
        self._seconds.visible = self._learning.visible = self._learns(order)
        self._figure.visible = bool(self._panel.about and self._panel.about.sides) and desk.mode != "worth"
        self._plays.label = f"Plays for each {'step' if desk.mode == 'worth' else 'cell'}"
        self._sample.visible = not self._learns(order)
        for side, picker in self._pickers.items():
            picker.read(self._cells(), side == "versus")
        varied = {*dict(order.axes), *(name for picker in self._pickers.values() for name in picker.parameters)}
        for control in self._root.descendants():
            if name := control.props.get("data-name"):
                is_varied = name in varied
                control.classes(**{"add" if is_varied else "remove": "varied"}).props.set_bool("inert", is_varied)
        self._panel.mark()
        self._say_where_we_are()

    def _start_or_cancel(self) -> None:
        if not self._is_running:
            return self._start()
        self._pane.drop()
        self._stopped()

    def _stopped(self) -> None:
        self._is_running = False
        self._draw()

    def _weigh(self, order: WorthOrder) -> None:
        solved = self._desk.solved["worth"] = Solved(order, _stamps(self._visit.folder, self._order()))

        def hear(found: Weighed) -> None:
            solved.weighed = found
            self._stopped()

        self._is_running = True
        self._pane.ask(hear, weighed, order)
        self._draw()

    def _start(self) -> None:
        if isinstance(order := self._asked(), WorthOrder):
            return self._weigh(order)
        if not (order.axes or order.rows or order.versus):
            return
        solved = self._desk.solved[self._desk.mode] = Solved(order, _stamps(self._visit.folder, order))

        def hear(swept: Swept | list[Strays]) -> None:
            if isinstance(swept, list):
                self._is_running = False
                ask_about(self._asker, swept, _STARTS[self._desk.mode], self._start_with)
            else:
                solved.swept, self._is_running = swept, not swept.is_whole
            self._draw()

        self._is_running = True
        self._pane.ask(hear, sweep, order)
        self._draw()

    def _start_with(self, answers: Answers) -> None:
        for is_opponent, own in answers.items():
            self._pickers["versus" if is_opponent else "rows"].assign(own)
        self._start()

    def _failed(self, problem: Problem) -> None:
        self._way_out(problem)
        self._stopped()

    def _draw(self) -> None:
        solved = self._desk.solved.get(self._desk.mode)
        swept = solved.swept if solved else None
        found = solved.weighed if solved else None
        self._card.visible = bool(found or (swept and swept.done))
        self._swept.visible, self._weighed.visible = bool(swept), bool(found)
        if swept:
            self._box.show(swept, self._is_running)
        with self._weighed.clear():
            if found:
                show_worth(found)
        self._say_where_we_are()

    def _say_where_we_are(self) -> None:
        """The button, the progress, and whatever keeps the result from being the answer to the form."""
        order, solved, is_running = self._order(), self._desk.solved.get(self._desk.mode), self._is_running
        swept = solved.swept if solved else None
        self._go.set_text("Cancel" if is_running else _STARTS[self._desk.mode])
        self._go.set_icon("stop" if is_running else "play_arrow")
        is_weighing = self._desk.mode == "worth"
        self._go.enabled = is_running or is_weighing or bool(order.axes or order.rows or order.versus)
        self._bar.visible = self._count.visible = is_running and not is_weighing
        self._bar.props["value"] = swept.done / swept.size if swept else 0
        count = f"{swept.done:,} of {swept.size:,} cells" if swept else "Starting"
        is_refining = bool(swept and swept.done == swept.size)
        self._count.text = ("Giving more plays to the nearest cells" if is_refining else count) * is_running
        banners = []
        if solved and solved.order != self._asked():
            banners.append(f"These figures are for earlier settings. Press {_STARTS[self._desk.mode]} for new ones.")
        elif solved and solved.stamps != _stamps(self._visit.folder, order):
            banners.append("A file has changed since these figures were solved.")
        self._figures.classes(**{"add" if banners else "remove": "outdated"})
        if swept and not swept.is_whole and not is_running:
            when = f"after {count}" if swept.done < swept.size else "before the nearest cells had all their plays"
            banners.append(f"Partial: this was stopped {when}.")
        with self._banner.clear():
            basics.note_lines(banners)
            if solved and solved.order == order and swept and swept.may_be_sampled:
                self._offer_sampling(order)

    def _offer_sampling(self, order: Order) -> None:
        with box("note line"):
            text("Some cells are too large to solve.", "", "span")
            self._panel.offer_tolerance(self._start)
            if order.plays is None:
                button("Sample instead", partial(self._sample_instead, False))
            if not self._learns(order) and not all(each.way for each in self._panel.ways):
                button("Sample with good play", partial(self._sample_instead, True))


def _stamps(folder: Folder, order: Order) -> Stamps:
    """Of each file that a result may depend on."""
    rosters = []
    for source in (order.rows, order.versus):
        if source and source.data is None and not source.name.startswith(EXAMPLE):
            with suppress(PipwiseError):
                rosters.append(folder.path(source.name, *ROSTER_ENDINGS))
    return folder.stamps(order.topic.program) + stamps_of(rosters)
