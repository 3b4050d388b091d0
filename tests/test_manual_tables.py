"""The examples that stand in the manual's tables, and the rule that the README quotes."""

import io
import re
from dataclasses import fields
from textwrap import indent

import icepool
import pytest
from manual import ROOT, run_line

from pipwise import Limits, distribution, load, solve


def rows(page, heading):
    """The cells of the first table under a heading."""
    section = (ROOT / "docs" / page).read_text(encoding="utf-8").partition(f"# {heading}\n")[2]
    table = re.search(r"(?m)(^\|.*\n)+", section)[0]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()[2:]]


def code(cell):
    return re.search("`(.*?)`", cell)[1]


def write_rule(folder, body, above=""):
    source = f"from pipwise import *\n{above}\n@rule\ndef tried():\n{indent(body, '    ')}\n"
    (folder / "tried.py").write_text(source, encoding="utf-8")
    return folder / "tried.py"


def test_the_readme_quotes_its_example():
    quoted = re.search(r"(?s)```python\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"))[1]
    assert (ROOT / "examples" / "duel.py").read_text(encoding="utf-8").endswith(quoted)


@pytest.mark.parametrize("row", rows("from-anydice.md", "One roll"), ids=lambda row: code(row[1]))
def test_a_translation_has_the_odds_that_icepool_gives(row):
    anydice, ours, theirs = map(code, row)
    die = eval(theirs, {**vars(icepool), **{f"d{sides}": icepool.d(sides) for sides in (4, 6, 8, 10, 20)}})
    expected = {int(outcome): die.probability(outcome) for outcome in die.outcomes()}
    assert dict(distribution(anydice).outcomes) == dict(distribution(ours).outcomes) == expected


# What follows each line of the tutorial's last table, to make a rule of it, and that rule's score.
NEXT_NEEDS = {
    "sixes": ("return sixes", 5 / 6),
    "face": ("return face == 'hit'", 2 / 3),
    "hand": ("return 'trap' in hand", 1 / 2),
    "while": ("    foe -= roll('d2') - 1\nreturn foe", 0),
    "return": ("", 3.5),
    "choose": ("return 1", 1),
    "mine": ("return mine == theirs", 1 / 2),
}


@pytest.mark.parametrize("line", [code(row[1]) for row in rows("tutorial.md", "Now your own")])
def test_a_line_that_the_tutorial_offers_works_in_a_rule(line, tmp_path):
    rest, score = NEXT_NEEDS[re.match(r"\w+", line)[0]]
    file = write_rule(tmp_path, f"health, foe, damage = 2, 2, roll('d6')\n{line}\n{rest}")
    assert solve(load(file)).score == pytest.approx(score)


def test_the_table_of_sizes_gives_each_limit_with_its_default():
    listed = {flag: default for _, default, flag in rows("limits.md", "Sizes")}
    for name in (field.name for field in fields(Limits)):
        default = getattr(Limits(), name)
        expected = f"{default:,}" if default else "three quarters of the machine's"
        assert listed[f"`--max-{name.replace('_', '-')}`"] == expected


# The body of a rule that provokes each refusal, and what stands above it.
REFUSED = {
    "has choices, but nothing to play for": ("return choose('Door', ['left', 'right'])",),
    "rolls or chooses, but is not a rule": ("return damage()", "def damage():\n    return roll('d8')"),
    "a rule cannot use random.randint": ("return random.randint(1, 6)", "import random"),
    "which lives outside the rule": ("seen.append(roll('d6'))\nreturn len(seen)", "seen = []"),
    "this choice has no options": ("return choose('Strike whom?', [])",),
    "play can reach a loop that never ends": ("while roll('d6') < 7:\n    pass\nreturn True",),
    "go round this loop for ever, and gain score each time": ("while choose('More', [True, False]):\n    score(1)",),
    "the average score does not settle": ("pot = 1\nwhile roll('d2') == 2:\n    pot *= 2\nreturn pot",),
    "there is no side 2": ("return choose('Bid', [1, 2], by=2)",),
    "the solver cannot see what it will pick": (
        "return choose('Bid', [1, 2])",
        "import random\ndef lots(prompt, options):\n    return random.choice(options)",
    ),
    "while something that still matters is hidden": (
        "while (card := roll('d3', seen_by=[])) == 1:\n    pass\nreturn choose('Guess', [2, 3]) == card",
    ),
    "which side 0 cannot know here": (
        "card = roll('d2', seen_by=1)\nreturn choose('Guess', [1, 2]) == card",
        "def lots(prompt, options, card):\n    return card",
    ),
    "no figure can be given": (
        "return roll('d2') + len(Path('log').read_text()) + Path('log').write_text(Path('log').read_text() + 'x')",
        "from pathlib import Path\nPath('log').write_text('')",
    ),
}


@pytest.mark.parametrize("message", [code(row[0]) for row in rows("limits.md", "A rule that is refused")])
def test_a_refusal_is_worded_as_the_page_says(message, tmp_path, monkeypatch, doubted):
    monkeypatch.chdir(tmp_path)
    flags = " --policy lots" * ("def lots" in REFUSED[message][-1])
    status, printed = run_line(f"pipwise odds {write_rule(tmp_path, *REFUSED[message]).name}{flags}", io.StringIO())
    assert (status, message in printed) == (2, True), printed


@pytest.mark.parametrize(
    ("words", "body"),
    [
        ("There are ties at", "return 0 if choose('Gamble', [False, True]) is False else roll([-1, 1])"),
        ("no bound is known", "rounds = 1\nwhile roll('d6') != 6:\n    rounds += 1\nreturn rounds * rounds"),
    ],
)
def test_a_caution_is_worded_as_the_page_says(words, body, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert f"`{words}`" in [row[0] for row in rows("limits.md", "An answer that misleads")]
    assert words in run_line(f"pipwise odds {write_rule(tmp_path, body).name}", io.StringIO())[1]
