"""Sets up a run of the tests, with every example of the README and the docs. tests/manual.py says how one is marked."""

import gc
import os
from doctest import ELLIPSIS

import manual
import pytest
from sybil import Sybil
from sybil.parsers.markdown import PythonCodeBlockParser, SkipParser

SLOW = {"docs", "campaigns", "examples", "learn", "parallel", "sites", "strategy", "test_structure.py", "workbench"}
"""These folders and files go first, so that no worker is left alone with a long file at the end."""

gc.set_threshold(20_000)  # As the command does.


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a browser or a process."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: SLOW.isdisjoint(item.nodeid.partition("::")[0].split("/")))


def pytest_collection_finish():
    """What has been collected stays to the end, and would be searched for garbage again and again."""
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def _own_cache(pytestconfig, tmp_path_factory):
    """Tests leave the user's cache of machine code alone. Theirs lasts until `pytest --cache-clear`."""
    home = pytestconfig.cache.mkdir("pipwise") if hasattr(pytestconfig, "cache") else tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PIPWISE_CACHE", str(home / "code"))
        yield


pytest_collect_file = Sybil(
    parsers=[PythonCodeBlockParser(doctest_optionflags=ELLIPSIS), manual.parse_blocks, SkipParser()],
    patterns=manual.PAGES,
    setup=manual.open_page,
    teardown=manual.close_page,
).pytest()
