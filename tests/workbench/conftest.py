import shutil

import pytest
from browsing import Tab, serving


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    (place := tmp_path_factory.mktemp("workbench") / "served").mkdir()
    return place


@pytest.fixture(scope="session")
def served(home):
    with serving(home, home.parent / "log", "--max-step-seconds", "2") as server:
        yield server


@pytest.fixture
def folder(home):
    """The served folder, which is empty again after each test."""
    yield home
    for path in home.iterdir():
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()


@pytest.fixture
def tabs(browser, served, folder):
    """Opens tabs. The test fails on a console error, a request that leaves loopback, or a traceback of the server's."""
    opened, logged = [], len(served.log.read_text())

    def new_tab(**options):
        opened.append(Tab(browser, served, **options))
        return opened[-1]

    yield new_tab
    faults = [fault for tab in opened for fault in tab.faults]
    for tab in opened:
        tab.context.close()
    assert not faults
    assert "Traceback" not in served.log.read_text()[logged:]


@pytest.fixture
def tab(tabs):
    return tabs()
