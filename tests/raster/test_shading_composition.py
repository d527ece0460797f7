"""How texels are mixed into a surface's colour, by PEX entries and by Image Mapping Functions."""

import numpy as np
import pytest
from support.scene_xml import element
from support.shading import (
    BLUE,
    GREEN,
    RED,
    UVS,
    Studio,
    assert_close,
    colour,
    lights,
    mapping,
    mappings,
    polygon,
    textured,
)

CO, AO = np.array([0.9, 0.5, 0.3]), 0.8  # the object
CI, LI, AI = np.array([0.2, 0.6, 0.8]), 0.4, 0.6  # the texel
CB = np.array([0.1, 1.0, 0.7])  # the blend, environment or background colour
TEXELS = {
    "alpha": [AI],
    "luminance": [LI],
    "luminance-alpha": [LI, AI],
    "colour": [*CI],
    "colour-alpha": [*CI, AI],
}
SEDRIS = {
    ("alpha", "replace"): (CO, AI),
    ("alpha", "modulate"): (CO, AO * AI),
    ("alpha", "blend"): (CO, AO * AI),
    ("luminance", "replace"): ([LI] * 3, AO),
    ("luminance", "modulate"): (LI * CO, AO),
    ("luminance", "blend"): ((1 - LI) * CO + LI * CB, AO),
    ("luminance-alpha", "replace"): ([LI] * 3, AI),
    ("luminance-alpha", "modulate"): (LI * CO, AO * AI),
    ("luminance-alpha", "blend"): ((1 - LI) * CO + LI * CB, AO * AI),
    ("colour", "replace"): (CI, AO),
    ("colour", "decal"): (CI, AO),
    ("colour", "modulate"): (CI * CO, AO),
    ("colour", "blend"): ((1 - CI) * CO + CI * CB, AO),
    ("colour-alpha", "replace"): (CI, AI),
    ("colour-alpha", "decal"): ((1 - AI) * CO + AI * CI, AO),
    ("colour-alpha", "modulate"): (CI * CO, AO * AI),
    ("colour-alpha", "blend"): ((1 - CI) * CO + CI * CB, AO * AI),
}
MIDDLE = [(0.5, 0.5)] * 4


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path)


def function(image="map", **attributes):
    return element("ImageMappingFunction", image=image, **attributes)


def with_functions(*functions, alpha=AO, **attributes):
    own = colour("Colour", [*CO, alpha]), colour("BlendColour", CB)
    return polygon(*own, *functions, st=UVS, layers=len(functions), lit="false", **attributes)


def with_entries(active="1", data=MIDDLE):
    return polygon(textured(colour("SurfaceColour", [*CO, AO]), active=active), data=data)


@pytest.mark.parametrize(("signature", "method"), SEDRIS)
def test_each_method_for_each_signature(studio, signature, method):
    studio.image([[TEXELS[signature]]], **({"signature": "alpha"} if signature == "alpha" else {}))
    rgb, alpha = SEDRIS[signature, method]
    assert_close(studio.draw(with_functions(function(method=method))), [*rgb, alpha])


@pytest.mark.parametrize(
    ("signature", "stored", "expected"),
    [
        ("alpha", "colour-alpha", [*CO, AI]),
        ("colour", "colour-alpha", [*CI, AO]),
        ("luminance", "luminance-alpha", [LI, LI, LI, AO]),
        ("luminance", "colour", [CI.mean()] * 3 + [AO]),
        ("red", "luminance", [LI, CO[1], CO[2], AO]),
        ("green", "luminance", [CO[0], LI, CO[2], AO]),
        ("blue", "colour", [CO[0], CO[1], CI[2], AO]),
        ("data", "colour-alpha", [*CO, AO]),
    ],
)
def test_a_stated_signature_picks_the_channels(studio, signature, stored, expected):
    studio.image([[TEXELS[stored]]], signature=signature)
    assert_close(studio.draw(with_functions(function(method="replace"))), expected)


@pytest.mark.parametrize(("intensity", "gain"), [(0.5, 0), (1, 0.3), (0.5, 0.25), (2, -0.5)])
@pytest.mark.parametrize(("signature", "texel"), [("colour-alpha", CI), ("luminance-alpha", LI)])
def test_intensity_then_gain_then_a_clamp_and_never_on_alpha(studio, signature, texel, intensity, gain):
    studio.image([[TEXELS[signature]]])
    pixel = studio.draw(with_functions(function(intensity=intensity, gain=gain)))
    assert_close(pixel, [*np.clip(texel * intensity + gain, 0, 1) * CO, AO * AI])


def test_blend_without_a_blend_colour_uses_black(studio):
    studio.image([[CI]])
    face = polygon(colour("Colour", CO), function(method="blend"), st=UVS, lit="false")
    assert_close(studio.draw(face), (1 - CI) * CO)


@pytest.mark.parametrize(
    ("decal_layer", "expected"),
    [(0, ((1 - AI) * CO + AI * CI) * LI), (2, (1 - AI) * CO * LI + AI * CI)],
)
def test_functions_apply_in_the_order_of_their_layers(studio, decal_layer, expected):
    studio.image([[TEXELS["colour-alpha"]]])
    studio.image([[LI]], id="shade")
    face = polygon(colour("Colour", CO), st=UVS, layers=3, lit="false")
    functions = function(method="decal", layer=decal_layer), function("shade", layer=1)
    assert_close(studio.draw(*functions, face), expected)


@pytest.mark.parametrize("kind", ["detail", "bump"])
def test_detail_and_bump_images_are_left_out(studio, kind):
    studio.image([[CI]])
    assert_close(studio.draw(with_functions(function(**{kind: "true"}))), [*CO, AO])


@pytest.mark.parametrize(("domain", "expected"), [(None, CO * CI), ("thermal", CO * LI), ("NVG", CO * LI), ("SAR", CO)])
@pytest.mark.parametrize("stated_by", ["function", "image"])
def test_the_domain_chooses_the_functions(studio, stated_by, domain, expected):
    functions = []
    for id, texel, domains in (("day", CI, "OTW"), ("heat", LI, "Thermal NVG")):
        studio.image([[texel]], id=id, **({"domain": domains} if stated_by == "image" else {}))
        functions.append(function(id, **({"domain": domains} if stated_by == "function" else {})))
    assert_close(studio.draw(with_functions(*functions, alpha=1), domain=domain), expected)


@pytest.mark.parametrize(("domain", "expected"), [("OTW", CO * CI), ("Thermal", CO * LI)])
def test_a_function_without_a_domain_takes_its_objects(studio, domain, expected):
    studio.image([[CI]])
    studio.image([[LI]], id="heat")
    face = with_functions(function(domain="OTW"), function("heat"), alpha=1, domain="Thermal")
    assert_close(studio.draw(face, domain=domain), expected)


def pex_formula(method, ct, at, has_alpha):
    return {
        "replace": [*ct, at if has_alpha else AO],
        "modulate": [*CO * ct, AO * at],
        "decal": [*(1 - at) * CO + at * ct, AO],
        "blend-env-color": [*(1 - ct) * CO + ct * CB, AO * at],
        "decal-background": [*(1 - at) * CB[::-1] + at * ct, AO],
        "add": [*np.minimum(CO + ct, 1), AO * at],
    }[method]


PEX_METHODS = ["replace", "modulate", "decal", "blend-env-color", "decal-background", "add"]
CONSTANTS = colour("EnvironmentColour", CB), colour("BackgroundColour", CB[::-1])


@pytest.mark.parametrize("signature", list(TEXELS)[1:])
@pytest.mark.parametrize("method", PEX_METHODS)
def test_each_pex_composition_for_each_texel_type(studio, method, signature):
    studio.image([[TEXELS[signature]]])
    has_alpha = signature.endswith("alpha")
    ct = CI if signature.startswith("colour") else np.full(3, LI)
    pixel = studio.draw(with_entries(), tables=mappings(mapping(*CONSTANTS, composition=method)))
    assert_close(pixel, pex_formula(method, ct, AI if has_alpha else 1, has_alpha))


@pytest.mark.parametrize("has_alpha", [True, False])
@pytest.mark.parametrize("method", PEX_METHODS)
def test_the_clamp_colour_is_composed_like_a_texel_of_its_map(studio, method, has_alpha):
    studio.image([[[1] * (3 + has_alpha)]])
    controls = {"composition": method, "t0_boundary": "clamp-explicit", "clamp_method": "color"}
    entry = mapping(*CONSTANTS, colour("ClampColour", [*CI, AI]), **controls)
    pixel = studio.draw(with_entries(data=[(2, 0.5)] * 4), tables=mappings(entry))
    assert_close(pixel, pex_formula(method, CI, AI if has_alpha else 1, has_alpha))


@pytest.mark.parametrize(
    ("active", "expected"),
    [("1 2", CI * CI), ("2 1", CI), ("2 2", CO * CI * CI), ("1 3", CI), ("9", CI), ("", CO)],
)
def test_active_textures_apply_in_order_and_share_an_image(studio, active, expected):
    studio.image([[CI]])
    off_the_map = mapping(index=3, composition="modulate", fp_data_index=1, t1_boundary="clamp-explicit")
    table = mappings(mapping(), mapping(index=2, composition="modulate"), off_the_map)
    assert_close(studio.draw(with_entries(active, [(0.5, 0.5, 2)] * 4), tables=table), [*expected, AO])


def test_active_textures_need_the_texture_style(studio):
    studio.image([[RED]])
    face = polygon(element("Interior", colour("SurfaceColour", BLUE), style="solid", active_textures=1), data=MIDDLE)
    assert_close(studio.draw(face, tables=mappings(mapping())), BLUE)


# Light and eye are straight above, so a colour C is lit to 0.5 C + 0.25.
LIT = element("ReflectionAttributes", diffuse=0.5, specular=0.25)
SUN = lights({"kind": "directional"})


@pytest.mark.parametrize("interpolation", ["none", "color", "dot-product", "normal"])
@pytest.mark.parametrize(
    ("active", "expected"),
    [
        ("1", 0.5 * CI + 0.25),
        ("2", CI),
        ("3", 0.5 * CO * CI + 0.25),
        ("4", (0.5 * CO + 0.25) * CI),
        ("4 1", (0.5 * CI + 0.25) * CI),
    ],
)
def test_texturing_before_and_after_lighting(studio, active, expected, interpolation):
    studio.image([[CI]])
    table = mappings(
        mapping(index=1, rendering_control="pre-light"),
        mapping(index=2),
        mapping(index=3, rendering_control="pre-light", composition="modulate"),
        mapping(index=4, rendering_control="post-light", composition="modulate"),
    )
    model = {"reflection_model": "ambient-diffuse-specular", "interpolation": interpolation}
    face = polygon(textured(colour("SurfaceColour", CO), LIT, active=active, **model), data=MIDDLE)
    assert_close(studio.draw(face, tables=table + SUN), expected)


def squares(even, odd):
    return np.where(np.indices((8, 8, 1)).sum(axis=0) % 2, odd, even)


@pytest.mark.parametrize(
    ("active", "dark", "light"),
    [
        (None, 0, 1),
        ("7", 0, 1),
        ("2", 0, 1),
        ("3", 0.25, 0.75),
        ("4", 0, 0.5 * CO + 0.25),
        ("5 2", 0, 1),
    ],
)
def test_a_texture_style_without_a_map_draws_a_checkerboard(studio, active, dark, light):
    studio.image([[CI]])
    table = mappings(
        mapping(index=2, image=None),
        mapping(index=3, image=None, rendering_control="pre-light"),
        mapping(index=4, image=None, composition="modulate"),
        mapping(index=5),
    )
    state = {"style": "texture", "reflection_model": "ambient-diffuse-specular"}
    state |= {"active_textures": active} if active else {}
    face = polygon(element("Interior", colour("SurfaceColour", CO), LIT, **state), data=MIDDLE)
    assert_close(studio.draw(face, tables=table + SUN, size=8), squares(np.full(3, dark), np.full(3, light)))


def is_placeholder(pixels):
    red, green, blue, _ = pixels.reshape(-1, 4).T
    return (red == blue).all() and not green.any() and red.min() < 0.5 < red.max()


@pytest.mark.parametrize("method", ["replace", "modulate", "decal"])
def test_a_sound_layer_does_not_hide_a_missing_one_above_it(studio, method):
    studio.image([[GREEN]])
    studio.image(None, id="lost")
    with pytest.warns(UserWarning, match="lost.png was not found"):
        pixels = studio.draw(with_functions(function(method=method), function("lost", gain=1), alpha=1), size=16)
    assert is_placeholder(pixels)


def test_a_missing_1d_map_needs_only_one_number_for_its_placeholder(studio):
    studio.image(None, dimensions=1)
    with pytest.warns(UserWarning, match="map.png was not found"):
        pixels = studio.draw(
            with_entries(data=[(0,), (1,), (1,), (0,)]), tables=mappings(mapping(t1_boundary="mirror")), size=16
        )
    assert is_placeholder(pixels)
