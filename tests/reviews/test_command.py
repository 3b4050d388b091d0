"""The command: its JSON, the commands that it suggests, its budget, and what it says that it skipped."""

import json
from itertools import count
from shlex import split

import pytest

from pipwise import LimitError, Limits, PipwiseError, choose, load, roll, rule
from pipwise.api import budget
from pipwise.cli import main
from pipwise.reviews.measures import KINDS, OF_SEATS
from pipwise.reviews.review import review

OPEN_KINDS = set(KINDS) - {"secret", "bluff", *OF_SEATS}

RULES = """
from typing import Annotated, NamedTuple
from pipwise import Param, choose, reveal, roll, rule

class End(NamedTuple):
    won: bool
    gold: int

@rule(score=lambda end: end.won, wants={"won": max, "gold": max})
def faulty(
    dice: Annotated[int, Param(1, 3)] = 1, lenient: Annotated[bool, Param(ruling=True)] = False, foe: str = "orc"
):
    print("a rule may print")
    first, second = reveal("Bid", [0, 1], [0, 1])
    bonus = choose("Weapon", {"stick": 0, "sword": 1})
    return End(roll("d100") + first - second + bonus + 20 * (dice == 2) + 30 * lenient > 100, 0)
"""


@pytest.fixture
def run(capsys):
    def command(line):
        with pytest.raises(SystemExit) as stopped:
            main(split(line)[1:])
        return stopped.value.code, *capsys.readouterr()

    return command


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "my rules.py"
    path.write_text(RULES)
    return path


def test_every_kind_is_found_and_shown_again_by_its_command(run, file):
    status, out, _ = run(f"pipwise review '{file}' 'foe=cave troll' --json")
    findings = json.loads(out)["findings"]
    assert status == 0 and {each["kind"] for each in findings} == OPEN_KINDS
    for each in findings:
        status, out, _ = run(each["command"] + " --json")
        again = json.loads(out)
        assert status == 0 and '"foe=cave troll"' in each["command"]
        if each["kind"] == "ruling":
            assert again[1]["score"] == pytest.approx(each["alternatives"][0]["score"]) == 0.31
        elif each["kind"] == "not-monotone":
            assert [row["score"] for row in again] == pytest.approx([0.01, 0.21, 0.01])
        elif each["kind"] == "foregone":
            assert again["score"] == pytest.approx(each["against"]) == 0.01
        else:
            assert each["message"] in [finding["message"] for finding in again["findings"]]


def test_the_text_leads_with_the_problems(run):
    status, out, _ = run("pipwise review iron.check --vary level --only not-monotone,length")
    assert status == 0
    assert out.index("Worth a look") < out.index("Raising level") < out.index("For the record")
    assert "$ pipwise sweep iron.check level=1..5" in out


def test_commands_keep_the_goal_and_the_policies(run):
    _, out, _ = run("pipwise review slay.fight health=7 --goal 'health > 2' --policy bank --only length --json")
    (finding,) = json.loads(out)["findings"]
    assert finding["command"] == 'pipwise review slay.fight health=7 --only length --goal "health > 2" --policy bank'


def test_a_rule_given_as_an_object_is_named_if_it_can_be(file):
    @rule
    def inner():
        return roll("d6")

    def command(rule, **more):
        return review(rule, only="length", **more).findings[0].command

    assert command(load("slay.task")) == "pipwise review slay.task --only length"
    assert split(command(load(file)))[2] == f"{file}:faulty"
    assert command(inner) is command("slay.task", goal=lambda outcome: 1) is None
    assert command("slay.attack", policy=lambda prompt, options: "bank") is None


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--only lenght", "Did you mean length?"),
        ("--vary helth", "Did you mean health?"),
        ("--budget 0", "not a number above 0"),
        ("health=0", "health cannot be 0"),
    ],
)
def test_mistakes(run, flags, words):
    status, out, err = run(f"pipwise review slay.fight {flags}")
    assert (status, out) == (2, "") and words in err


@rule
def fragile(size=3):
    total = 0
    for _ in range(size):
        total += roll(f"d{12 // (size - 1)}") * (10 if size > 5 else 1) ** _
    return total


def test_values_that_fail_or_are_too_large_are_named():
    reviewed = review(fragile, only="not-monotone", limits=Limits(states=60))
    reasons = {each.what: each.why for each in reviewed.skipped}
    assert "ZeroDivisionError" in reasons["size at 1"]
    assert "more than 60 states" in reasons["size at 6 to 8"]
    assert "size at 6 to 8" in str(reviewed)


def test_a_rule_that_is_itself_too_large_is_refused():
    with pytest.raises(LimitError, match="states"):
        review(fragile, limits=Limits(states=3))


@pytest.mark.parametrize("seconds", [1_500, 9_000, 30_000])
def test_the_budget_is_kept_and_every_kind_is_found_or_skipped(monkeypatch, file, seconds):
    clock, told = count(step=100), []
    monkeypatch.setattr(budget, "monotonic", lambda: next(clock))
    monkeypatch.setattr(budget, "_QUIET_SECONDS", 0)
    reviewed = review(file, budget=seconds, limits=Limits(seconds=10**6), progress=told.append)
    assert {each.kind for each in [*reviewed.findings, *reviewed.skipped]} == OPEN_KINDS
    assert told and all(each.why == "the time ran out" for each in reviewed.skipped)
    assert ("--budget SECONDS" in str(reviewed)) == bool(reviewed.skipped) == (seconds < 30_000)


def test_a_want_that_is_no_field_is_said():
    @rule(wants={"gold": max})
    def plain():
        return choose("Pick", [1, 2])

    assert "wants= names gold" in review(plain, only="trade-off").skipped[0].why


def test_a_rule_with_no_score():
    @rule
    def weather(sides=6):
        return "rain" if roll(f"d{sides}") < 3 else "sun"

    reviewed = review(weather)
    assert [each.kind for each in reviewed.findings] == ["length"]
    assert "no score" in reviewed.skipped[0].why
    with pytest.raises(PipwiseError, match="budget"):
        review(weather, budget=-1)
