"""Matching shapes to places, and what the map is made of."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pycountry
import pyproj
import pytest
import shapefile
from made_up import squares, tidy

from waveatlas.analytics import WaveAtlasError, load
from waveatlas.analytics.dataset import EMBEDDED
from waveatlas.analytics.dataset.shapes import middle
from waveatlas.analytics.dataset.whereabouts import whereabouts, with_positions
from waveatlas.analytics.reading.places.shape_files import holds_shapes
from waveatlas.analytics.reading.places.shape_matching import match_shapes
from waveatlas.components.charts.geography import REGIONS as CONTINENTS
from waveatlas.components.charts.geography import geography_of

pytestmark = pytest.mark.usefixtures("home")
REGIONS = tidy({"Kärnten": [1, np.nan, 3], "Wien": [4, 5, -6], "Umland": [0, 0, 0]}, period=7)
GERMAN_STATES = ["Bayern", "Berlin", "Bremen", "Hessen", "Saarland", "Sachsen", "Thüringen"]


def named(names):
    return load(tidy({name: [1, 1] for name in names}))


def shapes_for(dataset, names, **how):
    return match_shapes(json.dumps(squares(names, **how)).encode(), dataset.places)


def test_shapes_match_by_name_in_either_ring_order_and_the_rest_is_listed():
    dataset, names = load(REGIONS), ["KARNTEN", "Wien", "Bayern"]
    shapes = shapes_for(dataset, names)
    assert shapes == shapes_for(dataset, names, clockwise=False)
    geography = geography_of(dataset, shapes)
    assert (geography.spare, dataset.places["name"][geography.missing].tolist()) == (["Bayern"], ["Umland"])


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
    tiles = geography_of(named(["Hill", "Dale", "Moor"]))
    assert (tiles.kind, len(tiles.shaped)) == ("tiles", 3)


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


def test_germanys_row_numbers_do_not_move_its_states(public):
    """The file's `cartodb_id` runs from 1 to 16, as the official codes do, in another order."""
    table = pd.read_csv(public / "surveillance/IfSG_Influenzafaelle.tsv", sep="\t", dtype=str)
    codes = dict(zip(table["Region"], table["Region_Id"], strict=True))
    del codes["Deutschland"]
    counts = tidy({name: [1, 1] for name in codes})
    dataset = load(counts.assign(code=counts["place"].map(codes)))
    shapes = match_shapes((public / "surveillance/germany.geojson").read_bytes(), dataset.places)
    # Natural Earth's positions are independent of these shapes.
    middles = [middle(shapes.by_place[place]) for place in dataset.places["id"]]
    np.testing.assert_allclose(middles, dataset.places[["lon", "lat"]], atol=0.15)


def test_districts_match_shapes_that_lack_their_region_and_the_reverse():
    with_regions = named(["Hill, East", "Dale, East", "Moor, East", "Moor, West"])
    assert set(shapes_for(with_regions, ["Dale", "Hill", "Moor"]).by_place) == {"Hill, East", "Dale, East"}
    bare = named(["Hill", "Dale", "Moor"])
    assert set(shapes_for(bare, ["Dale, East", "Hill, East", "Moor, East", "Moor, West"]).by_place) == {"Hill", "Dale"}


def test_topojson_gives_the_same_shapes_as_geojson():
    border, west, east = [[2, 0], [0, 1]], [[2, 1], [-1, 0], [0, -1], [1, 0]], [[2, 1], [1, 0], [0, -1], [-1, 0]]
    states = [
        {"type": "Polygon", "arcs": [[0, 1]], "properties": {"NAME": "Hill"}},
        {"type": "MultiPolygon", "arcs": [[[2, 0]]], "properties": {"NAME": "Dale"}},
        {"type": None},
    ]
    topology = {
        "type": "Topology",
        "transform": {"scale": [1, 1], "translate": [9, 47]},
        "arcs": [border, west, east],
        "objects": {
            "nation": {"type": "Polygon", "arcs": [[1, -3]]},
            "states": {"type": "GeometryCollection", "geometries": states},
        },
    }
    dataset = named(["Hill", "Dale"])
    assert corners(match_shapes(json.dumps(topology).encode(), dataset.places)) == corners(
        shapes_for(dataset, ["Hill", "Dale"])
    )


def corners(shapes):
    return {name: {tuple(np.round(at, 4)) for at in shape[0][0]} for name, shape in shapes.by_place.items()}


def zipped_shapefile(names, *, system=4326, encoding="utf-8", without=()):
    files = {kind: io.BytesIO() for kind in ("shp", "shx", "dbf")}
    project = pyproj.Transformer.from_crs(4326, system, always_xy=True).transform
    with shapefile.Writer(**files, encoding=encoding) as writer:
        writer.field("GEN", "C")
        for name, feature in zip(names, squares(names)["features"], strict=True):
            writer.poly([[project(*point) for point in feature["geometry"]["coordinates"][0]]])
            writer.record(name)
    parts = {kind: file.getvalue() for kind, file in files.items()}
    parts |= {"prj": pyproj.CRS(system).to_wkt("WKT1_ESRI"), "cpg": encoding.removeprefix("cp")}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for kind in parts.keys() - set(without):
            archive.writestr(f"export/States.{kind.upper()}", parts[kind])
    return content.getvalue()


@pytest.mark.parametrize(
    "how",
    [
        {},
        {"system": 25832},
        {"encoding": "cp1252"},
        {"without": ["prj", "cpg", "shx"]},
        {"encoding": "cp1252", "without": ["cpg"]},
    ],
)
def test_a_zipped_shapefile_gives_the_same_shapes_as_geojson(how):
    dataset, names = load(REGIONS), ["Kärnten", "Wien"]
    content = zipped_shapefile(names, **how)
    assert holds_shapes("states.zip", content)
    assert corners(match_shapes(content, dataset.places)) == corners(shapes_for(dataset, names))


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"system": 25832, "without": ["prj"]}, "longitude and latitude"),
        ({"without": ["dbf"]}, r"\.dbf"),
        ({"without": ["shp"]}, "no shapefile"),
    ],
)
def test_a_shapefile_with_a_part_missing_says_which(how, message):
    with pytest.raises(WaveAtlasError, match=message):
        match_shapes(zipped_shapefile(["Wien"], **how), load(REGIONS).places)


@pytest.mark.parametrize(
    "country", ["AR", "AT", "AU", "BE", "BR", "CA", "DE", "ES", "GB", "IN", "IT", "JP", "MX", "PL", "ZA"]
)
def test_a_countrys_divisions_are_mapped_by_their_iso_names(country):
    parts = [part for part in pycountry.subdivisions.get(country_code=country) if not part.parent_code]
    dataset = named([part.name.split(" [")[0] for part in parts])
    geography = geography_of(dataset)
    assert (geography.kind, geography.missing) == ("divisions", [])
    assert set(whereabouts(dataset)["country"]) == {pycountry.countries.get(alpha_2=country).alpha_3}


@pytest.mark.parametrize(
    ("names", "lon", "lat"),
    [
        (["Bavaria", "Saxony", "Hesse"], 11.4, 48.9),
        (["Thueringen", "Hessen", "Bayern"], 11.0, 50.9),
        (["SAO PAULO", "CEARA", "PARANA"], -48.7, -22.3),
        (["RJ", "SP", "MG"], -42.7, -22.2),
        (["Grand Est", "Occitanie", "Bretagne"], 5.6, 48.7),
        (["La Réunion", "Bretagne", "Corse"], 55.5, -21.1),
        (["Puno", "Cusco", "Callao"], -69.9, -15.0),
        (["Telangana", "Kerala", "Odisha"], 79.0, 17.8),
        (["Hawaii", "Texas"], -155.5, 19.6),
        (["Cook County, Illinois", "Kent, Delaware"], -87.8, 41.8),
    ],
)
def test_a_region_gets_its_true_position_however_it_is_spelt(names, lon, lat):
    dataset = named(names)
    assert dataset.places.loc[dataset.find(names[0]), ["lon", "lat"]].tolist() == pytest.approx([lon, lat], abs=0.4)
    assert geography_of(dataset).missing == []


@pytest.mark.parametrize(
    "names",
    [
        ["North", "South", "East", "West"],
        ["Northern", "Central", "Western"],
        ["A", "B", "C"],
        ["Córdoba", "La Rioja"],
        ["Berlin", "Hamburg", "München", "Köln", "Leipzig"],
    ],
)
def test_names_that_do_not_settle_a_map_get_none(names):
    dataset = named(names)
    assert geography_of(dataset).kind == "tiles"
    assert dataset.places["lat"].isna().all()


def test_the_cdcs_city_and_territories_are_dots():
    names = ["New York", "New York City", "Virgin Islands", "Commonwealth of the Northern Mariana Islands", "Ohio"]
    geography = geography_of(dataset := named(names))
    assert (geography.kind, geography.missing) == ("states", [])
    assert set(geography.markers) == {dataset.find(name) for name in names[1:4]}


@pytest.mark.parametrize(
    "names", [["Deutschland", *GERMAN_STATES], ["EU/EEA", "Spain", "Italy"], ["Total", "Hill", "Dale"]]
)
def test_a_total_is_neither_on_the_map_nor_missing_from_it(names):
    geography = geography_of(dataset := named(names))
    assert dataset.totals == (dataset.find(names[0]),)
    assert sorted({*geography.shaped, *geography.markers, *dataset.totals}) == list(range(len(names)))
    assert not {*geography.shaped, *geography.markers, *geography.missing} & set(dataset.totals)


def test_the_map_opens_on_the_places():
    (west, east), (south, north) = geography_of(named(["Iceland", "Cyprus", "France", "Norway", "Russia"])).box
    assert -30 < west < -22 and 34 < east < 55 and 30 < south < 35 and 70 < north < 75  # noqa: PT018
    (west, east), _ = geography_of(named(["Fiji", "Samoa", "New Zealand"])).box
    assert 160 < west < 180 < east < 195
    assert geography_of(load()).box == CONTINENTS["World"]


def test_the_users_shapes_give_positions_where_there_are_none():
    dataset = named(["Hill", "Dale", "Moor"])
    placed = with_positions(dataset, shapes_for(dataset, ["Hill", "Dale"])).places
    np.testing.assert_array_equal(placed[["lon", "lat"]], [[11.5, 47.5], [10.5, 47.5], [np.nan, np.nan]])


def test_the_divisions_are_small_and_every_embedded_file_has_its_notice():
    assert (EMBEDDED / "divisions.zip").stat().st_size < 4_000_000
    notice = (EMBEDDED / "NOTICE.md").read_text(encoding="utf-8")
    assert [file.name for file in EMBEDDED.iterdir() if file.suffix != ".md" and file.name not in notice] == []
