"""The grid of tiles that a datastore divides the Earth into."""

from typing import NamedTuple

# The latitude at which each zone ends, and how many degrees wide its geocells are.
_GEOCELL_WIDTHS = {50: 1, 70: 2, 75: 3, 80: 4, 89: 6, 100: 12}
_DEGREES = {"N": range(90), "S": range(1, 91), "E": range(180), "W": range(1, 181)}


class TileProblem(NamedTuple):
    field: str
    reason: str
    requirement: str


class Tile(NamedTuple):
    """The fields are spelt as in a file's name: N32, W118, U3 and R7."""

    latitude: str
    longitude: str
    lod: int
    row: str
    column: str

    @property
    def geocell_width(self) -> int:
        """In degrees."""
        degrees = int(self.latitude[1:])
        if self.latitude.startswith("S"):
            degrees -= 1  # the edge that is nearer the equator decides the width
        return next(width for end, width in _GEOCELL_WIDTHS.items() if degrees < end)

    @property
    def divisions(self) -> int:
        """How many rows, and how many columns, a geocell has at this level."""
        return 1 << max(self.lod, 0)

    @property
    def problem(self) -> TileProblem | None:
        """Why there is no such tile."""
        latitude, longitude, width = self.latitude, self.longitude, self.geocell_width
        if int(latitude[1:]) not in _DEGREES[latitude[0]]:
            return TileProblem(latitude, "latitudes run from S90 to S01, and from N00 to N89", "V1-65 latitude")
        if int(longitude[1:]) not in _DEGREES[longitude[0]]:
            return TileProblem(longitude, "longitudes run from W180 to W001, and from E000 to E179", "V1-66 longitude")
        if int(longitude[1:]) % width:
            return TileProblem(longitude, f"geocells at {latitude} start every {width} degrees", "V1-66 longitude")
        for field in self.row, self.column:
            letter, number = field[0], int(field[1:])
            if number >= self.divisions:
                return TileProblem(field, f"the last at its level is {letter}{self.divisions - 1}", "V1-67 tile names")
            if field != f"{letter}{number}":
                return TileProblem(field, f"a simulator looks for {letter}{number}", "V1-67 tile names")
        return None
