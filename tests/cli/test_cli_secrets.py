"""`pipwise play` tells a person nothing that their side has not seen."""

import io
import json
import sys

import leaky
import pytest

from pipwise import play
from pipwise.cli import main

GOSSIP, HANDS = f"{leaky.__file__}:gossip", f"{leaky.__file__}:hands"


@pytest.fixture
def run(capsys, monkeypatch):
    def run(*words, typed=""):
        capsys.readouterr()
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed.replace(" ", "\n") + "\n"))
        with pytest.raises(SystemExit):
            main(["play", *words])
        return tuple(capsys.readouterr())

    return run


@pytest.fixture(scope="module")
def seeds():
    return leaky.seeds(lambda seed: play(leaky.gossip, seed=seed, policy=["first", "first"]).steps[1].value, 3)


@pytest.mark.parametrize(
    ("words", "typed", "told"),
    [
        ([], "call undo fold no", "You fold."),
        (["--json"], "call no", '"seed": null'),
        (["--json"], "call quit", '"score": null'),
        (["--real-dice"], "call no", "Score: 101"),
        (["--advise"], "call no", "score still to come"),
        (["fails=yes"], "call no", "Reached by: bet, result -> 7"),
    ],
)
def test_plays_that_differ_in_a_secret_look_the_same(run, seeds, words, typed, told):
    (seen,) = {run(GOSSIP, "--policy=1:first", f"--seed={seed}", *words, typed=typed) for seed in seeds}
    assert told in "".join(seen)


def test_one_who_only_watches_sees_everything(run):
    data = json.loads(run(HANDS, "--auto", "--policy=first", "--policy=1:first", "--seed=4", "--json")[0])
    assert data["seed"] == 4 and [step.get("seen_by") for step in data["steps"][:2]] == [[0], [1]]


def test_piped_parts_say_whose_eyes_they_are_for(run):
    text = run(HANDS, "--side=both", "--real-dice", typed="otter jade bet call")[0]
    parts = [part.split(" ---\n") for part in text.split("--- For ")[1:]]
    assert [whose for whose, _ in parts] == [f"the eyes of side {side} alone" for side in (0, 1, 0, 1)] + ["everyone"]
    for whose, part in parts:
        assert ("0" in whose or "otter" not in part) and ("1" in whose or "jade" not in part)
