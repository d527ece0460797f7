"""A page of thumbnails."""

from typing import NamedTuple, TextIO

from ...schema.findings import Finding
from .pages import write_page


class Thumbnail(NamedTuple):
    name: str
    picture: bytes | str | None  # a JPEG, or a link to one
    caption: str
    findings: list[Finding]


def write_gallery(title: str, thumbnails: list[Thumbnail], size: tuple[int, int], out: TextIO) -> None:
    write_page("gallery", out, title=title, thumbnails=thumbnails, size=size)
