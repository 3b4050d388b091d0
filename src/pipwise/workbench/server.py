"""Serves the page on loopback, until it is stopped."""

import errno
import logging
import os
import socket
import threading
import webbrowser
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from nicegui import app, ui
from starlette.requests import Request
from starlette.responses import Response

from pipwise.errors import PipwiseError
from pipwise.jit import cache as disk
from pipwise.limits import Limits
from pipwise.render.charts.files import libraries
from pipwise.workbench.folder import Folder
from pipwise.workbench.guard import HOST, Guard
from pipwise.workbench.shell import VIEWS, build_page
from pipwise.workbench.visit import START, address
from pipwise.workbench.workers import Pool

USUAL_PORT = 8765
_STATIC = Path(__file__).parent / "static"
_RECONNECT_SECONDS = 20


def listen(port: int) -> socket.socket:
    """A socket on loopback alone."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        taken = error.errno == errno.EADDRINUSE
        message = f"port {port} is taken" if taken else f"cannot listen on port {port}: {os.strerror(error.errno or 0)}"
        raise PipwiseError(message, "Give another with --port, or --port 0 for any that is free.") from None


def opening(target: str) -> tuple[Folder, str]:
    """The folder to serve, and the address to begin at."""
    path = Path(target)
    if path.is_dir():
        return Folder(path), address(START)
    if not path.is_file():
        raise PipwiseError(f"there is no file or folder {target}", "Give a folder, a rule file or a campaign.")
    folder, name = Folder(path.resolve().parent), path.resolve().name
    if name.lower().endswith(".py"):
        return folder, address("write", {"file": name})
    if name.lower().endswith(".pip"):
        return folder, address("table", {"file": name})
    raise PipwiseError(f"the workbench cannot open {target}", "Give a folder, a .py rule file or a .pip campaign.")


def serve(
    listener: socket.socket, folder: Folder, first: str, limits: Limits, opens: bool, ready: Callable[[str], None]
) -> None:
    """`ready` is given the launch address once the page answers."""
    pool = Pool(folder, limits)
    port = listener.getsockname()[1]
    guard = Guard(_application(folder, pool), port)
    base = f"http://{HOST}:{port}{first}{'&' if '?' in first else '?'}token="

    def started() -> None:
        pool.warm()
        ready(base + guard.token)
        threading.Thread(target=_vega, daemon=True).start()
        if opens:
            threading.Thread(target=webbrowser.open, args=(base + guard.ticket(),), daemon=True).start()

    app.on_startup(started)
    app.on_shutdown(pool.close)
    logging.getLogger("uvicorn.error").setLevel(logging.ERROR)
    settings = uvicorn.Config(
        guard, log_config=None, access_log=False, proxy_headers=False, timeout_graceful_shutdown=1
    )
    try:
        uvicorn.Server(settings).run([listener])
    finally:
        pool.close()


@cache
def _vega() -> bytes:
    """The script that draws charts. It is kept on disk, since the server answers nothing while it is being made."""
    key = f"vega-{version('vl-convert-python')}"
    if not (script := disk.read(key)):
        disk.write(key, script := libraries().encode())
    return script


def _application(folder: Folder, pool: Pool) -> FastAPI:
    def page(request: Request) -> None:
        build_page(request, folder, pool)

    for view in VIEWS:
        ui.page(address(view))(page)
    styles = "\n".join(path.read_text("utf-8") for path in sorted(_STATIC.glob("*.css")))
    ui.add_head_html(f"<style>{styles}</style><script>{(_STATIC / 'page.js').read_text('utf-8')}</script>", shared=True)
    outer = FastAPI(openapi_url=None)

    @outer.get("/vega.js")
    def vega() -> Response:
        return Response(_vega(), media_type="text/javascript", headers={"cache-control": "private, max-age=3600"})

    ui.run_with(
        outer,
        title="Pipwise",
        favicon=(_STATIC / "icon.svg").read_text("utf-8").strip(),
        dark=None,
        language="en-GB",
        tailwind=False,
        binding_refresh_interval=None,
        reconnect_timeout=_RECONNECT_SECONDS,
        gzip_middleware_factory=None,
        show_welcome_message=False,
    )
    return outer
