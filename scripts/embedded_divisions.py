"""Build `divisions.zip`, the maps of countries' first-level divisions, from Natural Earth's 1:10m edition."""

import difflib
import json
import tarfile
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pycountry
import shapely
from shapely import affinity

from waveatlas.analytics.dataset.countries import country_table
from waveatlas.analytics.dataset.divisions import ARCHIVE, INDEX, spellings

ISO_3166_2: Any = pycountry.subdivisions
NATURAL_EARTH_CODES = {"KOS": "XKX", "SDS": "SSD", "PSX": "PSE", "ALD": "ALA"}
NAME_FIELDS = ("name_alt", "gn_name", "woe_name", "gns_name", "name_local")
DETAIL = 900  # A map keeps what is larger than its width divided by this: about a pixel.
SMALLEST_ISLAND = 3  # across, in the same unit
SMALLEST_HOLE = 6  # in a group of divisions. Smaller ones are where three borders do not quite meet.
REMOTE = 0.15  # An island this share of the map's width from all larger land would shrink the rest of the map...
SMALL = 0.002  # ...so it is dropped, if it has less than this share of the country's area.
NEARLY_ALL = 0.8  # of the divisions must be known to ISO 3166-2 for its groups of them to make a map
# Places with an ISO code of their own, or with no people.
NOT_DRAWN = {"Svalbard", "Bouvet Island", "Paracel Islands", "Macquarie Island", "Kermadec Islands", "Tokelau"}
NOT_DRAWN |= {
    "Auckland Islands",
    "Campbell Islands",
    "Antipodes Islands",
    "The Snares",
    "Bounty Islands",
    "Norfolk Island",
    "Three Kings Islands",
}
# Far-off divisions that are drawn beside the mainland, as (scale, where the centre goes).
INSETS = {
    "Guadeloupe": (1.6, (-6.6, 47.0)),
    "Martinique": (2, (-4.3, 46.3)),
    "Guyane française": (0.42, (-6.6, 44.9)),
    "La Réunion": (2, (-4.3, 44.4)),
    "Mayotte": (3, (-6.6, 42.9)),
    "Santa Cruz de Tenerife": (1, (1.2, 36.1)),
    "Las Palmas": (1, (3.75, 36.4)),
    "Azores": (0.4, (-11.4, 40.2)),
    "Madeira": (0.8, (-11.0, 37.8)),
    "Galápagos": (0.8, (-83.0, -0.5)),
    "Bonaire": (1, (3.5, 53.1)),
    "Saba": (2, (3.85, 53.3)),
    "St. Eustatius": (2, (3.9, 53.05)),
}
# Divisions that are newer than the shapes, and where their dots go.
NEWER = {
    "IND": {
        "Telangana": (79.0, 17.8),
        "Ladakh": (77.6, 34.2),
        "Dadra and Nagar Haveli and Daman and Diu": (73.0, 20.3),
    },
    "CHL": {"Ñuble": (-72.0, -36.6)},
    "BGD": {"Mymensingh": (90.4, 24.8)},
    "IDN": {"Kalimantan Utara": (116.2, 2.9)},
}
# Names in use that neither Natural Earth nor ISO 3166-2 gives, or gives to more than one division.
ALSO_CALLED = {
    "ARG": {"Ciudad de Buenos Aires": "CABA|Ciudad Autónoma de Buenos Aires"},
    "BGD": {"Chittagong": "Chattogram", "Barisal": "Barishal"},
    "ETH": {"Oromiya": "Oromia", "Southern Nations, Nationalities and Peoples": "SNNP|SNNPR"},
    "IDN": {"Jakarta Raya": "DKI Jakarta|Jakarta", "Yogyakarta": "DI Yogyakarta", "Irian Jaya Barat": "Papua Barat"},
    "NZL": {"Wellington": "Greater Wellington"},
    "NGA": {"Nassarawa": "Nasarawa", "Federal Capital Territory": "FCT|Abuja"},
    "BEL": {"Vlaams Gewest": "Flanders|Vlaanderen|Flandre|Flemish Region", "wallonne, Région": "Wallonia|Wallonie"},
    "CHL": {
        "Región Metropolitana de Santiago": "Metropolitana|Santiago",
        "Libertador General Bernardo O'Higgins": "O'Higgins",
        "Aisén del General Carlos Ibáñez del Campo": "Aysén",
        "Magallanes y Antártica Chilena": "Magallanes",
    },
    "CHN": {"Inner Mongol": "Inner Mongolia", "Xizang": "Tibet"},
    "COL": {
        "Bogota": "Bogotá D.C.",
        "Valle del Cauca": "Valle",
        "San Andrés y Providencia": "San Andrés|San Andrés, Providencia y Santa Catalina",
    },
    "ESP": {
        "Andalucía": "Andalusia",
        "Catalunya": "Catalonia",
        "País Vasco": "Basque Country|Euskadi",
        "Canarias": "Canary Islands|Islas Canarias",
        "Illes Balears": "Balearic Islands|Baleares",
        "Castilla y León": "Castile and León",
        "Castilla-La Mancha": "Castile-La Mancha",
        "Navarra, Comunidad Foral de": "Navarre",
        "Valenciana, Comunidad": "Valencia|Valencian Community|C. Valenciana",
    },
    "FRA": {"Bretagne": "Brittany", "Normandie": "Normandy", "Corse": "Corsica", "Guyane française": "Guyane"},
    "GBR": {"Greater London": "London", "East": "East of England", "Yorkshire and the Humber": "Yorkshire and Humber"},
    "IND": {"Orissa": "Odisha", "Uttaranchal": "Uttarakhand", "Andaman and Nicobar": "Andaman and Nicobar Islands"},
    "ITA": {
        "Lombardia": "Lombardy",
        "Piemonte": "Piedmont",
        "Toscana": "Tuscany",
        "Sardegna": "Sardinia",
        "Valle d'Aosta": "Aosta Valley",
    },
    "MEX": {"Distrito Federal": "Ciudad de México|Mexico City|CDMX"},
    "PAK": {
        "Northern Areas": "Gilgit-Baltistan",
        "N.W.F.P.": "Khyber Pakhtunkhwa",
        "F.C.T.": "Islamabad",
        "Azad Kashmir": "Azad Jammu and Kashmir",
    },
    "RUS": {"Moskva": "Moscow", "Moskovsskaya": "Moscow Oblast", "Sakha (Yakutia)": "Sakha|Yakutia"},
    "UKR": {
        "Kiev": "Kyiv Oblast|Kyivska",
        "Kiev City": "Kyiv City|Kyiv",
        "Odessa": "Odesa",
        "Mykolayiv": "Mykolaiv|Mykolaivska",
    },
    "USA": {
        "District of Columbia": "Washington DC",
        "United States Virgin Islands": "Virgin Islands|US Virgin Islands",
        "Commonwealth of the Northern Mariana Islands": "Northern Mariana Islands",
    },
}


@dataclass(frozen=True)
class Division:
    name: str
    position: tuple[float, float]
    shape: Any = None
    official: tuple[str, ...] = ()  # names and codes that are surely its own
    others: tuple[str, ...] = ()  # Natural Earth's other names, some of which are a neighbour's or a region's
    groups: dict[str, str] = field(default_factory=dict)  # kind of group -> the group that it is in
    inset: bool = False


def write_divisions(package: tarfile.TarFile, us_states: list[Division]) -> None:
    index = [index_entry("USA", "", us_states)]
    with zipfile.ZipFile(ARCHIVE, "w") as archive:
        for country, features in natural_earth_countries(package):
            for number, divisions in enumerate(maps_of(country, features)):
                member = f"{country}-{number}.json"
                index.append(index_entry(country, member, divisions))
                write_member(archive, member, stored_shapes(divisions))
        write_member(archive, INDEX, index)


def write_member(archive: zipfile.ZipFile, member: str, content: object) -> None:
    """With no date, so that the same input gives the same file."""
    text = json.dumps(content, separators=(",", ":"), ensure_ascii=False)
    archive.writestr(zipfile.ZipInfo(member), text, zipfile.ZIP_DEFLATED, compresslevel=9)


def natural_earth_countries(package: tarfile.TarFile) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    for member in package:
        folder, _, file = member.name.rpartition("/")
        code = file.removesuffix(".json").upper()
        code = NATURAL_EARTH_CODES.get(code, code)
        if folder.endswith("js/data") and code in country_table().index and code not in ("USA", "ATA", "ATF", "UMI"):
            features = json.load(package.extractfile(member) or [])["features"]  # type: ignore[arg-type]
            named = [each for each in features if each["properties"]["name"] not in (None, *NOT_DRAWN)]
            if len(named) > 1:
                yield code, named


def maps_of(country: str, features: list[dict[str, Any]]) -> list[list[Division]]:
    """The divisions, and then each way of grouping them."""
    divisions = simplified(with_iso_names(country, read_divisions(country, features)))
    maps = [divisions]
    for kind in ("iso", "region", "nation"):
        groups = grouped(divisions, kind)
        if 1 < len(groups) < len(divisions):
            maps.append(groups)
    maps[0] = divisions + [Division(name, position) for name, position in NEWER.get(country, {}).items()]
    return maps


def read_divisions(country: str, features: list[dict[str, Any]]) -> list[Division]:
    """Features of one name are one division."""
    by_name = defaultdict(list)
    for feature in with_namesakes_renamed(features):
        by_name[feature["properties"]["name"]].append(feature)
    divisions = []
    for name, parts in by_name.items():
        about = parts[0]["properties"]
        shape = shapely.union_all([valid(shapely.geometry.shape(part["geometry"])) for part in parts])
        others = tuple(other for key in NAME_FIELDS for other in (about.get(key) or "").split("|") if other)
        groups = {"region": about["region"] or ""}
        if country == "GBR":  # Only England is reported by region.
            nation = about["geonunit"] or "England"  # It is blank for Cheshire.
            groups = {"nation": nation, "region": groups["region"] if nation == "England" else nation}
        division = Division(name, position_of(shape), shape, (), others, groups)
        divisions.append(as_inset(division) if name in INSETS else division)
    return divisions


def with_namesakes_renamed(features: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """A few bear a neighbour's name, as Puno does Callao's. GeoNames' name for them, which is also given, is right."""
    for feature in features:
        about = feature["properties"]
        rivals = [each["properties"]["gn_name"] for each in features if each["properties"]["name"] == about["name"]]
        rightful = max(rivals, key=lambda other: likeness(about["name"], other or ""))
        if about["gn_name"] in (rightful, None):
            yield feature
        else:
            yield feature | {"properties": about | dict.fromkeys(NAME_FIELDS) | {"name": about["gn_name"]}}


def likeness(name: str, other: str) -> float:
    return difflib.SequenceMatcher(None, spellings(name)[-1], spellings(other)[-1]).ratio()


def as_inset(division: Division) -> Division:
    scale, (lon, lat) = INSETS[division.name]
    centre = division.shape.envelope.centroid
    scaled = affinity.scale(division.shape, scale, scale, origin=centre)
    return replace(division, shape=affinity.translate(scaled, lon - centre.x, lat - centre.y), inset=True)


def with_iso_names(country: str, divisions: list[Division]) -> list[Division]:
    """Add the name, code and outermost group from ISO 3166-2. The lowest level is matched first."""
    known = ISO_3166_2.get(country_code=country_table()["iso2"][country]) or ()
    keys = keys_of(country, divisions)
    found: dict[int, Any] = {}
    for level in range(len(spellings(""))):
        for part in sorted(known, key=lambda part: (not part.parent_code, part.code)):
            for name in iso_names(part):
                at = keys.get(spellings(name)[level])
                if at is not None and part not in found.values():
                    found.setdefault(at, part)

    outermost = {at: outermost_of(part).code for at, part in found.items()}
    by_region = defaultdict(list)
    for at, code in outermost.items():
        by_region[divisions[at].groups["region"]].append(code)
    named = []
    for at, division in enumerate(divisions):
        # A division that ISO has renamed or merged is in the same group as the rest of its region.
        neighbours = Counter(by_region[division.groups["region"]] if division.groups["region"] else ())
        group = outermost.get(at) or next((code for code, _ in neighbours.most_common(1)), "")
        groups = division.groups | {"iso": group if len(found) >= NEARLY_ALL * len(divisions) else ""}
        official = (*iso_names(found[at]), *iso_codes(found[at])) if at in found else ()
        named.append(replace(division, official=official, groups=groups))
    return named


def iso_names(part: Any) -> list[str]:
    return [name.strip("] ") for name in part.name.split("[")]


def iso_codes(part: Any) -> list[str]:
    """A lone letter or a number could be any country's."""
    local = part.code.partition("-")[2]
    return [part.code, local] if local.isalpha() and len(local) > 1 else [part.code]


def outermost_of(part: Any) -> Any:
    return outermost_of(part.parent) if part.parent_code else part


def grouped(divisions: list[Division], kind: str) -> list[Division]:
    """No groups at all if most divisions are in none. The others stand alone."""
    members = defaultdict(list)
    for division in divisions:
        members[division.groups.get(kind, "")].append(division)
    groups = members.pop("", [])
    if len(groups) > (1 - NEARLY_ALL) * len(divisions):
        return []
    smallest_hole = (SMALLEST_HOLE * width_of(division.shape for division in divisions) / DETAIL) ** 2
    for name, parts in members.items():
        shape = without_pinholes(shapely.union_all([part.shape for part in parts]), smallest_hole)
        inset = all(part.inset for part in parts)
        position = max(parts, key=lambda part: part.shape.area).position if inset else position_of(shape)
        others = (
            [part.groups["region"] for part in parts] if len({part.groups["region"] for part in parts}) == 1 else []
        )
        others += [parts[0].name, *parts[0].others] if len(parts) == 1 else []
        iso = ISO_3166_2.get(code=name) if kind == "iso" else None
        official = (*iso_names(iso), *iso_codes(iso)) if iso else ()
        groups.append(Division(official[0] if iso else name, position, shape, official, tuple(others), inset=inset))
    return groups


def simplified(divisions: list[Division]) -> list[Division]:
    """Neighbours keep a common border, and every division keeps its largest piece."""
    shapes = [division.shape for division in divisions]
    if np.ptp(shapely.get_coordinates(shapes)[:, 0]) > 300:  # It lies across the 180th meridian.
        shapes = [valid(shapely.transform(shape, east)) for shape in shapes]
    pieces = [piece for shape in shapes for piece in shapely.get_parts(shape)]
    area = sum(piece.area for piece in pieces)
    large = [piece for piece in pieces if piece.area >= SMALL * area]
    land = shapely.GeometryCollection([*large, *map(largest, shapes)])
    width = width_of([land])

    def is_worth_drawing(piece: Any) -> bool:
        is_visible = piece.area > (SMALLEST_ISLAND * width / DETAIL) ** 2
        return bool(is_visible and piece.envelope.distance(land.envelope) < REMOTE * width)

    shapes = [only(shape, is_worth_drawing) for shape in shapes]
    tidy = shapely.coverage_clean(shapes, gap_width=width / DETAIL / 2, merge_strategy="min_area")
    shapes = shapely.coverage_simplify(tidy, 1.5 * width / DETAIL)
    return [replace(division, shape=valid(shape)) for division, shape in zip(divisions, shapes, strict=True)]


def east(points: Any) -> Any:
    return np.column_stack([np.where(points[:, 0] < 0, points[:, 0] + 360, points[:, 0]), points[:, 1]])


def only(shape: Any, keep: Callable[[Any], bool]) -> Any:
    main = largest(shape)
    return shapely.MultiPolygon(
        [piece for piece in shapely.get_parts(shape) if piece.equals_exact(main) or keep(piece)]
    )


def without_pinholes(shape: Any, smallest: float) -> Any:
    def filled(piece: Any) -> Any:
        return shapely.Polygon(
            piece.exterior, [hole for hole in piece.interiors if shapely.Polygon(hole).area > smallest]
        )

    return shapely.union_all([filled(piece) for piece in shapely.get_parts(shape)])


def valid(shape: Any) -> Any:
    return shapely.make_valid(shape, method="structure", keep_collapsed=False)


def largest(shape: Any) -> Any:
    return max(shapely.get_parts(shape), key=lambda piece: piece.area)


def width_of(shapes: Iterable[Any]) -> float:
    west, south, east_edge, north = shapely.total_bounds(list(shapes))
    return float(max(east_edge - west, north - south))


def position_of(shape: Any) -> tuple[float, float]:
    centre = largest(shape).centroid
    return round((centre.x + 180) % 360 - 180, 2), round(centre.y, 2)


def keys_of(country: str, divisions: list[Division]) -> dict[str, int]:
    """Surer names and closer spellings come first. A key that two divisions have equal claim to is not used."""
    also = ALSO_CALLED.get(country, {})
    added = [[name for name in also.get(each.name, "").split("|") if name] for each in divisions]
    sure = [[each.name, *each.official] for each in divisions]
    rest = [[*each.others, *map(with_umlauts_spelt_out, (each.name, *each.others))] for each in divisions]
    keys: dict[str, int | None] = {}
    for names, level in [(added, 0), *((names, level) for names in (sure, rest, added) for level in range(3))]:
        claims = defaultdict(set)
        for at, own in enumerate(names):
            for name in own:
                claims[spellings(name)[level]].add(at)
        for key, claimants in claims.items():
            keys.setdefault(key, claimants.pop() if len(claimants) == 1 else None)
    return {key: at for key, at in sorted(keys.items()) if len(key) > 1 and at is not None}


def with_umlauts_spelt_out(name: str) -> str:
    return name.translate(str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"}))


def index_entry(country: str, member: str, divisions: list[Division]) -> dict[str, Any]:
    return {
        "country": country,
        "member": member,
        "names": [division.name for division in divisions],
        "positions": [division.position for division in divisions],
        "insets": [at for at, division in enumerate(divisions) if division.inset],
        "keys": keys_of(country, divisions),
    }


def stored_shapes(divisions: list[Division]) -> dict[str, Any]:
    """In the form that `DivisionMap.shapes` reads. Outer rings run clockwise, as plotly needs."""
    step = float(f"{width_of(division.shape for division in divisions) / DETAIL / 4:.1g}")

    def stored(shape: Any) -> list[list[list[int]]]:
        if shape is None:
            return []
        snapped = shapely.set_precision(shape, step)
        if snapped.is_empty:  # It is smaller than a step, and the map gives it a dot.
            centre = shapely.set_precision(shape.centroid, step)
            snapped = shapely.box(centre.x, centre.y, centre.x + step, centre.y + step)
        pieces = shapely.get_parts(shapely.orient_polygons(snapped, exterior_cw=True))
        return [[steps(ring) for ring in (piece.exterior, *piece.interiors)] for piece in pieces]

    def steps(ring: Any) -> list[int]:
        points = (shapely.get_coordinates(ring) / step).round().astype(int)
        flat: list[int] = np.diff(points, axis=0, prepend=0).ravel().tolist()
        return flat

    return {"step": step, "shapes": [stored(division.shape) for division in divisions]}
