import pytest

from pipwise.audit import verdict
from pipwise.explore import attempts, route


@pytest.fixture
def doubted():
    """For a test in which the audit is meant to find fault."""


@pytest.fixture(autouse=True)
def audits_find_nothing(request, monkeypatch):
    """An audit that leaves a shortcut out would hide a fault of that shortcut, so any test fails in which one does."""
    if "doubted" in request.fixturenames:
        return

    def fail(lessons, shortcuts):
        pytest.fail(f"the audit found these at fault: {shortcuts}")

    monkeypatch.setattr(verdict, "_leave_out", fail)


@pytest.fixture
def unsolved(monkeypatch):
    """Good play must be learnt, however small the rule."""
    monkeypatch.setattr("pipwise.api.schools._solved", lambda *_: None)


@pytest.fixture
def on_path(monkeypatch):
    """Call it with "native" or "python" to send every rule that way, however small. "heap" is native, with objects."""

    needs_objects = attempts.Attempts._needs_objects

    def choose(path):
        monkeypatch.setattr(route, "LARGE", 10**9 if path == "python" else 2)
        monkeypatch.setattr(
            attempts.Attempts, "_needs_objects", (lambda self: True) if path == "heap" else needs_objects
        )
        monkeypatch.setattr(route.Route, "_is_wide", lambda self: False)

    return choose


@pytest.fixture(scope="module")
def _firefox_for_module(tmp_path_factory):
    from firefox import running

    with running(tmp_path_factory.mktemp("firefox")) as window:
        yield window


@pytest.fixture
def firefox(_firefox_for_module):
    """A module's tests share one profile. A test fails on an error in the page, or a request to another host."""
    yield _firefox_for_module
    assert not _firefox_for_module.leave()


@pytest.fixture(scope="module")
def browser():
    """Chromium. Playwright keeps an event loop running, which other modules must not find."""
    from browsing import CHROMIUM, QUIET, require_chromium
    from playwright.sync_api import sync_playwright

    require_chromium()
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield chromium
        chromium.close()
