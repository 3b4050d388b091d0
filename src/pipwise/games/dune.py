"""Dune

An unofficial model of the Battle Wheel in the board game by Eon, published by Avalon Hill.

Both sides choose a battle plan in secret: troops to dial, a leader, a weapon and a defence. The higher total of dial
and living leader wins. The loser loses all its troops, and the winner those that it dialled.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, NamedTuple

from pipwise import Param, PipwiseError, draw, reveal, rule, say

__all__ = ["Battle", "battle", "bluff"]

SIDES = ("the first side", "the second side")

Card = Literal["poison", "projectile"]
BOTH_CARDS: tuple[Card, ...] = ("poison", "projectile")

Treachery = Literal["poison", "projectile", "snooper", "shield", "other"]
DECK: dict[Treachery, int] = {"poison": 4, "projectile": 4, "snooper": 4, "shield": 4, "other": 17}
STOPS: dict[Treachery, Card] = {"snooper": "poison", "shield": "projectile"}

Troops = Annotated[int, Param(0, 20, help="The first side's troops in the territory")]
Leaders = Annotated[Sequence[int], Param(0, 10, help="The strengths of the first side's leaders")]
FoeTroops = Annotated[int, Param(0, 20, help="The second side's troops in the territory")]
FoeLeaders = Annotated[Sequence[int], Param(0, 10, help="The strengths of the second side's leaders")]
WinsTies = Annotated[bool, Param(help="The first side wins a tie", ruling=True)]
LeaderOptional = Annotated[bool, Param(help="A side that has leaders may play none", ruling=True)]
Territory = Annotated[float, Param(0, 100, help="What the territory is worth", ruling=True)]
TroopValue = Annotated[float, Param(0, 20, help="What each troop is worth", ruling=True)]
LeaderValue = Annotated[float, Param(0, 20, help="What each point of a leader is worth", ruling=True)]
MustHold = Annotated[bool, Param(help="The territory counts only if a troop holds it", ruling=True)]


class Plan(NamedTuple):
    """A battle plan. A leader goes by their strength, and None means that nothing is played."""

    dial: int  # the troops that are put at stake
    leader: int | None = None  # the leader's strength
    weapon: Card | None = None  # the weapon card that is played
    defence: Card | None = None  # the kind of weapon that the defence card stops

    def __str__(self) -> str:
        parts = [f"dial {self.dial}", "no leader" if self.leader is None else f"leader {self.leader}"]
        cards = [f"{card} {use}" for card, use in ((self.weapon, "weapon"), (self.defence, "defence")) if card]
        return ", ".join(parts + cards)


class Battle(NamedTuple):
    """Whether the first side won, the troops that each side has left, and the strength of each dead leader, or 0."""

    won: bool  # "the first side wins" or "the second side wins"
    troops: int  # "the first side's troops left"
    foe_troops: int  # "the second side's troops left"
    leader_lost: int  # "the first side's leader strength lost"
    foe_leader_lost: int  # "the second side's leader strength lost"


def plans(
    troops: int, leaders: Sequence[int], weapons: Sequence[Card], defences: Sequence[Card], leader_optional: bool
) -> tuple[Plan, ...]:
    """Every different plan that a side can make, the cheapest first. Cards need a leader."""
    dials = range(troops + 1)
    unled = [Plan(dial) for dial in dials if leader_optional or not leaders]
    led = [
        Plan(dial, leader, weapon, defence)
        for dial in dials
        for leader in sorted(set(leaders))
        for weapon in (None, *sorted(set(weapons)))
        for defence in (None, *sorted(set(defences)))
    ]
    return tuple(sorted(unled + led, key=lambda plan: plan.dial))


def arms(hand: Sequence[Treachery]) -> tuple[list[Card], list[Card]]:
    """The weapons in a hand, and its defences by the weapons that they stop."""
    return [card for card in BOTH_CARDS if card in hand], [STOPS[card] for card in hand if card in STOPS]


def is_killed(plan: Plan, enemy: Plan) -> bool:
    """Whether the plan has a leader, and no answer to the enemy's weapon."""
    return plan.leader is not None and enemy.weapon not in (None, plan.defence)


def leader_killed(plan: Plan, enemy: Plan) -> int:
    """The strength of the plan's leader if they are killed, or else 0."""
    return plan.leader if plan.leader and is_killed(plan, enemy) else 0


def total(plan: Plan, lost: int) -> int:
    """The dial and the leader, who adds nothing if dead."""
    return plan.dial + (plan.leader or 0) - lost


def stakes(
    outcome: Battle,
    troops: int,
    foe_troops: int,
    territory: float,
    troop_value: float,
    leader_value: float,
    must_hold: bool,
) -> float:
    """What a battle is worth to the first side: the territory, the troops lost and the leaders killed."""
    held = outcome.troops > 0 or outcome.foe_troops > 0 or not must_hold
    ground = (territory if outcome.won else -territory) if held else 0
    losses = (foe_troops - outcome.foe_troops) - (troops - outcome.troops)
    return ground + troop_value * losses + leader_value * (outcome.foe_leader_lost - outcome.leader_lost)


@rule
def show_down(
    plan: Plan, foe_plan: Plan, troops: int, foe_troops: int, wins_ties: bool, names: tuple[str, str] = SIDES
) -> Battle:
    """Weapons strike, and then the totals are compared."""
    lost, foe_lost = leader_killed(plan, foe_plan), leader_killed(foe_plan, plan)
    if lost:
        say(f"The {foe_plan.weapon} kills {names[0]}'s leader.")
    if foe_lost:
        say(f"The {plan.weapon} kills {names[1]}'s leader.")
    strength, foe_strength = total(plan, lost), total(foe_plan, foe_lost)
    won = strength > foe_strength or (strength == foe_strength and wins_ties)
    say(f"{strength} against {foe_strength}: {names[0] if won else names[1]} wins.")
    if won:
        return Battle(True, troops - plan.dial, 0, lost, foe_lost)
    return Battle(False, 0, foe_troops - foe_plan.dial, lost, foe_lost)


@rule(
    score=stakes, title="Dune: {troops} troops against {foe_troops}", measure="The first side's gain", side_names=SIDES
)
def battle(
    troops: Troops = 8,
    leaders: Leaders = (2,),
    weapons: Annotated[Sequence[Card], Param(help="The weapons that the first side holds")] = BOTH_CARDS,
    defences: Annotated[Sequence[Card], Param(help="The defences that the first side holds")] = (),
    foe_troops: FoeTroops = 6,
    foe_leaders: FoeLeaders = (4,),
    foe_weapons: Annotated[Sequence[Card], Param(help="The weapons that the second side holds")] = (),
    foe_defences: Annotated[Sequence[Card], Param(help="The defences that the second side holds")] = BOTH_CARDS,
    wins_ties: WinsTies = False,
    leader_optional: LeaderOptional = True,
    territory: Territory = 10,
    troop_value: TroopValue = 1,
    leader_value: LeaderValue = 1,
    must_hold: MustHold = False,
) -> Battle:
    """Both sides reveal a dial, a leader, a weapon and a defence. The higher total of dial and living leader wins.

    A weapon kills the other leader unless met by the defence of the same name. The loser loses all its troops, and
    the winner its dial.
    Outcome: won, the troops and foe_troops left, and leader_lost and foe_leader_lost (the dead leader's strength).
    Score: the territory won or lost, plus the worth of the other side's dead, less that of the first side's own.
    """
    plan, foe_plan = reveal(
        "Battle plan",
        plans(troops, leaders, weapons, defences, leader_optional),
        plans(foe_troops, foe_leaders, foe_weapons, foe_defences, leader_optional),
    )
    return show_down(plan, foe_plan, troops, foe_troops, wins_ties)


@rule(
    score=stakes,
    title="Dune: {troops} troops against {foe_troops}, with secret cards",
    measure="The first side's gain",
    side_names=SIDES,
)
def bluff(
    cards: Annotated[int, Param(0, 4, help="The treachery cards dealt to the first side")] = 2,
    foe_cards: Annotated[int, Param(0, 4, help="The treachery cards dealt to the second side")] = 2,
    deck: Annotated[Mapping[Treachery, int], Param(0, 40, help="The copies of each card in the deck")] = DECK,
    troops: Troops = 8,
    leaders: Leaders = (2,),
    foe_troops: FoeTroops = 6,
    foe_leaders: FoeLeaders = (4,),
    wins_ties: WinsTies = False,
    leader_optional: LeaderOptional = True,
    territory: Territory = 10,
    troop_value: TroopValue = 1,
    leader_value: LeaderValue = 1,
    must_hold: MustHold = False,
) -> Battle:
    """The battle with secret cards. Each side is dealt a hand from one deck, and sees only its own.

    A snooper stops poison, a shield stops a projectile, and the other cards are of no use here.
    Outcome: won, the troops and foe_troops left, and leader_lost and foe_leader_lost (the dead leader's strength).
    Score: the territory won or lost, plus the worth of the other side's dead, less that of the first side's own.
    """
    if (dealt := cards + foe_cards) > (size := sum(deck.values())):
        hint = "Put more cards in the deck, or deal fewer with cards and foe_cards."
        raise PipwiseError(f"the hands take {dealt} of the treachery cards, but the deck has {size}", hint)
    hand = draw(cards, deck, seen_by=0)  # "the first side's hand": its treachery cards
    # "the second side's hand": its treachery cards
    foe_hand = draw(foe_cards, {card: copies - hand.count(card) for card, copies in deck.items()}, seen_by=1)
    plan, foe_plan = reveal(
        "Battle plan",
        plans(troops, leaders, *arms(hand), leader_optional),
        plans(foe_troops, foe_leaders, *arms(foe_hand), leader_optional),
    )
    return show_down(plan, foe_plan, troops, foe_troops, wins_ties)
