"""What the words on a card or in a table mean."""

from pipwise.strategy.wording.terms import Key
from pipwise.workbench.parts.basics import box, text


def show_key(title: str, key: Key) -> None:
    if not key:
        return
    with box("word-key", "section", aria_label=title):
        text(title, "", "h3")
        with box("", "dl"):
            for label, meaning in key:
                with box():
                    text(label + ": " * bool(meaning), "", "dt")
                    text(meaning, "", "dd")
