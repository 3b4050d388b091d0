"""The energy duel

An unofficial model of the combat system by Colin, of Drolleries.

A hero has four stats, and a stock of energy that must last the day. In a clash the hero picks a stat and some
energy, while the game master secretly picks the enemy's stat and rolls its energy. The lesser power takes a wound.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Annotated, NamedTuple, TypedDict

from pipwise import Dice, Param, choose, reveal, roll, rule, say
from pipwise.games.names import Name, own_names, roll_call

__all__ = ["Clash", "Fight", "Foe", "Melee", "clash", "day", "fight", "party"]

STATS = ("attack", "defence", "speed", "magic")
HERO, ENEMY = (5, 2, 3, 6), (3, 1, 2, 5)

FourStats = tuple[int, int, int, int]
HeroStats = Annotated[FourStats, Param(1, 6, help="The hero's attack, defence, speed and magic")]
Energy = Annotated[int, Param(0, 40, help="The hero's energy")]
FoeStats = Annotated[FourStats, Param(0, 12, help="The enemy's attack, defence, speed and magic")]
FoeDie = Annotated[Dice, Param(help="The die that gives the enemy's energy in each clash", ruling=True)]
Wounds = Annotated[int, Param(1, 10, help="The hero falls at this many wounds", ruling=True)]
FoeWounds = Annotated[int, Param(1, 10, help="The enemy falls at this many wounds")]
WoundPenalty = Annotated[int, Param(0, 6, help="How far each wound lowers all four stats", ruling=True)]
Morale = Annotated[float, Param(0, 1, help="The chance that an enemy gives up after its first wound", ruling=True)]
ShareEnergy = Annotated[bool, Param(help="All the heroes spend from one stock, the sum of theirs", ruling=True)]


class Foe(TypedDict, total=False):
    """One enemy. What it leaves out comes from the rule's own parameters."""

    name: Name
    foe_stats: FoeStats
    foe_die: FoeDie
    foe_wounds: FoeWounds


class Member(TypedDict, total=False):
    """One hero of a party."""

    name: Name
    stats: HeroStats
    energy: Energy
    wounds: Wounds


PARTY = (Member(name="Mage", stats=HERO, wounds=2), Member(name="Guardian", stats=(2, 6, 4, 1)))
LEGEND = (Foe(name="Legendary monster", foe_stats=(12, 12, 12, 12), foe_wounds=3),)


@dataclass
class Adventurer:
    """A hero of a party, in the thick of it."""

    name: str
    stats: FourStats
    energy: int
    wounds: int
    wounds_taken: int = 0

    def __str__(self) -> str:
        return self.name


SIDES = ("the hero", "the game master")


class HeroSide(NamedTuple):
    """The hero as a fight begins."""

    stats: FourStats
    energy: int
    wounds: int
    wounds_taken: int = 0


class EnemySide(NamedTuple):
    """An enemy as a fight begins."""

    stats: FourStats
    die: Dice
    wounds: int
    morale: float
    wounds_taken: int = 0


class Stats(NamedTuple):
    """A fighter's stats as they stand."""

    attack: int
    defence: int
    speed: int
    magic: int


class Move(NamedTuple):
    """The stat that the hero picks, and the energy that they spend."""

    stat: str  # the stat that the hero picks
    energy: int  # the energy that the hero spends on the clash

    def __str__(self) -> str:
        return f"{self.stat} with {self.energy} energy"


class Clash(NamedTuple):
    """Whether the enemy was wounded, and the hero's energy left."""

    won: bool  # "the hero wounds the enemy" or "the hero is wounded"
    energy: int  # "energy left"


class Fight(NamedTuple):
    """Whether the hero won, their energy left, and the wounds that they have taken."""

    won: bool
    energy: int  # "energy left"
    wounds_taken: int


class Melee(NamedTuple):
    """Whether the party won, how many heroes still stand, and all the energy left."""

    won: bool
    standing: int  # "heroes standing"
    energy: int  # "energy left"


@cache
def moves(energy: int) -> tuple[Move, ...]:
    """Any stat with any of the energy left, the cheapest first."""
    return tuple(Move(stat, spent) for spent in range(energy + 1) for stat in STATS)


def wounded(stats: Sequence[int], penalty: int) -> Stats:
    """The stats, each lowered by the penalty to no less than 0."""
    return Stats(*(max(stat - penalty, 0) for stat in stats))


def power(stat: str, own: Stats, spent: int, other: Stats, other_spent: int) -> int:
    """The stat and the energy spent, less what the opponent takes off that stat."""
    match stat:
        case "attack":
            return own.attack + spent - other.defence
        case "defence":
            return own.defence + spent
        case "speed":
            return own.speed + spent - other.speed
        case _:
            return own.magic + spent - other_spent


def muster(heroes: Sequence[Adventurer], stock: int | None) -> str:
    """The wounds of each hero, and their own energy or the stock that they share."""
    told = [
        f"{hero} has taken {hero.wounds_taken} of {hero.wounds} wounds"
        + (f", and has {hero.energy} energy." if stock is None else ".")
        for hero in heroes
    ]
    return " ".join(told if stock is None else [*told, f"The party has {stock} energy."])


def morale_die(morale: float) -> dict[str, Fraction]:
    """Whether an enemy gives up; a morale of 0.1 is exactly one in ten."""
    chance = Fraction(str(morale))
    return {"gives up": chance, "fights on": 1 - chance}


@rule
def overpowers(hero: Stats, move: Move, foe: Stats, foe_stat: str, foe_die: Dice) -> bool:
    """Roll the enemy's energy, and see whether the hero's power is the greater."""
    foe_energy = roll(foe_die)
    ours = power(move.stat, hero, move.energy, foe, foe_energy)
    theirs = power(foe_stat, foe, foe_energy, hero, move.energy)
    say(f"Power {ours} against {theirs}: the {'enemy' if ours > theirs else 'hero'} takes a wound.")
    return ours > theirs


@rule(
    score=lambda outcome: outcome.won,
    title="The energy duel: one clash with {energy} energy",
    measure="The hero wounds the enemy",
    side_names=SIDES,
)
def clash(
    stats: HeroStats = HERO,
    energy: Energy = 3,  # "the hero's energy": what is left to spend
    foe_stats: FoeStats = ENEMY,
    foe_die: FoeDie = "d6",
) -> Clash:
    """The hero picks a stat and some energy, and the game master a stat, in secret. The enemy's energy is rolled.

    Power is stat plus energy. Attack is reduced by the other's defence, speed by their speed, and magic by the energy
    that they spent. The enemy is wounded if the hero's power is greater; otherwise the hero is.
    Outcome: won, and the energy left. Score: 1 if the enemy is wounded.
    """
    hero, foe = Stats(*stats), Stats(*foe_stats)  # "the hero", "the enemy": with each stat lowered for wounds
    say(f"Hero: attack {hero.attack}, defence {hero.defence}, speed {hero.speed}, magic {hero.magic}; {energy} energy.")
    say(f"Enemy: attack {foe.attack}, defence {foe.defence}, speed {foe.speed}, magic {foe.magic}.")
    move, foe_stat = reveal("Clash", moves(energy), STATS)
    energy -= move.energy
    return Clash(overpowers(hero, move, foe, foe_stat, foe_die), energy)


@rule
def gives_up(morale: float, wounds_taken: int, wounds: int) -> bool:
    """An enemy who survives its first wound may give up."""
    return wounds_taken == 1 < wounds and roll(morale_die(morale)) == "gives up"


@rule
def fight_on(hero_side: HeroSide, enemy_side: EnemySide, wound_penalty: int) -> Fight:
    """A hero and an enemy who may be hurt already clash until one falls, or the enemy gives up."""
    # "the hero's stats", "the hero's energy", "the hero's wound limit", "the hero's wound count"
    stats, energy, wounds, wounds_taken = hero_side
    # "the enemy's stats", "the enemy's die", "the enemy's wound limit", "morale", "the enemy's wound count"
    foe_stats, foe_die, foe_wounds, morale, foe_wounds_taken = enemy_side
    while wounds_taken < wounds and foe_wounds_taken < foe_wounds:
        say(f"Wounds: the hero {wounds_taken} of {wounds}, the enemy {foe_wounds_taken} of {foe_wounds}.")
        hero, foe = wounded(stats, wounds_taken * wound_penalty), wounded(foe_stats, foe_wounds_taken * wound_penalty)
        won, energy = clash(hero, energy, foe, foe_die)
        if not won:
            wounds_taken += 1
            continue
        foe_wounds_taken += 1
        if morale and gives_up(morale, foe_wounds_taken, foe_wounds):
            break
    say("The enemy is beaten." if wounds_taken < wounds else "The hero falls.")
    return Fight(wounds_taken < wounds, energy, wounds_taken)


@rule(
    score=lambda outcome: outcome.won,
    title="The energy duel: a fight with {energy} energy",
    measure="The hero wins",
    side_names=SIDES,
)
def fight(
    stats: HeroStats = HERO,
    energy: Energy = 5,
    foe_stats: FoeStats = ENEMY,
    foe_die: FoeDie = "d6",
    wounds: Wounds = 3,
    foe_wounds: FoeWounds = 2,
    wound_penalty: WoundPenalty = 1,
    morale: Morale = 0,
) -> Fight:
    """Clashes until one side falls, or the enemy gives up. Spent energy is gone, and each wound lowers every stat.

    Outcome: won, the energy left, and wounds_taken. Score: 1 if the hero wins.
    """
    return fight_on(HeroSide(stats, energy, wounds), EnemySide(foe_stats, foe_die, foe_wounds, morale), wound_penalty)


def day_title(energy: int, fights: int, foes: Sequence[Foe] | None) -> str:
    """How long the day is."""
    count = fights if foes is None else len(foes)
    return f"The energy duel: a day of {count} fight{'s' * (count != 1)} with {energy} energy"


@rule(score=lambda outcome: outcome.won, title=day_title, measure="The hero wins every fight", side_names=SIDES)
def day(
    stats: HeroStats = HERO,
    energy: Energy = 20,
    foe_stats: FoeStats = ENEMY,
    foe_die: FoeDie = "d6",
    wounds: Wounds = 3,
    foe_wounds: FoeWounds = 2,
    fights: Annotated[int, Param(1, 10, help="The fights in the day")] = 3,
    foes: Annotated[Sequence[Foe] | None, Param(help="The enemies in order, in place of fights")] = None,
    wound_penalty: WoundPenalty = 1,
    morale: Morale = 0,
) -> Fight:
    """Fights in a row, each with a fresh enemy, while the hero's energy and wounds carry over.

    Each of foes may set its own foe_stats, foe_die and foe_wounds, and takes the day's for the rest.
    Outcome: won, the energy left, and wounds_taken. Score: 1 if the hero wins them all.
    """
    enemies = tuple(
        EnemySide(
            foe.get("foe_stats", foe_stats), foe.get("foe_die", foe_die), foe.get("foe_wounds", foe_wounds), morale
        )
        for foe in ([Foe()] * fights if foes is None else foes)
    )
    wounds_taken = 0
    # "the fight's number", "the opponent", "the number of fights to come"
    for number, enemy in enumerate(enemies, 1):
        say(f"Fight {number} of {len(enemies)}.")
        won, energy, wounds_taken = fight_on(HeroSide(stats, energy, wounds, wounds_taken), enemy, wound_penalty)
        if not won:
            return Fight(False, energy, wounds_taken)
    return Fight(True, energy, wounds_taken)


@rule(score=lambda outcome: outcome.won)
def melee(
    heroes: list[Adventurer],  # "the party": every hero, standing or fallen
    foes: Sequence[tuple[str, EnemySide]],
    share_energy: bool,
    wound_penalty: int,
) -> Melee:
    """The party meets each enemy in turn, and names a standing hero for every clash."""
    stock = 0  # "the shared energy": what the party has left, if it shares
    if share_energy:
        for hero in heroes:  # "the champion": the hero who was named for this clash
            stock, hero.energy = stock + hero.energy, 0
    standing = list(heroes)  # "the standing heroes"
    for name, (foe_stats, foe_die, foe_wounds, morale, foe_wounds_taken) in foes:
        while standing and foe_wounds_taken < foe_wounds:
            say(f"{name} has taken {foe_wounds_taken} of {foe_wounds} wounds.")
            say(muster(standing, stock if share_energy else None))
            hero = choose("Who fights", standing)
            ours = wounded(hero.stats, hero.wounds_taken * wound_penalty)  # "the fighter": the champion, with wounds
            theirs = wounded(foe_stats, foe_wounds_taken * wound_penalty)
            if share_energy:
                won, stock = clash(ours, stock, theirs, foe_die)
            else:
                won, hero.energy = clash(ours, hero.energy, theirs, foe_die)
            if won:
                foe_wounds_taken += 1
                if morale and gives_up(morale, foe_wounds_taken, foe_wounds):
                    break
            else:
                hero.wounds_taken += 1
                if hero.wounds_taken >= hero.wounds:
                    say(f"{hero} falls.")
                    standing = [each for each in standing if each.wounds_taken < each.wounds]
        if standing:
            say(f"{name} is beaten.")
    say("The party wins." if standing else "The party falls.")
    return Melee(bool(standing), len(standing), stock + sum(hero.energy for hero in heroes))


@rule(
    score=lambda outcome: outcome.won,
    title=lambda heroes, foes: f"The energy duel: {roll_call(heroes, 'Hero')} against {roll_call(foes, 'Enemy')}",
    measure="The party wins",
    side_names=("the party", "the game master"),
)
def party(
    heroes: Annotated[
        Sequence[Member], Param(help="The heroes; unless given, the stats are 5,2,3,6", least_items=1)
    ] = PARTY,
    foes: Annotated[
        Sequence[Foe],
        Param(help="The enemies in order; unless given, the stats are 3,1,2,5 and the wounds 2", least_items=1),
    ] = LEGEND,
    share_energy: ShareEnergy = False,
    energy: Annotated[int, Param(0, 40, help="The energy of each hero who is given none of their own")] = 20,
    foe_die: FoeDie = "d6",
    wounds: Wounds = 3,
    wound_penalty: WoundPenalty = 1,
    morale: Morale = 0,
) -> Melee:
    """A party fights enemies one after another. Before each clash it openly names a standing hero to fight it.

    The stats of the default fighters are made up. A hero or an enemy may have wounds or a die of their own.
    Outcome: won, the heroes left standing, and all the energy left. Score: 1 if every enemy falls.
    """
    ours = [
        Adventurer(name, hero.get("stats", HERO), hero.get("energy", energy), hero.get("wounds", wounds))
        for name, hero in zip(own_names(heroes, "Hero"), heroes, strict=True)
    ]
    theirs = [
        EnemySide(foe.get("foe_stats", ENEMY), foe.get("foe_die", foe_die), foe.get("foe_wounds", 2), morale)
        for foe in foes
    ]
    return melee(ours, tuple(zip(own_names(foes, "Enemy"), theirs, strict=True)), share_energy, wound_penalty)
