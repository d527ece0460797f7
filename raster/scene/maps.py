"""Texture maps: an image's texels with their mipmap levels, and the maps that the previewer makes itself."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import PIL.Image

from ...schema import limits
from ...schema.arrays import starts_of
from ...schema.base import Array
from ...schema.faults import refusal
from ...schema.images import Image, Signature

_BY_CHANNELS: dict[int, Signature] = {1: "luminance", 2: "luminance-alpha", 3: "colour", 4: "colour-alpha"}
# Which of red, green, blue and alpha a signature has something to say about.
_SUPPLIES: dict[Signature, tuple[int, ...]] = {
    "alpha": (3,),
    "luminance": (0, 1, 2),
    "luminance-alpha": (0, 1, 2, 3),
    "colour": (0, 1, 2),
    "colour-alpha": (0, 1, 2, 3),
    "red": (0,),
    "green": (1,),
    "blue": (2,),
    "data": (),
}
_HATCH_SPACING = 8


@dataclass(frozen=True, eq=False)
class TextureMap:
    texels: Array  # RGBA bytes of every level, with t0 varying fastest
    levels: Array  # for each: its first texel, width, height and depth
    dimensions: int
    channels: tuple[int, ...]
    translucent: bool

    @property
    def base(self) -> Array:
        """The finest level, bottom row first."""
        _, width, height, _ = self.levels[0].tolist()
        return self.texels[: width * height].reshape(height, width, 4)


def make_map(pixels: Array, signature: Signature | None = None, dimensions: int = 2, depth: int = 1) -> TextureMap:
    """`pixels` is (height, width, channels), bottom row first."""
    count = pixels.shape[2]
    signature = signature or _BY_CHANNELS[count]
    rgba = np.full((*pixels.shape[:2], 4), 255, np.uint8)
    has_colour, has_alpha = count >= 3, count in (2, 4)
    rgba[..., :3] = pixels[..., :3] if has_colour else pixels[..., :1]
    if signature.startswith("luminance") and has_colour:
        rgba[..., :3] = pixels[..., :3].mean(axis=2, keepdims=True).round()
    if has_alpha and 3 in _SUPPLIES[signature]:
        rgba[..., 3] = pixels[..., -1]
    elif signature == "alpha":
        rgba[..., 3] = pixels[..., 0]
    depth = min(depth, len(rgba)) if dimensions == 3 else 1
    height = 1 if dimensions == 1 else len(rgba) // depth
    levels = [rgba[: depth * height].reshape(depth, height, -1, 4)]
    while levels[-1].size > 4:
        levels.append(_halved(levels[-1]))
    sizes = np.array([level.shape[2::-1] for level in levels], np.int64)
    table = np.column_stack([starts_of(sizes.prod(axis=1))[:-1], sizes])
    texels = np.concatenate([level.reshape(-1, 4) for level in levels])
    return TextureMap(texels, table, dimensions, _SUPPLIES[signature], bool(rgba[..., 3].min() < 255))


def _shrunk(texels: Array, height: int, width: int) -> Array:
    # Called CMYK so that Pillow averages the four channels apart, as graphics cards do.
    picture = PIL.Image.frombuffer("CMYK", texels.shape[1::-1], np.ascontiguousarray(texels), "raw", "CMYK", 0, 1)
    if texels.shape[0] % height or texels.shape[1] % width:
        return np.asarray(picture.resize((width, height), PIL.Image.Resampling.BOX))
    return np.asarray(picture.reduce((texels.shape[1] // width, texels.shape[0] // height)))


def _halved(level: Array) -> Array:
    depth, height, width = (max(size // 2, 1) for size in level.shape[:3])
    slices = np.array([_shrunk(each, height, width) for each in level]).reshape(len(level), -1, 4)
    if len(level) > 1:
        slices = _shrunk(slices, depth, height * width)
    return slices.reshape(depth, height, width, 4)


class Maps:
    """Reads each image once. One that cannot be read gives a warning and None."""

    def __init__(self, warnings: list[str]) -> None:
        self._warnings = warnings
        self._made: dict[tuple[object, ...], TextureMap | None] = {}
        self._texels = 0

    def of(self, id: str, image: Image | None) -> TextureMap | None:
        if image is None:
            self._warn(id, "is not defined")
            return None
        as_alpha = image.attributes is not None and image.attributes.intensity_is_alpha
        signature = image.signature or ("alpha" if image.header and image.header.is_alpha_only else None)
        key = (image.pixels or image.file, signature, image.dimensions, image.depth)
        if key not in self._made:
            pixels = self._read(image)
            if pixels is not None and as_alpha and pixels.shape[2] == 1:
                pixels = np.dstack([np.full_like(pixels, 255), pixels])
            self._made[key] = None if pixels is None else make_map(pixels, *key[1:])
        return self._made[key]

    def _read(self, image: Image) -> Array | None:
        name = image.file.href if image.file else image.id
        if image.pixels is None:
            self._warn(name, "cannot be read" if image.problem else "was not found")
            return None
        if image.header:
            self._texels += image.header.width * image.header.height
        if self._texels > limits.TEXELS:
            message = f"with {name} the textures have more than {limits.TEXELS:,} texels, the limit for a preview"
            raise refusal("limit-exceeded", message, "preview a part with --node, or use --mode checker")
        try:
            return image.pixels.read()
        except OSError as error:
            self._warn(name, f"cannot be read ({error})")
            return None

    def _warn(self, name: str, why: str) -> None:
        self._warnings.append(f"texture {name} {why}; a magenta checker is drawn in its place")


def _squares(count: int, side: int) -> Array:
    rows, columns = np.indices((count * side, count * side)) // side
    result: Array = (rows + columns) % 2
    return result


@cache
def placeholder() -> TextureMap:
    return make_map(np.array([(255, 0, 255), (70, 0, 70)], np.uint8)[_squares(8, 16)])


@cache
def coordinate_checker() -> TextureMap:
    """Redder along s and greener along t, so that a flip or a turn shows."""
    squares = _squares(8, 32)
    t, s = np.indices(squares.shape) // 32 / 7
    tint = np.dstack([0.3 + 0.7 * s, 0.3 + 0.7 * t, 1 - 0.35 * (s + t)])
    return make_map((tint * np.where(squares, 255, 130)[..., None]).astype(np.uint8))


@cache
def solid_checkerboard() -> TextureMap:
    cubes = np.indices((2, 2, 2)).sum(axis=0) % 2 * 255
    return make_map(cubes.astype(np.uint8).reshape(4, 2, 1), dimensions=3, depth=2)


@cache
def hatch(style: int) -> TextureMap:
    """The six registered styles of GKS and PHIGS. Any other is drawn as the first."""
    y, x = np.indices((_HATCH_SPACING, _HATCH_SPACING))
    level, upright, rising, falling = y == 0, x == 0, x == y, (x + y) % _HATCH_SPACING == 0
    lines = {2: upright, 3: rising, 4: falling, 5: level | upright, 6: rising | falling}.get(style, level)
    return make_map(np.where(lines, 255, 0).astype(np.uint8)[..., None], "alpha")
