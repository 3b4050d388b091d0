"""Tables, cards and grades for rules with secrets, against an oracle that plays the real function."""

import csv
import io
import json
import os
import pickle
import random
import re
from fractions import Fraction
from pathlib import Path

import pytest
from secret_generator import small_game
from secret_oracle import Game, judge, sequence_form_value

from pipwise import PipwiseError, choose, draw, grade_policy, load, reveal, roll, rule, score, show, solve, without
from pipwise import strategy_card as card_of
from pipwise import strategy_tables as tables_of
from pipwise.api.hidden_cursor import HiddenCursor
from pipwise.api.question import pose
from pipwise.language.advice import Advice
from pipwise.language.pauses import Choice
from pipwise.solvers.precision import solve_within_bounds
from pipwise.strategy.hidden.habits import followed_graph
from pipwise.strategy.hidden.knowledge import Knowledge
from pipwise.strategy.study import Study
from pipwise.strategy.words import odds_words

EXAMPLES = Path(__file__).parents[2] / "examples"
SEEDS = range(*map(int, os.environ.get("PIPWISE_SEEDS", "0:4").split(":")))
KUHN = f"{EXAMPLES}/kuhn.py"


@rule
def doors():
    prize = roll(range(3), seen_by=[])
    first = choose("Pick", range(3))
    opened = roll([door for door in range(3) if door not in (prize, first)])
    return choose("Pick again", [door for door in range(3) if door != opened]) == prize


@rule
def tip():
    prize = roll("d4", seen_by=[])
    show("low" if prize < 3 else "high")
    return choose("Guess", [1, 2, 3, 4]) == prize


@rule
def hunch():
    """Nothing reads the clues, and in either order they give the same odds."""
    prize = roll(["left", "right"], seen_by=[])
    hint = roll([prize, prize, "left", "right"])  # noqa: F841
    rumour = roll([prize, prize, "left", "right"])  # noqa: F841
    return choose("Guess", ["left", "right"]) == prize


@rule
def duel():
    """An open pick, then a secret one with hands that nothing reads again."""
    stake = choose("Stake", [1, 2])
    (hand,) = draw(1, (1, 2, 3), seen_by=0)
    (foe_hand,) = draw(1, without((1, 2, 3), [hand]), seen_by=1)
    ours, theirs = reveal("Play", range(hand + 1), range(foe_hand + 1))
    score(Fraction(theirs - ours, 2))
    return stake * ((ours > theirs) - (ours < theirs))


@rule
def replayed():
    """Side 0 may claim a high card, and a round without a claim is played again for a small fee."""
    while True:
        card = roll([1, 2], seen_by=0)
        if choose("Claim", ["claim", "pass"]) == "claim":
            if choose("Doubt", ["believe", "doubt"], by=1) == "believe":
                return 1
            return 2 if card == 2 else -2
        if roll([0, 1]):
            return -1


def read(card, facts):
    """The oracle's behaviour for a card, from its printed words alone. `facts` gives what a memory holds."""

    def holds(text, known):
        name, denied, value, way = re.fullmatch(r"(.+?) is (not )?(.+?)(?: or (more|less))?", text).groups()
        if value.startswith("the same as "):
            value = str(known[value.removeprefix("the same as ")])
        if way:
            return int(known[name]) >= int(value) if way == "more" else int(known[name]) <= int(value)
        return (str(known[name]) == value) != bool(denied)

    def place(text, options, known):
        labels = list(map(str, options))
        if text.startswith("the same as "):
            text = str(known[text.removeprefix("the same as ")])
        if text.startswith("the first option other than "):
            return next(at for at, label in enumerate(labels) if label != str(known[text.split()[-1]]))
        if text.startswith("the lowest number above "):
            return next((at for at, option in enumerate(options) if option > int(known[text.split()[-1]])), None)
        if text in ("the first option", "the lowest number", "the last option", "the highest number"):
            return 0 if text.split()[1] in ("first", "lowest") else len(options) - 1
        assert " " not in text, text
        return labels.index(text) if text in labels else None

    def shares(action):
        action = re.sub(r", if (that is|they are all) offered.*|^at random, ", "", action)
        found = {}
        for part in re.split("; |, or else ", action):
            match = re.fullmatch(r"(.+?) \(?(\d+) times? in (\d+)\)?", part)
            found[match[1] if match else part] = (
                Fraction(*map(int, match.group(2, 3))) if match else 1 - sum(found.values())
            )
        return found

    def behaviour(memory, choice):
        known, weights = facts(memory), [0] * len(choice.options)
        for line in (line for line in card.lines if line.prompt == choice.prompt):
            opening, action = line.text.split(": ", 1)
            if opening.startswith("If ") and not all(holds(each, known) for each in opening[3:].split(" and ")):
                continue
            picks = [(place(text, choice.options, known), share) for text, share in shares(action).items()]
            if all(at is not None for at, _ in picks):
                for at, share in picks:
                    weights[at] += share
                return weights
        return [1, *weights[1:]]

    return behaviour


def named(*names):
    """Gives names to the results and shown values of a memory, in order."""

    def facts(memory):
        seen = [event[1].strip("(,)'") for event in memory if event[0] in ("result", "shown")]
        picks = [event[1] for event in memory if event[0] == "picked"]
        return dict(zip(names, seen, strict=False)) | dict.fromkeys(["first", "your last pick"], picks and picks[0])

    return facts


def with_stake(memory):
    return named("hand")(memory) | dict.fromkeys(["stake", "your last pick"], 1 + (named()(memory)["first"] or 0))


@pytest.mark.parametrize(
    ("target", "side", "lines", "facts", "is_whole"),
    [
        (KUHN, 0, None, named("card"), True),
        (KUHN, 1, None, named("foe_card"), True),
        (KUHN, 0, 2, named("card"), False),
        (KUHN, 1, 3, named("foe_card"), False),
        (doors, 0, None, named("opened"), True),
        (tip, 0, None, named("the last thing shown"), True),
        (hunch, 0, None, named("hint", "rumour"), True),
        (duel, 0, 3, with_stake, False),
        (duel, 1, 2, lambda memory: named("foe_hand")(memory) | {"stake": memory[0][1]}, False),
    ],
)
def test_a_card_gets_what_it_says_as_printed(target, side, lines, facts, is_whole):
    game, card = load(target) if isinstance(target, str) else target, card_of(target, side=side, lines=lines)
    assert len(card.lines) <= (lines or 8)
    assert card.score == pytest.approx(sequence_form_value(Game(game, fixed={side: read(card, facts)})), abs=1e-8)
    assert card.best == pytest.approx(sequence_form_value(Game(game)), abs=1e-8)
    assert card.loss == pytest.approx(0 if is_whole else abs(card.best - card.score), abs=1e-8)


def test_a_whole_card_makes_sense_where_it_never_leads():
    behaviour, asked = read(card_of(KUHN), named("card")), Choice("Fold or call", ("fold", "call"), None, 0)
    assert [behaviour((("result", face),), asked) for face in "13"] == [[1, 0], [0, 1]]


def test_a_card_against_a_policy():
    card = card_of(KUHN, policy="1:always_pay")
    fixed = {0: read(card, named("card")), 1: lambda memory, choice: [0, 1]}
    assert card.score == pytest.approx(sum(play.chance * play.score for play in Game(load(KUHN), fixed=fixed).plays))
    assert not card.loss


def test_a_card_for_a_loop_of_rounds():
    card = card_of(replayed, lines=2)
    behaviour, asked = read(card, named("card")), Choice("Claim", ("claim", "pass"), None, 0)
    low, high = (behaviour((("result", face),), asked)[0] for face in "12")
    passes = 1 - Fraction(low + high, 2)
    worst = min(Fraction(low + high, 2), high - low)
    assert card.score == pytest.approx((worst - passes / 2) / (1 - passes / 2))


def test_a_mix_reads_like_a_rulebook(strategy):
    assert "call 1 time in 3, or else fold" in strategy(f"{KUHN} --side 1 --card")
    told = strategy(f"{KUHN} --side 1")
    assert "After their check." in told
    assert re.search(r"1 +0\.\d+ +bet 1 time in 3, or else check", told)
    assert odds_words({"a": 0.64, "b": 0.36}) == "a (64%); b (36%)"
    assert odds_words({"a": 0.999, "b": 0.001}) == "a, nearly always"
    assert odds_words({"bid 2": 0.251, "bid 3": 0.749}) == "bid 2 (1 time in 4), or else bid 3"


@pytest.mark.parametrize(("side", "own", "secret"), [(0, "card", "foe_card"), (1, "foe_card", "card")])
def test_a_side_is_shown_only_its_own_card(strategy, side, own, secret):
    for form in ("", "--json", "--csv", "--card --html", f"--policy {side}:always_pay --json"):
        told = strategy(f"{KUHN} --side {side} {form}")
        assert re.search(rf"\b{own}\b", told := told.replace("foe card", "foe_card"))
        assert not re.search(rf"\b{secret}(\"|,| is \d|  +per)", told)
    assert "that its side knows" in strategy(f"{KUHN} --side {side} --where {secret}=1", 2)


def test_the_tables_are_an_equilibrium(strategy):
    choices = json.loads(strategy(f"{KUHN} --json"))["choices"]
    for side, name in enumerate(["card", "foe_card"]):
        mixes = {
            (each["prompt"], each["variables"][name]): [option["chance"] for option in each["options"]]
            for table in choices
            for each in table["situations"]
            if table["side"] == side
        }

        def behaviour(memory, choice, mixes=mixes):
            return mixes.get((choice.prompt, int(named("card")(memory)["card"])), [1, 1])

        assert sequence_form_value(Game(load(KUHN), fixed={side: behaviour})) == pytest.approx(-1 / 18)
    options = [option for table in choices for each in table["situations"] for option in each["options"]]
    assert all(option["best"] == (option["chance"] > 0) for option in options)
    assert choices[1]["situations"][0]["seen"][0][1:] == ["side 0 picks check", "side 1 picks bet"]


def test_what_is_dead_but_remembered_is_listed(strategy):
    (table,) = tables_of(duel, side=0, choice="play").choices
    assert {each.variables["hand"] for each in table.situations} == {1, 2, 3}
    assert all(len(each.options) == each.variables["hand"] + 1 for each in table.situations)
    (table,) = tables_of(hunch, where="hint=left rumour=left").choices
    assert [each.options[0].worth for each in table.situations] == [pytest.approx(9 / 10)]
    rows = csv.DictReader(io.StringIO(strategy(f"{KUHN} --csv --where 'foe_card=2' --choice fold")))
    assert {row["after"] for row in rows} == {"their bet"}


def test_a_situation_is_still_five_things_and_keeps_what_was_seen():
    situation = next(each for each in solve(KUHN).strategy if each.prompt == "Fold or call" and each.side == 0)
    assert len(situation) == 5
    assert pickle.loads(pickle.dumps(situation)).seen == situation.seen != []


def test_the_tables_can_be_drawn_and_shown_in_a_notebook():
    tables = tables_of(KUHN, side=1, tolerance=0.01)
    assert "foe_card" in json.dumps(tables.chart().to_dict())
    assert "1 time in 3" in tables._repr_mimebundle_()["text/html"]
    with pytest.raises(PipwiseError, match="no choice has a variable card"):
        tables.chart("card")


def test_a_grade_is_against_the_best_reply():
    grade = grade_policy(KUHN, policy="honest", tolerance=1e-6)
    honest = {0: lambda memory, choice: [memory[0][1] != "(3,)", memory[0][1] == "(3,)"]}
    assert grade.score == pytest.approx(sequence_form_value(Game(load(KUHN), fixed=honest)), abs=1e-6)
    assert sum(each.loss for each in grade.mistakes) >= grade.loss > 0
    assert (grade.mistakes[0].variables["card"], grade.mistakes[0].played) == (2, {"fold": 1})


@pytest.mark.parametrize(
    ("target", "policy"), [(doors, "first"), (hunch, "random"), (hunch, "sloppy-50"), (KUHN, ["honest", "random"])]
)
def test_with_one_side_the_mistakes_add_up_to_the_loss(target, policy):
    grade = grade_policy(target, policy=policy)
    assert sum(each.loss for each in grade.mistakes) == pytest.approx(grade.loss)
    assert grade.loss > 0


@pytest.mark.parametrize("policy", ["first", "1:random", "sloppy-20"])
@pytest.mark.parametrize("target", [duel, replayed])
def test_with_two_sides_they_add_up_to_no_less(target, policy):
    grade = grade_policy(target, policy=policy)
    assert sum(each.loss for each in grade.mistakes) >= grade.loss - 1e-8


@pytest.mark.parametrize("seed", SEEDS)
def test_any_habit_that_goes_by_what_is_shown_can_be_followed_and_is_scored_truly(seed, tmp_path):
    """The oracle refuses a mix that differs between two plays which the side cannot tell apart."""
    game = small_game(seed, tmp_path)
    study = Study.of(pose(game.rule, None, None, None), None, None)
    if not study.hides:
        return
    sides, cursor = [Knowledge(study, side) for side in (0, 1)], HiddenCursor(study.solver)

    def habit(juncture):
        luck = random.Random(repr((juncture.prompt, juncture.variables, juncture.options)))
        weights = [luck.randint(0, 2) + (at == 0) for at in range(len(juncture.options))]
        return {at: Fraction(weight, sum(weights)) for at, weight in enumerate(weights) if weight}

    def ask(history, side):
        place, size = cursor._first, len(cursor.advice(history, side))
        for picks in history:
            place = place.after[picks]
        mix = (
            habit(sides[side].junctures[sides[side].places[place.spread, place.play[1 + side]]]) if size > 1 else {0: 1}
        )
        return [Advice(None, None, mix.get(at, 0), False) for at in range(size)]

    for own, sure in zip(sides, judge(game, ask).replies, strict=True):
        followed = followed_graph(own, lambda place, own=own: habit(own.junctures[place]))
        if own.junctures:
            assert study.shown(solve_within_bounds(followed).values[0]) == pytest.approx(sure, abs=1e-7)
    card, grade = (
        card_of(
            game.rule,
        ),
        grade_policy(game.rule, policy="random"),
    )
    assert card.loss == pytest.approx(abs(card.best - card.score), abs=1e-7)
    assert sum(each.loss for each in grade.mistakes) >= grade.loss - 1e-7
    assert tables_of(game.rule)._report()
