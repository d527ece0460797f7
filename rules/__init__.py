"""The rule engine, and the rules: one module per family."""

from . import anchors, damage, files, mapping, references  # noqa: F401  (importing a family registers its rules)
from .registry import RULES, Rule, UnknownRuleError, named, selected

__all__ = ["RULES", "Rule", "UnknownRuleError", "named", "selected"]
