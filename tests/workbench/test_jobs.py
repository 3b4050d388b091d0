"""What the workers hand to the page. These need no browser."""

import pytest

from pipwise.errors import PipwiseError
from pipwise.limits import Limits
from pipwise.workbench.folder import Folder
from pipwise.workbench.hints import for_page
from pipwise.workbench.jobs.controls import about_rule
from pipwise.workbench.jobs.odds import Showing, odds
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work, problem_of

RULES = """
from pipwise import choose, roll, rule

@rule
def needy(lucky: bool):
    return roll("d6") + lucky

@rule
def pairs():
    return roll("d10"), roll("d10")

@rule
def silent():
    roll("d6")

@rule
def wordy():
    return choose("Which?", ["sword", "axe"])
"""


@pytest.fixture
def work(tmp_path):
    (tmp_path / "mine.py").write_text(RULES)
    return Work(Folder(tmp_path), Limits(), lambda note: None)


def solve(work, rule, pins=(), field=""):
    return odds(work, Topic(rule), Showing(field), list(pins))


@pytest.mark.parametrize(
    ("rule", "words"), [("mine.py:needy", "under Settings"), ("mine.py:wordy", "give a goal"), ("1<d6<3", "a goal")]
)
def test_a_hint_names_no_flag(work, rule, words):
    with pytest.raises(PipwiseError) as caught:
        solve(work, rule)
    hint = problem_of(caught.value).hint
    assert words in hint
    assert "--" not in hint


def test_a_note_is_said_once_and_names_the_menu_that_settles_it(work):
    (note,) = solve(work, "4d6d1").notes
    assert "pick anydice under Dialect" in for_page(note)
    assert "--" not in solve(work, "2d6 vs d1000").text


def test_the_page_says_what_a_chart_leaves_out(work):
    assert "Not drawn: 60 rarer outcomes, 60.00% in all" in solve(work, "mine.py:pairs").caption
    assert solve(work, "slay.fight", [solve(work, "2d6").pin], "won").caption == "Not drawn: 2d6, which has no won."
    assert "returns nothing" in solve(work, "mine.py:silent").notes[0]


def test_a_yes_or_no_without_a_default_is_a_menu(work):
    (control,) = about_rule(work, Topic("mine.py:needy")).controls
    assert (control.kind, control.choices, control.default) == ("choice", ("true", "false"), None)


def test_files_are_listed_however_deep_they_lie(tmp_path):
    names = ["z.py", "y/my rule.py", "a/b/c/d/e/правило.py"]
    for name in [*names, ".hidden/a.py"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert Folder(tmp_path).names(".py") == names
