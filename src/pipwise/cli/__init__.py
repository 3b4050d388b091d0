"""The `pipwise` command: parse, call, show. A command imports its work when it runs, so that `--help` is quick."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

import click

from pipwise.cli.catalogue import list_command
from pipwise.cli.compare import compare_command
from pipwise.cli.console import Console
from pipwise.cli.estimate import estimate_command
from pipwise.cli.odds import odds_command
from pipwise.cli.pace import pace_command
from pipwise.cli.play import play_command
from pipwise.cli.report import report_command
from pipwise.cli.review import review_command
from pipwise.cli.roll import roll_command
from pipwise.cli.serve import serve_command
from pipwise.cli.simulate import simulate_command
from pipwise.cli.site import site_command
from pipwise.cli.strategy import strategy_command
from pipwise.cli.sweep import sweep_command
from pipwise.cli.table import table_command
from pipwise.cli.tune import tune_command
from pipwise.cli.worth import worth_command
from pipwise.errors import LimitError, PipwiseError, suggest

USERS_ERROR, PAST_LIMIT, INTERRUPTED = 2, 3, 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name in self.commands:
            return self.commands[cmd_name]
        is_target = any(letter == "." or letter.isdigit() for letter in cmd_name)
        hint = f"Did you mean pipwise odds {cmd_name}?" if is_target else suggest(cmd_name, self.commands, "commands")
        raise PipwiseError(f"there is no command {cmd_name}", hint)


@click.group(
    cls=_Commands,
    commands=[
        list_command,
        odds_command,
        roll_command,
        play_command,
        simulate_command,
        estimate_command,
        strategy_command,
        review_command,
        compare_command,
        worth_command,
        pace_command,
        sweep_command,
        tune_command,
        report_command,
        table_command,
        serve_command,
        site_command,
    ],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="pipwise", prog_name="pipwise")
@click.pass_context
def commands(context: click.Context) -> None:
    """Exact odds and best play for tabletop dice rules in which players make choices.

    \b
    Try:
      pipwise list
      pipwise odds slay.fight
      pipwise odds 4d6kh3 --at-least 15
      pipwise roll 4d6kh3
      pipwise play slay.fight --advise
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run the command line, and exit."""
    try:
        status = _run(list(sys.argv[1:] if arguments is None else arguments))
    except BrokenPipeError:  # The reader has all that it wants. Python would complain when it flushes at exit.
        status = 0
        with suppress(OSError, ValueError):
            for stream in (sys.stdout, sys.stderr):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)


def _run(arguments: list[str]) -> int:
    console = Console()
    try:
        with commands.make_context("pipwise", arguments, obj=console) as context:
            commands.invoke(context)
    except click.exceptions.Exit as finished:
        return finished.exit_code
    except click.ClickException as error:
        error.show()
        return USERS_ERROR
    except PipwiseError as error:
        error.hint = console.with_command(error.hint)
        console.note(str(error))
        return PAST_LIMIT if isinstance(error, LimitError) else USERS_ERROR
    except MemoryError:
        console.note("the machine ran out of memory\nTry smaller parameters, or pipwise estimate.")
        return PAST_LIMIT
    except KeyboardInterrupt as interrupt:
        console.note(" ".join(["\nStopped.", *getattr(interrupt, "__notes__", ())]))
        return INTERRUPTED
    return 0
