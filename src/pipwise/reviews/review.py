"""Reviews a rule: the measures of its checks, as findings that a designer can read."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from itertools import groupby
from typing import TYPE_CHECKING, Any

from pipwise.api.budget import OUT_OF_TIME
from pipwise.api.oversights import oversights
from pipwise.api.question import Question, pose
from pipwise.api.reports.headings import heading, manner
from pipwise.api.reports.slips import slip_notes
from pipwise.errors import in_a_row
from pipwise.language.aims import Goal
from pipwise.language.policies import Policies
from pipwise.language.rules import AnyRule
from pipwise.language.seats import MOST_SIDES
from pipwise.language.spellings import name_meant
from pipwise.limits import Limits, Progress, current_limits, limited
from pipwise.render.data import plain
from pipwise.render.display import Displayed
from pipwise.render.figures import fine_percent, score_words, within
from pipwise.render.layout import INDENT, Page, one_line, paragraphs
from pipwise.reviews.approaches import Unsolved, approached
from pipwise.reviews.checks import Scope, check_scope, examine
from pipwise.reviews.commands import Command, Commands
from pipwise.reviews.courses import SEED
from pipwise.reviews.measures import FAULT, Measure, Skill, Skipped
from pipwise.reviews.sentences import Wording
from pipwise.reviews.skill_tables import skill_lines, skill_tables
from pipwise.reviews.skill_words import skill_gist
from pipwise.reviews.subject import Subject
from pipwise.reviews.voices import Voice

if TYPE_CHECKING:
    from pipwise.reviews.sampled_words import SampledWording


@dataclass(frozen=True)
class Finding:
    """One thing that a review found."""

    kind: str
    message: str
    problem: bool
    """Whether the designer may want to change something. Otherwise it is only a measure of the rule."""
    weight: float
    """From 0 to 1; a problem weighs 0.5 or more."""
    command: Command | None
    """Shows it again. None if the question cannot be typed, as for a rule that is in no file."""
    numbers: dict[str, Any] = field(repr=False)
    """Its figures, under the keys that `review --json` gives them."""
    _gist: str = field(default="", repr=False, compare=False)
    """If the message is long: its chief part."""

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Review(Displayed):
    """The answer to `review`. As text it is what the command prints."""

    findings: list[Finding]
    """The weightiest first."""
    skipped: list[Skipped]
    """What was not done: each has `kind`, `what` and `why`."""
    score: float
    error: float | None
    """A true bound on the error of every score in the review; None if none is known."""
    notes: list[str]
    opening: tuple[list[str], list[str]] = field(repr=False)
    is_chance: bool = field(repr=False)
    slips: list[str] = field(repr=False)
    """The notes that are faults of the rule, and so are part of the text."""
    scores: list[float] | None = None
    """Where each side has a score of its own: that of each. `score` is then side 0's."""
    interval: tuple[float, float] | None = None
    """For a rule that was too large to solve: a 95% interval for the score, which is sampled from `n` plays."""
    n: int | None = None

    def __str__(self) -> str:
        return review_text(self, Page())


def review(
    rule: AnyRule | str,
    params: Mapping[str, Any] | None = None,
    *,
    only: str | Iterable[str] = (),
    vary: str | Iterable[str] = (),
    budget: float | None = None,
    goal: Goal | None = None,
    policy: Policies | None = None,
    tolerance: float | None = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> Review:
    """What is wrong with a rule, and how its choices, rulings and length measure up.

    `only` names the kinds of finding to look for, and `vary` the parameters to try other values of; both default to
    all. `budget` is in seconds. The rest is as for `solve`. A rule that is too large to solve is sampled instead,
    under good play.
    """
    with limited(limits):
        question, limits = pose(rule, params, goal, policy, tolerance=tolerance), current_limits()
    target = os.fspath(rule) if isinstance(rule, str | os.PathLike) else None
    kinds, names = ([given] if isinstance(given, str) else list(given) for given in (only, vary))
    return review_question(question, target, Scope(kinds, names, budget), limits, progress)


def review_question(
    question: Question, target: str | None, scope: Scope, limits: Limits, progress: Progress | None
) -> Review:
    """`review`, for a question that has been posed. `target` is the rule as it was typed, if it was."""
    scope = scope._replace(vary=[name_meant(str(name), question.values) or str(name) for name in scope.vary])
    check_scope(question, scope)
    title, approach = heading(question), approached(question, scope.seconds, limits, progress)
    if isinstance(approach, Unsolved):
        return _sampled(approach, title, target, scope)
    return _solved(approach, title, scope, Commands(approach.question, target, limits, scope.seconds, False))


def _findings(measures: list[Measure], wording: "Wording | SampledWording", commands: Commands) -> list[Finding]:
    return [
        Finding(
            each.kind,
            wording.message(each),
            each.weight >= FAULT,
            round(each.weight, 3),
            commands.showing(each),
            _numbers(each),
            _gist(each, wording.voice),
        )
        for each in measures
    ]


def _gist(found: Measure, voice: Voice) -> str:
    return one_line(" ".join(skill_gist(found, voice))) if isinstance(found, Skill) and found.side is not None else ""


def _sampled(unsolved: Unsolved, title: list[str], target: str | None, scope: Scope) -> Review:
    from pipwise.reviews.sampled_checks import SampledChecks
    from pipwise.reviews.sampled_words import SampledWording
    from pipwise.reviews.samples import Sample

    sample = Sample(unsolved.question, unsolved.budget)
    checks = SampledChecks(sample, scope.only, scope.vary)
    measures, wording, question = checks.run(), SampledWording(sample), sample.question
    means, slips = list(map(sample.score, range(question.aim.sides or 1))), oversights(question)
    commands = Commands(question, target, unsolved.budget.limits, scope.seconds, True)
    return Review(
        findings=_findings(measures, wording, commands),
        skipped=checks.skipped,
        score=means[0].value,
        error=None,
        notes=slips,
        opening=(title, wording.answer(unsolved.why)),
        is_chance=sample.is_chance,
        slips=slips,
        scores=[each.value for each in means] if question.aim.sides else None,
        interval=means[0].interval,
        n=sample.n,
    )


def _solved(subject: Subject, title: list[str], scope: Scope, commands: Commands) -> Review:
    measures, question, result = examine(subject, scope), subject.question, subject.result
    wording = Wording(subject)
    findings = _findings(measures, wording, commands)
    figure = wording.score(subject.score)
    if result.is_chance and not subject.seats:
        chances = [each.numbers for each in findings if each.numbers.get("about") == "success"]
        for each in chances:
            figure = fine_percent(*(each["chance"], each["against"])[:: 1 if each["value"] else -1])
    told = score_words(wording.voice.measure, figure, result.is_chance)
    played = manner(question, result.has_choices)
    if subject.seats:
        figures = [told, *map(wording.score, subject.scores[1:])]
        told = in_a_row([f"{each} for side {side}" for side, each in enumerate(figures)]) + "," * bool(played)
    answer = [f"{told}{played} ({within(subject.error)})."] * subject.has_score
    if subject.why_others or subject.variants_have_others:
        rules = "The rule" if subject.why_others else "A changed rule that was tried"
        answer.append(f"{rules} may have other equilibria. The findings go by the one that was found.")
    slips = oversights(question)
    notes = [*slips, *subject.solved.notes, *subject.why_others, *slip_notes(subject.explorer, range(MOST_SIDES))]
    opening, scores = (title, answer), subject.scores if subject.seats else None
    return Review(
        findings, subject.skipped, subject.score, subject.error, notes, opening, result.is_chance, slips, scores
    )


def _numbers(found: Measure) -> dict[str, Any]:
    numbers = {each.name: getattr(found, each.name) for each in fields(found) if each.name != "weight"}
    if numbers.get("side", 0) is None:
        del numbers["side"]
    if isinstance(numbers.get("exact"), Fraction):
        numbers["exact"] = str(numbers["exact"])
    return {name: plain(value) for name, value in numbers.items()}


def review_data(reviewed: Review) -> dict[str, Any]:
    """What `review --json` gives."""
    shared = ("kind", "message", "problem", "weight", "command")
    return {
        "findings": [{key: getattr(each, key) for key in shared} | each.numbers for each in reviewed.findings],
        "skipped": [each._asdict() for each in reviewed.skipped],
        "score": reviewed.score,
        **({"scores": reviewed.scores} if reviewed.scores else {}),
        "error": reviewed.error,
        **({"figures": "sampled", "interval": reviewed.interval, "n": reviewed.n, "seed": SEED} if reviewed.n else {}),
        "notes": reviewed.notes,
    }


def review_text(reviewed: Review, page: Page) -> str:
    """The problems, then the other findings, then what was skipped."""
    title, answer = reviewed.opening
    answer = [line for each in answer for line in page.wrap(each)] if reviewed.n else answer
    blocks = [title, answer, *map(page.wrap, reviewed.slips)]
    if not reviewed.slips and not any(each.problem for each in reviewed.findings):
        blocks.append([f"No problem was found{' in what was checked' * bool(reviewed.skipped)}."])
    for problem, group in groupby(enumerate(reviewed.findings, 1), key=lambda pair: pair[1].problem):
        blocks.append(["Worth a look:" if problem else "For the record:"])
        blocks += [_finding_lines(at, finding, reviewed.is_chance, page) for at, finding in group]
    return paragraphs([*blocks, _skipped_lines(reviewed.skipped, page)])


def _finding_lines(at: int, finding: Finding, is_chance: bool, page: Page) -> list[str]:
    first = f"{at:>3}. "
    under, narrow = list[str](), page._replace(width=page.width - len(first))
    for table in skill_tables(finding.numbers, is_chance) if finding.kind == Skill.kind else ():
        under += ["", *skill_lines(table, narrow)]
    if finding.command:
        under += [""] * bool(under) + [f"$ {one_line(finding.command)}"]
    return page.wrap(finding.message, first) + [line and " " * len(first) + line for line in under]


def gist_of(finding: Finding) -> str:
    return finding._gist or finding.message


def skipped_alike(skipped: list[Skipped]) -> dict[tuple[str, str], list[str]]:
    """What was skipped, by kind and reason."""
    alike: dict[tuple[str, str], list[str]] = {}
    for kind, what, why in skipped:
        alike.setdefault((kind, why), []).append(what)
    return alike


def _skipped_lines(skipped: list[Skipped], page: Page) -> list[str]:
    alike = skipped_alike(skipped)
    lines = ["Skipped:"] * bool(skipped)
    for (kind, why), things in alike.items():
        lines += page.wrap(one_line(f"{kind}: {'; '.join(things)} ({why})."), INDENT, 2 * INDENT)
    if any(why == OUT_OF_TIME for _, why in alike):
        lines.append(f"{INDENT}Give it longer with --budget SECONDS, or narrow it with --only KIND or --vary NAME.")
    return lines
