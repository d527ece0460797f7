"""Short names for values, which are the same on every machine."""

from blake3 import blake3


def digest_of(*values: object) -> str:
    """The values must have a `repr` that is the same in every process, so no sets."""
    return blake3(ascii(values).encode()).hexdigest(16)
