"""The family `levels-of-detail`."""

from . import checks  # noqa: F401
