"""Mythic Battles at the table: units, and the hits that they take."""

from typing import Annotated

from pipwise import Param, Sheet, action, say
from pipwise.games.mythic import Defence, Need, Offence, SparesCarry, attack


class Unit(Sheet):
    """A unit of either army."""

    offence: Offence = 8
    defence: Defence = 7
    hits_taken: Annotated[int, Param(0, help="The hits taken so far", in_play=True)] = 0

    @action
    def attack(self, against: "Unit", need: Need = 0, spares_carry: SparesCarry = True) -> None:
        """Both assaults, in which the attacker makes every choice."""
        self.name_sides(self, against)
        hits = attack(self.offence, against.defence, need, spares_carry)
        against.hits_taken += hits
        say(f"{against.name} takes {hits} hit{'s' * (hits != 1)}.")
