"""What `info` prints for people about a folder."""

from collections.abc import Iterator
from typing import Any, TextIO

from ...schema.wording import counted, in_bytes
from ..plain import shortest
from .terminal import Line, write_lines


def write_inventory(facts: dict[str, Any], out: TextIO) -> None:
    write_lines(_referrers(facts) if "referrers" in facts else _inventory(facts), out)


def _referrers(facts: dict[str, Any]) -> Iterator[Line]:
    for each in facts["referrers"]:
        state = "" if each["found"] else ", not found"
        yield [(shortest(each["file"]), "bold"), (f"  {each['href']} ({each['as']}{state})", "dim")]
    yield [(f"{counted(len(facts['referrers']), 'reference')} to {facts['file']}.", "")]


def _inventory(facts: dict[str, Any]) -> Iterator[Line]:
    formats = ", ".join(f"{count:,} {format}" for format, count in facts["formats"].items())
    yield [("files      ", "dim"), (f"{facts['files']:,}" + (f" ({formats})" if formats else ""), "")]
    yield [("triangles  ", "dim"), (_levels(facts), ""), (" (by level of detail, finest first)", "dim")]
    yield [("textures   ", "dim"), (f"{facts['textures']:,}, taking {in_bytes(facts['texture_bytes'])}", "")]
    for key, title in (("most_triangles", "Most triangles"), ("most_texture_bytes", "Most texture memory")):
        rows = [(_levels(each), in_bytes(each["texture_bytes"]), shortest(each["file"])) for each in facts[key]]
        if rows:
            width = max(len("triangles"), *(len(row[0]) for row in rows))
            yield []
            yield [(title, "bold underline")]
            yield [(f"  {'triangles':{width}}  {'textures':>10}  file", "dim")]
            for levels, memory, file in rows:
                yield [(f"  {levels:{width}}  {memory:>10}  {file}", "")]
    for key, title in (("unused_images", "Images that nothing uses"), ("incomplete", "Files that were not read whole")):
        if facts[key]:
            yield []
            yield [(f"{title} ({len(facts[key]):,})", "bold underline")]
            for file in facts[key]:
                yield [(f"  {shortest(file)}", "")]


def _levels(facts: dict[str, Any]) -> str:
    return " / ".join(f"{count:,}" for count in facts["triangles_by_lod"])
