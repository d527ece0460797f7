"""One file's scene, whatever its format."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Literal, Protocol, Self

from pydantic import Field, SkipValidation, model_validator

from .appearance import Appearance, LightPointStyle, Material
from .base import Array, Vector
from .equality import are_equal
from .faults import Fault
from .frozen import Frozen
from .images import Image
from .inspection import Inspector
from .lights import Light
from .nodes import External, Node
from .pex.tables import Tables
from .primitives import Kind, Primitives, require_indices
from .source import Source
from .units import Units as Units

METRES_PER_UNIT: dict[Units, float] = {
    "metres": 1.0,
    "kilometres": 1000.0,
    "feet": 0.3048,
    "inches": 0.0254,
    "nautical-miles": 1852.0,
}
_LOSSES = ("damaged-record", "unbalanced-hierarchy", "vertex-not-in-palette", "hierarchy-cycle")
_OMISSIONS = ("content-passed-over", "unresolved-reference")


class SceneLoader(Inspector, Protocol):
    def load_external(self, parent: "Scene", external: External) -> "Scene": ...


class Scene(Frozen):
    """The nodes form a graph without cycles: a node may have several parents."""

    source: Source
    units: Units = "metres"
    nodes: tuple[Node, ...]
    roots: tuple[int, ...]
    models: dict[str, int] = {}
    primitives: Primitives
    images: dict[str, Image] = {}
    materials: dict[str, Material] = {}
    light_point_styles: dict[str, LightPointStyle] = {}
    property_sets: dict[str, Appearance] = {}
    colours: tuple[Vector, ...] = ()  # for indexed PEX colours, and for the externals that inherit it
    tables: Tables = Field(default_factory=Tables)
    lights: tuple[Light, ...] = ()
    faults: tuple[Fault, ...] = ()
    loader: SkipValidation[SceneLoader | None] = Field(default=None, exclude=True, repr=False)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        require_indices("primitives.node", self.primitives.node, len(self.nodes))
        return self

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Scene):
            return NotImplemented
        return self is other or (are_equal(self, other) and are_equal(self._pixels_held(), other._pixels_held()))

    def _pixels_held(self) -> dict[str, Array]:
        held = {}
        for id, image in self.images.items():
            if image.file is None and image.pixels:
                with suppress(OSError):
                    held[id] = image.pixels.read()
        return held

    @property
    def metres_per_unit(self) -> float:
        return METRES_PER_UNIT[self.units]

    @property
    def losses(self) -> list[Fault]:
        """The faults through which some of the file is missing from this scene."""
        return [fault for fault in self.faults if fault.rule in _LOSSES]

    @property
    def omissions(self) -> list[Fault]:
        """What a sound file holds that this scene does not."""
        return [fault for fault in self.faults if fault.rule in _OMISSIONS]

    @property
    def externals(self) -> dict[int, External]:
        """By node index."""
        return {index: node for index, node in enumerate(self.nodes) if type(node) is External}

    def load_external(self, external: External) -> "Scene":
        """The scene that one of this scene's externals refers to, with whatever it inherits from this one."""
        if self.loader is None:
            raise ValueError("this scene was not loaded from a file, so its externals cannot be found")
        return self.loader.load_external(self, external)

    def word_for(self, kind: int) -> str:
        if kind == Kind.POLYGON:
            return self.source.format.polygon
        return "string of lights" if kind == Kind.LIGHT_POINTS else Kind(kind).name.lower()

    def primitive_label(self, row: int) -> str:
        """Its name, below those of the faces that it lies on."""
        primitives, names = self.primitives, []
        while row >= 0:
            names.append(primitives.names[row] or self.word_for(primitives.kind[row]))
            row = int(primitives.parent[row])
        return "/".join(reversed(names))

    def images_sampled(self, library: Literal["materials", "light-point-styles"], id: str | None) -> Sequence[str]:
        """The images of a material or a light point style; none, if it names them by another file's ids."""
        if self.source.inherited.get(library) != self.source.inherited.get("images"):
            return ()
        if library == "materials":
            return self.materials[id].images if id in self.materials else ()
        style = self.light_point_styles.get(id or "")
        return [style.image] if style and style.image else ()

    def images_drawn(self, appearance: Appearance) -> list[str]:
        """The ids of the images that a surface with this appearance in force is textured or patterned with."""
        ids: list[str | None] = [appearance.detail_image, *(function.image for function in appearance.functions)]
        if appearance.interior:
            for side in self.tables.sides(appearance.interior):
                ids += [entry.image for entry in self.tables.textures_on(side)]
                if pattern := self.tables.pattern_on(side):
                    ids.append(pattern.image)
        return [id for id in ids if id is not None]

    def parents_first(self, with_models: bool = False) -> list[int]:
        """The nodes that the roots lead to, or the roots and all the models; each after all of its parents."""
        return self.at_and_below([*self.roots, *self.models.values()] if with_models else self.roots)

    def at_and_below(self, tops: Iterable[int]) -> list[int]:
        """These nodes and all that they lead to; each after all of its parents."""
        finished: list[int] = []
        seen: set[int] = set()
        stack = list(tops)
        while stack:
            index = stack.pop()
            if index < 0:
                finished.append(~index)
            elif index not in seen:
                seen.add(index)
                stack.append(~index)
                stack.extend(self.nodes[index].children)
        return finished[::-1]
