"""A comparison as a chart: the scores, and under them the outcomes where those are numbers."""

from pipwise.comparisons.lineups import Lineup
from pipwise.comparisons.score_words import answer_lines, caution_lines, kind_lines, measure_of, score_text, title_of
from pipwise.comparisons.scores import Scored
from pipwise.render.charts.chart import Chart, Look, Spec
from pipwise.render.charts.distributions import distribution_chart
from pipwise.render.charts.parts import Bar, Part, named_bars, stacked
from pipwise.render.table import View


def comparison_chart(lineup: Lineup) -> Chart:
    names = [f"{letter}: {label}" for letter, label in zip(lineup.letters, lineup.labels, strict=True)]
    named = list(zip(names, lineup.scored, strict=True))
    kinds: dict[bool, list[tuple[str, Scored]]] = {}
    for name, each in named:
        if each.has_score:
            kinds.setdefault(each.is_chance, []).append((name, each))
    parts = [_scores(versions, is_chance) for is_chance, versions in kinds.items()]
    are_numbers = all(each.table.numbers and len(each.table.numbers) > 2 for each in lineup.scored)
    if are_numbers or not parts:
        outcomes = distribution_chart("", [], [(name, each.table) for name, each in named], View())
        parts.append(("Outcomes", Part(outcomes.lines, [], outcomes.draw)))

    def draw(look: Look) -> Spec:
        return stacked(look, parts) if parts[1:] else parts[0][1].draw(look)

    lines = [*answer_lines(lineup)] * bool(kinds) + kind_lines(lineup) + caution_lines(lineup)
    return Chart(title_of(lineup), lines, draw)


def _scores(versions: list[tuple[str, Scored]], is_chance: bool) -> tuple[str, Part]:
    """With several sides, the versions of each seat stand together."""
    seats = max(len(each.scores) for _, each in versions)
    bars = [
        Bar(
            f"side {side} in " * (seats > 1) + name, each.scores[side], score_text(each, side), interval=intervals[side]
        )
        for side in range(seats)
        for name, each in versions
        if side < len(intervals := each.intervals)
    ]
    measures = {measure_of(each) for _, each in versions}
    figures = measures.pop() if len(measures) == 1 else "Chance" if is_chance else "Average score"

    def draw(look: Look) -> Spec:
        return named_bars(look, bars, "", figures, is_chance, whole=is_chance)

    return "Score", Part([], [bar.name for bar in bars], draw)
