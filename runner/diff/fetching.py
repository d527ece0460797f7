"""Writing out what a revision's scenes need, found by the same search that will find it again when they are loaded."""

import os
import re
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path

from ...loader.kinds import SCENE_SUFFIXES, root_file
from ...loader.resolve.spelling import folded
from ...loader.resolve.storage import exists, is_container, member_path, on_disk
from ...loader.scan import FileScan, scan_file
from ..plan.graph import Planner
from ..plan.jobs import with_descendants
from ..project.discovery import scenes_below
from ..project.mirror import MirrorResolver
from ..project.project import Project
from ..project.search import resolver_for
from .checkout import Checkout

_MIPMAP_LEVEL = re.compile(r"_(W\d\d|L\d\d|LC\d\d)_")  # a CDB texture's halvings lie beside it


def fetch_inputs(checkout: Checkout, path: str, excludes: Callable[[str, bool], bool]) -> list[str]:
    """The scenes at or below a path of the mirror, as `find_inputs` would give them."""
    checkout.fetch(path)
    if not exists(path):
        return []
    if not is_container(path):
        _fetch_transmittals(checkout, path)
        return [] if on_disk(path) in checkout.borrowed else [root_file(path)]
    is_named_though_excluded = excludes(path, True)

    def is_wanted(each: str, is_folder: bool = False) -> bool:
        return is_named_though_excluded or not excludes(each, is_folder)

    for file in checkout.files_below(path, is_wanted):
        if file.lower().endswith((*SCENE_SUFFIXES, ".zip")):
            checkout.fetch(file)
    return [each for each in scenes_below(path) if is_wanted(each) and on_disk(each) not in checkout.borrowed]


def fetch_references(checkout: Checkout, project: Project, inputs: Iterable[str]) -> None:
    """The externals, textures, `.attr` files and shaders that the inputs lead to."""
    resolver = _FetchingResolver(project, checkout)
    scan = cache(partial(_scan, checkout, project))
    planner = Planner(lambda paths: {path: scan(path) for path in paths}, resolver, project.root)
    jobs = with_descendants(planner.plan(inputs))
    found = {file.path for job in jobs for file in job.found.values() if file.path}
    for path in found:
        resolver.attr_of(path)
    in_levels: dict[str, set[str]] = {}
    for path in found:
        if _MIPMAP_LEVEL.search(path.name):
            in_levels.setdefault(str(path.parent), set()).add(_MIPMAP_LEVEL.sub("", path.name))
    for folder, names in in_levels.items():
        for name in checkout.names_in(folder) or ():
            if _MIPMAP_LEVEL.sub("", name).removesuffix(".attr") in names:
                checkout.fetch(member_path(folder, name))


def _scan(checkout: Checkout, project: Project, path: str) -> FileScan:
    _fetch_transmittals(checkout, path)
    try:
        return scan_file(Path(path), project.text_encoding_of(path))
    except OSError:  # the comparison reports it
        return FileScan()


def _fetch_transmittals(checkout: Checkout, path: str) -> None:
    """A transmittal is in several files, and takes images from others beside it."""
    if path.lower().endswith(".stf"):
        folder = os.path.dirname(path)
        for name in checkout.names_in(folder) or ():
            if name.lower().endswith(".stf"):
                checkout.fetch(member_path(folder, name))


class _FetchingResolver(MirrorResolver):
    def __init__(self, project: Project, checkout: Checkout) -> None:
        super().__init__(resolver_for(project).search_in, checkout.mirror)
        self._checkout, self._listing_on_disk = checkout, self._listing
        self._listing = cache(self._whole_listing)

    def _whole_listing(self, folder: str) -> dict[str, list[str]] | None:
        names = self._checkout.names_in(folder)
        if names is None:
            return self._listing_on_disk(folder)
        listing: dict[str, list[str]] = {}
        for name in sorted(names):
            listing.setdefault(folded(name), []).append(name)
        return listing

    def _entry(self, folder: str, name: str, any_case: bool, encoding: str) -> str | None:
        if entry := super()._entry(folder, name, any_case, encoding):
            self._checkout.fetch(member_path(folder, entry))
        return entry

    def _reached(self, path: str) -> str:
        path = super()._reached(path)
        self._checkout.fetch(path)
        return path
