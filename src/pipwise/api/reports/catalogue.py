"""The report of `list` as text."""

import re
from collections.abc import Sequence
from itertools import groupby

from pipwise.api.catalogue import ParameterEntry, RuleEntry
from pipwise.render.layout import INDENT, Page, paragraphs

_WIDEST_NAME = 34
_MARKS = {
    "ruling": "A ruling settles something on which the published rules are silent.",
    "placeholder": "A placeholder is a made-up number, where the published rules give none.",
}
_MORE_POLICIES = {
    "sloppy-20": "An option at random 20% of the time, and otherwise best play. Any percentage works.",
    "good": "A player that teaches itself, for a rule too large to solve. It is played, and not solved.",
}


def overview_text(entries: Sequence[RuleEntry], page: Page) -> str:
    """Several rules, each with its first paragraph, under the names of their games. One game is told in full."""
    games = [(game, list(rules)) for game, rules in groupby(entries, lambda entry: entry["game"])]
    width = max(len(entry["name"]) for entry in entries)
    blocks = []
    for game, rules in games:
        lines = _pairs([(entry["name"], entry["text"].partition("\n\n")[0]) for entry in rules], page, width)
        blocks += [*_prose(game, page), lines] if len(games) == 1 else [game.splitlines()[:1] + lines]
    name = entries[0]["name"]
    tips = [(f"pipwise list {name}", "its rules in brief, and its parameters"), (f"pipwise odds {name}", "its odds")]
    return paragraphs([*blocks, ["For one rule:", *_pairs(tips, page)]])


def rule_text(entry: RuleEntry, page: Page) -> str:
    """One rule in full."""
    parameters = entry["parameters"]
    settings = [(_setting(each), _about(each)) for each in parameters]
    marks = [line for mark, line in _MARKS.items() if any(each.get(mark) for each in parameters)]
    return paragraphs(
        [
            *_prose(entry["game"], page),
            [entry["name"]],
            *_prose(entry["text"], page, INDENT),
            ["Parameters, with their defaults:", *_pairs(settings, page)] if settings else ["It has no parameters."],
            marks,
            [
                "Policies, for --policy:",
                *_pairs(list((entry["policies"] | _MORE_POLICIES | entry["policies"]).items()), page),
            ],
        ]
    )


def _setting(parameter: ParameterEntry) -> str:
    return f"{parameter['name']}={'(must be given)' if parameter['default'] is None else parameter['default']}"


def _about(parameter: ParameterEntry) -> str:
    marks = [f"[{mark}]" for mark in _MARKS if parameter.get(mark)]
    told, takes = parameter["help"].rstrip("."), parameter["takes"]
    return " ".join([*marks, f"{told} ({takes})" if told else takes])


def _pairs(pairs: Sequence[tuple[str, str]], page: Page, width: int = 0) -> list[str]:
    width = min(_WIDEST_NAME, max(width, *(len(name) for name, _ in pairs)))
    lines = []
    for name, text in pairs:
        if len(name) > width:
            lines.append(INDENT + name)
        lines += page.wrap(text, f"{INDENT}{name if len(name) <= width else '':<{width}}  ")
    return [line for line in lines if line]


def _prose(text: str, page: Page, indent: str = "") -> list[list[str]]:
    """A docstring's paragraphs, filled to the page. A line that starts with a label or a list mark stays apart."""
    starts = re.compile(r"\n(?=\w+: |\s*[-*] |\s*\d+\. )")
    return [
        [line for part in starts.split(block) for line in page.wrap(part, indent)]
        for block in text.split("\n\n")
        if block.strip()
    ]
