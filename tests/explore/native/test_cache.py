"""Machine code on disk."""

import os
from functools import cache

import pytest

from pipwise.jit import loader
from pipwise.jit.language import Struct


class Sum(Struct):
    first: int
    second: int


def add(work): ...


SOURCE = "class Sum:\n first: int\n second: int\ndef add(w: Sum) -> int:\n return w.first + w.second * TIMES\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Loads the kernel as a new process would, and gives its answer and whether it came from the cache."""
    monkeypatch.setenv("PIPWISE_CACHE", str(tmp_path / "cache"))

    def run(times=10):
        loader._load.cache_clear()
        kernel = loader.load(extra=SOURCE, TIMES=times)
        return kernel.call(add, Sum(first=1, second=2)), kernel.cached

    return run


def test_code_is_reused_only_for_the_same_source(run):
    assert [run(), run(), run(20)] == [(21, False), (21, True), (41, False)]


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-1], lambda data: b"", lambda data: data[:99] + b"?" + data[100:]]
)
def test_a_damaged_file_is_replaced(run, tmp_path, damage):
    run()
    (file,) = (tmp_path / "cache").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert [run(), run()] == [(21, False), (21, True)]


def test_one_kernel_cannot_stand_in_for_another(run, tmp_path):
    run()
    (first,) = (tmp_path / "cache").iterdir()
    run(20)
    (second,) = set((tmp_path / "cache").iterdir()) - {first}
    first.write_bytes(second.read_bytes())
    assert run() == (21, False)


@pytest.mark.skipif(not hasattr(os, "getuid"), reason="needs POSIX permissions")
def test_a_folder_that_others_can_write_to_is_not_trusted(run, tmp_path):
    run()
    assert (tmp_path / "cache").stat().st_mode & 0o777 == 0o700
    (tmp_path / "cache").chmod(0o777)
    assert run() == (21, False)


def test_a_cache_that_cannot_be_made_does_no_harm(run, tmp_path):
    (tmp_path / "cache").write_text("in the way")
    assert [run(), run()] == [(21, False), (21, False)]


HELPERS = """
class Sum:
 first: int
 second: int
def __scaled(number: int) -> int:
 return number * TIMES
def _down(number: int) -> int:
 return __scaled(1) + _up(number - 1)
def _up(number: int) -> int:
 if number <= 0:
  return 0
 return 1000 + _down(number)
def add(w: Sum) -> int:
 return w.first + _down(w.second)
"""


@pytest.mark.parametrize(("most_whole", "compiles"), [(10**9, 1), (0, 3)], ids=["whole", "apart"])
def test_only_a_function_that_changes_is_compiled_again(most_whole, compiles, tmp_path, monkeypatch):
    monkeypatch.setenv("PIPWISE_CACHE", str(tmp_path))
    monkeypatch.setattr(loader, "_MOST_WHOLE", most_whole)
    monkeypatch.setattr(loader, "_compile", cache(loader._compile.__wrapped__))
    for times, compiled in [(10, compiles), (20, compiles + 1), (10, compiles + 1)]:
        loader._load.cache_clear()
        assert loader.load(extra=HELPERS, TIMES=times).call(add, Sum(first=1, second=3)) == 2001 + 3 * times
        assert loader._compile.cache_info().misses == compiled
