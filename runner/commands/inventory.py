"""`info` on a folder: totals, the heaviest models, unused images, and who refers to a file. This is its JSON."""

import os
from collections import Counter
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ...loader.kinds import IMAGE_SUFFIXES
from ...loader.resolve.dependencies import Witness, folded
from ..execute.results import FileResult
from ..project.discovery import files_below
from ..project.names import relative_name
from .check import Run


def inventory(run: Run, top: int, referred_to: Path | None) -> dict[str, Any]:
    """The run must gather facts. A file that has several parents counts once, with all that it uses under any."""
    report = run.check()
    views: dict[str, list[FileResult]] = {}
    for result in (result for tree in run.trees for result in tree):
        views.setdefault(result.real_path, []).append(result)
    listed = {os.path.realpath(file.file): file.file for file in report.files}

    def name(result: FileResult) -> str:
        return listed.get(result.real_path) or relative_name(result.path, run.project.cwd)

    references = {
        (name(same[0]), *reference)
        for same in views.values()
        for each in same
        for reference in (each.facts or {}).get("references", ())
    }
    if referred_to:
        return {"file": referred_to.as_posix(), "referrers": _referrers(referred_to, references)}

    models: list[dict[str, Any]] = []
    memory: dict[tuple[str, str], int] = {}
    for same in views.values():
        file, facts = name(same[0]), [each.facts for each in same if each.facts]
        if facts and same[0].real_path in listed:
            own = {image: size for each in facts for image, size in each["memory"].items()}
            memory |= {(file if image.startswith("\0") else "", image): size for image, size in own.items()}
            levels = facts[0]["triangles_by_lod"]
            models.append(
                {"file": file, "triangles_by_lod": levels, "textures": len(own), "texture_bytes": sum(own.values())}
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
        "unused_images": _unused_images(run, {path for _, how, _, path in references if how == "texture"}),
        "incomplete": sorted(name(same[0]) for same in views.values() if not same[0].complete),
    }


def _totals(all_levels: list[list[int]]) -> list[int]:
    """A model with fewer levels stays at its coarsest."""
    return [
        sum(levels[-1] if count is None else count for count, levels in zip(column, all_levels, strict=True))
        for column in zip_longest(*all_levels)
    ] or [0]


def _unused_images(run: Run, used: set[str]) -> list[str]:
    images = (
        path
        for top in run.project.paths
        for path in files_below(top, run.project)
        if path.lower().endswith(IMAGE_SUFFIXES)
    )
    return sorted(relative_name(path, run.project.cwd) for path in images if os.path.realpath(path) not in used)


def _referrers(file: Path, references: set[tuple[str, ...]]) -> list[dict[str, Any]]:
    """A file that does not exist, such as a lost texture, is matched by its name."""
    real_path = os.path.realpath(file)
    exists = Witness().is_file(real_path)
    return [
        {"file": referrer, "as": how, "href": href, "found": bool(path)}
        for referrer, how, href, path in sorted(references)
        if (path == real_path if exists else folded(href.replace("\\", "/").rpartition("/")[2]) == folded(file.name))
    ]
