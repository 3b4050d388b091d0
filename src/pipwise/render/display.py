"""What a result needs to show itself in a notebook. Nothing heavy is imported until one is shown or converted."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from pipwise.render.charts.chart import Chart
    from pipwise.render.table import Table, View


class Sourced:
    _source: Any = None
    """What the result answers, for its title. It is no field, and is left out of pickles, as it holds the rule."""

    def _from(self, source: object) -> Self:
        object.__setattr__(self, "_source", source)
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_source"}


class Displayed(Sourced):
    """Shows readably in a notebook: by default, as its text."""

    @classmethod
    def _of(cls, figures: object) -> Self:
        """The same figures, with this class's display."""
        vars(made := object.__new__(cls)).update(vars(figures))
        return made

    def _html(self) -> list[str]:
        from pipwise.render.notebook import report_html

        return report_html(str(self))

    def _picture(self) -> "Chart | None":
        return None

    def _remarks(self) -> Iterable[str]:
        return getattr(self, "notes", ())

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> Any:
        from pipwise.render.notebook import bundle

        return bundle(self._html, self._picture, self._remarks)


class Framed(Displayed):
    """Shows as a table and a chart, and converts to either."""

    def _rows(self) -> list[dict[str, Any]]:
        raise NotImplementedError

    def _chart(self) -> "Chart":
        raise NotImplementedError

    def _picture(self) -> "Chart | None":
        return self._chart()

    def to_frame(self) -> Any:
        """The figures as a pandas data frame."""
        from pipwise.render.notebook import frame

        return frame(self._rows())

    def chart(self) -> Any:
        """The picture, as an Altair chart."""
        return altair_chart(self._chart())


class FramedOutcomes(Framed):
    """Has a table of outcomes. `field` picks one field of them."""

    _chance_noun = "Chance"

    def _outcomes(self) -> "Table":
        raise NotImplementedError

    def _opening(self, table: "Table", view: "View") -> list[str]:
        """The title, the settings, the answer with its kind of figure, and what was cut off."""
        raise NotImplementedError

    def _table(self, field: str | None = None) -> "Table":
        return self._outcomes().field(None if field is None else str(field))

    def _html(self) -> list[str]:
        from pipwise.render.notebook import outcomes_html
        from pipwise.render.table import View

        table = self._table()
        return outcomes_html(self._opening(table, View()), table, getattr(self, "exact", False))

    def _chart(self, field: str | None = None, at_least: bool = False, at_most: bool = False) -> "Chart":
        from pipwise.render.table import View

        table, view = self._table(field), View(bool(at_least), bool(at_most))
        view.check(table)
        return self._chart_of(table, view)

    def _chart_of(self, table: "Table", view: "View") -> "Chart":
        """`table` is the outcomes, or one field of them."""
        from pipwise.render.charts.distributions import odds_chart

        return odds_chart(self._opening(table, view), table, view, getattr(self, "score", 0), self._chance_noun)

    def to_frame(self, field: str | None = None) -> Any:
        """A pandas data frame, with a row for each outcome and its chance in `p`. `attrs` has what is `unresolved`.

        Where each side has a score, there is a row for each side instead, unless a `field` or "outcome" is named.
        """
        from pipwise.render.notebook import frame, outcome_rows

        made = frame(outcome_rows(self._table(field), getattr(self, "exact", False)))
        made.attrs["unresolved"] = float(getattr(self, "unresolved", 0))
        return made

    def chart(self, field: str | None = None, *, at_least: bool = False, at_most: bool = False) -> Any:
        """An Altair chart of the chance of each outcome, or of that outcome or more, or of that or less."""
        return altair_chart(self._chart(field, at_least, at_most))


def table_of(answer: FramedOutcomes, field: str | None = None) -> "Table":
    return answer._table(field)


def opening_of(answer: FramedOutcomes, table: "Table", view: "View") -> list[str]:
    return answer._opening(table, view)


def chart_of(answer: FramedOutcomes, table: "Table", view: "View") -> "Chart":
    return answer._chart_of(table, view)


def altair_chart(chart: "Chart") -> Any:
    from pipwise.render.charts.objects import as_altair

    return as_altair(chart)
