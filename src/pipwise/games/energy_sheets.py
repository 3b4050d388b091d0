"""The energy duel at the table: heroes and enemies, one clash at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Annotated, Any, Literal

from pipwise import Param, PipwiseError, Sheet, action, look_ahead, rule, say
from pipwise.games.energy import (
    ENEMY,
    HERO,
    Adventurer,
    EnemySide,
    Fight,
    FoeDie,
    FoeStats,
    FoeWounds,
    FourStats,
    HeroSide,
    HeroStats,
    Morale,
    ShareEnergy,
    WoundPenalty,
    Wounds,
    clash,
    fight_on,
    gives_up,
    melee,
    wounded,
)

DAYS_ENERGY = 20
USUAL: Any = None
"""The default of a field that follows from the others."""
Status = Annotated[Literal["standing", "fallen", "surrendered", "fled"], Param(in_play=True)]
EnergyLeft = Annotated[int, Param(0, 40, help="The energy left today; a rest restores 20, or this if it is more")]
WoundsTaken = Annotated[int, Param(0, help="The wounds taken so far", in_play=True)]


@rule(
    score=lambda outcome: outcome.won,
    wants={"wounds_taken": min, "energy": max},
    title="{story}",
    measure="The hero wins",
)
def fights_ahead(story: str, hero_side: HeroSide, enemies: Sequence[EnemySide], wound_penalty: int) -> Fight:
    """The rest of the day, from the sheets as they stand."""
    stats, energy, wounds, wounds_taken = hero_side
    for enemy in enemies:
        won, energy, wounds_taken = fight_on(HeroSide(stats, energy, wounds, wounds_taken), enemy, wound_penalty)
        if not won:
            return Fight(False, 0, wounds)
    return Fight(True, energy, wounds_taken)


class Fighter(Sheet):
    """What a hero and an enemy have in common."""

    stats: FourStats = HERO
    wounds: int = 3
    wounds_taken: WoundsTaken = 0
    status: Status = "standing"

    def __post_init__(self) -> None:
        if self.wounds_taken >= self.wounds:
            self.status = "fallen"
        elif self.status == "fallen":
            self.status = "standing"

    def stands(self) -> bool:
        """Whether they would take part in a fight."""
        return self.status == "standing"

    def must_be(self, *statuses: str) -> None:
        """Refuse a fighter who is out of the fight."""
        if self.status not in statuses:
            raise PipwiseError(f"{self.name} has {self.status}", f"A rest brings {self.name} back.")

    def wound(self) -> None:
        """Take one wound, and perhaps fall."""
        self.wounds_taken += 1
        falls = ", and falls" * (self.wounds_taken >= self.wounds)
        say(f"{self.name} has taken {self.wounds_taken} of {self.wounds} wounds{falls}.")

    @action
    def surrender(self) -> None:
        """Give up the fight."""
        self.must_be("standing")
        self.status = "surrendered"
        say(f"{self.name} surrenders.")

    @action
    def flee(self) -> None:
        """Run from the fight. A hero who has fled may still meet other enemies that day."""
        self.must_be("standing")
        self.status = "fled"
        say(f"{self.name} flees.")

    @action
    def rest(self) -> None:
        """A day's rest in a safe place heals every wound."""
        self.wounds_taken, self.status = 0, "standing"
        say(f"{self.name} rests for a day.")


class Hero(Fighter):
    """A hero, whose energy and wounds carry over until they rest."""

    stats: HeroStats = HERO
    wounds: Wounds = 3
    energy: EnergyLeft = DAYS_ENERGY
    full_energy: Annotated[int, Param(0, 40, help="The energy after a rest", in_play=True)] = USUAL

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.full_energy is None:
            self.full_energy = max(DAYS_ENERGY, self.energy)

    def implied_by(self, changes: Mapping[str, Any]) -> Mapping[str, Any]:
        """More energy than a rest gives raises what a rest gives, and lowering that lowers the energy too."""
        if changes.get("full_energy") is not None:
            return {"energy": min(self.energy, changes["full_energy"])}
        return {"full_energy": max(self.full_energy, changes.get("energy", 0))}

    def stands(self) -> bool:
        """A hero who has fled may still meet other enemies."""
        return self.status in ("standing", "fled")

    @action
    def clash(
        self,
        against: "Enemy",
        then: Annotated[Sequence["Enemy"], Param(help="For advice: the enemies still to be fought today")] = (),
        more_fights: Annotated[int, Param(0, 9, help="For advice: more fights today, with enemies like this")] = 0,
        wound_penalty: WoundPenalty = 1,
    ) -> None:
        """One clash. The hero picks a stat and some energy, and the game master picks the enemy's stat in secret."""
        self.name_sides(self, against)
        self.must_be("standing", "fled")
        enemies = [against, *(enemy for enemy in then if enemy is not against)]
        for enemy in enemies:
            enemy.must_be("standing")
        story = f"{self.name} against {', then '.join(enemy.name for enemy in enemies)}"
        story += f", then {more_fights} more like {against.name}" * bool(more_fights)
        enemies += [replace(against, wounds_taken=0)] * more_fights
        hero_side = HeroSide(self.stats, self.energy, self.wounds, self.wounds_taken)
        ahead = tuple(foe.as_side() for foe in enemies)
        ours, theirs = (wounded(each.stats, each.wounds_taken * wound_penalty) for each in (self, against))
        with look_ahead(fights_ahead, story, hero_side, ahead, wound_penalty):
            won, self.energy = clash(ours, self.energy, theirs, against.die)
        self.status = "standing"
        (against if won else self).wound()
        if won and against.morale and gives_up(against.morale, against.wounds_taken, against.wounds):
            against.surrender()

    @action
    def rest(self) -> None:
        """A day's rest in a safe place restores energy, and heals every wound."""
        super().rest()
        self.energy = max(self.energy, self.full_energy)


class Enemy(Fighter, foe=True):
    """An enemy, whose energy is rolled and never runs out."""

    stats: FoeStats = ENEMY
    wounds: FoeWounds = 2
    die: FoeDie = "d6"
    morale: Morale = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.die, str) and not all(isinstance(face, Real) for face in self.die):
            raise PipwiseError(
                f"the die of {self.name} must show numbers", "Give a die such as d8, or faces such as 1,2,2,4."
            )

    def as_side(self) -> EnemySide:
        """The enemy as the rules take it."""
        return EnemySide(self.stats, self.die, self.wounds, self.morale, self.wounds_taken)

    @action
    def clash(self, against: Hero, wound_penalty: WoundPenalty = 1) -> None:
        """The hero's clash with this enemy. The hero still picks first."""
        against.clash(self, wound_penalty=wound_penalty)


def encounter(
    heroes: Sequence[Hero], foes: Sequence[Enemy], share_energy: ShareEnergy = False, wound_penalty: WoundPenalty = 1
) -> tuple[object, dict[str, object]]:
    """The party meets these enemies in order, with the energy and wounds that everyone has now."""
    return melee, {
        "heroes": [Adventurer(hero.name, hero.stats, hero.energy, hero.wounds, hero.wounds_taken) for hero in heroes],
        "foes": [(foe.name, foe.as_side()) for foe in foes],
        "share_energy": share_energy,
        "wound_penalty": wound_penalty,
    }
