"""The cache's SQLite file: JSON values by key. Only the main process opens it. If it fails, a run is only slower."""

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Collection, Iterable
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from blake3 import blake3

from ..project.digests import digest_of

FOLDER_NAME, FILE_NAME = ".scenelint_cache", "cache.sqlite3"

_CODE_FOLDERS = ("geometry", "loader", "rules", "runner", "schema")
_KEPT_DAYS, _RENEWED_DAYS = 30, 7
_KEYS_AT_ONCE = 500
_WAIT_SECONDS = 10  # for another run that is saving
_MARKERS = {".gitignore": "*\n", "CACHEDIR.TAG": "Signature: 8a477f597d28d172789f06886806bc55\n"}
_TABLE = "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value BLOB, checksum INTEGER, day INTEGER)"


@cache
def code_version() -> str:
    """By content: installs of different commits may share a version number, and those of one commit no file time."""
    package, hasher = Path(__file__).parents[2], blake3()
    for top in _CODE_FOLDERS:
        for folder, subfolders, names in os.walk(package / top):
            subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
            for name in sorted(name for name in names if name.endswith((".py", ".xsd"))):
                with open(os.path.join(folder, name), "rb") as file:
                    hasher.update(file.read())
    return hasher.hexdigest(16)


def cache_key(*values: object) -> str:
    return digest_of(code_version(), *values)


class _Entry(NamedTuple):
    value: bytes
    sources: tuple[Collection[str], ...]  # the files that it was worked out from


class Cache:
    def __init__(self, folder: Path) -> None:
        self._file = folder.absolute() / FILE_NAME
        self._reader: sqlite3.Connection | None = None
        self._is_readable, self._is_damaged = os.path.isfile(self._file), False
        self._unsaved: dict[str, _Entry] = {}
        self._today = int(time.time() // (24 * 3600))

    @property
    def has_unsaved(self) -> bool:
        return bool(self._unsaved)

    def get(self, keys: Iterable[str]) -> dict[str, Any]:
        """The values of those keys that it has."""
        sound = {}
        for key, value, checksum, day in self._rows(list(keys)):
            if (type(key), type(value), type(day)) == (str, bytes, int) and checksum == _checksum(key, value):
                sound[key] = value
                if self._today - day > _RENEWED_DAYS:
                    self._unsaved[key] = _Entry(value, ())
        with suppress(ValueError, RecursionError):
            return dict(zip(sound, json.loads(b"[%b]" % b",".join(sound.values())), strict=True))  # one parse is faster
        return {}

    def put(self, key: str, value: object, *sources: Collection[str]) -> None:
        self._unsaved[key] = _Entry(json.dumps(value).encode(), sources)

    def save(self, unreliable_files: set[str]) -> None:
        """All at once, less what came from the unreliable files. Of two runs, the later wins, and both are right."""
        if self._reader:
            self._reader.close()
        rows = [
            (key, value, _checksum(key, value), self._today)
            for key, (value, sources) in self._unsaved.items()
            if not unreliable_files or all(map(unreliable_files.isdisjoint, sources))
        ]
        self._reader, self._unsaved = None, {}
        if rows:
            with suppress(OSError, sqlite3.Error):
                self._make_folder()
                self._write(rows)

    def _rows(self, keys: list[str]) -> list[Any]:
        rows: list[Any] = []
        try:
            for start in range(0, len(keys) if self._is_readable else 0, _KEYS_AT_ONCE):
                some = keys[start : start + _KEYS_AT_ONCE]
                self._reader = self._reader or self._connect()
                query = f"SELECT key, value, checksum, day FROM entries WHERE key IN ({','.join('?' * len(some))})"
                rows += self._reader.execute(query, some)
        except (sqlite3.Error, UnicodeError) as error:
            self._is_readable, self._is_damaged = False, _means_damage(error)
        return rows

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._file, timeout=_WAIT_SECONDS)
        connection.execute("PRAGMA trusted_schema = OFF")  # the file may come from elsewhere
        return connection

    def _make_folder(self) -> None:
        folder = self._file.parent
        if not folder.exists():  # a folder that was there may hold other things
            folder.mkdir(parents=True, exist_ok=True)
            for name, text in _MARKERS.items():
                (folder / name).write_text(text)

    def _write(self, rows: list[tuple[str, bytes, int, int]]) -> None:
        if self._is_damaged or self._file.is_symlink():  # a link could lead to some other program's database
            self._file.unlink()
        try:
            with closing(self._connect()) as connection, connection:
                connection.execute("PRAGMA synchronous = OFF")  # the checksums find what a power cut spoils
                connection.execute(_TABLE)
                connection.execute("CREATE INDEX IF NOT EXISTS by_day ON entries (day)")
                connection.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", rows)
                connection.execute("DELETE FROM entries WHERE day < ?", [self._today - _KEPT_DAYS])
        except (sqlite3.Error, UnicodeError) as error:
            if _means_damage(error) and not self._is_damaged:
                self._is_damaged = True
                self._write(rows)


def _checksum(key: str, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key.encode()))


def _means_damage(error: Exception) -> bool:
    """As against a file that is busy, read-only or on a full disk."""
    name = getattr(error, "sqlite_errorname", "")
    is_unavailable = name.startswith(
        ("SQLITE_BUSY", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_IOERR", "SQLITE_FULL")
    )
    return not is_unavailable and "no such table" not in str(error)  # another run is just making it
