"""Every CSV opens in a spreadsheet as what it says, and `Fraction` reads its exact figures."""

import csv
import io
import re
import subprocess
from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

import programs
import pytest
from openpyxl import load_workbook

from pipwise.render.data import FractionText, csv_text

TEXTS = [
    "1-6",
    "1/2",
    "3 5",
    "1 2 3",
    "6-Jan",
    "March 1",
    "2026-01-06",
    "1.2.3",
    "1:2",
    "1 1/2",
    "007",
    "1e5",
    "1.50",
    "1,000",
    "50%",
    "$5",
    "(5)",
    "true",
    "5 pm",
]
FRACTIONS = ["1/36", "1/2", "7/12", "-1/2", "-3", "0", "12/2026", f"1/{6**30}", f"-1/{6**30}"]
WORDS = """
from pipwise import choose, roll, rule

@rule(score=lambda outcome: outcome == "1/2")
def words(word="x"):
    seen = roll(["1-6", "3/4"])
    return choose("Take", ["1/2", seen])
"""


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def exact(text, heading="exact"):
    cells = [row[heading] for row in table(text)]
    assert not any(re.fullmatch(r"\s*\d+/\d+", cell) for cell in cells)
    return list(map(Fraction, cells))


def test_the_odds_of_one_roll_and_of_several(run):
    ways = Counter(map(sum, product(range(1, 7), repeat=2)))
    chances = [Fraction(ways[total], 36) for total in range(2, 13)]
    assert exact(run("odds 2d6 --exact --csv").out) == chances
    assert exact(run("odds 2d6 d12 --exact --csv").out, "2d6 exact") == [0, *chances]


@pytest.mark.parametrize("command", ["sweep", "tune --target -9"])
def test_a_sweep_and_its_file(run, command):
    means = [Fraction(7, 2) + bonus for bonus in (-4, 0)]
    for _ in range(2):
        out = run(f"{command} d6+n n=-4,0 --exact --csv --out out.csv").out
        assert exact(out) == exact(Path("out.csv").read_text()) == means


@pytest.mark.parametrize(
    "line",
    [
        "odds words.py",
        "simulate words.py -n 20",
        "strategy words.py",
        "strategy words.py --card",
        "strategy words.py --policy random",
        "sweep words.py word=1/2,1-6",
    ],
)
def test_text_that_looks_like_a_date_is_guarded(run, line):
    Path("words.py").write_text(WORDS)
    cells = {cell for row in table(run(f"{line} --csv").out) for cell in row.values()}
    assert "'1/2" in cells and not cells & {"1/2", "1-6", "3/4"}


def test_only_text_that_would_change_is_guarded():
    kept = ["7", "0.5", "1,2", "d6", "2d6-1", "1 2 3 4", "Mars", "Imp 2", "2 hits"]
    assert next(csv.reader([csv_text([TEXTS + kept])])) == [f"'{text}" for text in TEXTS] + kept


def test_fraction_reads_every_spelling():
    (cells,) = csv.reader([csv_text([map(FractionText, FRACTIONS)])])
    assert list(map(Fraction, cells)) == list(map(Fraction, FRACTIONS))


def test_libreoffice_makes_no_date(tmp_path):
    """With its eager reading of special numbers, under which the bare 1/2 of the last row is a date."""
    Path("all.csv").write_text(csv_text([TEXTS, map(FractionText, FRACTIONS)]) + "1/2", encoding="utf-8", newline="")
    flags = [f"-env:UserInstallation={(tmp_path / 'own').as_uri()}", "--infilter=CSV:44,34,76,1,,1033,false,true"]
    program = programs.require(programs.find("soffice", "libreoffice"), "LibreOffice")
    subprocess.run([program, *flags, "--headless", "--convert-to", "xlsx", "all.csv"], check=True)
    texts, fractions, bare = load_workbook("all.xlsx").active.values
    assert [text.removeprefix("'") for text in texts] == TEXTS and bare[0].month == 1
    assert list(map(Fraction, fractions[: len(FRACTIONS)])) == list(map(Fraction, FRACTIONS))
