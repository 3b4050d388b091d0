"""A rule's parameters, as its signature describes them."""

import inspect
import sys
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, MISSING, Field, dataclass, fields, is_dataclass
from enum import Enum
from types import FunctionType, SimpleNamespace, UnionType
from typing import (
    Annotated,
    Any,
    NamedTuple,
    NotRequired,
    Required,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from pipwise.errors import PipwiseError

REQUIRED: Any = inspect.Parameter.empty
"""The default of a parameter that has none."""

Dice = str | Sequence[Any] | Mapping[Any, Any]
"""The type of a parameter that takes whatever `roll` does."""


class Omitted(Enum):
    """The default of a key that a record may go without, where no value can be shown for it."""

    DEFAULT = "default"


@dataclass(frozen=True)
class Param:
    """Describes a parameter, as in `Annotated[int, Param(1, 5, help="...")]`. On a list, the range is each item's."""

    low: float | None = None
    high: float | None = None
    _: KW_ONLY
    help: str = ""
    ruling: bool = False
    """The published rules are silent here, and the default is a decision of the model's."""
    placeholder: bool = False
    """The published rules give no number here, and the default is made up."""
    least_items: int = 0
    """The shortest list allowed."""
    side: int | None = None
    """Whose it is, for rosters, where its name does not say: 0 for `--rows`, and 1 for the opponent in `--versus`."""
    among: str = ""
    """In an action: the field of the sheet that lists the names allowed, as a character's skills do."""
    in_play: bool = False
    """In a campaign: play fills it in, so forms and guided creation do not ask for it."""
    secret: bool = False
    """In a campaign: for the game master alone, so `show` and the log leave it out."""

    def __post_init__(self) -> None:
        if any(isinstance(end, str) for end in (self.low, self.high)):
            raise PipwiseError("Param takes the least and the greatest value first", 'Write Param(1, 5, help="...").')
        if self.low is not None and self.high is not None and self.low > self.high:
            raise PipwiseError(f"Param({self.low}, {self.high}) allows no value", "Give the least value first.")
        if self.side not in (None, 0, 1):
            raise PipwiseError(f"a parameter's side cannot be {self.side!r}", "Write side=1 for the opponent's, or 0.")


class Parameter(NamedTuple):
    """One parameter of a rule."""

    name: str
    default: Any
    kind: Any
    """Its annotation, or failing that the type of its default."""
    about: Param


def parameters_of(function: FunctionType) -> dict[str, Parameter]:
    """The named parameters of `function`."""
    found = {}
    for name, given in inspect.signature(function, follow_wrapped=False).parameters.items():
        if given.kind not in (given.VAR_POSITIONAL, given.VAR_KEYWORD):
            kind = _annotation(function.__globals__, given.annotation, given.default)
            found[name] = Parameter(name, given.default, kind, _about(kind) or Param())
    return found


def parameters_of_record(record: type) -> dict[str, Parameter]:
    """The fields of a dataclass, as parameters."""
    found = {}
    module = sys.modules.get(record.__module__)
    for field in fields(record):
        default = field.default if field.default_factory is MISSING else field.default_factory()
        default = REQUIRED if default is MISSING else default
        kind = _annotation(vars(module) if module else {}, field.type, default)
        found[field.name] = Parameter(field.name, default, kind, _about(kind) or Param())
    return found


def fields_of_record(record: Any) -> dict[str, Parameter] | None:
    """What a TypedDict, a named tuple or a dataclass is made from. None for any other type."""
    if is_typeddict(record):
        needed = record.__required_keys__
        defaults = {name: REQUIRED if name in needed else Omitted.DEFAULT for name in record.__annotations__}
    elif isinstance(record, type) and issubclass(record, tuple) and hasattr(record, "_fields"):
        defaults = {name: record._field_defaults.get(name, REQUIRED) for name in record._fields}  # type: ignore[attr-defined]
    elif isinstance(record, type) and is_dataclass(record):
        defaults = {field.name: _field_default(field) for field in fields(record) if field.init}
    else:
        return None
    try:
        hints = get_type_hints(record, include_extras=True)
    except NameError:
        hints = {}
    kinds = {name: _unmarked(hints.get(name, Any)) for name in defaults}
    return {name: Parameter(name, defaults[name], kind, _about(kind) or Param()) for name, kind in kinds.items()}


def _field_default(field: Field[Any]) -> Any:
    if field.default_factory is not MISSING:
        return Omitted.DEFAULT
    return REQUIRED if field.default is MISSING else field.default


def _unmarked(kind: Any) -> Any:
    return get_args(kind)[0] if get_origin(kind) in (Required, NotRequired) else kind


def _annotation(scope: dict[str, Any], written: Any, default: Any) -> Any:
    if written is inspect.Parameter.empty:
        return _kind_of(default)
    try:
        return get_type_hints(SimpleNamespace(__annotations__={"kind": written}), scope, include_extras=True)["kind"]
    except (NameError, SyntaxError, TypeError, AttributeError):  # a name that only type checkers see
        return _kind_of(default)


def _kind_of(default: Any) -> Any:
    if default is REQUIRED or default is None or callable(default):
        return Any
    if type(default) in (list, tuple, set, frozenset):
        kinds = {_kind_of(item) for item in default}
        item = kinds.pop() if len(kinds) == 1 else Any
        return tuple[item, ...] if type(default) is tuple else type(default)[item]  # type: ignore[valid-type]
    return type(default)


def options_of(kind: Any) -> list[Any]:
    """The types that an annotation allows, without their notes."""
    kind = getattr(kind, "__value__", kind)
    if get_origin(kind) is Annotated:
        return options_of(kind.__origin__)
    if get_origin(kind) in (Union, UnionType):
        return [option for part in get_args(kind) for option in options_of(part)]
    return [kind]


def _about(kind: Any) -> Param | None:
    """The outermost Param in an annotation."""
    if get_origin(kind) is Annotated:
        for note in reversed(kind.__metadata__):
            if isinstance(note, Param):
                return note
    return next(filter(None, map(_about, get_args(kind))), None)
