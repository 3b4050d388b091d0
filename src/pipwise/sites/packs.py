"""The files that the engine is made of, as the page fetches them."""

import gzip
import io
import tarfile
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from pathlib import Path

import pipwise
from pipwise.sites.catalogue import GAMES
from pipwise.sites.pins import LARGE, PYTHON, WHEELS, Pin
from pipwise.workbench.folder import examples

LIBRARY = f"lib/python{PYTHON}/site-packages"
_RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
_DESKTOP_ONLY = ("cli/", "sites/static/", "workbench/parts/", "workbench/static/", "workbench/views/")


def packed(files: Mapping[str, bytes]) -> bytes:
    """A tar file that is the same for the same content. It is zipped here, since a plain file server would not."""
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w", format=tarfile.GNU_FORMAT) as archive:
        for name, content in sorted(files.items()):
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return gzip.compress(buffer.getvalue(), 6, mtime=0)


def runtime_pack(from_npm: bytes) -> bytes:
    with tarfile.open(fileobj=io.BytesIO(from_npm)) as archive:
        streams = {name: archive.extractfile(f"package/{name}") for name in _RUNTIME}
        return packed({name: stream.read() for name, stream in streams.items() if stream})


def engine_pack(pinned: Mapping[Pin, bytes]) -> bytes:
    """Pipwise as it is installed here, its examples, and the small wheels, by their paths in the browser."""
    files = {f"{LIBRARY}/pipwise/{name}": content for name, content in _sources(Path(pipwise.__file__).parent)}
    files |= {f"{LIBRARY}/pipwise_examples/{name}": content for name, content in _sources(examples().root)}
    files |= {f"wheels/{module}.whl": pinned[pin] for module, pin in WHEELS.items() if module not in LARGE}
    about = f"{LIBRARY}/pipwise-{version('pipwise')}.dist-info"
    files[f"{about}/METADATA"] = f"Metadata-Version: 2.1\nName: pipwise\nVersion: {version('pipwise')}\n".encode()
    games = "".join(f"{game} = pipwise.games.{game}\n" for game in GAMES)
    files[f"{about}/entry_points.txt"] = f"[pipwise.games]\n{games}".encode()
    return packed(files)


def _sources(root: Path) -> Iterator[tuple[str, bytes]]:
    for path in root.rglob("*"):
        name = path.relative_to(root).as_posix()
        if path.is_file() and "__pycache__" not in name and not name.startswith(_DESKTOP_ONLY):
            yield name, path.read_bytes()
