"""The list of pinned results. The address says which they are, and the server only remembers their figures."""

from collections.abc import Callable
from functools import partial
from urllib.parse import parse_qsl, urlencode
from zlib import crc32

from pipwise.workbench.folder import Stamps
from pipwise.workbench.jobs.pins import Pin, pins_of, variant
from pipwise.workbench.parts.basics import box, button, single_clicks, text
from pipwise.workbench.parts.comparison import is_played_alike
from pipwise.workbench.parts.pane import Pane
from pipwise.workbench.topic import Topic
from pipwise.workbench.visit import MOST_PINS, Visit

_MOST_REMEMBERED = 60
_FULL = f"This was not pinned, since the chart holds {MOST_PINS} pins. Unpin one first."
_GONE = "Its file has changed, and the workbench no longer has the old figures."

_remembered: dict[str, Pin] = {}


def _key(topic: Topic, stamps: Stamps) -> str:
    """The topic, and which saving of its files it was."""
    saved = {"saved": f"{crc32(ascii(stamps).encode()):x}"} if stamps else {}
    return urlencode(topic.query() | saved, safe=":,/")


def _topic(key: str) -> Topic:
    return Topic.of_query({"rule": ""} | dict(parse_qsl(key, keep_blank_values=True)))


def _remember(key: str, pin: Pin) -> None:
    _remembered.pop(key, None)
    _remembered[key] = pin
    if len(_remembered) > _MOST_REMEMBERED:
        del _remembered[next(iter(_remembered))]


class PinList:
    """`on_change` is called when the pins or their figures change, and the other two with the topic of a pin."""

    def __init__(
        self,
        visit: Visit,
        on_change: Callable[[], None],
        on_show: Callable[[Topic], None],
        on_compare: Callable[[Topic], None],
    ) -> None:
        self._visit, self._on_change, self._on_show, self._on_compare = visit, on_change, on_show, on_compare
        self._failures: dict[str, str] = {}
        self._full = text(_FULL, "note").props("role=status")
        self._full.visible = False
        self._list = single_clicks(box("pins", "ul", aria_label="Pinned results"))
        self._pane = Pane(visit)
        self._solve_forgotten()

    @property
    def known(self) -> list[Pin]:
        return [_remembered[key] for key in self._visit.pins if key in _remembered]

    def add(self, pin: Pin) -> None:
        key, pins = _key(pin.topic, pin.stamps), self._visit.pins
        self._full.visible = key not in pins and len(pins) >= MOST_PINS
        if not self._full.visible:
            _remember(key, pin)
            self._visit.pins = list(dict.fromkeys([*pins, key]))
            self._visit.mark(self._visit.query)
            self.draw()

    def _remove(self, key: str) -> None:
        self._visit.pins = [each for each in self._visit.pins if each != key]
        self._full.visible = False
        self._on_change()
        self.draw()

    def _is_current(self, key: str) -> bool:
        topic = _topic(key)
        return "saved=" not in key or key == _key(topic, self._visit.folder.stamps(topic.program))

    def _is_trusted(self, key: str) -> bool:
        return _topic(key).program in (None, *self._visit.trusted)

    def _solve_forgotten(self) -> None:
        keys = [key for key in self._visit.pins if key not in _remembered]
        if keys := [key for key in keys if self._is_current(key) and self._is_trusted(key)]:
            self._pane.ask(partial(self._learn, keys), pins_of, list(map(_topic, keys)))

    def _learn(self, keys: list[str], found: list[Pin | str]) -> None:
        for key, each in zip(keys, found, strict=True):
            if isinstance(each, Pin):
                _remember(key, each)
            else:
                self._failures[key] = each
        self._on_change()
        self.draw()

    def _run(self, file: str) -> None:
        self._visit.trusted.add(file)
        self._solve_forgotten()
        self.draw()

    def draw(self) -> None:
        with self._list.clear():
            for key in self._visit.pins:
                with box("", "li") as row:
                    if pin := _remembered.get(key):
                        row.props["title"] = pin.answer
                        self._draw_known(pin)
                    else:
                        self._draw_unknown(key)
                    button("Unpin", partial(self._remove, key))

    def _draw_known(self, pin: Pin) -> None:
        text(pin.score, "", "strong")
        text(pin.label(self._visit.folder), "name", "span")
        if pin.is_current(self._visit.folder):
            button("Show", partial(self._on_show, pin.topic))
            if is_played_alike(pin.topic, self._visit.topic):
                button("Compare", partial(self._on_compare, pin.topic))

    def _draw_unknown(self, key: str) -> None:
        topic = _topic(key)
        why = self._failures.get(key, "") if self._is_current(key) else _GONE
        text(variant(topic) + f": {why}" * bool(why), "name soft", "span")
        if not why and (file := topic.program) and not self._is_trusted(key):
            button(f"Run {file}", partial(self._run, file))
