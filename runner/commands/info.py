"""The `info` command: what one file holds. The dictionaries here are its JSON."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...geometry.extent import measure, triangle_counts
from ...schema.formats import STF
from ...schema.hierarchy import kind_of
from ...schema.images import Image
from ...schema.nodes import External, Feature, Geometry, Instance, Model, Node
from ...schema.primitives import Kind
from ...schema.scene import Scene


def describe(scene: Scene, file: str, tree: bool) -> dict[str, Any]:
    source, kinds = scene.source, Counter(dict(enumerate(np.bincount(scene.primitives.kind).tolist())))
    triangles, box, _ = measure(scene)
    facts = {
        "file": file,
        "format": source.format.name,
        "revision": source.revision,
        "units": scene.units,
        "faces": kinds[Kind.POLYGON],
        "meshes": kinds[Kind.MESH],
        "features": sum(isinstance(node, Feature) and node.kind is not None for node in scene.nodes),
        "triangles": triangles,
        "min": box and box[0],
        "max": box and box[1],
        "images": [_image(image) for image in scene.images.values()],
        "externals": [
            {"href": external.file.href, "node": external.node, "found": external.file.path is not None}
            for external in scene.externals.values()
        ],
        "records": source.records,
        "unknown_records": {str(opcode): count for opcode, count in source.unknown_records.items()},
    }
    if source.format == STF:
        facts |= {"objects": source.objects, "passed_over": [fault.message for fault in scene.omissions]}
    return facts | {"tree": list(_tree(scene))} if tree else facts


def _image(image: Image) -> dict[str, Any]:
    header = image.header
    return {
        "id": image.id,
        "href": image.file and image.file.href,
        "found": image.file.path is not None if image.file else image.pixels is not None,
        "width": header and header.width,
        "height": header and header.height,
        "channels": header and header.channels,
    }


def _tree(scene: Scene) -> Iterator[dict[str, Any]]:
    """Depth first, as a flat list. A model or a shared node is spelt out once."""
    primitives, size = scene.primitives, len(scene.nodes)
    counts = np.bincount(primitives.node, minlength=size).tolist()
    triangles = np.bincount(primitives.node, triangle_counts(primitives), size).astype(np.int64).tolist()
    stack = [(top, 0) for top in reversed([*scene.roots, *scene.models.values()])]
    seen = set()
    while stack:
        index, depth = stack.pop()
        node = scene.nodes[index]
        kind, detail = ("shared", "see above") if index in seen else (kind_of(node), _detail(node))
        yield {
            "depth": depth,
            "name": node.name,
            "kind": kind,
            "detail": detail,
            "primitives": counts[index],
            "triangles": triangles[index],
        }
        if index not in seen and not isinstance(node, Instance):
            stack.extend((child, depth + 1) for child in reversed(node.children))
        seen.add(index)


def _detail(node: Node) -> str:
    details = []
    if isinstance(node, Geometry):
        if node.lod:
            details.append(f"{node.lod.near:g} to {node.lod.far:g}")
        if node.switch:
            details.append(f"mask {node.switch.current} of {len(node.switch.masks)}")
    elif isinstance(node, Feature) and node.kind:
        details.append(node.kind)
    elif isinstance(node, Model):
        details.append(f"id {node.id}")
    elif isinstance(node, Instance):
        details.append(f"of {node.model}")
    elif isinstance(node, External):
        details.append(node.file.href + (f"<{node.node}>" if node.node else ""))
    if node.transform:
        details.append(f"{node.transform.copies + 1} in a row" if node.transform.copies else "transformed")
    return ", ".join(details)
