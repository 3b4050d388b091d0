"""What a review measured, in plain sentences."""

from collections.abc import Sequence
from typing import Any

from pipwise.errors import capitalised, in_a_row, show_trail
from pipwise.language.pauses import label
from pipwise.language.spellings import spaced
from pipwise.language.values import show_value
from pipwise.render.figures import fine_percent, number, percent
from pipwise.render.layout import one_line
from pipwise.reviews import measures as m
from pipwise.reviews.length import LONGEST
from pipwise.reviews.skill_words import skill_sentences
from pipwise.reviews.subject import Subject
from pipwise.reviews.verdicts import wants_low
from pipwise.reviews.voices import Voice, times_a_play

_MOST_NAMED = 4
_MOST_POINTS = 10
_VISIBLE = 1e-6
_BLUFF = (
    "A bluff is an open pick that suggests a good holding, is made with a poor one, and would be a mistake if"
    " everything were then shown."
)


def _counted(count: float, thing: str) -> str:
    figure = number(count, 2)
    return f"{figure} {thing}" + "s" * (figure != "1")


def _sides(sides: list[int]) -> str:
    return f"side{'s' * (len(sides) > 1)} {in_a_row(list(map(str, sides)))}"


def span_words(interval: Sequence[float]) -> str:
    return " to ".join(map(percent, interval))


def _sampled(found: m.Kingmaking | m.OutOfTheRunning, share: m.Share, whose: str = "") -> list[str]:
    if not share.interval:
        return []
    return [
        f"Sampled: {found.n:,} plays from seed {found.seed}; the 95% interval{whose} is {span_words(share.interval)}."
    ]


def secret_words(name: str, place: str, seen_by: int | None) -> str:
    name = spaced(name)
    return f'the face-down "{name}" ({place})' if seen_by is None else f'side {seen_by}\'s secret "{name}" ({place})'


def situation_words(holding: list[str], after: list[str]) -> str:
    parts = [f"{word} {in_a_row(seen)}" for word, seen in (("holding", holding), ("after", after)) if seen]
    return ", ".join(parts) or "at one point"


def length_sentences(found: m.Length) -> list[str]:
    counts = {"roll": found.rolls, "choice": found.choices}
    means = [_counted(count.mean, thing) if count.mean else f"no {thing}s" for thing, count in counts.items()]
    lead = "Play is long: an" if found.weight >= m.FAULT else "An"
    told = [f"{lead} average play takes {in_a_row(means)}."]
    met = {thing: count for thing, count in counts.items() if count.mean}
    longs = {thing: each.long for thing, each in met.items() if each.long is not None}
    if longs and longs != {thing: round(each.mean, 9) for thing, each in met.items()}:
        told.append(f"A long one takes {in_a_row([_counted(long, thing) for thing, long in longs.items()])}:")
        told.append(f"{'each' if len(longs) > 1 else 'that'} is enough for 99 plays in 100.")
    elif longs:
        told.append("So does a long one.")
    told += [f"Over 1 play in 100 takes more than {LONGEST:,} {thing}s." for thing in met if met[thing].long is None]
    if found.n:
        spans = [
            f"{number(each.interval[0], 2)} to {number(each.interval[1], 2)} {thing}s" for thing, each in met.items()
        ]
        interval = f"; the 95% interval is {in_a_row(spans)}" * bool(spans)
        if all(each.interval[0] == each.interval[1] for each in met.values()):
            interval = ", all of the same length"
        told.append(f"Sampled: {found.n:,} plays from seed {found.seed}{interval}.")
    return told


class Wording:
    """The sentences for a rule that was solved."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self._is_chance = subject, subject.result.is_chance
        self._two_sides = subject.seats > 1 or 1 in subject.graph.sides or 1 in subject.question.policies
        self.voice = voice = Voice(subject.question, self._is_chance, self._two_sides, subject.error)
        self.score, self._gap, self._noun = voice.score, voice.gap, voice.noun
        self._best_play = "the best play found" if subject.hidden or subject.why_others else "best play"

    def _now(self, side: int | None) -> str:
        """The score that a side plays for, under best play."""
        return self.score(self._subject.scores[self._subject.own(side)])

    def _blur(self, is_level: bool) -> list[str]:
        """Where two scores were taken to be the same: how far apart they may be, if that could show."""
        subject = self._subject
        is_wide = is_level and subject.hidden and subject.doubt > _VISIBLE * subject.scale
        return [f"A difference of up to {self._gap(subject.doubt)} would not show."] if is_wide else []

    def _choice(self, found: m.AtChoice | m.MindGame) -> str:
        name = f'"{found.prompt}"' + " (and prompts like it)" * (found.prompts > 1)
        return f"{name} for side {found.side}" if self._two_sides and isinstance(found, m.AtChoice) else name

    def message(self, found: m.Measure) -> str:
        return one_line(" ".join(getattr(self, f"_{found.kind.replace('-', '_')}")(found)))

    def _skill(self, found: m.Skill) -> list[str]:
        return [*skill_sentences(found, self.voice), *self._blur(found.gain == 0 and found.side is not None)]

    def _choice_value(self, found: m.ChoiceValue) -> list[str]:
        name, best = self._choice(found), self._now(found.side)
        if not found.arises:
            return [f"The choice {name} never comes up with {self._best_play}."]
        habit = ""
        if found.fixed:
            listed = f"the {'last' if found.fixed.place else 'first'} option listed"
            habit = "always taking " + (listed if found.fixed.option is None else f'"{found.fixed.option}"')
        as_scored = " as far as the score goes" * found.traded
        to_it = " to that side" * (self._subject.seats > 1)
        blur = self._blur(0 in (found.gain_over_fixed, found.gain_over_random))
        if blur and self._subject.is_rough:
            level = habit if found.gain_over_fixed == 0 else "picking at random"
            lead = f"At the choice {name}, {level} cannot be told from best play."
        elif min(found.gain_over_fixed or 0, found.gain_over_random or 0) < 0:
            lead = f"At the choice {name}, a habit pays if the others know of it."
        elif found.gain_over_random == 0 and found.indifferent == 1:
            lead = f"The choice {name} makes no difference{to_it}{as_scored}: any option gives {best}."
            return [lead, *blur, self._arises(found)]
        elif found.gain_over_fixed == 0:
            lead = f"The choice {name} needs no thought{as_scored}: {habit} is as good as best play."
        elif found.gain_over_random == 0 and found.secret:
            lead = f"The choice {name} is a pure guess: picking at random is as good as best play."
        elif found.gain_over_random == 0:
            lead = f"The choice {name} needs no thought{as_scored}: picking at random is as good as best play."
        elif found.weight >= m.FAULT:
            lead = f"The choice {name} hardly rewards thought."
        elif found.gain_over_fixed and found.every_fixed_tried:
            lead = f"The choice {name} rewards thought."
        else:
            lead = f"Here is what the choice {name} is worth."
        gains = []
        if found.gain_over_fixed and found.fixed_score is not None:
            which = "the best fixed option" + " of those tried" * (not found.every_fixed_tried)
            gains.append((found.gain_over_fixed, f"{habit} ({self.score(found.fixed_score)}, {which})"))
        if found.gain_over_random and found.random_score is not None:
            gains.append((found.gain_over_random, f"picking at random ({self.score(found.random_score)})"))
        better = ", and ".join(f"{self.voice.better(gain, found.side)} {way}" for gain, way in gains)
        standing = self.voice.standing(found.side, self._subject.scores[self._subject.own(found.side)])
        told = [lead, standing, *[f"That is {better}."] * bool(gains), *blur]
        if not found.fixed and found.every_fixed_tried:
            told.append("With any one option taken every time, play might never end.")
        return [*told, self._arises(found), *self._shares(found, to_it)]

    def _arises(self, found: m.AtChoice) -> str:
        lead = "With the best play found, the" if self._subject.hidden else "The"
        return f"{lead} choice comes up {times_a_play(found.arises)}."

    def _shares(self, found: m.ChoiceValue, to_it: str) -> list[str]:
        is_mixed = found.secret or bool(self._subject.hidden)
        shares = [(each.option, each.taken if is_mixed else each.best) for each in found.options]
        shares = [(option, share) for option, share in shares if share]
        verb = "is picked" if is_mixed else "is best"
        parts = [
            f'"{option}" {percent(share)}' if at else f'"{option}" {verb} {percent(share)} of the time'
            for at, (option, share) in enumerate(shares[:_MOST_NAMED])
        ]
        if more := len(shares[_MOST_NAMED:]):
            parts.append(f"{_counted(more, 'other')} {'no more often' if more > 1 else percent(shares[-1][1])}")
        if len(shares) > _MOST_POINTS:
            commonest = f'"{shares[0][0]}" ({percent(shares[0][1])})'
            parts = [f"{len(shares):,} options are {verb[3:]} at times, and none more often than {commonest}"]
        ties = not is_mixed and sum(share for _, share in shares) + found.indifferent > 1 + 1e-6
        told = [f"{in_a_row(parts)}{', counting ties' * ties}."] * bool(parts)
        level = f"It makes no difference{to_it} {percent(found.indifferent)} of the time."
        return told + [level] * bool(found.indifferent)

    def _trade_off(self, found: m.TradeOff) -> list[str]:
        name, wants = self._choice(found), in_a_row(list(map(spaced, found.wants)))
        each = "both" if len(found.wants) == 2 else "all of them"
        if not found.share:
            return [f"The choice {name} is a choice in name only: one option is always best for {wants} at once."]
        share = percent(found.share) + f" (exactly {found.exact})" * (found.exact not in (None, 1))
        where = f"in {share} of plays" if found.of == "plays" else f"{share} of the times that it comes up"
        rest = (found.arises if found.of == "plays" else 1) - found.share
        told = [f"The choice {name} is a real trade-off between {wants} {where}: no option is then best for {each}."]
        if rest > 1e-12:
            other = "In another" if found.of == "plays" and found.arises < 1 - 1e-12 else "In the other"
            told.append(f"{other} {percent(rest)} it is a choice in name only.")
        return told

    def _never_best(self, found: m.NeverBest) -> list[str]:
        first, count = found.options[0], len(found.options)
        names = [f'"{each.option}"' for each in found.options[:_MOST_NAMED]]
        if self._subject.hidden:
            return self._never_taken(found, names)
        if count > _MOST_NAMED:
            lead = f"{count:,} of the {found.among:,} options are never best, such as {in_a_row(names)}"
        elif self._subject.seats > 1:
            lead = f"that side has no reason to take {in_a_row(names, 'or')}"
        else:
            lead = f"nobody should take {in_a_row(names, 'or')}"
        told = [f"At {self._choice(found)}, {lead}."]
        situation = "situation" if found.whole else "explored situation"
        where = f"all {first.situations:,} {situation}s" if first.situations > 1 else f"the only {situation}"
        rival = f'"{first.rival}"' if first.rival and (first.ties or found.among == 2) else "Another option"
        others = "the other sides'" if self._subject.seats > 2 else "the other side's"
        rival = f"Against {others} best play, another option" if found.secret else rival
        told.append(f"{rival} is {'at least as good as' if first.ties else 'better than'} {names[0]}")
        told.append(f"in {where} where it is offered.")
        if first.loss:
            told.append(self.voice.loss("it", first.loss, found.side))
        if self._subject.why_others:
            told.append("That may not hold in another equilibrium.")
        if self._subject.question.aim.function and not found.side and count <= _MOST_NAMED:
            told.append("This goes by the score alone, which may leave out what the option is for.")
        return told

    def _never_taken(self, found: m.NeverBest, names: list[str]) -> list[str]:
        first, count, what = found.options[0], len(found.options), in_a_row(names, "or")
        if count > _MOST_NAMED:
            what = f"{count:,} of the {found.among:,} options that it is offered, such as {in_a_row(names)}"
        told = [f"At {self._choice(found)}, the best play found never takes {what}."]
        if first.loss:
            told.append(self.voice.loss(names[0], first.loss, found.side))
        if first.ties:
            told.append("At times it does as well as any, so other play that is just as good may take it.")
        return [*told, "Situations that this play avoids are not counted."]

    def _secret(self, found: m.SecretWorth) -> list[str]:
        now, then, gap = self.score(self._subject.score), self.score(found.score), self._gap(found.gain)
        gainer = self.voice.who(int(found.gain < 0))
        moves = self._noun() + (f" would go from {now} to {then}" if found.gain else f" would still be {now}")
        blur = self._blur(not found.gain)
        if len(found.secrets) > 1:
            blur += self.voice.aim(int(found.gain < 0)) if found.gain else []
            every = "both secrets" if len(found.secrets) == 2 else f"all {len(found.secrets)} secrets"
            return [f"If {every} were shown, {moves}" + f": {gainer} would gain {gap}" * bool(found.gain) + ".", *blur]
        name, keeper = secret_words(*found.secrets[0]), found.secrets[0].seen_by
        title = name[0].upper() + name[1:]
        if found.gain:
            lead = f"Seeing {name} would be worth {gap} to {gainer}"
            lead = lead if keeper is None else f"{title} is worth {gap} to it"
            return [
                f"{lead}: if it were shown, {moves}.",
                *self.voice.aim(int(found.gain < 0) if keeper is None else keeper),
            ]
        if found.why_no_gain == "idle":
            here = " with these parameters" * bool(self._subject.question.values)
            return [f"{title} never matters to the score{here}: if it were shown, {moves}.", *blur]
        why = {
            "even": ["But a side that saw it alone would gain."],
            "joint": ["It does matter once the other secrets are shown."],
        }
        return [f"If {name} were shown, {moves}.", *blur, *why.get(found.why_no_gain or "", [])]

    def _bluff(self, found: m.Bluffing) -> list[str]:
        if not found.bluffs:
            return ["The best play found never bluffs.", _BLUFF]
        told = ["The best play found bluffs.", _BLUFF]
        for side, times in enumerate(found.times):
            if not (bluff := next((each for each in found.bluffs if each.side == side), None)):
                told.append(f"Side {side} never does.")
                continue
            often = f"{number(100 * times, 1)} times in 100 plays"
            told.append(f"Side {side} bluffs {often}, most often {situation_words(bluff.holding, bluff.after)}:")
            told.append(f'at "{bluff.prompt}" it then picks "{bluff.option}" {percent(bluff.chance)} of the time.')
        return [*told, "Other play that is just as good may bluff more or less."]

    def _mind_game(self, found: m.MindGame) -> list[str]:
        name = self._choice(found)
        if not found.arises:
            told = [f"The secret pick {name} never comes up with {self._best_play}."]
        elif not found.mixing and self._subject.seats:
            told = [f"There is no mind game at {name}: with {self._best_play},"]
            told.append("no side would want to change its pick on seeing the others'.")
        elif not found.mixing:
            told = [
                f"There is no mind game at {name}: best play never needs mixing.",
                "Each side has a pick that it could announce, and lose nothing.",
            ]
        else:
            lead = f"There is {'little' if found.weight >= m.FAULT else 'a'} mind game at {name}"
            told = [f"{lead}: {self._best_play} needs mixing, or picking unpredictably,"]
            told.append(f"{percent(found.mixing)} of the time.")
        if found.mixed_situations and not found.mixing:
            told.append(f"Mixing is needed only in {_counted(found.mixed_situations, 'situation')} that play avoids.")
        if found.seeing and all(each and not each.gain for each in found.seeing):
            return [*told, "Seeing the other side's pick would be worth nothing to either side."]
        for side, each in enumerate(found.seeing):
            if each and each.gain:
                moves = "rise" if each.score > self._subject.score else "fall"
                told.append(f"Seeing the other's pick would be worth {self._gap(each.gain)} to side {side}:")
                low = ", and that side wants it low" * wants_low(self._subject.question, side)
                told.append(f"{self._noun()} would {moves} to {self.score(each.score)}{low}.")
            elif each:
                told.append(f"Seeing the other's pick would be worth nothing to side {side}.")
        return told

    def _not_monotone(self, found: m.NotMonotone) -> list[str]:
        words = spaced(found.parameter)
        name = words if found.item is None else f"item {found.item} of {words}"
        (a, first), (b, second), (c, third) = ((show_value(each.value), self.score(each.score)) for each in found.turn)
        whom = f" side {found.side or 0}" * self._two_sides
        ways = ("helps", "hurts") if found.helps_first else ("hurts", "helps")
        moves = ("rises", "falls") if found.turn[1].score > found.turn[0].score else ("falls", "rises")
        aim = self.voice.aim(found.side)
        noun = "it" if aim else self._noun(found.side)
        told = [
            f"Raising {name} {ways[0]}{whom}, and then {ways[1]}.",
            *aim,
            f"From {a} to {b} {noun} {moves[0]} from {first} to {second},",
            f"but from {b} to {c} it {moves[1]} to {third}.",
        ]
        if 3 < len(found.points) <= _MOST_POINTS:
            values, scores = ([each[at] for each in found.points] for at in (0, 1))
            told.append(f"At {', '.join(map(show_value, values))} it is {', '.join(map(self.score, scores))}.")
        meaning = self._subject.question.rule.parameters[found.parameter].about.help
        return told + [f'Here {words} means "{meaning}".'] * bool(meaning)

    def _foregone(self, found: m.Foregone) -> list[str]:
        has_choices = self._subject.result.has_choices
        played = (", whatever is chosen" if found.whatever_is_chosen else f" with {self._best_play}") * has_choices
        sure, whose = fine_percent(found.chance, found.against), f" for side {found.side}" * (found.side is not None)
        if found.about == "success":
            manner, when = ("certain", "always") if found.value else ("impossible", "never")
            if not found.against:
                return [f"{self.voice.event(found.side, manner)}: it {when} happens{played}."]
            chance = sure if found.value else fine_percent(found.against, found.chance)
            played = f" with {self._best_play}" * has_choices
            return [f"{self.voice.event(found.side, 'nearly ' + manner)}: the chance is {chance}{played}."]
        value = number(found.value) if found.about == "score" else label(found.value)
        if not found.chance:
            return [f'The outcome "{value}" is impossible: it never happens{played}.']
        what = f'"{spaced(found.field)}"' if found.field else f"The {found.about}{whose}"
        if not found.against:
            return [f"{what} is certain: it is always {value}{played}."]
        played = f" with {self._best_play}" * has_choices
        return [f"{what} is nearly certain: it is {value} in {sure} of plays{played}."]

    def _ruling(self, found: m.Ruling) -> list[str]:
        """A ruling that has words of its own goes by them, and its name is given once, for whoever wants to set it."""
        is_switch = isinstance(found.value, bool) and bool(found.help)

        def setting(value: Any) -> str:
            if is_switch and isinstance(value, bool):
                return "with it" if value else "without it"
            return "with " + f"{found.parameter}=" * (not found.help) + show_value(value)

        now, noun = self._now(found.side), self._noun(found.side)
        name = f"The ruling {found.parameter}={show_value(found.value)}"
        if found.help:
            state = ("on" if found.value else "off") if is_switch else show_value(found.value)
            name = f'The ruling "{found.help}" ({found.parameter}, now {state})'
        if all(each.shift == 0 for each in found.alternatives):
            others = " or ".join(setting(each.value) for each in found.alternatives)
            level = "makes no difference that can be told" if self._subject.is_rough else "makes no difference here"
            still = "every side scores the same as now" if self._subject.seats > 1 else f"{noun} is still {now}"
            return [f"{name} {level}: {others}, {still}.", *self._blur(True)]
        told = []
        for value, score, shift in found.alternatives[:_MOST_NAMED]:
            other = capitalised(setting(value))
            if shift is None:
                figure = f"an average of {number(score)}" if self._is_chance else f"a chance of {percent(score)}"
                told.append(f"{other} the score measures something else, and is {figure}.")
            elif told:
                told.append(f"{other} it is {self.score(score)}.")
            else:
                told.append(f"{other}, {noun} goes from {now} to {self.score(score)}.")
        shift = found.alternatives[0].shift
        told += ["No other side's moves further."] * bool(shift and self._subject.seats > 1)
        told += self.voice.aim(found.side) if shift else []
        return [f"{name} moves the result by {self._gap(shift)}." if shift else f"{name} sets the aim.", *told]

    def _length(self, found: m.Length) -> list[str]:
        return length_sentences(found)

    def _seat_advantage(self, found: m.SeatAdvantage) -> list[str]:
        fair = self.score(found.fair_share)
        by_policy = ["A policy plays too, so this is not down to the seats alone."] * bool(
            self._subject.question.policies
        )
        if not found.gap:
            return [f"The seats are even: every side gets a fair share, {fair}.", *by_policy]
        told = [f"{capitalised(_sides(found.best))} {'have' if found.best[1:] else 'has'} the advantage,"]
        told.append(f"{self._gap(found.gap)} ahead of {_sides(found.worst)}.")
        seats = []
        for side, score in enumerate(found.scores):
            apart = score - found.fair_share
            gap = number(abs(apart) * 100, 2) if side and self._is_chance else self._gap(apart)
            where = f"{gap} {'above' if apart > 0 else 'below'}" if abs(apart) > self._subject.doubt else "level"
            seats.append(f"side {side} is {where}")
        told.append(f"Beside a fair share of {fair}, {in_a_row(seats)}.")
        return [*told, *["Lower is better."] * self._subject.question.aim.minimize, *by_policy]

    def _kingmaker(self, found: m.Kingmaking) -> list[str]:
        meaning = "a side that does not care which option it takes, where others do"
        if not found.kingmakers:
            lead = "None of the plays tried reaches" if found.n else f"{capitalised(self._best_play)} never reaches"
            return [f"{lead} a kingmaker: {meaning}.", *_sampled(found, found.plays)]
        first = found.kingmakers[0]
        stakes = in_a_row([f"{self._gap(stake)} for side {side}" for side, stake in enumerate(first.stakes) if stake])
        told = [f"{capitalised(percent(found.plays.chance))} of plays reach a kingmaker: {meaning}."]
        told.append(f'{"Most often it" if found.kingmakers[1:] else "It"} is side {first.side} at "{first.prompt}",')
        told += [f"where its pick is worth {stakes}, on average.", *_sampled(found, found.plays)]
        if not (example := found.example):
            return told
        lots = []
        for option, scores in example.options[:_MOST_NAMED]:
            lots.append(f'"{option}" ({", ".join(map(self.score, scores))})')
        if more := len(example.options[_MOST_NAMED:]):
            lots.append(_counted(more, "other"))
        told.append(f'In one play, side {example.side} picks at "{example.prompt}" between {in_a_row(lots)},')
        told.append(f"where the figures are each side's {'chance' if self._is_chance else 'score to come'}.")
        told += ["Lower is better."] * self._subject.question.aim.minimize
        return [*told, f"It gets there by: {show_trail(example.after)}." if example.after else "That is at the start."]

    def _out_of_the_running(self, found: m.OutOfTheRunning) -> list[str]:
        chance = "chance of finishing with the best score"
        if self._is_chance:
            chance = "chance of scoring nothing" if self._subject.question.aim.minimize else "chance"
        meaning = f"its {chance} stays below {found.below:.0%} for the whole second half of the rolls and choices"
        side = max(range(len(found.plays)), key=lambda side: round(found.plays[side].chance, 12))
        worst, tried = found.plays[side], " in the plays tried" * bool(found.n)
        if not worst.chance:
            return [f"No side is out of the running early{tried}. A side is if {meaning}.", *_sampled(found, worst)]
        told = [f"Side {side} is out of the running early in {percent(worst.chance)} of plays: {meaning}."]
        others = {at: each.chance for at, each in enumerate(found.plays) if at != side}
        if met := [f"side {at} in {percent(chance)}" for at, chance in others.items() if chance]:
            told.append(f"That happens to {in_a_row(met)}.")
        if spared := [at for at, chance in others.items() if not chance]:
            told.append(f"It never happens to {_sides(spared)}{tried}.")
        if round(found.steps, 9) < m.BRIEF:
            told.append("But a play is short, so the wait is not long.")
        return [*told, *_sampled(found, worst, f" for side {side}")]
