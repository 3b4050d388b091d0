"""Works out the pace of one question: by calculation where that fits the time, and otherwise from plays."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from pipwise.api.approaches import player_for
from pipwise.api.budget import OUT_OF_TIME, Budget
from pipwise.api.loader import NotationRule
from pipwise.api.oversights import oversights
from pipwise.api.question import Question, may_have_secrets
from pipwise.api.reports.headings import heading, manner
from pipwise.api.result import Result, equilibrium_notes_of
from pipwise.api.schools import good_cursor
from pipwise.api.solver import Solver
from pipwise.errors import LimitError, Remedy, in_a_row
from pipwise.language.seats import by_side
from pipwise.limits import Watch, past_limit, watched
from pipwise.machine.lessons import Relearn
from pipwise.paces.calculations import Accounts, Contest, contest_on, spread_on, tension_on
from pipwise.paces.courses import followed
from pipwise.paces.guides import guide_for
from pipwise.paces.hopes import Hopes, from_contest, from_graph, from_guesses, from_values
from pipwise.paces.ledgers import Ledger
from pipwise.paces.measures import BEHIND, SLACK, Spread, Tension
from pipwise.paces.results import PaceFigures
from pipwise.paces.rounds import name_of, named, round_words
from pipwise.paces.samples import Enough, sample_plays, sampled_spread
from pipwise.paces.tallies import Tally
from pipwise.paces.verdicts import Verdict, verdict_for, why_no_winner
from pipwise.plays.chance import as_seed
from pipwise.render.figures import percent
from pipwise.render.layout import one_line

_STEPS_A_SECOND, _LEAST_STEPS, _MOST_STEPS = 7_000, 40_000, 5_000_000
"""How many edges a course may have. That goes by the time given, and not by the clock, so that an answer repeats."""
_FEWEST_PLAYS, _FEW_PLAYS, _USUAL_PLAYS = 20, 500, 10_000
_FOLLOWING, _FOLLOWING_SHARE, _SAMPLING_SHARE = "Following best play", 0.6, 0.2
_CURVES, _MOST_TIES = 5, 3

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
        self._notes: list[str] = []
        self._scores: set[Any] = set()
        """Those that best play can come to, if its course was followed."""
        self._hopes: Hopes | None = None

    def pace(self) -> PaceFigures:
        if not (solver := self._solver):
            can_guess = not (self._is_seated or self._question.policies or may_have_secrets(self._question))
            return self._sampled(from_guesses(self._question.aim.minimize) if can_guess else None)
        own = solver.limits, solver.progress  # It may be the caller's.
        try:
            solver.limits, solver.progress = self._budget.begin(_FOLLOWING), self._budget.progress
            return self._tried(solver) or self._sampled(self._hopes)
        finally:
            solver.limits, solver.progress = own

    def _tried(self, solver: Solver) -> PaceFigures | None:
        """None if plays must be sampled after all. What was found by then is kept for them."""
        try:
            self._notes += equilibrium_notes_of(solver)
            with watched(self._budget.begin(_FOLLOWING, _FOLLOWING_SHARE), self._budget.progress) as watch:
                if self._read_hopes(solver, watch if self._n else None) and self._n:
                    return None
                if found := self._followed(solver, watch):
                    return found
                self._read_hopes(solver, watch)
        except LimitError as error:
            if error.limit not in ("seconds", "memory", "options"):
                raise
        except Relearn:
            pass
        return None

    def _followed(self, solver: Solver, watch: Watch) -> PaceFigures | None:
        assert self._guide
        most = min(_MOST_STEPS, max(_LEAST_STEPS, int(_STEPS_A_SECOND * self._budget.seconds)))
        if not (course := followed(solver, self._guide, most, watch)):
            return None
        accounts = self._ledger.kept(lambda: Accounts(course, self._ledger))
        contest = contest_on(accounts, 4 * most) if self._may_have_winner(accounts) else None
        self._scores = set(contest.scores.values() if contest else ())
        verdict = self._verdict(set(), accounts.uses_score) if contest else None
        if contest and verdict and not self._hopes:
            self._hopes = from_contest(course, contest, verdict)
        return None if self._n else self._calculated(accounts, contest, verdict)

    def _may_have_winner(self, accounts: Accounts) -> bool:
        """A running total that only ever rises, or only falls, names no winner."""
        if not accounts.uses_score or self._is_seated:
            return True
        amounts = {accounts.first.gain, *accounts.gains, *accounts.worths.values()}
        amounts = {by_side(each, 1)[0] for each in amounts} if self._question.aim.sides else amounts
        return min(amounts) < 0 < max(amounts)

    @cached_property
    def _solvers_scores(self) -> set[Any]:
        """All that the rule can score however it is played, if that is just the worth of its outcome."""
        if not self._solver or (explorer := self._solver.whole.explorer).scored:
            return set()
        return {explorer.sign * worth for worth in set(explorer.graph.worths.values())}

    def _read_hopes(self, solver: Solver, watch: Watch | None) -> bool:
        """Whether the solved graph gives the chances of winning. With no `watch`, only if that takes no work."""
        assert self._guide
        verdict = self._verdict(set(), False) if self._solvers_scores and not self._guide.machine.hides else None
        if verdict and not self._hopes:
            solution = solver.whole.solved.solution
            if verdict.is_score:
                self._hopes = from_values(self._guide, verdict)
            elif watch and solution.graph.complete and not solution.graph.bodies:
                self._hopes = from_graph(self._guide, solution.detailed, verdict, watch)
        return bool(self._hopes)

    def _verdict(self, scores: set[Any], uses_score: bool) -> Verdict | None:
        is_chance = self._question.aim.all_yes_or_no and not uses_score
        return verdict_for(self._question, scores | self._scores | self._solvers_scores, is_chance, self._has_opponent)

    @property
    def _has_opponent(self) -> bool:
        question = self._question
        if question.good and question.good.player:
            return question.good.player.has_two_sides
        return 1 in question.policies or bool(self._solver and 1 in self._solver.whole.explorer.graph.sides)

    def _calculated(self, accounts: Accounts, contest: Contest | None, verdict: Verdict | None) -> PaceFigures:
        course = accounts.course
        if contest and verdict:
            drama = self._drama(tension_on(contest, verdict, self._is_seated, self._curve_seed, _CURVES), verdict)
        elif self._may_have_winner(accounts) and not contest:
            drama = _Drama(None, f"the totals that the rule can score are too many to follow. {_SMALLER}")
        else:
            ends = [(accounts.outcomes[end], accounts.worths[end], course.chain.visits[end]) for end in course.ends]
            drama = _Drama(None, why_no_winner(self._question, ends, accounts.uses_score))
        rolls, choices = (spread_on(course, course.leaving(nodes)) for nodes in (course.rolls, course.choices))
        is_cut = course.has_cut_dice or not course.is_explored or (contest and not contest.walk.is_explored)
        cut = ", leaving out plays so long that they all but never happen" * bool(is_cut)
        return self._pace(accounts, rolls, choices, drama, f"Calculated{self._manner(choices)}{cut}.", None)

    def _sampled(self, hopes: Hopes | None) -> PaceFigures:
        question, budget = self._question, self._budget
        cursor = self._guide.cursor if self._guide else good_cursor(question, budget.limits, None, for_show=False)
        usual = Enough(_FEW_PLAYS, _USUAL_PLAYS, seconds=budget.seconds * (_SAMPLING_SHARE if self._solver else 1))
        tally, enough = Tally(self._ledger, hopes), Enough(self._n, self._n) if self._n else usual
        try:
            limits = budget.begin("Playing the rule")
            sample_plays(question, cursor, self._seed, enough, limits, budget.progress, tally.note)
        except Relearn:  # A play went where the solver's machine cannot follow. The cursor gets over that by itself.
            return self._sampled(None)
        records = tally.records
        if len(records) < min(_FEWEST_PLAYS, enough.plays):
            raise past_limit(OUT_OF_TIME, "seconds")
        if self._n and len(records) < self._n:
            self._notes.append(f"There was time for only {len(records):,} plays. More seconds would allow more.")
        are_told = self._solver or (not tally.uses_score and any(record.steps for record in records))
        if not (verdict := self._verdict({record.score for record in records}, tally.uses_score)):
            ends = [(record.outcome, record.score, 1.0) for record in records]
            drama = _Drama(None, why_no_winner(question, ends, tally.uses_score))
        elif hopes and are_told and (self._solver or verdict.is_score):
            drama = self._drama(tally.tension(verdict, self._is_seated, _CURVES), verdict)
        else:
            drama = _Drama(None, self._why_unknown(verdict.is_score or tally.uses_score))
        rolls, choices = (sampled_spread(each) for each in ([r.rolls for r in records], [r.choices for r in records]))
        label = f"Sampled from {len(records):,} plays{self._manner(choices)}, with seed {self._seed}."
        label += " The ranges in brackets are 95% intervals."
        label += " The rule was not solved, and best play may go otherwise." * (self._play(choices) == "good")
        return self._pace(tally, rolls, choices, drama, label, len(records))

    def _why_unknown(self, is_goal_useless: bool) -> str:
        cause = "the rule is too large to tell the chance of winning in mid-play."
        if is_goal_useless or self._is_seated or may_have_secrets(self._question):
            return f"{cause} {_SMALLER}"
        return (
            f"{cause} Give a goal that says which outcomes win, as in "
            + Remedy.GOAL(goal="outcome > 0")
            + f", or else {_SMALLER.lower()}"
        )

    def _drama(self, tension: Tension, verdict: Verdict) -> _Drama:
        words = [verdict.words]
        if not self._guide:
            return _Drama(tension, f"{verdict.words} {_GUESSED}", verdict.followed + " (as the learnt player sees it)")
        words += [_ONLOOKER] * self._guide.machine.hides
        if low := [side for side, chance in enumerate(tension.start) if 0 < chance < BEHIND - SLACK]:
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
            mark = counts.coverage.likeliest(
                {mark: figure.value for mark, figure in means.items()}, rolls.mean + choices.mean
            )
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
            notes=[*oversights(self._question), *self._notes, *self._notes_on_ties(counts.ties)],
        )

    def _notes_on_ties(self, ties: Iterable[str]) -> list[str]:
        if self._solver and self._solver.whole.solved.solution.rounds and self._result and self._result.has_choices:
            return ["With secrets, other play may score just as well and have another pace."]
        if not (self._solver and ties):
            return []
        prompts = in_a_row([f'"{one_line(prompt)}"' for prompt in ties][:_MOST_TIES])
        return [f"Options sometimes tie at {prompts}. Other play scores just as well, and may have another pace."]
