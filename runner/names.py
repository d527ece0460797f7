"""Paths as reports and patterns spell them."""

import os


def relative_name(path: str, folder: str) -> str:
    """With forward slashes. Both must be absolute and normalized."""
    if is_below(path, folder):
        path = path[len(folder) :].lstrip(os.sep) or os.curdir
    elif os.path.splitdrive(path)[0] == os.path.splitdrive(folder)[0]:
        path = os.path.relpath(path, folder)
    return path.replace(os.sep, "/")


def is_below(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)
