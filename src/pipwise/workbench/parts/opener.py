"""The editor's dialog of all that it can open."""

from asyncio import to_thread
from functools import partial

from nicegui.events import GenericEventArguments

from pipwise.api.loader import game_modules
from pipwise.workbench.folder import EXAMPLE
from pipwise.workbench.parts.asker import Asker
from pipwise.workbench.parts.basics import box, button, link, text
from pipwise.workbench.parts.editor import Editor
from pipwise.workbench.sources import example_names, source_title
from pipwise.workbench.visit import Visit


async def ask_open(visit: Visit, editor: Editor, asker: Asker, event: GenericEventArguments) -> None:
    """The event lists what the browser keeps."""
    files, games, examples = await to_thread(lambda: (visit.folder.names(".py"), list(game_modules()), example_names()))
    if editor.is_deleted:
        return
    kept = {"Unsaved drafts": event.args["drafts"], "Discarded or overwritten": event.args["dropped"]}
    groups = [("Your files", "file", files), ("Copy a game", "copy", games), ("Copy an example", "copy", examples)]
    with asker.ask("Open", *["Your unsaved changes are kept as a draft."] * event.args["dirty"]):
        for title, texts in kept.items():
            if texts:
                text(title, "", "h3")
                with box("line", role="group", aria_label=title):
                    for key, kind, origin, when in texts:
                        button(f"{source_title(kind, origin)} ({when})", partial(editor.resume, key, kind, origin))
        for title, kind, names in groups:
            if names:
                text(title, "", "h3")
                with box("line names"):
                    for name in names:
                        link(visit, name.removeprefix(EXAMPLE), "write", partial(dict, {kind: name}))
        with box("line"):
            button("Start a new rule", partial(editor.resume, "none", "new", "rule"), icon="add")
            asker.answer("Cancel")
