"""`pipwise table FILE add`, `set`, `remove` and `undo`"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from pipwise.cli.console import Console, at_keyboard
from pipwise.cli.options import json_flag
from pipwise.cli.table.campaign_file import game_flag, read_changes, report, settings_argument, table_verb
from pipwise.errors import PipwiseError

if TYPE_CHECKING:
    from pipwise.campaigns.open_campaign import OpenCampaign


@table_verb("add", "Add a character or a foe.", creates=True)
@click.argument("name")
@click.argument("game")
@settings_argument
@click.option("--foe", is_flag=True, help="Add a foe, and not a character.")
@click.option("--guided", is_flag=True, help="Ask for each field. At a terminal, that is so when none is given.")
@game_flag
@json_flag
def add_command(
    console: Console,
    campaign: "OpenCampaign",
    *,
    name: str,
    game: str,
    settings: Sequence[str],
    foe: bool,
    guided: bool,
    as_json: bool,
) -> None:
    """Add NAME, with a sheet of GAME: slay, energy, iron, mythos, mythic, dune, or a .py file of your own.

    \b
      pipwise table camp.pip add Ada slay --guided
      pipwise table camp.pip add Grik slay --foe kind=goblin
      pipwise table camp.pip add Ogre energy --foe stats=3,1,2,5 wounds=2
    """
    from pipwise.campaigns.cast import Cast
    from pipwise.campaigns.descriptions import marks
    from pipwise.campaigns.games import fields_of_sheet
    from pipwise.campaigns.order_words import parameter_for
    from pipwise.campaigns.text import sheet_lines, step_lines
    from pipwise.cli.table.guide import ask_for_sheet
    from pipwise.language.values import Typed

    values, played = read_changes([each for each in settings if "=" in each]), campaign.shelf.typed(game)
    fields = list(fields_of_sheet(played.kind("foe" if foe else "character")).values())
    for word in (each for each in settings if "=" not in each):
        values[parameter_for(word, fields, {}, values)] = Typed(word)
    if guided or (not values and at_keyboard() and console.out.isatty()):
        campaign.store.check_writable()
        stream = console.err if as_json else console.out
        values = ask_for_sheet(console, stream, campaign.cast(), played, name, values, foe=foe)
    entry = campaign.add(name, played.name, values, foe=foe)
    if as_json:
        report(console, entry, as_json)
    else:
        record = next(change.record for change in entry.changes if change.before is None)
        marked = marks(Cast({record.id: record}), campaign.shelf).get(record.game)
        console.show("\n".join([*sheet_lines(record, marks=marked), *step_lines(entry)]), titled=True)


@table_verb("set", "Change a sheet by hand, or the campaign's rulings.", creates=True)
@click.argument("words", nargs=-1, required=True, metavar="[NAME] FIELD=VALUE...")
@game_flag
@json_flag
def set_command(console: Console, campaign: "OpenCampaign", words: Sequence[str], as_json: bool) -> None:
    """Set fields of the sheet NAME, or with no name the rulings. += and -= change a number, a list or a mapping.

    \b
      pipwise table camp.pip set Ada health=7 wealth+=2 conditions-=slowed
      pipwise table camp.pip set bank_on_hit=no
    """
    name = words[0] if "=" not in words[0] or campaign.cast().find(words[0]) else None
    if not (values := read_changes(words[name is not None :])):
        raise PipwiseError(f"there is nothing to set for {name}", "Add what to change, as in health=8.")
    if name is None or (name.lower() in ("ruling", "rulings") and not campaign.cast().find(name)):
        entry = campaign.set_rulings(values)
    elif not campaign.cast().find(name) and _are_rulings(campaign, name, values):
        entry = campaign.set_rulings({f"{name}.{ruling}": value for ruling, value in values.items()})
    else:
        campaign.store.require()
        entry = campaign.set(name, values)
    report(console, entry, as_json)


def _are_rulings(campaign: "OpenCampaign", game: str, values: dict[str, str]) -> bool:
    """After a game's name stand its rulings, or fields of its shared sheet."""
    found = campaign.shelf.each([game])
    return bool(found) and (
        "shared" not in found[0].kinds or any(n.replace("-", "_") in found[0].rulings for n in values)
    )


@table_verb("remove", "Take a sheet out of the campaign.")
@click.argument("name")
@game_flag
@json_flag
def remove_command(console: Console, campaign: "OpenCampaign", name: str, as_json: bool) -> None:
    """Take NAME out of the campaign. The log keeps what they did, and undo brings them back."""
    report(console, campaign.remove(name), as_json)


@table_verb("undo", "Take back the last thing that was done.")
@json_flag
def undo_command(console: Console, campaign: "OpenCampaign", as_json: bool) -> None:
    """Take back the last entry of the log. If an action was broken off since, forget that instead."""
    from pipwise.campaigns.text import change_lines, taken_back
    from pipwise.render.layout import one_line

    entry = campaign.undo()
    if as_json:
        report(console, entry, as_json)
    else:
        console.show("\n".join([one_line(f"Taken back: {entry.title}"), *change_lines(taken_back(entry))]))
