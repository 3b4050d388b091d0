"""What best play at a choice gains over always taking one option, and over picking at random."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from pipwise.errors import PipwiseError
from pipwise.language.pauses import Choice
from pipwise.language.policies import Policy, Shares
from pipwise.reviews import what_ifs
from pipwise.reviews.budget import reason
from pipwise.reviews.measures import ChoiceValue, Fixed, WhatIf
from pipwise.reviews.menus import Decision, option_names, pattern
from pipwise.reviews.options import Standings
from pipwise.reviews.subject import Subject
from pipwise.solvers.loops import EndlessError

_SLIGHT = 0.005
"""A gain below this share of the rule's scale is one that no player would notice."""

_SHARE = 0.3


def choice_value(subject: Subject, decision: Decision, standings: Standings) -> ChoiceValue:
    fixed, by_fixed, by_chance, every = None, None, None, True
    if decision.arises:
        with subject.trying(ChoiceValue.kind, f"random play at {decision.name}"):
            by_chance = _played(subject, decision, None)
        fixed, by_fixed, every = _best_fixed(subject, decision, standings)
    # At a secret pick it is no fault that picking at random does well: that is what a guessing game is.
    habits = [by_fixed] if decision.secret else [by_fixed, by_chance]
    gains = [each.gain / subject.scale for each in habits if each]
    weight = 0.3 + 0.15 * min(1, max(gains, default=0))
    if not standings.traded and gains and min(gains) < _SLIGHT * _room(subject):
        weight = 0.55 if min(gains) else 0.75
    return ChoiceValue(
        weight,
        *decision.heading,
        secret=decision.secret,
        indifferent=standings.indifferent,
        options=standings.shares(),
        fixed=fixed,
        fixed_score=by_fixed.score if by_fixed else None,
        gain_over_fixed=by_fixed.gain if by_fixed else None,
        every_fixed_tried=every,
        random_score=by_chance.score if by_chance else None,
        gain_over_random=by_chance.gain if by_chance else None,
        traded=standings.traded,
    )


def _room(subject: Subject) -> float:
    """Near 0% or 100% every gain is small, so it is weighed against the chance that is left."""
    return 2 * min(subject.score, 1 - subject.score) if subject.result.is_chance else 1.0


def _candidates(decision: Decision, standings: Standings) -> list[Fixed]:
    """The options that are always there, the likeliest first; and where the list varies, its first and its last."""
    lists = [menu.options for menu in decision.menus]
    always = set(lists[0]).intersection(*lists)
    named = [Fixed(share.option, None) for share in standings.shares() if share.option in always]
    repeats = any(len(set(options)) < len(options) for options in lists)
    return named + [Fixed(None, at) for at in (0, -1) if repeats or len({options[at] for options in lists}) > 1]


def _best_fixed(subject: Subject, decision: Decision, standings: Standings) -> tuple[Fixed | None, WhatIf | None, bool]:
    """The best fixed option, how it does, and whether no other is left that might do better."""
    best: tuple[Fixed, WhatIf] | None = None
    candidates, unsolved = _candidates(decision, standings), list[PipwiseError]()
    for fixed in candidates:
        try:
            played = _played(subject, decision, fixed)
        except (EndlessError, OverflowError):
            continue
        except PipwiseError as error:
            unsolved.append(error)
            continue
        if not played.gain:
            return fixed, played, True
        if not best or played.gain < best[1].gain * (1 - 1e-9):
            best = fixed, played
    if unsolved:
        what = f"{len(unsolved):,} of the {len(candidates):,} fixed options at {decision.name}"
        subject.skip(ChoiceValue.kind, what, reason(unsolved[0]))
    return (*best, not unsolved) if best else (None, None, not unsolved)


def _played(subject: Subject, decision: Decision, fixed: Fixed | None) -> WhatIf:
    """The score with a fixed option, or else with random play, and what best play gains over it."""
    status, graph = f"Weighing {decision.name}", subject.graph
    if subject.whole or decision.side in subject.question.policies:
        with subject.budget.step(status, _SHARE):
            changed = what_ifs.fixing(graph, decision, fixed) if fixed else what_ifs.at_random(graph, decision)
            score = subject.score_of(changed)
    else:  # such play may go where best play never does, so the rule is explored anew
        score = subject.variant(status, _SHARE, {}, {decision.side: _Habit(decision, fixed)}).score
    return WhatIf(score, max(0.0, -subject.what_if(score, decision.side).gain))


class _Habit(Policy):
    """Plays one choice with a fixed option, or else at random, and leaves the rest to best play."""

    def __init__(self, decision: Decision, fixed: Fixed | None) -> None:
        super().__init__("of the review", lambda prompt, options: None)
        self._patterns, self._fixed = set(map(pattern, decision.prompts)), fixed

    def decide(self, choice: Choice, variables: Mapping[str, Any]) -> Shares | None:
        size, fixed = len(choice.options), self._fixed
        if pattern(choice.prompt) not in self._patterns:
            return None
        if not fixed:
            return dict.fromkeys(range(size), Fraction(1, size))
        if fixed.place is not None:
            return {fixed.place % size: 1}
        names = option_names(choice.options)
        return {names.index(fixed.option): 1} if fixed.option in names else None
