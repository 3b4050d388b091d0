"""How much of secret play needs mixing, and what seeing the other side's pick would be worth."""

from pipwise.reviews import what_ifs
from pipwise.reviews.measures import MindGame, WhatIf
from pipwise.reviews.menus import Decision, Menu, Worths
from pipwise.reviews.subject import Subject

_RARE = 0.05
_SHARE = 0.3


def mind_game(subject: Subject, decision: Decision[Menu], worths: Worths) -> MindGame:
    """`decision` is side 0's part in a secret pick. It needs mixing where moving first would cost either side."""
    menus = [menu for menu in decision.menus if menu.secret]
    arises = mixing = 0.0
    situations = mixed = 0
    with subject.budget.step(f"Looking at {decision.name}"):
        for menu in menus:
            low, high = worths.of_pairs(menu)
            needs = high.min(2).max(1) < low.max(1).min(1)
            arises, mixing = arises + float(menu.visits.sum()), mixing + float(menu.visits[needs].sum())
            situations, mixed = situations + len(needs), mixed + int(needs.sum())
    seen: list[WhatIf | None] = [None, None]
    for side in (0, 1):
        what = f"what side {side} would gain by seeing the other's pick at {decision.name}"
        with subject.trying(MindGame.kind, what), subject.budget.step(f"Looking at {decision.name}", _SHARE):
            score = subject.score_of(what_ifs.seeing(subject.graph, menus, side)) if mixed else subject.score
            seen[side] = subject.what_if(score, side)
    share = min(1.0, mixing / arises) if arises else 0.0
    weight = 0.3 if not arises else 0.85 if not share else 0.55 if share < _RARE else 0.48
    return MindGame(weight, decision.prompts[0], len(decision.prompts), arises, share, situations, mixed, seen)
