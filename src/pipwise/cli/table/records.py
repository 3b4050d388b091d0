"""`pipwise table FILE show`, `log`, `export` and `import`"""

import os
import sys
from typing import TYPE_CHECKING

import click

from pipwise.cli.console import Console, at_keyboard
from pipwise.cli.options import form_of, json_flag
from pipwise.cli.table.campaign_file import game_flag, table_verb
from pipwise.errors import PipwiseError

if TYPE_CHECKING:
    from pipwise.campaigns.open_campaign import OpenCampaign

_markdown_flag = click.option("--markdown", is_flag=True, help="Give the log as Markdown.")


@table_verb("show", "Show the sheets and the rulings.")
@click.argument("name", required=False)
@click.option("--secrets", is_flag=True, help="Also show what is for the game master alone.")
@game_flag
@json_flag
def show_command(console: Console, campaign: "OpenCampaign", name: str | None, secrets: bool, as_json: bool) -> None:
    """Show every sheet as it stands, with the rulings. NAME is one sheet, or one game."""
    from pipwise.campaigns.campaign import sheet_data
    from pipwise.campaigns.cast import Cast
    from pipwise.campaigns.descriptions import marks
    from pipwise.campaigns.present import Present
    from pipwise.campaigns.text import campaign_data, campaign_text, sheet_lines
    from pipwise.render.data import json_text

    with campaign.store.reading() as book:
        cast, unfinished, entries = Present(campaign.shelf, book).shown(), book.unfinished(), book.length()
    if name is not None and not cast.find(name) and (game := cast.game_called(name)):
        cast, name = Cast({key: each for key, each in cast.records.items() if each.game == game}), None
    marked = marks(cast, campaign.shelf)
    if name is not None:
        record = cast.named(name)
        lines = sheet_lines(record, secrets, marked.get(record.game))
        console.show(json_text(sheet_data(record, secrets)) if as_json else "\n".join(lines))
    elif as_json:
        console.show_json(campaign_data(cast, unfinished, entries, secrets, marked))
    else:
        console.show(campaign_text(cast.records.values(), unfinished, secrets, marked))


@table_verb("log", "Tell what has happened, with the dice.")
@click.option("--last", type=click.IntRange(1), metavar="N", help="Tell only the last N entries.")
@_markdown_flag
@json_flag
def log_command(console: Console, campaign: "OpenCampaign", last: int | None, markdown: bool, as_json: bool) -> None:
    """Tell each entry of the log: who did what, the dice, and what changed."""
    from pipwise.campaigns.text import entry_data, log_markdown, log_text
    from pipwise.render.data import json_text

    form_of(json=as_json, markdown=markdown)
    entries = campaign.log(last)
    if markdown:
        console.show_file(log_markdown(campaign.store.name, entries))
    else:
        console.show(json_text(list(map(entry_data, entries))) if as_json else log_text(entries))


@table_verb("export", "Write the whole campaign as JSON, or its log as Markdown.")
@click.argument("to", required=False, metavar="[FILE]")
@_markdown_flag
@json_flag
def export_command(console: Console, campaign: "OpenCampaign", to: str | None, markdown: bool, as_json: bool) -> None:
    """Write the campaign, with its secrets, to FILE or to standard output. A FILE that ends in .md gets the log."""
    from pipwise.campaigns.exchange import export_text, write_export
    from pipwise.campaigns.text import log_markdown
    from pipwise.render.data import json_text

    form_of(json=as_json, markdown=markdown)
    if markdown or (not as_json and os.path.splitext(to or "")[1].lower() in (".md", ".markdown")):
        text = log_markdown(campaign.store.name, campaign.log())
    else:
        text = export_text(campaign.export())
    if to is None or to == "-":
        console.show_file(text)
    else:
        write_export(to, text)
        console.show(json_text({"file": to})) if as_json else console.note(f"Wrote {to}.")


@table_verb("import", "Fill a new campaign from an export.", creates=True)
@click.argument("export", default="-")
@json_flag
def import_command(console: Console, campaign: "OpenCampaign", export: str, as_json: bool) -> None:
    """Fill this campaign, which must be new, from the file EXPORT or from standard input."""
    from pipwise.campaigns.exchange import LARGEST_EXPORT, checked_export, parse_export
    from pipwise.render.data import json_text

    if export != "-":
        campaign.import_(export)
    elif sys.stdin is None or at_keyboard():
        raise PipwiseError("say which export to import", "Name its file, or pipe it in.")
    else:
        piped = parse_export(sys.stdin.buffer.read(LARGEST_EXPORT), "the input")
        campaign.import_(checked_export(piped, "the input"))
    with campaign.store.reading() as book:
        sheets, entries = sum(record.is_named for record in book.records().values()), book.length()
    told = f"Imported {sheets:,} sheet{'s' * (sheets != 1)} and a log of {entries:,}."
    console.show(json_text({"sheets": sheets, "entries": entries}) if as_json else told)
