"""Rules with secrets beside CFR+ in OpenSpiel and in LiteEFG. Name some of the parts to run only those.

Both stop at the same bound. Each side's best reply to the other's strategy gives a score, and the game's value lies
between the two. A peer stops when half of the gap between them, which OpenSpiel calls the exploitability, is at most
0.001. Pipwise stops when both are within 0.001 of the score that it reports, so its gap is no wider than that.

Times are for the whole process, with an empty cache. A peer is charged for one check of its exploitability, the last,
as if it knew beforehand how many iterations it needs. OpenSpiel's Dudo gives both sides the same number of dice, and
it has no Dune, so those rows have no peer. Two dice against two are beyond its tables.

LiteEFG is not in the `bench` extra, since it needs a C++ compiler and brings JAX with it. Its tabular solver needs only
what OpenSpiel installs and pandas: `pip install pandas && pip install --no-deps LiteEFG`.
"""

import json
import sys
from importlib.util import find_spec

from measuring import Run, heading, measure, report
from solving import agree, faster

BOUND = 0.001
DUDO = "examples/dudo.py:bidding"


def odds(*arguments: object, repeat: int = 3) -> tuple[dict, Run]:
    run = measure("-m", "pipwise", "odds", *arguments, "--json", repeat=repeat)
    return json.loads(run.output), run


def to_the_bound(*arguments: str, repeat: int = 3) -> tuple[dict, Run]:
    answer, run = odds(*arguments, "--tolerance", BOUND, repeat=repeat)
    if answer["error"] > BOUND:
        raise SystemExit(f"The error is {answer['error']}, which is over the bound.")
    return answer, run


def by_peer(peer: str, game: str) -> tuple[dict, Run]:
    """The fastest of three runs without their spare seconds, or one run if that takes more than ten seconds."""
    runs: list[tuple[dict, Run]] = []
    while len(runs) < 3 and not (runs and runs[0][1].seconds > 10):
        run = measure("bench/peers/regrets.py", peer, game, BOUND, repeat=1)
        found = json.loads(run.output.splitlines()[-1])
        runs.append((found, run._replace(seconds=run.seconds - found["spare"])))
    return min(runs, key=lambda each: each[1].seconds)


def beside_peers(work: str, rule: str, game: str, value: float, times: int) -> None:
    answer, ours = to_the_bound(rule)
    agree(answer["score"], value, answer["error"] + 1e-9)
    for peer, target in (("OpenSpiel", times), ("LiteEFG", 1)):
        row = f"{work}, to {BOUND}, beside {peer}"
        if peer == "LiteEFG" and not find_spec(peer):
            print(f"| {row} | LiteEFG is not installed; bench/bluffing.py says how to get it | | skipped |", flush=True)
            continue
        found, theirs = by_peer(peer, game)
        agree(found["value"], value, 2 * found["error"] + 1e-9)
        measured = (
            f"{faster(ours.seconds, theirs.seconds)}, {ours.megabytes:,.0f} MB against {theirs.megabytes:,.0f} MB; "
            f"its {found['iterations']} iterations alone take {found['iterating']:.2f} s"
        )
        report(row, measured, str(target), theirs.seconds >= target * ours.seconds)


def cost(answer: dict, run: Run) -> str:
    return f"{run.seconds:.2f} s, {run.megabytes:,.0f} MB; {answer['score']:.6f} within {answer['error']:.1g}"


def dudo() -> None:
    beside_peers("Dudo, one die each", DUDO, "liars_dice", -7 / 258, 20)


def leduc() -> None:
    beside_peers("Leduc poker", "examples/leduc.py:leduc", "leduc_poker", -0.085606424, 5)


def more_dice(work: str, *params: str) -> None:
    work, target = f"Dudo, {work}, to {BOUND}", "60 s, 2,000 MB"
    try:
        answer, run = to_the_bound(DUDO, *params, "--max-seconds", "300", repeat=1)
    except RuntimeError as error:
        reason = " ".join(str(error).splitlines()[1:3])
        report(work, f"not solved: {reason}", target, False)
    else:
        report(work, cost(answer, run), target, run.seconds <= 60 and run.megabytes <= 2000)


def three_dice() -> None:
    more_dice("two dice against one", "mine=2")


def four_dice() -> None:
    more_dice("two dice against two", "mine=2", "theirs=2")


def bluff() -> None:
    answer, run = odds("dune.bluff")
    agree(answer["score"], -3.939246367367, answer["error"] + 1e-9)
    report("dune.bluff", cost(answer, run), "10 s", run.seconds <= 10)


def match() -> None:
    """The longest play has five rounds."""
    (_, one), (answer, whole) = to_the_bound(DUDO), to_the_bound("examples/dudo.py:match", "wins=3")
    agree(answer["score"], 0.494910291364, answer["error"] + 1e-9)
    times = whole.seconds / one.seconds
    measured = f"{times:.1f} times as long ({whole.seconds:.2f} s against {one.seconds:.2f} s)"
    memory = f"{whole.megabytes:,.0f} MB against {one.megabytes:,.0f} MB"
    report(f"Dudo, first to 3 rounds, to {BOUND}, beside one round", f"{measured}, {memory}", "5", times <= 5)


def main() -> None:
    parts = {part.__name__: part for part in (dudo, leduc, three_dice, four_dice, bluff, match)}
    heading("Hidden information")
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
