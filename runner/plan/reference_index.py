"""An index of which scene files may refer to which.

It matches by file name, so it can list too many parents, but never too few.
"""

import os
from collections.abc import Iterable, Mapping

from ...loader.resolve.spelling import folded, spellings
from ...loader.scan import FileScan
from ...schema.files import file_name_in


class ReferenceIndex:
    def __init__(self, files: Iterable[str], scans: Mapping[str, FileScan]) -> None:
        self._parents: dict[str, set[str]] = {}
        for file in files:
            for external in scans[file].externals:
                name = file_name_in(external.href.strip()).rpartition(":")[2]  # as in C:tile.flt
                for spelling in spellings(name):
                    self._parents.setdefault(folded(spelling), set()).add(file)

    def parents(self, file: str) -> set[str]:
        return self._parents.get(folded(os.path.basename(file).rpartition(":")[2]), set())

    def ancestors(self, files: Iterable[str]) -> set[str]:
        found: set[str] = set()
        waiting = list(files)
        while waiting:
            new = self.parents(waiting.pop()) - found
            found |= new
            waiting += new
        return found
