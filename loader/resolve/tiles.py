"""Where a CDB datastore keeps a file that a model names: in the ZIP archive of its tile."""

import re
from collections.abc import Iterator
from pathlib import Path

from .storage import split

_TILE = r"[NS]\d\d[EW]\d{3}_D\d{3}_S\d{3}_T\d{3}_L(?:\d\d|C\d\d)_U\d+_R\d+"
_MEMBER = re.compile(rf"({_TILE})_(.+)", re.IGNORECASE)
_ARCHIVE = re.compile(rf"({_TILE})\.zip", re.IGNORECASE)


def through_archive(parts: list[str]) -> list[str] | None:
    """The same route, into the archive that the file's name starts with."""
    match = _MEMBER.fullmatch(parts[-1]) if parts else None
    return [*parts[:-1], f"{match[1]}.zip", parts[-1]] if match else None


def in_sibling_archive(model_folder: Path, name: str) -> Iterator[tuple[Path, list[str]]]:
    """Routes to a texture in the archive of the model's own tile. Real palettes name it by another tile's prefix."""
    archive = Path((split(model_folder) or [""])[0])
    if (tile := _ARCHIVE.fullmatch(archive.name)) and "_D300_" in tile[1]:
        sibling, texture = tile[1].replace("_D300_", "_D301_"), _MEMBER.fullmatch(name)
        for member in dict.fromkeys([name, f"{sibling}_{texture[2] if texture else name}"]):
            for above in ([], ["..", "..", "..", "301_GSModelTexture", *archive.parts[-3:-1]]):
                yield archive.parent, [*above, f"{sibling}.zip", member]
