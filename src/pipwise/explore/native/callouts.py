"""The operations that machine code asks Python for. Each is run once for each distinct list of operands."""

import ast
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from pipwise.compiler.cells import Unbound
from pipwise.compiler.program import Program
from pipwise.compiler.syntax import HIDDEN, function, statements
from pipwise.errors import Place
from pipwise.explore.explorer import UnsuitedError
from pipwise.explore.native.words import KEEP, UNBOUND, Words, is_changeable
from pipwise.machine.machine import Machine

SHARED = "two variables refer to the same list, dict or object"

_LONGEST = 8
_IN_PLACE = (operator.iadd, operator.isub, operator.imul, operator.iand, operator.ior, operator.ixor)


class ReshapedError(UnsuitedError):
    """A variable that was spread over several words has taken a value of another form."""


class ImpatientError(UnsuitedError):
    """It could go on, but slowly."""


class Variable(NamedTuple):
    """A variable of a rule. A short list, tuple or dict may be spread out, with a word for each item."""

    name: str
    kind: Any = None
    size: int = 1
    keys: tuple[Any, ...] = ()

    def read(self, words: Words, parts: Sequence[int]) -> Any:
        if not self.kind or parts[0] == UNBOUND:
            return words.value(parts[0])
        items = map(words.value, parts)
        return self.kind(zip(self.keys, items, strict=True) if self.keys else items)

    def write(self, words: Words, value: Any) -> list[int]:
        if not self.kind or value is Unbound:
            return [words.word(value)] * self.size
        form = form_of(self.name, value)
        same = form == self and all(map(operator.is_, map(type, form.keys), map(type, self.keys)))
        parts = [words.word(item) for item in (value.values() if self.keys else value)] if same else []
        if not same or any(map(is_changeable, parts)):
            raise ReshapedError(f"{self.name} changes its form")
        return parts


def form_of(name: str, value: Any) -> Variable:
    """The variable spread out to hold `value`, if that is short and plain enough."""
    kind = type(value)
    if kind not in (list, tuple, dict) or not 0 < len(value) <= _LONGEST:
        return Variable(name)
    if kind is dict and not all(type(key) in (int, str) or isinstance(key, Enum) for key in value):
        return Variable(name)
    return Variable(name, kind, len(value), tuple(value) * (kind is dict))


def read_all(variables: Sequence[Variable], words: Words, parts: Sequence[int]) -> list[Any]:
    if not any(variable.kind for variable in variables):
        return list(map(words.value, parts[: len(variables)]))
    values, at = [], 0
    for variable in variables:
        values.append(variable.read(words, parts[at : at + variable.size]))
        at += variable.size
    return values


@dataclass(eq=False)
class Operation:
    """`run` gives the words of the result."""

    place: Place | None
    run: Callable[[Sequence[int]], list[int]]
    uses: int = 0


def operator_on(apply: Callable[..., Any], count: int, machine: Machine, words: Words) -> Callable[..., list[int]]:
    """An operator. Its result may be its first operand changed, as with `+=`, but may share nothing else with them."""

    def run(given: Sequence[int]) -> list[int]:
        operands = [words.value(word) for word in given[:count]]
        if UNBOUND in given[:count]:
            raise UnsuitedError("a variable has no value")
        machine.gain = 0
        word = words.word(result := apply(*operands))
        spent = result is operands[0] and apply in _IN_PLACE
        if machine.gain:
            raise UnsuitedError("an operator scores")
        for operand, before in zip(operands[spent:], given[spent:count], strict=True):
            if is_changeable(before) and words.word(operand) != before:
                raise UnsuitedError("an operator changes what it is given")
        if is_changeable(word) and machine.keys.shares_parts((result, *operands[spent:])):
            raise UnsuitedError(SHARED)
        return [word]

    return run


@dataclass(eq=False)
class Snippet:
    """Some of a rule's own statements.

    Its results are what the rule returned or KEEP, the score gained, and the new words of each of `outputs`. An input
    that is no output must come out unchanged.
    """

    program: Program
    body: list[ast.stmt]
    inputs: list[Variable]
    outputs: list[Variable]
    machine: Machine
    words: Words
    scores: bool
    """Whether machine code will take up the score gained."""
    changeable_uses: int = 0
    """How often it has been run on a value that can change."""

    @cached_property
    def _function(self) -> Callable[..., Any]:
        where, names = self.body[0], [variable.name for variable in self.inputs]
        start = [each for name in names for each in statements("if x is _Unbound: del x", where, x=name)]
        own = [each for output in self.outputs for each in statements("if False: x = 0", where, x=output.name)]
        end = statements("return _locals()", where)
        tree = function(HIDDEN + "snippet", names, [*own, *start, *self.body, *end], where)
        return self.machine.turning(self.program.function(tree), self.program.swapped)

    @cached_property
    def _places(self) -> list[int]:
        """Where each input's words start."""
        return list(accumulate((variable.size for variable in self.inputs), initial=0))[:-1]

    def __call__(self, given: Sequence[int]) -> list[int]:
        words, machine = self.words, self.machine
        before = read_all(self.inputs, words, given)
        self.changeable_uses += any(map(is_changeable, given)) or any(each.kind in (list, dict) for each in self.inputs)
        machine.gain = 0
        after = self._function(*before)
        if machine.gain and not self.scores:
            raise UnsuitedError("it scores in code that was not known to")
        if type(after) is tuple:
            return [words.word(after[1]), words.word(machine.gain)]
        results, changeable = [KEEP, words.word(machine.gain)], []
        same = {
            variable.name
            for variable, value, at in zip(self.inputs, before, self._places, strict=True)
            if after.get(variable.name, Unbound) is value and not variable.kind and not is_changeable(given[at])
        }
        for variable in self.outputs:
            if variable.name in same or variable.name not in after:
                results += [KEEP] * variable.size
                continue
            parts = variable.write(words, after[variable.name])
            results += parts
            if is_changeable(parts[0]) or variable.kind in (list, dict):
                changeable.append(after[variable.name])
        for variable, value, at in zip(self.inputs, before, self._places, strict=True):
            if (is_changeable(given[at]) or variable.kind in (list, dict)) and variable not in self.outputs:
                if variable.write(words, value) != list(given[at : at + variable.size]):
                    raise UnsuitedError(f"{variable.name.partition(HIDDEN)[0]} changes while it is being read")
                changeable.append(value)
        if len(changeable) > 1 and machine.keys.shares_parts(tuple(changeable)):
            raise UnsuitedError(SHARED)
        return results
