"""The file formats."""

from typing import Any, Literal

from .frozen import Frozen


class Format(Frozen):
    """A file format, with its own words for the things that messages speak of."""

    name: str
    unit: Literal["offset", "line", "address"]
    polygon: str
    function: str
    coordinate: str
    image: str
    image_library: str

    def locate(self, position: int) -> dict[str, Any]:
        """A position as the field of a finding. An address is packed as file << 32 | block << 16 | slot."""
        if self.unit == "address":
            return {"address": f"{position >> 32},{position >> 16 & 0xFFFF},{position & 0xFFFF}"}
        return {self.unit: position}


OPENFLIGHT = Format(
    name="openflight",
    unit="offset",
    polygon="face",
    function="texture",
    coordinate="UV set",
    image="texture",
    image_library="texture palette",
)
XML = Format(
    name="xml",
    unit="line",
    polygon="polygon",
    function="image mapping function",
    coordinate="texture coordinate",
    image="image",
    image_library="image library",
)
STF = XML.model_copy(update={"name": "stf", "unit": "address"})
FORMATS = (OPENFLIGHT, STF, XML)
