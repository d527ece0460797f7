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
    rows.append(("faces", f"{facts['faces']:,}"))
    for key in ("meshes", "features"):
        if facts[key]:
            rows.append((key, f"{facts[key]:,}"))
    rows.append(("triangles", f"{facts['triangles']:,}"))
    for key in ("min", "max"):
        if facts[key]:
            rows.append((key, ", ".join(f"{value:.9g}" for value in facts[key])))
    for image in facts["images"]:
        rows.append((f"image {image['id']}", _image(image)))
    for href, node, found in dict.fromkeys(tuple(external.values()) for external in facts["externals"]):
        target = f"{href}<{node}>" if node else href
        rows.append(("external", target if found else f"{target} (not found)"))
    for opcode, count in facts["unknown_records"].items():
        rows.append(("skipped", f"{counted(count, 'record')} with unknown opcode {opcode}"))
    if objects := facts.get("objects"):
        rows.append(("objects", f"{sum(objects.values()):,}"))
        rows += [("", f"{count:,} {name}") for name, count in sorted(objects.items(), key=lambda item: -item[1])]
    rows += [("skipped", message) for message in facts.get("passed_over", ())]
    width = max(len(key) for key, _ in rows)
    return ([(f"  {key:{width}}  ", "dim"), (value, "")] for key, value in rows)


def _image(image: dict[str, Any]) -> str:
    if image["href"] is None and not image["found"]:
        return "no texels"
    if image["width"]:
        state = f"{image['width']} x {image['height']}, {counted(image['channels'], 'channel')}"
    else:
        state = "unreadable" if image["found"] else "not found"
    return f"{image['href'] or 'embedded'} ({state})"


def _tree(nodes: list[dict[str, Any]]) -> Iterator[Line]:
    if nodes:
        yield []
    for node in nodes:
        notes = [node["detail"]] if node["detail"] else []
        if node["primitives"]:
            notes += [counted(node["primitives"], "primitive"), counted(node["triangles"], "triangle")]
        depth = node["depth"]
        indent = "  " * min(depth, _DEEPEST_INDENT)
        if depth > _DEEPEST_INDENT:
            indent += f"[depth {depth}] "
        name = f"{node['name']} " if node["name"] else ""
        yield [(indent, "dim"), (name, "bold"), (f"({', '.join([node['kind'], *notes])})", "dim")]
