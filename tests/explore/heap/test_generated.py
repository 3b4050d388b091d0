"""Random rules, packed with what the heap's kernels do, solve to the same fractions as replaying them down every path.

PIPWISE_SEEDS=0:1000 runs other seeds.
"""

import os
import traceback
from collections import Counter

import pytest
from heap_generator import POLICY_PICKS, POLICY_WRITTEN_OUT, mistaken_source, packed_source
from replay import Fork, TooManyPlaysError, best_score, endings, tree_of, value_of

from pipwise import PipwiseError, load, solve
from pipwise.language.pauses import Choice
from pipwise.machine.answers import choices_in

SEEDS = range(*map(int, os.environ.get("PIPWISE_SEEDS", "0:8").split(":")))
MOST_PLAYS, STATEMENTS = 60, 24


@pytest.fixture(scope="module")
def reasons():
    """For each rule that has been solved, what kept it off the native path, if anything."""
    return []


def sound_rule(seed, folder):
    """The first rule from this seed that has few plays, less its statements that raise an error."""
    for attempt in range(100):
        source = packed_source(seed, attempt)
        while source:
            file = folder / f"played_{seed}_{attempt}_{len(source.pieces)}.py"
            file.write_text(POLICY_PICKS.sub(POLICY_WRITTEN_OUT, str(source)))
            try:
                compile(file.read_text(), file, "exec")
            except SyntaxError as error:  # A `:=` may land where Python forbids it.
                source = source.without_line(error.lineno)
                continue
            rule = load(f"{file}:top")
            try:
                return str(source), rule, tree_of(rule, {}, MOST_PLAYS)
            except TooManyPlaysError:
                break
            except Exception as error:
                lines = [
                    each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == str(file)
                ]
                source = next(filter(None, map(source.without_line, reversed(lines))), None)
    raise AssertionError("the generator gives no small rule")


def check_advice(cursor, rule, tree, picks=()):
    """At each choice of each play, the options lie as far apart as the oracle has them."""
    if not isinstance(tree, Fork):
        return
    cursor.restart()
    for each in picks:
        cursor.step(each)
    for choice in choices_in(tree.pause):
        worths = [each.worth for each in cursor.advice(choice.side)]
        if isinstance(tree.pause, Choice):
            values = [value_of(branch, rule, {}) for branch in tree.branches.values()]
            assert [worth - worths[0] for worth in worths] == [value - values[0] for value in values]
    for answer, branch in tree.branches.items():
        check_advice(cursor, rule, branch, (*picks, answer))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_packed_rule_solves_as_it_plays(seed, tmp_path, on_path, reasons):
    source, rule, tree = sound_rule(seed, tmp_path)
    on_path("heap")
    if has_policy := bool(POLICY_PICKS.search(source)):
        (file := tmp_path / f"solved_{seed}.py").write_text(source)
        result = solve(f"{file}:top", exact=True, policy="policy")
    else:
        result = solve(rule, exact=True)
    reasons.append(result.stats.why)
    assert result.score == value_of(tree, rule, {})
    if seed % 3 == 0:
        table = Counter()
        for ending, chance in endings(tree):
            table[ending.outcome] += chance
        assert result.outcomes == table
    elif not has_policy:
        check_advice(cursor := result.strategy.cursor(), rule, tree)
        assert not cursor._analyses, "a state was not found in the graph"


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_a_statement_that_raises_an_error_as_written_gives_no_figure(seed, tmp_path, on_path, unaudited):
    """One kernel serves all the statements, since a parameter picks among them. A number would be written into it."""
    (file := tmp_path / f"mistaken_{seed}.py").write_text(mistaken_source(seed, STATEMENTS))
    rule, errors = load(f"{file}:top"), 0
    on_path("heap")
    with unaudited():
        for which in map(str, range(STATEMENTS)):
            try:
                right = best_score(rule, which=which)
            except Exception as error:
                errors += 1
                with pytest.raises(PipwiseError) as raised:
                    solve(rule, {"which": which}, exact=True)
                assert isinstance(error, PipwiseError) or type(error).__name__ in raised.value.message
            else:
                assert solve(rule, {"which": which}, exact=True).score == right
    assert errors


def test_most_of_the_packed_rules_stay_native(reasons):
    if len(reasons) < 8:
        pytest.skip("too few rules have been solved")
    assert reasons.count("") >= 0.8 * len(reasons), set(reasons)
