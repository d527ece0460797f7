"""Shapes whose boxes all overlap hide nothing, and a search that is cut short says so."""

import math

import flt
import numpy as np
import pytest
from scenelint.geometry.hulls import Hulls
from scenelint.geometry.pair_search import PairSearch
from scenelint.schema import limits
from support import QUAD, findings
from support.polygons import flat, moved

SEARCHES = ["coplanar-overlap", "t-junction", "terrain-crack", "self-crossing-polygon"]
COLOURS = [{"colour": (56, "4B", 255, 0, 0, 255)}, {}]


def on_circle(count, radius):
    return [(radius * math.cos(turn), radius * math.sin(turn), 0) for turn in np.arange(count) * 2 * math.pi / count]


def fan(count=6000, radius=50, height=0):
    rim = on_circle(count, radius)
    return [[(0, 0, height), rim[n - 1], rim[n]] for n in range(count)]


def strips(degrees, width=1.0, count=2000):
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    outlines = [flat(0, 4 * n, 9000, 4 * n, 9000, 4 * n + 4 * width, 0, 4 * n + 4 * width) for n in range(count)]
    return [[(x * cosine - y * sine, x * sine + y * cosine, 0) for x, y, _ in outline] for outline in outlines]


def heap(count=1500):
    return [moved(QUAD[:3], x=n * 1e-5, y=n * 2e-5) for n in range(count)]


def faults_at(x, y):
    """An overlap, a T-junction and a crack."""
    overlap = [moved(QUAD, x, y), moved(QUAD, x + 0.5, y + 0.25)]
    junction = [moved(QUAD, x + 5, y, scale=2), moved(QUAD, x + 7, y)]
    crack = [moved(QUAD, x + 20, y, scale=10), moved(QUAD, x + 30.05, y, scale=10)]
    return [*overlap, *junction, *crack]


def searched(write, outlines):
    db = flt.Database()
    faces = [db.face(f"p{n}", outline, **COLOURS[n % 2]) for n, outline in enumerate(outlines)]
    return {each.rule: each for each in findings(write(db.file(*faces)), select=SEARCHES, max_locations=None)}


SOUND = {
    "a fan": fan,
    "a small fan": lambda: fan(radius=0.2),
    "a cone": lambda: fan(height=40),
    "strips": lambda: strips(0),
    "slanting strips": lambda: strips(45),
    "slanting strips with gaps": lambda: strips(30, width=0.25),
    "a star": lambda: [
        [point for pair in zip(on_circle(6000, 50)[::2], on_circle(6000, 5)[1::2], strict=True) for point in pair]
    ],
}


@pytest.mark.parametrize("corner", [-20_000, 20_000])
@pytest.mark.parametrize("shape", SOUND)
def test_a_sound_shape_hides_nothing_far_away(write, monkeypatch, shape, corner):
    if shape != "a star":  # each of its edges is near enough to hundreds of others to make a crack with them
        monkeypatch.setattr(limits, "HEAPED_PAIRS", 0)
    found = searched(write, [*SOUND[shape](), *faults_at(corner, corner)])
    assert {rule: each.count for rule, each in found.items()} == dict.fromkeys(SEARCHES[:3], 1)


def test_an_overlap_within_a_fan(write):
    triangles = fan()
    hub, start, _ = triangles[700]
    found = searched(write, [*triangles, [hub, start, triangles[702][2]]])
    assert [place.node for place in found["coplanar-overlap"].locations] == ["db/p6000"]
    assert "limit-exceeded" not in found


@pytest.mark.parametrize(("x", "y"), [(-500, -500), (0, 500), (500, 0)])
def test_a_heap_is_reported_beside_what_was_found(write, monkeypatch, x, y):
    monkeypatch.setattr(limits, "HEAPED_PAIRS", 1000)
    found = searched(write, [*heap(), *faults_at(x, y)])
    assert "db/p1501" in [place.node for place in found["coplanar-overlap"].locations]
    assert found["coplanar-overlap"].count > 1000
    assert "db/p1502" in [place.node for place in found["t-junction"].locations]
    assert found["terrain-crack"].count == 1
    assert "heaped on one spot, so coplanar-overlap" in found["limit-exceeded"].message
    assert found["limit-exceeded"].node == "db/p0"


def test_a_heap_within_the_limit_is_searched_in_full(write):
    found = searched(write, heap(500))
    assert found["coplanar-overlap"].count == 499
    assert "limit-exceeded" not in found


@pytest.mark.parametrize("seed", range(3))
def test_no_crossing_of_long_edges_is_missed(seed):
    ends = np.random.default_rng(seed).random((2, 2, 900))
    ends[:, 1] = ends[:, 0] + 0.6 + 0.1 * ends[:, 1]
    group = np.arange(900) % 2
    search = PairSearch(group, Hulls(ends, np.zeros((2, 0, 900))))
    given = np.zeros((900, 900), bool)
    for first, second in search:
        given[first, second] = given[second, first] = True
    (x, y), (dx, dy) = ends[:, 0], ends[:, 1] - ends[:, 0]
    sides = [dx[:, None] * (ends[1, n] - y[:, None]) - dy[:, None] * (ends[0, n] - x[:, None]) for n in (0, 1)]
    straddles, same_group = sides[0] * sides[1] < 0, group[:, None] == group
    assert given[straddles & straddles.T & same_group & ~np.eye(900, dtype=bool)].all()
    assert not given[~same_group].any()
    assert not search.cut_short.any()
