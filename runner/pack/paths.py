"""The edits that make each scene's paths lead to the copies of its files."""

from dataclasses import replace
from functools import cached_property

from ...loader.kinds import format_of
from ...loader.resolve.storage import open_file
from ...writers.pack.manifest import Member
from ...writers.patch.edits import CannotFixError, Edit
from ...writers.patch.paths import PathEditor
from ..project.project import Project
from .copies import Copy, Remark
from .layout import Layout, transmittal_files
from .names import ATTR, Place, common_start, portable, shortened
from .survey import StoredPath

_SHORT_NAME_BYTES = 16
_WIDEST_NUMBER = "-9999"


class _Scene:
    """It is read only if a path must change."""

    def __init__(self, path: str, text_encoding: str) -> None:
        self._path, self.text_encoding = path, text_encoding

    @cached_property
    def editor(self) -> PathEditor:
        with open_file(self._path) as file:
            return PathEditor(file.read(), format_of(self._path), self.text_encoding)

    def fits(self, stored: StoredPath, href: str) -> bool:
        try:
            self.editor.edits(stored.position, stored.href, href)
        except CannotFixError:
            return False
        return True


class Rewriter:
    def __init__(self, project: Project, layout: Layout, inputs: list[Copy]) -> None:
        self._project, self._layout = project, layout
        self._nearer: dict[tuple[Copy, Place, str], Copy] = {}
        self.members: dict[str, Member] = {}
        self.failures: list[Remark] = []
        self.changed_paths = 0
        self.copies = list(dict.fromkeys(inputs))
        seen = set(self.copies)
        for copy in self.copies:  # it grows
            for target in self._add(copy):
                if target not in seen:
                    seen.add(target)
                    self.copies.append(target)

    def _add(self, copy: Copy) -> list[Copy]:
        """Returns the files that its paths now lead to."""
        place = self._layout.places[copy]
        scene = _Scene(copy.source, self._project.text_encoding_of(copy.source))
        edits: dict[Edit, None] = {}  # in XML, one edit can come from two paths
        targets = []
        for stored, target in copy.targets.items():
            href = _relative(self._layout.places[target], place[:-1])
            if stored.is_padded or stored.href.removeprefix("./") != href:
                if target.kind != "transmittal" and not scene.fits(stored, href):
                    target = self._beside(scene, stored, target, place[:-1])
                    href = self._layout.places[target][-1]
                try:
                    edits |= dict.fromkeys(scene.editor.edits(stored.position, stored.href, href))
                except CannotFixError as error:
                    self.failures.append(Remark(copy.source, f"{stored.kind} {stored.href} cannot be moved: {error}"))
                self.changed_paths += 1
            targets.append(target)
        self._add_member(place, copy, tuple(edits))
        if copy.attr:
            self._add_member((*place[:-1], place[-1] + ATTR), copy.attr)
        for name, part in copy.parts.items():
            self._add_member((*place[:-1], name), part)
        if copy.kind == "transmittal":
            for name in transmittal_files(copy):
                if portable(name, scene.text_encoding) != name:
                    message = f'not every system can hold the name "{name}", and a transmittal\'s files keep theirs'
                    self.failures.append(Remark(copy.source, message))
        return targets

    def _add_member(self, place: Place, copy: Copy, edits: tuple[Edit, ...] = ()) -> None:
        self.members["/".join(place)] = Member(copy.source, copy.stamp, edits)

    def _beside(self, scene: _Scene, stored: StoredPath, target: Copy, folder: Place) -> Copy:
        """A copy in the scene's own folder, for a path that is too long for its field."""
        name = self._layout.places[target][-1]
        if not scene.fits(stored, name + _WIDEST_NUMBER):
            name = shortened(name, _SHORT_NAME_BYTES)
        if (target, folder, name) not in self._nearer:
            copy = self._nearer[target, folder, name] = replace(target)
            self._layout.places[copy] = (*folder, self._layout.names.take_like(folder, name, copy.kind == "image"))
            self._layout.renamed.add(copy)
        return self._nearer[target, folder, name]


def _relative(place: Place, folder: Place) -> str:
    shared = len(common_start([place[:-1], folder]))
    return "/".join([*[".."] * (len(folder) - shared), *place[shared:]])
