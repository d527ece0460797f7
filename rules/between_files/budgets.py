"""Limits on the size of a file together with all that it refers to. Each is off until its threshold `most` is set."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...schema.faults import Fault, Place
from ...schema.wording import counted, in_bytes
from ..engine.context import RuleContext
from ..engine.database import Database, DatabaseFile, DatabaseScope
from ..engine.registry import rule
from .triangles import summarise_triangles, total_triangles


def _over(file: DatabaseFile, message: str, help: str) -> tuple[DatabaseFile, Fault]:
    return file, Fault(cause="", message=message, help=help, places=(Place(),))


@rule("warning", family="budgets", scope=DatabaseScope(summarise_triangles))
def too_many_total_triangles(database: Database, *, most: float | None = None) -> Iterator[tuple[DatabaseFile, Fault]]:
    """A file and all that it refers to draw more triangles than their budget. Off until `most` is set.

    Each file is counted as `too-many-triangles` counts it, and once for each place where it stands. Of references that
    are levels of detail or the states of a switch, the heaviest count. A reference to one node counts only that node.

    Simplify the heaviest files, or place fewer of them.
    """
    totals = total_triangles(database)
    for file in database.judged:
        if most is not None and totals[file] > most:
            message = f"with all that it refers to, the file draws {counted(totals[file], 'triangle')}"
            help = "simplify the model"
            if file.externals:
                heaviest = max(file.externals.values(), key=totals.__getitem__)
                help += f"; the heaviest that it refers to is {heaviest.name}, at {totals[heaviest]:,}"
            yield _over(file, f"{message}; the budget is {most:,.0f}", help)


def _image_sizes(context: RuleContext, _wanted_nodes: Sequence[str]) -> list[Any]:
    """Of those in use, inherited or not: the path, or None if it is embedded; a name; and the bytes."""
    images = (context.scene.images.get(id) for id in sorted(context.used_image_ids))
    return [
        [image.file and image.file.href, context.image_label(image.id), image.header.memory]
        for image in images
        if image and image.header
    ]


def _with_all_below(top: DatabaseFile) -> list[DatabaseFile]:
    files, seen = [top], {top}
    for file in files:  # it grows
        new = [each for each in dict.fromkeys(file.externals.values()) if each not in seen]
        seen.update(new)
        files += new
    return files


@rule("warning", family="budgets", scope=DatabaseScope(_image_sizes))
def too_much_total_texture_memory(
    database: Database, *, most: float | None = None
) -> Iterator[tuple[DatabaseFile, Fault]]:
    """The textures of a file and all that it refers to take more than their budget. Off until `most` is set, in MiB.

    Images are measured as `too-much-texture-memory` measures them. An image file counts once, however many files use
    it. A copy of it in another folder counts again, as a runtime loads that too.

    Scale the largest images down, or share images between files.
    """
    for top in database.judged:
        sizes: dict[object, tuple[int, str]] = {}
        for file in _with_all_below(top):
            for href, label, size in file.summary or ():
                path = file.paths.get(href)
                sizes[path or (file.name, label)] = size, path or label
        total = sum(size for size, _ in sizes.values())
        if most is not None and total > most * 2**20:
            size, name = max(sizes.values())
            message = f"with all that it refers to, the file's textures take {in_bytes(total)}"
            help = f"scale some down; the largest of {counted(len(sizes), 'image')} is {name}, at {in_bytes(size)}"
            help = help if len(sizes) > 1 else f"scale {name} down"
            yield _over(top, f"{message}; the budget is {in_bytes(most * 2**20)}", help)
