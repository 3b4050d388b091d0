"""The answer of a comparison: what the versions are, what each scores, and how far apart they lie."""

from pipwise.api.dice_result import DiceResult
from pipwise.api.loader import NotationRule
from pipwise.api.reports.headings import goal_words, manner, measure, reading_lines
from pipwise.api.reports.odds import decimals_for, short_score
from pipwise.api.reports.seats import solved_seats
from pipwise.comparisons.blocks import Block
from pipwise.comparisons.differences import Difference
from pipwise.comparisons.lineups import Lineup
from pipwise.comparisons.scores import Scored
from pipwise.errors import in_a_row
from pipwise.render.figures import counted, is_wide, number, percent, rough_reach, within, within_reach
from pipwise.render.seats import Interval, Seats, gap_of


def title_of(lineup: Lineup) -> str:
    names = [each.entry.name for each in lineup.scored]
    if len(set(names)) == 1:
        return f"{len(names)} versions of {names[0]}" + f", with {lineup.shared}" * bool(lineup.shared)
    return in_a_row(list(dict.fromkeys(names)), "beside") + f", with {lineup.shared}" * bool(lineup.shared)


def measure_of(scored: Scored) -> str:
    return measure(scored.question, goal_words(scored.question), scored.is_chance)


def score_text(scored: Scored, side: int = 0) -> str:
    if not scored.has_score:
        return "none"
    if scored.result is None:
        return _sampled(scored.scores[side], scored.intervals[side], scored.is_chance)
    if scored.result.scores:
        seats = solved_seats(scored.question, scored.result)
        return seats.text(seats.scores[side])
    return short_score(scored.question, scored.result)


def _sampled(figure: float, interval: Interval | None, is_chance: bool) -> str:
    return percent(figure) if is_chance else number(figure, decimals_for(interval))


def _interval_text(scored: Scored, side: int) -> str:
    if scored.result is not None:
        return "solved"
    ends = scored.intervals[side]
    return " to ".join(_sampled(end, ends, scored.is_chance) for end in ends) if ends and scored.has_score else ""


def difference_text(difference: Difference, is_chance: bool, amount: float | None = None, sign: str = "+") -> str:
    """The difference, or another `amount` that is known as well as it is."""
    scale = Seats([0.0], is_chance, (difference.error or 0) / 2, decimals=decimals_for(difference.interval))
    return scale.difference(difference.amount if amount is None else amount, sign)


def _difference_interval(difference: Difference, is_chance: bool) -> str:
    ends = [difference_text(difference, is_chance, end) for end in difference.interval or ()]
    return " to ".join([ends[0].removesuffix(" points"), ends[1]]) if ends else ""


def score_blocks(lineup: Lineup) -> list[Block]:
    scored = lineup.scored
    versions = [[letter, _described(each, label)] for letter, each, label in _each(lineup)]
    opening = Block(title_of(lineup), rows=versions, sides="<<")
    if not any(each.has_score for each in scored):
        return [opening, Block(lines=["No version has a score.", *kind_lines(lineup)])]
    lines = [*answer_lines(lineup), *kind_lines(lineup), *caution_lines(lineup)]
    return [opening, _score_table(lineup)._replace(lines=lines), _contest(lineup)]


def _each(lineup: Lineup) -> list[tuple[str, Scored, str]]:
    return list(zip(lineup.letters, lineup.scored, lineup.labels, strict=True))


def _described(scored: Scored, label: str) -> str:
    rule = scored.question.rule
    return ". ".join(reading_lines(rule.reading)) if isinstance(rule, NotationRule) else label


def answer_lines(lineup: Lineup) -> list[str]:
    """The scores, and the verdict on each difference."""
    scored = [each for each in lineup.scored if each.has_score]
    ways = {(measure_of(each), each.is_chance, manner(each.question, each.has_choices)) for each in scored}
    lines = [_scores_sentence(scored)] if len(ways) == 1 else [_scores_sentence([each]) for each in scored]
    return lines + [verdict for at in range(1, len(lineup.scored)) if (verdict := _verdict(lineup, at))]


def _scores_sentence(scored: list[Scored]) -> str:
    first = scored[0]
    unit = " of the time" if first.is_chance else " on average"
    lead = ""
    if first.is_chance and measure_of(first)[-1:].isdigit():  # Two numbers in a row would be read as one.
        lead, unit = "in ", " of plays"
    figures = [f"{score_text(each)}{unit * (each is first)} in {each.entry.letter}" for each in scored]
    whose = ", as side 0" * bool(first.question.aim.sides)
    played = manner(first.question, first.has_choices)
    opening = measure_of(first) + ":" * (not first.is_chance)
    return f"{opening} {lead}{in_a_row(figures)}{whose}{',' * bool(played)}{played}."


def _verdict(lineup: Lineup, at: int) -> str:
    first, later = lineup.scored[0], lineup.scored[at]
    if not lineup.differences[at]:
        return ""
    if first.question.aim.sides and later.question.aim.sides:
        return _seat_verdict(first, later)
    difference, letter = lineup.differences[at][0], later.entry.letter
    if difference.is_clear:
        gap = difference_text(difference, first.is_chance, abs(difference.amount), "")
        told = f"{letter} is {gap} {'higher' if difference.amount > 0 else 'lower'} than A"
        return (
            told + ", and the player wants it low" * (first.question.aim.minimize and later.question.aim.minimize) + "."
        )
    if difference.is_sampled:
        return f"These plays cannot tell {letter} from A."
    return f"{letter} scores the same as A{', as far as the bounds can tell' * is_wide(difference.error)}."


def _seat_verdict(first: Scored, later: Scored) -> str:
    gaps = [
        Seats(each.scores, each.is_chance, each.error, decimals=decimals_for(each.intervals[0])).difference(
            gap_of(each.scores)
        )
        for each in (first, later)
    ]
    opening = "The gap" if first.result and later.result else "In these plays, the gap"
    return f"{opening} between the best seat and the worst is {gaps[0]} in A and {gaps[1]} in {later.entry.letter}."


def kind_lines(lineup: Lineup) -> list[str]:
    """What sort of figures these are."""
    bounds: dict[str, list[str]] = {}
    for each in lineup.scored:
        if each.result is not None:
            bounds.setdefault(_bound_words(each), []).append(each.entry.letter)
    lines = [f"{_subject(lineup, letters)} solved ({bound})." for bound, letters in bounds.items()]
    if sampled := [each.entry.letter for each in lineup.scored if each.result is None]:
        dice = " each, with the same dice," * (len(sampled) > 1)
        plays = counted(lineup.n or 0, "play")
        lines.append(f"{_subject(lineup, sampled)} sampled: {plays}{dice} from seed {lineup.seed}.")
    return [" ".join(lines)]


def _subject(lineup: Lineup, letters: list[str]) -> str:
    if len(letters) == len(lineup.scored):
        return "Both are" if len(letters) == 2 else "All are"
    return f"{in_a_row(letters)} {'are' if letters[1:] else 'is'}"


def _bound_words(scored: Scored) -> str:
    if is_wide(error := scored.error):
        return within_reach(max(rough_reach(score, error) for score in scored.scores), scored.is_chance)
    return within(error)


def caution_lines(lineup: Lineup) -> list[str]:
    """Where a difference may mislead, or there is none."""
    first, *later = lineup.scored
    lines = [f"{each.entry.letter} has no score." for each in lineup.scored if not each.has_score]
    for each in (each for each in later if each.has_score and first.has_score):
        pair = f"A and {each.entry.letter}"
        if each.is_chance != first.is_chance:
            lines.append(f"{pair} measure different things, a chance and an average, so no difference is given.")
        elif each.question.aim.minimize != first.question.aim.minimize:
            low = each if each.question.aim.minimize else first
            lines.append(f"{pair} measure different things: only in {low.entry.letter} is a low score wanted.")
        elif measure_of(each) != measure_of(first) and each.question.rule is not first.question.rule:
            lines.append(f"{pair} may measure different things, so check that the difference means something.")
        if len(each.scores) != len(first.scores):
            lines.append(f"{pair} differ in how many sides have a score, so a fair share differs too.")
    if learnt := [each.entry.letter for each in lineup.scored if each.is_learnt]:
        lines.append(
            f"Good play was learnt for {in_a_row(learnt)}. It may fall short of best play by more in one version than "
            "in another, and the intervals do not allow for that."
        )
    if any(each.is_sampled and each.interval and not any(each.interval) for row in lineup.differences for each in row):
        lines.append("Where no play differed, the interval cannot allow for a rare one that does.")
    return lines


def _score_table(lineup: Lineup) -> Block:
    has_seats = any(each.question.aim.sides for each in lineup.scored)
    rows = []
    for side in range(max(len(each.scores) for each in lineup.scored)):
        for each, differences in zip(lineup.scored, lineup.differences, strict=True):
            if side < len(each.scores):
                row = [f"side {side}" * has_seats, each.entry.letter, score_text(each, side)]
                row += [_interval_text(each, side) * bool(lineup.n), "", ""]
                for difference in differences[side : side + 1]:
                    row[-2:] = (
                        difference_text(difference, each.is_chance),
                        _difference_interval(difference, each.is_chance),
                    )
                rows.append(row)
    heads = ["seat", "version", "score", "95% interval", "from A", "95% interval"]
    used = [at for at in range(len(heads)) if any(row[at] for row in rows)]
    table = [[row[at] for at in used] for row in (heads, *rows)]
    return Block(heads=table[0], rows=table[1:], sides="".join("<<>>>>"[at] for at in used))


def contest_of(first: Scored, later: Scored) -> tuple[float, float, float] | None:
    """For notation: the chances that the later roll beats the first, ties with it and loses to it."""
    if not (isinstance(first.result, DiceResult) and isinstance(later.result, DiceResult)):
        return None
    one, other = first.result.distribution, later.result.distribution
    return float(other.beats(one)), float(other.ties(one)), float(one.beats(other))


def _contest(lineup: Lineup) -> Block:
    first, *later = lineup.scored
    lines = []
    for each in later:
        if not first.is_chance and not each.is_chance and (chances := contest_of(first, each)):
            wins, ties, loses = map(percent, chances)
            told = f"{each.entry.letter} beats A {wins} of the time, ties {ties} and loses {loses}"
            lines.append(f"If each is rolled once, {told}.")
    return Block(lines=lines)
