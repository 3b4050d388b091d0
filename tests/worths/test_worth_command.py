"""The command, its chart, and the notebook."""

import json
from shlex import split

import altair
import pytest
from jsonschema import Draft7Validator

from pipwise import worth
from pipwise.cli import main

RULES = """
from pipwise import roll, rule

@rule(title="<b>Hit</b>", measure="It hits")
def hit(bonus: int = 0, die="d6", heroes=({"name": "<i>$x", "luck": 0},)):
    return roll(die) + bonus + heroes[0]["luck"] >= 5
"""


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    (tmp_path / "my.py").write_text(RULES)
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        with pytest.raises(SystemExit) as stopped:
            main(["worth", *split(line)])
        captured = capsys.readouterr()
        assert stopped.value.code == status, captured.err
        return captured

    return run


def test_json_has_the_steps_and_the_rates(run):
    data = json.loads(run("my.py bonus=1 --vary bonus,die --json").out)
    steps = {(step["parameter"], step["step"], step["value"]): step["change"] for step in data["steps"]}
    expected = {("bonus", 1, 2): 1 / 6, ("bonus", -1, 0): -1 / 6, ("die", 1, "d8"): 1 / 8, ("die", -1, "d4"): -1 / 4}
    assert steps == pytest.approx(expected)
    assert (data["score"], data["method"]) == (pytest.approx(0.5), "exact")
    assert [(rate["parameter"], rate["in"], rate["enough"]["value"]) for rate in data["rates"]] == [
        ("bonus", "die", "d10")
    ]


def test_a_sample_says_so(run):
    data = json.loads(run("my.py --vary die -n 200 --seed 5 --json").out)
    assert (data["method"], data["n"], data["seed"]) == ("sampled", 200, 5)
    assert all(step["interval"][0] < step["change"] < step["interval"][1] for step in data["steps"])
    assert "sampled from 200 plays" in run("my.py --vary die -n 200").out


def test_bad_input_and_nothing_to_step(run):
    assert "Did you mean bonus?" in run("my.py --vary bonos", 2).err
    assert "above 0" in run("my.py --seconds 0", 2).err
    assert "There is nothing to step." in run("2d6").out


def test_the_chart_and_the_notebook_keep_text_as_text(run, tmp_path):
    run("my.py --plot worth.svg")
    assert "&lt;i&gt;$x luck: 0 \u2192 1" in (tmp_path / "worth.svg").read_text(encoding="utf-8")
    found = worth("my.py", n=100, seed=1)
    html = found._repr_mimebundle_()["text/html"]
    assert "&lt;b&gt;Hit" in html
    assert "<i>" not in html
    assert "<img" in html
    assert list(found.to_frame()["change"]) == [step.change for step in found.steps]
    Draft7Validator(altair.load_schema()).validate(found._chart().spec())
