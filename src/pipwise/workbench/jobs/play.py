"""Plays a topic from its seed and the answers so far. The worker keeps only what it has solved."""

from collections import deque
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from pipwise.api.loader import NotationRule, read_source
from pipwise.api.notation import rolls
from pipwise.api.oversights import oversights
from pipwise.api.plays import terms_of
from pipwise.api.question import Question
from pipwise.api.reports.headings import figures_words, good_play_notes, heading, manner
from pipwise.dice.notation.remarks import remarks
from pipwise.dice.notation.words import reading_in_words
from pipwise.errors import PipwiseError, capitalised
from pipwise.language.pauses import Choice, Picks
from pipwise.limits import watched
from pipwise.plays.match import Match, is_forced
from pipwise.plays.players import Part, View, Wait, parts_of
from pipwise.plays.runner import Terms
from pipwise.render.figures import counted
from pipwise.strategy.wording.endings import ending_lines
from pipwise.workbench.folder import rule_file
from pipwise.workbench.hints import for_page
from pipwise.workbench.jobs.faces import Line, rolled_line
from pipwise.workbench.jobs.players import with_good_player
from pipwise.workbench.jobs.questions import question_of
from pipwise.workbench.jobs.scenes import (
    Scene,
    Screen,
    Seats,
    Spot,
    advised,
    ask_of,
    digest,
    next_screen,
    read_answer,
    spot_of,
    story_of,
)
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work

_ROLLS_SHOWN = 20


class Game(NamedTuple):
    """All that is needed to come back to the same point of a play."""

    topic: Topic
    seed: int
    answers: Mapping[Spot, str] = {}
    """What people gave."""
    reached: int = 0
    """The pause that play stands at. What has no answer before it was left to the seed or the solver, and stays so."""
    check: str = ""
    """A digest of the rule's file and of the play up to there."""
    screen: Screen = Screen()
    made: Mapping[Spot, str] = {}
    """The choices so far that no person made."""
    settled: Mapping[Spot, str] = {}
    """Those of them that were made under an earlier topic, and that this one might make otherwise."""

    def undone(self) -> "Game":
        last = max(self.answers)
        answers = {spot: text for spot, text in self.answers.items() if spot < last}
        return self._replace(answers=answers)._back_to(last.pause)

    def rewound(self) -> "Game":
        """As it stood just after a person's last answer, or else at the start."""
        return self._back_to(min(self.reached, max(self.answers).pause + 1) if self.answers else 0)

    def _back_to(self, pause: int) -> "Game":
        made, settled = ({s: t for s, t in each.items() if s.pause < pause} for each in (self.made, self.settled))
        return self._replace(reached=pause, check="", made=made, settled=settled)

    def under(self, topic: Topic) -> "Game":
        """The same game so far, to go on with other policies or another goal."""
        return self._replace(topic=topic, settled=self.made)


class Rolls(NamedTuple):
    heading: list[str]
    lines: list[Line]
    """The latest first."""
    notes: list[str]


def _prepared(work: Work, topic: Topic, seed: int) -> tuple[Question, Terms, str]:
    """The question, its terms with all that they have solved, and the text of its file."""
    path = rule_file(work.folder, topic.file) if topic.file else None
    source = read_source(str(path)) if path and path.is_file() else ""
    if work.memory.get("played") != (topic, source):
        question = with_good_player(work, question_of(work, topic), seed, [])
        work.memory.update(played=(topic, source), question=question, doubts=oversights(question))
        work.memory.update(terms=terms_of(question, work.limits, work.progress), has_advised=False)
    return work.memory["question"], work.memory["terms"], source


def play(work: Work, game: Game, seats: Seats) -> tuple[Game, Scene]:
    """Play on until a person is asked. The first advice may take long, so the scene goes ahead without it."""
    question, terms, text = _prepared(work, game.topic, game.seed)
    taken: dict[Spot, str] = {}
    refusals: list[str] = []

    def player(part: Part, view: View) -> Picks | None:
        if (spot := spot_of(match, part)) in game.answers:
            try:
                picks = read_answer(part, game.answers[spot], view.lineup(part))
            except PipwiseError as error:
                refusals.append(for_page(error.sentence))
                raise Wait from None
            taken[spot] = game.answers[spot]
            return picks
        if spot in game.settled:
            return read_answer(part, game.settled[spot], view.lineup(part))
        if spot.pause >= game.reached and seats.waits_for(part):
            raise Wait
        return None

    def check(pauses: int) -> str:
        return digest([text, *map(match.told, range(min(pauses, len(match.history))))])

    sides = question.aim.sides
    people = seats.people & set(range(sides or 2))
    is_watched = not (people or seats.real_dice or game.answers)
    match = Match(terms, game.seed, player, audience=None if is_watched else people)
    try:
        part = match.advance()
    except PipwiseError:
        if not game.check:  # The page has not yet heard whether it may show the seed.
            work.partial((game, Scene(heading(question), [], None, [], match.told_seed, False, sides)))
        raise
    if game.check and game.check != check(game.reached):
        what = "the rule or its good player" if question.good else "the rule"
        raise PipwiseError(f"{what} has changed since this game began", "Start a new game.")
    now = game._replace(answers=taken, reached=len(match.history), check=check(len(match.history)))
    made = {spot: text for spot, text in _choices_made(match) if spot not in taken}
    now = now._replace(screen=next_screen(match, part, game.screen), made=made)
    story = story_of(match, part, now.screen, lambda at: taken.get(Spot(at, 0), ""))
    ask = ask_of(match, part, now.screen, "".join(refusals[-1:]))
    ending = [] if ask else ending_lines(match)
    top = [*heading(question), *_about_player(question)]
    scene = Scene(top, story, ask, ending, match.told_seed, bool(taken), sides, match.side_names, work.memory["doubts"])
    if not (ask and ask.options and seats.advise and isinstance(part, Choice)):
        return now, scene
    if not work.memory["has_advised"]:
        work.partial((now, scene))
    ask = advised(match, ask, part, lambda is_chance: _figures(question, is_chance))
    work.memory["has_advised"] = bool(ask.options[0].worth)
    return now, scene._replace(ask=ask)


def _choices_made(match: Match) -> Iterator[tuple[Spot, str]]:
    for at, (pause, picks) in enumerate(match.history):
        for place, part in enumerate(parts_of(pause)):
            if isinstance(part, Choice) and not is_forced(part):
                yield Spot(at, place), str(picks[place])


def _about_player(question: Question) -> list[str]:
    plays = question.good.player.plays if question.good and question.good.player else 0
    return [f"{note} It learnt from {counted(plays, 'play')}." for note in good_play_notes(question)]


def _figures(question: Question, is_chance: bool) -> str:
    is_guess = bool(good_play_notes(question))
    what = "the learnt player's own guesses at " * is_guess + figures_words(question, is_chance)
    return f"The figures are {what}, after each option and from there{manner(question, True)}."


def roll(work: Work, topic: Topic, seed: int, times: int) -> Rolls:
    """The last of so many rolls of notation. They are those of `pipwise roll`, and need no odds."""
    question = question_of(work, Topic(topic.rule, dialect=topic.dialect))
    assert isinstance(question.rule, NotationRule)
    reading = question.rule.reading
    with watched(work.limits, work.progress):
        last = deque(enumerate(islice(rolls(reading, seed), times), 1), _ROLLS_SHOWN)
    lines = [rolled_line(f"Roll {number:,}", rolled) for number, rolled in reversed(last)]
    top = [question.rule.__name__, capitalised(reading_in_words(reading)), *heading(question)[1:]]
    return Rolls(top, lines, remarks(reading))
