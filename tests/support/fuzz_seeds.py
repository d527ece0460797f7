"""The small inputs that fuzzing starts from."""

import itertools
import random
import zlib
from pathlib import Path

import flt
import rule_examples
from PIL import Image

from support import ROOT, diff_models, images
from support.bad_input import seed_from
from support.mutations import without_most_colours

LARGEST = 12_000
_SUFFIXES = {"image": (".rgb", ".rgba", ".inta", ".png", ".jpg", ".tif", ".dds", ".tga", ".bmp", ".gif")}


def seeds_of(kind, folders):
    paths = sorted(
        path for top in (ROOT / "samples", ROOT / "tests" / "data", *folders) for path in Path(top).rglob("*")
    )
    of_kind = (path for path in paths if path.suffix in _SUFFIXES.get(kind, [f".{kind}"]) and path.is_file())
    seeds = [seed_from(path) for path in of_kind if path.stat().st_size < 2 * LARGEST]
    if kind == "flt":
        seeds += _models()
        seeds += [without_most_colours(seed) for seed in seeds]
    elif kind == "image":
        seeds += _images()
    elif kind == "attr":
        seeds = [seed[:100] for seed in seeds]  # no more of it is read
    return sorted({seed for seed in seeds if 0 < len(seed) <= LARGEST}, key=lambda seed: (len(seed), seed))


def _models():
    yield from (next(iter(files.values())) for files in rule_examples.faulty_projects().values())
    yield from (diff_models.generated(random.Random(number)) for number in range(20))
    yield flt.Database().file(flt.external("scene.flt"))


def _images():
    size, second_page = (8, 6), {"save_all": True, "append_images": [Image.new("RGB", (4, 4))]}
    modes = {
        "PNG": "1 L LA P RGB RGBA I;16",
        "JPEG": "L RGB CMYK",
        "TIFF": "1 L P RGB RGBA CMYK I;16 F",
        "BMP": "1 P RGB RGBA",
        "TGA": "L P RGB RGBA",
        "DDS": "L LA RGB RGBA",
        "SGI": "L RGB RGBA",
        "GIF": "P",
        "PPM": "1 L RGB",
        "JPEG2000": "L RGB",
    }
    yield from (images.noise(format, mode, size) for format in modes for mode in modes[format].split())
    for compression in ("tiff_lzw", "tiff_adobe_deflate", "packbits", "jpeg"):
        yield images.noise("TIFF", size=size, compression=compression)
    yield from (images.noise(format, size=size, **second_page) for format in ("TIFF", "GIF", "PNG", "MPO"))
    yield images.noise("TIFF", size=size, big_tiff=True)
    yield images.noise("JPEG", size=size, progressive=True)
    yield images.noise("PNG", "P", size, transparency=0)
    yield images.noise("TGA", size=size, compression="tga_rle")
    yield images.noise("SGI", size=size, bpc=2)
    yield images.png(zlib.compress(bytes(23)), interlaced=True)
    yield images.run_length_sgi(*[b"\x02\x07\x82\x01\x02\0"] * 6, channels=2)
    for code, levels in itertools.product((b"DXT1", b"DXT5", b"ATI2"), (1, 3)):
        yield images.dds(400, code=code, levels=levels)
    yield images.dds(400, dx10=(98, 3, 0, 1))
    yield images.dds(256, plain=(2, 8, 0, 0, 0, 255))
