"""Telling what a file is, without loading it. A run that the cache answers uses this, so it imports no NumPy."""

import os
from contextlib import suppress
from pathlib import Path

from ..schema import formats
from .resolve.storage import AnyPath, open_file

_FORMATS = {".flt": formats.OPENFLIGHT, ".stf": formats.STF, ".xml": formats.XML}
SCENE_SUFFIXES = tuple(_FORMATS)
IMAGE_SUFFIXES = (
    *(".rgb", ".rgba", ".int", ".inta", ".bw", ".sgi"),
    *(".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".dds", ".tga"),
)


def format_of(path: AnyPath) -> formats.Format:
    return _FORMATS.get(os.fspath(path)[-4:].lower(), formats.OPENFLIGHT)


def is_scene_file(path: AnyPath) -> bool:
    """Whether a file met in a folder is ours to check."""
    if not os.fspath(path).lower().endswith(SCENE_SUFFIXES):
        return False
    if format_of(path) is formats.XML:
        from .xml.detection import is_scene_xml

        return is_scene_xml(Path(path))
    return True


def root_file(path: AnyPath) -> str:
    """The file to load for this one. They differ where a scene is spread over several files."""
    if format_of(path) is formats.STF:
        from .stf.root_file import root_file_of

        return str(root_file_of(Path(path)))
    return os.fspath(path)


def is_foreign(path: Path) -> bool:
    """Whether a file that a scene refers to is in some other program's format, by both its name and its start."""
    if path.suffix.lower() not in SCENE_SUFFIXES:
        with suppress(OSError), open_file(path) as file:
            return file.read(2) not in (b"", b"\0\1")
    return False
