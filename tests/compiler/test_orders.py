"""Dicts whose order does not matter are sorted, also through copies and helpers, and no others.

PIPWISE_SEEDS=0:100000 runs other seeds.
"""

import os
import random
from fractions import Fraction

import pytest
from replay import best_score, outcome_table

from pipwise import choose, load, roll, rule, say, simulate, solve, strategy_tables
from pipwise.compiler.guards import ROUNDING

SEEDS = range(*map(int, os.environ.get("PIPWISE_SEEDS", "0:40").split(":")))

HEAD = """\
from collections import Counter, defaultdict

from props import digest

from pipwise import choose, roll, rule, score


def room(d, keys):
    trial, used = dict(d), []
    for key in keys:
        if trial.get(key, 0) < 2 and (key in trial or len(trial) < 3):
            trial[key] = trial.get(key, 0) + 1
            used.append(key)
    return used

def rooms(d, key):
    return len(room(d, (key, key)))

def moved(d, key):
    after = d.copy()
    after[key] = after.get(key, 0) + 1
    return after

def maybe(d, key):
    if key in d:
        return {**d, key: 1}
    return None

def same(d):
    return d

def commit(into, d):
    into.update(d)

def copy_over(into, d):
    for key, n in d.items():
        into[key] = n

def total(d):
    return sum(d.values())

def plus(d, n):
    return sum(d.values()) + n

def added(d):
    t = 0
    for key, n in d.items():
        t += n * 2
    return t

def best(d):
    top = max(d.values(), default=0)
    return top if top > 1 else min(n for key, n in d.items())

def spoiled(d, key):
    d[key] = 1e16
    return sum(d.values())

def first(d):
    return next(iter(d), 0)

def first_of_copy(d):
    trial = dict(d)
    return first(trial)

def first_of_second(d, e):
    d.update(e)
    return first(d) if len(e) else 0

def shifted(into, d, other):
    for key in d:
        into[key] = other.get(KEYS[0], 0) + 1

def reached(d):
    return any(n >= 2 for n in d.values())

def deep(d, n):
    return deep(d, n - 1) if n else first(d)

def tried(d):
    try:
        return any(1 // (n - 1) for n in d.values())
    except ZeroDivisionError:
        return 2
"""

BLIND = [
    "a += len(room(d, (<key>, <key>)))",
    "a += rooms(d, <key>)",
    "d = moved(d, <key>)",
    "e = moved(d, <key>)",
    "e = dict(d)",
    "e, a = d.copy(), a + 1",
    "e = {**d, <key>: 2}",
    "e = {key: n + 1 for key, n in d.items() if n}",
    "e.update(d)",
    "e |= d",
    "commit(e, d)",
    "copy_over(e, d)",
    "for key, n in d.items():\n    e[key] = n",
    "for key in d:\n    if key not in e:\n        e[key] = d[key] + e.get(key, 1)",
    "e = dict(d)\nfor key, n in d.items():\n    e[key] += n",
    "a += digest(total(d))",
    "a += digest(best(d))",
    "t = 0\nfor key, n in d.items():\n    if n:\n        t += abs(n - 2)\na += t",
    "t = 0\nfor n in d.values():\n    t -= n\na += t",
    "a += added(d)",
    "a += moved(d, <key>) != d",
    "a += len(room(moved(d, <key>), KEYS))",
    "a += reached(d)",
    "a += plus(d, roll('d2'))",
    "a += len(set(d))",
]
SEEING = [
    "a += digest(next(iter(d)))",
    "a += digest(list(d))",
    "a += digest(max(d, key=d.get))",
    "a += digest(d.popitem())",
    "a += digest(first(d))",
    "a += digest(first_of_copy(d))",
    "a += digest(first(moved(d, <key>)))",
    "a += digest(first_of_second({}, d))",
    "a += digest(deep(d, 1))",
    "a += tried(d)",
    "a += digest(list(same(d)))",
    "a += digest(list(maybe(d, <key>) or ()))",
    "a += digest(choose('Which', list(d)[:1]))",
    "a += digest(list(choose('Which', [d])))",
    "a += digest(list(choose('Which', [dict(d)])))",
    "a += digest(Counter(d).most_common(1))",
    "f = d\na += digest(list(f))",
    "f = same(d)\na += roll('d2') + len(f) + digest(list(d))",
    "f = dict(d)\ng = f.copy()\na += digest(list(g))",
    "f = {}\nf.update(d)\na += digest(list(f))",
    "f = {}\nf |= d\na += digest(list(f))",
    "f = {}\ncommit(f, d)\na += digest(list(f))",
    "f = {}\ncopy_over(f, d)\na += digest(list(f))",
    "f = {key: 0 for key in d}\na += digest(list(f))",
    "f = {**d}\na += digest(list(f))",
    "e = {0: key for key in d}\na += digest(e[0])",
    "e = {n: key for key, n in d.items()}\na += digest(e.get(1))",
    "for key in d:\n    e[key] = len(e)",
    "for key in d:\n    e[key] = e.get(KEYS[0], 0) + 1",
    "for key in d:\n    e[KEYS[0]] = digest(key)",
    "for key in d:\n    e[key] = 1\na += digest(key)",
    "for key in d:\n    e[key] = 1\n    break",
    "for key in d:\n    if len(e) < 1:\n        e[key] = 1",
    "log = []\nf = dict.fromkeys(KEYS, log)\ng = dict(f)\nh = {key: [key] for key in d}\n"
    "for key, n in h.items():\n    g[key] += n\na += digest(log)",
    "shifted(e, d, e)",
    "t = 0\nfor key, n in d.items():\n    t += t + n\na += t",
    "t = 0\nfor key, n in d.items():\n    if t < 1:\n        t += n\na += t",
    "t = 0\nfor key, n in d.items():\n    t += n\n    e[key] = t",
    "t = ()\nfor key in d:\n    t += (key,)\na += digest(t)",
    "t = 0\nfor key in d:\n    t += (1.0, 1e16, -1e16)[KEYS.index(key)]\na += int(t) % 7",
    "t = 2.0**53\nfor key in d:\n    t += KEYS.index(key) + 1\na += int(t) % 7",
    "f = {key: 1.0 for key in d}\nf[KEYS[2]] = -1e16\nf[KEYS[1]] = 1e16\na += int(added(f))",
    "f = {key: 1.0 for key in d}\nf[KEYS[2]] = -1e16\nf[KEYS[1]] = 1e16\na += int(total(f))",
    "f = {key: 1.0 for key in d}\nf[KEYS[2]] = -1e16\nf[KEYS[1]] = 1e16\na += int(plus(f, roll('d2')))",
    "f = {key: 1 for key in d}\nf[KEYS[2]] = -2**60\na += int(plus(f, f.update({KEYS[1]: 2.0**60}) or 0))",
    "f = {key: 1 for key in d}\na += int(spoiled(f, KEYS[1])) % 7",
    "f = {key: 1 for key in d}\nf[KEYS[0]] = True\na += len(repr(best(f)))",
    "try:\n    a += any(1 // (n - 1) for n in d.values())\nexcept ZeroDivisionError:\n    a += 2",
]
STARTS = ["{}", "{}", "dict()", "Counter()", "defaultdict(int)"]
CLIMB = "key0 = roll(KEYS)\nd[key0] = d.get(key0, 0) + 1"
END = "return a + sum(digest(e.get(each, 0)) * (at + 1) + d.get(each, 0) * at for at, each in enumerate(KEYS))"


def rule_with(steps, folder, keys="[1, 2, 3]", start="{}", rng=random.Random(0)):  # noqa: B008
    """It fills `d` in any order, pauses, and takes each of the steps with a pause after it."""
    lines = [f"a, d, e = 0, {start}, {{}}", CLIMB, CLIMB, CLIMB, "a += roll('d2')"]
    lines += [part for step in steps for part in (step, "a += choose('On', [0, 1])")]
    body = "\n".join([*lines, END])
    while "<key>" in body:
        body = body.replace("<key>", f"KEYS[{rng.randrange(3)}]", 1)
    indented = "".join(f"    {line}\n" for line in body.split("\n"))
    (file := folder / f"rule{len(list(folder.iterdir()))}.py").write_text(
        f"{HEAD}\nKEYS = {keys}\n\n@rule\ndef top():\n{indented}"
    )
    return load(f"{file}:top")


def is_sorted(result, name="d"):
    program = result._explorer.machine.programs[None, 0]
    return any(name in program._plan.sorted_at(wait) for wait in program.sites)


@pytest.mark.parametrize("step", BLIND)
def test_a_dict_is_sorted_where_nothing_sees_its_order(step, tmp_path):
    result = solve(top := rule_with([step], tmp_path), exact=True)
    assert result.score == best_score(top)
    assert is_sorted(result)


@pytest.mark.parametrize("path", ["python", "heap"])
@pytest.mark.parametrize("step", SEEING)
def test_a_dict_keeps_an_order_that_is_seen(step, path, tmp_path, on_path):
    on_path(path)
    top = rule_with([step], tmp_path)
    assert solve(top, exact=True).score == best_score(top)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_rule_with_dicts_solves_as_it_plays(seed, tmp_path, on_path):
    rng = random.Random(seed)
    on_path(("heap", "heap", "native", "python")[seed % 4])
    steps = rng.sample(BLIND, 2) + rng.sample([each for each in SEEING if "popitem" not in each], rng.randrange(2))
    steps += ["a += digest(list(e))"] * (rng.random() < 0.3)
    keys = rng.choice(["[1, 2, 3]", "[3, 1, 2]", "['c', 'a', 'b']", "[2, 'a', (0, 1)]", "[1, 33, 65]", "[1, 0.5, 2]"])
    top = rule_with(rng.sample(steps, len(steps)), tmp_path, keys, rng.choice(STARTS), rng)
    assert solve(top, exact=True).score == best_score(top)


@rule
def copied_for_a_policy():
    marks = {}
    for _ in range(2):
        marks[roll("d3")] = 1
    roll("d2")
    shown = dict(marks)
    return choose("Name one", [1, 2, 3]) * len(shown)


def test_a_copy_that_a_policy_reads_keeps_the_order():
    result = solve(copied_for_a_policy, exact=True, policy=lambda prompt, options, shown: next(iter(shown)))
    assert result.score == Fraction(sum(a * len({a, b}) for a in (1, 2, 3) for b in (1, 2, 3)), 9)


# Sums of floats.

SHARES = {1: 0.1, 2: 0.2, 3: 0.3, 4: -0.6}


@rule
def shares(scale: float = 1.0):
    held = {}
    for _ in range(4):
        held[roll("d4")] = scale
    roll("d2")
    return sum(n * SHARES[key] for key, n in held.items())


@rule
def pressed():
    held = {}
    while len(held) < 3 and choose("Go on?", ["roll", "stop"]) == "roll":
        if (key := roll("d4")) in held:
            return 0
        held[key] = 1
    roll("d2")
    return sum(n * SHARES[key] for key, n in held.items()) if held else 0


def worth(held):
    """The shares, added up."""
    return sum(n * SHARES[key] for key, n in held.items())


@rule
def helped():
    kept = {}
    for _ in range(3):
        kept[roll("d4")] = 1
    roll("d2")
    return worth(kept)


@rule
def named():
    held = {}
    for _ in range(3):
        held[roll("d4")] = 1
    roll("d2")
    gain = sum(n * SHARES[key] for key, n in held.items())
    say(f"Gained {gain}")
    return gain


@rule
def named_and_compared():
    held = {}
    for _ in range(3):
        held[roll("d3")] = 1
    roll("d2")
    gain = sum(n * SHARES[key] for key, n in held.items())
    return gain if gain > 0.6 else 0


@rule
def hiding_a_global():
    held, SHARES = {roll("d3"): 1}, 2
    held[4] = SHARES
    return worth(held)


@rule
def hidden_by_the_helper():
    key = {roll("d3"): 1}
    return paired(key)


def paired(held):
    return sum(key * held[key] for key in held)


@rule
def compared():
    return shares() > 0.6


@rule(score=lambda outcome: outcome > 0.6)
def scored():
    held = {}
    for _ in range(3):
        held[roll("d3")] = 1
    roll("d2")
    return sum(n * SHARES[key] for key, n in held.items())


@pytest.mark.parametrize("path", ["native", "heap"])
@pytest.mark.parametrize("top", [shares, pressed, helped, named])
def test_a_large_rule_may_add_up_its_outcome_in_another_order(top, path, on_path):
    whole = solve(top)
    on_path(path)
    result = solve(top)
    name = "kept" if top is helped else "held"
    assert is_sorted(result, name) and not is_sorted(whole, name)
    assert ROUNDING <= result.error < 2 * ROUNDING
    assert abs(Fraction(result.score) - best_score(top)) <= result.error
    assert any("last digits" in note for note in result.notes)
    assert not any("last digits" in note for note in whole.notes)


def test_outcomes_that_differ_only_by_order_are_one(on_path):
    on_path("heap")
    written = outcome_table(shares)
    for outcome, chance in solve(shares).table:
        near = [each for each in written if abs(each - outcome) < 1e-12]
        if outcome > 0.5:
            assert len(near) == 2
            assert chance == pytest.approx(sum(written[each] for each in near))


def test_the_order_is_kept_where_a_last_digit_could_tell(on_path):
    on_path("heap")
    assert solve(shares, exact=True).outcomes == outcome_table(shares)
    above = sum(chance for outcome, chance in outcome_table(shares).items() if outcome > 0.6)
    assert 0 < above == best_score(compared)
    assert solve(shares, goal=lambda outcome: outcome > 0.6).score == pytest.approx(above)
    assert solve(compared).score == pytest.approx(above)
    assert solve(named_and_compared).score == pytest.approx(best_score(named_and_compared))
    assert solve(scored).score == pytest.approx(best_score(scored))


@pytest.mark.parametrize("top", [hiding_a_global, hidden_by_the_helper])
def test_a_helper_that_sums_keeps_its_own_names(top):
    assert solve(top, exact=True).outcomes == outcome_table(top)


def test_a_helper_that_sums_may_be_replaced_between_solves(monkeypatch):
    solve(helped)
    monkeypatch.setitem(globals(), "worth", paired)
    assert solve(helped, exact=True).score == best_score(helped)


def test_the_order_is_kept_for_terms_that_are_too_large(on_path):
    on_path("heap")
    result = solve(shares, params={'scale': 1e9})
    assert not is_sorted(result, "held")
    assert result.outcomes == pytest.approx(outcome_table(shares, scale=1e9))


def test_best_play_follows_a_rule_whose_sum_is_rounded(on_path):
    on_path("heap")
    assert simulate(pressed, n=2000, seed=1).score == pytest.approx(float(best_score(pressed)), abs=0.03)
    assert strategy_tables(pressed).score == pytest.approx(float(best_score(pressed)))
