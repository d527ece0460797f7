"""A Scene can be sent to another process."""

import copy
import pickle
import subprocess
import sys
import zipfile

import flt
import numpy as np
import pytest
import scenelint
from scenelint.schema.appearance import PLAIN
from support import QUAD, SAMPLES, outline, stf
from support import scene_xml as xml


def again(value):
    return pickle.loads(pickle.dumps(value))


@pytest.fixture(params=["flt", "stf", "xml", "damaged"])
def path(request, tmp_path):
    if request.param == "stf":
        picture = stf.image()
        library = stf.make("Image Library", picture)
        return stf.save(tmp_path, library, stf.world(stf.polygon(stf.function(picture), count=1)))
    names = {"flt": "airfield/tower.flt", "xml": "xml/otw-and-thermal.xml", "damaged": "broken/hangar-cut-off.flt"}
    return SAMPLES / names[request.param]


def test_a_scene_that_has_been_used(path):
    scene = scenelint.load(path)
    graph = scenelint.SceneGraph(scene)
    pixels = [image.pixels.read() for image in scene.images.values()]
    _ = graph.bounds, graph.columns.coordinates, scene.tables.bundle_at, graph.node(0).placements
    copied, node, columns = again((scene, graph.node(0), graph.columns))
    assert outline(copied) == outline(copy.deepcopy(scene)) == outline(scene)
    assert [fault.message for fault in copied.faults] == [fault.message for fault in scene.faults]
    assert (node.triangles, columns.locations.flags.writeable) == (graph.node(0).triangles, False)
    assert pixels
    np.testing.assert_equal([image.pixels.read() for image in copied.images.values()], pixels)
    assert [each.appearance is PLAIN for each in copied.nodes] == [each.appearance is PLAIN for each in scene.nodes]


@pytest.mark.parametrize("format", ["flt", "stf", "xml"])
def test_a_very_deep_scene(format, write, write_xml, tmp_path):
    depth = sys.getrecursionlimit() + 100
    if format == "flt":
        db = flt.Database()
        path = write(db.file((flt.group("g") + flt.PUSH) * depth + db.face("p", QUAD[:3]) + flt.POP * depth))
    elif format == "stf":
        top = stf.primitives(stf.polygon())
        for _ in range(depth):
            top = stf.group(top)
        path = stf.save(tmp_path, stf.environment(top))
    else:  # elements cannot nest so deep, but shared nodes can
        chain = [xml.geometry(xml.element("Use", ref=f"n{n + 1}"), id=f"n{n}") for n in range(depth)]
        library = xml.element("NodeLibrary", *chain, xml.geometry(xml.triangle(0), id=f"n{depth}"))
        path = write_xml(library, xml.element("Use", ref="n0"))
    graph = again(scenelint.SceneGraph(scenelint.load(path)))
    leaf = graph.node(graph.scene.primitives[0].node)
    assert (graph.triangles, leaf.bounds.tolist()) == (1, [[0, 0, 0], [1, 1, 0]])
    assert leaf.placements[0].path.count("/") >= depth
    assert graph.find("group", "**/*/**/*")[-1] == leaf


def test_another_process_finds_externals_from_an_archive_by_the_settings(write, tmp_path, texture):
    db = flt.Database("wall.rgb")
    write(db.file(db.face("p", QUAD)), "library/house.flt")
    write('search-paths = ["library"]', "scenelint.toml")
    with zipfile.ZipFile(tmp_path / "town.zip", "w") as archive:
        archive.writestr("town.flt", flt.Database().file(flt.external("street.flt")))
        archive.writestr("street.flt", flt.Database("brick.rgb").file(flt.external("house.flt")))
        archive.writestr("brick.rgb", texture)
    town = scenelint.load(tmp_path / "town.zip" / "town.flt")
    town.load_external(town.externals[1])
    program = """if True:
        import pickle, sys
        town = pickle.load(sys.stdin.buffer)
        street = town.load_external(town.externals[1])
        house = street.load_external(street.externals[1])
        print(town.nodes[0].model_dump()["name"], street.images["0"].pixels.read().shape, house.primitives[0].name)
    """
    result = subprocess.run([sys.executable, "-c", program], input=pickle.dumps(town), capture_output=True, check=True)
    assert result.stdout.strip() == b"db (2, 4, 3) p"


def test_a_copy_is_equal_and_a_changed_scene_is_not(path):
    scene = scenelint.load(path)
    assert scene == again(scene) == scenelint.load(path) != path
    vertices = scene.primitives.vertices
    moved = {"vertices": vertices.model_copy(update={"location": vertices.location + 1})}
    assert scene != scene.model_copy(update={"primitives": scene.primitives.model_copy(update=moved)})
    assert scene != scene.model_copy(update={"units": "feet"})
