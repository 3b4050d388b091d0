"""What one side may come to know in one step of a round, as a tree of sights."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction

from pipwise.dice.exact import Exact
from pipwise.language.policies import Shares
from pipwise.rounds import Blend, Decision, Range


class Memories:
    """Each is a number. The first are those that come in, and every other is an earlier one and one more sight."""

    def __init__(self, inputs: int) -> None:
        self.inputs = self._lines = inputs
        self.lines = list(range(inputs))
        """The line of each memory."""
        self.is_passed = [False] * inputs
        """Whether some play has gone on from it."""
        self.after: dict[tuple[int, int], int] = {}
        self.decisions: dict[int, int] = {}
        """For a memory with which the side has a choice: the first line of that decision."""
        self.states: dict[int, list[int]] = defaultdict(list)
        """For such a memory: the states that play may be in."""
        self._before: dict[int, tuple[int, int]] = {}
        self._taken: dict[int, Sequence[int]] = {}
        self._steps: list[Decision | Blend] = []
        self._blends: dict[Blend, int] = {}

    @property
    def range(self) -> Range:
        return Range(self.inputs, tuple(self._steps))

    def decide(self, state: int, memory: int, size: int, slips: Shares | None) -> Sequence[int]:
        """The line that follows each option."""
        self.states[memory].append(state)
        if (taken := self._taken.get(memory)) is None:
            parent, first = self.lines[memory], self._lines
            self._steps.append(Decision(parent, size))
            self._lines += size
            self.decisions[memory], self.is_passed[memory] = first, True
            taken = range(first, first + size)
            if slips:
                taken = [self.blend([(parent, slips.get(at, 0)), (line, slips[None])]) for at, line in enumerate(taken)]
            self._taken[memory] = taken
        return taken

    def grown(self, memory: int, sights: Iterable[int], line: int) -> int:
        """The memory after these sights. If it is new, it has this line."""
        for sight in sights:
            if (later := self.after.get((memory, sight))) is None:
                later = self.after[memory, sight] = len(self.lines)
                self.lines.append(line)
                self.is_passed.append(False)
                self.is_passed[memory] = True
            memory = later
        return memory

    def way_to(self, memory: int) -> tuple[int, tuple[int, ...]]:
        """The memory that came in, and the sights since."""
        self._before, sights = self._before or {later: way for way, later in self.after.items()}, []
        while memory >= self.inputs:
            memory, sight = self._before[memory]
            sights.append(sight)
        return memory, tuple(sights[::-1])

    def blend(self, terms: Iterable[tuple[int, Exact]]) -> int:
        """The line whose reach is this sum."""
        shares: dict[int, Exact] = defaultdict(Fraction)
        for line, share in terms:
            shares[line] += share
        blend = Blend(tuple(sorted(term for term in shares.items() if term[1])))
        if len(blend.terms) == 1 and blend.terms[0][1] == 1:
            return blend.terms[0][0]
        if blend not in self._blends:
            self._blends[blend] = self._lines
            self._steps.append(blend)
            self._lines += 1
        return self._blends[blend]
