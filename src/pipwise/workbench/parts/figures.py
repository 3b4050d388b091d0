"""Charts and tables on the page."""

import json

from nicegui import ui

from pipwise.render.grids import Grid
from pipwise.workbench.jobs.shapes import Picture
from pipwise.workbench.parts.basics import file_name


class ChartBox(ui.element, component="chart.js"):
    """Draws a picture in the look that suits the screen. With `bare`, the title is left to the page around it."""

    def __init__(self, picture: Picture | None = None, *, bare: bool = False) -> None:
        super().__init__()
        self.props["bare"] = bare
        self.show(picture)

    def show(self, picture: Picture | None) -> None:
        self.props["specs"] = json.dumps(picture.specs) if picture else ""

    def save(self, kind: str, name: str) -> None:
        self.run_method("save", kind, file_name(f"{name}.{kind}"))


class GridBox(ui.element, component="grid.js"):
    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.props["table"] = json.dumps(grid._asdict())
