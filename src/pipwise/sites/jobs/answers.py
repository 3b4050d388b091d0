"""The settings of a version, and its answer."""

from typing import Any, NamedTuple

from pipwise.api.budget import Budget
from pipwise.api.dice_result import DiceResult
from pipwise.api.estimates import Estimate
from pipwise.api.loader import NotationRule
from pipwise.api.question import Question
from pipwise.api.reports.headings import heading
from pipwise.api.reports.side_by_side import Beside
from pipwise.api.solutions import solve_question
from pipwise.language.bytecode import nested_code
from pipwise.language.reach import Reach
from pipwise.language.rules import AnyRule
from pipwise.language.verbs import choose, reveal
from pipwise.plays.chance import as_seed
from pipwise.render.display import table_of
from pipwise.render.markup import Markup, markup, tag
from pipwise.render.table import View
from pipwise.reports.answers import Answer, answer_to
from pipwise.reports.drawings import lines
from pipwise.reports.odds import answer_section, odds_section, outcome_chart
from pipwise.sites.jobs.versions import Opened, Version, on_a_desktop, opened
from pipwise.workbench.jobs.controls import About, about_of
from pipwise.workbench.jobs.questions import posed_for
from pipwise.workbench.worker import Work

SECONDS = 45
"""About half of it goes to solving, and if that is not enough, the rest to an estimate."""


class Outline(NamedTuple):
    about: About
    name: str
    """What the visitor's text calls the rule."""
    rules: list[str]
    dice: list[str]
    """Each piece of notation."""
    settings: dict[str, str]
    """Those of the version's settings that the rule still has."""
    command: str
    choosers: int
    """How many sides may have a choice, going by the words that the rule uses."""


class Shown(NamedTuple):
    html: str
    is_sampled: bool = False


def answer(work: Work, version: Version, is_edited: bool, is_stored: bool) -> Shown | None:
    """The outline goes ahead. After an edit of the text, a setting that the rule has lost is dropped."""
    found = opened(work, version)
    about = about_of(found.rules[0], found.topic)
    known = {each.name for each in about.controls + about.arguments_for(*found.topic.policies)}
    settings = {name: text for name, text in found.topic.settings.items() if name in known or not is_edited}
    found = found._replace(topic=found.topic._replace(settings=settings))
    name = found.topic.rule.rpartition(":")[2]
    dice = [each.reading.spelt_out for each in found.rules if isinstance(each, NotationRule)]
    command, choosers = on_a_desktop(found), _choosers(found.rules[0], about)
    work.partial(Outline(about, name, found.names, dice, settings, command, choosers))
    if is_stored:
        return None
    if len(found.rules) > 1:
        return Shown(_side_by_side(work, [posed_for(rule, found.topic) for rule in found.rules]))
    given = answer_for(work, found)
    return Shown(answer_markup(given, Budget(SECONDS, work.limits, work.progress)), isinstance(given.found, Estimate))


def _choosers(rule: AnyRule, about: About) -> int:
    reach = Reach(rule, rule.__name__, {})
    if not (reach.has(choose, reveal) or reach.open):
        return 0
    constants = (each for one in reach.functions for code in nested_code(one.__code__) for each in code.co_consts)
    names_a_side = "by" in reach.names or any(type(each) is tuple and "by" in each for each in constants)
    return about.sides or (2 if names_a_side or reach.has(reveal) or reach.open else 1)


def answer_for(work: Work, found: Opened) -> Answer:
    """The last one is remembered."""
    if work.memory.get("answered") != found.topic:
        work.memory.pop("answered", None)
        work.memory.pop("answer", None)
        budget = Budget(SECONDS, work.limits, work.progress)
        given = answer_to(posed_for(found.rules[0], found.topic), as_seed(None), budget)
        work.memory.update(answered=found.topic, answer=given)
    remembered: Answer = work.memory["answer"]
    return remembered


def answer_markup(given: Answer, budget: Budget) -> Markup:
    """A total of dice also gets the chance of each result or more."""
    title, *settings = heading(given.question)
    table = table_of(given.found)
    is_a_total = isinstance(given.question.rule, NotationRule) and len(table.outcomes) > 2
    odds = odds_section(given, budget, View(at_least=is_a_total))
    return markup(tag("h2", title), lines(settings, "p.soft"), answer_section(given), outcome_chart(table), odds)


def _side_by_side(work: Work, questions: list[Question]) -> Markup:
    solved: list[Any] = [solve_question(each, limits=work.limits, progress=work.progress) for each in questions]
    results = [each for each in solved if isinstance(each, DiceResult)]
    beside = Beside(results, View())
    charts = (outcome_chart(table_of(each), each.reading.text.strip()) for each in results)
    readings = [line for question in questions for line in heading(question)]
    contest, *rest = (tag("pre", "\n".join(block)) for block in beside.blocks() if block)
    notes = dict.fromkeys(note for each in results for note in each.notes)
    return markup(tag("h2", "Side by side"), lines(readings, "p.soft"), contest, charts, rest, lines(notes, "p.soft"))
