"""The units of length. They stand alone so that checking settings need not import NumPy."""

from typing import Literal

Units = Literal["metres", "kilometres", "feet", "inches", "nautical-miles"]
