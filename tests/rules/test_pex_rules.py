"""The rules of the families `pex` and `texture-maps`."""

import numpy as np
import pytest
from support import ROOT, findings
from support.scene_xml import element
from support.shading import (
    RED,
    UVS,
    Studio,
    bundle,
    bundles,
    colour_table,
    interior,
    mapping,
    mappings,
    polygon,
    spelt,
    textured,
)

FAMILIES = ["pex", "texture-maps"]


@pytest.fixture
def studio(tmp_path):
    studio = Studio(tmp_path)
    studio.image(np.zeros((4, 4)))
    studio.image(np.zeros((1, 4)), id="line", dimensions=1)
    studio.image(np.zeros((4, 2)), id="block", dimensions=3, depth=2)
    studio.image(np.zeros((4, 4)), id="stencil", signature="alpha")
    return studio


@pytest.fixture
def check(studio):
    return lambda *content: findings(studio.write(*content), select=FAMILIES)


def assert_only(found, rule, *words, severity="error"):
    assert [(finding.rule, finding.severity) for finding in found] == [(rule, severity)]
    assert [word for word in words if word not in found[0].message] == [], found[0].message


def drawn(state, *faces):
    return element("Geometry", state, *(faces or [polygon()]))


def entry(*content, **attributes):
    return bundles(bundle(1, *content, **attributes))


def approximation(method, u=1, v=1):
    return entry(element("SurfaceApproximation", method=method, u_tolerance=u, v_tolerance=v))


def characteristics(type, **record):
    return entry(element("SurfaceCharacteristics", type=type, **record))


def patterns(*indices):
    return element("PatternTable", *(element("Pattern", index=index, image="map") for index in indices))


def specular(**colour):
    return element("ReflectionAttributes", element("SpecularColour", **colour))


def in_mapping(tag, **controls):
    return lambda **colour: mappings(mapping(element(tag, **colour), **controls))


COLOUR_PLACES = {
    "surface-colour": lambda **c: entry(element("SurfaceColour", **c)),
    "specular-colour": lambda **c: entry(specular(**c)),
    "back-surface-colour": lambda **c: entry(element("BackFace", element("SurfaceColour", **c))),
    "back-specular-colour": lambda **c: entry(element("BackFace", specular(**c))),
    "environment-colour": in_mapping("EnvironmentColour", composition="blend-env-color"),
    "background-colour": in_mapping("BackgroundColour", composition="decal-background"),
    "clamp-colour": in_mapping("ClampColour", t0_boundary="clamp-explicit", clamp_method="color"),
    "interior: surface-colour": lambda **c: drawn(interior(element("SurfaceColour", **c))),
}
ISO_CURVES = {"u_curves": 2, "v_curves": 3, "placement": "uniform"}
LEVEL_CURVES = {"origin": "0 0 0", "direction": "0 0 1", "parameters": "1 2"}
SPACES = ("wc", "npc", "dc")


@pytest.mark.parametrize("place", COLOUR_PLACES)
def test_every_colour_is_checked(check, place):
    holding = COLOUR_PLACES[place]
    assert_only(check(holding(type="cie")), "unsupported-colour-type", place, "BadPEXColorType")
    assert_only(check(holding(index=65535)), "colour-index-out-of-range", place, "65535", "BadValue")
    assert_only(check(holding(r=1.5)), "colour-out-of-range", place, severity="warning")
    assert_only(check(holding(index=65534)), "undefined-table-entry", place, "white", severity="warning")


@pytest.mark.parametrize("colour", [{"index": -1}, {"index": 70000}, {"type": "indexed"}], ids=str)
def test_other_impossible_colour_indices(check, colour):
    assert_only(check(entry(element("SurfaceColour", **colour))), "colour-index-out-of-range", "BadValue")


@pytest.mark.parametrize(
    "colour",
    [{"g": -0.1}, {"a": 2}, {"type": "rgb8", "b": 256}, {"type": "rgb16", "r": 65536}, {"hue": 120, "value": 1}],
    ids=str,
)
def test_a_component_out_of_range_is_no_pex_error(check, colour):
    found = check(entry(element("SurfaceColour", **colour)))
    assert_only(found, "colour-out-of-range", severity="warning")
    assert "Bad" not in found[0].message


@pytest.mark.parametrize("field", ["style", "reflection-model", "interpolation"])
def test_unsupported_values_on_the_front_and_the_back(check, field):
    wrong = {field: "plaid"}
    assert_only(check(entry(**wrong)), "unsupported-table-value", f': {field} "plaid"', "BadValue")
    assert_only(check(entry(element("BackFace", **wrong))), "unsupported-table-value", f"back-{field}", "BadValue")
    for state in (interior(**wrong), interior(element("BackFace", **wrong))):
        assert_only(check(drawn(state)), "unsupported-interior-value", field, "fallback", severity="warning")


@pytest.mark.parametrize(
    ("table", "rule", "word"),
    [
        (approximation("adaptive", u=-1), "unsupported-table-value", "approximation method"),
        (characteristics("contours"), "unsupported-table-value", "characteristics type"),
        (characteristics("iso-curves", **ISO_CURVES | {"placement": "even"}), "unsupported-table-value", "placement"),
        *((approximation(f"chordal-size-{space}", u=0), "invalid-tolerance", "u-tolerance 0") for space in SPACES),
        *((approximation(f"chordal-size-{space}", v=-1), "invalid-tolerance", "v-tolerance -1") for space in SPACES),
        *((approximation(f"deviation-{space}", u=0), "invalid-tolerance", "u-tolerance 0") for space in SPACES),
        *((approximation(f"relative-{space}", u=1.01), "invalid-tolerance", "1.01") for space in SPACES),
        (approximation("relative-wc", u=-0.01), "invalid-tolerance", "-0.01"),
        (characteristics("none", u_curves=1), "invalid-surface-characteristics", "wrong size"),
        (characteristics("iso-curves", u_curves=1), "invalid-surface-characteristics", "wrong size"),
        (characteristics("iso-curves", **ISO_CURVES, origin="0 0 0"), "invalid-surface-characteristics", "wrong size"),
        (characteristics("mc-level-curves", **ISO_CURVES), "invalid-surface-characteristics", "wrong size"),
        *(
            (characteristics(type, **LEVEL_CURVES | {"direction": "0 -0 0"}), "invalid-surface-characteristics", "zero")
            for type in ("mc-level-curves", "wc-level-curves")
        ),
    ],
    ids=lambda value: "" if "<" in value else value,
)
def test_what_a_server_refuses_about_curved_surfaces(check, table, rule, word):
    assert_only(check(table), rule, "interior bundle 1", word, "BadValue")


@pytest.mark.parametrize(
    "field",
    [
        *("rendering-control", "parameterization", "composition", "min-sample", "mag-sample"),
        *("t0-boundary", "t1-boundary", "t2-boundary", "clamp-method"),
    ],
)
def test_unsupported_texture_controls(check, field):
    found = check(mappings(mapping(**{field: "plaid"})))
    assert_only(found, "unsupported-table-value", "texture mapping 1", field, "BadValue")


def test_a_finding_points_at_the_entry_and_suggests_the_word(studio):
    path = studio.write(bundles(bundle(1), bundle(2, style="solud")))
    (finding,) = findings(path, select=FAMILIES)
    assert "solud" in path.read_text().splitlines()[finding.line - 1]
    assert '"solid"' in finding.help


VALID = [
    *(entry(style=style) for style in ("hollow", "solid", "pattern", "hatch", "empty", "Texture")),
    *(entry(reflection_model=m) for m in ("ambient", "ambient-diffuse", "ambient-diffuse-specular", "specular")),
    *(entry(interpolation=method) for method in ("none", "color", "colour", "dot-product", "normal")),
    entry(element("ReflectionAttributes", ambient=-1, specular=9, transmission=2), style_index=-4),
    entry(element("SurfaceColour", type="rgb8", r=255), specular(type="rgb16", g=65535)),
    entry(element("SurfaceColour", index=0), specular(index=2)) + colour_table(RED, RED, RED),
    approximation("implementation-dependent", -1, -1),
    approximation("constant-between-knots", -1, 0),
    approximation("chordal-size-dc", 1e-9, 1e-9),
    approximation("deviation-npc", 5, -1),
    approximation("relative-wc", 0, 7),
    approximation("relative-dc", 1, -7),
    characteristics("none"),
    characteristics("imp-dep", u_curves=1, direction="0 0 0"),
    characteristics("iso-curves", **ISO_CURVES | {"placement": "non-uniform"}),
    characteristics("mc-level-curves", **LEVEL_CURVES),
    characteristics("wc-level-curves", **LEVEL_CURVES | {"parameters": ""}),
    bundles(bundle(65535), bundle(65535, mask="style", style="solid")),
    mappings(mapping(), mapping(index=65535, t2_boundary="wrap", min_sample="single-between-mipmaps")),
    mappings(mapping(element("ReflectionMatrix", values=spelt(np.eye(4))))),
    mappings(mapping(element("OrientationMatrix", values=spelt(np.eye(4))), image="block", parameterization="nurb-uv")),
    drawn(interior(bundle_index=9, active_textures=9, style_index=9)),
    drawn(interior(style="hatch", style_index=6)),
    entry() + drawn(interior(bundled="all", **{f"{name}_bundle_index": 9 for name in ("back", "reflectance")})),
    bundles(bundle(1), phigs_mode="true") + drawn(interior(bundled="all", back_bundle_index=9)),
    mappings(mapping(image="line", fp_data_index=1)) + drawn(textured(), polygon(data=UVS)),
    mappings(mapping(parameterization="nurb-uv")) + drawn(textured(), polygon(uv=UVS)),
    mappings(mapping()) + drawn(textured(), polygon(points=[(0, 0, 0), (1, 0, 0)]).replace("Polygon", "Line")),
]


@pytest.mark.parametrize("content", VALID, ids=range(len(VALID)))
def test_what_is_valid(studio, content):
    assert findings(studio.write(content), ignore=["unused-texture"]) == []


def test_the_frozen_example_has_no_pex_findings():
    assert findings(ROOT / "tests" / "data" / "pex.xml", select=FAMILIES) == []


@pytest.mark.parametrize("index", [0, -1, 65536])
def test_entries_out_of_range(check, index):
    for table in (bundles(bundle(index)), mappings(mapping(index=index)), patterns(index)):
        assert_only(check(table), "table-index-out-of-range", f" {index}:", "BadValue")


@pytest.mark.parametrize(
    "field",
    [
        *(f"{name}bundle-index" for name in ("", "back-", "reflectance-", "back-reflectance-", "surface-")),
        *("active-textures", "back-active-textures"),
    ],
)
@pytest.mark.parametrize("index", [0, 65536])
def test_selecting_an_index_out_of_range(check, field, index):
    found = check(entry(style="texture"), drawn(interior(bundled="all", **{field: index})))
    assert_only(found, "table-index-out-of-range", f"{field} {index}", "BadPEXOutputCommand")


@pytest.mark.parametrize(
    ("tables", "state", "message"),
    [
        (
            entry(),
            interior(bundled="all", bundle_index=4),
            "interior bundle 4 is not defined, so it falls back to entry 1",
        ),
        ("", interior(bundled="style"), "interior bundle 1 is not defined, so it falls back to the fallback values"),
        (
            bundles(bundle(1), phigs_mode="true"),
            interior(bundled="all", distinguish="true", back_reflectance_bundle_index=4),
            "interior bundle 4 is not defined",
        ),
        (mappings(mapping(parameterization=None)), textured(active="1 4 4"), "texture mapping 4 is not defined"),
        (patterns(1), interior(style="pattern", style_index=4), "pattern 4 is not defined"),
        (patterns(1), interior(style="pattern", style_index=0), "pattern 0 is not defined"),
        ("", interior(style="hatch", style_index=7), "hatch style 7 is not defined"),
    ],
    ids=lambda value: "" if "<" in value else value,
)
def test_an_undefined_entry_falls_back(check, tables, state, message):
    found = check(tables, drawn(state, polygon(), polygon()))
    assert_only(found, "undefined-table-entry", message, severity="warning")
    assert found[0].count == 2


def test_an_undefined_colour_falls_back_to_colour_1(check):
    found = check(entry(element("SurfaceColour", index=2)), colour_table(RED, RED))
    assert_only(found, "undefined-table-entry", "surface-colour 2", "colour 1", severity="warning")


@pytest.mark.parametrize(
    ("tag", "field", "values"),
    [
        ("SurfaceColour", "index", (7, 9)),
        ("SurfaceColour", "index", (-7, -9)),
        ("SurfaceColour", "type", ("cie", "yiq")),
        ("SurfaceApproximation", "u_tolerance", (-7, -9)),
    ],
)
def test_interiors_with_different_wrong_values_are_reported_apart(check, tag, field, values):
    rest = {"method": "relative-wc"} if tag == "SurfaceApproximation" else {}
    found = check(*(drawn(interior(element(tag, **{field: value}, **rest))) for value in (*values, values[0])))
    assert [(str(value) in f.message, len(f.locations)) for value, f in zip(values, found, strict=True)] == [
        (True, 2),
        (True, 1),
    ]


@pytest.mark.parametrize(
    "table",
    [
        bundles(bundle(3), bundle(3, mask="all-5-1")),
        bundles(bundle(3, mask="style"), bundle(3)),
        mappings(mapping(index=3), mapping(index=3)),
        patterns(3, 3),
    ],
    ids=["bundles", "a part and then the whole", "mappings", "patterns"],
)
def test_duplicate_entries(check, table):
    assert_only(check(table), "duplicate-table-entry", " 3:", severity="warning")


def test_a_field_outside_the_mask_is_not_set_and_so_not_refused(check):
    found = check(entry(element("SurfaceCharacteristics", type="contours"), mask="all-5-1"))
    assert_only(found, "masked-out-field", "surface-characteristics", severity="warning")


@pytest.mark.parametrize("texels", ["single", "weighted"])
@pytest.mark.parametrize("levels", ["in-mipmap", "between-mipmaps"])
def test_a_mipmap_method_cannot_magnify(check, texels, levels):
    found = check(mappings(mapping(mag_sample=f"{texels}-{levels}")))
    assert_only(found, "mipmap-magnification", "BadValue")
    assert found[0].help == f"use {texels}-base"


@pytest.mark.parametrize(
    ("shape", "word"),
    [({"depth": 2}, "depth of 2"), ({"dimensions": 1}, "4 texels high"), ({"dimensions": 3, "depth": 3}, "3 slices")],
)
def test_a_picture_that_does_not_suit_its_dimensions(studio, check, shape, word):
    studio.image(np.zeros((4, 4)), **shape)
    assert_only(check(mappings(mapping())), "invalid-map-shape", word)


@pytest.mark.parametrize(
    ("unsuitable", "word"),
    [
        (mapping(image=None), "no map"),
        (mapping(t2_boundary="mirror"), "t2-boundary"),
        (mapping(t2_frequency=0.5), "t2-frequency"),
        (mapping(image="line", t1_boundary="clamp-boundary"), "t1-boundary"),
        (mapping(element("ReflectionMatrix", values=spelt(np.eye(4) * 2))), "reflection-matrix"),
        (mapping(parameterization="nurb-uv", fp_data_index=2), "fp-data-index"),
        (mapping(clamp_method="color"), "clamp-method"),
        (mapping(element("ClampColour", r=1), t0_boundary="clamp-explicit"), "clamp-colour"),
        (mapping(image="block", parameterization="nurb-uv"), "no t2"),
        (mapping(image="block", parameterization="reflection-sphere-wc"), "no t2"),
        (mapping(image="stencil", composition="decal"), "alpha map"),
    ],
    ids=lambda value: "" if "<" in value else value,
)
def test_controls_that_do_not_suit(check, unsuitable, word):
    assert_only(check(mappings(unsuitable)), "unsuitable-texture-control", word, severity="warning")


@pytest.mark.parametrize(
    ("controls", "lacking", "word"),
    [
        ({"parameterization": "nurb-uv"}, {"uv": [*UVS[:3], None]}, "a uv"),
        ({}, {"data": [(0, 0), (0,), (0, 0), (0, 0)]}, "2 numbers"),
        ({"fp_data_index": 1}, {"data": UVS}, "3 numbers"),
        ({"image": "block"}, {"data": UVS}, "3 numbers"),
        ({"image": "line"}, {}, "1 number "),
    ],
)
def test_missing_vertex_data_names_only_the_polygons_that_lack_it(check, controls, lacking, word):
    faces = polygon(name="sound", uv=UVS, data=[(0, 0, 0)] * 4), polygon(name="short", **lacking)
    found = check(mappings(mapping(**controls)), drawn(textured(), *faces))
    assert_only(found, "missing-vertex-data", word)
    assert (found[0].count, found[0].node.rpartition("/")[2]) == (1, "short")


def test_a_negative_float_data_index(check):
    assert_only(check(mappings(mapping(fp_data_index=-1)), drawn(textured())), "missing-vertex-data", "BadValue")


@pytest.mark.parametrize("table", [mappings(mapping()), patterns(1)], ids=["mapping", "pattern"])
def test_an_entry_must_name_an_image_of_the_library(tmp_path, table):
    assert [finding.rule for finding in findings(Studio(tmp_path).write(table))] == ["undefined-image"]
