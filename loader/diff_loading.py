"""Loading a scene for a comparison, together with the details that a Scene leaves out."""

from ..schema import formats
from ..schema.diff_details import Details
from ..schema.scene import Scene
from .context import Context
from .kinds import format_of
from .loading import Loader
from .openflight import diff_details as openflight_details
from .openflight import reader as openflight
from .openflight.database import read_database


def load_with_details(loader: Loader, context: Context, earlier: Details | None = None) -> tuple[Scene, Details]:
    """`earlier` is of the version that this one is to be compared with."""
    if format_of(context.path) is formats.XML:  # its Scene holds all of it
        return loader.load_in(context), Details()
    if format_of(context.path) is formats.STF:
        from .stf import diff_details as stf_details  # late, as in `Loader`
        from .stf import reader as stf
        from .stf.objects import Objects
        from .stf.root import read_root

        objects = Objects(context, read_root(context.path))
        # A map is centred on its own data, so on two maps one moved vertex could move all the others.
        scene = stf.scene_of(context, objects, earlier.map_projection if earlier else None)
        details = stf_details.read_details(objects, scene)
    else:
        database = read_database(context)
        scene, details = openflight.scene_of(database), openflight_details.read_details(database)
    return scene.model_copy(update={"loader": loader}), details
