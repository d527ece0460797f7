"""Every colour of a transmittal as red, green, blue and alpha, and the choice of the one that an object is drawn in."""

import numpy as np

from ...schema.base import Array
from .classes import CODES, COLOUR, DOMAIN, kinds
from .objects import Objects
from .slots import NOTHING
from .tables import COLOUR_TABLES, look_up

# Bits of a colour's mapping, the most wanted first.
PRIMARY = (0x01, 0x40, 0x08)  # the front, a light, the back
IMAGE_BLEND = (0x04,)

_OTW, _EVERY_DOMAIN = 1, 0xFFFF
_MOST_COMPARED = 16


def from_hsv(hue: Array, saturation: Array, value: Array) -> Array:
    """The hue is in turns. Red, green and blue go on a new last axis."""
    sector = (hue[..., None] * 6 + (5, 3, 1)) % 6
    rgb: Array = value[..., None] * (1 - saturation[..., None] * np.clip(np.minimum(sector, 4 - sector), 0, 1))
    return rgb


def _domain_bits(objects: Objects, holders: Array) -> Array:
    domains = objects.components.first(holders, DOMAIN)
    with objects.columns(domains) as fields:
        return np.where(domains == NOTHING, _EVERY_DOMAIN, fields.flags(2))


class Colours:
    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._ids = ids = np.flatnonzero(COLOUR[objects.code])
        with objects.columns(ids) as fields:
            self._mapping = fields.flags(1)
        self._domain = _domain_bits(objects, ids)
        indexed = objects.code[ids] == CODES["Colour Index"]
        with objects.columns(ids[indexed]) as fields:
            _, index, intensity = fields.flags(1), fields.uvar(), fields.f64()
        values = objects.components.first(ids, kinds("Primitive Colour"))
        values[indexed] = look_up(objects, COLOUR_TABLES, ids[indexed], index)
        rgb = self._rgb(values)
        rgb[indexed] *= intensity[:, None]
        alpha = 1 - np.nan_to_num(np.fmax(self._translucency(ids), self._translucency(values)))
        self._rgba = np.column_stack([rgb, alpha]).clip(0, 1)
        self._rgba[np.isnan(self._rgba).any(axis=1)] = np.nan

    def _rgb(self, primitive_colours: Array) -> Array:
        """The scene has one colour where SEDRIS has four, and takes the first of these."""
        objects, data = self._objects, np.full(len(primitive_colours), NOTHING)
        for name in ("Diffuse Colour", "Ambient Colour", "Emissive Colour"):
            left = np.flatnonzero(data == NOTHING)
            parts = objects.components.first(primitive_colours[left], kinds(name))
            data[left] = objects.components.first(parts, kinds("RGB Colour", "CMY Colour", "HSV Colour"))
        with objects.columns(data) as fields:
            rgb = fields.f64s(3)
        cmy, hsv = (objects.code[data] == CODES[name] for name in ("CMY Colour", "HSV Colour"))
        rgb[cmy] = 1 - rgb[cmy]
        rgb[hsv] = from_hsv(np.nan_to_num(rgb[hsv, 0]) / 360, rgb[hsv, 1], rgb[hsv, 2])
        rgb[data == NOTHING] = np.nan
        return rgb

    def _translucency(self, holders: Array) -> Array:
        ids = self._objects.components.first(holders, kinds("Translucency"))
        with self._objects.columns(ids) as fields:
            return np.where(ids == NOTHING, np.nan, fields.f64())

    def of(self, holders: Array, uses: tuple[int, ...] = PRIMARY) -> Array:
        """Each holder's colour as the eye sees it, for the first of the `uses` that it has one for; or NaN."""
        result = np.full((len(holders), 4), np.nan)
        if len(self._ids):
            found = self._objects.components.of(holders, COLOUR)
            rows = np.searchsorted(self._ids, found.target)
            for use in reversed(uses):
                fits = ((self._mapping[rows] & use) > 0) & ((self._domain[rows] & _OTW) > 0)
                fit = np.flatnonzero(fits)[::-1]  # backwards, so that a holder's first colour is written last
                result[found.owner[fit]] = self._rgba[rows[fit]]
        return result

    def check(self) -> None:
        objects, parts = self._objects, self._objects.components
        if not len(self._ids):
            return
        what = "a colour mapping"
        cause = "a colour mapping"
        objects.require(self._ids[(self._mapping == 0) & objects.reached[self._ids]], what, cause=cause)
        holders = np.flatnonzero(objects.reached & (np.diff(parts.start) > 1))
        owner, colours, _ = parts.of(holders, COLOUR)
        rows = np.searchsorted(self._ids, colours)
        mapping, domain = self._mapping[rows], self._domain[rows]
        for gap in range(1, _MOST_COMPARED):
            pair = np.flatnonzero(owner[gap:] == owner[:-gap])
            share_use = (mapping[pair] & mapping[pair + gap]) > 0
            share_domain = (domain[pair] & domain[pair + gap]) > 0
            pair = pair[share_use & share_domain]
            message = "{} has two colours for the same use, and no presentation domains that set them apart"
            cause = "{} has two colours for the same use, and no presentation domains that set them apart"
            help = "give each colour its own domain, or remove one"
            objects.add_fault("overlapping-presentation-domains", message, help, holders[owner[pair]], cause=cause)
