"""Write: a rule's text, with its odds beside it."""

from asyncio import to_thread
from functools import partial

from nicegui import ui
from nicegui.events import GenericEventArguments

from pipwise.api.loader import game_modules
from pipwise.errors import PipwiseError
from pipwise.workbench import sources
from pipwise.workbench.folder import EXAMPLE
from pipwise.workbench.parts.asker import Asker
from pipwise.workbench.parts.basics import box, button, field, link, note_lines, problem_box, text
from pipwise.workbench.parts.crib import crib
from pipwise.workbench.parts.editor import Editor, Sent
from pipwise.workbench.parts.trial import Trial
from pipwise.workbench.sources import Clash, Source, open_source, rule_names
from pipwise.workbench.topic import Topic
from pipwise.workbench.visit import Visit
from pipwise.workbench.worker import problem_of

_KINDS = ("file", "copy", "new")
_ONWARD = ("explore", "understand", "balance", "play")
_KEYS = "Ctrl-Enter runs, and Ctrl-S saves. Tab indents: to leave the editor, press Esc and then Tab."


def _title(kind: str, origin: str) -> str:
    return {"file": origin, "copy": f"A copy of {origin.removeprefix(EXAMPLE)}"}.get(kind, "A new rule")


class Write:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._source = Source("new", "rule", "", "")
        self._is_dirty, self._turn = False, 0
        self._target: str | Clash = ""
        """Where the next text that is sent to be saved elsewhere goes: a name, or a file to overwrite."""
        with box("write", aria_busy="true") as self._root:
            with box("card desk", "section", aria_label="The editor"):
                self._lay_out_desk()
            with box("card trial", "section", aria_label="The odds") as self._beside:
                with box("line"):
                    button("Run", partial(self._editor.request, "run"), primary=True, icon="play_arrow")
                    self._follows = ui.switch("Follow my typing", value=visit.kept.get("follows", True))
                    self._follows.on_value_change(self._switch)
                self._trial = Trial(visit, self._editor, self._refresh)
            crib()
        self._asker = Asker(visit)
        self._beside.visible = self._tools.visible = self._onward.visible = self._sheet.visible = False

    def _lay_out_desk(self) -> None:
        with box("line heading"):
            self._heading = text("Write", "", "h1")
            self._status = text("", "status", "span").props("role=status")
            with box("line ends"):
                button("Open", lambda: self._editor.run_method("list"), icon="folder_open")
                with box("line") as self._tools:
                    button("Save", lambda: self._editor.request("save"), icon="save")
                    button("Save as", self._ask_name)
                    self._discard = button("Discard changes", self._ask_discard)
        self._notes = box("stack")
        with box("stack") as self._sheet:
            self._editor = editor = Editor(self._visit.folder, self._receive)
            text(_KEYS, "soft keys").props["id"] = "editor-keys"
        editor.on("ready", self._open).on("opened", self._opened).on("state", self._edited)
        editor.on("listed", self._ask_open).on("resumed", lambda event: self._visit.go("write", event.args))
        with box("line onward") as self._onward:
            self._next = text("", "soft", "span")
            for view in _ONWARD:
                button(view.capitalize(), partial(self._lead_on, view))

    async def _open(self, event: GenericEventArguments) -> None:
        """The browser says what was open last, for an address that names nothing."""
        query = self._visit.query
        asked = query if query.keys() & _KINDS else event.args
        try:
            source, rule = await to_thread(open_source, self._visit.folder, asked)
        except PipwiseError as error:
            return self._fail(error)
        if not self._root.is_deleted:
            self._source = source
            self._sheet.visible = True
            self._editor.open(source)
            picked = self._visit.kept.get("picked", {}).get(source[:2], "")
            self._trial.outline = self._trial.outline._replace(rule=query.get("pick") or rule or picked)

    def _opened(self, event: GenericEventArguments) -> None:
        source, state = self._source, event.args
        self._is_dirty = state["dirty"]
        notes = [source.note]
        if state["base"] != source.digest:
            how = "changed" if source.digest else "deleted"
            notes = [f"These are your unsaved changes, but {source.name} was {how} since. Saving asks what to do."]
        notes += ["Another unsaved draft of this is under Open."] * bool(state["others"])
        with self._notes.clear():
            note_lines(list(filter(None, notes)))
        self._beside.visible = self._tools.visible = True
        self._editor.request("list rules")
        self._editor.run_method("reveal", self._trial.outline.rule)

    def _edited(self, event: GenericEventArguments) -> None:
        self._turn = event.args["turn"]
        self._trial.edited(self._turn, self._follows.value)
        if self._is_dirty != event.args["dirty"]:
            self._is_dirty = event.args["dirty"]
            self._refresh()

    def _refresh(self) -> None:
        source, (rules, rule, *_) = self._source, self._trial.outline
        is_saved = bool(source.digest) and not self._is_dirty
        self._heading.text = _title(*source[:2])
        self._status.text = "Unsaved changes" if self._is_dirty else "Saved" if is_saved else "Not saved yet"
        self._status.props["data-saved"] = str(is_saved).lower()
        self._discard.enabled = self._is_dirty
        self._onward.visible = is_saved and bool(rule)
        self._next.text = f"Go on with {rule} in"
        self._editor.props["follows"] = bool(self._trial.sent and self._follows.value)
        self._visit.kept.setdefault("picked", {})[source[:2]] = rule
        self._visit.mark({source.kind: source.origin} | ({"pick": rule} if len(rules) > 1 else {}))

    def _switch(self) -> None:
        self._visit.kept["follows"] = self._follows.value
        self._refresh()
        self._trial.edited(self._turn, self._follows.value)
        if self._follows.value and (sent := self._trial.sent) and sent.turn != self._turn:
            self._editor.request("follow")

    def _fail(self, error: PipwiseError) -> None:
        if not self._root.is_deleted:
            self._root.props["aria-busy"] = "false"
            self._asker.close()
            with self._notes.clear():
                problem_box(problem_of(error))

    async def _receive(self, sent: Sent) -> None:
        try:
            if sent.purpose == "list rules":
                self._trial.offer(rule_names(sent.text), self._trial.outline.rule)
                self._root.props["aria-busy"] = "false"
            elif sent.purpose == "run" or (sent.purpose == "follow" and self._trial.sent):
                self._trial.run(self._source.name, sent)
                self._refresh()
            elif sent.purpose == "save" and self._source.kind != "file":
                self._ask_name()
            elif sent.purpose.startswith("save"):
                await self._save(sent)
        except PipwiseError as error:
            self._fail(error)

    async def _save(self, sent: Sent) -> None:
        source, target = self._source, self._source.name if sent.purpose == "save" else self._target
        is_own = source.kind == "file" and target == source.name
        name, expected = target if isinstance(target, Clash) else (target, sent.base if is_own else "")
        try:
            found = await to_thread(sources.save, self._visit.folder, name, sent.text, source.line_end, expected)
        except PipwiseError as error:
            if is_own or self._root.is_deleted:
                raise
            return self._ask_name(name, error)
        if self._root.is_deleted:
            return
        if isinstance(found, Clash):
            return self._ask_clash(found, bool(expected))
        self._asker.close()
        self._notes.clear()
        self._source = found
        self._editor.saved(found, sent)
        rules, rule, *_ = self._trial.outline
        self._trial.offer(rules if self._was_run() else rule_names(found.text), rule)

    def _was_run(self) -> bool:
        """Whether the odds on show are those of the saved text."""
        return self._trial.sent is not None and self._trial.sent.text == self._source.text

    def _save_to(self, target: str | Clash) -> None:
        self._target = target
        self._editor.request("save to")

    def _ask_name(self, name: str = "", error: PipwiseError | None = None) -> None:
        def accept() -> None:
            try:
                self._save_to(sources.canonical_name(self._visit.folder, typed.value or ""))
            except PipwiseError as refusal:
                refuse(refusal)

        def refuse(refusal: PipwiseError) -> None:
            with trouble.clear():
                problem_box(problem_of(refusal))

        with self._asker.ask("Save as", f"The file goes in {self._visit.folder.root}."):
            typed = field("File name", name or self._source.name).props("autofocus").on("keydown.enter", accept)
            trouble = box()
            with box("line"):
                button("Save the file", accept, primary=True)
                self._asker.answer("Cancel")
        if error:
            refuse(error)

    def _ask_clash(self, clash: Clash, was_there: bool) -> None:
        if not clash.digest:
            title, told = f"{clash.name} was deleted", "It was deleted or moved after it was opened here."
        elif was_there:
            title, told = f"{clash.name} has changed", "Another program or tab changed it. Overwriting loses that."
        else:
            title, told = f"{clash.name} already exists", "Overwriting loses what is in it now."
        with self._asker.ask(title, told), box("line"):
            other = sources.free_name(self._visit.folder, clash.name[:-3])
            button("Save under another name", partial(self._ask_name, other), primary=True).props("autofocus")
            self._asker.answer("Overwrite" if clash.digest else "Save it again", partial(self._save_to, clash))
            if clash.digest and self._source[:2] == ("file", clash.name):
                self._asker.answer("Load theirs, and drop mine", self._reload)
            elif clash.digest:
                self._asker.answer("Open that file", partial(self._visit.go, "write", {"file": clash.name}))
            self._asker.answer("Cancel")

    def _ask_discard(self) -> None:
        back = "the file as it is now" if self._source.digest else "what you started from"
        with self._asker.ask("Discard your changes?", f"The text goes back to {back}."), box("line"):
            self._asker.answer("Discard", self._reload, primary=True)
            self._asker.answer("Keep them")

    async def _reload(self) -> None:
        """The text may now be someone else's, so it waits for Run again."""
        try:
            source, _ = await to_thread(open_source, self._visit.folder, {self._source.kind: self._source.origin})
        except PipwiseError as error:
            return self._fail(error)
        if not self._root.is_deleted:
            self._source = source
            with self._notes.clear():
                note_lines([source.note] * bool(source.note))
            self._editor.load(source)
            self._trial.reset()
            self._trial.offer(rule_names(source.text), self._trial.outline.rule)

    async def _ask_open(self, event: GenericEventArguments) -> None:
        files, games, examples = await to_thread(
            lambda: (self._visit.folder.names(".py"), list(game_modules()), sources.example_names())
        )
        if self._root.is_deleted:
            return
        groups = [("Your files", "file", files), ("Copy a game", "copy", games), ("Copy an example", "copy", examples)]
        with self._asker.ask("Open", *["Your unsaved changes are kept as a draft."] * self._is_dirty):
            if drafts := event.args["drafts"]:
                text("Unsaved drafts", "", "h3")
                with box("line"):
                    for key, kind, origin, when in drafts:
                        button(f"{_title(kind, origin)} ({when})", partial(self._resume, key, kind, origin))
            for title, kind, names in groups:
                if names:
                    text(title, "", "h3")
                    with box("line names"):
                        for name in names:
                            link(self._visit, name.removeprefix(EXAMPLE), "write", partial(dict, {kind: name}))
            with box("line"):
                button("Start a new rule", partial(self._resume, "none", "new", "rule"), icon="add")
                self._asker.answer("Cancel")

    def _resume(self, key: str, kind: str, origin: str) -> None:
        """Open a source with one of its drafts, or with none."""
        self._editor.run_method("resume", key, [kind, origin])

    def _lead_on(self, view: str) -> None:
        """The settings go along, so that the figures there are those that were seen here."""
        _, rule, _, settings, goal, tolerance = self._trial.outline
        topic = Topic(
            f"{self._source.name}:{rule}", settings if self._was_run() else {}, goal, tolerance=tolerance or ""
        )
        self._visit.trusted.add(self._source.name)
        self._visit.go(view, topic.query())
