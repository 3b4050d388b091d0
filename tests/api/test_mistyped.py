"""Text that can never be the option or the face that it is compared with."""

import json
from importlib import import_module
from pathlib import Path
from textwrap import indent

import pytest

from pipwise import load, review, simulate, solve, strategy_card, strategy_tables, sweep
from pipwise.api.loader import game_modules, load_file, rules_in
from pipwise.api.typos import mistyped
from pipwise.cli import main

TOP = """\
import enum
import pipwise
from pipwise import choose, draw, pool, reveal, roll, rule
TRICKS = ["add a d4", "reroll"]
DICE = {"red": ("skull", "brain"), "green": ("brain", "feet")}
DECK = {"ace": 2, "king": 3}
ADD, ARMS = "add d4", {"sword", "skull"}
class Move(enum.StrEnum):
    HIT = "hit"
def grow(options):
    options.append("flee")
@rule
def game(n=1, given=("a", "b")):
"""
PICK = 'x = choose("Trick", ["add a d4", "reroll"])\n'


def write(folder, body):
    (folder / "my.py").write_text(TOP + indent(body, "    ") + "\n")
    return f"{folder / 'my.py'}:game"


@pytest.mark.parametrize(
    ("body", "told"),
    [
        (PICK + 'return x == "add d4"', '"add a d4"?'),
        (PICK + 'return "Reroll" != x', '"reroll"?'),
        (PICK + "return x == ADD", '"add a d4"?'),
        (PICK + 'return x in ("reroll", "add d4")', '"add a d4"?'),
        (PICK + "return x not in ARMS", 'in words are "add a d4", "reroll".'),
        (PICK + 'return "d6" in x', "in words are"),
        (PICK + 'y = x\nmatch y:\n    case "reroll" | "re-roll":\n        return 1', '"reroll"?'),
        ('return pipwise.choose("Trick", options=TRICKS) == "rerol"', '"reroll"?'),
        ('ways = ["hit", "run"]\nreturn (x := choose("Way", ways)) == "hits"', '"hit"?'),
        ('return choose("Way", Move) == "hot"', "never the option"),
        ('return choose("Way", {"hit": 1, "run": 0}) == "hit"', "It is a label"),
        ('a, b = reveal("Go", ["rock"], ["paper"])\nreturn a == "paper"', 'in words are "rock"'),
        ('match reveal("Go", ["rock"], ["paper"]):\n    case ("rock", "papre"):\n        return 1', '"paper"?'),
        ('return reveal("Go", ["rock"], ["paper"]) == ("rok", "paper")', '"rock"?'),
        ('return roll(DICE["red"]) == "brains"', '"brain"?'),
        ('return roll("d6") == "6"', "leave out the quotes"),
        ('return pool(3, ["hit", "miss"]).count("hits")', '"hit"?'),
        ('return sum(face == "hits" for face in pool(3, ["hit"] * 2 + ["miss"]))', '"hit"?'),
        ('hand = sorted(draw(2, DECK))\nreturn "Ace" in hand', '"ace"?'),
        ('(card,) = draw(1, DECK)\nreturn card == "kign"', '"king"?'),
        ('name, harm = choose("Arm", [("axe", 2), ("bow", 1)])\nreturn name == "ax"', '"axe"?'),
    ],
)
def test_a_slip_gets_a_note(tmp_path, body, told):
    (note,) = mistyped(load(write(tmp_path, body)))
    assert note.startswith("my.py:")
    assert told in note


@pytest.mark.parametrize(
    "body",
    [
        PICK + 'return x == "reroll" or "d4" in x or x in "reroll it"',
        PICK + 'x = x.upper()\nreturn x == "REROLL"',
        PICK + 'x += "!"\nreturn x == "reroll!"',
        PICK + 'if n:\n    x = "pass"\nreturn x == "pass"',
        PICK + 'for x in given:\n    pass\nreturn x == "a"',
        PICK + 'return [x == "a" for x in given]',
        PICK + 'return (lambda x: x == "a")("a")',
        PICK + 'def change():\n    nonlocal x\n    x = "a"\nchange()\nreturn x == "a"',
        PICK + 'match given:\n    case [x, _]:\n        return x == "a"',
        'if n:\n    given = choose("Trick", TRICKS)\nreturn given == "a"',
        'return choose("Way", {"Strike": "hit"}) == "hit"',
        'return choose("Way", {"Strike": given[0]}) == "a"',
        'return choose("Way", given) == "c" or choose("Way", ["x", *given]) == "a"',
        'return choose("Way", Move) == "hit"',
        'ways = ["hit"]\nways.append("flee")\nreturn choose("Way", ways) == "flee"',
        'ways = ["hit"]\ngrow(ways)\nreturn choose("Way", ways) == "flee"',
        'ways = more = ["hit"]\ngrow(more)\nreturn choose("Way", ways) == "flee"',
        'ways = ["hit"]\nmore = [ways]\ngrow(more[0])\nreturn choose("Way", ways) == "flee"',
        'ways = ["hit"]\nways[0] = "flee"\nreturn choose("Way", ways) == "flee"',
        'hand = list(draw(2, DECK))\nhand.append("joker")\nreturn "joker" in hand',
        'TRICKS = given\nreturn choose("Trick", TRICKS) == "a"',
        'choose = lambda prompt, options: "z"\nreturn choose("Trick", ["a"]) == "z"',
        'return roll(DICE["red"]) in ARMS',
        'last = ""\nfor _ in range(2):\n    x = roll(["a", "b"])\n    n += x == last\n    last = x\nreturn n',
        'x = "easy"\nreturn x == "hard"',
    ],
)
def test_there_are_no_false_alarms(tmp_path, body):
    assert mistyped(load(write(tmp_path, body))) == []


@pytest.mark.filterwarnings("ignore:my.py")
def test_every_answer_carries_the_note_of_a_called_rule(tmp_path, capsys):
    write(tmp_path, PICK + 'return roll("d6") + (x == "add d4")')
    with (tmp_path / "my.py").open("a") as file:
        file.write("@rule\ndef top(n=1):\n    return game.by(0)() + n\n")
    target = f"{tmp_path / 'my.py'}:top"
    assert solve(target).score == pytest.approx(4.5)
    answers = [ask(target) for ask in (solve, review, strategy_card, strategy_tables)]
    for answer in [*answers, simulate(target, n=50, seed=1), sweep(target, {"n": [1, 2]})]:
        assert sum(note.startswith('my.py:15: "add d4" is never the option') for note in answer.notes) == 1
    for flags in ([], ["--json"]):
        with pytest.raises(SystemExit):
            main(["review", target, *flags])
        out, err = capsys.readouterr()
        assert "my.py:15" in (json.loads(out)["notes"][0] if flags else out)
        assert ("my.py:15" in err) == bool(flags)


def test_the_games_and_the_examples_are_silent():
    modules = [import_module(name) for name in game_modules().values()]
    modules += [load_file(str(file)) for file in (Path(__file__).parents[2] / "examples").glob("*.py")]
    rules = [rule for module in modules for rule in rules_in(module).values()]
    assert len(rules) > 25
    assert [note for rule in rules for note in mistyped(rule)] == []


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ('return roll("d6", seen_by=False)', "seen_by=False means side 0, so the figures"),
        ('return choose("Way", [1, 2], seen_by=True)', "For everyone, leave seen_by out; for that side alone"),
        ("pipwise.show(n, to=False)", "For nobody, write to=[]"),
        ('return roll("d6", seen_by=0) + roll("d6", seen_by=n == 1) + len(dict(to=True))', None),
    ],
)
def test_true_or_false_as_a_side(tmp_path, body, told):
    notes = mistyped(load(write(tmp_path, body)))
    assert [told in note and note.startswith("my.py:") for note in notes] == [True] * bool(told)
