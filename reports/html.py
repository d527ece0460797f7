"""One self-contained page, with a picture for each file. Its template, style and script are in `page/`."""

import base64
import hashlib
import re
from collections import Counter
from importlib.resources import files
from typing import TextIO

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup, escape

from ..schema.findings import SEVERITIES, Report
from . import Extras
from .plain import by_file, gravest_first, inert, position, tally, verdict


def write(report: Report, out: TextIO, extras: Extras) -> None:
    ranked = gravest_first(report.findings)
    findings = by_file(ranked)
    pictured = dict(list(findings.items())[: extras.max_pictures])
    style, script = _part("report.css"), _part("report.js")
    # Every value passes through `finalize`, so no name can reach the page as anything but visible text.
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: inert(value) if type(value) is str else value,
    )
    environment.filters.update(position=position, tally=tally, base64=_base64, paragraphs=_paragraphs)
    counts = Counter(finding.rule for finding in ranked)
    page = environment.from_string(_part("report.html")).generate(
        report=report,
        verdict=verdict(report),
        severities={each: sum(finding.severity == each for finding in ranked) for each in SEVERITIES},
        files=findings,
        previews=extras.previews(pictured),
        rules=[(extras.rule_text(name), count) for name, count in counts.items()],
        style=Markup(style),
        script=Markup(script),
        digest=lambda text: _base64(hashlib.sha256(text.encode()).digest()),
    )
    # In ASCII with character references, which reads the same whatever the encoding of the pipe.
    out.writelines(piece.encode("ascii", "xmlcharrefreplace").decode() for piece in page)


def _part(name: str) -> str:
    return (files(__package__) / "page" / name).read_text(encoding="utf-8")


def _base64(data: bytes) -> Markup:
    return Markup(base64.b64encode(data).decode())


def _paragraphs(markdown: str) -> Markup:
    """A rule's text has only paragraphs and code spans."""
    text = re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(markdown)))
    return Markup("".join(f"<p>{paragraph}</p>" for paragraph in text.split("\n\n")))
