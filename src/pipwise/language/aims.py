"""What a play is for: the worth of each outcome, and which way side 0 pulls."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from numbers import Number
from typing import Any

from pipwise.dice.exact import Exact, exact_number
from pipwise.errors import PipwiseError, Remedy, Unanswerable, suggest
from pipwise.language.blame import blaming, place_at
from pipwise.language.goals import FOR_EACH_SIDE, Term, WordedGoal, parse_goal
from pipwise.language.rules import AnyRule, sides_of
from pipwise.language.seats import scores_of

Goal = str | Callable[..., Any]


def with_parameters(function: Callable[..., Any], values: Mapping[str, Any], skip: int, who: str) -> Callable[..., Any]:
    """`function` with the rule's parameters that it names filled in, after its first `skip` arguments."""
    try:
        wanted = list(inspect.signature(function).parameters.values())[skip:]
    except ValueError:  # a builtin, such as sum
        return function
    named: dict[str, Any] = {}
    for argument in wanted:
        if argument.kind is argument.VAR_KEYWORD:
            named.update(values)
        elif argument.name in values:
            named[argument.name] = values[argument.name]
        elif argument.default is argument.empty and argument.kind is not argument.VAR_POSITIONAL:
            message = f"{who} names {argument.name}, which is not a parameter of the rule"
            raise PipwiseError(message, suggest(argument.name, values, "parameters"))
    return partial(function, **named)


def _shown_values(goal: str, score: Callable[..., Any] | None, values: Mapping[str, Any]) -> dict[str, Term]:
    """Reports name the score, which is the outcome itself unless the rule has `score=`."""
    if not isinstance(goal, WordedGoal):
        return {}
    return dict.fromkeys(goal.score_names, with_parameters(score, values, 1, "score=") if score else lambda each: each)


class Aim:
    """The aim of the top rule, or the goal that replaces it. A goal is always something to get more of."""

    def __init__(self, rule: AnyRule, values: Mapping[str, Any], goal: Goal | None = None) -> None:
        if not (goal is None or isinstance(goal, str) or callable(goal)):
            raise PipwiseError(f"{goal!r} is not a goal", 'Give text such as "outcome >= 3", or a function.')
        self.goal, self._code = goal, rule.function.__code__
        self.sides = sides_of(rule, values)
        """How many have a score of their own, which is then `Scores`. Otherwise it is `OPPOSED`."""
        self.counts_score_calls = goal is None
        self.minimize = goal is None and bool(rule.options.get("minimize"))
        self.sign = -1 if self.minimize else 1
        """Side 0 wants the most of the score times this, and so does any side of a score of its own."""
        self.who = "score=" if goal is None else "the goal"
        own = rule.options.get("score")
        if isinstance(goal, str):
            given: Any = parse_goal(goal, self.sides, _shown_values(goal, own, values))
        else:
            given = goal or own
        self.function = given and with_parameters(given, values, 1, self.who)
        self.kinds: set[type] = set()
        """The types of the worths met so far; `NoneType` stands for an outcome that is worth nothing."""
        self.has_met_nothing = False
        """Whether any outcome met so far was None."""

    def worth(self, outcome: Any) -> Exact:
        """What `outcome` adds to the score."""
        value = outcome
        self.has_met_nothing |= outcome is None
        if self.function:
            with blaming(self.who):
                value = self.function(outcome)
        if self.sides:
            return self._worths(value, outcome)
        number = exact_number(value)
        if number is None and (self.function or isinstance(value, Number)):
            giver = f"{self.who} gives {value!r} for the outcome {outcome!r}"
            message = giver if self.function else f"the rule returns {value!r}"
            raise PipwiseError(message, "A score must be a finite number or a bool.")
        self.kinds.add(type(None) if number is None else type(value))
        return number or 0

    def _worths(self, value: Any, outcome: Any) -> Exact:
        items = list(value) if isinstance(value, list | tuple) or getattr(value, "ndim", 0) == 1 else [value]
        numbers = list(map(exact_number, items))
        is_meant = bool(self.function) or isinstance(value, Mapping) or any(isinstance(e, Number) for e in items)
        if not is_meant and all(number is None for number in numbers):
            self.kinds.add(type(None))
            return 0
        if len(numbers) != self.sides or None in numbers:
            giver = f"{self.who} gives {value!r} for the outcome {outcome!r}"
            hint = FOR_EACH_SIDE if isinstance(self.goal, str) else "Give a list, with side 0's first."
            hint += "" if self.function else " Or say what an outcome is worth to each with @rule(score=...)."
            message = giver if self.function else f"the rule returns {value!r}"
            place = None if self.goal else place_at(self._code.co_filename, self._code.co_firstlineno, 0)
            raise PipwiseError(f"{message}, but each of its {self.sides} sides needs a number", hint, place)
        self.kinds.update(map(type, items))
        return scores_of(numbers)  # type: ignore[no-any-return]

    @property
    def all_yes_or_no(self) -> bool:
        """Whether every worth met so far was a bool, so that their average is a chance."""
        return self.kinds == {bool}

    @property
    def all_worthless(self) -> bool:
        """Whether no outcome met so far had a worth."""
        return self.kinds <= {type(None)}


def nothing_to_play_for(rule: AnyRule) -> PipwiseError:
    """The error for a rule that has choices and no score."""
    return PipwiseError(
        Unanswerable(
            f"{rule.__name__} has choices, but nothing to play for: its outcome is not a number, and it scores nothing"
        ),
        "Say what an outcome is worth with @rule(score=...), or give a goal, as in " + Remedy.GOAL(goal="won") + ".",
    )
