"""Three-player Pig at the default limits, beside a solver written for it alone. Give a number for another goal than 50.

Times are for the whole process, and both compile their machine code afresh.
"""

import sys

from measuring import heading, measure, report
from solving import agree

TIMED = """
import sys, pipwise
result = pipwise.solve("examples/pig_party.py:pig_party", {"target": int(sys.argv[1])})
print(*result.scores, result.gain, result.states)
"""


def main() -> None:
    goal = int(sys.argv[1]) if sys.argv[1:] else 50
    heading("Several sides")
    ours, theirs = measure("-c", TIMED, goal), measure("bench/peers/pig_party_by_hand.py", goal)
    *scores, gain, states = map(float, ours.output.split())
    *chances, solving = map(float, theirs.output.split())
    for score, chance in zip(scores, chances, strict=True):
        agree(score, chance, 1e-9)
    times = f"{ours.seconds / theirs.seconds:.1f} times as long ({ours.seconds:.2f} s against {theirs.seconds:.2f} s)"
    memory = f"{ours.megabytes:,.0f} MB against {theirs.megabytes:,.0f} MB"
    measured = f"{times}, {memory}; once compiled, the peer takes {solving:.2f} s"
    work = f"Three-player Pig to {goal} ({states:,.0f} states, gain {gain:.0e}), cold, beside numba by hand"
    report(work, measured, "5", ours.seconds <= 5 * theirs.seconds)


if __name__ == "__main__":
    main()
