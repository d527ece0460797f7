"""Telling which polygons are drawn together, and which have their corners in the same places."""

import numpy as np

from ...schema.arrays import distinct
from ...schema.base import Array
from ..subject import Subject

_ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def mixed(first: Array, second: Array) -> Array:
    """A 64-bit digest of two, in which their order matters."""
    digest: Array = (first ^ first >> _HALF) * _ODD + second
    digest ^= digest >> _HALF
    digest *= _ODD
    return digest ^ digest >> _HALF


@np.errstate(invalid="ignore")
def digests(vectors: Array) -> Array:
    """One for each row of numbers."""
    bits = np.add(vectors, 0.0, dtype=np.float64).view(np.uint64).T  # the sum turns -0 into 0
    digest: Array = bits[0]
    for column in bits[1:]:
        digest = mixed(digest, column)
    return digest


def companies(subject: Subject, chosen: Array) -> Array:
    """A number that facets share if they always show together, in one frame, and nothing says which goes on top."""
    facets = subject.facets
    numbers: dict[object, int] = {}
    of_scope = np.zeros(len(facets.looks), np.int64)
    for scope, look in facets.looks_in_use.items():
        sensors = frozenset(each for function in look.functions for each in function.domain or look.domain or ())
        is_marker = bool({"footprint", "roofline", "shadow"}.intersection(look.roles or ()))
        key = look.priority or 0, look.billboard, look.hide_at or (), sensors - {"OTW"}, is_marker
        of_scope[scope] = numbers.setdefault(key, len(numbers))
    base = subject.scene.primitives.parent[facets.row[chosen]]
    return distinct((subject.frames.number[facets.nodes(chosen)], of_scope[facets.scope[chosen]], base), len(chosen))[1]
