"""`preview` on a folder: a page of thumbnails."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ...raster.options import Options
from ...raster.picture import draw
from ...reports import Preview
from ...reports.html.gallery import Thumbnail, write_gallery
from ...reports.plain import by_file
from ...schema.scene import Scene
from ...writers.atomic import OutputError, atomic_write, atomic_write_bytes, refuse_to_overwrite
from ..project.names import path_from, relative_name
from ..report.highlight import Highlighter
from ..report.pictures import encoded, preview_of
from ..report.scenes import CheckedScenes
from .check import Run

_PAGE, _PICTURES = "index.html", "thumbnails"


def make_gallery(
    run: Run, options: Options, highlight: bool, output: Path, track: Callable[[Iterator[str], int], Iterable[str]]
) -> tuple[Path, int]:
    """A name that ends in .html gets one page with all in it; any other is a folder. Returns the page and its count."""
    embedded = output.suffix.lower() in (".html", ".htm")
    page = output if embedded else output / _PAGE
    earlier_links = set() if embedded else _links_of_earlier_gallery(page)
    project, report = run.project, run.check()
    refuse_to_overwrite(page, (Path(file.file) for file in report.files))
    scenes, findings = CheckedScenes(run.results, project), by_file(report.findings if highlight else ())
    highlighter = Highlighter(project, scenes, report.findings)

    def thumbnail(file: str) -> Thumbnail:
        def drawn(scene: Scene) -> Preview:
            picture = draw(scene, options, highlighter.marks_of if file in findings else None)
            return encoded(picture, "; ".join(picture.warnings))

        jpeg, caption = preview_of(file, scenes, drawn)
        name = relative_name(path_from(file, project.cwd), project.paths[0])
        if jpeg is None or embedded:
            return Thumbnail(name, jpeg, caption, findings.get(file, []))
        link = f"{_PICTURES}/{hashlib.sha256(os.fsencode(name)).hexdigest()[:16]}.jpg"
        with atomic_write_bytes(output / link) as out:
            out.write(jpeg)
        return Thumbnail(name, link, caption, findings.get(file, []))

    thumbnails = [thumbnail(file) for file in track((file.file for file in report.files), len(report.files))]
    with atomic_write(page) as out:
        write_gallery(os.path.basename(project.paths[0]), thumbnails, options.size, out)
    for link in earlier_links - {each.picture for each in thumbnails}:
        with suppress(OSError):
            (output / link).unlink()
    return page, len(thumbnails)


def _links_of_earlier_gallery(page: Path) -> set[str]:
    """Only a gallery's page may be replaced, and only the pictures that it shows may be deleted."""
    if not os.path.lexists(page):
        return set()
    try:
        text = page.read_text("ascii", "replace")
    except OSError as error:
        raise OutputError(f"cannot read {page}: {error.strerror}") from None
    if "<title>scenelint: " not in text or '<main class="gallery">' not in text:
        raise OutputError(f"{page} exists and is not a gallery's; choose another folder")
    return set(re.findall(rf'src="({_PICTURES}/[0-9a-f]{{16}}\.jpg)"', text))
