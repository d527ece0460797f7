"""The lighting equations, for each reflection model, interpolation method and kind of light."""

import math

import numpy as np
import pytest
from support.scene_xml import element
from support.shading import (
    BLUE,
    FROM_BELOW,
    GREEN,
    RED,
    Studio,
    assert_close,
    colour,
    for_pixels,
    interior,
    lights,
    polygon,
    unit,
)

MODELS = ["none", "ambient", "ambient-diffuse", "ambient-diffuse-specular"]
INTERPOLATIONS = ["none", "color", "dot-product", "normal"]
C, SC = np.array([0.9, 0.6, 0.3]), np.array([0.5, 0.8, 1.0])
KA, KD, KS, EXPONENT = 0.3, 0.5, 0.4, 6
UP = np.array([0, 0, 1])
# One triangle that covers the picture, so that nothing depends on how a polygon is cut up.
CORNERS = np.array([(-0.1, -0.1, 0), (2.2, -0.1, 0), (-0.1, 2.2, 0)])
NORMALS = np.array([unit(each) for each in ((-0.5, -0.4, 1), (0.9, 0, 1), (0.1, 0.8, 1))])
AMBIENT = {"kind": "ambient", "colour": (0.5, 0.6, 0.7)}
SUN = {"kind": "directional", "colour": (1, 0.9, 0.8), "direction": (-0.6, 0.2, -2)}
BULB = {"kind": "point", "colour": (0.6, 0.7, 1), "location": (0.2, 0.9, 1), "attenuation": (0.8, 0.5)}
SPOT = BULB | {"kind": "spot", "direction": (0.2, -0.6, -2), "concentration": 5, "spread": 25}


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path)


def surface(model, interpolation="normal", **attributes):
    coefficients = {"ambient": KA, "diffuse": KD, "specular": KS, "concentration": EXPONENT} | attributes
    reflection = element("ReflectionAttributes", colour("SpecularColour", SC), **coefficients)
    state = {"style": "solid", "reflection_model": model, "interpolation": interpolation}
    return interior(colour("SurfaceColour", C), reflection, **state)


def dot_products(light, point, normal, to_eye=UP):
    """N.L and R.V."""
    to_light = unit(np.negative(light["direction"]) if light["kind"] == "directional" else light["location"] - point)
    return np.array([normal @ to_light, (2 * (normal @ to_light) * normal - to_light) @ to_eye])


def falloff(light, point):
    if light["kind"] == "directional":
        return 1
    ray = point - light["location"]
    f = 1 / (light["attenuation"][0] + light["attenuation"][1] * np.linalg.norm(ray))
    if light["kind"] == "point":
        return f
    cosine = unit(ray) @ unit(light["direction"])
    return f * cosine ** light["concentration"] if math.degrees(math.acos(cosine)) <= light["spread"] else 0


def lit(model, active, point, products):
    if model == "none":
        return C
    total = np.zeros(3)
    for light in active:
        if light["kind"] == "ambient":
            total += KA * C * light["colour"]
            continue
        nl, rv = products(light)
        if nl > 0 and "diffuse" in model:
            total += falloff(light, point) * KD * C * light["colour"] * nl
        if nl > 0 and rv > 0 and "specular" in model:
            total += falloff(light, point) * KS * SC * light["colour"] * rv**EXPONENT
    return np.clip(total, 0, 1)


def expected(model, interpolation, active, x, y):
    here = np.array([x, y, 0])
    weights = np.linalg.solve([*CORNERS.T[:2], np.ones(3)], (x, y, 1))

    def at(point, normal):
        return lit(model, active, point, lambda light: dot_products(light, point, normal))

    def interpolated(light):
        return weights @ [dot_products(light, *corner) for corner in zip(CORNERS, NORMALS, strict=True)]

    if interpolation == "none":
        return at(CORNERS.mean(axis=0), UP)
    if interpolation == "color":
        return weights @ list(map(at, CORNERS, NORMALS))
    return at(here, unit(weights @ NORMALS)) if interpolation == "normal" else lit(model, active, here, interpolated)


def assert_lit(studio, model, interpolation, *active):
    face = polygon(surface(model, interpolation), points=CORNERS, normals=NORMALS)
    pixels = studio.draw(face, tables=lights(*active), size=6)
    assert_close(pixels, for_pixels(6, lambda x, y: expected(model, interpolation, active, x, y)))


@pytest.mark.parametrize("interpolation", INTERPOLATIONS)
@pytest.mark.parametrize("model", MODELS)
def test_each_model_with_each_interpolation(studio, model, interpolation):
    assert_lit(studio, model, interpolation, AMBIENT, SUN, BULB)


@pytest.mark.parametrize("interpolation", INTERPOLATIONS)
@pytest.mark.parametrize(
    "active",
    [
        [AMBIENT, AMBIENT],
        [SUN],
        [BULB],
        [SPOT],
        [SUN | {"direction": (1, 0.3, -0.1)}],
        [SUN | {"direction": (0, 0, 1)}],
        [SUN | {"colour": (3, 3, 3)}],
    ],
    ids=["ambient", "directional", "point", "spot", "grazing", "behind", "too bright"],
)
def test_each_kind_of_light(studio, active, interpolation):
    assert_lit(studio, MODELS[-1], interpolation, *active)


def test_a_light_without_attenuation_coefficients_does_not_fade(studio):
    bulb = {"kind": "point", "location": (0.5, 0.5, 3), "attenuation": (0, 0)}
    assert_close(studio.draw(polygon(surface("ambient-diffuse")), tables=lights(bulb)), KD * C)


def test_in_perspective_a_highlight_follows_the_eye(studio):
    eye = np.array([0.5, 0.5, 0.5])

    def formula(x, y):
        here = np.array([x, y, 0])
        return lit(MODELS[-1], [SUN], here, lambda light: dot_products(light, here, UP, unit(eye - here)))

    pixels = studio.draw(polygon(surface(MODELS[-1])), tables=lights(SUN), size=6, eye=tuple(eye), ortho=None, fov=90)
    assert_close(pixels, for_pixels(6, formula))


def test_lights_stay_in_the_world_while_normals_move_with_their_node(studio):
    turn = element("Transform", element("Rotate", axis="z", degrees=90), element("Translate", x=1))
    face = polygon(surface("ambient-diffuse"), normals=[(0.6, 0, 0.8)] * 4)
    pixel = studio.draw(turn, face, tables=lights({"kind": "directional", "direction": (0, -1, 0)}))
    assert_close(pixel, KD * C * 0.6)


def test_the_fallback_coefficients_are_one_with_a_white_flat_highlight(studio):
    face = polygon(interior(colour("SurfaceColour", C), style="solid", reflection_model=MODELS[-1]))
    active = (
        {"kind": "ambient", "colour": [0.1] * 3},
        {"kind": "directional", "colour": [0.3] * 3, "direction": (3, 0, -4)},
    )
    assert_close(studio.draw(face, tables=lights(*active)), 0.1 * C + 0.3 * 0.8 * C + 0.3)


@pytest.mark.parametrize(("tables", "unlit"), [("", False), (lights(SUN), True)], ids=["no lights", "unlit"])
def test_without_lighting_a_surface_keeps_its_colour(studio, tables, unlit):
    assert_close(studio.draw(polygon(surface(MODELS[-1])), tables=tables, unlit=unlit), C)


def test_the_back_is_lit_from_its_own_side(studio):
    from_below = lights({"kind": "directional", "direction": (0.6, 0, 0.8)})
    face = polygon(surface("ambient-diffuse"), normals=[UP] * 4)
    assert_close(studio.draw(face, tables=from_below, **FROM_BELOW), KD * C * 0.8)
    assert_close(studio.draw(face, tables=from_below), 0)


def test_on_the_front_vertex_normals_count_as_they_are_given(studio):
    face = polygon(surface("ambient-diffuse"), normals=[-UP] * 4)
    assert_close(studio.draw(face, tables=lights({"kind": "directional"})), 0)


@pytest.mark.parametrize(("transmission", "alpha"), [(0.25, 0.75 * 0.4), (-1, 0.4)])
def test_transmission_lets_the_background_through(studio, transmission, alpha):
    face = polygon(surface("ambient", transmission=transmission), transparency=0.6)
    assert_close(studio.draw(face, background="blue"), alpha * C + (1 - alpha) * np.array(BLUE))


@pytest.mark.parametrize("interpolation", INTERPOLATIONS)
def test_vertex_colours_beat_the_facets_which_beats_the_surface_colour(studio, interpolation):
    state, ambient = surface("ambient", interpolation, ambient=0.5), lights({"kind": "ambient"})
    assert_close(studio.draw(polygon(state, colour("Colour", GREEN)), tables=ambient), (0, 0.5, 0))
    face = polygon(state, colour("Colour", GREEN), colours=[RED, BLUE, BLUE, RED])
    ramp = for_pixels(4, lambda x, y: (0.25, 0, 0.25) if interpolation == "none" else ((1 - x) / 2, 0, x / 2))
    assert_close(studio.draw(face, tables=ambient, size=4), ramp)


def test_a_material_tints_ambient_and_diffuse_by_the_face_colour_and_nothing_else(studio):
    terms = {"ambient": "0.2 0.1 0", "diffuse": "0.3 0.4 0.5", "specular": "0 0.1 0.2", "emissive": "0.1 0 0.3"}
    library = element("MaterialLibrary", element("Material", id="m", shininess=20, alpha=0.8, **terms))
    face = polygon(colour("Colour", C), material="m", transparency=0.25)
    pixel = studio.draw(face, tables=library + lights({"kind": "ambient"}, {"kind": "directional"}))
    assert_close(pixel, [*C * 0.5 + (0.1, 0.1, 0.5), 0.8 * 0.75])
    assert_close(studio.draw(face, tables=library, unlit=True), [*C, 0.75])
