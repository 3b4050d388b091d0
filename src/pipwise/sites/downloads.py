"""Fetches the pinned files through the user's own package settings, and keeps them in the cache."""

import subprocess
import sys
from collections.abc import Sequence
from hashlib import sha256
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory

from pipwise.errors import PipwiseError, in_a_row
from pipwise.files import write_whole
from pipwise.jit import cache
from pipwise.limits import Progress
from pipwise.sites.npm_settings import fetch_from_npm
from pipwise.sites.pins import PLATFORM, PYTHON, RUNTIME, WHEELS, Pin


def cache_folder() -> Path:
    return cache.folder() / "site"


def pinned_files(progress: Progress) -> dict[Pin, bytes]:
    """The content of each. What is cached is checked anew, and what is fetched is kept even if the rest fails."""
    pins, troubles = [RUNTIME, *WHEELS.values()], []
    found = {pin: content for pin in pins if (content := _cached(pin))}
    if RUNTIME not in found:
        progress(f"Fetching {RUNTIME.file}")
        try:
            found[RUNTIME] = _kept(RUNTIME, fetch_from_npm(RUNTIME))
        except (OSError, ValueError, HTTPException) as error:
            troubles.append(f"npm's registry: {getattr(error, 'reason', error)}")
    if wheels := [pin for pin in WHEELS.values() if pin not in found]:
        progress(f"Fetching {in_a_row([pin.name for pin in wheels])}")
        with TemporaryDirectory() as folder:
            troubles += _fetch_with_pip(wheels, Path(folder))
            found |= {pin: _kept(pin, file.read_bytes()) for pin in wheels if (file := Path(folder, pin.file)).exists()}
    if missing := [pin.file for pin in pins if pin not in found]:
        hint = f"Connect to the network, and try again. Or copy those files into {cache_folder()}."
        message = f"the site needs files that are not in the cache, and could not be fetched: {', '.join(missing)}"
        raise PipwiseError(message, "\n".join([*troubles, hint]))
    return found


def _cached(pin: Pin) -> bytes | None:
    file = cache_folder() / pin.file
    content = file.read_bytes() if file.is_file() else b""
    return content if sha256(content).hexdigest() == pin.sha256 else None


def _kept(pin: Pin, content: bytes) -> bytes:
    if sha256(content).hexdigest() != pin.sha256:
        message = f"the {pin.file} that was fetched is not the one that Pipwise expects, so it was not used"
        raise PipwiseError(message, "Its SHA-256 differs. Try again, or check the registry that your settings name.")
    keep(pin.file, content)
    return content


def keep(name: str, content: bytes) -> None:
    """A cache that cannot be written only costs time."""
    try:
        cache.folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        cache_folder().mkdir(exist_ok=True)
        write_whole(cache_folder() / name, content)
    except (OSError, PipwiseError):
        return


def _fetch_with_pip(pins: Sequence[Pin], folder: Path) -> list[str]:
    """What went wrong, if anything did."""
    command = [sys.executable, "-P", "-m", "pip", "download", "--quiet", "--no-input", "--disable-pip-version-check"]
    command += ["--retries", "1", "--no-deps", "--only-binary", ":all:", "--dest", str(folder)]
    command += ["--platform", PLATFORM, "--python-version", PYTHON, *(f"{pin.name}=={pin.version}" for pin in pins)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    return [f"pip: {line}" for line in done.stderr.strip().splitlines()[-1:] if done.returncode]
