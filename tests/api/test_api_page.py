"""docs/api.md shows what really happens, and names all that is public."""

import re
import shutil

import scenelint
from support import ROOT, SAMPLES

PAGE = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")


def test_the_examples_print_what_the_page_shows(write, tmp_path, monkeypatch, capsys):
    shutil.copytree(SAMPLES / "airfield", tmp_path / "samples" / "airfield")
    monkeypatch.chdir(tmp_path)
    write(re.search("```xml\n([^`]*)```", PAGE)[1], "tank.xml")
    examples = re.findall("```python\n([^`]*)```\n\n```text\n([^`]*)```", PAGE)
    assert len(examples) == 3
    names = {"scenelint": scenelint}
    for code, output in examples:
        exec(code, names)
        assert capsys.readouterr().out == output


def test_every_public_name_of_a_graph_is_on_the_page():
    graph = scenelint.SceneGraph(scenelint.load(SAMPLES / "airfield" / "tower.flt"))
    public = {name for each in (graph, graph.node(0), graph.columns) for name in dir(each) if name[0] != "_"}
    assert public - set(re.findall(r"(?:\| |, )`(\w+)", PAGE)) == set()
