"""Pig for a whole table. Each player plays for their own chance to win, and nobody makes deals.

pipwise odds examples/pig_party.py:pig_party
pipwise odds examples/pig_party.py:pig_party players=4 target=12
pipwise odds examples/pig_party.py:pig_party head_start=3
pipwise odds examples/pig_party.py:pig_party --policy hold_at_10
"""

from typing import Annotated

from pipwise import Param, choose, roll, rule, say


def hold_at_10(prompt: str, options: list[str], total: int) -> str:
    """Roll until the turn is worth 10."""
    return "hold" if total >= 10 else "roll"


@rule
def turn(needed: int) -> int:
    """Roll a d6 until you hold, or have the points that you need. A 1 loses the turn's total."""
    total = 0
    while (die := roll("d6")) != 1:
        total += die
        say(f"The turn is worth {total}.")
        if total >= needed or choose("Roll or hold", ["roll", "hold"]) == "hold":
            return total
    say("A 1: the turn is lost.")
    return 0


@rule(
    sides="players",
    score=lambda winner, players: [seat == winner for seat in range(players)],
    policies={"hold_at_10": hold_at_10},
    title="Pig for {players}, to {target}",
    measure="Wins",
)
def pig_party(
    players: Annotated[int, Param(2, 8)] = 3,
    target: Annotated[int, Param(1, 1000, help="The points that win")] = 20,
    head_start: Annotated[int, Param(0, 100, help="The points that each seat starts ahead of the one before")] = 0,
) -> int:
    """Play goes round the table, and the first to reach the target wins. The outcome is the winner's seat."""
    points, seat = [head_start * place for place in range(players)], 0
    while True:
        say(f"Seat {seat}'s turn, at {points}.")
        points[seat] += turn.by(seat)(target - points[seat])
        if points[seat] >= target:
            return seat
        seat = (seat + 1) % players
