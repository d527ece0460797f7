"""Keeping a mistake in a plugin's rule from ending the run, or from passing for a mistake of scenelint."""

import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout

from ...schema.faults import Fault, LoadError, Place
from ...schema.findings import PLUGIN_FAILED
from .context import RuleContext
from .registry import Check, Rule


def guarded(rule: Rule, plugin: str) -> Check:
    """A rule that raises ends as if it had met a limit: what it found is kept, and the file is not checked in full."""
    own_file = rule.check.__code__.co_filename

    def check(context: RuleContext, **thresholds: float) -> Iterator[Fault]:
        faults, failure = [], None
        try:
            with redirect_stdout(sys.stderr):  # which may carry a report
                found = rule.check(context, **thresholds) or ()
                for fault in [found] if isinstance(found, Fault) else found:
                    faults += _placed(fault, context)
        except (Exception, SystemExit) as error:
            failure = error
        yield from faults
        if isinstance(failure, LoadError) and all(fault.rule == "limit-exceeded" for fault in failure.faults):
            raise failure
        if failure:
            message = f"plugin {plugin} raised {what_was_raised(failure, lambda file: file == own_file)}"
            help = "correct the plugin; its rule has not checked this file in full"
            raise LoadError(Fault(rule=rule.name, cause=PLUGIN_FAILED, message=message, help=help, places=(Place(),)))

    check.__kwdefaults__ = rule.check.__kwdefaults__
    return check


def what_was_raised(error: BaseException, is_own: Callable[[str], bool]) -> str:
    """With the last line that ran of the plugin's own code."""
    text = " ".join(f"{type(error).__name__}: {error}".removesuffix(": ").split())
    frames = [frame for frame in traceback.extract_tb(error.__traceback__)[1:] if is_own(frame.filename)]
    return f"{text} ({os.path.basename(frames[-1].filename)}, line {frames[-1].lineno})" if frames else text


def _placed(fault: object, context: RuleContext) -> list[Fault]:
    """Raises unless it is a fault at places that the scene has. One on no rows at all is left out."""
    if not isinstance(fault, Fault):
        raise TypeError(f"a rule must yield faults, as from context.node_fault, and not a {type(fault).__name__}")
    rows, scene = fault.primitives, context.scene
    if rows is None and not fault.places:
        return [context.file_fault(fault.message, fault.help, cause=fault.cause)]
    if any(place.node is not None and not 0 <= place.node < len(scene.nodes) for place in fault.places):
        raise IndexError("a fault names a node that the scene does not have")
    if rows is None:
        return [fault]
    if not rows.size:
        return [fault.model_copy(update={"primitives": None})] if fault.places else []
    if rows.ndim != 1 or rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= len(scene.primitives):
        raise IndexError("a fault's primitives must be a list of row numbers that the scene has")
    return [fault]
