"""An OpenFlight scene as a CDB model: the views of it that the rules of this family share."""

import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, update_wrapper
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from ...schema.appearance import Appearance
from ...schema.base import Array
from ...schema.faults import Fault, Place
from ...schema.findings import Severity
from ...schema.formats import OPENFLIGHT
from ...schema.images import Image
from ...schema.inspection import Inspector, RecordFacts
from ..engine.context import RuleContext, cached_view
from ..engine.registry import Check, rule
from .naming import GT_ENTRY, MATERIAL_MAPS, MODEL_PATTERNS, MOVING, TEXTURE_PATTERNS, TILED_2D, Name
from .tags import Comment, Tag, read_comment

GEODETIC = 5

ModelCheck = Callable[..., Iterable[Fault]]  # takes a CdbModel, and any thresholds as keywords


class Texture(NamedTuple):
    image: Image
    path: Path
    name: Name
    place: Place


class NamedFile(NamedTuple):
    what: Literal["model", "texture"]  # it goes into causes, so it must not be reworded
    path: Path
    name: Name
    place: Place


class CdbModel:
    def __init__(self, context: RuleContext, inspector: Inspector) -> None:
        self.context, self.scene, self.inspector = context, context.scene, inspector
        self.name = Name(self.scene.source.path.name, MODEL_PATTERNS)

    @cached_property
    def facts(self) -> RecordFacts:
        return self.inspector.record_facts(self.scene.source)

    @property
    def is_2d(self) -> bool:
        return self.name.dataset == TILED_2D if self.name.pattern else self.facts.projection == GEODETIC

    @property
    def is_entry(self) -> bool:
        """It only gathers other files. One that is named as an entry file but has geometry is judged as a model."""
        return not len(self.scene.primitives) and (self.name.dataset == GT_ENTRY or not self.name.pattern)

    @property
    def is_part(self) -> bool:
        """A model may be spread over files that count up from T001, and a moving one over parts, from S001."""
        return (self.name.index or 1) > 1 or (self.name.dataset == MOVING and (self.name.kind or 1) > 1)

    def kind_of(self, node: int) -> str:
        return self.facts.kinds.get(self.scene.nodes[node].position or 0, "face")

    @cached_property
    def comments(self) -> dict[int, Comment]:
        """By node."""
        read = cache(read_comment)
        return {index: read(node.comment) for index, node in enumerate(self.scene.nodes) if node.comment}

    @cached_property
    def all_comments(self) -> list[tuple[int | Place, Comment]]:
        """Those of the nodes, then those of the primitives that have tags or are meant to."""
        scene, read = self.scene, cache(read_comment)
        found: list[tuple[int | Place, Comment]] = list(self.comments.items())
        for row, text in scene.primitives.comments.items():
            comment = read(text)
            if comment.tags or comment.error:
                node, position = int(scene.primitives.node[row]), int(scene.primitives.position[row])
                found.append((Place(position=position, node=node, label=scene.primitive_label(row)), comment))
        return found

    def tagged(self, kind: str) -> dict[int, Tag]:
        tags = {index: comment.tag(kind) for index, comment in self.comments.items()}
        return {index: tag for index, tag in tags.items() if tag}

    @property
    def unreadable_nodes(self) -> list[int]:
        """The nodes that may be meant as anything, since their comments cannot be read."""
        return [index for index, comment in self.comments.items() if comment.error]

    def below(self, tops: Iterable[int]) -> Array:
        """A mask of the nodes that these lead to, themselves included."""
        reached = np.zeros(len(self.scene.nodes), bool)
        reached[self.scene.at_and_below(tops)] = True
        return reached

    def with_appearance(self, test: Callable[[Appearance], object]) -> Array:
        """A mask of the primitives whose own appearance passes the test."""
        primitives = self.scene.primitives
        passes = np.array([bool(test(appearance)) for appearance in primitives.appearances], bool)
        return passes.take(primitives.appearance)

    def with_offset(self, offsets: Array | Sequence[int]) -> Array:
        return np.isin(self.scene.primitives.position, offsets)

    @cached_property
    def palette(self) -> dict[str, Texture]:
        """The entries that were found, used or not: a simulator may switch to any of them."""
        textures = {}
        for image in self.scene.images.values():
            if not image.file or not image.file.path:
                continue
            name = Name(image.file.path.name, TEXTURE_PATTERNS)
            if name.dataset not in MATERIAL_MAPS:
                textures[image.id] = Texture(image, image.file.path, name, self.context.image_place(image))
        return textures

    @property
    def textures(self) -> list[Texture]:
        """An inherited palette is judged in the file that holds it."""
        return list(self.palette.values()) if self.context.own_images else []

    @property
    def files(self) -> list[NamedFile]:
        own = NamedFile("model", self.scene.source.path, self.name, self.context.node_place(0))
        return [own, *(NamedFile("texture", path, name, place) for _, path, name, place in self.textures)]

    def with_texture_kind(self, kind: int) -> set[str]:
        return {id for id, texture in self.palette.items() if texture.name.kind == kind}

    def faults(
        self, at: int | Place | Array, message: str, requirement: str, help: str, *, cause: str
    ) -> Iterator[Fault]:
        """One fault at a node, at a place, or at a mask of the primitives; none if the mask is empty."""
        message += f" (CDB {requirement})"
        if not isinstance(at, np.ndarray):
            place = at if isinstance(at, Place) else self.context.node_place(at)
            yield Fault(cause=cause, message=message, help=help, places=(place,))
        elif at.any():
            yield Fault(cause=cause, message=message, help=help, primitives=np.flatnonzero(at))


@cached_view
def _cdb_model(context: RuleContext) -> CdbModel | None:
    scene = context.scene
    # A rule's formats let in scene XML that was converted from OpenFlight, but that has no records to inspect.
    if scene.source.format != OPENFLIGHT or not scene.source.complete or scene.loader is None:
        return None
    return CdbModel(weakref.proxy(context), scene.loader)  # a strong reference back would delay freeing both


def _on_models(check: ModelCheck) -> Check:
    """Gives a rule a CdbModel. Another format, or a file that is cut short, is reported once and not judged further."""

    def run(context: RuleContext, **thresholds: float) -> Iterable[Fault]:
        model = _cdb_model(context)
        return check(model, **thresholds) if model else ()

    run.__kwdefaults__ = check.__kwdefaults__  # its thresholds
    return update_wrapper(run, check)


def cdb_rule(severity: Severity) -> Callable[[ModelCheck], Check]:
    """Registers a rule of the `cdb` family and profile, which takes a CdbModel in place of a RuleContext."""

    def register(check: ModelCheck) -> Check:
        return rule(severity, family="cdb", profile="cdb", formats=(OPENFLIGHT,))(_on_models(check))

    return register
