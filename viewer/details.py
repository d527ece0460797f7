"""What the panel says of a finding or a face. It is HTML, and every word from a file goes through `text`."""

import html

import numpy as np

from ..raster.scene.draw_graph import PlacedFile
from ..reports.plain import inert, others, place, shortest
from ..schema.appearance import Appearance
from ..schema.findings import Finding
from ..schema.images import Image
from ..schema.scene import Scene
from .checked import Checked

_MOST_LISTED = 20


def text(*lines: str, bold: str = "") -> str:
    paragraphs = [f"<b>{html.escape(inert(bold))}</b>"] if bold else []
    paragraphs += [html.escape(inert(line)) for line in lines if line]
    style = "margin:0 0.75em 0.5em; font-size:0.8em; line-height:1.35; overflow-wrap:anywhere"
    return "".join(f'<p style="{style}">{paragraph}</p>' for paragraph in paragraphs)


def first_lines(lines: list[str]) -> list[str]:
    return lines if len(lines) <= _MOST_LISTED else [*lines[:_MOST_LISTED], f"and {len(lines) - _MOST_LISTED:,} more"]


def of_finding(finding: Finding, note: str) -> str:
    where = f"{shortest(finding.file)}: {place(finding)}{others(finding)}"
    return text(finding.message, where, f"Help: {finding.help}", note, bold=f"{finding.severity}: {finding.rule}")


def of_face(checked: Checked, node: int, polygon: int) -> str:
    drawn = checked.model.nodes[node].drawn
    file, scene = drawn.file, drawn.file.scene
    row, path = int(checked.polygons(file).row[polygon]), file.visits.path(drawn.visit)
    if row < len(scene.primitives):  # or else it is a feature
        path = "/".join(filter(None, [path, scene.primitive_label(row)]))
    appearance = _appearance(file, drawn.visit, row)
    ids = list(dict.fromkeys(scene.images_drawn(appearance)))
    in_file = checked.findings_in(scene.source.path)
    findings = [each for each in in_file if any(polygon in faces for faces in checked.faulty_polygons(each))]
    findings += _on_images(checked, scene, [scene.images[id] for id in ids if id in scene.images])
    material = scene.materials.get(appearance.material or "")
    return text(
        f"File: {scene.source.path.name}",
        *([f"Texture: {_describe(id, scene.images.get(id))}" for id in ids] or ["No texture"]),
        f"Material: {material.name or material.id}" if material else "",
        *first_lines([f"{each.severity}: {each.rule}: {each.message}" for each in dict.fromkeys(findings)]),
        "" if findings else "No findings on this face",
        bold=path,
    )


def _appearance(file: PlacedFile, visit: int, row: int) -> Appearance:
    uses = file.visits.uses
    scopes = uses.scope[np.flatnonzero((uses.primitive == row) & (uses.visit == visit))]
    return file.visits.scopes[int(scopes[0]) if len(scopes) else file.visits.scope[visit]].appearance


def _describe(id: str, image: Image | None) -> str:
    if image is None:
        return f"{id}, which is not defined"
    name = image.file.href if image.file else id
    if image.header is None:
        return f"{name}, which {'cannot be read' if image.problem else 'was not found'}"
    return f"{name}, {image.header.width} x {image.header.height}"


def _on_images(checked: Checked, scene: Scene, images: list[Image]) -> list[Finding]:
    """They are reported at the image's entry, in the file that holds the palette."""
    entries = {image.position for image in images} - {None}
    findings = checked.findings_in(scene.source.inherited.get("images", scene.source.path))
    return [each for each in findings if any((at.offset or at.line) in entries for at in each.locations)]
