"""Odds, sweeps and tunings of a rule with secrets that is solved only roughly."""

import json
import random
import re
from fractions import Fraction
from pathlib import Path

import pytest

from pipwise import PipwiseError, solve, sweep, tune
from pipwise.api.reports import rivals
from pipwise.render.figures import rough, rough_reach, within_reach
from pipwise.sweeps.results import Axis, Cell, Sweep
from pipwise.sweeps.tunings import tuned
from pipwise.sweeps.words import standings_lines

DUDO = f"{(Path(__file__).parents[2] / 'examples/dudo.py').as_posix()}:bidding"
VALUE = Fraction(-7, 258)
"""With one d6 each, from Neller and Lanctot (2013)."""


def swept(*cells, kind="parameter"):
    """Of chances, each with its bound."""
    made = [Cell((at,), {}, score, error, is_chance=True) for at, (score, error) in enumerate(cells)]
    return Sweep("", "It wins", True, (Axis("x", tuple("ABC"[: len(cells)]), kind),), {}, made)


@pytest.mark.parametrize("is_chance", [False, True])
def test_the_words_of_a_wide_bound_cover_the_truth(is_chance):
    rng, scale = random.Random(1), 100 if is_chance else 1
    for _ in range(500):
        figure, error = rng.random() * (1 if is_chance else -50), 10 ** rng.uniform(-4.3, 0 if is_chance else 2)
        texts = rough(figure, error, is_chance), within_reach(rough_reach(figure, error), is_chance)
        shown, bound = (Fraction(re.search(r"-?[\d.]+", text)[0]) / scale for text in texts)
        assert abs(shown - Fraction(figure)) + Fraction(error) <= bound <= 3 * error
        assert (shown * 10 ** len(str(int(1 / error)))).denominator == 1
        assert texts[0] not in ("0%", "100%")


def test_odds_claim_no_more_than_the_bound(run):
    out = run(f"odds {DUDO} --tolerance 0.05 --at-least 1").out
    shown, bound = re.search(r"winnings: (-?0\.\d{2,3}) on average with best play \(within (\S+)\)", out).groups()
    assert abs(Fraction(shown) - VALUE) <= Fraction(bound) <= Fraction("0.05")
    assert "with near-best play (no bound is known)" in out
    assert json.loads(run(f"odds {DUDO} --tolerance 0.05 --json").out)["near_best"]
    assert "only near best" in run(f"odds {DUDO} --tolerance 0.05 --csv").err
    assert "near_best" not in run(f"odds {DUDO} faces=2 --tolerance 0.05 --json").out


def test_a_rule_past_its_time_is_offered_a_tolerance(run):
    assert "--tolerance 0.01" in run(f"odds {DUDO} mine=3 --max-seconds 0.3", status=3).err


def test_the_rivals_share_their_time(run, monkeypatch):
    monkeypatch.setattr(rivals, "monotonic", iter([0, 1, 60]).__next__)
    assert run(f"odds {DUDO} faces=2").out.count("Not solved here") == 1


def test_a_sweep_keeps_to_the_tolerance():
    found = sweep(DUDO, {"faces": [2, 6]}, tolerance=0.05, workers=1)
    small, large = found.cells
    assert small.error < 1e-9 < abs(large.score - VALUE) <= large.error <= 0.05
    assert not found.notes and "whiskers show the bounds" in " ".join(found._chart().lines)
    with pytest.raises(PipwiseError, match="tolerance must be a number above 0"):
        tune(DUDO, {"faces": [2, 6]}, 0, tolerance=-1)


def test_only_a_cell_that_is_tight_enough_is_resumed(run):
    def resumes(flags):
        return "Resuming" in run(f"sweep {DUDO} faces=5 --out out.csv {flags}").err

    assert [resumes(f"--tolerance {each}") for each in (0.1, 0.1, 0.001, 0.1)] == [False, True, False, True]
    assert Path("out.earlier-1.csv").exists()
    assert [resumes(flags) for flags in ("", "", "--tolerance 0.1")] == [False, True, True]


@pytest.mark.parametrize("flags", ["--at-least 1", "-n 20 --seed 1"])
def test_a_figure_without_a_bound_is_resumed_only_with_its_tolerance(run, flags):
    lines = [f"sweep {DUDO} faces=5 --out out.csv {flags} --tolerance {each}" for each in (0.1, 0.1, 0.01)]
    assert ["Resuming" in run(line).err for line in lines] == [False, True, False]


def test_a_part_of_near_best_play_has_no_bound(column):
    small, large = column(f"sweep {DUDO} faces=2,5 --at-least 1 --tolerance 0.1", "error")
    assert small < 1e-9 and large is None


def test_a_sampled_interval_allows_for_the_tolerance():
    tight, loose = (sweep(DUDO, {"faces": [2]}, n=50, seed=1, tolerance=each, workers=1) for each in (None, 0.1))
    low, high = tight.cells[0].interval
    assert loose.cells[0].interval == pytest.approx((low - 0.1, high + 0.1))


def test_a_roster_of_decks():
    Path("decks.csv").write_text('name,deck\nDeadly,"poison:2"\nGuarded,"poison:1,snooper:1"\n')
    fixed = {"cards": 1, "foe_cards": 1, "troops": 1, "foe_troops": 1}
    found = sweep("dune.bluff", fixed, rows="decks.csv", exact=True, workers=1)
    decks = {"poison": 2}, {"poison": 1, "snooper": 1}
    assert [cell.score for cell in found.cells] == [
        solve("dune.bluff", fixed | {"deck": deck}, exact=True).score for deck in decks
    ]


def test_entries_that_the_bounds_cannot_part_are_neither_ranked_nor_called_equal():
    assert standings_lines(swept((0.5, 0.02), (0.53, 0.02), (0.56, 0.02), kind="rows")) == [
        "Strongest entry: C (56% \xb13.0), but too close to tell from B",
        "Weakest entry: A (50% \xb13.0), but too close to tell from B",
    ]


def test_a_tuning_names_every_cell_that_may_be_the_nearest():
    tuning = tuned(swept((0.51, 1e-12), (0.52, 1e-12), (0.55, 0.06)), Fraction(1, 2))
    assert [cell.at for cell in tuning.nearest] == [(0,), (2,)]
    assert "The bounds cannot tell apart x=A and x=C" in str(tuning)
