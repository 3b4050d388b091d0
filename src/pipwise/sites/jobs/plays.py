"""One step of a play. The page keeps the game, so that it outlasts a worker."""

import pickle
from base64 import b64decode, b64encode
from collections.abc import Sequence
from typing import NamedTuple

from pipwise.api.loader import NotationRule
from pipwise.plays.chance import as_seed
from pipwise.plays.sides import side_name
from pipwise.sites.jobs.versions import Version, opened
from pipwise.workbench.jobs import play as playing
from pipwise.workbench.jobs.scenes import Ask, Scene, Seats
from pipwise.workbench.worker import Work


class Turn(NamedTuple):
    game: str
    """To be handed back with the next move."""
    scene: Scene
    sides: list[str]
    """Who each is, within a sentence."""


def play(work: Work, version: Version, game: str, move: str | None, people: Sequence[int], advise: bool) -> Turn:
    """`move` is an answer to what the game last asked, or "undo". With no `game`, a new one begins."""
    topic, rules, _ = opened(work, version)
    if isinstance(rules[0], NotationRule):
        rolls = playing.roll(work, topic, as_seed(None), 1)
        return Turn("", Scene(rolls.heading, rolls.lines, None, [], None, False), [])
    now = _moved(*pickle.loads(b64decode(game)), move=move) if game else playing.Game(topic, as_seed(None))
    now, scene = playing.play(work, now, Seats(frozenset(people), advise=advise))
    sides = [side_name(side, scene.names) for side in range(scene.sides or 2)]
    return Turn(b64encode(pickle.dumps((now, scene.ask))).decode(), scene, sides)


def _moved(game: playing.Game, ask: Ask | None, *, move: str | None) -> playing.Game:
    if move == "undo":
        return game.undone()
    if move is None or ask is None:
        return game
    if screen := game.screen.after(ask):
        return game._replace(screen=screen)
    return game._replace(answers={**game.answers, ask.spot: move})
