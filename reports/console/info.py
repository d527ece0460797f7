"""What `info` prints for people."""

from collections.abc import Iterator
from typing import Any, TextIO

from ...schema.wording import counted
from .terminal import Line, write_lines

_DEEPEST_INDENT = 40


def write_info(facts: dict[str, Any], out: TextIO) -> None:
    write_lines([[(facts["file"], "bold underline")], *_facts(facts), *_tree(facts.get("tree", []))], out)


def _facts(facts: dict[str, Any]) -> Iterator[Line]:
    rows = [("format", f"{facts['format']}, revision {facts['revision']}"), ("units", facts["units"])]
    rows += [(key, f"{facts[key]:,}") for key in ("faces", "meshes", "features") if facts[key] or key == "faces"]
    rows.append(("triangles", f"{facts['triangles']:,}"))
    rows += [(key, ", ".join(f"{value:.9g}" for value in facts[key])) for key in ("min", "max") if facts[key]]
    for image in facts["images"]:
        state = "unreadable" if image["found"] else "not found"
        if image["width"]:
            state = f"{image['width']} x {image['height']}, {counted(image['channels'], 'channel')}"
        is_absent = image["href"] is None and not image["found"]
        rows.append((f"image {image['id']}", "no texels" if is_absent else f"{image['href'] or 'embedded'} ({state})"))
    for href, node, found in dict.fromkeys(tuple(external.values()) for external in facts["externals"]):
        rows.append(("external", href + (f"<{node}>" if node else "") + ("" if found else " (not found)")))
    rows += [
        ("skipped", f"{counted(n, 'record')} with unknown opcode {op}") for op, n in facts["unknown_records"].items()
    ]
    if objects := facts.get("objects"):
        rows.append(("objects", f"{sum(objects.values()):,}"))
        rows += [("", f"{count:,} {name}") for name, count in sorted(objects.items(), key=lambda item: -item[1])]
    rows += [("passed over", message) for message in facts.get("passed_over", ())]
    width = max(len(key) for key, _ in rows)
    return ([(f"  {key:{width}}  ", "dim"), (value, "")] for key, value in rows)


def _tree(nodes: list[dict[str, Any]]) -> Iterator[Line]:
    if nodes:
        yield []
    for node in nodes:
        notes = [node["detail"]] if node["detail"] else []
        if node["primitives"]:
            notes += [counted(node["primitives"], "primitive"), counted(node["triangles"], "triangle")]
        depth = node["depth"]
        indent = "  " * min(depth, _DEEPEST_INDENT) + (f"[depth {depth}] " if depth > _DEEPEST_INDENT else "")
        name = f"{node['name']} " if node["name"] else ""
        yield [(indent, "dim"), (name, "bold"), (f"({', '.join([node['kind'], *notes])})", "dim")]
