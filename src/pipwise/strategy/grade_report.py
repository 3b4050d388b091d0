"""The grade of a policy as text, CSV and JSON."""

from typing import Any

from pipwise.api.question import Question
from pipwise.api.reports.headings import heading, policy_words
from pipwise.render.data import csv_text, plain
from pipwise.render.figures import counted
from pipwise.render.layout import INDENT, Page, columns, one_line, paragraphs
from pipwise.strategy.census import OneOf
from pipwise.strategy.grades import Grade, Mistake
from pipwise.strategy.wording.terms import Glossary, Key, Term, key_data, key_lines, key_of, key_title
from pipwise.strategy.words import (
    AFTER,
    against,
    gap,
    gap_with_unit,
    keeping,
    mix_words,
    odds_words,
    own_side,
    scores,
    times,
    worth,
)

_MOST_MISTAKES = 8
_MOST_MIXED = 6


class GradeWords:
    """What is said of a grade, in the terminal and on the page."""

    def __init__(self, question: Question, grade: Grade) -> None:
        self._grade = grade
        is_seated = bool(question.aim.sides)
        whose = " on side 1" * bool(grade.side and not is_seated)
        name = one_line(f"policy {grade.policy}") + whose
        policy = question.policies.get(grade.side)
        sloppy = policy_words(policy) + f",{whose}" * bool(whose) if policy and policy.is_sloppy else ""
        how = own_side(question, grade.side, grade.is_chance) * is_seated + f" with {sloppy or f'the {name}'}"
        how += "" if is_seated else against(question, grade.side, grade.is_exploited)
        how += ", and best play where it has no answer" * (grade.is_partial and not sloppy)
        how += keeping(question, grade.side, grade._others) if is_seated else ""
        self.answer = one_line(scores(question, grade.score, grade.error, grade.is_chance, how))
        self.beside = [["best play", worth(grade.best, grade.is_chance)], [name, worth(grade.score, grade.is_chance)]]
        if grade.if_known is not None:
            self.beside.append([f"{name}, if the others know it and adapt", worth(grade.if_known, grade.is_chance)])

    @property
    def verdict(self) -> str:
        grade = self._grade
        loss = gap_with_unit(grade.loss, grade.is_chance)
        if not grade.has_choices:
            return f"Side {grade.side} has no choices, so the policy does nothing."
        if grade.is_exploited:
            verdict = f"Side {1 - grade.side} can exploit it by {loss}, if it knows the policy"
            verdict = verdict if grade.loss else "It cannot be exploited, even by a side that knows it"
        else:
            verdict = f"It gives up {loss}" if grade.loss else "It is as good as best play"
        return verdict + ", as long as the others do not adapt to it" * (grade.if_known is not None) + "."

    @property
    def legend(self) -> str:
        legend = "A mistake's cost is what it gives up, with best play from then on."
        if self._grade.is_exploited and self._grade._hides:
            legend += " It is measured against the other side's best reply to the policy, and best play gains on that"
            legend += " reply too. So the costs can add up to more than the policy gives up."
        elif self._grade.is_exploited:
            legend += " The costs can add up to more than the other side gains, since it takes risks to bring them"
            legend += " about."
        return legend

    def count(self, shown: int) -> str:
        found = "at least " * bool(self._grade.unexamined) + counted(len(self._grade.mistakes), "situation")
        return f"It makes a mistake in {found}." + " The costliest first:" * (shown > 1)

    def mistake(self, mistake: Mistake) -> list[str]:
        return _told(mistake, self._grade.is_chance, self._grade._hides, _glossary(self._grade, mistake))

    def rest(self, shown: int) -> str:
        """Of the mistakes after those that are shown, if there are any."""
        rest = self._grade.mistakes[shown:]
        total = gap_with_unit(sum(mistake.loss for mistake in rest), self._grade.is_chance)
        return f"... and {len(rest):,} more, which together cost {total}." * bool(rest)

    def key(self, shown: list[Mistake]) -> tuple[str, Key]:
        """With its title."""
        key = key_of(terms := _terms(self._grade, shown), with_names=True)
        return key_title(key, terms), key


def grade_text(question: Question, grade: Grade, every_row: bool, page: Page) -> str:
    words = GradeWords(question, grade)
    answer = page.wrap(words.answer)
    if not grade.has_choices:
        return paragraphs([heading(question), answer, [words.verdict]])
    answer += [words.verdict] if grade.if_known is None else page.wrap(words.verdict)
    mistakes = _mistake_blocks(words, grade, every_row, page)
    return paragraphs([heading(question), answer, columns(words.beside, "<>"), *mistakes])


def _mistake_blocks(words: GradeWords, grade: Grade, every_row: bool, page: Page) -> list[list[str]]:
    unexamined = f"The {counted(grade.unexamined, 'rarest state')} were not searched for mistakes; --all searches them."
    ending = [unexamined] * bool(grade.unexamined)
    if not grade.mistakes:
        return [ending]
    shown = grade.mistakes if every_row else grade.mistakes[:_MOST_MISTAKES]
    lines = [words.count(len(shown))]
    for place, mistake in enumerate(shown, 1):
        number = f"{INDENT}{place:>{len(str(len(shown)))}}. "
        for at, text in enumerate(words.mistake(mistake)):
            lines += page.wrap(one_line(text), " " * len(number) if at else number)
    if rest := words.rest(len(shown)):
        lines += page.wrap(f"{rest} --all shows them.", INDENT)
    title, key = words.key(shown)
    return [lines, key_lines(key, page, title), page.wrap(" ".join([words.legend, *ending]))]


def _glossary(grade: Grade, mistake: Mistake) -> Glossary:
    return grade._glossaries.get(mistake.prompt, Glossary())


def _terms(grade: Grade, mistakes: list[Mistake]) -> list[Term]:
    return [_glossary(grade, mistake)[name] for mistake in mistakes for name in mistake.variables]


def _told(mistake: Mistake, is_chance: bool, hides: bool, glossary: Glossary) -> list[str]:
    variables = dict(mistake.variables)
    after = f", after {variables.pop(AFTER)}" if hides and isinstance(variables.get(AFTER), OneOf) else ""
    settings = glossary.situation(variables)
    played, best = (_brief(glossary.by_option(mix), hides) for mix in (mistake.played, mistake.best))
    reply = f" The other side's best answer is {_brief({mistake.reply: 1})}." if mistake.reply is not None else ""
    each, in_all = gap_with_unit(mistake.cost, is_chance), gap(mistake.loss, is_chance)
    return [
        mistake.prompt + f", when {settings}" * bool(settings) + after,
        f"It takes {played}, where best play takes {best}.{reply}",
        f"That costs {each} each time, {times(mistake.visits)} times a play: {in_all} in all.",
    ]


def _brief(mix: dict[str, float], hides: bool = False) -> str:
    if len(mix) == 1:
        return f'"{mix_words(mix)}"'
    if hides and len(mix) <= _MOST_MIXED:
        return odds_words({f'"{option}"': chance for option, chance in mix.items()})
    return f"at random {mix_words(mix, ' or ')}" if len(mix) <= _MOST_MIXED else f"a mix of {len(mix)} options"


def grade_data(grade: Grade) -> dict[str, Any]:
    """What `strategy --policy NAME --json` gives."""
    return {
        **{name: getattr(grade, name) for name in ("policy", "side", "score", "error", "best", "best_error", "loss")},
        "exploitability": grade.loss if grade.is_exploited else None,
        **({"if_known": grade.if_known} if grade._others else {}),
        "mistakes": [plain(mistake) | {"loss": mistake.loss} for mistake in grade.mistakes],
        "key": key_data(_terms(grade, grade.mistakes)),
        "unexamined": grade.unexamined,
        "notes": grade.notes,
    }


def grade_csv(grade: Grade) -> str:
    """A row for each mistake."""
    names = list(dict.fromkeys(name for mistake in grade.mistakes for name in mistake.variables))
    after = ["visits", "played", "best", "reply", "cost", "loss"]
    rows: list[list[Any]] = [
        ["prompt", *(name + " (variable)" * (name in ["prompt", *after]) for name in names), *after]
    ]
    for each in grade.mistakes:
        mixes = [mix_words(each.played), mix_words(each.best), each.reply or ""]
        values = [each.variables.get(name, "") for name in names]
        rows.append([each.prompt, *values, each.visits, *mixes, each.cost, each.loss])
    return csv_text(rows)
