"""Telling what a file is, without loading it. A run that the cache answers uses this, so it imports no NumPy."""

import os
from contextlib import suppress
from pathlib import Path

from ..schema import formats
from .resolve.storage import AnyPath, names_in_nested_archive, open_file, size_of, split

_FORMATS = {".flt": formats.OPENFLIGHT, ".stf": formats.STF, ".xml": formats.XML}
SCENE_SUFFIXES = tuple(_FORMATS)
IMAGE_SUFFIXES = (
    *(".rgb", ".rgba", ".int", ".inta", ".bw", ".sgi"),
    *(".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".dds", ".tga"),
)


def format_of(path: AnyPath) -> formats.Format:
    return _FORMATS.get(os.fspath(path)[-4:].lower(), formats.OPENFLIGHT)


def is_scene_file(path: AnyPath) -> bool:
    """Whether a file met in a folder is ours to check, or may hide one that is."""
    name = os.fspath(path).lower()
    if name.endswith(".zip"):
        return _hides_scenes(os.fspath(path))
    if name.endswith(".xml"):
        from .xml.detection import may_be_scene_xml

        return may_be_scene_xml(Path(path))
    return name.endswith(SCENE_SUFFIXES)


def _hides_scenes(archive: str) -> bool:
    """For an archive that is not opened: a dangling link, or one inside another."""
    if not split(os.path.dirname(archive)):
        return not os.path.exists(archive)
    try:
        names = names_in_nested_archive(archive) if size_of(archive) else []
    except OSError:
        return True
    return any(name.lower().endswith((*SCENE_SUFFIXES, ".zip")) for name in names)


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
