"""A helper's result is remembered only for calls that must give the same.

PIPWISE_SEEDS=0:100000 runs other seeds.
"""

import os
import random
import re

import pytest
from replay import best_score

from pipwise import load, solve
from pipwise.explore.heap.recollections import FIRST_CREDIT

SEEDS = range(*map(int, os.environ.get("PIPWISE_SEEDS", "0:20").split(":")))

PROBES = [
    "a += d.get(<key>, 5)",
    "a += <key> in d",
    "a += d[key] if key in d else 7",
    "a += len(d)",
    "a += not d",
    "a += d.get(d.get(<key>, 0), 3)",
    "t = dict(d)\nt[<key>] = 4\na += len(t) + t.get(<key>, 0)",
    "t = d.copy()\nu = t.copy()\nu[<key>] = u.get(<key>, 0) + 1\na += inner(u, <key>)",
    "a += inner(d, <key>)",
    "a += looped(d, <key>)",
    "a += len(f'{d.get(<key>)}')",
    "a += (lambda: d.get(<key>, 2))()",
    "a += max(KEYS, key=lambda each: d.get(each, 0)) == <key>",
    "a += <key> in seen",
    "a += d.get(True, 0) + d.get(2.0, 0)",
    "score(d.get(<key>, 0))",
    "found.append(d.get(<key>, 0))",
]
OTHERS = [
    "a += sum(d.values())",
    "a += digest(list(d))",
    "d[<key>] = 3",
    "d.pop(<key>, 0)",
    "t = d\nt[<key>] = 2",
    "t = dict(d)\na += digest(sorted(t.values()))",
    "a += whole(d)",
    "a += caught(d, <key>)",
    "a += inner(key=<key>, d=d)",
    "a += d == {KEYS[0]: 1, KEYS[1]: 1}",
    "seen.add(<key>)",
    "found = [dict(d)]",
    "found.append([a])",
]
SOURCE = """\
from collections import Counter, defaultdict

from props import digest

from pipwise import roll, rule, score

KEYS = {keys}

def inner(d, key):
    return d.get(key, 9)

def looped(d, key):
    return sum(inner(d, key) * n for n in range(3))

def whole(d):
    return sum(d.values())

def caught(d, key):
    try:
        return d[key]
    except KeyError:
        return 6

def helper(d, seen, key):
    a, found = 0, []
    for _ in range({turns}):
{body}
    found.append(a)
    return found

@rule
def top():
    d, seen, a = {start}, set(), 0
    for step in range(3):
        key = roll(KEYS)
        d[key] = d.get(key, 0) + 1
        seen.add(key)
    for _ in range(2):
        found = helper(d, seen, roll(KEYS[:2]))
        found.append(a)
        a = digest(found)
    return a + digest([d.get(key) for key in KEYS]) + len(seen)
"""


def solved(steps, folder, rng, keys="[1, 2, 3, 4]", start="{}", turns=1):
    body = re.sub("<key>", lambda _: rng.choice(["key", "key", f"KEYS[{rng.randrange(4)}]"]), "\n".join(steps))
    indented = "\n".join(" " * 8 + line for line in body.split("\n"))
    (file := folder / "rule.py").write_text(SOURCE.format(keys=keys, start=start, turns=turns, body=indented))
    top = load(f"{file}:top")
    result = solve(top, exact=True)
    assert result.score == best_score(top)
    return result


@pytest.mark.parametrize("step", PROBES + OTHERS)
def test_each_use_of_a_dict_in_a_helper_gives_what_it_does_in_play(step, tmp_path, on_path):
    on_path("heap")
    assert solved([step], tmp_path, random.Random(1)).stats.path == "native"


def test_a_helper_that_only_probes_is_remembered(tmp_path, on_path):
    on_path("heap")
    result = solved(["a += d.get(key, 5)"], tmp_path, random.Random(1), turns=500)
    assert max(result._explorer._store.heap.credits) > FIRST_CREDIT


@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_helper_gives_what_it_does_in_play(seed, tmp_path, on_path):
    on_path("heap")
    rng = random.Random(seed)
    steps = rng.sample(PROBES, rng.randint(1, 3)) + rng.sample(OTHERS, rng.random() < 0.3)
    keys = rng.choice(["[1, 2, 3, 4]", "[31, -1, 2, 63]", "[0, 1, 32, 5]", "[2, 'a', True, 3]", "['a', 'b', 'c', 'd']"])
    start = rng.choice(["{}", "{}", "Counter()", "defaultdict(int)", "dict.fromkeys(range(1, 20), 0)"])
    solved(rng.sample(steps, len(steps)), tmp_path, rng, keys, start, rng.randint(1, 2))
