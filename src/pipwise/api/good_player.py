"""A player that has been taught a rule, and the file that it is kept in."""

import json
import os
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pipwise.api.stamps import Stamp
from pipwise.errors import PipwiseError, Remedy
from pipwise.files import PLAYER_SUFFIX, AnyPath, write_whole
from pipwise.learn.banks import Bank
from pipwise.learn.hidden.instincts import WIDTH, Instinct, Layers
from pipwise.learn.inputs import Inputs
from pipwise.learn.judgements import Brain
from pipwise.learn.network import Network

_MARK, FORMAT = "pipwise_player", 2
"""Only a player with secrets needs format 2, so any other is still saved in format 1."""
_LARGEST = 20 << 20


class CurvePoint(NamedTuple):
    """How the player did after learning from so many plays, for so many seconds."""

    plays: int
    seconds: float
    score: float | None
    """None if its plays went on too long to be measured."""
    interval: tuple[float, float] | None


@dataclass(frozen=True, eq=False)
class GoodPlayer:
    """What `estimate` has learnt. Give it as a `policy`, or `save` it."""

    plays: int
    """How many plays it learnt from. None were needed, and this is 0, if it `is_best`."""
    seconds: float
    _stamp: Stamp = field(repr=False)
    _brain: Brain | Instinct | None = field(default=None, repr=False)
    curve: tuple[CurvePoint, ...] = field(default=(), repr=False)
    is_improving: bool | None = None
    """Whether it plays better than it did halfway, beyond doubt. None if that is not known."""
    has_two_sides: bool = False

    @property
    def is_best(self) -> bool:
        """Whether the rule proved small enough to solve, so that its play is best play."""
        return self._brain is None

    @property
    def _goes_by_sights(self) -> bool:
        return isinstance(self._brain, Instinct)

    def save(self, path: AnyPath) -> None:
        """Write it to a file whose name ends in `.player`."""
        if isinstance(self._brain, Instinct):
            version, brain = FORMAT, {"brain": None, "instinct": _instinct_data(self._brain)}
        else:
            version, brain = 1, {"brain": self._brain and _brain_data(self._brain)}
        learnt = {"plays": self.plays, "seconds": self.seconds, "curve": self.curve, "is_improving": self.is_improving}
        learnt["has_two_sides"] = self.has_two_sides
        data = {_MARK: version, **self._stamp._asdict(), **learnt, **brain}
        write_whole(player_path(path), json.dumps(data, indent=1).encode() + b"\n")

    @staticmethod
    def load(path: AnyPath) -> "GoodPlayer":
        """Read a saved player. The file holds only text and numbers, so none of it is run."""
        name = os.fspath(path)
        try:
            with open(path, "rb") as stream:
                data = json.loads(stream.read(_LARGEST))
            if data[_MARK] > FORMAT:
                raise PipwiseError(f"{name} was saved by a later version of Pipwise", "Update Pipwise to use it.")
            return _read(data)
        except OSError as error:
            raise PipwiseError(f"cannot read {name}: {error.strerror}", Remedy.SAVE_PLAYER()) from None
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
            raise PipwiseError(f"{name} is no saved player, or is damaged", Remedy.SAVE_PLAYER()) from None


def player_path(path: AnyPath) -> Path:
    if not os.fspath(path).lower().endswith(PLAYER_SUFFIX):
        raise PipwiseError(
            f"a player's file must end in {PLAYER_SUFFIX}", f"Call it {Path(path).stem or 'mine'}{PLAYER_SUFFIX}."
        )
    return Path(path)


def _written(numbers: Any) -> str:
    return b64encode(numbers.astype("<f4").tobytes()).decode()


def _numbers(text: str, *shape: int) -> Any:
    numbers = np.frombuffer(b64decode(text, validate=True), "<f4").astype(np.float32).reshape(shape)
    if not np.isfinite(numbers).all():
        raise ValueError
    return numbers


def _brain_data(brain: Brain) -> Any:
    return {
        "inputs": [brain.inputs.keys.tolist(), brain.inputs.places.tolist()],
        "ramps": list(map(_written, brain.inputs[2:])),
        "bank": brain.bank,
        "sizes": [len(biases) for biases in brain.network.layers[1::2]],
        "layers": list(map(_written, brain.network.layers)),
        "output": [brain.network.offset, brain.network.scale, brain.network.is_chance],
        "patience": brain.patience,
    }


def _instinct_data(instinct: Instinct) -> Any:
    """Rows of nothing but zeros are left out."""
    used = [np.flatnonzero(layer.any(axis=1)) for layer in instinct.layers]
    layers = [[_written(rows), _written(layer[rows])] for layer, rows in zip(instinct.layers, used, strict=True)]
    return instinct._asdict() | {"layers": layers}


def _read(data: Any) -> GoodPlayer:
    settings = {str(name): [str(shown), str(digest)] for name, (shown, digest) in data["settings"].items()}
    parts = {str(name): str(digest) for name, digest in data["parts"].items()}
    curve = [
        CurvePoint(int(plays), float(seconds), score and float(score), ends and (float(ends[0]), float(ends[1])))
        for plays, seconds, score, ends in data["curve"]
    ]
    stamp, brain = Stamp(str(data["rule"]), str(data["goal"]), settings, parts), data["brain"]
    is_improving = None if data["is_improving"] is None else bool(data["is_improving"])
    brain = _instinct(data["instinct"]) if data[_MARK] == FORMAT else None if brain is None else _brain(brain)
    return GoodPlayer(
        int(data["plays"]),
        float(data["seconds"]),
        stamp,
        brain,
        tuple(curve),
        is_improving,
        bool(data["has_two_sides"]),
    )


def _instinct(data: Any) -> Instinct:
    layers, offset, scale, patience = Layers.blank(), float(data["offset"]), float(data["scale"]), int(data["patience"])
    for layer, (rows, numbers) in zip(layers, data["layers"], strict=True):
        used = [int(row) for row in _numbers(rows, -1).tolist()]
        layer[used] = _numbers(numbers, len(used), WIDTH)
    if not (np.isfinite([offset, scale]).all() and patience > 0 and all(abs(each).max() < _LARGEST for each in layers)):
        raise ValueError
    return Instinct(layers, offset, scale, bool(data["mixes"]), bool(data["is_chance"]), patience)


def _brain(data: Any) -> Brain:
    keys, places = np.array(data["inputs"][0], np.int32), np.array(data["inputs"][1], np.intp)
    inputs = Inputs(keys, places, *(_numbers(each, len(places)) for each in data["ramps"]))
    sizes, patience = [len(places), *data["sizes"]], int(data["patience"])
    shapes = [shape for at in range(1, len(sizes)) for shape in (sizes[at - 1 : at + 1], sizes[at : at + 1])]
    layers = [_numbers(each, *shape) for each, shape in zip(data["layers"], shapes, strict=True)]
    offset, scale, is_chance = map(float, data["output"])
    are_sound = (keys >= 0).all() and (places >= 0).all() and (places < len(keys)).all() and (inputs.widths > 0).all()
    if not (are_sound and keys.ndim == places.ndim == 1 and layers and sizes[-1] == 1 and patience > 0):
        raise ValueError
    bank = Bank(tuple(map(int, data["bank"][0])), tuple(map(float, data["bank"][1])), float(data["bank"][2]))
    if not np.isfinite([offset, scale, *bank.of(np.ones((1, len(keys))))]).all():
        raise ValueError
    return Brain(inputs, bank, Network(layers, offset, scale, bool(is_chance)), patience)
