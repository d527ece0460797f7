"""What a plugin imports to write a rule. docs/plugins.md describes it."""

from .rules.engine.context import RuleContext
from .rules.engine.registry import rule
from .schema.faults import Fault

__all__ = ["Fault", "RuleContext", "rule"]
