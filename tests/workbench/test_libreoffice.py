"""Rosters that LibreOffice has saved, and our files as it opens them. Each run of it converts many files."""

import csv
import os
import subprocess
from pathlib import Path
from typing import Annotated

import programs
import pytest
from openpyxl import Workbook, load_workbook

from pipwise import Dice, Limits, Param, PipwiseError, rule, sweep
from pipwise.workbench.folder import Folder
from pipwise.workbench.jobs import sweeps
from pipwise.workbench.jobs.orders import Order, Source
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work

NAMES = ["=1+1", "1-6", "1/2", "007", "+2", "@A1", 'Zoé; "the" Bold, Jr']
HIT = """
from pipwise import roll, rule

@rule(measure="It hits")
def hit(skill: int = 1, foe_skill: int = 5):
    return roll("d8") + skill > foe_skill
"""


@rule
def fighter(
    gold: int = 0,
    luck: Annotated[float, Param(0, 1)] = 0,
    speed: float = 1,
    brave: bool = False,
    weapon: Dice = "d4",
):
    return gold


@pytest.fixture(scope="module")
def convert(tmp_path_factory):
    """Gives the folder of the new files."""
    program = programs.require(programs.find("soffice", "libreoffice"), "LibreOffice")
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}"

    def convert(kind, files, locale="en_US", *flags):
        out = tmp_path_factory.mktemp(locale)
        command = [program, profile, *flags, "--headless", "--convert-to", kind, "--outdir", out, *files]
        subprocess.run(command, env=os.environ | {"LC_ALL": f"{locale}.UTF-8"}, check=True, capture_output=True)
        assert len(list(out.iterdir())) == len(files)
        return out

    return convert


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A roster whose formulas were never worked out, and what Pipwise writes for seven heroes against two foes."""
    home = tmp_path_factory.mktemp("files")
    sheet = (book := Workbook()).active
    for row in (
        ["Our party"],
        [],
        ["Name", "Gold", "Luck", "Speed", "Brave", "Weapon"],
        [NAMES[-1], 1250, 0.125, 2.5, "=1<2", "2d6+1"],
        ["Jürgen", "=B4*2", 0.5, "=D4/2", "=1>2", "1-6"],
    ):
        sheet.append(row)
    for row in (4, 5):
        sheet.cell(row, 2).number_format, sheet.cell(row, 3).number_format = "#,##0", "0.0%"
        sheet.cell(row, 5).number_format = "BOOLEAN"
    book.save(home / "party.xlsx")

    (home / "game.py").write_text(HIT)
    (home / "foes.csv").write_text("Name,Skill\nRat,7\nOgre,8\n")
    with (home / "heroes.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("Name", "Skill"), *((name, skill) for skill, name in enumerate(NAMES))])
    order = Order(Topic("game.py:hit"), rows=Source("heroes.csv"), versus=Source("foes.csv"))
    book = sweeps.sweep(Work(Folder(home), Limits(), lambda note: None), order).book
    (home / "page.xlsx").write_bytes(book.as_xlsx())
    (home / "page_text.csv").write_bytes(book.as_csv())
    for name in ("out.xlsx", "out_text.csv"):
        sweep(f"{home}/game.py:hit", rows=home / "heroes.csv", versus=home / "foes.csv", out=home / name, workers=1)
    return home


@pytest.fixture(scope="module")
def as_xlsx(convert, files):
    """Text is opened as UTF-8, and with the eager reading that makes dates of whatever it can."""
    books = convert("xlsx", [files / f"{name}.xlsx" for name in ("party", "page", "out")])
    texts = convert("xlsx", list(files.glob("*_text.csv")), "en_US", "--infilter=CSV:44,34,76,1,,1033,false,true")
    return {path.stem: path for path in (*books.iterdir(), *texts.iterdir())}


def check_party(path: Path):
    assert [cell.settings for cell in sweep(fighter, rows=path, workers=1).cells] == [
        {"name": NAMES[-1], "gold": 1250, "luck": 0.125, "speed": 2.5, "brave": True, "weapon": "2d6+1"},
        {"name": "Jürgen", "gold": 2500, "luck": 0.5, "speed": 1.25, "brave": False, "weapon": "d6"},
    ]


def test_a_workbook_that_it_saved_is_read(as_xlsx):
    check_party(as_xlsx["party"])


@pytest.mark.parametrize(
    ("locale", "separator", "encoding", "written", "shown"),
    [
        ("en_US", ",", "utf-8", '"1,250",12.5%,2.5,TRUE', "12.50%"),
        ("de_DE", ";", "cp1252", "1.250;12,5%;2,5;WAHR", "12,50%"),
        ("fr_FR", ",", "utf-8", '1 250,"12,5%","2,5",VRAI', "12,50%"),
    ],
)
def test_text_that_it_saved_is_read_and_chances_show_as_percentages(
    convert, files, locale, separator, encoding, written, shown
):
    kind = f"csv:Text - txt - csv (StarCalc):{ord(separator)},34,{76 if encoding == 'utf-8' else 1}"
    out = convert(kind, [files / "party.xlsx", files / "page.xlsx"], locale)
    assert written in " ".join((out / "party.csv").read_text(encoding).split())
    check_party(out / "party.csv")
    rows = csv.reader((out / "page.csv").read_text(encoding).splitlines(), delimiter=separator)
    assert next("".join(row[1].split()) for row in rows if row[0] == "=1+1") == shown


def test_its_own_format_is_refused_with_the_way_out(convert, files):
    with pytest.raises(PipwiseError, match=r"(?s)OpenDocument.*save or export it as \.xlsx or CSV"):
        sweep(fighter, rows=convert("ods", [files / "party.xlsx"]) / "party.ods")


@pytest.mark.parametrize(("name", "whole"), [("page", 1), ("page_text", 100)])
def test_it_opens_the_grid_from_the_page(as_xlsx, name, whole):
    rows = list(load_workbook(as_xlsx[name]).worksheets[0].rows)
    assert [cell.value for cell in rows[0][:2]] == ["Rule", "game.py:hit"]
    start = [row[0].value for row in rows].index("entry") + 1
    for skill, (text, (label, rat, ogre, *_)) in enumerate(zip(NAMES, rows[start:], strict=False)):
        assert label.data_type == "s" and (label.value if whole == 1 else label.value.removeprefix("'")) == text
        assert [rat.value, ogre.value] == pytest.approx([whole * (skill + 1) / 8, whole * skill / 8])
    assert skill == len(NAMES) - 1


@pytest.mark.parametrize("name", ["out", "out_text"])
def test_it_opens_a_saved_sweep(as_xlsx, name):
    heads, *rows = load_workbook(as_xlsx[name], data_only=True).active.values
    found = {(row[0].removeprefix("'"), row[1]): row[heads.index("score")] for row in rows}
    foes = {"Rat": 1, "Ogre": 0}
    assert found == pytest.approx({(hero, foe): (at + foes[foe]) / 8 for at, hero in enumerate(NAMES) for foe in foes})
