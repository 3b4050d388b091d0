"""Leduc poker, after Southey and others (2005): six cards, one in each hand and one on the table.

pipwise odds examples/leduc.py:leduc --tolerance 0.001
pipwise odds examples/leduc.py:leduc --policy 1:always_call
pipwise play examples/leduc.py:leduc --advise
"""

from typing import NamedTuple

from pipwise import choose, draw, rule, show, without

RANKS = {1: "jack", 2: "queen", 3: "king"}
MOST_BETS = 2


class Card(NamedTuple):
    rank: int
    suit: str

    def __str__(self) -> str:
        return f"{RANKS[self.rank]} of {self.suit}"


DECK = tuple(Card(rank, suit) for rank in RANKS for suit in ("hearts", "spades"))


def strength(card: Card, table: Card) -> tuple[bool, int]:
    """A pair with the table beats any other hand. After that the higher rank wins."""
    return card.rank == table.rank, card.rank


def always_call(prompt: str, options: list[str]) -> str:
    """Never bet, and never fold."""
    return "call" if "call" in options else "check"


def always_raise(prompt: str, options: list[str]) -> str:
    """Put in as many chips as the rules allow."""
    return options[-1]


@rule
def betting(size: int) -> tuple[int, int | None]:
    """One round of bets of this size. It gives the chips that both players put in, and the player who folded."""
    player = 0
    if choose("Check or bet", ["check", "bet"]) == "check":
        player = 1
        if choose("Check or bet", ["check", "bet"], by=1) == "check":
            return 0, None
    bets = 1
    while True:
        player = 1 - player
        options = ["fold", "call", "raise"] if bets < MOST_BETS else ["fold", "call"]
        answer = choose("Answer the bet", options, by=player)
        if answer == "fold":
            return (bets - 1) * size, player
        if answer == "call":
            return bets * size, None
        bets += 1


@rule(
    policies={"always_call": always_call, "always_raise": always_raise},
    title="Leduc poker",
    measure="The first player's winnings",
)
def leduc() -> int:
    """Ante 1, and bet in twos on your own card. Then a card is turned up, and the bets are in fours."""
    (card,) = draw(1, DECK, seen_by=0)
    (foe_card,) = draw(1, without(DECK, [card]), seen_by=1)
    chips, folded = betting(2)
    stake = 1 + chips
    if folded is None:
        (table,) = draw(1, without(DECK, [card, foe_card]))
        chips, folded = betting(4)
        stake += chips
    if folded is not None:
        return stake if folded == 1 else -stake
    show(card, foe_card)
    ours, theirs = strength(card, table), strength(foe_card, table)
    return 0 if ours == theirs else stake if ours > theirs else -stake
