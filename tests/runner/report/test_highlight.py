"""`--highlight` paints what `check` finds, no more and no less."""

import flt
import numpy as np
import pytest
import scenelint
from support.projects import INHERIT_ALL, found, referring, textured

pytestmark = pytest.mark.usefixtures("in_project")


def centre(scene, **options):
    picture = scenelint.render(scene, highlight=True, view="top", size=32, **options)
    red, green, blue = np.asarray(picture)[16, 16].tolist()
    return "plain" if red - blue < 100 else "red" if green < 100 else "amber"


@pytest.mark.parametrize("given", [str, scenelint.load])
@pytest.mark.filterwarnings("ignore:.*is not defined")
def test_a_child_that_is_sound_under_its_parent_is_not_painted(given, write):
    write(textured(), "child.flt"), write(referring("child.flt", textures=["wall.rgb"], flags=INHERIT_ALL))
    assert found("child.flt") == []
    with pytest.warns(UserWarning, match="nothing is highlighted"):
        assert centre(given("child.flt")) == "plain"


def test_a_fault_of_a_reference_paints_what_it_refers_to(write):
    feet = flt.Database(units=4)
    write(feet.file(feet.face("p", [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)])), "feet.flt")
    write(referring("feet.flt"))
    assert (found("model.flt"), centre("model.flt")) == ([("model.flt", "external-in-other-units")], "amber")


@pytest.mark.filterwarnings("ignore:.*gone.rgb")
def test_a_parents_missing_texture_is_painted_on_the_child_that_uses_it(write):
    write(textured(), "child.flt"), write(referring("child.flt", textures=["gone.rgb"], flags=INHERIT_ALL))
    assert centre("model.flt") == "red"


@pytest.mark.filterwarnings("ignore:.*gone.rgb")
def test_a_loaded_scene_whose_file_is_gone(write):
    path = write(textured("gone.rgb"))
    scene = scenelint.load(path)
    path.unlink()
    assert centre(scene) == "red"


def test_render_takes_search_paths_and_further_rules(write, texture):
    write(texture, "maps/brick.rgb"), write(textured("brick.rgb")), write(flt.attr(9, 9), "maps/brick.rgb.attr")
    assert centre("model.flt", search_path="maps", extend_select=["attr-size-mismatch"]) == "amber"
