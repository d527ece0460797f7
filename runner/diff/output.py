"""Writing a comparison to a file or to standard output."""

from collections.abc import Iterable
from pathlib import Path

from ...reports.diff import writer_for
from ...schema.diff import Diff
from ...writers.atomic import refuse_to_overwrite, text_output


def write_diff(diff: Diff, form: str, output: Path | None, files_read: Iterable[str], **extras: object) -> None:
    file = None if output == Path("-") else output
    if file:
        refuse_to_overwrite(file, map(Path, files_read))
    with text_output(file, is_for_programs=form != "text") as out:
        writer_for(form)(diff, out, **extras)
