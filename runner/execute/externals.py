"""What a file's externals mean for its own check: the images that they use, and the faults of the references."""

from collections.abc import Iterable, Iterator
from typing import Any

from ...rules.engine.context import RuleContext
from ...schema.faults import Fault, Place
from ...schema.formats import OPENFLIGHT
from ...schema.nodes import External
from ...schema.scene import Scene
from ..plan.jobs import Problem
from .link_work import fault_from
from .results import Externals, FileSummary

_NOT_PLANNED = Problem(
    "limit-exceeded",
    "this external reference was not followed: the file changed during the run, or the record is malformed",
    "check the file again, or save it again from the editor",
)


def rule_context(scene: Scene, externals: Externals, link_faults: Iterable[dict[str, Any]] = ()) -> RuleContext:
    faults = [fault_from(values) for values in link_faults]
    used_images: set[str] = set()
    all_users_known = True
    for index, external in scene.externals.items():
        unplanned = _NOT_PLANNED if external.file.path else None
        child = externals.get((external.file.href, external.inherits), unplanned)
        faults += _faults(scene, index, external, child)
        if isinstance(child, FileSummary):
            used_images.update(child.inherited_images_used)
        if "images" in external.inherits:
            all_users_known &= isinstance(child, FileSummary) and child.all_users_known
    return RuleContext(scene, frozenset(used_images), tuple(faults), all_users_known)


def _faults(scene: Scene, index: int, external: External, child: FileSummary | Problem | None) -> Iterator[Fault]:
    def fault(rule: str, message: str, help: str, cause: str = f"{external.file.href} {external.node}") -> Fault:
        place = Place(position=external.position, length=external.length, node=index)
        return Fault(rule=rule, cause=cause, message=message, help=help, places=(place,))

    if isinstance(child, Problem):
        yield fault(*child)
    if not isinstance(child, FileSummary):
        return
    if external.node is not None and external.node in child.missing_nodes:
        meant = child.missing_nodes[external.node]
        message = f'{external.file.href} has no node named "{external.node}"'
        yield fault("missing-external-node", message, f'did you mean "{meant}"?' if meant else "correct the name")
    if child.units and child.units != scene.units and scene.source.origin == OPENFLIGHT.name:
        theirs, ours = child.units.replace("-", " "), scene.units.replace("-", " ")
        message = f"external file {external.file.href} is in {theirs}, and this file is in {ours}"
        help = f"convert it to {ours}, unless the simulator does so"
        yield fault("external-in-other-units", message, help, cause=child.units)
