"""A card of good play, for a rule that is too large to solve. Its score comes from plays that nothing was chosen on."""

import math
from dataclasses import replace
from fractions import Fraction

from pipwise.api.intervals import interval_for
from pipwise.api.plays import terms_of, with_player
from pipwise.api.question import Question, may_have_secrets
from pipwise.api.simulations import simulate_question
from pipwise.dice.exact import Exact
from pipwise.errors import LimitError, PipwiseError
from pipwise.limits import Limits, Progress
from pipwise.plays.chance import as_seed
from pipwise.render.figures import counted
from pipwise.strategy import sampled_search
from pipwise.strategy.cards import Card, card_for, caveats, check_request, in_words, line_budget
from pipwise.strategy.playtests import ByPrompt, Playtester
from pipwise.strategy.sampled_search import SampledSearch, plays_for
from pipwise.strategy.words import Caveat

_FEWEST, _FEWEST_GOOD, _MOST = 100, 30, 10_000
_FINALISTS = 3
_MEANINGS = {
    "the total lead of ": "The total lead of one dict over another adds up, for each entry of the first, how much it "
    "exceeds the same entry of the second.",
    "the total shortfall of ": "The total shortfall of one dict from another adds up, for each entry of the first, how "
    "far it is below the same entry of the second.",
    " that have reached ": "An entry has reached another dict if it is at least that dict's entry.",
    "items' values in ": "What is not in a dict has the value 0 there.",
    "est value in ": "What is not in a dict has the value 0 there.",
}


def any_card_for(
    question: Question,
    most: int | None,
    side: int | None,
    limits: Limits | None,
    progress: Progress | None,
    seed: int | None = None,
) -> Card:
    """The card of good play if the question asks for that, and otherwise the card of best play."""
    if not question.good:
        if seed is not None:
            message = "a card of best play is worked out with no dice, so a seed means nothing"
            raise PipwiseError(message, "Leave out the seed, or ask for the policy good.")
        return card_for(question, most, side, limits, progress)
    side = min(question.good.sides, default=0) if side is None else side
    check_request(question, most, side)
    from pipwise.api.schools import for_best_play, with_best_player

    if not question.good.player and may_have_secrets(question):
        if not (solved := with_best_player(question, limits, progress)):
            raise _has_secrets()
        question = solved
    question = with_player(question, seed := as_seed(seed), limits, progress)
    assert question.good
    assert question.good.player
    if question.good.player.is_best:
        exact = for_best_play(question, limits)
        return replace(card_for(exact, most, side, limits, progress), _proved_small=True)._from(exact)
    if question.good.player._goes_by_sights:
        raise _has_secrets()
    return _sampled_card(question, most, int(side), seed, limits, progress)


def quick_card_for(question: Question, side: int, seed: int, limits: Limits, progress: Progress | None) -> Card:
    """For a question whose good player is the solver, and that has no secrets. It spares listing every situation."""
    card = _sampled_card(question, None, side, seed, limits, progress)
    return replace(card, _model="best play")._from(question)


def _has_secrets() -> PipwiseError:
    return PipwiseError(
        "a learnt player of a rule with secrets has no card, since the lines could name what its side cannot know",
        "Make the rule small enough to solve, or play it with good play's advice, which gives the mix at each choice.",
    )


def _sampled_card(
    question: Question, most: int | None, side: int, seed: int, limits: Limits | None, progress: Progress | None
) -> Card:
    tester = Playtester(terms_of(question, limits, progress, for_show=False), side)
    search = SampledSearch(tester, seed, progress)
    most = line_budget(most, search.prompts)
    for attempt, card in enumerate((search.run(most) if search.prompts else [{}])[:_FINALISTS]):
        n = plays_for(4 * sampled_search.WORK, search.work_of_a_card, _FEWEST, _MOST)
        if scores := _fresh_scores(tester, card, f"{seed}/fresh/{attempt}", n):
            break
    else:
        message = f"found no card of {counted(most, 'line')} by which every play came to an end"
        raise PipwiseError(message, "Ask for more lines, or let good play learn for longer.")
    good = simulate_question(
        question,
        n=plays_for(2 * sampled_search.WORK, search.work_of_good_play, _FEWEST_GOOD, _MOST),
        seed=seed,
        workers=1,
        limits=limits,
        progress=progress and (lambda text: progress(f"Measuring good play. {text}")),
    )
    is_chance = good.is_chance and question.aim.all_yes_or_no and not tester.scored
    mean = Fraction(sum(scores), n)
    spread = math.sqrt(sum((score - mean) ** 2 for score in scores) / (n - 1))
    notes = list(good.notes)
    if not (is_chance or spread or (good.spread == 0 and not good.scores)):
        notes.append("Every play by the card scored the same, so its interval cannot allow for a rare other score.")
    interval = interval_for(float(mean), spread, n, is_chance)
    if interval and (theirs := good.intervals[side] if good.intervals else good.interval) and card:
        better, worse = (interval, theirs)[:: search.sign]
        if better[0] > worse[1]:
            notes.append("The card beats the player that it was made from, so longer learning may give a better card.")
    if tester.unknown:
        prompts = ", ".join(f'"{prompt}"' for prompt in sorted(tester.unknown)[:10])
        notes.append(f"The card has no lines for {prompts}, which the sampled plays did not meet.")
    vocabularies = {prompt: tester.vocabulary(question.rule, prompt) for prompt in card}
    told = [
        line
        for prompt, lines in card.items()
        for line in in_words(
            prompt,
            lines,
            [(prompt, at) in tester.lacking or not line.action.is_always_offered for at, line in enumerate(lines)],
            vocabularies[prompt],
        )
    ]
    text = " ".join(line.text for line, _ in told)
    help_ = [*caveats(tuple(card.values())), *dict.fromkeys(said for term, said in _MEANINGS.items() if term in text)]
    help_ += [Caveat.NO_VALUE.value] * tester.lacked_value + [Caveat.OTHER_CHOICE.value] * bool(tester.unknown)
    return Card(
        lines=[line for line, _ in told],
        side=side,
        score=float(mean),
        error=None,
        unresolved=0.0,
        best=None,
        best_error=None,
        loss=None,
        is_chance=is_chance,
        is_exploited=False,
        notes=notes,
        _wordings=[wording for _, wording in told],
        _terms=[term for each in vocabularies.values() for term in each.used],
        _help=" ".join(help_),
        interval=interval,
        n=n,
        good=good,
        _has_opponent=tester.has_opponent,
    )._from(question)


def _fresh_scores(tester: Playtester, card: ByPrompt, stream: str, n: int) -> list[Exact] | None:
    """None if a play does not end."""
    tester.card, tester.unknown, tester.lacking, tester.lacked_value = card, set(), set(), False
    try:
        return tester.scores(stream, range(n), lambda done: f"Measuring the card. Played {done:,} of {n:,}")
    except LimitError as error:
        if error.limit != "pauses":
            raise
        return None
