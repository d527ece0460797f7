"""The `convert` command for glTF: a scene and its externals to one file."""

from pathlib import Path

from ...loader.loading import Loader
from ...raster.options import Options
from ...writers.atomic import atomic_write_bytes, refuse_to_overwrite
from ...writers.gltf.model import Model
from ...writers.gltf.writer import write_model


def convert_to_gltf(loader: Loader, file: Path, output: Path, options: Options, all_states: bool) -> Model:
    model = Model(loader.load(file), options, all_states)
    refuse_to_overwrite(output, [file, *loader.files_read])
    with atomic_write_bytes(output) as out:
        write_model(model, out)
    return model
