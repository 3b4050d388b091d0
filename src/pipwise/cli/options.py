"""The arguments and flags that commands share, so that each means the same in all of them."""

import re
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from fractions import Fraction
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from pipwise.errors import PipwiseError
from pipwise.limits import Limits, limit_flag, limited

if TYPE_CHECKING:
    from pipwise.api.question import Question
    from pipwise.render.table import View

Callback = Callable[..., None]

_NUMBER = re.compile(r"[-+]?(\d{1,400}(\.\d{0,400})?|\.\d{1,400}|\d{1,400}/0*[1-9]\d{0,400})")
_MAY_TAKE_A_NUMBER = ("--at-least", "--at-most")
_NEGATIVE_DICE = re.compile(r"-([0-9(]|[dD][0-9%{(Ff])")
_WORKERS = "The number of processes.  [default: every core, once the work is worth it]"
_SCHEDULER = "Send the work to a Dask scheduler, such as tcp://127.0.0.1:8786."
_POLICY = "Fix how side 0 plays, or with 1:NAME, 2:NAME ... another. Every rule has random, first, sloppy-20 and good."
_SECONDS = "How long good play is learnt for.  [default: 30]"
_PLAYS = "Learn good play from so many plays instead, so that a seed gives the same player."
_LIMITS = {
    "states": "States of one rule.",
    "memory": "Megabytes of memory.",
    "seconds": "Time to solve or simulate.",
    "step_seconds": "Time between one roll or choice and the next.",
    "options": "Options at one choice, and results of one roll.",
    "dice": "Dice in one pool.",
    "pauses": "Rolls and choices in one play.",
    "length": "Characters of notation.",
    "nesting": "Depth of brackets in notation.",
    "work": "Steps of arithmetic for notation.",
}


class Command(click.Command):
    """A command whose results alone reach standard output: what a rule prints goes to standard error."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`--at-least` takes the next word only if that is a number, so it may stand before the target or a setting."""
        joined: list[str] = []
        valued = {flag for each in self.params if not getattr(each, "is_flag", True) for flag in each.opts}
        for word in args:
            if joined and joined[-1] in _MAY_TAKE_A_NUMBER and _NUMBER.fullmatch(word):
                joined[-1] += f"={word}"
            elif _NEGATIVE_DICE.match(word) and not (joined and joined[-1] in valued - {*_MAY_TAKE_A_NUMBER}):
                joined.append(f" {word}")  # The space keeps -1d4 from being taken for a flag.
            else:
                joined.append(word)
        return super().parse_args(ctx, [f"{word}=" if word in _MAY_TAKE_A_NUMBER else word for word in joined])

    def invoke(self, ctx: click.Context) -> Any:
        with redirect_stdout(sys.stderr):
            return super().invoke(ctx)


class Asked(NamedTuple):
    """What the shared arguments ask about."""

    question: "Question"
    limits: Limits
    beside: "list[Question]"
    """Further pieces of notation."""

    def alone(self) -> "Question":
        """The question, for a command that takes only one."""
        if self.beside:
            raise PipwiseError("only odds takes several pieces of notation", "To add dice, put + between them.")
        return self.question


class Shown(NamedTuple):
    """How the shared flags want a table shown."""

    view: "View"
    field: str | None
    as_json: bool
    as_csv: bool


class _Amount(click.ParamType[float]):
    """A limit, which may be written 20000000, 20,000,000 or 2e7."""

    name = "N"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        try:
            amount = float(re.sub(r",(?=\d{3})", "", str(value)))
        except ValueError:
            amount = 0
        if not 0 < amount < float("inf"):
            self.fail(f"{value} is not a number above 0.", param, ctx)
        return int(amount) if amount.is_integer() else amount


AMOUNT = _Amount()
json_flag = click.option("--json", "as_json", is_flag=True, help="Give the result as JSON.")
goal_flag = click.option("--goal", metavar="TEXT", help='Play for something else, such as "outcome >= 3".')
policy_flag = click.option("--policy", multiple=True, metavar="NAME", help=_POLICY)
seed_flag = click.option("--seed", type=int, metavar="N", help="The same seed gives the same dice.")
tolerance_flag = click.option(
    "--tolerance", type=AMOUNT, help="Accept a score that may be out by this much, to solve large secrets sooner."
)
dialect_flag = click.option(
    "--dialect", metavar="NAME", help="Read notation as roll20, foundry, avrae or anydice does."
)


def form_of(**flags: bool) -> str:
    """The one of these flags that is given, or nothing."""
    given = [name for name, is_given in flags.items() if is_given]
    if len(given) > 1:
        raise PipwiseError(f"--{given[0]} and --{given[1]} cannot be given together")
    return "".join(given)


def apply_flags(function: Callback, decorators: Sequence[Callable[[Callback], Callback]]) -> Callback:
    for decorator in reversed(decorators):
        function = decorator(function)
    return function


def worker_flags(command: Callback) -> Callback:
    """`--workers` and `--scheduler`. The command gets them as `workers` and `executor`, as `run_jobs` takes them."""
    command = click.option("--scheduler", "executor", metavar="ADDRESS", help=_SCHEDULER)(command)
    return click.option("--workers", type=click.IntRange(min=1), metavar="N", help=_WORKERS)(command)


def learning_flags(command: Callback, is_good: bool = False) -> Callback:
    """`--seconds` and `--plays`. The command, or `question_arguments` below this, gets them as `schooling`."""

    @wraps(command)
    def run(*console: Any, seconds: float | None, lessons: int | None, **rest: Any) -> None:
        from pipwise.api.good_play import Schooling

        command(*console, schooling=Schooling(seconds, lessons), **rest, **{"is_good": True} if is_good else {})

    plays = click.option("--plays", "lessons", type=AMOUNT, help=_PLAYS)
    return apply_flags(run, [click.option("--seconds", type=AMOUNT, help=_SECONDS), plays])


def limit_flags(*names: str) -> Callable[[Callback], Callback]:
    """The flags of these limits. The command runs under the limits on sizes, and gets them all as `limits`."""

    def decorate(command: Callback) -> Callback:
        @wraps(command)
        def run(*console: Any, **rest: Any) -> None:
            given = {name: rest.pop(f"max_{name}") for name in names}
            limits = Limits(**{name: _limit(name, amount) for name, amount in given.items() if amount})
            with limited(limits):
                command(*console, limits=limits, **rest)

        flags = [click.option(limit_flag(name), type=AMOUNT, help=_limit_help(name)) for name in names]
        return apply_flags(run, flags)

    return decorate


def all_limit_flags(command: Callback) -> Callback:
    return limit_flags(*_LIMITS)(command)


def question_arguments(command: Callback) -> Callback:
    """TARGET, its settings, the goal, the policies and the limits. The command gets them as `asked`."""

    @wraps(command)
    def ask(*console: Any, target: str, settings: Sequence[str], goal: str, policy: Sequence[str], **rest: Any) -> None:
        from pipwise.api.loader import NotationRule, is_notation
        from pipwise.api.question import pose
        from pipwise.render.commands import typed_command

        dialect, limits, policies = rest.pop("dialect"), rest.pop("limits"), [with_side(name) for name in policy]
        good, tolerance = (rest.pop("schooling", None), rest.pop("is_good", False)), rest.pop("tolerance")
        if is_notation(target):
            from pipwise.api.expressions import expressions
            from pipwise.dice.notation.reader import read

            rules = [NotationRule(read(text, dialect)) for text in expressions([target, *settings], dialect)]
            question, *beside = (pose(rule, None, goal, policies, *good, tolerance=tolerance) for rule in rules)
        else:
            question, beside = pose(target, read_settings(settings), goal, policies, *good, tolerance=tolerance), []
            if dialect:
                hint = 'Inside a rule, start the notation with the dialect, as in roll("roll20: 5d10>8").'
                raise PipwiseError("--dialect is for dice notation, and not for a rule", hint)
        flags = [*["--goal", goal] * bool(goal), *(word for name in policy for word in ("--policy", name))]
        instead = typed_command(["estimate", target, *settings, *flags, "--seconds", "60"])
        click.get_current_context().obj.estimate_command = instead
        command(*console, asked=Asked(question, limits, beside), **rest)

    return apply_flags(
        ask,
        [
            click.argument("target"),
            click.argument("settings", nargs=-1, metavar="[NAME=VALUE]..."),
            goal_flag,
            policy_flag,
            tolerance_flag,
            dialect_flag,
            all_limit_flags,
        ],
    )


def _limit(name: str, amount: float) -> Any:
    return amount if name.endswith("seconds") else int(amount)


def _limit_help(name: str) -> str:
    default = getattr(Limits(), name)
    return f"{_LIMITS[name]}  [default: {f'{default:,}' if default else '3/4 of the machine'}]"


def with_side(policy: str) -> str:
    return policy if re.match(r"\s*\d+\s*:", policy) else f"0:{policy}"


def read_setting(setting: str) -> tuple[str, str]:
    """The two sides of name=value."""
    name, equals, value = setting.partition("=")
    if not (equals and name):
        hint = "Write a parameter as name=value, with no spaces, as in health=8 or leaders=2,4."
        raise PipwiseError(f"cannot read {setting} as a parameter", hint)
    return name.strip().replace("-", "_"), value


def read_settings(settings: Sequence[str]) -> dict[str, str]:
    from pipwise.cli.roster_text import typed_value

    values: dict[str, str] = {}
    for name, value in map(read_setting, settings):
        if name in values:
            raise PipwiseError(f"{name} is given twice", "For a list, put commas between the values.")
        values[name] = typed_value(value)
    return values


def table_flags(command: Callback) -> Callback:
    """The flags that shape a table of outcomes. The command gets them as `shown`."""

    @wraps(command)
    def show(*console: Any, at_least: str | None, at_most: str | None, every_row: bool, **rest: Any) -> None:
        from pipwise.render.table import View

        least, most = read_ends(at_least, at_most)
        view = View(at_least is not None, at_most is not None, least, most, every_row)
        shown = Shown(view, rest.pop("field"), rest.pop("as_json"), rest.pop("as_csv"))
        form_of(json=shown.as_json, csv=shown.as_csv)
        command(*console, shown=shown, **rest)

    return apply_flags(
        show,
        [
            click.option("--field", metavar="NAME", help="Describe one field of the outcome."),
            click.option("--at-least", metavar="[N]", help="Show the chance of each outcome or more; with N, of N."),
            click.option("--at-most", metavar="[N]", help="Show the chance of each outcome or less; with N, of N."),
            click.option("--all", "every_row", is_flag=True, help="Show every row of a long table."),
            json_flag,
            click.option("--csv", "as_csv", is_flag=True, help="Give the table as CSV, for a spreadsheet."),
        ],
    )


def read_ends(at_least: str | None, at_most: str | None) -> tuple[Fraction | None, Fraction | None]:
    """The numbers of `--at-least` and `--at-most`."""
    least, most = _end("--at-least", at_least), _end("--at-most", at_most)
    if least is not None and most is not None and least > most:
        raise PipwiseError(f"nothing is at least {at_least} and at most {at_most}")
    return least, most


def _end(flag: str, text: str | None) -> Fraction | None:
    if text and not _NUMBER.fullmatch(text):
        raise PipwiseError(f"{flag} takes a number or nothing, not {text}")
    return Fraction(text) if text else None
