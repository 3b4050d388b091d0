"""What a review found by sampling, in plain sentences."""

from pipwise.api.reports.headings import manner
from pipwise.errors import in_a_row
from pipwise.render.figures import counted, score_words
from pipwise.render.layout import one_line
from pipwise.reviews import measures as m
from pipwise.reviews.courses import SEED
from pipwise.reviews.samples import Sample
from pipwise.reviews.sentences import length_sentences
from pipwise.reviews.skill_tables import figure_words
from pipwise.reviews.skill_words import skill_sentences
from pipwise.reviews.voices import Voice


class SampledWording:
    def __init__(self, sample: Sample) -> None:
        self._sample, question = sample, sample.question
        has_rivals = question.aim.sides > 1 or any(sample.sides) or any(question.policies)
        self.voice = Voice(question, sample.is_chance, has_rivals, None)
        self._played = manner(question, bool(sample.sides))
        if sample.is_best:
            self._played = self._played.replace("good play", "best play")

    def _span(self, interval: tuple[float, float]) -> str:
        return " to ".join(figure_words(end, interval, self._sample.is_chance) for end in interval)

    def answer(self, why_sampled: str) -> list[str]:
        """The score, and what kind of figure it is."""
        sample, question = self._sample, self._sample.question
        told = [f"Sampled: {counted(sample.n, 'play')} from seed {SEED}."]
        if sample.has_score:
            means = list(map(sample.score, range(question.aim.sides or 1)))
            figures = [figure_words(each.value, each.interval, sample.is_chance) for each in means]
            figures[0] = score_words(self.voice.measure, figures[0], sample.is_chance)
            if question.aim.sides:
                figures = [f"{each} for side {side}" for side, each in enumerate(figures)]
            spans = in_a_row([self._span(each.interval) for each in means])
            told = [
                f"{in_a_row(figures)}{',' * bool(question.aim.sides and self._played)}{self._played}.",
                f"{told[0][:-1]}; the 95% interval{'s are' if means[1:] else ' is'} {spans}.",
            ]
        if why_sampled:
            told.append(f"The rule was played instead of solved, since {why_sampled}.")
        if question.good and question.good.player and not sample.is_best:
            seconds = counted(max(1, round(question.good.player.seconds)), "second")
            told.append(f"Good play was learnt in {seconds}. It is not best play, which may do better.")
            told += ["It makes no allowance for a policy."] * bool(question.policies)
        return told

    def message(self, found: m.Measure) -> str:
        match found:
            case m.Skill():
                told = self._skill(found)
            case m.Foregone():
                told = self._foregone(found)
            case m.SeatAdvantage():
                told = self._seat_advantage(found)
            case _:
                assert isinstance(found, m.Length)
                told = length_sentences(found)
        return one_line(" ".join(told))

    def _skill(self, found: m.Skill) -> list[str]:
        if found.side is None:
            luck = ["So it is all luck, as far as they show."] if found.luck else []
            return [f"Nobody had a choice to make in {found.n:,} sampled plays.", *luck]
        told = skill_sentences(found, self.voice)
        told.append(f"Sampled: {found.n:,} plays of each kind, from seed {found.seed}.")
        if found.gain_interval:
            unit = 100 if self._sample.is_chance else 1
            ends = [unit * end for end in found.gain_interval]
            span = " to ".join(figure_words(end, ends, False) for end in ends) + " points" * (unit > 1)
            told[-1] = f"{told[-1][:-1]}; the 95% interval for skill is {span}."
        return told

    def _foregone(self, found: m.Foregone) -> list[str]:
        assert found.interval
        seen = figure_words(found.chance if found.value else found.against, found.interval, True)
        return [
            self.voice.event(found.side, "nearly certain" if found.value else "nearly impossible") + ":",
            f"it happened in {seen} of {found.n:,} sampled plays{self._played}.",
            f"The 95% interval is {self._span(found.interval)}.",
        ]

    def _seat_advantage(self, found: m.SeatAdvantage) -> list[str]:
        assert found.intervals
        question, sampled = self._sample.question, f"Sampled: {found.n:,} plays from seed {found.seed}"
        told = ["These plays do not show that any seat is better than another."]
        if found.gap:
            gap = self.voice.gap(float(f"{found.gap:.2g}"))
            told = [
                f"Side {found.best[0]} has the advantage{self._played}, about {gap} ahead of side {found.worst[0]}."
            ]
        told += ["Lower is better."] * question.aim.minimize
        told += ["A policy plays too, so this is not down to the seats alone."] * bool(question.policies)
        spans = [f"{self._span(each)} for side {side}" for side, each in enumerate(found.intervals)]
        return [*told, f"{sampled}; the 95% intervals are {in_a_row(spans)}."]
