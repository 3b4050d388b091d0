"""What each side is told of a play with secrets, and which policies are refused."""

import pickle
from collections import defaultdict
from itertools import product

import pytest
from leaky import gossip

from pipwise import PipwiseError, choose, draw, play, pool, reveal, roll, rule, say, score, show, simulate, sweep
from pipwise.api.plays import terms_of
from pipwise.api.question import pose
from pipwise.plays import onlookers
from pipwise.plays.match import Match
from pipwise.plays.players import people
from pipwise.plays.veils import HELD_BACK

FIRST = ["first", "first"]


@pytest.fixture(params=["machine", "reruns"])
def worlds(request, monkeypatch):
    """Both ways to follow the possible plays must tell the same."""
    if request.param == "reruns":
        from pipwise.plays.reruns import Reruns

        monkeypatch.setattr("pipwise.api.plays._narrator", Reruns)


def told(played, side):
    return [step.text for step in played.view(side)]


def test_plays_that_differ_in_a_secret_look_the_same(worlds):
    plays = [play(gossip, dice=[card], seed=1, policy=FIRST) for card in ("ace", "king", "queen")]
    assert plays[0].view(0) == plays[1].view(0) == plays[2].view(0)
    assert told(plays[0], 0) == [
        *("The deal.", "They frown.", "score +100", "bet", "result -> 7", "shown -> a spy"),
        *("Answer -> fold", "You fold.", "Again -> yes", "Again -> go"),
    ]
    assert {"They hold king.", "One more.", "score +4", "shown -> king"} <= set(told(plays[1], 1))
    assert [step.seen_by for step in plays[1].steps if step.kind == "roll"] == [(1,), ()]
    assert pickle.loads(pickle.dumps(plays[0])).view(0) == plays[0].view(0)


@rule
def duel():
    mine = roll([1, 2, 3], seen_by=0)
    (theirs,) = draw(1, [card for card in (1, 2, 3) if card != mine], seen_by=1)
    show(theirs, to=1)
    say(f"higher: {mine > theirs}")
    own, other = reveal("Plan", ["wait", mine], ["wait", theirs])
    say(f"sum: {mine + theirs}")
    return own == other


@rule
def swapped_duel():
    return duel.by(1)()


@pytest.mark.parametrize("swapped", [0, 1])
def test_a_line_is_told_exactly_if_it_is_certain(worlds, swapped):
    """The deals that fit what a side has seen are listed by hand."""
    deals = [(mine, theirs) for mine, theirs in product((1, 2, 3), repeat=2) if mine != theirs]
    for (mine, theirs), bold in product(deals, (False, True)):
        plans = [mine, theirs] if bold else ["wait", "wait"]
        played = play(swapped_duel if swapped else duel, dice=[mine, [theirs]], choices=plans)
        for seat in (0, 1):
            fitting = [deal for deal in deals if deal[seat] == (mine, theirs)[seat]]
            certain = [f"higher: {mine > theirs}"] * (len({a > b for a, b in fitting}) == 1)
            lines = [step.text for step in played.view(seat ^ swapped) if step.kind == "say"]
            assert lines == certain + [f"sum: {mine + theirs}"] * bold


def test_every_line_of_a_blind_mission_is_told(worlds):
    for seed in range(3):
        played = play("iron.blind_mission", {"level": 2}, seed=seed, policy="random")
        assert told(played, 0) == [step.text for step in played.steps if step.kind != "draw"]


@rule
def rounds(count: int = 30, size: int = 1):
    for number in range(count):
        hand = pool(size, "d20", seen_by=1)
        while roll([True, False], seen_by=[]):
            say("again")
        say(f"round {number}")
        score(sum(hand))
        roll("d2")


def test_dead_secrets_and_hidden_loops_do_not_pile_up():
    lines = [step.text for step in play(rounds, seed=1).view(0) if step.kind == "say"]
    assert lines == [f"round {number}" for number in range(30)]


@pytest.mark.parametrize("size", [1, 9])
def test_too_many_possible_plays_hold_narration_back(worlds, monkeypatch, size):
    monkeypatch.setattr(onlookers, "MOST_WORK", 10)
    views = defaultdict(set)
    for seed in range(6):
        played = play(rounds, {"count": 2, "size": size}, seed=seed)
        rolls = [step.value for step in played.steps if step.text.startswith("d2 ")]
        assert told(played, 0) == [HELD_BACK, *(f"result -> {face}" for face in rolls)]
        views[tuple(rolls)].add(played.view(0))
    assert all(len(each) == 1 for each in views.values())


def test_a_rule_that_cannot_be_compiled_is_narrated_too():
    @rule
    def odd():
        secret = roll("d4", seen_by=[])
        say(f"it is {secret}")
        say(f"it is a number: {id(secret) > 0}")

    assert told(play(odd, seed=1), 0) == ["it is a number: True"]


def test_real_dice_are_asked_for_only_if_the_side_knows_them_and_sees_them():
    @rule
    def cups():
        theirs = roll("d3", seen_by=1)
        roll("d4", seen_by=[])
        say("Now you.")
        roll("d6", seen_by=0)
        roll(range(theirs + 1))
        roll("d8")

    match, asked = Match(terms_of(pose(cups, None, None, None), None, None), 1, people({0}, True), audience={0}), []
    while part := match.advance():
        asked.append((part.name, len(match.view(0))))
        match.give(None)
    assert asked == [("d6", 1), ("d8", 3)]


@rule
def wager(size: int = 1, odds: int = 2):
    mine, theirs = pool(size, seen_by=0), pool(size, seen_by=1)
    lucky = roll(range(odds), seen_by=[]) == odds // 2
    low = theirs[0]
    show(low)
    return choose("Bet", [0, 1]) * (sum(mine) - sum(theirs) + lucky)


def honest(prompt, options, mine, low, size):
    return int(sum(mine) > low * size)


def nosy(prompt, options, theirs):
    return int(sum(theirs) < 7)


def psychic(prompt, options, lucky):
    return int(lucky)


@pytest.mark.parametrize("size", [2, 40])
def test_a_policy_may_read_only_what_its_side_knows(size):
    assert simulate(wager, {"size": size}, policy=honest, n=10, seed=1, workers=1).n == 10
    for attempt in (play, simulate):
        with pytest.raises(PipwiseError, match="nosy reads theirs, which side 0 cannot know") as refusal:
            attempt(wager, {"size": size}, policy=nosy)
        assert "Bet" in refusal.value.place.text


def test_what_is_shown_may_be_read_and_a_rare_secret_may_not():
    assert play(wager, policy=nosy, seed=1).steps
    with pytest.raises(PipwiseError, match="reads lucky"):
        play(wager, {"odds": 500}, policy=psychic)


def test_a_policy_is_judged_only_where_it_leads():
    @rule
    def scout():
        pays = choose("Pay to look?", [True, False])
        card = roll([0, 1], seen_by=0 if pays else [])
        return choose("Guess", [0, 1]) == card

    def careful(prompt, options, card):
        return options[0] if card is None else card

    assert simulate(scout, policy=careful, n=20, workers=1).score == 1


def test_a_sampled_sweep_refuses_it_too():
    cells = sweep(wager, {"size": [1, 2]}, policy=nosy, n=50, seed=1, workers=1).cells
    assert ["cannot know" in (cell.problem or "") for cell in cells] == [False, True]
