"""Filling in the templates in `page/`. A page holds its own style and script, and may load nothing but pictures.

Every page has `page.css`, and `page.js` before its own script. `parts.html` has the markup that goes with those.
"""

import base64
import hashlib
import re
from importlib.resources import files
from typing import Any, TextIO

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup, escape

from ...schema.wording import counted
from ..plain import coordinates, inert, position, tally


def write_page(name: str, out: TextIO, **values: Any) -> None:
    # Every value passes through `finalize`, so no name can reach the page as anything but visible text.
    environment = Environment(
        loader=FunctionLoader(_part),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: inert(value) if type(value) is str else value,
    )
    environment.filters.update(position=position, tally=tally, paragraphs=_paragraphs, source=_source, digest=_digest)
    environment.filters.update(thousands="{:,}".format, counted=counted, coordinates=coordinates)
    style, script = Markup(_part("page.css")), Markup(_part("page.js") + _part(f"{name}.js"))
    page = environment.get_template(f"{name}.html").generate(style=style, script=script, **values)
    # In ASCII with character references, which reads the same whatever the encoding of the pipe.
    out.writelines(piece.encode("ascii", "xmlcharrefreplace").decode() for piece in page)


def _part(name: str) -> str:
    return (files(__package__) / "page" / name).read_text(encoding="utf-8")


def _source(picture: bytes | str) -> str:
    if isinstance(picture, str):
        return picture
    return Markup(f"data:image/jpeg;base64,{base64.b64encode(picture).decode()}")


def _digest(text: str) -> Markup:
    return Markup(f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'")


def _paragraphs(markdown: str) -> Markup:
    """A rule's text has only paragraphs and code spans."""
    text = re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(markdown)))
    return Markup("".join(f"<p>{paragraph}</p>" for paragraph in text.split("\n\n")))
