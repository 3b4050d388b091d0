"""Works out all that is shown of the versions. Each later one is set against the first."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pipwise.api.budget import Budget, is_out_of_time, reason
from pipwise.api.good_play import GoodPlay, Schooling
from pipwise.api.loader import NotationRule
from pipwise.comparisons.changes import Replay, replay_of
from pipwise.comparisons.differences import Difference, differences
from pipwise.comparisons.entries import Entry, labels_of, twin_of
from pipwise.comparisons.playbooks import Playbook, playbook_of
from pipwise.comparisons.scores import Effort, Scored, score_all
from pipwise.errors import LimitError, PipwiseError
from pipwise.paces.pace import pace_question
from pipwise.paces.results import PaceFigures

_PACE_SHARE = 0.4
_MOST_STATES = 3_000_000
"""Of a version whose situations are to be read."""


class Lineup(NamedTuple):
    """Each list has an entry for each version."""

    scored: list[Scored]
    labels: list[str]
    shared: str
    """The settings that all have, and that are not the defaults."""
    differences: list[list[Difference]]
    seed: int
    replays: Sequence[Replay | None] = ()
    """None for the first, and where there is no best play to compare."""
    paces: Sequence[PaceFigures | str | None] = ()
    """Text says why one is not known. Dice notation has none."""

    @property
    def letters(self) -> list[str]:
        return [each.entry.letter for each in self.scored]

    @property
    def n(self) -> int | None:
        """The plays of each version that is sampled."""
        return next((len(each.plays) for each in self.scored if each.plays is not None), None)

    @property
    def notes(self) -> list[str]:
        entries = [each.entry for each in self.scored]
        notes = [entry.kept for entry in entries if entry.kept]
        for at, entry in enumerate(entries):
            if twin := twin_of(entry, entries[:at]):
                notes.append(f"{entry.letter} is the same as {twin.letter}: it has the same rule and settings.")
        own = {each.entry.letter: list(each.notes) for each in self.scored}
        for letter, pace in zip(self.letters, self.paces, strict=False):
            own[letter] += pace.notes if isinstance(pace, PaceFigures) else []
        for note in dict.fromkeys(note for each in own.values() for note in each):
            notes.append(f"{', '.join(letter for letter in own if note in own[letter])}: " + note)
        return notes


def scored_lineup(entries: Sequence[Entry], effort: Effort) -> Lineup:
    first, *later = scored = score_all(entries, effort)
    return Lineup(scored, *labels_of(entries), [[], *(differences(first, each) for each in later)], effort.seed)


def with_paces(lineup: Lineup, effort: Effort) -> Lineup:
    return lineup._replace(paces=[_pace(each, effort) for each in lineup.scored])


def _pace(scored: Scored, effort: Effort) -> PaceFigures | str | None:
    """The solver or the player that gave the score plays here too."""
    question, progress = scored.question, effort.saying(f"Measuring the pace of {scored.entry.letter}")
    if isinstance(question.rule, NotationRule):
        return None
    if scored.solver:
        question = replace(question, good=GoodPlay(frozenset(), Schooling(), solver=scored.solver))
    n = None if scored.plays is None else max(len(scored.plays), 2)
    seconds = effort.seconds * _PACE_SHARE
    try:
        return pace_question(question, seconds=seconds, n=n, seed=effort.seed, limits=effort.limits, progress=progress)
    except PipwiseError as error:
        return reason(error)


def with_replays(lineup: Lineup, effort: Effort) -> Lineup:
    first, *later = lineup.scored
    replays: list[Replay | None] = [None]
    book: Playbook | str | None = None
    for each in later:
        if not (first.has_choices or each.has_choices):
            replays.append(None)
        elif trouble := _trouble(first, each):
            replays.append(Replay(trouble=trouble))
        else:
            book = book or _playbook(first, effort)
            replays.append(Replay(trouble=book) if isinstance(book, str) else _replay(book, each, effort))
    return lineup._replace(replays=replays)


def _trouble(*pair: Scored) -> str:
    for each in pair:
        if not each.has_choices:
            continue
        if each.question.good and not each.is_learnt:
            return f"{each.entry.letter} is left to good play"
        if not each.solver:
            return f"{each.entry.letter} has only good play, which may err anywhere"
    return ""


def _budget(effort: Effort) -> Budget:
    limits = replace(effort.limits, states=min(effort.limits.states, _MOST_STATES))
    return Budget(effort.seconds, limits, effort.progress)


def _playbook(scored: Scored, effort: Effort) -> Playbook | str:
    """Or why there is none."""
    try:
        return playbook_of(scored.entry.question, _budget(effort), f"Reading best play in {scored.entry.letter}")
    except PipwiseError as error:
        return _why(error, scored.entry.letter)


def _replay(first: Playbook, scored: Scored, effort: Effort) -> Replay:
    if isinstance(book := _playbook(scored, effort), str):
        return Replay(trouble=book)
    try:
        return replay_of(first, book, _budget(effort), "Matching situations")
    except LimitError as error:
        return Replay(trouble=_why(error, scored.entry.letter))


def _why(error: PipwiseError, letter: str) -> str:
    if is_out_of_time(error):
        return f"the seconds ran out before the situations of {letter} were read"
    if isinstance(error, LimitError) and error.limit in ("states", "memory"):
        return f"{letter} has too many situations to read"
    return f"in {letter}, {reason(error)}"
