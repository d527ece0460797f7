"""Different pictures that have one file name."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...schema.faults import Fault, Place
from ...schema.files import file_name_in
from ..engine.context import RuleContext
from ..engine.database import Database, DatabaseFile, DatabaseScope
from ..engine.registry import rule


class _Use(NamedTuple):
    path: str
    file: DatabaseFile
    href: str
    place: Place


def _images_in_use(context: RuleContext, _wanted_nodes: Sequence[str]) -> list[Any]:
    """Every default run keeps this in the cache, so it is short."""
    word = context.scene.source.format.image
    images = [image for image in context.used_images if image.header]
    return [word, *([image.file.href, image.id, image.position, image.length] for image in images if image.file)]


def _uses_by_name(database: Database) -> dict[str, list[_Use]]:
    uses: dict[str, list[_Use]] = {}
    for file in database.files:
        word, *images = file.summary or [""]
        for href, id, position, length in images:
            if href in file.paths:
                name = unicodedata.normalize("NFC", file_name_in(href)).casefold()
                place = Place(position=position, length=length, label=f"{word} {id}", image=id)
                uses.setdefault(name, []).append(_Use(file.paths[href], file, href, place))
    return uses


@rule("warning", family="between-files", scope=DatabaseScope(_images_in_use))
def image_name_clash(database: Database) -> Iterator[tuple[DatabaseFile, Fault]]:
    """Different pictures in one database have the same file name.

    Many runtimes look textures up by name, and converters gather them in one folder. Whichever comes first is then
    drawn in place of the others. A database is a file with all that it refers to, so unrelated models are not compared.
    Letter case is ignored. Copies of one picture, and images that nothing uses, are no clash. The picture whose path
    sorts first is taken to own the name, and each file that uses another is reported.

    Rename one of the images, or refer to the same one.
    """
    by_name = _uses_by_name(database)
    paths = {name: sorted({use.path for use in uses}) for name, uses in by_name.items()}
    digests = database.pixel_digests(each for each in paths.values() if len(each) > 1)
    for name, all_uses in by_name.items():
        uses = sorted((use for use in all_uses if use.path in digests), key=lambda use: (use.path, use.file.name))
        others: dict[DatabaseFile, list[_Use]] = {}
        for use in uses:
            if digests[use.path] != digests[uses[0].path]:
                others.setdefault(use.file, []).append(use)
        for file, own in others.items():
            user = "this file also" if uses[0].file is file else uses[0].file.name
            message = f"{own[0].path} has the name of a different picture, {uses[0].path}, which {user} uses"
            help = f"rename one of them; the paths start from the folder of {database.master.name}"
            yield file, Fault(cause=name, message=message, help=help, places=tuple(use.place for use in own))
