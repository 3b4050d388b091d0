"""A learnt player of a rule with secrets goes by what its side has seen, mixes, and is hard to exploit."""

import json
from dataclasses import dataclass
from enum import Enum
from functools import partial
from pathlib import Path

import pytest
from secret_oracle import Game, asking, judge, sequence_form_value
from secret_rules import bidding, doors, kuhn

from pipwise import (
    GoodPlayer,
    Limits,
    PipwiseError,
    choose,
    draw,
    estimate,
    load,
    play,
    reveal,
    roll,
    rule,
    score,
    show,
    simulate,
    strategy_card,
)
from pipwise.api.plays import terms_of
from pipwise.api.question import pose
from pipwise.learn.hidden.learner import SecretLearner
from pipwise.workbench.folder import Folder
from pipwise.workbench.jobs.estimates import Saved, estimated
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work

SAVED = Path(__file__).with_name("saved")
EXAMPLES = Path(__file__).parents[2] / "examples"


def asker(target, player, params=None):
    return asking(terms_of(pose(target, params, None, player), None, None).cursor)


def verdict_on(target, plays, params=None):
    """The oracle also fails if two plays that a side cannot tell apart get different advice."""
    found = estimate(target, params, plays=plays, n=50, seed=1)
    return found, judge(Game(target, params), asker(target, found.player, params), 1e-9)


def test_kuhn_poker_is_learnt_with_bluffs(unsolved):
    found, verdict = verdict_on(kuhn, 6000)
    # Against any player that never mixes, the two best replies lie at least 1/3 apart.
    assert verdict.replies[0] <= -1 / 18 <= verdict.replies[1] < verdict.replies[0] + 0.3
    assert any("against itself, and no bound" in note for note in found.notes)
    assert "against the finished player" in str(found)


def test_one_side_learns_to_switch_doors_and_knows_what_that_is_worth(unsolved):
    found, verdict = verdict_on(doors, 4000)
    assert verdict.score == pytest.approx(2 / 3)
    assert all(advised == pytest.approx(true, abs=0.12) for advised, true in verdict.worths.values())
    assert not found.notes


class Suit(Enum):
    RED = 1
    BLACK = 2


@dataclass(frozen=True)
class Card:
    rank: int
    suit: Suit


@rule
def peek():
    (card,) = draw(1, [Card(1, Suit.RED), Card(2, Suit.BLACK)], seen_by=0)
    if choose("Hide", ["up", "down"], seen_by=[]) == "up":
        show({"card": card, "odds": 0.5, "marks": {1, "a"}}, to=1)
    return card


@rule(minimize=True)
def toll():
    """Side 1 may be shown a card that only it holds, so the seats matter."""
    card = peek.by(1)()
    score(card.rank)
    mine, theirs = reveal("Name", [1, 2], ["low", "high"])
    return 3 * (mine != card.rank) + (theirs == "high")


def test_turned_seats_reveals_and_objects_leak_nothing_and_the_lowest_score_is_sought(unsolved):
    _, verdict = verdict_on(toll, 2000)
    assert verdict.score == pytest.approx(float(sequence_form_value(Game(toll))), abs=0.35)


def test_five_dice_each_beat_random_play_and_the_other_cup_changes_no_advice(unsolved):
    dudo, params = load(f"{EXAMPLES / 'dudo.py'}:bidding"), {"mine": 5, "theirs": 5}
    found = estimate(dudo, params, plays=1500, n=20, seed=1)
    assert simulate(dudo, params, n=200, seed=1, policy={0: found.player, 1: "random"}).interval[0] > 0.5
    ask, cups = asker(dudo, found.player, params), [(0, 0, 1, 1, 2), (3, 3, 3, 3, 5)]
    first, second = ([ask([own, other, (3,), (5,)], 0) for other in cups] for own in cups)
    assert first[0] == first[1] != second[0] == second[1]


def test_a_run_repeats_and_its_player_is_the_same_saved_or_with_workers(unsolved, tmp_path):
    found, again = (estimate(kuhn, plays=300, n=600, seed=3, workers=1) for _ in range(2))
    assert (found.table, [each.score for each in found.player.curve]) == (
        again.table,
        [each.score for each in again.player.curve],
    )
    found.player.save(file := tmp_path / "kuhn.player")
    assert simulate(kuhn, n=600, seed=3, policy=file, workers=2).table == found.table
    assert play(kuhn, seed=1, policy=file, advise=True).steps[2].advice[0].worth is not None


def test_a_player_of_format_2_still_follows_the_hint():
    guess = load(f"{SAVED / 'guess.py'}:guess")
    assert judge(Game(guess), asker(guess, SAVED / "guess_2.player"), 1e-9).score == pytest.approx(0.8)


@pytest.mark.parametrize(
    "change", [lambda data: data["layers"].pop(), lambda data: data["layers"].reverse(), lambda data: data.pop("scale")]
)
def test_a_damaged_file_of_format_2_is_refused(change, tmp_path):
    change((data := json.loads((SAVED / "guess_2.player").read_text()))["instinct"])
    (file := tmp_path / "bad.player").write_text(json.dumps(data))
    with pytest.raises(PipwiseError, match="is damaged"):
        GoodPlayer.load(file)


FACE_DOWN = partial(roll, seen_by=[])


@rule
def rare() -> bool:
    if roll({"plain": 10**9, "secret": 1}) == "plain":
        return choose("Win?", [False, True])
    coin = FACE_DOWN([0, 1])
    return choose("Call", [0, 1]) == coin


@rule
def spelt_out(odds: int = 1) -> bool:
    if (keyword := roll({"plain": odds, "seen_": 1})) == "plain":
        return choose("Win?", [False, True])
    coin = roll([0, 1], **{keyword + "by": []})
    return choose("Call", [0, 1]) == coin


@pytest.mark.parametrize("target", [rare, spelt_out], ids=lambda each: each.__name__)
def test_a_secret_that_is_rare_or_that_only_play_shows_is_kept(target, unsolved):
    found, _ = verdict_on(target, 200)
    assert any("no play had a secret" in note for note in found.notes) == (target is rare)


def test_a_player_that_learnt_in_the_open_is_refused_at_a_secret(unsolved):
    player = estimate(spelt_out, {"odds": 10**9}, plays=50, n=1, seed=1).player
    with pytest.raises(PipwiseError, match="it learnt with everything in view"):
        play(spelt_out, {"odds": 10**9}, dice=["seen_", 0], policy=player)


@rule
def dawdle() -> bool:
    coin = roll([0, 1], seen_by=0)
    while choose("Then", ["wait", "go"]) == "wait":
        choose("Nod", ["yes", "no"], by=1)
    return choose("Call", [0, 1], by=1) != coin


def test_a_hidden_loop_that_cannot_be_solved_is_learnt():
    assert not estimate(dawdle, plays=200, n=20, seed=1).player.is_best


def test_a_rule_that_can_be_solved_is_and_its_bound_is_given():
    found = estimate(bidding, {"faces": 3}, plays=1000, n=20, seed=1)
    assert found.player.is_best
    assert abs(found.best_score - sequence_form_value(Game(bidding, {"faces": 3}))) <= found.best_error + 1e-9 < 0.002


def test_stopping_keeps_what_has_been_learnt(unsolved, monkeypatch):
    def goes_on(self, done):
        if self.plays > 1500:
            raise KeyboardInterrupt
        return True

    monkeypatch.setattr(SecretLearner, "_goes_on", goes_on)
    found = estimate(load(f"{SAVED / 'guess.py'}:guess"), plays=10**9, n=200, seed=1)
    assert "Learning was stopped" in found.notes[0]
    assert found.interval[0] > 0.6


def test_no_card_is_fitted_to_a_learnt_player(unsolved):
    with pytest.raises(PipwiseError, match="could name what its side cannot know"):
        strategy_card(kuhn, policy="good")


def test_the_page_estimates_such_a_rule_and_takes_its_player_back(unsolved):
    work, topic = Work(Folder(SAVED), Limits(), lambda note: None), Topic("guess.py:guess", seconds="0.2")
    found = estimated(work, topic, True, Saved("guess_2.player"))
    assert found.curve
    assert json.loads(found.player) == json.loads((SAVED / "guess_2.player").read_text())
