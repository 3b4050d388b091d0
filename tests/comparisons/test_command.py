"""`pipwise compare`, as people type it."""

import json
import shlex

import pytest

from pipwise.cli import main

CHECK = """
from pipwise import roll, rule

@rule
def check(bonus: int = {}, target: int = 11):
    return roll("d20") + bonus >= target
"""


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.py").write_text(CHECK.format(0))
    (tmp_path / "new.py").write_text(CHECK.format(2))

    def run(words, status=0):
        with pytest.raises(SystemExit) as ended:
            main(["compare", *shlex.split(words)])
        out, err = capsys.readouterr()
        assert ended.value.code == status, err
        return json.loads(out) if "--json" in words else out + err

    return run


@pytest.mark.parametrize(
    ("words", "versions"),
    [
        ("old.py vs old.py bonus=1", {"bonus=0": 0.5, "bonus=1": 0.55}),
        (
            "old.py VS bonus=1 versus target=6",
            {"bonus=0 target=11": 0.5, "bonus=1 target=11": 0.55, "bonus=0 target=6": 0.75},
        ),
        ("old.py target=6 vs. bonus=1", {"bonus=0": 0.75, "bonus=1": 0.8}),
        ("old.py target=6 vs old.py", {"target=6": 0.75, "target=11": 0.5}),
        ("old.py vs new.py", {"old.py bonus=0": 0.5, "new.py bonus=2": 0.6}),
        ("old.py bonus=2 new.py:check", {"old.py": 0.6, "new.py:check": 0.6}),
        ("2d6 + 1 vs d12", {"2d6 + 1": 8, "d12": 6.5}),
        ("'2d6 vs d12' 3d4", {"2d6": 7, "d12": 6.5, "3d4": 7.5}),
        ("d6 vs d8 --goal 'outcome >= 5'", {"d6": 1 / 3, "d8": 1 / 2}),
        ("slay.attack vs policy=bank", {"best play": 181 / 216, "policy=bank": 15 / 36}),
    ],
)
def test_versions_are_read_and_labelled_by_what_differs(run, words, versions):
    found = run(f"{words} --json")["versions"]
    assert {each["label"]: each["score"] for each in found} == pytest.approx(versions)


def test_it_says_what_was_carried_over_and_what_is_the_same(run):
    assert "B keeps target=6 from A" in run("old.py target=6 vs bonus=1")
    assert "B is the same as A" in run("old.py vs bonus=0")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("old.py", "Put vs and another version after it"),
        ("old.py bonus=1", "pipwise compare old.py vs bonus=1"),
        ("old.py vs", "vs needs a version on each side"),
        ("old.py vs vs new.py", "vs needs a version on each side"),
        ("bonus=1 vs bonus=2", "the first version names no rule"),
        ("old.py bonus=1 vs 2", "Did you mean vs bonus=2?"),
        ("old.py vs bonus = 2", "with no spaces"),
        ("old.py vs missing.py", "This is in version B."),
        ("d6 vs bonus=1", "dice notation takes no parameters"),
        ("old.py vs new.py -n 1e9", "whole number|at most"),
    ],
)
def test_slips_are_explained(run, words, message):
    told = run(words, status=2)
    assert any(each in told for each in message.split("|"))


def test_a_sample_is_repeated_by_its_seed_and_drawn(run, tmp_path):
    found = run("old.py vs new.py -n 300 --seed 4 --json --plot both.svg")
    assert found == run("old.py vs new.py -n 300 --seed 4 --json")
    assert (found["n"], found["seed"]) == (300, 4)
    low, high = found["versions"][1]["difference_interval"]
    assert low < 0.1 < high
    assert "B: new.py bonus=2" in (tmp_path / "both.svg").read_text()
