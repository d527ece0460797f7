"""Wording and escaping that the formats for people share."""

import re

from ..schema.findings import Finding, Location, Summary
from ..schema.wording import counted

# Control characters, line separators, overrides of text direction, and bytes of a file name that are no text.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Text from a database, made unable to move the cursor or start a line."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def position(where: Finding | Location) -> str:
    if where.address:
        return f"object {where.address}"
    return f"byte {where.offset}" if where.line is None else f"line {where.line}"


def verdict(summary: Summary) -> str:
    if not summary.files:
        return "No scene files found."
    files = counted(summary.files, "file")
    tallies = ((summary.errors, "error"), (summary.warnings, "warning"), (summary.notes, "note"))
    found = ", ".join(counted(count, noun) for count, noun in tallies if count)
    if summary.errors:
        return f"Failed: {found} in {files}."
    return f"Passed: {found or 'no findings'} in {files}."
