"""One random edit of each kind that `diff` tells apart. Each gives the change to expect, if it can be made."""

from typing import NamedTuple

import flt

from .diff_models import (
    COMMENT,
    DOF,
    EXTERNAL,
    FACE,
    GROUP,
    LOD,
    MATRIX,
    OBJECT,
    SWITCH,
    VERTEX_LIST,
    get,
    offsets_in,
    parse,
    put,
    set_vertices,
    vertices_of,
)


class Expected(NamedTuple):
    kind: str
    node: str = ""
    breaking: bool = False


def _pick(header, random, *opcodes, where=lambda node: True):
    """Not from a definition, whose path starts elsewhere."""
    nodes = [node for node in header.walk() if node.opcode in opcodes and where(node)]
    nodes = [node for node in nodes if all(each.opcode != 62 for each in node.above())]
    return random.choice(nodes) if nodes else None


def _is_loose(node):
    """Whether it can come and go without its siblings' numbers mattering."""
    return not node.parent.counts_children and any(each.opcode == FACE for each in node.walk())


def _face(header, random, where=lambda face: True):
    def is_plain(face):
        has_one_list = [child.opcode for child in face.children] == [VERTEX_LIST]
        is_held = face.parent.opcode != FACE and not face.parent.counts_children and not face.all(MATRIX)
        return has_one_list and is_held and where(face)

    return _pick(header, random, FACE, where=is_plain)


def _own_vertex(header, face, random):
    """Gives a corner of the face a vertex that no other has."""
    vertices, offsets = vertices_of(header), offsets_in(face.children[0])
    corner = random.randrange(len(offsets))
    vertex = bytearray(vertices[offsets[corner]])
    put(face.children[0].records[0], 4 + 4 * corner, "i", set_vertices(header, [*vertices.values(), vertex])[-1])
    return vertex


def node_added(header, random):
    if (face := _face(header, random)) and (
        parent := _pick(header, random, 1, GROUP, where=lambda node: not node.counts_children)
    ):
        node = parse(flt.object_(random.choice(["aerial", "o77777"]), face.dump()), parent)
        parent.children.append(node)
        put(_own_vertex(header, node.children[0], random), 8, "d", 1234.5)
        return Expected("node-added", node.path)


def node_removed(header, random):
    if node := _pick(header, random, GROUP, OBJECT, DOF, SWITCH, LOD, where=_is_loose):
        node.parent.children.remove(node)
        return Expected("node-removed", node.path, any(each.opcode in (DOF, SWITCH) for each in node.walk()))


def node_renamed(header, random):
    if node := _pick(header, random, GROUP, OBJECT, DOF, SWITCH, LOD, where=lambda node: node.name):
        path = node.path
        node.rename("cupola_mk2")
        return Expected("node-renamed", path, node.opcode in (DOF, SWITCH))


def node_moved(header, random):
    def is_elsewhere(target):
        # Between parents that have nothing else, only their names could tell a move.
        is_free = not target.counts_children and target.children and target is not node.parent
        return is_free and node not in (target, *target.above())

    node = _pick(
        header, random, GROUP, OBJECT, DOF, where=lambda node: _is_loose(node) and len(node.parent.children) > 1
    )
    if node and (target := _pick(header, random, 1, GROUP, DOF, LOD, where=is_elsewhere)):
        path = node.path
        node.parent.children.remove(node)
        target.children.append(node)
        node.parent = target
        return Expected("node-moved", path)


def geometry(header, random):
    if face := _face(header, random):
        vertex, at = _own_vertex(header, face, random), random.choice([8, 16, 24])
        put(vertex, at, "d", get(vertex, at, "d") + random.choice([0.001, 0.4, 50]))
        return Expected("geometry", face.parent.path)


def face_removed(header, random):
    if face := _face(header, random, lambda face: len(face.parent.children) > 1):
        face.parent.children.remove(face)
        return Expected("geometry", face.parent.path)


def texture_coordinates(header, random):
    vertices = vertices_of(header)

    def is_textured(face):
        has_uvs = all(get(vertices[offset], 0, "H") in (70, 71) for offset in offsets_in(face.children[0]))
        return has_uvs and get(face.records[0], 28, "h") >= 0

    if face := _face(header, random, is_textured):
        vertex = _own_vertex(header, face, random)
        at = 44 if get(vertex, 0, "H") == 70 else 32
        put(vertex, at, "f", get(vertex, at, "f") + 0.25)
        return Expected("texture-coordinates", face.parent.path)


def appearance(header, random):
    if face := _face(header, random):
        offset, format = random.choice([(40, "H"), (16, "h"), (30, "h")])  # transparency, priority, material
        put(face.records[0], offset, format, 4321)
        return Expected("appearance", face.parent.path)


def attributes(header, random):
    if face := _face(header, random):
        put(face.records[0], random.choice([32, 34]), "h", 4321)  # its surface material code or feature ID
        return Expected("attributes", face.parent.path)


def transform(header, random):
    if node := _pick(header, random, GROUP, OBJECT):
        node.replace(MATRIX, flt.matrix(z=random.uniform(1, 9), scale=random.choice([1, 2])))
        return Expected("transform", node.path)


def lod(header, random):
    if node := _pick(header, random, LOD):
        put(node.records[0], random.choice([16, 24, 40]), "d", 151.5)  # far, near or the centre
        return Expected("lod", node.path)


def switch(header, random):
    if node := _pick(header, random, SWITCH, where=lambda node: node.children and get(node.records[0], 20, "i")):
        put(
            node.records[0], 28, "I", get(node.records[0], 28, "I") ^ 1 << random.randrange(min(len(node.children), 32))
        )
        return Expected("switch", node.path, breaking=True)


def dof(header, random):
    if node := _pick(header, random, DOF):
        offset, breaking = random.choice([(16, True), (48, True), (256, True), (264, False)])  # the last: current yaw
        put(node.records[0], offset, "d", 12.5)
        return Expected("dof", node.path, breaking)


def external(header, random):
    if node := _pick(header, random, EXTERNAL):
        put(node.records[0], 4, "200s", b"other.flt")
        return Expected("external", f"{node.parent.path}/other.flt")


def comment(header, random):
    node = _pick(header, random, 1, GROUP, OBJECT, DOF)
    node.replace(COMMENT, flt.text(COMMENT, "@dis articulation 4096"))
    return Expected("comment", node.path)


def header_field(header, random):
    record = header.records[0]
    units = 4 if get(record, 62, "B") != 4 else 0
    put(record, *random.choice([(62, "B", units), (92, "i", 3), (220, "d", 51.25)][: 3 if len(record) > 236 else 2]))
    return Expected("header", breaking=True)


EDITS = [
    *(node_added, node_removed, node_renamed, node_moved, geometry, face_removed, texture_coordinates, appearance),
    *(attributes, transform, lod, switch, dof, external, comment, header_field),
]
