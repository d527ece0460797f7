"""Sizes past which an input is refused with `limit-exceeded`. docs/limits.md lists them for users."""

OPENFLIGHT_BYTES = 4 * 2**30
XML_BYTES = 2**30
STF_BYTES = 2**31  # inflated, without the blocks that hold only texels or table cells
STF_BLOCK_BYTES = 2**29
STF_OBJECTS = 50_000_000
STF_REPEATS = 2_000_000  # uses of shared objects, beyond four for each reference in the transmittal
INFLATED_BYTES = 2**29  # of a member of a ZIP archive
DECODED_PIXELS = 2**28  # of an image that `corrupt-image` decodes, at up to four bytes each
DECODED_FILE_BYTES = 2**30
XML_DEPTH = 256  # libxml2's own
LAYERS = 32  # one bit each in a uint32
FLOAT_DATA = 32
EXTERNAL_DEPTH = 64
EXTERNAL_CHAINS = 10_000  # further ways to files whose search needs the folders of the files above them
REVISITED_NODES = 250_000
REVISITED_PRIMITIVES = 20_000_000
ORIENTATIONS = 200_000
HEAPED_PAIRS = 5_000_000  # of triangles or edges that no plane parts, beyond 32 for each
LEVEL_NODES = 5_000_000  # levels of detail beyond the first 32, times the nodes
BORDER_PLACEMENTS = 1_000_000  # of the nodes in one file, or the files in one database, that are searched for cracks
BORDER_EDGES = 2_000_000  # in one file or around one spot
DATABASE_BORDER_EDGES = 40_000_000

PLACED_NODES = 3_000_000
PLACED_CORNERS = 40_000_000
TEXELS = 2**29
PICTURE_SIDE = 8192
SAMPLES = 64

GLTF_NODES = 1_000_000
GLTF_BYTES = 2**32 - 1  # the format's own
