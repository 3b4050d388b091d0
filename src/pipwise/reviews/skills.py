"""Is it skill or luck? The score as one side goes from random play to best play, and the choices that it is down to.

A choice is weighed as Jaffe and others (2012) weigh a feature: by taking it away from one side alone.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any, cast

from pipwise.api.budget import reason
from pipwise.errors import EndlessPlayError, PipwiseError
from pipwise.language.policies import Policy
from pipwise.language.slips import Sloppy
from pipwise.reviews import what_ifs
from pipwise.reviews.choices import played_at_random
from pipwise.reviews.habits import Slips
from pipwise.reviews.luck import Luck, luck_of
from pipwise.reviews.measures import Rung, Skill, SkillAt, WhatIf
from pipwise.reviews.menus import Decision, Menu
from pipwise.reviews.subject import ENDLESS, TOO_LARGE, Subject
from pipwise.reviews.verdicts import BY_POLICY, SLIPS, rung_name, skill_of, wants_low
from pipwise.solvers.loops import EndlessError

_STATUS, _SHARE = "Weighing skill against luck", 0.2


class Skills:
    """A ladder for each side that chooses. `decisions` is None if they could not be read.

    Random play is solved at once. The rungs between can wait for checks that may find a fault.
    """

    def __init__(self, subject: Subject, decisions: Sequence[Decision[Any]] | None) -> None:
        self._subject, sides = subject, subject.graph.sides
        for side in sorted(set(subject.question.policies).difference(sides)):
            subject.skip(Skill.kind, f"side {side}", BY_POLICY)
        self._ladders = [_Ladder(subject, side, decisions) for side in sorted(sides)]
        for ladder in self._ladders:
            ladder.climb(SLIPS[0])

    def finished(self) -> list[Skill]:
        subject = self._subject
        if subject.has_score and not (self._ladders or subject.question.policies):
            return [_with_luck(subject, None, [], [], 0.0, _luck(subject, 0))]
        for slips, ladder in product(SLIPS[1:], self._ladders):
            ladder.climb(slips)
        return [ladder.finished() for ladder in self._ladders]


def _with_luck(
    subject: Subject,
    side: int | None,
    ladder: list[Rung],
    choices: list[SkillAt],
    gain: float | None,
    luck: Luck | None,
) -> Skill:
    best = Rung(rung_name(None if side is None else 0), 0.0, subject.scores[subject.own(side)])
    found = skill_of(side, wants_low(subject.question, side), [*ladder, best], choices, gain, luck and luck.spread)
    return replace(found, luck_n=luck and luck.n)


def _luck(subject: Subject, side: int) -> Luck | None:
    with subject.trying(Skill.kind, "the size of the luck"):
        return luck_of(subject, side)
    return None


class _Ladder:
    def __init__(self, subject: Subject, side: int, decisions: Sequence[Decision[Any]] | None) -> None:
        self._subject, self._side = subject, side
        self._decisions = [each for each in decisions or () if each.side == side]
        self._rungs: list[Rung] = []
        self._choices: list[SkillAt] = []
        self._gain: float | None = None
        self._luck = _luck(subject, side)

    def climb(self, slips: Fraction) -> None:
        name = rung_name(slips)
        played, why = self._tried(name, partial(self._slipping, slips))
        self._rungs.append(Rung(name, float(slips), played and played.score, why=why))
        if slips == 1:
            self._gain = played and played.gain
            self._choices = list(map(self._weighed, self._decisions))

    def finished(self) -> Skill:
        return _with_luck(self._subject, self._side, self._rungs, self._choices, self._gain, self._luck)

    def _weighed(self, decision: Decision[Any]) -> SkillAt:
        played, why = self._tried(f"random play at {decision.name}", partial(played_at_random, self._subject, decision))
        score, cost = played or (None, None)
        return SkillAt(decision.prompts[0], len(decision.prompts), decision.arises, score, cost, why=why)

    def _tried(self, what: str, play: Callable[[], WhatIf]) -> tuple[WhatIf | None, str | None]:
        """Play that might never end is a finding, and anything else that fails is skipped."""
        try:
            return play(), None
        except (EndlessError, EndlessPlayError):
            return None, ENDLESS
        except (PipwiseError, OverflowError) as error:
            why = reason(error) if isinstance(error, PipwiseError) else TOO_LARGE
            whose = f" by side {self._side}" * (len(self._subject.graph.sides) > 1 and "for side" not in what)
            self._subject.skip(Skill.kind, what + whose, why)
            return None, why

    def _slipping(self, slips: Fraction) -> WhatIf:
        subject, side = self._subject, self._side
        if slips == 1 and len(self._decisions) == 1:
            return played_at_random(subject, self._decisions[0])
        menus = [cast(Menu, menu) for each in self._decisions for menu in each.menus]
        if menus and subject.whole and not subject.hidden and not any(menu.secret for menu in menus):
            with subject.budget.step(_STATUS, _SHARE):
                score = subject.score_of(what_ifs.slipping(subject.graph, menus, slips), side)
        else:
            own, percent = subject.question.policies.get(side), str(100 * slips)
            policy = Slips(slips, own) if own else Policy(f"sloppy-{percent}", Sloppy(percent))
            score = subject.variant(_STATUS, _SHARE, {}, {side: policy}).scores[subject.own(side)]
        return subject.loss(score, side)
