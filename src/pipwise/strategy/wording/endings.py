"""How one play ended, in the game's own words."""

import ast
import re
from typing import Any

from pipwise.api.question import Question
from pipwise.api.reports.givings import written
from pipwise.api.reports.headings import goal_words, measure
from pipwise.api.reports.phrases import VERBS, Phrases, is_telling, stem, verb_in
from pipwise.errors import capitalised
from pipwise.language.labels import has_records, is_record, is_worded, naming, parts
from pipwise.language.outcomes import fields_of, settled
from pipwise.language.spellings import spaced
from pipwise.plays.match import Match
from pipwise.plays.sides import side_title, sides_named
from pipwise.render.bars import outcome_text
from pipwise.render.figures import number
from pipwise.render.layout import INDENT, one_line
from pipwise.strategy.wording.sources import Note, chains_from

_DEEDS = "|".join(sorted(set(VERBS.values())))
_OBJECT = r" (?:the|a|every|at least)\b(?!.*\b(?:and|or)\b).*"
_PLAIN_CLAUSE = re.compile(rf"(The (?:first |second )?\w+) ({_DEEDS}|takes|wounds|makes)((?:{_OBJECT})?)")
_SUBJECTLESS = re.compile(rf"({_DEEDS}|does not \w+)(?:(?:,| or| and) \w+)*", re.IGNORECASE)
_SCORE, _OUTCOME, _PLAYER = "Score", "Outcome", "The player "


def ending_lines(match: Match) -> list[str]:
    """What the play came to, and then whatever else its outcome holds."""
    terms = match.terms
    question = Question(terms.rule, dict(terms.values), terms.aim, dict(terms.policies))
    function, outcome = terms.aim.function, match.outcome
    worth, is_tallied = function(outcome) if function else outcome, match.scored or match.hides_score
    details = _details(match, question)
    if len(match.scores or ()) > 1:
        return _seated(match, question, worth, is_tallied) + details * bool(function or is_tallied)
    if isinstance(worth, bool) and not is_tallied:
        if (clause := _clause(question)) == "The outcome is yes":
            return details
        said = _said_already(clause, worth)
        more = [line for line in details if line.lower() not in said and outcome is not worth]
        verdict = _verdict(clause, worth)
        if verdict.startswith(_PLAYER) and match.shows_sides(match.eyes()):
            verdict = f"{side_title(0, match.side_names)} {verdict.removeprefix(_PLAYER)}"
        return [verdict, *more]
    if not (function or is_tallied or outcome is None or _is_number(outcome)):
        return details
    name, is_all = _amount(question), _is_number(outcome) and not is_tallied and outcome == worth
    if is_all and name == _SCORE:
        return details
    lead = f"{name}: {number(match.score_so_far)}"
    lines = [lead, *(line for line in details if line != lead and not is_all)]
    return sorted(lines, key=lambda line: ": " in line)  # What has happened comes before the figures.


def _is_number(value: Any) -> bool:
    return hasattr(value, "__float__")


def _clause(question: Question) -> str:
    """What a yes means, with a subject."""
    clause = measure(question, goal_words(question), True)
    return _PLAYER + clause.lower() if _SUBJECTLESS.fullmatch(clause) else clause


def _amount(question: Question) -> str:
    """What the score counts. One play has no average."""
    words = measure(question, goal_words(question), False)
    return capitalised(rest) if (rest := re.sub(r"^(Average|Expected|Mean) ", "", words)) != words else words


def _verdict(clause: str, holds: bool) -> str:
    """A clause is denied only where its grammar leaves no doubt of how."""
    if clause.startswith('The goal "'):
        return clause if holds else clause.removesuffix(" met") + " not met"
    found = _PLAIN_CLAUSE.fullmatch(clause)
    if found and not holds:
        return f"{found[1]} does not {stem(found[2])}{found[3]}"
    return clause if found else f"{clause}: {'yes' if holds else 'no'}"


def _said_already(clause: str, holds: bool) -> set[str]:
    """The details that would only repeat a verdict, such as "won: yes"."""
    words = [clause.lower(), *(word for word, verb in VERBS.items() if verb in map(verb_in, clause.split()))]
    return {clause.lower(), *(f"{word}: {'yes' if holds else 'no'}" for word in words)}


def _seated(match: Match, question: Question, worths: Any, is_tallied: bool) -> list[str]:
    """Who has won, or else every side's score."""
    names, scores = match.side_names, match.scores or ()
    are_flags = not is_tallied and isinstance(worths, list | tuple) and all(isinstance(each, bool) for each in worths)
    if not are_flags:
        title = "Scores" if (name := _amount(question)) == _SCORE else name
        head = title + ", where lower is better" * question.aim.minimize
        return [f"{head}:", *(f"{INDENT}{side_title(side, names)}: {number(own)}" for side, own in enumerate(scores))]
    clause, winners = _clause(question), [side for side, own in enumerate(worths) if own]
    if (found := re.fullmatch(rf"(?:A|The) player ({_DEEDS})", clause)) and len(winners) < 2:
        return [f"{side_title(winners[0], names) if winners else 'Nobody'} {found[1]}"]
    if found:
        return [f"{capitalised(sides_named(winners, names))} each {stem(found[1])}"]
    return [f"{clause}: {sides_named(winners, names)}"]


def _details(match: Match, question: Question) -> list[str]:
    """A line for each part of the outcome. One that stands for someone, or has words of its own, is told whole."""

    def told(value: Any) -> str:
        return match.side_by_side(()).line(value) if has_records(value) else outcome_text(settled(value))

    def line(name: Any, value: Any) -> str:
        note = _note(question, outcome, name)
        if note.denial and isinstance(value, bool):
            return capitalised(note.words if value else note.denial)
        name = note.words or name
        return one_line(f"{capitalised(spaced(name)) if type(name) is str else told(name)}: {told(value)}")

    if (outcome := match.outcome) is None:
        return []
    if type(outcome) in (tuple, list) and (names := _item_names(question, len(outcome))):
        return list(map(line, names, outcome))
    named = fields_of(outcome)
    if not named or (is_record(outcome) and naming(outcome)) or is_worded(outcome):
        return [line(_returned_name(question) or _OUTCOME, outcome)]
    return [line(name, value) for name, value in (parts(outcome) or named).items()]


def _note(question: Question, outcome: Any, field: Any) -> Note:
    """The comment where the field is declared, which may give words for it."""
    files = dict.fromkeys(chain[0].file for chain in chains_from(question.rule))
    notes = (file.field_notes.get((kind.__name__, field)) for kind in type(outcome).__mro__ for file in files)
    return next(filter(None, notes), Note())


def _returned(question: Question) -> list[ast.expr]:
    return [each.value for each in rule.givings] if (rule := written(question.rule)) else []


def _name_of(values: list[ast.expr], *, with_constants: bool = False) -> str | None:
    """The one telling name that these go by. `with_constants`, some may be plain values instead."""
    names = {Phrases().name(each) for each in values if not (with_constants and isinstance(each, ast.Constant))}
    name = names.pop() if len(names) == 1 else None
    return name if name and is_telling(name) else None


def _returned_name(question: Question) -> str | None:
    return _name_of(_returned(question))


def _item_names(question: Question, size: int) -> list[str]:
    """For `return won, gold`. There are none unless all the items but one have names."""
    rows = [each.elts if isinstance(each, ast.Tuple | ast.List) else [] for each in _returned(question)]
    if any(len(row) != size or any(isinstance(item, ast.Starred) for item in row) for row in rows):
        return []
    names = [_name_of(list(column), with_constants=True) for column in zip(*rows, strict=True)]
    return [name or _OUTCOME for name in names] if any(names) and names.count(None) < 2 else []
