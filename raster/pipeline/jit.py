"""Compiling the inner loops with Numba: once, on first use, and kept on disk for later runs.

Numba notices only changes to a kernel's own file, so a kernel's helpers must be in the same one.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
from numba.core import event
from platformdirs import user_cache_path

P = ParamSpec("P")
R = TypeVar("R")

_SETTINGS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_compiling = threading.Lock()
_kernels: list[Callable[[], Any]] = []


def helper(function: Callable[P, R]) -> Callable[P, R]:
    """For a function that only kernels call."""
    settings: dict[str, Any] = _SETTINGS | {"no_cpython_wrapper": True}
    return cast(Callable[P, R], numba.njit(**settings)(function))


def kernel(signature: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """The signature is fixed, so that an array of another type is an error and not a second compilation."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        @cache
        def compiled() -> Any:
            with suppress(RuntimeError, OSError):  # there may be no folder that the cache can be written to
                return _compiled_with_cache(function, signature)
            return numba.njit(signature, **_SETTINGS)(function)

        @wraps(function)
        def call(*args: P.args, **kwargs: P.kwargs) -> R:
            with _compiling:
                ready = compiled()
            return cast(R, ready(*args, **kwargs))

        _kernels.append(compiled)
        return call

    return decorate


def compile_kernels() -> None:
    """Those that have been imported. Call it before starting workers, or each will compile them for itself."""
    with _compiling:
        for compiled in _kernels:
            compiled()


def _compiled_with_cache(function: Callable[..., Any], signature: str) -> Any:
    """The cache is in the user's own folder: in one that it cannot write to, Numba on Windows tries without end."""
    config: Any = numba.config
    chosen = config.CACHE_DIR
    folder = Path(chosen or user_cache_path("scenelint", appauthor=False) / "numba")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".writable").write_bytes(b"")
    config.CACHE_DIR = str(folder)
    try:
        dispatcher = numba.njit(cache=True, **_SETTINGS)(function)
    finally:
        config.CACHE_DIR = chosen  # the program that calls us may use Numba too
    try:
        dispatcher.compile(signature)
    except Exception:  # an emptied or damaged cache file may raise anything as it is unpickled
        dispatcher.recompile()  # which clears the cache
        dispatcher.compile(signature)
    dispatcher.disable_compile()
    return dispatcher


@contextmanager
def on_first_compilation(announce: Callable[[], None]) -> Iterator[None]:
    once = cache(announce)

    class Listener(event.Listener):
        def on_start(self, _: object) -> None:
            once()

        def on_end(self, _: object) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
