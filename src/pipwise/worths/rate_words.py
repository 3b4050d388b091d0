"""An exchange rate as a sentence, with the figures that it rests on."""

import re

from pipwise.errors import capitalised
from pipwise.worths.results import IDLE, Figures, Rate, Step
from pipwise.worths.words import amount, signed, value_words


def rate_words(worth: Figures, rate: Rate) -> str:
    of, unit = rate.of, rate.unit
    priced = f"{move_words(of)} ({amount(worth, of.change)})"
    is_gain, sampled = of.verdict == "better", "By sampling, " * bool(worth.n)
    if rate.enough is None:
        more = "is worth more than" if is_gain else "costs more than"
        text = f"{priced} {more} any change to {unit.label} that was tried: at most, {_ends(worth, unit)}."
    elif rate.is_equal and not (rate.short and rate.short.verdict in IDLE):
        text = f"{priced} {'is worth' if is_gain else 'costs'} the same as {_quantity(unit)}."
    else:
        ends = _ends(worth, rate.short, rate.enough)
        if rate.about is None or rate.is_equal:
            text = f"it takes {_quantity(unit)} to match {priced}: {ends}."
        else:
            size = abs(rate.about)
            about = _quantity(unit, float(f"{size:.2g}") if size < 100 else round(size))
            text = f"{priced} {'is worth' if is_gain else 'costs as much as'} about {about}: {ends}."
    return capitalised(sampled + text)


def move_words(step: Step) -> str:
    """As in "+1 Defence", "changing damage to d8" and "turning off hero first"."""
    if step.kind == "number":
        return _signed(step, _size(step))
    if step.kind in ("member", "record"):
        return f"{'adding' if step.value else 'leaving out'} {step.label}"
    if isinstance(step.value, bool):
        return f'turning {"on" if step.value else "off"} "{step.label}"'
    return f"changing {step.label} to {value_words(step.value)}"


def _size(step: Step) -> str:
    size = abs(step.value - step.present)
    return value_words(size if isinstance(size, int) else float(f"{size:.12g}"))


def _quantity(step: Step, size: float | None = None) -> str:
    """As in "3 Health" and "2 less damage". What cannot be counted so takes a sign, as in "+2 to rooms"."""
    if step.kind != "number":
        return move_words(step)
    text = _size(step) if size is None else value_words(size)
    return _signed(step, text) if _takes_to(step) else f"{text} {'less ' * (step.step < 0)}{step.label}"


def _takes_to(step: Step) -> bool:
    """Whether the label is a plural, or names one item. "+1 leader" would be read as another leader."""
    return bool(re.search(r"^the |[^su]s$|\bdice$|\d$", step.label))


def _signed(step: Step, size: str) -> str:
    return f"{'+' if step.step > 0 else '-'}{size} {'to ' * _takes_to(step)}{step.label}"


def _ends(worth: Figures, *steps: Step | None) -> str:
    """As in "Health at 12 gives nothing, and at 13 gives +4.10"."""
    given = [step for step in steps if step]
    told = [
        f"at {value_words(step.value)} gives {'nothing' if step.verdict in IDLE else signed(worth, step.change)}"
        for step in given
    ]
    return f"{given[0].label} {', and '.join(told)}"
