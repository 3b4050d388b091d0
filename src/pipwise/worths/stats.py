"""Finds everything in a question that can take a step: parameters, their items and fields, and policies' arguments."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Annotated, Any, NamedTuple, get_args, get_origin

from pipwise.api.policy_arguments import arguments_of, with_arguments
from pipwise.api.question import Question
from pipwise.errors import PipwiseError, suggest
from pipwise.language.aims import Aim
from pipwise.language.blame import blaming, is_users_class
from pipwise.language.objects import attributes_of, copy_of
from pipwise.language.params import Param, Parameter, fields_of_record, options_of
from pipwise.language.pauses import label
from pipwise.language.seats import as_side
from pipwise.language.spellings import respelt
from pipwise.language.values import bind_values, unwrap
from pipwise.reviews.values import named_values
from pipwise.rosters.sides import owners_of
from pipwise.worths.labels import Wording, item_labels, key_label, own_name, record_labels
from pipwise.worths.ladders import Ladder, ladders_of, membership
from pipwise.worths.records import Fallbacks, with_part

_DEEPEST, _FEW_NAMES = 5, 4


@dataclass(frozen=True, eq=False)
class Stat:
    """One thing that can take a step."""

    name: str
    """The parameter, or the way to a part of it, such as `heroes[0].health`."""
    label: str
    help: str
    ladder: Ladder
    root: str
    """The parameter that it is in."""
    whole: Callable[[Any], Any]
    """Gives the value of that parameter, with this part of it changed."""
    owner: str
    """Stats with the same owner are one fighter's, or one side's."""
    is_argument: bool
    """Whether it is a policy's, and no part of the rule."""
    is_ruling: bool


class _Spot(NamedTuple):
    """A value inside a parameter."""

    name: str
    label: str
    parameter: Parameter
    """Describes this value alone, with the range that it has from its list."""
    value: Any
    whole: Callable[[Any], Any]
    holder: str = ""
    """The record that it is a field of."""
    kin: tuple[Any, ...] = ()
    """The keys of the dicts beside it, which it may leave out."""


def stats_of(question: Question, vary: Sequence[str] = ()) -> list[Stat]:
    """With `vary`, only those of these names, or inside them."""
    arguments = _arguments(question)
    parameters = question.rule.parameters | arguments
    values = question.values | bind_values(arguments, None, "the policy")
    wording, owners = Wording(question.rule), owners_of(question.rule.parameters)
    stats, fallbacks = [], Fallbacks(question)
    for root, parameter in parameters.items():
        words = ("the policy's " if root in arguments else "") + wording.of(root, parameter.about.help)
        side = "foe" if root in owners and owners[root].side else ""
        for spot, ladder in _walk(_Spot(root, words, parameter, values[root], lambda new: new), wording, fallbacks, 0):
            about, flags = spot.parameter.about.help, (root in arguments, parameter.about.ruling)
            stats.append(Stat(spot.name, spot.label, about, ladder, root, spot.whole, spot.holder or side, *flags))
    counts = Counter(stat.label for stat in stats)
    stats = [replace(stat, label=f"{stat.label} ({stat.name})") if counts[stat.label] > 1 else stat for stat in stats]
    return _narrowed(stats, vary, list(parameters)) if vary else stats


def _arguments(question: Question) -> dict[str, Parameter]:
    found: dict[str, Parameter] = {}
    for policy in question.policies.values():
        found = arguments_of(question.rule, question.values, policy) | found
    return found


def _narrowed(stats: list[Stat], vary: Sequence[str], parameters: list[str]) -> list[Stat]:
    """A name may be a parameter, the way to a part, or a field that several records have."""

    def names(stat: Stat) -> list[str]:
        starts = [stat.name[:at] for at, sign in enumerate(stat.name) if sign in ".["]
        return [stat.name, *starts, stat.name.rpartition(".")[2].partition("[")[0], stat.label]

    known = list(dict.fromkeys([*parameters, *(name for stat in stats for name in names(stat))]))
    typed = [name if name in known else name.replace("-", "_") for name in vary]
    wanted = respelt(dict.fromkeys(typed), known)
    for name in wanted:
        if name not in known:
            raise PipwiseError(f"there is no parameter {name} to vary", suggest(name, parameters, "parameters"))
        if not any(name in names(stat) for stat in stats):
            raise PipwiseError(f"{name} has no steps", f"Give it a number, a die or a named setting, as in {name}=1.")
    return [stat for stat in stats if any(name in wanted for name in names(stat))]


def _walk(spot: _Spot, wording: Wording, fallbacks: Fallbacks, depth: int) -> Iterator[tuple[_Spot, Ladder]]:
    ladders = ladders_of(spot.parameter, spot.value)
    for at, ladder in enumerate(ladders):
        yield (
            spot._replace(name=f"{spot.name}[{at}]", label=f"{spot.label}, die {at + 1}") if ladders[1:] else spot,
            ladder,
        )
    if ladders or depth == _DEEPEST:
        return
    if (fields := _fields(spot)) is not None:
        parts = _in_record(spot, fields, wording, fallbacks)
    elif isinstance(spot.value, dict):
        parts = _in_mapping(spot, fallbacks)
    elif type(spot.value) in (list, tuple, set, frozenset):
        members = list(_members(spot))
        yield from members
        is_of_names = bool(members) and not any(map(_is_record, spot.value))
        parts = iter(()) if is_of_names or isinstance(spot.value, set | frozenset) else _in_list(spot)
    else:
        return
    for part in parts:
        yield from _walk(part, wording, fallbacks, depth + 1)


def _is_record(value: Any) -> bool:
    if isinstance(value, Enum | type) or callable(value):
        return False
    return isinstance(value, dict) or fields_of_record(type(value)) is not None or is_users_class(type(value))


def _fields(spot: _Spot) -> dict[str, Parameter] | None:
    """Those that a record has, or may have. None for anything else, such as a mapping of cards to their copies."""
    value = spot.value
    if not _is_record(value):
        return None
    declared = next(filter(None, map(fields_of_record, [type(value), *options_of(spot.parameter.kind)])), None)
    if isinstance(value, dict):
        if not (declared or own_name(value)) or not all(isinstance(key, str) for key in value):
            return None
        names = list(dict.fromkeys([*value, *(declared or spot.kin)]))
    else:
        names = list(declared or (name for name in attributes_of(value) if not name.startswith("_")))
    return {name: (declared or {}).get(name) or Parameter(name, None, Any, Param()) for name in names}


def _in_record(spot: _Spot, fields: Mapping[str, Parameter], wording: Wording, fallbacks: Fallbacks) -> Iterator[_Spot]:
    record = spot.value
    holder = spot.label if spot.name.endswith("]") else own_name(record) or spot.label
    for name, field in fields.items():
        words = wording.of(name, field.about.help).removeprefix("foe ")
        if isinstance(record, dict):
            value = record[name] if name in record else fallbacks.of(name)
        else:
            value = getattr(record, name)
        if value is None and isinstance(record, dict) and name not in record:
            continue
        yield _Spot(f"{spot.name}.{name}", f"{holder} {words}", field, value, _putting(spot, name), spot.name)


def _in_mapping(spot: _Spot, fallbacks: Fallbacks) -> Iterator[_Spot]:
    kinds = next((get_args(kind) for kind in options_of(spot.parameter.kind) if len(get_args(kind)) == 2), (Any, Any))
    omitted = {key: fallbacks.of(key) for key in spot.kin if key not in spot.value}
    kin = _keys_among(spot.value.values())
    for key, value in [*spot.value.items(), *(each for each in omitted.items() if each[1] is not None)]:
        words = f"{spot.label} {label(key)}" if spot.name.endswith("]") else key_label(spot.label, key)
        words = label(key) if _is_record(value) else words
        yield _Spot(
            f"{spot.name}[{label(key)}]", words, _inner(spot, kinds[1]), value, _putting(spot, key), spot.holder, kin
        )


def _in_list(spot: _Spot) -> Iterator[_Spot]:
    items = spot.value
    are_records = all(map(_is_record, items))
    labels = record_labels(items, spot.label) if are_records else item_labels(spot.parameter, spot.label, len(items))
    kin = _keys_among(items)
    for at, (item, words) in enumerate(zip(items, labels, strict=True)):
        kinds = _item_kinds(spot)
        kind = kinds[at] if len(kinds) == len(items) else kinds[0]
        yield _Spot(f"{spot.name}[{at}]", words, _inner(spot, kind), item, _putting(spot, at), spot.holder, kin)


def _keys_among(items: Iterable[Any]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(key for item in items if isinstance(item, dict) for key in item if isinstance(key, str)))


def _item_kinds(spot: _Spot) -> list[Any]:
    """One for each item of a tuple of fixed length, and otherwise one for all."""
    for kind in options_of(spot.parameter.kind):
        origin = get_origin(kind)
        if isinstance(origin, type) and isinstance(spot.value, origin) and get_args(kind):
            return [part for part in get_args(kind) if part is not Ellipsis]
    return [Any]


def _members(spot: _Spot) -> Iterator[tuple[_Spot, Ladder]]:
    """A list of names or of records goes without each in turn. One of a few names also gains each that it lacks."""
    items, kinds, make = list(spot.value), _item_kinds(spot), type(spot.value)
    named = [word for kind in options_of(kinds[0]) for word in named_values(kind)]
    if len(kinds) > 1 or any(isinstance(word, int | float | None) for word in named):
        return
    if named:
        lacking = [word for word in named if word not in items] if len(named) <= _FEW_NAMES else []
        for word in [*(word for word in named if word in items), *lacking]:
            at, step = (items.index(word), -1) if word in items else (len(items), 1)
            changed = [*items[:at], *[word] * (step > 0), *items[at + 1 :]]
            if len(changed) >= spot.parameter.about.least_items:
                member = spot._replace(name=f"{spot.name}[{label(word)}]", label=key_label(spot.label, word))
                yield member, membership("member", spot.value, make(changed), step)
    elif len(items) > max(1, spot.parameter.about.least_items) and make in (list, tuple) and all(map(own_name, items)):
        for at, words in enumerate(record_labels(items, spot.label)):
            member = spot._replace(name=f"{spot.name}[{at}]", label=words)
            yield member, membership("record", spot.value, make(items[:at] + items[at + 1 :]), -1)


def _inner(spot: _Spot, kind: Any) -> Parameter:
    """An item has the range of its list, unless it has one of its own."""
    outer = unwrap(spot.parameter.kind, spot.parameter.about)[1]
    about = replace(unwrap(kind, outer)[1], help=spot.parameter.about.help, least_items=0)
    return Parameter(spot.name, None, Annotated[kind, about], about)


def _putting(spot: _Spot, key: Any) -> Callable[[Any], Any]:
    return lambda new: spot.whole(with_part(spot.value, key, new))


def stepped(question: Question, stat: Stat, steps: int) -> Question:
    """The question with one stat so many steps away."""
    part = stat.ladder.rung(steps)
    with blaming("the rule"):
        value = copy_of(stat.whole(part))
    values, policies = question.values, question.policies
    if stat.is_argument:
        policies = {
            side: with_arguments(policy, arguments_of(question.rule, values, policy), {stat.root: value})[0]
            for side, policy in policies.items()
        }
    else:
        values = values | {stat.root: value}
    aim = Aim(question.rule, values, question.aim.goal)
    for side in policies:
        as_side(side, aim.sides)
    return replace(question, values=values, aim=aim, policies=policies, is_one_of_many=True)
