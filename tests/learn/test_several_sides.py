"""Where each side has a score of its own, a learnt player plays each for that score, and says what it is."""

import json
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from seated_plays import truel

from pipwise import PipwiseError, choose, estimate, load, reveal, roll, rule, score, simulate, strategy_card
from pipwise.api.plays import terms_of
from pipwise.api.question import pose
from pipwise.learn import learner, mixes, supplies
from pipwise.learn.plain import PlainBatch
from pipwise.strategy.card_report import card_data

SAVED = Path(__file__).with_name("saved")
RACE, RACER = f"{SAVED}/race.py:race", SAVED / "race_3.player"


@pytest.fixture
def briefly(unsolved, monkeypatch):
    """These rules are so small that little training will do."""
    monkeypatch.setattr(learner, "_LEAST_STEPS", 300)
    monkeypatch.setattr(learner, "_LEAST_ROUNDS", 30)


def advice(target, player, picks, side):
    cursor = terms_of(pose(target, None, None, player), None, None, for_show=False).cursor
    for each in picks:
        cursor.step(each)
    return {each.option: each for each in cursor.advice(side)}


def test_the_worst_shot_learns_to_fire_into_the_air(unsolved):
    found = estimate(truel, plays=6000, n=300, seed=1)
    first, second = advice(truel, found.player, [], 0), advice(truel, found.player, [(2,)], 1)
    assert (first["air"].chance, second[2].chance) == (1, 1)
    assert (first["air"].worth, second[2].worth) == pytest.approx((25 / 63, 8 / 21), abs=0.05)
    assert found.scores == pytest.approx((25 / 63, 8 / 21, 2 / 9), abs=0.08)
    assert found.best_scores is None
    text = " ".join(str(found).split())
    assert "no equilibrium" in text
    assert "as each side in turn" in text
    assert all(f"{100 * end:.2f}%" in text for ends in found.intervals for end in ends)


def test_a_small_rule_is_solved_for_each_seat():
    found = estimate(truel, plays=100, n=20, seed=1)
    assert found.best_scores == pytest.approx((25 / 63, 8 / 21, 2 / 9))
    assert "39.68% for side 0, 38.10% for side 1 and 22.22% for side 2" in " ".join(str(found).split())


@rule(sides=3)
def crowning() -> list[bool]:
    favourite = choose("Crown", [0, 1], by=2)
    winner = favourite if roll("d10") > 1 else 1 - favourite
    return [seat == winner for seat in range(3)]


def test_a_kingmaker_picks_evenly(briefly):
    player = estimate(crowning, plays=2000, n=1, seed=1).player
    assert [each.chance for each in advice(crowning, player, [], 2).values()] == [0.5, 0.5]


@rule(sides="sides", minimize=True)
def tolls(sides: int = 2):
    """Each side's short cut costs it 1 less on average, and the others far more."""
    for side in range(sides):
        if choose("Way", ["road", "short cut"], by=side) == "road":
            score(3 + roll([0, 1]), to=side)
        else:
            toll = roll("d4")
            for other in range(sides):
                score(toll if other == side else 4, to=other)


@pytest.mark.parametrize("sides", [1, 2])
def test_each_side_keeps_its_own_costs_low(sides, briefly):
    found = estimate(tolls, {"sides": sides}, plays=2000, n=200, seed=1)
    assert found.scores == pytest.approx([2.5 + 4 * (sides - 1)] * sides, abs=0.25)
    assert found.player.curve[-1].score == pytest.approx(found.score, abs=0.5)


@rule
def offers():
    return reveal("Offer", [0, 1], [0, 1, 2], [0, 1, 2, 3])


@rule(sides=3)
def market():
    """Side 1 has the first list. Each side does best to offer 1, 2 or 0, and gains all that the others offer."""
    second, third, first = offers.by(1)()
    made = first, second, third
    return [sum(made) - own - (own - best) ** 2 for own, best in zip(made, (2, 1, 0), strict=True)]


@rule(sides=3)
def lone_bid():
    _, bid, _ = reveal("Bid", ["wait"], [1, 2], ["wait"])
    return [bid, bid * choose("Times", [1, 3], by=1), 0]


def test_a_reveal_that_leaves_one_side_a_choice_is_weighed_with_its_next(briefly, monkeypatch):
    monkeypatch.setattr(
        supplies.Supply, "batch", lambda self, _, size: PlainBatch(self._machine(), self.aim, self.watch, size)
    )
    player = estimate(lone_bid, plays=20, n=1, seed=1).player
    assert [each[1:3] for each in advice(lone_bid, player, [], 1).values()] == [(3, 0), (6, 1)]
    assert advice(lone_bid, player, [], 0)["wait"].worth == 2


def test_advice_at_a_turned_reveal_is_each_sides_own(briefly):
    player = estimate(market, plays=50, n=1, seed=1).player
    for side, best in enumerate((2, 1, 0)):
        found = advice(market, player, [], side)
        assert found[best].chance == pytest.approx(1)
        assert {offer: each.worth for offer, each in found.items()} == pytest.approx(
            {offer: 3 - best - (offer - best) ** 2 for offer in range((4, 2, 3)[side])}
        )


@pytest.mark.parametrize(("count", "in_python"), [(40, False), (2, True)])
def test_mixes_among_several_leave_little_to_gain(count, in_python, monkeypatch):
    if in_python:
        monkeypatch.setattr(mixes, "_kernel", lambda *_: None)
    shape = 2, 3, 2
    games, shares = np.random.default_rng(0).random((count, *shape, 3)), np.zeros((count, *shape))
    shapes, starts = np.tile(shape, (count, 1)), 12 * np.arange(count)
    mixes.mix_among(games.reshape(-1, 3), shares.reshape(-1), starts, shapes, np.zeros(count))
    gains = []
    for (game, chances), side in product(zip(games, shares, strict=True), range(3)):
        assert chances.sum() == pytest.approx(1)
        options = np.moveaxis(game[..., side] * chances.sum(axis=side, keepdims=True), side, 0)
        gains.append(max(map(np.sum, options)) - (game[..., side] * chances).sum())
    assert np.mean(gains) < 0.003
    assert max(gains) < 0.05


def test_a_player_of_format_3_still_plays_well(tmp_path):
    def rest_at_once(prompt, options):
        return "rest"

    found = simulate(RACE, n=100, seed=1, policy={0: rest_at_once, 1: "random", 2: RACER})
    assert found.intervals[2][0] > 0.45  # The last seat, with less than a third among equals.
    pose(RACE, None, None, RACER).good.player.save(again := tmp_path / "again.player")
    assert json.loads(again.read_text()) == json.loads(RACER.read_text())


def test_a_player_is_refused_for_other_sides_or_if_a_head_is_missing(tmp_path):
    (file := tmp_path / "race.py").write_text((SAVED / "race.py").read_text().replace("sides=3", "sides=4"))
    with pytest.raises(PipwiseError, match="race has changed"):
        simulate(load(f"{file}:race"), n=1, policy=RACER)
    (data := json.loads(RACER.read_text()))["brain"]["bank"].pop()
    (file := tmp_path / "bad.player").write_text(json.dumps(data))
    with pytest.raises(PipwiseError, match="is damaged"):
        simulate(RACE, n=1, policy=file)


def test_a_card_is_for_the_sides_own_score(briefly, monkeypatch):
    monkeypatch.setattr("pipwise.strategy.sampled_search.WORK", 500)
    card = strategy_card(tolls, policy={0: lambda prompt, options: "road", 1: "good"}, side=1, plays=2000, seed=1)
    assert "short cut" in card.lines[0].text
    assert card.score == pytest.approx(2.5, abs=0.4)
    assert card_data(card)["good"]["score"] == pytest.approx(2.5, abs=0.4)  # Side 0 pays 7.5.
