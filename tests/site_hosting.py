"""A built site on a plain file server, in a sub-folder, and rules to try on it."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

LOCKS = """from pipwise import choose, roll, rule
from site_tools import DIE


@rule(measure="The lock opens")
def lock(target=4):
    face = roll(DIE)
    if choose("Again?", ["keep", "again"]) == "again":
        face = roll(DIE)
    return face >= target
"""

DOOR = """from pipwise import roll, rule


@rule(title="Tür <b>{need}</b>", measure="It opens")
def door(need=5):
    return roll("d6") >= need
"""

GUARDS = """from typing import NamedTuple
from pipwise import *


class Guard(NamedTuple):
    name: str
    eye: int


@rule
def überfall(guards: list[Guard] = [Guard("Åsa", 3)]):
    for guard in guards:
        if roll("d6") <= guard.eye:
            return False
    return True


@rule
def coin():
    return roll("d2")
"""

PRYING = """from pyodide.code import run_js
from pipwise import roll, rule

TRIES = {
    "fetch": "WorkerGlobalScope.prototype.fetch.call(self, 'HOST/fetch').catch(() => {})",
    "request": "{const r = new XMLHttpRequest(); r.open('GET', 'HOST/request', false); r.send()}",
    "import": "import('HOST/import.js').catch(() => {})",
    "script": "WorkerGlobalScope.prototype.importScripts.call(self, 'HOST/script.js')",
    "socket": "new WebSocket('HOST/socket'.replace('http', 'ws'))",
    "events": "new EventSource('HOST/events')",
    "nested": "new Worker(URL.createObjectURL(new Blob([`fetch('HOST/nested').catch(() => {})`])))",
    "database": "indexedDB.open('x')",
    "caches": "caches.keys().catch(() => {})",
    "storage": "localStorage.length",
    "page": "document.title",
}
got = []
for name, code in TRIES.items():
    try:
        run_js(code)
    except Exception:
        continue
    got.append(name)


@rule(title=f"origin {run_js('origin')} got {' '.join(got)}.")
def pry():
    return roll("d2") == 1
"""
"""It tries each way out of the sandbox, toward the site's own server."""


class Handler(SimpleHTTPRequestHandler):
    def log_request(self, code="-", size="-"):
        self.server.asked.append((self.path, code))

    def log_error(self, *_):
        pass


class Host(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, root):
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=root))
        self.root, self.asked = root, []
        self.base = f"http://127.0.0.1:{self.server_port}"

    def handle_error(self, *_):
        """A browser may hang up on a request."""

    def address(self, link=""):
        return f"{self.base}/my/site/{link}"

    def stop(self):
        self.shutdown()
        self.server_close()


@contextmanager
def hosting(root):
    host = Host(root)
    threading.Thread(target=host.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield host
    finally:
        host.stop()
