"""Skill and luck, against a brute force that knows nothing of Pipwise, and against closed forms."""

import json
from fractions import Fraction
from functools import cache
from math import sqrt

import pytest
from pytest import approx

from pipwise import choose, reveal, roll, rule, score
from pipwise.reviews.review import review, review_data
from pipwise.workbench.jobs import review as page

LEVELS = [1, 0.5, 0.25, 0.1, 0]


def skills(game, params=None, **more):
    return {each.numbers.get("side"): each for each in review(game, params, only="skill", **more).findings}


def ladder(finding):
    return [each["score"] for each in finding.numbers["ladder"]]


def costs(finding):
    return {each["prompt"]: each["cost"] for each in finding.numbers["choices"]}


def tug(rounds=2):
    lead = 0
    for _ in range(rounds):
        die = roll(f"d{choose('Die', [2, 4, 6])}")
        pull = -2 if die == 5 else die
        if choose("Block", [False, True], by=1):
            pull = 2 * pull if roll("d3") == 1 else 0
        lead += pull if choose("Keep", [True, False]) else -1
    return lead


def brute(slips, worth=lambda lead: lead, sign=1, fixed=()):
    """The mean and the variance of tug's score. `slips` gives the chance of a random pick at each prompt."""

    def mixed(pairs):
        return tuple(sum(Fraction(each[at]) for each in pairs) / len(pairs) for at in (0, 1))

    def picked(prompt, options):
        if prompt in fixed:
            return options[0]
        best = max(options, key=lambda each: each[0] * sign * (-1 if prompt == "Block" else 1))
        slip = Fraction(str(slips.get(prompt, 0)))
        return tuple(slip * any_ + (1 - slip) * own for any_, own in zip(mixed(options), best, strict=True))

    @cache
    def start(left, lead):
        if not left:
            return worth(lead), worth(lead) ** 2

        def keep(pull):
            return picked("Keep", [start(left - 1, lead + pull), start(left - 1, lead - 1)])

        def block(pull):
            return picked("Block", [keep(pull), mixed([keep(2 * pull), keep(0), keep(0)])])

        dice = [mixed([block(-2 if die == 5 else die) for die in range(1, size + 1)]) for size in (2, 4, 6)]
        return picked("Die", dice)

    mean, square = start(2, 0)
    return float(mean), float(square - mean**2)


def first_die(prompt, options):
    return options[0] if prompt == "Die" else None


@pytest.mark.parametrize(
    ("game", "asked", "told", "wants"),
    [
        (rule(tug), {}, {}, ["high", "low"]),
        (rule(minimize=True)(tug), {}, {"sign": -1}, ["low", "high"]),
        (rule(tug), {"goal": "outcome >= 3"}, {"worth": lambda lead: int(lead >= 3)}, ["high", "low"]),
        (rule(tug), {"policy": first_die}, {"fixed": ["Die"]}, ["high", "low"]),
    ],
    ids=["plain", "minimize", "goal", "policy"],
)
def test_the_ladder_and_the_choices_match_a_brute_force(game, asked, told, wants):
    found, (best, variance) = skills(game, **asked), brute({}, **told)
    for side, prompts in enumerate([["Die", "Keep"], ["Block"]]):
        scores = [brute(dict.fromkeys(prompts, slips), **told)[0] for slips in LEVELS]
        numbers, free = found[side].numbers, [each for each in prompts if each not in told.get("fixed", ())]
        assert ladder(found[side]) == approx(scores) and [each["slips"] for each in numbers["ladder"]] == LEVELS
        assert costs(found[side]) == approx({each: abs(brute({each: 1}, **told)[0] - best) for each in free})
        assert list(costs(found[side]).values()) == sorted(costs(found[side]).values(), reverse=True)
        assert (numbers["gain"], numbers["wants"]) == (approx(abs(best - scores[0])), wants[side])
        assert ("wants to keep down" in found[side].message.split(", which")[0]) == (wants[side] == "low")
    assert found[0].numbers["luck"] == approx(sqrt(variance))


def test_a_side_that_a_policy_plays_is_skipped():
    reviewed = review(rule(tug), only="skill", policy="1:first")
    (finding,) = reviewed.findings
    assert ladder(finding) == approx([brute({"Die": each, "Keep": each}, fixed=["Block"])[0] for each in LEVELS])
    assert [tuple(each) for each in reviewed.skipped] == [("skill", "side 1", "a policy makes its choices")]
    assert json.loads(json.dumps(review_data(reviewed)))["findings"][0]["ladder"] == finding.numbers["ladder"]


def test_slips_come_on_top_of_a_policy_that_slips():
    @rule
    def guess():
        return choose("Pick", [0, 8]) + roll("d2") * (roll("d2", seen_by=[]) > 2)

    assert ladder(skills(guess, policy="sloppy-50")[0]) == approx([8 - 4 * (0.5 + each / 2) for each in LEVELS])


def test_luck_counts_what_is_scored_on_the_way():
    @rule
    def walk():
        while True:
            score(roll(choose("Die", ["d4", "d6"])))
            if roll("d2") == 1:
                return

    # A geometric number of d6s, with mean 2 and variance 2.
    assert skills(walk)[0].numbers["luck"] == approx(sqrt(2 * 35 / 12 + 2 * 3.5**2))


def test_a_reveal():
    @rule
    def pennies():
        own, other = reveal("Show", [0, 1], [0, 1])
        return (own == other) * (1 + 3 * own)

    # Best play shows 1 a fifth of the time. A side that slips makes up for it, until it slips over 40% of the time.
    found = skills(pennies)
    assert ladder(found[0]) == approx([0.5, 0.75, 0.8, 0.8, 0.8]) and ladder(found[1]) == approx([2, 1, 0.8, 0.8, 0.8])
    assert found[0].numbers["luck"] == approx(sqrt(0.64 + 16 * 0.04 - 0.8**2))


def test_a_secret():
    @rule
    def shell():
        pea = roll([0, 0, 0, 1], seen_by=[])
        return choose("Lift", [0, 1]) == pea

    assert ladder(skills(shell)[0]) == approx([0.75 - each / 4 for each in LEVELS])


def test_each_of_several_sides_goes_by_its_own_score():
    @rule(sides=3)
    def cake():
        taken = choose("Take", [0, 2, 4], by=1)
        return [4 - taken, taken + roll("d2"), choose("Eat", [0, 1], by=2) * taken]

    found = skills(cake)
    assert set(found) == {1, 2} and {each.numbers["wants"] for each in found.values()} == {"high"}
    assert ladder(found[1]) == approx([5.5 - 2 * each for each in LEVELS])
    assert ladder(found[2]) == approx([4 - 2 * each for each in LEVELS])
    assert [(each.numbers["luck"], each.numbers["verdict"]) for each in found.values()] == [
        (approx(0.5), "mostly skill"),
        (0, "all skill"),
    ]


def test_random_play_that_never_ends_is_a_finding():
    @rule
    def maze():
        bonus = choose("Pack", [0, 1])
        if choose("Door", ["out", "in"]) == "in":
            while True:
                roll("d2")
        return bonus

    reviewed = review(maze, only="skill")
    (finding,) = reviewed.findings
    assert ladder(finding) == [None] * 4 + [1] and costs(finding) == {"Pack": approx(0.5), "Door": None}
    assert "just to finish" in finding.message and '"Door"' in finding.message and not reviewed.skipped
    assert str(reviewed).count("might never end") >= 5


def test_with_no_choice_it_is_all_luck():
    (finding,) = skills("2d6").values()
    assert finding.message.startswith("It is all luck") and (ladder(finding), costs(finding)) == ([approx(7)], {})
    assert finding.numbers["luck"] == approx(sqrt(35 / 6))
    assert skills("3")[None].numbers["verdict"] == "neither"


def test_luck_is_sampled_where_secrets_are_scored_on_the_way():
    @rule
    def shell():
        score(roll("d6"))
        score(choose("Lift", [0, 1]) == roll([0, 0, 0, 1], seen_by=[]))

    finding = skills(shell)[0]
    assert finding.numbers["luck"] == approx(sqrt(35 / 12 + 3 / 16), rel=0.1) and "sampled plays" in finding.message


def test_the_workbench_shows_the_ladder_and_the_choices_with_bars():
    @rule
    def bet():
        return choose("Stake", [-4, 2]) + choose("Side bet", [0, -2]) + roll([-1, 1])

    folded, (rungs, choices) = page._Evidence([2], False).tables(skills(bet)[0])
    assert folded is None and rungs.rows[0] == ["random play", "-2", "4"] and rungs.bars == approx(LEVELS)
    assert choices.rows == [["Stake", "3"], ["Side bet", "1"]] and choices.bars == approx([1, 1 / 3])
