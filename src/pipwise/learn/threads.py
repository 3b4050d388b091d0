"""The learner's threads, and what stands in for them where there are none, as in a browser."""

from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")


class _InTurn(Executor):
    """Does each job as it is handed in."""

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future = Future[T]()
        future.set_result(fn(*args, **kwargs))
        return future


def thread_pool(size: int) -> Executor:
    pool = ThreadPoolExecutor(size)
    try:
        pool.submit(int)
    except RuntimeError:
        return _InTurn()
    return pool
