"""The native path against the Python path, on generated rules."""

import os
import random
import re

import pytest
from rule_generator import small_rule

from pipwise import PipwiseError, load, solve
from pipwise.language.verbs import hosted
from pipwise.machine.answers import all_picks, choices_in

FIRST, LAST = map(int, os.environ.get("PIPWISE_SEEDS", "0:28").split(":"))

HEAD = """\
from pipwise import choose, pool, reveal, roll, rule, score

LIMIT = 3
TABLE = {0: -4, 1: True, 2: 2**31}

def halve(n):
    return n // 2

@rule
def inner(a, b=2):
    b -= roll([-1, a])
    return choose("Inner", [a, b, 0])

@rule
def top(a: int = <k>, step: int = <k>):
    b, c, pair, held, name = roll([<k>, <k>]), <k>, [0, <k>], (1, <k>), "x"
    hits = {"x": 0, 1: 2}
    for turn in range(2):
"""
FORMS = {
    "k": ["-7", "-1", "0", "1", "2", "3", "5", "2**30 - 1", "-2**30", "2**15", "2**62"],
    "v": ["a", "b", "c"],
    "n": [
        *("<v>", "<v>", "<v>", "<k>", "step", "LIMIT", "turn", "True", "pair[<i>]", "held[<i>]", "sum(pair)"),
        *(f"(<n> {sign} <n>)" for sign in ("+", "-", "*", "+", "-", "&", "|", "^")),
        *("(<n> // <d>)", "(<n> % <d>)", "(<v> << 3)", "(<v> >> 1)", "(-<n>)", "(~int(<v>))", "abs(<n>)", "halve(<n>)"),
        *("min(<n>, <n>)", "max(<n>, <n>, <n>)", "(<n> if <t> else <n>)", "(<t>)", "(<n> or <n>)", "(<n> and <n>)"),
        *("TABLE[<v> % 3]", "(<v> := <n>)", "len(name)", "hits[1]", "hits['x']", "int(<v> / 4)"),
    ],
    "d": ["3", "-3", "2", "-1", "7", "(<v> or 5)", "(<v> or -2)", "(<v> or 3)", "True", "<v>"],
    "i": ["0", "1", "-1", "turn", "<t> == 1", "-turn", "<v> % 2", "turn + (a == 3)"],
    "t": [
        *(f"(<n> {sign} <n>)" for sign in ("<", "<=", "==", "!=", ">", ">=")),
        *("(<n> < <n> <= <n>)", "(not <v>)", "(<v> is True)", '(name == "x")', "(<v> in pair)"),
    ],
    "pause": [
        *("roll([<n>, <n>])", 'roll("d3")', 'roll("d2") - roll("d2")', "sum(pool(turn, (0, 1)))", "roll([<n>])"),
        *('choose("Pick", [<n>, <n>])', 'choose("Theirs", range(2), by=1)', 'choose("Only", [<n>])'),
        *("inner(<n>)", "inner.by(turn)(b=<n>, a=<v>)", "inner(*held)", 'sum(reveal("Both", [0, <v>], [1, 2]))'),
    ],
    "simple": [
        *("<v> = <n>", "<v> += <n>", "<v> -= <n>", "<v> *= <n>", "<v> //= <d>", "<v> %= <d>", "a, b = <n>, a"),
        *("pair[<i>] += <n>", "pair[<i>] = <n>", "pair.reverse()", "held = (<n>, <n>)", "b, c = held", "score(<n>)"),
        *('name = f"{<v> % 11}"', "if <t>: return <n>", "if <t>: <v> = <n>\nelse: score(0.5)", "assert <v> != 2"),
        *(
            "while abs(<v>) > 100: a, b, c = a // 7, b // 7, c // 7",
            "for each in pair: <v> += each",
            "if <t>: continue",
        ),
        *("match <v> % 3:\n    case 0: <v> = roll('d2')\n    case other: <v> -= other", "if <t>: held += (1,)"),
        *("hits['x'] += <n>", "hits[turn] = <n>", "hits.pop('x', 0)", "held = (a, <n>) if <t> else (<n>, b)"),
        *("for p, q in zip(held, pair):\n    if p > q: continue\n    a -= p\n    if <v> < 0: break",),
    ],
}


def arithmetic_source(seed):
    rng = random.Random(seed)

    def fill(text, depth=0):
        def piece(found):
            kind = found[1]
            return fill(rng.choice(FORMS[kind][:5] if kind == "n" and depth > 1 else FORMS[kind]), depth + 1)

        return re.sub(r"<(\w+)>", piece, text)

    lines = [fill("<simple>", -1) for _ in range(4)] + [fill("<v> += <pause>") for _ in range(2)]
    rng.shuffle(lines)
    body = "".join(f"        {line}\n" for line in "\n".join(lines).split("\n"))
    return fill(HEAD) + body + fill("    return <n> if <t> else <pause>\n")


def advice_along(cursor, rule):
    """The worths that the cursor gives along a few plays of the real function."""
    rng, worths = random.Random(0), []

    class Host:
        score = say = staticmethod(lambda _: None)

        def ask(self, pause):
            worths.extend([each.worth for each in cursor.advice(choice.side)] for choice in choices_in(pause))
            cursor.step(picks := rng.choice(all_picks(pause)))
            return picks

    for _ in range(4):
        cursor.restart()
        with hosted(Host()):
            rule()
    assert not cursor._analyses, "a state was not found in the graph"
    return worths


def answer(file, policy=None):
    try:
        result = solve(rule := load(f"{file}:top"), exact=True, policy=policy)
    except PipwiseError as error:
        return None, str(error)
    situations = sorted(
        re.sub("0x[0-9a-f]+", "", repr((*each[:4], [advice.worth for advice in each.options])))
        for each in result.strategy
    )
    told = advice_along(result.strategy.cursor(), rule) if policy is None else []
    return result, (result.score, sorted(map(repr, result.table)), result.states, situations, told)


def compare(source, tmp_path, on_path, policy=None):
    (file := tmp_path / "game.py").write_text(source)
    on_path("python")
    _, expected = answer(file, policy)
    on_path("native")
    result, found = answer(file, policy)
    assert found == expected
    return result


@pytest.mark.parametrize("seed", range(FIRST, LAST))
def test_arithmetic_overflow_and_errors(seed, tmp_path, on_path):
    def odd_takes_the_last(prompt, options, a, turn):
        return options[-1] if a % 2 else None if turn else dict.fromkeys(options, 1)

    source = arithmetic_source(seed)
    policy = odd_takes_the_last if seed % 4 == 0 and "reveal(" not in source else None
    result = compare(source, tmp_path, on_path, policy)
    assert result is None or result.stats.path == "native" or result.states < 3, result.stats.why


@pytest.mark.parametrize("seed", range(FIRST, LAST))
def test_any_python_gives_the_same_or_falls_back(seed, tmp_path, on_path):
    """With its lists kept apart, a generated rule can often stay on the native path."""
    rule, _ = small_rule(seed, True, tmp_path)
    source = "".join(rule.source)
    compare(re.sub(r"(ys, d, s, tally = |Box\(1, )xs", r"\1[]", source) if seed % 4 else source, tmp_path, on_path)
