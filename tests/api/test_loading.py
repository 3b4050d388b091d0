"""Finding rules in the games, in files, and for notation."""

import pytest

from pipwise import LimitError, PipwiseError, list_rules, load, play
from pipwise.api import loader

ONE = "from pipwise import roll, rule\n\n@rule\ndef check(bonus=1):\n    return roll('d6') + bonus\n"
TWO = ONE + "\n@rule\ndef twice():\n    return check() + check()\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "one.py").write_text(ONE)
    (tmp_path / "two.py").write_text(TWO)
    return tmp_path


def test_rules_are_found_by_game_by_file_and_by_name(folder):
    found = [load(target).__name__ for target in ("slay.fight", "mythic", "one.py", "two.py:twice", folder / "one.py")]
    assert found == ["fight", "attack", "check", "twice", "check"]


@pytest.mark.parametrize(
    ("target", "told"),
    [
        ("slay.figth", "Did you mean slay.fight?"),
        ("sley.fight", "Did you mean slay.fight?"),
        ("fight", "energy.fight or slay.fight"),
        ("slay", "Name one: slay.task, slay.attack, slay.fight, slay.party."),
        ("two.py", "Name one: two.py:check, two.py:twice."),
        ("two.py:twise", "Did you mean two.py:twice?"),
        ("two:twice", "Did you mean two.py:twice?"),
        ("onee.py", "Did you mean one.py?"),
        ("nowhere/one.py", "there is no file"),
    ],
)
def test_a_wrong_name_gets_the_right_one(target, told):
    with pytest.raises(PipwiseError) as caught:
        load(target)
    assert told in str(caught.value)


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("x = 1\n", "bad.py holds no rule"),
        ("x = 1\ndef f(:\n", "bad.py:2: Python cannot read this"),
        ("x = 1\ny = '\0'\n", "bad.py:2: Python cannot read this"),
        ("x = 1\ny = 1 / 0\n", "bad.py:2: the file raised ZeroDivisionError"),
        ("import sys\nsys.exit(1)\n", "bad.py:2: the file raised SystemExit"),
        ("from pipwise import roll\nroll('d6')\n", "bad.py:2: rolls, choices and scores happen only inside a rule"),
    ],
)
def test_a_faulty_file_is_shown_its_line(folder, source, told):
    (folder / "bad.py").write_text(source)
    with pytest.raises(PipwiseError) as caught:
        load("bad.py")
    assert told in str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_loads(folder, encoding):
    source = ONE.replace("    return", '    """Würfel."""\n    return').replace("\n", "\r\n")
    (folder / "my rules.py").write_bytes(source.encode(encoding))
    assert load("my rules.py").__doc__ == "Würfel."


def test_a_file_is_read_afresh(folder):
    before = load("one.py")
    (folder / "one.py").write_text(ONE.replace("+ bonus", "- bonus"))
    assert [play(each, dice=[3]).outcome for each in (before, load("one.py"))] == [4, 2]


def test_a_file_imports_its_neighbours_and_its_own_rule_is_the_one_meant(folder):
    (folder / "beside_it.py").write_text(ONE)
    source = "from beside_it import check, rule\n\n@rule\ndef doubled():\n    return 2 * check()\n"
    (folder / "own.py").write_text(source)
    assert play("own.py", dice=[3]).outcome == 8


def test_a_huge_file_is_past_a_limit(monkeypatch):
    monkeypatch.setattr(loader, "LARGEST_FILE", 20)
    with pytest.raises(LimitError):
        load("one.py")


def test_a_plain_function_is_told_to_become_a_rule():
    with pytest.raises(PipwiseError, match="Put @rule above its def"):
        play(test_a_plain_function_is_told_to_become_a_rule)


def test_every_listed_name_loads():
    names = [entry["name"] for entry in list_rules()]
    assert len(names) == 17
    assert [load(name).__name__ for name in names] == [name.partition(".")[2] for name in names]
    assert [entry["name"] for entry in list_rules("two.py")] == ["two.py:check", "two.py:twice"]


def test_one_rule_is_listed_with_its_parameters_and_policies():
    (entry,) = list_rules("slay.fight")
    parameters = {each["name"]: each for each in entry["parameters"]}
    assert parameters["foe_health"]["default"] == "12"
    assert parameters["foe_health"]["placeholder"]
    assert parameters["bank_on_hit"]["ruling"]
    assert not parameters["health"]["ruling"]
    assert list(entry["policies"]) == ["spend", "bank", "random", "first"]
