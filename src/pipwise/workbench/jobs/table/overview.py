"""A campaign as it stands: its sheets, what was broken off, and its log. Nothing here writes."""

from typing import Any, NamedTuple

from pipwise.campaigns.cast import Cast
from pipwise.campaigns.descriptions import Marks, marks
from pipwise.campaigns.exchange import export_text
from pipwise.campaigns.games import Game
from pipwise.campaigns.present import Present
from pipwise.campaigns.records import Entry, Record, Unfinished
from pipwise.campaigns.text import change_lines, field_mark, local_time, log_markdown, rulings_of, value_text
from pipwise.campaigns.titles import name_in_words
from pipwise.campaigns.turn import mark_of
from pipwise.errors import PipwiseError
from pipwise.workbench.jobs.faces import Line, logged_line
from pipwise.workbench.jobs.table.campaign_file import Place, open_campaign
from pipwise.workbench.worker import Work

PAGE = 10
_LONGEST_ENTRY = 200


class Field(NamedTuple):
    name: str
    text: str | None
    """None for a secret that has not been asked for."""
    mark: str
    items: tuple[str, ...] = ()
    """Where it is a list of names, each of them."""


class Card(NamedTuple):
    """One sheet."""

    title: str
    actor: str
    """What the campaign knows it by."""
    game: str
    role: str
    fields: list[Field]
    actions: dict[str, str] | None
    """Each with what it does. None if the game is not at hand."""


class Logged(NamedTuple):
    number: int
    time: str
    title: str
    lines: list[Line]
    sides: tuple[str, ...]


class Look(NamedTuple):
    cards: list[Card]
    rulings: dict[str, list[Field]]
    """By game. The mark says where one is not at its default."""
    games: list[str]
    """Those that a new sheet can be of: the campaign's own first."""
    missing: list[str]
    """The campaign's games that are not at hand."""
    unfinished: list[Unfinished]
    log: list[Logged]
    """A page, the latest first."""
    length: int
    last: Logged | None
    has_secrets: bool
    warning: str
    fought: list[str]
    """The games that have a character and a foe here, and can give a party's odds."""
    at_checkpoints: list[str]
    """The keys of the unfinished actions that let others come between."""
    marks: dict[str, int]
    """By key, how far each unfinished action has come."""


def look(work: Work, place: Place, secrets: bool, up_to: int | None) -> Look:
    """The page of the log ends with entry `up_to`, or else with the latest."""
    campaign = open_campaign(work, place)
    shelf = campaign.shelf
    with campaign.store.reading() as book:
        present = Present(shelf, book)
        cast, unfinished, length = present.shown(), book.unfinished(), book.length()
        page, last = book.entries(PAGE, up_to), book.entries(1)
    games = {game.name: game for game in shelf.each([*cast.games(), *shelf.given, *shelf.names()])}
    marked = marks(cast, shelf)
    shared = {record.game: record for record in cast.records.values() if record.role == "shared"}
    for name in dict.fromkeys(record.game for record in cast.sheets()):
        if name in games and "shared" in games[name].kinds:
            shared[name] = cast.shared(games[name])
    records = [*sorted(cast.sheets(), key=lambda record: record.role), *shared.values()]
    roles = {(record.game, record.role) for record in records}
    try:
        campaign.store.check_writable()
        warning = ""
    except PipwiseError as error:
        warning = f"{error.message}. You can look at it, but not change it."
    return Look(
        [_card(cast, record, games.get(record.game), marked.get(record.game), secrets) for record in records],
        {name: rows for name in cast.games() if (rows := _rulings(cast.rulings(name), marked.get(name)))},
        list(games),
        [name for name in cast.games() if name not in games],
        [each._replace(settings={}, answers=[], sealed="", seating=present.seating_of(each)) for each in unfinished],
        [_logged(entry) for entry in reversed(page)],
        length,
        _logged(last[0]) if last else None,
        any(record.secret for record in records),
        warning,
        [name for name, game in games.items() if game.encounter and {(name, "character"), (name, "foe")} <= roles],
        present.at_checkpoints,
        {each.key: mark_of(each) for each in unfinished},
    )


def _field(name: str, value: Any, mark: str) -> Field:
    is_names = isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)
    return Field(name, value_text(value), mark, tuple(value) if is_names else ())


def _card(cast: Cast, record: Record, game: Game | None, marked: Marks | None, secrets: bool) -> Card:
    shown = record.shown(secrets)
    fields = [
        _field(name, value, "secret" if name in record.secret else field_mark(record, name, marked))
        for name, value in shown.items()
    ]
    fields += [Field(name, None, "") for name in record.secret if name not in shown]
    actions = None
    if game and (record.is_named or "shared" in game.kinds):
        own = (action for action in game.actions(record.role).values() if action.role == record.role)
        actions = {action.name: " ".join(action.text.split()) for action in own}
    actor = record.name if record.is_named or cast.find(record.game) else record.game
    return Card(record.name, actor, record.game, record.role, fields, actions)


def _rulings(record: Record, marked: Marks | None) -> list[Field]:
    return [
        Field(name, now, f"by default {usual}" * (usual is not None)) for name, now, usual in rulings_of(record, marked)
    ]


def _logged(entry: Entry) -> Logged:
    two_sided = any(step.side for step in entry.steps)
    lines = [logged_line(kind, text, side if two_sided else None) for kind, text, side in entry.steps[:_LONGEST_ENTRY]]
    if len(entry.steps) > _LONGEST_ENTRY:
        lines.append(Line("score", f"The Markdown log has all {len(entry.steps):,} steps."))
    lines += [Line("change", text) for text in change_words(entry)]
    return Logged(entry.number, local_time(entry), entry.title, lines, entry.sides)


def change_words(entry: Entry) -> list[str]:
    return change_lines(entry.changes, "\N{RIGHTWARDS ARROW}", name_in_words)


def written_out(work: Work, file: str, markdown: bool) -> str:
    """The log as Markdown, or the whole campaign as JSON."""
    campaign = open_campaign(work, Place(file))
    return log_markdown(file, campaign.log()) if markdown else export_text(campaign.export())
