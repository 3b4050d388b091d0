"""A saved player plays as it did, opens in later versions, and is refused once its rule has changed."""

import json
import pickle
from pathlib import Path

import pytest

from pipwise import GoodPlayer, PipwiseError, estimate, load, simulate

SAVED = Path(__file__).with_name("saved")
SOURCE = (SAVED / "climb.py").read_text()


def changed(folder, old="", new=""):
    assert old in SOURCE
    (file := folder / "climb.py").write_text(SOURCE.replace(old, new, 1))
    return load(f"{file}:climb")


def test_a_player_is_the_same_once_it_has_been_saved(tmp_path, unsolved):
    climb = changed(tmp_path)
    found = estimate(climb, plays=5000, n=300, seed=1)
    found.player.save(file := tmp_path / "mine.player")
    again = estimate(climb, n=300, seed=1, policy=file)
    assert again.table == found.table
    assert again.player.curve == found.player.curve


def test_a_player_of_format_1_still_plays_well(tmp_path):
    # Best play scores 9.44: a height h is worth max(h, (2 + the worths of h + 2 to h + 6) / 6). Random play scores 2.8.
    assert simulate(changed(tmp_path), n=4000, seed=1, policy=SAVED / "climb_1.player").interval[0] > 8.8


def test_a_player_that_solved_its_rule_solves_it_again(tmp_path):
    found = estimate(changed(tmp_path), plays=100, n=200, seed=1)
    found.player.save(file := tmp_path / "best.player")
    assert GoodPlayer.load(file).is_best
    assert simulate(changed(tmp_path), n=200, seed=1, policy=str(file)).table == found.table


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("FALL = 1", "FALL = 2", "FALL has changed"),
        ('"rope": 2', '"rope": 3', "GEAR has changed"),
        ("height + die", "height + die + 1", "higher has changed"),
        ("height: int = 0", "height: int = 1", "Climber"),
        ('"d6"', '"d8"', "climb has changed"),
        ("@rule", "@rule(minimize=True)", "climb has changed"),
    ],
)
def test_a_change_to_the_rule_is_named(old, new, reason, tmp_path):
    with pytest.raises(PipwiseError, match=f"this player cannot be used: .*{reason}"):
        simulate(changed(tmp_path, old, new), n=1, policy=SAVED / "climb_1.player")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("FALL = 1", "FALL = 1  # a comment\n\n\ndef timid(prompt, options):\n    return options[0]\n"),
        ("Climb on", "Go up"),
        ("@rule", '@rule(title="The climb")'),
    ],
)
def test_what_has_no_bearing_on_play_may_change(old, new, tmp_path):
    assert simulate(changed(tmp_path, old, new), n=1, policy=SAVED / "climb_1.player").n == 1


def test_a_comment_inside_the_rule_does_not_change_the_play(tmp_path):
    shifted = changed(tmp_path, "    climber = Climber()", "    # At the foot.\n\n    climber = Climber(\n    )")
    tables = [
        simulate(each, n=300, seed=1, policy=SAVED / "climb_1.player").table for each in (shifted, changed(tmp_path))
    ]
    assert tables[0] == tables[1]


@pytest.mark.parametrize(
    ("head", "result", "old", "new"),
    [
        ("PICK = max", "PICK(x, 2)", "max", "min"),
        ("from functools import partial\nF = partial(pow, exp=2)", "F(x)", "exp=2", "exp=3"),
        ("class A:\n    _bonus = 2", "A._bonus * x", "= 2", "= -2"),
        (
            "def up(v): return v\ndef down(v): return -v\nME, YOU = up, down",
            "ME(x) + 2 * YOU(x)",
            "up, down",
            "down, up",
        ),
        (
            "T = {1: lambda v: v,\n     2: lambda v: -v}",
            "T[x](x)",
            "v,\n     2: lambda v: -v",
            "-v,\n     2: lambda v: v",
        ),
        ("F = {1: 5, 2: 0}.get", "F(x)", "5", "-5"),
        ("K = 3\n@rule\ndef part(k=K): return k", "part() * x", "3", "-3"),
    ],
)
def test_a_change_that_only_a_name_or_a_default_shows_is_found(head, result, old, new, tmp_path):
    def written(name, head):
        text = f"from pipwise import *\n{head}\n@rule\ndef top():\n    x = choose('x', [1, 2])\n    return {result}\n"
        (file := tmp_path / name).write_text(text)
        return f"{file}:top"

    player = estimate(written("old.py", head), plays=10, n=1).player
    assert simulate(written("same.py", head), n=1, policy=player).n == 1
    with pytest.raises(PipwiseError, match="changed since it learnt the rule"):
        simulate(written("new.py", head.replace(old, new, 1)), n=1, policy=player)


def test_other_settings_goals_and_rules_are_named(tmp_path):
    climb, player = changed(tmp_path), SAVED / "climb_1.player"
    with pytest.raises(PipwiseError, match="it learnt with top=30, and not top=12"):
        simulate(climb, {"top": 12}, policy=player)
    with pytest.raises(PipwiseError, match='and not for the goal "outcome > 9"'):
        simulate(climb, goal="outcome > 9", policy=player)
    with pytest.raises(PipwiseError, match="it learnt the rule climb, and not fight"):
        simulate("slay.fight", policy=player)


class Trap:
    def __init__(self, file):
        self.file = file

    def __reduce__(self):
        return Path.touch, (self.file,)


def test_loading_runs_no_code(tmp_path):
    (file := tmp_path / "trap.player").write_bytes(pickle.dumps(Trap(tmp_path / "ran")))
    with pytest.raises(PipwiseError, match="is no saved player"):
        GoodPlayer.load(file)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data.update(pipwise_player=3), "a later version"),
        (lambda data: data.pop("parts"), "is damaged"),
        (lambda data: data["brain"]["layers"].pop(), "is damaged"),
        (lambda data: data["brain"]["inputs"][1].__setitem__(0, 10**6), "is damaged"),
        (lambda data: data["brain"].update(output=[float("nan"), 1, False]), "is damaged"),
    ],
)
def test_a_damaged_file_is_refused(change, message, tmp_path):
    change(data := json.loads((SAVED / "climb_1.player").read_text()))
    (file := tmp_path / "bad.player").write_text(json.dumps(data))
    with pytest.raises(PipwiseError, match=message):
        GoodPlayer.load(file)


def test_a_missing_file_and_a_wrong_ending_are_named(tmp_path):
    with pytest.raises(PipwiseError, match=r"cannot read .*none\.player"):
        GoodPlayer.load(tmp_path / "none.player")
    with pytest.raises(PipwiseError, match=r"must end in \.player"):
        GoodPlayer.load(SAVED / "climb_1.player").save(tmp_path / "climb.py")
