"""Start: a box for notation, and the gallery."""

from functools import partial

from pipwise.workbench.jobs.gallery import Gallery, Tile, gallery
from pipwise.workbench.parts.basics import box, button, field, link, text
from pipwise.workbench.parts.guide import guide
from pipwise.workbench.parts.pane import Pane
from pipwise.workbench.visit import Visit

_TO_TRY = ("3d6", "4d6kh3", "2d20kh1+5 >= 15", "8d10>=8", "3d6!", "2d6 vs 1d12")


def show(visit: Visit) -> None:
    with box("hero"):
        text("What are the odds?", "", "h1")
        text("Type some dice, or pick a rule in which players make choices. Pipwise finds the best play.", "soft")
        with box("ask"):
            dice = field("Dice", placeholder="4d6kh3").props("autofocus", remove="dense")

            def solve() -> None:
                visit.pick((dice.value or "").strip() or "4d6kh3")

            dice.on("keydown.enter", solve)
            button("Show the odds", solve, primary=True)
        with box("line"):
            text("Or try", "soft", "span")
            for notation in _TO_TRY:
                button(notation, partial(visit.pick, notation)).classes("chip")
    Pane(visit).ask(partial(_show_gallery, visit), gallery)


def _show_gallery(visit: Visit, found: Gallery) -> None:
    for title, tiles in (("Your files", found.own), ("The games", found.games), ("Examples", found.examples)):
        if tiles:
            text(title, "", "h2")
            with box("tiles"):
                for tile in tiles:
                    _show_tile(visit, tile, tiles is found.own)
        if tiles is found.games:
            guide(visit, f"What you can ask of any rule, shown here for {visit.topic.rule}")


def _show_tile(visit: Visit, tile: Tile, is_own: bool) -> None:
    with box("card tile", "section"):
        text(tile.title, "", "h3")
        text(tile.text or next(iter(tile.rules.values()), ""), "soft")
        with box("line"):
            for rule, about in tile.rules.items():
                made = button(
                    rule[len(tile.source) + 1 :].replace("_", " "), partial(visit.pick, rule), icon="bar_chart"
                )
                made.props.update({"title": about, "data-rule": rule})
            query = {"file" if is_own else "copy": tile.source}
            link(visit, "Edit" if is_own else "Copy", "write", lambda: query).classes("aside")
