"""`pipwise compare`"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pipwise.cli.console import Console
from pipwise.cli.options import (
    AMOUNT,
    Command,
    all_limit_flags,
    dialect_flag,
    goal_flag,
    json_flag,
    policy_flag,
    read_settings,
    seed_flag,
    tolerance_flag,
    with_side,
)
from pipwise.cli.plot import plot_flag, save_plot
from pipwise.errors import PipwiseError
from pipwise.limits import Limits

if TYPE_CHECKING:
    from pipwise.comparisons.entries import Draft

_VS = r"(?i:vs\.?|versus)"
_SETTING = re.compile(r"[^\W\d][\w-]*=.*", re.DOTALL)
_SECONDS = "The time for each step on a version: to solve it, or else to learn good play.  [default: 30]"


@click.command("compare", cls=Command, short_help="Set versions of a rule side by side, and see what changes.")
@click.argument("words", nargs=-1, required=True, metavar="TARGET [NAME=VALUE]... vs [TARGET] [NAME=VALUE]...")
@goal_flag
@policy_flag
@tolerance_flag
@click.option("-n", type=AMOUNT, help="Play each version so many times with the same dice, instead of solving it.")
@seed_flag
@click.option("--seconds", type=AMOUNT, help=_SECONDS)
@click.option("--plays", type=AMOUNT, help="Learn good play from so many plays instead, so that a seed repeats it.")
@click.option("--all", "every_row", is_flag=True, help="Show every row of a long table.")
@json_flag
@plot_flag
@dialect_flag
@all_limit_flags
@click.pass_obj
def compare_command(
    console: Console,
    words: Sequence[str],
    goal: str | None,
    policy: Sequence[str],
    tolerance: float | None,
    n: int | None,
    seed: int | None,
    seconds: float | None,
    plays: int | None,
    every_row: bool,
    as_json: bool,
    plot: Path | None,
    dialect: str | None,
    limits: Limits,
) -> None:
    """Show the score, outcomes and pace of two or more versions, and where best play changes from the first.

    A version is a rule, a file or dice notation, with its settings. One that gives only settings is the version before
    it that names a rule, with those changes. Flags hold for all, and policy=NAME among the settings for that one alone.

    \b
      pipwise compare slay.fight vs bank_on_hit=false
      pipwise compare slay.fight vs health=13 vs defence=6
      pipwise compare old.py vs new.py
      pipwise compare 2d6 vs 1d12
    """
    from pipwise.api.good_play import Schooling
    from pipwise.comparisons.blocks import blocks_text
    from pipwise.comparisons.comparison import effort_of, lineup_blocks, lineup_of
    from pipwise.comparisons.data import lineup_data
    from pipwise.comparisons.entries import entries_of

    effort = effort_of(n, seed, Schooling(seconds, plays), limits, console.progress)
    entries = entries_of(_drafts(words, dialect), goal, list(map(with_side, policy)), tolerance)
    lineup = lineup_of(entries, effort)
    if as_json:
        console.show_json(lineup_data(lineup, every_row))
    else:
        console.show(blocks_text(lineup_blocks(lineup, every_row), console.page), titled=True)
    console.note(*lineup.notes)
    if plot:
        from pipwise.comparisons.charts import comparison_chart

        save_plot(console, comparison_chart(lineup), plot)


def _drafts(words: Sequence[str], dialect: str | None) -> "list[Draft]":
    from pipwise.api.loader import NotationRule, is_notation
    from pipwise.render.commands import typed_command

    runs: list[list[str]] = [[]]
    for word in words:
        for part in re.split(rf"\s+({_VS})\s+", word) if is_notation(word) and not _is_setting(word) else [word]:
            if re.fullmatch(_VS, part.strip()):
                runs.append([])
            else:
                runs[-1].append(part)
    if not all(runs):
        raise PipwiseError("vs needs a version on each side", "Write it as in: pipwise compare old.py vs new.py")
    drafts = [draft for run in runs for draft in _in_run(run, dialect)]
    if len(drafts) == 1:
        target, *settings = words
        command = typed_command(["compare", target, "vs", *settings]) if drafts[0].params and drafts[0].target else ""
        hint = f"To set these settings against the defaults, write: {command}"
        other = "Put vs and another version after it: a rule, some dice, or settings such as health=12."
        raise PipwiseError("there is no other version to compare with", hint if command else other)
    if dialect and not any(isinstance(draft.target, NotationRule) for draft in drafts):
        raise PipwiseError("--dialect is for dice notation, and not for a rule")
    if drafts[0].params and runs[1:] and re.fullmatch(r"[-+\d.]+", bare := runs[1][0].strip()):
        raise PipwiseError(f"{bare} is not a version", f"Did you mean vs {list(drafts[0].params)[-1]}={bare}?")
    return drafts


def _is_setting(word: str) -> bool:
    """Notation may have an equals sign too, as in d6=6."""
    return bool(_SETTING.fullmatch(word)) and not re.match(r"[dD](\d+|[fF%])\w*=", word)


def _in_run(words: list[str], dialect: str | None) -> "list[Draft]":
    """The versions between one vs and the next. A rule begins a new one even without that word."""
    from pipwise.api.expressions import expressions
    from pipwise.api.loader import NotationRule, file_and_name, is_notation
    from pipwise.comparisons.entries import Draft
    from pipwise.dice.notation.reader import read

    if is_notation(words[0]) and not _is_setting(words[0]):
        return [Draft(NotationRule(read(text, dialect)), {}) for text in expressions(words, dialect)]
    versions: list[tuple[str | None, list[str]]] = [(None, [])] if _is_setting(words[0]) else []
    for word in words:
        names_a_rule = file_and_name(word) or re.fullmatch(r"[A-Za-z]\w*\.[A-Za-z]\w*", word)
        if not versions or (names_a_rule and not _is_setting(word)):
            versions.append((word, []))
        else:
            versions[-1][1].append(word)
    return [Draft(target, read_settings(settings)) for target, settings in versions]
