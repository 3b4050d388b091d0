"""Compiles a kernel, or takes it from the cache, and makes its functions callable."""

import _thread
import ctypes
import hashlib
import inspect
import marshal
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from pipwise.jit import cache as disk
from pipwise.jit.language import Struct, address
from pipwise.jit.translator import apart, translate, whole

_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)
_lock = threading.RLock()
_MOST_WHOLE = 2
"""Kernels of the same modules have most of their functions in common. After this many, a process compiles each function
by itself, and only once. That takes half as long again the first time."""
_compiled = Counter[tuple[ModuleType, ...]]()


class UnavailableError(Exception):
    """Machine code cannot be made or run here."""


class Kernel:
    """The public functions of a kernel each take one struct, and give an int."""

    def __init__(self, objects: list[bytes], cached: bool) -> None:
        llvm = _llvm()
        self.cached = cached
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
        for code in objects:
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        self._functions: dict[str, Callable[[int], int]] = {}

    def call(self, function: Callable[[Any], int], work: Struct) -> int:
        name = function.__name__
        if name not in self._functions:
            self._functions[name] = _FUNCTION(self._engine.get_function_address(f"kernel.{name}"))
        return self._functions[name](address(work))

    def call_patiently(self, function: Callable[[Any], int], work: Struct) -> int:
        """Call in another thread, so that Ctrl-C and the limits still act. The function must heed `work.stop`."""
        results: list[int] = []
        done = threading.Event()

        def run() -> None:
            results.append(self.call(function, work))
            done.set()

        _thread.start_new_thread(run, ())  # `Thread.start` would wait for ever for one that a limit's interrupt ended.
        try:
            while not done.wait(0.1):
                pass
        except BaseException:
            work.stop = 1
            raise
        return results[0]


def load(*modules: ModuleType, extra: str = "", **constants: int) -> Kernel:
    """The kernel made of these modules and `extra` source, whose functions replace any of the same name."""
    return start_loading(*modules, extra=extra, **constants).result()


def start_loading(*modules: ModuleType, extra: str = "", **constants: int) -> "Future[Kernel]":
    """As `load`, but LLVM works on in another thread. Parsing stays here: two threads at it can crash Python 3.11."""
    with _lock:
        return _load(modules, extra, tuple(constants.items()))


@lru_cache(maxsize=32)
def _load(modules: tuple[ModuleType, ...], extra: str, given: tuple[tuple[str, int], ...]) -> "Future[Kernel]":
    sources = [*map(inspect.getsource, modules), extra]
    constants = {
        name: value for module in modules for name, value in vars(module).items() if type(value) in (int, float)
    } | dict(given)
    key = hashlib.sha256(repr((sources, constants, _toolchain())).encode()).hexdigest()
    stored = disk.read(key)
    texts = []
    if not stored:
        functions = translate(sources, constants)
        texts = [whole(functions)] if _compiled[modules] < _MOST_WHOLE else apart(functions)
        _compiled[modules] += 1

    def finish() -> Kernel:
        if stored:
            return Kernel(marshal.loads(stored), True)
        objects = [_compile(text) for text in texts]
        disk.write(key, marshal.dumps(objects))
        return Kernel(objects, False)

    worker = ThreadPoolExecutor(1)
    kernel = worker.submit(finish)
    worker.shutdown(wait=False)
    return kernel


@cache
def _llvm() -> Any:
    try:
        import llvmlite.binding as llvm

        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        llvm.check_jit_execution()
    except (ImportError, OSError) as error:
        raise UnavailableError(str(error)) from error
    return llvm


def _target() -> Any:
    """The baseline processor of this machine's kind, so that floats round alike and a cache can be shared."""
    llvm = _llvm()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(opt=2, jit=True)


@cache
def _toolchain() -> tuple[object, ...]:
    own = [file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py"))]
    return _llvm().get_process_triple(), _llvm().llvm_version_info, hashlib.sha256(b"".join(own)).hexdigest()


@cache
def _emitter() -> Any:
    """A target for compiling alone, since an engine frees the one that it is given."""
    return _target()


@lru_cache(maxsize=500)
def _compile(text: str) -> bytes:
    llvm, target = _llvm(), _emitter()
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = target.triple, str(target.target_data)
    module.verify()
    passes = llvm.create_new_module_pass_manager()
    passes.add_always_inliner_pass()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.add_loop_unroll_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, llvm.create_pass_builder(target, llvm.create_pipeline_tuning_options(speed_level=1)))
    return bytes(target.emit_object(module))
