"""Values that a PEX server refuses, or silently replaces, in its tables and its pipeline state."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from ...schema.faults import Fault
from ...schema.pex import words
from ...schema.pex.colours import FALLBACK_COLOUR_INDEX, LAST_COLOUR_INDEX
from ...schema.pex.interiors import Interior, InteriorBundle, aspects_named
from ...schema.pex.tables import FALLBACK_ENTRY, HATCH_STYLES, INDICES, Tables
from ...schema.wording import listed, nearest
from ..engine.context import RuleContext
from ..engine.registry import rule
from .entries import PexEntry, entry_of, interiors, spelt, states_in_use, table_entries

_LEVEL_CURVES = ("origin", "direction", "parameters")
_DATA_RECORDS = {
    "none": (),
    "iso-curves": ("u_curves", "v_curves", "placement"),
    "mc-level-curves": _LEVEL_CURVES,
    "wc-level-curves": _LEVEL_CURVES,
}


class _Term(NamedTuple):
    key: str  # for the cause
    words: str  # for the message


_METHOD = _Term(key="surface approximation method", words="surface approximation method")
_TYPE = _Term(key="surface characteristics type", words="surface characteristics type")
_PLACEMENT = _Term(key="curve placement", words="curve placement")
_BUNDLE = _Term(key="interior bundle", words="interior bundle")
_MAPPING = _Term(key="texture mapping", words="texture mapping")
_HATCH = _Term(key="hatch style", words="hatch style")
_PATTERN = _Term(key="pattern", words="pattern")


def _choice_of(word: str, choices: words.Words) -> str:
    meant = nearest(word, choices.supported)
    return f'did you mean "{meant}"?' if meant else f"use {listed(choices.supported, 12, 'or')}"


def _unsupported(entry: PexEntry) -> Iterator[tuple[_Term, str, str]]:
    """The field, its value, and what to write instead."""
    stated = []
    for name, value in entry.values.items():
        field = _Term(key=spelt(name), words=spelt(name))
        stated.append((field, value, words.ENUMERATIONS.get(name.removeprefix("back_"))))
    approximation = entry.values.get("surface_approximation")
    if approximation:
        stated.append((_METHOD, approximation.method, words.APPROXIMATIONS))
    characteristics = entry.values.get("surface_characteristics")
    if characteristics:
        stated.append((_TYPE, characteristics.type, words.CHARACTERISTICS))
        if characteristics.type == "iso-curves":
            stated.append((_PLACEMENT, characteristics.placement, words.PLACEMENTS))
    for field, value, choices in stated:
        if choices and value is not None and value not in choices.supported:
            yield field, value, _choice_of(value, choices)


@rule("error", family="pex")
def unsupported_table_value(context: RuleContext) -> Iterator[Fault]:
    """An entry of the interior bundle or texture mapping table has an enumerated value that is not supported.

    A PEX server refuses such an interior bundle with `BadValue`. The same error for a texture mapping is this
    project's choice. The preview draws with the field's fallback.

    Use one of the values that the message lists.
    """
    for entry in table_entries(context):
        for field, value, help in _unsupported(entry):
            yield entry.fault(field.key, f'{field.words} "{value}" is not supported (BadValue)', help)


@rule("warning", family="pex")
def unsupported_interior_value(context: RuleContext) -> Iterator[Fault]:
    """An `<Interior>` has an enumerated value that is not supported.

    Outside a table PEX gives no error. It silently draws the surface hollow, unlit or flat.

    Use one of the values that the message lists.
    """
    for entry in interiors(context):
        for field, value, help in _unsupported(entry):
            message = f'{field.words} "{value}" is not supported, so its fallback is used'
            yield entry.fault(f"{field.key} {value}", message, help)


@rule("error", family="pex")
def unsupported_colour_type(context: RuleContext) -> Iterator[Fault]:
    """A PEX colour has a type that is not supported.

    A PEX server refuses the entry with `BadPEXColorType`. Each server has its own set of types; scenelint has all
    but CIE, which means nothing without a display's primaries.

    Give the colour as RGB, HSV or HLS, or as an index.
    """
    for entry in (*table_entries(context), *interiors(context)):
        for name, colour in entry.colours():
            if colour.kind not in words.COLOUR_TYPES.supported:
                message = f'{name} has the unsupported type "{colour.kind}" (BadPEXColorType)'
                yield entry.fault(f"{name} {colour.kind}", message, _choice_of(colour.kind, words.COLOUR_TYPES))


@rule("error", family="pex")
def colour_index_out_of_range(context: RuleContext) -> Iterator[Fault]:
    """An indexed PEX colour has no index from 0 to 65534.

    A PEX server refuses index 65535 with `BadValue`, and other numbers do not fit the field.

    Use an index that the colour table has.
    """
    for entry in (*table_entries(context), *interiors(context)):
        for name, colour in entry.colours():
            if colour.kind == "indexed" and (colour.index is None or not 0 <= colour.index <= LAST_COLOUR_INDEX):
                has = "no index" if colour.index is None else f"index {colour.index}"
                help = f"use one from 0 to {LAST_COLOUR_INDEX}"
                yield entry.fault(f"{name} {colour.index}", f"{name} has {has} (BadValue)", help)


@rule("warning", family="pex")
def colour_out_of_range(context: RuleContext) -> Iterator[Fault]:
    """A component of a direct PEX colour is outside its range.

    PEX gives no error, and each server does something else with it. The preview clamps it.

    Components run from 0 to 1, except with the types `rgb8` (to 255) and `rgb16` (to 65535).
    """
    for entry in (*table_entries(context), *interiors(context)):
        for name, colour in entry.colours():
            direct = colour.kind != "indexed" and colour.kind in words.COLOUR_TYPES.supported
            if direct and not all(0 <= part <= 1 for part in (*colour.components, colour.a)):
                help = 'use 0 to 1, or say type="rgb8" for 0 to 255'
                message = f"{name} has a component outside the range of {colour.kind}"
                yield entry.fault(f"{name} {colour.kind}", message, help)


@rule("error", family="pex")
def invalid_tolerance(context: RuleContext) -> Iterator[Fault]:
    """A surface approximation has a tolerance that its method does not allow.

    Chordal size needs both tolerances above 0, and deviation the u tolerance. A relative method needs a u tolerance
    from 0 to 1, both included. A PEX server refuses anything else with `BadValue`.

    Correct the tolerance.
    """
    for entry in (*table_entries(context), *interiors(context)):
        approximation = entry.values.get("surface_approximation")
        if not approximation or approximation.method not in words.APPROXIMATIONS.supported:
            continue
        kind = approximation.method.rpartition("-")[0]
        for axis in {"chordal-size": "uv", "deviation": "u", "relative": "u"}.get(kind, ""):
            tolerance = getattr(approximation, f"{axis}_tolerance")
            if kind == "relative":
                is_allowed, help = 0 <= tolerance <= 1, "use 0 to 1"
            else:
                is_allowed, help = tolerance > 0, "use a number above 0"
            if not is_allowed:
                message = f"{approximation.method} cannot have the {axis}-tolerance {tolerance:g} (BadValue)"
                yield entry.fault(f"{approximation.method} {axis} {tolerance:g}", message, help)


@rule("error", family="pex")
def invalid_surface_characteristics(context: RuleContext) -> Iterator[Fault]:
    """The data record of parametric surface characteristics does not suit their type.

    Isoparametric curves take two counts and a placement. Level curves take an origin, a direction that is not zero,
    and a list of parameters. The type `none` takes nothing. A PEX server refuses anything else with `BadValue`.

    State the attributes of that type, and no others.
    """
    for entry in (*table_entries(context), *interiors(context)):
        record = entry.values.get("surface_characteristics")
        if not record or record.type not in _DATA_RECORDS:
            continue
        needed = _DATA_RECORDS[record.type]
        stated = {name for name, value in record if value is not None}
        if stated != {"type", *needed}:
            help = f"state exactly {listed(list(map(spelt, needed)))}" if needed else "state only the type"
            message = f"the data record has the wrong size for type {record.type} (BadValue)"
            yield entry.fault(f"size {record.type}", message, help)
        elif record.direction == (0, 0, 0):
            message = "the direction of the level curves has zero length (BadValue)"
            yield entry.fault("direction", message, "give the direction in which the cutting planes follow each other")


@rule("error", family="pex")
def table_index_out_of_range(context: RuleContext) -> Iterator[Fault]:
    """An index of a PEX table is not from 1 to 65535.

    No such entry can be set. PEX refuses an interior bundle index of 0 with `BadPEXOutputCommand`. That error for the
    other indices of an `<Interior>`, and `BadValue` for an entry, are this project's choice.

    Number the entries from 1.
    """
    tables, help = context.scene.tables, f"use an index from {INDICES[0]} to {INDICES[-1]}"
    for table in (tables.bundles, tables.texture_mappings, tables.patterns):
        for model in table:
            if model.index not in INDICES:
                yield entry_of(model).fault("", "the index is out of range (BadValue)", help)
    for entry in interiors(context):
        for name, value in entry.values.items():
            if value is not None and name.endswith(("bundle_index", "active_textures")):
                indices = value if isinstance(value, tuple) else (value,)
                for index in indices:
                    if index not in INDICES:
                        message = f"{spelt(name)} {index} is out of range (BadPEXOutputCommand)"
                        yield entry.fault(f"{name} {index}", message, help)


def _selected(tables: Tables, state: Interior) -> Iterator[tuple[_Term, int, Container[int]]]:
    """The table entries that drawing under this state reads, but for those that are reported as out of range."""
    for aspect, index in tables.bundle_indices(state).items():
        if index in INDICES and (state.distinguish or not aspect.startswith("back_")):
            yield _BUNDLE, index, tables.bundle_at
    for side in tables.sides(state):
        if side.aspects["style"] == "texture":
            for index in side.active_textures or ():
                if index in INDICES:
                    yield _MAPPING, index, tables.texture_mapping_at
        elif side.aspects["style"] == "hatch":
            yield _HATCH, side.aspects["style_index"], HATCH_STYLES
        elif side.aspects["style"] == "pattern":
            yield _PATTERN, side.aspects["style_index"], tables.pattern_at


@rule("warning", family="pex")
def undefined_table_entry(context: RuleContext) -> Iterator[Fault]:
    """A surface is drawn with a bundle, texture mapping, pattern, hatch or indexed colour that is not defined.

    PEX gives no error. It uses entry 1, and if that is not defined either, fallback values: a hollow white outline
    for a bundle, and a checkerboard for a texture mapping.

    Define the entry, or correct the index.
    """
    scene = context.scene
    for state, rows, visits in states_in_use(context):
        for table, index, entries in _selected(scene.tables, state):
            if index not in entries:
                instead = "entry 1" if FALLBACK_ENTRY in entries else "the fallback values"
                yield Fault(
                    cause=f"{table.key} {index}",
                    message=f"{table.words} {index} is not defined, so it falls back to {instead}",
                    help="define it, or correct the index",
                    primitives=rows,
                    visits=visits,
                )
    for entry in (*table_entries(context), *interiors(context)):
        for name, colour in entry.colours():
            if colour.kind != "indexed" or colour.index is None or colour.index == FALLBACK_COLOUR_INDEX:
                continue
            if len(scene.colours) <= colour.index <= LAST_COLOUR_INDEX:
                instead = "colour 1" if len(scene.colours) > FALLBACK_COLOUR_INDEX else "white"
                message = f"{name} {colour.index} is not in the colour table, so it falls back to {instead}"
                yield entry.fault(f"{name} {colour.index}", message, "add it to the <ColourTable>, which counts from 0")


@rule("warning", family="pex")
def duplicate_table_entry(context: RuleContext) -> Iterator[Fault]:
    """Two entries of a PEX table have the same index.

    The later one replaces the earlier. An interior bundle whose `mask` names only some fields changes those, and is
    not reported.

    Give each entry its own index.
    """
    tables = context.scene.tables
    for table in (tables.bundles, tables.texture_mappings, tables.patterns):
        seen = set()
        for model in table:
            amends = isinstance(model, InteriorBundle) and not aspects_named(model.mask) >= aspects_named(["all-5-1"])
            if model.index in seen and not amends:
                yield entry_of(model).fault("", "it replaces an earlier entry with this index", "give each its own")
            seen.add(model.index)


@rule("warning", family="pex")
def masked_out_field(context: RuleContext) -> Iterator[Fault]:
    """An interior bundle states a field that its mask leaves out.

    The field is not set. The mask `all-5-1` leaves out the parametric surface characteristics, which came with 5.2.

    Add the field to the mask, or remove it.
    """
    for bundle in context.scene.tables.bundles:
        lost = [spelt(name) for name in bundle.stated if name not in bundle.values]
        if lost:
            yield entry_of(bundle).fault("", f"its mask leaves out {listed(lost)}", "widen the mask, or state less")
