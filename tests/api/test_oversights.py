"""Slips that give a plausible wrong figure: misread conditions, and a branch that returns nothing."""

from importlib import import_module
from pathlib import Path
from textwrap import indent

import pytest

import pipwise
from pipwise import load, play, simulate, solve
from pipwise.api.loader import game_modules, load_file, rules_in
from pipwise.api.oversights import oversights
from pipwise.api.question import pose
from pipwise.cli import main
from pipwise.language.params import REQUIRED

TOP = """\
import enum
from pipwise import choose, draw, pool, reveal, roll, rule, score
class Move(enum.Enum):
    HIT, RUN = 1, 2
@rule
def swing():
    return "hit" if roll("d6") > 3 else "miss"
@rule
def lucky():
    if roll("d6") > 3:
        return True
@rule
def duel():
    die = roll("d6")
    if die > 3:
        return True
    elif die < 3:
        return False
@rule
def game(n=1):
"""
ASK = 'choose("Again?", ["yes", "no"])'
WAY = 'x = choose("Way", ["a", "b", "c"])\n'
DICE = 'dice = pool(2, "d6")\n'


def game(folder, body):
    (folder / "my.py").write_text(TOP + indent(body, "    ") + "\n")
    return load(f"{folder / 'my.py'}:game")


def notes_on(rule):
    return oversights(pose(rule, None, None, None))


@pytest.mark.parametrize(
    ("body", "told"),
    [
        (f"if {ASK}:\n    n = 2\nreturn n", f'"Again?" counts as a yes here, even "no"|{ASK} == "yes"'),
        (f"x = {ASK}\nreturn 1 if x else 2", '"Again?"|x == "yes"'),
        (f"while n < 3 and {ASK}:\n    n += 1\nreturn n", '== "yes"'),
        ('x = choose(f"Keep {n}?", ["No", "Yes"])\nreturn not x', '"Keep ...?"|x == "Yes"'),
        (f'return {ASK} and roll("d6") > 3', '== "yes"'),
        (f"x = True\nwhile x:\n    x = {ASK}\nreturn n", 'x == "yes"'),
        (f"x = False\nif n:\n    x = {ASK}\nreturn 1 if x else 2", 'x == "yes"'),
        (f"x = None\nfor _ in range(2):\n    x = {ASK}\n    if x:\n        n += 1\nreturn n", 'x == "yes"'),
        (f"return {ASK} == True", f'never True|{ASK} == "yes"'),
        ('return bool(roll(["hit", "miss"]))', 'face of this roll|== "hit"'),
        ('return sum(1 for face in pool(2, ["hit", "miss"]) if face)', 'as in face == "hit".'),
        ('return any(pool(2, ["hit", "miss"]))', 'any(each == "hit" for each in pool(2, ["hit", "miss"]))'),
        ('a, b = reveal("Go", ["up", "down"], [0, 1])\nreturn 1 if a and b else 0', '"Go"|a == "up"'),
        ('return 1 if choose("Way", Move) else 0', "== Move.HIT"),
        ("return 1 if swing() else 0", 'swing() == "hit"'),
        (WAY + 'return 1 if x == "a" or "b" else 0', 'x in ("a", "b")'),
        (WAY + 'return x == "a" or "b" or "c"', 'x in ("a", "b", "c")'),
        (WAY + 'return 1 if x != "a" and "b" else 0', 'x not in ("a", "b")'),
        (WAY + 'return x == ("a" or "b")', 'x in ("a", "b")'),
        ('x = roll("d6")\nreturn 1 if x == 5 or 6 else 0', "x in (5, 6)"),
        (DICE + "return 1 if 1 and 6 in dice else 0", "1 in dice and 6 in dice"),
        (DICE + "return dice == 7", "sum(dice) == 7|7 in dice"),
        (DICE + "return dice == [6, 6]", "list(dice) == [6, 6]"),
        (DICE + 'return dice > pool(2, "d4")', 'sum(dice) > sum(pool(2, "d4"))'),
        ('if roll("d6") > 3:\n    return True', "my.py:22: game returns a value|return False"),
        ('if roll("d6") == 1:\n    return\nreturn 3', "my.py:22: |this return gives nothing"),
        ('for _ in range(3):\n    if roll("d6") == 6:\n        return n', "my.py:23: "),
        ("return duel()", "my.py:18: duel returns"),
        ("return lucky()", "my.py:11: lucky returns"),
        ("return 2 if duel() else 1", "my.py:18: duel returns"),
    ],
)
def test_a_slip_is_named_with_the_line_to_write(tmp_path, body, told):
    (note,) = notes_on(game(tmp_path, body))
    assert [part for part in told.split("|") if part not in note] == []


@pytest.mark.parametrize(
    "body",
    [
        'return [1 for _ in "ab" if choose("A", [True, False]) and choose("B", [0, 1]) or choose("C", [None, "x"])]',
        'return 1 if choose("Again?", {"yes": True, "no": False}) or choose("B", ["", "x", "y"]) else 0',
        'return 1 if choose("Arm", [None, "axe", "bow"]) or roll("d6-1") else 0',
        'x = None\nif n:\n    x = choose("Arm", ["axe", "bow"])\nreturn 1 if x else 0',
        f'x = {ASK}\nx = x == "yes"\nreturn 1 if x else 0',
        f'x = {ASK}\nif x == "no":\n    x = ""\nreturn 1 if x else 0',
        f'x = {ASK}\nwhile x:\n    x = ""\nreturn n',
        WAY + 'return (x == "a" and "one" or "two"), x or "none", x == "a" or x == "b", x == "a" or 0',
        DICE + "return dice == (6, 6), dice[0] == 1, dice[::-1] > pool(2)[::-1], dice == pool(2), 6 in dice",
        DICE + "dice = sum(dice)\nreturn dice == 7",
        'x = roll("d6")\nif x > 3:\n    return 1\nelif x <= 3:\n    return 0',
        'x = roll("d6")\nif x > 3:\n    return 1\nelif x <= 3:\n    return None',
        'if roll("d6") > 3:\n    return\nscore(1)',
        "duel()\nreturn 1 if lucky() else 0",
        "return duel() is None",
    ],
)
def test_a_sound_rule_is_not_warned(tmp_path, body):
    rule = game(tmp_path, body)
    assert notes_on(rule) == []


def test_a_rare_branch_is_found_by_solving(tmp_path):
    with pytest.warns(UserWarning, match="my.py:22: game returns a value in some plays"):
        result = solve(game(tmp_path, 'if sum(pool(12, "d6")) < 72:\n    return 1'))
    assert "game returns a value" in result.notes[0]


@pytest.mark.filterwarnings("ignore")
def test_every_answer_carries_both_kinds(tmp_path, capsys):
    rule = game(tmp_path, f'if {ASK} and roll("d6") > n:\n    return True')
    asks = (solve, pipwise.review, pipwise.strategy_tables, pipwise.worth, pipwise.pace)
    answers = [*(ask(rule) for ask in asks), simulate(rule, n=50)]
    answers += [pipwise.compare(rule, {"n": 2}), pipwise.worth(rule, n=50), pipwise.grade_policy(rule, policy="first")]
    for answer in answers:
        assert [sum(told in note for note in answer.notes) for told in ('== "yes"', "returns a value")] == [1, 1]
    for ask in (solve, play, lambda rule: simulate(rule, n=5)):
        with pytest.warns(UserWarning, match="Again"):
            ask(rule)
    with pytest.raises(SystemExit, match="0"):
        main(["play", f"{tmp_path / 'my.py'}:game", "--auto", "--seed", "1"])
    said = " ".join(capsys.readouterr().err.split())
    assert [said.count(told) for told in ('== "yes"', "returns a value")] == [1, 1]


def test_the_games_and_the_examples_are_silent():
    modules = [import_module(name) for name in game_modules().values()]
    modules += [load_file(str(file)) for file in (Path(__file__).parents[2] / "examples").glob("*.py")]
    rules = [rule for module in modules for rule in rules_in(module).values()]
    rules = [rule for rule in rules if all(each.default is not REQUIRED for each in rule.parameters.values())]
    assert len(rules) > 20
    assert [note for rule in rules for note in notes_on(rule)] == []
