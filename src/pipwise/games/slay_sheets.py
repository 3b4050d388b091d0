"""Slay at the table: dungeoneers, foes, and the order of a fight."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from typing import Annotated, Any, Literal

from pipwise import Param, PipwiseError, Sheet, action, choose, look_ahead, rule, say
from pipwise.games.slay import (
    DRAGON_DAMAGE,
    DRAGON_DEFENCE,
    DRAGON_HEALTH,
    HEALTH,
    BankOnHit,
    Combatant,
    EffortSaves,
    FoeDefence,
    FoeTargets,
    HeroFirst,
    Skilled,
    Target,
    Task,
    attack,
    fight,
    foe_attack,
    melee,
    task,
)

Weapon = Literal["light", "medium", "heavy"]
Kind = Literal["bandit", "goblin", "living statue", "dragon"]
Skill = Annotated[str | None, Param(help="The skill that applies, if any", among="skills")]
DAMAGE = {"light": 2, "medium": 3, "heavy": 4}
FOES: dict[Kind, tuple[int, int, int]] = {  # Health, Defence and damage
    "bandit": (6, 5, 3),
    "goblin": (4, 5, 2),
    "living statue": (10, 7, 4),
    "dragon": (DRAGON_HEALTH, DRAGON_DEFENCE, DRAGON_DAMAGE),
}
CONDITIONS = ("slowed", "scared", "silent", "hasted")
USUAL: Any = None
"""The default of a field that follows from the others."""


@rule(title="{story}", measure="The hero wins")
def fights_ahead(
    story: str, hero: tuple[int, int, int], foes: Sequence[tuple[int, int, int]], rulings: tuple[bool, bool, bool, bool]
) -> bool:
    """The hero attacks now, and fights these foes alone, one after another, with no healing."""
    (health, defence, damage), (saves, bank_on_hit, hero_first, skilled) = hero, rulings
    first = True
    for foe in foes:
        won, health = fight(health, defence, damage, *foe, saves, bank_on_hit, first, skilled)
        if not won:
            return False
        first = hero_first
    return True


class Fighter(Sheet):
    """What a dungeoneer and a foe have in common."""

    health: Annotated[int, Param(0, help="The Health left; none for full Health")] = USUAL
    conditions: Annotated[Sequence[str], Param(help="By name; the table decides what they do", in_play=True)] = ()

    def stands(self) -> bool:
        """Whether they have any Health."""
        return self.health > 0

    def must_stand(self) -> None:
        """Refuse a fighter who has no Health."""
        if not self.stands():
            raise PipwiseError(f"{self.name} has fallen", f"If that is not so, set {self.name}'s health.")

    def hurt(self, damage: int, skirmish: "Skirmish") -> None:
        """Lose Health, and perhaps fall."""
        self.health = max(self.health - damage, 0)
        say(f"{self.name} takes {damage} damage, and " + (f"has {self.health} Health." if self.health else "falls."))
        if not self.health:
            skirmish.drop(self.name)

    @action
    def pass_(self, skirmish: "Skirmish") -> None:
        """Let a turn go by."""
        self.must_stand()
        with skirmish.turn_of(self):
            say(f"{self.name} does not attack.")


class Hero(Fighter):
    """A dungeoneer."""

    health: Annotated[int, Param(0, help="The Health left, at most full Health", in_play=True)] = USUAL
    skills: Annotated[Sequence[str], Param(help="Three skills; any that are left out can be added later")] = ()
    descriptors: Annotated[Sequence[str], Param(help="A few words that describe the hero")] = ()
    weapon: Annotated[Weapon, Param(help="A light weapon deals 2, a medium one 3 and a heavy one 4")] = "heavy"
    armour: Annotated[int, Param(0, 10, help="What armour adds to Defence")] = 0
    shield: Annotated[Annotated[int, Param(0, 5)] | bool, Param(help="What a shield adds to Defence; yes is 1")] = 0
    spheres: Annotated[Sequence[str], Param(help="Spell spheres, each of which costs 1 Health")] = ()
    wealth: Annotated[int, Param(0, help="Wealth")] = 1
    dodge: Annotated[int, Param(0, 6, help="The die that is banked until the hero's next turn", in_play=True)] = 0
    base_health: Annotated[int, Param(1, help="Full Health before the spheres", in_play=True)] = USUAL

    def __post_init__(self) -> None:
        self.base_health = self.base_health or max(HEALTH, self.health or 0)
        if len(self.skills) > 3:
            raise PipwiseError(f"a dungeoneer has three skills, and not {len(self.skills)}", "Leave some out.")
        if self.full_health < 1:
            raise PipwiseError(f"{len(self.spheres)} spheres leave no Health", "Each costs 1. Take fewer.")
        self.shield, self.health = int(self.shield), self.full_health if self.health is None else self.health
        self.health = min(self.health, self.full_health)

    @property
    def full_health(self) -> int:
        """It is base_health, less 1 for each of the spheres."""
        return self.base_health - len(self.spheres)

    @property
    def defence(self) -> int:
        """5, plus armour and shield."""
        return 5 + self.armour + self.shield

    @property
    def damage(self) -> int:
        """It goes by the weapon: light 2, medium 3, heavy 4."""
        return DAMAGE[self.weapon]

    @action
    def task(self, skirmish: "Skirmish", skill: Skill = None, target: Target = 8) -> None:
        """Roll 2d6, or with a skill the best two of 3d6. In a fight, a task that is out of turn costs no turn."""
        self.must_stand()
        with nullcontext() if skirmish.turn not in (None, self.name) else skirmish.turn_of(self):
            task(skill is not None, target)

    @action
    def cast(
        self,
        skirmish: "Skirmish",
        condition: Annotated[str, Param(help="What the spell does: slowed, scared, silent, hasted and so on")],
        against: Annotated[Fighter | None, Param(help="The target, who may be the caster")] = None,
        sphere: Annotated[str | None, Param(help="The sphere of the spell", among="spheres")] = None,
        skill: Skill = None,
    ) -> None:
        """A spell is a task. It deals no damage, and on a success it puts a condition on its target."""
        if not self.spheres:
            raise PipwiseError(f"{self.name} has no spell sphere", f"Give {self.name} one by setting spheres.")
        if against is None:
            hint = PipwiseError.remedies.NAME_TARGET() + ", which may be the caster."
            raise PipwiseError("a spell needs a target", hint)
        self.must_stand()
        against.must_stand()
        with skirmish.turn_of(self):
            if task(skill is not None) == Task.SUCCESS:
                against.conditions = tuple(dict.fromkeys([*against.conditions, condition]))
                say(f"{against.name} is {condition}.")

    def choose_spell(self, skirmish: "Skirmish", fighters: Sequence[Fighter]) -> None:
        """Cast a spell whose target, condition and skill are asked for."""
        target = choose(f"{self.name} casts at", {each.name: each for each in fighters})
        condition = choose(f"The spell makes {target.name}", CONDITIONS)
        skills = {"no skill": None, **{f"with {skill}": skill for skill in self.skills}}
        self.cast(skirmish, condition, target, skill=choose("Does a skill apply?", skills) if self.skills else None)

    @action
    def attack(
        self,
        skirmish: "Skirmish",
        against: "Foe",
        then: Annotated[Sequence["Foe"], Param(help="For advice: the foes still to be fought, in order")] = (),
        more_fights: Annotated[int, Param(0, 9, help="For advice: more fights to come, with foes like this")] = 0,
        effort_saves_double_one: EffortSaves = True,
        bank_on_hit: BankOnHit = True,
        hero_first: HeroFirst = True,
        skilled: Skilled = False,
    ) -> None:
        """Roll the white dice and the effort die, which goes into the attack or is banked as a dodge."""
        foes = [against, *(foe for foe in then if foe is not against)]
        for fighter in (self, *foes):
            fighter.must_stand()
        story = f"{self.name} alone against {', then '.join(foe.name for foe in foes)}"
        story += f", then {more_fights} more like {against.name}" * bool(more_fights)
        ahead = [(foe.health, foe.defence, foe.damage) for foe in foes]
        ahead += [(against.full_health, against.defence, against.damage)] * more_fights
        rulings = effort_saves_double_one, bank_on_hit, hero_first, skilled
        with skirmish.turn_of(self):
            skirmish.on_arrival(against)
            with look_ahead(fights_ahead, story, (self.health, self.defence, self.damage), tuple(ahead), rulings):
                hit, self.dodge = attack(against.defence, effort_saves_double_one, bank_on_hit, skilled)
            if hit:
                against.hurt(self.damage, skirmish)


class Foe(Fighter, foe=True):
    """A foe. Of the four known ones, only the Defence and the dragon's damage are published."""

    kind: Annotated[Kind | None, Param(help="A known foe; none to go by the name")] = None
    defence: FoeDefence = USUAL
    damage: Annotated[int, Param(1, 20, help="The damage of its attack; none for that of its kind")] = USUAL
    full_health: Annotated[int, Param(1, help="Its Health when fresh", in_play=True)] = USUAL
    placeholders: Annotated[Sequence[str], Param(help="What stands at a made-up number", in_play=True)] = ()

    def __post_init__(self) -> None:
        if None in (self.full_health, self.health, self.defence, self.damage):
            self.fill_in()
        self.full_health = max(self.full_health, self.health)
        health, _, damage = FOES[self.kind or "bandit"]
        unchanged = {"health": self.full_health == health, "damage": self.damage == damage}
        self.placeholders = [name for name in self.placeholders if unchanged.get(name)]

    def kind_by_name(self) -> Kind | None:
        """The known foe that the name speaks of."""
        words = [word.removesuffix("s") for word in re.findall("[a-z]+", self.name.lower())]
        return next((kind for kind in FOES if kind.split()[-1] in words), None)

    def implied_by(self, changes: Mapping[str, Any]) -> Mapping[str, Any]:
        """A new kind brings its numbers, and the damage taken so far stays. With no kind, only placeholders change."""
        if changes.get("kind", self.kind) == self.kind:
            return {}
        kind = changes["kind"] or self.kind_by_name()
        health, defence, damage = FOES[kind or "bandit"]
        if kind is None:
            health = health if "health" in self.placeholders else self.full_health
            defence, damage = self.defence, damage if "damage" in self.placeholders else self.damage
        made_up = self.placeholders if kind is None else ["health", *["damage"] * (kind != "dragon")]
        health = changes.get("full_health") or health
        left = max(health - (self.full_health - self.health), 1) if self.health else 0
        return {"full_health": health, "health": left, "defence": defence, "damage": damage, "placeholders": made_up}

    def fill_in(self) -> None:
        """Take what is not given from the kind, and note which of those numbers are made up."""
        self.kind = self.kind or self.kind_by_name()
        if self.kind is None and self.defence is None:
            raise PipwiseError(f"{self.name} needs a Defence", f"Give its defence, or its kind: {', '.join(FOES)}.")
        health, defence, damage = FOES[self.kind or "bandit"]
        made_up = {"health": self.health is None and not self.full_health, "damage": self.damage is None}
        made_up["damage"] &= self.kind != "dragon"
        self.placeholders = [name for name in made_up if made_up[name] or name in self.placeholders]
        self.full_health = self.full_health or self.health or health
        self.health = self.full_health if self.health is None else self.health
        self.defence, self.damage = self.defence or defence, self.damage or damage

    @action
    def attack(self, skirmish: "Skirmish", against: Hero) -> None:
        """Plain 2d6 against the hero's Defence and any dodge die."""
        self.must_stand()
        against.must_stand()
        with skirmish.turn_of(self):
            skirmish.on_arrival(against)
            if foe_attack(against.defence + against.dodge):
                against.hurt(self.damage, skirmish)


class Skirmish(Sheet, shared=True):
    """The order of play, once initiative has been called. Until then anyone may act."""

    round: Annotated[int, Param(0)] = 0
    turn: str | None = None
    order: Sequence[str] = ()
    foes: Sequence[str] = ()

    def __post_init__(self) -> None:
        self.order = tuple(dict.fromkeys(self.order))
        if self.turn is not None and self.turn not in self.order:
            raise PipwiseError(f"{self.turn} is not in the order of play", f"It is: {', '.join(self.order)}.")

    def on_arrival(self, sheet: Sheet) -> None:
        """Whoever comes into a fight, or is attacked from within it, goes last in the order."""
        if self.turn is not None and sheet.name not in self.order:
            self.order, self.foes = [*self.order, sheet.name], [*self.foes, *[sheet.name] * isinstance(sheet, Foe)]
            say(f"{sheet.name} joins the fight, last in the order of play.")

    def keep_up(self, sheets: Sequence[Sheet]) -> None:
        """Whoever has been taken out of the campaign, or set to no Health, leaves the order."""
        standing = {each.name: each for each in sheets if isinstance(each, Fighter) and each.health}
        self.foes = [name for name in self.order if isinstance(standing.get(name), Foe) or name in self.foes]
        for name in [name for name in self.order if name not in standing]:
            self.drop(name)

    @contextmanager
    def turn_of(self, fighter: Fighter) -> Iterator[None]:
        """A turn, at whose start a dodge die is lost."""
        if self.turn not in (None, fighter.name):
            hint = f"Let {self.turn} take that turn first. To change the order, call initiative again or end the fight."
            raise PipwiseError(f"it is the turn of {self.turn}, and not of {fighter.name}", hint)
        if isinstance(fighter, Hero):
            fighter.dodge = 0
        yield
        self.move_on()

    def move_on(self) -> None:
        """Give the turn to the next in order."""
        if self.turn is not None:
            at = (self.order.index(self.turn) + 1) % len(self.order)
            self.turn, self.round = self.order[at], self.round + (at == 0)
            say(f"Round {self.round}: it is the turn of {self.turn}.")

    def drop(self, name: str) -> None:
        """Take a fighter out of the order. The fight is over when one side is gone."""
        if name == self.turn:
            self.move_on()
        if name in self.order:
            self.order, self.foes = ([each for each in names if each != name] for names in (self.order, self.foes))
            if len(self.foes) in (0, len(self.order)):
                say("The party has fallen." if self.foes else "The party wins.")
                self.end_fight()

    @action
    def initiative(
        self,
        everyone: Annotated[Sequence[Fighter], Param(help="Who fights; all who stand, unless they are named")],
        order: Annotated[Sequence[Fighter], Param(help="Who goes first, in order; the rest follow")] = (),
        hero_first: HeroFirst = True,
    ) -> None:
        """Begin a fight. No roll for initiative is published, so one side goes first, or the table gives the order."""
        by_side = sorted(everyone, key=lambda fighter: isinstance(fighter, Foe) == hero_first)
        standing = {fighter.name: fighter for fighter in (*order, *by_side) if fighter.health}
        self.order, self.foes = list(standing), [name for name in standing if isinstance(standing[name], Foe)]
        if len(self.foes) in (0, len(self.order)):
            raise PipwiseError("a fight needs a hero and a foe who both stand", PipwiseError.remedies.ADD_FOE())
        for fighter in standing.values():
            if isinstance(fighter, Hero) and self.turn is None:
                fighter.dodge = 0
        self.round, self.turn = 1, self.order[0]
        say(f"The order of play: {', '.join(self.order)}.")

    @action
    def round_(
        self,
        everyone: Annotated[Sequence[Fighter], Param(in_play=True)],
        effort_saves_double_one: EffortSaves = True,
        bank_on_hit: BankOnHit = True,
        hero_first: HeroFirst = True,
        skilled: Skilled = False,
    ) -> None:
        """Play the turns left in this round. A fighter whom nobody plays strikes the weakest enemy."""
        self.name_sides("the party", "the game master")
        if self.turn is None:
            self.initiative(everyone, (), hero_first)
        self.keep_up(everyone)
        standing, this_round = {fighter.name: fighter for fighter in everyone}, self.round
        while self.turn is not None and self.round == this_round:
            self.mark_checkpoint("round")
            fighter, weakest = standing[self.turn], sorted((standing[n] for n in self.order), key=lambda f: f.health)
            if isinstance(fighter, Foe):
                heroes = {hero.name: hero for hero in weakest if isinstance(hero, Hero)}
                fighter.attack(self, choose(f"{fighter.name} attacks", heroes, by=1))
            elif isinstance(fighter, Hero):
                foes = {f"attack {foe.name}": foe for foe in weakest if isinstance(foe, Foe)}
                move = choose(fighter.name, [*foes, *["cast a spell"] * bool(fighter.spheres), "pass", "stop here"])
                if move == "stop here":
                    return
                rulings = effort_saves_double_one, bank_on_hit, hero_first, skilled
                if move in foes:
                    fighter.attack(self, foes[move], (), 0, *rulings)
                elif move == "pass":
                    fighter.pass_(self)
                else:
                    fighter.choose_spell(self, weakest)

    @action
    def end_fight(self) -> None:
        """Stop keeping turns."""
        self.round, self.turn, self.order, self.foes = 0, None, (), ()
        say("The fight is over.")


def encounter(
    heroes: Sequence[Hero],
    foes: Sequence[Foe],
    skirmish: Skirmish,
    foe_targets: FoeTargets = "best",
    effort_saves_double_one: EffortSaves = True,
    bank_on_hit: BankOnHit = True,
    hero_first: HeroFirst = True,
    skilled: Skilled = False,
) -> tuple[object, dict[str, object]]:
    """The rest of the fight, from the turn that has been reached. Whoever is not in the order of play comes last."""
    at = skirmish.order.index(skirmish.turn) if skirmish.turn else 0
    turns = [*skirmish.order[at:], *skirmish.order[:at]] if skirmish.turn else []
    fighters: list[Hero | Foe] = [*heroes, *foes] if hero_first else [*foes, *heroes]
    fighters.sort(key=lambda each: turns.index(each.name) if each.name in turns else len(turns))
    order = [  # With no names, it does not matter which of two twins has fallen.
        Combatant("hero", each.health, each.defence, each.damage, skilled, each.dodge)
        if isinstance(each, Hero)
        else Combatant("foe", each.health, each.defence, each.damage, is_foe=True)
        for each in fighters
    ]
    rulings = {"effort_saves_double_one": effort_saves_double_one, "bank_on_hit": bank_on_hit}
    return melee, {"order": order, "foe_targets": foe_targets, **rulings}
