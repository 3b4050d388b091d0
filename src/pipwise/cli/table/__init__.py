"""`pipwise table`"""

import click

from pipwise.cli.table.actions import actions_command, do_command, resume_command
from pipwise.cli.table.edits import add_command, remove_command, set_command, undo_command
from pipwise.cli.table.encounters import even_command, odds_command
from pipwise.cli.table.records import export_command, import_command, log_command, show_command
from pipwise.errors import PipwiseError, suggest


class _TableCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """FILE alone is shown. Help needs no file. --json may stand before the command."""
        if "--json" in args[:2] and args[2:] and args[2] in self.commands:
            args = [*(word for word in args[:3] if word != "--json"), "--json", *args[3:]]
        if args and args[0] in self.commands and not (args[1:] and args[1] in self.commands):
            if not set(args) & set(ctx.help_option_names):
                raise PipwiseError("the campaign's file comes first", f"Write: pipwise table camp.pip {args[0]} ...")
            args = ["FILE", *args]
        if args and not args[0].startswith("-") and (len(args) == 1 or args[1] in ("--json", "--secrets")):
            args = [args[0], "show", *args[1:]]
        if args[1:2] and args[1] in ctx.help_option_names:
            args = args[1:]
        return super().parse_args(ctx, args)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in self.commands:
            raise PipwiseError(f"table has no command {cmd_name}", suggest(cmd_name, self.commands, "commands"))
        return self.commands[cmd_name]


@click.group(
    "table",
    cls=_TableCommands,
    short_help="Keep a campaign: sheets, actions and a log, in one file.",
    commands=[
        add_command,
        do_command,
        resume_command,
        actions_command,
        odds_command,
        even_command,
        show_command,
        set_command,
        remove_command,
        undo_command,
        log_command,
        export_command,
        import_command,
    ],
)
@click.argument("file")
def table_command(file: str) -> None:
    """Keep the campaign in FILE: its sheets, its rulings and its log. Everything is saved as it happens.

    \b
      pipwise table camp.pip add Ada energy stats=5,2,3,6
      pipwise table camp.pip add Ogre energy --foe stats=3,1,2,5 wounds=2
      pipwise table camp.pip do Ada clash --against Ogre --advise
      pipwise table camp.pip do Ada rest
      pipwise table camp.pip show
    """
