"""Unpacks a wheel when it is first imported. The worker runs this file alone, since Pipwise needs a wheel to start."""

import os
import sys
import sysconfig
import zipfile
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder


class WheelAwaited(BaseException):
    """The worker does not yet have the wheel. It does the job again once it has."""


class WheelFinder:
    def __init__(self, large: list[str]) -> None:
        self._large = large

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if not os.path.exists(wheel := f"/wheels/{name}.whl"):
            if name in self._large:
                raise WheelAwaited(name)
            return None
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(sysconfig.get_path("purelib"))
        invalidate_caches()
        return PathFinder.find_spec(name)


def offer_wheels(large: list[str]) -> None:
    sys.meta_path.append(WheelFinder(large))
