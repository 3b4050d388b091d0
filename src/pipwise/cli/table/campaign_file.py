"""What the table's commands share: the campaign, the user's own games, and the report of an entry."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from pipwise.cli.console import Console
from pipwise.cli.options import Callback, Command
from pipwise.errors import PipwiseError

if TYPE_CHECKING:
    from pipwise.campaigns.records import Entry

settings_argument = click.argument("settings", nargs=-1, metavar="[NAME=VALUE]...")
game_flag = click.option(
    "--game",
    "games",
    multiple=True,
    metavar="FILE",
    envvar="PIPWISE_GAME",
    type=click.Path(),
    help="A game of your own. A campaign never runs such a file by itself.",
)


class TableCommand(Command):
    """A command whose words may be anyone's name, so that none is taken for dice."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return click.Command.parse_args(self, ctx, args)
        except click.NoSuchOption as error:
            if error.option_name.startswith("--"):
                raise
            hint = "For a name that begins with a dash, give the flags first, then --, and then the name."
            raise PipwiseError(f"there is no flag {error.option_name}", hint) from None


def table_verb(name: str, short_help: str, *, creates: bool = False) -> Callable[[Callback], click.Command]:
    """A command of the table. It gets the console and the campaign, which must exist unless it `creates` one."""

    def decorate(command: Callback) -> click.Command:
        @click.command(name, cls=TableCommand, short_help=short_help)
        @click.pass_context
        @wraps(command)
        def run(context: click.Context, /, games: Sequence[str] = (), **rest: Any) -> None:
            from pipwise.campaigns.open_campaign import OpenCampaign
            from pipwise.render.layout import one_line

            assert context.parent
            try:
                campaign = OpenCampaign(context.parent.params["file"], games=games)
                if not creates:
                    campaign.store.require()
                command(context.obj, campaign, **rest)
            except PipwiseError as error:  # What it quotes from the file must stay text.
                error.message, error.hint = one_line(error.message), "\n".join(map(one_line, error.hint.split("\n")))
                error.trail = list(map(one_line, error.trail))
                raise

        return run

    return decorate


def read_changes(settings: Sequence[str]) -> dict[str, str]:
    """`name=value`, `name+=value` and `name-=value`, with the sign kept on the name."""
    from pipwise.campaigns.order_words import unnamed
    from pipwise.language.values import Typed

    values: dict[str, str] = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not (equals and name.strip("+- ")):
            raise unnamed(setting)
        if name.strip() in values:
            raise PipwiseError(f"{name} is given twice", "For a list, put commas between the values.")
        values[name.strip()] = Typed(value)
    return values


def report(console: Console, entry: "Entry", as_json: bool) -> None:
    """Say what has been written."""
    from pipwise.campaigns.text import change_lines, entry_data, step_lines
    from pipwise.render.data import json_text

    lines = [*step_lines(entry), *(change_lines(entry.changes) or ["No change."])]
    console.show(json_text(entry_data(entry)) if as_json else "\n".join(lines))
