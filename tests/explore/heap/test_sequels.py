"""What follows a callee's return is remembered only where the returned value decides it."""

import pytest
from replay import best_score

from pipwise import load, solve

SOURCE = """\
from pipwise import choose, roll, rule, score

@rule
def callee(given):
    face = roll("d4")
    {callee}

@rule
def top():
    bag = [0]
    same = [bag, bag]
    for _ in range(2):
        got = callee({given})
        {caller}
        bag[0] += choose("Add", [0, 1])
    return 3 * same[1][0] + len(bag)
"""
CASES = {
    "plain": ("return face > 2", "1", "bag[0] += got"),
    "the callee scores": ("score(face); return face > 2", "1", "bag[0] += got"),
    "the caller scores": ("return face > 2", "1", "score(got + bag[0])"),
    "the callee changes what it is given": ("given[0] += face; return face > 2", "bag", "bag[0] += got"),
    "an object is returned": ("return [face]", "1", "bag += got * got[0]"),
    "true is not one": ("return [1, True, 1.0, 0][face - 1]", "1", "bag[0] += len(str(got))"),
    "a second call returns at once": ("return face % 2", "1", "bag[0] += got + at_once(bag[0])"),
}
AT_ONCE = '\n@rule\ndef at_once(n):\n    return roll("d2") if n > 1 else 5\n'


@pytest.mark.parametrize("case", CASES)
def test_it_gives_what_play_does(case, tmp_path, on_path, unaudited):
    on_path("heap")
    callee, given, caller = CASES[case]
    (file := tmp_path / "rule.py").write_text(SOURCE.format(callee=callee, given=given, caller=caller) + AT_ONCE)
    with unaudited():
        result = solve(top := load(f"{file}:top"), exact=True)
    assert (result.score, result.stats.path) == (best_score(top), "native")
    if case == "plain":
        assert any(result._explorer._store.heap.sequels)
