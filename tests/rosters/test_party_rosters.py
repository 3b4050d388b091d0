"""A roster as the value of a list of records."""

import json
from typing import NamedTuple

import pytest

from pipwise import PipwiseError, read_roster, rule, solve, sweep
from pipwise.cli import main
from pipwise.games import slay
from pipwise.language.values import read_value

RAT = {"name": "Rat", "foe_health": 3, "foe_defence": 5}
ZOE = {"name": "Zoé, from Hull", "foe_health": 4}


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "foes.csv").write_text("Name;HP;Defense\nRat;3;5\nZoé, from Hull;4;default\n", encoding="utf-8")
    (tmp_path / "odd.csv").write_text("Name,Vie,Defence\nRat,3,5\n")


def foes(*given, **named):
    return list(read_value(slay.party.parameters["foes"], read_roster(*given, **named)))


def run(capsys, *words):
    with pytest.raises(SystemExit):
        main([words[0], "slay.party", "heroes=[{}]", *words[1:]])
    return capsys.readouterr()


def test_all_rows_or_named_ones():
    assert foes("foes.csv") == [RAT, ZOE]
    assert foes("foes.csv", names=["zoé, from hull", "2 rat"]) == [ZOE, RAT, RAT]
    assert foes("foes.csv", names="Rat,Zoé, from Hull, Rat") == [RAT, ZOE, RAT]
    assert foes("odd.csv", {"Vie": "health"}) == [RAT]


@pytest.mark.parametrize(
    ("file", "names", "told"),
    [
        ("foes.csv", "2 Ratt", "no row named Ratt.*Did you mean Rat"),
        ("foes.csv", [], "no row of foes.csv is named"),
        ("foes.csv", 3, "names are given as a list"),
        ("odd.csv", None, "Vie gives nothing.*foe_health"),
    ],
)
def test_refusals(file, names, told):
    with pytest.raises(PipwiseError, match=f"(?s){told}"):
        foes(file, names=names)


def test_on_the_command_line(capsys):
    out, err = run(capsys, "odds", "foes=Zoé, from Hull, 2 Rat from foes.csv", "--json")
    assert json.loads(out)["score"] == solve(slay.party, {"heroes": [{}], "foes": [ZOE, RAT, RAT]}).score
    assert "HP gives foe_health" in err
    assert "there is no file lost.csv" in run(capsys, "odds", "foes=Rat from lost.csv").err


def test_a_sweep_tries_each_and_labels_it_by_its_names(capsys):
    out, _ = run(capsys, "sweep", "foes=Rat from foes.csv", "foes=Rat,Rat from foes.csv", "--workers", "1")
    assert "\n  Rat, Rat " in out
    lists = [read_roster("foes.csv", names=names) for names in ("Rat", "2 Rat")]
    assert sweep(slay.party, {"heroes": [{}], "foes": lists}, workers=1).axes[0].labels == ["Rat", "Rat, Rat"]


def test_names_pick_the_rows_of_a_sweep_too():
    assert sweep(slay.fight, versus=read_roster("foes.csv", names="Rat"), workers=1).axes[0].values == ("Rat",)


class Beast(NamedTuple):
    health: int
    defence: int = 7


@rule
def herd(beasts: list[Beast]) -> int:
    return sum(beast.health * beast.defence for beast in beasts)


def test_a_users_own_records():
    assert solve(herd, {"beasts": read_roster("foes.csv")}).score == 3 * 5 + 4 * 7
