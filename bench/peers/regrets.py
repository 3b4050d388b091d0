"""CFR+ on one of OpenSpiel's games, by its own C++ solver or by LiteEFG, until the exploitability is within a bound.

The arguments are the peer, the game and the bound. The last line printed is JSON: the first side's `value`, the
exploitability as `error`, the `iterations`, the seconds spent `iterating`, and the `spare` seconds. Those went on the
value, and on every check of the exploitability but the last.
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from typing import NamedTuple

import pyspiel


class Peer(NamedTuple):
    iterate: Callable[[], object]
    gains: Callable[[], float]
    """The sum of what each side would gain by its best reply to the average strategy."""
    value: Callable[[], float]


def openspiel(game: pyspiel.Game) -> Peer:
    solver = pyspiel.CFRPlusSolver(game)
    return Peer(
        solver.evaluate_and_update_policy,
        lambda: pyspiel.nash_conv(game, solver.average_policy()),
        lambda: pyspiel.expected_returns(game.new_initial_state(), solver.average_policy(), -1, True)[0],
    )


def liteefg(game: pyspiel.Game) -> Peer:
    import LiteEFG
    from LiteEFG.baselines import CFRplus

    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOME"] = os.environ["USERPROFILE"] = folder  # It writes its copy of the game under the home folder.
        tree = LiteEFG.OpenSpielEnv(game)
    method = CFRplus.graph()
    tree.set_graph(method)
    average = method.current_strategy(), "linear-avg-iterate"

    def iterate() -> None:
        method.update_graph(tree)
        tree.update_strategy(method.current_strategy())

    return Peer(iterate, lambda: sum(tree.exploitability(*average)), lambda: tree.utility(*average)[0])


def timed(work: Callable[[], object]) -> tuple[object, float]:
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def converge(peer: Peer, bound: float) -> dict[str, float]:
    """Near the bound it checks after every iteration, so that it makes none too many."""
    done, due, iterating, spare = 0, 1, 0.0, 0.0
    while True:
        iterating += sum(timed(peer.iterate)[1] for _ in range(due))
        done += due
        gains, checking = timed(peer.gains)
        if gains / 2 <= bound:
            break
        spare += checking
        due = 1 if gains / 2 < 1.5 * bound else 1 + done // 10
    value, valuing = timed(peer.value)
    return {"value": value, "error": gains / 2, "iterations": done, "iterating": iterating, "spare": spare + valuing}


if __name__ == "__main__":
    name, game, bound = sys.argv[1:]
    peer = {"OpenSpiel": openspiel, "LiteEFG": liteefg}[name](pyspiel.load_game(game))
    print(json.dumps(converge(peer, float(bound))))
