"""Plays the rule as it is written, with one side following a card or good play, and notes what that side meets."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from random import Random
from types import CodeType
from typing import NamedTuple

import numpy as np

from pipwise.dice.exact import Exact
from pipwise.language.advice import Advice
from pipwise.language.blame import USER_FAULTS
from pipwise.language.objects import copy_of
from pipwise.language.pauses import Choice, Pause, Picks, Reveal
from pipwise.language.rules import AnyRule
from pipwise.language.seats import by_side
from pipwise.plays.chance import sample_mix
from pipwise.plays.players import Halt
from pipwise.plays.runner import Runner, Terms, Unsolved
from pipwise.strategy.actions import NOT_OFFERED, Action
from pipwise.strategy.census import Gatherer, Situations
from pipwise.strategy.frames import Namer, rule_frames, rule_of, variables_in
from pipwise.strategy.lines import Lines
from pipwise.strategy.scenes import Scene, is_tangled
from pipwise.strategy.variables import is_machinery
from pipwise.strategy.wording.vocabulary import Vocabulary

ByPrompt = Mapping[str, Lines]
"""A card: the lines of each choice."""

_RUN = Runner.run.__code__
_SCENES_FOR_WORDS = 100
_ADVICE_WORK, _MIX_WORK, _CARD_WORK, _NOTING_WORK = 14, 180, 3, 10
"""About what each takes, beside 1 for a roll. Work is counted, and never timed, so that a seed repeats."""


class Sighting(NamedTuple):
    """A copy of a scene, with what the learnt player makes of each option."""

    scene: Scene
    advice: list[Advice]
    is_secret: bool


class Stalled(Halt):
    """A play has gone on for longer than the playtester's `patience`."""


class Playtester(Runner):
    def __init__(self, terms: Terms, side: int) -> None:
        super().__init__(terms)
        self.side = side
        self.card: ByPrompt | None = None
        """None for good play."""
        self.patience: int | None = None
        self.work = self.longest = 0
        self.noting = 0.0
        """The share of the side's choices that go into `sightings`."""
        self.sightings: dict[str, list[Sighting]] = {}
        self.rules: dict[CodeType, AnyRule] = {}
        """Those that were running at a sighting."""
        self._ways: dict[str, dict[tuple[AnyRule, ...], None]] = {}
        """For each choice, the rules that were running at its sightings."""
        self._scenes: dict[str, list[Scene]] = {}
        self.prompts: dict[str, None] = {}
        """The side's choices, in the order in which they were first met."""
        self.has_opponent = False
        self.unknown: set[str] = set()
        """The choices that were met, and that the card has no lines for."""
        self.lacking: set[tuple[str, int]] = set()
        """The lines whose conditions held where their action was not offered."""
        self.lacked_value = False
        self._namer, self._lot, self._is_secret = Namer(), Random(), False

    def scores(self, stream: str, plays: range, status: Callable[[int], str]) -> list[Exact]:
        """The score, or the side's own, of each play. Its dice depend only on the stream and its number."""
        found: list[Exact] = []
        sides = self.terms.aim.sides
        while True:
            try:
                with self.running() as watch:
                    watch.status = lambda: status(len(found))
                    for number in plays[len(found) :]:
                        self.random.seed(f"{stream}/{number}")
                        self._lot.seed(f"{stream}/{number}/lot")
                        self.run()
                        self.longest = max(self.longest, len(self.history))
                        found.append(by_side(self.total, sides)[self.side] if sides else self.total)
                    return found
            except Unsolved as unsolved:
                self.solve(unsolved.side)

    def answer(self, pause: Pause) -> Picks:
        if self.patience is not None and len(self.history) > self.patience:
            self.halt(Stalled())
        self.work += 1
        self._is_secret = isinstance(pause, Reveal)
        return super().answer(pause)

    def advice(self, side: int) -> list[Advice]:
        found = super().advice(side)
        self.work += _ADVICE_WORK + _MIX_WORK * self._is_secret + len(found) // 2
        return found

    def pick(self, choice: Choice) -> int:
        if len(choice.options) == 1:
            return 0
        if choice.side != self.side:
            self.has_opponent = True
            return super().pick(choice)
        frames = rule_frames(_RUN)
        prompt, scene = self._namer.name(frames[0], choice.prompt), Scene(variables_in(frames), choice.options)
        self.prompts.setdefault(prompt)
        advice = None
        if self.noting and self._lot.random() < self.noting:
            advice = self.advice(self.side)
            self.work += _NOTING_WORK
            self.rules |= {frame.f_code: rule_of(frame) for frame in frames}
            self.sightings.setdefault(prompt, []).append(seen := Sighting(_copied(scene), advice, self._is_secret))
            self._ways.setdefault(prompt, {})[tuple(map(rule_of, frames))] = None
            if len(scenes := self._scenes.setdefault(prompt, [])) < _SCENES_FOR_WORDS:
                scenes.append(seen.scene)
        if self.card is None and advice:
            return sample_mix({at: each.chance for at, each in enumerate(advice) if each.chance > 0}, self.random)
        if self.card is None:
            return super().pick(choice)
        self.work += _CARD_WORK + len(choice.options) // 2
        picked = self._by_card(self.card, prompt, scene)
        self.lacked_value |= scene.lacked
        return picked

    def vocabulary(self, rule: AnyRule, prompt: str) -> Vocabulary:
        scenes, gatherer = self._scenes.get(prompt, []), Gatherer()
        for scene in scenes:
            gatherer.add(scene.variables)
        rows, menus = np.arange(len(scenes)), [scene.menu for scene in scenes]
        seen = Situations(prompt, self.side, rows, menus, rows, gatherer.columns(), set())
        return Vocabulary.at(rule, seen, self._ways.get(prompt, ()))

    def _by_card(self, card: ByPrompt, prompt: str, scene: Scene) -> int:
        if prompt not in card:
            self.unknown.add(prompt)
        for at, (conditions, action) in enumerate(card.get(prompt, ())):
            if all(condition.is_met(scene) for condition in conditions):
                if (picked := self._taken(action, scene)) != NOT_OFFERED:
                    return picked
                self.lacking.add((prompt, at))
        return 0

    def _taken(self, action: Action, scene: Scene) -> int:
        if action.pick:
            return action.pick_in(scene)
        if not action.shares:
            return self._lot.randrange(len(scene.options))
        labels = scene.menu.labels
        if not action.shares.keys() <= set(labels):
            return NOT_OFFERED
        return labels.index(self._lot.choices(list(action.shares), list(action.shares.values()))[0])


def _copied(scene: Scene) -> Scene:
    """The rule goes on to change its objects. A variable that cannot be copied or told is left out."""
    variables, options = {}, scene.options
    for name, value in scene.variables.items():
        with suppress(*USER_FAULTS):
            if not (is_machinery(value) or is_tangled(value)):
                variables[name] = value if type(value) is int else copy_of(value)
    with suppress(*USER_FAULTS):
        options = copy_of(options)
    return Scene(variables, options)
