"""`pipwise site`"""

import click

from pipwise.cli.console import Console
from pipwise.cli.options import Command, json_flag


@click.command("site", cls=Command, short_help="Write a website that runs Pipwise in the visitor's browser.")
@click.argument("folder")
@click.argument("files", nargs=-1, metavar="[FILE]...")
@json_flag
@click.pass_obj
def site_command(console: Console, folder: str, files: tuple[str, ...], as_json: bool) -> None:
    """Write a static site into FOLDER, with the rules of each FILE beside the built-in ones.

    Any plain file server can host it, and its visitors install nothing. The first time, about 20 MB are fetched through
    your settings for pip and npm. Each FILE is published as it is.

    \b
      pipwise site my_site
      pipwise site my_site heist.py duel.py
    """
    from pipwise.render.commands import quoted
    from pipwise.render.layout import one_line
    from pipwise.sites.site import site

    made = site(folder, files, progress=console.note)
    if as_json:
        console.show_json({"folder": str(made.folder), "rules": made.rules, "size": made.size, "notes": made.notes})
    else:
        console.show(one_line(f"The site is in {made.folder} ({made.size / 1e6:.0f} MB). To try it, run:"))
        console.show(one_line(f"  python -m http.server --bind 127.0.0.1 --directory {quoted(str(made.folder))}"))
        console.show("Then open http://127.0.0.1:8000 in a browser.")
    console.note(*made.notes)
