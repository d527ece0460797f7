import pytest
from hypothesis import settings
from PIL import Image
from scenelint.loader.loading import Loader
from support import scene_xml
from support.browser import browser, page, quiet_page  # noqa: F401

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.register_profile("thorough", deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture(autouse=True)
def _plain_environment(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("SCENELINT_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.setenv("SCENELINT_DEBUG", "1")
    for name in ("NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def write(tmp_path):
    """Writes a file in a folder that already has the textures wall.rgb and wall.png."""
    Image.new("RGB", (4, 2)).save(tmp_path / "wall.rgb")
    Image.new("RGB", (4, 2)).save(tmp_path / "wall.png")

    def write(content, name="model.flt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def write_xml(write):
    return lambda *content, name="scene.xml": write(scene_xml.scene(*content), name)


@pytest.fixture
def texture(write, tmp_path):
    """The bytes of a sound SGI image."""
    return (tmp_path / "wall.rgb").read_bytes()


@pytest.fixture
def in_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SCENELINT_CACHE_DIR")


@pytest.fixture
def loaded(monkeypatch):
    """The names of the files that this process has loaded."""
    names, stages_of = [], Loader.stages_of
    monkeypatch.setattr(Loader, "stages_of", lambda self, at: names.append(at.path.name) or stages_of(self, at))
    return names
