"""Dudo, or liar's dice, for two. Neller and Lanctot (2013) give the value of a round with one die each.

pipwise odds examples/dudo.py:bidding --tolerance 0.001
pipwise odds examples/dudo.py:bidding mine=2 faces=3 --exact
pipwise play examples/dudo.py:match faces=4

The top face is wild, and a bid on it ranks like any other. Nobody loses a die between the rounds of a match.
"""

from typing import Annotated, NamedTuple

from pipwise import Param, choose, pool, rule, say, show

Faces = Annotated[int, Param(2, 6, help="The faces of each die")]


class Bid(NamedTuple):
    """A claim that at least so many of all the dice show this face."""

    dice: int
    face: int

    def __str__(self) -> str:
        return f"{self.dice} showing {self.face}"


def doubter(prompt: str, options: list[Bid | str]) -> Bid | str:
    """Open with the lowest bid, and doubt every bid of the other player."""
    return "dudo" if "dudo" in options else options[0]


def truthful(prompt: str, options: list[Bid | str], cup: tuple[int, ...]) -> Bid | str:
    """For the first player: make the lowest bid that your own dice bear out, and doubt if there is none."""
    return next((bid for bid in options if isinstance(bid, Bid) and cup.count(bid.face) >= bid.dice), "dudo")


@rule(
    policies={"doubter": doubter, "truthful": truthful},
    title="A round of Dudo: {mine}d{faces} against {theirs}d{faces}",
    measure="The first player's winnings",
)
def bidding(
    mine: Annotated[int, Param(1, 5, help="The first player's dice")] = 1,
    theirs: Annotated[int, Param(1, 5, help="The second player's dice")] = 1,
    faces: Faces = 6,
) -> int:
    """Roll under a cup, and bid higher in turn until one player doubts. Whoever was wrong pays the other 1."""
    cup = pool(mine, f"d{faces}", seen_by=0)
    foe_cup = pool(theirs, f"d{faces}", seen_by=1)
    bids = [Bid(dice, face) for dice in range(1, mine + theirs + 1) for face in range(1, faces + 1)]
    bid, bidder = choose("Open the bidding", bids), 0
    while True:
        reply = choose("Raise or doubt", [higher for higher in bids if higher > bid] + ["dudo"], by=1 - bidder)
        if reply == "dudo":
            break
        bid, bidder = reply, 1 - bidder
    show(cup, foe_cup)
    found = sum(die == bid.face or die == faces for die in cup + foe_cup)
    say(f"The bid was for {bid.dice}, and the cups hold {found}.")
    winner = bidder if found >= bid.dice else 1 - bidder
    return 1 if winner == 0 else -1


@rule(policies={"doubter": doubter}, title="Dudo: first to {wins} rounds", measure="The first player wins")
def match(wins: Annotated[int, Param(1, 10, help="The rounds that win the match")] = 2, faces: Faces = 6) -> bool:
    """Play rounds with one die each. Whoever loses a round opens the next."""
    won = lost = opener = 0
    while won < wins and lost < wins:
        say(f"A new round, at {won} to {lost}.")
        opener_wins = bidding.by(opener)(faces=faces) > 0
        loser = 1 - opener if opener_wins else opener
        if loser == 1:
            won += 1
        else:
            lost += 1
        opener = loser
    return won == wins
