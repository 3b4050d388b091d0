"""What a line of a card may tell the player to do. Among options that tie, an action takes the first."""

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from pipwise.dice.die import lowest_first
from pipwise.graph import REVEAL
from pipwise.language.outcomes import fields_of
from pipwise.render.bars import words
from pipwise.strategy.census import Column, Floats, Ints, Menu, Situations, combined, is_number
from pipwise.strategy.effects import Effects, fits_floats
from pipwise.strategy.scenes import Scene, is_tangled, itself
from pipwise.strategy.study import Study
from pipwise.strategy.variables import EARLIER
from pipwise.strategy.wording.phrases import option_field, option_named, option_with_items, said, variable
from pipwise.strategy.words import Caveat

NOT_OFFERED, MIXED = -1, -2

_LIKELIEST = 3000
_MOST_NAMED = 24
_FEW = 3
"""So few options are plainer by name, with what they lead to as a condition."""
_MOST_MIXES = 12
_MOST_MIXED = 10
_MOST_COMBINATIONS = 50_000
_HANDFULS = (tuple, list, set, frozenset)
_MOST_HANDFULS, _MOST_FACES, _MOST_PAIRED = 200_000, 20, 8


@dataclass(eq=False)
class Action:
    text: str
    picks: Ints
    """For each situation, the position of the option, or NOT_OFFERED, or MIXED."""
    effort: float = 1
    """How hard it is to follow, beside 1 for an option by name."""
    mixes: list[dict[int, Fraction]] | None = None
    """For each menu, the chance of each position."""
    shares: dict[str, int] | None = None
    """The percentage of each option that a mix names."""
    caveats: tuple[Caveat, ...] = ()
    pick: Callable[[Scene], int] | None = None
    """Its pick while the rule is played. A mix has none, nor has an action that needs the solved rule."""
    parts: tuple[tuple["Action", int], ...] = ()
    """For a mix of other actions, each with how many times it is taken."""

    def pick_in(self, scene: Scene) -> int:
        assert self.pick
        try:
            return self.pick(scene)
        except (LookupError, TypeError, AttributeError):  # what it goes by has no value here
            return NOT_OFFERED

    @property
    def is_always_offered(self) -> bool:
        return NOT_OFFERED not in self.picks


class Played(NamedTuple):
    """How a situation is played, and how often it arises."""

    mix: dict[str, float]
    visits: float
    is_secret: bool


def actions(
    study: Study, situations: Situations, effects: Effects | None, visits: Floats, more: Iterable[Action] = ()
) -> list[Action]:
    """Those for a choice of a solved rule."""
    rows = np.argsort(-visits, kind="stable")[:_LIKELIEST].tolist()
    played = [
        Played(
            situations.menu(row).in_words(study.mix(node, situations.side)),
            visits[row],
            study.must_mix(node, situations.side) if study.seated else study.graph.kind(node) == REVEAL,
        )
        for row in rows
        if study.solution.values[node := int(situations.nodes[row])] is not None
    ]
    are_many = len({label for menu in situations.menus for label in menu.labels}) > _FEW
    return actions_for(situations, played, _by_effect(effects) if effects and are_many else more)


def actions_for(
    situations: Situations, played: list[Played], more: Iterable[Action], are_named: bool = True
) -> list[Action]:
    """The different ways to pick, the plainest first. Without `are_named`, none names an option."""
    popular: Counter[str] = Counter(dict.fromkeys(situations.menus[0].labels[:_MOST_NAMED], 0))
    for mix, visits, _ in played:
        popular.update({label: chance * visits for label, chance in mix.items()})
    named = popular.most_common(_MOST_NAMED * are_named)
    found = [_by_menu(situations, option_named(label), 1, partial(_named, label)) for label, _ in named]
    found.append(_by_menu(situations, "the first option", 2.5, lambda menu: 0))
    found.append(_by_menu(situations, "the last option", 2.5, lambda menu: len(menu.options) - 1))
    found += _by_measure(situations)
    found += _by_faces(situations)
    found += _by_variable(situations)
    found += _by_seat(situations)
    found += more
    different: dict[bytes, Action] = {}
    for action in sorted(found, key=lambda action: action.effort):
        different.setdefault(action.picks.astype(np.int32).tobytes(), action)
    mixes = [_rounded(mix) for mix, _, is_secret in played if len(mix) > 1 and is_secret]
    mixed = [_mixed(situations, dict(mix)) for mix in list(dict.fromkeys(mixes))[:_MOST_MIXES] if len(mix) > 1]
    evenly = [dict.fromkeys(range(len(menu.options)), Fraction(1, len(menu.options))) for menu in situations.menus]
    at_random = Action("any option, at random", np.full(len(situations.nodes), MIXED, np.int8), 1.5, evenly)
    return [*different.values(), *mixed, at_random]


def _named(label: str, menu: Menu) -> int:
    return menu.labels.index(label) if label in menu.labels else NOT_OFFERED


def _by_menu(situations: Situations, text: str, effort: float, pick: Callable[[Menu], int], *caveats: Caveat) -> Action:
    picks = np.array([pick(menu) for menu in situations.menus], np.int32)
    effort += NOT_OFFERED in picks
    return Action(text, picks[situations.menu_codes], effort, caveats=caveats, pick=lambda scene: pick(scene.menu))


def _extreme(best: Callable[..., Any], measure: Callable[[Any], Any], menu: Menu) -> int:
    """The first option with the best measure, among those whose measure is a number."""
    sizes = {at: size for at, option in enumerate(menu.options) if is_number(size := measure(option))}
    return int(best(sizes, key=sizes.__getitem__, default=NOT_OFFERED))


def _of_items(measure: Callable[[Any], Any], option: Any) -> Any:
    return measure(option) if type(option) in _HANDFULS else None


def _total(items: Any) -> Any:
    return sum(items) if all(map(is_number, items)) else None


def _matching(items: Any) -> int | None:
    return len(items) if not is_tangled(items) and len(set(map(words, items))) <= 1 else None


def _field(name: str, option: Any) -> Any:
    return (fields_of(option) or {}).get(name)


def _field_items(name: str, option: Any) -> Any:
    return _of_items(len, _field(name, option))


def _by_measure(situations: Situations) -> Iterator[Action]:
    some = [option for menu in situations.menus[:100] for option in menu.options[:100]]
    measures: list[tuple[str, str, Callable[[Any], Any]]] = [
        ("the highest number", "the lowest number", itself),
        ("the option with the most items", "the option with the fewest items", partial(_of_items, len)),
        ("the option with the highest total", "the option with the lowest total", partial(_of_items, _total)),
        ("the largest set of matching items", "", partial(_of_items, _matching)),
    ]
    for name in dict.fromkeys(name for option in some for name in fields_of(option) or ()):
        field = option_field(name)
        highest, lowest = (said("the option with the {} {}", word, field) for word in ("highest", "lowest"))
        most, least = (option_with_items(word, field) for word in ("most", "fewest"))
        measures += [(highest, lowest, partial(_field, name)), (most, least, partial(_field_items, name))]
    for high, low, measure in measures:
        if any(is_number(measure(option)) for option in some):
            ties = [Caveat.TIES] * (measure is not itself)
            for text, best in ((high, max), (low, min)):
                if text:
                    yield _by_menu(situations, text, 1.2, partial(_extreme, best, measure), *ties)


def _by_faces(situations: Situations) -> Iterator[Action]:
    """Where the options are handfuls of dice: the largest that holds only certain faces."""
    options = [option for menu in situations.menus for option in menu.options]
    handfuls = [option for option in options if type(option) in _HANDFULS]
    if (
        len(options) > _MOST_HANDFULS
        or len({len(option) for option in handfuls}) < 2
        or is_tangled(handfuls[:_LIKELIEST])
    ):
        return
    faces = {words(face): face for option in handfuls for face in option}
    if len(faces) > _MOST_FACES:
        return
    names = [words(face) for face in lowest_first(faces.values())]
    groups = {name: (1.2, [name]) for name in names}
    if all(map(is_number, faces.values())):
        groups |= {f"{name} or more": (1.3, names[at:]) for at, name in enumerate(names[1:-1], 1)}
        groups |= {f"{name} or less": (1.3, names[: at + 1]) for at, name in enumerate(names[1:-1], 1)}
    if len(names) <= _MOST_PAIRED:
        groups |= {f"{first} and {second}": (1.6, [first, second]) for first, second in combinations(names, 2)}
    bits = {name: 1 << at for at, name in enumerate(names)}
    shown = np.array([sum({bits[words(f)] for f in each}) if type(each) in _HANDFULS else -1 for each in options])
    sizes = np.array([len(each) if type(each) in _HANDFULS else 0 for each in options])
    counts = np.array([len(menu.options) for menu in situations.menus])
    firsts = np.cumsum(counts) - counts
    for text, (effort, group) in groups.items():
        fitting = np.where(shown & ~sum(bits[name] for name in group), -1, sizes)
        picks = np.where(np.maximum.reduceat(fitting, firsts) < 0, NOT_OFFERED, _first_highest(fitting, firsts, counts))
        told, pick = f"only {text}, as many as you can", partial(_largest_of, _among(text, group, faces))
        yield Action(told, picks[situations.menu_codes], effort + (NOT_OFFERED in picks), pick=pick)


def _among(text: str, group: list[str], faces: dict[str, Any]) -> Callable[[Any], bool]:
    """Whether a face is one that `text` means, even if no situation has shown it."""
    if text not in faces and text.endswith(" or more"):
        return lambda face: is_number(face) and face >= faces[group[0]]
    if text not in faces and text.endswith(" or less"):
        return lambda face: is_number(face) and face <= faces[group[-1]]
    return lambda face: words(face) in group


def _largest_of(is_meant: Callable[[Any], bool], scene: Scene) -> int:
    fitting = partial(_of_items, lambda items: len(items) if all(map(is_meant, items)) else None)
    return _extreme(max, fitting, Menu(scene.options, ()))


def _first_highest(sizes: Any, firsts: Ints, counts: Ints) -> Ints:
    """In each run of `counts` sizes, which starts at `firsts`, the place of the first that is highest."""
    highest = np.repeat(np.maximum.reduceat(sizes, firsts), counts)
    places = np.where(sizes == highest, np.arange(len(sizes)), len(sizes))
    picks: Ints = np.minimum.reduceat(places, firsts) - firsts
    return picks


def _nearest(value: Any, option: Any) -> Any:
    return abs(option - value) if is_number(option) else None


def _beyond(compare: Callable[[Any, Any], bool], value: Any, option: Any) -> Any:
    return option if is_number(option) and compare(option, value) else None


def _by_variable(situations: Situations) -> Iterator[Action]:
    """Numbers that are picked by comparing them with a variable."""
    if not any(is_number(option) for menu in situations.menus for option in menu.options):
        return
    ways: dict[str, Callable[..., Any]] = {
        "the number nearest to": _nearest,
        "the lowest number above": partial(_beyond, operator.gt),
    }
    for name, column in situations.told_apart().items():
        if not column.numeric or EARLIER in name:
            continue
        codes = combined([situations.menu_codes, column.codes], len(column.codes))
        firsts = np.unique(codes, return_index=True)[1].tolist()
        for text, measure in ways.items() if len(firsts) <= _MOST_COMBINATIONS else ():
            picks = [_extreme(min, partial(measure, _at(column, row)), situations.menu(row)) for row in firsts]
            ties = (Caveat.TIES,) * (measure is _nearest)
            pick = partial(_beside, measure, name)
            yield Action(
                said("{} {}", text, variable(name)), np.array(picks, np.int32)[codes], 1.6, caveats=ties, pick=pick
            )


def _beside(measure: Callable[..., Any], name: str, scene: Scene) -> int:
    return _extreme(min, partial(measure, scene.value(name)), Menu(scene.options, ()))


def _at(column: Column, row: int) -> Any:
    return column.values[column.codes[row]]


def _by_seat(situations: Situations) -> Iterator[Action]:
    """Where the options that are numbers could each name a side: the one that leads or trails in something."""
    sides, menus, numbers = range(situations.seats), situations.menus, situations.numbers_by_seat()
    if not numbers or any(is_number(option) and option not in sides for menu in menus for option in menu.options):
        return
    places = np.array([[_named(str(side), menu) for side in sides] for menu in menus])[situations.menu_codes]
    offered = places != NOT_OFFERED
    for name, entries in numbers.items():
        if not offered.any() or not all(map(fits_floats, entries)):
            continue
        amounts = np.column_stack([np.array(each.values, float)[each.codes] for each in entries])
        for word, sign in (("highest", 1), ("lowest", -1)):
            sizes = np.where(offered, sign * amounts, -np.inf)
            picks = np.where(sizes == sizes.max(axis=1, keepdims=True), places, places.max()).min(axis=1)
            effort = 1.1 + (NOT_OFFERED in picks)
            text = said("the side on offer with the {} {}", word, variable(name))
            yield Action(text, picks, effort, caveats=(Caveat.TIES,))


def _by_effect(effects: Effects) -> Iterator[Action]:
    first_highest = partial(_first_highest, firsts=effects.firsts, counts=effects.sizes)
    action, caveats = partial(Action, effort=3), (Caveat.TIES, Caveat.AT_ONCE)
    for word, sign in (("most", 1), ("least", -1)):
        picks = first_highest(sign * effects.scores.codes)
        yield action(f"the option that scores {word} at once", picks, caveats=(*caveats, Caveat.ENDING))
    for name, after in {} if effects.ends.any() else effects.after.items():
        for word, sign in (("highest", 1), ("lowest", -1)):
            text = said("the option that at once leaves {} {}", variable(name), word)
            yield action(text, first_highest(sign * after), caveats=caveats)


def _rounded(mix: dict[str, float]) -> tuple[tuple[str, int], ...]:
    """The likeliest options of a mix, in whole percentages that add up to 100."""
    kept = sorted(mix, key=lambda label: -round(mix[label], 9))[:_MOST_MIXED]
    shares = {label: 100 * mix[label] / sum(mix[each] for each in kept) for label in kept}
    whole = {label: int(share) for label, share in shares.items()}
    for label in sorted(kept, key=lambda label: whole[label] - shares[label])[: 100 - sum(whole.values())]:
        whole[label] += 1
    return tuple((label, share) for label, share in whole.items() if share)


def _mixed(situations: Situations, shares: dict[str, int]) -> Action:
    mixes = [
        {menu.labels.index(label): Fraction(share, 100) for label, share in shares.items()}
        if shares.keys() <= set(menu.labels)
        else {}
        for menu in situations.menus
    ]
    picks = np.array([MIXED if mix else NOT_OFFERED for mix in mixes], np.int8)[situations.menu_codes]
    text = said("at random, " + "; ".join(f"{{}} ({share}%)" for share in shares.values()), *map(option_named, shares))
    return Action(text, picks, 1 + len(shares) / 4, mixes, shares)
