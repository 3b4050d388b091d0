"""Advice calls an option best only if it is safe to play."""

import pytest

from pipwise import choose, play, reveal, rule
from pipwise.api.plays import terms_of
from pipwise.api.question import pose
from pipwise.games import dune
from pipwise.plays.match import Match
from pipwise.plays.narration import Scale, menu_lines
from pipwise.plays.players import people
from pipwise.workbench.jobs.scenes import Screen, advised, ask_of

# Against "left", which side 1 must play or lose 5, "rash" ties with "safe". Against "right" it loses 9.
TRAP = {("safe", "left"): 0, ("safe", "right"): 5, ("rash", "left"): 0, ("rash", "right"): -9}


@rule
def trap():
    return TRAP[reveal("Plan", ["safe", "rash"], ["left", "right"])]


@rule
def hidden_trap():
    theirs = choose("Guard", ["left", "right"], by=1, seen_by=[])
    return TRAP[choose("Plan", ["safe", "rash"]), theirs]


@rule(sides=3)
def seated_trap():
    ours, theirs, _ = reveal("Plan", ["safe", "rash"], ["left", "right"], ["watch"])
    return [TRAP[ours, theirs], theirs == "left", 0]


@rule
def open_tie():
    return {"safe": 1, "rash": 1, "poor": 0}[choose("Plan", ["safe", "rash", "poor"])]


def stars(target, side=0):
    """The options that the page stars, and what it says of them. The terminal must call the same ones best."""
    match = Match(terms_of(pose(target, None, None, None), None, None), 1, people({side}, False), audience={side})
    choice = match.advance()
    ask = advised(match, ask_of(match, choice, Screen()), choice, lambda is_chance: "")
    advice = match.worths(side)
    scale = Scale.of(match, advice, side, match.at_reveal(side))
    lines = menu_lines(match.lineup(choice), range(len(advice)), advice, scale, None)[: len(advice)]
    assert ["best" in line for line in lines] == [bool(option.verdict) for option in ask.options]
    return [option for option, shown in zip(choice.options, ask.options, strict=True) if shown.verdict], ask.advice


@pytest.mark.parametrize("target", [trap, hidden_trap, seated_trap])
def test_an_option_that_only_ties_against_a_secret_pick_has_no_star(target):
    starred, words = stars(target)
    assert starred == ["safe"] and "only ties" in words


def test_options_that_tie_in_the_open_are_all_starred():
    starred, words = stars(open_tie)
    assert starred == ["safe", "rash"] and "only ties" not in words


def test_the_starred_plans_of_dune_hold_its_value_against_every_reply():
    starred, _ = stars("dune.battle")
    advice = {each.option: each for each in play("dune.battle", advise=True).steps[0].advice}
    assert all(advice[plan].chance for plan in starred)
    replies = dune.plans(6, [4], [], dune.BOTH_CARDS, True)
    worths = [
        sum(advice[plan].chance * play("dune.battle", choices=[plan, reply]).score for plan in starred)
        for reply in replies
    ]
    assert min(worths) == pytest.approx(max(each.worth for each in advice.values()))
