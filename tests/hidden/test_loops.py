"""Loops in rules with secrets: between rounds, where they work, and inside a round, where most are refused."""

from fractions import Fraction

import pytest
from secret_oracle import Game, sequence_form_value
from secret_rules import kuhn

from pipwise import PipwiseError, choose, reveal, roll, rule, score, show, simulate, solve


@rule
def hand():
    won = kuhn()
    show(won)
    return won


@rule
def ruin(chips=2, opener=0):
    while 0 < chips < 4:
        chips += hand.by(opener)() * (1 - 2 * opener)
        opener = 1 - opener
    return chips > 0


@rule
def one_hand(chips, opener, worths):
    chips += hand.by(opener)() * (1 - 2 * opener)
    return worths.get((chips, 1 - opener), chips > 0)


def test_each_value_of_a_loop_is_what_one_round_makes_of_the_others():
    """Every play ends, so only the true values have this property."""
    starts = [(chips, opener) for chips in (1, 2, 3) for opener in (0, 1)]
    results = {start: solve(ruin, dict(zip(("chips", "opener"), start, strict=True))) for start in starts}
    worths = {start: result.score for start, result in results.items()}
    for (chips, opener), result in results.items():
        game = Game(one_hand, {"chips": chips, "opener": opener, "worths": worths})
        assert sequence_form_value(game) == pytest.approx(result.score, abs=1e-7)
        assert result.error < 1e-9


def test_a_loose_bound_on_a_loop_holds(monkeypatch):
    true = solve(ruin).score
    monkeypatch.setattr("pipwise.solvers.rounds.equilibria._SMALL", 0)
    loose = solve(ruin, tolerance=0.01)
    assert 1e-9 < abs(loose.score - true) <= loose.error <= 0.01


@rule
def until_tired():
    while True:
        score(kuhn())
        if roll("d6") == 1:
            return 0


@rule
def ten_hands():
    return sum(hand() for _ in range(10))


@rule
def endless_count():
    total = 0
    while True:
        total += hand()
        if roll("d100") > 1:
            return total


@rule
def until_content():
    while True:
        won = hand()
        if choose("Keep it", [True, False]):
            return won


@pytest.mark.parametrize(
    ("game", "value"),
    [(until_tired, Fraction(-6, 18)), (ten_hands, Fraction(-10, 18)), (until_content, 1)],
    ids=lambda each: getattr(each, "__name__", ""),
)
def test_hands_that_are_over_add_up(game, value):
    """A hand is worth -1/18. One who may always ask for another gets the 1 that a fold gives."""
    assert solve(game, exact=True).score == value
    assert (result := solve(game)).score == pytest.approx(value, abs=result.error)


def test_an_endless_rule_is_cut_off_and_played_on(monkeypatch):
    monkeypatch.setattr("pipwise.explore.cuts._PYTHON_PATIENCE", 0)
    result = solve(endless_count)
    assert result.score == pytest.approx(-100 / 99 / 18, abs=1e-9)
    cursor = result.strategy.cursor()
    for picks in [(0,), (0,), (1,), (0,), (0,)] * 9 + [(0,), (0,), (0,), (1,)]:
        cursor.step(picks)
    assert [each.chance for each in cursor.advice(0)] == [1, 0], "with the lowest card, it folds to a bet"


@rule
def roll_off():
    card = roll("d2", seen_by=0)
    while (mine := roll("d6")) == (theirs := roll("d6")):
        score(1)
    choose("Claim", [1, 2])
    return choose("Guess", [1, 2], by=1) != card or mine > theirs


def test_open_dice_may_be_rolled_again_while_a_secret_is_open():
    value = Fraction(3, 4) + Fraction(1, 5)
    assert solve(roll_off, exact=True).score == value
    low, high = simulate(roll_off, n=2000, seed=1).interval
    assert low < value < high
    assert sum(each.visits for each in solve(roll_off).strategy if each.prompt == "Guess") == pytest.approx(1)


@rule
def listening():
    door = roll([0, 1], seen_by=[])
    while (pick := choose("Do", ["listen", 0, 1])) == "listen":
        if roll("d10") == 1:
            return False
        roll({door: 17, 1 - door: 3})
    return pick == door


def test_one_side_may_go_on_gathering_evidence(monkeypatch):
    """Listening once is right 85 times in 100, and leaves too little to gain for the risk of more."""
    monkeypatch.setattr("pipwise.explore.cuts._PYTHON_PATIENCE", 0)
    assert solve(listening, exact=True).score == Fraction(9, 10) * Fraction(85, 100)


@rule
def waiting():
    card = roll("d2", seen_by=0)
    while choose("Go", ["wait", "stop"]) == "wait":
        if roll("d6") == 1:
            break
    return choose("Guess", [1, 2], by=1) != card


@rule
def counting():
    card, waits = roll("d2", seen_by=0), 0
    while choose("Go", ["wait", "stop"]) == "wait":
        waits += 1
    return choose("Guess", [1, 2], by=1) != card and waits < 5


@rule
def rerolling():
    while (card := roll("d3", seen_by=0)) == 1:
        pass
    choose("Claim", [2, 3])
    return choose("Guess", [2, 3], by=1) != card


@rule
def face_down():
    while (card := roll("d3", seen_by=[])) == 1:
        pass
    return choose("Guess", [2, 3]) == card


@pytest.mark.parametrize("game", [waiting, counting, rerolling, face_down], ids=lambda each: each.__name__)
def test_a_loop_that_cannot_be_cut_is_refused_at_its_line(game):
    with pytest.raises(PipwiseError, match="go round this loop without end while something") as raised:
        solve(game)
    assert str(raised.value).splitlines()[1].strip().startswith("while ")


@rule
def for_ever():
    while True:
        hand()


def test_rounds_that_never_end_are_refused():
    with pytest.raises(PipwiseError, match="a loop that never ends"):
        solve(for_ever)


@rule
def both_pick(is_hidden, size):
    """The same game either way."""
    if not is_hidden:
        return reveal("Pick", range(size), range(size))
    mine = choose("Pick", range(size), seen_by=[])
    theirs = choose("Pick", range(size), by=1)
    show(mine)
    return mine, theirs


@rule
def stand_off(is_hidden):
    while both_pick(is_hidden, 2) != (0, 0):
        pass
    return -1


@rule
def redeal(is_hidden):
    while True:
        card = roll("d3", seen_by=0 if is_hidden else None)
        if choose("Deal", ["play", "redeal"]) == "play":
            return -2 if choose("Guess", [1, 2, 3], by=1) == card else -1


@pytest.mark.parametrize("is_hidden", [False, True])
@pytest.mark.parametrize("game", [stand_off, redeal], ids=lambda each: each.__name__)
def test_a_side_that_does_better_by_never_ending_is_refused_either_way(game, is_hidden):
    with pytest.raises(PipwiseError, match="does better by stalling"):
        solve(game, {"is_hidden": is_hidden})


ROOMS = (
    [(None, 3), (2, 1), (2, 2), (0, 1)],
    [(0, 0), (None, 2), (2, 0), (None, -3)],
    [(2, 2), (0, -1), (None, -2), (1, 1), (0, 0), (2, 0), (None, -3), (1, 0), (None, 0)],
)
"""For each pair of picks, the next room and the score."""


@rule(minimize=True)
def rooms(is_hidden):
    room = 0
    while room is not None and roll({True: 999, False: 1}):
        mine, theirs = both_pick(is_hidden, size := 2 + (room == 2))
        room, gain = ROOMS[room][mine * size + theirs]
        score(gain)
    return 0


def test_a_loop_that_leads_newtons_method_astray_agrees_with_its_open_twin():
    result = solve(rooms, {"is_hidden": True})
    assert result.error < 1e-8
    assert result.score == pytest.approx(solve(rooms, {"is_hidden": False}).score, abs=2e-8)
