"""The rule engine, and the rules: one module per family."""

# Importing a family registers its rules.
from . import (  # noqa: F401
    anchors,
    damage,
    domains,
    files,
    levels_of_detail,
    mapping,
    pex,
    references,
    signatures,
    structure,
    texture_maps,
    transmittals,
)
from .registry import RULES, Rule, UnknownRuleError, chosen, named, selected

__all__ = ["RULES", "Rule", "UnknownRuleError", "chosen", "named", "selected"]
