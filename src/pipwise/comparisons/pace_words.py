"""The pace of the versions in one table."""

import re

from pipwise.comparisons.blocks import Block
from pipwise.comparisons.lineups import Lineup
from pipwise.errors import in_a_row
from pipwise.paces.measures import Figure
from pipwise.paces.results import PaceFigures, spreads_of
from pipwise.paces.words import mean_words, pace_measures
from pipwise.render.figures import percent

_ORDER = ("Rounds", "Rolls", "Choices", "Changes of lead", "Comebacks", "Left once decided")
_ALWAYS_COUNTED = ("Rolls", "Choices")


def pace_blocks(lineup: Lineup) -> list[Block]:
    lettered = list(zip(lineup.letters, lineup.paces, strict=False))
    paces = {letter: pace for letter, pace in lettered if isinstance(pace, PaceFigures)}
    troubles = [f"The pace of {letter} is not known: {why}." for letter, why in lettered if isinstance(why, str)]
    columns = [_figures(pace) for pace in paces.values()]
    titles = [title for title in _ORDER if any(title in column for column in columns)]
    if not titles:
        return [Block("Pace", troubles)] if troubles else []
    rows = [
        [title.lower(), *(column.get(title, "0" if title in _ALWAYS_COUNTED else "-") for column in columns)]
        for title in titles
    ]
    foot = [" ".join(_definitions(paces, titles)), *_kinds(paces)]
    return [Block("Pace, in an average play", troubles, ["", *paces], rows, "<" + ">" * len(paces), foot)]


def _figures(pace: PaceFigures) -> dict[str, str]:
    found = {name.title(): mean_words(Figure(each.mean, each.interval)) for name, each in spreads_of(pace).items()}
    if tension := pace.tension:
        found["Changes of lead"] = mean_words(tension.lead_changes)
        found["Comebacks"] = _share(tension.comeback)
        found["Left once decided"] = _share(tension.share_left)
    return found


def _share(figure: Figure) -> str:
    if not figure.interval:
        return percent(figure.value)
    return f"{figure.value:.1%} ({figure.interval[0]:.1%} to {figure.interval[1]:.1%})"


def _definitions(paces: dict[str, PaceFigures], titles: list[str]) -> list[str]:
    """Each is given once, unless the versions count different things."""
    told = []
    for title in titles:
        letters: dict[str, list[str]] = {}
        for letter, pace in paces.items():
            for measure in (each for each in pace_measures(pace) if each.title == title):
                letters.setdefault(measure.definition, []).append(letter)
        for definition, own in letters.items():
            told.append(
                f"In {in_a_row(own)}, {definition[0].lower()}{definition[1:]}" if len(letters) > 1 else definition
            )
    return [each.replace("These come after", "What is left is the share of rolls and choices after") for each in told]


def _kinds(paces: dict[str, PaceFigures]) -> list[str]:
    """How the figures were found, and what counts as winning. A sentence that holds for only some says which."""
    holders: dict[str, list[str]] = {}
    for letter, pace in paces.items():
        for sentence in re.split(r"(?<=\.) (?=[A-Z])", f"{pace.label} {pace.winning}" if pace.tension else pace.label):
            holders.setdefault(sentence, []).append(letter)
    lines: dict[str, list[str]] = {}
    for sentence, letters in holders.items():
        lines.setdefault(f"{in_a_row(letters)}: " * (len(letters) < len(paces)), []).append(sentence)
    return [whose + " ".join(sentences) for whose, sentences in sorted(lines.items())]
