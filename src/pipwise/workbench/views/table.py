"""Table: the folder's campaigns, or one of them with its sheets, actions and log."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from nicegui import ui

from pipwise.campaigns.exchange import LARGEST_EXPORT
from pipwise.campaigns.names import campaign_name
from pipwise.campaigns.records import Seating, Unfinished
from pipwise.campaigns.titles import title_in_words
from pipwise.language.seats import OPPOSED
from pipwise.workbench.jobs.table import edits
from pipwise.workbench.jobs.table.campaign_file import Place, campaign_files, campaign_path
from pipwise.workbench.jobs.table.overview import Card, Look, look, written_out
from pipwise.workbench.parts.basics import box, button, download, field, link, menu, single_clicks, text
from pipwise.workbench.parts.draft_notice import file_notice
from pipwise.workbench.parts.pane import Pane
from pipwise.workbench.parts.stage import SeatsBar, is_waiting
from pipwise.workbench.parts.table.cards import Cards
from pipwise.workbench.parts.table.desk import Desk
from pipwise.workbench.parts.table.log import LogBox
from pipwise.workbench.parts.upload import Upload
from pipwise.workbench.visit import Visit
from pipwise.workbench.worker import Problem
from pipwise.workbench.write_queue import WritingLane

_WATCH_SECONDS = 0.5
_SIDES = ("acting side", "opposing side")
_SEATS = "table seats"
_HEADER = 28
"""The bytes of an SQLite file up to its count of changes."""


def show(visit: Visit) -> None:
    if file := visit.query.get("file"):
        Table(visit, file)
    else:
        _list_campaigns(visit)


def _list_campaigns(visit: Visit) -> None:
    def begin() -> None:
        if not is_waiting(pane):
            pane.ask(lambda file: visit.go("table", {"file": file}), edits.begin, name.value or "")

    def query_for(file: str) -> dict[str, str]:
        """A campaign opens with the people and the switches that it was left with."""
        return {"file": file, **visit.kept.get(_SEATS, {}).get(file, {})}

    with single_clicks(box("card gate campaigns")):
        text("Campaigns", "", "h1")
        text("A campaign keeps your table's characters and foes, and a log of every roll, in one file.", "soft")
        if files := campaign_files(visit.folder):
            with box("", "ul"):
                for file in files:
                    with box("", "li"), link(visit, campaign_name(file), "table", partial(query_for, file)):
                        text(file, "soft", "small")
        else:
            text("There is none in this folder yet.")
        pane = Pane(visit, keeps_body=True, lane=WritingLane)
        with pane.body, box("line naming"):
            name = field("Name of a new campaign").on("keydown.enter", begin)
            button("Start it", begin, primary=True)
        text("To import an export, start a new campaign for it.", "soft")


def _stamp(path: Path) -> object:
    """Differs after every change to the file, however coarse its clock."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                status = path.stat()
                return status.st_mtime_ns, status.st_size, status.st_mode, file.read(_HEADER)
    return None


def _seats_query(seating: Seating) -> dict[str, str]:
    switches = {"real": seating.real_dice, "advice": seating.advise}
    return {"people": "".join(map(str, seating.people)) or "none"} | {
        name: "yes" for name in switches if switches[name]
    }


class Table:
    def __init__(self, visit: Visit, file: str) -> None:
        self._visit, self._file, self._path = visit, file, campaign_path(visit.folder, file)
        self._games: list[str] = visit.kept.setdefault("games", [])
        self._look: Look | None = None
        self._stamp = _stamp(self._path)
        self._noted: object = None
        with box("line campaign-head"):
            text(campaign_name(file), "", "h1")
            link(visit, "All campaigns", "table")
        for game in self._games:
            file_notice(visit, game)
        self._pane = Pane(visit)
        self._pane.on_problem = self._way_out
        with self._pane.body, single_clicks(box("campaign")):
            with box("stack"):
                self._draw_tools()
                self._notices = box("stack")
                self._desk = Desk(visit, self._place, lambda: self._bar.seats, self._written)
                self._cards = Cards(self._prepare, self._edit, self._desk.rule)
                self._draw_empty()
                self._draw_own_games()
            with box("card log", "section", aria_label="Log"):
                self._draw_log()
        self._pane.body.classes(remove="dims").visible = False
        visit.leaving.callback(ui.timer(_WATCH_SECONDS, self._watch, immediate=False).cancel)
        visit.leaving.callback(self._keep_seats)
        self._refresh()

    def _keep_seats(self) -> None:
        self._visit.kept.setdefault(_SEATS, {})[self._file] = self._bar.query()

    def _place(self) -> Place:
        return Place(self._file, tuple(self._games))

    def _draw_tools(self) -> None:
        with box("card"):
            with box("line campaign-tools"):
                button("Add a character", lambda: self._add(False), primary=True, icon="person_add")
                button("Add a foe", lambda: self._add(True))
                self._odds_button = button("Party odds", self._weigh)
                self._undo_button = button("Undo", self._undo, icon="undo")
                self._secrets = ui.switch("Show secrets", on_change=self._show_secrets)
            self._seating = box()
            self._draw_seats(self._visit.query)
            self._writer = Pane(self._visit, keeps_body=True, lane=WritingLane)
            self._writer.root.classes("slim")
            with self._writer.body:
                self._said = text("", "said lines")
                self._said.props["role"] = "status"

    def _draw_seats(self, query: Mapping[str, str]) -> None:
        with self._seating.clear():
            self._bar = SeatsBar(query, self._reseat)
        self._bar.show(OPPOSED, _SIDES)

    def _draw_empty(self) -> None:
        with box("card nobody") as self._empty:
            text("Nobody is here yet", "", "h2")
            text("Add a character and a foe, and their sheets appear here with all that they can do.", "soft")
            with box("line") as self._importing:
                text("Or import a campaign that was exported:", "", "span")
                fill = partial(self._write, edits.fill)
                Upload("Import an export", [".json"], LARGEST_EXPORT, fill, self._writer.fail)

    def _draw_own_games(self) -> None:
        with box("card settings own-games", "details") as self._own:
            text("Use a game of your own", "", "summary")
            text("A game's file is a program, and runs with your rights. A campaign never runs one by itself.", "soft")
            if self._games:
                text(f"In use: {', '.join(self._games)}")
            if not (files := self._visit.folder.names(".py")):
                text("There is no .py file in this folder.")
                return
            pane = Pane(self._visit, keeps_body=True)
            with pane.body, box("line naming"):
                self._game_file = menu("File", {name: name for name in files}, files[0], lambda _: None)
                button("Run it", lambda: self._use_game(pane, self._game_file.value), icon="play_arrow")

    def _draw_log(self) -> None:
        def save(markdown: bool) -> None:
            name = f"{campaign_name(self._file)}.{'md' if markdown else 'json'}"
            saver.ask(lambda content: download(content, name), written_out, self._file, markdown)

        with box("line"):
            text("Log", "", "h2")
            button("Markdown", lambda: save(True), icon="download").classes("apart")
            export = button("Export", lambda: save(False), icon="download")
            export.props["title"] = "The whole campaign as JSON, with its secrets"
        saver = Pane(self._visit, keeps_body=True)
        saver.root.classes("slim")
        self._log = LogBox(self._refresh)

    # Looking

    def _watch(self) -> None:
        if _stamp(self._path) != self._stamp and not is_waiting(self._pane):
            self._refresh()

    def _refresh(self) -> None:
        self._stamp = _stamp(self._path)
        self._pane.ask(self._show, look, self._place(), bool(self._secrets.value), self._log.up_to)

    def _show(self, found: Look) -> None:
        if self._look and self._look.last != found.last:
            self._desk.outdate()
        if not self._look and found.unfinished and not self._bar.query():
            self._seat_as_for(found.unfinished[-1])  # So that what is done before it is resumed has real dice too.
        self._look = found
        self._cards.show(found)
        self._log.show(found)
        self._empty.visible, self._seating.visible = not found.cards, bool(found.cards)
        self._odds_button.visible = bool(found.fought)
        self._importing.visible = not found.length
        self._secrets.visible = found.has_secrets or bool(self._secrets.value)
        self._undo_button.enabled = found.last is not None
        self._undo_button.props["title"] = f"Take back: {title_in_words(found.last.title)}" if found.last else ""
        self._desk.keep_up(found.marks)
        in_hand = self._desk.doing.key if self._desk.doing else None
        waiting = [each for each in found.unfinished if each.key != in_hand]
        if self._noted != (noted := (found.warning, found.missing, waiting)):
            self._noted = noted
            with self._notices.clear():
                self._notify(found, waiting)

    def _notify(self, found: Look, waiting: list[Unfinished]) -> None:
        if found.warning:
            text(found.warning, "note")
        for game in found.missing:
            text(f"The game {game} is not installed. If you trust its file, run it under the sheets.", "note")
            self._own.props["open"] = True
        for each in waiting:
            title = title_in_words(each.title)
            with box("note line", role="group", aria_label=f"Unfinished: {title}"):
                text(f"Unfinished, with its dice kept: {title}", "", "span")
                button("Resume", partial(self._resume, each)).classes("apart")
                button("Drop", partial(self._drop, each))

    def _way_out(self, problem: Problem) -> None:
        def without_games() -> None:
            self._games.clear()
            self._visit.show()

        if self._games:
            button("Go on without your own games", without_games)
        button("Try again", self._refresh)

    def _show_secrets(self) -> None:
        if not (self._secrets.value or self._desk.doing):  # A form may have secrets in it.
            self._desk.hide()
        self._refresh()

    def _reseat(self) -> None:
        self._visit.mark({"file": self._file} | self._bar.query())
        self._desk.reseat()

    # Doing

    def _written(self, words: Sequence[str]) -> None:
        self._writer.hush()
        self._said.text = "\n".join(words)
        self._bar.show(OPPOSED, self._desk.side_names or _SIDES)
        self._refresh()

    def _write(self, job: Callable[..., list[str]], *arguments: Any) -> None:
        if not is_waiting(self._writer):
            self._said.text = ""
            self._writer.ask(self._written, job, self._place(), *arguments)

    def _drop(self, dropped: Unfinished) -> None:
        """Its actor may act again at once, before the campaign has been read anew."""

        def done(words: Sequence[str]) -> None:
            if self._look:
                left = [each for each in self._look.unfinished if each.key != dropped.key]
                self._look = self._look._replace(unfinished=left)
            self._written(words)

        if not is_waiting(self._writer):
            self._said.text = ""
            self._writer.ask(done, edits.drop, self._place(), dropped)

    def _undo(self) -> None:
        if self._look and self._look.last:
            if self._desk.is_over:
                self._desk.hide()
            self._write(edits.undo, self._look.last)

    def _add(self, foe: bool) -> None:
        if self._look:
            self._desk.add(self._look.games, foe)

    def _weigh(self) -> None:
        if self._look and self._look.fought:
            self._desk.weigh(self._look.fought)

    def _edit(self, card: Card) -> None:
        self._desk.edit(card, bool(self._secrets.value))

    def _length(self) -> int:
        return self._look.length if self._look else 0

    def _prepare(self, card: Card, action: str) -> None:
        """An actor must settle one action before they begin another, unless it has stopped at a checkpoint."""
        assert self._look
        own = [each for each in self._look.unfinished if each.actor == card.actor]
        if in_the_way := [each for each in own if each.key not in self._look.at_checkpoints]:
            self._desk.refuse(card, action, in_the_way[-1])
        elif same := [each for each in own if each.action == action]:
            self._resume(same[-1])
        else:
            self._desk.prepare(card, action, self._length())

    def _resume(self, unfinished: Unfinished) -> None:
        self._seat_as_for(unfinished)
        self._desk.resume(unfinished, self._length())

    def _seat_as_for(self, unfinished: Unfinished) -> None:
        """With the same people, and with real dice and advice if it had them. A switch that is on stays on."""
        if unfinished.seating:
            self._draw_seats(self._bar.query() | _seats_query(unfinished.seating))
            self._visit.mark({"file": self._file} | self._bar.query())

    def _use_game(self, pane: Pane, file: str) -> None:
        def use(_: None) -> None:
            self._games[:] = dict.fromkeys([*self._games, file])
            self._visit.show()

        self._visit.trusted.add(file)
        pane.ask(use, edits.try_game, Place(self._file, (file,)))
