"""What a designer should take from a `Worth`: exchange rates, steps that buy nothing, and returns that fall off."""

from collections import defaultdict
from itertools import chain, pairwise, zip_longest
from typing import Literal, NamedTuple

from pipwise.errors import in_a_row
from pipwise.render.figures import number
from pipwise.worths.results import Curve, Figures, Rate, Step
from pipwise.worths.rows import steps_aside
from pipwise.worths.words import amount, change_words, signed, value_words

Topic = Literal["rate", "nothing", "returns", "other"]

MOST_RATES = 6
_MOST_NAMED, _MOST_GAINS = 8, 5


class Sentence(NamedTuple):
    topic: Topic
    text: str
    parameters: tuple[str, ...]


def worth_sentences(worth: Figures) -> list[Sentence]:
    """The most telling first: the best of each topic, then the next best of each, and so on."""
    rates = [
        Sentence("rate", rate_words(worth, rate), (rate.of.parameter, rate.unit.parameter)) for rate in worth.rates
    ]
    turns = zip_longest(rates[:MOST_RATES], _nothings(worth), _returns(worth))
    return [*filter(None, chain.from_iterable(turns)), *_others(worth)]


def step_words(step: Step, size: float | None = None) -> str:
    """As in "1 Defence", "2 less foe Health" and "d8 for damage"."""
    if step.kind == "number":
        size = abs(step.value - step.present) if size is None else size
        return (
            f"{value_words(float(f'{size:.15g}') if size % 1 else int(size))} {'less ' * (step.step < 0)}{step.label}"
        )
    return f'{step.label} at "{value_words(step.value)}"' if step.kind == "setting" else _at(step)


def _at(step: Step) -> str:
    return f"{step.label} at {value_words(step.value)}"


def _opened(text: str) -> str:
    return text[:1].upper() + text[1:]


def rate_words(worth: Figures, rate: Rate) -> str:
    of, short, enough = rate.of, rate.short, rate.enough
    name, price = _opened(step_words(of)), amount(worth, of.change)
    is_gain = of.verdict == "better"
    verb, buys = ("is worth", "buys") if is_gain else ("costs as much as", "costs")
    if enough is None:
        assert short
        more = "is worth more than" if is_gain else "costs more than"
        return f"{name} ({price}) {more} {step_words(short)} ({signed(worth, short.change)})."
    if rate.is_equal:
        return f"{name} {'is worth the same as' if is_gain else 'costs the same as'} {step_words(enough)} ({price})."
    ends = [
        f"{_short(step)} {buys} {'nothing' if step.verdict == 'nothing' else signed(worth, step.change)}"
        for step in (short, enough)
        if step
    ]
    if rate.about is None or enough.kind != "number":
        return f"It takes {step_words(enough)} to match {step_words(of)} ({price}): {', and '.join(ends)}."
    size = abs(rate.about) * abs((enough.value - enough.present) / enough.step)
    rounded = float(f"{size:.2g}") if size < 100 else round(size)
    sampled = ", by sampling" * bool(worth.n)
    return f"{name} ({price}) {verb} about {step_words(enough, rounded)}{sampled}: {', and '.join(ends)}."


def _short(step: Step) -> str:
    if step.kind != "number":
        return value_words(step.value)
    return step_words(step).removesuffix(f" {step.label}") + " more" * (step.step > 0)


def _is_idle(step: Step) -> bool:
    """Whether it changes nothing for any side."""
    return step.verdict == "nothing" and not any(step.changes or ())


def _nothings(worth: Figures) -> list[Sentence]:
    by_name = defaultdict[str, list[Step]](list)
    for step in worth.steps:
        if step.measure is None:
            by_name[step.parameter].append(step)
    late, flat, idle = list[Sentence](), list[Sentence](), list[Step]()
    for name, steps in by_name.items():
        curves = [curve for curve in worth.curves if curve.parameter == name and _is_idle(curve.steps[0])]
        told = [_idle_words(worth, curve) for curve in curves]
        if all(map(_is_idle, steps)) and all(curve.shape == "flat" for curve in curves):
            idle.append(steps[0])
        elif curves:
            first = curves[0].steps[0]
            text = f"{_opened(first.label)} is {value_words(first.present)} now. {' '.join(told)}"
            (late if any(curve.shape == "late" for curve in curves) else flat).append(
                Sentence("nothing", text, (name,))
            )
    if idle:
        names = _listed([_tried(worth, step) for step in idle])
        text = f"The score is the same whatever is tried for {names}."
        flat.insert(0, Sentence("nothing", text, tuple(step.parameter for step in idle)))
    return [*late[:1], *flat[:1], *late[1:], *flat[1:], *_unclear(worth, by_name)]


def _tried(worth: Figures, step: Step) -> str:
    curves = [curve for curve in worth.curves if curve.parameter == step.parameter]
    ends = {curve.steps[0].step > 0: curve.steps[-1].value for curve in curves}
    low, high = (value_words(ends.get(is_up, step.present)) for is_up in (False, True))
    return step.label + f" ({low} to {high})" * bool(curves)


def _idle_words(worth: Figures, curve: Curve) -> str:
    first, last = curve.steps[0], curve.steps[-1]
    way = "Raising it buys" if first.step > 0 else "Lowering it changes"
    if moved := next((step for step in curve.steps if step.verdict != "nothing"), None):
        return f"{way} nothing until {value_words(moved.value)}, which gives {amount(worth, moved.change)}."
    end = "even at" if curve.is_whole else "as far as was tried, to"
    return (
        f"{way} nothing, {end} {value_words(last.value)}."
        if curve.steps[1:]
        else f"{way} nothing at {value_words(last.value)}."
    )


def _unclear(worth: Figures, by_name: dict[str, list[Step]]) -> list[Sentence]:
    unclear = [steps[0] for steps in by_name.values() if all(step.verdict == "unclear" for step in steps)]
    if not unclear:
        return []
    why = f"{worth.n:,} plays are too few" if worth.n else "The score is not known closely enough"
    text = f"{why} to tell whether a step helps or hurts for {_listed([step.label for step in unclear])}."
    return [Sentence("nothing", text, tuple(step.parameter for step in unclear))]


def _returns(worth: Figures) -> list[Sentence]:
    found = []
    for curve in sorted(worth.curves, key=lambda curve: -abs(curve.steps[0].change)):
        first = curve.steps[0]
        if first.verdict != "better":
            continue
        if curve.shape == "falling":
            gains = [after - before for before, after in pairwise([0.0, *(step.change for step in curve.steps)])]
            count = curve.gains.index("nothing") if "nothing" in curve.gains else len(gains)
            shown = list(zip(gains, curve.steps, strict=True))[: min(count, _MOST_GAINS)]
            told = [f"{signed(worth, gain)} at {value_words(step.value)}" for gain, step in shown]
            told[0] = f"{amount(worth, gains[0])} at {value_words(first.value)}"
            told += [f"nothing from there to {value_words(curve.steps[-1].value)}"] * (count == len(shown) < len(gains))
            text = f"Returns on {first.label} fall off: step by step, it buys {in_a_row(told)}."
        elif curve.shape == "stairs":
            moves = [
                value_words(step.value)
                for step, gain in zip(curve.steps, curve.gains, strict=True)
                if gain != "nothing"
            ]
            span = f"from {value_words(first.present)} to {value_words(curve.steps[-1].value)}"
            text = f"{_opened(first.label)} counts in lumps: {span}, the score moves only at {in_a_row(moves)}."
        elif curve.shape == "peak":
            top, after = curve.steps[(at := curve.gains.index("worse")) - 1], curve.steps[at]
            text = f"{_opened(first.label)} helps as far as {value_words(top.value)} ({amount(worth, top.change)}), "
            text += f"but {value_words(after.value)} is worse than that ({signed(worth, after.change)})."
        else:
            continue
        found.append(Sentence("returns", text, (curve.parameter,)))
    for name in dict.fromkeys(step.parameter for step in worth.steps if step.kind in ("number", "die")):
        both = [step for step in worth.steps if step.parameter == name and step.verdict == "worse" and not step.measure]
        if len(both) == 2:
            text = f"{_opened(both[0].label)} is at a peak at {value_words(both[0].present)}: a step either way hurts."
            found.append(Sentence("returns", text, (name,)))
    return found


def _others(worth: Figures) -> list[Sentence]:
    groups = defaultdict[str, list[Step]](list)
    for step in steps_aside(worth):
        groups["" if step.kind == "member" else step.label].append(step)
    found = []
    for name, steps in groups.items():
        told = [f"{value_words(step.value) if name else step.label} {change_words(worth, step)}" for step in steps]
        start = f"Further settings of {name} give" if name else "Leaving one out altogether gives"
        found.append(Sentence("other", f"{start}: {', '.join(told)}.", tuple({step.parameter: 0 for step in steps})))
    for step in worth.steps:
        if step.measure:
            text = f'With {_at(step)} the score measures something else, so that step is not ranked: "{step.measure}" '
            found.append(Sentence("other", f"{text}comes to {number(step.score)}.", (step.parameter,)))
    return found


def skipped_words(worth: Figures) -> list[str]:
    """Why some steps have no figure."""
    groups = defaultdict[str, list[str]](list)
    for each in worth.skipped:
        if each.cause == "range":
            groups["At the end of its range, so with one step only"].append(each.label)
        elif each.cause == "time":
            groups["The time ran out for"].append(f"{each.label} at {value_words(each.value)}")
    lines = [
        f"{_opened(each.label)} at {value_words(each.value)} {'is too large' if each.cause == 'large' else 'fails'}: "
        f"{each.reason.rstrip('.')}."
        for each in worth.skipped
        if each.cause in ("large", "failed")
    ]
    return lines + [f"{why}: {_listed(list(dict.fromkeys(names)))}." for why, names in groups.items()]


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return in_a_row([*names[:_MOST_NAMED], f"{more} more"] if more > 1 else names)
