"""The Appearance of each face, mesh and light point. Primitives that agree in all but colour share one."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...schema.appearance import Appearance, LightPointStyle
from ...schema.arrays import distinct_in_runs, is_among, values_in
from ...schema.base import Array, Vector
from ...schema.faults import Fault
from ...schema.mapping import ImageMappingFunction
from ...schema.primitives import colour_of
from . import layouts
from .batches import look_up
from .colours import HIDDEN, VERTEX_COLOUR_MODES
from .corners import layers_of
from .database import Database
from .enumerations import check_face_codes, check_layer_effects
from .faces import Faces
from .opcodes import Op
from .palettes import light_point_style

_NO_COLOUR, _NO_ALTERNATE_COLOUR, _PACKED = 0x40000000, 0x20000000, 0x10000000
_ROLES = {0x80000000: "terrain", 0x08000000: "footprint", 0x02000000: "roofline"}
_STYLES = {2: "closed-line", 3: "open-line", 4: "outlined", 8: "light-points", 9: "light-points", 10: "light-points"}
_LIGHT_DIRECTIONS = {9: "one", 10: "two"}
_SHOWS_ALTERNATE_COLOUR = (4, 10)
_BILLBOARDS = {2: "axis", 4: "point"}
_NO_TEXTURE, _NO_LAYER = -1, -(2**15)
_BUMP_EFFECT = 1
_SHARED_FIELDS = ("priority", "draw_type", "template", "detail", "material", "transparency", "light_mode")
_SURFACE_COLUMNS = ("subface", "flags", *_SHARED_FIELDS)
_TEXTURE_COLUMNS = [f"texture{layer}" for layer in range(8)]
_SURFACES = (Op.FACE, Op.MESH)
_MOST_KEPT = 1024


class Appearances(NamedTuple):
    """The different ones, and columns by primitive."""

    distinct: tuple[Appearance, ...]
    number: Array
    ignored_layers: Array  # these may have UVs though no texture needs them
    run: Array
    colour_by_run: Array


class AppearanceReader:
    def __init__(self, database: Database, faces: Faces, is_subface: Array) -> None:
        self._database, self._faces, self._is_subface = database, faces, is_subface

    def read(self) -> Appearances:
        database, records, faces = self._database, self._database.records, self._faces
        count = len(database.primitives)
        colours = self._colours(faces.is_surface)
        if Op.COLOUR_PALETTE not in records.opcode_counts and not database.context.colours:
            self._report_missing_palette()

        extras: dict[tuple[tuple[str, Any], ...], int] = {(): 0}
        extra = np.zeros(count, np.int32)
        for row, fields in self._rare_fields().items():
            extra[row] = extras.setdefault(tuple(fields.items()), len(extras))
        by_run = {name: faces.fields[name] for name in _SHARED_FIELDS}
        by_run |= {"flags": faces.fields["flags"] & (HIDDEN | sum(_ROLES)), "texture0": faces.fields["texture"]}
        _, kind_of_run = distinct_in_runs(by_run.values(), len(faces.length))
        opcodes = look_up(records.opcode, database.primitive_records)
        columns = {"opcode": opcodes, "subface": self._is_subface, "extra": extra, **self._layer_columns()}

        first, number = distinct_in_runs([look_up(kind_of_run, faces.run), *columns.values()], count)
        runs = faces.run[first].astype(np.intp)
        if not records.garbled:
            check_face_codes(database, faces, runs)
        values = [column[runs].tolist() for column in by_run.values()]
        values += [column[first].tolist() for column in columns.values()]
        kinds = [dict(zip([*by_run, *columns], row, strict=True)) for row in zip(*values, strict=True)]
        extra_fields = [dict(fields) for fields in extras]
        appearances = tuple(self._appearance(kind, extra_fields[kind["extra"]]) for kind in kinds)
        ignored_layers = look_up(np.array([*map(self._ignored_layers, kinds)], np.uint8), number)
        return Appearances(appearances, number, ignored_layers, faces.run, colours)

    def _colours(self, has_one: Array, prefix: str = "") -> Array:
        """By run; NaN where it has none."""
        faces, palette = self._faces.fields, self._database.colours
        has_index = self._faces.length >= layouts.FACE.ends[f"{prefix}index"]
        index = np.where(has_index, faces[f"{prefix}index"], faces[f"old_{prefix}index"])
        flags = faces["flags"]
        is_packed = (flags & _PACKED) != 0
        colours = palette.choose(is_packed, faces[f"{prefix}packed"], index)
        if prefix:
            unused = (flags & _NO_ALTERNATE_COLOUR) != 0
        else:
            unused = ((flags & _NO_COLOUR) != 0) | ((faces["texture_white"] != 0) & (faces["texture"] != _NO_TEXTURE))
        colours[unused] = np.nan if prefix else 1
        colours[~has_one] = np.nan
        is_indexed = has_one & ~(is_packed | unused)
        if is_indexed.any() and (is_undefined := is_indexed & palette.lacks(index)).any():
            is_undefined &= (flags & HIDDEN) == 0
            if not prefix:  # vertex colours replace only the main colour
                is_undefined &= ~is_among(faces["light_mode"], VERTEX_COLOUR_MODES)
            users = self._faces.primitives_of(is_undefined)
            indices = index[self._faces.run[users]]
            self._database.report_undefined_colours("alternate" if prefix else "face", users, indices)
        return colours

    def _report_missing_palette(self) -> None:
        records, faces = self._database.records, self._faces.fields
        is_white = (faces["texture_white"] != 0) & (faces["texture"] != _NO_TEXTURE)
        needs_it = look_up(self._faces.is_surface & ((faces["flags"] & _PACKED) == 0) & ~is_white, self._faces.run)
        for fault in records.faults:
            if fault.rule == "undefined-colour-index":  # which has said that there is no palette
                needs_it[fault.primitives] = False
        if needs_it.any():
            fault = Fault(
                rule="missing-colour-palette",
                cause="",
                message="face has no packed colour, and there is no colour palette to look its colour up in",
                help="add a colour palette, or pack the colour; if this file inherits one, check it with its parent",
                primitives=np.flatnonzero(needs_it),
            )
            records.faults.append(fault)

    def _layer_columns(self) -> dict[str, Array]:
        """From the multitexture records: a texture and a bump column for each layer in use."""
        records, count = self._database.records, len(self._database.primitives)
        all_rows, all_owners = self._database.owned_by_primitives(Op.MULTITEXTURE)
        if not len(all_rows):
            return {}
        masks = records.read(layouts.LAYER_MASK, all_rows)["mask"] & 0xFE000000
        columns: dict[str, Array] = {}
        for mask in values_in(masks):
            rows, owners, layers = all_rows[masks == mask], all_owners[masks == mask], layers_of(mask)
            lengths = records.length[rows].astype(np.int64)
            complaint = "is too short for the layers that it announces"
            cause = "is too short for the layers that it announces"
            records.report_damage(rows[lengths < 8 + 8 * len(layers)], complaint, cause=cause)
            for slot, layer in enumerate(layers):
                skip = 8 + 8 * slot
                entries = records.read_at(layouts.LAYER, records.start[rows] + skip, lengths - skip)
                check_layer_effects(self._database, layer, entries, owners)
                columns.setdefault(f"texture{layer}", np.full(count, _NO_LAYER, np.int16))[owners] = entries["texture"]
                columns.setdefault(f"bump{layer}", np.zeros(count, bool))[owners] = entries["effect"] == _BUMP_EFFECT
        return columns

    def _rare_fields(self) -> dict[int, dict[str, Any]]:
        """Appearance fields that only lights and outlined faces have, by primitive."""
        database, records, faces = self._database, self._database.records, self._faces
        fields: dict[int, dict[str, Any]] = {}
        shows_alternate = is_among(faces.fields["draw_type"], _SHOWS_ALTERNATE_COLOUR)
        owners = faces.primitives_of(shows_alternate)
        if len(owners):
            colours = self._colours(shows_alternate, "alternate_")[faces.run[owners]]
            for owner, colour in zip(owners.tolist(), colours, strict=True):
                fields[owner] = {"alternate_colour": colour_of(colour)}
        if not records.has(Op.VECTOR, Op.INDEXED_LIGHT_POINT, Op.LIGHT_POINT):
            return fields
        rows, owners = database.owned_by_primitives(Op.VECTOR)
        directions: list[Vector] = records.read(layouts.VECTOR, rows)["direction"].tolist()
        for owner, direction in zip(owners.tolist(), directions, strict=True):
            fields.setdefault(owner, {})["direction"] = tuple(direction)
        rows, owners = database.owned_by_primitives(Op.INDEXED_LIGHT_POINT)
        indices = records.read(layouts.INDEXED_LIGHT_POINT, rows).tolist()
        for owner, (index,) in zip(owners.tolist(), indices, strict=True):
            fields[owner] = {"light_point_style": None if index == -1 else str(index)}
        rows, owners = database.owned_by_primitives(Op.LIGHT_POINT)
        lights: dict[bytes, dict[str, Any]] = {}
        for owner, light in zip(owners.tolist(), records.read(layouts.LIGHT_POINT, rows), strict=True):
            key = repr(light.tolist()).encode()
            if key not in lights:
                lights[key] = self._inline_light(records.as_fields(light))
            fields[owner] = lights[key]
        return fields

    def _inline_light(self, fields: dict[str, Any]) -> dict[str, Any]:
        back_colour = colour_of(self._database.colours.look_up(np.array([fields.pop("back_index")]))[0])
        styles = self._database.light_point_styles
        style = light_point_style(f"inline-{len(styles)}", fields)
        styles[style.id] = style
        return {"light_point_style": style.id, "alternate_colour": back_colour if style.directions == "two" else None}

    def _appearance(self, kind: dict[str, int], extra: dict[str, Any]) -> Appearance:
        if kind["opcode"] not in _SURFACES:
            return Appearance(inherit=not kind["subface"], **extra)
        functions = tuple(
            self._function(layer, kind[texture], bool(kind.get(f"bump{layer}")))
            for layer, texture in enumerate(_TEXTURE_COLUMNS)
            if kind.get(texture, _NO_LAYER) not in (_NO_TEXTURE, _NO_LAYER)
        )
        detail_image = self._detail_image(kind["detail"], kind["texture0"])
        appearance = _surface_appearance(functions, detail_image, **{name: kind[name] for name in _SURFACE_COLUMNS})
        if kind["draw_type"] in _LIGHT_DIRECTIONS:
            directions: Any = _LIGHT_DIRECTIONS[kind["draw_type"]]
            style = LightPointStyle(id=f"{directions}-way", directions=directions)
            self._database.light_point_styles[style.id] = style
            extra = extra | {"light_point_style": style.id}
        return appearance.model_copy(update=extra) if extra else appearance

    def _detail_image(self, detail: int, texture: int) -> str | None:
        """Converters that never set this field leave 0 in it, which is then no reference to texture 0."""
        unset = detail == 0 and (texture == _NO_TEXTURE or "0" not in self._database.images)
        return None if detail == _NO_TEXTURE or unset else str(detail)

    def _function(self, layer: int, texture: int, bump: bool) -> ImageMappingFunction:
        image = self._database.images.get(str(texture))
        settings = {}
        if image and image.attributes:
            settings = {name: getattr(image.attributes, name) for name in ("method", "wrap_s", "wrap_t")}
        return _function_with(image=str(texture), layer=layer, bump=bump, **settings)

    def _ignored_layers(self, kind: dict[str, int]) -> int:
        """Shared palette UVs on an untextured face, a layer set to no texture, and what a material samples."""
        material = self._database.materials.get(str(kind["material"]))
        ignored = 0
        for layer, column in enumerate(_TEXTURE_COLUMNS):
            texture = kind.get(column, _NO_LAYER)
            declared_empty = texture == _NO_TEXTURE and (layer > 0 or kind["opcode"] != Op.MESH)
            for_material = texture in (_NO_TEXTURE, _NO_LAYER) and material and layer in material.layers
            if declared_empty or for_material:
                ignored |= 1 << layer
        return ignored


# Neighbouring files mostly have the same appearances, and models are slow to make.
_function_with = lru_cache(_MOST_KEPT)(ImageMappingFunction)


@lru_cache(_MOST_KEPT)
def _surface_appearance(
    functions: tuple[ImageMappingFunction, ...], detail_image: str | None, **kind: int
) -> Appearance:
    fields: dict[str, Any] = {
        "inherit": not kind["subface"],
        "material": None if kind["material"] == -1 else str(kind["material"]),
        "style": _STYLES.get(kind["draw_type"]),
        "two_sided": kind["draw_type"] == 1,
        "billboard": _BILLBOARDS.get(kind["template"]),
        "blended": kind["template"] != 0 or None,
        "lit": None if kind["light_mode"] in (2, 3) else False,  # an unlit object overrules its faces
        "vertex_colours": kind["light_mode"] in VERTEX_COLOUR_MODES,
        "transparency": kind["transparency"] / 65535 or None,
        "priority": kind["priority"] or None,
        "hidden": bool(kind["flags"] & HIDDEN) or None,
        "roles": [role for flag, role in _ROLES.items() if kind["flags"] & flag] or None,
    }
    return Appearance(functions=functions, detail_image=detail_image, **fields)
