"""The commands, as a user types them."""

import csv
import io
import json
import os
import signal
import subprocess
import sys
from dataclasses import fields
from fractions import Fraction
from shlex import split

import pytest

from pipwise import Limits
from pipwise.cli import main

RULES = """
from pipwise import choose, roll, rule

print("loading")

@rule(title="W\\u00fcrfel \\u7adc, {sides} sides", measure="Pips")
def noisy(sides=6):
    print("rolling")
    return roll(f"d{sides}")

@rule
def faulty():
    alive = [1] * (roll("d2") - 1)
    return choose("Strike whom?", alive)

@rule
def exploding():
    total = 0
    while (face := roll("d6")) == 6:
        total += 6
    return total + face

@rule
def nearly(certain=False):
    return roll("d10") > 0 if certain else roll({False: 1, True: 10**30})

@rule
def words():
    return roll(["hit", "miss"])

@rule
def turns():
    return choose("Mine", [1, 2]) - choose("Theirs", [10, 20], by=1)

@rule
def many():
    return choose("Gear", {f"{metal} {tool}": len(metal + tool) for metal in METALS for tool in TOOLS})

@rule
def numbers():
    return choose("Bid", [5, 1, 3])

@rule
def slow():
    while True:
        pass

def second(prompt, options):
    return options[1]

METALS = "iron steel bronze silver gold mithril".split()
TOOLS = "axe sword spear mace bow dagger".split()
"""


@pytest.fixture(autouse=True)
def rules(tmp_path, monkeypatch):
    (tmp_path / "my.py").write_text(RULES)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys, monkeypatch):
    def run(line, typed="", status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as exit:
            main(split(line))
        captured = capsys.readouterr()
        assert exit.value.code == status, captured.err
        return captured

    return run


def start(line, **environment):
    command = [sys.executable, "-m", "pipwise", *split(line)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, env=os.environ | environment, **pipes)


def rows(text):
    return [line.split() for line in text.splitlines()]


def test_odds_leads_with_the_answer_and_compares_the_policies(run):
    out = run("odds slay.fight").out
    assert out.splitlines()[:3] == [
        "Slay: hero (10 Health) against a dragon (12 Health, a placeholder)",
        "",
        "The hero wins 53.60% of the time with best play (within 1e-9).",
    ]
    starts = [row[:3] for row in rows(out)]
    assert ["policy", "spend", "49.55%"] in starts
    assert ["policy", "bank", "35.61%"] in starts
    assert "\x1b" not in out


def test_json_has_the_shape_of_the_contract(run):
    data = json.loads(run("odds slay.attack --exact --json").out)
    assert list(data) == ["score", "error", "exact", "unresolved", "states", "outcomes", "notes", "audit"]
    assert (data["score"], data["error"], data["exact"], data["unresolved"]) == (181 / 216, 0, "181/216", 0)
    assert all(list(row) == ["outcome", "p", "exact"] for row in data["outcomes"])
    assert sum(Fraction(row["exact"]) for row in data["outcomes"] if row["outcome"]["hit"]) == Fraction(181, 216)
    bounded = json.loads(run("odds slay.attack --json").out)
    assert bounded["exact"] is bounded["outcomes"][0]["exact"] is None
    assert abs(bounded["score"] - 181 / 216) <= bounded["error"] <= 1e-9


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("2d6 --at-least 8 --exact", "The outcome is 8 or more 41.67% of the time (exactly 5/12)."),
        ("--at-most=3 2d6 --exact", "(exactly 1/12)"),
        ("2d6 --at-least 6 --at-most 8 --exact", "(exactly 4/9)"),
        ("d6-d6 --at-most -4 --exact", "(exactly 1/12)"),
        ("2d6 + 3", "10 on average"),
        ("2d6 --at-least 13", " 0% of the time"),
        ("2d6 --at-least 2", " 100% of the time"),
        ("2d6 --goal 'outcome >= 8'", 'The goal "outcome >= 8" is met 41.67% of the time'),
        ("my.py:nearly", "more than 99.9999999% of the time"),
        ("my.py:nearly certain=yes", " 100% of the time"),
        ("my.py:exploding", "Unresolved: "),
        ("my.py:words", "The chance of each outcome (within 1e-9):"),
        ("my.py:turns", "Turns: -18 on average with best play"),
        ("my.py:turns --policy 1:first --policy first", "-9 on average with the policy first against the policy first"),
        ("my.py:turns --policy 1:second", "with best play against the policy second"),
        ("slay.attack foe-defence=5 --exact", "against Defence 5\n\nThe attack hits 98.15% of the time"),
        ("slay.attack skilled=yes", "\nWith skilled=true\n"),
        ("my.py:turns --policy first", "-19 on average with the policy first, and best play otherwise"),
    ],
)
def test_odds_answers_what_was_asked(run, line, told):
    assert told in run(f"odds {line}").out


def test_at_least_takes_the_next_word_only_if_it_is_a_number(run):
    assert ["3", "25.00%", "50.00%"] in [row[:3] for row in rows(run("odds --at-least my.py:noisy sides=4").out)]
    table = list(csv.DictReader(io.StringIO(run("odds my.py:noisy --at-most sides=4 --csv").out)))
    assert [(row["outcome"], float(row["at_most"])) for row in table] == [(str(n), n / 4) for n in range(1, 5)]


def test_a_field_gets_its_own_table(run):
    data = json.loads(run("odds slay.attack --field hit --exact --json").out)
    assert [(row["outcome"], row["exact"]) for row in data["outcomes"]] == [(False, "35/216"), (True, "181/216")]


@pytest.mark.parametrize("command", ["odds", "simulate -n 5", "play", "list"])
def test_what_a_rule_prints_stays_out_of_the_result(run, command):
    out, err = run(f"{command} my.py:noisy --json")
    assert json.loads(out)
    assert "loading" in err


@pytest.mark.parametrize(
    ("line", "status", "told"),
    [
        ("ods slay.fight", 2, "Did you mean odds?"),
        ("slay.fight", 2, "Did you mean pipwise odds slay.fight?"),
        ("odds", 2, "Missing argument"),
        ("odds slay.fight --exct", 2, "--exact"),
        ("odds slay.figt", 2, "Did you mean slay.fight?"),
        ("odds slay.fight helth=3", 2, "Did you mean health?"),
        ("odds slay.fight health=0", 2, "from 1 to 50"),
        ("odds slay.fight health 3", 2, "name=value"),
        ("odds slay.fight health=3 health=4", 2, "given twice"),
        ("odds slay.fight --at-least", 2, "Name one with --field"),
        ("odds slay.fight --policy bnk", 2, "Did you mean bank?"),
        ("odds slay.fight --policy bank --policy spend", 2, "side 0 is given two policies"),
        ("odds my.py:words --at-least 2", 2, "cannot be compared with a number"),
        ("odds d6 --json --csv", 2, "cannot be given together"),
        ("odds d6 --at-least=x", 2, "takes a number"),
        ("odds d6 --max-states 0", 2, "above 0"),
        ("odds my.py:faulty", 2, "Reached by: d2 -> 1"),
        ("simulate my.py:faulty", 2, "my.py:14: this choice has no options"),
        ("simulate d6 -n 0", 2, "above 0"),
        ("play slay.fight --side 0 --policy bank", 2, "both a person and a policy"),
        ("play slay.fight --seed 1", 2, "the input ended before the play did"),
        ("odds slay.fight --max-states 5", 3, "--max-states"),
        ("odds 20d6 --max-dice 10", 3, "--max-dice"),
        ("simulate my.py:slow --max-seconds 0.1", 3, "--max-seconds"),
    ],
)
def test_mistakes_and_limits_get_a_message_and_their_status(run, line, status, told):
    assert told in run(line, status=status).err


def test_every_limit_has_a_flag(run):
    text = run("odds --help").out
    assert all(f"--max-{limit.name.replace('_', '-')} " in text for limit in fields(Limits))


def test_list_shows_the_games_and_marks_rulings_and_placeholders(run):
    assert "mythos.scene" in run("list").out
    starts = [row[:2] for row in rows(run("list slay.fight").out)]
    assert ["foe_health=12", "[placeholder]"] in starts
    assert ["bank_on_hit=true", "[ruling]"] in starts


def test_simulate_says_that_it_is_sampled(run):
    data = json.loads(run("simulate slay.attack -n 1e3 --seed 4 --json").out)
    low, high = data["interval"]
    assert (data["n"], data["seed"]) == (1000, 4)
    assert low < 181 / 216 < high
    told = f"Sampled: 1,000 plays from seed 4; the 95% interval is {low:.2%} to {high:.2%}."
    assert told in run("simulate slay.attack -n 1000 --seed 4").out


def test_play_takes_real_dice_and_forgives_slips(run):
    out = run("play slay.attack --real-dice", "3 9\n3 4\n1\nundo\n5\nflee\nadvise\natt\n").out
    assert "cannot show 9" in out
    assert "That is not an option" in out
    assert ["1", "bank", "0%"] in rows(out)
    assert ["2", "attack", "100%", "best"] in rows(out)
    assert "White dice 7 against Defence 8: no hit yet. Effort die 5." in out
    assert "\n\nThe attack hits\nDodge" in out and out.endswith(": 0\n")


@pytest.mark.parametrize(
    ("line", "typed", "outcome"),
    [
        ("my.py:turns", "1\n", 1 - 20),
        ("my.py:turns --side 1", "10\n", 2 - 10),
        ("my.py:turns --side both", "1\nundo\n2\n10\n", 2 - 10),
        ("my.py:turns --policy 1:first", "2\n", 2 - 10),
        ("my.py:turns --auto", "", 2 - 20),
        ("my.py:numbers", "2\n1\n", 1),
        ("my.py:numbers", "#1\n", 5),
        ("my.py:many", "gold\nmith dag\n", len("mithrildagger")),
        ("my.py:many", "2\n", len("ironsword")),
        ("my.py:many", "help\nquit\n", None),
    ],
)
def test_people_and_the_solver_take_their_sides(run, line, typed, outcome):
    assert json.loads(run(f"play {line} --json", typed).out)["outcome"] == outcome


def test_a_long_list_of_options_is_cut_until_all_are_asked_for(run):
    before, after = run("play my.py:many", "all\nquit\n").out.split("> all")
    assert "and 16 more" in before
    assert "mithril dagger" not in before
    assert "mithril dagger" in after
    assert rows(run("play my.py:many --advise", "quit\n").out.split("Gear")[1])[1][1:3] == ["mithril", "dagger"]


def test_auto_play_is_the_same_from_the_same_seed(run):
    out = run("play slay.fight --auto --seed 3").out
    assert "seed 3" in out
    assert run("play slay.fight --auto --seed 3").out == out


def test_a_console_that_is_not_utf8_gets_plain_bars():
    out, _ = start("odds my.py:noisy", PYTHONIOENCODING="cp1252").communicate()
    assert out.startswith(b"W\xfcrfel \\u7adc, 6 sides")
    assert b"16.67%  #####" in out


def test_a_closed_pipe_is_no_error():
    with start("list") as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_long_work_shows_progress_and_ctrl_c_stops_it_cleanly():
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # A child keeps an ignored signal ignored.
    process = start("simulate my.py:slow")
    signal.signal(signal.SIGINT, inherited)
    assert b"Played 0 of 10,000\n" in iter(process.stderr.readline, b"")
    process.send_signal(signal.SIGINT)
    assert (process.communicate(), process.returncode) == ((b"", b"\nStopped.\n"), 130)


@pytest.mark.parametrize(("line", "unwanted"), [("--help", "pipwise.api"), ("odds slay.fight", "numpy")])
def test_small_jobs_import_nothing_heavy(line, unwanted):
    _, err = start(line, PYTHONPROFILEIMPORTTIME="1").communicate()
    imported = {line.rpartition("|")[2].strip() for line in err.decode().splitlines()}
    assert "click" in imported
    assert not imported & {unwanted, "rich", "scipy"}
