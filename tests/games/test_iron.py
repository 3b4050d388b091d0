from fractions import Fraction
from functools import cache
from itertools import combinations, product

import pytest
from games.brute import D6, best, blend, mean, rolls, sure
from games.script import Script, replay

from pipwise import PipwiseError, draw, rule, show, solve
from pipwise.games import iron


def succeeds(dice):
    return 2 * sum(die % 2 == 0 for die in dice) >= len(dice)


def twin_check(size, medals, bite, then, pick, average):
    """Plays with the real faces, and tries every set of dice that may be rolled again."""

    def again(dice, parity, counts, medals):
        places = [at for at, die in enumerate(dice) if die % 2 == parity]
        kept = [
            tuple(die for at, die in enumerate(dice) if at not in chosen)
            for count in counts
            for chosen in combinations(places, min(count, len(places)))
        ]
        return pick(roll_into(each, len(dice) - len(each), medals) for each in kept)

    @cache
    def roll_into(kept, count, medals):
        return average(offer(tuple(sorted(kept + new)), medals) for new in rolls(count))

    @cache
    def offer(dice, medals):
        stop = then(succeeds(dice), medals)
        if succeeds(dice) or not medals:
            return stop
        return pick([stop, average(medal(tuple(sorted((*dice, die))), die, medals - 1) for die in D6)])

    def medal(dice, die, medals):
        if die == 6:
            return again(dice, 1, [1, 0], medals)
        return again(dice, 0, [1], medals) if die == 1 and bite else offer(dice, medals)

    @cache
    def first(dice):
        left = list(dice)
        while 1 in left and 6 in left:
            left.remove(1)
            left.remove(6)
        if 1 in left:
            return again(left, 0, [left.count(1)], medals)
        return again(left, 1, range(left.count(6), -1, -1), medals)

    return average(first(tuple(sorted(dice))) for dice in rolls(size))


def twin_mission(level, skills, objectives, attempts, feats, medal_ones_bite):
    @cache
    def value(done, tries, medals):
        if done == objectives or not tries:
            return done == objectives

        def then(success, left):
            return value(done + 1, attempts, left + (done + 1 in feats)) if success else value(done, tries - 1, left)

        return twin_check(level + skills, medals, medal_ones_bite, then, max, mean)

    return value(0, attempts, level)


@pytest.mark.parametrize(
    ("steps", "success"),
    [
        ([(2, 4, 5)], True),
        ([(2, 3, 4, 5)], True),
        ([(1, 2, 4), [2]], True),
        ([(1, 2, 4), [3]], False),
        ([(3, 5, 6), 1, [4]], True),
        ([(3, 5, 6), 1, [1]], False),
        ([(3, 5, 6), 0], False),
        ([(1, 4, 6)], True),
        ([(1, 2, 4), [6]], True),
        ([(1, 6)], True),
        ([(1, 1, 2), [4]], False),
        ([(1, 3)], False),
    ],
)
def test_worked_examples(steps, success):
    assert replay(iron.check, *steps, level=len(steps[0])) == (success, 0)


def test_a_medals_six_may_roll_a_die_that_was_rolled_again():
    assert replay(iron.check, (1, 2), [3], "spend", 6, 1, [2], level=2, medals=2) == (True, 1)


def test_a_medal_may_be_declined():
    assert replay(iron.check, [3], "keep", medals=2) == (False, 2)


def test_the_last_objective_may_give_a_medal_and_a_repeated_feat_gives_one():
    assert replay(iron.mission, [2], [4], objectives=2, feats=[2, 2, 9]) == (2, 2)


@pytest.mark.parametrize(("level", "percent"), [(1, 50), (2, 69.4), (3, 50), (4, 64), (5, 50)])
def test_odd_pools_are_a_coin_toss(level, percent):
    assert round(100 * solve(iron.check, {"level": level}).score, 1) == percent


@pytest.mark.parametrize(("level", "medals", "bite"), list(product([1, 2, 4], [1, 2], [False, True])))
def test_check_table(level, medals, bite):
    def pick(tables):
        return best(tables, lambda outcome: outcome[0])

    table = twin_check(level, medals, bite, lambda *outcome: sure(outcome), pick, blend)
    assert solve(iron.check, {"level": level, "medals": medals, "medal_ones_bite": bite}, exact=True).outcomes == table


@pytest.mark.parametrize(("attempts", "feats", "bite"), [(1, [1, 3], True), (3, [2], False), (2, [], True)])
def test_mission(attempts, feats, bite):
    params = {"level": 1, "skills": 1, "objectives": 3, "attempts": attempts, "feats": feats, "medal_ones_bite": bite}
    assert solve(iron.mission, params, exact=True).score == Fraction(twin_mission(**params))


def twin_blind_mission(level, skills, objectives, attempts, hidden, medal_ones_bite):
    """The player keeps a list of the layouts of Medals that fit what has been found."""

    @cache
    def value(done, tries, medals, layouts):
        if done == objectives or not tries:
            return done == objectives

        def then(success, left):
            if not success:
                return value(done, tries - 1, left, layouts)
            alike = [tuple(each for each in layouts if (done in each) == found) for found in (False, True)]
            return mean(value(done + 1, attempts, left + (done in each), alike[done in each]) for each in layouts)

        return twin_check(level + skills, medals, medal_ones_bite, then, max, mean)

    return value(0, attempts, level, tuple(combinations(range(objectives), hidden)))


@rule
def first_draft(level, skills, objectives, attempts, hidden, medal_ones_bite):
    places, medals = draw(hidden, range(objectives), seen_by=[]), level
    for objective in range(objectives):
        for _ in range(attempts):
            success, medals = iron.check(level, skills, medals, medal_ones_bite)
            if success:
                break
        else:
            return False
        show(objective in places)
        medals += objective in places
    return True


@pytest.mark.parametrize(
    "values", [(1, 0, 3, 2, 1, False), (1, 1, 3, 1, 2, True), (1, 0, 2, 3, 0, False), (2, 0, 2, 2, 2, True)]
)
def test_blind_mission(values):
    params = dict(zip(iron.blind_mission.parameters, values, strict=True))
    scores = [solve(each, params, exact=True).score for each in (iron.blind_mission, first_draft)]
    assert scores == [twin_blind_mission(*values)] * 2


def test_a_blind_mission_from_start_to_end():
    script = Script(["a Medal"], [3], "spend", 2, ["nothing"], [5], "keep", [3], "spend", 5)
    assert script.run(iron.blind_mission, objectives=2) == (1, 0)
    assert [at for at, sides in enumerate(script.seen_by) if sides == ()] == [0, 4]
    assert script.said == [
        "Objective 1 of 2, attempt 1 of 2.",
        "The roll is failing: 0 even, 1 odd. Medals: 1.",
        "Success: 1 even, 1 odd.",
        (("a Medal",), None),
        "The objective hid a Medal.",
        "Objective 2 of 2, attempt 1 of 2.",
        "The roll is failing: 0 even, 1 odd. Medals: 1.",
        "Failure: 0 even, 1 odd.",
        "Objective 2 of 2, attempt 2 of 2.",
        "The roll is failing: 0 even, 1 odd. Medals: 1.",
        "Failure: 0 even, 2 odd.",
        "The mission fails.",
    ]


def test_more_medals_than_hiding_places():
    with pytest.raises(PipwiseError, match=r"(?s)4 Medals are too many to hide.*set hidden to 3 or less"):
        solve(iron.blind_mission, {"hidden": 4})


def test_what_it_costs_not_to_know_the_places():
    """The figures on the game's page."""
    assert mean(twin_mission(1, 0, 3, 2, [feat], False) for feat in (1, 2, 3)) == twin_blind_mission(
        1, 0, 3, 2, 1, False
    )
    longer = {"level": 2, "objectives": 5}
    told = mean(solve(iron.mission, longer | {"feats": feats}).score for feats in combinations(range(1, 6), 2))
    assert f"{solve(iron.blind_mission, longer | {'hidden': 2}).score:.3%} {told:.3%}" == "74.539% 74.544%"
