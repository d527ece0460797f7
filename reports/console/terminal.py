"""Styled lines for a terminal, and the same lines bare for a pipe or a file."""

import os
from collections.abc import Iterable
from typing import TextIO

from ..plain import inert, inert_line

Line = list[tuple[str, str]]  # pieces of text, each with a rich style

SEVERITY_STYLES = {"error": "bold red", "warning": "bold yellow", "note": "bold cyan"}


def write_lines(lines: Iterable[Line], out: TextIO) -> None:
    lines = map(_inert, lines)
    if os.environ.get("NO_COLOR") or not (out.isatty() or os.environ.get("FORCE_COLOR")):
        out.writelines("".join(text for text, _ in line) + "\n" for line in lines)
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(file=out, soft_wrap=True)
    for line in lines:
        console.print(Text.assemble(*line))


def _inert(line: Line) -> Line:
    """Only the first piece that is not blank starts the line."""
    first = next((number for number, (text, _) in enumerate(line) if text.strip()), 0)
    pieces = []
    for number, (text, style) in enumerate(line):
        pieces.append((inert_line(text) if number == first else inert(text), style))
    return pieces
