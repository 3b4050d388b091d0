"""First drafts beside an expert's rewrite, or a solver in plain Python. Name some of the parts to run only those."""

import json
import sys

from measuring import Run, heading, measure, report
from solving import agree


def odds(target: str, repeat: int = 1) -> tuple[float, Run]:
    run = measure("-m", "pipwise", "odds", target, "--json", repeat=repeat)
    return json.loads(run.output)["score"], run


def compare(work: str, ours: Run, theirs: Run, most: float) -> None:
    ratio = ours.seconds / theirs.seconds
    measured = (
        f"{ratio:.2f} times as long ({ours.seconds:.1f} s against {theirs.seconds:.1f} s), {ours.megabytes:,.0f} MB"
    )
    report(work, measured, f"{most:g}", ratio <= most)


def rewrites() -> None:
    for name, most in (("party", 3), ("volley", 10)):
        (score, ours), (expected, theirs) = odds(f"examples/{name}.py", 3), odds(f"bench/draft_rules.py:{name}", 3)
        agree(score, expected, 1e-9)
        compare(f"`examples/{name}.py`, beside its rewrite", ours, theirs, most)


def blackjack() -> None:
    (score, ours), theirs = (
        odds("examples/blackjack.py:blackjack"),
        measure("bench/peers/memoised.py", "blackjack", repeat=1),
    )
    agree(score, float(theirs.output), 1e-9)
    compare("`examples/blackjack.py`, beside memoised Python", ours, theirs, 1)
    score, ours = odds("bench/draft_rules.py:freeze")
    agree(score, 53.6315134642, 1e-9)
    compare("Ten dice to freeze, beside the same Blackjack solver", ours, theirs, 1)


def one_turn() -> None:
    (score, ours), theirs = (
        odds("bench/draft_rules.py:one_turn"),
        measure("bench/peers/memoised.py", "one_turn", repeat=1),
    )
    agree(score, float(theirs.output), 1e-9)
    compare("A turn of Can't Stop, beside memoised Python", ours, theirs, 0.25)


def parties() -> None:
    for name in ("slay.party", "energy.party"):
        _, run = odds(name, 3)
        report(f"`{name}`, cold", f"{run.seconds:.1f} s, {run.megabytes:,.0f} MB", "10 s", run.seconds < 10)


def main() -> None:
    parts = {part.__name__: part for part in (rewrites, blackjack, one_turn, parties)}
    heading("First drafts")
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
