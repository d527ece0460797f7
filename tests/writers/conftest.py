import pytest
from support.gltf import Glb


@pytest.fixture
def glb(tmp_path):
    return lambda source, *flags, **expected: Glb(source, tmp_path / "out.glb", *flags, **expected)
