"""A play in progress on the page: its story, its question, and who takes part."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from nicegui import ui
from nicegui.events import GenericEventArguments

from pipwise.api.good_play import GOOD
from pipwise.errors import PipwiseError
from pipwise.language.seats import MOST_SIDES, OPPOSED
from pipwise.plays.sides import side_name, side_title
from pipwise.workbench.jobs.faces import Line
from pipwise.workbench.jobs.scenes import Ask, Scene, Seats
from pipwise.workbench.parts.basics import box
from pipwise.workbench.parts.pane import Pane
from pipwise.workbench.parts.ways import WayMenu, policy_ways

_PERSON, _COACHED, _SOLVER = "a person", "a person, advised by good play", "the solver"
_LONGEST_SEED = 18


def is_waiting(pane: Pane) -> bool:
    """Whether a job is under way that has shown nothing yet."""
    return pane.root.props["aria-busy"] == "true" and "stale" in pane.root.classes


def read_seed(text: str) -> int:
    if not ((digits := text.strip().removeprefix("-")).isdecimal() and len(digits) <= _LONGEST_SEED):
        raise PipwiseError(f"a seed is a whole number of up to {_LONGEST_SEED} digits, not {text.strip() or 'nothing'}")
    return int(text)


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {name: _plain(item) for name, item in value._asdict().items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


def _titles(names: Sequence[str]) -> list[str]:
    return [side_title(side, names) for side in range(MOST_SIDES)]


class StoryBox(ui.element, component="story.js"):
    """With `follows`, it has a greatest height, and keeps its last line in view."""

    def __init__(
        self, label: str, lines: Sequence[Line] = (), names: Sequence[str] = (), *, follows: bool = False
    ) -> None:
        super().__init__()
        self.props.update(label=label, follows=follows)
        self.show(lines, names)

    def show(self, lines: Sequence[Line], names: Sequence[str] = ()) -> None:
        self.props["titles"] = json.dumps(_titles(names))
        self.props["lines"] = json.dumps(_plain(lines))


class _PromptBox(ui.element, component="prompt.js"):
    def show(self, ask: Ask | None, ending: Sequence[str], names: Sequence[str] = (), leads: bool = False) -> None:
        sent = ask and {name: value for name, value in _plain(ask).items() if name != "spot"}
        sides = {"names": [side_name(side, names) for side in range(MOST_SIDES)], "titles": _titles(names)}
        self.props["scene"] = json.dumps({"ask": sent, "ending": ending, "leads": leads, **sides})


class Stage:
    """`on_answer` hears only of answers to the question that is shown, and of none while `pane` works on the last."""

    def __init__(self, pane: Pane, on_answer: Callable[[Ask, str], None]) -> None:
        self._pane, self._on_answer = pane, on_answer
        self._ask: Ask | None = None
        with box("stage"):
            self._story = StoryBox("The story so far", follows=True)
            self._prompt = _PromptBox().on("answer", self._hear)
        self.clear()

    def clear(self) -> None:
        self._ask = None
        self._story.show([])
        self._prompt.show(None, [])

    def show(self, scene: Scene, *, leads: bool = False) -> None:
        """With `leads`, the question takes the focus, as it does after every answer."""
        self._ask = scene.ask
        self._story.show(scene.story, scene.names)
        self._prompt.show(scene.ask, scene.ending, scene.names, leads)

    def _hear(self, event: GenericEventArguments) -> None:
        key, text = event.args
        if self._ask and key == self._ask.key and not is_waiting(self._pane):
            self._on_answer(self._ask, str(text))


class SeatsBar:
    """Who plays each side, whose dice are used, and whether advice is shown. The address holds all three."""

    def __init__(
        self,
        query: Mapping[str, str],
        on_change: Callable[[], None],
        policies: Sequence[str] = (),
        chosen: Sequence[str] = (),
    ) -> None:
        """`chosen` names the policy of each side that has one. It has two sides until `show` says otherwise."""
        people, coaches = query.get("people", "0"), bool(policies) and GOOD not in policies
        ways = {each: each for each in (_PERSON, *[_COACHED] * coaches, _SOLVER)}
        ways |= policy_ways(policies, "policy ") if policies else {}

        def way(side: int, policy: str) -> str:
            if str(side) not in people:
                return policy or _SOLVER
            return _COACHED if coaches and policy == GOOD else policy or _PERSON

        with box("line seats"):
            sides = enumerate([*chosen, *[""] * MOST_SIDES][:MOST_SIDES])
            self._menus = [WayMenu(f"Side {side}", ways, way(side, own), on_change) for side, own in sides]
            with box("line"):
                self._real = ui.switch("Real dice", value="real" in query, on_change=lambda: on_change())
                self._advise = ui.switch("Advice", value="advice" in query, on_change=lambda: on_change())
        self.show(OPPOSED)

    def show(self, sides: int, names: Sequence[str] = ()) -> None:
        """A menu for each of so many sides. The others keep their settings, out of sight."""
        for side, each in enumerate(self._menus):
            is_doubtful = side == 1 and not sides and not any(names[1:])
            each.menu.props["label"] = side_title(side, names) + ", if any" * is_doubtful
            each.root.visible = side < (sides or 2)

    @property
    def seats(self) -> Seats:
        people = frozenset(side for side, each in enumerate(self._menus) if each.way in (_PERSON, _COACHED))
        return Seats(people, bool(self._real.value), bool(self._advise.value))

    @property
    def policies(self) -> list[str]:
        """Those of the sides in sight."""
        ways = [each.way for each in self._menus if each.root.visible]
        return [{_PERSON: "", _SOLVER: "", _COACHED: GOOD}.get(way, way) for way in ways]

    def query(self) -> dict[str, str]:
        people, real, advise = self.seats
        sides = "".join(map(str, sorted(people))) or "none"
        words = {"people": sides * (sides != "0"), "real": "yes" * real, "advice": "yes" * advise}
        return {key: text for key, text in words.items() if text}
