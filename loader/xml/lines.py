"""The line of an element. libxml2 keeps it in 16 bits and guesses past that, so a long file's are counted here."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import accumulate, pairwise

from .vocabulary import Element

_LAST_LINE_LIBXML2_STORES = 65534
_NOT_TAGS = re.compile(r"<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>", re.DOTALL)


def line_finder(data: bytes, root: Element) -> Callable[[Element], int]:
    text = ""
    if data.count(b"\n") >= _LAST_LINE_LIBXML2_STORES:
        with suppress(LookupError):  # Python knows fewer encodings
            text = data.decode(root.getroottree().docinfo.encoding or "utf-8", "replace")
        text = _NOT_TAGS.sub(lambda match: "\n" * match[0].count("\n"), text)

    @cache
    def lines_of(tag: str) -> dict[Element, int]:
        """A tag at a time, since the many vertices are seldom asked for."""
        starts = [0, *(match.start() for match in re.finditer(rf"<{re.escape(tag)}[\s/>]", text))]
        lines = list(accumulate((text.count("\n", *span) for span in pairwise(starts)), initial=1))[1:]
        elements = list(root.iter(tag))
        return dict(zip(elements, lines, strict=True)) if len(elements) == len(lines) else {}

    def line_of(element: Element) -> int:
        counted = lines_of(str(element.tag)).get(element) if text else None
        return counted or element.sourceline or 1

    return line_of
