"""The scene under check, with the views of it that several rules need. Each is worked out once, if at all."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import NamedTuple, TypeVar

import numpy as np

from ...geometry.face_table import Facets
from ...geometry.node_transforms import Frames
from ...geometry.polygon_defects import Outlines
from ...schema.appearance import PLAIN, Appearance
from ...schema.arrays import grouped
from ...schema.base import Array
from ...schema.faults import Fault, Place
from ...schema.formats import OPENFLIGHT
from ...schema.images import Image
from ...schema.nodes import External
from ...schema.scene import Scene
from ...schema.visits import Visits
from .texture_layers import Coats
from .uv_bindings import Pairing

_View = TypeVar("_View")


class Holder(NamedTuple):
    """Where an appearance is stated: at a node or a property set, or on all the primitives that share it."""

    places: tuple[Place, ...] = ()
    rows: Array | None = None

    def fault(self, message: str, help: str, *, cause: str) -> Fault:
        return Fault(cause=cause, message=message, help=help, places=self.places, primitives=self.rows)


@dataclass
class RuleContext:
    scene: Scene
    images_used_by_children: frozenset[str] = frozenset()  # used by the files that inherit this one's images
    link_faults: tuple[Fault, ...] = ()  # seen while following the externals
    all_users_known: bool = True  # False if one of those files could not be read to its end

    def loader_faults(self, rule: str) -> Iterator[Fault]:
        """What only a loader could see."""
        return (fault for fault in (*self.scene.faults, *self.link_faults) if fault.rule == rule)

    @property
    def follows_sedris(self) -> bool:
        """OpenFlight has conventions of its own, which a scene keeps when it is converted."""
        return self.scene.source.origin != OPENFLIGHT.name

    @cached_property
    def externals(self) -> dict[int, External]:
        return self.scene.externals

    @cached_property
    def visits(self) -> Visits:
        return Visits(self.scene)

    @cached_property
    def pairing(self) -> Pairing:
        return Pairing(self.scene, self.visits)

    @cached_property
    def facets(self) -> Facets:
        return Facets(self.scene, self.visits)

    @cached_property
    def outlines(self) -> Outlines:
        return Outlines(self.facets)

    @cached_property
    def coats(self) -> Coats:
        return Coats(self.scene, self.visits, self.facets, self.pairing)

    @cached_property
    def frames(self) -> Frames:
        return Frames(self.scene)

    @cached_property
    def appearances(self) -> list[Appearance]:
        """Those of the property sets, the nodes and the primitives."""
        scene = self.scene
        of_nodes = [node.appearance for node in scene.nodes if node.appearance is not PLAIN]
        return [*scene.property_sets.values(), *of_nodes, *scene.primitives.appearances]

    def appearance_uses(self, wanted: Callable[[Appearance], object]) -> list[tuple[Appearance, Holder]]:
        """Each wanted appearance, with what states it. The primitives are searched only if one of theirs is wanted."""
        scene, primitives = self.scene, self.scene.primitives
        if not any(map(wanted, self.appearances)):
            return []
        found = []
        for id, look in scene.property_sets.items():
            if wanted(look):
                found.append((look, Holder(places=(Place(label=id),))))
        for index, node in enumerate(scene.nodes):
            if node.appearance is not PLAIN and wanted(node.appearance):
                found.append((node.appearance, Holder(places=(self.node_place(index),))))
        is_wanted = np.array([bool(wanted(look)) for look in primitives.appearances], bool)
        if is_wanted.any():
            rows = np.flatnonzero(is_wanted[primitives.appearance])
            numbers, group = np.unique(primitives.appearance[rows], return_inverse=True)
            for number, members in zip(numbers.tolist(), grouped(rows, group), strict=True):
                found.append((primitives.appearances[number], Holder(rows=members)))
        return found

    @cached_property
    def used_image_ids(self) -> frozenset[str]:
        scene, looks = self.scene, self.appearances
        # Any entry of a library that is lent to another file may be used there.
        lent = {library for external in self.externals.values() for library in external.inherits}
        materials = scene.materials if "materials" in lent else {look.material for look in looks}
        styles = scene.light_point_styles if "light-point-styles" in lent else {x.light_point_style for x in looks}
        ids: list[str | None] = [image for id in materials for image in scene.images_sampled("materials", id)]
        ids += [image for id in styles for image in scene.images_sampled("light-point-styles", id)]
        ids += [entry.image for entry in scene.tables.texture_mappings]
        ids += [entry.image for entry in scene.tables.patterns]
        for look in looks:
            ids += [look.detail_image, *(function.image for function in look.functions)]
        return self.images_used_by_children.union(
            scene.source.images_used_elsewhere, (id for id in ids if id is not None)
        )

    @property
    def own_images(self) -> list[Image]:
        """An inherited library is judged in the file that holds it."""
        return [] if "images" in self.scene.source.inherited else list(self.scene.images.values())

    @property
    def used_images(self) -> list[Image]:
        return [image for image in self.own_images if image.id in self.used_image_ids]

    def image_label(self, id: str) -> str:
        """What its author calls an image: the id if they chose one, or else the file name."""
        image = self.scene.images.get(id)
        if self.scene.source.format != OPENFLIGHT:
            return id
        return (image and image.file and image.file.name) or f"{self.scene.source.format.image} {id}"

    def address_note(self, what: str, position: int | None) -> str:
        """For a message: the address of the part at fault, where parts have addresses of their own."""
        address = position is not None and self.scene.source.format.locate(position).get("address")
        return f" (see the {what} at {address})" if address else ""

    def image_place(self, image: Image) -> Place:
        label = f"{self.scene.source.format.image} {image.id}"
        return Place(position=image.position, length=image.length, label=label, image=image.id)

    def node_place(self, index: int) -> Place:
        node = self.scene.nodes[index]
        return Place(position=node.position, length=node.length, node=index)

    def node_fault(self, index: int, message: str, help: str, *, cause: str) -> Fault:
        return Fault(cause=cause, message=message, help=help, places=(self.node_place(index),))


def cached_view(work: Callable[[RuleContext], _View]) -> Callable[[RuleContext], _View]:
    """The result is kept on the context, as its own cached views are."""

    @wraps(work)
    def view(context: RuleContext) -> _View:
        if work.__name__ not in vars(context):
            vars(context)[work.__name__] = work(context)
        result: _View = vars(context)[work.__name__]
        return result

    return view
