"""The rarer changes to lists and dicts give what Python gives, without asking it about each state."""

import pytest
from replay import outcome_table

from pipwise import load, solve
from pipwise.api.result import solved_of

RULE = """\
from collections import Counter, defaultdict
from pipwise import roll, rule

def gap(low, step, times=1): return low + step * times
@rule
def top():
    a, b, c = roll("d4"), roll("d4") - 3, roll("d4")
    xs, d, tally, zeros = [a, c, 2, b], {{a: 1, "x": c, (a, 1): b}}, Counter({{a: 2, 7: 1}}), defaultdict(int)
    got = None
    {edit}
    roll("d2")
    return str((got, xs, list(d.items()), list(tally.items()), list(zeros.items())))
"""


@pytest.mark.parametrize(
    "edit",
    [
        "d.update({c: 5, 'x': b, (c, 1): 0, True: 9})",
        "d.update(d)",
        "del xs[b]",
        "del d[a]; del tally[7]",
        "got = d.pop(c, 8), tally.pop(c, None), d.pop('x', 0)",
        "got = d.setdefault(c, 6), zeros.setdefault(b, 4)",
        "d.clear(); xs.clear(); tally.clear()",
        "xs.insert(b * c, 9); xs.insert(a + c, 8)",
        "got = xs.index(c), xs.index(2)",
        "xs.sort()",
        "pair = (b, c); xs.insert(*pair); got = gap(a, *pair), max(*pair)",
    ],
)
def test_an_edit_is_done_as_python_does_it(edit, tmp_path, on_path):
    (file := tmp_path / "edits.py").write_text(RULE.format(edit=edit))
    on_path("heap")
    result = solve(top := load(f"{file}:top"), exact=True)
    assert result.outcomes == outcome_table(top)
    assert result.stats.path == "native"
    operations = solved_of(result).explorer._draft.operations
    assert sum(each.uses for each in operations if each.place and each.place.line == 10) == 0
