"""A seal is a cell's result as one word of text, under a key for everything that the result depends on."""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from fractions import Fraction
from hashlib import sha256
from typing import NamedTuple

from pipwise.language.policies import PolicyLike, policies_for
from pipwise.parallel.fingerprints import fingerprint
from pipwise.sweeps.cells import Figures
from pipwise.sweeps.plan import At, Plan
from pipwise.sweeps.results import Cell
from pipwise.sweeps.samples import Sample
from pipwise.sweeps.templates import Template

_KEY_DIGITS = 24


class Sampled(NamedTuple):
    """What is kept of a sampled cell."""

    seed: int
    samples: tuple[Sample, ...]


class Keys:
    """Each cell's key. It does not depend on which settings are axes, so a wider sweep finds the cells it shares."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        target = plan.target
        rule = (target.text, target.dialect) if isinstance(target, Template) else target
        self._common = fingerprint(rule, plan.exact, plan.part and tuple(plan.part))
        if plan.sampling:
            self._common += f" {plan.sampling.seed:x} {plan.sampling.stages}"
        if plan.tolerance and (
            plan.sampling or plan.part
        ):  # Only a solved score has a bound that tells how good it is.
            self._common += f" within {plan.tolerance!r}"
        self._defaults = {} if isinstance(target, Template) else target.parameters
        self._prints: dict[int, str] = {}
        self._policies: dict[object, str] = {}

    def __call__(self, at: At) -> str:
        values, policies, goal = self._plan.choices(at)
        values = {name: parameter.default for name, parameter in self._defaults.items()} | values
        parts = [f"{name}={self._print(value)}" for name, value in sorted(values.items())]
        parts += [f"{side}:{self._policy(at, side, way)}" for side, way in sorted(policies.items()) if way is not None]
        return sha256(" ".join([self._common, self._print(goal), *parts]).encode()).hexdigest()[:_KEY_DIGITS]

    def _print(self, value: object) -> str:
        if value is None or type(value) in (int, bool):
            return repr(value)
        if id(value) not in self._prints:  # The plan keeps every value alive.
            self._prints[id(value)] = fingerprint(value)
        return self._prints[id(value)]

    def _policy(self, at: At, side: int, way: PolicyLike) -> str:
        """By its code, since a policy that is given by name may be any function in the rule's file."""
        if way not in self._policies:
            self._policies[way] = "" if isinstance(self._plan.target, Template) else self._code(at, side, way)
        return self._policies[way]

    def _code(self, at: At, side: int, way: PolicyLike) -> str:
        """Without the policy's own arguments, which are among the values."""
        question = self._plan.question(at)
        if (good := question.good) and side in good.sides:
            return fingerprint(good.player) if good.player else repr(good.schooling)
        return fingerprint(policies_for(question.rule, {side: way}, question.values)[side].function)


def seal(key: str, cell: Cell, seed: int | None = None) -> str:
    """A cell that failed has no figures in its seal, so it is tried again."""
    if cell.score is None:
        return f"{key}."
    if seed is not None:
        return _packed(key, {"seed": seed, "stages": cell._samples})
    score = cell.score if isinstance(cell.score, float) else [f"{part:x}" for part in cell.score.as_integer_ratio()]
    flags = [int(flag) for flag in (cell.is_chance, cell.is_settled, cell.has_choices)]
    return _packed(key, [score, cell.error, cell.unresolved, *flags, *cell.notes])


def _packed(key: str, figures: object) -> str:
    text = json.dumps(figures, separators=(",", ":"))
    return f"{key}.{urlsafe_b64encode(text.encode()).decode().rstrip('=')}"


def unseal(text: str) -> Figures | Sampled | None:
    """The figures of a seal that is known to be whole."""
    if not (packed := text.partition(".")[2]):
        return None
    if isinstance(figures := json.loads(urlsafe_b64decode(packed + "==")), dict):
        return Sampled(figures["seed"], tuple(Sample(*stage) for stage in figures["stages"]))
    score, error, unresolved, is_chance, is_settled, has_choices, *notes = figures
    if isinstance(score, list):
        score = Fraction(int(score[0], 16), int(score[1], 16))
    return Figures(score, error, unresolved, bool(is_chance), bool(is_settled), bool(has_choices), tuple(notes))
