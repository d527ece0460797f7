"""How surfaces look in the glTF."""

import flt
import numpy as np
import pytest
from PIL import Image
from support import QUAD, SAMPLES, UVS
from support import scene_xml as xml
from support.previews import group, moved
from support.shading import colour, polygon

GREY, LINEAR_GREY = 0.5, 0.21404
REPEAT, CLAMP, MIRROR = 10497, 33071, 33648
TEXELS = np.uint8([[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 0, 255, 255), (100, 100, 100, 255)]])  # top row first


@pytest.fixture
def one(write_xml, glb, tmp_path):
    """The glTF of a scene that has one node, `g`, and whose images show `texels`."""

    def one(*content, texels=TEXELS, libraries=""):
        path = write_xml(libraries, group(*content, name="g"))
        Image.fromarray(texels).save(tmp_path / "wall.png")
        return glb(path)

    return one


def factor(out):
    return out.material("g")["pbrMetallicRoughness"]["baseColorFactor"]


def by_corner(out, attribute, name="g"):
    """By the x and y that the scene gave it."""
    points = out.corners(name, "POSITION").tolist()
    return {
        (x, -z): tuple(value) for (x, _, z), value in zip(points, out.corners(name, attribute).tolist(), strict=True)
    }


def test_a_texture_is_embedded_the_right_way_up(one):
    out = one(polygon(xml.function(), st=UVS))
    assert out.texels("g").tolist() == TEXELS[..., :3].tolist()
    assert by_corner(out, "TEXCOORD_0") == {(0, 0): (0, 1), (1, 0): (1, 1), (1, 1): (1, 0), (0, 1): (0, 0)}
    assert (out["images"][0]["name"], "alphaMode" in out.material("g")) == ("wall.png", False)


def test_wraps_share_the_image(one):
    out = one(polygon(xml.function(wrap_s="clamp", wrap_t="mirror"), st=UVS), polygon(xml.function(), st=UVS))
    assert [(each["wrapS"], each["wrapT"]) for each in out["samplers"]] == [(CLAMP, MIRROR), (REPEAT, REPEAT)]
    assert len(out["images"]) == 1


def test_an_attr_file_gives_the_filters(write, glb):
    db, attr = flt.Database("wall.rgb"), bytearray(flt.attr(4, 2, wrap=1))
    attr[28:36] = bytes(8)  # point, for both
    write(bytes(attr), "wall.rgb.attr")
    out = glb(write(db.file(db.face("p", QUAD, 0, UVS))))
    assert out["samplers"] == [{"magFilter": 9728, "minFilter": 9728, "wrapS": CLAMP, "wrapT": CLAMP}]


def test_every_set_of_coordinates_is_kept(write, glb):
    db, doubled = flt.Database("wall.rgb", "wall.png"), [(2 * s, 2 * t) for s, t in UVS]
    layered = flt.object_("two", db.face("p", QUAD, 0, UVS, layers={3: 1}, layer_uvs={3: doubled}))
    out = glb(write(db.file(layered)))
    assert by_corner(out, "TEXCOORD_1", "two")[1, 1] == (2, -1)
    assert [(each["texCoord"], each["method"]) for each in out.material("two")["extras"]["layers"]] == [(1, "modulate")]
    assert "note: in glTF, a material draws one texture" in out.said


def test_the_coordinates_of_a_texture_that_is_left_out_are_kept_in_their_place(one):
    out = one(polygon(xml.function(domain="Thermal"), xml.function(), st=UVS, layers=2))
    assert sorted(out.primitive("g")["attributes"]) == ["POSITION", "TEXCOORD_0", "TEXCOORD_1"]
    assert out.material("g")["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] == 1
    assert "other sensors" in out.said


def test_corners_are_joined_only_where_they_agree(one):
    shifted = [(s + 5, t) for s, t in UVS]
    out = one(*(polygon(xml.function(), st=st) for st in (UVS, shifted)))
    assert sorted(set(out.corners("g", "TEXCOORD_0")[:, 0])) == [0, 1, 5, 6]


def test_a_face_without_its_coordinates_is_untextured_and_its_neighbour_is_not(one):
    out = one(xml.function(), polygon(st=UVS), polygon())
    assert ["baseColorTexture" in each["pbrMetallicRoughness"] for each in out["materials"]] == [True, False]


@pytest.mark.parametrize("function", [xml.function("anchored"), xml.function(anchored=True)], ids=["image", "function"])
def test_copies_under_an_anchor_each_get_their_own_coordinates(write_xml, glb, function):
    out = glb(write_xml(group(function, moved(polygon(), x=10, copies=1))))
    for number, copy in enumerate(node for node in out["nodes"] if node["name"] == "moved"):
        copy["name"] = f"copy {number}"
    assert [by_corner(out, "TEXCOORD_0", f"copy {number}")[1, 0] for number in (0, 1)] == [(1, 1), (11, 1)]


def test_no_face_of_a_sphere_spans_its_seam(glb):
    out = glb(SAMPLES / "xml" / "sphere.xml")
    name = next(node["name"] for node in out["nodes"] if "mesh" in node)
    s = out.corners(name, "TEXCOORD_0")[:, 0].reshape(-1, 3)
    assert (np.ptp(s) > 0.99, np.ptp(s, axis=1).max() < 0.2) == (True, True)


def test_colours_are_linear_and_by_vertex_only_where_they_vary(one):
    out = one(polygon(colour("Colour", (GREY, 1, 0))))
    assert (factor(out), "COLOR_0" in out.primitive("g")["attributes"]) == (
        pytest.approx([LINEAR_GREY, 1, 0, 1], 1e-4),
        False,
    )
    out = one(polygon(colours=[(GREY, 1, 0), *[(0, 0, 1)] * 3]))
    assert (factor(out), by_corner(out, "COLOR_0")[0, 0]) == ([1] * 4, pytest.approx((LINEAR_GREY, 1, 0, 1), 1e-4))
    out = one(polygon(colour("Colour", (1, 0, 0))), polygon(colour("Colour", (0, 1, 0))))
    assert out.corners("g", "COLOR_0").tolist() == [[1, 0, 0, 1]] * 6 + [[0, 1, 0, 1]] * 6


def test_a_material(one):
    steel = xml.element(
        "Material", id="m", name="Steel", diffuse="0.5 1 1", specular="1 1 1", emissive="0 0 1", shininess=30
    )
    out = one(polygon(material="m", two_sided="true"), libraries=xml.element("MaterialLibrary", steel))
    material = out.material("g")
    assert (material["name"], material["emissiveFactor"], material["doubleSided"]) == ("Steel", [0, 0, 1], True)
    assert (factor(out)[0], material["pbrMetallicRoughness"]["roughnessFactor"]) == pytest.approx(
        (LINEAR_GREY, 0.5), 1e-4
    )
    plain = one(polygon(lit="false")).material("g")
    assert (plain["extensions"], "doubleSided" in plain) == ({"KHR_materials_unlit": {}}, False)


def test_normals_are_of_length_one_and_a_missing_one_is_the_face_s(one):
    out = one(polygon(normals=[(0, 3, 4), (0, 0, 0), (0, 0, 1), (0, 0, 1)]))
    normals = by_corner(out, "NORMAL")
    assert (normals[0, 0], normals[1, 0]) == (pytest.approx((0, 0.8, -0.6)), (0, 1, 0))


@pytest.mark.parametrize(
    ("alpha", "face", "mode"),
    [(0, {}, "MASK"), (128, {}, "BLEND"), (128, {"blended": "false"}, "MASK"), (0, {"transparency": 0.25}, "BLEND")],
)
def test_alpha(one, alpha, face, mode):
    texels = TEXELS.copy()
    texels[0, 0, 3] = alpha
    out = one(polygon(xml.function(), st=UVS, **face), texels=texels)
    assert (out.material("g")["alphaMode"], out.texels("g")[0, 0, 3]) == (mode, alpha)
    assert factor(out)[3] == 1 - face.get("transparency", 0)


@pytest.mark.parametrize(
    ("corner", "size", "mode"),
    [
        ((0, 0), 0.5, None),
        ((0.5, 0), 0.5, None),  # nearly opaque
        ((-3, 7), 0.5, None),
        ((0, 0.5), 0.5, "MASK"),
        ((0.5, 0.5), 0.5, "BLEND"),
        ((0.7, 0.7), 0, "BLEND"),
        ((0.1, 0.1), 0.5, "BLEND"),
        ((-0.1, -0.1), 0.2, "BLEND"),  # across the seams
    ],
)
def test_only_the_texels_of_a_face_decide_its_alpha_mode(one, corner, size, mode):
    texels = TEXELS.copy()
    texels[..., 3] = [(0, 128), (255, 254)]
    texels = texels.repeat(300, axis=1)
    out = one(polygon(xml.function(), st=(np.multiply(UVS, size) + corner).tolist()), texels=texels)
    assert out.material("g").get("alphaMode") == mode


@pytest.mark.parametrize(("method", "texel"), [("replace", [100, 100, 100]), ("add", [151, 100, 255])])
def test_other_modes_than_modulate_are_baked(one, method, texel):
    out = one(polygon(xml.function(method=method), colour("Colour", (0.2, 0, 1)), st=UVS))
    assert (factor(out), out.texels("g")[1, 1].tolist()) == ([1] * 4, texel)


def test_a_missing_texture_is_a_checker_and_a_warning(write, glb):
    db = flt.Database("gone.rgb")
    out = glb(write(db.file(flt.object_("g", db.face("p", QUAD, 0, UVS)))))
    assert ([255, 0, 255] in out.texels("g")[0].tolist(), "gone.rgb was not found" in out.said) == (True, True)


def test_lines_and_points(write, glb):
    db = flt.Database()
    out = glb(write(db.file(flt.object_("line", db.face("p", QUAD[:2])), flt.object_("dot", db.face("q", QUAD[:1])))))
    assert [out.primitive(name)["mode"] for name in ("line", "dot")] == [1, 0]
    assert "points and light points have no size" in out.said
