"""An oracle for small rules whose sides each have a score: runs the real function down every path, in fractions.

It shares nothing with the compiler, the explorer or the solvers. A rule that loops must `say` its whole state at the
top of each round, so that the same words are the same state. Each round is then a tree, whose leaves end the play or
lead to a round. A rule that says nothing is one round.
"""

import inspect
from collections import Counter
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, NamedTuple

from replay import TooManyPlaysError, answers

from pipwise.language.pauses import Choice, Reveal
from pipwise.language.verbs import hosted

START = None
"""The round in which play begins."""


class Leaf(NamedTuple):
    scored: tuple
    """By each side in this round, with the worth of the outcome."""
    outcome: Any
    leads_to: str | None


@dataclass(eq=False)
class Fork:
    history: tuple
    pause: Any
    scored: tuple
    slips: list
    """For each choice of the pause: the chance that a policy gives to each option. The rest is left to best play."""
    branches: dict

    @property
    def choices(self):
        return choices_of(self.pause)

    @property
    def free(self):
        """The places of the choices in which best play has a say."""
        return [nth for nth, slips in enumerate(self.slips) if len(slips) > 1 and sum(slips) < 1]

    def meaning(self, nth, meant):
        """The mix of a side whose best play is to pick by the weights `meant`."""
        left = Fraction(1 - sum(self.slips[nth]), sum(meant))
        return [slip + left * weight for slip, weight in zip(self.slips[nth], meant, strict=True)]

    def shares(self, mixes):
        if not self.choices:
            return answers(self.pause)
        return {picks: prod(mix[at] for mix, at in zip(mixes, picks, strict=True)) for picks in self.branches}


def choices_of(pause):
    return tuple(pause) if isinstance(pause, Reveal) else (pause,) * isinstance(pause, Choice)


def _all_picks(pause):
    return list(
        product(*(range(len(each.options)) for each in choices)) if (choices := choices_of(pause)) else answers(pause)
    )


def _slips(policy, choice):
    """A written policy may read `x`, which is taken from the innermost function that has one."""
    size = len(choice.options)
    if size == 1 or policy == "first":
        return [Fraction(at == 0) for at in range(size)]
    if not callable(policy):
        return [{None: 0, "random": 1, "sloppy-30": Fraction(3, 10)}[policy] * Fraction(1, size)] * size
    frame = inspect.currentframe()
    while "x" not in frame.f_locals:
        frame = frame.f_back
    picked = policy(choice.prompt, list(choice.options), frame.f_locals["x"])
    weights = picked if isinstance(picked, dict) else {picked: 1}
    return [Fraction(weights.get(option, 0), sum(weights.values())) for option in choice.options]


class _RoundOver(BaseException):
    pass


class _Host:
    """Answers from a script and then with the first answer, until the round after so many `sayings` is over."""

    def __init__(self, game, script, sayings):
        self.game, self.picks, self.sayings = game, list(script), sayings
        self.met, self.scored, self.said = [], (0,) * game.sides, None

    def ask(self, pause):
        if len(self.met) == len(self.picks):
            self.picks.append(_all_picks(pause)[0])
        slips = [_slips(self.game.policies.get(each.side), each) for each in choices_of(pause)]
        self.met.append((pause, self.scored, slips))
        return self.picks[len(self.met) - 1]

    def score(self, amount):
        self.scored = _sum([(1, self.scored), (1, amount)]) if amount else self.scored

    def say(self, text):
        if not self.sayings:
            self.said = text
            raise _RoundOver
        self.sayings, self.scored = self.sayings - 1, (0,) * self.game.sides


def _exact(number):
    return Fraction(repr(number) if isinstance(number, float) else number)


def _sum(terms):
    return tuple(map(sum, zip(*([share * each for each in vector] for share, vector in terms if share), strict=True)))


class Game:
    """Every round of a rule, where `policies` maps a side to its policy."""

    def __init__(self, rule, params=None, policies=None, most=100_000):
        self.rule, self.params, self.policies, self.plays_left = rule, params or {}, policies or {}, most
        given = inspect.signature(rule).bind(**self.params)
        given.apply_defaults()
        self.sides = given.arguments.get(rule.options["sides"], rule.options["sides"])
        self.sign = -1 if rule.options.get("minimize") else 1
        self.forks, self.rounds, self._ways = [], {}, {START: ([], 0)}
        while waiting := [name for name in self._ways if name not in self.rounds]:
            self.rounds[waiting[0]] = self._grow(*self._ways[waiting[0]])
        self.has_one_answer = len(self.rounds) == 1 and all(len(fork.free) < 2 for fork in self.forks)
        """Whether backward induction settles it."""

    def _grow(self, script, sayings):
        if not self.plays_left:
            raise TooManyPlaysError
        self.plays_left, outcome = self.plays_left - 1, None
        with suppress(_RoundOver), hosted(host := _Host(self, script, sayings), self.sides):
            outcome = self.rule(**deepcopy(self.params))
            worth = self.rule.options.get("score", lambda same: same)(outcome)
            host.score(tuple(map(_exact, worth)) if isinstance(worth, list | tuple) else 0)
        if host.said is not None:
            self._ways.setdefault(host.said, (host.picks, sayings + 1))
        tree = Leaf(host.scored, tuple(outcome) if isinstance(outcome, list) else outcome, host.said)
        for depth in reversed(range(len(script), len(host.met))):
            first, *others = _all_picks(host.met[depth][0])
            rest = {picks: self._grow([*host.picks[:depth], picks], sayings) for picks in others}
            tree = Fork(tuple(host.picks[:depth]), *host.met[depth], {first: tree, **rest})
            self.forks.append(tree)  # so each comes after all that follow it
        return tree


def by_induction(game):
    """Each side's score in a game that has one answer. A side picks evenly among the options that are best for it."""

    def value(tree):
        if isinstance(tree, Leaf):
            return tree.scored
        after = {picks: value(branch) for picks, branch in tree.branches.items()}
        mixes = list(tree.slips)
        for nth in tree.free:
            own = [game.sign * each[tree.choices[nth].side] for each in _options(tree, mixes, nth, after)]
            mixes[nth] = tree.meaning(nth, [worth == max(own) for worth in own])
        return _sum((share, after[picks]) for picks, share in tree.shares(mixes).items())

    return value(game.rounds[START])


def _options(fork, mixes, nth, after):
    """What each option of one choice is worth to every side, against the other mixes."""
    size = len(fork.slips[nth])
    sure = ([*mixes[:nth], [int(at == pick) for at in range(size)], *mixes[nth + 1 :]] for pick in range(size))
    return [_sum((share, after[picks]) for picks, share in fork.shares(each).items()) for each in sure]


# The judging of a strategy. A *profile* has a list of mixes for each fork.


class NeverEndsError(Exception):
    """Under this profile, play from some round may go on for ever."""


class Verdict(NamedTuple):
    scores: tuple
    outcomes: dict
    gain: Fraction
    """The most that one side could get by playing otherwise from the start."""
    gain_anywhere: Fraction
    """The same from any pause, however unlikely."""
    misadvice: Fraction
    """How far an advised worth is from the side's score to come, at most."""


def judge(game, cursor):
    """The verdict on the strategy that `cursor` follows. Floats are taken as the fractions that they are."""
    profile, advised = {}, {}
    for fork in game.forks:
        profile[fork] = mixes = list(fork.slips)
        cursor.restart()
        for picks in fork.history:
            cursor.step(picks)
        for nth in fork.free:
            advised[fork, nth] = advice = cursor.advice(fork.choices[nth].side)
            assert tuple(each.option for each in advice) == fork.choices[nth].options
            chances = [Fraction(each.chance) for each in advice]
            assert abs(sum(chances) - 1) < 1e-12, f"no mix after {fork.history}: {advice}"
            assert min(chances) >= 0
            mixes[nth] = fork.meaning(nth, chances)
    outcomes, value = follow(game, profile)
    misadvice = 0
    for (fork, nth), advice in advised.items():
        if fork.choices[1:] and any(fork.slips[nth]):  # There the worth may be that of meaning to pick, and slipping.
            continue
        side, after = fork.choices[nth].side, {picks: value(branch) for picks, branch in fork.branches.items()}
        for each, worth in zip(advice, _options(fork, profile[fork], nth, after), strict=True):
            misadvice = max(misadvice, abs(Fraction(each.worth) - worth[side] + fork.scored[side]))
    first, gain, anywhere = game.rounds[START], 0, 0
    for side in range(game.sides):
        best = best_reply(game, profile, side, value)
        gain = max(gain, game.sign * (best(first)[side] - value(first)[side]))
        anywhere = max([anywhere, *(game.sign * (best(fork)[side] - value(fork)[side]) for fork in game.forks)])
    return Verdict(value(first), outcomes, gain, anywhere, misadvice)


def follow(game, profile):
    """The outcome table, and a function that gives each side's score through a fork or leaf, from its round's top."""
    rows = {name: Counter() for name in game.rounds}

    def spread(tree, chance, row):
        if isinstance(tree, Leaf):
            row[("outcome", tree.outcome) if tree.leads_to is None else ("round", tree.leads_to)] += chance
            row.update({("score", side): chance * each for side, each in enumerate(tree.scored)})
            return
        for picks, share in tree.shares(profile[tree]).items():
            if share:
                spread(tree.branches[picks], chance * share, row)

    for name, tree in game.rounds.items():
        spread(tree, Fraction(1), rows[name])
    for name, row in rows.items():
        if not (leaving := 1 - row.pop(("round", name), 0)):
            raise NeverEndsError(name)
        for key in row:
            row[key] /= leaving
        for other in rows.values():
            if share := other.pop(("round", name), 0):
                other.update({key: share * each for key, each in row.items()})
    values = {}

    def value(tree):
        if isinstance(tree, Leaf):
            onward = rows[tree.leads_to] if tree.leads_to is not None else Counter()
            return tuple(each + onward["score", side] for side, each in enumerate(tree.scored))
        if tree not in values:
            shares = tree.shares(profile[tree]).items()
            values[tree] = _sum((share, value(tree.branches[picks])) for picks, share in shares if share)
        return values[tree]

    return {outcome: chance for (kind, outcome), chance in rows[START].items() if kind == "outcome"}, value


def best_reply(game, profile, side, value):
    """The values once `side` has changed to its best play among those that end, by Howard's policy iteration."""
    own = [(fork, nth) for fork in game.forks for nth in fork.free if fork.choices[nth].side == side]
    while True:
        better = {}
        for fork, nth in own:
            after = {picks: value(branch) for picks, branch in fork.branches.items()}
            worths = [game.sign * each[side] for each in _options(fork, profile[fork], nth, after)]
            mix = fork.meaning(nth, [worth == max(worths) for worth in worths])
            if sum(map(prod, zip(mix, worths, strict=True))) > game.sign * value(fork)[side]:
                better[fork] = [*profile[fork][:nth], mix, *profile[fork][nth + 1 :]]
        if not better:
            return value
        profile = profile | better
        _, value = follow(game, profile)


def has_plain_answer(game):
    """Whether a game without reveals has equilibria that end and do not mix, all with the same scores, none below 0.

    Such a game should not be refused, since no side gains by play that never ends, or by making another give way.
    """
    free, found = [fork for fork in game.forks if fork.free], set()
    for picks in product(*(range(len(fork.branches)) for fork in free)):
        profile = {fork: fork.slips for fork in game.forks}
        for fork, pick in zip(free, picks, strict=True):
            profile[fork] = [fork.meaning(0, [at == pick for at in range(len(fork.branches))])]
        with suppress(NeverEndsError):
            _, value = follow(game, profile)
            if all(best_reply(game, profile, side, value) is value for side in range(game.sides)):
                found.add(tuple(game.sign * each for tree in game.rounds.values() for each in value(tree)))
    return len(found) == 1 and min(*found) >= 0


def check(game, result):
    """Fail unless `result` has the right scores and outcome table, and a strategy that no side would leave."""
    rounding = 0 if result.exact else 1e-14
    """The advice is itself rounded to floats."""
    verdict = judge(game, result.strategy.cursor())
    assert result.score == result.scores[0]
    assert max(result.error, result.gain) <= (0 if result.exact else 1e-6)
    for scores in (verdict.scores, *([by_induction(game)] if game.has_one_answer else [])):
        for ours, theirs in zip(result.scores, scores, strict=True):
            assert abs(Fraction(ours) - theirs) <= result.error + rounding, (result.scores, list(map(float, scores)))
    assert verdict.gain <= result.gain + rounding, float(verdict.gain)
    assert verdict.gain_anywhere <= result.gain + 1000 * rounding, float(verdict.gain_anywhere)
    assert verdict.misadvice <= result.error + 1000 * rounding, float(verdict.misadvice)
    table = {tuple(each) if isinstance(each, list) else each: chance for each, chance in result.table}
    for outcome in {*table, *verdict.outcomes}:
        assert abs(table.get(outcome, 0) - verdict.outcomes.get(outcome, 0)) <= 1000 * rounding, outcome
    return verdict
