"""What one try at solving a rule has found out, for the next to build on."""

from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from types import CodeType

from pipwise.compiler.callees import CallEnd
from pipwise.compiler.shortcuts import Shortcut


class Lessons:
    def __init__(self, may_round: bool = False) -> None:
        self.may_round = may_round
        """Whether the outcome is only averaged, in floats, so that its last digits change nothing else."""
        self.rounds = False
        """Whether that is made use of, as it is once a rule that returns a sum has proved large."""
        self.calls: dict[CodeType, set[CallEnd]] = defaultdict(set)
        """For each rule, the calls through variables that have been seen to pause, and the rolls to keep as bands."""
        self.doubts: dict[CodeType, set[CallEnd]] = defaultdict(set)
        """For each rule, the calls that have failed their guard."""
        self.changeable: set[type] = set()
        """The classes of the records that have been seen to change."""
        self.left_out: list[Shortcut] = []
        """The shortcuts that the audit has found at fault."""
        self.hides = False
        """Whether some pause has been seen to be hidden from a side."""
        self.choosers = frozenset[int]()
        """In such a rule, the sides that have been seen to have a choice that no policy makes."""
        self.set_order = 0
        """As in `Tokens`."""

    def without(self, shortcuts: Iterable[Shortcut]) -> "Lessons":
        """The same lessons for a trial, in which these shortcuts are left out too."""
        trial = copy(self)
        trial.left_out = [*self.left_out, *shortcuts]
        return trial


class Relearn(BaseException):
    """Something has been learned, such as that a call taken for ordinary Python pauses. A new machine will know it."""
