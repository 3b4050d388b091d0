"""`--out`: a table that resumes, and that never mixes in results or destroys a file."""

import csv
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import openpyxl
import pytest

from pipwise import PipwiseError, sweep
from pipwise.sweeps import runner

RULE = """
from pipwise import choose, roll, rule

EXTRA = 0

def lift(face):
    return face + EXTRA

def way(prompt, options):
    return options[0]

@rule
def game(n: int = 0, sides: int = 2):
    return lift(roll(f"d{sides}")) + n + choose("Take", [0, 100])
"""
FORMATS = ["csv", "tsv", "json", "jsonl", "xlsx", "dat"]


@pytest.fixture(autouse=True)
def _game():
    Path("game.py").write_text(RULE)


@pytest.fixture
def solved(monkeypatch):
    """The cells that were solved, and not taken from a file."""
    found, solve_cell = [], runner.solve_cell

    def spy(plan, at):
        found.append(tuple(plan.settings(at).values()))
        return solve_cell(plan, at)

    monkeypatch.setattr(runner, "solve_cell", spy)
    return found


def table(name):
    """The rows, as another program reads them."""
    if name.endswith("xlsx"):
        header, *rows = openpyxl.load_workbook(name).active.values
        return [dict(zip(header, row, strict=True)) for row in rows]
    text = Path(name).read_text(encoding="utf-8-sig")
    if name.endswith(("json", "jsonl")):
        return json.loads(text) if name.endswith("json") else [json.loads(line) for line in text.splitlines()]
    return list(csv.DictReader(text.splitlines(), delimiter="\t" if name.endswith("tsv") else ","))


def scores(name):
    return [(int(row["n"]), float(row["score"])) for row in table(name)]


@pytest.mark.parametrize("extension", FORMATS)
def test_the_file_is_a_table_and_a_wider_sweep_reuses_it(run, solved, extension):
    name = f"out.{extension}"
    run(f"sweep game.py n=1..2 --out {name}")
    assert scores(name) == [(1, 102.5), (2, 103.5)]
    solved.clear()
    out, err = run(f"sweep game.py n=0..2 sides=2,4 --out {name} --json")
    assert solved == [(0, 2), (0, 4), (1, 4), (2, 4)] and "2 of 6 cells" in err
    assert out == run("sweep game.py n=0..2 sides=2,4 --json").out
    assert scores(name) == [(n, 100 + n + mean) for n in range(3) for mean in (1.5, 2.5)]
    assert [path.name for path in Path().glob("out*")] == [name]


@pytest.mark.parametrize("extension", ["csv", "json", "jsonl"])
def test_a_file_cut_at_any_byte_resumes(solved, extension):
    path = Path(f"out.{extension}")
    whole = sweep("Nd6", {"N": [1, 2]}, out=path, workers=1).cells
    data = path.read_bytes()
    for size in range(len(data)):
        path.write_bytes(data[:size])
        solved.clear()
        assert sweep("Nd6", {"N": [1, 2]}, out=path, workers=1).cells == whole
        assert path.read_bytes() == data
        assert len(solved) <= 2 - sum(b"." in line for line in data[:size].split(b"\n")[:-1])


def test_a_killed_sweep_resumes(run):
    Path("slow.py").write_text(
        "import os, time\nfrom pipwise import roll, rule\n"
        "def wait(n):\n    while n == 3 and not os.path.exists('go'):\n        time.sleep(0.01)\n    return n\n"
        "@rule\ndef game(n: int = 0):\n    return wait(n) + roll('d2')\n"
    )
    line = "sweep slow.py n=0..4 --out out.csv"
    with subprocess.Popen([sys.executable, "-m", "pipwise", *line.split(), "--workers", "1"]) as process:
        for _ in range(3000):
            if process.poll() is not None or (Path("out.csv").exists() and len(table("out.csv")) == 3):
                break
            time.sleep(0.02)
        process.kill()
    Path("go").touch()
    assert "3 of 5 cells" in run(line).err
    assert scores("out.csv") == [(n, n + 1.5) for n in range(5)]


@pytest.mark.parametrize(
    ("old", "new", "flags", "score"),
    [
        ("+ n +", "- n +", "", 0.5),
        ("face + EXTRA", "2 * face", "", 4),
        ("EXTRA = 0", "EXTRA = 7", "", 9.5),
        ("sides: int = 2", "sides: int = 4", "", 3.5),
        ("options[0]", "options[1]", "", 102.5),
        ("", "", "sides=4", 3.5),
        ("", "", "--goal 'outcome > 2'", 0.5),
        ("", "", "--at-least 3", 0.5),
    ],
)
def test_results_of_something_else_are_never_mixed_in(run, old, new, flags, score):
    run("sweep game.py n=1..1 --policy way --out out.csv")
    assert scores("out.csv") == [(1, 2.5)]
    Path("game.py").write_text(RULE.replace(old, new))
    assert "Replacing 1 cell" in run(f"sweep game.py n=1..1 --policy way --out out.csv {flags}").err
    assert scores("out.csv") == [(1, score)]


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_scores_that_are_no_part_of_the_new_sweep_are_kept_in_a_copy(run, extension):
    name, copies = f"out.{extension}", [f"out.earlier-{number}.{extension}" for number in (1, 2)]
    run(f"sweep game.py n=1..3 --out {name}")
    assert f"kept as {copies[0]}" in run(f"sweep game.py n=1..1 --out {name}").err
    Path("game.py").write_text(RULE.replace("EXTRA = 0", "EXTRA = 7"))
    assert f"kept as {copies[1]}" in run(f"sweep game.py n=1..1 --out {name}").err
    assert "kept" not in run(f"sweep game.py n=1..2 --out {name}").err
    assert list(map(scores, copies)) == [[(1, 102.5), (2, 103.5), (3, 104.5)], [(1, 102.5)]]
    assert scores(name) == [(1, 109.5), (2, 110.5)] and len(list(Path().glob("out*"))) == 3


def test_fractions_are_kept_and_floats_do_not_stand_in_for_them(run, column, solved):
    run("sweep '2d{n}kh1' n=3,4 --out out.xlsx")
    for _ in range(2):
        assert column("sweep '2d{n}kh1' n=3,4 --out out.xlsx --exact", "exact") == ["22/9", "25/8"]
    assert len(solved) == 4


def test_failed_cells_are_tried_again(run, solved):
    run("sweep my.py:wide n=2,9 --max-states 40 --out out.csv")
    assert "states" in table("out.csv")[1]["problem"]
    run("sweep my.py:wide n=2,9 --out out.csv")
    assert solved == [(2,), (9,), (9,)] and scores("out.csv") == [(2, pytest.approx(3)), (9, pytest.approx(10))]


def test_a_misspelt_field_stops_a_large_sweep_early(run, solved):
    assert "Did you mean gold?" in run("sweep my.py:raid need=1..9999 --field gol", status=2).err
    assert len(solved) <= 3


def test_a_sweep_that_gives_nothing_leaves_the_old_results(run):
    run("sweep game.py n=1..2 --out out.csv")
    before = Path("out.csv").read_bytes()
    run("sweep game.py n=1..2 --goal won --out out.csv", status=2)
    assert Path("out.csv").read_bytes() == before


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize("content", [b"my notes", b"n,score\r\n1,2\r\n", b'[{"n": 1}]', b"\xff\0\xfe\n"])
def test_another_file_is_left_alone(run, extension, content):
    (path := Path(f"mine.{extension}")).write_bytes(content)
    assert "left as it is" in run(f"sweep game.py n=1..2 --out {path}", status=2).err
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("extension", "old", "new", "told"),
    [
        ("csv", b"102.5", b"999.5", "has been changed"),
        ("json", b"102.5", b"999.5", "has been changed"),
        ("csv", b"_2\r\n", b"_2,my notes\r\n", "has been changed"),
        ("csv", b"sweep_2", b"sweep_9", "another version"),
        ("jsonl", b"sweep_2", b"sweep_9", "another version"),
    ],
)
def test_an_edited_file_is_left_alone(run, extension, old, new, told):
    path = Path(f"out.{extension}")
    run(f"sweep game.py n=1..2 --out {path}")
    path.write_bytes(edited := path.read_bytes().replace(old, new))
    assert told in run(f"sweep game.py n=1..2 --out {path}", status=2).err and path.read_bytes() == edited


def test_an_edited_workbook_is_left_alone(run):
    run("sweep game.py n=1..2 --out out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    book.active["B2"] = 7
    book.save("out.xlsx")
    assert "has been changed" in run("sweep game.py n=1..2 --out out.xlsx", status=2).err


@pytest.mark.parametrize("name", ["nowhere/out.csv", ".", "chart.png", "game.py", ""])
def test_a_name_that_cannot_be_used_is_refused_before_any_solving(solved, name):
    with pytest.raises(PipwiseError):
        sweep("game.py", {"n": [1, 2]}, out=name, workers=1)
    assert not solved


@pytest.mark.parametrize("extension", FORMATS)
def test_any_text_is_kept_as_text(solved, extension):
    for _ in range(2):
        sweep("my.py:kinds", {"word": ["=1+1", 'a,"b"\n\tc', "Mägde"]}, out=f"out.{extension}", workers=1)
    found = [row["word"] for row in table(f"out.{extension}")]
    assert len(solved) == 3 and found[2] == "Mägde"
    assert found[0] == ("'=1+1" if extension in ("csv", "tsv", "dat") else "=1+1")


@pytest.mark.parametrize("extension", ["xlsx", "csv"])
def test_a_file_that_another_program_holds_gets_a_sibling(extension, monkeypatch):
    """Windows refuses to replace a file that is open in Excel."""
    sweep("game.py", {"n": [1]}, out=(name := f"odds.{extension}"), workers=1)
    before, replace = Path(name).read_bytes(), os.replace

    def unless_held(draft, target):
        if Path(target).name == name:
            raise PermissionError(13, "Access is denied")
        replace(draft, target)

    monkeypatch.setattr(os, "replace", unless_held)
    swept = sweep("game.py", {"n": [1, 2, 3]}, out=name, workers=1)
    assert [cell.score for cell in swept.cells] == [102.5, 103.5, 104.5]
    assert f"Another program has {name} open, so the results are written to odds.new-1.{extension}." in swept.notes
    assert Path(name).read_bytes() == before
    again = sweep("game.py", {"n": [1, 2, 3]}, out=f"odds.new-1.{extension}", workers=1)
    assert any(note.startswith("Resuming: 3 of 3") for note in again.notes)
