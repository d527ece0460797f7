"""A comparison as one self-contained page, with each changed model and texture before and after."""

import base64
from typing import NamedTuple, TextIO

from ...schema.diff import Change, Diff
from ..html.pages import write_page
from ..plain import most_severe_first, others
from .wording import totals, trouble_lines, verdict


class View(NamedTuple):
    title: str
    plain: list[bytes]  # the old and the new, as JPEG
    painted: list[bytes]  # likewise, or none


class Texture(NamedTuple):
    png: bytes | None
    caption: str


class TexturePair(NamedTuple):
    old: Texture
    new: Texture
    difference: bytes | None  # a PNG of the texels that differ, if the two have one size


class Pictures(NamedTuple):
    """By file."""

    views: dict[str, list[View]]
    textures: dict[str, TexturePair]
    failures: dict[str, str]
    left_out: int = 0  # files


def write(diff: Diff, out: TextIO, pictures: Pictures | None = None) -> None:
    files: dict[str, list[Change]] = {}
    for change in diff.changes:
        files.setdefault(change.file, []).append(change)
    findings = {"New findings": diff.new_findings, "Findings that are gone": diff.gone_findings}
    write_page(
        "diff",
        out,
        diff=diff,
        title=verdict(diff),
        files=files,
        trouble=trouble_lines(diff),
        totals=totals(diff),
        findings={heading: most_severe_first(some) for heading, some in findings.items() if some},
        pictures=pictures or Pictures({}, {}, {}),
        others=others,
        png=lambda data: f"data:image/png;base64,{base64.b64encode(data).decode()}",
    )
