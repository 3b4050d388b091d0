"""A real `pipwise serve`, and a real Chromium that watches for errors and for requests that leave loopback."""

import os
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import programs
from playwright.sync_api import expect

# The headless shell is Chromium without its toolbars, and opens a new profile in half the time.
BUILDS = ("chromium-headless-shell", "chromium", "chromium-browser")
CHROMIUM = os.environ.get("PIPWISE_CHROMIUM") or programs.find(*BUILDS)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
WIDE, NARROW = {"width": 1280, "height": 900}, {"width": 375, "height": 760}
PATIENCE = 30_000

expect.set_options(timeout=PATIENCE)


def require_chromium():
    programs.require(CHROMIUM, "Chromium")


class Served:
    """One server. Its standard error is kept in a file, so that a test can see a traceback."""

    def __init__(self, process, log):
        self.process, self.log = process, log
        self.launch = process.stdout.readline().strip()
        assert self.launch, log.read_text()
        parts = urlsplit(self.launch)
        self.port, self.base = parts.port, f"http://{parts.netloc}"
        self.token = parts.query.rpartition("token=")[2]

    def address(self, path):
        return f"{self.base}{path}{'&' if '?' in path else '?'}token={self.token}"


@contextmanager
def serving(target, log, *flags):
    command = [sys.executable, "-m", "pipwise", "serve", str(target), "--no-open", "--port", "0", *flags]
    with (
        log.open("w") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        try:
            yield Served(process, log)
        finally:
            process.terminate()


class Tab:
    """One page in a browser profile of its own."""

    def __init__(self, browser, served, viewport=WIDE, **options):
        self.served, self.faults = served, []
        self.context = browser.new_context(viewport=viewport, **options)
        self.context.set_default_timeout(PATIENCE)
        self.context.on("request", lambda request: self._check(request.url))
        self.page = page = self.context.new_page()
        page.on("websocket", lambda socket: self._check(socket.url))
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda message: message.type == "error" and self.faults.append(message.text))

    def _check(self, url):
        if not url.startswith(("data:", "blob:")) and urlsplit(url).netloc != urlsplit(self.served.base).netloc:
            self.faults.append(f"a request went to {url}")

    def open(self, path):
        """Load an address, and wait for its view."""
        self.page.goto(self.served.address(path))
        expect(self.page.locator(".view > *").first).to_be_visible()
        self.settle()
        return self.page

    def settle(self):
        """Wait until no job runs and no chart is being drawn."""
        expect(self.page.locator('[aria-busy="true"]:visible')).to_have_count(0)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def download(self, name):
        """The bytes that a button gives."""
        with self.page.expect_download() as waiting:
            self.button(name).click()
        return waiting.value.path().read_bytes()

    def fits(self):
        """Whether the page needs no scrolling sideways."""
        return self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
