"""What a designer should take from a `Worth`: exchange rates, steps that buy nothing, and returns that fall off."""

from collections import defaultdict
from itertools import chain, pairwise, zip_longest
from typing import Literal, NamedTuple

from pipwise.errors import capitalised, in_a_row
from pipwise.worths.rate_words import move_words, rate_words
from pipwise.worths.results import IDLE, Curve, Figures, Skipped, Step
from pipwise.worths.rows import steps_aside
from pipwise.worths.words import amount, change_words, signed, value_words

Topic = Literal["rate", "nothing", "returns", "other"]

_MOST_RATES, _MOST_RETURNS, _MOST_NAMED, _MOST_GAINS = 5, 5, 8, 5
_AT_AN_END = 1e-12


class Sentence(NamedTuple):
    topic: Topic
    text: str
    parameters: tuple[str, ...]


def worth_sentences(worth: Figures) -> list[Sentence]:
    """The most telling first: the best of each topic, then the next best of each, and so on."""
    rates = [
        Sentence("rate", rate_words(worth, rate), (rate.of.parameter, rate.unit.parameter))
        for rate in worth.rates[:_MOST_RATES]
    ]
    by_name = defaultdict[str, list[Step]](list)
    for step in worth.steps:
        if step.is_ranked:
            by_name[step.parameter].append(step)
    turns = zip_longest(rates, _nothings(worth, by_name) + _unclear(worth, by_name), _returns(worth, by_name))
    return [*filter(None, chain.from_iterable(turns)), *_others(worth)]


def _nothings(worth: Figures, by_name: dict[str, list[Step]]) -> list[Sentence]:
    """Those that count only further on come first, by how much they then give."""
    late, flat, idle = list[tuple[float, Sentence]](), list[Sentence](), list[Step]()
    sampled = "In the sample, " * bool(worth.n)
    for name, steps in by_name.items():
        curves = [curve for curve in worth.curves if curve.parameter == name and curve.steps[0].is_idle]
        if all(step.is_idle for step in chain(steps, *(curve.steps for curve in curves))):
            idle.append(steps[0])
        elif curves:
            told = "; ".join(_idle_words(worth, curve, is_first=not at) for at, curve in enumerate(curves))
            sentence = Sentence("nothing", capitalised(f"{sampled}{told}."), (name,))
            if moved := [step for curve in curves if (step := _first_to_count(curve))]:
                late.append((max(step.size for step in moved), sentence))
            else:
                flat.append(sentence)
    if idle:
        text = (
            f"{sampled}the score is the same whatever is tried for {_listed([_tried(worth, step) for step in idle])}."
        )
        flat.insert(0, Sentence("nothing", capitalised(text), tuple(step.parameter for step in idle)))
    lates = [sentence for _, sentence in sorted(late, key=lambda each: -each[0])]
    return [*lates[:1], *flat[:1], *lates[1:], *flat[1:]]


def _first_to_count(curve: Curve) -> Step | None:
    return next((step for step in curve.steps if not step.is_idle), None)


def _tried(worth: Figures, step: Step) -> str:
    curves = [curve for curve in worth.curves if curve.parameter == step.parameter]
    ends = {curve.steps[0].step > 0: curve.steps[-1].value for curve in curves}
    low, high = (value_words(ends.get(is_up, step.present)) for is_up in (False, True))
    return f"{step.label} ({low} to {high})" if curves else f'"{step.label}"'


def _moving(step: Step, what: str) -> str:
    return f"{'raising' if step.step > 0 else 'lowering'} {what}"


def _idle_words(worth: Figures, curve: Curve, is_first: bool) -> str:
    first, last = curve.steps[0], value_words(curve.steps[-1].value)
    what = f"{first.label} from {value_words(first.present)}" if is_first else "it"
    start = f"{_moving(first, what)} {'buys' if first.step > 0 else 'changes'} nothing"
    if moved := _first_to_count(curve):
        return f"{start} until {value_words(moved.value)}, which gives {amount(worth, moved.change)}"
    if len(curve.steps) == 1:
        return f"{start} at {last}"
    return f"{start}, even at {last}" if curve.is_whole else f"{start} as far as {last}, the last that was tried"


def _unclear(worth: Figures, by_name: dict[str, list[Step]]) -> list[Sentence]:
    unclear = [
        steps[0] for steps in by_name.values() if {"unclear"} <= {step.verdict for step in steps} <= {"unclear", *IDLE}
    ]
    if not unclear:
        return []
    why = "There were too few plays" if worth.n else "The score is not known closely enough"
    text = f"{why} to tell whether a step helps or hurts for {_listed([step.label for step in unclear])}."
    return [Sentence("nothing", text, tuple(step.parameter for step in unclear))]


def _returns(worth: Figures, by_name: dict[str, list[Step]]) -> list[Sentence]:
    tellers = {"falling": _falling_words, "stairs": _stairs_words, "peak": _peak_words}
    found = [
        (curve.steps[0].size, tell(worth, curve), curve.parameter)
        for curve in worth.curves
        if curve.steps[0].verdict == "better" and (tell := tellers.get(curve.shape))
    ]
    for name, steps in by_name.items():
        if steps[0].kind in ("number", "die") and [step.verdict for step in steps] == ["worse", "worse"]:
            text = f"{steps[0].label} is best left at {value_words(steps[0].present)}: a step either way hurts."
            found.append((steps[0].size, text, name))
    found.sort(key=lambda each: -each[0])
    sampled = "By sampling, " * bool(worth.n)
    return [Sentence("returns", capitalised(sampled + text), (name,)) for _, text, name in found[:_MOST_RETURNS]]


def _falling_words(worth: Figures, curve: Curve) -> str:
    first = curve.steps[0]
    steps = [step for step, gain in zip(curve.steps, curve.gains, strict=True) if gain not in IDLE]
    gains = [after - before for before, after in pairwise([0.0, *(step.change for step in steps)])]
    told = [f"{signed(worth, gain)} at {value_words(step.value)}" for gain, step in zip(gains, steps, strict=True)]
    told[0] = f"{amount(worth, first.change)} at {value_words(first.value)}"
    if len(told) > _MOST_GAINS:
        told[_MOST_GAINS - 2 :] = [f"so on to {told[-1]}"]
    text = f"{_moving(first, first.label)} from {value_words(first.present)} gives {in_a_row(told)}"
    if len(steps) == len(curve.steps):
        return f"{text}, so its returns fall off."
    if worth.is_chance and not worth.n and min(steps[-1].score, 1 - steps[-1].score) < _AT_AN_END:
        return f"{text}, where the chance reaches {steps[-1].score:.0%}."
    return f"{text}, and then nothing as far as {value_words(curve.steps[-1].value)}."


def _stairs_words(worth: Figures, curve: Curve) -> str:
    first = curve.steps[0]
    moves = [value_words(step.value) for step, gain in zip(curve.steps, curve.gains, strict=True) if gain not in IDLE]
    span = f"from {value_words(first.present)} to {value_words(curve.steps[-1].value)}"
    verb = "was seen to move" if worth.n else "moves"
    return f"{first.label} counts in lumps: {span}, the score {verb} only at {in_a_row(moves)}."


def _peak_words(worth: Figures, curve: Curve) -> str:
    at = curve.gains.index("worse")
    top, after = curve.steps[at - 1], curve.steps[at]
    text = f"{_moving(top, top.label)} helps as far as {value_words(top.value)} ({amount(worth, top.change)}), "
    return (
        f"{text}but {value_words(after.value)} is worse than {value_words(top.value)} ({signed(worth, after.change)})."
    )


def _others(worth: Figures) -> list[Sentence]:
    groups = defaultdict[str, list[Step]](list)
    for step in steps_aside(worth):
        groups["" if step.kind == "record" else step.label].append(step)
    found = []
    for name, steps in groups.items():
        told = [f"{value_words(step.value) if name else step.label} {change_words(worth, step)}" for step in steps]
        start = f"Further settings of {name} give" if name else "Leaving one out altogether gives"
        found.append(Sentence("other", f"{start}: {', '.join(told)}.", tuple({step.parameter: 0 for step in steps})))
    for step in worth.steps:
        if step.measure:
            text = (
                f"{move_words(step)} changes what the score measures{', so it is not ranked' * (not step.is_ranked)}."
            )
            found.append(Sentence("other", f"{capitalised(text)} {step.measure}.", (step.parameter,)))
    return found


def skipped_words(worth: Figures) -> list[str]:
    """Why some steps have no figure."""
    lines, groups = [], defaultdict[str, list[str]](list)
    for each in worth.skipped:
        if each.cause == "kind":
            groups["No number, die or setting to step"].append(f"{each.label} ({each.value or 'empty'})")
        elif each.cause == "range":
            groups["Out of range"].append(
                f"{each.label} {'above' if each.step > 0 else 'below'} {value_words(each.value)}"
            )
        elif each.cause == "time":
            groups["The time ran out for"].append(_skipped_step(each))
        else:
            fault = "is too large" if each.cause == "large" else "fails"
            lines.append(f"With {_skipped_step(each)} the rule {fault}: {each.reason.rstrip('.')}.")
    return lines + [f"{why}: {_listed(names)}." for why, names in groups.items()]


def _skipped_step(skipped: Skipped) -> str:
    if isinstance(skipped.value, bool):
        return f'"{skipped.label}" {"on" if skipped.value else "off"}'
    return f"{skipped.label} at {value_words(skipped.value)}"


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return in_a_row([*names[:_MOST_NAMED], f"{more} more"] if more > 1 else names)
