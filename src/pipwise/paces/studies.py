"""Works out the pace of one question: by calculation where that fits the time, and otherwise from plays."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

from pipwise.api.budget import Budget, is_out_of_time
from pipwise.api.loader import NotationRule
from pipwise.api.question import Question
from pipwise.api.reports.headings import heading, manner
from pipwise.api.result import Result, equilibrium_notes_of
from pipwise.api.schools import good_cursor, may_have_secrets
from pipwise.api.typos import mistyped
from pipwise.errors import LimitError, Remedy, in_a_row
from pipwise.language.seats import by_side
from pipwise.limits import Watch, watched
from pipwise.machine.lessons import Relearn
from pipwise.paces.calculations import Accounts, Contest, spread_on, tension_on
from pipwise.paces.courses import followed
from pipwise.paces.guides import guide_for
from pipwise.paces.hopes import Hopes, from_contest, from_guesses, from_solver
from pipwise.paces.ledgers import Ledger
from pipwise.paces.measures import BEHIND, SLACK, SURE, Spread, Tension
from pipwise.paces.players import player_for
from pipwise.paces.results import PaceFigures
from pipwise.paces.rounds import name_of, named, round_words
from pipwise.paces.samples import Enough, sample_plays, sampled_spread
from pipwise.paces.tallies import Tally
from pipwise.paces.verdicts import Verdict, verdict_for, why_no_winner
from pipwise.plays.chance import as_seed
from pipwise.render.figures import percent
from pipwise.render.layout import one_line

MOST_STEPS = 200_000
"""The most edges of a course that is calculated on."""
_USUAL = Enough(fewest=400, plays=10_000, pauses=80_000)
_FEWEST_PLAYS, _CURVES, _MOST_TIES = 20, 5, 3

_ONLOOKER = "The chances are those of an onlooker who sees every secret, so the players may feel otherwise."
_GUESSED = (
    "The chances are what the learnt player thinks, and only at its choices. So these are rough, and miss the swings "
    "between choices. The intervals allow only for the luck of the plays."
)
_SMALLER = "Try smaller parameters, or more seconds."


class _Drama(NamedTuple):
    tension: Tension | None
    winning: str
    followed: str = ""


class Study:
    def __init__(self, question: Question, budget: Budget, n: int | None, seed: int | None, round: str | None) -> None:
        self._budget, self._n, self._round, self._seed = budget, n, round, as_seed(seed)
        self._curve_seed = 1 if seed is None else self._seed
        """A calculated answer is the same each time, sample plays and all."""
        self._heading = heading(question)
        self._question, self._solver = player_for(question, self._seed, budget)
        self._result = self._solver and Result(self._solver, self._solver.whole)
        self._guide = self._solver and guide_for(self._solver)
        self._ledger = Ledger(self._question)
        self._is_seated = question.aim.sides > 1
        self._notes = mistyped(question.rule)
        self._accounts: Accounts | None = None
        self._contest: Contest | None = None

    def pace(self) -> PaceFigures:
        if self._solver:
            self._solver.limits = self._budget.begin("Following best play")
            self._notes = [*self._notes, *equilibrium_notes_of(self._solver)]
        if self._solver and not (self._n and self._solvers_verdict):
            with self._trying("Following best play", 0.6) as watch:
                self._follow(watch)
                if self._accounts and not self._n and (self._contest or not self._may_have_winner(self._accounts)):
                    return self._calculated(self._accounts)
        if self._accounts and not self._n and not self._contest:
            with self._trying("Following best play", 0.6) as self._accounts.course.chain.watch:
                return self._calculated(self._accounts)
        return self._sampled()

    @contextmanager
    def _trying(self, status: str, share: float) -> Iterator[Watch]:
        """The body is given up if it runs out of time or room."""
        try:
            with watched(self._budget.begin(status, share), self._budget.progress) as watch:
                yield watch
        except LimitError as error:
            if not (is_out_of_time(error) or error.limit in ("memory", "options")):
                raise
        except Relearn:
            pass

    def _follow(self, watch: Watch) -> None:
        assert self._solver
        assert self._guide
        if course := followed(self._solver, self._guide, MOST_STEPS, watch):
            self._accounts = accounts = self._ledger.kept(lambda: Accounts(course, self._ledger))
            if self._may_have_winner(accounts) and (contest := Contest(accounts, 2 * MOST_STEPS)).is_found:
                self._contest = contest

    def _may_have_winner(self, accounts: Accounts) -> bool:
        """A running total that only ever rises, or only falls, names no winner."""
        if not accounts.uses_score or self._is_seated:
            return True
        amounts = {by_side(each, 1)[0] if self._question.aim.sides else each for each in self._amounts(accounts)}
        return bool(min(amounts) < 0 < max(amounts))

    @staticmethod
    def _amounts(accounts: Accounts) -> set[Any]:
        return {accounts.first.gain, *accounts.gains, *accounts.worths.values()}

    @cached_property
    def _solvers_scores(self) -> set[Any]:
        """All that the rule can score however it is played, if that is just the worth of its outcome."""
        if not self._solver or (explorer := self._solver.whole.explorer).scored:
            return set()
        return {explorer.sign * worth for worth in set(explorer.graph.worths.values())}

    @cached_property
    def _solvers_verdict(self) -> Verdict | None:
        """If the solver's values are the chances of winning."""
        if not (self._guide and self._result and self._solvers_scores) or self._guide.machine.hides:
            return None
        verdict = verdict_for(self._question, self._solvers_scores, self._result.is_chance)
        return verdict if verdict and verdict.is_score else None

    def _verdict(self, scores: set[Any], uses_score: bool) -> Verdict | None:
        is_chance = self._question.aim.all_yes_or_no and not uses_score
        return verdict_for(self._question, scores | self._solvers_scores, is_chance)

    def _calculated(self, accounts: Accounts) -> PaceFigures:
        course, contest = accounts.course, self._contest
        scores = set(contest.scores.values()) if contest else set()
        if contest and (verdict := self._verdict(scores, accounts.uses_score)):
            drama = self._drama(tension_on(contest, verdict, self._is_seated, self._curve_seed, _CURVES), verdict)
        elif self._may_have_winner(accounts) and not contest:
            drama = _Drama(None, f"the totals that the rule scores are too many to follow. {_SMALLER}")
        else:
            drama = _Drama(None, why_no_winner(self._question, scores, accounts.uses_score))
        rolls, choices = (spread_on(course, course.leaving(nodes)) for nodes in (course.rolls, course.choices))
        is_cut = course.has_cut_dice or not course.is_explored or (contest and not contest.walk.is_explored)
        cut = ", leaving out plays so long that they all but never happen" * bool(is_cut)
        return self._pace(accounts, rolls, choices, drama, f"Calculated{self._manner(choices)}{cut}.", None)

    def _sampled(self) -> PaceFigures:
        question, budget, hopes = self._question, self._budget, self._hopes()
        cursor = self._guide.cursor if self._guide else good_cursor(question, budget.limits, None, for_show=False)
        tally, enough = Tally(self._ledger, hopes), Enough(self._n, self._n, inf) if self._n else _USUAL
        sample_plays(question, cursor, self._seed, enough, budget, tally.note)
        records = tally.records
        if len(records) < min(_FEWEST_PLAYS, enough.plays):
            error = LimitError(f"{budget.seconds:g} seconds are too few to measure the pace of this rule", _SMALLER)
            error.limit = "seconds"
            raise error
        if len(records) < enough.fewest:
            self._notes.append(f"There was time for only {len(records):,} plays. More seconds would allow more.")
        scores = {record.score for record in records} | set(self._contest.scores.values() if self._contest else ())
        if not (verdict := self._verdict(scores, tally.uses_score)):
            drama = _Drama(None, why_no_winner(question, scores, tally.uses_score))
        elif hopes and (self._solver or (verdict.is_score and any(record.steps for record in records))):
            drama = self._drama(tally.tension(verdict, self._is_seated, _CURVES), verdict)
        else:
            drama = _Drama(None, self._why_unknown(verdict))
        rolls, choices = (sampled_spread(each) for each in ([r.rolls for r in records], [r.choices for r in records]))
        label = f"Sampled from {len(records):,} plays{self._manner(choices)}, with seed {self._seed}."
        label += " The ranges in brackets are 95% intervals."
        label += " The rule was not solved, and best play may go otherwise." * (self._play(choices) == "good")
        return self._pace(tally, rolls, choices, drama, label, len(records))

    def _hopes(self) -> Hopes | None:
        question, accounts, contest = self._question, self._accounts, self._contest
        if self._guide and self._solvers_verdict:
            return from_solver(self._guide)
        if accounts and contest and (verdict := self._verdict(set(contest.scores.values()), accounts.uses_score)):
            with self._trying("Following best play", 0.5) as contest.walk.chain.watch:
                return from_contest(accounts.course, contest, verdict)
        if not (self._solver or self._is_seated or question.policies or may_have_secrets(question)):
            return from_guesses(question.aim.minimize)
        return None

    def _why_unknown(self, verdict: Verdict) -> str:
        cause = "the rule is too large to tell the chance of winning in mid-play."
        if verdict.is_score or self._is_seated or may_have_secrets(self._question):
            return f"{cause} {_SMALLER}"
        return f"{cause} Play for the win, as in " + Remedy.GOAL(goal="outcome > 0") + ", or try smaller parameters."

    def _drama(self, tension: Tension, verdict: Verdict) -> _Drama:
        words = [verdict.words]
        if not self._guide or self._guide.machine.hides:
            words.append(_ONLOOKER if self._guide else _GUESSED)
        if max(tension.start) >= SURE - SLACK:
            words.append("One side is all but sure to win from the start.")
        elif low := [side for side, chance in enumerate(tension.start) if 0 < chance < BEHIND - SLACK]:
            told = in_a_row([f"side {side} at {percent(tension.start[side])}" for side in low])
            words.append(f"Any win by a side that starts below {BEHIND:.0%} is a comeback: here {told}.")
        return _Drama(tension, " ".join(words), verdict.followed)

    def _play(self, choices: Spread) -> str | None:
        if self._result:
            return ("near best" if self._result.is_near_best else "best") if self._result.has_choices else None
        return "good" if choices.mean else None

    def _manner(self, choices: Spread) -> str:
        play = self._play(choices)
        return manner(self._question, bool(play), "near best play" if play == "near best" else "best play")

    def _pace(
        self, counts: Accounts | Tally, rolls: Spread, choices: Spread, drama: _Drama, label: str, n: int | None
    ) -> PaceFigures:
        means = {} if isinstance(self._question.rule, NotationRule) else counts.means
        if self._round is None:
            mark = counts.coverage.likeliest({mark: figure.value for mark, figure in means.items()})
        else:
            mark = named(self._round, means)
        return PaceFigures(
            heading=self._heading,
            label=label,
            play=self._play(choices),
            n=n,
            seed=self._seed if n else self._curve_seed,
            rounds=mark and counts.spread(mark),
            round=mark and one_line(round_words(mark)),
            rolls=rolls,
            choices=choices,
            repeats={name_of(mark): figure for mark, figure in means.items()},
            tension=drama.tension,
            winning=drama.winning,
            followed=drama.followed,
            notes=[*self._notes, *self._notes_on_ties()],
        )

    def _notes_on_ties(self) -> list[str]:
        if self._solver and self._solver.whole.solved.solution.rounds and self._result and self._result.has_choices:
            return ["With secrets, other play may score just as well and have another pace."]
        if not (self._guide and self._guide.ties):
            return []
        prompts = in_a_row([f'"{one_line(prompt)}"' for prompt in self._guide.ties][:_MOST_TIES])
        return [f"Options sometimes tie at {prompts}. Other play scores just as well, and may have another pace."]
