"""Good play against OpenSpiel's Monte Carlo tree search, which is given as long for a move, and then longer.

Arguments: `pig` or `connect_four`, a saved player, and the number of plays. It prints good play's share of the points
and the search's number of simulations, for each allowance of time.
"""

import sys
import time

import pyspiel

from pipwise.api.plays import terms_of
from pipwise.api.question import pose
from pipwise.language.pauses import Choice, Pause, Picks
from pipwise.plays.runner import Runner, Unsolved

RULES = {"pig": "bench/rules.py:pig", "connect_four": "bench/large_games.py:connect_four"}
ROLL, STOP = 0, 1
ALLOWANCES = (1, 10)


class Referee(Runner):
    """Keeps OpenSpiel's state in step with the rule, and lets its search play one side."""

    def __init__(self, name: str, player: str) -> None:
        super().__init__(terms_of(pose(RULES[name], None, None, player), None, None, for_show=False))
        self._is_pig, self._game = name == "pig", pyspiel.load_game("pig(horizon=100000)" if name == "pig" else name)
        self.seconds, self.moves = [0.0, 0.0], [0, 0]

    def share(self, simulations: int, plays: int) -> float:
        """Good play takes each side in turn."""
        rollouts = pyspiel.RandomRolloutEvaluator(1, 0)
        self._bot = pyspiel.MCTSBot(self._game, rollouts, 2.0, simulations, 1000, True, 0, False)
        self.seconds, self.moves, points, number = [0.0, 0.0], [0, 0], 0.0, 0
        while number < plays:
            self._own, self._state = number % 2, self._game.new_initial_state()
            self.random.seed(number)
            try:
                with self.running():
                    result = float(self.run())
            except Unsolved as unsolved:
                self.solve(unsolved.side)
                continue
            points, number = points + (1 - result if self._own else result), number + 1
        return points / plays

    def answer(self, pause: Pause) -> Picks:
        if not isinstance(pause, Choice):
            picks = super().answer(pause)
            self._state.apply_action(ROLL)
            self._state.apply_action(picks[0])
            return picks
        actions = [ROLL, STOP] if self._is_pig else list(pause.options)
        is_theirs, began = pause.side != self._own, time.perf_counter()
        pick = actions.index(self._bot.step(self._state)) if is_theirs else self.pick(pause)
        self.seconds[is_theirs] += time.perf_counter() - began
        self.moves[is_theirs] += 1
        if not self._is_pig or actions[pick] == STOP:
            self._state.apply_action(actions[pick])
        return (pick,)


def main() -> None:
    referee, plays = Referee(*sys.argv[1:3]), int(sys.argv[3])
    referee.share(20, 20)
    referee.share(20, 50)
    ours, theirs = (seconds / moves for seconds, moves in zip(referee.seconds, referee.moves, strict=True))
    for allowance in ALLOWANCES:
        simulations = max(2, round(20 * allowance * ours / theirs))
        print(referee.share(simulations, plays), simulations)


if __name__ == "__main__":
    main()
