"""Where a CDB datastore keeps a file that a model names: in the ZIP archive of its tile."""

import re
from collections.abc import Iterator
from pathlib import Path

from .storage import split

_TILE = (
    r"(?P<geocell>[NS]\d\d[EW]\d{3})_(?P<dataset>D\d{3})_(?P<selectors>S\d{3}_T\d{3})_"
    r"(?P<place>L(?:\d\d|C\d\d)_U\d+_R\d+)"
)
_MEMBER = re.compile(rf"{_TILE}_(?P<rest>.+)", re.IGNORECASE)
_ARCHIVE = re.compile(rf"{_TILE}\.zip", re.IGNORECASE)
_OF_ARCHIVES = "S001_T001"  # whatever the selectors of their members
# By the dataset of a model: that of its textures, and their folder.
_TEXTURES = {"D300": ("D301", "301_GSModelTexture"), "D305": ("D306", "306_GSModelInteriorTexture")}


def through_archive(parts: list[str]) -> Iterator[list[str]]:
    """The same route, into the archive of the file's tile; then into one that is misnamed with the file's selectors."""
    if parts and (file := _MEMBER.fullmatch(parts[-1])):
        for selectors in dict.fromkeys([_OF_ARCHIVES, file["selectors"]]):
            yield [*parts[:-1], f"{file['geocell']}_{file['dataset']}_{selectors}_{file['place']}.zip", parts[-1]]


def in_sibling_archive(model_folder: Path, name: str) -> Iterator[tuple[Path, list[str]]]:
    """Routes to a texture in the archive of the model's own tile. Real palettes name it by another tile's prefix."""
    archive = Path((split(model_folder) or [""])[0])
    tile = _ARCHIVE.fullmatch(archive.name)
    if not tile or tile["dataset"] not in _TEXTURES:
        return
    dataset, folder = _TEXTURES[tile["dataset"]]
    start, texture = f"{tile['geocell']}_{dataset}", _MEMBER.fullmatch(name)
    # The selectors stay, or a night map that is missing would be taken for its base texture.
    selectors, rest = (texture["selectors"], texture["rest"]) if texture else (_OF_ARCHIVES, name)
    for member in dict.fromkeys([name, f"{start}_{selectors}_{tile['place']}_{rest}"]):
        for above in ([], ["..", "..", "..", folder, *archive.parts[-3:-1]]):
            yield archive.parent, [*above, f"{start}_{_OF_ARCHIVES}_{tile['place']}.zip", member]
