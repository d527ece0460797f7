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
    report_unraisable = sys.unraisablehook

    def retry() -> None:
        retries.append(threading.Timer(_RETRY_SECONDS, signal.raise_signal, [number]))
        retries[-1].start()

    def stop(_number: int, frame: FrameType | None) -> None:
        if not _is_importing(frame):
            sys.exit(128 + number)
        retry()

    def retry_if_lost(unraisable: "sys.UnraisableHookArgs") -> None:
        """An exception cannot leave a finalizer, or some callbacks of extension modules."""
        if isinstance(unraisable.exc_value, SystemExit) and unraisable.exc_value.code == 128 + number:
            retry()
        else:
            report_unraisable(unraisable)

    sys.unraisablehook = retry_if_lost
    signal.signal(number, stop)
    try:
        yield
    finally:
        sys.unraisablehook = report_unraisable
        if retries:
            retries[-1].cancel()
            sys.exit(128 + number)
        signal.signal(number, before)


def _is_importing(frame: FrameType | None) -> bool:
    """An extension module turns an exception during its import into an ImportError, so the signal must wait."""
    while frame and frame.f_globals.get("__name__") != "importlib._bootstrap":
        frame = frame.f_back
    return frame is not None
