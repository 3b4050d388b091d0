"""Answers that are worked out when a site is built, for rules that a desktop solves and a browser would not."""

import json
from collections.abc import Iterable
from hashlib import sha256

from pipwise.api.budget import Budget
from pipwise.api.loader import load
from pipwise.api.question import pose
from pipwise.api.result import Result
from pipwise.api.solver import Solver
from pipwise.errors import PipwiseError
from pipwise.limits import Limits, Progress
from pipwise.reports.answers import Answer
from pipwise.sites.downloads import cache_folder, keep
from pipwise.sites.jobs.answers import answer_markup
from pipwise.sites.own_files import OwnFiles
from pipwise.workbench.folder import EXAMPLE, examples

LARGE_RULES = (
    "dune.bluff",
    "energy.party",
    "slay.party",
    "example:party.py:party",
    "example:pig.py:pig",
    "example:pig_party.py:pig_party",
)
_PATIENCE = Limits(seconds=60)
_QUICK_STATES, _QUICK_SECONDS = 100_000, 2.0
"""A browser has no machine code, and takes some seconds over a rule of this size."""


def stored_answers(own: OwnFiles, engine: bytes, progress: Progress) -> dict[str, str]:
    """By the name of the rule, at its defaults. Those of the built-in rules are cached for as long as `engine` is."""
    cached = cache_folder() / f"answers-{sha256(engine + repr(LARGE_RULES).encode()).hexdigest()[:32]}.json"
    try:
        answers: dict[str, str] = json.loads(cached.read_bytes())
    except (OSError, ValueError):
        answers = _solved(((name, _target(name)) for name in LARGE_RULES), progress, is_large=True)
        if len(answers) == len(LARGE_RULES):
            keep(cached.name, json.dumps(answers).encode())
    named = (each["name"].rpartition(":") for each in own.rules)
    return answers | _solved(((f"{file}:{rule}", f"{own.paths[file]}:{rule}") for file, _, rule in named), progress)


def _target(name: str) -> str:
    if not name.startswith(EXAMPLE):
        return name
    file, _, rule = name.removeprefix(EXAMPLE).partition(":")
    return f"{examples().path(file, '.py')}:{rule}"


def _solved(targets: Iterable[tuple[str, str]], progress: Progress, is_large: bool = False) -> dict[str, str]:
    """A rule that cannot be solved at its defaults is left to the page, which says why or estimates it."""
    answers = {}
    for name, target in targets:
        progress(f"Solving {name}")
        budget = Budget(_PATIENCE.seconds, _PATIENCE, None)
        try:
            solver = Solver(question := pose(load(target), None, None, None), False, _PATIENCE, None, abridging=True)
            result = Result(solver, solver.whole)
            if is_large or result.states > _QUICK_STATES or budget.spent > _QUICK_SECONDS:
                answers[name] = str(answer_markup(Answer(question, result, solver), budget))
        except PipwiseError:
            continue
    return answers
