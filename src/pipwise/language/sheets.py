"""What a game declares for the table: its sheets, their actions, and the rule that advises an action."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar, Literal, ParamSpec, Protocol, TypeVar, dataclass_transform

from pipwise.errors import PipwiseError
from pipwise.language.rules import AnyRule, Rule

P = ParamSpec("P")
F = TypeVar("F", bound=Callable[..., Any])

Role = Literal["character", "foe", "shared"]
Adviser = Callable[[AnyRule, tuple[Any, ...], Mapping[str, Any]], AbstractContextManager[None]]


class Scribe(Protocol):
    """Hears what an action says about itself."""

    def name_sides(self, names: Sequence[str]) -> None: ...

    def mark_checkpoint(self, sheet: "Sheet", field: str) -> None: ...


adviser: ContextVar[Adviser | None] = ContextVar("adviser", default=None)
scribe: ContextVar[Scribe | None] = ContextVar("scribe", default=None)
_TAKEN = ("name", "game", "foe")
_PLAIN = (bool, int, float, str, tuple, list, dict, set)


@dataclass_transform(kw_only_default=True)
@dataclass(kw_only=True)
class Sheet:
    """The base of a game's sheets. Fields are declared as a rule's parameters are, and `@action` marks the actions.

    `class Enemy(Sheet, foe=True)` is the sheet of foes, and `shared=True` marks the one that the whole table shares.
    A property is shown with the fields. `__post_init__` may check the fields, and fill in those that follow.
    """

    name: str = ""
    _role: ClassVar[Role] = "character"

    def __init_subclass__(cls, *, foe: bool = False, shared: bool = False) -> None:
        if foe and shared:
            raise PipwiseError(f"{cls.__name__} cannot be both a foe's sheet and the shared one")
        cls._role = "foe" if foe else "shared" if shared else "character"
        kinds = dict(inspect.get_annotations(cls))
        for name, default in list(vars(cls).items()):
            if name not in kinds and type(default) in _PLAIN and name.islower() and not name.startswith("_"):
                kinds[name] = inspect.Parameter.empty
            if name in kinds and type(default).__hash__ is None and "ClassVar" not in str(kinds[name]):
                setattr(cls, name, field(default_factory=partial(deepcopy, default)))
        for name in set(_TAKEN) & {*kinds, *vars(cls)}:
            raise PipwiseError(f"{cls.__name__} cannot have its own {name}", "Every sheet has one. Use another word.")
        cls.__annotations__ = kinds
        dataclass(cls, kw_only=True)

    def __str__(self) -> str:
        return self.name

    def keep_up(self, sheets: Sequence["Sheet"]) -> None:
        """Called on the shared sheet, with the game's other sheets, after one is added, set or removed by hand."""

    def on_arrival(self, sheet: "Sheet") -> None:
        """Called on the shared sheet, before `keep_up`, with a sheet that has been added or put back on its feet."""

    def implied_by(self, changes: Mapping[str, Any]) -> Mapping[str, Any]:
        """Called before fields are set by hand, with their new values. Gives any other fields that should follow."""
        return {}

    def name_sides(self, first: object, second: object) -> None:
        """In an action: what to call sides 0 and 1. Each is a sheet or some words."""
        if listener := scribe.get():
            listener.name_sides((str(first), str(second)))

    def mark_checkpoint(self, field: str) -> None:
        """In a long action: what has been played so far stands, and doing the action again would go on from here.

        If it is broken off, it can be resumed for as long as this `field` of the sheet keeps its value.
        """
        if field not in vars(self):
            raise PipwiseError(f"a checkpoint goes by a field of the sheet, and there is no {field}")
        if listener := scribe.get():
            listener.mark_checkpoint(self, field)


def action(method: F) -> F:
    """Mark a method of a sheet as something to do at the table. It may roll, choose, call rules and change sheets.

    A parameter whose type is a sheet, or a list of sheets, takes names. To refuse a move, raise `PipwiseError`.
    """
    if not (inspect.isfunction(method) or isinstance(method, Rule)):
        raise PipwiseError("@action goes directly above a def in a sheet")
    vars(method)["is_action"] = True
    return method


@contextmanager
def look_ahead(rule: Rule[P, Any], /, *args: P.args, **kwargs: P.kwargs) -> Iterator[None]:
    """In an action: advise the block by `rule`, whose play must begin with the block's own rolls and choices.

    Without it, each rule that an action calls is advised by itself alone.
    """
    if not isinstance(rule, Rule):
        raise PipwiseError("look_ahead takes a rule, and then its arguments", "Write look_ahead(fight, health=8).")
    if (advise := adviser.get()) is None:
        raise PipwiseError("look_ahead is for actions that are done at the table", "Leave it out of a rule.")
    with advise(rule, args, kwargs):
        yield


def role_of(kind: type[Sheet]) -> Role:
    return kind._role
