"""All that a card may say at one choice of a round with secrets, and how near each action is to best play."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, lru_cache
from math import gcd

import numpy as np

from pipwise.language.policies import Mix
from pipwise.strategy.actions import MIXED, NOT_OFFERED, Action, Played, actions_for
from pipwise.strategy.census import Floats, Mask, Situations
from pipwise.strategy.conditions import Condition, Quantity, conditions_on
from pipwise.strategy.hidden.knowledge import Knowledge
from pipwise.strategy.hidden.terms import known_quantities, matching_actions
from pipwise.strategy.lines import Line, Lines, followed, swapped
from pipwise.strategy.wording.phrases import Phrase, told
from pipwise.strategy.words import Caveat, option_share

MOST_PARTS, MOST_SHARES = 4, 12
"""The most actions in a mix, and the most that it is counted out of."""
_MOST_VALUES = 24
_WITHOUT_A_DIE = (7, 9, 11)
_AWKWARD = 4
"""The effort of a pick among all the options at random, of a mix that no die settles, and of an idle condition."""
_IDLE = 0.02
"""The most that an idle condition tells about best play, beside the one that tells most."""


class Repertoire:
    """A *slot* is an option of a situation, and a way to play has a chance in each slot."""

    def __init__(self, knowledge: Knowledge, situations: Situations) -> None:
        self.situations, self.size = situations, len(situations.nodes)
        mixes = [knowledge.best_picks.get(place, {}) for place in situations.nodes.tolist()]
        self.visits: Floats = np.array([float(sum(mix.values())) for mix in mixes])
        sizes = np.array([len(menu.options) for menu in situations.menus])[situations.menu_codes]
        self.firsts, self._rows = np.cumsum(sizes) - sizes, np.repeat(np.arange(self.size), sizes)
        self._best = np.zeros(sizes.sum())
        self._regrets = np.concatenate(
            [knowledge.regrets.get(place, np.zeros(size)) for place, size in zip(situations.nodes, sizes, strict=True)]
        )
        played = []
        for row, mix in enumerate(mixes):
            shares = {at: float(times / self.visits[row]) for at, times in mix.items() if times}
            self._best[[self.firsts[row] + at for at in shares]] = list(shares.values())
            played.append(Played(situations.menu(row).in_words(shares), self.visits[row], False))
        first = Action("the first option", np.zeros(self.size, np.int32), 1.1)
        self.actions = actions_for(situations, played, [first, *matching_actions(situations)])
        """The last is to pick at random, which is never part of a mix."""
        self.actions[-1].effort = _AWKWARD
        self._places = {action: at for at, action in enumerate(self.actions)}
        self._offered = np.array([action.picks != NOT_OFFERED for action in self.actions])
        self._efforts = np.array([action.effort for action in self.actions])
        self._ways = np.zeros((len(self.actions), len(self._best)))
        for way, action, offered in zip(self._ways, self.actions[:-1], self._offered, strict=False):
            way[(self.firsts + action.picks)[offered]] = 1
        self._ways[-1] = 1 / sizes[self._rows]
        self._first = np.zeros(len(self._best))
        self._first[self.firsts] = 1
        self.conditions = self._conditions(known_quantities(knowledge.study, situations))
        self.truths = np.array([each.holds(slice(None)) for each in self.conditions]).reshape(-1, self.size)
        self.plainness = np.array([each.quantity.effort**-3 for each in self.conditions])
        self._blend, self.chances = cache(self._blend_of), lru_cache(64)(self._chances)
        self._nearest, self.distance = cache(self._nearest_to), lru_cache(64)(self._distance)

    def _conditions(self, quantities: list[Quantity]) -> list[Condition]:
        """The different ones. What best play pays no heed to, such as a suit, is made dear."""
        agreements = np.add.reduceat(self._ways * self._best, self.firsts, axis=1)
        agreements = (agreements - np.average(agreements, 1, self.visits + 1e-300)[:, None]) * self.visits
        different, telling = dict[bytes, Condition](), dict[Quantity, float]()
        for quantity in quantities:
            mass = np.bincount(codes := quantity.column.codes, self.visits)
            if np.count_nonzero(mass) > 1:
                telling[quantity] = max(np.abs(np.bincount(codes, each)).sum() for each in agreements)
            for each in conditions_on(quantity, sorted(np.argsort(-mass, kind="stable")[:_MOST_VALUES].tolist())):
                if not str(each).startswith("not ("):
                    different.setdefault(each.holds(slice(None)).tobytes(), each)
        for quantity, amount in telling.items():
            quantity.effort += _AWKWARD * bool(amount < _IDLE * max(telling.values()))
        return list(different.values())

    def mixed(self, counts: Counter[Action]) -> Action:
        """The action that takes each of these so many times."""
        unit = gcd(*counts.values())
        parts = sorted((-count // unit, self._places[action]) for action, count in counts.items() if count)
        return self.actions[parts[0][1]] if len(parts) == 1 else self._blend(tuple(parts))

    def _blend_of(self, counts: tuple[tuple[int, int], ...]) -> Action:
        parts = tuple((self.actions[at], -count) for count, at in counts)
        whole, offered = sum(count for _, count in parts), self._offered[[at for _, at in counts]].all(axis=0)

        def worded(word: Callable[[str], str]) -> str:
            shares = [option_share(word(action.text), count, whole) for action, count in parts]
            if len(parts) == 2:
                return f"{shares[1]}, or else {word(parts[0][0].text)}"
            return "at random, " + "; ".join(shares)

        text = Phrase.of(worded(str), lambda vocabulary: worded(lambda part: told(part, vocabulary)))
        effort = sum(action.effort for action, _ in parts) + whole / 20 + _AWKWARD * (whole in _WITHOUT_A_DIE)
        caveats = (Caveat.MIXES, *(caveat for action, _ in parts for caveat in action.caveats))
        return Action(text, np.where(offered, MIXED, NOT_OFFERED), effort, caveats=caveats, parts=parts)

    def _chances(self, lines: Lines) -> Floats:
        which, found = followed(lines, self.size), self._first
        for at, (_, action) in enumerate(lines):
            parts = action.parts or ((action, 1),)
            way = sum(self._ways[self._places[part]] * count for part, count in parts) / sum(n for _, n in parts)
            found = np.where(((which == at) & (action.picks != NOT_OFFERED))[self._rows], way, found)
        return found

    def _distance(self, lines: Lines) -> tuple[float, float]:
        """In an average play: how far the lines are from best play, squared, and what they lose against it."""
        way = self.chances(lines)
        return float((self.visits[self._rows] * (way - self._best) ** 2).sum()), float((way * self._regrets).sum())

    def shaken(self, lines: Lines, slip: float) -> Floats:
        """As `chances`, for a player who picks at random with this chance."""
        return (1 - slip) * self.chances(lines) + slip * self._ways[-1] if slip else self.chances(lines)

    def exact(self, lines: Lines) -> dict[int, Mix]:
        """The mix at each juncture."""
        found: dict[int, Mix] = {}
        for row, at in enumerate(followed(lines, self.size).tolist()):
            action, mix = lines[at].action, defaultdict[int, Fraction](Fraction)
            parts = action.parts or ((action, 1),)
            for part, count in parts if action.picks[row] != NOT_OFFERED else ():
                own = part.mixes[self.situations.menu_codes[row]] if part.mixes else {int(part.picks[row]): 1}
                for option, chance in own.items():
                    mix[option] += Fraction(count, sum(n for _, n in parts)) * chance
            found[int(self.situations.nodes[row])] = dict(mix) or {0: 1}
        return found

    def reworded(self, lines: Lines) -> Iterator[Lines]:
        """The same play, with a condition that names its one value, or with a likelier line further up."""
        which = followed(lines, self.size)
        visits = np.bincount(which, self.visits, len(lines)).round(9)
        for at, (conditions, action) in enumerate(lines[:-1]):
            for test in conditions:
                if test.sign != "=" and len(codes := np.unique(test.quantity.column.codes[which == at])) == 1:
                    exact = Condition(test.quantity, "=", int(codes[0]))
                    tests = dict.fromkeys(exact if each is test else each for each in conditions)
                    if (followed(other := swapped(lines, at, Line((*tests,), action)), self.size) == which).all():
                        yield other
            if at < len(lines) - 2 and visits[at] < visits[at + 1]:
                other = (*lines[:at], lines[at + 1], lines[at], *lines[at + 2 :])
                if ((followed(other, self.size) == at) == (which == at + 1)).all():
                    yield other

    def liking(self, rows: Mask) -> Floats:
        """For each action but the last, how well it agrees with best play in these situations."""
        found: Floats = (self._ways * (self._best * (self.visits * rows)[self._rows])).sum(axis=1) / self._efforts**2
        return found[:-1]

    def nearest(self, rows: Mask) -> list[Action]:
        """Actions and simple mixes of them that come nearer and nearer to best play in these situations."""
        return self._nearest(rows.tobytes())

    def _nearest_to(self, packed: bytes) -> list[Action]:
        """Each step takes one action once more, the one that leaves the least squared distance."""
        weights = self.visits * np.frombuffer(packed, bool)
        slots = np.flatnonzero(weights[self._rows])
        usable = np.flatnonzero(self._offered[:-1, weights > 0].all(axis=1))
        roots = np.sqrt(weights / (weights.sum() or 1))[self._rows[slots]]
        misses = (self._ways[np.ix_(usable, slots)] - self._best[slots]) * roots
        own, total = (misses**2).sum(axis=1), np.zeros(len(slots))
        counts, found, least = Counter[Action](), [], np.inf
        for whole in range(1, MOST_SHARES + 1):
            at = int((own + 2 * (misses * total).sum(axis=1) + 1e-3 * self._efforts[usable]).argmin())
            counts[self.actions[usable[at]]] += 1
            total += misses[at]
            if len(counts) <= MOST_PARTS and (distance := (total**2).sum() / whole**2) < 0.9 * least - 1e-12:
                found.append(self.mixed(counts))
                least = distance
        return found
