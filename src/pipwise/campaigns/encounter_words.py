"""A party's chances in words."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from pipwise.campaigns.encounters import MOST_FOES, EvenFight, Prospect
from pipwise.campaigns.sheets import as_typed, stored
from pipwise.errors import in_a_row
from pipwise.render.figures import percent
from pipwise.render.layout import Page, columns, one_line, paragraphs

_EVEN = 0.15
"""How far from a half a chance may be in an even fight."""
_BAR = 30
_ESTIMATED = (
    "An estimate is for a fight that was too large to solve in the time. It comes from plays of a learnt player on both"
    " sides, so best play may lie outside its 95% interval. More seconds may solve it, or teach a better player."
)


class Row(NamedTuple):
    foes: int
    chance: float
    figure: str
    kind: str


class Verdict(NamedTuple):
    heading: list[str]
    answer: str
    rows: list[Row]
    notes: list[str]


def _listed(names: Sequence[str]) -> str:
    return in_a_row([name if count == 1 else f"{name} ({count})" for name, count in Counter(names).items()])


def _figure(found: Prospect) -> str:
    """An estimate is never certain."""
    if found.interval is None:
        return percent(found.chance)
    return "over 99%" if found.chance > 0.99 else "under 1%" if found.chance < 0.01 else f"about {found.chance:.0%}"


def _kind(found: Prospect) -> str:
    return "estimate, {:.1%} to {:.1%}".format(*found.interval) if found.interval else "solved"


def _wins(found: Prospect) -> str:
    how = f"good play ({_kind(found)})" if found.interval else "best play"
    return f"wins {_figure(found)} of the time with {how}"


def _heading(found: Prospect, foes: str) -> list[str]:
    settings = " ".join(f"{name}={as_typed(value)}" for name, value in found.settings.items())
    return [f"{_listed(found.party)} against {foes}, as they stand", *[f"With {settings}"] * bool(settings)]


def odds_verdict(found: Prospect) -> Verdict:
    notes = [_ESTIMATED] * bool(found.interval)
    return Verdict(_heading(found, _listed(found.foes)), f"The party {_wins(found)}.", [], notes)


def even_verdict(found: EvenFight) -> Verdict:
    nearest, most = found.nearest, found.tried[-1]
    count, kinds = len(nearest.foes), list(dict.fromkeys(most.foes))
    against = f"{_listed(nearest.foes)}, the party {_wins(nearest)}."
    if found.too_many:
        answer = f"It takes {count} or more, but the fight against {found.too_many} is too large to solve in the time."
        answer += f" Against {against}"
    elif abs(nearest.chance - 0.5) <= _EVEN:
        answer = f"{count} {'makes' if count == 1 else 'make'} it an even fight. Against {against}"
    elif found.tried[0].chance < 0.5:
        answer = f"Even one is too many. Against {against}"
    elif count == MOST_FOES and nearest.chance > 0.5:
        answer = f"Even {count} are too few. Against {against}"
    else:
        answer = f"No number makes it even, and {count} comes nearest. Against {against}"
    rows = [Row(len(each.foes), each.chance, _figure(each), _kind(each)) for each in found.tried]
    notes = [f"The foes are counted in this order, over and over: {', '.join(kinds)}."] * (len(kinds) > 1)
    notes += [_ESTIMATED] * any(each.interval for each in found.tried)
    return Verdict(_heading(nearest, f"foes like {in_a_row(kinds)}"), answer, rows, notes)


def verdict_text(verdict: Verdict, page: Page) -> str:
    rows = [[str(row.foes), row.figure, row.kind, page.bar(row.chance, _BAR)] for row in verdict.rows]
    table = columns([["foes", "the party wins", "", ""], *rows], ">><<") if rows else []
    answer, *notes = (page.wrap(one_line(each)) for each in (verdict.answer, *verdict.notes))
    return paragraphs([list(map(one_line, verdict.heading)), answer, table, *notes])


def odds_data(found: Prospect) -> dict[str, Any]:
    told = {"party": found.party, "foes": found.foes, "chance": found.chance, "solved": found.interval is None}
    return told | {"interval": found.interval, "settings": stored(found.settings)}


def even_data(found: EvenFight) -> dict[str, Any]:
    return {"nearest": odds_data(found.nearest), "tried": list(map(odds_data, found.tried)), "too_many": found.too_many}
