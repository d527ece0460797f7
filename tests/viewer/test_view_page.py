"""The page of `view`, in a real browser. It is one test, as drawing without a GPU is slow to start."""

import io
import subprocess
import sys

import flt
import numpy as np
from PIL import Image
from support import QUAD, UVS
from support.previews import rectangle

MARKUP = "<img src=x onerror=alert(1)>**a**[b](c)"
CANVAS = {"x": 0, "y": 0, "width": 380, "height": 560}


def model(mended=False):
    """A green plate on a DOF. Its coarser level has a face without coordinates."""
    db = flt.Database("wall.rgb")
    plate = db.face("plate", rectangle(-1, -1, 1, 1), colour=(56, "4B", 255, 0, 255, 0))
    scales = {axis: (offset, "3d", 1, 1, 1) for axis, offset in (("z", 280), ("y", 312), ("x", 344))}
    frame = (16, "9d", 0, 0, 0, 1, 0, 0, 0, 1, 0)
    dof = flt.named(14, 384, MARKUP, frame=frame, pitch=(184, "2d", 0, 170), **scales) + flt.children(plate)
    parts = [dof, db.face(MARKUP, QUAD, 0, UVS if mended else None)]
    return db.file(
        *(
            flt.named(73, 80, f"lod{n}", range=(16, "2d", 100 * n + 100, 100 * n)) + flt.children(part)
            for n, part in enumerate(parts)
        )
    )


def wait_for_colour(page, channel, is_there=True, clip=CANVAS):
    """Of red, green or blue."""
    for _ in range(100):
        pixels = np.asarray(Image.open(io.BytesIO(page.screenshot(clip=clip))).convert("RGB")).astype(int)
        share = (pixels[..., channel] - np.delete(pixels, channel, axis=2).max(axis=2) > 60).mean()
        if (share > 0.02) == is_there:
            return
        page.wait_for_timeout(300)
    raise AssertionError(f"channel {channel} fills {share:.1%} of the picture")


def test_the_page(page, write):
    path = write(model())
    command = [sys.executable, "-m", "scenelint", "view", path, "--no-browser"]
    page.set_viewport_size({"width": 780, "height": 560})
    page.set_default_timeout(120_000)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(server.stdout.readline())
            page.get_by_text("Failed: 1 error").wait_for()
            assert page.locator(".tabler-icon-adjustments").count() == 1  # the neighbour of the button for sharing
            assert page.locator("[class*=tabler-icon-share]").count() == 0
            wait_for_colour(page, 1)
            wait_for_colour(page, 1, is_there=False, clip=CANVAS | {"width": 4})  # it fits beside the panel

            page.mouse.click(190, 290)
            page.get_by_text(f"db/lod0/{MARKUP}/plate", exact=True).wait_for()
            slider = page.get_by_role("slider")
            assert (slider.get_attribute("aria-valuemin"), slider.get_attribute("aria-valuemax")) == ("0", "170")
            slider.press("End")  # which turns its back to the eye
            wait_for_colour(page, 1, is_there=False)

            page.get_by_role("button", name="texture-coordinate-count").click()
            page.get_by_text(f"db/lod1/{MARKUP} (byte").wait_for()
            wait_for_colour(page, 0)
            assert page.locator("input[value='1, the coarsest']:visible").count() == 1
            assert page.locator("img[src=x], a[href=c]").count() == 0

            write(model(mended=True))
            page.get_by_text("Passed").wait_for()
            wait_for_colour(page, 0, is_there=False)
        finally:
            server.terminate()
