"""Matching shapes to places, and what the map is made of."""

import json

import numpy as np
import pytest
from made_up import squares, tidy

from waveatlas.analytics import WaveAtlasError, load
from waveatlas.analytics.reading.places.shape_matching import match_shapes
from waveatlas.components.charts.geography import geography_of

pytestmark = pytest.mark.usefixtures("home")
REGIONS = tidy({"Kärnten": [1, np.nan, 3], "Wien": [4, 5, -6], "Tirol": [0, 0, 0]}, period=7)


def shapes_for(dataset, names, **how):
    return match_shapes(json.dumps(squares(names, **how)).encode(), dataset.places)


def test_shapes_match_by_name_in_either_ring_order_and_the_rest_is_listed():
    dataset, names = load(REGIONS), ["KARNTEN", "Wien", "Bayern"]
    shapes = shapes_for(dataset, names)
    assert shapes == shapes_for(dataset, names, clockwise=False)
    geography = geography_of(dataset, shapes)
    assert (geography.spare, dataset.places["name"][geography.missing].tolist()) == (["Bayern"], ["Tirol"])


def test_shapes_match_by_id():
    dataset = load(REGIONS.assign(id=np.repeat([2, 1, 3], 3)))
    assert list(shapes_for(dataset, ["a", "b"]).by_place) == ["Wien", "Kärnten"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[]", "not a GeoJSON"),
        (json.dumps(squares(["Paris"])), "matches a place"),
        (json.dumps(squares(["Wien"])).replace("47", "5300000"), "longitude and latitude"),
    ],
)
def test_bad_shapes_name_their_cause(content, message):
    with pytest.raises(WaveAtlasError, match=message):
        match_shapes(content.encode(), load(REGIONS).places)


def test_every_place_is_on_the_map_as_a_shape_a_dot_or_a_tile():
    world = load()
    geography = geography_of(world)
    assert geography.missing == []
    assert {world.find(code) for code in ("SGP", "MLT", "BHR")} <= geography.markers.keys()
    assert {world.find(code) for code in ("XKX", "TWN", "GUF")} <= set(geography.shaped)
    states = geography_of(load(tidy({"Georgia": [1], "TX": [1], "Ohio": [1], "District of Columbia": [1]})))
    assert (states.kind, states.missing, list(states.markers)) == ("states", [], [0])
    assert (geography_of(load(REGIONS)).kind, len(geography_of(load(REGIONS)).shaped)) == ("tiles", 3)


def test_us_counties_are_drawn_with_their_own_states_only():
    names = ["Baltimore, Maryland", "Baltimore city, Maryland", "Kent, Delaware", "Eastern Shore, Maryland"]
    geography = geography_of(counties := load(tidy({name: [1] for name in names})))
    assert (geography.kind, geography.missing) == ("counties", [counties.find(names[-1])])
    assert len(geography.shaped) + len(geography.spare) == 24 + 3
    assert len(geography.geojson["features"]) == 24 + 3 + 2
    cities = {"Houston, Texas": [1], "Fort Worth, Texas": [1], "Plano, Texas": [1]}  # There is a Houston County.
    assert geography_of(load(tidy(cities))).kind == "tiles"


def test_crimea_is_drawn_in_ukraine():
    world = load()
    geography = geography_of(world)

    def holds_simferopol(code, lon=34.1, lat=44.95):
        polygons = geography.geojson["features"][geography.shaped.index(world.find(code))]["geometry"]["coordinates"]
        edges = [edge for polygon in polygons for edge in zip(polygon[0], np.roll(polygon[0], 1, axis=0), strict=True)]
        return (
            sum(
                (y1 > lat) != (y2 > lat) and lon < x1 + (lat - y1) * (x2 - x1) / (y2 - y1)
                for (x1, y1), (x2, y2) in edges
            )
            % 2
        )

    assert (holds_simferopol("UKR"), holds_simferopol("RUS")) == (1, 0)
