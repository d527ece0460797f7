"""The `preview` command: a scene to a picture, and the picture to a file."""

import os
from collections.abc import Sequence
from pathlib import Path

from ...loader.resolve.storage import is_file
from ...raster import captions
from ...raster.closeup.drawing import CloseUps
from ...raster.closeup.painting import colour_of
from ...raster.marks import GREEN
from ...raster.options import OptionError, Options
from ...raster.picture import Picture, draw
from ...schema.findings import Finding
from ...schema.scene import Scene
from ...schema.wording import listed
from ...writers.atomic import atomic_write_bytes, refuse_to_overwrite
from ..project.project import Project
from ..report.highlight import MARKS, Highlighter
from ..report.pictures import caption_of, key_of
from ..report.scenes import CheckedScenes
from .check import Run


class Previewer:
    """Draws the project's one path. With `highlight` it is checked first, and drawn in the context that was judged."""

    def __init__(self, project: Project, highlight: bool, loaded: Scene | None = None, jobs: int | None = 1) -> None:
        self._path, self._loaded = Path(project.paths[0]), loaded
        # A check cannot speak for a scene whose file is gone, or that a program has loaded under a parent.
        is_checkable = is_file(self._path) and not (loaded and (loaded.source.inherited or loaded.source.folders[1:]))
        run = Run(project, jobs=jobs)
        findings = run.check().findings if highlight and is_checkable else None
        self._warnings = project.plugin_warnings
        self._findings = findings or ()
        self._scenes = CheckedScenes(run.results, project)
        self._highlighter = Highlighter(project, self._scenes, findings) if highlight else None

    def render(self, options: Options) -> Picture:
        scene = self._loaded or self._scenes.load(self._path)
        if self._highlighter is None:
            return draw(scene, options)
        picture = draw(scene, options, self._highlighter.marks_of)
        picture.warnings.extend(self._warnings)
        if not self._highlighter.found_any:
            picture.warnings.append("no primitive has a finding, so nothing is highlighted")
        return picture

    def close_up(self, wanted: str, options: Options) -> Picture:
        """Of the finding with that fingerprint, or the only one of that rule."""
        assert self._highlighter is not None
        finding = _the_finding(wanted, self._findings)
        scene = self._scenes.load(Path(os.path.abspath(finding.file)))
        drawn = CloseUps(scene).draw(self._highlighter.parts_of(scene, finding), options.size)
        if drawn is None:
            picture = draw(scene, options)
            return picture._replace(warnings=[*picture.warnings, "the finding is on no face, so nothing is painted"])
        colours = {"other": GREEN} | {finding.severity: MARKS[finding.severity]}
        key = [(text, colour_of(colours[mark])) for mark, text in key_of(drawn, finding)]
        caption = caption_of(drawn, finding)
        captions.add_key(drawn.image, [(finding.rule, None), *key, *([(caption, None)] if caption else [])])
        return Picture(drawn.image, [], True)

    def save(self, picture: Picture, output: Path) -> None:
        refuse_to_overwrite(output, [self._path, *self._scenes.loader.files_read])
        with atomic_write_bytes(output) as out:
            picture.image.save(out, "PNG")


def _the_finding(wanted: str, findings: Sequence[Finding]) -> Finding:
    found = [each for each in findings if each.rule == wanted or (wanted and each.fingerprint.startswith(wanted))]
    if len(found) == 1:
        return found[0]
    choices = listed([f"{each.fingerprint} ({each.rule} at {each.node or each.file})" for each in found or findings], 8)
    if found:
        raise OptionError(f'finding: "{wanted}" stands for several; give one of {choices}')
    there_are = f"there are only {choices}" if findings else "the file has none"
    raise OptionError(f'finding: no finding is "{wanted}"; {there_are}. Give the --profile or --select of its check')
