"""Where play stands in a solved rule with secrets, and what best play does there."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import NamedTuple

from pipwise.explore.hidden.explorer import HiddenExplorer
from pipwise.explore.hidden.moves import Moves
from pipwise.explore.hidden.openings import Lines
from pipwise.explore.hidden.spreads import Spread
from pipwise.graph import REVEAL
from pipwise.language.advice import Advice
from pipwise.language.pauses import Choice
from pipwise.language.policies import fixed_part
from pipwise.machine.answers import choices_in
from pipwise.rounds import Blend
from pipwise.solvers.arithmetic import Number, fraction, rational
from pipwise.solvers.matrices import against_columns, against_rows
from pipwise.solvers.rounds.profiles import Spot
from pipwise.solvers.solution import Solution


class Verdict(NamedTuple):
    """On one decision. Figures are in the graph's terms."""

    mix: dict[int, Number]
    best: set[int]
    worths: Sequence[Number]
    """What is still to come after each option, if the side then makes the most of it. None where that is not known."""


class Standing:
    """A cut, or a place in the tree of the round that starts there. Both sides know that play is here."""

    def __init__(self, explorer: HiddenExplorer, solution: Solution, node: int) -> None:
        self.explorer, self.solution, self.node = explorer, solution, node
        cut = explorer.cut(node)
        assert cut
        self.spread: Spread = cut
        self.one = solution.chances[0]
        self.chance = self.one
        """That of coming here from the cut, if both sides make for it."""
        self.played = solution.rounds.get(node)
        """None at a node of an ordinary kind."""
        self.spot = self.played.profile.root if self.played else Spot(0, 0)
        self._inputs: tuple[list[Number], ...] = ([self.one], [self.one])
        self._later: dict[int, Standing] = {}
        self._values: dict[tuple[int, bool], tuple[list[Number], list[Number]]] = {}

    def after(self, spread: Spread, lines: Lines, keep: bool = True) -> "Standing":
        """The next standing, which starts with this spread and with these lines of this one."""
        opening = self.explorer.openings[self.node]
        if (at := opening.links[self.spot.block][spread, lines]) in self._later:
            return self._later[at]
        assert self.played
        later, profile = Standing(self.explorer, self.solution, self.node), self.played.profile
        later.spread, later.spot = spread, profile.after(self.spot, at)
        later.chance = self.chance * profile.layout.number(opening.blocks[self.spot.block].links[at].chance)
        later._inputs = tuple([reaches[line] for line in own] for reaches, own in zip(self.reaches, lines, strict=True))
        return self._later.setdefault(at, later) if keep else later

    @cached_property
    def reaches(self) -> tuple[list[Number], ...]:
        """For each side, that of each of its lines in a round."""
        assert self.played
        profile, both = self.played.profile, tuple(map(list, self._inputs))
        for side, reaches in enumerate(both):
            for first, step in profile.layout.blocks[self.spot.block].ranges[side].numbered():
                if isinstance(step, Blend):
                    reaches.append(sum(profile.layout.number(share) * reaches[line] for line, share in step.terms))
                    continue
                mix = profile.mix(self.spot, side, first, step.size) if reaches[step.parent] else {}
                reaches += [reaches[step.parent] * mix.get(option, 0) for option in range(step.size)]
        return both

    def states(self, side: int, memory: int) -> list[int]:
        """Those that play may be in when the side has a choice with this memory."""
        return self.explorer.spreads.step(self.spread).memories[side].states[memory]

    def choice(self, side: int, memory: int) -> Choice:
        pause = self.explorer.states.pause(self.states(side, memory)[0])
        return next(choice for choice in choices_in(pause) if choice.side == side)

    def arises(self, side: int, memory: int) -> Number:
        """The chance that the side has its choice with this memory, once play has come to the cut."""
        if not self.played:
            return self.one
        memories = self.explorer.spreads.step(self.spread).memories[side]
        if not (own := self.reaches[side][memories.lines[memory]]):
            return own
        shares = self._moves(side, memory).slips.get(side, {None: 1})
        chance = self._replies(side, False)[1][memories.decisions[memory]]
        return self.chance * own * chance / self.played.profile.layout.number(shares[None])

    def _moves(self, side: int, memory: int) -> Moves:
        return self.explorer.spreads.moves(self.states(side, memory)[0])

    def verdict(self, side: int, memory: int) -> Verdict:
        """A side that has left its own strategy is given its best reply to the other's."""
        if not self.played:
            return self._at_node(side)
        memories, size = self.explorer.spreads.step(self.spread).memories[side], self._moves(side, memory).free[side]
        worths = self._worths(side, first := memories.decisions[memory], size, False)
        if self.reaches[side][memories.lines[memory]]:
            mix = self.played.profile.mix(self.spot, side, first, size)
            return Verdict(mix, set(mix), worths)
        guesses = self._worths(side, first, size, True) if worths[0] is None else worths
        pick = (min if side else max)(range(size), key=lambda option: guesses[option] or 0)
        return Verdict({pick: self.one}, {pick}, worths)

    def _worths(self, side: int, first: int, size: int, is_guess: bool) -> list[Number]:
        values, chances = self._replies(side, is_guess)
        return [values[line] / chances[line] if chances[line] else None for line in range(first, first + size)]

    def _replies(self, side: int, is_guess: bool) -> tuple[list[Number], list[Number]]:
        """What each line is worth times its chance, and that chance. A guess takes all the other's lines as likely."""
        if (side, is_guess) not in self._values:
            assert self.played
            others = [self.one if is_guess else each for each in self._inputs[1 - side]]
            worths, chances = self.played.cells
            replies = partial(self.played.profile.replies, side, spot=self.spot, reaches=others)
            self._values[side, is_guess] = list(replies(worths)), list(replies(chances))
        return self._values[side, is_guess]

    def _at_node(self, side: int) -> Verdict:
        solution, node = self.solution, self.node
        mixes = solution.mixes_at(node)
        if solution.graph.kind(node) == REVEAL:
            worths = (against_rows if side else against_columns)(solution.matrix(node), mixes[1 - side])
            best = set(mixes[side])
        else:
            worths = solution.worths(node)
            best = {at for at, worth in enumerate(worths) if worth is not None and solution.is_best(node, worth)}
        if (shares := self._moves(side, 0).slips.get(side)) and all(worth is not None for worth in worths):
            number = rational if solution.exact else float  # The slips are in the worths of the node's edges.
            slipped = sum(number(share) * worths[at] for at, share in fixed_part(shares).items())
            worths = [(worth - slipped) / number(shares[None]) for worth in worths]
        return Verdict(mixes[side], best | set(mixes[side]), worths)

    def advice(self, side: int, memory: int) -> list[Advice]:
        """In the rule's terms."""
        (mix, best, worths), sign = self.verdict(side, memory), self.explorer.sign
        return [
            Advice(option, None if worth is None else self.plain(sign * worth), self.plain(mix.get(at, 0)), at in best)
            for at, (option, worth) in enumerate(zip(self.choice(side, memory).options, worths, strict=True))
        ]

    def plain(self, number: Number) -> float | Fraction:
        return fraction(self.one * number) if self.solution.exact else float(number) + 0
