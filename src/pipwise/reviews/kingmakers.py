"""How often a side that does not care settles things for the others, and a play in which that happens."""

from collections import Counter, deque
from contextlib import suppress
from functools import cache
from random import Random
from typing import NamedTuple

from pipwise.api.strategy import StrategyCursor
from pipwise.errors import LimitError, PipwiseError
from pipwise.explore.trails import tell_path
from pipwise.language.blame import blaming
from pipwise.language.pauses import Choice
from pipwise.machine.answers import choices_in
from pipwise.machine.lessons import Relearn
from pipwise.plays.chance import sample_mix
from pipwise.plays.match import Match
from pipwise.plays.players import people
from pipwise.plays.runner import Terms
from pipwise.reviews.arrivals import arrivals
from pipwise.reviews.courses import SEED, sampled_share
from pipwise.reviews.measures import Example, Kingmaker, Kingmaking, Lot, Share
from pipwise.reviews.menus import option_names, pattern
from pipwise.reviews.subject import Subject

_OFTEN, _LARGE = 0.05, 0.05
"""The share of plays, and the share of the scale at stake, from which kingmakers are worth the designer's look."""

_PLAYS, _MOST_SEEDS, _SEEDS_TO_CHOOSE_FROM = 2_000, 500, 5
_STATUS, _SHARE = "Looking for kingmakers", 0.2


class _Met(NamedTuple):
    plays: Share
    kingmakers: list[Kingmaker]


def kingmaking(subject: Subject) -> Kingmaking | None:
    if not subject.graph.sides:
        return None
    try:
        with subject.budget.step(_STATUS, _SHARE):
            plays, kingmakers = _calculated(subject)
    except LimitError:
        with subject.budget.step(_STATUS, _SHARE):
            plays, kingmakers = _sampled(subject)
    example = None
    if kingmakers:
        with subject.trying(Kingmaking.kind, "a play that reaches one"):
            example = _replayed(subject, plays.chance) or _shortest(subject)
    stake = max((max(each.stakes) for each in kingmakers), default=0) / subject.scale
    is_fault = round(plays.chance, 9) >= _OFTEN and round(stake, 9) >= _LARGE
    weight = 0.76 + 0.14 * plays.chance if is_fault else 0.48 if kingmakers else 0.22
    figures = ("sampled", _PLAYS, SEED) if plays.interval else ("calculated", None, None)
    return Kingmaking(weight, plays, kingmakers, example, *figures)


def _calculated(subject: Subject) -> _Met:
    solution = subject.seated
    reached = filter(solution.visits.get, solution.mixing_nodes())
    times = {(node, side): solution.visits[node] for node in reached for side in solution.kingmakers_at(node)}
    chance = arrivals(solution, {node for node, _ in times})[0] if times else 0.0
    return _Met(Share(1.0 if chance > 1 - 1e-13 else chance), _by_choice(subject, times))


def _sampled(subject: Subject) -> _Met:
    solution, random, times, reaching = subject.seated, Random(SEED), Counter[tuple[int, int]](), 0
    shares_at, sides_at = cache(solution.edge_shares), cache(solution.kingmakers_at)
    for _ in range(_PLAYS):
        node, met = 0, []
        while shares := shares_at(node):
            met += [(node, side) for side in sides_at(node)]
            node = subject.graph.successors(node)[sample_mix(shares, random)]
        times.update(met)
        reaching += bool(met)
    kingmakers = _by_choice(subject, {each: count / _PLAYS for each, count in times.items()})
    return _Met(sampled_share(reaching, _PLAYS), kingmakers)


def _choice(subject: Subject, node: int, side: int) -> Choice:
    return next(each for each in choices_in(subject.explorer.pause(node)) if each.side == side)


def _lots(subject: Subject, node: int, side: int) -> dict[int, list[float]]:
    """What each of the options that the side picks among is worth to every side, by its place."""
    worths, sign = subject.seated.option_worths(node, side), subject.explorer.sign
    return {at: [sign * each + 0 for each in worths[at]] for at in subject.seated.mixes_at(node)[side]}


def _by_choice(subject: Subject, times: dict[tuple[int, int], float]) -> list[Kingmaker]:
    """`times` are by node and side. Prompts that differ only in their numbers count as one, named by the commonest."""
    found: dict[tuple[int, str], Kingmaker] = {}
    for (node, side), often in sorted(times.items(), key=lambda each: -each[1]):
        prompt = _choice(subject, node, side).prompt
        known = found.get((side, pattern(prompt))) or Kingmaker(side, prompt, 0.0, [0.0] * subject.seats)
        gaps = (max(own) - min(own) for own in zip(*_lots(subject, node, side).values(), strict=True))
        sums = [total + often * gap * (gap > subject.doubt) for total, gap in zip(known.stakes, gaps, strict=True)]
        found[side, pattern(prompt)] = known._replace(times=known.times + often, stakes=sums)
    averaged = [each._replace(stakes=[total / each.times for total in each.stakes]) for each in found.values()]
    return sorted(averaged, key=lambda each: (-round(each.times, 12), each.side))


def _example(subject: Subject, node: int, after: list[str], seed: int | None) -> Example:
    side = subject.seated.kingmakers_at(node)[0]
    names = option_names((choice := _choice(subject, node, side)).options)
    lots = [Lot(names[at], scores) for at, scores in _lots(subject, node, side).items()]
    return Example(after, side, choice.prompt, lots, seed)


def _replayed(subject: Subject, chance: float) -> Example | None:
    """Plays as `play --auto` does, with one seed after another. Of the first that reach one, it gives the quickest."""
    question, budget, found = subject.question, subject.budget, list[Example]()
    with suppress(PipwiseError, Relearn):
        subject.solver.limits = limits = budget.begin(_STATUS, _SHARE)
        cursor, until = StrategyCursor(subject.solver), budget.spent + limits.seconds / 2
        terms = Terms(question.rule, question.values, question.aim, question.policies, cursor, limits, budget.progress)
        match = Match(terms, 0, people((), False))
        match.solved = True
        for match.seed in range(1, _MOST_SEEDS + 1) if chance * _MOST_SEEDS > 0.1 else ():
            match.start_over()
            match.advance()
            found += filter(None, [_first_in(subject, match)])
            if len(found) == _SEEDS_TO_CHOOSE_FROM or budget.spent > until:
                break
    return min(found, key=lambda each: len(each.after), default=None)


def _first_in(subject: Subject, match: Match) -> Example | None:
    explorer, machine = subject.explorer, subject.explorer.machine
    with blaming("the rule"), machine.running():
        position = machine.first()
        for at, (_, picks) in enumerate(match.history):
            if (node := explorer.find(*position)) is not None:
                node = explorer.deciding(node)
                if subject.seated.kingmakers_at(node):
                    after = [pause.tell(picks) for pause, picks in match.history[:at]]
                    return _example(subject, node, after, match.seed)
            position = machine.after(position, picks)
    return None


def _shortest(subject: Subject) -> Example:
    """For a kingmaker that is too rare for a seed to be found."""
    with subject.budget.step(_STATUS, _SHARE):
        before, waiting = {0: 0}, deque([0])
        while not subject.seated.kingmakers_at(node := waiting.popleft()):
            onward = {target: node for target, _ in subject.solution.taken(node) if target not in before}
            before |= onward
            waiting += onward
        path = [node]
        while path[-1]:
            path.append(before[path[-1]])
        return _example(subject, node, [step or "..." for step in tell_path(subject.explorer, path[::-1])], None)
