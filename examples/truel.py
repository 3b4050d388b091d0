"""The three-way duel, in which the worst shot does best by missing on purpose.

pipwise odds examples/truel.py --exact
pipwise odds examples/truel.py may_miss=false
pipwise strategy examples/truel.py

Only Ash, who shoots first, may fire into the air. So the duel is sure to end.
"""

from typing import Annotated

from pipwise import Param, choose, roll, rule, say

NAMES = ("Ash", "Blake", "Cole")
Aim = Annotated[int, Param(1, 6, help="How many faces of a d6 hit")]


@rule(
    sides=3,
    side_names=NAMES,
    score=lambda survivor: [name == survivor for name in NAMES],
    title="A duel of three, who hit on {ash}, {blake} and {cole} faces of a d6",
    measure="Survives",
)
def truel(ash: Aim = 2, blake: Aim = 4, cole: Aim = 6, may_miss: bool = True) -> str:
    """They shoot in turn until one is left, and each plays to be that one."""
    aims, standing, seat = (ash, blake, cole), list(NAMES), 0
    while len(standing) > 1:
        if NAMES[seat] in standing:
            targets = [name for name in standing if name != NAMES[seat]]
            if may_miss and seat == 0:
                targets.append("the air")
            target = choose("Shoot at", targets, by=seat)
            if target in standing and roll("d6") <= aims[seat]:
                say(f"{NAMES[seat]} hits {target}.")
                standing.remove(target)
        seat = (seat + 1) % 3
    return standing[0]
