"""Where each file of a pack goes: where it is now, from the top of its folders, unless that would not work."""

import os
import posixpath
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from ...loader.kinds import format_of
from ...loader.resolve.storage import split
from ...schema.formats import OPENFLIGHT
from ...writers.pack.manifest import MANIFEST, WORK_FOLDER
from ..project.names import as_on_disk
from ..project.project import Project
from .copies import Copy
from .names import Names, Place, common_start, portable

_ELSEWHERE = "external"


class _Step(NamedTuple):
    """A folder or a file, by the name that it would like."""

    name: str
    owner: object = None  # tells it from another of that name


_Route = tuple[_Step, ...]


def reachable(tops: Iterable[Copy]) -> list[Copy]:
    """The nearest first, which makes them the first to get their names."""
    order = list(dict.fromkeys(tops))
    seen = set(order)
    for copy in order:  # it grows
        for target in copy.targets.values():
            if target not in seen:
                seen.add(target)
                order.append(target)
    return order


def transmittal_files(copy: Copy) -> dict[str, Copy]:
    return {os.path.basename(copy.source): copy} | copy.parts


class Layout:
    def __init__(self, project: Project, inputs: list[Copy]) -> None:
        self._project, self._unpacked = project, cache(_unpacked)
        self._copies = reachable(inputs)
        self.names = Names()
        self.places: dict[Copy, Place] = {}
        self.renamed: set[Copy] = set()
        self._name(self._routes(inputs))

    def _routes(self, inputs: list[Copy]) -> dict[Copy, _Route]:
        sources = {copy: self._unpacked(copy.source) for copy in self._copies}
        root = _unpacked(self._project.root)
        in_project = [copy for copy in self._copies if sources[copy][: len(root)] == root]
        main = common_start(sources[copy][:-1] for copy in (*inputs, *in_project))
        tops = {main, *self._linked_folders()}
        main = _outermost(main, tops)
        routes = {}
        transmittals: dict[tuple[Place, str], str] = {}
        for copy, source in sources.items():
            top = _outermost(source[:-1], tops)
            start = [] if top == main else [_Step(_ELSEWHERE, main), _Step(top[-1], top)]
            route = [*start, *map(_Step, source[len(top) : -1])]
            if copy.kind == "transmittal":  # its files must keep their names, so a clash moves them all
                files = {(source[:-1], name.casefold()): file.source for name, file in transmittal_files(copy).items()}
                if any(transmittals.get(key, path) != path for key, path in files.items()):
                    route.append(_Step(os.path.splitext(source[-1])[0], copy))
                    self.renamed.add(copy)
                else:
                    transmittals |= files
            routes[copy] = (*route, _Step(source[-1], copy))
        return routes

    def _linked_folders(self) -> set[Place]:
        """Each is the folder that holds both ends of a relative path, which works if that folder is kept whole."""
        folders = set()
        for copy in self._copies:
            start = self._unpacked(copy.source)[:-1]
            for stored, target in copy.targets.items():
                end = self._unpacked(target.source)
                led_to = posixpath.normpath("/".join([*start, stored.href.strip().replace("\\", "/")]))
                if led_to.casefold() == posixpath.normpath("/".join(end)).casefold():
                    folders.add(common_start([start, end[:-1]]))
        home = _unpacked(os.path.expanduser("~"))
        # A delivery should not mirror the machine that it was made on.
        return {folder for folder in folders if len(folder) > 1 and home[: len(folder)] != folder}

    def _name(self, routes: dict[Copy, _Route]) -> None:
        in_openflight = self._in_openflight_paths(routes)
        encodings: dict[_Route, str] = {}
        for copy, route in routes.items():
            for length in range(1, len(route) + 1):
                encodings.setdefault(route[:length], self._project.text_encoding_of(copy.source))
        wanted = {route: portable(route[-1].name, each, route in in_openflight) for route, each in encodings.items()}
        for reserved in (MANIFEST, WORK_FOLDER):
            self.names.take((), reserved)
        places: dict[_Route, Place] = {(): ()}
        for depth in range(1, max(map(len, wanted)) + 1):
            level = {route: name for route, name in wanted.items() if len(route) == depth}
            self._name_level(level, places)
        for copy, route in routes.items():
            self.places[copy] = places[route]
            if places[route] != tuple(step.name for step in route):
                self.renamed.add(copy)

    def _name_level(self, wanted: dict[_Route, str], places: dict[_Route, Place]) -> None:
        """Those that can keep their names come first, so that no new name displaces one."""
        for route in wanted:
            name, copy = route[-1]
            if isinstance(copy, Copy) and copy.kind == "transmittal" and name in transmittal_files(copy):
                places[route] = (*places[route[:-1]], name)
                for each in transmittal_files(copy):
                    self.names.take(places[route[:-1]], each)
        for route, name in wanted.items():
            is_ours = isinstance(route[-1].owner, tuple)  # `external` and its folders yield to the user's
            is_as_it_was = name == route[-1].name and not is_ours
            if route not in places and is_as_it_was and self.names.take(places[route[:-1]], name, _is_image(route)):
                places[route] = (*places[route[:-1]], name)
        for route, name in wanted.items():
            if route not in places:
                folder = places[route[:-1]]
                places[route] = (*folder, self.names.take_like(folder, name, _is_image(route)))

    def _in_openflight_paths(self, routes: dict[Copy, _Route]) -> set[_Route]:
        """The format names no encoding, so only ASCII means the same on every machine."""
        found = set()
        for copy, start in routes.items():
            if format_of(copy.source) is OPENFLIGHT:
                for end in map(routes.__getitem__, copy.targets.values()):
                    lengths = range(1, len(end) + 1)
                    found |= {end[:length] for length in lengths if end[:length] != start[:-1][:length]}
        return found


def _is_image(route: _Route) -> bool:
    owner = route[-1].owner
    return isinstance(owner, Copy) and owner.kind == "image"


def _unpacked(path: str) -> Place:
    """A member of an archive stands where it would if the archive were unpacked in place."""
    if inside := split(path):
        return (*_unpacked(os.path.dirname(inside[0])), *inside[1].split("/"))
    return tuple(as_on_disk(path).rstrip(os.sep).split(os.sep))


def _outermost(folder: Place, tops: set[Place]) -> Place:
    """Of the tops that hold the folder; or else the folder itself."""
    return next((folder[:length] for length in range(len(folder)) if folder[:length] in tops), folder)
