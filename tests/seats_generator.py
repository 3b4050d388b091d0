"""Random small rules for one to eight sides that each have a score, with policies for some of them."""

import random
from itertools import count, product

from replay import TooManyPlaysError
from seats_oracle import Game

from pipwise import load

KINDS = ("turns", "loop", "reveals", "loop of reveals", "turns", "ring", "one reveal", "open loop")
"""Only in an open loop can the sides keep play from ending, so every other kind has an equilibrium."""

MOST_PLAYS = 120

PRELUDE = """\
from dataclasses import dataclass
from fractions import Fraction

from pipwise import choose, pool, reveal, roll, rule, say, score

SIDES, LOW, SPREAD = {sides}, {low}, {spread}


@dataclass
class Purse:
    coins: int

    def take(self, more):
        self.coins = (self.coins + more) % 4


def erratic(salt, *numbers):
    for number in numbers:
        salt = (salt * salt + 17 * salt * number + 29 * number + 5) % 103
    return LOW + salt % SPREAD


def tip(side, amount):
    score(amount, to=side % SIDES)


def worths(outcome):
    return [erratic(7 * side + 3, outcome) for side in range(SIDES)]
"""


def wary(prompt, options, x):
    """By turns: best play, an option, a mix, and a mix that leaves a share to best play."""
    return [None, options[-1], {options[0]: 1, options[-1]: 2}, {options[0]: 1, None: 3}][(x + len(prompt)) % 4]


def small_game(seed, folder):
    """The first game from this seed that has a choice and not too many plays. The seed settles its kind."""
    for attempt in count():
        writer = _Writer(random.Random(f"{seed} {attempt}"), kind_of(seed))
        (path := folder / f"seats_{seed}_{attempt}.py").write_text(writer.module())
        try:
            game = Game(load(f"{path}:top"), policies=writer.policies(), most=MOST_PLAYS)
        except TooManyPlaysError:
            continue
        if any(fork.free for fork in game.forks):
            return game


def kind_of(seed):
    return KINDS[seed % len(KINDS)]


class _Writer:
    def __init__(self, rng, kind):
        self.rng, self.kind = rng, kind
        few = {"ring": [3, 3, 3, 4, 5]}.get(kind, [2, 3, 3, 4] if "reveal" in kind else None)
        self.sides = rng.choice(few or [1, 2, 3, 3, 3, 4, 5, 6, 7, 8])
        self.spread = rng.choice([2, 2, 3, 5, 19])
        """How many payoffs there are. Few make for ties, kingmakers and degenerate reveals."""
        self.low = rng.choice([0, 0, -(self.spread // 2), -self.spread])

    def policies(self):
        share = self.rng.choice([0, 0, 0.3, 0.7])
        ways = ["random", "first", "sloppy-30", "sloppy-30", wary, wary]
        return {side: self.rng.choice(ways) for side in range(self.sides) if self.rng.random() < share}

    def module(self):
        rng = self.rng
        options = [rng.choice([f"sides={self.sides}", 'sides="players"']), *["minimize=True"] * (rng.random() < 0.25)]
        if self.kind in ("turns", "reveals"):
            rules, body = self.finite(options)
        else:
            rules, body = self.looping()
        top = _function(f"@rule({', '.join(options)})\ndef top(players={self.sides}):", body)
        return "\n\n".join([PRELUDE.format(**vars(self)), *rules, top])

    def side(self):
        return self.rng.randrange(self.sides)

    def payoffs(self):
        return tuple(self.low + self.rng.randrange(self.spread) for _ in range(self.sides))

    def sizes(self):
        return [self.rng.choice([1, 2, 2, 2, 3] if self.sides > 2 else [2, 3, 4]) for _ in range(self.sides)]

    # Rules that end

    def finite(self, options):
        rng, rules, callees = self.rng, [], []
        shared = rng.choice(["", "", ", purses"])
        for name in ("inner", "outer"):
            body = [line for _ in range(rng.randint(1, 2)) for line in self.statement(callees, shared)]
            rules.append(_function(f"@rule\ndef {name}(x{shared}):", [*body, "return x % 5"]))
            callees = [*callees, name]
        body = ["x = 0", *["purses = [Purse(side % 3) for side in range(SIDES)]"] * bool(shared)]
        body += [line for _ in range(rng.randint(2, 4)) for line in self.statement(callees, shared)]
        body += ["x += sum(side * purse.coins for side, purse in enumerate(purses))"] * bool(shared)
        ending = rng.choice(["worths(x)", "tuple(worths(x))", "[side == x % SIDES for side in range(SIDES)]", "x % 7"])
        options += ["score=worths"] * (ending == "x % 7")
        return rules, [*body, f"return {ending}"]

    def statement(self, callees, shared):
        rng, salt = self.rng, self.rng.randrange(100)
        side = rng.choice([self.side(), f"(x + {salt}) % SIDES"])
        lists = ", ".join(f"range({size})" for size in self.sizes())
        forms = [
            [f'x = 2 * x + choose("Pick", range({rng.randint(1, 3)}), by={side})'],
            [f'x += choose("Which way", {{"left": 1, "right": 3}}, by={side})'],
            ['x = 3 * x + choose("Own pick", [0, 1, 2])'],
            [rng.choice(["x += roll({0: 1, 1: 2})", 'x += roll("d3")', 'x += max(pool(2, "d2"))'])],
            [f"score(erratic({salt}, x), to={side})"],
            [rng.choice([f"score(Fraction(erratic({salt}, x), 3))", f"tip(x, erratic({salt}, x) / 10)"])],
        ]
        for callee in callees:
            forms += [[f"x += {callee}.by({side})(x{shared})"]] * 2
            forms += [["for seat in range(min(SIDES, 3)):", f"    x += {callee}.by(seat)(x{shared})"]]
        if shared:
            forms += [
                [f'purses[{side}].take(choose("Take", [1, 2], by={self.side()}))'],
                [f"x += purses[{side}].coins"],
            ]
        if self.kind == "reveals":
            paying = ["for seat in range(SIDES):", f"    score(erratic({salt} + seat, x, *picks), to=seat)"]
            forms += [[f'picks = reveal("Show", {lists})', *paying, "x += picks[0] + 2 * picks[-1]"]] * 4
        lines = rng.choice(forms)
        return [f"if (x + {salt}) % 3:", *(f"    {line}" for line in lines)] if rng.random() < 0.2 else lines

    # Stochastic games. `x` is the state, and a negative one is an ending.

    def looping(self):
        rng = self.rng
        states = {"ring": self.sides, "one reveal": 1}.get(self.kind) or rng.randint(
            1, 3 if "reveal" in self.kind else 6
        )
        ends, scoring = [self.payoffs() for _ in range(states + 2)], rng.random() < 0.5
        rules, body = [], []
        for state in range(states):
            turn, chooser = self.side(), self.side()
            reveals = self.kind == "one reveal" or (
                self.kind == "loop of reveals" and (not state or rng.random() < 0.6)
            )
            sizes = self.sizes() if reveals else [rng.randint(2, 3)]
            moves = {
                picks: (self.payoffs() if scoring else (), self.onward(states, len(ends)))
                for picks in product(*map(range, sizes))
            }
            if self.kind == "one reveal":
                moves = {picks: (self.payoffs(), {-1: 1}) for picks in moves}
            if self.kind == "ring":
                turn, chooser, sizes, moves = state, 0, [2], self.stop_or_pass(state, ends)
            lists = ", ".join(f"range({size})" for size in sizes)
            asking = f'reveal("Show", {lists})' if reveals else f'(choose("Move", {lists}, by={chooser}),)'
            paying = ["for seat, amount in enumerate(paid):", "    score(amount, to=seat)"]
            lines = [f"paid, onward = MOVES_{state}[{asking}]", *paying, "return roll(onward)"]
            rules += [f"MOVES_{state} = {moves}\n", _function(f"@rule\ndef at_{state}(x):", lines)]
            body += [f"    {'el' * bool(state)}if x == {state}:", f"        x = at_{state}.by({turn})(x)"]
        return [f"ENDS = {ends}\n", *rules], ["x = 0", "while x >= 0:", "    say(x)", *body, "return ENDS[-1 - x]"]

    def onward(self, states, ends):
        rng = self.rng
        found = {rng.randrange(states): rng.choice([1, 2, 5, 30]) for _ in range(rng.randint(1, 2))}
        if self.kind == "open loop" and rng.random() < 0.5:
            return found
        return ({} if rng.random() < 0.2 else found) | {-1 - rng.randrange(ends): 1}

    def stop_or_pass(self, side, ends):
        """Each would rather that the next side stopped, and least of all the one before. Often all must mix."""
        rng = self.rng
        own = [rng.randint(3, 5), *(rng.randint(0, 2) for _ in range(self.sides - 2)), rng.randint(7, 12)]
        ends[side] = tuple(own[(seat - side) % self.sides] for seat in range(self.sides))
        passing = {(side + 1) % self.sides: rng.choice([9, 30, 200]), -len(ends): 1}
        return {(0,): ((), {-1 - side: 1}), (1,): ((), passing)}


def _function(heading, lines):
    return "\n    ".join([heading, *lines]) + "\n"
