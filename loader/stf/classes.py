"""The classes of DRM 4.1 by their codes, and the sets of them that the reader tells apart."""

from functools import cache

import numpy as np

from ...schema.base import Array

# From code 2 on. A dash stands for an abstract class, which never occurs.
_IN_CODE_ORDER = """
    Absolute Time, Absolute Time Interval, -, -, Alternate Hierarchy Related Features,
    Alternate Hierarchy Related Geometry, Ambient Colour, Animation Behaviour, Animation Related Geometry, Arc,
    Areal Feature, Attachment Point, -, -, -, -, -, -, -, Blend Directional Light, Bounding Volume, Browse Media,
    Camera Point, CC 3D Location, CD 3D Location, CD Surface Location, Citation, Classification Data,
    Classification Related Features, Classification Related Geometry, CM 3D Location, CMY Colour,
    CMY Colour Control Link, Collision Volume, -, -, Colour Index, Colour Index Control Link, Colour Shininess,
    Colour Table, Colour Table Group, Colour Table Library, Cone Directional Light, Conformal Behaviour,
    Contact Point, Continuous LOD Related Geometry, -, Cylindrical Volume Extent, Data Quality, -,
    Data Table Library, Diffuse Colour, -, Distance LOD Data, DRM Class Summary Item, EC Augmented 3D Location,
    EC Surface Location, EDCS Use Summary Item, Edge Direction, EI 3D Location, Ellipse, Emissive Colour, -,
    Enumeration Axis, Environment Root, Environmental Domain Summary, -, Face Direction, Fade Range, Feature Edge,
    Feature Face, Feature Face Ring, -, Feature Model, Feature Model Instance, Feature Node, -, -, -,
    Feature Volume, Feature Volume Shell, Finite Element Mesh, Flashing Light Behaviour, -,
    Functional Association Data, Geometric Centre, Geometry Edge, Geometry Face, -, Geometry Model,
    Geometry Model Instance, Geometry Node, -, -, -, Geometry Volume, Grid Overlap, HAEC 3D Location,
    HEEC 3D Location, HEEQ 3D Location, Hierarchy Data, Hierarchy Summary Item, HSV Colour, HSV Colour Control Link,
    -, Identification, Image, Image Anchor, Image Library, Image Mapping Function, In Out, Index LOD Data,
    Infinite Light, Inline Colour, Interface Template, Interval Axis, Irregular Axis, Keywords, Label,
    LCC Augmented 3D Location, LCC Surface Location, LCE 3D Location, Legal Constraints, -, -,
    Light Rendering Properties, Light Rendering Properties Control Link, -, Light Source Control Link, Line,
    Lineage, Linear Feature, -, Literal, Lobe Data, Local 4x4, -, -, -, -, LOD Related Features,
    LOD Related Geometry, LSA 2D Location, LSP 2D Location, LSR 2D Location, LSR 3D Location,
    LSR 3D Location Control Link, LSR Transformation, -, LTSAS 3D Location, LTSAS Surface Location,
    LTSC 3D Location, LTSC Surface Location, LTSE 3D Location, LTSE Surface Location, M Augmented 3D Location,
    M Surface Location, Map Scale LOD Data, Mesh Face Table, Model, Model Instance Template Index, Model Library,
    Moving Light Behaviour, Octant Data, Octant Related Features, Octant Related Geometry,
    OMS Augmented 3D Location, OMS Surface Location, Overload Priority Index, Parallelepiped Volume Extent,
    PD 3D Location, PD Surface Location, Perimeter Data, Perimeter Related Feature Topology,
    Perimeter Related Features, Perimeter Related Geometry, Perimeter Related Geometry Topology, Point,
    Point Feature, Polygon, Polygon Control Link, Polyhedron, Positional Light, Predefined Function,
    Presentation Domain, Primitive Colour, -, -, Primitive Summary Item, Process Step, -, Property Characteristic,
    Property Description, Property Grid, Property Grid Hook Point, Property Set, Property Set Index,
    Property Set Index Control Link, Property Set Table, Property Set Table Group, Property Set Table Library,
    Property Table, Property Table Reference, Property Table Reference Control Link, Property Value, Proximity Data,
    PS Augmented 3D Location, PS Surface Location, Pseudo Code Function, Pyramid Directional Light, Quadrant Data,
    Quadrant Related Features, Quadrant Related Geometry, Reference Origin, Reference Surface, Reference Vector,
    Reference Vector Control Link, Regular Axis, Relative Time, Relative Time Interval, Rendering Priority Level,
    Rendering Properties, Responsible Party, RGB Colour, RGB Colour Control Link, Role Data,
    Rotating Light Behaviour, Rotation, Rotation Control Link, Scale, Scale Control Link, Season,
    Security Constraints, SEC 3D Location, -, Separating Plane, Separating Plane Data,
    Separating Plane Related Geometry, Separating Plane Relations, SEQ 3D Location, SMD 3D Location,
    SME 3D Location, Sound, Sound Instance, Sound Instance Control Link, Sound Library, Sound Volume, Source,
    Spatial Association Data, Spatial Extent, Spatial Index Data, Spatial Index Related Feature Topology,
    Spatial Index Related Features, Spatial Index Related Geometry, Spatial Index Related Geometry Topology,
    Spatial Resolution LOD Data, Specular Colour, Spherical Volume Extent, Spot Light, SRF Summary, Stamp Behaviour,
    State Control Link, State Data, State Related Features, State Related Geometry, Strobing Light Behaviour, -,
    Symbol, Symbol Library, Table Property Description, Tack Point, Text, Texture Coordinate,
    Texture Coordinate Control Link, Time Constraints Data, -, Time Of Day, -, Time Related Features,
    Time Related Geometry, TM Augmented 3D Location, TM Surface Location, -, Translation, Translation Control Link,
    Translucency, Translucency Control Link, Transmittal Root, Transmittal Summary, Twinkling Light Behaviour,
    Union Of Feature Topology, Union Of Features, -, Union Of Geometry Hierarchy, Union Of Geometry Topology,
    Union Of Primitive Geometry, Variable, Vertex, -, -, Volume Light Behaviour, Volume LOD Data, Volume Object,
    Volumetric Feature, World 3x3, World Transformation
"""
# Causes hold these names, so changing one changes fingerprints.
NAMES = {code: name.strip() for code, name in enumerate(_IN_CODE_ORDER.split(","), 2) if name.strip() != "-"}
CODES = {name: code for code, name in NAMES.items()}

CODE_COUNT = 512
# No class has the first two codes, so they can mark what is not an object.
ABSENT = 0
UNKNOWN = 1  # lost to damage, or in another transmittal
FIRST_STORAGE = 506  # from here on: texels and table cells, which are not laid out as objects
TEXELS = 511


@cache
def kinds(*names: str) -> Array:
    """A mask over the codes. A name that starts with * stands for all that end like it."""
    mask = np.zeros(CODE_COUNT, bool)
    for wanted in names:
        if wanted.startswith("*"):
            mask[[code for name, code in CODES.items() if name.endswith(wanted[1:])]] = True
        else:
            mask[CODES[wanted]] = True
    return mask


ANY_CLASS = kinds("*")
UNKNOWNS = np.arange(CODE_COUNT) == UNKNOWN
LOCATION = kinds("* Location")
COLOUR = kinds("Inline Colour", "Colour Index")
FUNCTION = kinds("Image Mapping Function")
DOMAIN = kinds("Presentation Domain")
ANCHOR = kinds("Image Anchor")
INSTANCE = kinds("* Model Instance")
PRIMITIVE = kinds("Polygon", "Line", "Arc", "Point", "Ellipse", "Finite Element Mesh")
SOLID = kinds("Polyhedron", "Volume Object")  # primitives in the DRM, but they hold others and so become nodes
GEOMETRY_GROUP = SOLID | kinds(
    "* Related Geometry", "Union Of Geometry Hierarchy", "Union Of Primitive Geometry", "Separating Plane Relations"
)
FEATURE = kinds("* Related Features", "Union Of Features", "* Feature")
HIERARCHY = GEOMETRY_GROUP | FEATURE | INSTANCE
