"""Policies that play a side less well than it could, and leave the rest to best play."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import Any

from pipwise.dice.exact import Exact
from pipwise.language.pauses import Choice
from pipwise.language.policies import Policy, Shares, fixed_part
from pipwise.reviews.measures import Fixed
from pipwise.reviews.menus import option_names, pattern


class _Habit(Policy):
    """If the side has a `policy`, that comes first, and the habit has only what it leaves to best play.

    `prompts` are those of the choice that it is for; None stands for every choice.
    """

    def __init__(self, policy: Policy | None, prompts: Collection[str] | None) -> None:
        super().__init__("of the review", lambda prompt, options: None)
        self._patterns = None if prompts is None else set(map(pattern, prompts))
        self._policy, self.reads = policy, policy.reads if policy else ()

    def decide(self, choice: Choice, variables: Mapping[str, Any]) -> Shares | None:
        shares = self._policy.decide(choice, variables) if self._policy else None
        left: Exact = (shares or {None: 1}).get(None, 0)
        is_meant = self._patterns is None or pattern(choice.prompt) in self._patterns
        if not (left and is_meant and (own := self._shares(choice))):
            return shares
        whole: Shares = {at: share for at, share in (shares or {}).items() if at is not None}
        for at, share in own.items():
            whole[at] = whole.get(at, 0) + left * share
        return {at: whole[at] for at in (*sorted(fixed_part(whole)), None) if whole.get(at)}

    def _shares(self, choice: Choice) -> Shares | None:
        raise NotImplementedError


class Slips(_Habit):
    """Picks at random with this chance."""

    def __init__(self, chance: Fraction, policy: Policy | None, prompts: Collection[str] | None = None) -> None:
        super().__init__(policy, prompts)
        self._chance = chance

    def _shares(self, choice: Choice) -> Shares:
        size = len(choice.options)
        shares: Shares = dict.fromkeys(range(size), self._chance / size)
        return shares | {None: 1 - self._chance} if size > 1 else {0: 1}


class Always(_Habit):
    """Takes one option wherever it is offered."""

    def __init__(self, fixed: Fixed, policy: Policy | None, prompts: Collection[str]) -> None:
        super().__init__(policy, prompts)
        self._fixed = fixed

    def _shares(self, choice: Choice) -> Shares | None:
        option, place = self._fixed
        if place is not None:
            return {place % len(choice.options): 1}
        names = option_names(choice.options)
        return {names.index(option): 1} if option in names else None
