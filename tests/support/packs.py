"""Helpers for the tests of `pack`."""

from pathlib import Path

import scenelint

from support import run

MANIFEST = "scenelint-manifest.json"


def put(files):
    """Writes files below the working directory."""
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def tree(folder):
    """The bytes of each file below it, hidden ones too."""
    files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def pack(*arguments, status=0):
    result = run("pack", *arguments, "-j1")
    assert result.exit_code == status, result.output
    return result.output


def file_findings(path):
    return [finding.rule for finding in scenelint.check([path], select=["files"], isolated=True).findings]
