"""Pins what programs may rely on: names, signatures, flags and addresses. public.txt lists them.

A line may be added there, but none that has been released may change or go. To see today's: python tests/test_public.py
"""

import inspect
import re
from dataclasses import fields, is_dataclass
from functools import cached_property
from pathlib import Path

import click

import pipwise
from pipwise.cli import commands
from pipwise.language.rules import Options
from pipwise.workbench.shell import VIEWS
from pipwise.workbench.visit import address

MADE_BY_USERS = {"Campaign", "LimitError", "Limits", "Param", "PipwiseError"}
THE_ENGINES = {
    "Rule": {"function", "options", "parameters", "source", "swapped"},
    "PipwiseError": {"remedies", "sentence"},
    "LimitError": {"limit"},
    "DiceResult": {"reading"},
    "Strategy": {"cursor"},
    "Cell": {"at"},
    "Sweep": {"focus"},
    "Pace": {"followed", "heading"},
    "Review": {"is_chance", "opening", "slips"},
    "Worth": {"curves", "heading", "is_chance", "manner", "measure", "minimize"},
}
"""Attributes that one part of Pipwise has for another, and that are not promised."""


ADDED = {
    **dict.fromkeys(("choose", "draw", "pool", "roll"), ("seen_by",)),
    "play": ("seconds", "plays"),
    "reveal": ("others",),
    "score": ("to",),
    "read_roster": ("names",),
    "review": ("tolerance",),
    "simulate": ("seconds", "plays"),
    "solve": ("tolerance",),
    "strategy_card": ("seconds", "plays", "seed", "tolerance"),
    **dict.fromkeys(("strategy_tables", "grade_policy"), ("tolerance",)),
    "sweep": ("n", "seed", "seconds", "plays", "tolerance", "side", "gap"),
    "tune": ("n", "seed", "seconds", "plays", "tolerance", "side", "gap"),
}
"""Keywords that a released function has gained. Each has a line of its own, so that the released line stays."""


def signature(function):
    """Without the annotations, which name private types."""
    found, left_out = inspect.signature(function), ("self", *ADDED.get(function.__qualname__, ()))
    bare = [each.replace(annotation=each.empty) for each in found.parameters.values() if each.name not in left_out]
    return str(found.replace(parameters=bare, return_annotation=found.empty))


def members(kind):
    own = [base for base in kind.__mro__ if base.__module__.startswith("pipwise")]
    names = {name for base in own for name in [*vars(base), *inspect.get_annotations(base)]}
    names |= {field.name for field in fields(kind)} if is_dataclass(kind) else set()
    for start in (vars(base).get("__init__") for base in own):
        if start and start.__code__.co_filename.endswith(".py"):
            names |= set(re.findall(r"self\.(\w+)(?=[^=\n(]*? = )", inspect.getsource(start)))
    names -= {name for base in own for name in THE_ENGINES.get(base.__name__, ())}
    for name in sorted(name for name in names if not name.startswith("_")):
        member = inspect.getattr_static(kind, name, None)
        is_method = callable(member) and not isinstance(member, cached_property | type)
        yield name + (signature(getattr(kind, name)) if is_method else "")


def returned():
    """Results whose classes have no public name, by what gives them."""
    tables = pipwise.strategy_tables("slay.attack")
    played = pipwise.play("slay.attack", dice=[7, 1], advise=True)
    swept = pipwise.sweep("slay.task", {"target": [7, 8]})
    return {
        "solve(notation)": pipwise.solve("d6"),
        "Result.strategy": (strategy := pipwise.solve("slay.attack").strategy),
        "Result.strategy[]": next(iter(strategy)),
        "Result.audit": pipwise.solve("slay.task").audit,
        "Result.stats": pipwise.solve("slay.task").stats,
        "Play.steps[]": played.steps[0],
        "Play.steps[].advice[]": next(step.advice for step in played.steps if step.advice)[0],
        "strategy_tables()": tables,
        "strategy_card()": pipwise.strategy_card("slay.attack"),
        "grade_policy()": pipwise.grade_policy("slay.attack", policy="bank"),
        "sweep()": swept,
        "sweep().cells[]": swept.cells[0],
        "estimate().rivals[]": pipwise.estimate("slay.attack", n=10, plays=10).rivals[0],
        "compare().versions[]": (version := pipwise.compare("slay.fight", {"bank_on_hit": False}).versions[1]),
        "compare().versions[].changes[]": version.changes[0],
        "tune()": pipwise.tune("slay.task", {"target": [7, 8]}, 0.5),
    }


def python_lines():
    for name in pipwise.__all__:
        value = getattr(pipwise, name)
        is_called = inspect.isfunction(value) or name in MADE_BY_USERS
        yield f"pipwise.{name}{signature(value) if is_called else ''}"
        for added in (inspect.signature(value).parameters[each] for each in ADDED.get(name, ())):
            assert added.kind in (added.KEYWORD_ONLY, added.VAR_POSITIONAL)
            yield f"pipwise.{name}(..., {added.replace(annotation=added.empty)})"
        yield from (f"pipwise.{name}.{member}" for member in (members(value) if inspect.isclass(value) else ()))
    for giver, result in returned().items():
        if type(result).__name__ not in pipwise.__all__:
            yield from (f"{giver}.{member}" for member in members(type(result)))
    yield from (f"@rule({option}=)" for option in Options.__annotations__)


def rule_lines():
    for entry in pipwise.list_rules():
        yield from (f"{entry['name']} {each['name']}={each['default']}" for each in entry["parameters"])
        yield from (f"{entry['name']} --policy {name}" for name in entry["policies"])


def command_lines(command, words):
    arguments = [
        each.make_metavar(click.Context(command)) for each in command.params if isinstance(each, click.Argument)
    ]
    yield " ".join([words, *arguments])
    for option in (each for each in command.params if isinstance(each, click.Option)):
        yield " ".join([words, *option.opts, *["VALUE"] * (not option.is_flag)])
    for name, inner in getattr(command, "commands", {}).items():
        yield from command_lines(inner, f"{words} {name}")


def surface():
    return [*python_lines(), *rule_lines(), *command_lines(commands, "pipwise"), *map(address, VIEWS)]


def test_the_public_surface_is_what_is_listed():
    assert sorted(surface()) == sorted(Path(__file__).with_name("public.txt").read_text().splitlines())


def test_the_manual_lists_every_public_name():
    page = (Path(__file__).parents[1] / "docs" / "python.md").read_text("utf-8")
    first_column = " ".join(re.findall(r"^\| (`.*?) \|", page, re.MULTILINE))
    assert sorted(re.findall(r"`@?(\w+)`", first_column)) == sorted(pipwise.__all__)


def test_a_flag_takes_the_same_kind_of_value_in_every_command():
    def options(command):
        yield from (each for each in command.params if isinstance(each, click.Option))
        for inner in getattr(command, "commands", {}).values():
            yield from options(inner)

    kinds = {}
    for option in options(commands):
        kinds.setdefault(option.opts[0], set()).add(option.is_flag)
    assert {flag for flag in kinds if len(kinds[flag]) > 1} == set()


if __name__ == "__main__":
    print(*surface(), sep="\n")
