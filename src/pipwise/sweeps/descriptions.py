"""Makes a `Sweep` of a plan and its cells: its title, what it measures, how it is played, and its notes."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from pipwise.api.loader import NotationRule
from pipwise.api.oversights import Oversight, oversights
from pipwise.api.question import Question
from pipwise.api.reports.headings import (
    heading,
    manner,
    measure,
    policy_words,
    range_goal,
    reading_lines,
    seated_manner,
    with_file,
)
from pipwise.api.reports.odds import range_words
from pipwise.dice.notation.remarks import remarks
from pipwise.dice.notation.words import reading_in_words
from pipwise.errors import PipwiseError, in_a_row
from pipwise.language.values import show_value
from pipwise.render.figures import counted, number
from pipwise.render.layout import one_line
from pipwise.render.table import Table, View
from pipwise.rosters import Strays
from pipwise.sweeps.plan import At, Part, Plan
from pipwise.sweeps.results import Cell, Sweep
from pipwise.sweeps.templates import Template
from pipwise.sweeps.words import listed, settings_text

_GOOD_PLAY = (
    "Good play is what Pipwise taught itself, and best play may do better. In a cell that has it, it makes every choice"
    " that no policy does, for both sides. An interval is for that cell's player, and not for how well it has learnt."
)
_SAMPLED_GAP = "Luck alone parts the seats, so a small gap tends to come out too large. Its interval allows for that."
_SUBJECT = re.compile(r"[^:]+: (?:one|an?) [^\d(,]+?(?= \(| with | against | that |,)")
"""The start of a title such as "Slay: one attack against Defence 5", before its settings."""


def describe(plan: Plan, cells: list[Cell]) -> Sweep:
    """The sweep of these cells, which may be only some of the plan's, or none."""
    solved = [cell for cell in cells if cell.score is not None]
    is_chance = bool(solved) and all(cell.is_chance for cell in solved)
    questions: dict[At, Question] = {}
    for at in plan.samples():
        with suppress(PipwiseError):
            questions[at] = plan.question(at)
    first = next(iter(questions.values()))
    measures = _measures(plan, questions, is_chance)
    notes = [*plan.notes, *oversights(replace(first, is_one_of_many=False))]
    if isinstance(rule := first.rule, NotationRule):
        at = next(iter(questions))
        reading = f"{rule.reading.text.strip()} is read as: {reading_in_words(rule.reading)}"
        notes += [f"With {settings_text(plan, at)}, {reading}" if plan.axes else reading]
        notes += [*reading_lines(rule.reading)[1:], *remarks(rule.reading)]
    if len(measures) > 1:
        told = [f'"{words}" at {settings_text(plan, at)}' for words, at in measures.items()]
        notes.append(f"The score does not measure the same in every cell: {listed(told)}.")
    has_choices = any(cell.has_choices for cell in solved)
    if plan.part and has_choices:
        aim = "the goal" if plan.choices(next(iter(questions))).goal else "the rule's own score"
        own = f'--goal "{_as_goal(plan.part)}"'
        notes.append(f"The choices are made for {aim}, and not for this figure.")
        notes[-1] += f" To play for it, use {own}." * (not plan.is_seated)
    if plan.sampling and plan.focus and plan.focus.is_gap:
        notes.append(_SAMPLED_GAP)
    if any(question.good for question in questions.values()):
        notes.append(_GOOD_PLAY)
    elif plan.sampling and plan.tolerance and has_choices:
        allowed = "The intervals are for that play." if plan.part else "The intervals are wider by that much."
        notes.append(f"Best play is found only to within {number(plan.tolerance, 9)} of its score. {allowed}")
    counts = Counter(note for cell in cells for note in cell.notes if note not in notes)
    for note, count in counts.items():
        is_general = count == len(cells) or isinstance(note, Oversight)
        notes.append(note if is_general else f"In {counted(count, 'cell')}: " + note)
    given = plan.choices(next(iter(questions))).values
    parameters = first.rule.parameters
    has_goal_axis = any(axis.kind == "goal" for axis in plan.axes)
    return Sweep(
        title=_title(plan, list(questions.values())),
        measure=next(iter(measures)) if len(measures) == 1 else "The goal is met" if is_chance else "Score",
        is_chance=is_chance,
        axes=plan.axes,
        fixed=dict(plan.fixed.values),
        cells=cells,
        minimize=first.aim.minimize and not plan.part and not has_goal_axis and not (plan.focus and plan.focus.is_gap),
        manner=_manner(plan, first, has_choices),
        placeholders={
            name: value
            for name, value in first.values.items()
            if parameters[name].about.placeholder and name not in given
        },
        notes=[one_line(note) for note in notes],
        warnings=list(map(stray_warning, plan.strays)),
        n=plan.sampling.n if plan.sampling else None,
        seed=plan.seed,
        focus=plan.focus,
    )


def stray_warning(strays: Strays) -> str:
    """Which columns give nothing, and which parameters nothing gives. It pairs none, since that would be a guess."""
    headings, defaults = [f'"{heading}"' for heading in strays.headings], strays.defaults.items()
    columns = f"the columns {listed(headings, 40)} match" if headings[1:] else f"the column {headings[0]} matches"
    left = in_a_row([f"{name}={text}" for name, text in defaults])
    told = f"so every entry is solved with the default{'s' * (len(defaults) > 1)} {left}"
    heading = strays.headings[0]
    assign = f'To assign a column, add --column "{heading}=PARAMETER"; to leave it out, --column "{heading}=".'
    in_python = "In Python, use read_roster(file, columns)."
    return one_line(f"Warning: in {strays.source}, {columns} no parameter, {told}. {assign} {in_python}")


def _as_goal(part: Part) -> str:
    name = f"outcome[{part.field}]" if (part.field or "").isdecimal() else part.field or "outcome"
    return range_goal(part.least, part.most, name) or name


def _title(plan: Plan, questions: Sequence[Question]) -> str:
    """The rule's own title, or its start, where that is the same in every cell; else the game's name and the rule's."""
    if isinstance(plan.target, Template):
        return one_line(" ".join(plan.target.text.split()))
    name, titles = plan.target.__name__, set()
    if "title" not in plan.target.options:
        return with_file(plan.target, name)
    for question in questions:
        with suppress(PipwiseError):
            titles.add(heading(question)[0])
    subjects = {found and found[0] for found in map(_SUBJECT.match, titles)}
    for shared in (titles, subjects):
        if len(shared) == 1 and (title := shared.pop()):
            return title
    games = {title.partition(": ")[0] for title in titles}
    return f"{games.pop()}: {name}" if len(games) == 1 else with_file(plan.target, name)


def _measures(plan: Plan, questions: dict[At, Question], is_chance: bool) -> dict[str, At]:
    """What the score measures, each with a cell where it does."""
    if part := plan.part:
        name = part.field or "outcome"
        words = range_words(Table([], name=name), View(least=part.least, most=part.most)) if part.has_range else name
        if is_chance and not part.has_range:
            is_named = part.field and not part.field.isdecimal()
            words = (
                f'The result is "{name}"' if is_named else f"Item {name} is yes" if part.field else "The outcome is yes"
            )
        return {words: ()}
    if any(axis.kind == "goal" for axis in plan.axes):
        return {"The goal is met" if is_chance else "The goal": ()}
    goal = plan.fixed.goal
    found: dict[str, At] = {}
    for at, question in questions.items():
        with suppress(PipwiseError):
            found.setdefault(measure(question, None if goal is None else show_value(goal), is_chance), at)
    return found


def _manner(plan: Plan, question: Question, best_play: bool) -> str:
    varied = {side for effects in plan.effects for side in effects[0].policies}
    best = "best play for the score" if plan.part else "best play"
    if not varied:
        return manner(question, best_play, best)
    best = best.replace("best play", "good play") if question.good else best
    if plan.is_seated:
        return seated_manner(question, best * best_play, varied)
    own, other = (policy and policy_words(policy, bool(question.good)) for policy in map(question.policies.get, (0, 1)))
    against = "each policy" if 1 in varied else other
    return f" with {'each policy' if 0 in varied else own or best}" + f" against {against}" * bool(against)
