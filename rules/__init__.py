"""The rule engine, and the rules: one module per family."""

# Importing a family registers its rules.
from . import anchors, damage, files, mapping, pex, references, texture_maps  # noqa: F401
from .registry import RULES, Rule, UnknownRuleError, chosen, named, selected

__all__ = ["RULES", "Rule", "UnknownRuleError", "chosen", "named", "selected"]
