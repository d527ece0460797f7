"""Writing a comparison to a file or to standard output."""

import io
import sys
from collections.abc import Iterable
from pathlib import Path

from ...reports.diff import writer_for
from ...schema.diff import Diff
from ...writers.atomic import atomic_write, refuse_to_overwrite


def write_diff(diff: Diff, form: str, output: Path | None, files_read: Iterable[str], **extras: object) -> None:
    if output is None or output == Path("-"):
        if form != "text" and isinstance(sys.stdout, io.TextIOWrapper):  # a program reads it, whatever the console's
            sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
        writer_for(form)(diff, sys.stdout, **extras)
        return
    refuse_to_overwrite(output, map(Path, files_read))
    with atomic_write(output) as out:
        writer_for(form)(diff, out, **extras)
