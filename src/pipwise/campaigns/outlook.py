"""The rule that advises a stretch of an action."""

import inspect
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum
from functools import cached_property
from typing import Any

from pipwise.api.question import Question
from pipwise.api.reports.headings import advice_heading
from pipwise.api.solutions import lazy_cursor
from pipwise.dice.exact import Exact
from pipwise.errors import PipwiseError
from pipwise.language.advice import Advice, Cursor
from pipwise.language.aims import Aim
from pipwise.language.blame import blaming
from pipwise.language.faces import Sameness, faces_by
from pipwise.language.objects import copy_of, is_constant
from pipwise.language.outcomes import fields_of
from pipwise.language.pauses import Audience, Choice, Handful, Pause, Picks, Roll
from pipwise.language.rules import AnyRule, call_with_values
from pipwise.language.verbs import hosted
from pipwise.limits import Limits, Progress
from pipwise.plays.players import Halt, parts_of

_ROUNDING, _GAMBLE = 1e-12, 1e-3
_STEP, _RUIN = 100, 10**7


def _copies(values: Mapping[str, Any]) -> dict[str, Any]:
    return {**values, **copy_of({name: value for name, value in values.items() if not is_constant(value)})}


class Outlook:
    """A call of a rule, taken before the action can change its arguments. It is solved when advice is first wanted."""

    def __init__(
        self,
        rule: AnyRule,
        args: Sequence[Any],
        kwargs: Mapping[str, Any],
        limits: Limits | None,
        progress: Progress | None,
    ) -> None:
        if "sides" in rule.options:
            raise PipwiseError(
                f"an action cannot call {rule.__name__}, since that rule gives each side a score of its own",
                "Play it outside the campaign and set the sheets by hand, or call a rule that has no sides=.",
            )
        call = inspect.signature(rule.function, follow_wrapped=False).bind(*args, **kwargs)
        call.apply_defaults()
        self.rule = rule
        self.solved = False
        self.is_thrifty = False
        """Whether the last advice was for a sure win, and went by the rule's `wants`."""
        self._values = _copies(call.arguments)
        self.sameness = Sameness(rule, self._values)
        self._limits, self._progress = limits, progress

    @cached_property
    def question(self) -> Question:
        """The call as side 0 would make it."""
        rule = self.rule.by(self.rule.swapped % 2)
        if any(value for name, value in self._values.items() if name not in rule.parameters):
            raise PipwiseError(f"{rule.__name__} takes *args or **kwargs, and cannot advise", "Name its parameters.")
        values = {name: self._values[name] for name in rule.parameters}
        return Question(rule, values, Aim(rule, values), {})

    @cached_property
    def _cursor(self) -> Cursor:
        return lazy_cursor(self.question, limits=self._limits, progress=self._progress)

    def advice(self, played: Sequence[tuple[Pause, Picks]], pause: Pause, side: int) -> list[Advice]:
        """What the rule's strategy tells `side` at `pause`, after what has been played since the call."""
        positional, named = call_with_values(self.rule, _copies(self.question.values))
        shadow = _Shadow(self.rule, [*played, (pause, None)])
        with suppress(_Arrived), hosted(shadow), faces_by(self.sameness), blaming("the rule"):
            self.rule(*positional, **named)
            raise _astray(self.rule, "has ended", pause)
        advice = _follow(self._cursor, played, side ^ self.rule.swapped % 2)
        self.is_thrifty = False
        if self._is_sure(advice) and sum(each.best for each in advice) > 1:
            with suppress(PipwiseError):  # The advice is right without this.
                advice, self.is_thrifty = (
                    _narrowed(advice, _follow(self._thrift, played, side ^ self.rule.swapped % 2)),
                    True,
                )
        return advice

    def heading(self, is_chance: bool) -> str:
        """What the figures of the last advice are."""
        wants = " and then on ".join(self.rule.options.get("wants", ()))
        thrift = f" That is sure, so the best option is the one that does best on {wants}." * self.is_thrifty
        return advice_heading(self.question, is_chance) + thrift

    def _is_sure(self, advice: Sequence[Advice]) -> bool:
        """Whether the rule is won whatever happens, and says what else the player cares about."""
        aim, value = self.question.aim, sum(float(each.chance * (each.worth or 0)) for each in advice)
        sure = aim.all_yes_or_no and not aim.minimize and abs(value - 1) < _ROUNDING
        return sure and bool(self.rule.options.get("wants"))

    @cached_property
    def _thrift(self) -> Cursor:
        """Plays for the rule's `wants`, in their order, and never at the price of the win."""
        aim, wants = self.question.aim, self.rule.options["wants"]

        def goal(outcome: Any) -> Exact:
            fields, total = fields_of(outcome) or {}, 0
            for name, way in wants.items():
                total = total * _STEP + (1 if way is max else -1) * fields.get(name, 0)
            return total if aim.worth(outcome) else -_RUIN * _STEP ** len(wants)

        question = replace(self.question, aim=Aim(self.question.rule, self.question.values, goal))
        return lazy_cursor(question, limits=self._limits, progress=self._progress)


def _follow(cursor: Cursor, played: Sequence[tuple[Pause, Picks]], side: int) -> list[Advice]:
    cursor.restart()
    for _, picks in played:
        cursor.step(picks)
    return cursor.advice(side)


def _narrowed(advice: list[Advice], thrift: list[Advice]) -> list[Advice]:
    """The same worths, with the thrifty mix. A tiny share in that mix is a gamble on the win, and is left out."""
    shares = [other.chance * (own.best and other.chance > _GAMBLE) for own, other in zip(advice, thrift, strict=True)]
    if not (whole := sum(shares)):
        return advice
    return [own._replace(chance=share / whole, best=share > 0) for own, share in zip(advice, shares, strict=True)]


class _Arrived(Halt):
    """The advising rule has come to the same pause as the action."""


class _Shadow:
    """Plays the advising rule along the action's pauses. Advice goes by position, so they must be the very same."""

    def __init__(self, rule: AnyRule, played: Sequence[tuple[Pause, Picks | None]]) -> None:
        self._rule = rule
        self._played = iter(played)

    def ask(self, pause: Pause) -> Picks:
        wanted, picks = next(self._played, (pause, None))
        if _sense(pause) != _sense(wanted):
            raise _astray(self._rule, f"is at {_name(pause)}", wanted)
        if picks is None:
            raise _Arrived
        return picks

    def score(self, amount: Exact) -> None:
        pass

    def say(self, text: str) -> None:
        pass

    def show(self, values: tuple[Any, ...], to: Audience) -> None:
        pass


def _sense(pause: Pause) -> list[Any]:
    def options(choice: Choice) -> list[Any]:
        return [each if _is_comparable(each) else type(each).__name__ for each in choice.options]

    if isinstance(pause, Roll | Handful):
        return [pause._replace(die=pause.die._replace(name=""))]
    return [(part.side, options(part)) for part in parts_of(pause) if isinstance(part, Choice)]


def _is_comparable(option: Any) -> bool:
    """Whether an option equals its copy, and play cannot have changed it since it was offered."""
    if isinstance(option, tuple):
        return all(map(_is_comparable, option))
    kind: Any = type(option)
    return is_constant(option) and (kind.__eq__ is not object.__eq__ or isinstance(option, Enum))


def _name(pause: Pause) -> str:
    part = parts_of(pause)[0]
    return f'"{part.prompt}" with {len(part.options)} options' if isinstance(part, Choice) else part.name


def _astray(rule: AnyRule, where: str, pause: Pause) -> PipwiseError:
    return PipwiseError(
        f"{rule.__name__} cannot advise this action: it {where} where the action is at {_name(pause)}",
        "The rule that look_ahead names must begin with the same dice and options as the block.",
    )
