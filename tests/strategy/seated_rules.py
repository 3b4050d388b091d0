"""Rules whose sides each have a score."""

from pipwise import choose, reveal, roll, rule, score


@rule
def turn(banked, goal, die):
    total = 0
    while (face := roll(die)) != 1:
        total += face
        if banked + total >= goal or choose("Go on?", ["roll", "hold"]) == "hold":
            return total
    return 0


@rule(sides="players")
def pig(players: int = 3, goal: int = 8, die: str = "d2"):
    banked, side = [0] * players, 0
    while True:
        banked[side] += turn.by(side)(banked[side], goal, die)
        if banked[side] >= goal:
            return [seat == side for seat in range(players)]
        side = (side + 1) % players


@rule(sides=3)
def crowning():
    """Side 2 wins on a 4 if it claims. Otherwise it can only say who does."""
    die = roll("d4")
    pick = choose("Crown", ["left", "right", "claim"], by=2)
    if pick == "claim":
        return [0, 0, 2 if die == 4 else -1]
    return [pick == "left", pick == "right", 0]


@rule(sides=3)
def lowest_alone():
    """The lowest number that no one else picks wins."""
    picks = reveal("Number", [1, 2, 3], [1, 2, 3], [1, 2, 3])
    alone = [pick for pick in picks if picks.count(pick) == 1]
    return [pick == min(alone, default=0) for pick in picks]


@rule(sides=2)
def inspection():
    """The scores do not cancel. The worker shirks 1 time in 4, and the boss checks 1 time in 3."""
    worker, boss = reveal("Today", ["work", "shirk"], ["trust", "check"])
    if worker == "work":
        return [2, 3 if boss == "trust" else 2]
    return [3, -3] if boss == "trust" else [0, 0]


@rule(sides=3)
def race():
    """Each has a head start. Side 1 may gamble to come out strictly ahead."""
    points = [roll("d4"), roll("d4"), roll("d4")]
    points[1] += roll([-9, 3]) if choose("Move", ["stay", "leap"], by=1) == "leap" else 0
    return [points[seat] > max(points[seat - 1], points[seat - 2]) for seat in range(3)]


@rule(sides="players", minimize=True)
def tolls(players: int = 3):
    """Each pays its die, and may roll it once more."""
    for side in range(players):
        die = roll("d6")
        score(roll("d6") + side if choose("Again", ["no", "yes"], by=side) == "yes" else die + side, to=side)
