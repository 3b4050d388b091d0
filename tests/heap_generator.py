"""Writes random rules that are packed with what the heap's kernels do themselves, on awkward values.

In a form, `<kind>` stands for a random piece of that kind. `note` scores a digest of a value as Python writes it, so
the score tells 1 from True and one order from another, while states can still merge.
"""

import random
import re
from typing import NamedTuple

HEAD = """\
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple
from zlib import crc32

from pipwise import choose, draw, pool, reveal, roll, rule, score

TABLE, COSTS, TOP = [2, True, -1], {"a": 1, 1: 2, (1, 2): 0}, 2**30 - 1


class Loot(NamedTuple):
    gold: int
    gems: int = 0


class Unit:
    armour = 1

    def __init__(self, hp, items):
        self.hp, self.items, self.__spent = hp, items, 0

    def __repr__(self):
        return f"{type(self).__name__}({self.hp!r}, {self.items!r}, {self.__spent!r})"

    @property
    def alive(self):
        return self.hp > 0

    @property
    def load(self):
        return len(self.items)

    @load.setter
    def load(self, most):
        del self.items[most:]

    def hurt(self, by=1, *, twice=False):
        self.hp -= by * (1 + twice)
        self.__spent += 1
        return self.hp

    def power(self):
        return self.hp + self.armour

    def count(self, item):
        return self.items.count(item) + 10

    @rule
    def strike(self, other):
        return other.hurt(roll([0, self.power()]))


class Knight(Unit):
    armour = 3

    @property
    def alive(self):
        return self.hp > -2

    def power(self):
        return Unit.power(self) * 2


class Ghost(Knight):
    def hurt(self, by=1, *, twice=False):
        return super().hurt(by // 2)

    @rule
    def strike(self, other):
        self.hp = other.hp
        return roll([self.hp, 1])


@dataclass
class Log:
    turn: int = 0
    last: int = 0
    mood: object = None
    marks: list = field(default_factory=list)

    def recall(self, wanted):
        return self.last if wanted else self.turn


def digest(value):
    return crc32(repr(value).encode()) % 1009


def note(value):
    score(digest(value))


def rank(value):
    return value % 3


def pushed(items, item, /, most=5):
    if len(items) < most:
        items.append(item)
    return items


def place_of(items, wanted):
    for at, item in enumerate(items):
        if item == wanted:
            return at
    return None


def flat(value):
    if isinstance(value, (list, tuple)):
        return [part for each in value for part in flat(each)]
    return [value]


def halvings(number):
    return 0 if -2 < number < 2 else 1 + halvings(number // 2)


def policy(prompt, options, a, hero):
    return options[(a + hero.hp + len(hero.items)) % len(options)] if prompt == "Policy" else None


@rule
def toss(low):
    return roll([low, 2])


@rule
def refill(items, left):
    if not left:
        return len(items)
    items.append(roll([0, True]) if left == 1 else left)
    return refill(items, left - 1)


@rule
def nested(items, left):
    if not left:
        return toss(len(items))
    mine = [left]
    return nested(mine if left % 2 else items, left - 1) + mine.pop() + len(items)


@rule
def bid(items):
    items.append(choose("Bid", [0, 1]))
    score(items[-1] - len(items) % 2)
    return items[-1]


@rule
def rally(items, left):
    if not left:
        return bid(items)
    if left == 1:
        return rally.by(1)(items, 0)
    return 1 - rally.by(1)(items, left - 1)


@rule
def haggle(left):
    if left == 1:
        return haggle.by(1)(0)
    if left:
        return -haggle.by(1)(left - 1)
    return choose("Haggle", [1, 3])

"""
NAMES = "a, b, x, xs, ys, ws, tp, d, c, s, hero, foe, party, log"
START = """\
a, b, x = <k>, <k>, <scalar>
xs, ws, tp = [<k>, <k>, <k>], [<scalar>, <fixed>, [<k>], <scalar>], (<k>, <k>)
ys, d, c, s = <twin>, {<key0>: <k>, <key0>: <k>, 1: <k>}, Counter([<key0>, 1, True]), {<k>, <k>, 1}
hero, foe, log = <class>(2, <twin>), <class>(<k>, []), Log()
party = [hero, foe, <third>]"""

POLICY_PICKS = re.compile(r'choose\("Policy", (\w+|\(0, 1\))\)')
POLICY_WRITTEN_OUT = r'choose("Policy", [policy("Policy", \1, a, hero)])'

FORMS = {
    "k": "0 | 1 | 1 | 2 | 2 | 3 | -1 | -2 | True | False | 5 | TOP | -2**30 | 2**30 | 2**29",
    "small": "0 | 1 | 2 | 3 | True | -1 | a % 3 | len(xs)",
    "scalar": "<k> | <k> | 1.0 | 0.5 | -0.0 | 'a' | 'ab' | '' | None",
    "fixed": "(1, 2) | (True, 2) | (1.0, 2) | ((1,), 'a') | () | (1,) | Loot(1, 2) | (<k>, <k>) | (1, (2, <k>))",
    "key0": "1 | True | 1.0 | 0 | False | 2 | 'a' | None | (1, 2) | (True, 2) | TOP + 1",
    "key": "<key0> | <key0> | <fixed> | a | b | x | tp",
    "twin": "xs | xs | xs.copy() | [1, True, 0]",
    "class": "Unit | Knight | Ghost",
    "third": "hero | Knight(2, xs) | Unit(True, [1])",
    "v": "a | b",
    "i": "0 | 0 | 1 | -1 | -1 | -2 | True | False | a % 2 | -(b % 2)",
    "list": "xs | xs | ys | hero.items",
    "unit": "hero | foe | party[<i>]",
    "map": "d | d | c",
    "way": "True | False | 1 | 0",
    "atom": "<k> | <k> | a | a | b | b",
    "n": "<atom> | <atom> | <atom> | <number> | <number> | <number> | <number> | <test>",
    "number": "(<n> + <n>) | (<n> - <n>) | (<n> * <atom>) | (<n> // (<atom> or 3)) | (<n> % (<atom> or -3)) | (-<v>)"
    " | (<n> & <atom>) | (<v> >> 1) | abs(<n>) | <list>[<i>] | tp[<i>] | TABLE[<i>] | len(<sized>) | c[<key>]"
    " | d.get(<key>, <n>) | COSTS.get(<key>, 0) | <list>.count(<any>) | ws.count(<any>) | tp.count(<scalar>)"
    " | sum(<ns>) | sum(s) | max(<ns>, default=-1) | min(<ns>, default=True) | max(<n>, <n>) | min(<n>, <n>, <n>)"
    " | max(<ns>, key=<rank>, default=0) | min(<ns>, key=<rank>, default=0) | max(<n>, <n>, key=<rank>) | max(s)"
    " | <unit>.hp | <unit>.power() | <unit>.load | <unit>.armour | <unit>.hurt(<small>) | <unit>.count(<atom>)"
    " | <unit>.hurt(twice=<test>) | (<n> if <test> else <n>) | (<n> or <n>) | (<n> and <n> or <n>) | halvings(<n>)"
    " | (b := <n>) | <list>.pop() | <list>.pop(<i>) | Loot(<n>).gold | log.recall(<test>) | sum(<ns>, <n>)",
    "test": "(<n> < <n>) | (<n> >= <n>) | (<any> == <any>) | (<any> != <any>) | (<n> <= <n> < <n>) | (not <any>)"
    " | (<any> in <sequence>) | (<key> in <map>) | (<key> not in s) | (<key> in COSTS) | (<any> in TABLE)"
    " | (x is None) | (<v> is True) | (<v> is not False) | (<list> is <list>) | (<unit> is not <unit>) | (x is xs)"
    " | (<unit> in party[1:]) | <unit>.alive | any(<items>) | all(<items>) | any(v > <atom> for v in <ns>) | all(s)"
    " | (tp < (<n>, <n>)) | (s <= {1, 2, <n>}) | (<test> and not <test>) | (not (<test> or <sized>)) | bool(<sized>)",
    "sized": "<list> | ws | tp | <map> | s | party | 'ab'",
    "sequence": "<list> | ws | ws | tp | (<any>, <any>) | [<any>, <any>]",
    "rank": "rank | abs | lambda v: -v | lambda v: v % 2 | lambda v: (v % 2, -v) | lambda a: a > b | lambda v: 0"
    " | lambda v: v / 2 | lambda v: str(v) | lambda v: xs.count(v) | lambda v: [v % 2]",
    "ns": "<list> | <list> | tp | TABLE | <map>.values() | range(<small>) | range(<small>, 4) | range(3, <small>, -1)"
    " | range(TOP - 2, TOP) | sorted(s) | reversed(<list>) | [<n>, <n>, <n>] | (<n>, <n>) | map(rank, <list>)"
    " | [v + <atom> for v in <ns> if v != <atom>] | (a * 2 for a in <ns>) | [u.hp for u in party] | <list>[1:]"
    " | (v - w for v, w in <pairs>) | [w for v in <ns> for w in (v, <atom>) if w] | sorted(<ns>, reverse=<way>)",
    "pairs": "enumerate(<eager>) | enumerate(<eager>, <start>) | enumerate(<eager>, start=<start>) | zip(<eager>, ys)"
    " | zip(tp, range(3)) | zip(range(<small>), xs) | [(v, v % 2) for v in <ns>] | enumerate(d.values())",
    "start": "1 | -2 | 2**29 - 1 | len(ys)",
    "eager": "<list> | <list> | tp | TABLE | <map>.values() | range(<small>) | sorted(s) | [<n>, <n>]",
    "items": "<ns> | ws | ws | <map> | <map>.keys() | <map>.items() | <pairs> | 'ab' | COSTS.items() | Loot(a, b)"
    " | zip(ws, d, xs) | enumerate(zip(xs, ws)) | enumerate(<map>.items())",
    "any": "<n> | <n> | <scalar> | <scalar> | <fixed> | <fixed> | x | tp | <list> | ws[<i>] | (<any>, <any>) | [<any>]",
    "value": "<any> | <number> | <number> | <test> | list(<items>) | tuple(<items>) | [each for each in <items>]"
    " | sorted(<ns>) | sorted(<ns>, key=<rank>) | sorted(<ns>, key=<rank>, reverse=<way>) | sorted(<pairs>)"
    " | sorted(<pairs>, reverse=True) | sorted([(1, 2), (True,), tp, (), (1, <n>, 0)], reverse=<way>) | sorted(s)"
    " | sorted(s, reverse=<way>) | sorted(party, key=lambda u: u.hp) | sorted(party, key=Unit.power, reverse=True)"
    " | max(party, key=lambda u: u.alive) | min(<pairs>, default=None) | max(<map>, key=lambda k: c[k], default=0)"
    " | max(<n>, 1.0, True) | sorted([1.0, <n>, True, 0.5]) | sum([0.1, <n>, 0.2]) | sorted(set(<ns>))"
    " | sorted({v % 3 for v in <ns>}) | {v: at for at, v in enumerate(<eager>)} | {<key>: <any>, <key>: <any>}"
    " | {k: v for k, v in <map>.items() if v} | dict(<map>) | <map>.copy() | <map>.get(<key>) | d[1] | dict(<pairs>)"
    " | <list> + <list> | tp + <fixed> | tp + (xs,) | <list> * 2 | (<any> or <any>) | (<any> and <any>) | flat(ws)"
    " | place_of(ws, <any>) | pushed(<list>, <n>, most=<small>) | [[a for a in (b, v)] for v in (a, 1)] + [a]"
    " | [(b := b + v) for v in tp] + [b] | [xs for xs in xs] | f'{a}{x!r}' | sorted(s.copy()|{<n>}) | [*tp, <n>]"
    " | (<n> / 2) | <unit> | len({<key>, <key>, <key>}) | ws[<small>:] | <list>.index(<list>[-1])",
    "simple": "note(<value>) | note(<value>) | note(<value>) | note(<value>) | note(<value>) | note(<value>)"
    " | note(<value>) | note(<value>) | <change> | <change> | <change> | <change> | <change> | <field>",
    "change": "<v> = <n> | <v> += <n> | <v> -= <n> | <v> //= 2 | a, b = b, <n> | a = b = <n> | x = <scalar>"
    " | x = <fixed> | a, (b, x) = <n>, [<n>, <scalar>] | a, b = tp[:2] | [a, b] = Loot(<n>) | b: int = <n>"
    " | <list>.append(<n>) | <list>.extend(<eager>) | <list>.remove(<list>[<i>]) | xs += <eager> | ys = xs + [<n>]"
    " | ys = <list> | xs, ys = ys, xs | <list>[<i>] = <n> | <list>[<i>] += <n> | xs[0], xs[-1] = xs[-1], xs[0]"
    " | <list>.sort() | <list>.reverse() | <list>.insert(<i>, <n>) | del <list>[<i>] | <list>[:1] = tp | ys *= 2"
    " | ws.append(<any>) | ws[<i>] = <any> | ws.remove(ws[<i>]) | ws.extend(ws[:2]) | ws = ws.copy() | tp += (<n>,)"
    " | tp = (<n>, <n>) | <map>[<key>] = <n> | c[<key>] += <n> | c[<key>] -= 1 | d[1] *= 2 | <map>.pop(<key>, 0)"
    " | d.update({<key>: <n>, <key>: <n>}) | d.update(d) | d.update(dict(c)) | (d.clear(), d.update({1: 2}))"
    " | d.setdefault(<key>, <n>) | c.update(tp) | d = dict(d) | s.add(<n>) | s.discard(<n>) | s.remove(max(s))"
    " | s |= {<n>} | s = s - {<n>} | s = set(<ns>) | s = s.copy() | <unit>.hp = <n> | <unit>.hp -= <n>"
    " | <unit>.items = <list> | <unit>.load = 2 | <unit>.armour = <n> | hero, foe = foe, hero | party.reverse()"
    " | party[<i>] = <class>(<n>, <list>) | hero.hp, foe.hp = foe.hp, <n> | <unit>.items += [<n>] | score(<n>)"
    " | score(<small> / 4) | assert <sized> or not <sized> or a == a",
    "field": "log.last = <n> | log.last = <atom> | log.mood = <scalar> | log.mood = [<n>] | log.turn += 1"
    " | log.marks = [log.turn] | note(log.last if <test> else 0) | note(<test> and log.mood) | log.last, b = b, 1",
    "statement": "<simple> | <simple> | <simple> | <simple> | <simple> | <compound> | <compound>",
    "compound": "if <test>:\n    <simple>\nelif <any>:\n    <simple>\nelse:\n    <simple>"
    " | for each in <items>:\n    note(each)"
    " | for p, q in <pairs>:\n    if p == <atom>:\n        continue\n    note((p, q))\n    if q > <atom>:\n"
    "        break\nelse:\n    <simple>"
    " | for each in xs:\n    note(each)\n    if each != <atom>:\n        xs.remove(each)"
    " | for at, each in enumerate(xs):\n    note(each)\n    pushed(ys, at)\n    xs[-1] = at"
    " | for p, q in zip(xs, ys):\n    note((p, q))\n    ys.pop(0)"
    " | for name, each in d.items():\n    d[name] = <n>\n    note(each)"
    " | for name in list(c):\n    if c[name] < 2:\n        del c[name]"
    " | for at, (name, each) in enumerate(<map>.items()):\n    note((at, name, each))"
    " | for unit in party:\n    if not unit.alive:\n        break\n    unit.hurt()\nelse:\n    <simple>"
    " | for p in range(2):\n    for q in <eager>:\n        if q == p:\n            break\n    else:\n        continue\n"
    "    <simple>"
    " | for each in (v + b for v in tp):\n    b = each % 7"
    " | left = 3\nwhile (left := left - 1) and <test>:\n    <simple>\n    if <test>:\n        break\nelse:\n"
    "    <simple>"
    " | walk = iter(<list>)\nnote(next(walk, None))\n<simple>\nnote(list(walk))"
    " | walk = enumerate(<list>)\nfor each in walk:\n    break\nnote([each for each in walk])"
    " | match <any>:\n    case True|None:\n        <simple>\n    case int(p) if p > <atom>:\n        note(p)\n"
    "    case (p, q):\n        note([q, p])\n    case [p, *rest]:\n        note(rest)\n    case _:\n        <simple>"
    " | match <unit>:\n    case Knight(hp=2):\n        <simple>\n    case Unit(items=[p, *_]):\n        note(p)",
    "pause": "<chance> | <chance> | <choice>",
    "chance": "roll('d2') | roll([<atom>, True]) | roll({0: 1, TOP: 2}) | toss(<n>) | refill(<list>, 2) | roll(tp[:2])"
    " | nested(<list>, 2) | <unit>.strike(<unit>) | roll(party[:2]).hurt() | draw(2, party[:3])[-1].hp"
    " | len(pushed(roll([xs, ys]), 0)) | sum(pool(2, (0, 1))) | pool(2, [hero, foe])[0].hurt() | roll([<atom>])",
    "choice": "choose('Pick', [<atom>, 2]) | choose('Theirs', range(2), by=1) | choose('Who', party[:2]).hurt()"
    " | len(pushed(choose('Pile', {'x': xs, 'y': [1]}, 1), 2)) | bid(<list>) | bid.by(1)(<list>) | haggle(<small> % 4)"
    " | rally(<list>, <small> % 4) | bid.by(a % 2)(items=ys) | choose('Set', {1, <atom>}) | <policy> | <policy>"
    " | sum(reveal('Both', [0, 1], [2, 0])) % 3 | reveal('Blows', [hero, foe], [1, 2])[0].hurt()",
    "policy": 'choose("Policy", (0, 1)) | choose("Policy", party).hurt()',
    "pausing": "<v> += <pause> | <v> = <pause> | <list>.append(<pause>) | <map>[<key>] = <pause> | log.last = <pause>"
    " | log.last = <pause> | log.mood = <pause> | <unit>.hp -= <pause> | s.add(<pause>) | note((<any>, <pause>, <any>))"
    " | if <pause> > <atom>:\n    <simple> | xs[<i>] += <pause> | note([<pause> for _ in 'a'])"
    " | for each in <walked>:\n    note(each)\n    if not log.turn % 4:\n        b = <pause>\n    log.turn += 1"
    " | for each in xs:\n    note(each)\n    xs.pop()\n    if len(xs) < 3:\n        pushed(ys, <pause>, 2)"
    " | while <pause> == 1 and log.turn < 1:\n    log.turn += 1\nelse:\n    <simple>"
    " | match <pause>, <any>:\n    case 1, p:\n        note((p, roll([1])))\n    case p, [*_] if p:\n        <simple>"
    " | dice = [3, <atom>, <pause>, True]\nroll([0])\nnote((sum(dice), dice.count(1), len(dice), 2 in dice))"
    " | hand = (3, <pause>, 0)\nroll([0])\nnote((max(hand), sum(v > 1 for v in hand)))"
    " | tally = {3: 1, 0: 2}\ntally[<pause>] = 4\nroll([0])\nnote((sum(tally.values()), tally.get(1), len(tally)))",
    "walked": "<list> | ws | tp | party | enumerate(<list>) | enumerate(ws, 1) | zip(xs, ws) | range(3) | d.items()"
    " | reversed(<list>) | sorted(s) | TABLE | 'ab' | enumerate(tp) | list(c)",
    "drill": "note(sorted([1, True, <atom> % 5, 0, False, 1], reverse=True))"
    " | note(sorted(range(<small>, 7), key=<rank>, reverse=<way>))"
    " | note(sorted([(1, 2, 0), (1, 2), (True,), (), (a % 2, 2)], reverse=<way>))"
    " | alias = <list>\nalias += <eager>\nnote((xs, ys, hero))"
    " | alias = <list>\nalias = alias + [<n>]\nnote((xs, ys, alias))"
    " | note([((1, (2, 0)), 3).count(each) for each in ((True, (2.0, False)), (1, (2,)), 3.0, (1, (2, 1)))])",
    "edge": "note(<list>[3]) | note(<list>[-4]) | note(tp[2]) | <list>[3] = 0 | <list>.pop(3) | tp[0] = 1"
    " | note(d[<key>]) | <list>.remove(9) | s.remove(9) | a, b = <list> | a, b, x = tp | note(max(<list>[3:]))"
    " | note(a // (b - b)) | note(a % False) | d[xs] = 1 | s.add((1, xs)) | note(xs + tp) | hero.hurt(1, True)"
    " | note(log.hp) | hero.alive = 0 | note(sorted([tp, a])) | note(sum(ws)) | assert a != a | note(len(a))",
    "ending": "<n> | <pause> | a + len(xs) | log.recall(<test>) | toss(<n>) | refill(<list>, 1) | (a, tp) == (b, tp)",
}
FORMS = {kind: forms.split(" | ") for kind, forms in FORMS.items()}
FEATURES = (
    "b = <unit>.strike(<unit>)",
    "b = rally(<list>, 3)",
    "b = haggle(<small> % 4)\nb += haggle(6)",
    "for at, each in enumerate(<list>, <start>):\n    note((at, each))\n    b = roll([0, 1][: 1 + (each == xs[0])])",
    "b = bid.by(a % 2)(items=<list>)",
    "b = <policy>",
    "b = nested(<list>, 3)",
    "b = choose('Who', party[:2]).hurt()",
    "b = reveal('Blows', [hero, foe], [1, 2])[0].hurt()",
    "b = pool(2, [hero, foe])[0].hurt()",
    "b = bid.by(1)(<list>) + choose('Any', [v for v in (0, 1) if v <= a % 2])",
    "b = refill(<list>, 2) + choose(*('Spread', [1]))",
)
"""The rules take turns with these, so that even a few have them all. Every third has no choice."""

_SIMPLER = {"n": "atom", "any": "scalar", "ns": "list", "eager": "list", "test": "v"}
_MISTAKEN = ("n", "atom", "i", "key", "list", "ns", "eager", "items", "map", "unit", "sized", "sequence", "pairs")
_MISTAKES = ("x", "None", "tp", "xs", "ws", "d", "c", "hero", "7", "-9", "1.0", "'a'", "[]", "()", "{}", "0")


class Filler:
    """With `slips`, that share of the pieces is of the wrong kind."""

    def __init__(self, seed, choices=True, slips=0):
        self._rng, self._slips = random.Random(seed), slips
        self._forms = FORMS if choices else FORMS | {"pause": ["<chance>"]}

    def __call__(self, form, depth=0):
        def piece(hole):
            indent, kind = hole[1], hole[2]
            if kind in _MISTAKEN and self._rng.random() < self._slips:
                return f"{indent}({self._rng.choice(_MISTAKES)})"
            chosen = self._rng.choice(self._forms[_SIMPLER.get(kind, kind) if depth > 1 else kind])
            return indent + self(chosen, depth + (kind in _SIMPLER)).replace("\n", "\n" + indent)

        return re.sub(r"( *)<(\w+)>", piece, form)


class Source(NamedTuple):
    """A module whose rule is `top`, as pieces of text. Those in `spare` can be left out."""

    pieces: list[str]
    spare: set[str]

    def __str__(self):
        return "".join(self.pieces)

    def without_line(self, number):
        """With the piece that has this line left out; None if it cannot be."""
        for at, piece in enumerate(self.pieces):
            if (number := number - piece.count("\n")) <= 0:
                return self._replace(pieces=self.pieces[:at] + self.pieces[at + 1 :]) if piece in self.spare else None
        return None


def _indented(text, depth=1):
    return "".join(f"{'    ' * depth}{line}\n" for line in text.split("\n"))


def packed_source(number, attempt):
    """Its statements lie in the rule, in a helper and in a second rule. Some of them may raise an error.

    Every third rule has no choices.
    """
    fill, spare = Filler(f"{number}/{attempt}", number % 3 > 0), set()

    def some(*forms):
        spare.update(made := [_indented(fill(form)) for form in forms])
        return made

    def statements(count):
        return some(*["<statement>"] * count)

    everything = _indented("note((a, b, x, xs, ys, ws, tp, d, c, sorted(s), party, hero, foe))")
    pieces = [HEAD, f"\ndef aside({NAMES}):\n", *statements(6), *some(*FORMS["drill"]), "    return a, b\n"]
    pieces += [f"\n\n@rule\ndef turn({NAMES}):\n", *statements(3), *some("<pausing>"), *statements(2)]
    pieces += some(FEATURES[number % len(FEATURES)])
    pieces += ["    return b\n", f"\n\n@rule{'(minimize=True)' * (fill('<way>') == '1')}\ndef top():\n"]
    pieces += [_indented(fill(START)), _indented(fill("log.last = <k>\na = roll([<k>, 4])\nlog.mood = a"))]
    pieces += statements(5)
    pieces += [*some("<pausing>"), *statements(3), f"    b, a = aside({NAMES})\n", f"    a = turn({NAMES})\n"]
    pieces += [*statements(3), *some("note(log.recall(a % 2))"), everything, *some("return <ending>"), "    return a\n"]
    return Source(pieces, spare)


def mistaken_source(seed, count):
    """The rule `top(which)` runs one of `count` statements, of which many raise an error."""
    fill, slipping = Filler(seed), Filler(seed, slips=0.6)
    edges = list(map(fill, random.Random(seed).sample(FORMS["edge"], count // 2)))
    lines = [_indented(fill(START)), "    roll('d2')\n", "    choose('Wait', (0, 1))\n", "    choose('Wait', (0, 1))\n"]
    while len(lines) < count + 4:
        statement = slipping("<statement>", 1) if len(lines) % 2 else edges.pop()
        if re.search(r"\((None|7|-9|1\.0|'a'|0|\(\))\)(\[| is )| is (not )?\(", statement):  # Python warns of these.
            continue
        if " * " in statement:  # A sequence times a large number would fill the memory.
            continue
        lines.append(f"    if which == '{len(lines) - 4}':\n{_indented(statement, 2)}")
    return (
        f"{HEAD}\n@rule\ndef top(which):\n{''.join(lines)}    return digest((a, b, x, xs, ys, ws, tp, d, c, party))\n"
    )
