"""Every file of a site, by its path. All but the page and its service worker have a digest in their names."""

import json
from collections.abc import Mapping
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files
from string import Template

from pipwise.limits import Progress
from pipwise.render.markup import script_hash
from pipwise.sites.catalogue import catalogue
from pipwise.sites.downloads import pinned_files
from pipwise.sites.own_files import OwnFiles
from pipwise.sites.packs import engine_pack, packed, runtime_pack
from pipwise.sites.pins import LARGE, RUNTIME, WHEELS
from pipwise.sites.stored_answers import stored_answers

_AT_THE_TOP = ("index.html", "service-worker.js")


def site_files(own: OwnFiles, progress: Progress) -> dict[str, bytes]:
    """The page comes last, so that it never names a file that has not been written."""
    pinned = pinned_files(progress)
    packs = {
        "runtime": runtime_pack(pinned[RUNTIME]),
        "engine": engine_pack(pinned),
        "rules": packed({f"rules/{name}": path.read_bytes() for name, path in own.paths.items()}),
        **{module: pinned[WHEELS[module]] for module in LARGE},
    }
    places = {name: f"engine/{name}-{_digest({name: content})}.bin" for name, content in packs.items()}
    static = {each.name: each.read_bytes() for each in files(__package__).joinpath("static").iterdir()}
    page, worker = (Template(static.pop(name).decode()) for name in _AT_THE_TOP)
    sandbox = static.pop("sandbox.js").decode().replace("\r\n", "\n")
    contents = catalogue(own) | {"answers": stored_answers(own, packs["engine"], progress)}
    contents |= {"packs": places, "sizes": {name: len(content) for name, content in packs.items()}}
    contents |= {"large": LARGE, "sandbox": sandbox, "sandboxHash": script_hash(sandbox)}
    static["contents.js"] = f"export default {json.dumps(contents)};\n".encode()
    static["report.css"] = files("pipwise.reports").joinpath("page.css").read_bytes()
    static["icon.svg"] = files("pipwise.workbench").joinpath("static", "icon.svg").read_bytes()
    folder = f"page-{_digest(static)}"
    shell = {f"{folder}/{name}": content for name, content in static.items()}
    modules = "\n".join(f'<link rel="modulepreload" href="{name}">' for name in shell if _is_a_module(name))
    filled = page.substitute(folder=folder, sandbox=script_hash(sandbox), modules=modules, version=version("pipwise"))
    return {
        **{places[name]: content for name, content in packs.items()},
        **shell,
        "licences.txt": _licences().encode(),
        "service-worker.js": worker.substitute(shell=json.dumps(list(shell))).encode(),
        "index.html": filled.encode(),
    }


def _is_a_module(name: str) -> bool:
    return name.endswith(".js") and not name.endswith("/worker.js")


def _digest(contents: Mapping[str, bytes]) -> str:
    return sha256(
        b"".join(name.encode() + sha256(each).digest() for name, each in sorted(contents.items()))
    ).hexdigest()[:12]


def _licences() -> str:
    lines = [f"This site holds Pipwise {version('pipwise')}, which is under the MIT licence, and these packages.", ""]
    lines += [f"{pin.name} {pin.version}: {pin.licence}" for pin in (RUNTIME, *WHEELS.values())]
    where = "None is changed. Pyodide is published on npm, and the others on PyPI, where each names its source code."
    return "\n".join([*lines, "", where, ""])
