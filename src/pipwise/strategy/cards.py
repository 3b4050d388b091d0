"""A card: the strategy made short enough to remember."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from pipwise.api.question import Question
from pipwise.api.typos import mistyped
from pipwise.errors import PipwiseError, Remedy
from pipwise.limits import Limits, Progress
from pipwise.render.display import Sourced
from pipwise.strategy.actions import NOT_OFFERED
from pipwise.strategy.census import Situations
from pipwise.strategy.conditions import Negation
from pipwise.strategy.grades import beyond_doubt
from pipwise.strategy.lines import Draft, Lines, followed
from pipwise.strategy.listings import Listing
from pipwise.strategy.search import SECONDS, Search
from pipwise.strategy.study import Study, checked_side, studied
from pipwise.strategy.tables import listing_of
from pipwise.strategy.words import Caveat, glossary, share_words

if TYPE_CHECKING:
    from pipwise.api.simulations import Simulation
    from pipwise.strategy.hidden.annealing import Annealing

USUAL_LINES, MOST_LINES = 4, 30
_FOR_ROUNDS = 2
"""So many times as many lines are usual where a side has secrets to keep."""

Parts = tuple[str, str, list[list[str]]]
"""A line's opening, its action, and the shares of a mix that stand below it."""


class CardLine(NamedTuple):
    """At a choice, the first of its lines whose conditions all hold is followed."""

    prompt: str
    conditions: list[str]
    action: str
    text: str
    """The whole line in words."""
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
    _parts: list[Parts] = field(repr=False)
    _help: str = field(repr=False)
    """How to read the card, as far as it needs saying."""
    interval: tuple[float, float] | None = None
    """On a card of good play, the score is the average of `n` fresh plays, and this is its 95% interval."""
    n: int | None = None
    good: "Simulation | None" = field(default=None, repr=False)
    """On a card of good play, a simulation of good play in the card's place. It has the seed."""
    _has_opponent: bool = field(default=False, repr=False)
    _proved_small: bool = field(default=False, repr=False)
    """Whether good play was asked for, and the rule could be solved."""
    _others: Sequence[int] = field(default=(), repr=False)
    """Where each side has a score: the other sides that have a choice which is left to best play."""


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
    notes = [*mistyped(question.rule), *study.solved.notes_beside(scored.error) * bool(choices)]
    if scored.error is None and study.solved.error is not None:
        notes.append("The card's score has no error bound: play by it can go on past the explored states.")
    if search.ran_out_of_time:
        notes.append(f"The search stopped after {SECONDS} seconds, so a better card may have been missed.")
    notes += study.equilibrium_notes() if choices else []
    loss = study.sign(side) * float(study.total(side) - scored.score)
    told = [
        line
        for lines, each in zip(draft, choices, strict=True)
        for line in in_words(each.prompt, lines, _lacking(lines, each))
    ]
    return Card(
        lines=[line for line, _ in told],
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
        _parts=[parts for _, parts in told],
        _help=" ".join(
            [*caveats(draft), *_kingmaking(study, side), *glossary(" ".join(line.text for line, _ in told))]
        ),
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


def in_words(prompt: str, lines: Lines, lacking: list[bool]) -> list[tuple[CardLine, Parts]]:
    found = []
    for at, (conditions, action) in enumerate(lines):
        is_last = at == len(lines) - 1
        proviso = (
            f", if {'they are all' if action.mixes or action.parts else 'that is'} offered"
            + ", or else the first option" * is_last
        )
        proviso *= lacking[at]
        tests = [str(each) for each in sorted(conditions, key=lambda each: each.quantity.effort)]
        tests.sort(key=lambda test: isinstance(test, Negation))  # so that it cannot be read as denying the others too
        opening = f"If {' and '.join(tests)}" if tests else "Otherwise" if at else "Always" if is_last else "First"
        deed = action.text + proviso
        whole = sum(count for _, count in action.parts)
        mix = {part.text: 100 * count / whole for part, count in action.parts}
        shares = [[f"{share}%", option] for option, share in (action.shares or {}).items()]
        shares += [[share_words(count, whole), part.text] for part, count in action.parts if len(action.parts) > 2]
        line = CardLine(prompt, tests, deed, f"{opening}: {deed}", mix or action.shares)
        found.append((line, (f"{opening}: ", f"pick at random{proviso}" if shares else deed, shares)))
    return found


def caveats(draft: Draft) -> list[str]:
    needed = {Caveat.ORDER for lines in draft if len(lines) > 1}
    for conditions, action in (line for lines in draft for line in lines):
        needed.update(action.caveats, *(each.quantity.caveats for each in conditions))
    return [caveat.value for caveat in Caveat if caveat in needed]
