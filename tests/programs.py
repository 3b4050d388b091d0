"""The programs that some tests drive, and that pip does not install. `.ci/run` installs them all."""

import os
import shutil
from pathlib import Path

import pytest

OWN = Path(__file__).parents[1] / ".venv" / "programs" / "bin"
"""Where `.ci/run` puts those that come from conda-forge."""


def find(*names):
    """The path of the first of these that is installed, or None."""
    folders = os.pathsep.join([str(OWN), *os.get_exec_path()])
    return next(filter(None, (shutil.which(name, path=folders) for name in names)), None)


def require(path, title):
    """The path. Without one the test is skipped, or fails if PIPWISE_NEEDS_PROGRAMS is set."""
    if not path and os.environ.get("PIPWISE_NEEDS_PROGRAMS"):
        pytest.fail(f"{title} is not installed, and PIPWISE_NEEDS_PROGRAMS is set")
    if not path:
        pytest.skip(f"{title} is not installed")
    return path
