"""The pace of a rule in words, and as text for a terminal."""

from collections.abc import Sequence
from math import ceil, floor, log10
from operator import itemgetter
from typing import NamedTuple

from pipwise.errors import capitalised, in_a_row
from pipwise.paces.measures import BEHIND, LONGEST, SLACK, SURE, Curve, Figure, Spread
from pipwise.paces.results import PaceFigures, spreads_of
from pipwise.render.charts.parts import short_percent
from pipwise.render.figures import number, percent
from pipwise.render.layout import INDENT, Page, columns, paragraphs
from pipwise.render.seats import sides_words

_LEVELS, _PLAIN_LEVELS = "▁▂▃▄▅▆▇█", "_.:-=+*#"
_MOST_ROWS, _BAR, _LONGEST_LINE, _WIDEST_STEP = 12, 30, 60, 3
_DRAGGING = 0.2
"""If so much is left of a play that is all but decided, the answer says so."""
_DEFINITIONS = {
    "rolls": "A roll is one throw or draw, however many dice or cards it has.",
    "choices": "A choice is one pick among two or more options, by any side; a reveal counts once.",
}


class Measure(NamedTuple):
    title: str
    figure: str
    definition: str


def pace_measures(pace: PaceFigures) -> list[Measure]:
    """Each measure that the rule has: those of its length, and then those of its tension."""
    return [*length_measures(pace), *tension_measures(pace)]


def length_measures(pace: PaceFigures) -> list[Measure]:
    definitions = _DEFINITIONS | {"rounds": f"A round is {pace.round}."}
    return [Measure(name.title(), _spread_words(each), definitions[name]) for name, each in spreads_of(pace).items()]


def tension_measures(pace: PaceFigures) -> list[Measure]:
    if not (tension := pace.tension):
        return []
    return [
        Measure(
            "Changes of lead",
            f"{mean_words(tension.lead_changes)} in a play; {_chance_words(tension.lead_changed)} of plays have any",
            "The lead changes when another side becomes the likeliest to win, even with the last roll.",
        ),
        Measure(
            "Comebacks",
            f"{_chance_words(tension.comeback)} of plays",
            f"In a comeback, the winner's chance was below {BEHIND:.0%} before some roll or choice.",
        ),
        Measure(
            "Left once decided",
            f"{_chance_words(tension.share_left)} of the rolls and choices, or {mean_words(tension.left)} in a play",
            f"These come after a play is first all but decided, with each side {SURE:.0%} sure to win, or not to.",
        ),
    ]


def pace_answer(pace: PaceFigures) -> str:
    """The chief figures in a sentence or two."""
    if not (spreads := spreads_of(pace)):
        return "A play has no roll and no choice."
    if pace.rounds and not _is_fixed(pace.rounds):
        told = f"A play takes {_mean_of(pace.rounds, 'rounds')} on average, and usually {_typical_words(pace.rounds)}."
    else:
        fixed = [_mean_of(spread, name) for name, spread in spreads.items() if _is_fixed(spread)]
        varied = [_mean_of(spread, name) for name, spread in spreads.items() if not _is_fixed(spread)]
        parts = [in_a_row(fixed)] if fixed else []
        parts += [f"{in_a_row(varied)} on average"] if varied else []
        told = f"A play takes {', with '.join(parts)}."
    if not (tension := pace.tension):
        return told
    told += " What follows goes by the learnt player's own guesses." * (pace.play == "good")
    if tension.share_left.value > 1 - SLACK:
        return f"{told} It is all but decided from the start."
    comebacks = _percent(tension.comeback.value, tension.comeback)
    never = "In no sampled play does the winner come" if pace.n else "The winner never comes"
    told += f" In {comebacks} of plays the winner comes" if tension.comeback.value else f" {never}"
    told += f" back from a chance below {BEHIND:.0%}."
    if tension.share_left.value >= _DRAGGING:
        told += f" Once the result is all but decided, {tension.share_left.value:.0%} of the play is still to go."
    return told


def _mean_of(spread: Spread, things: str) -> str:
    mean = number(spread.mean, _decimals(Figure(spread.mean, spread.interval)))
    return f"{mean} {things.removesuffix('s') if mean == '1' else things}"


def winning_words(pace: PaceFigures) -> str:
    return pace.winning if pace.tension else "Leads and comebacks are not measured, since " + pace.winning


def length_words(pace: PaceFigures) -> str:
    """What goes under the measures of length."""
    is_varied = not all(map(_is_fixed, spreads_of(pace).values()))
    usually = '"Usually" leaves out the shortest tenth of plays, and the longest tenth. ' * is_varied
    return (usually + repeat_words(pace)).strip()


def repeat_words(pace: PaceFigures) -> str:
    """The calls and the passes of loops, but for the top rule's one call."""
    told = []
    for at, (name, figure) in enumerate(pace.repeats.items()):
        mean, is_call = mean_words(figure), name in pace.calls
        nouns = ("call of", "calls of") if is_call else ("pass of the loop at", "passes of the loop at")
        if (at or figure.value != 1) and (is_call or f" {name} " not in (pace.round or "")):
            told.append((not is_call, f"{mean} {nouns[mean != '1']} {name}"))
    listed = in_a_row([words for _, words in sorted(told, key=itemgetter(0))]) if told else ""
    return f"An average play has {listed}." * bool(told)


def curve_words(curve: Curve) -> str:
    """How it ended."""
    return f"{sides_words(curve.winners)} win{'s' * (len(curve.winners) == 1)}" if curve.winners else "nobody wins"


def mean_words(figure: Figure) -> str:
    decimals = _decimals(figure)
    ends = " to ".join(number(end, decimals) for end in figure.interval or ())
    return number(figure.value, decimals) + f" ({ends})" * bool(figure.interval and len(set(figure.interval)) > 1)


def _decimals(figure: Figure) -> int:
    """No more than the interval bears out."""
    width = figure.interval[1] - figure.interval[0] if figure.interval else 0
    return min(2, max(0, 1 - floor(log10(width)))) if width else 2


def _percent(chance: float, figure: Figure) -> str:
    return short_percent(chance, 1) if figure.interval else percent(chance)


def _chance_words(figure: Figure) -> str:
    ends = " to ".join(_percent(end, figure) for end in figure.interval or ())
    return _percent(figure.value, figure) + f" ({ends})" * (len(set(figure.interval or ())) > 1)


def _is_fixed(spread: Spread) -> bool:
    return len(spread.chances) == 1 and abs(spread.mean - next(iter(spread.chances))) < 1e-9


def _count(count: int | None) -> str:
    return f"over {LONGEST:,}" if count is None else f"{count:,}"


def _typical_words(spread: Spread) -> str:
    return " to ".join(dict.fromkeys(map(_count, spread.typical)))


def _spread_words(spread: Spread) -> str:
    if _is_fixed(spread):
        return f"{_count(spread.median)} in every play{' sampled' * bool(spread.interval)}"
    long = f"at most {spread.long:,} in 99 plays of 100" if spread.long is not None else ""
    long = long or f"{_count(None)} in more than 1 play of 100"
    return (
        f"{mean_words(Figure(spread.mean, spread.interval))} on average, usually {_typical_words(spread)}, and {long}"
    )


def grouped(spread: Spread, most: int) -> list[tuple[str, float]]:
    """The distribution in about so many rows, each with its counts in words. The last has all the longest plays."""
    if not spread.chances:
        return []
    first, last = min(spread.chances), max(spread.chances) if spread.long is None else spread.long
    step = ceil((last - first + 1) / most)
    found = []
    for start in range(first, last + 1, step):
        counts = range(start, min(start + step, last + 1))
        words = f"{start:,}" + f" to {counts[-1]:,}" * (len(counts) > 1)
        found.append((words, sum(spread.chances.get(count, 0.0) for count in counts)))
    rest = 1 - sum(chance for _, chance in found)
    return found + [(f"{last + 1:,} or more", rest)] * (rest > 1e-9)


def pace_text(pace: PaceFigures, page: Page) -> str:
    return paragraphs(
        [
            pace.heading,
            [*page.wrap(pace_answer(pace)), *page.wrap(pace.label)],
            _measure_lines(length_measures(pace), page),
            page.wrap(told) if (told := (length_words(pace) + _way_to_rounds(pace)).strip()) else [],
            _distribution_lines(pace, page),
            _measure_lines(tension_measures(pace), page),
            _curve_lines(pace, page),
            page.wrap(winning_words(pace)),
        ]
    )


def _way_to_rounds(pace: PaceFigures) -> str:
    repeated = [name for name, figure in pace.repeats.items() if figure.value > 1]
    return "" if pace.rounds or not repeated else f" To count rounds, name one, as in --round {repeated[0]}."


def _measure_lines(measures: Sequence[Measure], page: Page) -> list[str]:
    lines = []
    for title, figure, definition in measures:
        lines += [*page.wrap(f"{title}: {figure}.", "", INDENT), *page.wrap(definition, INDENT)]
    return lines


def _distribution_lines(pace: PaceFigures, page: Page) -> list[str]:
    """Of the first count that varies."""
    for name, spread in spreads_of(pace).items():
        if not _is_fixed(spread) and (rows := grouped(spread, _MOST_ROWS)):
            most = max(chance for _, chance in rows)
            cells = [[counts, percent(chance), page.bar(chance / most, _BAR)] for counts, chance in rows]
            return columns([[name, "share" if pace.n else "chance", ""], *cells], ">><")
    return []


def _curve_lines(pace: PaceFigures, page: Page) -> list[str]:
    """All on one scale, so that a longer play has a longer line."""
    if not pace.tension or (longest := max(curve.steps[-1] for curve in pace.tension.curves)) < 2:
        return []
    levels = _LEVELS if page.bar(1, 1) in _LEVELS else _PLAIN_LEVELS
    scale = min(_WIDEST_STEP, max(10, min(_LONGEST_LINE, page.width - 24)) / (longest + 1))
    scale = floor(scale) or scale
    rows = [[_sparkline(curve, scale, levels), curve_words(curve)] for curve in pace.tension.curves]
    told = (
        f"{capitalised(pace.followed)} through {len(rows)} sample plays, from 0% ({levels[0]}) to 100% ({levels[-1]}):"
    )
    return [*page.wrap(told), *columns(rows, "<<")]


def _sparkline(curve: Curve, scale: float, levels: str) -> str:
    """With `scale` characters for each step. A chance holds until the next is known."""
    shown = [curve.chances[0]] * ceil((curve.steps[-1] + 1) * scale)
    for step, until, chance in zip(curve.steps, [*curve.steps[1:], None], curve.chances, strict=True):
        start, stop = int(step * scale), len(shown) if until is None else int(until * scale) + 1
        shown[start:stop] = [chance] * len(shown[start:stop])
    return "".join(levels[min(int(chance * len(levels)), len(levels) - 1)] for chance in shown)
