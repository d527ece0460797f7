"""An index of which scene files may refer to which.

It matches by file name, so it can list too many parents, but never too few.
"""

import os
from collections.abc import Iterable, Mapping

from ...loader.resolve.spelling import folded, spellings
from ...loader.scan import FileScan
from ...schema.files import file_name_in


class ReferenceIndex:
    def __init__(self, scans: Mapping[str, FileScan], real_paths: Mapping[str, str]) -> None:
        """`scans` are of the possible parents, and `real_paths` of all the scene files, as some may be links."""
        self._real_paths = real_paths
        self._names: dict[str, set[str]] = {}  # by real path
        for path, real_path in real_paths.items():
            self._names.setdefault(real_path, set()).add(_key(os.path.basename(path)))
        self._parents: dict[str, set[str]] = {}  # by name
        for file, scan in scans.items():
            for external in scan.externals:
                for spelling in spellings(file_name_in(external.href.strip())):
                    self._parents.setdefault(_key(spelling), set()).add(file)

    def parents(self, file: str) -> set[str]:
        real_path = self._real_paths.get(file, file)
        names = {_key(os.path.basename(real_path)), *self._names.get(real_path, ())}
        return {parent for name in names for parent in self._parents.get(name, ())}

    def ancestors(self, files: Iterable[str]) -> set[str]:
        found: set[str] = set()
        waiting = list(files)
        while waiting:
            new = self.parents(waiting.pop()) - found
            found |= new
            waiting += new
        return found


def _key(name: str) -> str:
    return folded(name.rpartition(":")[2])  # a path may be C:tile.flt
