"""64-bit digests, by which equal rows of numbers are found with one sort."""

import numpy as np

from ..schema.base import Array

_ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def mixed(first: Array, second: Array) -> Array:
    """A digest of two, in which their order matters."""
    digest: Array = (first ^ (first >> _HALF)) * _ODD + second
    digest ^= digest >> _HALF
    digest *= _ODD
    digest ^= digest >> _HALF
    return digest


@np.errstate(invalid="ignore")
def digests(vectors: Array) -> Array:
    """One for each vector along the last axis."""
    bits = np.add(vectors, 0.0, dtype=np.float64).view(np.uint64)  # the sum turns -0 into 0
    digest: Array = bits[..., 0]
    for axis in range(1, bits.shape[-1]):
        digest = mixed(digest, bits[..., axis])
    return digest
