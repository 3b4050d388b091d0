"""Best play of a topic: as a map, as tables, and as a card."""

from dataclasses import replace
from typing import NamedTuple

from pipwise.api.question import Question
from pipwise.api.reports.headings import heading
from pipwise.errors import LimitError, PipwiseError
from pipwise.plays.chance import as_seed
from pipwise.render.figures import counted
from pipwise.render.grids import Grid
from pipwise.strategy.card_report import CardReport
from pipwise.strategy.chart_axes import frame_map
from pipwise.strategy.charts import strategy_chart
from pipwise.strategy.sampled_cards import any_card_for
from pipwise.strategy.table_report import (
    PLAYED_ALIKE,
    TWINS,
    TableWords,
    legend,
    rarer_rows,
    tables_answer,
    tables_csv,
    tables_key,
)
from pipwise.strategy.tables import ChoiceTable, Tables, tables_for, tables_of, terms_of
from pipwise.strategy.verdicts import Surveyor
from pipwise.strategy.wording.terms import Key
from pipwise.workbench.jobs.facts import facts_of
from pipwise.workbench.jobs.players import with_good_player
from pipwise.workbench.jobs.questions import question_of
from pipwise.workbench.jobs.shapes import Picture, picture
from pipwise.workbench.jobs.spreadsheets import Figures, joined_csv
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work

_FEW_ROWS, _MOST_ROWS, _MOST_TABLES = 40, 1000, 8
_FILTER = "a filter"


class Lead(NamedTuple):
    """What every part opens with."""

    heading: list[str]
    answer: list[str]
    notes: list[str]
    nothing: str = ""
    """Why there is no more to show, if there is not."""


class Looking(NamedTuple):
    """Which situations are wanted."""

    choice: str = ""
    """A side and a prompt, as in `0:Effort die`."""
    where: str = ""
    every_row: bool = False


class Map(NamedTuple):
    lead: Lead
    choices: dict[str, str]
    choice: str
    variables: dict[str, str]
    """The words for each name."""
    example: str
    """A filter that finds something."""
    axes: list[str]
    picture: Picture | None


class Sheet(NamedTuple):
    """The tables."""

    lead: Lead
    choices: dict[str, str]
    choice: str
    variables: dict[str, str]
    example: str
    tables: list[tuple[str, str, list[Grid]]]
    """Each has its title, and what all its situations share."""
    key: tuple[str, Key]
    """With its title."""
    legend: str


class Printed(NamedTuple):
    """A card."""

    lead: Lead
    choices: list[tuple[str, list[tuple[str, str, list[list[str]]]]]]
    """For each prompt its lines: the opening, the action, and the shares of a mix."""
    key: Key
    beside: list[list[str]]
    help: str
    side: int
    sides: list[int]
    """Those that a card may be asked for."""
    files: dict[str, str]
    """The card in each form, by the ending of its file."""


def _tables(work: Work, topic: Topic, looking: Looking) -> tuple[Question, Tables]:
    """A user's file may have changed, so only the tables of other rules are remembered."""
    _, where, every_row = looking
    key = topic, where, every_row
    if topic.program or work.memory.get("asked") != key:
        work.memory.clear()
        question = question_of(work, topic)
        if question.good:
            hint = "See Card for a short form of it, or set the side back to best play under Settings."
            raise PipwiseError("good play has no exact figures, and so no map or table", hint)
        tables = tables_for(question, work.limits, work.progress, where=where or None, everything=every_row)
        work.memory.update(asked=key, found=(question, tables))
    question, tables = work.memory["found"]
    if looking.choice and tables.sides and not _named(_keyed(tables)[0], looking.choice):
        tables = _with_avoided(work, question, tables, looking)
    return question, tables


def _with_avoided(work: Work, question: Question, tables: Tables, looking: Looking) -> Tables:
    """With the choice that was asked for, which best play may never come to. Else with a note that it is not there."""
    side, _, prompt = looking.choice.partition(":")
    if not looking.where and prompt and side in map(str, tables.sides):
        try:
            more = tables_for(
                question, work.limits, work.progress, choice=prompt, side=int(side), everything=looking.every_row
            )
        except LimitError:
            raise
        except PipwiseError:
            more = tables
        keyed = _keyed(more)[0]
        if key := _named(keyed, looking.choice):
            return replace(more, choices=[*tables.choices, keyed[key]])._from(more._source)
    note = f'The choice "{prompt or side}" does not come up {"with this filter" if looking.where else "here"}.'
    return replace(tables, notes=[*tables.notes, note])._from(tables._source)


def _nothing_to_choose(question: Question) -> str:
    if question.policies:
        return (
            "No choice is left to best play. Grade sets the policy beside it."
            " To see the strategy, set a side back to best play under Settings."
        )
    return "There are no choices to make here, so there is no strategy."


def _lead(question: Question, tables: Tables) -> Lead:
    nothing = "Best play never comes to such a choice." if tables.sides else _nothing_to_choose(question)
    answer = tables_answer(question, tables)
    return Lead(heading(question), answer, tables.notes, "" if tables.choices else nothing)


def _keyed(tables: Tables) -> tuple[dict[str, ChoiceTable], dict[str, str]]:
    """The choices, and their names."""
    keyed = {f"{table.side}:{table.prompt}": table for table in tables.choices}
    return keyed, {key: TableWords(table, tables, False).name for key, table in keyed.items()}


def _named(keyed: dict[str, ChoiceTable], choice: str) -> str:
    """The key of the choice, which may be named by any wording of its prompt. Empty if there is none."""
    worded = (
        key for key, table in keyed.items() for each in table.situations if f"{each.side}:{each.prompt}" == choice
    )
    return choice if choice in keyed else next(worded, "")


def _example(choices: list[ChoiceTable]) -> str:
    cells = ((table.glossary[name].head, value) for table in choices for name, value in table.row([0]).cells.items())
    return next((f"{head}={value}" for head, value in cells if "(" not in value), "")


def strategy_map(work: Work, topic: Topic, looking: Looking, axes: list[str]) -> Map:
    """A choice or a variable that is not there gives way to the one that tells most."""
    question, tables = _tables(work, topic, looking._replace(every_row=False))
    lead, (keyed, names) = _lead(question, tables), _keyed(tables)
    if not keyed:
        return Map(lead, {}, "", {}, "", [], None)
    choice = _named(keyed, looking.choice) or next(iter(keyed))
    plays = Surveyor(tables).plays(table := keyed[choice])
    axes = [name for name in dict.fromkeys(axes) if name in plays.telling]
    if not (axes or table.is_secret) and plays.telling:
        axes = frame_map(plays, ()).names
    drawn = picture(strategy_chart(tables_of(tables, table), axes, _FILTER))
    variables = {name: plays.glossary[name].head for name in plays.telling}
    return Map(lead, names, choice, variables, _example([table]), axes, drawn)


def strategy_sheet(work: Work, topic: Topic, looking: Looking) -> Sheet:
    question, tables = _tables(work, topic, looking)
    lead, (keyed, names) = _lead(question, tables), _keyed(tables)
    choice = _named(keyed, looking.choice)
    if choice:
        tables = tables_of(tables, keyed[choice])
    if (rest := len(tables.choices) - _MOST_TABLES) > 0:
        lead = lead._replace(notes=[*lead.notes, f"Not shown: {counted(rest, 'other choice')}. Pick one under Choice."])
    if tables.left_out:
        lead = lead._replace(notes=[*lead.notes, 'The rarest situations are in the CSV only with "Every row".'])
    variables = {term.name: term.head for term in terms_of(tables)}
    shown = [_table(table, tables, looking.every_row) for table in tables.choices[:_MOST_TABLES]]
    key, reading = tables_key(tables), legend(question, tables, _FILTER)
    return Sheet(lead, names, choice, variables, _example(tables.choices), shown, key, reading)


def strategy_csv(work: Work, topic: Topic, looking: Looking) -> str:
    question, tables = _tables(work, topic, looking)
    facts = facts_of(topic, question, [], tables.notes) | ({"filter": looking.where} if looking.where else {})
    keyed = _keyed(tables)[0]
    if choice := _named(keyed, looking.choice):
        tables = tables_of(tables, keyed[choice])
    return joined_csv([Figures(tables_csv(tables), facts)])


def _table(table: ChoiceTable, tables: Tables, every_row: bool) -> tuple[str, str, list[Grid]]:
    words, most = TableWords(table, tables, every_row), _MOST_ROWS if every_row else _FEW_ROWS
    more = "The CSV has them all." if every_row else '"Every row" shows more.'
    if words.is_in_full:
        grids = []
        for at in range(len(table.situations)):
            told, (heads, *lines) = words.options(row := table.row([at]))
            shown = lines[: max(most, len(row.play))]
            rest = f"... and {counted(len(lines) - len(shown), 'option')} no better. {more}"
            grids.append(Grid(told, heads, shown, "<>><", foot=rest * (len(shown) < len(lines))))
        return words.title, words.shared, grids
    rows, by_play = words.rows()
    foot = [f"{rarer_rows(rows, most)} {more}"] * (len(rows) > most)
    foot += [f'{PLAYED_ALIKE}; "Every row" parts them.'] * (
        by_play and any(len(row.members) > 1 for row in rows[:most])
    )
    foot += [TWINS] * table.has_twins
    return words.title, words.shared, [Grid("", *words.cells(rows[:most]), foot=" ".join(foot))]


def printed_card(work: Work, topic: Topic, lines: int | None, side: int | None) -> Printed:
    """A side that plays by a policy gives way to another, and so does one that the rule lacks."""
    notes: list[str] = []
    question = with_good_player(work, question_of(work, topic), as_seed(None), notes)
    free = [each for each in range(question.aim.sides or 2) if each not in question.policies]
    try:
        card = any_card_for(question, lines, side if side in free and free[1:] else None, work.limits, work.progress)
    except LimitError:
        raise
    except PipwiseError:
        if question.good or (tables := tables_for(question, work.limits, work.progress)).sides:
            raise
        return Printed(_lead(question, tables), [], [], [], "", 0, [], {})
    report = CardReport(card._source or question, card)
    has_others = bool(free[1:] and (card.is_exploited or card._has_opponent or card._others or card.side))
    nothing = "" if card.lines else report.answer[0] if has_others else _nothing_to_choose(question)
    lead = Lead([report.title, *report.settings], report.answer if card.lines else [], notes + card.notes, nothing)
    files = {"html": report.html(), "md": report.markdown()}
    return Printed(lead, report.choices, report.key, report.beside, report.help, card.side, free * has_others, files)
