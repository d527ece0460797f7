"""Sound images that need more than Pillow."""

import struct

import flt
import numpy as np
import PIL
import pytest
import scenelint
from support import QUAD, UVS, findings
from support.images import dds, run_length_sgi, run_length_tga
from support.projects import textured

ALPHA = (2, 8, 0, 0, 0, 0xFF)
IMAGES = {
    "exact.rgb": run_length_sgi(b"\x82\1\2\2\3\0", b"\4\3\0"),
    "long run.rgb": run_length_sgi(b"\x82\1\2\3\3\0", b"\x7f\3\0"),
    "long literal.rgb": run_length_sgi(b"\x85\1\2\3\3\7\0", b"\4\3\1\7\0"),
    "unterminated.rgb": run_length_sgi(b"\x82\1\2\2\3", b"\4\3"),
    "two bytes.rgb": run_length_sgi(b"\0\x82\1\7\2\7\0\3\3\7", b"\0\4\3\7\0\0", sample_bytes=2),
    "run across rows.tga": run_length_tga(b"\1\1\2\x85\3"),
    "literal across rows.tga": run_length_tga(b"\4\1\2\3\3\3\x82\3"),
    "alpha.dds": dds(b"\3\3\3\3\1\2\3\3", (4, 2), plain=ALPHA),
    "alpha without a mask.dds": dds(b"\3\3\3\3\1\2\3\3", (4, 2), plain=(2, 8, 0, 0, 0, 0)),
    "DX10 alpha.dds": dds(b"\3\3\3\3\1\2\3\3", (4, 2), dx10=(65, 3, 0, 1)),
}


@pytest.mark.parametrize("name", IMAGES)
def test_pixels(name, write):
    write(IMAGES[name], name)
    path = write(textured(name))
    assert scenelint.load(path).images["0"].pixels.read()[..., 0].tolist() == [[1, 2, 3, 3], [3, 3, 3, 3]]
    assert findings(path, select=["images", "files"]) == []


def test_the_planes_of_a_run_length_sgi_image(write):
    write(run_length_sgi(b"\2\1", b"\2\2", b"\2\3", b"\2\4", width=1, channels=2), "a.inta")
    assert scenelint.load(write(textured("a.inta"))).images["0"].pixels.read().tolist() == [[[1, 3]], [[2, 4]]]


def test_a_run_length_tga_image_keeps_its_extension_area(write):
    data = run_length_tga(b"\x87\1\2\3\0", bits=32)
    no_alpha = struct.pack("<H493x", 495)
    path = write(data + no_alpha + struct.pack("<II", len(data), 0) + b"TRUEVISION-XFILE.\0", "a.tga")
    if int(PIL.__version__.split(".")[0]) < 13:
        pytest.skip("an older Pillow may not read the extension area")
    assert scenelint.load(write(textured(path.name))).images["0"].pixels.read()[0, 0].tolist() == [3, 2, 1, 255]


def test_an_alpha_only_image_leaves_a_face_its_colour(write):
    def centre(*textures):
        db = flt.Database(*textures)
        path = write(db.file(db.face("p", QUAD, 0, UVS) if textures else db.face("p", QUAD)))
        return np.asarray(scenelint.render(path, view="top", unlit=True, size=32))[16, 16].tolist()

    write(dds(b"\xff" * 16, (4, 4), plain=ALPHA), "solid.dds"), write(dds(16, (4, 4), plain=ALPHA), "clear.dds")
    assert centre("solid.dds") == centre()
    with pytest.warns(UserWarning, match="nothing is in sight"):
        centre("clear.dds")
