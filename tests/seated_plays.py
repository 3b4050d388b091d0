"""Small rules for three sides, whose figures can be worked out by hand."""

from fractions import Fraction

from pipwise import choose, reveal, roll, rule, score, show


@rule
def stint():
    score(roll("d4"))
    if choose("Then", ["keep", "gamble"]) == "gamble":
        score(roll("d6") - 2)
        score(1, to=1)


@rule(sides="players", policies={"timid": lambda prompt, options: "keep"})
def harvest(players: int = 3):
    """A gamble gains 1.5 on average, and gives 1 to the next side."""
    for side in range(players):
        stint.by(side)()


@rule
def bids():
    return reveal("Bid", {"raven": 1, "otter": 2}, {"amber": 10, "jade": 20}, {"fern": 100, "moss": 200})


@rule(sides=3)
def market(first: int = 1):
    """Each side scores its own bid, and the options go round the table from `first`."""
    picks = bids.by(first)()
    return [picks[(side - first) % 3] for side in range(3)]


@rule(sides=3)
def whisper():
    choose("Ready", ["yes", "no"])
    show("otter", to=[1, 2])
    reveal("Go", ["now", "later"], ["now", "later"], ["wait"])
    show("raven", to=0)
    return [0, 0, 0]


@rule(sides=3)
def truel():
    aim, alive, side = [Fraction(1, 3), Fraction(2, 3), Fraction(1)], [True] * 3, 0
    while sum(alive) > 1:
        if alive[side]:
            targets = [seat for seat in range(3) if alive[seat] and seat != side] + ["air"] * (side == 0)
            target = choose("Shoot at", targets, by=side)
            if target != "air" and roll({True: aim[side], False: 1 - aim[side]}):
                alive[target] = False
        side = (side + 1) % 3
    return alive
