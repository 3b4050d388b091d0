"""Small rules for three sides, whose figures can be worked out by hand."""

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
