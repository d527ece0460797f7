"""`info` on a folder: totals, the heaviest models, unused images, and who refers to a file. This is its JSON."""

import os
from collections import Counter
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ...loader.kinds import IMAGE_SUFFIXES
from ...loader.resolve.spelling import folded
from ...loader.resolve.storage import is_file
from ...schema.files import file_name_in
from ..project.discovery import files_below
from ..project.names import path_from, relative_name
from .cdb_images import CdbImages
from .check import Run


def inventory(run: Run, top: int, referred_to: Path | None) -> dict[str, Any]:
    """The run must gather facts. A file that has several parents counts once, with all that it uses under any."""
    report = run.check()
    project = run.project
    real_path_of = cache(lambda name: name and os.path.realpath(path_from(name, project.root)))
    listed = {os.path.realpath(file.file): file.file for file in report.files}
    names: dict[str, str] = {}  # these two by real path
    all_facts: dict[str, list[dict[str, Any]]] = {}
    for job, result in run.results.items():
        names.setdefault(job.real_path, listed.get(job.real_path) or relative_name(job.path, project.cwd))
        if result.facts:
            all_facts.setdefault(job.real_path, []).append(result.facts)

    references = {
        (names[real_path], how, href, real_path_of(target))
        for real_path, views in all_facts.items()
        for facts in views
        for how, href, target in facts["references"]
    }
    if referred_to:
        return {"file": referred_to.as_posix(), "referrers": _referrers(referred_to, references)}

    models: list[dict[str, Any]] = []
    memory: dict[object, int] = {}  # an embedded image is known by its scene and id
    for real_path, views in all_facts.items():
        if real_path in listed:
            images = (image for facts in views for image in facts["memory"])
            own: dict[object, int] = {real_path_of(target) or (real_path, id): size for target, id, size in images}
            memory |= own
            models.append(
                {
                    "file": names[real_path],
                    "triangles_by_lod": views[0]["triangles_by_lod"],
                    "textures": len(own),
                    "texture_bytes": sum(own.values()),
                }
            )
    models.sort(key=lambda model: model["file"])

    return {
        "files": len(report.files),
        "formats": dict(sorted(Counter(file.format for file in report.files).items())),
        "triangles_by_lod": _totals([model["triangles_by_lod"] for model in models]),
        "textures": len(memory),
        "texture_bytes": sum(memory.values()),
        "most_triangles": sorted(models, key=lambda model: -model["triangles_by_lod"][0])[: top or None],
        "most_texture_bytes": sorted(models, key=lambda model: -model["texture_bytes"])[: top or None],
        "unused_images": _unused_images(run, references),
        "incomplete": sorted(
            {names[job.real_path] for job, result in run.results.items() if not result.summary.complete}
        ),
    }


def _totals(all_levels: list[list[int]]) -> list[int]:
    """A model with fewer levels stays at its coarsest."""
    return [
        sum(levels[-1] if count is None else count for count, levels in zip(column, all_levels, strict=True))
        for column in zip_longest(*all_levels)
    ] or [0]


def _unused_images(run: Run, references: set[tuple[str, str, str, str]]) -> list[str]:
    used = {path for _, how, _, path in references if how == "texture"}
    cdb = CdbImages((href, path) for _, how, href, path in references if how != "external")

    def is_unused(real_path: str) -> bool:
        return real_path not in used and not cdb.is_wanted(real_path)

    images = (
        path
        for top in run.project.paths
        for path in files_below(top, run.project)
        if path.lower().endswith(IMAGE_SUFFIXES)
    )
    return sorted(relative_name(path, run.project.cwd) for path in images if is_unused(os.path.realpath(path)))


def _referrers(file: Path, references: set[tuple[str, str, str, str]]) -> list[dict[str, Any]]:
    """A file that does not exist, such as a lost texture, is matched by its name."""
    real_path = os.path.realpath(file)
    exists = is_file(real_path)
    return [
        {"file": referrer, "as": how, "href": href, "found": bool(path)}
        for referrer, how, href, path in sorted(references)
        if (path == real_path if exists else folded(file_name_in(href)) == folded(file.name))
    ]
