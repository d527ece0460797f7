"""References to other files. They stand apart from images so that planning a run need not import NumPy."""

from pathlib import Path

from .frozen import Frozen


def file_name_in(href: str) -> str:
    return href.replace("\\", "/").rpartition("/")[2]


class FileReference(Frozen):
    """A path as the scene spells it, and the file that it led to."""

    href: str
    path: Path | None = None
    absolute: bool = False
    wrong_case: bool = False
    by_name: bool = False  # the folders of href led nowhere; the bare file name did
    local: bool = False  # found without the help of a referring file's folder

    @property
    def name(self) -> str:
        return file_name_in(self.href)
