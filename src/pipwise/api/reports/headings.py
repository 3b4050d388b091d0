"""A question in the game's own words: its title, what its score measures, and how it is played."""

import re
from collections.abc import Iterable
from dataclasses import replace
from string import Formatter
from typing import Any

from pipwise.api.loader import NotationRule
from pipwise.api.question import Question
from pipwise.api.reports.meanings import event, quantity
from pipwise.api.reports.phrases import VERBS
from pipwise.dice.exact import Exact
from pipwise.dice.notation.reader import Reading
from pipwise.dice.notation.words import reading_in_words
from pipwise.errors import PipwiseError, capitalised, in_a_row, suggest
from pipwise.language.aims import with_parameters
from pipwise.language.blame import blaming
from pipwise.language.params import REQUIRED
from pipwise.language.policies import Policy
from pipwise.language.rules import AnyRule
from pipwise.language.slips import Sloppy
from pipwise.language.values import show_value, told_value
from pipwise.render.layout import one_line
from pipwise.render.seats import sides_words

FILE_LABEL = "__pipwise_label__"
"""A module with this name has it put before the headings of its rules, since a copy keeps the original's title."""

_AFTER_A_VERB = ("the", "a", "an", "and", "or", "not", "in", "at", "with", "by", "every", "all")


class _Filler(Formatter):
    """Fills in `{name}` with a parameter as it would be typed."""

    def format_field(self, value: Any, format_spec: str) -> str:
        return format(value, format_spec) if format_spec else show_value(value)


def _own_words(question: Question, option: str) -> str | None:
    """The rule's title or measure, with the parameters filled in."""
    given = question.rule.options.get(option)
    if given is None:
        return None
    with blaming(f"{option}="):
        if callable(given):
            return one_line(str(with_parameters(given, question.values, 0, f"{option}=")()))
        try:
            return one_line(_Filler().vformat(str(given), (), question.values))
        except KeyError as error:
            name = str(error.args[0])
            message = f"{option}= names {name}, which is not a parameter of the rule"
            raise PipwiseError(message, suggest(name, question.values, "parameters")) from None


def reading_lines(reading: Reading) -> list[str]:
    """Notation, how it was read, and what was taken as a comment."""
    comments = ", ".join(f'"{one_line(comment)}"' for comment in reading.comments)
    lines = [f"{one_line(' '.join(reading.text.split()))}: {reading_in_words(reading)}"]
    return lines + [f"Taken as a comment: {comments}"] * bool(comments)


def with_file(rule: AnyRule, title: str) -> str:
    """The title after the name of the rule's file, where the workbench has asked for that."""
    label = rule.function.__globals__.get(FILE_LABEL)
    return f"{label} \xb7 {title}" if label else title


def heading(question: Question) -> list[str]:
    """The title, then the settings that are not the defaults, and the placeholders that the title does not own to."""
    if isinstance(question.rule, NotationRule):
        return reading_lines(question.rule.reading)
    parameters = question.rule.parameters
    settings = {name: one_line(f"{name}={told_value(value)}") for name, value in question.values.items()}
    changed = [
        name
        for name, value in question.values.items()
        if parameters[name].default is REQUIRED or show_value(value) != show_value(parameters[name].default)
    ]
    title = _own_words(question, "title")
    arguments = [one_line(f"{name}={show_value(value)}") for name, value in question.arguments.items()]
    lines = [title or " ".join([question.rule.__name__, *settings.values(), *arguments])]
    if title and (
        untold := [settings[name] for name in changed if not _is_in_title(question, name, title)] + arguments
    ):
        lines.append("With " + " ".join(untold))
    made_up = [settings[name] for name in settings if parameters[name].about.placeholder and name not in changed]
    if len(made_up) > lines[0].lower().count("placeholder"):
        lines.append(f"Placeholder{'s' * (len(made_up) > 1)}, not from the published rules: {' '.join(made_up)}")
    lines[0] = with_file(question.rule, lines[0])
    return lines


def _is_in_title(question: Question, name: str, title: str) -> bool:
    """Whether the title tells a parameter's value. A function may name a parameter, and yet not show it."""
    template, value = question.rule.options.get("title"), question.values[name]
    if isinstance(template, str):
        return any(name == field for _, field, _, _ in Formatter().parse(template))
    default = question.rule.parameters[name].default
    is_shown = isinstance(value, bool) or re.search(rf"(?<![\w.-]){re.escape(show_value(value))}(?!\w|\.\d)", title)
    if default is REQUIRED or not is_shown:
        return False
    try:
        return title != _own_words(replace(question, values=question.values | {name: default}), "title")
    except PipwiseError:
        return False


def measure(question: Question, goal: str | None, is_chance: bool) -> str:
    """The score in words: a clause for a chance, or a name for a number."""
    is_nameless = goal is not None and getattr(question.aim.goal, "__name__", "") == "<lambda>"
    if is_nameless and not question.aim.sides and (told := event(question) if is_chance else quantity(question)):
        return _opening(told)
    if goal is not None:
        return f'The goal "{one_line(goal)}"' + " is met" * is_chance
    if is_chance and isinstance(question.rule, NotationRule):
        return "The comparison holds"
    if own := _own_words(question, "measure"):
        return own
    if not is_chance:
        return _opening(quantity(question) or "score")
    told = event(question)
    if question.aim.sides:
        if told and told not in VERBS.values() and not (question.aim.function and told.endswith(("holds", "is yes"))):
            return f'A player ends with "{told}"'
        return f"A player {told if told in VERBS.values() else 'loses' if question.aim.minimize else 'wins'}"
    return _opening(told or ("the outcome counts as a yes" if question.aim.function else "the outcome is yes"))


def _opening(words: str) -> str:
    """With a capital, unless they begin with dice."""
    return (
        words
        if re.match(r"d\d", words)
        else re.sub(r"^(Hp|Xp|Ac)\b", lambda found: found[0].upper(), capitalised(words))
    )


def advice_heading(question: Question, is_chance: bool) -> str:
    """What the figures beside the options are, where they come from another rule than the one being played."""
    return f"{heading(question)[0]}. The figures are {figures_words(question, is_chance)}, with best play from here."


def figures_words(question: Question, is_chance: bool) -> str:
    """What the score measures, as a noun."""
    told = measure(question, goal_words(question), is_chance)
    told = told if told[:2].isupper() and told[:2].isalpha() else told[:1].lower() + told[1:]
    if not is_chance:
        return f"{told}, on average"
    first, *others = told.split() or [""]
    if first in (*VERBS.values(), "does") and (not others or others[0] in _AFTER_A_VERB):
        return f"the chance that the player {told}"
    is_clause = "measure" in question.rule.options or first in ("the", "a") or {"is", "are", "holds"} & set(others)
    return f"the chance that {told}" if is_clause else f'the chance of "{told}"'


def range_goal(least: Exact | None, most: Exact | None, name: str = "outcome") -> str:
    """The goal that plays for a value between these ends."""
    return " and ".join(f"{name} {sign} {end}" for sign, end in ((">=", least), ("<=", most)) if end is not None)


def manner(question: Question, best_play: bool, best: str = "best play") -> str:
    """How the choices are made, as words to follow a figure. `best_play` is whether any was left to the solver."""
    best = best.replace("best play", "good play") if question.good else best
    if question.aim.sides:
        return seated_manner(question, best * best_play)
    own, other = (policy and policy_words(policy, bool(question.good)) for policy in map(question.policies.get, (0, 1)))
    words = f" with {own or best}" * bool(own or best_play) + f" against {other}" * bool(other)
    return words + f", and {best} otherwise" * bool(own and best_play and not question.policies[0].is_sloppy)


def seated_manner(question: Question, otherwise: str, varied: Iterable[int] = ()) -> str:
    """As `manner`, with words for any choices that no policy makes. Each `varied` side has several policies."""
    ways = {side: f"the policy {one_line(policy.name)}" for side, policy in question.policies.items()}
    ways |= dict.fromkeys(varied, "each policy")
    alike = {way: [side for side in sorted(ways) if ways[side] == way] for _, way in sorted(ways.items())}
    told = in_a_row([f"{sides_words(sides)} played by {way}" for way, sides in alike.items()])
    if told and otherwise:
        return f" with {told}, and {otherwise} otherwise"
    return f" with {told or otherwise}" * bool(told or otherwise)


def policy_words(policy: Policy, is_good: bool = False) -> str:
    """A policy as a noun. With `is_good`, good play stands in for best play."""
    if not isinstance(sloppy := policy.function, Sloppy):
        return f"the policy {one_line(policy.name)}"
    otherwise = f" and otherwise plays {'well' if is_good else 'best'}" * (sloppy.chance < 1)
    return f"a player who picks at random {sloppy.percent}% of the time{otherwise}"


def good_play_notes(question: Question) -> list[str]:
    """For a play in which a learnt player advises, or takes a side."""
    if not (question.good and question.good.player) or question.good.player.is_best:
        return []
    return [
        'This is good play, and not best play. In advice, "best" and the figures are what the learnt player thinks.'
    ]


def goal_words(question: Question) -> str | None:
    """The goal as it was typed, or the name of its function."""
    goal = question.aim.goal
    if goal is None or isinstance(goal, str):
        return goal
    return getattr(goal, "__name__", "given").replace("<lambda>", "given")
