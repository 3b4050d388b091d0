"""Reviews of rules whose sides each have a score, against figures found by hand or by listing every play."""

import json
from functools import cache
from itertools import product
from shlex import split
from typing import Annotated, NamedTuple

import pytest
from pytest import approx
from seated_plays import truel

from pipwise import Param, choose, reveal, roll, rule, score
from pipwise.cli import main
from pipwise.explore import equilibria
from pipwise.limits import past_limit
from pipwise.reviews import also_rans, courses, kingmakers
from pipwise.reviews.review import review, review_data
from pipwise.workbench.jobs import review as page


def found(reviewed, kind, **wanted):
    (one,) = [each for each in reviewed.findings if each.kind == kind and wanted.items() <= each.numbers.items()]
    return one


@rule(sides=3)
def crown(needs: Annotated[int, Param(2, 6, ruling=True)] = 5, rounds: int = 2):
    """Each round side 2 may win outright, or on a 1 gives a crown to a rival. Most crowns wins, and side 0 on a tie."""
    crowns = [0, 0]
    for _ in range(rounds):
        die = roll("d6")
        if die >= needs:
            return [False, False, True]
        if die == 1:
            crowns[choose("Crown whom?", [0, 1], by=2)] += 1
    return [crowns[0] >= crowns[1], crowns[0] < crowns[1], False]


@rule(sides="players")
def pig(players: int = 3, goal: int = 3):
    banked, side, total = [0] * players, 0, 0
    while banked[side] + total < goal:
        total = total + 1 if roll("d6") > 1 else 0
        if not total or (banked[side] + total < goal and choose("Go on?", ["roll", "hold"], by=side) == "hold"):
            banked[side] += total
            side, total = (side + 1) % players, 0
    return [seat == side for seat in range(players)]


def test_the_truel():
    reviewed = review(truel)
    assert reviewed.scores == approx([25 / 63, 24 / 63, 14 / 63]) and not reviewed.skipped
    assert "equilibri" not in str(reviewed)
    seats = found(reviewed, "seat-advantage")
    assert seats.problem and (seats.numbers["best"], seats.numbers["worst"]) == ([0], [2])
    assert (seats.numbers["gap"], seats.numbers["fair_share"]) == approx((11 / 63, 1 / 3))
    assert found(reviewed, "kingmaker").numbers["plays"]["chance"] == 0
    # Side 2 shoots only if side 1 missed. It then survives 2/3 by killing side 1, and 1/3 by killing side 0.
    assert found(reviewed, "never-best", side=2).numbers["options"][0]["loss"] == approx(1 / 3)
    choice = found(reviewed, "choice-value", side=2).numbers
    assert (choice["arises"], choice["fixed_score"], choice["random_score"]) == approx((1 / 3, 2 / 9, 1 / 6))


@pytest.mark.parametrize("is_native", [False, True])
def test_a_kingmaker(monkeypatch, is_native):
    solve = equilibria.solve_seated_in_floats

    def solved(graph):
        graph.native = is_native
        return solve(graph)

    monkeypatch.setattr(equilibria, "solve_seated_in_floats", solved)
    reviewed = review(crown, only=["kingmaker", "choice-value"])
    finding = found(reviewed, "kingmaker")
    # A 1 in the first round, or a 2 to 4 and then a 1. A second crown counts only if side 1 has the first.
    assert finding.problem and finding.numbers["plays"] == {"chance": approx(1 / 6 + 1 / 12), "interval": None}
    (kingmaker,) = finding.numbers["kingmakers"]
    assert (kingmaker["side"], kingmaker["times"]) == (2, approx(1 / 6 + 1 / 12 + 1 / 72))
    stake = (1 / 6 * (1 / 2 + 1 / 12) + 1 / 12 + 1 / 72) / kingmaker["times"]
    assert kingmaker["stakes"] == approx([stake, stake, 0])
    assert "no difference to that side: any option gives 55.56%" in found(reviewed, "choice-value").message
    assert "may have other equilibria" in str(reviewed) and "kingmaker" in reviewed.notes[0]


def test_the_workbench_has_a_title_and_a_table_for_each_finding():
    reviewed = review(crown, vary="needs")
    evidence = page._Evidence(reviewed.scores, reviewed.is_chance)
    rows = {page.KINDS[each.kind]: evidence.of(each).rows for each in reviewed.findings}
    assert rows["Is there a kingmaker?"][0][:2] == ['side 2 at "Crown whom?"', "26.4"]
    assert rows["Does a seat have the advantage?"][2:] == [["side 2", "55.56%"], ["a fair share", "33.33%"]]
    assert rows["Does a ruling matter?"][0] == ["5 (now)", "55.56%"]


def test_the_command_replays_the_play_that_is_shown(capsys):
    finding = found(review(crown, {"rounds": 3}, only="kingmaker"), "kingmaker")
    with pytest.raises(SystemExit):
        main([*split(finding.command)[1:], "--json"])
    steps, after = json.loads(capsys.readouterr().out)["steps"], finding.numbers["example"]["after"]
    assert [step["text"] for step in steps[: len(after)]] == after and after[-1] == "d6 -> 1"
    assert steps[len(after)]["side"] == 2


def test_a_rare_kingmaker_is_shown_without_a_seed():
    @rule(sides=3, minimize=True)
    def rare():
        if roll({"plain": 999_999, "odd": 1}) == "plain":
            return [1, 1, 1]
        return [[0, 4, 1], [2, 0, 1], [0, 0, 2]][choose("Pick", [0, 1, 2], by=2)]

    finding = found(review(rare, only="kingmaker"), "kingmaker")
    example = finding.numbers["example"]
    assert not finding.problem and finding.numbers["plays"]["chance"] == approx(1e-6)
    assert example["seed"] is None and example["after"][0].endswith("odd")
    assert [each["scores"] for each in example["options"]] == [[0, 4, 1], [2, 0, 1]]


def test_kingmakers_are_sampled_when_time_is_short(monkeypatch):
    def too_slow(subject):
        raise past_limit("slow", "seconds")

    monkeypatch.setattr(kingmakers, "_calculated", too_slow)
    finding = found(review(crown, only="kingmaker"), "kingmaker")
    low, high = finding.numbers["plays"]["interval"]
    assert low < 1 / 4 < high < low + 0.05 and "Sampled: 2,000 plays" in finding.message


def test_a_ruling_tells_of_the_side_that_it_moves_furthest():
    numbers = found(review(crown, only="ruling", vary="needs"), "ruling").numbers
    assert numbers["side"] == 2
    assert [(each["value"], each["score"]) for each in numbers["alternatives"]] == [(6, approx(11 / 36)), (4, 0.75)]


def test_a_turn_is_found_in_any_side_s_score():
    @rule(sides=3)
    def hump(size: Annotated[int, Param(0, 4)] = 1):
        return [size, 1, size * (4 - size)]

    reviewed = review(hump, only=["not-monotone", "foregone"])
    turn = found(reviewed, "not-monotone", side=2)
    assert [each["score"] for each in turn.numbers["turn"]] == [0, 4, 0] and "helps side 2" in turn.message
    assert found(reviewed, "foregone", side=2).message == "The score for side 2 is certain: it is always 3."


def test_pig():
    reviewed = review(pig, {"goal": 2}, vary="players")
    # Rolling on is best, so a turn wins with 25/36, and takes 11/6 rolls and 5/6 choices.
    win, miss = 25 / 36, 11 / 36
    assert reviewed.scores == approx([win * miss**side / (1 - miss**3) for side in range(3)])
    length = found(reviewed, "length").numbers
    assert (length["rolls"]["mean"], length["choices"]["mean"]) == approx((11 / 6 / win, 5 / 6 / win))
    assert "another equilibrium" in found(reviewed, "never-best", side=2).message
    assert ("not-monotone", "players at 1 to 2, 4 to 8", "the number of sides then changes") in reviewed.skipped
    assert review_data(reviewed)["scores"] == reviewed.scores


SEATS = (0, 1, 2, 0, 1, 2, 0)


@rule(sides=3)
def race(as_flags: bool = False, laps: int = 7):
    """The two dice of a move are folded together in the graph. A double 2 for the last seat ends the race."""
    places = [0, 1, 1]
    for side in SEATS[:laps]:
        first = roll("d2")
        second = roll("d2")
        places[side] += first * second * choose("Forced", [1], by=side)
        if side == 2 and first == second == 2:
            break
    return [place == max(places) for place in places] if as_flags else places


def out_of_the_race(laps):
    def leaders(dice):
        places = [0, 1, 1]
        for side, first, second in zip(SEATS, dice[::2], dice[1::2], strict=False):
            places[side] += first * second
        return [place == max(places) for place in places]

    def is_over(dice):
        return len(dice) == 2 * laps or (len(dice) % 6 == 0 and dice[-2:] == (2, 2))

    @cache
    def hopes(dice):
        return (
            leaders(dice)
            if is_over(dice)
            else [sum(each) / 2 for each in zip(*map(hopes, [(*dice, 1), (*dice, 2)]), strict=True)]
        )

    plays = {
        next(dice[:at] for at in range(2 * laps + 1) if is_over(dice[:at])) for dice in product((1, 2), repeat=2 * laps)
    }
    halves = {dice: [hopes(dice[:at]) for at in range(len(dice) // 2, len(dice) + 1)] for dice in plays}
    return [
        sum(0.5 ** len(dice) for dice in plays if all(each[side] < 0.05 for each in halves[dice])) for side in range(3)
    ]


@pytest.mark.parametrize("as_flags", [False, True])
def test_sides_that_are_out_of_the_running(monkeypatch, as_flags):
    def shares():
        return found(review(race, {"as_flags": as_flags, "laps": 5}, only="out-of-the-running"), "out-of-the-running")

    expected = out_of_the_race(5)
    assert max(expected) > 0.05 and [each["chance"] for each in shares().numbers["plays"]] == approx(expected)
    monkeypatch.setattr(courses, "_MOST_STEPS", 3)
    monkeypatch.setattr(also_rans, "_ENOUGH_PLAYS", 2_000)
    sampled = shares()
    assert [each["chance"] for each in sampled.numbers["plays"]] == approx(expected, abs=0.025)
    assert "Sampled: 2,000 plays" in sampled.message


@pytest.mark.parametrize("minimize", [False, True])
def test_a_side_that_is_knocked_out_at_once_is_out_for_long(minimize):
    @rule(sides=3, minimize=minimize)
    def knockout():
        is_out, side = roll("d4") == 1, 0
        while roll("d20") > 1:
            side = 1 - side
        winner = side if is_out else 2
        return [(seat == winner) != minimize for seat in range(3)]

    finding = found(review(knockout, only="out-of-the-running"), "out-of-the-running")
    assert [each["chance"] for each in finding.numbers["plays"]] == approx([3 / 4, 3 / 4, 1 / 4])
    assert finding.problem and finding.numbers["steps"] == approx(21)


@rule(sides=3)
def circle():
    """Each side wants to match the next, but the last wants to differ from the first, and has a dud."""
    first, second, third = reveal("Show", ["H", "T"], ["H", "T"], ["H", "T", "dud"])
    return [int(first == second), int(second == third), -1 if third == "dud" else int(third != first)]


def test_a_reveal_among_three():
    reviewed = review(circle)
    assert reviewed.scores == approx([1 / 2] * 3) and found(reviewed, "seat-advantage").numbers["gap"] == 0
    assert found(reviewed, "mind-game").numbers["mixing"] == 1
    (dud,) = found(reviewed, "never-best", side=2).numbers["options"]
    assert (dud["option"], dud["loss"]) == ("dud", approx(3 / 2))
    # If side 0 is known to show heads, side 2 shows tails, and side 1 follows it.
    assert found(reviewed, "choice-value", side=0).numbers["fixed_score"] == approx(0)
    assert [each["taken"] for each in found(reviewed, "choice-value", side=2).numbers["options"]] == approx(
        [0.5, 0.5, 0]
    )
    assert found(reviewed, "kingmaker").numbers["plays"]["chance"] == 0
    assert [each.kind for each in reviewed.skipped] == ["mind-game"]


def test_a_policy_at_a_reveal_leaves_the_others_to_be_reviewed():
    reviewed = review(circle, policy={0: lambda prompt, options: "H"})
    assert reviewed.scores == [0, 1, 1] and not found(reviewed, "seat-advantage").problem
    assert found(reviewed, "mind-game").numbers["mixing"] == 0
    assert found(reviewed, "choice-value", side=1).numbers["fixed"]["option"] == "T"


def test_a_threat_pays_between_two_sides_whose_scores_do_not_cancel():
    class End(NamedTuple):
        fought: bool

    @rule(sides=2, wants={"fought": min}, score=lambda end: [0, 0])
    def market():
        if choose("Enter?", ["in", "out"]) == "out":
            score(1)
            score(5, to=1)
        elif choose("Reply", ["fight", "share"], by=1) == "share":
            score(2)
            score(2, to=1)
        else:
            return End(True)
        return End(False)

    reviewed = review(market)
    reply = found(reviewed, "choice-value", side=1)
    assert not reply.problem and (reply.numbers["fixed_score"], reply.numbers["gain_over_fixed"]) == (5, -3)
    assert "3 worse than always taking" in reply.message
    assert not any(each.problem for each in reviewed.findings if each.numbers.get("side") == 0)
    assert {each.kind for each in reviewed.skipped} == {"trade-off", "out-of-the-running"}


def test_a_rule_with_one_score_has_no_seats():
    @rule
    def plain():
        return roll("d100") > 1

    assert "sides=3" in review(plain, only="kingmaker").skipped[0].why
    data = review_data(review(plain, only="foregone"))
    assert "scores" not in data and "side" not in data["findings"][0]
