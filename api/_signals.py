"""Ending on a signal by an exception, so that no worker and no half-written file is left."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_RETRY_SECONDS = 0.02


@contextmanager
def exiting_on(number: int) -> Iterator[None]:
    """The status is 128 plus the signal's number, as in a shell."""
    before = signal.getsignal(number)
    if before is signal.SIG_IGN or threading.current_thread() is not threading.main_thread():
        yield
        return
    retries: list[threading.Timer] = []

    def stop(number: int, frame: FrameType | None) -> None:
        if not _is_importing(frame):
            sys.exit(128 + number)
        retries.append(threading.Timer(_RETRY_SECONDS, signal.raise_signal, [number]))
        retries[-1].start()

    signal.signal(number, stop)
    try:
        yield
    finally:
        if retries:
            retries[-1].cancel()
            sys.exit(128 + number)
        signal.signal(number, before)


def _is_importing(frame: FrameType | None) -> bool:
    """An extension module turns an exception during its import into an ImportError, so the signal must wait."""
    while frame and frame.f_globals.get("__name__") != "importlib._bootstrap":
        frame = frame.f_back
    return frame is not None
