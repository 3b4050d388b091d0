"""The manual as a whole: no example goes unrun, every link leads somewhere, and the runner can fail."""

import re
from collections import Counter
from urllib.parse import unquote, urlsplit

import click
import pytest
from manual import COMMAND_FENCES, PAGES, ROOT, check_block, matches, read_fence
from markdown_it import MarkdownIt

from pipwise.cli import commands

ALL_PAGES = sorted(page for pattern in PAGES for page in ROOT.glob(pattern))
OTHER_FLAGS = {"--help", "--host", "--nworkers", "--cache-clear"}  # Those of click, Dask and pytest.
every_page = pytest.mark.parametrize("page", ALL_PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links(page):
    """The file and the anchor of each link and image that stays in the project."""
    for token in tokens(page):
        for child in token.children or ():
            if child.type in ("link_open", "image"):
                link = urlsplit(child.attrs.get("href", child.attrs.get("src")))
                if not link.scheme:
                    yield (page.parent / unquote(link.path)).resolve() if link.path else page.resolve(), link.fragment


def anchors(page):
    """The anchors that GitHub makes of a page's headings."""
    parsed = tokens(page)
    headings = [parsed[at + 1].children for at, token in enumerate(parsed) if token.type == "heading_open"]
    texts = ("".join(part.content for part in heading).lower() for heading in headings)
    counts = Counter(re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in texts)
    return {f"{name}-{number}" if number else name for name, count in counts.items() for number in range(count)}


@every_page
def test_every_link_leads_somewhere(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and unquote(anchor) not in anchors(file))
    ]
    assert broken == []


@every_page
def test_every_example_is_marked_to_be_run(page):
    unmarked = []
    for token in tokens(page):
        if token.type in ("fence", "code_block"):
            language, marks = read_fence(token.info)
            is_run = "file" in marks or language in COMMAND_FENCES or token.info == "python"
            if not is_run and re.search(r"(?m)^\s*(\$ |(python -m )?pipwise |>>> |@rule)", token.content):
                unmarked.append(f"line {token.map[0] + 1}")
    assert unmarked == [], "tests/manual.py says how to mark these blocks"


def typed(page):
    """The commands in a page's blocks, and the code in its text that is a command, a flag or a quoted argument."""
    for token in tokens(page):
        language = read_fence(token.info)[0] if token.type == "fence" else None
        if language in COMMAND_FENCES:
            yield from (line for line in token.content.splitlines() if language == "sh" or line.startswith("$ "))
        spans = (child.content for child in token.children or () if child.type == "code_inline")
        yield from (span for span in spans if re.match(r"pipwise |python |pipx? |--|([\w-]+=)?'", span))


@every_page
def test_no_command_uses_single_quotes(page):
    """cmd.exe does not take them for quotes. Inside double quotes, every shell passes them on."""
    assert [line for line in typed(page) if "'" in re.sub(r'"[^"]*"', "", line)] == []


def test_the_readme_leads_to_every_page():
    listed = {file for index in ("README.md", "docs/games.md") for file, _ in links(ROOT / index)}
    assert {page.resolve() for page in ALL_PAGES if page.name != "README.md"} - listed == set()


def flags_of(command):
    own = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
    return own.union(*map(flags_of, getattr(command, "commands", {}).values()))


@every_page
def test_every_flag_in_the_text_exists(page):
    spans = (child.content for token in tokens(page) for child in token.children or () if child.type == "code_inline")
    named = {flag for span in spans for flag in re.findall(r"(?<![\w-])--[a-z-]*[a-z](?![\w-])", span)}
    assert named - flags_of(commands) - OTHER_FLAGS == set()


@pytest.mark.parametrize(
    ("shown", "fits"),
    [
        ("a\n\n  b 1.5\nc\n", True),
        ("a\n  ...\nc", True),
        ("...\n  b ...\n...\nc\n...", True),
        ("a\n\n  b 1.5", False),
        ("a\n  b 1.5\nc", False),
        ("a\n\n  b 1.\nc", False),
        ("a...c", False),
        ("...\nc\n...\na\n...", False),
        ("", False),
    ],
)
def test_only_dots_stand_for_what_is_left_out(shown, fits):
    assert matches(shown, "a\n\n  b 1.5\nc\n") == fits


@pytest.mark.parametrize(
    ("language", "source", "marks", "complaint"),
    [
        ("console", "$ pipwise odds d2\n...\nThe mean is 9.\n", {}, "-The mean is 9."),
        ("console", "pipwise odds d2\n", {}, "starts with"),
        ("console", "$ pipwise odds d2\n...\n", {"exit": "2"}, "status 0"),
        ("console", "$ pipwise odds d2\n...\n", {"exits": "2"}, "unknown marks"),
        ("sh", "pipwise odds nothing.here\npipwise odds d2\n", {"exit": "0"}, "status 2"),
        ("sh", "pipwise play slay.attack --real-dice\n", {"input": "3 4"}, "status 2"),
    ],
)
def test_a_wrong_example_fails(language, source, marks, complaint):
    assert complaint in check_block(language, source, marks)


@pytest.mark.parametrize(
    "line",
    [
        "pipwise odds 5d10>7",
        'pipwise odds "d6!"',
        'pipwise odds "d%"',
        "pipwise odds 'd6'",
        "pipwise odds d6 # a comment",
        "pipwise odds d6 | head",
        "ls",
    ],
)
def test_a_line_that_a_shell_would_read_otherwise_fails(line):
    with pytest.raises(pytest.fail.Exception):
        check_block("sh", line, {})


def test_a_command_that_is_not_run_still_needs_real_flags():
    with pytest.raises(click.NoSuchOption):
        check_block("sh", "pipwise serve --no-such-flag", {})
