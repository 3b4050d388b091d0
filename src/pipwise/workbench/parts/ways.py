"""The menu that says how a side plays."""

from collections.abc import Callable, Iterable, Mapping

from pipwise.api.good_play import GOOD
from pipwise.language.slips import EXAMPLE
from pipwise.workbench.parts.basics import box, field, menu

_SLOPPY = "sloppy-"
_SLIPS = "How often the side picks at random. The rest of the time it plays as well as it can."


def policy_ways(names: Iterable[str], before: str = "") -> dict[str, str]:
    """Words for good play, sloppy play and each policy. A policy called `good` takes that name from good play."""
    return {GOOD: "good play", _SLOPPY: "sloppy play", **{name: before + name for name in names}}


class WayMenu:
    """For sloppy play a box beside the menu takes the percentage, and `way` is then a name such as sloppy-20."""

    def __init__(self, label: str, ways: Mapping[str, str], way: str, on_change: Callable[[], None]) -> None:
        is_sloppy = way.startswith(_SLOPPY) and (way == _SLOPPY or way not in ways)
        self._on_change = on_change
        with box("way") as self.root:
            self.menu = menu(label, ways, _SLOPPY if is_sloppy else way, lambda _: self._changed())
            self._percent = field("Slips", (way if is_sloppy else EXAMPLE).removeprefix(_SLOPPY))
        self._percent.props("debounce=500 suffix=% inputmode=decimal").classes("slips").props["title"] = _SLIPS
        self._percent.on_value_change(self._changed).visible = is_sloppy

    @property
    def way(self) -> str:
        picked = str(self.menu.value)
        return picked + str(self._percent.value or "").strip() if picked == _SLOPPY else picked

    def _changed(self) -> None:
        self._percent.visible = self.menu.value == _SLOPPY
        self._on_change()
