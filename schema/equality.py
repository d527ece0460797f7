"""Comparing models that hold arrays, which `==` cannot do."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from pydantic import BaseModel


def are_equal(one: Any, other: Any) -> bool:
    """NaN equals NaN, as it marks what is not stated. Fields that are left out of a dump do not count."""
    if one is other:
        return True
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return type(one) is type(other) and np.array_equal(one, other, equal_nan=one.dtype.kind == "f")
    if isinstance(one, BaseModel):
        names = (name for name, field in type(one).model_fields.items() if not field.exclude)
        return type(one) is type(other) and all(are_equal(getattr(one, name), getattr(other, name)) for name in names)
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        return one.keys() == other.keys() and all(are_equal(value, other[key]) for key, value in one.items())
    if _is_ordered(one) and _is_ordered(other):
        items, others = list(one), list(other)
        return len(items) == len(others) and all(map(are_equal, items, others))
    return bool(one == other or (one != one and other != other))


def _is_ordered(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | set | frozenset | Mapping | BaseModel)
