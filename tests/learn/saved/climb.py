from dataclasses import dataclass

from pipwise import choose, roll, rule

FALL = 1
GEAR = {"rope": 2}


@dataclass
class Climber:
    height: int = 0


def higher(height, die):
    return height + die


@rule
def climb(top: int = 30):
    """Climb on for as long as you dare."""
    climber = Climber()
    while climber.height < top and choose("Next", ["rest", "climb"]) == "climb":
        die = roll("d6")
        if die == FALL:
            return GEAR["rope"]
        climber.height = higher(climber.height, die)
    return climber.height
