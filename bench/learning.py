"""Good play after 60 seconds of learning. Name some of the parts to run only those."""

import json
import math
import sys
import tempfile
from typing import Any

from measuring import ROOT, heading, measure, report

import pipwise

SECONDS, MATCHES = 60, 400
UNSOLVED = """
import sys, pipwise.api.schools, pipwise.cli
pipwise.api.schools._solved = lambda *_: None
pipwise.cli.main(sys.argv[1:])
"""
"""Runs a command with no try at solving, so that the learner alone is measured."""


def estimate(target: str, *more: object, learner_alone: bool = False) -> dict[str, Any]:
    start = ("-c", UNSOLVED) if learner_alone else ("-m", "pipwise")
    return json.loads(measure(*start, "estimate", target, "--seconds", SECONDS, "--json", *more, repeat=1).output)


def told(found: dict[str, Any], form: str) -> str:
    return f"{found['score']:{form}} ({found['interval'][0]:{form}} to {found['interval'][1]:{form}})"


def cant_stop() -> None:
    found = estimate("bench/large_games.py:cant_stop")
    thumb = next(each for each in found["policies"] if each["name"] == "rule_of_28")
    report(
        "Can't Stop, turns", f"{told(found, '.2f')}; the rule of 28 {told(thumb, '.2f')}", "9.7", found["score"] < 9.7
    )


def skirmish() -> None:
    found = estimate("bench/large_games.py:skirmish", "-n", 20_000)
    thumb = next(each for each in found["policies"] if each["name"] == "weakest_first")
    measured = f"{told(found, '.2%')}; the rule of thumb {told(thumb, '.2%')}"
    report("A skirmish of seven", measured, "as good", found["score"] >= thumb["score"])


def yahtzee() -> None:
    found = estimate("bench/rules.py:yahtzee")
    report("Solitaire Yahtzee", told(found, ".1f") + ", solved" * found["solved"], "230", found["score"] >= 230)
    found = estimate("bench/rules.py:yahtzee", learner_alone=True)
    report("The same, by the learner alone", told(found, ".1f"), "230", found["score"] >= 230)


def small_rules() -> None:
    """A rule that `estimate` solves is played as well as it can be."""
    files = sorted((ROOT / "examples").glob("*.py"))
    targets = [each["name"] for each in pipwise.list_rules()]
    targets += [each["name"] for file in files for each in pipwise.list_rules(file)]
    solved = []
    for target in targets:
        try:
            solved.append(pipwise.estimate(target, seconds=SECONDS, n=1).player.is_best)
        except pipwise.PipwiseError:  # It is only a part of another rule.
            continue
    report("Built-in rules and examples", f"{sum(solved)} of {len(solved)} are solved", "within 2%", all(solved))


def tree_search() -> None:
    for name, target in (("pig", "bench/rules.py:pig"), ("connect_four", "bench/large_games.py:connect_four")):
        with tempfile.TemporaryDirectory() as folder:
            estimate(target, "-n", 1, "--save", player := f"{folder}/own.player")
            lines = measure("bench/peers/tree_search.py", name, player, MATCHES, repeat=1).output.splitlines()
        (share, simulations), (longer, more) = (map(float, line.split()) for line in lines)
        measured = f"{share:.0%} of {MATCHES} against {simulations:.0f} simulations; {longer:.0%} against {more:.0f}"
        is_better = share - 1.96 * math.sqrt(0.25 / MATCHES) > 0.5
        report(f"{name}, against tree search with as long for a move, and ten times", measured, "over half", is_better)


def main() -> None:
    parts = {part.__name__: part for part in (cant_stop, skirmish, yahtzee, small_rules, tree_search)}
    heading("Good play")
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
