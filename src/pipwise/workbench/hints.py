"""The page's words for each way out. Where the page has none, they name the command that has."""

from pipwise.errors import Remedy, Words, reworded

WORDING = {
    Remedy.RAISE_LIMIT: "To raise the limit, start pipwise serve with {flag} and a number.",
    Remedy.MORE_CELLS: "The command pipwise sweep takes more.",
    Remedy.MORE_TIME: "Give the review more time",
    Remedy.SAMPLE: "\nOr turn on Sample, to play each cell instead of solving it.",
    Remedy.GOOD: "Set a side to good play under Settings.",
    Remedy.ESTIMATE: "Estimate gives its score with an interval, and Understand gives its card.",
    Remedy.ESTIMATE_INSTEAD: "Estimate, under Explore, gives the score under good play, at any size.",
    Remedy.LEARN_AGAIN: "Go back to what it learnt, or teach a new one under Estimate.",
    Remedy.SAVE_PLAYER: "After an estimate, Download the player gives such a file.",
    Remedy.MORE_LINES: "Ask for more lines, or see best play in full under Table.",
    Remedy.CARD_OR_GRADE: "Set a side back to best play under Settings.",
    Remedy.GOAL: '"{goal}"',
    Remedy.GOAL_OR_FIELD: "Type a goal under Settings: a field of the outcome, or a test of it.",
    Remedy.EXACT: "Ask for a fraction with Exact fractions, under Explore.",
    Remedy.WIDER_BOUND: "With secrets, a wider Tolerance under Settings may be quicker.",
    Remedy.TRY_POLICY: "pick {name} under Settings",
    Remedy.TRY_VALUE: "try one under Explore",
    Remedy.GIVE_VALUE: "Fill it in under Settings, or give it a default in the rule.",
    Remedy.SET_PARAMETER: "Set it under Settings, and not in the filter.",
    Remedy.EVERY_OUTCOME: "The CSV has each",
    Remedy.EVERY_PROBLEM: "which the CSV names",
    Remedy.RANGE: "For a range, give a goal such as 2 <= outcome <= 5.",
    Remedy.DIALECT: "For that, pick {name} under Dialect.",
    Remedy.ROLL_SEVERAL: "the command pipwise roll -n",
    Remedy.ONE_OUTPUT: "Keep one output, or type the dice alone to see them side by side, as in 2d6 d12.",
    Remedy.ENTRIES: "Entries",
    Remedy.OPPONENTS: "Opponents",
    Remedy.PICK_SHEET: "Type its name under Sheet.",
    Remedy.ASSIGN_COLUMN: "",
    Remedy.NAME_SEPARATOR: " If another sign parts the cells, save the file as CSV with commas.",
    Remedy.NAME_ENCODING: "",
    Remedy.FILL_IN: "Fill in {name}.",
    Remedy.FILL_IN_SHEET: "Fill in {name}.",
    Remedy.ADD_FOE: "Press Add a foe.",
    Remedy.NAME_TARGET: "Pick one under against",
    Remedy.NAME_SHEET: "Fill in {name}",
    Remedy.ADD_SHEET: "Add a sheet for it, and then pick that under {name}.",
    Remedy.NO_TARGET: "Pick nobody under against.",
    Remedy.RUN_GAME: "run it under Use a game of your own",
    Remedy.BEGIN: "Start one under All campaigns.",
    Remedy.EXPORT: "The Export button of a campaign writes one.",
    Remedy.IMPORT: "Start a new campaign, and press Import an export there.",
    Remedy.SETTLE: "Resume it, or drop it.",
}


def for_page(text: str) -> str:
    return reworded(text, WORDING)


def suggests(text: str, *remedies: Remedy) -> bool:
    """Whether the text has one of these ways out, so that the page can offer it as a button."""
    parts = text.parts if isinstance(text, Words) else ()
    return any(suggests(each, *remedies) if isinstance(each, str) else each[0] in remedies for each in parts)
