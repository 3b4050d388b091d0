"""Write: a rule's text, with its odds beside it."""

from asyncio import Lock, to_thread
from functools import partial
from typing import Any

from nicegui import ui
from nicegui.events import GenericEventArguments

from pipwise.errors import PipwiseError
from pipwise.workbench import setups, sources
from pipwise.workbench.handover import brought, handed_on
from pipwise.workbench.parts.asker import Asker
from pipwise.workbench.parts.basics import box, button, field, note_lines, problem_box, text
from pipwise.workbench.parts.crib import crib
from pipwise.workbench.parts.draft_notice import LEFT_UNSAVED
from pipwise.workbench.parts.editor import Editor, Sent
from pipwise.workbench.parts.opener import ask_open
from pipwise.workbench.parts.trial import Trial
from pipwise.workbench.sources import Clash, Source, open_source, rule_names, source_title
from pipwise.workbench.visit import Visit
from pipwise.workbench.worker import problem_of

_KINDS = ("file", "copy", "new")
_ONWARD = ("explore", "understand", "balance", "play")
_KEYS = "Ctrl-Enter runs, and Ctrl-S saves. Tab takes a suggestion, or indents: to leave, press Esc and then Tab."
_HANDED = "handed on"
"""What a visit keeps of the topic that the editor last gave it."""
_WATCH_SECONDS = 0.5


class Write:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._source = Source("new", "rule", "", "")
        """A file is as it was last seen on the disk."""
        self._is_dirty, self._is_behind, self._turn = False, False, 0
        self._at_file = Lock()
        """A look at the file must not take a save from this page for a change made elsewhere."""
        self._stored: dict[str, Any] = {}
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
        self._editor.on("listed", lambda event: ask_open(visit, self._editor, self._asker, event))
        self._beside.visible = self._tools.visible = self._onward.visible = self._sheet.visible = False

    def _lay_out_desk(self) -> None:
        with box("line heading"):
            self._heading = text("Write", "", "h1")
            box("", "span").props["id"] = "editor-status"
            with box("line ends"):
                button("Open", lambda: self._editor.run_method("list"), icon="folder_open")
                with box("line") as self._tools:
                    save = button("Save", lambda: None, icon="save")
                    save_as = button("Save as", lambda: None)
                    self._discard = button("Discard changes", self._ask_discard)
        self._notes = box("stack")
        self._elsewhere = box("stack", role="status")
        with box("stack") as self._sheet:
            self._editor = editor = Editor(self._visit.folder, self._receive)
            text(_KEYS, "soft keys").props["id"] = "editor-keys"
        editor.on("ready", self._open).on("opened", self._opened).on("state", self._edited)
        editor.on("resumed", lambda event: self._visit.go("write", event.args))
        editor.request_on_click(save, "save")
        editor.request_on_click(save_as, "save as")
        with box("line onward") as self._onward:
            self._next = text("", "soft", "span")
            for view in _ONWARD:
                button(view.capitalize(), partial(self._lead_on, view))

    async def _open(self, event: GenericEventArguments) -> None:
        """The browser says what was open last, for an address that names nothing."""
        folder, query = self._visit.folder, self._visit.query
        asked = query if query.keys() & _KINDS else event.args["last"]
        try:
            source, rule = await to_thread(open_source, folder, asked)
        except PipwiseError as error:
            drafted = [(kind, origin) for kind, origin in event.args["drafted"] if asked.get(kind) == origin]
            if not drafted:
                return self._fail(error)
            source, rule = sources.stand_in(folder, *drafted[0], error), ""
        if not self._root.is_deleted:
            self._settle(source)
            self._sheet.visible = True
            self._editor.open(source)
            self._trial.recall(query.get("pick") or rule, {})

    def _settle(self, source: Source) -> None:
        self._source = source
        with self._notes.clear():
            note_lines([source.note] * bool(source.note))

    def _opened(self, event: GenericEventArguments) -> None:
        visit = self._visit
        picked, kept = setups.restored(event.args["setups"])
        picked = self._trial.outline.rule or picked
        if news := brought(self._source, visit.topic, visit.kept.get(_HANDED), "rule" in visit.query):
            picked = news[0] or picked
            kept[picked] = news[1]
        self._trial.recall(picked, kept)
        with self._notes:
            note_lines(["Another unsaved draft of this is under Open."] * event.args["others"])
        self._beside.visible = self._tools.visible = True
        self._editor.request("list rules")
        self._editor.run_method("reveal", picked)
        with self._root:
            visit.leaving.callback(ui.timer(_WATCH_SECONDS, self._watch, immediate=False).cancel)

    async def _watch(self) -> None:
        async with self._at_file:
            if self._source.kind != "file":
                return
            change = await to_thread(sources.look_again, self._visit.folder, self._source.name, self._source.digest)
            if change and not self._root.is_deleted:
                file, digest = change
                self._source = file or self._source._replace(text="", digest=digest)
                self._editor.found(file, digest)
                self._refresh()

    def _edited(self, event: GenericEventArguments) -> None:
        state = event.args
        self._turn = state["turn"]
        self._trial.edited(self._turn, self._follows.value)
        if (self._is_dirty, self._is_behind) != (state["dirty"], state["behind"]):
            self._is_dirty, self._is_behind = state["dirty"], state["behind"]
            self._refresh()

    def _refresh(self) -> None:
        source, (rules, rule, *_) = self._source, self._trial.outline
        self._heading.text = source_title(*source[:2])
        self._discard.enabled = self._is_dirty
        self._tell_of_change()
        self._onward.visible = self._hand_on() and bool(rules) and not (self._is_dirty or self._is_behind)
        self._next.text = f"Go on with {rule} in"
        self._editor.props["follows"] = bool(self._trial.sent and self._follows.value)
        if (stored := setups.stored(rule, self._trial.setups)) != self._stored:
            self._stored = stored
            self._editor.run_method("keepSetups", source[:2], stored)
        self._visit.mark({source.kind: source.origin} | ({"pick": rule} if len(rules) > 1 else {}))

    def _tell_of_change(self) -> None:
        self._elsewhere.clear()
        if not self._is_behind:
            return
        name, is_there = self._source.name, bool(self._source.digest)
        told = f"{name} was {'changed' if is_there else 'deleted'} since this text was taken from it."
        with self._elsewhere, box("note line"):
            text(f"{told} Saving asks what to do.", "", "span")
            if is_there:
                button("Load the file", self._ask_discard if self._is_dirty else self._reload, primary=True)

    def _hand_on(self) -> bool:
        """The other views show the saved file, set as it is here. False if there is none for them to show."""
        visit, trial = self._visit, self._trial
        topic = handed_on(self._source, trial.outline.rule, trial.setup, self._was_run(), visit.topic)
        if topic:
            visit.topic = visit.kept[_HANDED] = topic
            visit.kept.pop(LEFT_UNSAVED, None)
        else:
            visit.kept[LEFT_UNSAVED] = self._source[:2], visit.topic.rule
        return topic is not None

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
                if self._source.digest and self._was_run():
                    self._visit.trusted.add(self._source.name)
                self._refresh()
            elif sent.purpose == "save as" or (sent.purpose == "save" and self._source.kind != "file"):
                self._ask_name()
            elif sent.purpose.startswith("save"):
                async with self._at_file:
                    await self._save(sent)
        except PipwiseError as error:
            self._fail(error)
        if sent.purpose.startswith("save") and not self._root.is_deleted:
            self._editor.run_method("answered")

    async def _save(self, sent: Sent) -> None:
        source, target = self._source, self._source.name if sent.purpose == "save" else self._target
        is_own = source.kind == "file" and target == source.name
        name, expected = target if isinstance(target, Clash) else (target, sent.base if is_own else "")
        theirs = None
        if isinstance(target, Clash):
            there = await to_thread(sources.look_again, self._visit.folder, name, "")
            theirs = there[0] if there else None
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
        if theirs:
            self._editor.overwritten(theirs)
        self._settle(found)
        self._stored = {}
        self._visit.trusted.add(found.name)
        self._editor.saved(found, sent)
        rules, rule, *_ = self._trial.outline
        self._trial.offer(rules if self._was_run() else rule_names(found.text), rule)
        if found.name != source.name and self._was_run():  # Warnings and errors name the file.
            self._editor.request("follow")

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
        told = f"The text goes back to {back}. Yours stays under Open for a while."
        with self._asker.ask("Discard your changes?", told), box("line"):
            self._asker.answer("Discard", self._reload, primary=True)
            self._asker.answer("Keep them")

    async def _reload(self) -> None:
        """The text may now be someone else's, so it waits for Run again."""
        asked = {self._source.kind: self._source.origin}
        try:
            async with self._at_file:
                source, _ = await to_thread(open_source, self._visit.folder, asked)
        except PipwiseError as error:
            return self._fail(error)
        if not self._root.is_deleted:
            self._settle(source)
            self._editor.load(source)
            self._trial.reset()
            self._trial.offer(rule_names(source.text), self._trial.outline.rule)

    def _lead_on(self, view: str) -> None:
        self._visit.trusted.add(self._source.name)
        self._visit.go(view, self._visit.topic.query())
