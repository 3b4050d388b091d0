"""Best play as a picture: a map of the best option, the shares of a mix, or the worth of each option."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from string import ascii_uppercase

import numpy as np

from pipwise.api.reports.headings import goal_words, heading, measure
from pipwise.errors import PipwiseError, suggest
from pipwise.render.charts.chart import Chart, Look, Spec, caption, clean
from pipwise.render.charts.grids import Edge, Grid, heat
from pipwise.render.charts.parts import Bar, Part, legend, named_bars, short_percent, side_room, stacked
from pipwise.render.figures import counted, percent
from pipwise.strategy.chart_axes import Frame, frame_map, frame_mixes
from pipwise.strategy.table_report import filters_words, tables_answer
from pipwise.strategy.tables import ChoiceTable, Tables
from pipwise.strategy.variables import LINE, PROMPT
from pipwise.strategy.verdicts import Plays, Surveyor, Verdict
from pipwise.strategy.wording.terms import Term, entry_words, key_of, key_title, named
from pipwise.strategy.words import mix_words, worth

_MOST_CHOICES, _MOST_OPTIONS, _FEW_OPTIONS = 4, 40, 12
_MIXED, _KINGMAKER, _UNDECIDED, _RARE = "%", "=", "?", "+"
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#f0e442", "#cc79a7", "#56b4e9", "#d55e00")
_GREYS = {_RARE: "#8a8a8a", _MIXED: "#4d4d4d", _KINGMAKER: "#3b2a5c", _UNDECIDED: "#c9c9c9"}
_AXIS_ROOM = 60
_PALE = "#cfe3f2"
_UNDER_WHITE = (_COLOURS[0], _GREYS[_MIXED], _GREYS[_KINGMAKER])

_Drawn = tuple[Part, list[Term]]
"""A picture, and the variables that it speaks of."""


def strategy_chart(tables: Tables, axes: str | Sequence[str] = (), filtering: str = "--where") -> Chart:
    """A picture for each choice. `axes` names the variable across, the one down, and one with a map for each value.

    `filtering` is what picks situations.
    """
    if tables._source is None:
        raise PipwiseError("these tables are a copy, and lack the solved rule", "Make them again with strategy_tables.")
    question = tables._source.solver.question
    if not tables.choices:
        raise PipwiseError("there are no choices to draw", "For a chart of the outcomes, use pipwise odds --plot.")
    surveyor, goal = Surveyor(tables), goal_words(question)
    surveyed = [(table, surveyor.plays(table)) for table in tables.choices[: None if axes else _MOST_CHOICES]]
    terms = [term for _, plays in surveyed for term in plays.glossary.values()]
    axes = _axes_in(axes, terms) if isinstance(axes, str) else [named(name, terms, "$") for name in axes]
    if len(axes) > 3 or len(set(axes)) < len(axes):
        raise PipwiseError("a map takes up to three different variables", "Name them as in --axes health,effort.")
    drawn = _having(surveyed, axes)[:_MOST_CHOICES]
    title, *lines = heading(question)
    lines += tables_answer(question, tables)
    lines += [f"Situations with {filters_words(tables)}."] * bool(tables.filters)
    if rest := len(tables.choices) - len(drawn):
        lines.append(f"Not drawn: {counted(rest, 'other choice')}. Pick with --choice and --side.")
    figures = f"{measure(question, goal, True)} (chance)" if tables.is_chance else "Score still to come (average)"
    names = [
        table.prompt + f", side {table.side}" * (tables.sides != [0]) + ", in secret" * table.is_secret
        for table, _ in drawn
    ]
    parts = [
        _part(table, plays, axes, figures + f", side {table.side}" * bool(tables.scores), tables.is_chance, filtering)
        for table, plays in drawn
    ]
    shown = [term for _, own in parts for term in own]
    return Chart(title, lines, partial(_stacked, list(zip(names, (part for part, _ in parts), strict=True)), shown))


def _axes_in(text: str, terms: list[Term]) -> list[str]:
    """The names that are meant by some names or words, with commas or spaces between them."""
    names, found = {term.name for term in terms}, []
    for part in text.split(","):
        name = named(part.strip(), terms, "$")
        found += [name] if name in names else named(part, terms, r"\s|$").split()
    return found


def _stacked(parts: list[tuple[str, Part]], terms: list[Term], look: Look) -> Spec:
    """The pictures, with the key under them."""
    spec = stacked(look, parts)
    if key := key_of(terms, with_names=True):
        indented = look._replace(width=look.width - max(side_room(look, part.labels) for _, part in parts) - _AXIS_ROOM)
        title = caption(indented, key_title(key, terms), [entry_words(*entry) for entry in key])
        spec["vconcat"].append({"title": title, "data": {"values": []}, "mark": "text", "width": 1, "height": 1})
    return spec


def _having(surveyed: list[tuple[ChoiceTable, Plays]], axes: Sequence[str]) -> list[tuple[ChoiceTable, Plays]]:
    """The choices that have all these variables."""
    known = dict.fromkeys(name for _, plays in surveyed for name in plays.columns if name not in (LINE, PROMPT))
    if found := [(table, plays) for table, plays in surveyed if plays.columns.keys() >= set(axes)]:
        return found
    for name in axes:
        if name not in known:
            raise PipwiseError(f"no choice has a variable {name}", suggest(name, known, "variables"))
    raise PipwiseError(f"no one choice has all of {', '.join(axes)}", "Name variables from the same table.")


def _part(
    table: ChoiceTable, plays: Plays, axes: Sequence[str], figures: str, is_chance: bool, filtering: str
) -> _Drawn:
    may_mix = table.is_secret or any(verdict.is_mixed for verdict in plays.verdicts)
    if len(plays.verdicts) == len(table.situations) == 1 and not (may_mix or plays.telling or axes):
        return _worths(table, figures, is_chance), []
    offered = list(map(plays.glossary.option, table.option_labels))
    mixed = np.array([verdict.is_mixed for verdict in plays.verdicts])[plays.kinds]
    weights = plays.visits if plays.visits.any() else None
    is_plain = len(plays.telling) <= table._hides
    if may_mix and len(axes) < 2 and (np.average(mixed, weights=weights) > 0.5 or is_plain):
        frame = frame_mixes(plays, axes)
        if all(verdict.play for _, verdict in frame.plays.cells(frame.names)):
            return _mixes(frame, offered, filtering)
    return _Map(frame_map(plays, axes), offered).part(filtering)


def _worths(table: ChoiceTable, figures: str, is_chance: bool) -> Part:
    """One situation: what each option is worth."""
    row = table.worded(table.row([0]))
    value = row.worths[next(iter(row.play))] or 0

    def shortfall(option: str) -> tuple[bool, float]:
        figure = row.worths[option]
        return option not in row.play, float("inf") if figure is None else abs(figure - value)

    best = sorted(row.worths, key=shortfall)[:_MOST_OPTIONS]
    marks = dict.fromkeys(row.ties, " (as good)") | dict.fromkeys(row.play, " (best)")
    bars = [
        Bar(option, figure, worth(figure, is_chance) + marks.get(option, ""), option in marks)
        for option, figure in row.worths.items()
        if option in best
    ]
    lines = ["What each option is worth, with best play from then on."]
    lines += [f"Not drawn: {counted(rest, 'option')} no better." for rest in [len(row.worths) - len(bars)] if rest]
    return Part(lines, best, lambda look: named_bars(look, bars, "option", figures, is_chance))


def _framed(frame: Frame, filtering: str) -> list[str]:
    """What was held and cut."""
    lines, glossary = list[str](), frame.plays.glossary
    if frame.held:
        held = glossary.conditions((name, "=", value) for name, value in frame.held.items())
        lines.append(f"Only for {held}; {filtering} picks other values.")
    lines += [f"Only the likeliest values of {glossary[name].words} are drawn." for name in frame.cut]
    return lines


def _terms(frame: Frame, others: Sequence[str] = ()) -> list[Term]:
    return [frame.plays.glossary[name] for name in (*frame.names, *frame.held, *others)]


def _edge(frame: Frame, at: int) -> tuple[Edge, list[int]]:
    """One variable of the frame, and the place along it of each situation."""
    if at >= len(frame.names):
        return Edge("", [""]), [0] * len(frame.plays.kinds)
    column = frame.plays.columns[frame.names[at]]
    used, places = np.unique(column.codes, return_inverse=True)
    name, glossary = frame.names[at], frame.plays.glossary
    labels = [glossary.value(name, column.values[code]) for code in used]
    return Edge(glossary[name].head, labels, column.numeric), places.tolist()


def _mixes(frame: Frame, offered: list[str], filtering: str) -> _Drawn:
    """How often to pick each option, in one situation or along one variable."""
    across, places = _edge(frame, 0)
    mixes = {places[row]: dict(verdict.play) for row, verdict in frame.plays.cells(frame.names)}
    totals = Counter[str]()
    for mix in mixes.values():
        totals.update(mix)
    commonest = dict(totals.most_common(_MOST_OPTIONS))
    is_short = len(offered) <= _FEW_OPTIONS and not frame.names and not frame.held
    options = [option for option in dict.fromkeys([*offered, *totals]) if option in commonest or is_short]
    at_random = ", at random" * any(len(mix) > 1 for mix in mixes.values())
    lines = [
        f"How often best play picks each option{at_random}. Other play may be as good.",
        *_framed(frame, filtering),
    ]
    if any(verdict.is_kingmaker for _, verdict in frame.plays.cells(frame.names)):
        lines.append("An even pick may be a kingmaker's: the side does not care, but others do.")
    if rest := len(totals) - len(commonest):
        lines.append(f"Not drawn: {counted(rest, 'option')} picked less often.")
    elif len(options) < len(offered):
        lines.append("Options that are not picked here are left out.")
    figures = "How often to pick it"
    if not frame.names:
        bars = [Bar(option, share, percent(share)) for option in options for share in [mixes[0].get(option, 0.0)]]
        return Part(lines, options, lambda look: named_bars(look, bars, "option", figures, True)), _terms(frame)
    rows: list[Spec] = [
        {"column": at, "row": row, "figure": share, "tip": clean(f"{where}: {option} {percent(share)}")}
        for at, mix in mixes.items()
        for row, option in enumerate(options)
        for where in [f"{across.title}={across.labels[at]}"]
        if (share := mix.get(option))
    ]
    lines.append("Blank: not picked.")
    down = Edge("option", options)
    part = Part(lines, options, lambda look: heat(Grid(look, across, down, []), rows, figures, True, (0, 1)))
    return part, _terms(frame)


class _Map:
    """The best option in each cell. A cell names an option only if that is best in every situation in it."""

    def __init__(self, frame: Frame, offered: list[str]) -> None:
        self._frame, self._offered = frame, offered
        edges = [_edge(frame, at) for at in range(3)]
        if len(frame.names) == 1 and not edges[0][0].is_numeric:
            edges[:2] = edges[1], edges[0]
        self._edges = [edge for edge, _ in edges]
        self._cells = [([places[row] for _, places in edges], each) for row, each in frame.plays.cells(frame.names)]
        self._counts = Counter(each.play[0][0] for _, each in self._cells if each.best)
        self._unseen = frame.plays.others(frame.names)
        self._others = ", ".join(frame.plays.glossary[name].head for name in self._unseen)
        self._tips = [self._tip(places, verdict) for places, verdict in self._cells]

    def part(self, filtering: str) -> _Drawn:
        lines = ["The best option in each situation."]
        if self._others:
            lines = [f"An option is shown where it is best for all values of {self._others}."]
        if any(len(verdict.best) > 1 for _, verdict in self._cells):
            lines[0] += " A dot marks a tie: another option is as good."
        if len(self._cells) < np.prod([len(edge.labels) for edge in self._edges]):
            lines[0] += " Blank: no such choice was found."
        return Part(lines + _framed(self._frame, filtering), self._edges[1].labels, self._draw), _terms(
            self._frame, self._unseen
        )

    def _undecided(self) -> str:
        return f"depends on {self._others or 'something that the rule keeps in no variable'}"

    def _tip(self, places: list[int], verdict: Verdict) -> str:
        where = [f"{edge.title}={edge.labels[at]}" for edge, at in zip(self._edges, places, strict=True) if edge.title]
        told = mix_words(dict(verdict.play)) if verdict.play else "a mix that " * verdict.is_mixed + self._undecided()
        ties = [option for option in verdict.best if option != verdict.play[0][0]]
        return clean(f"{', '.join(where)}: {told}" + f" (tied with {'; '.join(ties[:_FEW_OPTIONS])})" * bool(ties))

    def _keys(self, most: int) -> dict[str, str]:
        """A letter for each of the commonest options, in the order of the rule: its initial, if they all differ."""
        commonest = dict(self._counts.most_common(most))
        options = [option for option in dict.fromkeys([*self._offered, *commonest]) if option in commonest]
        initials = [option[:1].upper() for option in options]
        are_telling = len(set(initials)) == len(options) and all(each.isalnum() for each in initials)
        return dict(zip(options, initials if are_telling else ascii_uppercase, strict=False))

    def _draw(self, look: Look) -> Spec:
        across, down, panels = self._edges
        titles = [f"{panels.title}={label}" for label in panels.labels if panels.title]
        grid = Grid(look, across, down, titles, wanted=15)
        is_spelt = all(grid.fits(f"{option}  ") and option.strip() for option in self._counts)
        keys = self._keys(len(ascii_uppercase) if grid.fits("W") and not is_spelt else len(_COLOURS))
        is_list = is_spelt and len(self._counts) > len(_COLOURS)  # Colours would add nothing to so many names.
        keys = {} if is_list else keys
        meanings = {key: option if is_spelt or key == option else f"{key}  {option}" for option, key in keys.items()}
        colours = {key: _COLOURS[at % len(_COLOURS)] for at, key in enumerate(meanings)} | _GREYS
        marks = [keys.get(each.play[0][0], _RARE) if each.best else _mark(each) for _, each in self._cells]
        special = {_RARE: "another option", _MIXED: "a mix, picked at random", _KINGMAKER: "a kingmaker's even pick"}
        special[_UNDECIDED] = self._undecided()
        meanings |= {key: f"{key}  {meaning}" for key, meaning in special.items() if key in marks}
        if is_list:
            meanings[_RARE], colours[_RARE] = "as written", _PALE
        order, rows = list(meanings), []
        spots = {tuple(places): mark for (places, _), mark in zip(self._cells, marks, strict=True)}
        for ((column, row, panel), verdict), mark, tip in zip(self._cells, marks, self._tips, strict=True):
            text = verdict.play[0][0] if is_spelt and verdict.best else mark
            if verdict.is_kingmaker:
                text = next(filter(grid.fits, ["kingmaker"]), mark)
            elif verdict.is_mixed and verdict.play:
                option, share = max(verdict.play, key=lambda pair: pair[1])
                text = next(filter(grid.fits, [f"mix: {option} ({short_percent(share, 0)})", "mix"]), mark)
            is_written = grid.fits("W") or _has_room(grid, spots, column, row, panel)
            ink = "#ffffff" if colours[mark] in _UNDER_WHITE else "#000000"
            rows.append(
                {"column": column, "row": row, "panel": panel, "kind": order.index(mark), "ink": ink, "tip": tip}
                | ({"text": clean(text)} if is_written else {})
                | ({"tied": True} if len(verdict.best) > 1 else {})
            )
        colour = {
            "field": "kind",
            "type": "nominal",
            "scale": {"domain": list(range(len(order))), "range": [colours[key] for key in order]},
            "legend": legend(look, "Best option", list(meanings.values()), grid.gutter, 18) | {"symbolType": "square"},
        }
        return grid.spec(rows, [grid.cells(colour), grid.dots(), grid.words()], upward=down.is_numeric)


def _mark(verdict: Verdict) -> str:
    """For a cell that can name no best option."""
    return _KINGMAKER if verdict.is_kingmaker else _MIXED if verdict.is_mixed else _UNDECIDED


def _has_room(grid: Grid, spots: dict[tuple[int, ...], str], column: int, row: int, panel: int) -> bool:
    """Where cells are too small for letters, one stands here and there among cells that are all alike."""
    wide, high = (int(5 // size) + 1 for size in (grid.cell_width, grid.cell_height))
    high *= grid.cell_height < 12
    if column % (5 * wide) != wide or row % (5 * high or 1) != high:
        return False
    around = [(column + x, row + y, panel) for x in range(-wide, wide + 1) for y in range(-high, high + 1)]
    return all(spots.get(spot) == spots[column, row, panel] for spot in around)
