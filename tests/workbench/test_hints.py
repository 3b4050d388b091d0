"""The page words each way out for itself, and shows none of the terminal's flags or commands unawares."""

import ast
import pickle
import re
from pathlib import Path
from string import Formatter

import pytest

import pipwise
from pipwise import Campaign, Limits, PipwiseError
from pipwise.cli import commands
from pipwise.errors import Remedy
from pipwise.workbench.folder import Folder
from pipwise.workbench.hints import WORDING, for_page
from pipwise.workbench.jobs.odds import Showing, odds
from pipwise.workbench.jobs.orders import Order, Source
from pipwise.workbench.jobs.review import reviewed
from pipwise.workbench.jobs.scenes import Seats
from pipwise.workbench.jobs.strategy import Looking, strategy_sheet
from pipwise.workbench.jobs.sweeps import sweep
from pipwise.workbench.jobs.table import edits
from pipwise.workbench.jobs.table.actions import Doing, act
from pipwise.workbench.jobs.table.campaign_file import Place
from pipwise.workbench.jobs.table.overview import look
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work, problem_of

SYNTAX = re.compile(rf"(?<![\w-])--[a-z]|\bpipwise (?:{'|'.join(commands.commands)})\b")
PACKAGE = Path(pipwise.__file__).parent
NEVER_ON_THE_PAGE = {
    "api/reports/catalogue.py": "overview_text rule_text",
    "api/reports/odds.py": "_odds_answer",
    "campaigns/names.py": "table_command",
    "campaigns/orders.py": "typed_setting",
    "campaigns/turn.py": "_ways resume_hint",
    "errors.py": "Remedy",
    "limits.py": "limit_flag",
    "paces/words.py": "_way_to_rounds",
    "parallel/cluster.py": "Cluster",
    "render/bars.py": "table_lines",
    "render/charts/files.py": "chart_path",
    "render/table.py": "View _field",
    "reviews/commands.py": "Commands",
    "reviews/review.py": "_skipped_lines",
    "rosters/encodings.py": "_guess",
    "strategy/charts.py": "strategy_chart",
    "strategy/grade_report.py": "_mistake_blocks",
    "strategy/table_report.py": "tables_text _Table",
    "sweeps/cells.py": "part_value part_worth",
    "sweeps/descriptions.py": "describe stray_warning",
    "sweeps/formats.py": "format_for",
    "sweeps/out_file.py": "SweepFile",
    "sweeps/planner.py": "_target",
    "sweeps/text.py": "_HeatMap",
    "sweeps/tunings.py": "tuning_text",
}
"""What may spell out a flag or a command, since only the terminal and Python show those words."""
RULES = """
from typing import Annotated
from pipwise import Dice, Param, choose, roll, rule

@rule
def counting(sides: int = 6):
    return sum(roll(f"d{sides}") for _ in range(3))

@rule
def wordy(sides: int = 2):
    return choose("Which?", ["sword", "axe"])

@rule
def silent(sides: int = 2):
    roll(f"d{sides}")

@rule
def ruled(motto: Annotated[str, Param(ruling=True)] = "onward", die: Dice = "d6"):
    return roll(die)
"""


@pytest.fixture
def work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(RULES)
    (tmp_path / "export.pip").write_text('{"pipwise": "campaign"}')
    Campaign("camp.pip").add("Ada", "slay", {"spheres": ["fire"]})
    return Work(Folder(tmp_path), Limits(), lambda note: None)


def spells_syntax(node):
    described = {id(each.value) for each in ast.walk(node) if isinstance(each, ast.Expr)}
    texts = [each for each in ast.walk(node) if isinstance(each, ast.Constant) and isinstance(each.value, str)]
    return any(SYNTAX.search(f"{each.value}x") for each in texts if id(each) not in described)


def test_a_flag_or_a_command_is_a_remedy_unless_the_page_never_shows_it():
    found = {
        (name, getattr(node, "name", f"line {node.lineno}"))
        for path in PACKAGE.rglob("*.py")
        if not (name := path.relative_to(PACKAGE).as_posix()).startswith(("cli/", "sites/", "workbench/"))
        for node in ast.parse(path.read_text("utf-8")).body
        if spells_syntax(node)
    }
    assert not {(file, name) for file, name in found if name not in NEVER_ON_THE_PAGE.get(file, "").split()}


@pytest.mark.parametrize("remedy", Remedy)
def test_the_page_words_each_remedy_and_says_so_where_it_names_a_command(remedy):
    fields = {
        name: "x" for words in (remedy.value, WORDING[remedy]) for _, name, _, _ in Formatter().parse(words) if name
    }
    told = for_page(remedy(**fields))
    assert not SYNTAX.search(told) or re.search("(?i)the command pipwise|start pipwise serve", told)


def test_a_remedy_outlasts_pickling():
    with pytest.raises(PipwiseError) as caught:
        pipwise.solve("3d6", limits=Limits(dice=2))
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.hint.endswith("Raise the limit with --max-dice, or in Python with Limits(dice=...).")
    assert for_page(str(error)).endswith("To raise the limit, start pipwise serve with --max-dice and a number.")


def test_a_users_own_words_are_not_reworded():
    assert problem_of(PipwiseError("no", "Add a foe with --foe.")).hint == "Add a foe with --foe."


def solving(rule, **settings):
    return odds, Topic(rule, settings), Showing(), []


def doing(action, **values):
    return act, Place("camp.pip"), Doing("first", "Ada", action, values, 1, 1), Seats(), None


@pytest.mark.parametrize(
    ("job", "words"),
    [
        (solving("output 2d6+output d12"), "Keep one output"),
        (solving("mine.py:ruled", die="1<d6<3"), "give a goal such as"),
        ((strategy_sheet, Topic("slay.fight"), Looking(where="hero_first=yes")), "Set it under Settings"),
        ((sweep, Order(Topic("mine.py:wordy"), (("sides", "2,3"),))), 'give a goal, as in "won"'),
        ((sweep, Order(Topic("mine.py:silent"), (("sides", "2,3"),))), "Type a goal under Settings"),
        ((sweep, Order(Topic("slay.task"), (("policy:0", "first"),))), "a roster with Entries"),
        ((sweep, Order(Topic("slay.fight"), rows=Source("a.csv", data=b"x,y\n1,2\n"))), "Head the columns"),
        ((look, Place("export.pip"), False, None), "press Import an export"),
        ((act, Place("gone.pip"), *doing("task")[2:]), "Start one under All campaigns"),
        ((edits.fill, Place("camp.pip"), "old.json", b"SQLite format 3\0"), "The Export button"),
        (doing("attack"), "pick that under against"),
        (doing("initiative"), "Press Add a foe"),
        (doing("cast", condition="slowed"), "Pick one under against"),
    ],
)
def test_a_problem_is_in_the_pages_words(work, job, words):
    with pytest.raises(PipwiseError) as caught:
        job[0](work, *job[1:])
    problem = problem_of(caught.value)
    assert words in problem.message + problem.hint
    assert not SYNTAX.search(problem.message + problem.hint)


def test_what_a_review_skips_is_in_the_pages_words(work):
    ((_, skipped),) = reviewed(work, Topic("mine.py:ruled"), "ruling", None).skipped
    assert skipped == "motto (the review cannot guess another value; try one under Explore)."


def test_the_cells_and_notes_of_a_sweep_keep_their_remedies(work):
    work.limits = Limits(states=20)
    ((_, *lines),) = sweep(work, Order(Topic("mine.py:counting"), (("sides", "2,50"),))).problems
    assert "To raise the limit, start pipwise serve with --max-states and a number." in "".join(lines)
    assert "turn on Sample" in lines[-1]
    notes = sweep(work, Order(Topic("{n}d6d1"), (("n", "3,4"),))).notes
    assert for_page(notes[-1]).endswith("pick anydice under Dialect.")
