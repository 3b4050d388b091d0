"""The strategy from Python: its tables, its card and the grade of a policy, each with its form in a notebook."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pipwise.api.good_play import Schooling
from pipwise.api.question import pose
from pipwise.language.aims import Goal
from pipwise.language.policies import Policies
from pipwise.language.rules import AnyRule
from pipwise.limits import Limits, Progress, limited
from pipwise.render.display import Displayed, Framed, altair_chart
from pipwise.render.layout import Page
from pipwise.strategy import cards, grades, tables
from pipwise.strategy.card_report import CardReport
from pipwise.strategy.filters import Where
from pipwise.strategy.grade_report import grade_text
from pipwise.strategy.sampled_cards import any_card_for
from pipwise.strategy.table_report import tables_text

if TYPE_CHECKING:
    from pipwise.render.charts.chart import Chart


class _Reported(Displayed):
    """Shows as the text that the command prints. One that was pickled has lost its question, and shows as it is."""

    def _report(self) -> str:
        raise NotImplementedError

    def _html(self) -> list[str]:
        from pipwise.render.notebook import report_html

        return [] if self._source is None else report_html(self._report())


class Tables(tables.Tables, _Reported, Framed):
    """What `strategy_tables` gives."""

    def _report(self) -> str:
        return tables_text(self._source.solver.question, self, False, Page())

    def _picture(self) -> "Chart | None":
        return self._chart() if self.choices and not self.left_out else None

    def _chart(self, axes: str | Sequence[str] = ()) -> "Chart":
        from pipwise.strategy.charts import strategy_chart

        return strategy_chart(self, axes)

    def chart(self, axes: str | Sequence[str] = ()) -> Any:
        """An Altair chart of the best option. `axes` names the variables to map it over."""
        return altair_chart(self._chart(axes))

    def _rows(self) -> list[dict[str, Any]]:
        rows = []
        situations = (pair for table in self.choices for pair in zip(table.labels, table.situations, strict=True))
        for count, (labels, (prompt, side, variables, visits, options)) in enumerate(situations, 1):
            for option, (_, worth, chance, best) in zip(labels, options, strict=True):
                before = {"prompt": prompt, "side": side, "situation": count}
                after = {"visits": visits, "option": option, "worth": worth, "chance": chance, "best": best}
                own = {name + " (variable)" * (name in before | after): value for name, value in variables.items()}
                rows.append(before | own | after)
        return rows


class Card(cards.Card, _Reported):
    """What `strategy_card` gives."""

    def _report(self) -> str:
        return CardReport(self._source, self).text(Page())


class Grade(grades.Grade, _Reported):
    """What `grade_policy` gives."""

    def _report(self) -> str:
        return grade_text(self._source, self, False, Page())


def strategy_tables(
    rule: AnyRule | str,
    params: Mapping[str, Any] | None = None,
    *,
    where: Where | None = None,
    choice: str | None = None,
    side: int | None = None,
    everything: bool = False,
    goal: Goal | None = None,
    policy: Policies | None = None,
    tolerance: float | None = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> Tables:
    """Best play in each situation that it reaches, as a table for each choice.

    `where` picks situations, also those that best play avoids: text such as "health=4 effort>=5", or a mapping of
    variable to value. `choice` picks prompts that hold this text. `everything` lists situations however many they are.
    With secrets, a situation holds only what its side knows, and `tolerance` is as for `solve`.
    """
    with limited(limits):
        question = pose(rule, params, goal, policy, tolerance=tolerance)
    found = tables.tables_for(question, limits, progress, where=where, choice=choice, side=side, everything=everything)
    return Tables._of(found)


def strategy_card(
    rule: AnyRule | str,
    params: Mapping[str, Any] | None = None,
    *,
    lines: int | None = None,
    side: int | None = None,
    goal: Goal | None = None,
    policy: Policies | None = None,
    seconds: float | None = None,
    plays: int | None = None,
    seed: int | None = None,
    tolerance: float | None = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> Card:
    """At most `lines` lines that tell `side` how to play, and what they score. `policy` may fix the other side.

    For a rule that is too large to solve, give the policy "good", which is learnt for so many `seconds` or from so many
    `plays`, or give a learnt player. The card is then a short form of good play, and its score is sampled from `seed`.
    """
    with limited(limits):
        question = pose(rule, params, goal, policy, Schooling(seconds, plays), tolerance=tolerance)
        return Card._of(any_card_for(question, lines, side, limits, progress, seed))


def grade_policy(
    rule: AnyRule | str,
    params: Mapping[str, Any] | None = None,
    *,
    policy: Policies,
    side: int | None = None,
    everything: bool = False,
    goal: Goal | None = None,
    tolerance: float | None = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> Grade:
    """What a policy scores beside best play, and its mistakes. Where both sides have one, `side` says whose."""
    with limited(limits):
        question = pose(rule, params, goal, policy, tolerance=tolerance)
    return Grade._of(grades.grade_for(question, side, everything, limits, progress))
