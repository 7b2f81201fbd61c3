"""The public sources that `waveatlas data fetch` knows, and where their copies are kept."""

from dataclasses import dataclass
from pathlib import Path

from ...dataset import EMBEDDED
from ...home import home

JOHNS_HOPKINS = "Johns Hopkins University CSSE"


@dataclass(frozen=True)
class Download:
    name: str
    path: str  # after the source's address
    sha256: str = ""  # for a file that no longer changes
    required: bool = True


@dataclass(frozen=True)
class Source:
    title: str
    publisher: str
    address: str
    files: tuple[Download, ...]
    paged: bool = False  # the World Bank's JSON interface, which gives indicators and no counts


def _johns_hopkins(metric: str, sha256: str, *, required: bool = True) -> Download:
    name = f"time_series_covid19_{metric}_global.csv"
    return Download(name, f"csse_covid_19_time_series/{name}", sha256, required)


_LOOKUP = "UID_ISO_FIPS_LookUp_Table.csv"
SOURCES = {
    "jhu": Source(
        "COVID-19, Johns Hopkins",
        JOHNS_HOPKINS,
        "https://raw.githubusercontent.com/CSSEGISandData/COVID-19/4360e50239b4eb6b22f3a1759323748f36752177/"
        "csse_covid_19_data/",
        (
            _johns_hopkins("confirmed", "e6234a59eec4359d2577358b5220e1a7e3da74c162913cdb7d882db1413f98c2"),
            _johns_hopkins("deaths", "4e87757a3e059c45650a1e1856614f8e339ee3c70653c378a7ba6f7b0ee8c72e"),
            # The atlas works without these two.
            _johns_hopkins(
                "recovered", "381bb7527a52114d3f07b40c25dc8aba0b6283aa535e97cba97152ce3cbdb526", required=False
            ),
            Download(_LOOKUP, _LOOKUP, "80bbd734ae7547dac8915d0960d01f43975c817bcddebebd19c026718a1368db", False),
        ),
    ),
    "who": Source(
        "COVID-19, WHO weekly",
        "World Health Organization",
        "https://srhdpeuwpubsa.blob.core.windows.net/whdh/COVID/",
        (Download("WHO-COVID-19-global-data.csv", "WHO-COVID-19-global-data.csv"),),
    ),
    "owid": Source(
        "COVID-19, Our World in Data",
        "Our World in Data",
        "https://catalog.ourworldindata.org/garden/covid/latest/compact/",
        (Download("compact.csv", "compact.csv"),),
    ),
    "worldbank": Source(
        "Population, area and GDP",
        "World Bank",
        "https://api.worldbank.org/v2/country/all/indicator/",
        tuple(
            Download(f"{indicator}.csv", indicator)
            for indicator in ("SP.POP.TOTL", "AG.SRF.TOTL.K2", "NY.GDP.MKTP.CD", "NY.GDP.MKTP.PP.CD")
        ),
        paged=True,
    ),
}


def is_johns_hopkins(file_name: str) -> bool:
    return file_name.startswith("time_series_covid19")


def fetched_file(name: str) -> Path:
    """A source's files are kept in one zip archive, so that one rename replaces them all."""
    return home() / "sources" / f"{name}.zip"


def embedded_files() -> list[Path]:
    return sorted(EMBEDDED.glob("jhu_*"))


def default_files() -> list[Path]:
    """The Johns Hopkins archive once it has been fetched, and until then the embedded data."""
    return [fetched_file("jhu")] if fetched_file("jhu").is_file() else embedded_files()


def named_or_path(text: str) -> Path:
    """`--data who` means the fetched copy, unless there is a file of that name."""
    return fetched_file(text) if text in SOURCES and not Path(text).exists() else Path(text)


def publisher_of(files: object) -> str:
    """Who published `files`, if they are the embedded or a fetched copy."""
    known = [
        (embedded_files(), JOHNS_HOPKINS),
        *(([fetched_file(name)], item.publisher) for name, item in SOURCES.items()),
    ]
    plain = isinstance(files, list) and all(isinstance(file, Path) for file in files)
    return next((publisher for paths, publisher in known if plain and files == paths), "")
