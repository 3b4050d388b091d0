"""Grades a policy against best play.

A mistake's cost is what the option taken is worth less than the best, with best play from then on. With one side,
the costs times how often the policy meets each situation add up to all that it loses (the performance difference
lemma). With two they add up to at least that, since a reply gives up something to exploit it.

Where each side has a score of its own, the others keep to best play, which leaves a game of one side.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from pipwise.api.oversights import oversights
from pipwise.api.question import Question
from pipwise.api.solver import Solver
from pipwise.errors import EndlessPlayError, PipwiseError, UnsolvableError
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
from pipwise.strategy.seat_scorer import SeatScorer, Trial
from pipwise.strategy.study import Study, checked_side, studied
from pipwise.strategy.variables import PROMPT
from pipwise.strategy.wording.terms import Glossary
from pipwise.strategy.wording.vocabulary import Vocabulary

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
    """The score with the policy. A side without one plays its best reply.

    Where each side has a score, it is the side's own, and the others play as they would against best play.
    """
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
    if_known: float | None = None
    """Where each side has a score: the side's own if the others know the policy and adapt to it, as in `solve`."""
    _hides: bool = field(default=False, repr=False)
    _others: Sequence[int] = field(default=(), repr=False)
    """Where each side has a score: the other sides that have a choice which is left to best play."""
    _glossaries: Mapping[str, Glossary] = field(default_factory=dict, repr=False)
    """The words for the variables at each wording of a prompt."""


def grade_for(
    question: Question, side: int | None, everything: bool, limits: Limits | None, progress: Progress | None
) -> Grade:
    side = min(question.policies, default=0) if side is None else checked_side(question, side)
    if side not in question.policies and not question.good:
        raise PipwiseError(f"side {side} has no policy to grade", 'Give one, as in policy="first" or "1:first".')
    if question.aim.sides and not question.good:
        return _among_seats(question, side, everything, limits, progress)
    played, best = _both(question, side, limits, progress, set())
    if best.hides:
        (mistakes, choices), unexamined = _with_secrets(question, best, side), 0
    else:
        found, unexamined = _errors(played, best, side, everything)
        choices = _choices(best, side, found)
        if keep := Listing(best).worth_keeping(choices):
            played, best = _both(question, side, limits, progress, keep)
            found, unexamined = _errors(played, best, side, everything)
            choices = _choices(best, side, found)
        mistakes = [mistake for each in choices for mistake in _mistakes(best, each, found)]
    loss = (1 - 2 * side) * float(best.solved.score - played.solved.score)
    notes = [*oversights(question), *played.solved.notes, *best.solved.notes_beside(played.solved.error)]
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
        mistakes=_costliest_first(mistakes),
        unexamined=unexamined,
        notes=list(dict.fromkeys(notes)),
        _hides=best.hides,
        _glossaries=_glossaries(question, choices),
    )._from(question)


def _glossaries(question: Question, choices: list[Situations]) -> dict[str, Glossary]:
    found: dict[str, Glossary] = {}
    for each in choices:
        prompts = [each.prompt, *(each.columns[PROMPT].values if PROMPT in each.columns else ())]
        found |= dict.fromkeys(prompts, Vocabulary.at(question.rule, each).glossary())
    return found


def _costliest_first(mistakes: list[Mistake]) -> list[Mistake]:
    return sorted(mistakes, key=lambda mistake: -float(f"{mistake.loss:.10g}"))


def _among_seats(
    question: Question, side: int, everything: bool, limits: Limits | None, progress: Progress | None
) -> Grade:
    policy, notes = question.policies[side], oversights(question)
    without = replace(question, policies={other: each for other, each in question.policies.items() if other != side})
    try:  # This also finds any fault of the policy's, with the way to it.
        played = Study.of(question, limits, progress)
        if_known = played.shown(played.total(side))
        del played
    except (EndlessPlayError, UnsolvableError) as error:
        if_known, unknown = None, f"There is no figure for sides that know the policy, since {error.message}."

    def look(best: Study) -> tuple[Trial, int, list[Situations], dict[int, _Error]]:
        with best.solver.working("Looking for mistakes"):
            trial = SeatScorer(best, side, []).tried(policy)
            found = dict[int, _Error]()
            for node in trial.nodes if everything else trial.nodes[:MOST_EXAMINED]:
                if error := _error(best, node, side, trial.visits[node], trial.mix(node)):
                    found[node] = error
        return trial, 0 if everything else len(trial.nodes[MOST_EXAMINED:]), _choices(best, side, found), found

    best, (trial, unexamined, choices, found) = studied(
        lambda keep: Study.of(without, limits, progress, {*keep, *policy.reads}),
        look,
        lambda seen: Listing(seen[0].study).worth_keeping(seen[2]),
    )
    others = sorted(best.graph.sides - {side})
    notes = [*notes, *best.solved.notes, *best.equilibrium_notes(), *([unknown] if if_known is None else [])]
    return Grade(
        policy=policy.name,
        side=side,
        score=best.shown(trial.score),
        error=trial.error,
        best=best.shown(best.total(side)),
        best_error=best.solved.error,
        loss=beyond_doubt(float(best.total(side) - trial.score), trial.error, best.solved.error),
        is_chance=best.is_chance,
        is_exploited=False,
        is_partial=trial.is_partial,
        has_choices=side in best.graph.sides,
        mistakes=_costliest_first([mistake for each in choices for mistake in _mistakes(best, each, found)]),
        unexamined=unexamined,
        notes=notes,
        if_known=if_known if others else None,
        _others=others,
        _glossaries=_glossaries(question, choices),
    )._from(question)


def _with_secrets(question: Question, best: Study, side: int) -> tuple[list[Mistake], list[Situations]]:
    from pipwise.strategy.hidden.lapses import lapses

    found = list(lapses(best, side, question.policies[side]))
    return [Mistake(*each) for _, own in found for each in own], [choice for choice, _ in found]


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
    explorer, found = played.explorer, dict[int, _Error]()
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
            if error := _error(best, twin, side, visits[node], mix):
                found[twin] = error
    return found, len(nodes) - len(examined)


def _error(best: Study, node: int, side: int, visits: float, mix: dict[int, float]) -> _Error | None:
    """What the mix loses at a node of best play's graph, if anything."""
    sign, grid, worths = best.sign(side), best.grid(node, side), best.worths(node, side)
    if not mix or any(worths[at] is None for at in mix):
        return None
    replies = [sign * sum(p * (grid[at][to] or 0) for at, p in mix.items()) for to in range(len(grid[0]))]
    value = best.value(node, side)
    if (cost := sign * value - min(replies)) > 2 * best.solution.errors[node] + 1e-12 * abs(value):
        return _Error(float(visits), mix, replies.index(min(replies)), cost)
    return None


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
            if best.graph.kind(node) == REVEAL and not best.seated:
                reply = words(choices_in(best.explorer.pause(node))[1 - side].options[error.reply])
            played, better = menu.in_words(error.mix), menu.in_words(best.mix(node, side))
            key = prompt, int(looks[row]), *played.items(), *better, f"{error.cost:.10g}"
            visits = error.visits + (mistakes[key].visits if key in mistakes else 0)
            mistakes[key] = Mistake(prompt, variables, visits, played, better, reply, error.cost)
    return list(mistakes.values())
