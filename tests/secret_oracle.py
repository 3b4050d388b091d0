"""An oracle for small rules with secrets: runs the real function down every path, and keeps what each side remembers.

It shares nothing with the compiler, the explorer or the solvers. Every play of the rule must end.

A side's *memory* is a tuple of these events, in which each value is its `repr` at that moment:

    ("result", value)             a roll, a pool or a draw that it saw
    ("shown", value)              one value of a `show`
    ("asked", prompt, options)    a choice of its own
    ("picked", position)          its own pick
    ("other picked", option)      a pick of the other side that it saw

A *move* is a memory that ends in "asked", with the position picked there. None stands for no move yet.
"""

from collections import Counter, defaultdict
from copy import deepcopy
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, NamedTuple

from replay import MOST_PLAYS, Ending, TooManyPlaysError, answers, game_value, value_of
from scipy.optimize import linprog
from scipy.sparse import dok_array, hstack

from pipwise.language.pauses import Choice, Reveal
from pipwise.language.verbs import hosted

SIDES = (0, 1)


class Fork(NamedTuple):
    pause: Any
    memories: tuple
    """What is remembered by the side that makes each of the pause's choices."""
    scored: Fraction
    """What the play has scored before the pause."""
    branches: dict


class Play(NamedTuple):
    chance: Fraction
    """Its chance if both sides play towards it."""
    moves: tuple
    """Each side's last move."""
    outcome: Any
    score: Fraction


def choices_of(pause):
    return tuple(pause) if isinstance(pause, Reveal) else (pause,) * isinstance(pause, Choice)


class _Witness:
    """Answers from a script and then with the first answer, and notes what each side sees."""

    def __init__(self, picks):
        self.picks, self.met, self.scored, self.memory = list(picks), [], Fraction(0), [(), ()]

    def ask(self, pause):
        choices = choices_of(pause)
        if len(self.met) == len(self.picks):
            self.picks.append(next(iter(answers(pause))))
        picks = self.picks[len(self.met)]
        for choice in choices:
            self._note([choice.side], "asked", choice.prompt, repr(choice.options))
        self.met.append((pause, tuple(self.memory[choice.side] for choice in choices), self.scored))
        if not choices:
            self._note(pause.seen_by, "result", repr(pause.answer(picks)))
        for choice, at in zip(choices, picks, strict=False):
            self._note([choice.side], "picked", at)
        for choice, at in zip(choices, picks, strict=False):
            if pause.seen_by is None or 1 - choice.side in pause.seen_by:
                self._note([1 - choice.side], "other picked", repr(choice.options[at]))
        return picks

    def show(self, values, to):
        for value in values:
            self._note(to, "shown", repr(value))

    def score(self, amount):
        self.scored += amount

    def say(self, text):
        pass

    def _note(self, sides, *event):
        for side in SIDES if sides is None else sides:
            self.memory[side] += (event,)


def _tree_of(rule, params, most):
    plays = 0

    def grow(script):
        nonlocal plays
        if (plays := plays + 1) > most:
            raise TooManyPlaysError
        with hosted(host := _Witness(script)):
            tree = Ending(rule(**deepcopy(params)), host.scored)
        for depth in reversed(range(len(script), len(host.met))):
            first, *others = answers(host.met[depth][0])
            rest = {picks: grow([*host.picks[:depth], picks]) for picks in others}
            tree = Fork(*host.met[depth], {first: tree, **rest})
        return tree

    return grow([])


class Game:
    """Every play of a rule.

    `fixed` maps a side to its behaviour: a function of its memory and the `Choice` that gives a weight for each
    option. The picks of such a side count as chance.
    """

    def __init__(self, rule, params=None, fixed=None, most=MOST_PLAYS):
        self.rule, self.params, self.fixed = rule, params or {}, fixed or {}
        self.highest = int(rule.options.get("minimize", False))
        """The side that wants the highest score."""
        self.tree = _tree_of(rule, self.params, most)
        self.plays = []
        self.next_choices = defaultdict(dict), defaultdict(dict)
        """For each side and move: the memories with which it may choose next, and how many options it has there."""
        self._gather(self.tree, Fraction(1), (None, None))

    def _gather(self, tree, chance, moves):
        if isinstance(tree, Ending):
            self.plays.append(Play(chance, moves, tree.outcome, self.score_of(tree)))
            return
        for picks, share in self.shares(tree).items():
            after = list(moves)
            for choice, memory, at in self.free_picks(tree, picks):
                self.next_choices[choice.side][moves[choice.side]][memory] = len(choice.options)
                after[choice.side] = memory, at
            self._gather(tree.branches[picks], chance * share, tuple(after))

    def score_of(self, ending):
        return value_of(ending, self.rule, self.params)

    def shares(self, fork):
        """The part that chance and the fixed sides have in each answer."""
        shares = {picks: share or 1 for picks, share in answers(fork.pause).items()}
        for nth, choice in enumerate(choices_of(fork.pause)):
            if choice.side in self.fixed:
                weights = list(map(Fraction, self.fixed[choice.side](fork.memories[nth], choice)))
                shares = {picks: share * weights[picks[nth]] / sum(weights) for picks, share in shares.items()}
        return shares

    def free_picks(self, fork, picks):
        """The choice, the memory and the position for each pick by a side that is not fixed."""
        made = zip(choices_of(fork.pause), fork.memories, picks, strict=False)
        return [each for each in made if each[0].side not in self.fixed]

    def moves(self, side):
        """Each comes after the move that leads to it."""
        found = [None]
        for move in found:
            found += [(memory, at) for memory, size in self.next_choices[side][move].items() for at in range(size)]
        return found


# The value of a game


def open_value(game):
    """The value if both sides saw everything, and neither were fixed."""
    return value_of(game.tree, game.rule, game.params)


def count_plans(game, side, move=None):
    """The number of pure strategies that differ where play can come."""
    choices = game.next_choices[side][move].items()
    return prod(sum(count_plans(game, side, (memory, at)) for at in range(size)) for memory, size in choices)


def _plans(game, side, move=None):
    parts = [
        [{memory: at} | rest for at in range(size) for rest in _plans(game, side, (memory, at))]
        for memory, size in game.next_choices[side][move].items()
    ]
    return [{memory: at for part in chosen for memory, at in part.items()} for chosen in product(*parts)]


def normal_form_value(game):
    """The value as a fraction, from playing each pure strategy against each. Ask `count_plans` first."""

    def mean(tree, plans):
        if isinstance(tree, Ending):
            return game.score_of(tree)
        return sum(
            share * mean(tree.branches[picks], plans)
            for picks, share in game.shares(tree).items()
            if all(plans[choice.side][memory] == at for choice, memory, at in game.free_picks(tree, picks))
        )

    sign, columns = -1 if game.highest else 1, _plans(game, 1)
    matrix = [[sign * mean(game.tree, (row, column)) for column in columns] for row in _plans(game, 0)]
    return sign * game_value(matrix)


def sequence_form_value(game):
    """The value as a float, by the linear program of Koller, Megiddo and von Stengel."""
    high, low = game.highest, 1 - game.highest
    places = [{move: at for at, move in enumerate(game.moves(side))} for side in SIDES]
    payoffs = dok_array((len(places[low]), len(places[high])))
    sums = Counter()
    for play in game.plays:
        sums[places[low][play.moves[low]], places[high][play.moves[high]]] += play.chance * play.score
    for place, amount in sums.items():
        payoffs[place] = float(amount)
    ours, theirs = _flows(game, high, places[high]), _flows(game, low, places[low])
    weights, values = len(places[high]), theirs.shape[0]
    found = linprog(
        [0] * weights + [-1] + [0] * (values - 1),
        A_ub=hstack([-payoffs.tocsr(), theirs.T]),
        b_ub=[0] * len(places[low]),
        A_eq=hstack([ours, dok_array((ours.shape[0], values))]),
        b_eq=[1] + [0] * (ours.shape[0] - 1),
        bounds=[(0, None)] * weights + [(None, None)] * values,
    )
    assert found.success, found.message
    return -found.fun


def _flows(game, side, places):
    """The first row is the start. Each other row shares the weight of a move among the options of a next choice."""
    choices = [(move, *each) for move in places for each in game.next_choices[side][move].items()]
    rows = dok_array((1 + len(choices), len(places)))
    rows[0, 0] = 1
    for row, (move, memory, size) in enumerate(choices, 1):
        rows[row, places[move]] = -1
        for at in range(size):
            rows[row, places[memory, at]] = 1
    return rows.tocsr()


# The judging of a strategy


class Verdict(NamedTuple):
    """Its figures are fractions if the strategy's are."""

    score: Any
    """When both sides follow the strategy."""
    outcomes: dict
    replies: tuple
    """For each side: the score when it follows the strategy, and the other side makes its best reply."""
    worths: dict
    """For each real choice and move that the pair may play: the advised worth, and the mean score still to come."""


def asking(cursor):
    """The `ask` of `judge` for a strategy's cursor."""

    def ask(history, side):
        cursor.restart()
        for picks in history:
            cursor.step(picks)
        return cursor.advice(side)

    return ask


def judge(game, ask, within=0):
    """The verdict on a strategy, which must give a side the same advice wherever its memory is the same.

    `ask(history, side)` is given the picks of all pauses so far, and returns `.chance` and `.worth` for each option.
    It is asked at every choice of every play, however unlikely, except those of a fixed side.
    """
    advice = _gather_advice(game, ask, within)
    reach = [_reach(game, side, advice) for side in SIDES]
    score, outcomes = 0, Counter()
    for play in game.plays:
        if chance := play.chance * reach[0][play.moves[0]] * reach[1][play.moves[1]]:
            score += chance * play.score
            outcomes[play.outcome] += chance
    replies = tuple(_best_reply(game, side, reach[side]) for side in SIDES)
    return Verdict(score, dict(outcomes), replies, _worths(game, advice, within))


def _gather_advice(game, ask, within):
    advice, first_met = {}, {}

    def visit(fork, history):
        for choice, memory, _ in game.free_picks(fork, (0, 0)):
            given = list(ask(history, choice.side))
            where = f"side {choice.side} after {history}, remembering {memory}"
            assert len(given) == len(choice.options), f"other options for {where}: {given}"
            chances = [each.chance for each in given]
            assert min(chances) >= 0 and abs(sum(chances) - 1) <= within, f"no mix for {where}: {given}"
            known = advice.setdefault((choice.side, memory), given)
            other = first_met.setdefault((choice.side, memory), history)
            assert all(
                abs(now.chance - then.chance) <= within
                and (now.worth == then.worth or abs(now.worth - then.worth) <= within)
                for now, then in zip(given, known, strict=True)
            ), f"a secret leaks to {where}: {given}, but {known} after {other}"
        for picks, branch in fork.branches.items():
            if isinstance(branch, Fork):
                visit(branch, (*history, picks))

    if isinstance(game.tree, Fork):
        visit(game.tree, ())
    return advice


def _reach(game, side, advice):
    """The side's own part in the chance of each of its moves."""
    reach = {None: 1}
    for move in game.moves(side):
        for memory in game.next_choices[side][move]:
            reach |= {(memory, at): reach[move] * each.chance for at, each in enumerate(advice[side, memory])}
    return reach


def _best_reply(game, side, reach):
    other, totals = 1 - side, Counter()
    better = max if other == game.highest else min
    for play in game.plays:
        totals[play.moves[other]] += play.chance * reach[play.moves[side]] * play.score
    for move in reversed(game.moves(other)):
        for memory, size in game.next_choices[other][move].items():
            totals[move] += better(totals[memory, at] for at in range(size))
    return totals[None]


def _worths(game, advice, within):
    chances, to_come = Counter(), Counter()

    def total(tree, chance):
        """The sum over the plays from here of chance times score."""
        if isinstance(tree, Ending):
            return chance * game.score_of(tree)
        found = 0
        for picks, share in game.shares(tree).items():
            made = [(choice.side, memory, at) for choice, memory, at in game.free_picks(tree, picks)]
            if onward := chance * share * prod(advice[side, memory][at].chance for side, memory, at in made):
                found += (part := total(tree.branches[picks], onward))
                for move in made:
                    chances[move] += onward
                    to_come[move] += part - onward * tree.scored
        return found

    total(game.tree, Fraction(1))
    return {
        move: (advice[move[:2]][move[2]].worth, to_come[move] / chance)
        for move, chance in chances.items()
        if chance > within and len(advice[move[:2]]) > 1
    }
