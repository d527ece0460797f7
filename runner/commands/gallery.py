"""`preview` on a folder: a page of thumbnails."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...raster.options import Options
from ...raster.picture import draw
from ...reports import Preview
from ...reports.html.gallery import Thumbnail, write_gallery
from ...reports.plain import by_file
from ...schema.findings import Finding
from ...writers.atomic import OutputError, atomic_write, atomic_write_bytes, refuse_to_overwrite
from ..execute.check_file import Worker
from ..execute.results import CheckRequest
from ..project.names import path_from, relative_name
from ..report.drawing import Drawing
from ..report.highlight import Highlighter
from ..report.pictures import DIED, attempt, encoded
from ..report.scenes import CheckedScenes
from .check import Run

_PAGE, _PICTURES = "index.html", "thumbnails"


class _Request(NamedTuple):
    path: str
    file: str  # as the report names it
    options: Options
    checked: dict[str, CheckRequest]
    painted: list[Finding]


def make_gallery(run: Run, options: Options, highlight: bool, output: Path, drawing: Drawing) -> tuple[Path, int]:
    """A name that ends in .html gets one page with all in it; any other is a folder. Returns the page and its count."""
    embedded = output.suffix.lower() in (".html", ".htm")
    page = output if embedded else output / _PAGE
    earlier_links = set() if embedded else _links_of_earlier_gallery(page)
    project, report = run.project, run.check()
    refuse_to_overwrite(page, (Path(file.file) for file in report.files))
    scenes, findings = CheckedScenes(run.results, project), by_file(report.findings)
    by_real_path = {os.path.realpath(path_from(file, project.cwd)): some for file, some in findings.items()}

    def request_for(file: str) -> _Request:
        path, is_painted = path_from(file, project.cwd), highlight and file in findings
        checked = scenes.requests(path, with_externals=is_painted)
        owners = {os.path.realpath(owner) for each in checked.values() for owner, _ in each.owners.values()}
        concerned = sorted({*checked, *owners}) if is_painted else []
        return _Request(path, file, options, checked, [each for one in concerned for each in by_real_path.get(one, [])])

    thumbnails = {}
    requests = [request_for(file.file) for file in report.files]
    for request, preview in drawing.answers(project, _draw, requests, lambda request: DIED):
        name = relative_name(request.path, project.paths[0])
        picture = preview.jpeg if preview.jpeg is None or embedded else _saved(preview.jpeg, name, output)
        thumbnails[request.file] = Thumbnail(name, picture, preview.caption, findings.get(request.file, []))
    in_order = [thumbnails[file.file] for file in report.files]
    with atomic_write(page) as out:
        write_gallery(os.path.basename(project.paths[0]), in_order, options.size, highlight, out)
    for link in earlier_links - {each.picture for each in in_order}:
        with suppress(OSError):
            (output / link).unlink()
    return page, len(in_order)


def _draw(worker: Worker, request: _Request) -> Preview:
    project = worker.task.project
    scenes = CheckedScenes({}, project, request.checked, worker.loader)
    marks_of = Highlighter(project, scenes, request.painted).marks_of if request.painted else None

    def drawn() -> Preview:
        picture = draw(scenes.load(Path(request.path)), request.options, marks_of)
        return encoded(picture, "; ".join(picture.warnings))

    return attempt(drawn)


def _saved(jpeg: bytes, name: str, folder: Path) -> str:
    """Returns the link to it."""
    link = f"{_PICTURES}/{hashlib.sha256(os.fsencode(name)).hexdigest()[:16]}.jpg"
    with atomic_write_bytes(folder / link) as out:
        out.write(jpeg)
    return link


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
