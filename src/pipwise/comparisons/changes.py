"""Where best play changes from one version to another."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from pipwise.api.budget import Budget, is_out_of_time
from pipwise.comparisons.groups import Group, groups_of, peculiarity
from pipwise.comparisons.habits import Habit, score_of_habits
from pipwise.comparisons.matches import Match, paired_pages
from pipwise.comparisons.playbooks import Page, Playbook
from pipwise.comparisons.stances import Stance, Verdict, verdict_on
from pipwise.errors import LimitError, in_a_row
from pipwise.render.charts.parts import short_percent
from pipwise.strategy.census import Ints, values_at
from pipwise.strategy.variables import LINE, PROMPT

_MOST_OPTIONS = 3
_ALWAYS = 0.995


@dataclass(frozen=True)
class Change:
    """A situation that best play meets in a later version, and that the first version plays otherwise."""

    prompt: str
    side: int
    variables: dict[str, Any]
    """Each is a number, a bool or words."""
    visits: float
    """How often it is met in a play of the later version, on average."""
    before: dict[str, float]
    """How often best play takes each option in the first version."""
    after: dict[str, float]
    cost: float | None
    """What the side loses in the later version by playing here, once, as in the first. None if that is not known."""
    is_certain: bool
    """False where a mix differs, but one mix may yet be best in both."""


@dataclass
class ChoiceChanges:
    """What becomes of one side's choice. Amounts are times a play."""

    prompt: str
    side: int
    old_visits: float | None
    """None if the version has no such choice."""
    new_visits: float | None
    changes: list[Change] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    lost: float = 0.0
    """Situations of the old version that the new one lacks."""
    gained: float = 0.0
    unclear: float = 0.0
    """Situations of the new version that match several of the old, which are not played alike."""
    lost_when: str = ""
    gained_when: str = ""
    old_prompt: str = ""
    dropped_options: Sequence[str] = ()
    added_options: Sequence[str] = ()
    renamed: Sequence[tuple[str, str]] = ()
    passed_over: Sequence[str] = ()
    only_old: Sequence[str] = ()
    only_new: Sequence[str] = ()

    @property
    def matched(self) -> float:
        return max(0.0, (self.new_visits or 0) - self.gained - self.unclear) if self.old_visits is not None else 0.0


class Replay(NamedTuple):
    """How best play in a later version differs from the first."""

    choices: Sequence[ChoiceChanges] = ()
    habits: Mapping[int, Habit] = {}
    """For some sides: the score of the later version if that side plays as in the first, wherever it can."""
    share_read: float | None = None
    """If either version was read only in part: the share of the later one's choices that were read."""
    trouble: str = ""
    """Why nothing is known."""

    @property
    def changes(self) -> list[Change]:
        return sorted((each for choice in self.choices for each in choice.changes), key=lambda each: -each.visits)


def replay_of(old: Playbook, new: Playbook, budget: Budget, status: str) -> Replay:
    choices, surveys = [], []
    with budget.step(status):
        for before, after in paired_pages(old, new):
            if before and after:
                surveys.append(_Survey(Match(before, after, (old, new))))
                choices.append(surveys[-1].found())
            elif page := before or after:
                visits = float(page.visits.sum())
                choices.append(ChoiceChanges(page.prompt, page.side, *((visits, None) if before else (None, visits))))
    choices.sort(key=lambda each: -sum(change.visits for change in each.changes))
    if old.share_read is not None or new.share_read is not None:
        return Replay(choices, {}, 1.0 if new.share_read is None else new.share_read)
    habits = {}
    try:
        for side in sorted({each.side for each in choices if each.changes}):
            with budget.step(status):
                kept = (pair for each in surveys if each.new.side == side for pair in each.habits())
                if habit := score_of_habits(new.study, side, kept):
                    habits[side] = habit
    except LimitError as error:
        if not is_out_of_time(error):
            raise
    return Replay(choices, habits)


class _Survey:
    """Goes through the new situations of one choice."""

    def __init__(self, match: Match) -> None:
        self._match, self.old, self.new = match, match.old, match.new
        self._rows: dict[int, list[int]] = defaultdict(list)
        for row, key in enumerate(match.old_keys.tolist()):
            self._rows[key].append(row)
        self._stances = cache(self._old_stances)

    def _twins(self, row: int) -> list[Stance]:
        return self._stances(int(self._match.new_keys[row]), frozenset(self.new.menu(row)))

    def _old_stances(self, key: int, menu: frozenset[str]) -> list[Stance]:
        """The different ways in which the old situations with this key are played, the most often met first.

        Where those offer different options, it takes the options to tell which is meant.
        """
        rows = self._rows.get(key, [])
        menus = {row: frozenset(self.old.menu(row)) for row in rows}
        if len(set(menus.values())) > 1:
            rows = [row for row in rows if menus[row] == menu]
        rows = [row for row in rows if menus[row] & menu]
        found: dict[object, Stance] = {}
        for row in [row for row in rows if self.old.visits[row]] or rows:
            stance = self.old.stance(row)
            found.setdefault(row if stance.is_guarded else tuple(stance.best), stance)
        return list(found.values())

    def habits(self) -> list[tuple[int, list[int]]]:
        """Nodes of the new version, each with the places of the options that are best in the old."""
        found = []
        for row, node in enumerate(self.new.nodes.tolist()):
            best = {option for stance in self._twins(row) for option in stance.best}
            found.append((node, [at for at, option in enumerate(self.new.menu(row)) if option in best]))
        return found

    def found(self) -> ChoiceChanges:
        old, new, match = self.old, self.new, self._match
        found = ChoiceChanges(new.prompt, new.side, float(old.visits.sum()), float(new.visits.sum()))
        changes: dict[int, tuple[Change, str, str]] = {}
        gained = []
        for row in np.flatnonzero(new.visits).tolist():
            if not (twins := self._twins(row)):
                gained.append(row)
                continue
            stance = new.stance(row)
            verdicts = {verdict_on(twin, stance) for twin in twins}
            if Verdict.SAME not in verdicts:
                change = self._change(row, twins, verdicts == {Verdict.CHANGED})
                changes[row] = change, _any_play(twins), _play_words(stance)
            elif len(verdicts) > 1:
                found.unclear += float(new.visits[row])
        lost = np.flatnonzero(~np.isin(match.old_keys, match.new_keys) & (old.visits > 0))
        found.changes, found.groups = [change for change, *_ in changes.values()], groups_of(new, changes)
        found.lost, found.gained = float(old.visits[lost].sum()), float(new.visits[gained].sum())
        found.lost_when = self._peculiarity(old, lost, new)
        found.gained_when = self._peculiarity(new, np.array(gained, int), old)
        found.old_prompt = old.prompt
        found.dropped_options = sorted(old.options - new.options)
        found.added_options = sorted(new.options - old.options)
        found.renamed = [(link.old, link.new) for link in match.renamed]
        implied = [link.new for link in match.implied if link.new not in (LINE, PROMPT)]
        found.passed_over, found.only_old, found.only_new = match.apart + implied, match.only_old, match.only_new
        return found

    def _peculiarity(self, page: Page, rows: Ints, other: Page) -> str:
        names = [(link.old, link.new) if page is self.old else (link.new, link.old) for link in self._match.links]
        return peculiarity(page, rows, {own: other.facts[theirs].values for own, theirs in names})

    def _change(self, row: int, twins: list[Stance], is_certain: bool) -> Change:
        new, stance = self.new, self.new.stance(row)
        variables = values_at(new.facts, row)
        prompt = variables.pop(PROMPT, new.prompt)
        if LINE in variables and len(new.facts[LINE].values) == 1:
            del variables[LINE]
        costs = [cost for twin in twins if (cost := stance.cost_of(twin)) is not None]
        cost = min(costs, default=None) if is_certain else None
        return Change(prompt, new.side, variables, float(new.visits[row]), twins[0].mix, stance.mix, cost, is_certain)


def _any_play(stances: list[Stance]) -> str:
    plays = list(dict.fromkeys(map(_play_words, stances)))
    return " or ".join(plays) if len(plays) <= _MOST_OPTIONS else f"{plays[0]}, among {len(plays):,} ways"


def _play_words(stance: Stance) -> str:
    if stance.is_guarded:
        return _mix_words(stance.mix)
    best = stance.best
    return in_a_row(best if len(best) <= _MOST_OPTIONS else [*list(stance.mix)[:1], "an option as good"], "or")


def _mix_words(mix: dict[str, float]) -> str:
    """In whole percents and in the rule's order, so that two mixes can be read against each other."""
    likeliest = sorted(mix, key=mix.__getitem__, reverse=True)
    if mix[likeliest[0]] >= _ALWAYS:
        return likeliest[0]
    named = likeliest if len(mix) <= _MOST_OPTIONS + 1 else likeliest[:_MOST_OPTIONS]
    told = [f"{option} ({short_percent(share, 0)})" for option, share in mix.items() if option in named]
    return "; ".join(told + [f"{len(mix) - len(named):,} more"] * (len(named) < len(mix)))
