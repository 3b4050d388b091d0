"""Games for several sides whose answers are known, and rules that must be refused."""

import inspect
from fractions import Fraction
from math import sqrt

import pytest
from seats_oracle import Game, by_induction, check, has_plain_answer, judge

from pipwise import PipwiseError, choose, reveal, roll, rule, say, score, solve

HALF, THIRD = Fraction(1, 2), Fraction(1, 3)


def solved(game, params=None, **settings):
    """The result, once the oracle has passed it."""
    result = solve(game, params, **settings)
    check(Game(game, params, settings.get("policy")), result)
    return result


def first_mixes(result):
    cursor = result.strategy.cursor()
    return [[each.chance for each in cursor.advice(side)] for side in range(len(result.scores))]


def says(result, words):
    return any(words in note for note in result.notes)


# Turns


@rule
def turn(banked, goal):
    total = 0
    while (die := roll("d6")) != 1:
        total += die
        if banked + total >= goal or choose("Go on?", ["roll", "hold"]) == "hold":
            return total
    return 0


@rule(sides="players")
def pig(players=3, goal=20):
    banked, side = [0] * players, 0
    while True:
        say((banked, side))
        banked[side] += turn.by(side)(banked[side], goal)
        if banked[side] >= goal:
            return [seat == side for seat in range(players)]
        side = (side + 1) % players


@rule(sides=3)
def truel():
    aim, alive, side = [THIRD, 2 * THIRD, Fraction(1)], [True] * 3, 0
    while sum(alive) > 1:
        say((alive, side))
        if alive[side]:
            targets = [seat for seat in range(3) if alive[seat] and seat != side] + ["air"] * (side == 0)
            target = choose("Shoot at", targets, by=side)
            if target != "air" and roll({True: aim[side], False: 1 - aim[side]}):
                alive[target] = False
        side = (side + 1) % 3
    return alive


@pytest.mark.parametrize(
    ("params", "scores"),
    [
        ({"players": 2, "goal": 10}, [0.709424322598, 0.290575677402]),
        ({"goal": 10}, [0.633970461693, 0.259670257265, 0.106359281043]),
        ({}, [0.496378401396, 0.310008580887, 0.193613017717]),
    ],
)
def test_pig(params, scores):
    result = solve(pig, params)
    assert result.scores == pytest.approx(scores, abs=1e-11)
    assert result.gain < 1e-9


def test_pig_in_fractions():
    assert solved(pig, {"goal": 4}, exact=True).exact


@pytest.mark.parametrize("path", ["python", "native", "heap"])
def test_the_truel(path, on_path):
    on_path(path)
    assert solved(truel, exact=True).scores == (Fraction(25, 63), Fraction(8, 21), Fraction(2, 9))
    assert solved(truel).scores == pytest.approx([25 / 63, 8 / 21, 2 / 9], abs=1e-12)


@rule
def give():
    score(1)
    score(choose("Give", [10, 20], by=1), to=1)
    score(choose("Give", [100, 200]), to=2)
    score(choose("Take", [-1000, -2000], by=2), to=2)


@rule
def pass_on():
    give.by(3)()


@rule(sides=5)
def round_the_table():
    pass_on.by(4)()


def test_turns_add_up_round_the_table():
    """The oracle shares the turning of sides with the solver, so it is worked out here: 4 and 3 make seat 2."""
    assert solved(round_the_table, exact=True).scores == (0, 0, 1, 20, 150 - 1000)


@rule(sides=3)
def crown():
    if choose("Risk it?", ["settle", "risk"]) == "settle":
        return [0.4, 0.3, 0]
    return choose("Crown", {"first": [1, 0, 0], "second": [0, 1, 0], "nobody": [0, 0, -1]}, by=2)


def test_a_kingmaker_picks_evenly_among_its_best():
    result = solved(crown, exact=True)
    assert result.scores == (HALF, HALF, 0)
    assert says(result, 'Side 2 is a kingmaker at "Crown"')


def test_the_oracle_sees_what_a_side_would_gain():
    """Side 0 settles for 0.4 where side 2 picks by lot, but a kingmaker that never hurts itself would give it 0.5."""
    assert by_induction(Game(crown, policies={2: "random"})) == (Fraction(2, 5), Fraction(3, 10), 0)
    verdict = judge(Game(crown, policies={2: "first"}), solve(crown, policy={2: "random"}).strategy.cursor())
    assert verdict.gain == Fraction(3, 5)


# Reveals


@rule(sides=2)
def two_by_two(table):
    row, column = reveal("Pick", [0, 1], [0, 1])
    return table[row][column]


def test_the_prisoners_dilemma():
    result = solved(two_by_two, {"table": (((-1, -1), (-3, 0)), ((0, -3), (-2, -2)))}, exact=True)
    assert (result.scores, first_mixes(result), result.notes) == ((-2, -2), [[0, 1], [0, 1]], [])


def test_the_battle_of_the_sexes():
    result = solved(two_by_two, {"table": (((2, 1), (0, 0)), ((0, 0), (1, 2)))}, exact=True)
    assert result.scores in [(2, 1), (1, 2), (2 * THIRD, 2 * THIRD)]
    assert says(result, "other equilibria")


def test_drivers_who_are_alike_play_chicken_alike():
    result = solved(two_by_two, {"table": (((0, 0), (-1, 1)), ((1, -1), (-10, -10)))}, exact=True)
    assert first_mixes(result) == [[Fraction(9, 10), Fraction(1, 10)]] * 2
    assert says(result, "other equilibria")


@rule(sides=3)
def pennies():
    """Two would match the next side, and the last would differ from the first."""
    a, b, c = reveal("Penny", ["heads", "tails"], ["heads", "tails"], ["heads", "tails"])
    return [a == b, b == c, c != a]


def test_three_way_matching_pennies():
    result = solved(pennies, exact=True)
    assert (result.scores, first_mixes(result)) == ((HALF,) * 3, [[HALF, HALF]] * 3)
    assert not says(result, "kingmaker")


@rule(sides=3)
def irrational():
    """If a side were sure of its pick, the one before would do the opposite, and so round the table. All must mix."""
    a, b, c = reveal("Pick", [0, 1], [0, 1], [0, 1])
    return [own * (1 - 2 * after - after * before) + after for before, own, after in ((c, a, b), (a, b, c), (b, c, a))]


@pytest.mark.parametrize("exact", [False, True])
def test_the_only_equilibrium_is_irrational(exact):
    """Nobody cares when each picks 1 with the chance p for which 1 - 2p - p * p is 0."""
    result = solved(irrational, exact=exact)
    assert result.scores == pytest.approx([sqrt(2) - 1] * 3, abs=1e-11)
    assert not result.exact
    assert says(result, "no exact fraction") == exact


@rule(sides="players")
def nearly_tied(players, table):
    picks = reveal("Pick", *[range(len(table))] * players)
    for pick in picks:
        table = table[pick]
    return table


def test_a_reveal_whose_worths_all_but_tie():
    """Two of side 1's worths differ by a billionth, as after a long fight between sides that are alike."""
    rows = [
        (0.3005097749, 0.0992277774, 0.4020781429), (0.3234553460, 0.0579536004, 0.4304002199),
        (0.3319565194, 0.1302163054, 0.3304569390), (0.4304002199, 0.0579536004, 0.3234553460),
        (0.3000832275, 0.1220324954, 0.3718151564), (0.3304569390, 0.1302163054, 0.3319565194),
        (0.3718151571, 0.1220324945, 0.3000832277), (0.4020781434, 0.0992277765, 0.3005097752),
    ]  # fmt: skip
    table = ((rows[0:2], rows[2:4]), (rows[4:6], rows[6:8]))
    assert solved(nearly_tied, {"players": 3, "table": table}).gain < 1e-9


@rule(sides=2)
def rematch():
    while True:
        say("again")
        row, column = reveal("Pick", [0, 1], [0, 1])
        score(row == column)
        score(2 * (row > column) + (row < column), to=1)
        if roll("d3") == 1:
            return


def test_a_loop_through_a_reveal_in_fractions():
    """Three rounds on average. In each, side 1 picks evenly, and side 0 picks 1 a third of the time."""
    assert solved(rematch, exact=True).scores == (3 * HALF, 2)


# Loops


@rule(sides=3)
def ring(fizzle):
    """Each would rather that the next side stopped than stop itself, and least of all that the one before did."""
    side = 0
    while True:
        say(side)
        if choose("Stop?", ["stop", "pass"], by=side) == "stop":
            return [(1, 0, 3)[(seat - side) % 3] for seat in range(3)]
        if roll({True: 1, False: fizzle - 1}):
            return [0, 0, 0]
        side = (side + 1) % 3


@pytest.mark.parametrize("path", ["python", "native"])
def test_a_loop_in_which_all_must_mix(path, on_path):
    """Passing is worth 1 when each stops with the chance p for which 0.9 * (3p + 0.81 * (1 - p) ** 2) is 1."""
    on_path(path)
    assert not has_plain_answer(Game(ring, {"fizzle": 10}))
    result = solved(ring, {"fizzle": 10})
    stop, _ = (each.chance for each in result.strategy.cursor().advice(0))
    assert 0.9 * (3 * stop + 0.81 * (1 - stop) ** 2) == pytest.approx(1, abs=1e-9)
    assert result.score == pytest.approx(1, abs=1e-9)
    assert not says(result, "kingmaker")


@rule(sides=3)
def long_ring():
    place = 0
    while True:
        say(place)
        if choose("Stop?", ["stop", "pass"], by=place % 3) == "stop":
            return [(1, 0, 3)[(seat - place) % 3] for seat in range(3)]
        if roll({True: 1, False: 9 + place}):
            return [0, 0, 0]
        place = (place + 1) % 15


def test_a_loop_in_which_many_picks_keep_changing():
    assert solved(long_ring).gain < 1e-9


@rule(sides=3)
def stand_off():
    side = 0
    while choose("Give way?", ["wait", "give way"], by=side) == "wait":
        side = (side + 1) % 3
    return [seat != side for seat in range(3)]


@rule(sides=3)
def treadmill():
    while True:
        choose("Step", ["left", "right"], by=2)


@rule(sides="players")
def pump(players):
    while choose("Again?", ["again", "stop"], by=players - 1) == "again":
        score(1, to=players - 1)


@rule(sides=3)
def pump_at_a_reveal():
    while reveal("Again?", ["wait"], ["again", "stop"], ["again", "stop"]) != ("wait", "stop", "stop"):
        score(1, to=2)


@pytest.mark.parametrize("path", ["python", "native"])
@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    ("game", "params", "words"),
    [
        (stand_off, {}, "stalling in this loop"),
        (treadmill, {}, "never ends"),
        (pump, {"players": 1}, "gain score each time"),
        (pump, {"players": 3}, "gain score each time"),
        (pump_at_a_reveal, {}, "gain score each time"),
    ],
)
def test_a_loop_without_an_answer_is_refused(game, params, words, exact, path, on_path):
    on_path(path)
    with pytest.raises(PipwiseError, match=words) as caught:
        solve(game, params, exact=exact)
    assert any(line.strip() in str(caught.value) for line in inspect.getsourcelines(game.function)[0][2:])


@rule(sides=2)
def dawdle():
    while choose("Leave?", ["wait", "left", "right"], by=1) == "wait":
        say("waiting")
        score(1)
    return [0, 1]


def test_a_side_that_could_wait_for_nothing_ends_the_loop():
    """It is a kingmaker, so it waits a third of the time."""
    assert solved(dawdle, exact=True).scores == (HALF, 1)


# Mistakes


@rule(sides=3)
def mistaken(mistake):
    roll("d2")
    if mistake == "choose":
        choose("Pick", [1, 2], by=3)
    elif mistake == "score":
        score(1, to=-1)
    elif mistake == "by":
        give.by(3)()
    elif mistake == "reveal":
        reveal("Pick", [1, 2], [1, 2])
    return [1, 2]


@rule
def opposed(mistake):
    roll("d2")
    if mistake == "score":
        score(1, to=1)
    reveal("Pick", [1], [2], [3])


@pytest.mark.parametrize("path", ["python", "native", "heap"])
@pytest.mark.parametrize(
    ("game", "mistake", "words", "line"),
    [
        (mistaken, "choose", "there is no side 3", 'choose("Pick", [1, 2], by=3)'),
        (mistaken, "score", "there is no side -1", "score(1, to=-1)"),
        (mistaken, "by", "there is no side 3", "give.by(3)()"),
        (mistaken, "reveal", "2 lists of options, and the number of sides is 3", 'reveal("Pick", [1, 2], [1, 2])'),
        (mistaken, "return", "each of its 3 sides needs a number", "@rule(sides=3)"),
        (opposed, "score", "share one score", "score(1, to=1)"),
        (opposed, "reveal", "3 lists of options, and the number of sides is 2", 'reveal("Pick", [1], [2], [3])'),
    ],
)
def test_a_mistake_is_shown_with_its_line(game, mistake, words, line, path, on_path):
    on_path(path)
    with pytest.raises(PipwiseError, match=words) as caught:
        solve(game, {"mistake": mistake})
    assert str(caught.value).splitlines()[1].strip() == line


def test_nine_sides_are_too_many(tmp_path):
    (path := tmp_path / "crowd.py").write_text("from pipwise import rule\n\n@rule(sides=9)\ndef crowd():\n    pass\n")
    with pytest.raises(PipwiseError, match=r"crowd.py:3: a rule can have 1 to 8 sides, but sides= gives 9"):
        solve(str(path))
    with pytest.raises(PipwiseError, match="1 to 8 sides, but players gives 9"):
        solve(pig, {"players": 9})


@rule(sides=3)
def lowest_alone():
    picks = reveal("Number", [1, 2, 3], [1, 2, 3], [1])
    return [pick == min((each for each in picks if picks.count(each) == 1), default=0) for pick in picks]


def test_a_side_that_cannot_win_against_the_others_picks_evenly():
    """Against 1 and 2 every number loses, and only a second 1 lets the 2 win."""
    result = solved(lowest_alone, exact=True)
    assert sorted(result.scores) == [0, THIRD, 2 * THIRD]
    assert "is a kingmaker" in result.notes[0]
