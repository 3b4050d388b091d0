"""How much of secret play needs mixing, and what seeing the other side's pick would be worth."""

import numpy as np

from pipwise.reviews import what_ifs
from pipwise.reviews.measures import MindGame, WhatIf
from pipwise.reviews.menus import Decision, Flags, Menu, SeatedWorths, Worths
from pipwise.reviews.subject import NOT_WITH_SEATS, Subject

_RARE = 0.05
_SHARE = 0.3


def secret_picks(decision: Decision[Menu]) -> list[Menu]:
    """Each is judged once, with the first of the sides that pick there."""
    return [menu for menu in decision.menus if menu.secret and menu.side == min(menu.pickers)]


def _needs_mixing(menu: Menu, worths: Worths) -> Flags:
    """Where moving first would cost either side. With a score each: where a side may come to regret its pick."""
    if not isinstance(worths, SeatedWorths):
        low, high = worths.of_pairs(menu)
        return np.asarray(high.min(2).max(1) < low.max(1).min(1))
    edges = menu.edges.reshape(-1, *menu.pickers.values())
    regretted = np.zeros(edges.shape, bool)
    for axis, side in enumerate(menu.pickers, 1):
        low, high = worths.of_edges(edges, side)
        regretted |= high < low.max(axis, keepdims=True)
    met = menu.mix(menu.side)[:, :, None] * menu.other_mix[:, None, :] > 0
    return np.asarray((regretted.reshape(met.shape) & met).any((1, 2)))


def mind_game(subject: Subject, decision: Decision[Menu], worths: Worths) -> MindGame:
    menus = secret_picks(decision)
    arises = mixing = 0.0
    situations = mixed = 0
    with subject.budget.step(f"Looking at {decision.name}"):
        for menu in menus:
            needs = _needs_mixing(menu, worths)
            arises, mixing = arises + float(menu.visits.sum()), mixing + float(menu.visits[needs].sum())
            situations, mixed = situations + len(needs), mixed + int(needs.sum())
    seen: list[WhatIf | None] = [] if subject.seats else [None, None]
    if subject.seats and mixing:
        subject.skip(MindGame.kind, f"what seeing the others' picks is worth at {decision.name}", NOT_WITH_SEATS)
    for side in range(len(seen)):
        what = f"what side {side} would gain by seeing the other's pick at {decision.name}"
        with subject.trying(MindGame.kind, what), subject.budget.step(f"Looking at {decision.name}", _SHARE):
            score = subject.score_of(what_ifs.seeing(subject.graph, menus, side)) if mixed else subject.score
            seen[side] = subject.what_if(score, side)
    share = min(1.0, mixing / arises) if arises else 0.0
    weight = 0.3 if not arises else 0.85 if not share else 0.55 if share < _RARE else 0.48
    return MindGame(weight, decision.prompts[0], len(decision.prompts), arises, share, situations, mixed, seen)
