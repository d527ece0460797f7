"""Which interior attributes are in force, and how each style is drawn."""

import numpy as np
import pytest
import scenelint
from support.scene_xml import element
from support.shading import (
    BLUE,
    FROM_BELOW,
    GREEN,
    RED,
    SQUARE,
    WHITE,
    Studio,
    assert_close,
    bundle,
    bundles,
    colour,
    colour_table,
    interior,
    lights,
    mapping,
    mappings,
    noise,
    photograph,
    polygon,
)

FACE_ASPECTS = ["style", "style-index", "reflection-model", "interpolation", "surface-colour", "reflection-attributes"]
ASPECTS = [
    *FACE_ASPECTS,
    *(f"back-{aspect}" for aspect in FACE_ASPECTS),
    "surface-approximation",
    "surface-characteristics",
]
FACE_FALLBACKS = ["hollow", 1, "none", "none", 1, (1, 1, 1, 0, 0, 1)]
FALLBACKS = dict(zip(ASPECTS, [*FACE_FALLBACKS * 2, ("implementation-dependent", 1, 1), "none"], strict=True))
NOTHING = (0, 0, 0, 0)


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path)


def marked(tag, mark, **attributes):
    """An element that states all 14 attributes, each with a value that tells where it came from."""

    def side(mark):
        reflection = element("ReflectionAttributes", element("SpecularColour", index=mark), concentration=mark)
        words = {"style": "solid", "style_index": mark, "reflection_model": "ambient", "interpolation": "color"}
        return [element("SurfaceColour", index=mark), reflection], words

    (front, words), (back, back_words) = side(mark), side(mark + 100)
    back_face = element("BackFace", *back, **(back_words | {"style": "hatch", "interpolation": "normal"}))
    approximation = element("SurfaceApproximation", method="deviation-wc", u_tolerance=mark)
    characteristics = element("SurfaceCharacteristics", type="imp-dep")
    return element(tag, *front, back_face, approximation, characteristics, **words, **attributes)


def values_of(mark):
    front = ["solid", mark, "ambient", "color", mark, (1, 1, 1, mark, 0, mark)]
    back = ["hatch", mark + 100, "ambient", "normal", mark + 100, (1, 1, 1, mark + 100, 0, mark + 100)]
    return dict(zip(ASPECTS, [*front, *back, ("deviation-wc", mark, 1), "imp-dep"], strict=True))


def in_force(studio, table, state):
    """Not all of the 14 show in a picture, so they are read from the scene."""
    scene = scenelint.load(studio.write(table, element("Geometry", polygon(state))))

    def plain(aspect, value):
        if aspect.endswith("reflection_attributes"):
            numbers = value.ambient, value.diffuse, value.specular, value.concentration, value.transmission
            return *numbers, value.specular_colour.index
        if aspect == "surface_approximation":
            return value.method, value.u_tolerance, value.v_tolerance
        return value.type if aspect == "surface_characteristics" else value.index if "colour" in aspect else value

    resolved = scene.tables.resolve(scene.primitives[0].appearance.interior)
    return {aspect.replace("_", "-"): plain(aspect, value) for aspect, value in resolved.items()}


@pytest.mark.parametrize(
    ("table", "state"),
    [
        ("", interior()),
        (bundles(marked("InteriorBundle", 5, index=1)), interior()),
        (bundles(bundle(1)), marked("Interior", 5, bundled="all")),
        (bundles(marked("InteriorBundle", 5, index=2)), interior(bundled="all", bundle_index=3)),
        (bundles(marked("InteriorBundle", 5, index=1), bundle(2)), interior(bundled="all", bundle_index=2)),
    ],
    ids=["at the start", "all individual", "an empty entry", "no entry 1", "not filled in from entry 1"],
)
def test_the_fourteen_fallbacks(studio, table, state):
    assert in_force(studio, table, state) == FALLBACKS


@pytest.mark.parametrize(("index", "mark"), [(None, 5), (2, 6), (65535, 7), (3, 5), (0, 5), (65536, 5)])
def test_an_index_without_an_entry_uses_entry_1(studio, index, mark):
    entries = (marked("InteriorBundle", m, index=i) for i, m in ((1, 5), (2, 6), (65535, 7), (0, 8), (65536, 9)))
    state = interior(bundled="all", **({} if index is None else {"bundle_index": index}))
    assert in_force(studio, bundles(*entries), state) == values_of(mark)


SELECTIONS = {aspect: [aspect] for aspect in ASPECTS} | {
    "all-5-1": ASPECTS[:13],
    "all-5-2": ASPECTS,
    "all": ASPECTS,
    "none": [],
    "style back-interpolation": ["style", "back-interpolation"],
}


@pytest.mark.parametrize(("names", "chosen"), SELECTIONS.items())
def test_a_mask_sets_only_its_fields(studio, names, chosen):
    table = bundles(marked("InteriorBundle", 5, index=1, mask=names))
    assert in_force(studio, table, interior(bundled="all")) == FALLBACKS | {a: values_of(5)[a] for a in chosen}
    table = bundles(marked("InteriorBundle", 5, index=1), bundle(1, mask=names))
    assert in_force(studio, table, interior(bundled="all")) == values_of(5) | {a: FALLBACKS[a] for a in chosen}


@pytest.mark.parametrize(("names", "chosen"), SELECTIONS.items())
def test_each_aspect_source_flag_acts_alone(studio, names, chosen):
    state = marked("Interior", 5, bundled=names)
    assert in_force(studio, bundles(bundle(1)), state) == values_of(5) | {a: FALLBACKS[a] for a in chosen}


PICKED_BY = {
    "bundle_index": ["style", "style-index", "surface-colour", "interpolation"],
    "back_bundle_index": ["back-style", "back-style-index", "back-surface-colour", "back-interpolation"],
    "reflectance_bundle_index": ["reflection-model", "reflection-attributes"],
    "back_reflectance_bundle_index": ["back-reflection-model", "back-reflection-attributes"],
    "surface_bundle_index": ["surface-approximation", "surface-characteristics"],
}


@pytest.mark.parametrize("index", PICKED_BY)
@pytest.mark.parametrize("mode", ["true", "false", None])
def test_the_five_indices_in_both_modes(studio, mode, index):
    table = bundles(bundle(1), marked("InteriorBundle", 5, index=2), **({"phigs_mode": mode} if mode else {}))
    chosen = PICKED_BY[index] if mode == "true" else ASPECTS if index == "bundle_index" else []
    state = interior(bundled="all", **{index: 2})
    assert in_force(studio, table, state) == FALLBACKS | {aspect: values_of(5)[aspect] for aspect in chosen}


def test_an_unsupported_value_becomes_the_fallback(studio):
    state = interior(style="plaid", reflection_model="radiosity", interpolation="cubic")
    assert in_force(studio, "", state) == FALLBACKS


def solid(paint, *content, **attributes):
    return interior(colour("SurfaceColour", paint), *content, **({"style": "solid"} | attributes))


def back_face(paint, *content, style="solid", **attributes):
    return element("BackFace", colour("SurfaceColour", paint), *content, style=style, **attributes)


def both_sides(studio, *content, **options):
    return np.array([studio.draw(*content, **options), studio.draw(*content, **options, **FROM_BELOW)])[:, 0, 0]


@pytest.mark.parametrize(
    ("mode", "expected"), [("false", [(0.2, 0, 0), (0, 0.4, 0)]), ("true", [(0.6, 0, 0), (0, 0, 1)])]
)
def test_the_picture_follows_the_indices(studio, mode, expected):
    def entry(index, front, back, ambient, back_ambient):
        model, reflection = {"reflection_model": "ambient"}, "ReflectionAttributes"
        behind = back_face(back, element(reflection, ambient=back_ambient), **model)
        own = colour("SurfaceColour", front), element(reflection, ambient=ambient)
        return bundle(index, *own, behind, style="solid", **model)

    table = bundles(
        entry(2, RED, GREEN, 0.2, 0.4), entry(3, WHITE, BLUE, 0.6, 0.8), entry(4, WHITE, WHITE, 0, 1), phigs_mode=mode
    )
    indices = dict(zip(PICKED_BY, (2, 3, 3, 4, 2), strict=True))
    state = interior(bundled="all", distinguish="true", **indices)
    assert_close(both_sides(studio, state, polygon(), tables=table + lights({"kind": "ambient"})), expected)


@pytest.mark.parametrize(("distinguish", "back"), [("true", BLUE), ("false", RED), (None, RED)])
def test_back_attributes_count_only_when_distinguished(studio, distinguish, back):
    state = solid(RED, back_face(BLUE), **({"distinguish": distinguish} if distinguish else {}))
    assert_close(both_sides(studio, state, polygon()), [RED, back])


@pytest.mark.parametrize(("distinguish", "back"), [("true", BLUE), ("false", RED)])
def test_the_back_has_its_own_active_textures(studio, distinguish, back):
    studio.image([[RED]])
    studio.image([[BLUE]], id="back")
    lists = {"active_textures": 1, "back_active_textures": 2, "distinguish": distinguish}
    state = solid(WHITE, back_face(WHITE, style="texture"), style="texture", **lists)
    table = mappings(mapping(parameterization=None), mapping(index=2, image="back", parameterization=None))
    assert_close(both_sides(studio, state, polygon(), tables=table), [RED, back])


# Off to one side, so that the picture is never wholly empty.
BYSTANDER = element(
    "Geometry", solid(GREEN, culling="none", distinguish="false"), polygon(points=np.add(SQUARE, (0, 1, 0)))
)


def middle_of_each_side(studio, state):
    """The picture is a column of three pixels, with the square in the middle."""
    content, options = (polygon(state), BYSTANDER), {"size": (1, 3)}
    return np.array([studio.draw(*content, **options, **eye)[1, 0] for eye in ({}, FROM_BELOW)])


@pytest.mark.parametrize("distinguish", ["true", "false"])
@pytest.mark.parametrize(("culling", "seen"), [("none", (1, 1)), ("back-faces", (1, 0)), ("front-faces", (0, 1))])
def test_culling(studio, culling, seen, distinguish):
    state = solid(RED, back_face(RED), culling=culling, distinguish=distinguish)
    assert_close(middle_of_each_side(studio, state), [(*RED, 1) if side else NOTHING for side in seen])


def test_the_empty_style_draws_nothing(studio):
    state = solid(RED, back_face(BLUE), style="empty", distinguish="true")
    assert_close(middle_of_each_side(studio, state), [NOTHING, (*BLUE, 1)])


def test_an_interior_changes_only_what_it_states(studio):
    outer = solid(RED, back_face(GREEN), distinguish="true")
    inner = interior(element("BackFace", colour("SurfaceColour", BLUE)))
    assert_close(both_sides(studio, outer, element("Geometry", inner, polygon())), [RED, BLUE])


def test_an_interior_does_not_reach_a_sibling(studio):
    elsewhere = element("Geometry", solid(BLUE), polygon(points=np.add(SQUARE, (2, 0, 0))))
    assert_close(studio.draw(solid(RED), elsewhere, polygon()), RED)


def test_an_interior_may_come_from_a_property_set(studio):
    library = element("PropertySetLibrary", element("PropertySet", solid(BLUE), id="paint"))
    assert_close(photograph(studio.write(library, element("Geometry", polygon(), property_sets="paint"))), BLUE)


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ({"r": 0.2, "g": 0.4, "b": 0.6}, (0.2, 0.4, 0.6)),
        ({"r": 1, "a": 0.4}, (1, 0, 0, 0.4)),
        ({"r": 2, "g": -1, "b": 0.6}, (1, 0, 0.6)),
        ({"type": "RGB8", "r": 51, "g": 255}, (0.2, 1, 0)),
        ({"type": "rgb16", "g": 13107, "b": 65535}, (0, 0.2, 1)),
        ({"hue": 0.5, "saturation": 0.5, "value": 0.8}, (0.4, 0.8, 0.8)),
        ({"hue": 1 / 3, "saturation": 0.5, "lightness": 0.4}, (0.2, 0.6, 0.2)),
        ({"index": 0}, RED),
        ({"index": 2}, BLUE),
        ({"index": 3}, GREEN),
        ({"index": -1}, GREEN),
        ({"type": "cie", "r": 1}, GREEN),
        (None, GREEN),
    ],
    ids=str,
)
def test_direct_and_indexed_colours(studio, attributes, expected):
    state = interior(element("SurfaceColour", **attributes) if attributes else "", style="solid")
    assert_close(studio.draw(state, polygon(), tables=colour_table(RED, GREEN, BLUE)), expected)


def test_without_a_colour_table_an_index_is_white(studio):
    assert_close(studio.draw(interior(element("SurfaceColour", index=4), style="solid"), polygon()), WHITE)


@pytest.mark.parametrize("eye", [{}, FROM_BELOW], ids=["front", "back"])
def test_hollow_is_the_unlit_outline_in_the_surface_colour(studio, eye):
    state = interior(colour("SurfaceColour", RED), reflection_model="ambient")
    through_pixel_centres = [(1.5 / 8 + x * 5 / 8, 1.5 / 8 + y * 5 / 8, 0) for x, y, _ in SQUARE]
    dark = lights({"kind": "ambient", "colour": (0, 0, 0)})
    pixels = studio.draw(state, polygon(points=through_pixel_centres), tables=dark, size=8, **eye)
    for edge in (pixels[1, 2:6], pixels[6, 2:6], pixels[2:6, 1], pixels[2:6, 6]):
        assert_close(edge, RED)
    assert_close(pixels[2:6, 2:6], NOTHING)


Y, X = np.indices((16, 16))
LEVEL, UPRIGHT, RISING, FALLING = Y % 8 == 0, X % 8 == 0, (X - Y) % 8 == 0, (X + Y) % 8 == 0
HATCHES = {1: LEVEL, 2: UPRIGHT, 3: RISING, 4: FALLING, 5: LEVEL | UPRIGHT, 6: RISING | FALLING, 7: LEVEL, -1: LEVEL}


@pytest.mark.parametrize("style", HATCHES)
def test_hatches_are_lines_on_the_screen_with_nothing_between(studio, style):
    pixels = studio.draw(solid(RED, style="hatch", style_index=style), polygon(), size=16, ortho=0.3, up=(1, 2, 0))
    assert_close(pixels, np.where(HATCHES[style][..., None], (*RED, 1), NOTHING))


def test_an_image_does_not_fill_the_gaps_of_a_hatch(studio):
    studio.image([[(*BLUE, 1)]])
    face = polygon(element("ImageMappingFunction", image="map", method="replace"), st=[(0, 0)] * 4)
    pixels = studio.draw(solid(RED, style="hatch"), face, size=16)
    assert_close(pixels, np.where(LEVEL[..., None], (*BLUE, 1), NOTHING))


@pytest.mark.parametrize(("index", "shown"), [(1, 1), (2, 2), (9, 1)])
def test_a_pattern_is_tiled_a_texel_to_a_pixel(studio, index, shown):
    tiles = {1: noise(2, 3, 3), 2: noise(3, 2, 3)}
    for number, tile in tiles.items():
        studio.image(tile, id=f"tile{number}")
    table = element("PatternTable", *(element("Pattern", index=number, image=f"tile{number}") for number in tiles))
    pixels = studio.draw(solid(RED, style="pattern", style_index=index), polygon(), tables=table, size=6, ortho=0.5)
    assert_close(pixels, np.tile(tiles[shown], (3, 3, 1))[:6, :6])


def test_without_any_pattern_the_surface_is_solid(studio):
    assert_close(studio.draw(solid(RED, style="pattern"), polygon(), size=4), RED)
