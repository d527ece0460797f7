"""The root file, which names a transmittal's other files."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...schema import limits
from ...schema.faults import refusal
from ..files import read_scene_file
from .cursors import Cursor, MalformedError, Order
from .root_file import CONTENT_MARK, MOST_FILES, ROOT_MARK, VERSION, usual_root_of

RESTORE = "restore the transmittal's files from a good copy, or write it again"

Address = tuple[int, ...]  # file, block and slot

_TOP_ADDRESS_AT, _URN_AT, _HEADER_BYTES = 68, 125, 637


@dataclass(frozen=True)
class Root:
    order: Order
    top: Address  # of the Transmittal Root object
    urn: str
    files: list[str]
    foreign: list[tuple[str, str]]  # the URN and label of each object that it takes from other transmittals
    published: dict[str, Address]


def require_version(version: bytes | bytearray, what: str) -> None:
    if tuple(version) != VERSION:
        message = f"{what} is in STF version {version[0]}.{version[1]}, and only version 4.1 can be read"
        raise refusal("unreadable-file", message, "convert the transmittal to STF 4.1")


def read_root(path: Path) -> Root:
    data = read_scene_file(path, limits.STF_BLOCK_BYTES, bytearray)
    if data.startswith(CONTENT_MARK + bytes(VERSION[:1])):
        message = "this is an STF content file, and no root file in its folder lists it"
        help = f"put its root file, probably {usual_root_of(path).name}, beside it and name that; or remove it"
        raise refusal("unreadable-file", message, help)
    if not data.startswith((ROOT_MARK + b"\0", ROOT_MARK + b"\1")):
        message = "this is not a SEDRIS transmittal: it does not start as an STF file does"
        raise refusal("unreadable-file", message, "name the root file of a transmittal")
    if len(data) >= 4:
        require_version(data[2:4], "the transmittal")
    try:
        return _parse(data)
    except MalformedError:
        message = f"the root file is cut off or damaged: its header and lists do not fit its {len(data):,} bytes"
        raise refusal("damaged-record", message, RESTORE) from None


def _parse(data: bytearray) -> Root:
    order: Order = "<" if data[1] else ">"
    header = Cursor(data, order, _TOP_ADDRESS_AT)
    top, lists = header.integers("HHB"), [header.integers("II") for _ in range(4)]
    if len(data) < _HEADER_BYTES or lists[0][0] > MOST_FILES:
        raise MalformedError

    def entries(count: int, offset: int) -> Iterator[Cursor]:
        cursor = Cursor(data, order, offset)
        return (cursor for _ in range(count))

    files, urns = ([entry.cstr() for entry in entries(*each)] for each in lists[:2])
    foreign = [(entry.uvar(), entry.cstr()) for entry in entries(*lists[2])]
    if any(number >= len(urns) for number, _ in foreign):
        raise MalformedError
    return Root(
        order=order,
        top=top,
        urn=Cursor(data, order, _URN_AT).cstr(),
        files=files,
        foreign=[(urns[number], label) for number, label in foreign],
        published={entry.cstr(): entry.integers("HHB") for entry in entries(*lists[3])},
    )
