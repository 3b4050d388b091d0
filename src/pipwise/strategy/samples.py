"""The sightings of one choice, in the form that the fitter takes."""

from collections.abc import Iterable

import numpy as np

from pipwise.compiler.source import helper_tree
from pipwise.language.bytecode import nested_code
from pipwise.language.outcomes import fields_of
from pipwise.language.rules import AnyRule
from pipwise.render.bars import words
from pipwise.strategy.actions import MIXED, Action, Played, actions_for
from pipwise.strategy.census import Floats, Gatherer, Ints, Situations
from pipwise.strategy.conditions import Text, in_the_text, of_options, plainest, quantities_of
from pipwise.strategy.fitter import Fitter
from pipwise.strategy.playtests import Sighting
from pipwise.strategy.rankings import rankings
from pipwise.strategy.scenes import Scene, is_tangled
from pipwise.strategy.summaries import holds_records, summaries

_MOST_ROWS, _MOST_OPTIONS = 2500, 40_000
_LONGEST_NAME = 40
_MOST_KINDS = 16
"""To single out one of more values than this, such as one hand of cards, would only fit the sample."""


class _Costs:
    """What each action gives up, by the learnt player's reckoning.

    At a secret pick, every option of a good mix is worth the same, and yet a side that always took one would be found
    out. So the share of an action that strays from the player's mix costs `exposure` as well.
    """

    def __init__(self, actions: list[Action], seen: list[Sighting], regrets: list[Floats], exposure: float) -> None:
        self.actions = actions
        picks = np.array([*(action.picks for action in actions), np.zeros(len(seen), int)])
        self._costs = np.zeros(picks.shape)
        for row, (sighting, regret) in enumerate(zip(seen, regrets, strict=True)):
            chances, risk = np.array([each.chance for each in sighting.advice]), exposure * sighting.is_secret
            self._costs[:, row] = (regret + risk * (1 - chances))[np.maximum(picks[:, row], 0)]
            for at in np.flatnonzero(picks[:, row] == MIXED).tolist():
                mix, shares = (actions[at].mixes or [])[row], np.zeros(len(regret))
                shares[list(mix)] = list(map(float, mix.values()))
                self._costs[at, row] = shares @ regret + risk * np.maximum(shares - chances, 0).sum()

    def of(self, rows: Ints, strict: bool) -> Floats:
        return self._costs[:, rows]


def fitter_for(
    prompt: str, seen: list[Sighting], visits: float, rules: Iterable[AnyRule], sign: int, exposure: float
) -> Fitter:
    """`visits` is how often the choice comes up in a play, and `sign` is 1 if the side wants a high score."""
    most = max(1, min(_MOST_ROWS, _MOST_OPTIONS * len(seen) // sum(len(each.advice) for each in seen)))
    seen = [seen[at] for at in np.linspace(0, len(seen) - 1, min(most, len(seen))).astype(int).tolist()]
    scenes, rows, gatherer = [each.scene for each in seen], np.arange(len(seen)), Gatherer()
    for scene in scenes:
        gatherer.add(scene.variables)
    situations = Situations(prompt, 0, rows, [scene.menu for scene in scenes], rows, gatherer.columns(), set())
    worths = [sign * np.array([option.worth for option in each.advice], float) for each in seen]
    regrets = [each.max() - each for each in worths]

    # An option that is a record changes as play goes on, so its words make no name for it.
    some = [option for scene in scenes[:200] for option in scene.options]
    are_named = not any(_is_told_by_fields(option) for option in some)
    found = list(summaries(situations, scenes))
    situations.columns = {
        name: column
        for name, column in situations.columns.items()
        if column.whole and _can_be_read(name, scenes[0]) and not any(map(holds_records, column.values))
    }
    written = list(in_the_text(list(_texts(rules)), {}, situations, set()))
    found += quantities_of(situations, situations.columns, set(), written)
    found += of_options(situations, are_named)
    found = [each for each in found if each.column.numeric or len(each.column.values) <= _MOST_KINDS]

    mixes = ({at: float(option.chance) for at, option in enumerate(each.advice) if option.chance > 0} for each in seen)
    played = [Played(each.scene.menu.in_words(mix), 1, each.is_secret) for each, mix in zip(seen, mixes, strict=True)]
    actions = actions_for(situations, played, rankings(situations, scenes, np.concatenate(regrets)), are_named)
    costs = _Costs(actions, seen, regrets, exposure)
    return Fitter(costs, plainest(found), np.full(len(seen), visits / len(seen)), strict=False)


def _can_be_read(name: str, scene: Scene) -> bool:
    """A key with a dot in it makes a name that leads nowhere."""
    try:
        scene.value(name)
    except LookupError:
        return False
    return True


def _is_told_by_fields(option: object) -> bool:
    is_record = bool(fields_of(option)) or holds_records(option)
    return is_record and (is_tangled(option) or len(words(option)) > _LONGEST_NAME or not isinstance(option, tuple))


def _texts(rules: Iterable[AnyRule]) -> Iterable[Text]:
    for rule in rules:
        if tree := helper_tree(rule):
            codes = nested_code(rule.function.__code__)
            local = {name for code in codes for name in (*code.co_varnames, *code.co_cellvars, *code.co_freevars)}
            yield Text(tree, rule.function.__globals__, local)
