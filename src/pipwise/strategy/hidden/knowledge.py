"""What one side knows at each of its decisions in a rule with secrets.

A *juncture* is a decision as the explorer has it: a spread, and a memory of the side. It may be reached in many ways,
and all that is said of it here holds for every one. So a card that goes by it is one that the side can follow.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, cast

import numpy as np

from pipwise.compiler.program import Site
from pipwise.dice.die import lowest_first
from pipwise.explore.hidden.dilemmas import Dilemma, always_known, are_alike, dilemmas
from pipwise.explore.hidden.explorer import HiddenExplorer
from pipwise.explore.hidden.recollections import MOST_SIGHTS, NOTHING, TOO_MANY, Recollections
from pipwise.explore.hidden.spreads import Spread
from pipwise.language.objects import is_unchangeable
from pipwise.language.pauses import Choice, Reveal, label
from pipwise.language.sights import Sight
from pipwise.machine.answers import choices_in
from pipwise.render.bars import words
from pipwise.strategy.census import Count, Floats, Gatherer, OneOf, Situations, combined, lines_of
from pipwise.strategy.hidden.names import Names
from pipwise.strategy.study import Study, root_name
from pipwise.strategy.variables import LINE, PROMPT, Looker, choice_name
from pipwise.strategy.words import AFTER, HOLDING, LAST_RESULT, LAST_SHOWN, OTHER_PICK, OWN_PICK, RECALLED

_RESULTS = (HOLDING, LAST_RESULT, LAST_SHOWN)
_NOT_HELD = (LINE, PROMPT, OWN_PICK, OTHER_PICK, LAST_RESULT)


class Juncture:
    def __init__(self, node: int, spread: Spread, memory: int) -> None:
        self.node, self.spread, self.memory = node, spread, memory
        self.states: list[int] = []
        self.prompt = ""
        """Without the parts that the rule fills in."""
        self.options: tuple[Any, ...] = ()
        self.is_reveal = False
        self.variables: dict[str, Any] = {}
        """The rule's that the side knows, and what it recalls."""


class Knowledge:
    def __init__(self, study: Study, side: int) -> None:
        self.study, self.side = study, side
        self.explorer = cast(HiddenExplorer, study.explorer)
        self.junctures: list[Juncture] = []
        self.places: dict[tuple[Spread, int], int] = {}
        """The number of the juncture for each spread and memory."""
        self.blurred: dict[str, set[str]] = defaultdict(set)
        """For each prompt, the variables that the side has seen and that the explorer has not always told apart."""
        self._chains: dict[str, set[tuple[Site, ...]]] = defaultdict(set)
        self._recalled: dict[str, list[str]] = defaultdict(list)
        with study.solver.working("Reading what each side knows"):
            by_prompt = self._read()
            if by_prompt and (study.graph.rounds or not all(map(_are_told_apart, self._choices()))):
                names = Names(self.explorer.states, side)
                recollections = Recollections(self.explorer, side, names)
                for prompt, junctures in by_prompt.items():
                    self._recall(prompt, junctures, recollections, names.picks)
                    self.blurred[prompt] -= names.picks if study.graph.rounds else set()
            self.choices = self._choices()
            """Each situation is a juncture, by its number."""

    def nodes(self) -> Iterator[int]:
        """Those at which the side may have a choice."""
        yield from self.study.nodes(self.side)
        yield from (node for node, each in self.study.graph.rounds.items() if self.side in each.sides)

    def spreads(self, node: int) -> list[Spread]:
        """Where each block of the node starts. A node of an ordinary kind is one block."""
        opening = self.explorer.openings.get(node)
        return opening.spreads if opening else [cast(Spread, self.explorer.cut(node))]

    def decisions(self, node: int) -> list[dict[int, int]]:
        """For each block of the node: by the first line of each of the side's decisions, its juncture."""
        return [
            {
                line if node in self.explorer.openings else 1: self.places[spread, memory]
                for memory, line in self.explorer.spreads.step(spread).memories[self.side].decisions.items()
            }
            for spread in self.spreads(node)
        ]

    def place(self, dilemma: Dilemma) -> int:
        return self.places[dilemma.standing.spread, dilemma.memory]

    @cached_property
    def dilemmas(self) -> list[Dilemma]:
        """The side's, where best play comes to them."""
        return self.dilemmas_at(None)

    @cached_property
    def best_picks(self) -> dict[int, dict[int, float]]:
        """For each juncture that best play comes to, how many times in a play it takes each option there."""
        found: dict[int, dict[int, float]] = {}
        for each in self.dilemmas:
            picks = found.setdefault(self.place(each), {})
            for at, chance in each.standing.verdict(each.side, each.memory).mix.items():
                picks[at] = picks.get(at, 0.0) + float(each.visits * chance)
        return found

    @cached_property
    def regrets(self) -> dict[int, Floats]:
        """For each such juncture, what each option would lose there in a play, against best play."""
        found: dict[int, Floats] = {}
        for each in self.dilemmas:
            worths = (1 - 2 * self.side) * np.array(each.standing.verdict(each.side, each.memory).worths, float)
            losses = np.nan_to_num(np.nanmax(worths) - worths) * float(each.visits)
            found[self.place(each)] = losses + found.get(self.place(each), 0)
        return found

    def dilemmas_at(self, nodes: Iterable[int] | None) -> list[Dilemma]:
        with self.study.solver.working("Following the strategy"):
            return [each for each in dilemmas(self.explorer, self.study.solution, nodes) if each.side == self.side]

    def census(self, rows: Iterable[tuple[int, int, Sequence[Sequence[Sight]]]]) -> list[Situations]:
        """Each row has a number of its own, a juncture, and the histories by which the side may have come there."""
        counts: dict[str, Count] = defaultdict(Count)
        have_stories = set()
        for number, place, histories in rows:
            juncture = self.junctures[place]
            variables, stories = juncture.variables, [self._story(each, juncture) for each in histories]
            if any(stories) and AFTER not in variables:
                told = [story or "nothing" for story in dict.fromkeys(stories)]
                variables = variables | {AFTER: OneOf.among(told, " or ".join(told[:2]) + " or ..." * (len(told) > 2))}
                have_stories.add(juncture.prompt)
            counts[juncture.prompt].add(number, juncture.options, variables)
        found = []
        for prompt, count in counts.items():
            count.chains, recalled = self._chains[prompt], self._recalled[prompt] + [AFTER] * (prompt in have_stories)
            ours = [name for name in RECALLED if name in recalled]
            found.append(count.finished(prompt, self.side, [*dict.fromkeys(ours + recalled)]))
        return found

    def _choices(self) -> list[Situations]:
        return self.census((place, place, ()) for place in range(len(self.junctures)))

    def _story(self, history: Sequence[Sight], juncture: Juncture) -> str:
        """The picks, and whatever else was seen that is not among the variables."""
        told, named = [], []
        if any(sight.kind != "pick" for sight in history):
            named = [label(value) for name, value in juncture.variables.items() if name not in _NOT_HELD]
        for sight in history:
            if sight.kind == "pick":
                told.append(f"{'your' if sight.side == self.side else 'their'} {sight.words}")
            elif sight.words in named:
                named.remove(sight.words)
            else:
                told.append(f"{'seeing' if sight.kind == 'result' else 'being shown'} {sight.words}")
        return ", ".join(told)

    def _read(self) -> dict[str, list[Juncture]]:
        """Find the junctures and the variables that are known at them, and give those of each prompt."""
        explorer, looker, lines = self.explorer, Looker(self.explorer), cache(lines_of)
        by_prompt: dict[str, list[Juncture]] = defaultdict(list)

        @cache
        def look(state: int) -> tuple[Choice, bool, tuple[Site, ...], dict[str, Any]]:
            explorer.watch.steps += 1
            pause, sites, variables = looker.look_at(explorer.states.positions[state])
            choice = next(each for each in choices_in(pause) if each.side == self.side)
            return choice, isinstance(pause, Reveal), sites, variables | {LINE: lines(sites)}

        for node in sorted(self.nodes()):
            for spread in reversed(self.spreads(node)):
                for memory, states in explorer.spreads.step(spread).memories[self.side].states.items():
                    if self.places.setdefault((spread, memory), len(self.junctures)) == len(self.junctures):
                        self.junctures.append(juncture := Juncture(node, spread, memory))
                        juncture.states = list(dict.fromkeys(states))
                        choices, reveals, chains, _ = zip(*map(look, juncture.states), strict=True)
                        juncture.prompt = choice_name(chains[0][0], choices[0].prompt)
                        juncture.options, juncture.is_reveal = _as_seen(choices), all(reveals)
                        self._chains[juncture.prompt].update(chains)
                        by_prompt[juncture.prompt].append(juncture)
        for prompt, junctures in by_prompt.items():
            sites = {site for chain in self._chains[prompt] for site in chain}
            bags = tuple(f"{name}[" for site in sites if site.wait for name in site.program.bags.get(site.wait, ()))
            known = always_known([[look(state)[3] for state in each.states] for each in junctures])
            for juncture, variables in zip(junctures, known, strict=True):
                juncture.variables = {name: value for name, value in variables.items() if not name.startswith(bags)}
                if (worded := look(juncture.states[0])[0].prompt) != prompt:
                    juncture.variables[PROMPT] = worded
        return by_prompt

    def _recall(self, prompt: str, junctures: list[Juncture], recollections: Recollections, picks: set[str]) -> None:
        """Add each name that tells some of the junctures apart, unless a variable has it at all of them."""
        found = [recollections.at(each.spread, each.memory) for each in junctures]
        names = dict.fromkeys(name for each in found for name in each)
        for name in sorted(names, key=lambda name: (name in RECALLED, name in (LAST_RESULT, LAST_SHOWN))):
            holders = [any(root_name(own) == name for own in each.variables) for each in junctures]
            if all(holders) or (any(holders) and name in RECALLED):
                continue
            sets = [each.get(name, frozenset([NOTHING])) for each in found]
            if name not in RECALLED and any(len(each) > 1 or TOO_MANY in each for each in sets):
                self.blurred[prompt].add(name)
            values = _values(sets, self.explorer.states.sights)
            if not values or (name in picks and not values.keys() >= set(sets)):
                continue
            if name in _RESULTS and _follows(junctures, [words(values.get(each)) for each in sets]):
                continue
            self._recalled[prompt].append(name)
            for juncture, sights in zip(junctures, sets, strict=True):
                others = {own: value for own, value in juncture.variables.items() if root_name(own) != name}
                juncture.variables = others | ({name: values[sights]} if sights in values else {})


def _follows(junctures: list[Juncture], values: list[str]) -> bool:
    """Whether the variables are enough to tell these values."""
    gatherer, told = Gatherer(), dict[int, str]()
    for each in junctures:
        gatherer.add(each.variables)
    looks = combined((column.codes for column in gatherer.columns().values()), len(junctures)).tolist()
    return all(told.setdefault(look, value) == value for look, value in zip(looks, values, strict=True))


def _as_seen(choices: Sequence[Choice]) -> tuple[Any, ...]:
    """The options. One that has words of its own may hold more than the side sees, and then gives only its words."""
    if all(each.options is choices[0].options for each in choices) or is_unchangeable(choices[0].options):
        return choices[0].options
    alike = zip(*(each.options for each in choices), strict=True)
    return tuple(options[0] if are_alike(options) else label(options[0]) for options in alike)


def _are_told_apart(situations: Situations) -> bool:
    size = len(situations.nodes)
    return bool(combined((column.codes for column in situations.columns.values()), size).max() == size - 1)


def _values(sets: list[frozenset[int]], sights: list[Sight]) -> Mapping[frozenset[int], Any]:
    """A value for each set of sights. Sets that overlap get the same, so that no two values have a sight in common.

    There are none if they would all get the same, or if one would stand for too many. Nothing seen gets no value.
    """
    if any(TOO_MANY in each for each in sets):
        return {}
    told = {at: "nothing yet" if at == NOTHING else sights[at].words for each in sets for at in each}
    groups: dict[str, frozenset[str]] = {}
    for each in set(sets):
        group = frozenset().union(*(groups.get(told[at], [told[at]]) for at in each))
        groups |= dict.fromkeys(group, group)
    if len(set(groups.values())) == 1 or max(map(len, groups.values())) > MOST_SIGHTS:
        return {}
    values = {text: text if at == NOTHING else _kept(sights[at]) for at, text in sorted(told.items())}
    if all(type(value) is tuple and len(value) == 1 for text, value in values.items() if text != told.get(NOTHING)):
        values = {text: value[0] if type(value) is tuple else value for text, value in values.items()}
    found = {}
    for each in set(sets):
        among = lowest_first(values[text] for text in sorted(groups[told[min(each)]]))
        if len(among) > 1:
            joint = "; " if any("," in words(value) for value in among) else ", "
            found[each] = OneOf.among(among, "one of " + joint.join(map(words, among)))
        elif NOTHING not in each:
            found[each] = among[0]
    return found


def _kept(sight: Sight) -> Any:
    return sight.value if is_unchangeable(sight.value) else sight.words
