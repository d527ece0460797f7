"""The mapping rules against a naive recursive statement of them, on random trees."""

import itertools
from collections import namedtuple

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import MAPPING_RULES, findings
from support import scene_xml as xml

Function = namedtuple("Function", "projection own_anchor image")
Appearance = namedtuple("Appearance", "functions from_set")
Polygon = namedtuple("Polygon", "appearance vertices tacks children")
Group = namedtuple("Group", "appearance children")
Instance = namedtuple("Instance", "children")
Feature = namedtuple("Feature", "appearance children")

functions = st.builds(
    Function,
    st.sampled_from(["planar"] * 5 + ["cylindrical", "spherical"]),
    st.sampled_from([True, True, False]),
    st.sampled_from(["plain", "anchored"]),
)
groups_of_functions = st.just([]) | st.lists(functions, max_size=2)
appearances = st.builds(Appearance, groups_of_functions, groups_of_functions)
counts = st.integers(0, 2)
vertex_counts = counts.map(lambda count: [count] * 3) | st.just([0, 0, 0]) | st.lists(counts, min_size=3, max_size=3)


def polygons_with(children):
    tack_points = st.just([]) | st.lists(st.integers(1, 2), max_size=2)
    return st.builds(Polygon, appearances, vertex_counts, tack_points, children)


def some(strategy):
    return st.lists(strategy, min_size=1, max_size=3)


polygons = polygons_with(st.lists(polygons_with(st.just([])), max_size=1))
geometries = st.recursive(
    polygons, lambda inner: st.builds(Group, appearances, some(inner)) | st.builds(Instance, some(inner)), max_leaves=8
)
features = st.recursive(
    st.builds(Feature, appearances, st.just([])),
    lambda inner: st.builds(Feature, appearances, some(inner)),
    max_leaves=4,
)
scenes = st.tuples(st.builds(Group, appearances, some(geometries)), features)


def anchored(function):
    return function.own_anchor or function.image == "anchored"


def naive_rule(node, functions, banned):
    non_planar = [function for function in functions if function.projection != "planar"]
    if not all(function.own_anchor for function in non_planar):
        return "non-planar-without-anchor"
    if isinstance(node, Feature):
        return None if all(map(anchored, functions)) else "feature-without-anchor"
    if banned and (any(node.vertices) or node.tacks):
        return "non-planar-with-coordinates"
    if non_planar:
        return None if all(map(anchored, functions)) else "texture-coordinate-count"
    if functions and not any(node.vertices):
        if set(node.tacks) == {len(functions)}:
            return "tack-points-without-coordinates"
        if all(map(anchored, functions)):
            return "anchor-without-coordinates"
    return None if set(node.vertices + node.tacks) == {len(functions)} else "texture-coordinate-count"


def naive_verdicts(node, name, functions=(), banned=False):
    """The name and the rule, or None, of every primitive."""
    if isinstance(node, Instance):
        functions, banned = (), False
    else:
        own = node.appearance.functions or node.appearance.from_set
        functions, banned = own or functions, banned or any(function.projection != "planar" for function in own)
    if isinstance(node, Polygon) or not node.children:
        yield name, naive_rule(node, functions, banned)
    for number, child in enumerate(node.children):
        yield from naive_verdicts(child, f"{name}.{number}", functions, banned)


def as_xml(trees):
    sets, models, numbers = {}, [], itertools.count()

    def spell_functions(functions):
        return "".join(xml.function(f.image, anchored=f.own_anchor, projection=f.projection) for f in functions)

    def spell(node, name):
        children = [spell(child, f"{name}.{number}") for number, child in enumerate(node.children)]
        if isinstance(node, Instance):
            models.append(xml.element("Model", *children, id=name))
            return xml.element("Instance", model=name)
        set_id = f"set{next(numbers)}"
        sets[set_id] = spell_functions(node.appearance.from_set)
        content = [spell_functions(node.appearance.functions), *children]
        common = {"name": name, "property_sets": set_id}
        if isinstance(node, Polygon):
            return xml.element(
                "Polygon", *content, xml.vertices(*node.vertices), xml.tack_points(*node.tacks), **common
            )
        if isinstance(node, Feature):
            return xml.feature(*content, kind=None if children else "areal", **common)
        return xml.geometry(*content, **common)

    body = [spell(tree, name) for name, tree in trees.items()]
    return xml.property_sets(**sets), xml.element("ModelLibrary", *models), *body


@settings(max_examples=400, suppress_health_check=list(HealthCheck))
@given(scenes)
def test_rules_agree_with_the_naive_statement(write_xml, scene):
    trees = dict(zip("gf", scene, strict=True))
    expected = {name: rule for top, tree in trees.items() for name, rule in naive_verdicts(tree, top)}
    found = findings(write_xml(*as_xml(trees)), select=MAPPING_RULES, max_locations=None)
    reported = {(place.node.rpartition("/")[2], finding.rule) for finding in found for place in finding.locations}
    assert {pair for pair in reported if pair[0] in expected} == {pair for pair in expected.items() if pair[1]}
    # A group stands in only for a faulty function that takes effect nowhere.
    assert all(rule.endswith("without-anchor") for name, rule in reported if name not in expected)
