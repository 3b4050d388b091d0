"""Rules that try every way to give a secret away, and a game with one of them as its action."""

import re

from pipwise import Sheet, action, choose, draw, pool, reveal, roll, rule, say, score, show

CARDS = re.compile("raven|otter|amber|jade")


class Spy:
    def __init__(self, master):
        self.master = master

    def __str__(self):
        return "a spy"


@rule
def gossip(fails: bool = False):
    """Side 0 sees the same in every play in which it and the policy `first` pick the same."""
    say("The deal.")
    theirs = roll(["ace", "king", "queen"], seen_by=1)
    print("printed", theirs)
    say(f"They hold {theirs}.")
    say("They frown.")
    score(len(theirs))
    score(100)
    for _ in range(len(theirs) - 3):
        roll("d6", seen_by=[])
        say("One more.")
    show(theirs, to=1)
    choose(f"Play the {theirs}?", ["bet", theirs], by=1)
    pool(1, {7: len(theirs)}) if theirs == "ace" else draw(1, [7] * len(theirs))
    show(Spy(theirs))
    answer = choose("Answer", ["fold", "call"])
    say(f"You {answer}.")
    score(-len(theirs))
    if theirs == "king":
        reveal("Again", ["yes", "no"], ["go"])
    else:
        choose("Again", ["yes", "no"])
        choose("Again", ["go"], by=1)
    return 1 // (not fails)


@rule
def hands():
    mine = roll(["raven", "otter"], seen_by=0)
    theirs = roll(["amber", "jade"], seen_by=1)
    say(f"{mine} against {theirs}")
    choose("Open", ["check", "bet"])
    choose("Answer", ["fold", "call"], by=1)
    return 1


@rule
def parting():
    mine = roll(["raven", "otter"], seen_by=0)
    choose("Open", ["check", "bet"])
    show("amber", to=0)
    choose("Answer", ["fold", "call"], by=1)
    show(mine, to=1)
    return 1


class Talker(Sheet):
    wins: int = 0

    @action
    def chat(self) -> None:
        self.wins += gossip()
        say("That is all.")

    @action
    def deal(self) -> None:
        self.wins += hands()

    @action
    def part(self) -> None:
        self.wins += parting()

    @action
    def guess(self) -> None:
        self.wins += guessed(self.hide())

    def hide(self) -> int:
        return roll([0, 1], seen_by=[])


@rule
def guessed(coin: int):
    return choose("Guess", [0, 1]) == coin


def seeds(played, kinds):
    """One seed for each of so many kinds of play, as `played` tells them apart."""
    found = {played(seed): seed for seed in range(20)}
    assert len(found) == kinds
    return list(found.values())
