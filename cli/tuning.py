"""Settings of the process, each of which saves a noticeable part of a run. The Python API leaves them alone."""

import atexit
import gc
import os
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h


def tune_process() -> None:
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    if sys.platform == "linux":
        _reuse_freed_memory()


def _reuse_freed_memory() -> None:
    """By default glibc returns each temporary array to the system, which must then clear new pages for the next."""
    import ctypes

    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):  # musl has none
        mallopt(_M_MMAP_THRESHOLD, 2**25)
        mallopt(_M_TRIM_THRESHOLD, 2**26)
        mallopt(_M_ARENA_MAX, 1)
