"""The rule engine, and the rules: one module per family."""

# Importing a family registers its rules.
from . import (  # noqa: F401
    anchors,
    between_files,
    budgets,
    cdb,
    damage,
    domains,
    files,
    images,
    lod,
    mapping,
    materials,
    nodes,
    pex,
    polygons,
    records,
    references,
    signatures,
    standards,
    structure,
    texture_maps,
    texturing,
    transmittals,
)
from .engine.registry import RULES, Rule, named, selected

__all__ = ["RULES", "Rule", "named", "selected"]
