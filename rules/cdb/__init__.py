"""The requirements of the OGC CDB standard for OpenFlight models."""

from . import controls, fields, filing, geometry, layers, layout, levels, records, references, textures, zones  # noqa: F401
