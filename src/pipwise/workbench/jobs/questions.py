"""Turns a topic into a rule and a question. Every job that runs a user's file does so through here."""

from dataclasses import replace
from types import ModuleType

from pipwise.api.expressions import expressions
from pipwise.api.good_play import Schooling
from pipwise.api.loader import NotationRule, file_and_name, is_notation, load, load_file, pick_rule, rules_in
from pipwise.api.question import Question, pose
from pipwise.api.reports.headings import FILE_LABEL
from pipwise.dice.notation.reader import read
from pipwise.errors import PipwiseError, in_a_row
from pipwise.files import PLAYER_SUFFIX
from pipwise.language.blame import users_place
from pipwise.language.rules import AnyRule
from pipwise.language.values import Typed
from pipwise.limits import watched
from pipwise.sweeps.templates import variables_in
from pipwise.workbench.folder import EXAMPLE, rule_file
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work


def idle(work: Work) -> None:
    """Takes the place of a job that is no longer wanted."""


def run_file(work: Work, name: str, draft: str | None = None) -> ModuleType:
    """Run a file of the folder, or an example, afresh and under the limits."""
    path = rule_file(work.folder, name)
    if draft is None and not path.is_file():
        raise PipwiseError(f"there is no file {name}", "Pick a rule under Start.")
    work.has_run_a_file |= draft is not None or not name.startswith(EXAMPLE)
    try:
        with watched(work.limits, work.progress) as watch:
            watch.in_rule = True
            module = load_file(str(path), draft)
    except PipwiseError as error:
        if error.__cause__:
            error.place = error.place or users_place(error.__cause__.__traceback__)
        raise
    if draft is None and not name.startswith(EXAMPLE):
        vars(module)[FILE_LABEL] = name
    return module


def rules_of(work: Work, topic: Topic) -> list[AnyRule]:
    """The rule, or each of several pieces of notation."""
    if in_file := file_and_name(topic.rule):
        rules = rules_in(run_file(work, in_file[0], topic.draft))
        return [pick_rule(rules, in_file[1], in_file[0])]
    if not topic.rule.strip():
        raise PipwiseError("there is nothing to solve", "Type some dice, such as 4d6kh3, or pick a rule.")
    if "{" in topic.rule and (names := variables_in(topic.rule)):
        hint = f"Type a number in place of {in_a_row([f'{{{name}}}' for name in names])}, or go to Balance."
        raise PipwiseError("only Balance takes dice with a letter in braces, which it varies", hint)
    if is_notation(topic.rule):
        dialect = topic.dialect or None
        return [NotationRule(read(text, dialect)) for text in expressions(topic.rule.split(), dialect)]
    return [load(topic.rule)]


def schooling_of(topic: Topic) -> Schooling:
    try:
        return Schooling(float(topic.seconds) if topic.seconds else None)
    except (ValueError, PipwiseError):
        raise PipwiseError(f"the seconds to learn for must be a number above 0, not {topic.seconds}") from None


def tolerance_of(topic: Topic) -> float | None:
    try:
        return float(topic.tolerance) if topic.tolerance else None
    except ValueError:
        raise PipwiseError(f"the tolerance must be a number above 0, not {topic.tolerance}") from None


def check_way(way: str) -> None:
    """Python would open a player's file wherever it lies, so the page takes none as a policy."""
    if PLAYER_SUFFIX in way.lower():
        raise PipwiseError("a saved player cannot be named here", "Open it under Estimate, and then pick good play.")


def questions_of(work: Work, topic: Topic, is_good: bool = False) -> list[Question]:
    """With `is_good`, good play takes the place of best play even if no side is set to it."""
    return [posed_for(rule, topic, is_good) for rule in rules_of(work, topic)]


def posed_for(rule: AnyRule, topic: Topic, is_good: bool = False) -> Question:
    settings = {name: Typed(text) for name, text in topic.settings.items()}
    policies = {side: name for side, name in enumerate(topic.policies) if name}
    for way in policies.values():
        check_way(way)
    goal, tolerance = topic.goal.strip() or None, tolerance_of(topic)
    posed = pose(rule, settings, goal, policies, is_good=is_good, tolerance=tolerance)
    return replace(posed, good=replace(posed.good, schooling=schooling_of(topic))) if posed.good else posed


def question_of(work: Work, topic: Topic, is_good: bool = False) -> Question:
    question, *beside = questions_of(work, topic, is_good)
    if beside:
        raise PipwiseError("only Explore takes several pieces of notation", "To add dice, put + between them.")
    return question
