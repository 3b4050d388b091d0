"""Charts and tables on the page."""

import json

from nicegui import ui

from pipwise.render.grids import Grid
from pipwise.workbench.jobs.shapes import Picture
from pipwise.workbench.parts.basics import button, file_name


class ChartBox(ui.element, component="chart.js"):
    """Draws a picture in the look that suits the screen. With `bare`, the title is left to the page around it."""

    def __init__(self, picture: Picture | None = None, *, bare: bool = False) -> None:
        super().__init__()
        self.props["bare"] = bare
        self._title = ""
        self.show(picture)

    def show(self, picture: Picture | None) -> None:
        self._title = picture.title if picture else ""
        self.props["specs"] = json.dumps(picture.specs) if picture else ""

    def save_buttons(self) -> list[ui.button]:
        """Buttons that download the chart as an image."""

        def saver(kind: str) -> ui.button:
            return button(kind.upper(), lambda: self.save(kind, self._title), icon="download")

        return [saver("png"), saver("svg")]

    def save(self, kind: str, name: str) -> None:
        self.run_method("save", kind, file_name(f"{name}.{kind}"))


class GridBox(ui.element, component="grid.js"):
    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.props["table"] = json.dumps(grid._asdict())
