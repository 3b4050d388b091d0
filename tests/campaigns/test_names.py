"""Names are shown as they were typed."""

import json
import os
from pathlib import PureWindowsPath

import pytest
from markdown_it import MarkdownIt

from pipwise.campaigns.names import campaign_file, campaign_name

NAMES = [
    "竜の子",
    "Ёжик 🦔",
    "عائشة",
    "Zoe\u0308",
    'O\'Neil "the Bold"',
    "<b>Ada</b> &amp; [red]Bo[/red]",
    "*a* _b_ `c` ~~d~~ [e](f) ![g](h) \\ | #",
    "Smith, John",
    "a=b",
    "-x",
    "-1d4",
    "--json",
    "100. Centurion",
    "> quoted",
    "none",
    "42",
    "{name} %s",
    "'); DROP TABLE sheets; --",
]


@pytest.mark.parametrize("name", NAMES)
def test_a_name_is_kept(table, name):
    table(["add", "--foe", "--", name, "slay", "kind=goblin"])
    table("add Ada slay")
    table("add Grik slay --foe kind=goblin")
    table(["set", "--", name, "health=9"])
    table("do slay initiative")
    advised = table(["do", "Ada", "attack", f"--against={name}", "--real-dice", "--advise"], "6 6", 1, "attack")
    assert f"Ada alone against {name}." in " ".join(advised.split())
    table(["do", "--real-dice", "--", name, "attack"], "quit")
    table(["do", "--real-dice", "--", name, "attack"], "6 6")
    assert table.sheet(name, "name", "health") == (name, 5)
    assert f"{name} (slay, foe)" in table("show").splitlines()
    assert f"\n  {name} takes 4 damage" in table("log")
    assert table.json("log")[-1]["title"] == f"{name}: attack against Ada"

    tokens = MarkdownIt().enable(["strikethrough", "table"]).parse(table("log --markdown"))
    texts = [
        "".join(child.content for child in token.children if child.type == "text") for token in tokens if token.children
    ]
    assert f"{name} takes 4 damage, and has 5 Health." in texts
    assert f"6. Ada: attack against {name}" in texts and f"{name}: health 9 -> 5" in texts


def test_names_are_found_in_any_case_and_form(table):
    table("add Zoë mythic")
    assert table.sheet("ZOE\u0308", "name") == "Zoë"
    assert "Zoë is in the campaign already" in table.refuses("add zoë iron")


@pytest.mark.parametrize(
    ("name", "words"), [(" ", "needs a name"), ("a\nb", "line break"), ("x" * 201, "200"), ("-x", "begins with a dash")]
)
def test_names_that_will_not_do(dungeon, table, name, words):
    assert words in table.refuses(["add", name, "slay"])


def test_a_list_of_names_with_commas(dungeon, table):
    dungeon.add("Grik, the goblin", "slay", foe=True)
    table(["do", "slay", "initiative", 'order=["Grik, the goblin", "Ada"]'])
    assert table.shared("slay", "order") == (["Grik, the goblin", "Ada", "Smaug"],)


def test_an_ascii_console(camp, table):
    camp.add("竜", "mythic")

    def shown(line):
        with table.start(line, env=os.environ | {"PYTHONIOENCODING": "ascii"}) as process:
            out, error = process.communicate()
        assert process.returncode == 0, error
        return out

    assert b"\\u7adc (mythic)" in shown("show")
    assert json.loads(shown("show --json"))["sheets"][0]["name"] == "竜"
    assert "竜 joins" in shown("log --markdown").decode()


@pytest.mark.parametrize(
    "name", ["Dune: part 2", "Sat 3/4", ".secret", "..", "a\\b?", "100%", "a%2Fb", "con", "Nul.x", "鬼"]
)
def test_a_campaigns_name_makes_a_plain_file_name_and_comes_back(name):
    file = campaign_file(name)
    assert campaign_name(file) == name
    assert not (set(file) & set('<>:"/\\|?*') or file.startswith(".") or PureWindowsPath(file).is_reserved())
