"""Large rules beside Storm, OpenSpiel and a solver written for one game. Name some of the parts to run only those."""

import json
import sys
import tempfile
from fractions import Fraction

from measuring import Run, heading, measure, report

TIMED = """
import sys, time, llvmlite.binding, pipwise, pipwise.explore.attempts, pipwise.solvers.native.solution
rule, solve = pipwise.load(sys.argv[1]), pipwise.solve
began = time.perf_counter()
print(solve(rule, {"target": int(sys.argv[2])}).score, time.perf_counter() - began)
"""
PIGS = {"as two rules": "examples/pig.py:pig", "as one loop": "bench/rules.py:pig"}


def odds(*arguments: str, cache: str = "") -> tuple[dict, Run]:
    run = measure("-m", "pipwise", "odds", *arguments, "--json", cache=cache)
    return json.loads(run.output), run


def agree(ours: float | Fraction, theirs: float | Fraction, within: float) -> None:
    if not abs(ours - theirs) <= within:
        raise SystemExit(f"The answers differ: {float(ours)} and {float(theirs)}")


def faster(ours: float, theirs: float) -> str:
    return f"{theirs / ours:.1f} times faster ({ours:.2f} s against {theirs:.2f} s)"


def duel(warm: str) -> None:
    answer, ours = odds("examples/duel.py", "health=140", "foe=200")
    storm = measure("bench/peers/storm.py", "duel", 140, 200)
    agree(answer["score"], 0.407015730085, 1e-9)
    agree(answer["score"], float(storm.output), 1e-4)
    report(
        "Big duel, cold, beside Storm", faster(ours.seconds, storm.seconds), "10", storm.seconds >= 10 * ours.seconds
    )
    share = ours.megabytes / storm.megabytes
    memory = f"{share:.2f} of Storm's ({ours.megabytes:.0f} MB against {storm.megabytes:.0f} MB)"
    report("Big duel, memory", memory, "0.5", share <= 0.5)


def exact(warm: str) -> None:
    for name, rule, model in (
        ("Solitaire Pig to 300", ["examples/pig.py:solitaire", "target=300"], ["pig", 300]),
        ("Duel at 30", ["examples/duel.py", "health=30", "foe=30"], ["duel", 30, 30]),
    ):
        (answer, ours), storm = odds(*rule, "--exact"), measure("bench/peers/storm.py", *model, "exact")
        agree(Fraction(answer["exact"]), Fraction(storm.output), 0)
        met = storm.seconds >= 2 * ours.seconds
        report(f"{name}, exact, cold, beside Storm", faster(ours.seconds, storm.seconds), "2", met)


def spiel(warm: str) -> None:
    value, theirs = map(float, measure("bench/peers/spiel.py", 40, repeat=1).output.split())
    for form, rule in PIGS.items():
        score, ours = map(float, measure("-c", TIMED, rule, 40, cache=warm).output.split())
        agree(score, value, 1e-6)
        report(f"Pig to 40 {form}, warm, beside OpenSpiel", faster(ours, theirs), "100", theirs >= 100 * ours)


def pig(warm: str) -> None:
    value, theirs = map(float, measure("bench/peers/pig_by_hand.py", 100).output.split())
    for form, rule in PIGS.items():
        run = measure("-c", TIMED, rule, 100, cache=warm)
        score, ours = map(float, run.output.split())
        agree(score, value, 1e-9)
        measured = f"{ours / theirs:.1f} times as long ({ours:.2f} s against {theirs:.3f} s), {run.megabytes:.0f} MB"
        met = ours <= 5 * theirs and run.megabytes < 500
        report(f"Pig to 100 {form}, warm, beside numba by hand", measured, "5, 500 MB", met)


def goofspiel(warm: str) -> None:
    answer, run = odds("examples/goofspiel.py")
    agree(answer["score"], 0, 1e-9)
    report("Goofspiel, 6 cards, cold", f"{run.seconds:.2f} s", "10 s", run.seconds < 10)


def scaling(warm: str) -> None:
    sizes = (90, 130), (285, 411)
    (few, small), (many, large) = (
        odds("examples/duel.py", f"health={health}", f"foe={foe}", cache=warm) for health, foe in sizes
    )
    time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
    work = f"Duel, {many['states'] / few['states']:.1f} times the states ({many['states']:,})"
    report(work, f"{time:.1f} times the time, {memory:.1f} times the memory", "13", max(time, memory) <= 13)


def yahtzee(warm: str) -> None:
    value, theirs = map(float, measure("bench/peers/yahtzee_by_hand.py", 13, repeat=1).output.split())
    run = measure("-m", "pipwise", "odds", "bench/rules.py:yahtzee", "--json", repeat=1)
    agree(json.loads(run.output)["score"], value, 1e-8)
    measured = f"{run.seconds / theirs:.1f} times as long ({run.seconds:.1f} s against {theirs:.1f} s)"
    work = "Solitaire Yahtzee, cold, beside numba by hand"
    report(
        work, f"{measured}, {run.megabytes:,.0f} MB", "5, 2,000 MB", run.seconds <= 5 * theirs and run.megabytes <= 2000
    )


def main() -> None:
    sys.set_int_max_str_digits(0)
    parts = {part.__name__: part for part in (duel, exact, spiel, pig, goofspiel, scaling, yahtzee)}
    heading("Large rules")
    with tempfile.TemporaryDirectory() as warm:
        for name in sys.argv[1:] or parts:
            parts[name](warm)


if __name__ == "__main__":
    main()
