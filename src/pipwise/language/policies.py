"""Policies: ways of playing that someone supplies."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from os import PathLike
from types import FunctionType, ModuleType
from typing import Any, Protocol

from pipwise.dice.exact import Exact, exact_number
from pipwise.errors import PipwiseError, suggest
from pipwise.language.blame import USER_FAULTS, blame, is_users_file, place_at
from pipwise.language.bytecode import nested_code
from pipwise.language.labels import Lineup, describe, has_records
from pipwise.language.objects import typed_key
from pipwise.language.pauses import Choice, label
from pipwise.language.rules import AnyRule, Rule, sides_of
from pipwise.language.seats import OPPOSED, as_side
from pipwise.language.slips import EXAMPLE, Sloppy, sloppy_named


class Learnt(Protocol):
    """A player that `estimate` has taught."""

    def save(self, path: Any) -> None: ...


PolicyLike = str | Callable[..., Any] | PathLike[str] | Learnt
Policies = PolicyLike | Sequence[PolicyLike | None] | Mapping[int, PolicyLike | None]
"""One policy for side 0, `"1:NAME"` for side 1, a list in order of side, or a mapping of side to policy."""

Mix = dict[int, Exact]
"""Positions of options, with chances that add up to 1."""

Shares = dict[int | None, Exact]
"""As a mix, where None has the share that is left to best play."""


def fixed_part(shares: Shares) -> Mix:
    """The options that are not left to best play, with their chances."""
    return {at: chance for at, chance in shares.items() if at is not None}


def filled(shares: Shares, best: Mapping[int, Any]) -> dict[int, Any]:
    """How often each option is taken in all, where best play has the mix `best`."""
    mix: dict[int, Any] = fixed_part(shares)
    for at, chance in best.items() if None in shares else ():
        mix[at] = mix.get(at, 0) + shares[None] * chance
    return dict(sorted(mix.items()))


class Policy:
    """A function `fn(prompt, options, ...)`, whose further arguments name variables and parameters."""

    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self.name = name
        self.function = function
        try:
            arguments = list(inspect.signature(function).parameters.values())
        except ValueError:
            arguments = []
        if len(arguments) < 2:
            raise self._error("must take the prompt and the options", f"Write def {name}(prompt, options, ...).")
        named = [each for each in arguments[2:] if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
        self.reads = tuple(each.name for each in named)
        """The variables and parameters that it reads."""
        self._needs = [each.name for each in named if each.default is each.empty]

    @property
    def is_sloppy(self) -> bool:
        return isinstance(self.function, Sloppy)

    @property
    def is_blind(self) -> bool:
        """Whether it goes by the number of options alone."""
        return self.function is _first or self.function is _random or self.is_sloppy

    def decide(self, choice: Choice, variables: Mapping[str, Any]) -> Shares | None:
        """How it plays `choice`, or None for best play. A variable that has no value just now is passed as None."""
        size = len(choice.options)
        if self.function is _first or size == 1:
            return {0: 1}
        if self.function is _random:
            return dict.fromkeys(range(size), Fraction(1, size))
        if isinstance(self.function, Sloppy):
            return _slipping(self.function, size)
        known = {name: variables.get(name) for name in self.reads if name in variables or name in self._needs}
        try:  # Not `blaming`, which costs more than most policies do.
            picked = self.function(choice.prompt, list(choice.options), **known)
        except USER_FAULTS as error:
            blamed = blame(error, who=f"the policy {self.name}")
            raise blamed from blamed.__cause__
        if picked is None:
            return None
        for at, option in enumerate(choice.options):
            if option is picked:
                return {at: 1}
        if not isinstance(picked, Mapping) or picked in choice.options:
            return {self._position(choice, picked): 1}
        weights: Shares = {}
        offers_none = any(option is None for option in (*choice.options, *(choice.values or ())))
        for option, given in picked.items():
            if (weight := exact_number(given)) is None or weight < 0:
                raise self._error(f"gives {describe(option)} the weight {given!r}", "A weight is a number, 0 or more.")
            if weight:
                place = self._position(choice, option) if option is not None or offers_none else None
                weights[place] = weights.get(place, 0) + weight
        if not weights:
            raise self._error("gives no option any weight", "Give at least one option a weight above 0.")
        total, places = sum(weights.values()), sorted(fixed_part(weights))
        return {at: Fraction(weights[at], total) for at in (*places, None) if at in weights} if places else None

    def _position(self, choice: Choice, picked: Any) -> int:
        for same in (typed_key, lambda value: value):
            wanted = same(picked)
            for among in (choice.options, choice.values or ()):
                for at, option in enumerate(among):
                    if same(option) == wanted:
                        return at
        labels = [label(option) for option in choice.options]
        if isinstance(picked, str) and picked in labels:
            return labels.index(picked)
        lineup = Lineup(choice.options)
        for labels in (lineup.lines, list(map(lineup.name, range(len(choice.options))))):
            if isinstance(picked, str) and picked in labels:
                return labels.index(picked)
        hint = suggest(describe(picked), labels[:30], "options") + " Return None to leave a choice to best play."
        told = describe(picked) if has_records(picked) and not isinstance(picked, Mapping) else repr(picked)
        raise self._error(f"picks {told}, which is not an option of {choice.prompt!r}", hint)

    def check_names(self, known: set[str]) -> None:
        """Refuse a name that the policy needs and that no rule has."""
        for name in self._needs:
            if name not in known:
                hint = suggest(name, sorted(known), "variables")
                raise self._error(f"reads {name}, which is no variable or parameter of the rule", hint)

    def _error(self, what: str, hint: str) -> PipwiseError:
        code = getattr(self.function, "__code__", None)
        place = code and place_at(code.co_filename, code.co_firstlineno, 0)
        return PipwiseError(f"the policy {self.name} {what}", hint, place)


@lru_cache(1024)
def _slipping(sloppy: Sloppy, size: int) -> Shares | None:
    shares: Shares = dict.fromkeys(range(size), sloppy.chance / size)
    if sloppy.chance < 1:
        shares[None] = 1 - sloppy.chance
    return shares if sloppy.chance else None


def _first(prompt: str, options: list[Any]) -> Any:
    """Always the first option."""
    return options[0]


def _random(prompt: str, options: list[Any]) -> Any:
    """Every option with the same chance."""
    return dict.fromkeys(options, 1)


def named_policies(rule: AnyRule) -> dict[str, Callable[..., Any]]:
    """The policies that the rule supplies, then those that every rule has."""
    own = dict(rule.options.get("policies", {}))
    return own | {name: way for name, way in (("random", _random), ("first", _first)) if name not in own}


def own_policies(rule: AnyRule, wanted: object = None) -> dict[str, Callable[..., Any]]:
    """Those that the rule supplies, and each function beside it that takes a prompt and options or is `wanted`."""
    return {
        name: function
        for name, function in rule.function.__globals__.items()
        if isinstance(function, FunctionType)
        and is_users_file(function.__code__.co_filename)
        and (name == wanted or function.__code__.co_varnames[:2] == ("prompt", "options"))
    } | dict(rule.options.get("policies", {}))


def ways_by_side(given: Policies | None, sides: int = OPPOSED) -> dict[int, Any]:
    """What each side is given, as it is given."""
    pairs: list[tuple[int, Any]]
    if isinstance(given, Mapping):
        pairs = list(given.items())
    else:
        pairs = list(enumerate(given if isinstance(given, list | tuple) else [given]))
    found: dict[int, Any] = {}
    for side, way in pairs:
        if isinstance(way, str) and way.partition(":")[0].strip().isdecimal() and ":" in way:
            side, way = int(way.partition(":")[0]), way.partition(":")[2].strip()
        if way is None:
            continue
        if as_side(side, sides) in found:
            raise PipwiseError(f"side {side} is given two policies", "Fix side 1 with 1:NAME.")
        found[side] = way
    return found


def policies_for(rule: AnyRule, given: Policies | None, values: Mapping[str, Any]) -> dict[int, Policy]:
    """The policy of each side that has one."""
    found = {side: policy_named(rule, way) for side, way in ways_by_side(given, sides_of(rule, values)).items()}
    for policy in found.values():
        if policy.reads:
            policy.check_names(variable_names(rule, values))
    return found


def policy_named(rule: AnyRule, way: Any) -> Policy:
    if callable(way):
        return Policy(getattr(way, "__name__", "given"), way)
    known = own_policies(rule, way) | named_policies(rule)
    if isinstance(way, str) and (function := known[way] if way in known else sloppy_named(way)) is not None:
        return Policy(way, function)
    hint = suggest(str(way), [*known, EXAMPLE, "good"], "policies")
    raise PipwiseError(f"{rule.__name__} has no policy {way}", hint)


def variable_names(rule: AnyRule, values: Mapping[str, Any]) -> set[str]:
    """The variables of the rule, and of every rule that it might call."""
    names: set[str] = set()
    seen: dict[int, Any] = {}
    waiting: list[Any] = [rule, *values.values()]
    while waiting:
        item = waiting.pop()
        if seen.setdefault(id(item), marker := [item]) is not marker:
            continue
        if isinstance(item, Rule) or (isinstance(item, FunctionType) and is_users_file(item.__code__.co_filename)):
            function = item.function if isinstance(item, Rule) else item
            codes = list(nested_code(function.__code__))
            names.update(name for code in codes for name in (*code.co_varnames, *code.co_cellvars))
            waiting += _mentioned(function, {name for code in codes for name in code.co_names})
        elif isinstance(item, Mapping):
            waiting += item.values()
        elif isinstance(item, list | tuple):
            waiting += item
        elif is_users_file(getattr(inspect.getmodule(item), "__file__", None) or "<frozen>"):
            waiting += [value for value in getattr(item, "__dict__", {}).values() if isinstance(value, Rule)]
    return {name for name in names if name.isidentifier()}


def _mentioned(function: FunctionType, names: set[str]) -> list[Any]:
    found = [function.__globals__[name] for name in names if name in function.__globals__]
    found += [cell.cell_contents for cell in function.__closure__ or () if "empty" not in repr(cell)]
    found += [vars(item).get(name) for item in found if isinstance(item, ModuleType) for name in names]
    return [*found, *(function.__defaults__ or ())]
