"""The versions that are asked about, each checked and labelled by what sets it apart."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from string import ascii_uppercase
from typing import Any, NamedTuple

from pipwise.api.loader import NotationRule, as_rule
from pipwise.api.question import Question, pose
from pipwise.errors import PipwiseError, in_a_row, joined
from pipwise.language.aims import Goal
from pipwise.language.params import REQUIRED
from pipwise.language.policies import Policies, ways_by_side
from pipwise.language.rules import AnyRule, Rule
from pipwise.language.seats import MOST_SIDES
from pipwise.language.spellings import name_meant
from pipwise.language.values import show_value, told_value
from pipwise.render.layout import one_line

MOST_VERSIONS = 10
_POLICY = "policy"


class Draft(NamedTuple):
    """A version as it was given. With no `target`, it is the last version that has one, with these changes."""

    target: AnyRule | str | os.PathLike[str] | None
    params: Mapping[str, Any]


class Entry(NamedTuple):
    letter: str
    name: str
    """The target, as it was given."""
    question: Question
    kept: str = ""
    """Says which settings it took over from an earlier version."""


def drafts_of(versions: Sequence[Any]) -> list[Draft]:
    """From the arguments of `compare`."""
    if len(versions) == 1 and isinstance(versions[0], list | tuple) and not _is_pair(versions[0]):
        versions = versions[0]
    drafts = []
    for each in versions:
        if isinstance(each, Mapping):
            drafts.append(Draft(None, each))
        elif drafts and drafts[-1].target is None:
            hint = 'A mapping alone is a version of its own. Pair a rule with its settings: ("my.py", {"health": 8}).'
            raise PipwiseError("cannot tell whose settings these are: a rule follows a mapping", hint)
        else:
            drafts.append(Draft(each[0], each[1] or {}) if _is_pair(each) else Draft(each, {}))
    return drafts


def _is_pair(given: Any) -> bool:
    return isinstance(given, list | tuple) and len(given) == 2 and isinstance(given[1], Mapping | None)


def check_count(count: int) -> None:
    if count < 2:
        hint = 'Give two or more, as in compare("slay.fight", ("slay.fight", {"health": 12})).'
        raise PipwiseError("there is no other version to compare with", hint)
    if count > MOST_VERSIONS:
        message = f"{count:,} versions are more than the {MOST_VERSIONS} that can be compared"
        raise PipwiseError(message, "For many settings of one rule, use sweep.")


def entries_of(
    drafts: Sequence[Draft], goal: Goal | None, policy: Policies | None, tolerance: float | None
) -> list[Entry]:
    """A file is run once for each way in which it is named."""
    check_count(len(drafts))
    if drafts[0].target is None:
        raise PipwiseError("the first version names no rule", "Begin with a rule, a file or some dice.")
    entries: list[Entry] = []
    rules: dict[object, AnyRule] = {}
    for letter, (target, params) in zip(ascii_uppercase, drafts, strict=False):
        with blaming_version(letter):
            kept: dict[str, Any] = {}
            if target is not None:
                name = target.__name__ if isinstance(target, Rule) else str(target).strip()
                known_as = target if isinstance(target, Rule) else name
                rule = rules[known_as] = rules.get(known_as) or as_rule(target)
                base_letter, base = letter, params
            else:
                changed = {_meant(each, rule) for each in params}
                kept = {each: value for each, value in base.items() if _meant(each, rule) not in changed}
            question = _posed(rule, {**kept, **params}, goal, policy, tolerance)
        entries.append(Entry(letter, name, question, _kept_words(letter, base_letter, kept)))
    return entries


def _meant(name: str, rule: AnyRule) -> str:
    return name_meant(str(name), rule.parameters) or name


def _posed(
    rule: AnyRule, params: dict[str, Any], goal: Goal | None, policy: Policies | None, tolerance: float | None
) -> Question:
    """A version may have a `policy` among its settings, which takes the place of the one that they all have."""
    if _POLICY in params and _POLICY not in rule.parameters:
        own = params.pop(_POLICY)
        own = str(own).split(",") if isinstance(own, str) and ":" in own else own
        policy = ways_by_side(policy, MOST_SIDES) | ways_by_side(str(own) if isinstance(own, str) else own, MOST_SIDES)
    if params and isinstance(rule, NotationRule):
        raise PipwiseError(f"dice notation takes no parameters, such as {next(iter(params))}", "Write out the dice.")
    return pose(rule, params, goal, policy, tolerance=tolerance)


def _kept_words(letter: str, base: str, kept: Mapping[str, Any]) -> str:
    if not kept:
        return ""
    settings = in_a_row([one_line(f"{name}={show_value(value)}") for name, value in kept.items()])
    return f"{letter} keeps {settings} from {base}. To start from the defaults, name the rule again."


@contextmanager
def blaming_version(letter: str) -> Iterator[None]:
    try:
        yield
    except PipwiseError as error:
        error.hint = joined("\n", [error.hint, f"This is in version {letter}."])
        raise


def _settings(question: Question) -> dict[str, str]:
    """All that can be set, in words."""
    found = {name: told_value(value) for name, value in (question.values | question.arguments).items()}
    ways = {side: policy.name for side, policy in question.policies.items()}
    ways |= dict.fromkeys(question.good.sides if question.good else (), "good")
    if ways:
        found.setdefault(_POLICY, ",".join(f"{side}:" * bool(side) + way for side, way in sorted(ways.items())))
    return found


def _is_default(question: Question, name: str) -> bool:
    parameter = question.rule.parameters.get(name)
    if parameter is None or parameter.default is REQUIRED:
        return False
    return show_value(parameter.default) == show_value(question.values[name])


def labels_of(entries: Sequence[Entry]) -> tuple[list[str], str]:
    """What sets each version apart, and the settings that they all share and that are not the defaults."""
    questions = [entry.question for entry in entries]
    settings = list(map(_settings, questions))
    shared = {
        name: value
        for name, value in settings[0].items()
        if all(each.get(name) == value for each in settings) and not all(_is_default(q, name) for q in questions)
    }
    labels = []
    for name, question, own in zip(_names(entries), questions, settings, strict=True):
        differing = {
            setting: value
            for setting, value in own.items()
            if setting not in shared
            and (any(each.get(setting, value) != value for each in settings) or not _is_default(question, setting))
        }
        is_free = _POLICY not in own and any(each.policies or each.good for each in questions)
        words = [name, _typed(differing), "best play" * is_free]
        labels.append(one_line(joined(" ", words) or entries[0].name))
    return labels, one_line(_typed(shared))


def _names(entries: Sequence[Entry]) -> list[str]:
    """None is needed where all have one rule. Rules of one name are told apart by where they are written."""
    rules = [entry.question.rule for entry in entries]
    if all(rule is rules[0] for rule in rules):
        return [""] * len(entries)
    names = []
    for entry, rule in zip(entries, rules, strict=True):
        twins = [each for other, each in zip(entries, rules, strict=True) if other.name == entry.name]
        code = rule.function.__code__
        place = f" ({os.path.basename(code.co_filename)}:{code.co_firstlineno})"
        names.append(entry.name + place * any(each is not rule for each in twins))
    return names


def _typed(settings: Mapping[str, str]) -> str:
    return " ".join(f"{name}={value}" for name, value in settings.items())


def twin_of(entry: Entry, earlier: Sequence[Entry]) -> Entry | None:
    """An earlier version that is the very same."""
    return next((other for other in earlier if _are_alike(entry.question, other.question)), None)


def _are_alike(one: Question, other: Question) -> bool:
    """Values must both read the same and be equal, since either alone may hide a difference."""

    def parts(question: Question) -> list[Any]:
        ways = {side: (each.name, each.function) for side, each in question.policies.items()}
        return [
            _settings(question),
            question.values,
            question.arguments,
            ways,
            id(question.good and question.good.player),
        ]

    try:
        return one.rule is other.rule and parts(one) == parts(other)
    except (ValueError, RecursionError):  # Arrays, and objects that hold each other, cannot be compared.
        return False
