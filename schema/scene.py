"""One file's scene, whatever its format."""

from typing import Literal, Protocol, Self

from pydantic import Field, SkipValidation, model_validator

from .appearance import Appearance, LightPointStyle, Material
from .base import Frozen, Vector
from .faults import Fault
from .images import Image
from .nodes import External, Node
from .primitives import Primitives, require_indices
from .source import Source

Units = Literal["metres", "kilometres", "feet", "inches", "nautical-miles"]
METRES_PER_UNIT: dict[Units, float] = {
    "metres": 1.0,
    "kilometres": 1000.0,
    "feet": 0.3048,
    "inches": 0.0254,
    "nautical-miles": 1852.0,
}


class ExternalLoader(Protocol):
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
    colours: tuple[Vector, ...] = ()  # the colour palette; kept only for the externals that inherit it
    faults: tuple[Fault, ...] = ()
    loader: SkipValidation[ExternalLoader | None] = Field(default=None, exclude=True, repr=False)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        require_indices("primitives.node", self.primitives.node, len(self.nodes))
        return self

    @property
    def metres_per_unit(self) -> float:
        return METRES_PER_UNIT[self.units]

    @property
    def externals(self) -> dict[int, External]:
        """By node index."""
        return {index: node for index, node in enumerate(self.nodes) if type(node) is External}

    def load_external(self, external: External) -> "Scene":
        """The scene that one of this scene's externals refers to, with whatever it inherits from this one."""
        if self.loader is None:
            raise ValueError("this scene was not loaded from a file, so its externals cannot be found")
        return self.loader.load_external(self, external)

    def parents_first(self) -> list[int]:
        """The nodes that the roots lead to, each after all of its parents."""
        finished: list[int] = []
        seen: set[int] = set()
        stack = list(self.roots)
        while stack:
            index = stack.pop()
            if index < 0:
                finished.append(~index)
            elif index not in seen:
                seen.add(index)
                stack.append(~index)
                stack.extend(self.nodes[index].children)
        return finished[::-1]
