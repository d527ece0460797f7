"""The XML in comments, with which CDB makes zones, points and switches of ordinary nodes."""

import re
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_PREFIXED = re.compile(r"<([^\W\d][\w.-]*):|\s([^\W\d][\w.-]*):[\w.-]+\s*=\s*[\"']")


class Tag(NamedTuple):
    kind: str  # Zone, Point, Switch and so on
    attributes: dict[str, str]
    values: tuple[tuple[str, str], ...]  # the name and text of itself and of each child
    conformal_modes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.attributes.get("name", "").strip()

    @property
    def has_content(self) -> bool:
        """Text, or child elements."""
        (_, text), *children = self.values
        return bool(text or children)


class Comment(NamedTuple):
    tags: tuple[Tag, ...] = ()
    error: str = ""
    cause: str = ""  # of the error

    def tag(self, kind: str) -> Tag | None:
        return next((tag for tag in self.tags if tag.kind == kind), None)


def _unreadable(parser_says: str | None) -> Comment:
    if not parser_says:
        return Comment(error="it is not well-formed", cause="it is not well-formed")
    # Columns, and the end tag that was met, may be the wrapper's.
    reason = re.sub(r", line \d+, column \d+$", "", parser_says)
    unclosed = r".*mismatch: (\S+) line \d+ and comment$"
    error = re.sub(unclosed, r"\1 is never closed", reason).strip()
    cause = re.sub(unclosed, r"\1 is never closed", reason).strip()
    return Comment(error=error, cause=re.sub(r"line \d+", "", cause))


def _declarations(body: str) -> str:
    """The standard declares neither its own prefix nor a vendor's. Its own in another letter case is a mistake."""
    prefixes = {of_element or of_attribute for of_element, of_attribute in _PREFIXED.findall(body)}
    vendors = sorted(prefix for prefix in prefixes if prefix.lower() not in ("cdb", "xml", "xmlns"))
    return " ".join(f'xmlns:{prefix}="urn:cdb:{number}"' for number, prefix in enumerate(["CDB", *vendors]))


def _name_of(element: "Element") -> str:
    """A vendor's element keeps its prefix, since it means what the vendor likes."""
    name = str(element.tag).rpartition("}")[2]
    return name if element.prefix in (None, "CDB") else f"{element.prefix}:{name}"


def _tag_of(element: "Element") -> Tag:
    parts = [(_name_of(each), each) for each in (element, *element)]
    return Tag(
        kind=_name_of(element),
        attributes={str(key): str(value) for key, value in element.items()},
        values=tuple((name, (each.text or "").strip()) for name, each in parts),
        conformal_modes=tuple(each.get("mode", "") for name, each in parts if name == "Conformal"),
    )


def read_comment(text: str) -> Comment:
    """A comment without a CDB tag is a modeller's own remark, and need not be XML."""
    if not re.search(r"</?\s*CDB:", text, re.IGNORECASE):
        return Comment()
    from lxml import etree

    # Inside a wrapper no DOCTYPE can stand, so no entity can be defined.
    body = re.sub(r"\A\s*<\?xml[^>]*>", "", text)
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, remove_pis=True
    )
    try:
        wrapper = etree.fromstring(f"<comment {_declarations(body)}>{body}</comment>".encode(), parser)
    except etree.XMLSyntaxError as error:
        return _unreadable(error.msg)
    return Comment(tuple(_tag_of(element) for element in wrapper if element.prefix == "CDB"))
