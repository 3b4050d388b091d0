"""The form in which jobs hand over charts."""

from typing import NamedTuple

from pipwise.render.charts.chart import WIDTH, Chart, Spec

_PHONE = 340


class Picture(NamedTuple):
    """A chart in each look that the page may need."""

    title: str
    specs: list[list[Spec]]
    """Light and dark, each wide and narrow."""


def picture(chart: Chart) -> Picture:
    specs = [[chart.spec(dark=dark, width=width) for width in (WIDTH, _PHONE)] for dark in (False, True)]
    return Picture(chart.title, specs)
