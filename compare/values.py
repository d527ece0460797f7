"""Fields as plain values that can be digested, compared and put into words."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from blake3 import blake3
from pydantic import BaseModel

from ..schema.diff_details import Fields
from ..schema.scene import Units

_SYMBOLS: dict[Units, str] = {"metres": "m", "kilometres": "km", "feet": "ft", "inches": "in", "nautical-miles": "nmi"}
_LONGEST_VALUE = 70  # characters, in a message
_MOST_CLAUSES = 4
_ROUNDING = 1e-6  # a few steps of single precision
_PLURAL = re.compile(r"[^ aisu]s($| of | for )")  # not "wrap s", "bias", "axis", "class" or "radius"


@dataclass(frozen=True)
class Entry:
    """An entry of a palette. Two are equal if they hold the same, whatever their indices."""

    digest: int
    label: str = field(compare=False, repr=False)


def digest_of(*values: object) -> int:
    return int.from_bytes(blake3(ascii(values).encode()).digest(8))


def plain(value: Any) -> Any:
    """Without positions in the file, unset fields or negative zeros."""
    if isinstance(value, BaseModel):
        value = {name: getattr(value, name) for name in type(value).model_fields if name != "position"}
    if isinstance(value, dict):
        return {name: plain(item) for name, item in sorted(value.items()) if item is not None}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value + 0.0 if isinstance(value, float) else value


def fields_of(model: BaseModel | None, without: Collection[str] = ()) -> Fields:
    return {name.replace("_", " "): value for name, value in (plain(model) or {}).items() if name not in without}


def differing(old: Fields, new: Fields, lengths: Collection[str] = (), tolerance: float = 0) -> list[str]:
    """The names of the fields that differ. The tolerance is for lengths and points, and lets others be rounded."""
    names = []
    for name in old | new:
        before, after = old.get(name), new.get(name)
        if repr(before) == repr(after):  # unlike ==, this takes a NaN for itself
            continue
        owner = name.partition(" of ")[2]
        if owner.startswith("texture") and (owner in old) != (owner in new):  # its settings come and go with it
            continue
        if tolerance and name not in lengths and is_rounding(before, after):
            continue
        if name not in lengths or before is None or after is None or not distance(before, after) <= tolerance:
            names.append(name)
    return names


def is_rounding(old: Any, new: Any) -> bool:
    """Whether numbers differ only as they do after a tool has held them in single precision."""
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(is_rounding, old, new))
    are_numbers = isinstance(old, float) and isinstance(new, float)
    return are_numbers and math.isclose(old, new, rel_tol=_ROUNDING, abs_tol=_ROUNDING)


def distance(old: Any, new: Any) -> float:
    """Between two numbers or two points."""
    return math.dist(old, new) if isinstance(old, list) else abs(new - old)


def as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {name.replace(" ", "_"): as_json(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, float) and not math.isfinite(value):  # JSON has no such numbers
        return str(value)
    return value.label if isinstance(value, Entry) else value


def values_of(names: list[str], old: Fields, new: Fields) -> dict[str, Any]:
    """The `old` and `new` of a change to these fields."""
    return {side: as_json({name: fields.get(name) for name in names}) for side, fields in (("old", old), ("new", new))}


def in_words(value: Any, digits: int = 6) -> str:
    if value is None or value == []:
        return "none"
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        return f"{value:.{digits}g}"
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return f"({', '.join(in_words(item, digits) for item in value)})"
    return value.label if isinstance(value, Entry) else str(value)


def both_in_words(old: Any, new: Any) -> tuple[str, str]:
    """With enough digits to tell them apart."""
    for digits in (6, 9, 12, 17):
        before, after = in_words(old, digits), in_words(new, digits)
        if before != after:
            break
    return before, after


def length_in_words(length: float, units: Units) -> str:
    rounded = float(f"{length:.3g}")
    return f"{rounded:g} {symbol_of(units)}"


def symbol_of(units: Units) -> str:
    return _SYMBOLS[units]


def clause(name: str, old: Any, new: Any) -> str:
    if isinstance(old, bytes) or isinstance(new, bytes):
        return f"{name} {'was added' if old is None else 'was removed' if new is None else 'changed'}"
    if " of texture" in name:  # only the settings that differ from their defaults are kept
        old, new = ("the default" if value is None else value for value in (old, new))
    before, after = both_in_words(old, new)
    if before == after or max(len(before), len(after)) > _LONGEST_VALUE:
        return f"{name} changed"
    is_, was = ("are", "were") if _PLURAL.search(name) else ("is", "was")
    if old is None and isinstance(new, bool):
        return f"{name} {is_} now {after}"
    if new is None and isinstance(old, bool):
        return f"{name} {is_} no longer {before}"
    return f"{name} {is_} now {after}, {was} {before}"


def clauses(names: list[str], old: Fields, new: Fields) -> str:
    return joined([clause(name, old.get(name), new.get(name)) for name in names])


def joined(parts: list[str]) -> str:
    if len(parts) > _MOST_CLAUSES:
        parts = [*parts[: _MOST_CLAUSES - 1], f"and {len(parts) - _MOST_CLAUSES + 1:,} more"]
    return "; ".join(parts)
