"""Which function writes each format of report. Each is imported when it is used, as some bring large libraries."""

from collections.abc import Callable
from typing import TextIO

from ..schema.findings import Report
from . import Extras


def writer_for(format: str) -> Callable[[Report, TextIO, Extras], None]:
    match format:
        case "text":
            from .console.text import write
        case "concise":
            from .formats.concise import write
        case "json":
            from .formats.json import write
        case "sarif":
            from .formats.sarif import write
        case "sarif-github":
            from .formats.sarif_github import write
        case "junit":
            from .formats.junit import write
        case "github":
            from .formats.github import write
        case "gitlab":
            from .formats.gitlab import write
        case "markdown":
            from .formats.markdown import write
        case "html":
            from .html.report import write
        case "statistics":
            from .console.statistics import write
        case "statistics-json":
            from .formats.statistics_json import write
        case _:
            raise ValueError(f"there is no report format named {format}")
    return write
