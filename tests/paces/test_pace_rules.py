"""Pace on rules of many shapes, on every path of the solver, and what it says of them."""

import json
import pickle
from dataclasses import replace

import pytest
from pytest import approx

from pipwise import LimitError, Limits, PipwiseError, choose, estimate, pace, roll, rule, score
from pipwise.api.question import pose
from pipwise.api.schools import taught
from pipwise.cli import main
from pipwise.paces import studies
from pipwise.paces.pace import pace_data, pace_question, pace_text
from pipwise.render.layout import Page


@rule
def coin():
    return roll([0, 1])


@rule
def toss_twice():
    return coin() + coin()


@rule
def through_a_variable():
    total = 0
    for step in [coin, toss_twice]:
        total += step()
    return total


@rule
def with_an_inner_rule():
    @rule
    def turn():
        return roll("d6") + roll("d6")

    return turn() + turn() + turn()


@rule
def with_skips():
    """Of five passes, one is skipped and one never comes."""
    total = 0
    for number in range(5):
        if number == 1:
            continue
        total += roll("d2")
        if number == 3:
            break
    else:
        total += roll("d2")
    return total


@rule
def set_up_first():
    for _ in range(2):
        start = coin()
    for _ in range(3):
        for _ in range(2):
            start += roll("d2")
    return start


@rule
def dealing():
    return coin() + choose("First", [0, 1]) + coin() + choose("Second", [0, 1]) + coin()


@pytest.mark.parametrize(
    ("game", "rounds", "words", "calls"),
    [
        (through_a_variable, 2, "(for step in [coin, toss_twice])", {"coin": 3, "toss_twice": 1}),
        (with_an_inner_rule, 3, "one call of turn", {"turn": 3}),
        (with_skips, 3, "(for number in range(5))", {}),
        (set_up_first, 3, "(for _ in range(3))", {"coin": 2}),
        (toss_twice, 2, "one call of coin", {"coin": 2}),
    ],
)
@pytest.mark.parametrize("n", [None, 20])
def test_what_is_counted_as_a_round(game, rounds, words, calls, n):
    found = pace(game, n=n)
    assert found.rounds.chances == approx({rounds: 1}) and words in found.round
    assert found.calls == approx({game.__name__: 1} | calls)


def test_a_round_can_be_named():
    assert pace(dealing).rounds is None and "--round coin" in str(pace(dealing))
    assert pace(dealing, round="coin").rounds.mean == 3
    inner = set_up_first.function.__code__.co_firstlineno + 5
    assert [pace(set_up_first, round=name).rounds.mean for name in (inner, f"test_pace_rules.py:{inner}")] == [6, 6]
    with pytest.raises(PipwiseError, match=r"no play meets a rule or a loop con\b.*\n.*coin"):
        pace(dealing, round="con")


@rule
def push(needed):
    total = 0
    while (die := roll("d4")) > 1:
        total += die
        if total >= needed or choose("On", ["roll", "hold"]) == "hold":
            return total
    return 0


@rule
def sprint(may_draw: bool = False):
    mine = theirs = 0
    for _ in range(2):
        mine += push(7) + roll("d2") + roll("d2")
        theirs += push.by(1)(7)
    return (mine > theirs + 6) - (mine < theirs + 6) if may_draw else mine > theirs + 6


@pytest.mark.parametrize(("path", "may_draw"), [("native", False), ("native", True), ("heap", False)])
def test_sampled_plays_of_a_large_rule_have_the_true_chances(on_path, path, may_draw):
    """Whatever machine code folds or shares, the chances along a play are those that Python gives."""
    on_path("python")
    plain = pace(sprint, {"may_draw": may_draw}, n=20, seed=1)
    on_path(path)
    quick = pace(sprint, {"may_draw": may_draw}, n=20, seed=1)
    for own, other in zip(plain.tension.curves, quick.tension.curves, strict=True):
        assert own.chances == approx(other.chances)


@rule
def tally():
    score(roll("d6"))


@rule
def nothing():
    return "done"


@rule(score=lambda outcome: outcome["hits"])
def volley():
    return {"misses": 0, "hits": roll("d4")}


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("2d6", '--goal "outcome >= 7"'),
        ("4dF", '--goal "outcome >= 0"'),
        (volley, '--goal "hits >= 3"'),
        (tally, "Return the total instead"),
        (nothing, "the rule has no winner"),
    ],
)
def test_a_rule_with_no_winner_names_the_way_out(game, words):
    found = pace(game)
    assert found.comeback is pace_data(found)["comeback"] is None and words in " ".join(str(found).split())
    assert found.chart().to_dict()["vconcat"]


def test_secrets_say_whose_view_it_is():
    assert "onlooker who sees every secret" in pace("examples/kuhn.py").winning


def test_ties_are_told_only_where_there_are_some():
    @rule
    def idle():
        return choose("Wait", [1, 2]) > 0

    assert ['"Wait"' in pace(idle, n=n).notes[0] for n in (None, 20)] == [True, True]
    assert pace(dealing).notes == []


def test_a_taught_player_is_not_taught_again(monkeypatch):
    question = taught(pose("examples/duel.py", None, None, "good"), 1)
    limits = question.good.solver.limits
    monkeypatch.setattr("pipwise.api.approaches.Solver", None)
    assert pace_question(question).n is None and question.good.solver.limits is limits


def test_a_learnt_player_is_used_as_it_is(unsolved, monkeypatch):
    player = estimate(dealing, plays=500, n=2, seed=1).player
    monkeypatch.setattr("pipwise.api.schools.with_learnt_player", None)
    found = pace(dealing, policy=player, n=20)
    assert (found.play, found.choices.mean) == ("good", 2)


def test_it_makes_fewer_plays_when_time_is_short(monkeypatch):
    clock = iter(range(10**6))
    monkeypatch.setattr("pipwise.paces.samples.monotonic", lambda: next(clock))
    found = pace(toss_twice, n=1000, seconds=100)
    assert 20 < found.n < 100 and f"time for only {found.n} plays" in found.notes[0]
    with pytest.raises(LimitError, match="10 seconds are too few"):
        pace(toss_twice, n=1000, seconds=10)
    with pytest.raises(LimitError, match="--max-seconds"):
        pace(toss_twice, n=1000, limits=Limits(seconds=10))


def test_totals_that_are_too_many_are_said_to_be(monkeypatch):
    @rule
    def swings():
        for power in range(12):
            score(roll([-1, 1]) * 2**power)

    monkeypatch.setattr(studies, "_MOST_STEPS", 100)
    found = pace(swings)
    assert (found.rounds.mean, found.comeback) == (12, None) and "too many to follow" in found.winning


@pytest.mark.parametrize("wrong", [{"n": 1}, {"n": 2.5}, {"seconds": 0}, {"seconds": "9"}, {"seed": "x"}])
def test_bad_input_is_refused(wrong):
    with pytest.raises(PipwiseError, match=r"must be|is a whole number"):
        pace(coin, **wrong)


def test_the_result_is_plain_data_and_repeats():
    for n in (None, 50):
        found = pace("examples/truel.py", n=n, seed=4)
        assert pickle.loads(pickle.dumps(found)) == found == pace("examples/truel.py", n=n, seed=4)
        assert found.to_frame().groupby("of")["p"].sum().tolist() == approx([1, 1, 1])
    assert pace_text(found, Page(60, "ascii")).isascii()
    assert "&lt;b&gt;" in replace(found, heading=["<b>"])._repr_mimebundle_()["text/html"]


def test_the_command(capsys, tmp_path):
    with pytest.raises(SystemExit) as done:
        main(["pace", "examples/pig.py:pig", "target=2", "--json", "--plot", str(tmp_path / "pace.svg")])
    data = json.loads(capsys.readouterr().out)
    assert not done.value.code and "sample plays" in (tmp_path / "pace.svg").read_text()
    # Whoever first rolls more than 1 wins, so the side to roll has 6/7, and any play with a 1 has a comeback.
    assert (data["figures"], data["calls"]) == ("calculated", approx({"pig": 1, "turn": 6 / 5}))
    assert (data["comeback"], data["lead_changes"], data["rounds"]["mean"]) == approx((1 / 6, 1 / 5, 36 / 35))


def test_a_play_that_is_too_long_to_list_still_has_its_mean(monkeypatch):
    @rule
    def slog():
        while roll({True: 1, False: 99}) is False: pass  # fmt: skip  # noqa: E701

    monkeypatch.setattr("pipwise.paces.chains.LONGEST", 50)
    found = pace(slog)
    assert (found.rounds.mean, found.rounds.typical, found.rounds.long) == (approx(100), (11, None), None)
    assert found.round.endswith("(while roll({True: 1, False: 99}) is False)")
    assert f"52 or more  {0.99**51:.2%}" in str(found)  # The first pass starts before the count does.
    assert "in more than 1 play of 100" in str(found) and found.chart().to_dict()["vconcat"]
