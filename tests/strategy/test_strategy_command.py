"""`pipwise strategy`, as a user types it."""

import csv
import io
import json
from html.parser import HTMLParser

import pytest


def test_a_table(strategy):
    lines = [line.split() for line in strategy(":second_chance").splitlines()]
    assert ["die", "per", "play", "best", "play", "worth", "of", "no", "worth", "of", "yes"] in lines
    assert ["2", "0.1667", "yes", "2.0000", "3.5000"] in lines


def test_a_long_table_is_folded_by_play_unless_all_is_asked_for(strategy):
    short, long = strategy("slay.fight"), strategy("slay.fight --all")
    assert "average worths" in short
    assert "average worths" not in long
    assert short.count("\n") < 35 < long.count("\n")


def test_mixes_are_percentages(strategy):
    assert "left (57.14%); right (42.86%)" in strategy(":penalty --side 0")


def test_one_situation(strategy):
    assert "Best play never comes here" in strategy(":climb --where height=1")


def test_tables_as_json_and_csv(strategy):
    (choice,) = json.loads(strategy(":second_chance --json"))["choices"]
    assert choice["situations"][0]["variables"] == {"die": 1}
    assert choice["situations"][0]["options"][0] == {
        "label": "no",
        "option": False,
        "worth": 1,
        "chance": 0,
        "best": False,
    }
    rows = list(csv.DictReader(io.StringIO(strategy(":second_chance --csv"))))
    assert sum(float(row["visits"]) * float(row["chance"]) * float(row["worth"]) for row in rows) == pytest.approx(4.25)


def test_a_card(strategy):
    card = json.loads(strategy(":second_chance --card --lines 1 --json"))
    assert (card["score"], card["best"], len(card["lines"])) == (pytest.approx(3.5), pytest.approx(4.25), 1)
    assert "The card gives up 0.75" in strategy(":second_chance --lines 1")


def test_a_grade(strategy):
    text = strategy(":second_chance --policy reroll_ones")
    assert "It gives up 0.3333." in text
    assert "1. Roll again, when die is 2" in text
    assert json.loads(strategy(":penalty --policy always_left --json"))["exploitability"] == pytest.approx(
        9 / 14 - 1 / 3
    )
    assert len(list(csv.reader(io.StringIO(strategy(":second_chance --policy reroll_ones --csv"))))) == 3


def test_the_best_reply_to_a_policy(strategy):
    (choice,) = json.loads(strategy(":penalty --policy always_left --side 1 --json"))["choices"]
    assert [option["chance"] for option in choice["situations"][0]["options"]] == [1, 0, 0]


def test_users_text_stays_text(strategy):
    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.add(tag)

        def handle_data(self, data):
            texts.append(data)

    tags, texts = set(), []
    Reader().feed(strategy(":markup --html"))
    assert not tags & {"script", "b", "i", "link", "img"}
    assert {"<script>alert(1)</script>", "<b>Tom & *Jerry*</b>", "[x](y)"} <= set(texts)
    markdown = strategy(":markup --markdown")
    assert r"# \<b\>Tom \& \*Jerry\*\</b\>" in markdown
    assert r"\[x\](y)" in markdown
    for flags in ("", "--card", "--policy first"):
        cells = [cell for row in csv.reader(io.StringIO(strategy(f":markup --csv {flags}"))) for cell in row]
        assert not any(cell.startswith(("=", "@")) for cell in cells)


@pytest.mark.parametrize("flags", ["", "--card", "--html", "--markdown", "--policy first"])
@pytest.mark.parametrize("target", [":no_choice", "2d6"])
def test_no_choices(strategy, target, flags):
    assert "no choices" in strategy(f"{target} {flags}")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--json --csv", "cannot be given together"),
        ("--card --where die=1", "do not go with a card"),
        ("--card --policy first", "both a card and a policy"),
        ("--lines 0", "from 1 to 30 lines"),
        ("--choice agian", "Roll again"),
        ("--policy nobody", "has no policy"),
    ],
)
def test_mistakes(strategy, flags, message):
    assert message in strategy(f":second_chance {flags}", 2)


def test_limits(strategy):
    assert "--max-states" in strategy("slay.fight --card --max-states 10", 3)


def test_a_cards_mix_stands_below_its_line(strategy):
    assert "pick at random\n      57%  left\n      43%  right" in strategy(":penalty --card")
    assert "    - 57% left\n" in strategy(":penalty --markdown")
    assert "<strong>57%</strong> left" in strategy(":penalty --html")
