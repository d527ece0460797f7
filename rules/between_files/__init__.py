"""Faults that show only when a master is taken with the files that it refers to."""

from . import budgets, cracks, image_names  # noqa: F401
