"""The rule engine, and the rules: one module per family."""

# Importing a family registers its rules.
from . import (  # noqa: F401
    anchors,
    budgets,
    cdb,
    damage,
    domains,
    files,
    images,
    levels_of_detail,
    mapping,
    nodes,
    pex,
    polygons,
    references,
    signatures,
    structure,
    texture_maps,
    texturing,
    transmittals,
)
from .registry import RULES, Rule, named, selected

__all__ = ["RULES", "Rule", "named", "selected"]
