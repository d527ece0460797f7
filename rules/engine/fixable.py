"""Whether the scene that a fault is in allows its fix."""

from ...schema.faults import Fault
from ...schema.fixes import Fix, NoFix
from ...schema.formats import STF
from ...schema.scene import Scene

NEVER_EDITED = "an STF transmittal is never edited"


def fix_for(fault: Fault, scene: Scene) -> Fix | NoFix | None:
    fix = fault.fix
    if not isinstance(fix, Fix) or fix.file:
        return fix
    if scene.source.format == STF:
        return NoFix(reason=NEVER_EDITED)
    if scene.source.format not in fix.formats:
        return NoFix(reason="only paths are fixed in scene XML")
    unfixable_losses = [loss for loss in scene.losses if not isinstance(loss.fix, Fix)]
    if unfixable_losses or not (scene.source.complete or scene.losses):
        return NoFix(reason="the file is damaged")
    return fix
