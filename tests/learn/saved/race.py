from pipwise import choose, roll, rule


@rule
def sprint(ahead: int) -> int:
    """Roll on for as long as you dare. A 1 loses all that this sprint has gained."""
    gained = 0
    while (die := roll("d4")) != 1:
        gained += die
        if gained >= ahead or choose("Run on?", ["run", "rest"]) == "rest":
            return gained
    return 0


@rule(sides=3)
def race(length: int = 20) -> list[bool]:
    places, side = [0, 0, 0], 0
    while True:
        places[side] += sprint.by(side)(length - places[side])
        if places[side] >= length:
            return [seat == side for seat in range(3)]
        side = (side + 1) % 3
