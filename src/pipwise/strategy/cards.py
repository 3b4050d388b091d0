"""A card: the strategy made short enough to remember."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from pipwise.api.oversights import oversights
from pipwise.api.question import Question
from pipwise.errors import PipwiseError, Remedy
from pipwise.limits import Limits, Progress
from pipwise.render.bars import words
from pipwise.render.display import Sourced
from pipwise.strategy.actions import NOT_OFFERED
from pipwise.strategy.census import Situations
from pipwise.strategy.conditions import Condition
from pipwise.strategy.grades import beyond_doubt
from pipwise.strategy.lines import Draft, Lines, followed
from pipwise.strategy.listings import Listing
from pipwise.strategy.search import Search
from pipwise.strategy.study import Study, checked_side, studied
from pipwise.strategy.tables import listing_of
from pipwise.strategy.wording.phrases import Negation, option_named, told
from pipwise.strategy.wording.terms import Key, Term, key_of
from pipwise.strategy.wording.vocabulary import Vocabulary
from pipwise.strategy.words import Caveat, share_words

if TYPE_CHECKING:
    from pipwise.api.simulations import Simulation
    from pipwise.strategy.hidden.annealing import Annealing

USUAL_LINES, MOST_LINES = 4, 30
_FOR_ROUNDS = 2
"""So many times as many lines are usual where a side has secrets to keep."""


class Wording(NamedTuple):
    """A line for people to read."""

    conditions: list[str]
    opening: str
    """Such as "If health is 3 or less", or "Otherwise"."""
    action: str
    lead: str
    """The action, without the shares."""
    shares: list[list[str]]
    """The share and the option for each part of a mix that is too long for the line."""


class CardLine(NamedTuple):
    """At a choice, the first of its lines whose conditions all hold is followed. It has the names of the rule."""

    prompt: str
    conditions: list[str]
    action: str
    text: str
    """The whole line."""
    mix: Mapping[str, float] | None
    """The percentage of each option, where the action is a mix."""


@dataclass(frozen=True)
class Card(Sourced):
    """What `strategy_card` gives."""

    lines: list[CardLine]
    side: int
    score: float
    """The score with the card. Another side without a policy plays its best reply, or else good play.

    Where each side has a score, it is the side's own, and the others play as they would against best play.
    """
    error: float | None
    unresolved: float
    best: float | None
    """The score with best play in the card's place. It and `loss` are None on a card of good play."""
    best_error: float | None
    loss: float | None
    """How much worse the card's side does."""
    is_chance: bool
    is_exploited: bool
    """Whether the other side has choices, and plays its best reply."""
    notes: list[str]
    _wordings: list[Wording] = field(repr=False)
    _terms: list[Term] = field(repr=False)
    _help: str = field(repr=False)
    """How to read the card, as far as it needs saying."""
    interval: tuple[float, float] | None = None
    """On a card of good play, the score is the average of `n` fresh plays, and this is its 95% interval."""
    n: int | None = None
    good: "Simulation | None" = field(default=None, repr=False)
    """On a card of good play, a simulation of good play in the card's place. It has the seed."""
    _has_opponent: bool = field(default=False, repr=False)
    _proved_small: bool = field(default=False, repr=False)
    _model: str = field(default="good play", repr=False)
    """For a sampled card: the play that it was fitted to."""
    """Whether good play was asked for, and the rule could be solved."""
    _others: Sequence[int] = field(default=(), repr=False)
    """Where each side has a score: the other sides that have a choice which is left to best play."""

    @property
    def words(self) -> list[str]:
        """Each of `lines` in the game's words."""
        return [f"{each.opening}: {each.action}" for each in self._wordings]

    @property
    def key(self) -> Key:
        """What is meant by the words that need explaining, as pairs."""
        return key_of(self._terms)


def card_for(
    question: Question, most: int | None, side: int | None, limits: Limits | None, progress: Progress | None
) -> Card:
    check_request(question, most, side)

    def whose(study: Study) -> int:
        found = min(study.graph.sides - question.policies.keys(), default=0) if side is None else side
        if found in question.policies:
            raise PipwiseError(f"side {found} cannot have both a card and a policy", Remedy.CARD_OR_GRADE())
        return found

    study, (listing, choices) = studied(
        lambda keep: Study.of(question, limits, progress, keep),
        lambda study: ((listing := listing_of(study)), listing.every_choice(whose(study))),
        lambda found: found[0].worth_keeping(found[1]),
    )
    side = whose(study)
    most = line_budget(most, [each.prompt for each in choices], _FOR_ROUNDS if study.graph.rounds else 1)
    with study.solver.working("Searching for a card") as watch:
        search = _search(listing, side, choices, most)
        watch.status = lambda: f"Searching for a card: {search.tried:,} tried"
        draft = search.run() if choices else ()
        scored = None if draft is None else search.score(draft)
    if draft is None or not scored:
        message = f"found no card of {most} line{'s' * (most > 1)} by which play is sure to end"
        raise PipwiseError(message, Remedy.MORE_LINES())
    notes = [*oversights(question), *study.solved.notes_beside(scored.error) * bool(choices)]
    if scored.error is None and study.solved.error is not None:
        notes.append("The card's score has no error bound: play by it can go on past the explored states.")
    if search.ran_out_of_time:
        notes.append("The search ran out of time, so a better card may have been missed.")
    notes += study.equilibrium_notes() if choices else []
    loss = study.sign(side) * float(study.total(side) - scored.score)
    vocabularies = [Vocabulary.at(question.rule, each) for each in choices]
    worded = [
        line
        for lines, each, vocabulary in zip(draft, choices, vocabularies, strict=True)
        for line in in_words(each.prompt, lines, _lacking(lines, each), vocabulary)
    ]
    return Card(
        lines=[line for line, _ in worded],
        side=side,
        score=study.shown(scored.score),
        error=scored.error,
        unresolved=scored.unresolved,
        best=study.shown(study.total(side)),
        best_error=study.solved.error,
        loss=beyond_doubt(loss, scored.error, study.solved.error),
        is_chance=study.is_chance,
        is_exploited=not study.seated and 1 - side in study.graph.sides,
        notes=notes,
        _wordings=[wording for _, wording in worded],
        _terms=[term for each in vocabularies for term in each.used],
        _help=" ".join([*caveats(draft), *_kingmaking(study, side)]),
        _others=sorted(study.graph.sides - {side}) if study.seated else (),
    )._from(question)


def _kingmaking(study: Study, side: int) -> list[str]:
    if not (study.seated and any(maker == side for _, maker in study.seated.kingmakers())):
        return []
    return [
        f"Side {side} is sometimes a kingmaker, with options that are alike to it but not to the others. Best play"
        " picks among them evenly, but the card may favour one."
    ]


def _search(listing: Listing, side: int, choices: list[Situations], most: int) -> "Search | Annealing":
    if not listing.study.graph.rounds:
        return Search(listing.study, side, choices, most)
    from pipwise.strategy.hidden.annealing import Annealing

    return Annealing(cast(Any, listing).knowledge(side), most)


def check_request(question: Question, most: int | None, side: int | None) -> None:
    if most is not None and not (type(most) is int and 1 <= most <= MOST_LINES):
        raise PipwiseError(f"a card has from 1 to {MOST_LINES} lines, and not {most!r}")
    if side is not None and checked_side(question, side) in question.policies:
        hint = f"A policy may fix {'another' if question.aim.sides > 2 else 'the other'} side."
        raise PipwiseError(f"side {side} cannot have both a card and a policy", hint)


def line_budget(most: int | None, prompts: list[str], times: int = 1) -> int:
    """The most lines that the card for these choices may have."""
    most = most or max(min(times * max(USUAL_LINES, 2 * len(prompts)), MOST_LINES), len(prompts))
    if most < len(prompts):
        listed = ", ".join(f'"{prompt}"' for prompt in prompts[:10]) + ", ..." * (len(prompts) > 10)
        message = f"a card needs a line for each of the {len(prompts)} choices: {listed}"
        raise PipwiseError(message, f"Ask for at least {len(prompts)} lines, or leave the number out.")
    return most


def _lacking(lines: Lines, situations: Situations) -> list[bool]:
    """For each line, whether it ever fits where its action is not offered."""
    which, found = followed(lines, len(situations.nodes)), []
    for at, (conditions, action) in enumerate(lines):
        lacking = (action.picks == NOT_OFFERED) & (which >= at)
        for condition in conditions:
            lacking &= condition.holds(slice(None))
        found.append(bool(lacking.any()))
    return found


def in_words(prompt: str, lines: Lines, lacking: list[bool], vocabulary: Vocabulary) -> list[tuple[CardLine, Wording]]:
    found = []
    for at, (conditions, action) in enumerate(lines):
        is_last = at == len(lines) - 1
        proviso = (
            f", if {'they are all' if action.mixes or action.parts else 'that is'} offered"
            + ", or else the first option" * is_last
        )
        proviso *= lacking[at]
        plainest = sorted(conditions, key=lambda each: each.quantity.effort)
        tests, clauses = [str(each) for each in plainest], _clauses(plainest, vocabulary)
        tests.sort(key=lambda test: isinstance(test, Negation))  # so that it cannot be read as denying the others too
        clauses.sort(key=lambda clause: clause.startswith("not "))
        otherwise = "Otherwise" if at else "Always" if is_last else "First"
        start, opening = (f"If {' and '.join(tests)}", f"If {_all_of(clauses)}") if tests else (otherwise, otherwise)
        deed, worded = action.text + proviso, told(action.text, vocabulary) + proviso
        whole = sum(count for _, count in action.parts)
        mix = {str(part.text): 100 * count / whole for part, count in action.parts}
        shares = [
            [f"{share}%", told(option_named(label), vocabulary)] for label, share in (action.shares or {}).items()
        ]
        if len(action.parts) > 2:
            shares += [[share_words(count, whole), told(part.text, vocabulary)] for part, count in action.parts]
        line = CardLine(prompt, list(map(str, tests)), str(deed), f"{start}: {deed}", mix or action.shares)
        found.append(
            (line, Wording(clauses, opening, worded, f"pick at random{proviso}" if shares else worded, shares))
        )
    return found


def _all_of(clauses: list[str]) -> str:
    """A comma keeps a clause that has no verb from running into the next."""
    *others, last = clauses
    if not others or (len(others) == 1 and re.search(r" (is|are|equals) ", others[0])):
        return " and ".join(clauses)
    mark = "; " if any("," in each for each in clauses) else ", "
    return f"{mark.join(others)}{mark}and {last}"


def _clauses(conditions: list[Condition], vocabulary: Vocabulary) -> list[str]:
    """The conditions in words. A least and a most of the same thing make one clause."""
    clauses = {each: each.in_words(vocabulary) for each in conditions}
    for least, most in permutations(conditions, 2):
        quantity = least.quantity
        is_plain = not (quantity.negative or quantity.between or quantity.counted)
        if (
            (least.sign, most.sign, most.quantity) == (">=", "<=", quantity)
            and is_plain
            and {least, most} <= {*clauses}
        ):
            low, high = (words(quantity.column.values[each.code]) for each in (least, most))
            clauses[least] = f"{told(quantity.name, vocabulary)} is from {low} to {high}"
            del clauses[most]
    return list(clauses.values())


def caveats(draft: Draft) -> list[str]:
    needed = {Caveat.ORDER for lines in draft if len(lines) > 1}
    for conditions, action in (line for lines in draft for line in lines):
        needed.update(action.caveats, *(each.caveats for each in conditions))
    return [caveat.value for caveat in Caveat if caveat in needed]
