"""Loading a scene for a comparison, together with the details that a Scene leaves out."""

from ..schema import formats
from ..schema.diff_details import Details
from ..schema.scene import Scene
from .context import Context
from .kinds import format_of
from .loading import Loader


def load_with_details(loader: Loader, context: Context, earlier: Details | None = None) -> tuple[Scene, Details]:
    """`earlier` is of the version that this one is to be compared with."""
    if format_of(context.path) is formats.OPENFLIGHT:
        from .openflight.database import read_database
        from .openflight.diff_details import read_details
        from .openflight.reader import scene_of

        database = read_database(context)
        return scene_of(database).model_copy(update={"loader": loader}), read_details(database)
    return loader.load_in(context), Details()
