"""What the editor reads and writes, without a browser."""

import pytest

from pipwise import PipwiseError, list_rules, load, solve
from pipwise.workbench.crib import CRIB
from pipwise.workbench.folder import Folder
from pipwise.workbench.sources import LONGEST, Clash, canonical_name, look_again, open_source, rule_names, save


@pytest.fixture
def served_folder(tmp_path):
    (tmp_path / "served").mkdir()
    return Folder(tmp_path / "served")


@pytest.mark.parametrize(
    ("before", "after", "is_noted"),
    [
        (b"a = 1\r\nb = 2\r\n", b"a = 1\r\nb = 2\r\n# \xc3\xa9\r\n", False),
        (b"\xef\xbb\xbfa = 1\n", b"a = 1\n# \xc3\xa9\n", False),
        (b'a = "\x80"\n', b'a = "\xe2\x82\xac"\n# \xc3\xa9\n', True),
        ('a = "é"\r\n'.encode("utf-16"), b'a = "\xc3\xa9"\r\n# \xc3\xa9\r\n', True),
        (b'#!py\n# coding: koi8-r\na = "\xc4"\n', '#!py\n# coding: utf-8\na = "д"\n# é\n'.encode(), True),
        (b"# coding: nonesuch\r\n", b"# coding: utf-8\r\n# \xc3\xa9\r\n", False),
        (b"a = 1\n# coding: style\n", b"a = 1\n# coding: style\n# \xc3\xa9\n", False),
    ],
)
def test_any_encoding_is_saved_as_utf8_with_its_line_ends(served_folder, before, after, is_noted):
    (path := served_folder.root / "my.py").write_bytes(before)
    source, _ = open_source(served_folder, {"file": "./my.py"})
    assert (source.name, bool(source.note)) == ("my.py", is_noted)
    save(served_folder, source.name, source.text + "# é\n", source.line_end, source.digest)
    assert path.read_bytes() == after


def test_a_file_is_compared_by_its_content(served_folder):
    (path := served_folder.root / "my.py").write_text("a = 1")
    source, _ = open_source(served_folder, {"file": "my.py"})
    path.write_text("a = 2")
    assert isinstance(save(served_folder, "my.py", "a = 3", "\n", source.digest), Clash)
    assert path.read_text() == "a = 2"
    path.write_text("a = 1")
    save(served_folder, "my.py", "a = 3", "\n", source.digest)
    assert path.read_text() == "a = 3"


@pytest.mark.parametrize(
    "name", ["../out.py", "..\\out", "/out.py", "C:out.py", "notes.txt", " ", "no/in.py", "random", ".secret", "."]
)
def test_bad_names_are_refused(served_folder, name):
    with pytest.raises(PipwiseError):
        save(served_folder, canonical_name(served_folder, name), "a = 1", "\n", "")
    assert list(served_folder.root.parent.rglob("*")) == [served_folder.root]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"file": "../out.py"}, "outside"),
        ({"copy": "example:../out.py"}, "outside"),
        ({"copy": "example:pug.py"}, "Did you mean example:pig.py"),
        ({"copy": "sley"}, "Did you mean slay"),
        ({"file": "folder.py"}, "no ordinary file"),
        ({"file": "huge.py"}, "too many for this editor"),
    ],
)
def test_what_cannot_be_opened_says_why(served_folder, query, words):
    (served_folder.root / "folder.py").mkdir()
    (served_folder.root / "huge.py").write_text("#" * (LONGEST + 1))
    with pytest.raises(PipwiseError, match=words):
        open_source(served_folder, query)


def test_a_copy_of_each_game_holds_its_rules(served_folder):
    for entry in list_rules():
        source, rule = open_source(served_folder, {"copy": entry["name"]})
        assert rule in rule_names(source.text) and "__all__" not in source.text
        save(served_folder, source.name, source.text, "\n", "")
        assert (
            load(f"{served_folder.root / source.name}:{rule}").parameters.keys()
            == load(entry["name"]).parameters.keys()
        )


def test_rules_are_found_by_the_syntax_tree():
    text = (
        '"""\n@rule\ndef quoted(): ...\n"""\n@pipwise.rule(\n  title="a")\n@other\ndef  real(): ...\ndef plain(): ...\n'
    )
    assert rule_names(text) == ["real"]
    assert rule_names(text + "def (") == []


def test_the_lines_of_the_crib_make_a_rule(tmp_path):
    body = "".join(f"    {line}\n" for code in CRIB for line in code.split("\n"))
    (tmp_path / "crib.py").write_text(f"from pipwise import *\n@rule\ndef crib():\n{body}")
    ends = {total: float(total >= 22) for total in range(20, 26)}
    for total in range(19, 1, -1):
        ends[total] = sum(ends[total + face] for face in range(1, 7)) / 6
    best = sum(max(ends[a + b], ends[a + b + 1]) for a in range(1, 7) for b in range(1, 7)) / 36
    assert solve(tmp_path / "crib.py").score == pytest.approx(1 + best)


@pytest.mark.parametrize(
    ("typed", "name"),
    [("v1.2", "v1.2.py"), ("slay.fight", "slay.fight.py"), ("v1.2.py", "v1.2.py"), ("Mr. X.", "Mr. X.py")],
)
def test_a_dot_in_a_name_is_no_ending(served_folder, typed, name):
    assert canonical_name(served_folder, typed) == name


def test_each_change_to_a_file_is_seen_once(served_folder):
    path = served_folder.root / "my.py"
    digest = save(served_folder, "my.py", "a = 1", "\n", "").digest
    for change, text in [(lambda: path.write_text("a = 2"), "a = 2"), (path.unlink, None), (path.mkdir, None)]:
        assert look_again(served_folder, "my.py", digest) is None
        change()
        file, digest = look_again(served_folder, "my.py", digest)
        assert (file and file.text) == text
    assert look_again(served_folder, "my.py", digest) is None
