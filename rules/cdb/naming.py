"""What the name of a file in a CDB datastore says about it."""

import re
from typing import NamedTuple

from .tiles import Tile

GT_ENTRY, GT_GEOMETRY, MOVING, GS_GEOMETRY, TILED_2D = 500, 510, 600, 300, 310
INTERIORS = (506, 305)
OLD_GT_TEXTURE = 501
MATERIAL_MAPS = (304, 308, 504, 509, 604)  # a palette may list these, but they are no textures
ARCHIVED = (300, 301, 305, 306)
COARSEST_LOD, FINEST_LOD = -10, 23

_FIELDS = {
    "LatLon": r"(?P<latitude>[NS]\d\d)(?P<longitude>[EW]\d{3})",
    "Snnn": r"S(?P<kind>\d{3})",
    "Tnnn": r"T(?P<index>\d{3})",
    "LOD": r"(?P<lod>L[01]\d|L2[0-3]|LC0[1-9]|LC10)",
    "Wnn": r"W(?P<width>\d\d)",
    "Un": r"(?P<row>U\d+)",
    "Rn": r"(?P<column>R\d+)",
    "FC": r"[A-Z0-9]{5}",
    "FSC": r"\d{3}",
    "MODL": r".{1,32}",
    "MMDC": r"\d+(?:_\d+){6}",
    "TNAM": r"(?P<texture>[A-Za-z0-9]{2}.{0,30})",
}


class NamePattern(NamedTuple):
    fields: str
    requirement: str


_GS_MODEL = "Snnn_Tnnn_LOD_Un_Rn_FC_FSC_MODL"
MODEL_PATTERNS = {
    500: NamePattern("D500_Snnn_Tnnn_FC_FSC_MODL", "V1-46 GT entry file names"),
    510: NamePattern("D510_Snnn_Tnnn_LOD_FC_FSC_MODL", "V1-47 GT geometry names"),
    506: NamePattern("D506_Snnn_Tnnn_LOD_FC_FSC_MODL", "V1-52 GT interior names"),
    600: NamePattern("D600_Snnn_Tnnn_MMDC", "V1-58 moving model names"),
    300: NamePattern(f"LatLon_D300_{_GS_MODEL}", "V1-69 GS geometry names"),
    305: NamePattern(f"LatLon_D305_{_GS_MODEL}", "Volume 1, GS interior names"),
    310: NamePattern("LatLon_D310_Snnn_Tnnn_LOD_Un_Rn", "Volume 1, tile names"),
}
TEXTURE_PATTERNS = {
    511: NamePattern("D511_Snnn_Tnnn_LOD_TNAM", "V1-49 GT texture names"),
    501: NamePattern("D501_Snnn_Tnnn_Wnn_TNAM", "V1-49 GT texture names"),
    507: NamePattern("D507_Snnn_Tnnn_LOD_TNAM", "V1-54 GT interior texture names"),
    601: NamePattern("D601_Snnn_Tnnn_Wnn_TNAM", "V1-60 moving model texture names"),
    301: NamePattern("LatLon_D301_Snnn_Tnnn_LOD_Un_Rn_TNAM", "V1-70 GS texture names"),
    306: NamePattern("LatLon_D306_Snnn_Tnnn_LOD_Un_Rn_TNAM", "Volume 1, GS interior texture names"),
}

_ARCHIVE_PATTERNS = {
    dataset: NamePattern(f"LatLon_D{dataset}_S001_T001_LOD_Un_Rn", "V1-68 GS archives")
    for dataset in (*range(300, 310), 311)
}

# Selectors count from 1. Volume 1 gives the highest in Tables 5-8 to 5-10, 5-37 and 5-38.
_ANY = 999
_HIGHEST_OF_MODELS = {  # S and T, by dataset
    500: (1, 1),
    510: (1, 1),
    506: (1, _ANY),
    600: (_ANY, _ANY),
    300: (1, _ANY),
    305: (1, _ANY),
    310: (1, 1),
}
_HIGHEST_OF_TEXTURES = {1: 1, 2: 12, 3: 4, 9: 4, 99: 3}  # T, by kind


def lod_name(lod: int) -> str:
    return f"L{lod:02}" if lod >= 0 else f"LC{-lod:02}"


class Name:
    """A misspelt name may still show its dataset. Its other fields are then None."""

    def __init__(self, text: str, patterns: dict[int, NamePattern]) -> None:
        self.text = text
        code = re.match(r"(?:[NS]\d+[EW]\d+_)?D(\d{3})_", text, re.IGNORECASE | re.ASCII)
        self.dataset = int(code[1]) if code else None
        self.pattern = patterns.get(self.dataset or 0)
        self._match = None
        if self.pattern:
            expression = "_".join(_FIELDS.get(field, field) for field in self.pattern.fields.split("_"))
            self._match = re.fullmatch(rf"{expression}\.\w+", text, re.ASCII)
        fields = self._match.groupdict() if self._match else {}
        self.is_valid = bool(fields)
        self.kind = int(fields["kind"]) if "kind" in fields else None
        self.index = int(fields["index"]) if "index" in fields else None
        self.width = int(fields["width"]) if "width" in fields else None
        self.lod = int(fields["lod"][1:].replace("C", "-")) if "lod" in fields else None
        self.texture: str | None = fields.get("texture")
        self.tile = None
        if "latitude" in fields and self.lod is not None:
            self.tile = Tile(fields["latitude"], fields["longitude"], self.lod, fields["row"], fields["column"])

    @property
    def selectors_out_of_range(self) -> list[tuple[str, int, int]]:
        """The letter, the value and the highest value of each. The kinds of texture are a list, not a range."""
        if self.kind is None or self.index is None:
            return []
        if self.dataset in _HIGHEST_OF_MODELS:
            highest_kind, highest_index = _HIGHEST_OF_MODELS[self.dataset]
            selectors = [("S", self.kind, highest_kind), ("T", self.index, highest_index)]
        else:
            selectors = [("T", self.index, _HIGHEST_OF_TEXTURES.get(self.kind, _ANY))]
        return [(letter, value, highest) for letter, value, highest in selectors if not 1 <= value <= highest]

    @property
    def archive(self) -> str:
        """The one that a geospecific file belongs in. Its selectors do not follow those of its members."""
        fields = self.text.split("_")
        return "_".join([*fields[:2], "S001_T001", *fields[4:7]]) + ".zip"

    def changed(self, field: str, text: str) -> str:
        """The name of a related file."""
        start, end = self._match.span(field) if self._match else (0, 0)
        return self.text[:start] + text + self.text[end:]


def is_replaceable(text: str) -> bool:
    """Whether a later version can replace a model or archive of this name. An archive is only replaced whole."""
    if not text.endswith((".flt", ".zip")):
        return False
    is_archive = text.endswith(".zip")
    name = Name(text, _ARCHIVE_PATTERNS if is_archive else MODEL_PATTERNS)
    is_in_range = not name.selectors_out_of_range and not (name.tile and name.tile.problem)
    return name.is_valid and is_in_range and (is_archive or name.dataset not in ARCHIVED)
