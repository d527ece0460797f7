"""The XML in comments, with which CDB makes zones, points and switches of ordinary nodes."""

import re
from typing import NamedTuple


class Tag(NamedTuple):
    kind: str  # Zone, Point, Switch and so on
    attributes: dict[str, str]
    values: tuple[tuple[str, str], ...]  # the name and text of itself and of each child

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


def read_comment(text: str) -> Comment:
    """A comment without a CDB tag is a modeller's own remark, and need not be XML."""
    if not re.search(r"</?\s*CDB:", text, re.IGNORECASE):
        return Comment()
    from lxml import etree

    # The standard never declares its prefix. Inside a wrapper no DOCTYPE can stand, so no entity can be defined.
    body = re.sub(r"\A\s*<\?xml[^>]*>", "", text)
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, remove_pis=True
    )
    try:
        wrapper = etree.fromstring(f'<comment xmlns:CDB="urn:cdb">{body}</comment>'.encode(), parser)
    except etree.XMLSyntaxError as error:
        return _unreadable(error.msg)
    tags = []
    for element in wrapper:
        if element.prefix == "CDB":
            values = tuple((etree.QName(each).localname, (each.text or "").strip()) for each in (element, *element))
            attributes = {str(key): str(value) for key, value in element.items()}
            tags.append(Tag(etree.QName(element).localname, attributes, values))
    return Comment(tuple(tags))
