"""Lists every play of a rule by running the real function, and takes each measure of pace straight from its definition.

A rule under test says "round" when a round starts, and "call NAME" when it is called. Pace takes no notice of that.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import groupby, product
from math import prod
from typing import NamedTuple

from pipwise.language.pauses import Choice, Reveal
from pipwise.language.verbs import hosted


class Waiting(BaseException):
    pass


class Script:
    def __init__(self, answers):
        self.answers, self.said, self.scores = list(answers), Counter(), []

    def ask(self, pause):
        if not self.answers:
            raise Waiting(pause)
        return self.answers.pop(0)

    def say(self, text):
        self.said[text] += 1

    def score(self, amount):
        self.scores.append(amount)

    def show(self, values, to):
        pass


class Play(NamedTuple):
    chance: Fraction
    answers: tuple
    kinds: tuple
    """For each pause: "roll", "choice", or None if it is neither."""
    said: Counter
    score: object


def plays(rule, mix=None, sides=0, sign=1, answers=(), kinds=()):
    """`mix(choice, answers)` gives the chance of each option. With none, a side takes its one best option."""
    script = Script(answers)
    try:
        with hosted(script, sides):
            outcome = rule()
    except Waiting as waiting:
        (pause,) = waiting.args
    else:
        if sides:
            outcome = tuple(map(sum, zip(outcome or [0] * sides, *filter(None, script.scores), strict=True)))
        return [
            Play(Fraction(1), answers, kinds, script.said, outcome if sides else (outcome or 0) + sum(script.scores))
        ]

    def after(picks, kind):
        return plays(rule, mix, sides, sign, (*answers, picks), (*kinds, kind))

    if not isinstance(pause, Choice | Reveal):
        handfuls, total = pause.chances()
        ways = [(Fraction(ways, total), after(picks, "roll" if picks else None)) for picks, ways in handfuls]
    elif isinstance(pause, Choice) and len(pause.options) == 1:
        ways = [(1, after((0,), None))]
    elif mix:
        mixes = [mix(choice, answers).items() for choice in (pause if isinstance(pause, Reveal) else [pause])]
        ways = [(prod(p for _, p in each), after(tuple(at for at, _ in each), "choice")) for each in product(*mixes)]
    else:
        options = [after((at,), "choice") for at in range(len(pause.options))]
        worths = [sign * sum(play.chance * _own(play, pause.side, sides) for play in each) for each in options]
        assert worths.count(max(worths)) == 1, "the rule must have no ties"
        ways = [(1, options[worths.index(max(worths))])]
    return [play._replace(chance=chance * play.chance) for chance, later in ways for play in later]


def _own(play, side, sides):
    return play.score[side] if sides else play.score * (-1) ** side


def lengths(every):
    """The distribution of rounds, rolls and choices, and the mean calls of each rule."""
    found, calls = defaultdict(Counter), Counter()
    for play in every:
        found["rounds"][play.said["round"]] += play.chance
        found["rolls"][play.kinds.count("roll")] += play.chance
        found["choices"][play.kinds.count("choice")] += play.chance
        calls.update({text[5:]: times * play.chance for text, times in play.said.items() if text.startswith("call ")})
    return {name: {count: float(p) for count, p in each.items()} for name, each in found.items()}, calls


def tension(every, winners, sides=2):
    reach, wins = Counter(), Counter()
    for play in every:
        for at in range(len(play.answers) + 1):
            reach[play.answers[:at]] += play.chance
            wins.update({(play.answers[:at], side): play.chance for side in winners(play.score)})
    found, steps = Counter(), 0
    for play in every:
        moments = [play.answers[:at] for at, kind in enumerate([*play.kinds, "end"]) if kind]
        curve = [[wins[moment, side] / reach[moment] for side in range(sides)] for moment in moments]
        leaders = [each.index(max(each)) for each in curve if each.count(max(each)) == 1]
        changes = len(list(groupby(leaders))[1:])
        decided = [all(p <= Fraction(1, 20) or p >= Fraction(19, 20) for p in each) for each in curve].index(True)
        was_behind = any(each[side] < Fraction(1, 4) for each in curve for side in winners(play.score))
        found["comeback"] += play.chance * was_behind
        found["lead_changes"] += play.chance * changes
        found["lead_changed"] += play.chance * bool(changes)
        found["left"] += play.chance * (len(curve) - 1 - decided)
        steps += play.chance * (len(curve) - 1)
    return {name: float(each) for name, each in {**found, "share_left": found["left"] / steps}.items()}
