"""PEX's enumerations. A field keeps a value that is not among them, so that a rule can explain it."""

from dataclasses import dataclass, field

from pydantic import AfterValidator


@dataclass(frozen=True)
class Words:
    supported: tuple[str, ...]
    synonyms: dict[str, str] = field(default_factory=dict)

    def canonical(self, written: str | None) -> str | None:
        word = (written or "").casefold().replace("colour", "color")
        word = self.synonyms.get(word, word)
        return word if word in self.supported else written

    @property
    def spelling(self) -> AfterValidator:
        return AfterValidator(self.canonical)


STYLES = Words(("hollow", "solid", "pattern", "hatch", "empty", "texture"))
REFLECTION_MODELS = Words(
    ("none", "ambient", "ambient-diffuse", "ambient-diffuse-specular"),
    {"diffuse": "ambient-diffuse", "specular": "ambient-diffuse-specular"},  # the names of 5.1
)
INTERPOLATIONS = Words(("none", "color", "dot-product", "normal"))
APPROXIMATIONS = Words(
    (
        "implementation-dependent",
        "constant-between-knots",
        *(f"{kind}-{space}" for kind in ("chordal-size", "deviation", "relative") for space in ("wc", "npc", "dc")),
    ),
    {"imp-dep": "implementation-dependent"},
)
CHARACTERISTICS = Words(
    ("none", "imp-dep", "iso-curves", "mc-level-curves", "wc-level-curves"), {"implementation-dependent": "imp-dep"}
)
PLACEMENTS = Words(("uniform", "non-uniform"))
COLOUR_TYPES = Words(("indexed", "rgb", "rgb8", "rgb16", "hsv", "hls"))

RENDERING_CONTROLS = Words(("pre-light", "post-light"))
PARAMETERIZATIONS = Words(
    (
        *("vertex-coord-mc", "vertex-coord-wc", "vertex-normal-mc", "vertex-normal-wc"),
        *("nurb-uv", "float-data", "reflection-sphere-vrc", "reflection-sphere-wc"),
    ),
    {"nurbuv": "nurb-uv"},
)
COMPOSITIONS = Words(("replace", "modulate", "decal", "blend-env-color", "decal-background", "add"))
SAMPLE_METHODS = Words(
    tuple(
        f"{texels}-{levels}" for levels in ("base", "in-mipmap", "between-mipmaps") for texels in ("single", "weighted")
    )
)
BOUNDARIES = Words(("wrap", "mirror", "clamp-boundary", "clamp-explicit"))
CLAMP_METHODS = Words(
    ("discontinue", "color"),
    {"clamp-explicit-discontinue": "discontinue", "clamp-explicit-color": "color", "clamp-color": "color"},
)

# By the name of the field that holds one.
ENUMERATIONS = {
    "style": STYLES,
    "reflection_model": REFLECTION_MODELS,
    "interpolation": INTERPOLATIONS,
    "rendering_control": RENDERING_CONTROLS,
    "parameterization": PARAMETERIZATIONS,
    "composition": COMPOSITIONS,
    "min_sample": SAMPLE_METHODS,
    "mag_sample": SAMPLE_METHODS,
    "t0_boundary": BOUNDARIES,
    "t1_boundary": BOUNDARIES,
    "t2_boundary": BOUNDARIES,
    "clamp_method": CLAMP_METHODS,
}


def is_supported(name: str, value: object) -> bool:
    return name not in ENUMERATIONS or value in ENUMERATIONS[name].supported
