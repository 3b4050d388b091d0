"""The editor's help, and its completions."""

from pipwise.workbench.crib import CRIB, SEVERAL_SIDES
from pipwise.workbench.parts.basics import box, text

COMPLETIONS = {
    "roll": "One result of some dice.",
    "pool": "Several dice, kept apart.",
    "draw": "Cards from a deck.",
    "choose": "A player's choice.",
    "reveal": "The sides pick at once.",
    "show": "Turn a secret face up, for everyone or with to= for one side.",
    "score": "Add to the score.",
    "say": "Tell the players something.",
    "sum": "Add up the dice of a pool.",
    "min": "The lowest die of a pool.",
    "max": "The highest die of a pool.",
    "True": "Yes, as an option or an outcome.",
    "False": "No, as an option or an outcome.",
    "seen_by=": "Who sees the result: a side, a list of sides, or [] for face down.",
    "sides=": "In @rule: how many players have a score each, or the name of the setting that says so.",
}
"""What the editor offers as a word is typed."""


def crib() -> None:
    with box("card crib", "details", data_opens="wide"):
        text("How to write a rule", "", "summary")
        text(
            "A rule starts with @rule and a def line, and its steps are indented below that. "
            "Each name in the def line's brackets becomes a setting. Put the verbs that you use in the import line:",
            "soft",
        )
        text("from pipwise import choose, draw, pool, reveal, roll, rule, say, score, show", "", "code")
        with box("", "dl"):
            for code, meaning in (CRIB | SEVERAL_SIDES).items():
                with box():
                    text(code, "", "dt")
                    text(meaning, "", "dd")
