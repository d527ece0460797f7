"""Telling whether image files hold the same picture. Their bytes differ if they were only saved again."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from blake3 import blake3

from ...loader.images.reader import describe_image
from ...schema import limits
from ..project.digests import digest_of
from .hashes import ContentHashes
from .workers import Workers

if TYPE_CHECKING:
    from .check_file import Worker
    from .result_cache import ResultCache


class _Request(NamedTuple):
    path: str


class PixelDigests:
    def __init__(self, workers: Workers, cache: "ResultCache | None", root: str) -> None:
        self._workers, self._cache = workers, cache
        self._hashes_of = cache.content_hashes if cache else ContentHashes(None, root).of
        self._known: dict[str, str | None] = {}  # by a digest of the content

    def of(self, groups: Iterable[list[str]]) -> dict[str, str]:
        """By path, to be compared within each group. A file that cannot be decoded has none."""
        digests: dict[str, str] = {}
        keys: dict[str, str] = {}
        for paths in groups:
            hashes = self._hashes_of(paths)
            own = {path: digest_of("pixels", hashes[path]) for path in paths if hashes[path]}
            if len(set(own.values())) > 1:
                keys |= own
            else:  # mere copies, as most are, need no decoding
                digests |= own
        self._decode({key: path for path, key in keys.items() if key not in self._known})
        return digests | {path: digest for path, key in keys.items() if (digest := self._known[key])}

    def _decode(self, paths: dict[str, str]) -> None:
        self._known |= self._cache.link_values(paths) if self._cache else {}
        waiting = [key for key in paths if key not in self._known]
        for index, digest in self._workers.run(_digest, [_Request(paths[key]) for key in waiting], lambda _: None):
            key = waiting[index]
            self._known[key] = digest
            if self._cache and digest:
                self._cache.put_link_value(key, digest, [paths[key]])


def _digest(worker: "Worker", request: _Request) -> str | None:
    image = describe_image(Path(request.path), worker.resolver)
    header = image.get("header")
    if header is None:
        return None
    size = f"{header.width}x{header.height}"
    if header.width * header.height > limits.DECODED_PIXELS or header.file_size > limits.DECODED_FILE_BYTES:
        return size  # all that can be told of it
    try:
        pixels = image["pixels"].read()
    except OSError:
        return None
    # Grey saved as colour, or with an alpha channel that is opaque, is still the same picture.
    channels = [pixels[..., number] for number in range(pixels.shape[-1])]
    if len(channels) in (2, 4) and (channels[-1] == 255).all():
        channels.pop()
    if len(channels) > 2 and np.array_equal(channels[0], channels[1]) and np.array_equal(channels[0], channels[2]):
        del channels[:2]
    hasher = blake3(size.encode())
    for channel in channels:
        hasher.update(channel.tobytes())
    return hasher.hexdigest(16)
