"""The command that shows a finding again."""

import os
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from pipwise.api.good_play import GOOD, names_good_play
from pipwise.api.loader import NotationRule, game_modules
from pipwise.api.question import Question
from pipwise.errors import PipwiseError
from pipwise.language.params import REQUIRED, Parameter
from pipwise.language.policies import policies_for
from pipwise.language.rules import AnyRule
from pipwise.language.values import Typed, read_value, show_value
from pipwise.limits import Limits, limit_flag
from pipwise.render.commands import typed_command
from pipwise.reviews.measures import Foregone, Kingmaking, Measure, NotMonotone, Ruling, SeatAdvantage
from pipwise.reviews.values import with_item
from pipwise.sweeps.alternatives import typed_as


class Command(str):
    """A command as it is typed, with what another front end needs to do the same."""

    verb: str
    settings: dict[str, str]
    """The parameters that are not at their defaults."""
    alternatives: Sequence[str]
    """For a sweep, those of the parameter that is varied."""


class Commands:
    """`target` is the rule as it was typed, if it was. `budget` is the time that was asked for, if any."""

    def __init__(
        self, question: Question, target: str | None, limits: Limits, budget: float | None, is_sampled: bool
    ) -> None:
        self._is_sampled = is_sampled
        self._question, rule, goal = question, question.rule, question.aim.goal
        self._target = rule.reading.spelt_out if isinstance(rule, NotationRule) else target or _name_of(rule)
        self._budget = ["--budget", f"{budget:g}"] if budget else []
        self._flags = [f"{name}={show_value(value)}" for name, value in question.arguments.items()]
        self._flags += ["--goal", goal] if isinstance(goal, str) else []
        for side, policy in question.policies.items():
            self._flags += ["--policy", f"{side}:" * bool(side or question.aim.sides) + policy.name]
        free = [side for side in range(question.aim.sides or 2) if side not in question.policies]
        if question.good and free and names_good_play(rule, GOOD):  # It spares another try at solving.
            self._flags += ["--policy", f"{free[0]}:" * bool(free[0]) + GOOD]
        self._flags += ["--tolerance", repr(question.tolerance)] if question.tolerance else []
        for name in (field.name for field in fields(limits)):
            if (amount := getattr(limits, name)) != getattr(Limits(), name):
                self._flags += [limit_flag(name), str(amount)]

    def showing(self, found: Measure) -> Command | None:
        """None if the question cannot be typed, as with a goal that is a function."""
        if self._is_sampled:
            return self._command("review", {}, ["--only", found.kind, *self._budget])
        if isinstance(found, Ruling):
            values = [found.value, *(each.value for each in found.alternatives)]
            odds = self._command("odds", {found.parameter: found.alternatives[0].value}, [])
            return self._sweep(found.parameter, values) or odds
        if isinstance(found, Foregone):
            return self._command("odds", {}, ["--field", found.field] if found.field else [])
        if isinstance(found, SeatAdvantage):
            return self._command("odds", {}, [])
        if isinstance(found, Kingmaking) and found.example and found.example.seed is not None:
            return self._command("play", {}, ["--auto", "--seed", str(found.example.seed)])
        vary = ["--vary", found.parameter] if isinstance(found, NotMonotone) else []
        if isinstance(found, NotMonotone):
            value, item = self._question.values[found.parameter], found.item and found.item - 1
            if swept := self._sweep(found.parameter, [with_item(value, item, at) for at, _ in found.points]):
                return swept
        return self._command("review", {}, ["--only", found.kind, *vary, *self._budget])

    def _sweep(self, name: str, values: list[Any]) -> Command | None:
        """None also where `sweep` would read the settings in another way, as with text that holds a comma."""
        parameters = self._question.rule.parameters
        texts = typed_as(parameters[name], values)
        others = {each: value for each, value in self._question.values.items() if each != name}
        changed = [each for each, value in others.items() if not _is_default(parameters[each], show_value(value))]
        if not texts or any(typed_as(parameters[each], [others[each]]) is None for each in changed):
            return None
        return self._command("sweep", {}, [f"{name}={text}" for text in texts], name, texts)

    def _command(
        self, verb: str, changes: dict[str, Any], flags: list[str], varied: str = "", texts: Sequence[str] = ()
    ) -> Command | None:
        question, settings = self._question, {}
        if not self._target or callable(question.aim.goal):
            return None
        try:
            for side, policy in question.policies.items():
                if policies_for(question.rule, {side: policy.name}, question.values)[side].function != policy.function:
                    return None
            for name, value in (question.values | changes).items():
                parameter, text = question.rule.parameters[name], show_value(value)
                if name != varied and not _is_default(parameter, text):
                    if show_value(read_value(parameter, Typed(text))) != text or callable(value):
                        return None
                    settings[name] = text
        except PipwiseError:
            return None
        words = [verb, self._target, *map("=".join, settings.items()), *flags, *self._flags]
        command = Command(typed_command(words))
        command.verb, command.settings, command.alternatives = verb, settings, texts
        return command


def _is_default(parameter: Parameter, text: str) -> bool:
    return parameter.default is not REQUIRED and text == show_value(parameter.default)


def _name_of(rule: AnyRule) -> str | None:
    """What `load` takes for this rule, if it stands at the top of a file."""
    function = rule.function
    if function.__globals__.get(rule.__name__) is not rule:
        return None
    for game, module in game_modules().items():
        if module == function.__module__:
            return f"{game}.{rule.__name__}"
    file = function.__code__.co_filename
    return f"{file}:{rule.__name__}" if file.endswith(".py") and os.path.isfile(file) else None
