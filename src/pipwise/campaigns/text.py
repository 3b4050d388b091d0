"""A campaign in words: its sheets and its log."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from pipwise.campaigns.campaign import sheet_data
from pipwise.campaigns.cast import Cast
from pipwise.campaigns.descriptions import Marks
from pipwise.campaigns.names import campaign_name
from pipwise.campaigns.records import Change, Entry, Record, Unfinished
from pipwise.campaigns.sheets import listed_name, stored
from pipwise.language.params import REQUIRED
from pipwise.language.values import show_value
from pipwise.plays.narration import step_text
from pipwise.plays.steps import Step
from pipwise.render.layout import INDENT, columns, one_line, paragraphs

_MARKUP = re.compile(r"[\\`*_\[\]<&|~$#]|(?<!-)>|^[-+=]|:(?=//)|(?<=www)\.|@")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


def value_text(value: Any) -> str:
    """A field as a person reads it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Mapping):
        return ", ".join(f"{_item_text(name)}: {value_text(item)}" for name, item in value.items()) or "none"
    if isinstance(value, list | tuple):
        return ", ".join(map(_item_text, value)) or "none"
    return show_value(value)


def _item_text(item: Any) -> str:
    if isinstance(item, list | dict):
        return f"({value_text(item)})"
    return listed_name(item) if isinstance(item, str) and "," in item else value_text(item)


def record_title(record: Record) -> str:
    if record.role == "rulings":
        return f"Rulings of {record.game}"
    return f"{record.name} ({record.game}{'' if record.role == 'character' else ', ' + record.role})"


def field_mark(record: Record, name: str, marks: Marks | None) -> str:
    """Whether a field is a ruling, or stands at a made-up number; else empty."""
    if not (field := marks and marks.fields.get(record.role, {}).get(name)):
        return ""
    made_up = (
        field.about.placeholder and field.default is not REQUIRED and stored(field.default) == record.fields.get(name)
    )
    return "ruling" if field.about.ruling else "placeholder" * made_up


def sheet_lines(record: Record, secrets: bool = False, marks: Marks | None = None) -> list[str]:
    def told(name: str, value: Any) -> str:
        mark = field_mark(record, name, marks)
        return value_text(value) + f"  (a {mark})" * bool(mark)

    rows = [[name, told(name, value)] for name, value in record.shown(secrets).items()]
    rows += [[name, "(secret)"] for name in record.secret if not secrets]
    return [one_line(record_title(record)), *(columns(rows, "<<") if rows else [])]


def rulings_of(record: Record, marks: Marks | None) -> Iterator[tuple[str, str, str | None]]:
    """Every ruling of a game with its value, and its default where the campaign has changed it."""
    defaults = marks.rulings if marks else {}
    for name, value in (defaults | record.fields).items():
        yield name, value_text(value), value_text(defaults[name]) if defaults.get(name, value) != value else None


def ruling_lines(record: Record, marks: Marks | None) -> list[str]:
    rows = [
        [name, now, f"(set; by default {usual})" * (usual is not None)]
        for name, now, usual in rulings_of(record, marks)
    ]
    title = one_line(f"{record_title(record)}, where the published rules are silent")
    return [title, *columns(rows, "<<<")] if rows else []


def campaign_text(
    records: Iterable[Record], unfinished: Sequence[Unfinished], secrets: bool, marks: Mapping[str, Marks] | None = None
) -> str:
    """The sheets, then what the table shares, the rulings, and what was broken off."""
    cast, marks = Cast({record.id: record for record in records}), marks or {}
    sheets = [*cast.sheets(), *(record for record in cast.records.values() if record.role == "shared")]
    blocks = [sheet_lines(record, secrets, marks.get(record.game)) for record in sheets]
    blocks += [ruling_lines(cast.rulings(game), marks.get(game)) for game in cast.games()]
    blocks.append([one_line(f"Unfinished: {each.title}") for each in unfinished])
    return paragraphs(blocks) or "The campaign has no sheets."


def campaign_data(
    cast: Cast, unfinished: Sequence[Unfinished], entries: int, secrets: bool, marks: Mapping[str, Marks] | None = None
) -> dict[str, Any]:
    """What `table show --json` gives."""
    return {
        "sheets": [sheet_data(record, secrets) for record in cast.sheets()],
        "shared": cast.by_game("shared", secrets),
        "rulings": cast.by_game("rulings", secrets),
        "default_rulings": {game: each.rulings for game, each in (marks or {}).items()},
        "unfinished": [each.title for each in unfinished],
        "entries": entries,
    }


def changed_fields(change: Change) -> dict[str, tuple[Any, Any]]:
    """Each field that differs, but for secrets, with what it was and what it is."""
    before, after = (side.shown() if side else {} for side in change)
    gained: dict[str, Any] = {name: [] for name in after if after[name] == [] and change.record.role != "rulings"}
    before = gained | before  # An empty list that the game has gained since is no news.
    names = (name for name in after | before if before.get(name) != after.get(name))
    return {name: (before.get(name), after.get(name)) for name in names}


def change_lines(changes: Iterable[Change], arrow: str = "->", called: Callable[[str], str] = str) -> list[str]:
    """A line for each sheet that has changed. `called` gives the words for a field's name."""
    lines = []
    for change in changes:
        record = change.record
        if change.after is None:
            told = ["gone" if record.is_named else "as at first"]
        elif change.before is None:
            filled = {name: now for name, now in record.shown().items() if now not in ([], {}, None)}
            told = [f"{called(name)} {value_text(now)}" for name, now in filled.items()]
        else:
            told = [f"{called(name)} {_moved(change, name, arrow)}" for name in changed_fields(change)]
            hidden = (name for name in record.secret if change.before.fields.get(name) != record.fields.get(name))
            told += [f"{called(name)} changed in secret" for name in hidden]
        if told:
            lines.append(one_line(f"{record.name or record_title(record)}: {'; '.join(told)}"))
    return lines


def _moved(change: Change, name: str, arrow: str) -> str:
    """A ruling that was not set stood at its default, and not at none."""
    sides = (side.shown() for side in change if side)
    return f" {arrow} ".join(value_text(fields[name]) if name in fields else "the default" for fields in sides)


def taken_back(entry: Entry) -> list[Change]:
    """The changes that undoing an entry makes."""
    return [Change(change.after, change.before) for change in entry.changes]


def entry_data(entry: Entry) -> dict[str, Any]:
    """An entry as `--json` gives it, which is without secrets."""
    changes = [
        {"name": change.record.name, "game": change.record.game}
        | {side: record and record.shown() for side, record in change._asdict().items()}
        for change in entry.changes
    ]
    return vars(entry) | {"steps": [step._asdict() for step in entry.steps], "changes": changes}


def step_lines(entry: Entry) -> list[str]:
    two_sided = any(step.side for step in entry.steps)
    told = (Step("say" if step.kind == "say" else "roll", step.text, None, step.side) for step in entry.steps)
    return [line for step in told for line in step_text(step, two_sided, entry.sides).splitlines()]


def local_time(entry: Entry) -> str:
    """The day and the minute of an entry, on this machine's clock."""
    try:
        return f"{datetime.fromisoformat(entry.time).astimezone():%Y-%m-%d %H:%M}"
    except (ValueError, OverflowError, OSError):
        return one_line(entry.time)


def log_text(entries: Iterable[Entry]) -> str:
    def told(entry: Entry) -> list[str]:
        lines = [*step_lines(entry), *change_lines(entry.changes)]
        return [f"{entry.number}. {one_line(entry.title)}  [{local_time(entry)}]", *(INDENT + line for line in lines)]

    return paragraphs(map(told, entries)) or "The log is empty."


def log_markdown(file: str, entries: Iterable[Entry]) -> str:
    """A heading for each day, and one for each entry. Users' text is escaped, so that it shows as it was typed."""
    blocks, day = [[f"# {_escaped(campaign_name(file))}"]], ""
    for entry in entries:
        if day != (day := local_time(entry)[:10]):
            blocks.append([f"## {_escaped(day)}"])
        blocks.append([f"### {entry.number}. {_escaped(entry.title)}"])
        steps = [f"- {_escaped(line)}" for line in step_lines(entry) if line.strip()]
        blocks.append([*steps, *(f"- **{_escaped(line)}**" for line in change_lines(entry.changes))])
    return paragraphs(blocks) + "\n"


def _escaped(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(lambda found: "\\" + found[0], one_line(text.strip())))
