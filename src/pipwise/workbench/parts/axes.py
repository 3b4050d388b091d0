"""The lines on which a user says what is to be varied, and the values that are offered for each thing."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from nicegui import ui

from pipwise.language.values import Precise
from pipwise.workbench.jobs.controls import About, Control
from pipwise.workbench.jobs.orders import POLICY_AXES
from pipwise.workbench.jobs.sweeps import DICE
from pipwise.workbench.parts.basics import box, field, menu

_REACH, _STEPS = 4, 12


class Offer(NamedTuple):
    """Something that can be varied."""

    words: str
    values: str
    rank: int
    """The lowest makes the best first picture."""


def offers(about: About, goal: str, chosen: Iterable[str] = (), sides: int = 2) -> dict[str, Offer]:
    """The parameters, the policies and their arguments, and any variable that the goal has in braces.

    The arguments of the `chosen` policies make a good first picture.
    """
    found = {control.name: _offer(control) for control in about.controls}
    if found.get(about.counted_by, Offer("", "", 5)).rank < 5:  # Each further side makes a rule far larger.
        found[about.counted_by] = found[about.counted_by]._replace(values=f"2..{max(sides, 3)}", rank=4)
    in_use = {control.name for control in about.arguments_for(*chosen)}
    for control in about.arguments_for(*about.arguments):
        owners = ", ".join(name for name, own in about.arguments.items() if any(e.name == control.name for e in own))
        words, values, _ = _offer(control)
        found[control.name] = Offer(f"{words} (of the policy {owners})", values, -1 if control.name in in_use else 5)
    if about.policies:
        ways, rank = _listed(["best", *about.policies]), 3 if about.policies.keys() - {"first", "random"} else 4
        found |= {POLICY_AXES[side]: Offer(f"how side {side} plays", ways, rank) for side in range(sides)}
    in_goal = [name for name in re.findall(r"\{([A-Za-z_]\w*)\}", goal) if name not in found]
    return found | {name: Offer(f"{name} (in the goal)", "1..8", 0) for name in in_goal}


def first_axes(offered: Mapping[str, Offer], most: int) -> list[tuple[str, str]]:
    """What to begin with. A number goes well with its twin, as health does with foe_health."""
    names = sorted((name for name in offered if name not in POLICY_AXES[1:]), key=lambda name: offered[name].rank)
    if names:
        names[1:] = sorted(names[1:], key=lambda name: (offered[name].rank, not name.endswith(f"_{names[0]}")))
    good = [name for name in names if offered[name].rank < 4] or names[:1]
    return [(name, offered[name].values) for name in good[:most]]


def _offer(control: Control) -> Offer:
    words = control.name.replace("_", " ") + " (ruling)" * (control.mark == "ruling")
    if control.slider:
        return Offer(words, _near_default(control.slider, control.default), 2 * (control.mark == "ruling"))
    if control.kind == "number" and control.default is None:
        return Offer(words, "1..8", 0)
    if control.kind == "switch":
        return Offer(words, "no, yes", 2)
    if control.choices:
        return Offer(words, _listed(control.choices), 1 + (control.mark == "ruling"))
    if control.is_dice and re.fullmatch(r"\d*d\d+", control.default or ""):
        return Offer(words, _listed((control.default or "").partition("d")[0] + die for die in DICE), 2)
    return Offer(words, control.default or "[]" * control.is_list, 5)


def _listed(given: Iterable[str]) -> str:
    values = list(given)
    if values[0].isdecimal() and values == [str(int(values[0]) + step) for step in range(max(len(values), 3))]:
        return f"{values[0]}..{values[-1]}"
    return ", ".join(json.dumps(value, ensure_ascii=False) if re.search("[,;]", value) else value for value in values)


def _spanned(*values: str) -> str:
    """Whole numbers come with those between them, unless there are many."""
    if all(re.fullmatch(r"-?\d+", value) for value in values):
        low, *_, high = sorted(map(int, values))
        return f"{low}..{high}" if high - low <= _STEPS else f"{low}, {high}"
    return _listed(values)


def _near_default(slider: tuple[float, float, float], default: str | None) -> str:
    """Up to a dozen values that are within the slider's ends, with the default among them."""
    low, high, fine = (Fraction(f"{each:.12g}") for each in slider)
    try:
        now = min(max(Fraction(default or low), low), high)
    except ValueError:
        now = low
    if fine == 1:  # Work often grows fast with a count, so these stay near the default.
        reach = _REACH if abs(now) < 4 * _REACH else abs(now) // 2
        low, high = max(low, now - reach), min(high, max(now + reach, low + 2 * _REACH - 2))
    step = next(fine * times for times in (1, 2, 5, 10, 20, 50, 100, 200) if (high - low) / (fine * times) <= _STEPS)
    below, above = (now - low) // step, (high - now) // step
    return f"{Precise(now - below * step)}..{Precise(now + above * step)}" + f":{Precise(step)}" * (step != 1)


class AxisLines:
    """A menu and a box of values for each axis. A further line appears once those above it are used."""

    def __init__(
        self,
        offered: Mapping[str, Offer],
        axes: Iterable[tuple[str, str]],
        most: int,
        on_change: Callable[[], None],
        on_enter: Callable[[], None],
    ) -> None:
        self._offered, self._on_change = offered, on_change
        self._lines: list[tuple[ui.element, ui.select, ui.input]] = []
        chosen = [*axes, *[("", "")] * most][:most]
        for place, (name, values) in enumerate(chosen):
            label = ("Vary", "And vary", "Also vary")[place]
            with box("axis", role="group", aria_label=f"Axis {place + 1}") as line:
                picked = menu(label, self._options(), name, partial(self._pick, place))
                typed = field("Values", values).on_value_change(on_change).on("keydown.enter", lambda: on_enter())
            self._lines.append((line, picked, typed))
        self._arrange()

    @property
    def axes(self) -> tuple[tuple[str, str], ...]:
        return tuple((picked.value, (typed.value or "").strip()) for _, picked, typed in self._lines if picked.value)

    def offer(self, offered: Mapping[str, Offer]) -> None:
        """Follow a change of the goal."""
        if offered != self._offered:
            gone, self._offered = self._offered.keys() - offered.keys(), offered
            for _, picked, _ in self._lines:
                kept = {picked.value: picked.value} if picked.value not in gone else {}
                picked.set_options(kept | self._options(), value=picked.value if kept else "")

    def has_room_for(self, name: str) -> bool:
        return name in self._offered and any(picked.value in (name, "") for _, picked, _ in self._lines)

    def add(self, name: str, values: Iterable[str]) -> None:
        """Vary it over these values, on the line that has it or else on a free one."""
        if self.has_room_for(name):
            _, picked, typed = min(self._lines, key=lambda line: (line[1].value != name, bool(line[1].value)))
            picked.value = name
            typed.value = _spanned(*values)

    def _options(self) -> dict[str, str]:
        return {"": "nothing", **{name: offer.words for name, offer in self._offered.items()}}

    def _pick(self, place: int, name: str) -> None:
        for other, (_, picked, typed) in enumerate(self._lines):
            if other == place:
                typed.value = self._offered[name].values if name in self._offered else ""
            elif name and picked.value == name:
                picked.value = ""
        self._arrange()
        self._on_change()

    def _arrange(self) -> None:
        last = max((place for place, (_, picked, _) in enumerate(self._lines) if picked.value), default=-1)
        for place, (line, picked, typed) in enumerate(self._lines):
            line.visible = place <= last + 1 and place < max(len(self._offered), last + 1)
            typed.visible = bool(picked.value)
