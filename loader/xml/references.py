"""Noting the images and property sets that are named but undefined."""

from collections.abc import Collection, Iterable

from ...schema.appearance import Appearance
from ...schema.faults import Fault, Place
from ...schema.wording import nearest

_MOST_SUGGESTIONS = 100


class References:
    def __init__(self, images: Collection[str], property_sets: Collection[str]) -> None:
        self._defined = {"image": images, "property set": property_sets}
        self._undefined: dict[tuple[str, str], list[Place]] = {}

    def require_all(
        self, appearance: Appearance, function_lines: Iterable[int], line: int, node: int | None, label: str = ""
    ) -> None:
        for function, function_line in zip(appearance.functions, function_lines, strict=False):
            self.require("image", function.image, function_line, node, label)
        self.require("image", appearance.detail_image, line, node, label)
        for name in appearance.property_sets:
            self.require("property set", name, line, node, label)

    def require(self, kind: str, id: str | None, line: int, node: int | None, label: str) -> None:
        if id is not None and id.strip() not in self._defined[kind]:
            image = id.strip() if kind == "image" else None
            place = Place(position=line, node=node, label=label, image=image)
            self._undefined.setdefault((kind, id.strip()), []).append(place)

    def faults(self) -> list[Fault]:
        faults: list[Fault] = []
        for (kind, id), places in self._undefined.items():
            meant = nearest(id, list(self._defined[kind])) if len(faults) < _MOST_SUGGESTIONS else None
            library = f"<{kind.title().replace(' ', '')}Library>"
            fault = Fault(
                rule=f"undefined-{kind.replace(' ', '-')}",
                cause=id,
                message=f'{kind} "{id}" is not defined',
                help=f'did you mean "{meant}"?' if meant else f"add it to the {library}",
                places=tuple(places),
            )
            faults.append(fault)
        return faults
