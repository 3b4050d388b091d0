"""A game of Play as an address. What would give a secret away, or is too long, stays on the server under a name."""

import re
from collections.abc import Mapping
from urllib.parse import quote, unquote

from pipwise.plays.chance import as_seed
from pipwise.plays.veils import TABLE
from pipwise.workbench.jobs.play import Game
from pipwise.workbench.jobs.scenes import Spot
from pipwise.workbench.parts.stage import read_seed
from pipwise.workbench.topic import Topic

_ANSWER = re.compile(r"(\d{1,9}):([0-7]):([^,]*)")
_LONGEST_ANSWERS = 6000
"""Characters in the address."""

_MOST_KEPT = 200
_kept: dict[str, Game] = {}
"""The latest games that an address cannot hold in full."""


def query_of(game: Game, name: str, is_open: bool) -> dict[str, str]:
    """`is_open` is whether its seed and its answers may be seen."""
    query = _open_part(game) if is_open else {}
    if is_open and _read(game.topic, query).answers == game.answers and ("at" in query or not game.settled):
        return query
    _kept.pop(name, None)
    _kept[name] = game._replace(screen=game.screen._replace(holder=TABLE))  # Whoever opens it takes the screen anew.
    if len(_kept) > _MOST_KEPT:
        del _kept[next(iter(_kept))]
    return query | {"game": name}


def game_of(topic: Topic, query: Mapping[str, str]) -> Game:
    return _named(topic, query) or _read(topic, query)


def loss_words(query: Mapping[str, str]) -> str:
    """What is missing, if the address names a game that the server no longer has."""
    if "game" not in query or query["game"] in _kept:
        return ""
    if "at" in query:
        return "A secret pick is kept only while the workbench runs, so it must be made again."
    return "That game was kept only while the workbench ran, so this is a new one."


def _named(topic: Topic, query: Mapping[str, str]) -> Game | None:
    kept = _kept.get(query.get("game", ""))
    is_meant = kept and kept.topic == topic and query.get("seed", str(kept.seed)) == str(kept.seed)
    return kept if is_meant else None


def _open_part(game: Game) -> dict[str, str]:
    """A secret pick is left out for as long as another is still to come."""
    told = {spot: text for spot, text in game.answers.items() if spot.pause < game.reached}
    lists = {"answers": _listed(told), "settled": _listed(game.settled)}
    if not game.check or sum(map(len, lists.values())) > _LONGEST_ANSWERS:
        return {"seed": str(game.seed)}
    return {"seed": str(game.seed), "at": f"{game.reached}:{game.check}", **{k: v for k, v in lists.items() if v}}


def _listed(answers: Mapping[Spot, str]) -> str:
    return ",".join(f"{spot.pause}:{spot.part}:{quote(text, ' ', errors='replace')}" for spot, text in answers.items())


def _unlisted(text: str) -> dict[Spot, str]:
    return {Spot(int(pause), int(part)): unquote(answer) for pause, part, answer in _ANSWER.findall(text)}


def _read(topic: Topic, query: Mapping[str, str]) -> Game:
    seed = read_seed(query["seed"]) if query.get("seed") else as_seed(None)
    game = Game(topic, seed, _unlisted(query.get("answers", "")), settled=_unlisted(query.get("settled", "")))
    at = re.fullmatch(r"(\d{1,9}):(\w*)", query.get("at", ""))
    return game._replace(reached=int(at[1]), check=at[2]) if at else game
