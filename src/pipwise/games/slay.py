"""Slay

An unofficial model of the dungeon game by Trollish Delver Games.

Tasks and attacks roll two white dice; double six always succeeds, and double one always fails. An attack also
rolls a red effort die, which the hero either adds to the attack or banks as a dodge against the foe's reply.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Literal, NamedTuple, TypedDict

from pipwise import Param, choose, roll, rule, say
from pipwise.games.names import Name, own_names, roll_call

__all__ = ["Attack", "Fight", "Melee", "Task", "attack", "fight", "party", "task"]

DOUBLE_ONE, DOUBLE_SIX = 2, 12
EFFORT = "Effort die"
HEALTH, DEFENCE, DAMAGE = 10, 5, 4
DRAGON_HEALTH, DRAGON_DEFENCE, DRAGON_DAMAGE = 12, 8, 6

Health = Annotated[int, Param(1, 50, help="The hero's Health: 10, less 1 for each spell sphere")]
Defence = Annotated[int, Param(1, 20, help="The hero's Defence: 5, plus armour and shield")]
Damage = Annotated[int, Param(1, 20, help="The hero's weapon: light 2, medium 3, heavy 4")]
FoeHealth = Annotated[int, Param(1, 100, help="The foe's Health", placeholder=True)]
FoeDamage = Annotated[int, Param(1, 20, help="The foe's damage; only the dragon's 6 is published")]
Target = Annotated[int, Param(1, 20, help="The total that succeeds")]
FoeDefence = Annotated[int, Param(1, 20, help="The foe's Defence: bandit 5, goblin 5, living statue 7, dragon 8")]
EffortSaves = Annotated[bool, Param(help="The effort die can rescue a white double one", ruling=True)]
BankOnHit = Annotated[bool, Param(help="The effort die may be banked when the white dice hit alone", ruling=True)]
HeroFirst = Annotated[bool, Param(help="The hero has the initiative", ruling=True)]
Skilled = Annotated[bool, Param(help="The hero's white dice are the best two of 3d6", ruling=True)]
FoeTargets = Annotated[
    Literal["best", "random"], Param(help="Foes attack whoever is best for them, or a hero picked by lot", ruling=True)
]


class HeroStats(TypedDict, total=False):
    """One hero of a party."""

    name: Name
    health: Health
    defence: Defence
    damage: Damage
    skilled: Skilled


class FoeStats(TypedDict, total=False):
    """One foe of a party."""

    name: Name
    foe_health: FoeHealth
    foe_defence: FoeDefence
    foe_damage: FoeDamage


PARTY = (
    HeroStats(name="Knight", health=10, defence=7, damage=4),
    HeroStats(name="Thief", health=10, defence=5, damage=2),
    HeroStats(name="Mage", health=8, defence=5, damage=3),
)
LAIR = (FoeStats(name="Dragon", foe_health=30, foe_defence=DRAGON_DEFENCE, foe_damage=DRAGON_DAMAGE),)


@dataclass
class Combatant:
    """A hero or a foe in the thick of it."""

    name: str
    health: int  # "Health"
    defence: int  # "Defence"
    damage: int
    skilled: bool = False
    dodge: int = 0  # "dodge die": the effort die that was banked, or 0
    is_foe: bool = False

    def __str__(self) -> str:
        return self.name


class Task(StrEnum):
    """How a task turns out."""

    FAILURE = "failure"
    PARTIAL = "partial"
    SUCCESS = "success"


class Attack(NamedTuple):
    """Whether an attack hit, and the dodge die that it banked, or 0."""

    hit: bool
    dodge: int  # "dodge die banked"


class Fight(NamedTuple):
    """Whether the hero won, and the Health that they have left."""

    won: bool
    health: int  # "Health left"


class Melee(NamedTuple):
    """Whether the party won, and how many heroes still stand."""

    won: bool
    standing: int  # "heroes standing"


def white_dice(skilled: bool) -> str:
    """Two dice, or with a skill the best two of three."""
    return "3d6kh2" if skilled else "2d6"


def succeeds(white: int, target: int) -> bool:
    """Whether the white dice reach the target; double six always does, and double one never."""
    return white == DOUBLE_SIX or (white != DOUBLE_ONE and white >= target)


def spend(prompt: str, options: list[str], hit: bool, hit_with_effort: bool) -> str | None:
    """Spend the effort die whenever it turns a miss into a hit."""
    if prompt != EFFORT:
        return None
    return "attack" if hit_with_effort and not hit else "bank"


def bank(prompt: str, options: list[str]) -> str | None:
    """Always bank the effort die."""
    return "bank" if prompt == EFFORT else None


def with_health(fighters: Sequence[Combatant]) -> str:
    """Their names, each with the Health left and any dodge die."""
    return ", ".join(f"{each} ({each.health} Health{f', dodge {each.dodge}' * bool(each.dodge)})" for each in fighters)


def fight_title(health: int, foe_health: int, foe_defence: int, foe_damage: int) -> str:
    """Who fights whom."""
    foe = "a dragon" if (foe_defence, foe_damage) == (DRAGON_DEFENCE, DRAGON_DAMAGE) else "a foe"
    note = ", a placeholder" if foe_health == DRAGON_HEALTH else ""
    return f"Slay: hero ({health} Health) against {foe} ({foe_health} Health{note})"


@rule(
    score=lambda outcome: outcome == Task.SUCCESS,
    title=lambda skilled, target: f"Slay: {'a skilled' if skilled else 'an unskilled'} task that needs {target}",
    measure="The task succeeds",
)
def task(
    skilled: Annotated[bool, Param(help="A skill applies: roll the best two of 3d6")] = False,
    target: Target = 8,
) -> Task:
    """Roll 2d6, or with a skill the best two of 3d6. The target succeeds, and one under it is a partial success.

    Double six always succeeds, and double one always fails.
    Outcome: failure, partial or success. Score: 1 for success.
    """
    white = roll(white_dice(skilled))
    if succeeds(white, target):
        say("Success.")
        return Task.SUCCESS
    if white == target - 1 and white != DOUBLE_ONE:
        say("One short: a partial success.")
        return Task.PARTIAL
    say("Failure.")
    return Task.FAILURE


@rule(
    score=lambda outcome: outcome.hit,
    wants={"hit": max, "dodge": max},
    policies={"spend": spend, "bank": bank},
    title="Slay: one attack against Defence {foe_defence}",
    measure="The attack hits",
)
def attack(
    foe_defence: FoeDefence = DRAGON_DEFENCE,
    effort_saves_double_one: EffortSaves = True,
    bank_on_hit: BankOnHit = True,
    skilled: Skilled = False,
) -> Attack:
    """Roll two white dice and an effort die. White dice at or above the foe's Defence hit.

    The hero may add the effort die to the attack, or bank it as a dodge die, even when that means a miss.
    Outcome: hit, and dodge (0 if not banked). Score: 1 for a hit.
    """
    white, effort = roll(white_dice(skilled)), roll("d6")  # "the white roll", "the effort die"
    hit = succeeds(white, foe_defence)  # "the white dice hit" or "the white dice miss": alone, with no effort added
    can_be_saved = white != DOUBLE_ONE or effort_saves_double_one
    # "effort would hit" or "effort would miss": whether the attack hits if the effort die is put into it
    hit_with_effort = hit or (can_be_saved and white + effort >= foe_defence)
    say(f"White dice {white} against Defence {foe_defence}: {'a hit' if hit else 'no hit yet'}. Effort die {effort}.")
    if hit and not bank_on_hit:
        return Attack(hit=True, dodge=0)
    if choose(EFFORT, ("bank", "attack")) == "bank":
        say(f"The hero {'hits' if hit else 'misses'}, and banks a dodge of {effort}.")
        return Attack(hit, dodge=effort)
    say(f"The hero puts the effort into the blow, and {'hits' if hit_with_effort else 'misses'}.")
    return Attack(hit_with_effort, dodge=0)


@rule
def foe_attack(defence: int) -> bool:
    """Whether a foe's plain 2d6 hits."""
    hit = succeeds(roll("2d6"), defence)
    say(f"The foe {'hits' if hit else 'misses'} against Defence {defence}.")
    return hit


@rule(
    score=lambda outcome: outcome.won,
    policies={"spend": spend, "bank": bank},
    title=fight_title,
    measure="The hero wins",
)
def fight(
    health: Health = HEALTH,  # "your Health": what the hero has left
    defence: Defence = DEFENCE,
    damage: Damage = DAMAGE,
    foe_health: FoeHealth = DRAGON_HEALTH,  # "the foe's Health": what the foe has left
    foe_defence: FoeDefence = DRAGON_DEFENCE,
    foe_damage: FoeDamage = DRAGON_DAMAGE,
    effort_saves_double_one: EffortSaves = True,
    bank_on_hit: BankOnHit = True,
    hero_first: HeroFirst = True,
    skilled: Skilled = False,
) -> Fight:
    """The hero and a foe attack in turn, until one has no Health left.

    A banked effort die adds to the hero's Defence until their next turn. The foe rolls plain 2d6.
    Outcome: won, and the health left. Score: 1 if the hero wins.
    """
    heros_turn, dodge = hero_first, 0  # "it is your turn" or "it is the foe's turn", "your dodge die"
    while health > 0 and foe_health > 0:
        if heros_turn:
            say(f"The hero has {health} Health, and the foe {foe_health}.")
            hit, dodge = attack(foe_defence, effort_saves_double_one, bank_on_hit, skilled)
            if hit:
                foe_health -= damage
        elif foe_attack(defence + dodge):
            health -= foe_damage
        heros_turn = not heros_turn
    say("The foe is slain." if health > 0 else "The hero falls.")
    return Fight(won=health > 0, health=max(health, 0))


@rule(score=lambda outcome: outcome.won)
def melee(
    order: list[Combatant],  # "the turn order": everyone who still stands, from the next to act
    foe_targets: str,
    effort_saves_double_one: bool,
    bank_on_hit: bool,
) -> Melee:
    """Turns go round in this order, which the fallen leave, until one side is gone."""
    while True:
        fighter = order.pop(0)  # "the attacker": whoever has the turn
        order.append(fighter)
        enemies = [each for each in order if each.is_foe != fighter.is_foe]  # "the enemies": those of the attacker
        if not enemies:
            say("The party falls." if fighter.is_foe else "The party wins.")
            return Melee(False, 0) if fighter.is_foe else Melee(True, len(order))
        say(f"{fighter} has {fighter.health} Health, and faces {with_health(enemies)}.")
        if fighter.is_foe:
            # "the target": whoever is attacked
            target = choose("Victim", enemies, by=1) if foe_targets == "best" else roll(enemies)
            hit = foe_attack(target.defence + target.dodge)
        else:
            fighter.dodge = 0
            target = choose("Target", enemies)
            hit, fighter.dodge = attack(target.defence, effort_saves_double_one, bank_on_hit, fighter.skilled)
        if hit:
            target.health -= fighter.damage
            if target.health <= 0:
                say(f"{target} falls.")
                order = [each for each in order if each.health > 0]


@rule(
    score=lambda outcome: outcome.won,
    policies={"spend": spend, "bank": bank},
    title=lambda heroes, foes: f"Slay: {roll_call(heroes, 'Hero')} against {roll_call(foes, 'Foe')}",
    measure="The party wins",
    side_names=("the party", "the game master"),
)
def party(
    heroes: Annotated[
        Sequence[HeroStats],
        Param(help="The heroes in order; unless given, Health is 10, Defence 5 and damage 4", least_items=1),
    ] = PARTY,
    foes: Annotated[
        Sequence[FoeStats],
        Param(help="The foes in order; unless given, Health is 12, Defence 8 and damage 6", least_items=1),
    ] = LAIR,
    foe_targets: FoeTargets = "best",
    effort_saves_double_one: EffortSaves = True,
    bank_on_hit: BankOnHit = True,
    hero_first: HeroFirst = True,
    skilled: Skilled = False,
) -> Melee:
    """Each standing hero attacks a foe, and then each standing foe attacks a hero, until one side is gone.

    A banked effort die counts against every attack until that hero's next turn. The stats of the default fighters are
    made up, but for the dragon's Defence and damage.
    Outcome: won, and the heroes left standing. Score: 1 if every foe falls.
    """
    ours = [  # "the party"
        Combatant(
            name,
            hero.get("health", HEALTH),
            hero.get("defence", DEFENCE),
            hero.get("damage", DAMAGE),
            hero.get("skilled", skilled),
        )
        for name, hero in zip(own_names(heroes, "Hero"), heroes, strict=True)
    ]
    theirs = [  # "the foes"
        Combatant(
            name,
            foe.get("foe_health", DRAGON_HEALTH),
            foe.get("foe_defence", DRAGON_DEFENCE),
            foe.get("foe_damage", DRAGON_DAMAGE),
            is_foe=True,
        )
        for name, foe in zip(own_names(foes, "Foe"), foes, strict=True)
    ]
    return melee(ours + theirs if hero_first else theirs + ours, foe_targets, effort_saves_double_one, bank_on_hit)
