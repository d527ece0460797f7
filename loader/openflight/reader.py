"""An OpenFlight file to a Scene."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...schema.appearance import Appearance
from ...schema.base import Array
from ...schema.faults import Fault
from ...schema.formats import OPENFLIGHT
from ...schema.nodes import External
from ...schema.primitives import Corners, Kind, Primitives
from ...schema.scene import Scene
from ...schema.source import Source
from ...schema.stages import Stages, finished
from ..context import Context
from . import layouts
from .appearances import AppearanceReader, Appearances
from .batches import look_up
from .corners import CornerReader
from .database import Database, database_in_stages
from .enumerations import check_record_codes
from .faces import read_faces
from .missing_pops import with_fix_for_pops
from .opcodes import NAMES, Op
from .order import check_order
from .padded_paths import read_padded_paths
from .records import text
from .tree import NodeBuilder
from .undrawn_palettes import read_undrawn_palettes

_KINDS = np.full(256, Kind.LIGHT_POINTS, np.uint8)  # by the opcode of a primitive
_KINDS[[Op.FACE, Op.MESH]] = Kind.POLYGON, Kind.MESH


@dataclass(frozen=True)
class _Names(Sequence[str]):
    """Decodes a primitive's name only when it is asked for: few ever are."""

    short: Array
    long: dict[int, str]
    encoding: str

    def __len__(self) -> int:
        return len(self.short)

    def __getitem__(self, row: Any) -> Any:
        return self.long.get(row) or text(self.short[row], self.encoding)


def stages_of(context: Context) -> Stages[Scene]:
    with np.errstate(invalid="ignore"):  # converting a signalling NaN sets this flag; a rule reports the NaN
        database = yield from database_in_stages(context)
        yield
        return (yield from _scene_in_stages(database))


@np.errstate(invalid="ignore")
def scene_of(database: Database) -> Scene:
    return finished(_scene_in_stages(database))


def _scene_in_stages(database: Database) -> Stages[Scene]:
    context, records = database.context, database.records
    builder = NodeBuilder(database)
    yield
    if records.is_well_formed:
        check_order(database, builder.node_of_primary)
    if not records.garbled:
        check_record_codes(database, builder.node_of_primary)
    faces = read_faces(records, database.primitive_records)
    undrawn = read_undrawn_palettes(database, builder.nodes, faces)
    yield
    appearances = AppearanceReader(database, faces, is_subface=builder.primitive_parent >= 0).read()
    del faces, builder.node_of_primary  # memory is at its peak while the corners are read
    yield
    primitives = yield from _read_primitives(database, builder, appearances)
    yield
    if database.hierarchy.open_pushes:
        records.faults = [with_fix_for_pops(fault, database) for fault in records.faults]
    colours_are_inherited = any(type(node) is External and "colours" in node.inherits for node in builder.nodes)
    source = Source(
        path=context.path,
        format=OPENFLIGHT,
        revision=database.stated_revision,
        complete=records.complete,
        records=records.counts_by_name,
        unknown_records={opcode: count for opcode, count in records.opcode_counts.items() if opcode not in NAMES},
        folders=context.folders,
        inherited=context.owners,
        undrawn_palettes=undrawn.in_force,
        shader_files=undrawn.shader_files,
        padded_paths=read_padded_paths(records),
    )
    scene = Scene(
        source=source,
        units=database.units,
        nodes=tuple(builder.nodes),
        roots=(0,),
        models=builder.models,
        primitives=primitives,
        images=database.images,
        materials=database.materials,
        light_point_styles=database.light_point_styles,
        colours=database.colours.entries.tolist() if colours_are_inherited else (),
    )
    faults = (*records.faults, *_textures_not_in_palette(scene), *undrawn.faults)
    return scene.model_copy(update={"faults": faults}) if faults else scene


def _read_primitives(database: Database, builder: NodeBuilder, appearances: Appearances) -> Stages[Primitives]:
    records = database.records
    vertices, corners, morphs, parts = yield from CornerReader(database).read(appearances.ignored_layers)
    yield
    rows = database.primitive_records
    names = records.read_columns(layouts.NAME, records.start[rows], records.length[rows])["name"]
    no_corners = Corners.none(len(rows))

    def by_row(texts: dict[int, str]) -> dict[int, str]:
        owners = database.row_of_primary[list(texts)].tolist() if texts else []
        return {row: value for row, value in zip(owners, texts.values(), strict=True) if row >= 0}

    return Primitives(
        kind=look_up(_KINDS, records.opcode[rows]),
        node=builder.primitive_node,
        parent=builder.primitive_parent,
        appearance=appearances.number,
        colour=look_up(appearances.colour_by_run, appearances.run),
        position=look_up(records.offset, rows),
        length=records.stored_lengths(rows),
        names=_Names(names, by_row(database.long_names), records.text_encoding),
        comments=by_row(database.comments),
        appearances=appearances.distinct,
        vertices=vertices,
        corners=corners,
        morphs=morphs or no_corners,
        tack_points=no_corners,
        parts=parts,
    )


def _texture_uses(scene: Scene, appearance: Appearance) -> Iterator[tuple[str, str, str]]:
    """For each use: what a cause calls the user, what a message calls it, and the image."""
    for function in appearance.functions:
        if function.layer:
            yield f"layer {function.layer}", f"layer {function.layer}", function.image
        else:
            yield "the base layer", "the base layer", function.image
    if appearance.detail_image:
        yield "the detail texture", "the detail texture", appearance.detail_image
    material, style = appearance.material, appearance.light_point_style
    for image in scene.images_sampled("materials", material):
        yield f"material {material}", f"material {material}", image
    for image in scene.images_sampled("light-point-styles", style):
        yield f"light point appearance {style}", f"light point appearance {style}", image


def _textures_not_in_palette(scene: Scene) -> list[Fault]:
    primitives = scene.primitives
    users: dict[tuple[str, str, str], list[int]] = {}
    for index, appearance in enumerate(primitives.appearances):
        for key, user, image in _texture_uses(scene, appearance):
            if image not in scene.images:
                users.setdefault((key, user, image), []).append(index)
    owner = scene.source.inherited.get("images")
    palette = f"the texture palette inherited from {owner.name}" if owner else "the texture palette"
    alone = "" if owner or scene.images else "; if this file inherits its palette, check it with its parent"
    return [
        Fault(
            rule="texture-not-in-palette",
            cause=f"{key} {image}",
            message=f"{user} uses texture {image}, which is not in {palette}",
            help=f"add a texture with index {image} to the palette, or apply another{alone}",
            primitives=np.flatnonzero(np.isin(primitives.appearance, appearances)),
        )
        for (key, user, image), appearances in users.items()
    ]
