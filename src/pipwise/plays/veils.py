"""A play from its first hidden pause on: what each side has seen of it, and the steps that each is told."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pipwise.errors import without_addresses
from pipwise.language.advice import Advice
from pipwise.language.bytecode import nested_code
from pipwise.language.labels import Lineup, describe
from pipwise.language.pauses import Audience, Choice, Pause, Picks, Reveal, sees
from pipwise.language.reach import Reach
from pipwise.language.sights import Showing, Sight, asked, seen
from pipwise.plays.onlookers import Onlooker, Remarks, Setting, Telling
from pipwise.plays.steps import Step, as_seen, score_step, show_step
from pipwise.plays.worlds import in_rule_order, parts_as_seen

TABLE = -1
"""Stands for a side that sees only what everyone does."""

HELD_BACK = "Narration is held back from here on, since there are too many possible plays to check it for secrets."


def may_hide(reach: Reach) -> bool:
    """Whether the code says `seen_by` anywhere. That can be told before a play has come to it."""
    constants = [each for one in reach.functions for code in nested_code(one.__code__) for each in code.co_consts]
    tables = [each for each in (*constants, *reach.values()) if type(each) in (tuple, dict)]
    return any(type(name) is str and name == "seen_by" for names in (constants, *tables) for name in names)


class _Glimpse(NamedTuple):
    sight: Sight
    value: Any = None
    words: str = ""
    advice: tuple[Advice, ...] = ()
    labels: tuple[str, ...] = ()


def _glimpse(sight: Sight) -> _Glimpse:
    return _Glimpse(sight, as_seen(sight.value), describe(sight.value, sorts=True))


class Veil:
    """`opening` has the answers before the first hidden pause, and `open_steps` is how many steps they made."""

    def __init__(self, opening: Sequence[Picks], open_steps: int, onlooker: Callable[[int], Onlooker]) -> None:
        self.opening, self.open_steps, self._onlooker = opening, open_steps, onlooker
        self._glimpses: dict[int, list[_Glimpse]] = {0: [], 1: [], TABLE: []}

    # What happens

    def come_to(self, pause: Pause) -> None:
        for side, glimpses in self._glimpses.items():
            glimpses += map(_Glimpse, asked(pause, side))

    def answer(self, pause: Pause, picks: Picks, steps: Sequence[Step]) -> None:
        advice = {
            step.side: tuple(each._replace(option=as_seen(each.option)) for each in step.advice) for step in steps
        }
        for side, glimpses in self._glimpses.items():
            for at, part in enumerate(parts_as_seen(pause, side)):
                own = (in_rule_order(pause, side, picks)[at],) if isinstance(pause, Reveal) else picks
                for sight in seen(part, own, side):
                    if isinstance(part, Choice) and part.side == side:  # Only it has seen the other options.
                        lineup, value = Lineup(part.options, sorts=True), as_seen(part.options[own[0]])
                        labels = tuple(lineup.lines) if advice[side] else ()
                        glimpses.append(_Glimpse(sight, value, lineup.name(own[0]), advice[side], labels))
                    else:
                        glimpses.append(_glimpse(sight))

    def show(self, values: Sequence[Any], to: Audience) -> None:
        shown = list(map(_glimpse, Showing.of(values, to).sights))
        for side, glimpses in self._glimpses.items():
            glimpses += shown * sees(side, to)

    # What a side is told

    def _tellings(self, side: int) -> list[Telling]:
        return self._onlooker(side).tellings(self.opening, [each.sight for each in self._glimpses[side]])

    def knows_dice(self, side: int) -> bool:
        """Whether the side knows that its next sight is a result, and of which dice."""
        self._tellings(side)
        return self._onlooker(side).before_dice() is not None

    def knows_reveal(self, side: int) -> bool:
        """Whether the side has just been asked, and knows that the other picks at the same time."""
        last = list(zip(self._glimpses[side], self._tellings(side), strict=False))[len(self._glimpses[side]) - 1 :]
        return any(glimpse.sight.kind == "asked" and telling.setting.kind == "reveal" for glimpse, telling in last)

    def steps(self, side: int, *, is_over: bool, at_dice: bool) -> list[Step]:
        """Later calls only add to these."""
        tellings, onlooker = self._tellings(side), self._onlooker(side)
        steps: list[Step] = []
        for at, (sight, value, words, advice, labels) in enumerate(self._glimpses[side]):
            remarks, setting = tellings[at] if at < len(tellings) else Telling((), Setting())
            steps += _remark_steps(None if at == len(tellings) else remarks)
            if sight.kind == "shown":
                step = show_step([value], [words], setting.seen_by)
                if steps and (last := steps[-1]).kind == "show" and last.seen_by == step.seen_by:
                    step = steps.pop()._replace(text=f"{last.text}, {words}", value=(*last.value, value))
                steps.append(step)
            elif sight.kind == "pick":
                prompt = self._glimpses[side][at - 1].sight.words if sight.side == side else setting.name
                text = words if prompt is None else f"{prompt} -> {words}"
                steps.append(Step(setting.kind or "choice", text, value, sight.side, advice, setting.seen_by, labels))
            elif sight.kind == "result" and not (setting.kind in ("pool", "draw") and value == ()):
                text = f"{setting.name or 'result'} -> {words}"
                steps.append(Step(setting.kind or "roll", text, value, seen_by=setting.seen_by))
        if len(tellings) < len(self._glimpses[side]) or not (is_over or at_dice):
            return steps
        return steps + _remark_steps(onlooker.before_end() if is_over else onlooker.before_dice() or ())


def _remark_steps(remarks: Remarks | None) -> list[Step]:
    """None is for the point at which the onlooker has given up."""
    if remarks is None:
        return [Step("say", HELD_BACK)]
    told = [each for each in remarks if each.text is not None or each.amount]
    return [
        score_step(each.amount) if each.text is None else Step("say", without_addresses(each.text)) for each in told
    ]
