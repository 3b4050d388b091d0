"""Players who slip, against twin rules in which the slip is written out, and against small recursions."""

import os
import pickle
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import pytest
from replay import Ending, answers, game_value, value_of
from rule_generator import small_rule

import pipwise
from pipwise import PipwiseError, choose, pool, reveal, roll, rule, score, simulate, solve
from pipwise.explore import plain, stages
from pipwise.language.pauses import Choice, Reveal
from pipwise.language.policies import Policy, policies_for

PATHS = ["python", "native", "heap"]
SEEDS = range(*map(int, os.environ.get("PIPWISE_SEEDS", "0:7").split(":")))


def lot(slips, count):
    """The faces of a die that shows -1 for no slip, and else the option slipped to. `slips` is in tenths."""
    return [-1] * (10 - slips) * count + list(range(count)) * slips


@rule
def turn(needed, slips=None):
    total = 0
    while (die := roll("d4")) != 1:
        total += die
        if total >= needed:
            return total
        pick = -1 if slips is None else roll(lot(slips, 2))
        if pick == 1 or (pick == -1 and choose("Go on?", ["roll", "hold"]) == "hold"):
            return total
    return 0


@rule
def race(target: int = 9, first=None, second=None) -> bool:
    a = b = 0
    while True:
        a += turn(target - a, first)
        if a >= target:
            return True
        b += turn.by(1)(target - b, second)
        if b >= target:
            return False


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize(("first", "second"), [(2, None), (None, 3), (1, 6), (10, 0)])
def test_sloppy_play_in_a_loop_is_that_of_the_twin(on_path, path, first, second):
    twin = solve(race, {"first": first, "second": second}, exact=True).score
    on_path(path)
    policy = [None if each is None else f"sloppy-{10 * each}" for each in (first, second)]
    result = solve(race, policy=policy)
    assert result.stats.path == ("python" if path == "python" else "native")
    assert abs(result.score - twin) <= result.error
    assert solve(race, policy=policy, exact=True).score == twin


@rule
def duel(rounds: int = 2, first=None, second=None, swapped: bool = False):
    lead = 0
    for _ in range(rounds):
        a, b = clash.by(swapped)(second if swapped else first, first if swapped else second)
        lead += (a * 2 - b) % 5 - 2 + a * b - roll("d2")
    return lead


@rule
def clash(first, second):
    a, b = reveal("Stance", [0, 1, 2], [0, 1])
    if first is not None and (slip := roll(lot(first, 3))) >= 0:
        a = slip
    if second is not None and (slip := roll(lot(second, 2))) >= 0:
        b = slip
    return a, b


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize(("first", "second"), [(3, None), (None, 7), (4, 2), (10, 5), (5, 10), (10, None), (10, 10)])
def test_nobody_sees_a_slip_at_a_reveal(on_path, path, swapped, first, second):
    twin = solve(duel, {"first": first, "second": second, "swapped": swapped}, exact=True).score
    on_path(path)
    policy = [None if each is None else f"sloppy-{10 * each}" for each in (first, second)]
    result = solve(duel, {"swapped": swapped}, policy=policy, exact=True)
    assert (result.score, result.stats.path) == (twin, "python" if path == "python" else "native")


@rule
def standoff(slips: int = 0) -> bool:
    while True:
        a, b = reveal("Guess", [0, 1], [0, 1])
        if slips and (slip := roll(lot(slips, 2))) >= 0:
            a = slip
        if a != b:
            return False
        if a or roll("d6") > 5:
            return True


@pytest.mark.parametrize("path", PATHS)
def test_a_reveal_in_a_loop(on_path, path):
    twin = solve(standoff, {"slips": 9})
    on_path(path)
    result = solve(standoff, policy="sloppy-90")
    assert abs(result.score - twin.score) <= result.error + twin.error


@dataclass
class Climber:
    height: int = 0
    last: int = 0


@rule
def climb(steps: int = 4):
    me = Climber()
    for left in range(steps, 0, -1):
        height = me.height
        stride = choose("Stride", [0, 1, 3])
        me.last = roll("d4")
        me.height = height + stride if me.last > stride else 0
        score(left == 2 and stride)
    return me.height


def rash(prompt, options, height):
    return {None: 2, 3: height}


def climbed(fixed):
    @cache
    def value(height, left):
        if not left:
            return height
        worths = {s: worth(height, left, s) for s in (0, 1, 3)}
        mix = fixed(height)
        return sum(p * worths[s] for s, p in mix.items()) + (1 - sum(mix.values())) * max(worths.values())

    def worth(height, left, stride):
        kept = Fraction(4 - stride, 4)
        return (left == 2) * stride + kept * value(height + stride, left - 1) + (1 - kept) * value(0, left - 1)

    return value, worth


WAYS = [
    (rash, lambda height: {3: Fraction(height, height + 2)}),
    ("sloppy-12.5", lambda height: dict.fromkeys((0, 1, 3), Fraction(1, 24))),
]


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize(("policy", "fixed"), WAYS)
def test_best_play_knows_of_later_slips(on_path, path, policy, fixed):
    on_path(path)
    value, worth = climbed(fixed)
    result = solve(climb, policy=policy, exact=True)
    assert result.score == value(0, 4)
    assert solve(climb, policy=policy).score == pytest.approx(float(value(0, 4)), abs=1e-12)
    advice = result.strategy.cursor().advice(0)
    assert [each.worth for each in advice] == [worth(0, 4, stride) for stride in (0, 1, 3)]
    assert [each.chance for each in advice] == [each.best for each in advice]
    assert sum(each.visits for each in result.strategy) == 4


@pytest.mark.parametrize("n", [3000, 100_000])
@pytest.mark.parametrize(("game", "policy"), [(climb, rash), (duel, ["sloppy-40", "sloppy-20"]), (race, "1:sloppy-50")])
def test_plays_agree_with_the_solver(game, policy, n):
    sampled = simulate(game, policy=policy, n=n, seed=1, workers=1)
    assert abs(sampled.score - solve(game, policy=policy).score) < 4 * sampled.spread / n**0.5


def test_good_play_takes_the_share_of_best_play():
    sampled = simulate(coin_or_dice, policy=["sloppy-50", "good"], n=2000, seed=1, workers=1, plays=100)
    assert sampled.score == pytest.approx(0.75, abs=0.04)
    assert "at random 50% of the time and otherwise plays well" in " ".join(sampled._html())


@rule
def coin_or_dice():
    return choose("Take", [None, 1]) or 0


def test_none_as_an_option_is_that_option():
    assert solve(coin_or_dice, policy=lambda prompt, options: {None: 3, 1: 1}, exact=True).score == Fraction(1, 4)
    assert solve(coin_or_dice, policy="sloppy-20", exact=True).score == Fraction(9, 10)


def test_all_the_weight_on_none_is_best_play():
    assert (
        solve(climb, policy=lambda prompt, options: {None: 1, 3: 0}, exact=True).score == solve(climb, exact=True).score
    )


@pytest.mark.parametrize(
    "name", ["sloppy", "sloppy-", "sloppy-101", "sloppy--5", "sloppy-nan", "sloppy-1e1", "sloppy20"]
)
def test_a_bad_percentage_is_refused(name):
    with pytest.raises(PipwiseError, match="needs a percentage from 0 to 100"):
        solve(climb, policy=name)


def test_a_policy_of_the_rule_keeps_its_name():
    @rule(policies={"sloppy-20": lambda prompt, options: 0})
    def pick():
        return choose("Take", [0, 1])

    assert solve(pick, policy="sloppy-20").score == 0


def test_a_sloppy_policy_can_be_rebuilt_and_sent():
    policy = policies_for(climb, "sloppy-20", {})[0]
    again = Policy(policy.name, pickle.loads(pickle.dumps(policy.function)))
    assert again.function == policy.function and again.is_sloppy


@rule
def fragile():
    return 1 // choose("Divide by", [roll("d2"), 0])


@pytest.mark.parametrize("path", PATHS)
def test_an_error_after_a_free_choice_has_its_trail(on_path, path):
    on_path(path)
    with pytest.raises(PipwiseError, match="Divide by -> 0"):
        solve(fragile, policy=lambda prompt, options: {None: 1, options[0]: 1})


@rule(minimize=True)
def tries():
    count = 0
    while True:
        count += 1
        if roll("d6") > choose("Need", [2, 4]):
            return count


def test_an_endless_rule_keeps_its_bound():
    result = solve(tries, policy="sloppy-40")
    assert abs(result.score - Fraction(5, 3)) <= result.error < 1e-8


@pytest.mark.parametrize(("game", "policy"), [(climb, "sloppy-20"), (duel, "sloppy-20")])
def test_the_audit_finds_wrong_chances(monkeypatch, doubted, game, policy):
    def skewed(pause, played, stage):
        kind, edges = stages.branches(pause, played, stage)
        return kind, [(to, Fraction(1, len(edges)) if chance != 1 else 1) for to, chance in edges]

    monkeypatch.setattr(plain, "branches", skewed)
    with pytest.raises(PipwiseError):
        solve(game, policy=policy)


@pytest.mark.parametrize(("policy", "fixed"), WAYS)
def test_the_mistakes_of_a_grade_add_up_to_its_loss(policy, fixed):
    grade = pipwise.grade_policy(climb, policy=policy)
    loss = climbed(lambda height: {})[0](0, 4) - climbed(fixed)[0](0, 4)
    assert grade.loss == pytest.approx(float(loss))
    assert sum(mistake.loss for mistake in grade.mistakes) == pytest.approx(float(loss))


def test_tables_and_reviews_count_every_time_that_a_choice_arises():
    tables = pipwise.strategy_tables(climb, policy="sloppy-30")
    assert sum(each.visits for table in tables.choices for each in table.situations) == pytest.approx(4)
    reviewed = pipwise.review(climb, policy="sloppy-30")
    assert not reviewed.skipped
    assert next(each.numbers["arises"] for each in reviewed.findings if each.kind == "choice-value") == pytest.approx(4)
    assert all("when it does not slip" in " ".join(each.notes) for each in (tables, reviewed))


def slipping_value(tree, game, slips):
    """The oracle's value, where each side takes any option by lot with its chance in `slips`."""
    if isinstance(tree, Ending):
        return value_of(tree, game, {})
    values = {picks: slipping_value(branch, game, slips) for picks, branch in tree.branches.items()}
    if not isinstance(pause := tree.pause, Choice | Reveal):
        return sum(chance * values[picks] for picks, chance in answers(pause).items())
    first, second = pause if isinstance(pause, Reveal) else (pause, pause._replace(options=[0]))

    def taken(choice, meant, at):
        return slips[choice.side] / len(choice.options) + (1 - slips[choice.side]) * (at == meant)

    def worth(row, column):
        return sum(taken(first, row, at[0]) * taken(second, column, (*at, 0)[1]) * each for at, each in values.items())

    sign = 1 if first.side == game.options.get("minimize", False) else -1
    rows, columns = range(len(first.options)), range(len(second.options))
    return sign * game_value([[sign * worth(row, column) for column in columns] for row in rows])


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_rule_solves_as_it_plays(seed, path, tmp_path, on_path):
    game, tree = small_rule(seed, True, tmp_path)
    on_path(path)
    slips = [(25, 0), (0, 40), (10, 75), (100, 50)][seed % 4]
    wanted = slipping_value(tree, game, [Fraction(each, 100) for each in slips])
    assert solve(game, policy=[f"sloppy-{each}" for each in slips], exact=True).score == wanted


@rule
def throw():
    dice = pool(4, "d6")
    low = choose("Reroll", [0, 1, 2])
    return int(sum(dice[low:]) + sum(pool(low, "d6")) > 15)


@rule
def throws():
    total = 0
    for _ in range(4):
        total += throw()
        total += choose("Double", [0, total]) * (roll("d4") - 2)
    return total


def test_a_shared_call_slips_too(on_path):
    on_path("python")
    wanted = solve(throws, policy="sloppy-30", exact=True)
    on_path("native")
    result = solve(throws, policy="sloppy-30")
    assert result._explorer.graph.bodies
    assert abs(result.score - wanted.score) <= result.error
    cursors = [each.strategy.cursor() for each in (result, wanted)]
    for picks in [(0, 0, 1, 3)], [(1,), (3,)]:
        for cursor in cursors:
            list(map(cursor.step, picks))
        found, exact = ([float(each.worth) for each in cursor.advice(0)] for cursor in cursors)
        assert found == pytest.approx(exact)


def wavering(prompt, options, lead):
    """It reads a variable, and comes to the same as sloppy-40."""
    return {None: 6 * len(options)} | dict.fromkeys(options, 4)


@pytest.mark.parametrize("path", PATHS)
def test_a_policy_that_reads_the_state_slips_at_a_reveal(on_path, path):
    twin = solve(duel, {"first": 4, "second": 4}, exact=True).score
    on_path(path)
    assert solve(duel, policy=[wavering, wavering], exact=True).score == twin


def test_a_grade_at_a_reveal_counts_the_slips():
    grade = pipwise.grade_policy(duel, policy=["sloppy-40", "random"])
    loss = solve(duel, {"second": 10}).score - solve(duel, {"first": 4, "second": 10}).score
    assert sum(mistake.loss for mistake in grade.mistakes) == pytest.approx(loss)
