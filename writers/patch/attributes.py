"""Fixes to the `.attr` file of a texture. Its length never changes."""

import struct

from ...loader.images.attr import swapped_fields
from ...schema.faults import Fault
from ...schema.fixes import SetAttributesSize, SwapAttributes
from ...schema.wording import listed
from .edits import CannotFixError, Edit, Patch
from .original import Original
from .records import overwritten

_SIZE = struct.Struct(">2i")
_CONTROL_POINTS, _SUBTEXTURES = 1596, 1600  # where their counts are; the second only if there are no control points


def swap_attributes(fix: SwapAttributes, fault: Fault, original: Original) -> Patch:
    data = original.data
    fields = swapped_fields(data)
    if fix.image_size == struct.unpack_from("<2i", data):
        fields = {0: "width", 4: "height"} | fields
    if not fields:
        raise CannotFixError("the file changed during the run")
    edits = [Edit(offset, data[offset : offset + 4], data[offset : offset + 4][::-1]) for offset in fields]
    return Patch(f"reverse the bytes of the {listed(list(fields.values()), most=8)}", edits)


def set_attributes_size(fix: SetAttributesSize, fault: Fault, original: Original) -> Patch:
    data = original.data
    if any(data[_CONTROL_POINTS : _SUBTEXTURES + 4]):
        raise CannotFixError("the .attr file has control points or subtextures, which were placed for the old size")
    # Through a link, or in another letter case, two images of different sizes can have the same one.
    owner = fix.file.resolve().with_suffix("") if fix.file else None
    if owner and fix.image and owner.exists() and not owner.samefile(fix.image):
        raise CannotFixError(f"the .attr file is also that of {owner.name}")
    edit = overwritten(data, 0, _SIZE.pack(*fix.image_size))
    (old_width, old_height), (width, height) = _SIZE.unpack(edit.old), fix.image_size
    return Patch(f"change the size from {old_width} x {old_height} to {width} x {height}", [edit])
