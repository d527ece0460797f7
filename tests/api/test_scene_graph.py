"""A modeller's questions, with answers worked out by hand."""

import json
import struct

import flt
import numpy as np
import pytest
import scenelint
from support import CORPUS, QUAD, SAMPLES, UVS, findings, info, need_corpus, stf
from support import scene_xml as xml
from support.scene_xml import element


@pytest.fixture
def db():
    return flt.Database("wall.rgb")


def graph_of(path):
    return scenelint.SceneGraph(scenelint.load(path))


def dof(name, *parts, points=(0, 0, 0, 1, 0, 0, 0, 1, 0), **fields):
    scales = {f"scale{at}": (at + 16, "d", 1) for at in (280, 312, 344)}
    return flt.named(14, 384, name, points=(16, "9d", *points), **scales | fields) + flt.children(*parts)


def lod(name, near, far, *parts, **fields):
    return flt.named(73, 80, name, far_near=(16, "2d", far, near), **fields) + flt.children(*parts)


def paths(nodes):
    return [node.path for node in nodes]


def origins(node):
    return [placement.world_transform[3, :3].tolist() for placement in node.placements]


@pytest.fixture
def tank(db, write):
    """The turret is turned a quarter about (1, 0, 0), on a hull that is doubled and moved to x = 10."""
    wheel = flt.definition(1, flt.group("wheel", db.face("tyre", QUAD)))
    gun = dof("gun", db.face("barrel", QUAD, 0, UVS) + flt.subfaces(db.face("mark", QUAD[:3])))
    turret = dof("Turret", gun, points=(1, 0, 0, 2, 0, 0, 1, 1, 0), yaw=(248, "4d", -90, 120, 90, 1))
    left = flt.group("left", flt.instance(1), extra=flt.matrix(x=3) + flt.replicate(1))
    right = flt.group("right", flt.instance(1) + flt.matrix(y=5))
    hull = flt.group("hull", turret, left, right, extra=flt.matrix(x=10, scale=2))
    unused = flt.definition(2, flt.group("spare", db.face("p", QUAD)))
    return graph_of(write(db.file(wheel, unused, lod("near", 0, 50, hull), lod("far", 50, 900, db.face("box", QUAD)))))


@pytest.mark.parametrize(
    ("kind", "pattern", "names"),
    [
        ("dof", "*", ["Turret", "gun"]),
        ("any", "turret", ["Turret"]),
        ("group", "turret", []),
        ("dof", "**/turret/gun", ["gun"]),
        ("any", "db/*", ["near", "far"]),
        ("any", "**/right/wheel", ["wheel"]),  # the second instance
        ("any", "**/right/instance 1/wheel", ["wheel"]),
        ("any", "instance 1/wheel", ["wheel"]),  # as findings have it
        ("any", "/wheel", []),
        ("any", "**/turret/**/wheel", []),
        ("any", "right", ["right"]),  # and not the instance without a name below it
    ],
)
def test_find(tank, kind, pattern, names):
    assert [node.name for node in tank.find(kind, pattern)] == names


def test_nodes_come_as_in_the_tree(tank):
    tree = info(tank.scene.source.path, "--tree")["tree"]
    found = [(node.kind, node.name, len(node.rows)) for node in tank.find()]
    assert found == [(row["kind"], row["name"], row["primitives"]) for row in tree]
    turret, gun = tank.find("dof")
    assert (turret.children, gun.parent, tank.node(0).parent) == ([gun], turret, None)
    assert repr(gun) == "<dof 'db/near/hull/Turret/gun'>"


def test_wrong_questions(tank):
    with pytest.raises(ValueError, match='no kind of node "turret"'):
        tank.find("turret")
    with pytest.raises(ValueError, match="not valid"):
        tank.find("dof", "[z-a]")
    with pytest.raises(IndexError):
        tank.node(99)
    with pytest.raises(TypeError, match="takes a Scene"):
        scenelint.SceneGraph("tank.flt")


def test_the_node_and_path_of_a_primitive(tank):
    barrel, mark = (tank.scene.primitives[row] for row in tank.find("dof", "gun")[0].rows)
    assert (tank.node(mark.node).name, tank.path_of(barrel)) == ("gun", "db/near/hull/Turret/gun/barrel")
    assert (tank.path_of(mark.row), tank.path_of(0)) == ("db/near/hull/Turret/gun/barrel/mark", "instance 1/wheel/tyre")


def test_a_primitive_has_the_path_of_its_findings():
    path = SAMPLES / "broken" / "hangar-lost-uvs.flt"
    graph = graph_of(path)
    assert findings(path)[0].locations[0].node in map(graph.path_of, graph.scene.primitives)


def test_transforms_and_sizes(tank):
    (hull,), (turret, gun) = tank.find("group", "hull"), tank.find("dof")
    assert hull.matrix.tolist() == [[2, 0, 0, 0], [0, 2, 0, 0], [0, 0, 2, 0], [10, 0, 0, 1]]
    assert [2, 0, 0, 1] @ turret.matrix == pytest.approx([1, 1, 0, 1])
    assert [2, 0, 0, 1] @ gun.world_transform == pytest.approx([12, 2, 0, 1])
    assert gun.bounds == pytest.approx(np.array([[10, -2, 0], [12, 0, 0]]))
    assert (gun.triangles, hull.triangles, tank.triangles, tank.triangles_by_level) == (3, 9, 11, [9, 2])
    assert tank.bounds == pytest.approx(np.array([[0, -2, 0], [18, 12, 0]]))


def test_an_instanced_node(tank):
    wheel, left, right, spare = (tank.find("group", name)[0] for name in ("wheel", "left", "right", "spare"))
    assert paths(wheel.placements) == [f"db/near/hull/{side}/instance 1/wheel" for side in ("left", "left", "right")]
    assert origins(wheel) == [[10, 0, 0], [16, 0, 0], [10, 10, 0]]
    assert (wheel.triangles, wheel.bounds.tolist()) == (2, [[10, 0, 0], [18, 12, 0]])
    assert (left.triangles, left.bounds.tolist()) == (2, [[10, 0, 0], [18, 2, 0]])
    assert right.bounds.tolist() == [[10, 10, 0], [12, 12, 0]]
    assert (spare.triangles, spare.bounds, spare.placements) == (2, None, [])
    for node, times in ((wheel, 3), (spare, 0)):
        with pytest.raises(ValueError, match=f"placed {times} times"):
            _ = node.world_transform


def test_a_shared_node_is_hidden_only_where_it_inherits_that(write_xml):
    library = element("NodeLibrary", xml.geometry(xml.triangle(0), name="s", id="s"))
    moved = element("Transform", element("Translate", x=5))
    a, b = xml.geometry(element("Use", ref="s"), name="a", hidden="true"), xml.geometry(moved, element("Use", ref="s"))
    graph = graph_of(write_xml(library, a, b))
    (shared,) = graph.find("any", "g/s")
    assert (shared.path, paths(shared.placements)) == ("a/s", ["a/s", "g/s"])
    assert [node.triangles for node in graph.find()] == [0, 1, 1]
    assert (graph.find()[0].bounds, shared.bounds.tolist()) == (None, [[5, 0, 0], [6, 1, 0]])


def test_countless_instances_are_measured_and_searched_but_not_listed(db, write):
    levels = [flt.definition(n + 1, flt.instance(n), flt.instance(n) + flt.matrix(x=1)) for n in range(70)]
    bottom = flt.definition(0, flt.group("leaf", db.face("p", QUAD)))
    graph = graph_of(write(db.file(bottom, *levels, flt.instance(70))))
    (leaf,) = graph.find("group", "db/**/leaf")
    assert (graph.triangles, leaf.bounds.tolist()) == (2**71, [[0, 0, 0], [71, 1, 0]])
    with pytest.raises(scenelint.LoadError, match="paths to leaf"):
        _ = leaf.placements


def test_each_motion_of_a_dof_has_its_own_range_and_flag(db, write):
    stored = ["translate-z", "translate-y", "translate-x", "pitch", "roll", "yaw", "scale-z", "scale-y", "scale-x"]
    flagged = ["translate-x", "translate-y", "translate-z", "pitch", "roll", "yaw", "scale-x", "scale-y", "scale-z"]
    ranges, spare_bits = (88, "36d", *range(36)), 0x7FFFFF
    dofs = [dof("d", ranges=ranges, flags=(376, "I", 0x80000000 >> bit | spare_bits)) for bit in range(9)]
    nodes = graph_of(write(db.file(*dofs))).find("dof")
    assert [node.dof.limits for node in nodes] == [{k: (4 * stored.index(k), 4 * stored.index(k) + 1)} for k in flagged]
    assert {m.kind: (m.current, m.step) for m in nodes[0].dof.motions} == {
        kind: (4 * n + 2, 4 * n + 3) for n, kind in enumerate(stored)
    }


@pytest.mark.parametrize(
    ("points", "frame"),
    [
        ((1, 2, 3, 1, 7, 3, 1, 9, 8), [[0, 1, 0, 0], [0, 0, 1, 0], [1, 0, 0, 0], [1, 2, 3, 1]]),
        ((1, 2, 3, 2, 2, 3, 5, 2, 3), np.eye(4).tolist()),
        ((-1e8, -1e8, -1e8, 1, 0, 0, 0, 1, 0), np.eye(4).tolist()),
    ],
    ids=["turned", "collinear", "never placed"],
)
def test_the_frame_of_a_dof(db, write, points, frame):
    assert graph_of(write(db.file(dof("d", points=points)))).find("dof")[0].dof.frame.tolist() == frame


def test_levels_keep_their_own_ranges(db, write):
    old = flt.named(3, 40, "old", far_near=(12, "2I", 70, 30), flags=(24, "I", 0x40000000))
    data = db.file(lod("a", 0, 10), lod("b", 10, 20, previous_slant_range=(36, "I", 0x80000000)), old)
    found = [(node.lod.near, node.lod.far, node.lod.additive) for node in graph_of(write(data)).find("lod")]
    assert found == [(0, 10, False), (10, 20, False), (30, 70, True)]


def test_masks_show_only_children_that_are_there(db, write):
    switch = flt.named(96, 36, "s", masks=(16, "3i2I", 1, 2, 1, 0b01, 0xFFFFFFFE))
    name = flt.with_body(132, struct.pack(">I8s", 1, b"burnt"))
    (node,) = graph_of(write(db.file(switch + name + flt.children(flt.group("a"), flt.group("b"))))).find("switch")
    assert [(mask.name, mask.show) for mask in node.switch.masks] == [("", (0,)), ("burnt", (1,))]
    assert (node.switch.current, node.lod, node.dof, node.parent.switch) == (1, None, None, None)


def test_the_levels_of_a_transmittal(tmp_path):
    graph = graph_of(stf.save(tmp_path, stf.environment(stf.levels((0, 100), (100, 500)))))
    assert [(node.lod.near, node.lod.far, node.triangles) for node in graph.find("lod")] == [(0, 100, 1), (100, 500, 2)]


def test_columns_say_what_the_primitives_say(db, write):
    faces = db.face("a", QUAD, 0, UVS), flt.group("g", db.face("b", QUAD[1:], normals=[(0, 0, 1)] * 3))
    graph = graph_of(write(db.file(*faces)))
    columns = graph.columns
    assert (columns.kinds.tolist(), columns.nodes.tolist()) == ([0, 0], [0, 1])
    assert (columns.corner_starts.tolist(), columns.colours.tolist()) == ([0, 4, 7], [[1, 1, 1, 1]] * 2)
    np.testing.assert_equal(columns.locations[columns.corner_vertices], np.array(QUAD + QUAD[1:]))
    np.testing.assert_equal(columns.normals[columns.corner_vertices], np.array([[np.nan] * 3] * 4 + [[0, 0, 1]] * 3))
    np.testing.assert_equal(columns.coordinates[0], np.array(UVS + [[np.nan] * 2] * 3))


@pytest.mark.parametrize("name", ["airfield/tower.flt", "xml/one-function.xml"])
def test_no_column_can_be_written(name):
    graph = graph_of(SAMPLES / name)
    arrays = [getattr(graph.columns, name) for name in dir(graph.columns) if name[0] != "_" and name != "coordinates"]
    for array in (*arrays, graph.columns.coordinates[0], graph.node(0).rows):
        with pytest.raises(ValueError, match="read-only"):
            array[...] = 0
    assert np.shares_memory(graph.columns.locations, graph.scene.primitives.vertices.location)


def test_an_empty_scene(write_xml):
    graph = graph_of(write_xml())
    assert (graph.find(), graph.triangles, graph.bounds, graph.columns.normals.shape) == ([], 0, None, (0, 3))


def test_real_models_measure_as_in_openscenegraph():
    """The bounds are worked out twice: as the graph does, and from its columns and world transforms."""
    need_corpus()
    expected = json.loads((CORPUS / "public" / "expected.json").read_text())
    rows = {name: row for name, row in expected.items() if 0 < row["faces"] < 1000 and row["triangles"]}
    assert len(rows) > 20
    for name, row in rows.items():
        if row["faces_with_dangling_vertices"]:
            continue
        graph = graph_of(CORPUS / "public" / name)
        columns, box = graph.columns, pytest.approx(np.array([row["min"], row["max"]]), rel=1e-6, abs=1e-6)
        assert (graph.triangles, graph.node(0).triangles) == (row["triangles"], row["triangles"]), name
        assert (graph.bounds, graph.node(0).bounds) == (box, box), name
        node_of_corner, points = np.repeat(columns.nodes, np.diff(columns.corner_starts)), []
        for index in np.unique(node_of_corner):
            local = columns.locations[columns.corner_vertices[node_of_corner == index]]
            points += [local @ world[:3, :3] + world[3, :3] for _, world in graph.node(index).placements]
        assert np.array([np.vstack(points).min(axis=0), np.vstack(points).max(axis=0)]) == box, name
