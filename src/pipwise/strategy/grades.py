"""Grades a policy against best play.

A mistake's cost is what the option taken is worth less than the best, with best play from then on. With one side,
the costs times how often the policy meets each situation add up to all that it loses (the performance difference
lemma). With two they add up to at least that, since a reply gives up something to exploit it.
"""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from pipwise.api.question import Question
from pipwise.api.solver import Solver
from pipwise.api.typos import mistyped
from pipwise.errors import EndlessPlayError, PipwiseError
from pipwise.graph import CHANCE, CHOICE, REVEAL
from pipwise.language.policies import filled
from pipwise.limits import Limits, Progress
from pipwise.machine.answers import choices_in
from pipwise.machine.lessons import Relearn
from pipwise.render.bars import words
from pipwise.render.display import Sourced
from pipwise.solvers.arithmetic import TOLERANCE
from pipwise.strategy.census import Situations, census, combined, values_at
from pipwise.strategy.listings import Listing
from pipwise.strategy.study import Study, checked_side
from pipwise.strategy.variables import PROMPT

MOST_EXAMINED = 100_000
"""The likeliest states in which mistakes are looked for, unless all are asked for."""


class Mistake(NamedTuple):
    """A situation in which a policy does worse than best play."""

    prompt: str
    variables: dict[str, Any]
    visits: float
    """How often it arises in a play by the policy, on average."""
    played: dict[str, float]
    """How often the policy takes each option."""
    best: dict[str, float]
    """How often best play does."""
    reply: str | None
    """At a reveal, the other side's pick that makes the most of it."""
    cost: float
    """The score that it gives up each time."""

    @property
    def loss(self) -> float:
        """The score that it gives up in an average play."""
        return self.visits * self.cost


@dataclass(frozen=True)
class Grade(Sourced):
    """What `grade_policy` gives."""

    policy: str
    side: int
    score: float
    """The score with the policy. A side without one plays its best reply."""
    error: float | None
    best: float
    """The score with best play in the policy's place."""
    best_error: float | None
    loss: float
    """How much worse the policy's side does. Against a best reply, this is how far it can be exploited."""
    is_chance: bool
    is_exploited: bool
    """Whether the other side has choices, and plays its best reply."""
    is_partial: bool
    """Whether the policy leaves some choices to best play."""
    has_choices: bool
    mistakes: list[Mistake]
    """The costliest first."""
    unexamined: int
    """How many rare states were not looked at for mistakes."""
    notes: list[str]
    _hides: bool = field(default=False, repr=False)


def grade_for(
    question: Question, side: int | None, everything: bool, limits: Limits | None, progress: Progress | None
) -> Grade:
    side = min(question.policies, default=0) if side is None else checked_side(side)
    if side not in question.policies and not question.good:
        raise PipwiseError(f"side {side} has no policy to grade", 'Give one, as in policy="first" or "1:first".')
    played, best = _both(question, side, limits, progress, set())
    if best.hides:
        mistakes, unexamined = _with_secrets(question, best, side), 0
    else:
        found, unexamined = _errors(played, best, side, everything)
        choices = _choices(best, side, found)
        if keep := Listing(best).worth_keeping(choices):
            played, best = _both(question, side, limits, progress, keep)
            found, unexamined = _errors(played, best, side, everything)
            choices = _choices(best, side, found)
        mistakes = [mistake for each in choices for mistake in _mistakes(best, each, found)]
    loss = (1 - 2 * side) * float(best.solved.score - played.solved.score)
    notes = [*mistyped(question.rule), *played.solved.notes, *best.solved.notes_beside(played.solved.error)]
    return Grade(
        policy=question.policies[side].name,
        side=side,
        score=played.score,
        error=played.solved.error,
        best=best.score,
        best_error=best.solved.error,
        loss=beyond_doubt(loss, played.solved.error, best.solved.error),
        is_chance=best.is_chance,
        is_exploited=1 - side in played.graph.sides,
        is_partial=side in played.graph.sides,
        has_choices=side in best.graph.sides,
        mistakes=sorted(mistakes, key=lambda mistake: -float(f"{mistake.loss:.10g}")),
        unexamined=unexamined,
        notes=list(dict.fromkeys(notes)),
        _hides=best.hides,
    )._from(question)


def _with_secrets(question: Question, best: Study, side: int) -> list[Mistake]:
    from pipwise.strategy.hidden.lapses import lapses

    return [Mistake(*each) for each in lapses(best, side, question.policies[side])]


def beyond_doubt(loss: float, *errors: float | None) -> float:
    """A difference of scores, or 0 where their bounds cannot tell it from 0."""
    return loss if loss > sum(TOLERANCE if error is None else error for error in errors) else 0.0


def _both(
    question: Question, side: int, limits: Limits | None, progress: Progress | None, keep: set[str]
) -> tuple[Study, Study]:
    """The rule solved with the policy and without, on one machine, so that a state of one is a state of the other."""
    try:
        played = Study.of(question, limits, progress, keep)
    except EndlessPlayError as error:
        error.message = f"with the policy {question.policies[side].name}, {error.message}"
        raise
    others = {other: policy for other, policy in question.policies.items() if other != side}
    solver = Solver(replace(question, policies=others), False, limits, progress)
    while True:
        try:
            return played, Study(solver, solver.analyse(played.explorer.machine, None))
        except Relearn:
            del played.solver.whole
            played = Study(played.solver, played.solver.whole)


class _Error(NamedTuple):
    visits: float
    mix: dict[int, float]
    reply: int
    cost: float


def _errors(played: Study, best: Study, side: int, everything: bool) -> tuple[dict[int, _Error], int]:
    """The nodes of best play's graph at which the policy loses something, and how many were not looked at."""
    explorer, sign, found = played.explorer, 1 - 2 * side, dict[int, _Error]()
    with played.solver.working("Looking for mistakes"):
        visits = played.solution.visits
        kind, has_pick = played.graph.kind, played.graph.has_pick
        nodes = [node for node in visits if kind(node) in (CHANCE, CHOICE) and not has_pick(node, side)]
        nodes += [node for node in visits if kind(node) == REVEAL and explorer.stage(played.graph.successors(node)[0])]
        nodes.sort(key=lambda node: -visits[node])
        examined = nodes if everything else nodes[:MOST_EXAMINED]
        for node in filter(explorer.is_state, examined):
            if not any(choice.side == side for choice in choices_in(explorer.pause(node))):
                continue
            position = explorer.position(node)
            twin = best.explorer.find(*position)
            twin = None if twin is None else best.explorer.deciding(twin)
            if twin is None or not best.graph.has_pick(twin, side) or not best.is_known(twin):
                continue
            shares, free = explorer.mixes(position).get(side, {}), explorer.deciding(node)
            if None in shares and not (has_pick(free, side) and played.is_known(free)):
                continue
            meant = played.mix(free, side) if None in shares else {}
            mix = {at: float(chance) for at, chance in filled(shares, meant).items()}
            grid, worths = best.grid(twin, side), best.worths(twin, side)
            if not mix or any(worths[at] is None for at in mix):
                continue
            replies = [sign * sum(p * (grid[at][to] or 0) for at, p in mix.items()) for to in range(len(grid[0]))]
            value = best.solution.values[twin]
            if (cost := sign * value - min(replies)) > 2 * best.solution.errors[twin] + 1e-12 * abs(value):
                found[twin] = _Error(float(visits[node]), mix, replies.index(min(replies)), cost)
    return found, len(nodes) - len(examined)


def _choices(best: Study, side: int, found: dict[int, _Error]) -> list[Situations]:
    """The situations of the mistakes, among enough others to show which variables vary."""
    others = (node for node, _ in zip(best.nodes(side), range(2000), strict=False))
    return census(best, side, list(dict.fromkeys([*found, *others])))


def _mistakes(best: Study, situations: Situations, found: dict[int, _Error]) -> list[Mistake]:
    side, mistakes = situations.side, dict[object, Mistake]()
    columns = situations.telling()
    looks = combined((column.codes for column in columns.values()), len(situations.nodes))
    for row, node in enumerate(situations.nodes.tolist()):
        if error := found.get(node):
            menu, variables = situations.menu(row), values_at(columns, row)
            prompt = values_at(situations.columns, row).get(PROMPT, situations.prompt)
            variables = {name: value for name, value in variables.items() if name != PROMPT}
            reply = None
            if best.graph.kind(node) == REVEAL:
                reply = words(choices_in(best.explorer.pause(node))[1 - side].options[error.reply])
            played, better = menu.in_words(error.mix), menu.in_words(best.mix(node, side))
            key = prompt, int(looks[row]), *played.items(), *better, f"{error.cost:.10g}"
            visits = error.visits + (mistakes[key].visits if key in mistakes else 0)
            mistakes[key] = Mistake(prompt, variables, visits, played, better, reply, error.cost)
    return list(mistakes.values())
