"""What best play at a choice gains over always taking one option, and over picking at random."""

from fractions import Fraction
from math import inf
from typing import Any, Protocol

from pipwise.api.budget import OUT_OF_TIME, reason
from pipwise.errors import PipwiseError
from pipwise.limits import past_limit
from pipwise.reviews import what_ifs
from pipwise.reviews.habits import Always, Slips
from pipwise.reviews.measures import SLIGHT, ChoiceValue, Fixed, OptionShare, WhatIf
from pipwise.reviews.menus import Decision
from pipwise.reviews.subject import Subject
from pipwise.solvers.loops import EndlessError

_SHARE = 0.3

_SHARE_WITH_SECRETS = 0.12
"""There each fixed option takes a solve of its own, so none is begun once they have had this much of the time left."""


class Record(Protocol):
    """How the options of one choice fare under best play."""

    @property
    def traded(self) -> bool: ...

    @property
    def indifferent(self) -> float: ...

    def shares(self) -> list[OptionShare]: ...


def choice_value(subject: Subject, decision: Decision[Any], standings: Record) -> ChoiceValue:
    fixed, by_fixed, by_chance, every = None, None, None, True
    if decision.arises:
        with subject.trying(ChoiceValue.kind, f"random play at {decision.name}"):
            by_chance = played_at_random(subject, decision)
        fixed, by_fixed, every = _best_fixed(subject, decision, standings)
    # At a secret pick it is no fault that picking at random does well: that is what a guessing game is.
    habits = [by_fixed] if decision.secret else [by_fixed, by_chance]
    gains = [each.gain / subject.scale for each in habits if each]
    weight = 0.3 + 0.15 * min(1, max(map(abs, gains), default=0))
    doubt = subject.doubt / subject.scale if subject.hidden else 0
    if not standings.traded and gains and min(gains) >= 0 and min(gains) + doubt < SLIGHT * _room(subject, decision):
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


def _room(subject: Subject, decision: Decision[Any]) -> float:
    """Near 0% or 100% every gain is small, so it is weighed against the chance that is left."""
    score = subject.scores[subject.own(decision.side)]
    return 2 * min(score, 1 - score) if subject.result.is_chance else 1.0


def _candidates(decision: Decision[Any], standings: Record) -> list[Fixed]:
    """The options that are always there, the likeliest first; and where the list varies, its first and its last."""
    lists = [menu.options for menu in decision.menus]
    always = set(lists[0]).intersection(*lists)
    named = [Fixed(share.option, None) for share in standings.shares() if share.option in always]
    repeats = any(len(set(options)) < len(options) for options in lists)
    return named + [Fixed(None, at) for at in (0, -1) if repeats or len({options[at] for options in lists}) > 1]


def _best_fixed(
    subject: Subject, decision: Decision[Any], standings: Record
) -> tuple[Fixed | None, WhatIf | None, bool]:
    """The best fixed option, how it does, and whether no other is left that might do better."""
    best: tuple[Fixed, WhatIf] | None = None
    candidates, unsolved = _candidates(decision, standings), list[PipwiseError]()
    budget = subject.budget
    until = budget.spent + _SHARE_WITH_SECRETS * budget.left if subject.hidden else inf
    for fixed in candidates:
        try:
            if best and budget.spent > until:
                raise past_limit(OUT_OF_TIME, "seconds")
            played = _played(subject, decision, fixed)
        except (EndlessError, OverflowError):
            continue
        except PipwiseError as error:
            unsolved.append(error)
            continue
        if not (played.gain or subject.seats):
            return fixed, played, True
        if not best or played.gain < best[1].gain - 1e-9 * abs(best[1].gain):
            best = fixed, played
    if unsolved:
        what = f"{len(unsolved):,} of the {len(candidates):,} fixed options at {decision.name}"
        subject.skip(ChoiceValue.kind, what, reason(unsolved[0]))
    return (*best, not unsolved) if best else (None, None, not unsolved)


def played_at_random(subject: Subject, decision: Decision[Any]) -> WhatIf:
    """It is solved only once, though two checks ask for it."""
    if decision not in subject.at_random:
        subject.at_random[decision] = _played(subject, decision, None)
    return subject.at_random[decision]


def _played(subject: Subject, decision: Decision[Any], fixed: Fixed | None) -> WhatIf:
    """The score with a fixed option, or else with random play, and what best play gains over it."""
    status, graph, side = f"Weighing {decision.name}", subject.graph, decision.side
    policy = subject.question.policies.get(side)
    is_on_graph = subject.whole and not decision.secret if subject.seats else subject.whole or policy
    if is_on_graph and not subject.hidden:
        with subject.budget.step(status, _SHARE):
            changed = what_ifs.fixing(graph, decision, fixed) if fixed else what_ifs.at_random(graph, decision)
            score = subject.score_of(changed, side)
    else:  # such play may go where best play never does, or give a secret away, so the rule is explored anew
        habit = Always(fixed, policy, decision.prompts) if fixed else Slips(Fraction(1), policy, decision.prompts)
        score = subject.variant(status, _SHARE, {}, {side: habit}).scores[subject.own(side)]
    return subject.loss(score, side)
