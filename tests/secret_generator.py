"""Writes small random rules with secrets as source files. Every play of such a rule ends.

A rule is a few scenes and a score that depends erratically on some of its variables. A scene is a form: text in which
`<kind>` stands for a random piece of that kind. Within one form, `<s>` is always the same side and `<t>` the other,
`<x>` and `<y>` are new variables that hold secrets, `<p>` and `<q>` are new variables that hold picks, and `<d>` is a
new variable that no later scene reads. `<k>` is one earlier secret.
"""

import random
import re

from replay import TooManyPlaysError
from secret_oracle import Game, open_value, sequence_form_value

from pipwise import load

MOST_PLAYS = 300

HEAD = """\
from dataclasses import dataclass, field
from typing import NamedTuple

from pipwise import choose, draw, pool, reveal, roll, rule, say, score, show, without


class Card(NamedTuple):
    rank: int
    suit: str


@dataclass
class Box:
    n: int = 0
    items: list = field(default_factory=list)

    def put(self, n):
        self.n += n
        self.items.append(n)

    def open(self, side):
        show(self.n, to=side)


def tell(value, side):
    show(value, to=side)
    return value


def erratic(salt, *numbers):
    for number in numbers:
        salt = (salt * salt + 17 * salt * number + 29 * number + 5) % 103
    return salt % 9 - 4
"""

DEALS = [
    "<x> = roll(<die>, seen_by=<hidden>)",
    "<x> = roll(<die>, seen_by=<s>)\n<y> = roll((0, 1), seen_by=<t>)",
    "<x> = sum(pool(2, (0, 1), seen_by=<hidden>))",
    "<x> = pool(2, 'd2', seen_by=<hidden>)[-1]",
    "<x> = sum(draw(2, {0: 2, 1: 1, 2: 1}, seen_by=<hidden>)) % 2",
    "(<x>,) = draw(1, (0, 1, 2), seen_by=<s>)\n(<y>,) = draw(1, without((0, 1, 2), [<x>]), seen_by=<hidden>)",
    "<x> = roll([Card(0, 'red'), Card(1, 'red'), Card(1, 'blue')], seen_by=<hidden>).rank",
    "<x> = choose('Hide', <options>, by=<s>, seen_by=[])",
    "<x> = choose('Hide', (0, 1), by=<s>, seen_by=<s>)",
    "xs.append(roll((0, 1), seen_by=<hidden>))\n<x> = xs[-1]",
    "box.put(roll((0, 1, 1), seen_by=<hidden>))\n<x> = box.n",
]
TWISTS = [
    # Who sees depends on a secret.
    "<x> = roll((0, 1), seen_by=<k> % 2)",
    "<x> = roll((0, 1), seen_by=[<s>] if <k> % 2 else [])",
    "<x> = choose('Hide', (0, 1), by=<s>, seen_by=[<t>] if <k> % 2 else [])",
    "show(<old>, to=[side for side in (0, 1) if (side + <k>) % 3])",
    # Shows.
    "show(<k>, to=<who>)",
    "show(<k> % 2, <old> > 0, to=<who>)",
    "if <k> % 2:\n    show('odd', to=<who>)",
    "if <k> == 1:\n    show(to=<who>)",
    "if roll((0, 1), seen_by=<who>):\n    show(<k>, to=<who>)",
    "if choose('Peek', (0, 1), by=<s>, seen_by=<who>):\n    score(<t> - <s>)\n    show(<k>, to=<s>)",
    "if choose('Boast', (0, 1), by=<s>, seen_by=<who>):\n    show(<k>, to=<t>)",
    "<d> = tell(<k> // 2, <who>)",
    "<d> = [tell(n, <s>) for n in range(<k> % 3)]",
    "def <d>():\n    show(<k> % 2, to=<who>)\n<d>()",
    "box.put(<k> % 2)\nbox.open(<who>)",
    "xs.append(<k> % 2)\nshow(xs, to=<who>)\nxs.pop()",
    "show(xs, to=<who>)\nxs.append(<k>)",
    "show(Box(<k> // 2, [1]), to=<who>)",
    "show(Card(<k> % 2, 'red'), to=<who>)",
    "say(f'The secret is {<k>}.')",
    # What is never read again is still remembered, and may tell of what is.
    "<d> = roll([<k> % 2, <k> % 2, 1 - <k> % 2], seen_by=<who>)",
    "pool(2, {0: 1 + <k> % 3, 1: 1}, seen_by=<who>)",
    "<d> = roll((0, 1), seen_by=<hidden>)\nshow((<d> + <k>) % 2, to=<who>)",
    "<d> = roll((0, 1), seen_by=[])\nshow((<d> + <k>) % 2, to=<who>)\n<choice>\nshow(<d>, to=<who>)",
    "<d> = roll((0, 0, 1), seen_by=<s>)\n<x> = roll([<d>, 2], seen_by=<hidden>)",
    "<d> = roll((0, 1), seen_by=<s>)\n<x> = (<d> + roll((0, 0, 1), seen_by=<t>)) % 2",
    "<k> = (<k> + roll((0, 0, 1), seen_by=<who>)) % 2",
    "choose('Signal', 'ab', by=<s>)",
    # Pauses with one answer.
    "roll([<k> % 2], seen_by=<who>)",
    "draw(<k> % 2, [7], seen_by=<who>)",
    "choose('Go on', [<k> % 2], by=<s>, seen_by=<who>)",
    "if <k> % 2:\n    choose('Wait', ['wait'], by=<s>, seen_by=<who>)",
    # Different lines that look alike, or nearly so.
    "if <k> % 2:\n    <p> = roll((0, 1))\nelse:\n    <p> = roll((0, 1, 1))",
    "if <k> % 2:\n    roll([(1,)], seen_by=<s>)\nelse:\n    pool(1, [1], seen_by=<s>)",
    "if <k> % 2:\n    show(0, 1, to=<s>)\nelse:\n    show(0)\n    show(1, to=<s>)",
    "if <k> % 2:\n    show(0, 1, to=<s>)\nelse:\n    show((0, 1), to=<s>)",
    "if <k> % 2:\n    show(1, to=<s>)\nelse:\n    roll([1], seen_by=<s>)",
    "if <k> % 2:\n    choose('Go on', [1], by=<s>)\nelse:\n    roll([1])",
    "if <k> % 2:\n    show(1)\n    roll([2])\nelse:\n    roll([2])\n    show(1)",
    # The number of pauses depends on a secret.
    "<x> = 0\nfor _ in range(<k> % 3):\n    <x> += roll((0, 1), seen_by=<hidden>)",
    "<x> = 0\nwhile <x> < 2 and roll((0, 1), seen_by=<hidden>):\n    <x> += 1",
    "<x> = 0\nwhile <x> < 2 and choose('More', (0, 1), by=<s>, seen_by=[]):\n    <x> += 1",
    "<x> = sum(pool(<k> % 3, (0, 1), seen_by=<hidden>))",
    # Scores and early ends.
    "score(<payoff>)",
    "score(<k> / 2)",
    "if <k> == 1 and <old> % 2:\n    return <outcome>",
    "if choose('Quit', (0, 1), by=<s>):\n    return <outcome>",
]
GUESS = "<p> = choose('Guess', (0, 1), by=<s>)\nscore((<t> - <s>) * 2 * (<p> == <k> % 2))"
CHOICES = [
    "<p> = choose('Pick', <options>, by=<s>)",
    "<p> = choose('Pick', <options>, by=<s>, seen_by=<who>)",
    GUESS,
    "<p> = choose('Bet', (0, 1), by=<s>)\n<q> = <p> and choose('Call', (0, 1), by=<t>)",
    "<p> = choose(f'Pick at {<k> // 2}', (0, 1), by=<s>)",
    "<p> = choose('Pick', (0, 1), by=<k> % 2 * <two>, seen_by=<who>)",
    "if <k> % 2:\n    <p> = choose('Pick', (0, 1), by=<s>)\nelse:\n    <p> = 1 - choose('Pick', (0, 1), by=<s>)",
    "if <k> % 2:\n    <p> = choose('Left', (0, 1), by=<s>)\nelse:\n    <p> = choose('Right', (1, 0), by=<s>)",
    "<p> = 0\nif <k> % 2:\n    <p> = choose('Pick', (0, 1), by=<s>, seen_by=[])\n<q> = choose('Pick', (0, 1), by=<s>)",
    "<p> = choose('Card', [Card(0, 'red'), Card(1, 'red')], by=<s>, seen_by=<who>).rank",
    "<p> = choose('Box', [Box(0), Box(1, [<k> // 2])], by=<s>).n",
]
DUELS = [
    "<p>, <q> = reveal('Both', <options>, <options>)",
    "<p>, <q> = reveal(f'Both at {<k> // 2}', (0, 1), (0, 1))",
    "<p> = choose('First', (0, 1), by=<s>, seen_by=[])\n<q> = choose('Second', (0, 1), by=<t>)",
    "<d> = [0, 0]\nfor side in (<k> % 2, 1 - <k> % 2):\n"
    "    <d>[side] = choose('Turn', (0, 1), by=side, seen_by=<who>)\n<p>, <q> = <d>",
    "if <k> % 2:\n    <p>, <q> = reveal('Both', (0, 1), (0, 1))\nelse:\n"
    "    <p> = choose('Both', (0, 1), seen_by=[])\n    <q> = choose('Both', (0, 1), by=1)\n    show(<p>, to=<who>)",
]
CALLS = [
    "<p> = <callee>(<old>) % 3",
    "<p> = <callee>.by(<two>)(<old>) % 3",
    "<x> = <callee>.by(<k> % 2 * <two>)(0) % 2",
    "score(<callee>.by(<two>)(<k>))",
]
PIECES = {
    "die": ["(0, 1)", "(0, 1)", "'d2'", "(0, 0, 1)", "{0: 2, 1: 3}", "range(3)"],
    "hidden": ["0", "1", "[]", "[0]", "(1,)", "[]"],
    "who": ["0", "1", "0", "1", "[]", "[0, 1]", "None", "<k> % 2"],
    "options": [
        "(0, 1)",
        "(0, 1)",
        "range(3)",
        "[0, 1, 0]",
        "[0, 1 + <k> // 2]",
        "range(1 + <k> % 2)",
        "[<k> % 2, 1 - <k> % 2]",
        "[1, <k> % 2]",
        "{'low': 0, 'high': 1}",
        "{'same': <k> % 2, 'other': 1 - <k> % 2}",
        "{'a': 0, 'b': 1, 'c': 0}",
    ],
}
AIMS = {
    "": "<payoff>",
    "(minimize=True)": "<payoff>",
    "(score=lambda outcome, a: outcome.rank * a)": "Card(<payoff>, 'red' if <old> else 'blue')",
    "(title='A bet')": "<payoff> > 0",
}


def rule_source(seed, attempt=0):
    """The source of a module whose rule is `top`. The seed alone settles what kind of game it is.

    A game of one round features a twist, and successive seeds go through them all.
    """
    kind, rng = random.Random(seed), random.Random(f"{seed}/{attempt}")
    two_sided, has_rounds, calls = kind.random() < 0.8, kind.random() < 0.25, kind.choice([0, 0, 0, 1, 1, 2])
    text, callees = HEAD, []
    for name in ["first", "second"][:calls]:
        body = _Writer(rng, two_sided, list(callees), "<payoff>").called()
        text += f"\n\n@rule\ndef {name}(a):\n{_indent(body)}\n"
        callees.append(name)
    (aim,) = rng.choices(list(AIMS), [4, 2, 1, 1])
    writer = _Writer(rng, two_sided, callees, AIMS[aim])
    body = writer.rounds() if has_rounds else writer.single(TWISTS[seed % len(TWISTS)])
    return f"{text}\n\n@rule{aim}\ndef top(a=2):\n{_indent(body)}\n"


def small_game(seed, folder):
    """The first game from this seed that has a secret and a choice, and not too many plays.

    For four seeds in five, its value also differs from the value with everything shown.
    """
    for attempt in range(300):
        path = folder / f"secret_{seed}_{attempt}.py"
        path.write_text(rule_source(seed, attempt))
        try:
            game = Game(load(f"{path}:top"), most=MOST_PLAYS)
        except TooManyPlaysError:
            continue
        if any(len(game.moves(side)) > 2 for side in (0, 1)) and (seed % 5 == 0 or secrets_matter(game)):
            return game
    raise AssertionError("the generator gives no small rule")


def twist_game(at, folder):
    """One twist alone, between a face-down die and a guess at it by each side. It may give the whole secret away."""
    writer = _Writer(random.Random(at), True, [], "<payoff>")
    scenes = writer.scenes(["<x> = roll(range(3), seen_by=[])"], [TWISTS[at]])
    guesses = ["hit = choose('Guess', (0, 1), seen_by=[]) == x1 % 2", "score(3 * hit)"]
    guesses += ["return -2 * (choose('Guess', (0, 1), by=1) == x1 % 2)"]
    body = "\n".join(["xs, box = [], Box()", *scenes, *guesses])
    (path := folder / f"twist_{at}.py").write_text(f"{HEAD}\n\n@rule\ndef top():\n{_indent(body)}\n")
    return Game(load(f"{path}:top"))


def secrets_matter(game):
    return abs(sequence_form_value(game) - open_value(game)) > 1e-6


def _indent(text):
    return "\n".join(f"    {line}" for line in text.splitlines())


class _Writer:
    def __init__(self, rng, two_sided, callees, outcome):
        self.rng, self.two_sided, self.callees, self.outcome = rng, two_sided, callees, outcome
        self.secrets, self.picks, self.names = [], [], 0

    def single(self, twist):
        """One round. Often a guess at the twist's secret comes next, so that it matters what the twist gave away."""
        rng = self.rng
        featured = [twist + "\n" + GUESS.replace("<p>", "<q>"), twist]
        later = [featured, *rng.choices([TWISTS, self.choices(), DEALS], [3, 3, 1], k=rng.randint(0, 2))]
        later += [CALLS] * bool(self.callees)
        rng.shuffle(later)
        return self.body(self.scenes(DEALS, *later, self.choices()))

    def called(self):
        self.secrets.append("a")
        scenes = self.scenes(*self.rng.choice([[DEALS], [TWISTS], [DEALS, CHOICES], [self.choices()]]))
        if self.callees and self.rng.random() < 0.5:
            scenes.append(self.fill(self.rng.choice(CALLS)))
        if self.rng.random() < 0.4:
            scenes.append(f"show({', '.join(self.secrets)})")
        return self.body(scenes)

    def rounds(self):
        """Two rounds. Each shows all, some or none of its secrets, and may hand one on to the next."""
        rng = self.rng
        start = self.scenes(*[DEALS] * (rng.random() < 0.2))
        self.picks.append("carried")
        kinds = rng.choice([[DEALS, CHOICES], [DEALS, TWISTS, CHOICES], [DEALS, self.choices()]])
        scenes = self.scenes(*([DEALS, CALLS] if self.callees and rng.random() < 0.5 else kinds))
        everything = ", ".join(self.secrets + self.picks)
        scenes.append(self.fill(rng.choice([f"show({everything})", f"show({everything})", "show(<k>, to=<who>)", ""])))
        scenes.append(self.fill("score(<payoff>)"))
        scenes.append(self.fill(rng.choice(["", "carried = <old> % 2", "carried += <k>", "carried = <payoff> % 2"])))
        if rng.random() < 0.7:
            self.secrets, self.picks = ["carried"], []
        return self.body(["carried = 0", *start, "for turn in range(2):", _indent("\n".join(filter(None, scenes)))])

    def body(self, scenes):
        return "\n".join(["xs, box = [], Box()", *scenes, self.fill("return <outcome>")])

    def choices(self):
        return DUELS if self.two_sided and self.rng.random() < 0.35 else CHOICES

    def scenes(self, *kinds):
        return [self.fill(self.rng.choice(forms)) for forms in kinds]

    def fill(self, form):
        """`form` with each of its holes filled. Its new variables are known only to later forms."""
        rng = self.rng
        side = rng.randrange(2) * self.two_sided
        same = {"s": side, "t": 1 - side, "two": int(self.two_sided), "k": rng.choice(self.secrets or ["a"])}
        if not self.two_sided:
            form = form.replace(" by=<t>", " by=<s>").replace("seen_by=<s>", "seen_by=<hidden>")

        def piece(hole):
            kind = hole[1]
            if kind in "xypqd" and kind not in same:
                self.names += 1
                same[kind] = f"{kind}{self.names}"
            return str(same[kind]) if kind in same else re.sub(r"<(\w+)>", piece, self.piece(kind))

        text = re.sub(r"<(\w+)>", piece, form)
        self.secrets += [same[kind] for kind in "xy" if kind in same]
        self.picks += [same[kind] for kind in "pq" if kind in same]
        return text

    def piece(self, kind):
        rng = self.rng
        match kind:
            case "old":
                return rng.choice(self.secrets + self.picks or ["a"])
            case "payoff":
                read = [name for name in self.secrets + self.picks if rng.random() < 0.85]
                read += [rng.choice(["sum(xs)", "box.n", "len(box.items)"])] * (rng.random() < 0.3)
                return f"erratic({', '.join([str(rng.randrange(100)), *read])})"
            case "outcome":
                return self.outcome
            case "callee":
                return rng.choice(self.callees)
            case "choice":
                return CHOICES[0]
        return rng.choice(PIECES[kind])
