"""Transformations as matrices for row vectors. SEDRIS's own are for column vectors."""

import numpy as np

from ...geometry.transforms import translation
from ...schema.base import Array
from .classes import CODES, LOCATION, kinds
from .corners import VECTOR
from .locations import Locations
from .objects import Objects

TRANSFORMATION = kinds("* Transformation")
_ALL_AXES, _ALONG_VECTOR = 3, 4


def read_matrix(objects: Objects, locations: Locations, id: int) -> Array:
    parts, matrix = objects.components, np.eye(4)
    if objects.code[id] == CODES["World Transformation"]:
        if turn := parts.one(id, kinds("World 3x3")):
            with objects.fields(turn) as fields:
                matrix[:3, :3] = np.reshape(fields.f64s(9), (3, 3)).T
        if origin := parts.one(id, LOCATION):
            matrix[3, :3] = locations.vectors([origin])[0]
        else:
            objects.require([id], "a location", cause="a location")
    elif whole := parts.one(id, kinds("Local 4x4")):  # steps beside it say the same
        with objects.fields(whole) as fields:
            matrix = np.reshape(fields.f64s(16), (4, 4)).T
    elif steps := parts.all(id, kinds("Rotation", "Scale", "Translation")):
        for step in steps:
            matrix = matrix @ _step(objects, step)
    else:
        objects.require([id], "a matrix or a step", cause="a matrix or a step")
    return matrix


def _step(objects: Objects, id: int) -> Array:
    with objects.fields(id) as fields:
        axis, amount = fields.uvar(), fields.f64()
    direction = np.ones(3) if axis == _ALL_AXES else (np.arange(3) == axis).astype(float)
    if axis == _ALONG_VECTOR and (vector := objects.components.one(id, VECTOR)):
        with objects.fields(vector) as fields:
            direction = np.array(fields.f64s(3))
    if not direction.any():
        objects.require([id], "an axis", cause="an axis")
        return np.eye(4)
    if objects.code[id] == CODES["Translation"]:
        return translation(direction * amount)
    unit, matrix = direction / np.linalg.norm(direction), np.eye(4)
    along = np.outer(unit, unit)
    if objects.code[id] == CODES["Scale"]:
        matrix[:3, :3] += (amount - 1) * (np.eye(3) if axis == _ALL_AXES else along)
    else:
        matrix[:3, :3] = along + np.cos(amount) * (np.eye(3) - along) + np.sin(amount) * np.cross(unit, np.eye(3))
    return matrix
