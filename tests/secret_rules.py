"""Small rules with secrets, and their known values.

Kuhn (1950) gives the value of his poker, and Neller and Lanctot (2013) that of Dudo with one d6 each. The other values
are from a separate sequence-form solver.
"""

from fractions import Fraction

from pipwise import choose, draw, pool, roll, rule, show


@rule
def kuhn():
    (first,) = draw(1, list("JQK"), seen_by=0)
    (second,) = draw(1, [card for card in "JQK" if card != first], seen_by=1)
    acts = ""
    while acts not in ("pp", "bp", "bb", "pbp", "pbb"):
        acts += choose("Pass or bet", "pb", by=len(acts) % 2)
    if acts.endswith("bp"):
        return 1 if acts == "bp" else -1
    pot = 2 if "b" in acts else 1
    return pot if "JQK".index(first) > "JQK".index(second) else -pot


@rule
def doors(doors=3):
    """After a first pick, the host opens another door that has no prize behind it."""
    shut = list(range(doors))
    prize = roll(shut, seen_by=[])
    picked = choose("A door", shut)
    shut.remove(roll(sorted(set(shut) - {prize, picked})))
    return prize == choose("A door that is still shut", shut)


@rule
def bidding(mine=1, theirs=1, faces=6):
    """Dudo, with the bids numbered from 0. The number after the highest bid is the doubt."""
    dice = pool(mine, range(faces), seen_by=0) + pool(theirs, range(faces), seen_by=1)
    doubt = len(dice) * faces
    last, speaker = choose("Bid", range(doubt)), 1
    while (said := choose("Bid or doubt", range(last + 1, doubt + 1), by=speaker)) < doubt:
        last, speaker = said, 1 - speaker
    show(dice)
    fewer, face = divmod(last, faces)
    was_a_lie = len([die for die in dice if die in (face, faces - 1)]) <= fewer
    return (1 if was_a_lie else -1) * (-1 if speaker else 1)


@rule
def match(wins=2, faces=6):
    """The loser of each round opens the next."""
    needed, loser = [wins, wins], 0
    while all(needed):
        if bidding.by(loser)(faces=faces) == 1:
            loser = 1 - loser
        needed[1 - loser] -= 1
    return not needed[0]


SMALL = [
    (kuhn, {}, Fraction(-1, 18)),
    (doors, {}, Fraction(2, 3)),
    (doors, {"doors": 5}, Fraction(4, 15)),
    (bidding, {"faces": 3}, Fraction(1, 9)),
]
"""Rules with their parameters and values, which the oracle solves at once."""
LARGER = [
    (bidding, {"mine": 2, "faces": 3}, Fraction(7, 27)),
    (bidding, {}, Fraction(-7, 258)),
    (match, {"faces": 2}, Fraction(21, 32)),
    (match, {"wins": 3}, Fraction(3017336473601, 6096734148096)),
]
