"""Dune at the table: factions, whose troops and leaders are lost for good."""

from collections.abc import Mapping, Sequence
from typing import Annotated, NamedTuple

from pipwise import Param, PipwiseError, Sheet, action, draw, reveal, rule, say
from pipwise.games.dune import (
    DECK,
    Battle,
    Card,
    LeaderOptional,
    LeaderValue,
    MustHold,
    Plan,
    Territory,
    Treachery,
    TroopValue,
    WinsTies,
    arms,
    is_killed,
    plans,
    show_down,
    stakes,
)

Committed = Annotated[int | None, Param(1, 20, help="The troops in the territory; none for all on the sheet")]
Dealt = Annotated[int, Param(0, 4, help="The treachery cards dealt to that side")]
Names = tuple[str, str]
Arms = tuple[Sequence[Card], Sequence[Card]]


class Order(NamedTuple):
    """A battle plan whose leader has a name."""

    plan: Plan
    leader: str | None

    def __str__(self) -> str:
        return str(self.plan).replace(f"leader {self.plan.leader}", f"leader {self.leader}")


class Aftermath(NamedTuple):
    """A battle, and the name of each side's dead leader."""

    battle: Battle
    dead: str | None
    foe_dead: str | None


def orders_for(troops: int, leaders: Mapping[str, int], held: Arms, leader_optional: bool) -> tuple[Order, ...]:
    """Every plan, once for each leader who could lead it."""
    strengths: dict[str | None, int | None] = dict([(None, None), *leaders.items()])
    return tuple(
        Order(plan, leader)
        for plan in plans(troops, list(leaders.values()), *held, leader_optional)
        for leader in strengths
        if strengths[leader] == plan.leader
    )


def gain(outcome: Aftermath, troops: int, foe_troops: int, worths: tuple[float, float, float, bool]) -> float:
    """What a battle is worth to the first side."""
    return stakes(outcome.battle, troops, foe_troops, *worths)


def story(names: Names, troops: int, foe_troops: int) -> str:
    """Who fights whom."""
    return f"{names[0]} with {troops} troops against {names[1]} with {foe_troops}"


def whose_gain(names: Names) -> str:
    """What the score counts."""
    return f"The gain for {names[0]}"


@rule(score=gain, title=story, measure=whose_gain)
def named_battle(
    names: Names,
    orders: tuple[Sequence[Order], Sequence[Order]],
    troops: int,
    foe_troops: int,
    wins_ties: bool,
    worths: tuple[float, float, float, bool],
) -> Aftermath:
    """A battle in which it matters which leader dies."""
    (plan, leader), (foe_plan, foe_leader) = reveal("Battle plan", orders[0], orders[1])
    outcome = show_down(plan, foe_plan, troops, foe_troops, wins_ties, names)
    dead = leader if is_killed(plan, foe_plan) else None
    return Aftermath(outcome, dead, foe_leader if is_killed(foe_plan, plan) else None)


@rule(
    score=gain,
    title=lambda names, troops, foe_troops: f"{story(names, troops, foe_troops)}, with secret cards",
    measure=whose_gain,
)
def named_bluff(
    names: Names,
    cards: tuple[int, int],
    deck: Mapping[Treachery, int],
    leaders: tuple[Mapping[str, int], Mapping[str, int]],
    troops: int,
    foe_troops: int,
    wins_ties: bool,
    leader_optional: bool,
    worths: tuple[float, float, float, bool],
) -> Aftermath:
    """The same, after each side is dealt a hand that it alone sees."""
    hand = draw(cards[0], deck, seen_by=0)
    foe_hand = draw(cards[1], {card: copies - hand.count(card) for card, copies in deck.items()}, seen_by=1)
    orders = (
        orders_for(troops, leaders[0], arms(hand), leader_optional),
        orders_for(foe_troops, leaders[1], arms(foe_hand), leader_optional),
    )
    return named_battle(names, orders, troops, foe_troops, wins_ties, worths)


class Faction(Sheet):
    """One side's troops, leaders and cards."""

    troops: Annotated[int, Param(0, 20, help="The troops left")] = 8
    leaders: Annotated[Mapping[str, int], Param(0, 10, help="The living leaders, as in Gurney:4,Duncan:2")] = {}
    weapons: Annotated[Sequence[Card], Param(help="The weapon cards held")] = ()
    defences: Annotated[Sequence[Card], Param(help="The defence cards held")] = ()
    dead: Annotated[Mapping[str, int], Param(0, 10, help="The dead leaders", in_play=True)] = {}

    def __post_init__(self) -> None:
        self.dead = {name: strength for name, strength in self.dead.items() if name not in self.leaders}

    def commit(self, troops: int | None) -> int:
        """The troops that fight."""
        if not self.troops or (troops or 0) > self.troops:
            raise PipwiseError(
                f"{self.name} has {self.troops or 'no'} troops", "If more have come, set the troops on its sheet."
            )
        leaders = ", ".join(f"{name} ({strength})" for name, strength in self.leaders.items()) or "no leader"
        say(f"{self.name} has {troops or self.troops} of {self.troops} troops here, and {leaders}.")
        if self.dead:
            say(f"The dead of {self.name} cannot lead: {', '.join(self.dead)}.")
        return troops or self.troops

    def orders(self, troops: int, leader_optional: bool) -> tuple[Order, ...]:
        """Every plan that the cards on the sheet allow."""
        return orders_for(troops, self.leaders, (self.weapons, self.defences), leader_optional)

    def lose(self, troops: int, leader: str | None) -> None:
        """Take the losses of a battle."""
        self.troops -= troops
        say(f"{self.name} loses {troops} troop{'s' * (troops != 1)}" + (f", and {leader}." if leader else "."))
        if leader:
            self.dead = {**self.dead, leader: self.leaders[leader]}
            self.leaders = {name: strength for name, strength in self.leaders.items() if name != leader}

    @action
    def battle(
        self,
        against: "Faction",
        troops: Committed = None,
        foe_troops: Committed = None,
        wins_ties: WinsTies = False,
        leader_optional: LeaderOptional = True,
        territory: Territory = 10,
        troop_value: TroopValue = 1,
        leader_value: LeaderValue = 1,
        must_hold: MustHold = False,
    ) -> None:
        """Both sides plan in secret, and the one that acts is the first side. Cards stay in hand."""
        self.name_sides(self, against)
        troops, foe_troops = self.commit(troops), against.commit(foe_troops)
        names = self.name, against.name
        orders = self.orders(troops, leader_optional), against.orders(foe_troops, leader_optional)
        worths = territory, troop_value, leader_value, must_hold
        outcome, dead, foe_dead = named_battle(names, orders, troops, foe_troops, wins_ties, worths)
        self.lose(troops - outcome.troops, dead)
        against.lose(foe_troops - outcome.foe_troops, foe_dead)

    @action
    def bluff(
        self,
        against: "Faction",
        cards: Dealt = 2,
        foe_cards: Dealt = 2,
        deck: Annotated[Mapping[Treachery, int], Param(0, 40, help="The copies of each card")] = DECK,
        troops: Committed = None,
        foe_troops: Committed = None,
        wins_ties: WinsTies = False,
        leader_optional: LeaderOptional = True,
        territory: Territory = 10,
        troop_value: TroopValue = 1,
        leader_value: LeaderValue = 1,
        must_hold: MustHold = False,
    ) -> None:
        """A battle with secret cards. Each side is dealt a hand for it, in place of the cards on its sheet."""
        self.name_sides(self, against)
        troops, foe_troops = self.commit(troops), against.commit(foe_troops)
        names = self.name, against.name
        leaders, worths = (self.leaders, against.leaders), (territory, troop_value, leader_value, must_hold)
        outcome, dead, foe_dead = named_bluff(
            names, (cards, foe_cards), deck, leaders, troops, foe_troops, wins_ties, leader_optional, worths
        )
        self.lose(troops - outcome.troops, dead)
        against.lose(foe_troops - outcome.foe_troops, foe_dead)
