"""Where best play changes, in words."""

from pipwise.comparisons.blocks import Block
from pipwise.comparisons.changes import ChoiceChanges, Replay
from pipwise.comparisons.groups import Group
from pipwise.comparisons.lineups import Lineup
from pipwise.comparisons.scores import Scored
from pipwise.errors import in_a_row
from pipwise.render.figures import counted, number, percent
from pipwise.strategy.wording.terms import Term, entry_words, key_of
from pipwise.strategy.words import gap, worth

_MOST_ROWS, _MOST_NAMES = 8, 5
_RARE = 0.00005
"""A share of a choice's situations that is too small to speak of."""
_PARTLY_READ = "Only the likeliest situations were read, and what is said here is of those alone."


def change_blocks(lineup: Lineup, every_row: bool) -> list[Block]:
    blocks = []
    for scored, replay in zip(lineup.scored, lineup.replays, strict=False):
        if replay is not None:
            blocks += _Teller(lineup.scored[0], scored, replay).blocks(every_row)
    return blocks


def _times(visits: float) -> str:
    return number(visits, 2 if visits >= 0.1 else 4)


def _a_play(visits: float) -> str:
    return "once a play" if _times(visits) == "1" else f"{_times(visits)} times a play"


def _some(names: list[str]) -> str:
    rest = [f"{len(names) - _MOST_NAMES:,} more"] if len(names) > _MOST_NAMES + 1 else names[_MOST_NAMES:]
    return in_a_row(names[:_MOST_NAMES] + rest)


class _Teller:
    def __init__(self, first: Scored, later: Scored, replay: Replay) -> None:
        self._first, self._later, self._replay, self._letter = first, later, replay, later.entry.letter
        self._has_sides = any(choice.side for choice in replay.choices)
        self._terms: list[Term] = []
        """Those that the rows so far have used."""

    def blocks(self, every_row: bool) -> list[Block]:
        title, replay = f"Where best play changes from A to {self._letter}", self._replay
        if replay.trouble:
            return [Block(title, [f"This is not known: {replay.trouble}."])]
        blocks = [self._choice(each, every_row) for each in replay.choices if each.old_visits or each.new_visits]
        summary = self._summary() + [_PARTLY_READ] * (replay.share_read is not None)
        return [Block(title, summary), *blocks, Block(lines=self._key(blocks))]

    def _summary(self) -> list[str]:
        replay, letter = self._replay, self._letter
        changes = [each for each in replay.changes if each.is_certain]
        matched = sum(each.matched for each in replay.choices)
        if not (whole := sum(each.new_visits or 0 for each in replay.choices)):
            return [f"{letter} leaves no choice to best play."]
        whole /= replay.share_read or 1
        if matched <= 1e-12 * whole:
            return [f"No situation that best play meets in {letter} can be matched with one of A."]
        is_partial = matched < whole * (1 - _RARE)
        if changes:
            met, least = _a_play(sum(each.visits for each in changes)), "at least " * (replay.share_read is not None)
            lines = [f"It changes in {least}{counted(len(changes), 'situation')}, met {met} in {letter}."]
        elif replay.changes:
            lines = ["Some mixes shift, but none of that is sure to be more than a tie."]
        elif is_partial:
            share = percent(matched / whole)
            return [f"Only {share} of the choices made in {letter} can be matched and judged. None of those changes."]
        else:
            lines = [f"It does not change in any situation that {letter} meets."]
        if is_partial:
            lines.append(f"Of the choices made in {letter}, {percent(matched / whole)} can be matched and judged.")
        for side, (score, top) in replay.habits.items():
            who = f"If side {side} keeps" if self._has_sides else "If the player keeps"
            figure, best = worth(score, self._later.is_chance), worth(top, self._later.is_chance)
            loss = gap(abs(score - top), self._later.is_chance) + " points" * self._later.is_chance
            told = f"{who} to A's best play wherever it fits, {letter} scores {figure} and not {best}"
            lines.append(
                f"{told}, so the old habits cost {loss}."
                if figure != best
                else f"{who} to A's best play, that costs only {loss}."
            )
        return [" ".join(lines)]

    def _choice(self, choice: ChoiceChanges, every_row: bool) -> Block:
        name, letter = f'"{choice.prompt}"' + f" for side {choice.side}" * self._has_sides, self._letter
        if self._replay.share_read is not None:  # What was not read may hold any choice, option or situation.
            told = " ".join([f"{name} is played differently here.", *self._variables(choice)])
            return self._table(choice, told, every_row) if choice.changes else Block()
        if choice.old_visits is None or choice.new_visits is None:
            own, other = (self._first, self._later) if choice.new_visits is None else (self._later, self._first)
            has_policy = choice.side in other.question.policies
            what = "is left to best play" if has_policy else "comes up"
            met = _a_play(choice.old_visits or choice.new_visits or 0)
            return Block(lines=[f"{name} {what} only in {own.entry.letter}, {met}."])
        told = f"{name} comes up {_a_play(choice.old_visits)} in A, and {_a_play(choice.new_visits)} in {letter}."
        if _times(choice.old_visits) == _times(choice.new_visits):
            told = f"{name} comes up {_a_play(choice.old_visits)} in both."
        if choice.changes:
            share = percent(min(1.0, sum(each.visits for each in choice.changes) / choice.new_visits))
            told += f" Play differs {share} of the time."
        told = " ".join([told, *self._options(choice), *self._gaps(choice), *self._variables(choice)])
        return self._table(choice, told, every_row)

    def _table(self, choice: ChoiceChanges, told: str, every_row: bool) -> Block:
        shown = choice.groups if every_row else choice.groups[:_MOST_ROWS]
        self._terms += [term for group in shown for term in group.terms]
        heads = ["times a play", "in A", f"in {self._letter}", "habit costs", "when"]
        return Block("", [told], heads, list(map(self._row, shown)), "><<><", self._rest(choice, shown))

    def _row(self, group: Group) -> list[str]:
        is_chance = self._later.is_chance
        cost = "-" if group.cost is None else gap(group.cost, is_chance) + " points" * is_chance
        return [_times(group.visits), group.before, group.after, cost if group.is_certain else "?", group.when]

    def _rest(self, choice: ChoiceChanges, shown: list[Group]) -> list[str]:
        if not (count := len(choice.changes) - sum(each.size for each in shown)):
            return []
        visits = max(0.0, sum(each.visits for each in choice.changes) - sum(each.visits for each in shown))
        return [f"and {counted(count, 'more situation')}, met {_a_play(visits)} in all"]

    def _options(self, choice: ChoiceChanges) -> list[str]:
        lines = [f'In A it is "{choice.old_prompt}".'] * (choice.old_prompt != choice.prompt)
        for letter, options in (("A", choice.dropped_options), (self._letter, choice.added_options)):
            if options:
                lines.append(f"Only {letter} offers " + _some([f'"{each}"' for each in options]) + ".")
        return lines

    def _gaps(self, choice: ChoiceChanges) -> list[str]:
        """What cannot be matched."""
        lines, letter = [], self._letter
        for own, other, amount, whole, when in (
            ("A", letter, choice.lost, choice.old_visits, choice.lost_when),
            (letter, "A", choice.gained, choice.new_visits, choice.gained_when),
        ):
            if whole and amount > _RARE * whole:
                share = percent(min(1.0, amount / whole))
                lines.append(
                    f"{share} of those in {own} have no match in {other}{f', those where {when}' * bool(when)}."
                )
        if choice.new_visits and choice.unclear > _RARE * choice.new_visits:
            share = percent(min(1.0, choice.unclear / choice.new_visits))
            lines.append(
                f"{share} of those in {letter} cannot be judged, as each matches several that A plays unalike."
            )
        return lines

    def _variables(self, choice: ChoiceChanges) -> list[str]:
        lines = [f"A's {old} is taken to be {self._letter}'s {new}." for old, new in choice.renamed]
        apart = [
            *(f"A's {name}" for name in choice.only_old),
            *(f"{self._letter}'s {name}" for name in choice.only_new),
        ]
        if names := [*choice.passed_over, *apart]:
            lines.append(f"Situations are matched without {_some(names)}.")
        return lines

    def _key(self, blocks: list[Block]) -> list[str]:
        rows = [row for block in blocks for row in block.rows]
        costs = {row[3] for row in rows}
        lines = [
            f"Times a play are those of {self._letter}. A habit costs what a side loses, on average, each time that it "
            "plays there as in A. A tie is no change."
        ] * bool(rows)
        lines += ["A dash means that A's pick is not on offer, or would never end the play."] * ("-" in costs)
        lines += ["A question mark means that the mixes differ, but one may do in both."] * ("?" in costs)
        return [" ".join(lines), *(f"- {entry_words(*entry)}" for entry in key_of(self._terms))] if lines else []
