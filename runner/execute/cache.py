"""Results of earlier runs, each kept with the evidence that it rests on. A cache that fails is only slower."""

import hashlib
import json
import os
import time
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from ...loader.resolve.dependencies import UNSETTLED, Evidence, Witness
from ...writers.atomic import OutputError, atomic_write_bytes
from ..project.project import Project

FOLDER_NAME = ".scenelint_cache"
_SUFFIX = ".results"
_KEPT_SECONDS = 30 * 24 * 3600
_SETTINGS_MARK = "\0"
_MARKERS = {".gitignore": "*\n", "CACHEDIR.TAG": "Signature: 8a477f597d28d172789f06886806bc55\n"}


def settings_question(file: str) -> str:
    """Its answer is the digest of the settings that hold for the file."""
    return _SETTINGS_MARK + os.path.dirname(file)


@cache
def _code_version() -> str:
    """Of the installed files, since installs from different commits may share a version number."""
    package = Path(__file__).parents[2]
    files = [
        os.path.join(folder, name)
        for part in ("geometry", "loader", "rules", "runner", "schema")
        for folder, _, names in os.walk(package / part)
        for name in names
        if name.endswith((".py", ".xsd"))
    ]
    stamps = [(file, (status := os.stat(file)).st_size, status.st_mtime_ns) for file in sorted(files)]
    return hashlib.sha256(ascii(stamps).encode()).hexdigest()


class Cache:
    """A file for each folder of inputs, so that a run on a few files reads little."""

    def __init__(self, folder: Path | None, purpose: str, project: Project) -> None:
        self._folder, self._purpose, self._project = folder, purpose, project
        self._witness = Witness()
        self._shelves: dict[str, dict[str, Any]] = {}
        self._changed: set[str] = set()

    def get(self, path: str) -> tuple[Any, Evidence] | None:
        if self._folder and (entry := self._shelf(os.path.dirname(path)).get(path)):
            value, evidence = entry
            if all(self._answer(question) == answer for question, answer in evidence.items()):
                return value, evidence
        return None

    def put(self, path: str, value: Any, evidence: Evidence) -> None:
        if self._folder and UNSETTLED not in evidence.values():
            self._shelf(os.path.dirname(path))[path] = value, evidence
            self._changed.add(os.path.dirname(path))

    def save(self) -> None:
        """Each file is replaced whole. Of two runs at once the later wins, and both results are true."""
        if self._folder and self._changed:
            with suppress(OSError, OutputError):
                if not self._folder.exists():  # a folder that was there may hold other things
                    self._folder.mkdir(parents=True, exist_ok=True)
                    for name, text in _MARKERS.items():
                        (self._folder / name).write_text(text)
                for inputs in self._changed:
                    with atomic_write_bytes(self._folder / self._name(inputs)) as out:
                        out.write(zlib.compress(json.dumps(self._shelves[inputs]).encode(), 1))
                for file in self._folder.glob(f"{'[0-9a-f]' * 32}{_SUFFIX}"):
                    if time.time() - file.stat().st_mtime > _KEPT_SECONDS:
                        file.unlink()
        self._changed.clear()

    def _answer(self, question: str) -> str:
        if question.startswith(_SETTINGS_MARK):
            return self._project.config_in(question[1:]).digest
        return self._witness.answer(question)

    def _name(self, inputs: str) -> str:
        key = ascii((self._purpose, inputs, self._project.config_in(inputs).digest, _code_version()))
        return hashlib.sha256(key.encode()).hexdigest()[:32] + _SUFFIX

    def _shelf(self, inputs: str) -> dict[str, Any]:
        if inputs not in self._shelves:
            self._shelves[inputs] = {}
            file = Path(self._folder or "", self._name(inputs))
            with suppress(OSError, ValueError, zlib.error):  # zlib's checksum finds damage
                self._shelves[inputs] = json.loads(zlib.decompress(file.read_bytes()))
        return self._shelves[inputs]
