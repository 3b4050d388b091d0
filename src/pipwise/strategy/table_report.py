"""The strategy's tables as text, CSV and JSON."""

from textwrap import wrap
from typing import Any

from pipwise.api.question import Question
from pipwise.api.reports.headings import heading, manner
from pipwise.api.reports.seats import each_seat
from pipwise.render.data import csv_text, plain
from pipwise.render.figures import counted, percent, within
from pipwise.render.layout import INDENT, Page, columns, one_line, paragraphs, width_of
from pipwise.render.seats import Seats
from pipwise.strategy.tables import ANY, MOST_SITUATIONS, ChoiceTable, Row, Tables, terms_of
from pipwise.strategy.wording.terms import Glossary, Key, key_data, key_lines, key_of, key_title
from pipwise.strategy.words import (
    AFTER,
    even_words,
    mix_words,
    odds_words,
    scores,
    times,
    worth,
)

_MOST_ROWS = 30
_MOST_OPTIONS = 12
_MOST_IN_FULL = 3
_WIDEST_CELL, _NARROWEST_HEAD = 44, 12

PLAYED_ALIKE = "Situations that are played alike share a row, which gives their average worths"
TWINS = "Some rows look alike, and differ in something that the rule keeps in no variable."


def tables_answer(question: Question, tables: Tables) -> list[str]:
    """The score of best play, where there is one."""
    if question.aim.all_worthless and not tables.score and not tables.sides:
        return []
    if tables.scores:
        told = each_seat(question, Seats(tables.scores, tables.is_chance, tables.error), bool(tables.sides))
        return [f"{told} ({within(tables.error)})."]
    return [scores(question, tables.score, tables.error, tables.is_chance, manner(question, bool(tables.sides)))]


def tables_text(question: Question, tables: Tables, every_row: bool, page: Page) -> str:
    answer = tables_answer(question, tables)
    answer = page.wrap(answer[0]) if answer and tables.scores else answer
    if not tables.choices:
        nobody = "There are no choices to make, so there is no strategy. For the odds, use pipwise odds."
        return paragraphs(
            [heading(question), answer, ["There are no such situations to show." if tables.sides else nobody]]
        )
    if tables.filters:
        answer.append(one_line(f"Situations with {filters_words(tables)}:"))
    blocks = [_Table(table, tables, every_row, page).lines() for table in tables.choices]
    title, key = tables_key(tables)
    reading = page.wrap(legend(question, tables, "--where NAME=VALUE"))
    return paragraphs([heading(question), answer, *blocks, key_lines(key, page, title), reading])


def filters_words(tables: Tables) -> str:
    terms = {name: term for table in reversed(tables.choices) for name, term in table.glossary.items()}
    return Glossary(terms).conditions(tables.filters)


def tables_key(tables: Tables) -> tuple[str, Key]:
    """The title of the key, and its entries."""
    shared = (table.glossary[name] for table in tables.choices for name in table.shared if tables.filters)
    key = key_of(terms := [*terms_of(tables), *shared], with_names=True)
    return key_title(key, terms), key


def legend(question: Question, tables: Tables, filtering: str) -> str:
    """How to read the tables. `filtering` is what picks situations."""
    what = "the chance" if tables.is_chance else "the score still to come"
    what += " for the side that chooses," * bool(tables.scores)
    said = f"An option's worth is {what} if it is taken, with best play from then on."
    if hides := any(table._hides for table in tables.choices):
        said += " It is an average over all that the side cannot see."
        if len(tables.sides) > 1:
            said += " Another option may be worth as much and still be unsafe, if the other side comes to expect it."
    elif any(table.is_secret for table in tables.choices):
        others = "the others' mixes" if tables.scores else "the other side's best mix"
        said += f" For a secret pick, that is against {others}."
    if tables.scores:
        said += _among_seats(question, tables)
    elif question.aim.minimize or tables.sides != [0]:
        ways = ("lowest", "highest") if question.aim.minimize else ("highest", "lowest")
        said += " " + " ".join(f"Side {side} plays for the {ways[side]}." for side in tables.sides)
    said += ' "Per play" is how many times a situation arises in an average play.'
    if any(option.worth is None for table in tables.choices for each in table.situations for option in each.options):
        said += " A worth of ? is not known: play would never end, or would go on past the explored states."
    if tables.left_out:
        said += f" The {counted(tables.left_out, 'rarest situation')} were left out, so no rows are folded."
    if not tables.filters and all(any(each.visits for each in table.situations) for table in tables.choices):
        said += f" Only situations that best play reaches are listed; {filtering} "
        said += "picks among them." if hides else "shows any."
    return said


def _among_seats(question: Question, tables: Tables) -> str:
    said = " Each side plays for the lowest score of its own." * question.aim.minimize
    if any(any(table.kingmakers) for table in tables.choices):
        said += " A kingmaker does not care which of its best options it takes, but others do, so it is taken to pick"
        said += " evenly."
    plays = (
        (table.is_secret, [option.chance for option in each.options if option.chance])
        for table in tables.choices
        for each, is_kingmaker in zip(table.situations, table.kingmakers, strict=True)
        if not is_kingmaker
    )
    if any(len(mix if is_secret else set(mix)) > 1 for is_secret, mix in plays):
        said += " Percentages under best play are a mix: pick at random, so that the others cannot count on the pick."
    return said


class TableWords:
    """What one choice's table says, however it is laid out."""

    def __init__(self, table: ChoiceTable, tables: Tables, every_row: bool) -> None:
        self._table, self._tables, self._every_row = table, tables, every_row
        size = len(table.situations)
        whose = f", side {table.side}" * (tables.sides != [0]) + ", in secret" * table.is_secret
        self.name = one_line(f"{table.prompt}{whose}")
        self.title = f"{self.name} ({counted(size, 'situation')})"
        after = table.shared.get(AFTER) if AFTER in table._recalled else None
        self.shared = one_line(f"After {after}.") if after else ""
        if tables.filters:
            self.shared = (
                f"In {'all of these' if size > 1 else 'this one'}, {table.glossary.situation(table.shared)}."
                * bool(table.shared)
            )
        """What is worth saying of all its situations."""
        self.is_in_full = size == 1 or (size <= _MOST_IN_FULL and not table.is_narrow)
        """Whether each situation stands by itself, with a line for each option."""

    def rows(self) -> tuple[list[Row], bool]:
        """The rows, and whether they hold situations that are only played alike."""
        table = self._table
        if self._tables.left_out or len(table.situations) > MOST_SITUATIONS:
            return [table.row([at]) for at in range(len(table.situations))], False
        if self._every_row or (not table._hides and table.different() <= _MOST_ROWS):
            rows = table.rows()
            if self._every_row or len(rows) <= _MOST_ROWS:
                return rows, False
        return table.rows(by_play=True), True

    def _worth(self, row: Row, option: str) -> str:
        if option not in row.worths:
            return ""
        told = worth(row.worths[option], self._tables.is_chance)
        whole, point, decimals = told.partition(".")
        return f"{whole}.{decimals:0<4}" if (decimals if point else whole[-1]).isdigit() and "e" not in told else told

    def _play(self, row: Row) -> str:
        if row.is_kingmaker:
            return f"{even_words(row.play)} (kingmaker)"
        if len(row.play) > 1 == len(set(row.play.values())) and self._tables.scores and not self._table.is_secret:
            return even_words(row.play)
        if not row.ties or self._table.is_secret:
            return (odds_words if self._table._hides and not self._every_row else mix_words)(row.play)
        ties = row.ties[0] if len(row.ties) == 1 and self._table.is_narrow else counted(len(row.ties), "other")
        return f"{mix_words(row.play)} (tied with {ties})"

    def cells(self, rows: list[Row]) -> tuple[list[str], list[list[str]], str]:
        """The heads, the cells of each row, and the side that each column keeps to."""
        table = self._table
        names = [name for name in table.varying if any(row.cells[name] is not ANY for row in rows)]
        options = list(map(table.glossary.option, table.option_labels)) if table.is_narrow else []
        titles = [f"worth of {option}" for option in options] or ["worth"]
        cells = []
        for row in map(table.worded, rows):
            worths = [self._worth(row, option) for option in options or list(row.play)[:1]]
            cells.append([*(row.cells[name] for name in names), times(row.visits), self._play(row), *worths])
        heads = [table.glossary[name].head for name in names]
        return [*heads, "per play", "best play", *titles], cells, "<" * len(names) + "><" + ">" * len(titles)

    def options(self, row: Row) -> tuple[str, list[list[str]]]:
        """One situation, and a line for each option: those that are played, then the others from the best down."""
        row, situation = self._table.worded(row), self._table.situations[row.members[0]]
        value = next((float(each.worth) for each in situation.options if each.chance and each.worth is not None), 0.0)

        def order(option: str) -> tuple[float, float]:
            figure = row.worths[option]
            return -round(row.play.get(option, 0), 9), float("inf") if figure is None else round(abs(figure - value), 9)

        grid = [["option", "play it", "worth", ""]]
        for option in sorted(row.worths, key=order):
            chance = percent(row.play[option]) if option in row.play else ""
            tie = "as good" * (option in row.ties and not self._table.is_secret)
            grid.append([option, chance, self._worth(row, option), tie])
        often = f"Per play: {times(row.visits)}" if row.visits else "Best play never comes here"
        often += f". Side {self._table.side} is a kingmaker here" * row.is_kingmaker
        told = self._table.glossary.situation(self._table.values(row.members[0]))
        return f"When {told}. {often}." if told else f"{often}.", grid


def rarer_rows(rows: list[Row], shown: int) -> str:
    """What is left out when only the first rows are shown."""
    share = percent(sum(row.visits for row in rows[shown:]) / (sum(row.visits for row in rows) or 1))
    return f"... and {counted(len(rows) - shown, 'rarer row')}, {share} of these choices."


class _Table(TableWords):
    def __init__(self, table: ChoiceTable, tables: Tables, every_row: bool, page: Page) -> None:
        super().__init__(table, tables, every_row)
        self._page = page

    def lines(self) -> list[str]:
        table, lines = self._table, [self.title]
        if self.shared:
            lines += self._page.wrap(self.shared, INDENT)
        if self.is_in_full:
            return lines + [line for at in range(len(table.situations)) for line in self._in_full(table.row([at]))]
        rows, by_play = self.rows()
        shown = rows if self._every_row else rows[:_MOST_ROWS]
        lines += self._grid(shown)
        if len(shown) < len(rows):
            lines += self._page.wrap(f"{rarer_rows(rows, len(shown))} --all shows every row.", INDENT)
        if by_play and any(len(row.members) > 1 for row in shown):
            lines += self._page.wrap(f"{PLAYED_ALIKE}; --all parts them.", INDENT)
        if table.has_twins:
            lines += self._page.wrap(TWINS, INDENT)
        return lines

    def _grid(self, rows: list[Row]) -> list[str]:
        heads, cells, sides = self.cells(rows)
        grid, play = list[list[str]](), sides.index(">") + 1
        joints = [", " if head == AFTER else "; " if at == play else " or " for at, head in enumerate(heads)]
        for row in cells:
            parts = list(map(self._parts, row, joints))
            grid += [[each[at] if at < len(each) else "" for each in parts] for at in range(max(map(len, parts)))]
        lines = columns([heads, *grid], sides)
        return (
            lines if max(map(width_of, lines)) <= self._page.width else columns([*_folded(heads, grid), *grid], sides)
        )

    def _parts(self, cell: str, joint: str) -> list[str]:
        """A long cell as several lines."""
        joint = "), " if "), " in cell and joint not in cell else joint
        first, *others = cell.split(joint)
        parts = [first]
        for other in others:
            if len(parts[-1] + joint + other) <= _WIDEST_CELL:
                parts[-1] += joint + other
            else:
                parts[-1] += joint.rstrip()
                parts.append(other)
        return parts

    def _in_full(self, row: Row) -> list[str]:
        told, grid = self.options(row)
        shown = grid if self._every_row else grid[: 1 + max(_MOST_OPTIONS, len(row.play) + 3)]
        rest = len(grid) - len(shown)
        more = [f"{INDENT}... and {counted(rest, 'option')} no better. --all shows them."] * bool(rest)
        return [*self._page.wrap(told, INDENT), *columns(shown, "<>><"), *more]


def _folded(heads: list[str], grid: list[list[str]]) -> list[list[str]]:
    """The heads on as many lines as it takes for them to be about as narrow as their columns."""
    widths = [max(_NARROWEST_HEAD, *map(width_of, column)) for column in zip(*grid, strict=True)]
    parts = [wrap(head, width, break_long_words=False) for head, width in zip(heads, widths, strict=True)]
    height = max(map(len, parts))
    return [list(line) for line in zip(*([""] * (height - len(each)) + each for each in parts), strict=True)]


def tables_data(tables: Tables) -> dict[str, Any]:
    """What `strategy --json` gives."""
    return {
        "score": tables.score,
        **({"scores": tables.scores} if tables.scores else {}),
        "error": tables.error,
        "choices": [_choice_data(table, bool(tables.scores)) for table in tables.choices],
        "left_out": tables.left_out,
        "notes": tables.notes,
    }


def _choice_data(table: ChoiceTable, is_seated: bool) -> dict[str, Any]:
    situations = [
        {
            "prompt": situation.prompt,
            "variables": plain(situation.variables),
            **({"seen": situation.seen} if table._hides else {}),
            **({"kingmaker": is_kingmaker} if is_seated else {}),
            "visits": situation.visits,
            "options": [
                {"label": label, **plain(advice)} for label, advice in zip(labels, situation.options, strict=True)
            ],
        }
        for labels, situation, is_kingmaker in zip(table.labels, table.situations, table.kingmakers, strict=True)
    ]
    key = key_data(
        map(table.glossary.__getitem__, {name: None for each in table.situations for name in each.variables})
    )
    return {"prompt": table.prompt, "side": table.side, "secret": table.is_secret, "situations": situations, "key": key}


def tables_csv(tables: Tables) -> str:
    """A row for each option of each situation."""
    names = list(
        dict.fromkeys(name for table in tables.choices for each in table.situations for name in each.variables)
    )
    before, after = ["prompt", "side", "situation"], ["visits", "option", "worth", "chance", "best"]
    rows: list[list[Any]] = [[*before, *(name + " (variable)" * (name in before + after) for name in names), *after]]
    count = 0
    for table in tables.choices:
        for labels, (prompt, side, variables, visits, options) in zip(table.labels, table.situations, strict=True):
            count += 1
            start = [prompt, side, count, *(variables.get(name, "") for name in names), visits]
            rows += [
                [*start, option if type(option) is int else label, "" if figure is None else figure, chance, best]
                for label, (option, figure, chance, best) in zip(labels, options, strict=True)
            ]
    return csv_text(rows)
