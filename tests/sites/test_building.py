"""Building a site. The registries here are folders on loopback."""

import gzip
import io
import json
import shutil
import tarfile

import pytest
from site_hosting import DOOR, Handler, hosting

from pipwise import PipwiseError, list_rules, load, site, solve
from pipwise.cli import main
from pipwise.reports.rule_text import own_extract
from pipwise.sites import downloads, stored_answers
from pipwise.sites.pins import RUNTIME, WHEELS


def names_in(pack):
    return tarfile.open(fileobj=io.BytesIO(gzip.decompress(pack.read_bytes()))).getnames()


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """An empty one, which the user's settings for pip and npm both name, and an empty cache."""
    (root := tmp_path / "registry").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PIPWISE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with hosting(root) as host:
        (tmp_path / "npmrc").write_text(
            f"; mine\nregistry = {host.base}/npm/\n{host.base[5:]}/npm/:_authToken=${{TOKEN}}\n"
        )
        for name in ("npm_config_registry", "NPM_CONFIG_REGISTRY"):
            monkeypatch.delenv(name, raising=False)
        settings = {
            "NPM_CONFIG_USERCONFIG": tmp_path / "npmrc",
            "TOKEN": "s3",
            "PIP_NO_INDEX": 1,
            "PIP_FIND_LINKS": root,
        }
        for name, value in settings.items():
            monkeypatch.setenv(name, str(value))
        yield host


def stock(root, pinned):
    (tarballs := root / "npm" / "pyodide" / "-").mkdir(parents=True)
    for pin, content in pinned.items():
        ((tarballs if pin == RUNTIME else root) / pin.file).write_bytes(content)
    return tarballs / RUNTIME.file


def test_files_come_by_the_users_settings_once_and_a_spoilt_one_again(pinned, registry, monkeypatch):
    stock(registry.root, pinned)
    tokens, serve = [], Handler.do_GET
    monkeypatch.setattr(Handler, "do_GET", lambda self: (tokens.append(self.headers["Authorization"]), serve(self)))
    assert downloads.pinned_files(print) == downloads.pinned_files(print) == pinned
    assert tokens == ["Bearer s3"]
    (downloads.cache_folder() / RUNTIME.file).write_bytes(b"spoilt")
    assert downloads.pinned_files(print) == pinned
    assert len(tokens) == 2


def test_with_no_network_and_no_cache_it_names_what_is_missing(registry, tmp_path, capsys):
    registry.stop()
    with pytest.raises(SystemExit) as stop:
        main(["site", "out"])
    told = capsys.readouterr().err
    assert stop.value.code == 2
    assert all(pin.file in told for pin in (RUNTIME, *WHEELS.values()))
    assert str(tmp_path / "cache" / "site") in told
    assert not (tmp_path / "out").exists()


def test_a_file_with_another_hash_is_refused_and_not_kept(pinned, registry):
    stock(registry.root, {RUNTIME: pinned[RUNTIME] + b"\0"})
    with pytest.raises(PipwiseError, match="is not the one that Pipwise expects"):
        downloads.pinned_files(print)
    assert not (downloads.cache_folder() / RUNTIME.file).exists()


def test_the_site_is_small_and_holds_the_users_files_and_no_path(built):
    folder = built / "my" / "site"
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 25_000_000
    assert names_in(next(folder.glob("engine/rules-*"))) == ["rules/locks.py", "rules/site_tools.py"]
    assert not [path for path in files if str(built.parent).encode() in path.read_bytes()]


def test_building_again_replaces_only_what_it_wrote(built, tmp_path, capsys):
    shutil.copytree(built / "my" / "site", folder := tmp_path / "site")
    (folder / "engine" / "mine.txt").write_text("mine")
    (tmp_path / "door.py").write_text(DOOR + "\ndef unused():\n    import pandas\n", "utf-8")
    with pytest.raises(SystemExit) as stop:
        main(["site", str(folder), str(tmp_path / "door.py"), "--json"])
    made = json.loads(capsys.readouterr().out)
    assert (stop.value.code, made["rules"]) == (0, ["door.py:door"])
    assert "door.py imports pandas, which the site does not have" in made["notes"][0]
    assert [names_in(pack) for pack in folder.glob("engine/rules-*")] == [["rules/door.py"]]
    assert len(list(folder.glob("page-*"))) == 1
    assert (folder / "engine" / "mine.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("folder", "files", "message"),
    [
        ("theirs", [], "has a file index.html that is not from a Pipwise site"),
        ("door.py", [], "is no folder"),
        ("out", ["missing.py"], "there is no file missing.py"),
        ("out", ["theirs"], "theirs is a folder"),
        ("out", ["door.py", "theirs/door.py"], "two different files are called door.py"),
        ("out", ["broken.py"], "rule_absent"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_fetched_or_written(tmp_path, monkeypatch, folder, files, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("pipwise.sites.pages.pinned_files", pytest.fail)
    (tmp_path / "theirs").mkdir()
    texts = {"theirs/index.html": "mine", "door.py": DOOR, "theirs/door.py": DOOR, "broken.py": "import rule_absent"}
    for name, text in texts.items():
        (tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(PipwiseError, match=message):
        site(folder, files)
    assert {path.relative_to(tmp_path).as_posix(): path.read_text("utf-8") for path in tmp_path.rglob("*.*")} == texts


def test_a_large_rule_of_the_users_is_solved_for_the_site(quick_builds, tmp_path, monkeypatch):
    monkeypatch.setattr(stored_answers, "_QUICK_STATES", 1)
    (tmp_path / "door.py").write_text(DOOR, "utf-8")
    site(tmp_path / "out", tmp_path / "door.py")
    contents = next(tmp_path.glob("out/page-*/contents.js")).read_text()
    answers = json.loads(contents.removeprefix("export default ").rstrip(";\n"))["answers"]
    assert "It opens 33.33% of the time" in answers["door.py:door"]


@pytest.mark.parametrize("name", [each["name"] for each in list_rules()])
def test_the_text_that_is_shown_for_a_game_runs_as_it_stands(name, tmp_path):
    (tmp_path / "copy.py").write_text(own_extract(load(name)), "utf-8")
    copy = load(f"{tmp_path / 'copy.py'}:{name.partition('.')[2]}")
    assert list(copy.parameters) == list(load(name).parameters)
    if name not in ("dune.bluff", "energy.day", "energy.party", "slay.party"):
        assert solve(copy).score == solve(name).score
