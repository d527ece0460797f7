"""Reading what `convert` writes: by trimesh, and by the specification for what trimesh passes over."""

import io
import json
import struct

import numpy as np
from PIL import Image

from support import run

_COMPONENTS = {5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


class Glb(dict):
    def __init__(self, source, output, *flags, status=0):
        result = run("convert", source, "-o", output, *flags)
        assert result.exit_code == status, result.output
        self.path, self.said, data = output, result.stderr, output.read_bytes()
        magic, version, length, text = struct.unpack_from("<4s3I", data)
        assert (magic, version, length) == (b"glTF", 2, len(data))
        super().__init__(json.loads(data[20 : 20 + text], parse_constant=_refuse))
        self._binary = data[28 + text :]

    def node(self, name):
        (found,) = [node for node in self["nodes"] if node.get("name") == name]
        return found

    def primitive(self, name):
        (found,) = self["meshes"][self.node(name)["mesh"]]["primitives"]
        return found

    def material(self, name):
        return self["materials"][self.primitive(name)["material"]]

    def corners(self, name, attribute):
        primitive = self.primitive(name)
        return self._array(primitive["attributes"][attribute])[self._array(primitive["indices"]).ravel()]

    def texels(self, name):
        """Of its base colour texture, top row first."""
        texture = self["textures"][self.material(name)["pbrMetallicRoughness"]["baseColorTexture"]["index"]]
        return np.asarray(Image.open(io.BytesIO(self._view(self["images"][texture["source"]]["bufferView"]))))

    def triangles(self):
        """As trimesh places them, turned back so that z is up. A front is counter-clockwise, as glTF defines it."""
        import trimesh

        scene, found = trimesh.load_scene(self.path, process=False), [np.zeros((0, 3, 3))]
        for node in scene.graph.nodes_geometry:
            matrix, name = scene.graph[node]
            if isinstance(mesh := scene.geometry[name], trimesh.Trimesh):
                faces = mesh.faces[:, ::-1] if np.linalg.det(matrix) < 0 else mesh.faces
                found.append((mesh.vertices @ matrix[:3, :3].T + matrix[:3, 3])[faces])
        return np.concatenate(found)[..., [0, 2, 1]] * [1, -1, 1]

    def _view(self, number):
        view = self["bufferViews"][number]
        return self._binary[view["byteOffset"] :][: view["byteLength"]]

    def _array(self, number):
        accessor = self["accessors"][number]
        values = np.frombuffer(self._view(accessor["bufferView"]), _COMPONENTS[accessor["componentType"]])
        return values.reshape(accessor["count"], _WIDTHS[accessor["type"]])


def _refuse(word):
    raise ValueError(f"{word} is not JSON")
