"""Plays of rules in which each side has a score of its own, in Python, at the terminal and in a campaign."""

import io
import json
import pickle
import sys

import pytest
import seated_plays
from seated_plays import harvest, market, whisper

from pipwise import Campaign, PipwiseError, play, rule
from pipwise.cli import main

ACTION = """
from pipwise import Sheet, action, rule, roll

@rule(sides=2)
def race():
    return [roll("d6"), roll("d6")]

class Runner(Sheet):
    wins: int = 0

    @action
    def run(self):
        self.wins += race()[0]
"""


@pytest.fixture
def run(capsys, monkeypatch):
    def run(line, typed=""):
        name, *words = line.split()
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed.replace(" ", "\n") + "\n"))
        with pytest.raises(SystemExit):
            main(["play", f"{seated_plays.__file__}:{name}", *words])
        return tuple(capsys.readouterr())

    return run


def test_each_side_has_its_script_its_score_and_its_advice():
    played = play(harvest, dice=[3, 2, 6, 4], choices={0: ["keep"], 2: ["keep"]}, advise=True)
    assert (played.score, played.scores) == (3, (3, 6, 5))
    scored = [(step.side, step.value) for step in played.steps if step.kind == "score"]
    assert scored == [(0, 3), (1, 2), (1, 4), (2, 1), (2, 4)]
    worths = [each.worth for step in played.steps for each in step.advice]
    assert worths == pytest.approx([3 + 1, 3 + 1 + 1.5, 2, 2 + 1.5, 5, 5 + 1.5])
    assert str(played).endswith("Side 2: score +4, now 5\nSide 2: Then -> keep")
    assert "Scores: 3 for side 0, 6 for side 1, 5 for side 2." in played._repr_mimebundle_()["text/html"]


def test_every_side_may_want_its_score_low():
    thrifty = rule(harvest.function, sides="players", minimize=True)
    played = play(thrifty, dice=[3, 2, 4], advise=True)
    assert played.scores == (3, 2, 4)
    assert [(each.worth, each.best) for each in played.steps[-1].advice] == [(4, True), (pytest.approx(5.5), False)]


def test_a_turned_reveal_takes_its_picks_in_the_order_of_the_rule():
    assert play(market, {"first": 2}, choices=["raven", None, "fern"]).scores == (20, 100, 1)
    assert play(market, {"first": 2}, choices={0: ["amber"]}).scores == (10, 200, 2)


def test_a_view_is_for_any_side_even_if_nobody_has_scored():
    played = pickle.loads(pickle.dumps(play(whisper)))
    assert (played.score, played.scores) == (0, (0, 0, 0))
    shown = [[step.value for step in played.view(side) if step.kind == "show"] for side in range(3)]
    assert shown == [[("raven",)], [("otter",)], [("otter",)]]
    with pytest.raises(PipwiseError, match="no side 3"):
        played.view(3)


def test_people_take_any_seats_with_real_dice_advice_and_undo(run):
    data, told = run("harvest --side 0,2 --real-dice --advise --json", "3 gamble undo keep 2 1 4 keep")
    assert (json.loads(data)["score"], json.loads(data)["scores"]) == (3, [3, 1, 5])
    assert "You play sides 0 and 2; Pipwise plays side 1." in told and "Side 1: score -1, now 1" in told
    assert "Then (side 2, with side 2's score after each)\n  1  keep      5\n  2  gamble  6.5  best" in told
    assert told.endswith("Scores:\n  Side 0: 3\n  Side 1: 1\n  Side 2: 5\n")


@pytest.mark.parametrize(
    ("sides", "typed", "hidden", "scores"),
    [
        ("all", "raven amber fern", 3, [100, 1, 10]),
        ("both", "raven fern", 2, [100, 1, 20]),
        ("2", "amber", 0, [200, 2, 10]),
    ],
)
def test_picks_are_hidden_where_several_people_make_them(run, sides, typed, hidden, scores):
    data, told = run(f"market --side {sides} --json", typed)
    assert json.loads(data)["scores"] == scores
    assert told.count("(hidden) > \n") == hidden and "->" not in told.rpartition("in secret")[0]


def test_a_side_that_only_waits_gets_a_last_look(run):
    parts = [part.split(" ---\n") for part in run("whisper --side all", "yes now now")[0].split("--- For ")[1:]]
    assert [whose for whose, part in parts if "otter  (seen by sides 1 and 2 alone)" in part] == [
        f"the eyes of side {side} alone" for side in (1, 2)
    ]


@pytest.mark.parametrize(
    ("words", "refusal"),
    [
        ("--side 3", "there is no side 3"),
        ("--side 0,", "--side cannot be '0,'"),
        ("--side all --policy 2:timid", "side 2 is given to both a person and a policy"),
    ],
)
def test_seats_that_cannot_be_taken(run, words, refusal):
    assert refusal in run(f"harvest {words}")[1]


def test_an_action_is_told_that_it_cannot_call_such_a_rule(tmp_path):
    (game := tmp_path / "races.py").write_text(ACTION)
    (camp := Campaign(tmp_path / "camp.pip", games=[game])).add("Ada", "races")
    with pytest.raises(PipwiseError, match="cannot call race, since that rule gives each side a score"):
        camp.do("Ada", "run")
    assert len(camp.log()) == 1
