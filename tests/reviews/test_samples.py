"""Rules that are too large to solve. Each has a small core, whose figures are known, under dice that do not matter."""

import json
import sys
import threading
from dataclasses import replace
from shlex import split

import pytest
from pytest import approx
from scipy.stats import ttest_1samp

from pipwise import LimitError, Limits, choose, roll, rule, score
from pipwise.api.good_play import Schooling
from pipwise.api.question import pose
from pipwise.api.schools import taught
from pipwise.cli import main
from pipwise.reviews import approaches, samples
from pipwise.reviews.checks import Scope
from pipwise.reviews.review import review, review_data, review_question

SMALL = Limits(states=1000)
PLAYS = 400


@pytest.fixture(autouse=True)
def _same_plays_on_any_machine(monkeypatch):
    monkeypatch.setattr(samples, "MOST_PLAYS", PLAYS)
    monkeypatch.setattr(samples, "_PILOTS", 50)
    monkeypatch.setattr(samples, "Schooling", lambda seconds: Schooling(plays=3000))
    monkeypatch.setattr(approaches, "PLAYING", 600)


def holds(interval, truth, slack=0.3):
    """With some slack, since many intervals are checked and one in twenty misses."""
    low, high = interval
    return low - slack * (high - low) <= truth <= high + slack * (high - low)


def of_kind(reviewed, kind):
    return [each for each in reviewed.findings if each.kind == kind]


@rule
def bulk():
    first, second = roll("d100"), roll("d100")
    return (first * second * roll("d100") + first) % 1


@rule(minimize=True, measure="Hours")
def journey(toll: int = 4):
    hours = bulk() + choose("Road", [0, toll]) + choose("Weather", [0, 1], by=1)
    return hours + choose("Horse", [0, 2]) + roll("d6")


def test_skill_is_sampled_under_good_play_and_the_rest_is_skipped():
    reviewed = review(journey, limits=SMALL)
    own, other = (each.numbers for each in of_kind(reviewed, "skill"))
    assert (reviewed.error, reviewed.n, own["figures"], own["wants"], other["wants"]) == (
        None,
        PLAYS,
        "sampled",
        "low",
        "high",
    )
    assert holds(reviewed.interval, 4.5) and own["luck"] == approx((35 / 12) ** 0.5, rel=0.1)
    assert [each["name"] for each in own["ladder"]][::3] == ["random play", "good play"]
    assert all(holds(each["interval"], 4.5 + 3 * each["slips"]) for each in own["ladder"])
    assert all(holds(each["interval"], 4.5 - 0.5 * each["slips"]) for each in other["ladder"])
    assert holds(own["gain_interval"], 3) and holds(other["gain_interval"], 0.5)
    road, horse = own["choices"]
    assert (road["prompt"], horse["prompt"]) == ("Road", "Horse")
    assert holds(road["cost_interval"], 2) and holds(horse["cost_interval"], 1)
    assert horse["cost_interval"][1] - horse["cost_interval"][0] < 0.25  # With dice of its own it would be 0.5.
    (length,) = of_kind(reviewed, "length")
    assert (length.numbers["rolls"]["mean"], length.numbers["choices"]["mean"]) == (4, 3)
    assert {each.kind for each in reviewed.skipped} == {"choice-value", "never-best", "not-monotone", "foregone"}
    text = " ".join(str(reviewed).split())
    assert "with good play" in text and "more than 1,000 states" in text and "not best play" in text
    assert json.loads(json.dumps(review_data(reviewed)))["figures"] == "sampled"


def test_a_player_who_was_taught_already_is_used(monkeypatch):
    question = taught(pose(journey, None, None, None, Schooling(plays=3000), is_good=True), 1, SMALL)
    monkeypatch.setattr(approaches, "Solver", None)
    monkeypatch.setattr("pipwise.api.schools.Learner", None)
    reviewed = review_question(question, "mine.py", Scope(["length", "ruling"]), Limits(), None)
    assert holds(reviewed.interval, 4.5) and [each.kind for each in reviewed.skipped] == ["ruling"]
    assert reviewed.findings[0].command == "pipwise review mine.py --only length --policy good"


def test_it_is_learnt_and_sampled_with_no_threads_and_no_scipy(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    monkeypatch.setitem(sys.modules, "scipy.special", None)
    assert holds(review(journey, only="length", limits=SMALL).interval, 4.5)


def test_good_play_of_a_small_rule_is_reviewed_exactly():
    reviewed = review("slay.task", only="skill", policy="good")
    assert (reviewed.score, reviewed.n) == (approx(15 / 36), None) and reviewed.error < 1e-9


def test_with_no_choice_nothing_is_learnt(monkeypatch):
    @rule
    def long_shot():
        return bulk() + roll("d1000") == 1

    monkeypatch.setattr(samples, "taught_within", None)
    reviewed = review(long_shot, limits=SMALL)
    (foregone,), (skill,) = of_kind(reviewed, "foregone"), of_kind(reviewed, "skill")
    assert foregone.problem and "nearly impossible" in foregone.message and holds(foregone.numbers["interval"], 0.001)
    assert "Nobody had a choice" in skill.message and "good play" not in str(reviewed)


def test_seats_are_told_apart_only_if_the_plays_show_it():
    @rule(sides=3)
    def draw(edge: int = 0):
        return [bulk() + roll("d6"), roll("d6") + edge, roll("d6")]

    (even,), (uneven,) = (review(draw, {"edge": each}, only="seat-advantage", limits=SMALL).findings for each in (0, 2))
    assert (even.problem, even.numbers["gap"], uneven.problem, uneven.numbers["best"]) == (False, 0, True, [1])
    assert all(map(holds, uneven.numbers["intervals"], [3.5, 5.5, 3.5]))


def test_random_play_that_goes_on_too_long_is_named():
    @rule
    def maze():
        score(bulk())
        if choose("Door", ["out", "in"]) == "in":
            for _ in range(6000 if roll("d50") == 1 else 0):
                roll("d2")
            return 0
        return 1

    question = pose(maze, None, None, None, Schooling(plays=300), is_good=True)
    reviewed = review_question(question, None, Scope(["skill"]), replace(SMALL, states=10), None)
    rung = reviewed.findings[0].numbers["ladder"][0]
    assert (rung["score"], rung["why"], reviewed.score) == (None, samples.TOO_LONG, 1)
    assert ("skill", "random play", samples.TOO_LONG) in reviewed.skipped


def test_a_limit_on_time_stops_the_review_and_its_own_patience_does_not(monkeypatch):
    @rule
    def vast():
        return str([roll("d100") for _ in range(9)]).count("1")

    with pytest.raises(LimitError, match="seconds"):
        review(vast, limits=Limits(seconds=0.1))
    monkeypatch.setattr(approaches, "PATIENCE", 0.1)
    reviewed = review(vast, only="length")
    assert "solving takes more than 0.1 seconds" in str(reviewed) and holds(reviewed.interval, 9 * 21 / 100)


@pytest.mark.parametrize("plays", [30, 100, 10_000])
def test_the_interval_of_a_mean_is_students(plays):
    figures = [at % 7 for at in range(plays)]
    assert samples.mean_of(figures).interval == approx(tuple(ttest_1samp(figures, 0).confidence_interval()), rel=1e-7)


def test_the_command(capsys, tmp_path):
    (file := tmp_path / "wide.py").write_text(
        "from pipwise import roll, rule\n@rule\ndef wide():\n    a, b = roll('d100'), roll('d100')\n"
        "    return a * b * roll('d100') % 7 == a % 7 * 9\n"
    )
    with pytest.raises(SystemExit) as stopped:
        main(["review", *split("--max-states 1000 --only length --json"), str(file)])
    found = json.loads(capsys.readouterr().out)
    assert (stopped.value.code, found["n"], found["findings"][0]["rolls"]["mean"]) == (0, PLAYS, 3)
    assert holds(found["interval"], 0.14)
