"""Kuhn poker (1950), the smallest game in which it pays to bluff.

pipwise odds examples/kuhn.py --exact
pipwise odds examples/kuhn.py --policy honest
pipwise play examples/kuhn.py
"""

from pipwise import choose, draw, rule, show, without

JACK, QUEEN, KING = DECK = (1, 2, 3)


def honest(prompt: str, options: list[str], card: int) -> str:
    """For the first player: put in a chip with the king, and never otherwise."""
    return options[-1] if card == KING else options[0]


def always_pay(prompt: str, options: list[str]) -> str:
    """Bet or call, whatever the card."""
    return options[-1]


@rule(policies={"honest": honest, "always_pay": always_pay}, title="Kuhn poker", measure="The first player's winnings")
def kuhn() -> int:
    """Each player antes a chip and is dealt one of three cards. One more chip may be bet, and the higher card wins."""
    (card,) = draw(1, DECK, seen_by=0)
    (foe_card,) = draw(1, without(DECK, [card]), seen_by=1)
    chips = 1
    for player in (0, 1):
        if choose("Check or bet", ["check", "bet"], by=player) == "bet":
            if choose("Fold or call", ["fold", "call"], by=1 - player) == "fold":
                return chips if player == 0 else -chips
            chips += 1
            break
    show(card, foe_card)
    return chips if card > foe_card else -chips
