"""The pictures that a report shows beside its findings."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from PIL import Image

from ...raster.closeup.drawing import CloseUp, CloseUps
from ...raster.encoding import as_jpeg
from ...raster.options import OptionError, Options
from ...raster.picture import Picture, draw
from ...raster.pipeline.jit import on_first_compilation
from ...reports import Pictures, Preview, WantedPictures
from ...schema.faults import LoadError
from ...schema.findings import Finding
from ...schema.scene import Scene
from ..execute.check_file import Worker
from ..execute.results import CheckRequest, Results
from ..project.names import path_from
from ..project.project import Project
from .drawing import Drawing
from .highlight import Highlighter
from .scenes import CheckedScenes

SIZE = (800, 600)
DIED = Preview(None, "No picture: the process that was drawing it died")
_WHOLE_FILE = Options(size=(640, 480), samples=2, background="#7b8696")  # dark models need a lighter ground
_QUALITY = 80
_FINDINGS_AT_ONCE = 8  # a file with more is loaded by several workers

_Drawn = TypeVar("_Drawn")


class _Request(NamedTuple):
    path: str
    wanted: WantedPictures
    checked: dict[str, CheckRequest]


def report_pictures(wanted: list[WantedPictures], results: Results, project: Project, drawing: Drawing) -> Pictures:
    scenes, requests = CheckedScenes(results, project), []
    for file, findings in wanted:
        path = path_from(file, project.cwd)
        # Neighbours in the file are likely to be in one level of detail, whose mesh they then share.
        findings = sorted(findings, key=lambda finding: finding.offset or finding.line or 0)
        for first in range(0, max(len(findings), 1), _FINDINGS_AT_ONCE):
            some = WantedPictures(file, findings[first : first + _FINDINGS_AT_ONCE])
            requests.append(_Request(path, some, scenes.requests(path)))
    answers = drawing.answers(project, _draw, requests, partial(_all_alike, DIED))
    return {key: preview for _, pictures in answers for key, preview in pictures.items()}


def _draw(worker: Worker, request: _Request) -> Pictures:
    project, (file, findings) = worker.task.project, request.wanted
    scenes = CheckedScenes({}, project, request.checked, worker.loader)
    scene = attempt(lambda: scenes.load(Path(request.path)))
    if isinstance(scene, Preview):
        return _all_alike(scene, request)
    if not findings:
        return {(file, ""): attempt(lambda: encoded(draw(scene, _WHOLE_FILE), "The whole file, with nothing painted."))}
    close_up = partial(_close_up, scene, CloseUps(scene), Highlighter(project, scenes, findings))
    previews = {(file, finding.fingerprint): attempt(partial(close_up, finding)) for finding in findings}
    return {key: preview for key, preview in previews.items() if preview}


def _all_alike(preview: Preview, request: _Request) -> Pictures:
    file, findings = request.wanted
    return {(file, fingerprint): preview for fingerprint in [finding.fingerprint for finding in findings] or [""]}


def _close_up(scene: Scene, close_ups: CloseUps, highlighter: Highlighter, finding: Finding) -> Preview | None:
    drawn = close_ups.draw(highlighter.parts_of(scene, finding), SIZE)
    if drawn is None:
        return None
    ring = (("ring", "its place in the model"),) if drawn.has_overview else ()
    return Preview(_jpeg(drawn.image), caption_of(drawn, finding), key_of(drawn, finding) + ring)


def key_of(drawn: CloseUp, finding: Finding) -> tuple[tuple[str, str], ...]:
    key = [(str(finding.severity), "at fault" if drawn.is_painted else "at fault, but cannot be drawn")]
    return (*key, ("other", "the other face")) if drawn.has_others else tuple(key)


def caption_of(drawn: CloseUp, finding: Finding) -> str:
    notes = list(drawn.notes)
    if 0 < drawn.places_framed < finding.count:
        notes.insert(0, f"{drawn.places_framed:,} of the {finding.count:,} places")
    text = "; ".join(notes)
    return text and f"{text[0].upper()}{text[1:]}."


def attempt(work: Callable[[], _Drawn]) -> _Drawn | Preview:
    """One picture that cannot be drawn does not stop the rest."""
    try:
        return work()
    except Exception as error:
        return Preview(None, f"No picture: {why_not_drawn(error)}")


def why_not_drawn(error: Exception) -> str:
    if isinstance(error, LoadError | OptionError):
        return str(error).splitlines()[0]
    if os.environ.get("SCENELINT_DEBUG"):
        raise error
    return f"scenelint failed to draw it ({error!r})"


def announcing_compilation(say: Callable[[str], None]) -> AbstractContextManager[None]:
    message = "Compiling the rasterizer. This takes some seconds, and the result is kept for later runs."
    return on_first_compilation(lambda: say(message))


def encoded(picture: Picture, caption: str) -> Preview:
    if all(low == high for low, high in (band.getextrema() for band in picture.image.split())):
        return Preview(None, f"No picture: {picture.warnings[-1] if picture.warnings else 'nothing is in sight'}")
    return Preview(_jpeg(picture.image), caption)


def _jpeg(image: Image.Image) -> bytes:
    return as_jpeg(image, quality=_QUALITY, optimize=True)
