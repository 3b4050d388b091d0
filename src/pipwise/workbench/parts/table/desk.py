"""Where one thing at a time is done to a campaign: a form is filled in, or an action is played."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from secrets import token_hex
from typing import Any

from nicegui import ui

from pipwise.campaigns.encounter_words import Verdict
from pipwise.campaigns.records import Unfinished
from pipwise.campaigns.titles import name_in_words, title_in_words
from pipwise.errors import PipwiseError
from pipwise.plays.chance import as_seed
from pipwise.workbench.jobs.scenes import Ask, Scene, Seats
from pipwise.workbench.jobs.table import edits, forms
from pipwise.workbench.jobs.table.actions import Doing, Reply, act
from pipwise.workbench.jobs.table.campaign_file import Place
from pipwise.workbench.jobs.table.encounters import chances
from pipwise.workbench.jobs.table.overview import Card
from pipwise.workbench.parts.asker import Asker
from pipwise.workbench.parts.basics import box, button, field, menu, text
from pipwise.workbench.parts.controls import Form
from pipwise.workbench.parts.pane import Pane
from pipwise.workbench.parts.stage import Stage, is_waiting, read_seed
from pipwise.workbench.parts.table.verdicts import draw_verdict
from pipwise.workbench.visit import Visit
from pipwise.workbench.worker import Problem, problem_of
from pipwise.workbench.write_queue import WritingLane

_ENTER = "(e) => { if (e.target.tagName === 'INPUT' && !e.target.closest('.q-select') && !e.repeat) emit(); }"
_COME = """{{
const desk = getHtmlElement({});
if (!desk.contains(document.activeElement)) desk.opener = document.activeElement.closest("button");
setTimeout(() => {{
  if (!desk.contains(document.activeElement)) desk.focus({{preventScroll: true}});
  desk.scrollIntoView({{block: "nearest"}});
}});
}}"""
_GO_BACK = (
    "{{ const to = getHtmlElement({})?.opener; (to?.isConnected ? to : document.querySelector('.view')).focus() }}"
)


class Desk:
    """`on_written` is given words for each change, once that is in the file, and none if only the desk changed."""

    def __init__(
        self,
        visit: Visit,
        place: Callable[[], Place],
        seats: Callable[[], Seats],
        on_written: Callable[[Sequence[str]], None],
    ) -> None:
        self.doing: Doing | None = None
        """The action that is being played."""
        self.side_names: Sequence[str] = ()
        """What that calls its sides."""
        self._seen: dict[str, Any] = {}
        self._place, self._seats, self._on_written = place, seats, on_written
        self._opening = 0
        self._forms: list[Form] | None = None
        self._needed: list[str] = []
        self._asked: Ask | None = None
        with box("card in-hand", "section", aria_label="In hand", tabindex=-1) as self._root:
            self._head = box("stack")
            self._blanks = Pane(visit, keeps_body=True)
            self._writer = Pane(visit, keeps_body=True, lane=WritingLane)
            self._chances = Pane(visit, keeps_body=True)
        self._root.visible = False
        self._asker = Asker(visit)
        self._send: Callable[[], None] = lambda: None
        self._root.on("keydown.enter", lambda: self._send(), js_handler=_ENTER)

    def _open(self, title: str, about: str = "") -> None:
        self._clear()
        with self._head, box():
            self._title = text(title, "", "h2")
            if about:
                text(about, "soft")
        self._root.visible = True
        self._on_written([])
        self._root.client.run_javascript(_COME.format(self._root.id))

    def _clear(self) -> None:
        """What is being written goes on, but is no longer shown here."""
        self._opening += 1
        self.doing = self._forms = None
        self.side_names = ()
        self._blanks.drop()
        self._chances.drop()
        self._writer.hush()
        for part in (self._head, self._blanks.body, self._writer.body, self._chances.body):
            part.clear()

    @property
    def is_over(self) -> bool:
        """Whether it shows an action that has ended."""
        return self.doing is not None and self._asked is None

    def hide(self) -> None:
        self._clear()
        self._root.visible = False

    def close(self) -> None:
        self.hide()
        self._root.client.run_javascript(_GO_BACK.format(self._root.id))
        self._on_written([])

    # Forms

    def _ask_for(self, job: Callable[..., forms.Blanks], *arguments: Any) -> None:
        self._forms = None
        self._blanks.body.clear()
        self._blanks.ask(self._draw_form, job, self._place(), *arguments)

    def _draw_form(self, blanks: forms.Blanks) -> None:
        self._forms, self._seen = [Form(blanks.controls)], dict(blanks.seen)
        self._needed = [each.name for each in blanks.controls if each.default is None and each.kind != "choices"]
        if blanks.rulings:
            with box("settings", "details"):
                text("Rulings, for this alone", "", "summary")
                self._forms.append(Form(blanks.rulings))
        self._root.client.run_javascript(_COME.format(self._root.id))

    def _once_drawn(self, press: Callable[[], None]) -> None:
        """A button that is pressed while the form is on its way acts when that has come."""
        if is_waiting(self._blanks):
            self._blanks.when_fresh("press", press)

    def _values(self) -> dict[str, str]:
        return {name: value for form in self._forms or () for name, value in form.values.items()}

    def _buttons(self, label: str, submit: Callable[[dict[str, str]], None]) -> ui.element:
        def send() -> None:
            if self._forms is None:
                return self._once_drawn(send)
            if is_waiting(self._writer):
                return
            values = self._values()
            if blank := [name_in_words(name) for name in self._needed if name not in values]:
                self._writer.fail(Problem(f"Still to be filled in: {', '.join(blank)}"))
            else:
                submit(values)

        self._send = send
        with self._writer.body, box("line") as line:
            button(label, send, primary=True)
            button("Cancel", self.close)
        return line

    def _write(self, job: Callable[..., list[str]], *arguments: Any) -> None:
        opening = self._opening

        def done(words: list[str]) -> None:
            if opening == self._opening:
                self.close()
            self._on_written(words)

        if not is_waiting(self._writer):
            self._writer.ask(done, job, self._place(), *arguments)

    def _save(self, job: Callable[..., edits.Saved], owner: str, values: Mapping[str, str]) -> None:
        """Write an edit, unless one of its fields has changed since the form was drawn. Then ask."""
        opening, seen = self._opening, self._seen

        def done(saved: edits.Saved) -> None:
            if saved.clashes:
                return ask(saved.clashes)
            if opening == self._opening:
                self.close()
            self._on_written(saved.words)

        def ask(clashes: list[edits.Clash]) -> None:
            now = {each.name: each.now for each in clashes}
            others = {name: typed for name, typed in values.items() if name not in now}
            lines = [f"{name_in_words(c.name).capitalize()} is now {c.theirs}, and you have {c.mine}." for c in clashes]
            with self._asker.ask("This has changed elsewhere since you opened the form", *lines), box("line"):
                self._asker.answer("Keep theirs", partial(send, others, seen), primary=True)
                self._asker.answer("Use mine", partial(send, values, seen | now))
                self._asker.answer("Back to the form")

        def send(wanted: Mapping[str, str], known: Mapping[str, Any]) -> None:
            nonlocal values, seen
            values, seen = wanted, dict(known)
            self._writer.ask(done, job, self._place(), owner, values, seen)

        send(values, seen)

    def add(self, games: Sequence[str], foe: bool) -> None:
        self._open("Add a foe" if foe else "Add a character")
        with self._head, box("line naming"):
            name = field("Name")
            options = {game: game for game in games}
            game = menu("Game", options, games[0], lambda game: self._ask_for(forms.new_sheet_form, game, foe))
        self._ask_for(forms.new_sheet_form, games[0], foe)
        self._buttons("Add", lambda values: self._write(edits.add, (name.value or "").strip(), game.value, values, foe))

    def edit(self, card: Card, secrets: bool) -> None:
        self._open(f"Edit {card.title}", "Only the fields that you change are written.")
        self._ask_for(forms.sheet_form, card.actor, secrets)
        with self._buttons("Save", partial(self._save, edits.edit, card.actor)):
            if card.role != "shared":
                button("Remove", lambda: self._write(edits.remove, card.actor), icon="delete").classes("apart")

    def rule(self, game: str) -> None:
        self._open(f"Rulings of {game}", "They hold for the whole campaign.")
        self._ask_for(forms.rulings_form, game)
        self._buttons("Save", partial(self._save, edits.rule, game))

    # A party's chances

    def weigh(self, games: Sequence[str]) -> None:
        def ask(is_even: bool) -> None:
            if self._forms is not None:
                self._chances.body.clear()
                self._chances.ask(show, chances, self._place(), game.value, self._values(), is_even)
            else:
                self._once_drawn(partial(ask, is_even))

        def show(verdict: Verdict) -> None:
            with self._chances.body.clear():
                draw_verdict(verdict)

        self._open("Party odds", "They go by the sheets as they stand. Asking changes nothing.")
        with self._head, box("line naming") as naming:
            options = {game: game for game in games}
            game = menu("Game", options, games[0], lambda game: self._ask_for(forms.encounter_form, game))
        naming.visible = len(games) > 1
        self._ask_for(forms.encounter_form, games[0])
        self._send = lambda: ask(False)
        with self._writer.body, box("line"):
            button("What are the odds?", self._send, primary=True)
            button("How many make it even?", lambda: ask(True))
            button("Close", self.close)

    def outdate(self) -> None:
        """Take away any odds, since the campaign has changed."""
        if self._chances.body.default_slot.children or is_waiting(self._chances):
            self._chances.drop()
            with self._chances.body.clear():
                text("The campaign has changed. Ask again for the odds as they are now.", "verdict note")

    # Actions

    def prepare(self, card: Card, action: str, length: int) -> None:
        """`length` is that of the log."""

        def begin(values: dict[str, str]) -> None:
            try:
                chosen = read_seed(seed.value) if seed.value else fresh
            except PipwiseError as error:
                self._writer.fail(problem_of(error))
            else:
                self._act(Doing(token_hex(8), card.actor, action, values, chosen, length), None)

        self._open(f"{card.title}: {name_in_words(action)}", (card.actions or {})[action])
        fresh = as_seed(None)
        self._ask_for(forms.action_form, card.actor, action)
        with self._buttons("Begin", begin):
            seed = field("Seed", placeholder="any").classes("seed apart")

    def refuse(self, card: Card, action: str, left: Unfinished) -> None:
        self._open(f"{card.title}: {name_in_words(action)}")
        message = f'"{title_in_words(left.title)}" is unfinished, and must be settled first'
        self._writer.fail(Problem(message, hint="Resume it, or drop it."))
        with self._writer.body, box("line"):
            button("Close", self.close)

    def resume(self, left: Unfinished, length: int) -> None:
        self._open(title_in_words(left.title))
        with self._writer.body, box("line"):
            button("Close", self.close)
        self._act(Doing(token_hex(8), left.actor, left.action, {}, left.seed, length, left.title, left.key), None)

    def keep_up(self, marks: Mapping[str, int]) -> None:
        """Stop asking for an action that the file no longer holds as it is shown."""
        if self._writer.is_busy or self._writer.is_stale:  # The change may be this page's own.
            return
        if (doing := self.doing) and doing.key and marks.get(doing.key) != doing.mark:
            self.hide()
            what = "has been changed" if doing.key in marks else "has been finished or dropped"
            self._on_written([f'"{title_in_words(doing.title)}" {what} elsewhere.'])

    def _break_off(self) -> None:
        is_unsaved = self.doing and self._asked and not self.doing.key and not is_waiting(self._writer)
        self.close()
        if is_unsaved:
            self._on_written(["Nothing had been rolled or chosen yet, so there is nothing to resume."])

    def reseat(self) -> None:
        if self.doing and self._asked:
            self._act(self.doing, None)

    def _reply(self, answer: str | None) -> None:
        if self.doing and self._asked and not is_waiting(self._writer):
            self._act(self.doing, Reply(self._asked.key, answer))

    def _act(self, doing: Doing, reply: Reply | None) -> None:
        opening = self._opening

        def show(found: tuple[Doing, Scene]) -> None:
            if opening == self._opening:
                self._show(*found)
            self._on_written([])

        self._writer.ask(show, act, self._place(), doing, self._seats(), reply)

    def _show(self, doing: Doing, scene: Scene) -> None:
        if is_first := self.doing is None:
            self._forms = None
            self._blanks.body.clear()
            with self._writer.body.clear():
                self._stage = Stage(self._writer, lambda _, answer: self._reply(answer))
                with box("line stage-foot"):
                    self._undo = button("Step back", lambda: self._reply(None), icon="undo")
                    self._leave = button("Break off", self._break_off)
                    self._seed = text("", "soft apart")
        self._seed.text = "" if scene.seed is None else f"Seed {scene.seed}"
        self.doing, self._asked, self.side_names = doing, scene.ask, scene.names
        self._title.text = title_in_words(doing.title or scene.heading[0])
        self._stage.show(scene, leads=is_first or (self._undo.enabled and not scene.can_undo))
        self._undo.enabled, self._undo.visible = scene.can_undo, scene.ask is not None
        self._leave.text = "Break off" if scene.ask else "Close"
