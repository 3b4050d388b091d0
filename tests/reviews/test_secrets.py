"""Reviews of rules with secrets. Scores come from the oracle, on the rule rewritten with a secret shown."""

import json
from fractions import Fraction
from pathlib import Path
from shlex import split
from typing import Annotated, NamedTuple

import pytest
from pytest import approx
from secret_oracle import Game, sequence_form_value

from pipwise import Param, choose, draw, reveal, roll, rule, score, show, without
from pipwise.cli import main
from pipwise.reviews import length
from pipwise.reviews.review import review

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def _few_plays(monkeypatch):
    monkeypatch.setattr(length, "_ENOUGH_PLAYS", 400)


def found(reviewed, kind):
    return [each for each in reviewed.findings if each.kind == kind]


def worths(reviewed):
    """The findings on secrets, by their names and who sees them."""
    return {
        tuple((each["name"], each["seen_by"]) for each in finding.numbers["secrets"]): finding
        for finding in found(reviewed, "secret")
    }


def value(played, fixed=None, **params):
    return approx(sequence_form_value(Game(played, params, fixed)), abs=1e-7)


@rule
def poker(first_seen: int | None = 0, second_seen: int | None = 1, bet: Annotated[int, Param(1, 3, ruling=True)] = 1):
    """Kuhn's."""
    (card,) = draw(1, (1, 2, 3), seen_by=first_seen)
    (foe_card,) = draw(1, without((1, 2, 3), [card]), seen_by=second_seen)
    chips = 1
    for player in (0, 1):
        if choose("Open", ["check", "bet"], by=player) == "bet":
            if choose("Answer", ["fold", "call"], by=1 - player) == "fold":
                return 1 - 2 * player
            chips += bet
            break
    return chips if card > foe_card else -chips


@rule
def dare(seen: int | None = 0):
    """A high die always raises. A low one raises 1 time in 3, so that calling and folding both lose 1."""
    is_high = roll([False, True], seen_by=seen)
    if choose("Dare", ["stay", "raise"]) == "stay":
        return 1 if is_high else -1
    if choose("Answer", ["fold", "call"], by=1) == "fold":
        return 1
    return 2 if is_high else -2


def test_what_each_secret_is_worth():
    secrets = worths(review(poker, only="secret"))
    first, second = secrets[(("card", 0),)], secrets[(("foe_card", 1),)]
    assert first.numbers["score"] == value(poker, first_seen=None)
    assert second.numbers["score"] == value(poker, second_seen=None)
    assert secrets[("card", 0), ("foe_card", 1)].numbers["score"] == value(poker, first_seen=None, second_seen=None)
    line = poker.function.__code__.co_firstlineno + 3
    assert first.message.startswith(f'Side 0\'s secret "card" (test_secrets.py:{line}) is worth 0.0556 to it')
    assert not any(each.problem for each in secrets.values())


@rule
def hand(is_open):
    return roll([0, 1], seen_by=None if is_open else 0)


@rule
def guessing(open_to: tuple[int, ...] = ()):
    """One line deals to both sides. Side 0 gains 3 by a right guess, and side 1 gains 1."""
    mine, theirs = hand(1 in open_to), hand.by(1)(0 in open_to)
    score(3 * (choose("Guess", [0, 1]) == theirs))
    return -(choose("Guess", [0, 1], by=1) == mine)


def test_one_line_that_serves_both_sides_is_two_secrets():
    scores = {
        key[0][1]: each.numbers["score"] for key, each in worths(review(guessing, only="secret")).items() if not key[1:]
    }
    assert scores == {0: value(guessing, open_to=(1,)), 1: value(guessing, open_to=(0,))}


@rule(minimize=True)
def doors(seen: tuple[int, ...] = ()):
    """The wrong doors that are picked."""
    prize = roll(range(3), seen_by=seen)
    decoy = roll("d2", seen_by=[])
    first = choose("Pick", range(3))
    opened = roll([door for door in range(3) if door not in (prize, first)])
    return int(choose("Then", {"stay": first, "switch": 3 - first - opened, "leave": opened}) != prize) + 0 * decoy


def test_one_side_against_face_down_dice():
    reviewed = review(doors)
    prize, decoy = (worths(reviewed)[((name, None),)] for name in ("prize", "decoy"))
    assert (prize.numbers["score"], prize.numbers["gain"]) == approx((0, 1 / 3))
    assert "to the player" in prize.message and not prize.problem
    assert "never matters" in decoy.message and decoy.problem
    assert not found(reviewed, "bluff") and not reviewed.skipped
    (never,) = found(reviewed, "never-best")
    assert {each["option"]: each["loss"] for each in never.numbers["options"]} == approx(
        {"stay": 1 / 3, "leave": 2 / 3}
    )
    then = next(each.numbers for each in found(reviewed, "choice-value") if each.numbers["prompt"] == "Then")
    assert (then["fixed"]["option"], then["gain_over_fixed"], then["random_score"]) == ("switch", 0, approx(2 / 3))


@rule
def even():
    coin = roll([0, 1], seen_by=[])
    mine, theirs = reveal("Call", [0, 1], [0, 1])
    return (mine == coin) - (theirs == coin)


@rule
def joint():
    first, second = roll([0, 1], seen_by=[]), roll([0, 1], seen_by=[])
    return choose("Call", [0, 1]) == first ^ second


@pytest.mark.parametrize(("played", "why"), [(even, ["even"]), (joint, ["joint", "joint", None])])
def test_a_secret_that_is_worth_nothing_alone_may_still_matter(played, why):
    secrets = found(review(played, only="secret"), "secret")
    assert [each.numbers["why_no_gain"] for each in secrets] == why
    assert not any(each.problem for each in secrets) and len({each.message for each in secrets}) == len(why)


def bluffs(played, params=None, **options):
    (finding,) = found(review(played, params, only="bluff", **options), "bluff")
    return finding.numbers


def test_kuhn_bets_with_the_lowest_card_and_nothing_else_is_a_bluff():
    listed = bluffs(poker)["bluffs"]
    assert {(*each["holding"], each["option"]) for each in listed} == {("1", "bet")}
    (second,) = (each for each in listed if each["side"] == 1)
    assert (second["after"], second["chance"]) == (['side 0\'s "check"'], approx(1 / 3))


@rule
def second_dares():
    return -dare.by(1)()


@rule(minimize=True)
def losses():
    return -dare()


@rule
def sure_to_be_believed():
    """Nine in ten are high, so nobody calls, and every low die raises."""
    is_high = roll({False: 1, True: 9}, seen_by=0)
    if choose("Dare", ["stay", "raise"]) == "stay":
        return 0.5 if is_high else -1
    return 1 if choose("Answer", ["fold", "call"], by=1) == "fold" else 2 if is_high else -2


@rule
def dare_after_a_peek():
    """Only a low die has a further hidden roll, so the plays that side 1 confuses are of different lengths."""
    is_high = roll([False, True], seen_by=0)
    if not is_high:
        roll("d2", seen_by=[])
    if choose("Dare", ["stay", "raise"]) == "stay":
        return 1 if is_high else -1
    return 1 if choose("Answer", ["fold", "call"], by=1) == "fold" else 2 if is_high else -2


@pytest.mark.parametrize(
    ("played", "times"),
    [
        (dare, [1 / 6, 0]),
        (second_dares, [0, 1 / 6]),
        (losses, [1 / 6, 0]),
        (dare_after_a_peek, [1 / 6, 0]),
        (sure_to_be_believed, [1 / 10, 0]),
        (even, [0, 0]),
        (guessing, [0, 0]),
    ],
)
def test_how_often_each_side_bluffs(played, times):
    assert bluffs(played)["times"] == approx(times)


def test_a_side_whose_card_is_open_has_nothing_to_bluff_with():
    assert bluffs(poker, {"first_seen": None})["times"][0] == 0


def test_dudo_and_leduc_have_bluffs():
    listed = bluffs(f"{EXAMPLES}/dudo.py:bidding", {"faces": 5}, tolerance=0.001)["bluffs"]
    assert listed
    for each in listed:  # No bid is a bluff that the side's own die bears out.
        assert each["option"][0] == "2" or each["holding"][0] not in (each["option"][-1], "5")
    listed = bluffs(f"{EXAMPLES}/leduc.py:leduc", tolerance=0.003)["bluffs"]
    assert listed[0]["holding"][0].startswith("jack") and "fold" not in {each["option"] for each in listed}


def test_the_value_of_a_choice_is_that_of_a_habit_which_the_other_side_exploits():
    choices = {
        (each.numbers["side"], each.numbers["prompt"]): each.numbers for each in found(review(dare), "choice-value")
    }
    answer = choices[1, "Answer"]
    assert answer["random_score"] == value(dare, {1: lambda memory, choice: [1, 1]})
    assert answer["fixed_score"] == value(dare, {1: lambda memory, choice: [0, 1]})
    assert answer["arises"] == approx(2 / 3) and answer["indifferent"] == 0
    assert {each["option"]: each["taken"] for each in answer["options"]} == approx({"call": 2 / 3, "fold": 1 / 3})


def test_a_policy_keeps_its_say_and_is_not_thought_to_read_secrets():
    def bold(prompt, options, card):
        return "bet" if prompt == "Open" and card == 3 else "check" if prompt == "Open" else None

    def as_bold(memory, choice):
        return [Fraction(1, 2)] * 2 if choice.prompt == "Answer" else [0, 1] if "3" in memory[0][1] else [1, 0]

    reviewed = review(poker, only="choice-value", policy=bold)
    (answer,) = (each.numbers for each in reviewed.findings if not each.numbers["side"])
    assert answer["random_score"] == value(poker, {0: as_bold})
    reviewed = review(poker, only=["secret", "bluff"], policy="1:random")
    assert [each.kind for each in reviewed.skipped] == ["bluff", "secret"] and (("card", 0),) not in worths(reviewed)


def test_rulings_lengths_and_foregone_results():
    reviewed = review(poker, only="ruling")
    assert reviewed.findings[0].numbers["alternatives"][0]["score"] == value(poker, bet=2)
    choices = found(review(dare, only="length"), "length")[0].numbers["choices"]
    assert choices["mean"] == approx(5 / 3, abs=0.1) and choices["long"] == 2

    @rule
    def hopeless():
        return roll("d100", seen_by=[]) == choose("Guess", [1, 2])

    assert found(review(hopeless, only="foregone"), "foregone")[0].numbers["against"] == approx(0.01)


def test_a_larger_bet_helps_and_then_hurts():
    @rule
    def sized(bet: Annotated[int, Param(1, 3)] = 1):
        return poker(bet=(1, 2, 1)[bet - 1])

    (turn,) = review(sized, only="not-monotone").findings
    assert [each["score"] for each in turn.numbers["points"]] == [value(poker, bet=bet) for bet in (1, 2, 1)]


class Haul(NamedTuple):
    won: bool
    gold: int


def test_what_is_not_measured_is_listed():
    @rule(score=lambda haul: haul.won, wants={"won": max, "gold": max})
    def raid():
        guard = roll([0, 1], seen_by=1)
        door, watch = reveal("Door", [0, 1], [0, 1])
        return Haul(door not in (watch, guard), door)

    assert [each.kind for each in review(raid).skipped] == ["trade-off", "mind-game"]


def test_a_wide_bound_is_no_ground_for_saying_that_something_does_not_matter(monkeypatch):
    monkeypatch.setattr("pipwise.solvers.rounds.equilibria._SMALL", 0)
    monkeypatch.setattr("pipwise.solvers.rounds.equilibria._kernel", lambda: None)
    reviewed = review(poker, tolerance=0.3, only=["choice-value", "secret", "never-best", "ruling"])
    assert 0.01 < reviewed.error <= 0.3
    text = " ".join(each.message for each in reviewed.findings)
    assert "would not show" in text and "needs no thought" not in text and "never matters" not in text


def test_the_suggested_commands_work_and_keep_the_tolerance(capsys, tmp_path):
    (file := tmp_path / "coin.py").write_text(
        "from typing import Annotated\nfrom pipwise import Param, choose, roll, rule\n@rule\n"
        "def coin(faces: Annotated[int, Param(2, 3, ruling=True)] = 2):\n"
        "    return roll(range(faces), seen_by=0) != choose('Guess', range(faces), by=1)\n"
    )

    def run(words):
        with pytest.raises(SystemExit) as stopped:
            main(words)
        assert not stopped.value.code
        return capsys.readouterr().out

    findings = json.loads(run(["review", str(file), "--tolerance", "0.001", "--json"]))["findings"]
    assert {"secret", "ruling", "choice-value"} <= {each["kind"] for each in findings}
    for command in {each["command"] for each in findings}:
        assert command.endswith("--tolerance 0.001") and run(split(command)[1:])


def test_secrets_in_a_loop_of_rounds():
    @rule
    def until_decided():
        """Side 1 guesses a coin. If it is wrong, a d2 says whether it has another try."""
        while True:
            coin = roll([0, 1], seen_by=0)
            guess = choose("Guess", [0, 1], by=1)
            show(coin)
            if guess == coin or roll("d2") == 1:
                return guess != coin

    reviewed = review(until_decided)
    assert reviewed.score == approx(1 / 3) and not reviewed.skipped
    assert worths(reviewed)[(("coin", 0),)].numbers["score"] == 0
