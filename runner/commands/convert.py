"""The `convert` command: any scene to scene XML that works from where it is written."""

import os
import re
from contextlib import suppress
from pathlib import Path

from ...schema.files import FileReference
from ...schema.images import Image
from ...schema.nodes import External
from ...schema.scene import Scene
from ...writers.atomic import atomic_write, atomic_write_bytes, refuse_to_overwrite
from ...writers.xml.writer import write_scene

_NO_TEXT = re.compile("[\udc80-\udcff]")


def convert(scene: Scene, output: Path) -> None:
    items: list[Image | External] = [*scene.images.values(), *scene.externals.values()]
    refuse_to_overwrite(
        output, [scene.source.path, *(item.file.path for item in items if item.file and item.file.path)]
    )
    folder = Path(os.path.realpath(output.parent))

    def href_of(item: Image | External) -> str:
        if item.file:
            return _rebased(item.file, scene.source.path.parent, folder)
        return _save_embedded(item, output) if isinstance(item, Image) else ""

    with atomic_write(output) as out:
        write_scene(scene, out, href_of)


def _rebased(file: FileReference, old_folder: Path, new_folder: Path) -> str:
    if file.path is None and (file.absolute or not file.href.strip()):
        return file.href
    target = file.path or old_folder / file.href.replace("\\", "/")
    with suppress(ValueError):  # it may be on another Windows drive
        target = Path(os.path.relpath(os.path.realpath(target.parent), new_folder), target.name)
    # XML cannot hold a name that is not text. Read as Latin-1, it leads to the same bytes.
    return "/".join(os.fsencode(n).decode("latin-1") if _NO_TEXT.search(n) else n for n in target.as_posix().split("/"))


def _save_embedded(image: Image, output: Path) -> str:
    """As a PNG beside the output, under a name that no other picture has."""
    if image.pixels is None:
        return ""
    from ...raster.encoding import as_png, picture_of  # late, as most scenes do without Pillow

    png = as_png(picture_of(image.pixels.read()))
    stem = f"{output.stem}-{re.sub(r'[^A-Za-z0-9_-]', '_', image.id[:100])}"
    path, copy = output.with_name(f"{stem}.png"), 1
    while path.exists() and path.read_bytes() != png:
        copy += 1
        path = output.with_name(f"{stem}-{copy}.png")
    with atomic_write_bytes(path) as out:
        out.write(png)
    return path.name
