"""The scene under check, with the views of it that several rules need. Each is worked out once, if at all."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ...geometry.extent import Extent, measure
from ...geometry.face_table import FaceTable
from ...geometry.node_transforms import NodeTransforms
from ...geometry.polygon_defects import PolygonDefects
from ...geometry.scene_graph import SceneGraph
from ...schema.appearance import PLAIN, Appearance
from ...schema.arrays import grouped
from ...schema.base import Array
from ...schema.faults import Fault, LoadError, Place
from ...schema.formats import OPENFLIGHT
from ...schema.hierarchy import Hierarchy
from ...schema.images import EncodedPixels, Image, ImageProblem
from ...schema.nodes import External
from ...schema.primitives import Kind
from ...schema.scene import Scene
from ...schema.settings import Standard
from ...schema.visits import Uses, Visits
from .texture_layers import TextureLayers
from .uv_bindings import UvBindings

_View = TypeVar("_View")


class _LimitMet(NamedTuple):
    """Cached in place of a view. The error itself is not, since its traceback holds on to the unfinished work."""

    faults: tuple[Fault, ...]


def cached_view(work: Callable[["RuleContext"], _View]) -> Callable[["RuleContext"], _View]:
    """Calls a function once for each context. If it meets a limit, later calls raise that again without the work."""

    @wraps(work)
    def view(context: "RuleContext") -> _View:
        if work not in context._views:
            try:
                context._views[work] = work(context)
            except LoadError as error:
                context._views[work] = _LimitMet(error.faults)
        result: _View | _LimitMet = context._views[work]
        if isinstance(result, _LimitMet):
            raise LoadError(*result.faults)
        return result

    return view


class _SharedVisits(Visits):
    """Remembers that `uses` met its limit, since most rules ask for it."""

    _limit_faults: tuple[Fault, ...] = ()

    @cached_property
    def uses(self) -> Uses:
        if self._limit_faults:
            raise LoadError(*self._limit_faults)
        try:
            return super().uses
        except LoadError as error:
            self._limit_faults = error.faults
            raise


class Site(NamedTuple):
    """Where something is stated: at a node, a property set or an image, or on all the primitives that share it."""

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
    # A run answers from what its workers have decoded, so that no image is decoded twice.
    verify_pixels: Callable[[EncodedPixels], ImageProblem | None] = lambda pixels: pixels.verify()
    standards: tuple[Standard, ...] = field(default=(), init=False)  # those that apply; set by the engine
    met_a_limit: bool = field(default=False, init=False)  # set by the engine, even if the finding is ignored
    _views: dict[object, Any] = field(default_factory=dict, init=False, repr=False, compare=False)  # by function

    def loader_faults(self, rule: str) -> Iterator[Fault]:
        """What only a loader could see."""
        return iter(self.recorded_faults.get(rule, ()))

    @cached_property
    def recorded_faults(self) -> dict[str, list[Fault]]:
        """By rule."""
        by_rule: dict[str, list[Fault]] = {}
        for fault in (*self.scene.faults, *self.link_faults):
            by_rule.setdefault(fault.rule, []).append(fault)
        return by_rule

    @cached_property
    def origin(self) -> str:
        """The name of the format that the scene was made in."""
        return self.scene.source.origin

    @property
    def follows_sedris(self) -> bool:
        """OpenFlight has conventions of its own, which a scene keeps when it is converted."""
        return self.origin != OPENFLIGHT.name

    @cached_property
    def externals(self) -> dict[int, External]:
        return self.scene.externals

    @property
    @cached_view
    def visits(self) -> Visits:
        return _SharedVisits(self.scene)

    @property
    @cached_view
    def extent(self) -> Extent:
        _ = self.visits.uses  # `measure` makes visits of its own, and would work its way up to the same limit again
        return measure(self.scene)

    @cached_property
    def graph(self) -> SceneGraph:
        return SceneGraph(self.scene)

    @cached_property
    def uv_bindings(self) -> UvBindings:
        return UvBindings(self.scene, self.visits)

    @cached_property
    def faces(self) -> FaceTable:
        return FaceTable(self.scene, self.visits)

    @cached_property
    def defects(self) -> PolygonDefects:
        return PolygonDefects(self.faces)

    @cached_property
    def texture_layers(self) -> TextureLayers:
        return TextureLayers(self.scene, self.visits, self.faces, self.uv_bindings)

    @cached_property
    def node_transforms(self) -> NodeTransforms:
        return NodeTransforms(self.scene)

    @cached_property
    def appearances(self) -> list[Appearance]:
        """Those of the property sets, the nodes and the primitives."""
        scene = self.scene
        of_nodes = [node.appearance for node in scene.nodes if node.appearance is not PLAIN]
        return [*scene.property_sets.values(), *of_nodes, *scene.primitives.appearances]

    def appearance_uses(self, wanted: Callable[[Appearance], object]) -> list[tuple[Appearance, Site]]:
        """Each wanted appearance, with what states it. The primitives are searched only if one of theirs is wanted."""
        scene, primitives = self.scene, self.scene.primitives
        if not any(map(wanted, self.appearances)):
            return []
        found = []
        for id, appearance in scene.property_sets.items():
            if wanted(appearance):
                found.append((appearance, Site(places=(Place(label=id),))))
        for index, node in enumerate(scene.nodes):
            if node.appearance is not PLAIN and wanted(node.appearance):
                found.append((node.appearance, Site(places=(self.node_place(index),))))
        is_wanted = np.array([bool(wanted(appearance)) for appearance in primitives.appearances], bool)
        if is_wanted.any():
            rows = np.flatnonzero(is_wanted[primitives.appearance])
            numbers, group = np.unique(primitives.appearance[rows], return_inverse=True)
            for number, members in zip(numbers.tolist(), grouped(rows, group), strict=True):
                found.append((primitives.appearances[number], Site(rows=members)))
        return found

    @cached_property
    def used_image_ids(self) -> frozenset[str]:
        scene, appearances = self.scene, self.appearances
        materials = {appearance.material for appearance in appearances}
        styles = {appearance.light_point_style for appearance in appearances}
        # Any entry of a library that another file inherits may be used there.
        passed_down = {library for external in self.externals.values() for library in external.inherits}
        if "materials" in passed_down:
            materials = set(scene.materials)
        if "light-point-styles" in passed_down:
            styles = set(scene.light_point_styles)
        ids: list[str | None] = [image for id in materials for image in scene.images_sampled("materials", id)]
        ids += [image for id in styles for image in scene.images_sampled("light-point-styles", id)]
        ids += [entry.image for entry in scene.tables.texture_mappings]
        ids += [entry.image for entry in scene.tables.patterns]
        for appearance in appearances:
            ids += [appearance.detail_image, *(function.image for function in appearance.functions)]
        used_here = {id for id in ids if id is not None}
        return self.images_used_by_children.union(used_here, scene.source.images_used_elsewhere)

    @property
    def own_images(self) -> list[Image]:
        """An inherited library is judged in the file that holds it."""
        return [] if "images" in self.scene.source.inherited else list(self.scene.images.values())

    @cached_property
    def used_images(self) -> list[Image]:
        return [image for image in self.own_images if image.id in self.used_image_ids]

    def image_label(self, id: str) -> str:
        """What its author calls an image: the id if they chose one, or else the file name."""
        if self.scene.source.format != OPENFLIGHT:
            return id
        image = self.scene.images.get(id)
        if image and image.file and image.file.name:
            return image.file.name
        return f"{self.scene.source.format.image} {id}"

    def address_note(self, what: str, position: int | None) -> str:
        """For a message: the address of the part at fault, where parts have addresses of their own."""
        if position is None:
            return ""
        address = self.scene.source.format.locate(position).get("address")
        return f" (see the {what} at {address})" if address else ""

    def image_place(self, image: Image) -> Place:
        label = f"{self.scene.source.format.image} {image.id}"
        return Place(position=image.position, length=image.length, label=label, image=image.id)

    def node_path(self, index: int, visit: int = -1) -> str:
        """The names from a root or a model down to a node: along one visit, or else along the first path to it."""
        try:
            visits = self.visits
        except LoadError:
            return self._hierarchy.path(index)
        if visit < 0:
            visit = visits.first_to.get(index, -1)
        return visits.path(visit) if visit >= 0 else self.scene.nodes[index].label

    @cached_property
    def _hierarchy(self) -> Hierarchy:
        return Hierarchy(self.scene)

    def node_place(self, index: int) -> Place:
        node = self.scene.nodes[index]
        return Place(position=node.position, length=node.length, node=index)

    def node_fault(self, index: int, message: str, help: str, *, cause: str) -> Fault:
        return Fault(cause=cause, message=message, help=help, places=(self.node_place(index),))

    def file_fault(self, message: str, help: str, *, cause: str) -> Fault:
        """At no node, so that it does not paint the whole model over the faults of its parts."""
        return Fault(cause=cause, message=message, help=help, places=(Place(),))

    def primitive_fault(self, rows: Sequence[int] | Array, message: str, help: str, *, cause: str) -> Fault:
        return Fault(cause=cause, message=message, help=help, primitives=np.asarray(rows))

    def require_searched(self, cut_short: Array) -> None:
        """Ends a rule with `limit-exceeded` if some faces were not compared in full. Call it after the last yield."""
        if len(cut_short):
            primitives, row = self.scene.primitives, int(self.faces.row[cut_short].min())
            path = "/".join(filter(None, [self.node_path(int(primitives.node[row])), self.scene.primitive_label(row)]))
            raise LoadError(
                Fault(
                    rule="limit-exceeded",
                    cause="heap",
                    message="thousands of triangles or edges are heaped on one spot",
                    help="delete those that were piled up by mistake, or spread them out",
                    places=(Place(position=int(primitives.position[row]), label=path),),
                )
            )

    def face_faults(
        self, found: Array, message: str, help: str, *, cause: str, others: Array | None = None
    ) -> Iterator[Fault]:
        """One for the polygons and one for the meshes, which fold together. The message follows the word for each.

        Where a fault lies between two faces, `others` has the second for each that was found.
        """
        if not len(found):
            return
        faces, polygon = self.faces, self.scene.source.format.polygon
        in_mesh = self.scene.primitives.kind[faces.row[found]] == Kind.MESH
        for chosen, what in ((~in_mesh, polygon), (in_mesh, f"a {polygon} of a mesh")):
            if chosen.any():
                yield Fault(
                    cause=cause,
                    message=f"{what} {message}",
                    help=help,
                    primitives=faces.row[found[chosen]],
                    visits=faces.visits(found[chosen]),
                    faces=found[chosen],
                    other_faces=None if others is None else others[chosen],
                )
