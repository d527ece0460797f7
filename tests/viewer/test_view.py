"""The `view` command without a browser: what it would draw, paint and say."""

import contextlib
import io
import shutil
import socket
import sys
import time

import flt
import numpy as np
import pytest
import trimesh
import viser
import websockets.sync.client
from scenelint.raster.options import Options
from scenelint.raster.scene.assembly import assemble
from scenelint.runner.project.project import Flags, Project
from scenelint.viewer import watching
from scenelint.viewer.checked import Checked
from scenelint.viewer.motions import sliders
from scenelint.viewer.server import serving
from scenelint.viewer.viewer import Viewer
from support import QUAD, SAMPLES, UVS, run
from support.polygons import QUAD_STRIP, STRIP, Face, written
from support.previews import group, rectangle, shape
from support.scene_xml import element

DOWN = (0, 0, -1)


@pytest.fixture
def view(monkeypatch):
    monkeypatch.setattr(watching, "_PAUSE", 0)
    with contextlib.ExitStack() as stack:

        def view(path, **flags):
            def project():
                return Project([path], Flags(no_baseline=True, **flags))

            server = stack.enter_context(serving(0, path.name))
            viewer = Viewer(server, Checked(project()), project)
            viewer.server = server
            return viewer

        yield view


@pytest.fixture
def tank(tmp_path):
    return shutil.copytree(SAMPLES / "vehicles" / "good", tmp_path / "good") / "tank.flt"


def drawn(viewer, name):
    """The corners of all the triangles that the browser is given under names that start so."""
    found = [np.zeros((0, 3))]
    for key, handle in viewer.server.scene._handle_from_node_name.items():
        if key.startswith(name) and isinstance(handle, viser.GlbHandle):
            scene = trimesh.load_scene(io.BytesIO(handle.glb_data), "glb", process=False)
            turn = trimesh.transformations.quaternion_matrix(handle.wxyz)[:3, :3]
            found += [mesh.triangles.reshape(-1, 3) @ turn.T + handle.position for mesh in scene.dump()]
    return np.concatenate(found)


def strokes(viewer, name):
    handles = viewer.server.scene._handle_from_node_name
    return np.concatenate([each.points + each.position for key, each in handles.items() if key.startswith(name)])


def said(viewer):
    return viewer._panel._status.content + viewer._panel._details.content


def choose(viewer, rule):
    viewer.choose_finding(next(each for each in viewer._checked.findings if each.rule == rule))


def until(viewer, words):
    deadline = time.monotonic() + 30
    while words not in said(viewer):
        assert time.monotonic() < deadline, said(viewer)
        viewer.step()


def test_levels_masks_and_dofs(view, tank):
    viewer = view(tank)
    assert (len(drawn(viewer, "/model")) // 3, list(viewer._state.dofs)) == (92, ["turret", "gun"])
    for yaw, muzzle in ((90, (-5.1, -0.3)), (-90, (5.1, -0.3))):  # the second moves what the first has sent
        viewer.set_motion("turret", "yaw", yaw)
        viewer.step()
        points = drawn(viewer, "/model")
        assert points[np.abs(points[:, 0]).argmax(), :2] == pytest.approx(muzzle, abs=0.11)
    viewer.pick((4, -0.3, 50), DOWN)
    assert "intact/lod0/turret/gun/barrel/" in said(viewer)
    viewer.set_mask("dmg_state", 1)
    viewer.set_level(1)
    viewer.pick((4, -0.3, 50), DOWN)
    assert "burnt/lod1/turret/gun/barrel/" in said(viewer)
    assert ("camouflage.rgb" in said(viewer), len(drawn(viewer, "/model")) // 3) == (True, 40)


def test_sliders_keep_within_the_limits(view, write_xml):
    def dof(name, *motions):
        return group(element("DegreeOfFreedom", *motions), shape(QUAD), name=name)

    ranged = element("Motion", kind="scale-x", current=1, min=1, max=3, limited="true")
    locked = element("Motion", kind="pitch", current=0, limited="true")
    viewer = view(write_xml(dof("ranged", ranged), dof("free", locked)))
    assert [[each[:3] for each in sliders(dof)] for dof in viewer._state.dofs.values()] == [
        [("scale-x", 1, 3)],
        [("roll", -180, 180), ("yaw", -180, 180)],
    ]
    for scale in (2, 3):
        viewer.set_motion("ranged", "scale-x", scale)
        viewer.step()
        assert drawn(viewer, "/model")[:, 0].max() == pytest.approx(scale)


def test_a_finding_in_an_external_s_coarsest_level_and_other_mask_is_shown(view, write):
    db = flt.Database("wall.rgb")
    levels = [
        flt.named(73, 80, f"lod{n}", range=(16, "2d", 100 * n + 100, 100 * n)) + flt.children(face)
        for n, face in enumerate([db.face("fine", QUAD, 0, UVS), db.face("bad", rectangle(2, 2, 3, 3), 0)])
    ]
    switch = flt.named(96, 36, "state", counts=(16, "3i", 0, 2, 1), masks=(28, "2I", 0b01, 0b10))
    write(db.file(switch + flt.children(flt.group("new", db.face("p", QUAD)), flt.group("old", *levels))), "part.flt")
    viewer = view(write(flt.Database().file(flt.external("part.flt") + flt.matrix(x=100))))
    choose(viewer, "texture-coordinate-count")
    assert (viewer._state.level, viewer._state.masks) == (1, {"state in part.flt": 1})
    for name in ("/finding", "/model"):
        assert drawn(viewer, name).min(axis=0) == pytest.approx((102, 2, 0), abs=0.01)
    camera = viewer.server.initial_camera
    assert (camera.look_at, camera.position[2] > 0) == (pytest.approx((102.5, 2.5, 0), abs=0.3), True)
    viewer.show_all()
    assert len(drawn(viewer, "/finding")) == 0


def test_a_covered_face_is_seen_through_the_model_and_faces_are_visited_in_turn(view, write):
    db, two_sided = flt.Database("wall.rgb"), {"draw": (18, "B", 1)}
    covers = [db.face("cover", rectangle(-9, -9, 9, 9, z), **two_sided) for z in (-0.1, 0.1)]
    viewer = view(write(db.file(*covers, db.face("in", QUAD, 0), db.face("out", rectangle(40, 0, 41, 1), 0))))
    choose(viewer, "texture-coordinate-count")
    seen = []
    for _ in range(2):
        viewer.next_face()
        seen.append((round(viewer.server.initial_camera.look_at[0] - 0.5), viewer._see_through))
    assert (seen, "Face 2 of 2" in said(viewer)) == ([(0, True), (40, False)], True)


def test_a_click_passes_through_backs_and_lists_the_findings_of_a_face_and_its_texture(view, write):
    db = flt.Database("gone.rgb")
    back = db.face("back", rectangle(0, 0, 3, 1, z=1)[::-1])
    viewer = view(write(db.file(back, db.face("bad", QUAD, 0), db.face("good", rectangle(2, 0, 3, 1)))))
    viewer.pick((0.5, 0.25, 9), DOWN)
    for words in ("db/bad", "gone.rgb, which was not found", "texture-coordinate-count", "missing-texture"):
        assert words in said(viewer)
    viewer.pick((2.5, 0.25, 9), DOWN)
    assert ("db/good" in said(viewer), "No findings on this face" in said(viewer)) == (True, True)
    choose(viewer, "missing-texture")
    assert ("nothing is painted" in said(viewer), len(drawn(viewer, "/finding"))) == (True, 0)


@pytest.mark.parametrize("kind", [STRIP, QUAD_STRIP])
def test_in_a_mesh_the_faulty_face_is_painted_and_the_other_only_outlined(view, write, kind):
    points = [(x, y, 0) for x in range(12) for y in (1, 0)]
    viewer = view(written(write, "flt", Face(points[8:11]), Face(points, shape=kind)), select=("duplicate-polygon",))
    choose(viewer, "duplicate-polygon")
    assert set(drawn(viewer, "/finding")[:, 0].round()) == {4, 5}
    assert (len(drawn(viewer, "/others")), len(strokes(viewer, "/others"))) == (0, 6)


def test_light_points_are_dots(view):
    viewer = view(SAMPLES / "airfield" / "airfield.flt")
    mesh = assemble(viewer._checked.scene, Options(mode="checker"), None, [])
    in_preview = mesh.position[mesh.vertex[mesh.points]]
    assert len(in_preview) > 2  # they are copies of a pair
    assert np.sort(strokes(viewer, "/lights")[:, 0], axis=0) == pytest.approx(np.sort(in_preview, axis=0), abs=1e-3)


def test_names_stay_text(view, write):
    db = flt.Database("<i>.rgb")
    viewer = view(write(db.file(db.face("<i>", QUAD, 0))))
    for act in (lambda: viewer.pick((0.5, 0.25, 9), DOWN), lambda: choose(viewer, "texture-coordinate-count")):
        act()
        assert ("db/&lt;i&gt;" in said(viewer), "<i>" in said(viewer)) == (True, False)


def test_no_two_findings_read_alike(view):
    viewer = view(SAMPLES / "vehicles" / "wrong" / "tank.flt")
    labels = [button.label for button in viewer._panel._contents["Findings"]]
    assert len(set(labels)) == len(labels) == 6


def test_a_geocentric_model_is_brought_to_the_origin_and_framed_without_its_ground(view, write):
    db, far = flt.Database(), np.array([4_201_152.123, 168_331.456, 4_780_461.789])
    ground = db.face("ground", far + rectangle(-900, -900, 900, 900))
    viewer = view(write(db.file(ground, db.face("wall", far + np.array([(0, 0, 0), (2, 0, 0), (2, 0, 2)])))))
    camera = viewer.server.initial_camera
    assert np.abs(drawn(viewer, "/model")).max() < 2500
    assert np.linalg.norm(camera.position - camera.look_at) < 20


def test_saving_reloads_and_a_bad_save_keeps_the_last_version(view, tank):
    viewer, sound, texture = view(tank), tank.read_bytes(), tank.with_name("camouflage.rgb")
    viewer.set_level(2)
    tank.write_bytes(b"not a model")
    until(viewer, "cannot be loaded")
    assert len(drawn(viewer, "/model")) // 3 == 28
    texture.rename(tank.with_name("elsewhere"))
    tank.write_bytes(sound)
    until(viewer, "Failed: 1 error")
    tank.with_name("elsewhere").rename(texture)
    until(viewer, "Passed")
    assert len(drawn(viewer, "/model")) // 3 == 28


def test_an_empty_scene(view, write_xml):
    viewer = view(write_xml())
    viewer.pick((0, 0, 1), DOWN)
    viewer.show_all()
    assert "Passed" in said(viewer)


def test_the_command_serves_only_this_machine_until_it_is_interrupted(tank, monkeypatch):
    opened, servers = [], []

    def interrupt(viewer):
        servers.append(viewer._canvas._server)
        raise KeyboardInterrupt

    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.setattr(Viewer, "step", interrupt)
    result = run("view", tank)
    assert (result.exit_code, opened) == (130, [f"http://127.0.0.1:{servers[0].get_port()}/"])
    assert (result.stdout.split(), servers[0].get_host()) == (opened, "127.0.0.1")
    # It is not called: were the override lost, that would publish the model.
    assert type(servers[0]).request_share_url is not viser.ViserServer.request_share_url
    assert (run("view", tank, "--no-browser").exit_code, len(opened)) == (130, 1)


def test_only_its_own_page_may_connect():
    with serving(0, "title") as server:
        address, protocols = f"127.0.0.1:{server.get_port()}", [f"viser-v{viser.__version__}"]

        def connect(origin):
            direct = socket.create_connection(("127.0.0.1", server.get_port()))  # whatever proxy is set
            return websockets.sync.client.connect(f"ws://{address}", sock=direct, origin=origin, subprotocols=protocols)

        with connect(origin=f"http://{address}") as own:
            assert own.recv(timeout=30)
        with pytest.raises(websockets.InvalidStatus, match="403"):
            connect(origin="http://elsewhere.invalid")


def test_a_port_in_use_and_a_file_that_is_no_scene_are_errors(tank, write):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("view", tank, "--no-browser", "--port", taken.getsockname()[1])
    assert (result.exit_code, "in use" in result.stderr) == (2, True)
    result = run("view", write(b"not a model"), "--no-browser")
    assert (result.exit_code, "error[" in result.stderr) == (1, True)


def test_without_the_extra_it_says_what_to_install(tank, monkeypatch):
    monkeypatch.setitem(sys.modules, "viser", None)
    result = run("view", tank)
    assert (result.exit_code, "scenelint[view]" in result.stderr) == (2, True)
