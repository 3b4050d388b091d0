"""The checks that need only plays, for a rule that is too large to solve."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from fractions import Fraction
from math import comb
from statistics import fmean

from pipwise.api.intervals import CONFIDENCE
from pipwise.api.question import may_have_secrets
from pipwise.paces.samples import sampled_spread
from pipwise.reviews import measures as m
from pipwise.reviews.courses import SEED
from pipwise.reviews.foregone_results import UNLIKELY
from pipwise.reviews.length import length_of
from pipwise.reviews.samples import Mean, Sample
from pipwise.reviews.seat_advantages import seat_weight
from pipwise.reviews.trials import Way
from pipwise.reviews.values import items_of
from pipwise.reviews.verdicts import BY_POLICY, SLIPS, rung_name, skill_of, wants_low

_UNSOLVED = "it needs the rule to be solved"
_MOST_CHOICES = 6
"""Those of each side that are weighed, the commonest first."""

_SLIPS = SLIPS[:-1]
"""What the rarest slips cost would be lost in the interval."""


class SampledChecks:
    def __init__(self, sample: Sample, only: Collection[str], names: Collection[str]) -> None:
        self._sample, self._only, self._kinds = sample, only, only or m.KINDS
        self._question = question = sample.question
        self._parameters = [each for name, each in question.rule.parameters.items() if not names or name in names]
        self._sides = sample.sides
        self._patterns = {side: self._commonest(side) for side in self._sides}
        self.skipped: list[m.Skipped] = []

    def run(self) -> list[m.Measure]:
        sample, kinds, found = self._sample, self._kinds, list[m.Measure]()
        sample.play(self._ways() if "skill" in kinds else [])
        if "skill" in kinds and sample.has_score:
            found += self._skills()
        if "foregone" in kinds and sample.is_chance:
            found += self._foregone()
        if "length" in kinds:
            found.append(self._length())
        if "seat-advantage" in kinds and self._question.aim.sides > 1 and sample.has_score:
            found.append(self._seat_advantage())
        self._skip_the_rest()
        return sorted(found, key=lambda measure: -measure.weight)

    def _commonest(self, side: int) -> list[str]:
        met = {pattern: each.total() for (own, pattern), each in self._sample.trials.prompts.items() if own == side}
        return sorted(met, key=lambda pattern: -met[pattern])[:_MOST_CHOICES]

    def _alone(self, side: int, pattern: str) -> Way:
        """Random play at one choice, which for a side with no other is random play."""
        return Way(side, Fraction(1), pattern if len(self._patterns[side]) > 1 else None)

    def _ways(self) -> list[Way]:
        ladders = [[Way(side, slips) for side in self._sides] for slips in _SLIPS]
        choices = [self._alone(side, pattern) for side in self._sides for pattern in self._patterns[side]]
        return list(dict.fromkeys([*ladders[0], *choices, *(way for ways in ladders[1:] for way in ways)]))

    def _skills(self) -> Iterator[m.Skill]:
        sample, policies = self._sample, self._question.policies
        for side in sorted({*policies, *sample.sides}.difference(self._sides)):
            why = "its choices came up too seldom" if side in sample.sides else BY_POLICY
            self.skipped.append(m.Skipped(m.Skill.kind, f"side {side}", why))
        if not (sample.sides or policies):
            yield self._skill(None, [], [], Mean(0.0, (0.0, 0.0), 0.0))
        for side in self._sides:
            ladder = [self._rung(Way(side, slips)) for slips in _SLIPS]
            choices = [self._weighed(side, pattern) for pattern in self._patterns[side]]
            if rest := sum(own == side for own, _ in sample.trials.prompts) - len(choices):
                what = f"{rest:,} more of side {side}'s choices"
                self.skipped.append(m.Skipped(m.Skill.kind, what, "only the commonest are sampled"))
            yield self._skill(side, ladder, choices, self._cost(Way(side, Fraction(1))))

    def _skill(self, side: int | None, ladder: list[m.Rung], choices: list[m.SkillAt], gain: Mean | None) -> m.Skill:
        sample, best = self._sample, self._sample.score(side or 0)
        name = rung_name(None if side is None else 0, "best play" if sample.is_best else "good play")
        ladder = [*ladder, m.Rung(name, 0.0, best.value, best.interval)]
        found = skill_of(side, wants_low(self._question, side), ladder, choices, gain and gain.value, best.spread)
        # Plays that all came out alike do not show that luck has no part, nor does a tie that skill has none.
        is_plain = side is None or (gain and gain.interval[0] > 0)
        verdict = {"all skill": "mostly skill", "neither": None}.get(found.verdict or "", found.verdict)
        return replace(
            found,
            verdict=verdict if is_plain else None,
            gain_interval=gain and gain.interval,
            figures="sampled",
            n=sample.n,
            seed=SEED,
        )

    def _rung(self, way: Way) -> m.Rung:
        name = rung_name(way.slips)
        if why := self._trouble(way, name):
            return m.Rung(name, float(way.slips), None, why=why)
        return m.Rung(name, float(way.slips), *self._sample.score(way.side, way)[:2])

    def _weighed(self, side: int, pattern: str) -> m.SkillAt:
        sample, prompts = self._sample, self._sample.trials.prompts[side, pattern]
        way = self._alone(side, pattern)
        heading = prompts.most_common(1)[0][0], len(prompts), prompts.total() / len(sample.trials.lengths)
        if cost := self._cost(way):
            return m.SkillAt(*heading, sample.score(side, way).value, cost.value, cost.interval)
        why = self._trouble(way, f'random play at "{heading[0]}"') if way.pattern else sample.troubles[way]
        return m.SkillAt(*heading, None, None, why=why)

    def _trouble(self, way: Way, what: str) -> str | None:
        if why := self._sample.troubles.get(way):
            self.skipped.append(m.Skipped(m.Skill.kind, what + f" by side {way.side}" * (len(self._sides) > 1), why))
        return why

    def _cost(self, way: Way) -> Mean | None:
        sample = self._sample
        if way in sample.troubles:
            return None
        best, worse = sample.figures(way.side), sample.figures(way.side, way)
        return sample.lead(worse, best) if wants_low(self._question, way.side) else sample.lead(best, worse)

    def _foregone(self) -> Iterator[m.Foregone]:
        sample, seats = self._sample, self._question.aim.sides
        for side in range(seats or 1):
            chance, (low, high), _ = sample.score(side)
            against, most = (1 - chance, 1 - low) if chance > 0.5 else (chance, high)
            if most <= UNLIKELY:
                weight, whose = 0.9 - 0.2 * against / UNLIKELY, side if seats else None
                found = m.Foregone(weight, "success", None, chance > 0.5, 1 - against, against, False, side=whose)
                yield replace(found, interval=(low, high), n=sample.n, seed=SEED)
            elif low <= UNLIKELY or high >= 1 - UNLIKELY:
                what = f"side {side}'s chance" if seats else "the chance"
                self.skipped.append(m.Skipped(m.Foregone.kind, what, "the plays are too few to tell"))

    def _length(self) -> m.Length:
        n = self._sample.n
        return length_of(list(map(sampled_spread, zip(*self._sample.trials.lengths[:n], strict=True))), n)

    def _seat_advantage(self) -> m.SeatAdvantage:
        """The best seat and the worst are picked from all, so the interval of their gap allows for every pair."""
        sample, sides = self._sample, range(self._question.aim.sides)
        means = list(map(sample.score, sides))
        scores = [each.value for each in means]
        lowest, *_, highest = sorted(sides, key=scores.__getitem__)
        confidence = 1 - (1 - CONFIDENCE) / comb(len(sides), 2)
        gap, (least, _), _ = sample.lead(sample.figures(highest), sample.figures(lowest), confidence)
        spread = max(max(own) - min(own) for own in map(sample.figures, sides))
        scale = 1.0 if sample.is_chance else max(*map(abs, scores), spread / 2) or 1.0
        best, worst = ([lowest], [highest]) if self._question.aim.minimize else ([highest], [lowest])
        weight = seat_weight(self._question, max(least, 0) / scale)
        ends = (gap, best, worst) if least > 0 else (0.0, list(sides), list(sides))
        return m.SeatAdvantage(weight, scores, fmean(scores), *ends, [each.interval for each in means], sample.n, SEED)

    def _skip_the_rest(self) -> None:
        """Each kind that was asked for by name, or that this rule calls for."""
        question, sample = self._question, self._sample
        has_choices, has_seats = bool(sample.sides), question.aim.sides > 1
        numbers = [each.name for each in self._parameters if items_of(each, question.values[each.name])]
        rulings = [each.name for each in self._parameters if each.about.ruling]
        has_secrets = may_have_secrets(question)
        rest = {
            "choice-value": (has_choices, "every choice"),
            "trade-off": (has_choices and bool(question.rule.options.get("wants")), "every choice"),
            "never-best": (has_choices, "every choice"),
            "not-monotone": (bool(numbers), ", ".join(numbers) or "every parameter"),
            "mind-game": (has_choices and sample.trials.has_reveals, "every secret pick"),
            "secret": (has_secrets, "every secret"),
            "bluff": (has_secrets and len(sample.sides) > 1, "every choice"),
            "ruling": (bool(rulings), ", ".join(rulings) or "every ruling"),
            "kingmaker": (has_seats and has_choices, "every side"),
            "out-of-the-running": (has_seats, "every side"),
        } | ({} if sample.is_chance else {"foregone": (True, "the outcomes")})
        self.skipped += [
            m.Skipped(kind, what, _UNSOLVED)
            for kind, (applies, what) in rest.items()
            if kind in self._only or (applies and not self._only)
        ]
