"""A pool that is misused gets a hint, and the hint's line gives the figure that was meant."""

import re
from itertools import product
from statistics import mean
from textwrap import indent

import pytest

from pipwise import PipwiseError, load, play, simulate, solve
from pipwise.workbench.crib import CRIB

TOP = 'from pipwise import *\n@rule\ndef game():\n    dice = pool(3, "d4")\n'


def game(folder, text, name="my"):
    (folder / f"{name}.py").write_text(text)
    return load(f"{folder / name}.py:game")


def refusal(ask, rule):
    with pytest.raises(PipwiseError) as caught:
        ask(rule)
    return caught.value


@pytest.mark.parametrize(
    ("body", "meant"),
    [
        ("return dice >= 8", lambda dice, _: sum(dice) >= 8),
        ("if 5 < dice and dice < 9:  # \xe9\n    return 1\nreturn 0", lambda dice, _: 5 < sum(dice) < 9),
        ('return dice > roll("d4") + 4', lambda dice, more: sum(dice) > more + 4),
        ('return pool(3, "d4") + 2', lambda dice, _: sum(dice) + 2),
        ("total = 1\ntotal += dice\nreturn total", lambda dice, _: sum(dice) + 1),
        ("dice -= 1\nreturn dice", lambda dice, _: sum(dice) - 1),
        ('dice += roll("d4")\nreturn dice', lambda dice, more: sum(dice) + more),
        ("return max(dice, 7)", lambda dice, _: max(sum(dice), 7)),
        ("return dice[1:] >= 6", lambda dice, _: sum(dice[1:]) >= 6),
        ("return sum(dice >= 3)", lambda dice, _: dice.count(3) + dice.count(4)),
        ("return (dice > 3).any() + 1", lambda dice, _: (4 in dice) + 1),
        ("return max(dice + 1)", lambda dice, _: dice[2] + 1),
        ("score(dice)", lambda dice, _: sum(dice)),
        ("return dice.sum()", lambda dice, _: sum(dice)),
        ("return dice.max() - dice.lowest", lambda dice, _: max(dice) - min(dice)),
        ("return 1 / dice.mean()", lambda dice, _: 3 / sum(dice)),
        ('dice[0] = roll("d4")\nreturn sum(dice)', lambda dice, more: sum(dice[1:]) + more),
        ("dice[-1] += 1\nreturn max(dice)", lambda dice, _: max(dice) + 1),
        ("del dice[0]\nreturn sum(dice)", lambda dice, _: sum(dice[1:])),
        ("dice.remove(max(dice))\nreturn sum(dice)", lambda dice, _: sum(dice[:2])),
        ('dice.append(roll("d4"))\nreturn max(dice)', lambda dice, more: max(*dice, more)),
        ("dice.sort(reverse=True)\nreturn dice[0]", lambda dice, _: max(dice)),
        ('return max(dice + [roll("d4")])', lambda dice, more: max(*dice, more)),
    ],
)
def test_the_line_of_the_hint_gives_what_was_meant(tmp_path, body, meant):
    text = TOP + indent(body, "    ") + "\n"
    rule = game(tmp_path, text)
    error = refusal(solve, rule)
    assert {refusal(ask, rule).hint for ask in (play, lambda rule: simulate(rule, n=9))} == {error.hint}
    number, line = re.search(r"(?:line (\d+), )?[wW]rite: (.*)", error.hint).groups()
    lines = text.splitlines()
    lines[int(number or error.place.line) - 1] = "    " + line
    expected = mean(meant(sorted(dice), more) for *dice, more in product(range(1, 5), repeat=4))
    assert solve(game(tmp_path, "\n".join(lines) + "\n", "mended")).score == pytest.approx(expected)


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("return dice >= 3", "sum(die >= 3 for die in dice)"),
        ('faces = pool(2, ["hit"])\nreturn faces >= 1', 'return faces.count("hit") >= 1'),
        ("return dice[3]", "[-1] the highest"),
        ("return dice.reroll(1)", "To roll the lowest again"),
        ('total = roll("3d6")\nreturn max(total)', "use pool"),
        ("return print(end='') + 1", "each branch of that has a return"),
    ],
)
def test_other_hints(tmp_path, body, told):
    assert told in refusal(solve, game(tmp_path, TOP + indent(body, "    "))).hint


@pytest.mark.parametrize("slip", ["return dice >= 9", "return dice.sum()", 'dice[0] = roll("d6")'])
def test_a_slip_deep_in_a_large_rule(tmp_path, slip):
    body = f"""\
a = b = 0
for _ in range(30):
    a, b = a + roll("d6"), b + choose("Add", [0, 1, 3])
dice = pool(2, "d6")
if a + b < 260:
    return a * b
{slip}
"""
    hint = refusal(solve, game(tmp_path, "from pipwise import *\n@rule\ndef game():\n" + indent(body, "    "))).hint
    assert ("list(pool(2" if "[0]" in slip else "return sum(dice)") in hint


@pytest.mark.parametrize(
    ("start", "returned", "meant"),
    [
        ("points =", "points", lambda dice, _: sum(dice)),
        ("best, worst =", "best - worst", lambda dice, _: dice[2] - dice[0]),
        ("hits =", "hits", lambda dice, _: dice.count(5) + dice.count(6)),
        ("dice = sorted", "sum(dice) + dice[0]", lambda dice, new: sum(dice[1:]) + new + min(dice[1], new)),
        ("again =", "again and dice[0]", lambda dice, _: dice[0]),
    ],
)
def test_the_lines_of_the_editors_help(tmp_path, start, returned, meant):
    (line,) = (each for each in CRIB if each.startswith(start))
    rule = game(tmp_path, TOP.replace("d4", "d6") + f"    {line}\n    return {returned}\n")
    expected = mean(meant(sorted(dice), new) for *dice, new in product(range(1, 7), repeat=4))
    assert solve(rule).score == pytest.approx(expected)
