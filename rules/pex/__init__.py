"""The family `pex`."""

from . import checks  # noqa: F401
