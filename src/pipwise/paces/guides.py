"""Best play, pause by pause. The solved graph folds some pauses away, so a guide follows the rule's own machine."""

from collections.abc import Hashable
from fractions import Fraction
from typing import Any, cast

from pipwise.api.hidden_cursor import HiddenCursor, Point
from pipwise.api.solver import Solver
from pipwise.api.strategy import StrategyCursor
from pipwise.dice.exact import Exact
from pipwise.explore.hidden.explorer import HiddenExplorer
from pipwise.language.advice import Advice
from pipwise.language.pauses import Choice, Handful, Pause, Picks, Reveal
from pipwise.language.policies import Shares, filled
from pipwise.machine.states import Position

Situation = Hashable
"""All that the rest of a play depends on."""

Answer = tuple[Picks, int, int]
"""Picks, and their chance as so many ways out of so many."""


def counted_as(pause: Pause) -> tuple[bool, bool]:
    """Whether a pause is a roll, and whether it is a choice. A pool of no dice and a single option are neither."""
    if isinstance(pause, Choice):
        return False, len(pause.options) > 1
    if isinstance(pause, Reveal):
        return False, any(len(choice.options) > 1 for choice in pause)
    return not isinstance(pause, Handful) or pause.size > 0, False


def has_tie(advice: list[Advice]) -> bool:
    """Whether best play passes over an option that is just as good."""
    return any(each.best and not each.chance for each in advice)


class Guide:
    """For a rule with no secrets, whose situations are its positions. Use it while its `machine` is running."""

    def __init__(self, solver: Solver) -> None:
        self.explorer = solver.whole.explorer
        self.machine = self.explorer.machine
        self.cursor = StrategyCursor(solver)
        self.ties: dict[str, None] = {}
        """The prompts at which best play has met a tie."""

    def first(self) -> Situation:
        return self.machine.first()

    def after(self, situation: Situation, picks: Picks) -> Situation:
        return self.machine.after(self.position(situation), picks)

    def position(self, situation: Situation) -> Position:
        return cast(Position, situation)

    def answers(self, situation: Situation, pause: Pause) -> list[Answer] | None:
        """Each answer that is given. None where play has gone further down an endless rule than was solved."""
        if not isinstance(pause, Choice | Reveal):
            handfuls, total = pause.chances()
            return [(picks, ways, total) for picks, ways in handfuls]
        by_policy = self.explorer.mixes(self.position(situation)) if self.explorer.policies else {}
        answers: list[tuple[Picks, Exact]] = [((), 1)]
        for choice in pause if isinstance(pause, Reveal) else (pause,):
            shares: Shares = by_policy.get(choice.side, {None: 1}) if len(choice.options) > 1 else {0: 1}
            advice = self._advice(situation, choice.side) if None in shares else []
            if advice is None:
                return None
            if has_tie(advice):
                self.ties[choice.prompt] = None
            mix = _whole(filled(shares, {at: each.chance for at, each in enumerate(advice) if each.chance > 0}))
            answers = [((*picks, at), chance * share) for picks, chance in answers for at, share in mix.items()]
        return [(picks, *chance.as_integer_ratio()) for picks, chance in answers if chance]

    def _advice(self, situation: Situation, side: int) -> list[Advice] | None:
        position = self.position(situation)
        is_solved = self.explorer.is_in_menu(position.step) or self.cursor.solved_at(position)
        return self.cursor.advice_at(position, side) if is_solved else None


class SecretGuide(Guide):
    """With secrets, play also goes by what each side remembers."""

    def __init__(self, solver: Solver) -> None:
        super().__init__(solver)
        self._hidden = HiddenCursor(solver)

    def first(self) -> Situation:
        return _situation(self._hidden.start())

    def after(self, situation: Situation, picks: Picks) -> Situation:
        return _situation(self._hidden.after(_point(situation), picks))

    def position(self, situation: Situation) -> Position:
        return cast(HiddenExplorer, self.explorer).states.positions[_point(situation).play[0]]

    def _advice(self, situation: Situation, side: int) -> list[Advice]:
        return self._hidden.advice_at(_point(situation), side)


def guide_for(solver: Solver) -> Guide:
    return SecretGuide(solver) if solver.whole.explorer.machine.hides else Guide(solver)


def _situation(point: Point) -> Situation:
    return point.standing, point.spread, point.lines, point.play


def _point(situation: Any) -> Point:
    return Point(*situation)


def _whole(mix: dict[int, Any]) -> dict[int, Exact]:
    """Shares that add up to 1 exactly, which floats may not."""
    if len(mix) == 1:
        return dict.fromkeys(mix, 1)
    total = sum(map(Fraction, mix.values()))
    return {at: Fraction(share) / total for at, share in mix.items()}
