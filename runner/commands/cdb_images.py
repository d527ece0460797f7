"""The images of a CDB datastore that a simulator loads by name, though no face names them."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from ...loader.files import is_empty
from ...schema.files import file_name_in

_GEOCELL, _LOD = r"[NS]\d\d[EW]\d{3}", r"LC?\d\d"
_SELECTORS = r"S(?P<kind>\d{3})_T(?P<index>\d{3})"
_RASTER = re.compile(rf"{_GEOCELL}_D\d{{3}}_{_SELECTORS}_{_LOD}_U\d+_R\d+\.\w+")
_IN_TILE = re.compile(rf"(?P<dataset>{_GEOCELL}_D30[1468])_{_SELECTORS}_{_LOD}_U\d+_R\d+_(?P<rest>.+)")
_IN_LIBRARY = re.compile(rf"(?P<dataset>D(?:50[1479]|511|60[14]))_{_SELECTORS}_(?:{_LOD}|W\d\d)_(?P<rest>.+)")
_MATERIAL_MAPS = ("D304", "D308", "D504", "D509", "D604")
_SKINS = (1, 2, 3, 4, 5, 6, 9, 10)  # the kinds of base texture that can stand in for each other


def _texture_of(name: str, folder: str) -> tuple[str, ...] | None:
    """What the levels and the skins of one texture share, or the layers of one material map."""
    if match := _IN_TILE.fullmatch(name):
        folder = ""  # each level is in another tile
    elif not (match := _IN_LIBRARY.fullmatch(name)):
        return None
    has_variants = int(match["kind"]) in _SKINS or match["dataset"].endswith(_MATERIAL_MAPS)
    selectors = () if has_variants else (match["kind"], match["index"])
    return folder, match["dataset"], match["rest"], *selectors


class CdbImages:
    def __init__(self, entries: Iterable[tuple[str, str]]) -> None:
        """`entries` are those of all palettes, used or not: each one's path as written, and its real path if found."""
        self._listed = {
            _texture_of(os.path.basename(path) or file_name_in(href), os.path.dirname(path)) for href, path in entries
        }

    def is_wanted(self, real_path: str) -> bool:
        folder, name = os.path.split(real_path)
        if texture := _texture_of(name, folder):
            # An empty one deletes the texture of an earlier version, which would come back without it.
            return texture in self._listed or is_empty(Path(real_path))
        return bool(_RASTER.fullmatch(name))
