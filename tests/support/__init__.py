"""Helpers that many test files share."""

import ctypes
import json
import os
import sys
from pathlib import Path

import pytest
import scenelint
from click.testing import CliRunner
from lxml import etree
from scenelint.cli import main
from scenelint.schema.nodes import External, Instance

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "samples"
CORPUS = ROOT.parent / "shared" / "corpus" / "flt"

QUAD = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
UVS = [(0, 0), (1, 0), (1, 1), (0, 1)]
# XML 1.0 cannot hold these characters, so `convert` writes their pictures.
CONTROL_PICTURES = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n\r"}
MAPPING_RULES = (
    "non-planar-without-anchor",
    "non-planar-with-coordinates",
    "tack-points-without-coordinates",
    "anchor-without-coordinates",
    "texture-coordinate-count",
    "feature-without-anchor",
)
ALLOWS_ONE_MORE_LEVEL = etree.LIBXML_VERSION < (2, 13)  # of nested elements; lxml for Windows has such a libxml2
_IS_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
needs_dask = pytest.mark.skipif(_IS_WINE, reason="Dask's connections never complete under Wine")


def need(available, reason):
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def need_corpus():
    need(CORPUS.is_dir(), "the test corpus is not in ../shared")


def recase(path, name):
    """Gives a file the same name in another letter case, which Wine would not do in one step."""
    path.rename(path.with_name("renaming")).rename(path.with_name(name))


def need_links():
    if os.name == "nt":
        pytest.skip("making a link takes a privilege on Windows")


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


def info(path, *flags):
    return json.loads(run("info", path, "--format", "json", *flags).stdout)


def findings(*paths, **options):
    return list(scenelint.check(paths, **options).findings)


def rules(*paths, severity=None):
    """The rule of each finding, sorted."""
    return sorted(finding.rule for finding in findings(*paths) if severity in (None, finding.severity))


def errors(*paths):
    return rules(*paths, severity="error")


def outline(scene):
    """All that a scene says, as plain values that do not depend on its file's format or on how it is numbered."""

    def plain(value):
        if isinstance(value, str):
            return value.translate(CONTROL_PICTURES)
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items() if key not in ("position", "length", "href")}
        return [plain(item) for item in value] if isinstance(value, list | tuple) else repr(value)

    primitives = scene.primitives
    rows_of = {}
    for row in range(len(primitives)):
        parent = int(primitives.parent[row])
        rows_of.setdefault(("row", parent) if parent >= 0 else int(primitives.node[row]), []).append(row)

    def primitive(row):
        return plain(primitives[row].model_dump()), [primitive(each) for each in rows_of.get(("row", row), [])]

    def target(file):
        return file and file.path and file.path.resolve()

    def node(index):
        each = scene.nodes[index]
        return (
            type(each).__name__,
            plain(each.model_dump(exclude={"children", "file"})),
            isinstance(each, External) and target(each.file),
            [primitive(row) for row in rows_of.get(index, [])],
            len(each.children) if isinstance(each, Instance) else [node(child) for child in each.children],
        )

    return {
        "roots": [node(root) for root in scene.roots],
        "models": {id: node(index) for id, index in scene.models.items()},
        "images": {id: (target(i.file), plain(i.model_dump(exclude={"file"}))) for id, i in scene.images.items()},
        **plain(scene.model_dump(exclude={"source", "nodes", "roots", "models", "primitives", "images", "faults"})),
    }


def mapping_findings(path):
    found = [each for each in findings(path, select=["mapping"], max_locations=None) if each.rule in MAPPING_RULES]
    return sorted((finding.rule, sorted(place.node for place in finding.locations)) for finding in found)


def assert_converts_faithfully(source, output):
    result = run("convert", source, "-o", output)
    assert output.exists(), result.output
    assert outline(scenelint.load(output)) == outline(scenelint.load(source))
    assert mapping_findings(output) == mapping_findings(source)
