"""A play as text: its steps, the options at a choice, and how it ended."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pipwise.language.advice import Advice
from pipwise.language.labels import Lineup
from pipwise.plays.match import Match
from pipwise.plays.sides import sides_named
from pipwise.plays.steps import Step, with_side
from pipwise.plays.typed_answers import is_run, listing
from pipwise.render.data import plain
from pipwise.render.figures import number, percent, size
from pipwise.render.layout import INDENT, columns, one_line

MENU = 20
"""Options shown before the player asks for all."""

_ONLY_TIES = "An option that only ties with the best may do worse once another side expects it."
_BRIEF = 8
_ROUNDING = 1e-14
_EASY_TO_TYPE = 12


class Scale(NamedTuple):
    """How to read the worths of a choice."""

    is_chance: bool
    lowest: bool
    """Whether lower is better."""
    no_worth: str
    """What it means that an option has none."""
    is_reveal: bool
    """Whether each worth holds only while the other sides keep to their picks."""
    hides: bool

    @staticmethod
    def of(match: Match, advice: Sequence[Advice], side: int | None, is_reveal: bool) -> "Scale":
        is_unknown = any(each.worth is None for each in advice) and match.hides
        no_worth = "not known" if is_unknown else "never ends"
        return Scale(match.is_chance(advice), match.wants_lowest(side), no_worth, is_reveal, match.hides)

    def is_starred(self, advice: Advice) -> bool:
        """An option that only ties against the picks of the others may lose everything once they expect it."""
        return advice.best and (advice.chance > 0 or not self.is_reveal)

    def cautions(self, advice: Sequence[Advice]) -> list[str]:
        """Why an option with as good a figure as the best is not called best, if there is one."""
        if not (self.is_reveal or self.hides):
            return []
        starred = {_figure(each, self) for each in advice if self.is_starred(each) and each.worth is not None}
        return [_ONLY_TIES] * any(_figure(each, self) in starred for each in advice if not self.is_starred(each))


def privacy(step: Step, names: Sequence[str] = ()) -> str:
    """Who saw a step, if not everyone did."""
    if step.seen_by is None or step.kind in ("say", "score"):
        return ""
    return f"seen by {sides_named(step.seen_by, names)} alone" if step.seen_by else "face down"


def step_text(step: Step, shows_sides: bool, names: Sequence[str] = ()) -> str:
    """Narration stands at the margin, and rolls and choices are set in."""
    if step.kind == "say":
        return "\n".join(map(one_line, step.text.splitlines()))
    text = one_line(with_side(step, names) if shows_sides else step.text)
    return INDENT + text + f"  ({privacy(step, names)})" * bool(privacy(step))


def takes_plain_numbers(lineup: Lineup) -> bool:
    """Whether `3` can stand for the third option: not if it might be meant as an option itself."""
    return not any(line.replace(" ", "").lstrip("-").isdecimal() for line in lineup.lines)


def menu_lines(
    lineup: Lineup, among: Sequence[int], advice: Sequence[Advice], scale: Scale, most: int | None
) -> list[str]:
    """The options at the positions `among`, or `most` of them: the first, or with advice the best."""
    if not advice and is_run(lineup.values):
        return [INDENT + listing(lineup)]
    shown = list(among)
    if advice and most and len(shown) > most:
        shown.sort(key=lambda at: advice_rank(advice[at], scale.lowest))
    shown = shown[:most]
    mark, labels = "" if takes_plain_numbers(lineup) else "#", lineup.lines
    keyed = not mark or len(set(labels)) < len(labels) or any(len(each) > _EASY_TO_TYPE for each in labels)
    rows = [
        [f"{mark}{at + 1}" * keyed, labels[at], *(advice_words(advice[at], scale) if advice else ["", ""])]
        for at in shown
    ]
    lines = columns(rows, "><><")
    if len(shown) < len(among):
        lines.append(f"{INDENT}and {len(among) - len(shown):,} more: type some words to search them, or all")
    return lines + [INDENT + caution for caution in scale.cautions(advice)]


def advice_lines(step: Step, scale: Scale) -> list[str]:
    """What the options of a choice that was made were worth, the best first."""
    advice = list(zip(step.labels, step.advice, strict=True))
    shown = sorted(advice, key=lambda each: advice_rank(each[1], scale.lowest))[:_BRIEF]
    lines = columns([[words, *advice_words(each, scale)] for words, each in shown], "<><")
    if len(shown) < len(advice):
        lines.append(f"{INDENT}and {len(advice) - len(shown):,} more")
    return [INDENT * 2 + line for line in lines]


def advice_rank(advice: Advice, lowest: bool) -> tuple[float, bool, float]:
    """A key that sorts the best option first."""
    worth = float(advice.worth or 0)
    return -float(advice.chance), advice.worth is None, worth if lowest else -worth


def advice_words(advice: Advice, scale: Scale) -> list[str]:
    """What an option is worth, and whether it is best."""
    verdict = f"best, {percent(advice.chance)} of the time" if 0 < advice.chance < 1 else "best"
    return [_figure(advice, scale), verdict * scale.is_starred(advice)]


def _figure(advice: Advice, scale: Scale) -> str:
    if advice.worth is None:
        return scale.no_worth
    whole = round(advice.worth)
    worth = whole if size(advice.worth - whole) < _ROUNDING and (whole or not scale.is_chance) else advice.worth
    return percent(worth) if scale.is_chance else number(worth)


def play_data(match: Match) -> dict[str, Any]:
    """What `play --json` gives."""
    return {
        "finished": match.finished,
        "outcome": plain(match.outcome) if match.finished else None,
        "score": None if match.hides_score and not match.finished else plain(match.score_so_far),
        **({"scores": plain(match.scores)} if match.scores else {}),
        "seed": match.told_seed,
        "steps": [_step_data(step) for step in match.view(match.eyes())],
    }


def _step_data(step: Step) -> dict[str, Any]:
    data = {"kind": step.kind, "text": step.text, "value": plain(step.value), "side": step.side}
    if step.seen_by is not None:
        data["seen_by"] = list(step.seen_by)
    if step.advice:
        data["advice"] = [{**plain(each), "label": words} for each, words in zip(step.advice, step.labels, strict=True)]
    return data
