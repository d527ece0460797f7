"""The 3D half of the page."""

import io
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import viser

from ..geometry.vectors import length, transformed
from ..raster.scene.layers import Rgba
from ..raster.scene.shaders import Faces as Sides
from ..raster.scene.shaders import Shader
from ..schema.base import Array
from ..writers.gltf.alpha import AlphaMode
from ..writers.gltf.axes import decomposed, quaternion
from ..writers.gltf.document import Document
from ..writers.gltf.materials import Images, Look, from_srgb
from ..writers.gltf.model import Model
from ..writers.gltf.surfaces import Piece, Surface
from ..writers.gltf.writer import add_steps
from .faces import Faces
from .framing import FOV, Shot

Colour = tuple[float, float, float]

_AMBIENT, _LAMPS = 2.0, {(2, -3, 4): 2.4, (-3, 2, 1): 1.2, (1, 2, -3): 0.6}  # by where each shines from
_MOST_MOVED = 16  # placements of a DOF that move as wholes; for more, the model is sent again
_MOST_EDGES, _MOST_DOTS = 100_000, 2000
_NEAR = 1 / 200  # of the distance to what the camera looks at
_LIGHT_PIXELS, _OUTLINE_PIXELS, _EDGE_PIXELS, _DOT_PIXELS = 4, 2, 3, 8
_PAINT_LIFT = 2e-3  # of a face's size


class _Sent(NamedTuple):
    handle: viser.GlbHandle
    nodes: list[int]
    worlds: Array


class Canvas:
    def __init__(self, server: viser.ViserServer) -> None:
        self._server, self._scene = server, server.scene
        self._model: Model | None = None
        self._tint: Rgba | None = None
        self._sent: dict[int, _Sent] = {}  # by the top of the subtree; -1 for all the rest
        self._painted: dict[str, list[viser.SceneNodeHandle]] = {}
        self._shot: Shot | None = None
        self._aimed: dict[int, tuple[float, Array]] = {}  # by client: the picture's shape, and where the eye was put
        self.size = 1.0
        self._scene.configure_environment_map(None)
        self._scene.configure_default_lights(enabled=False, cast_shadow=False)
        self._scene.add_light_ambient("/ambient", intensity=_AMBIENT)
        for number, (position, intensity) in enumerate(_LAMPS.items()):
            self._scene.add_light_directional(f"/lamp{number}", intensity=intensity, position=position)
        server.initial_camera.fov = np.radians(FOV)
        server.on_client_connect(self._welcome)

    def draw(self, model: Model, visible: Array, worlds: Array, tint: Rgba, moving: list[int]) -> None:
        """The subtrees of the `moving` nodes are sent apart, so that they can be moved without being sent again."""
        moving = moving if len(moving) <= _MOST_MOVED else []
        tops = {-1: -1} | {top: top for top in moving}
        groups: dict[int, list[int]] = {top: [] for top in tops}
        for number in np.flatnonzero(visible).tolist():
            top = tops.setdefault(number, tops[model.nodes[number].parent])
            groups[top].append(number)
        if model is not self._model or tint != self._tint or not groups.keys() >= self._sent.keys():
            self._forget()
        self._model, self._tint = model, tint
        with self._server.atomic():
            for top, nodes in groups.items():
                sent = self._sent.get(top)
                if not (sent and sent.nodes == nodes and _move(sent, worlds[nodes])):
                    data = _glb(model, nodes, worlds, tint)
                    if sent:
                        sent.handle.remove()
                    handle = self._scene.add_glb(f"/model{top}", data, cast_shadow=False, receive_shadow=False)
                    self._sent[top] = _Sent(handle, nodes, worlds[nodes])
            self.clear("lights")
            points, colours = _lights(model, visible, worlds)
            self._dots("lights", points, colours * tint[0], _LIGHT_PIXELS)

    def _forget(self) -> None:
        for sent in self._sent.values():
            sent.handle.remove()
        self._sent = {}

    def clear(self, name: str) -> None:
        for handle in self._painted.pop(name, ()):
            handle.remove()

    def paint(self, name: str, faces: Faces, colour: Colour, opacity: float) -> None:
        """On both sides. Edges and dots keep their width on the screen, so that a tiny face can be found."""
        if len(faces.triangles):
            both, centre = _on_both_sides(faces), faces.points[0]  # the browser gets 32 bits
            triangles = np.vstack([faces.triangles, faces.triangles[:, ::-1] + len(faces.points)])
            data = _paint_glb(both - centre, triangles, colour, opacity)
            handle = self._scene.add_glb(f"/{name}-faces", data, position=centre, cast_shadow=False)
            self._painted.setdefault(name, []).append(handle)
        self.outline(name, faces, colour, _EDGE_PIXELS)
        is_dotted = faces.ranges.repeat((length(faces.normals) == 0) | (len(faces.normals) <= _MOST_DOTS))
        self._dots(name, faces.points[is_dotted], from_srgb(np.array([colour])), _DOT_PIXELS)

    def outline(self, name: str, faces: Faces, colour: Colour, pixels: float = _OUTLINE_PIXELS) -> None:
        if 0 < len(faces.edges) <= _MOST_EDGES:
            edges = np.vstack([faces.edges, faces.edges + len(faces.points)])
            self._strokes(name, _on_both_sides(faces)[edges], from_srgb(np.array([colour])), pixels)

    def _dots(self, name: str, points: Array, colours: Array, pixels: float) -> None:
        """As very short strokes, since viser's own points shrink with distance."""
        if len(points):
            points, colours = points[:_MOST_EDGES], colours[:_MOST_EDGES]
            step = (np.ptp(points, axis=0).max() or self.size) * 1e-6
            self._strokes(name, np.stack([points, points + step], axis=1), colours, pixels)

    def _strokes(self, name: str, segments: Array, colours: Array, pixels: float) -> None:
        """With one linear colour for each, or for all."""
        centre = segments[0, 0]
        handle = self._scene.add_line_segments(
            f"/{name}-{pixels}",
            (segments - centre).astype(np.float32),
            np.broadcast_to((colours[:, None] * 255).round(), segments.shape).astype(np.uint8),
            thickness=pixels,
            thickness_units="screen",
            position=centre,
        )
        self._painted.setdefault(name, []).append(handle)

    def look(self, shot: Shot) -> None:
        """A page that is opened later starts from here too."""
        self._shot = shot
        start = self._server.initial_camera
        start.position, start.look_at = shot.eye_and_target(1)
        for client in self._server.get_clients().values():
            self._aim(client.camera)

    def _welcome(self, client: viser.ClientHandle) -> None:
        client.camera.min_orbit_distance, client.camera.max_orbit_distance = 1e-4, 1e9
        client.camera.on_update(self._follow)
        self._aim(client.camera)

    def _aim(self, camera: viser.CameraHandle) -> None:
        if self._shot:
            eye, target = self._shot.eye_and_target(camera.aspect)
            self._aimed[camera.client.client_id] = camera.aspect, eye
            with camera.client.atomic():
                camera.position, camera.look_at, camera.up_direction = eye, target, (0, 0, 1)
                self._clip(camera)

    def _follow(self, camera: viser.CameraHandle) -> None:
        """The panel takes its room only after the page has opened. A camera that the user has moved stays put."""
        aspect, eye = self._aimed.get(camera.client.client_id, (camera.aspect, camera.position))
        is_unmoved = length(camera.position - eye) < 1e-3 * length(camera.position - camera.look_at)
        if is_unmoved and aspect != camera.aspect:
            self._aim(camera)
        else:
            self._clip(camera)

    def _clip(self, camera: viser.CameraHandle) -> None:
        """No one near plane suits both a rivet and a terrain, so it follows the zoom."""
        distance = float(length(camera.position - camera.look_at))
        near, far = distance * _NEAR, 4 * (float(length(camera.position)) + distance + self.size)
        if not 0.5 < camera.near / max(near, 1e-9) < 2:
            camera.near = near
        if camera.far < far / 2:
            camera.far = far


def _on_both_sides(faces: Faces) -> Array:
    """Their corners, a little before and then a little behind them."""
    ranges, points = faces.ranges, faces.points
    lift = ranges.repeat(faces.normals * ranges.diagonals(points)[:, None] * _PAINT_LIFT)
    return np.vstack([points + lift, points - lift])


def _lights(model: Model, visible: Array, worlds: Array) -> tuple[Array, Array]:
    """The places and colours of the points, to which glTF gives only one pixel."""
    points, colours = [np.zeros((0, 3))], [np.zeros((0, 3))]
    for number in np.flatnonzero(visible).tolist():
        for piece in model.pieces.get(model.nodes[number].part, ()):
            for surface in (each for each in piece.surfaces if each.indices.shape[1] == 1):
                local = surface.attributes["POSITION"] + piece.origin
                points.append(transformed(local, worlds[number]))
                colours.append(surface.attributes.get("COLOR_0", np.tile(surface.colour, (len(local), 1)))[:, :3])
    return np.concatenate(points), np.concatenate(colours)


def _move(sent: _Sent, worlds: Array) -> bool:
    """False if no one turn and shift brings the nodes there."""
    if not len(worlds):
        return True
    change = np.linalg.pinv(sent.worlds[0]) @ worlds[0]
    turn = change[:3, :3]
    is_rigid = np.allclose(turn @ turn.T, np.eye(3), atol=1e-5) and np.linalg.det(turn) > 0
    if not (is_rigid and np.allclose(sent.worlds @ change, worlds, rtol=1e-9, atol=1e-6)):
        return False
    sent.handle.wxyz, sent.handle.position = np.roll(quaternion(turn), 1), change[3, :3]
    return True


def _glb(model: Model, nodes: Iterable[int], worlds: Array, tint: Rgba) -> bytes:
    """Without the hierarchy, which would only slow the browser."""
    document = Document(model.images, tint)
    root = document.add_node({}, None)
    for number in nodes:
        if pieces := model.pieces.get(model.nodes[number].part):
            add_steps(document, decomposed(worlds[number], 1e-9), root, pieces, np.zeros(3), "")
    return _encoded(document)


def _paint_glb(points: Array, triangles: Array, colour: Colour, opacity: float) -> bytes:
    """viser's own meshes are all lit, so that a face in the shade would lose its colour."""
    rgba, position = (*colour, opacity), points.astype(np.float32)
    look = Look(Shader(faces=Sides.FRONT), "paint", [], AlphaMode.BLEND, 0, rgba)
    red, green, blue, alpha = look.linear(np.array([rgba]))[0].tolist()
    box = np.array([position.min(axis=0), position.max(axis=0)])
    surface = Surface(look, (red, green, blue, alpha), {"POSITION": position}, triangles, triangles[:, 0], box)
    document = Document(Images())
    document.add_node({"mesh": document.mesh(Piece(np.zeros(3), [surface]), "paint")}, None)
    return _encoded(document)


def _encoded(document: Document) -> bytes:
    out = io.BytesIO()
    document.write(out)
    return out.getvalue()
