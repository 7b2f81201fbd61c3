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


@dataclass(frozen=True, kw_only=True)
class Source:
    """A public source of data.

    Attributes:
        title: What it holds and who publishes it, short enough for a button.
        publisher: Shown as the dataset's source. No two sources have the same.
        credit: How the publisher is to be credited, with the licence where it is known.
        link: The publisher's page about the data and its terms.
        address: Where the files are served.
        files: The files, which are kept and read together.
        fewest_places: A whole copy has more places than this.
        paged: Whether it is the World Bank's JSON interface, which gives indicators and no counts.
    """

    title: str
    publisher: str
    credit: str
    link: str
    address: str
    files: tuple[Download, ...]
    fewest_places: int = 0
    paged: bool = False


def _johns_hopkins(metric: str, sha256: str, *, required: bool = True) -> Download:
    name = f"time_series_covid19_{metric}_global.csv"
    return Download(name, f"csse_covid_19_time_series/{name}", sha256, required)


def _at(path: str) -> Download:
    return Download(path.rpartition("/")[2], path)


_LOOKUP = "UID_ISO_FIPS_LookUp_Table.csv"
SOURCES = {
    "ecdc": Source(
        title="Respiratory viruses in Europe, ECDC",
        publisher="European Centre for Disease Prevention and Control (ERVISS)",
        credit="European Respiratory Virus Surveillance Summary (ERVISS), ECDC and WHO Regional Office for Europe",
        link="https://github.com/EU-ECDC/Respiratory_viruses_weekly_data",
        address="https://raw.githubusercontent.com/EU-ECDC/Respiratory_viruses_weekly_data/main/data/",
        files=(_at("ILIARIRates.csv"), _at("sentinelTestsDetectionsPositivity.csv")),
        fewest_places=25,
    ),
    "flusight": Source(
        title="Influenza admissions in the US, CDC",
        publisher="US Centers for Disease Control and Prevention (FluSight)",
        credit="FluSight forecast hub, US Centers for Disease Control and Prevention; MIT licence",
        link="https://github.com/cdcepi/FluSight-forecast-hub",
        address="https://raw.githubusercontent.com/cdcepi/FluSight-forecast-hub/main/",
        files=(_at("target-data/target-hospital-admissions.csv"), _at("auxiliary-data/locations.csv")),
        fewest_places=50,
    ),
    "flunet": Source(
        title="Influenza worldwide, WHO FluNet",
        publisher="World Health Organization (FluNet)",
        credit="FluNet, Global Influenza Surveillance and Response System, World Health Organization",
        link="https://www.who.int/tools/flunet",
        address="https://xmart-api-public.who.int/FLUMART/",
        files=(Download("VIW_FNT.csv", "VIW_FNT?$format=csv"),),
        fewest_places=150,
    ),
    "jhu": Source(
        title="COVID-19, Johns Hopkins",
        publisher=JOHNS_HOPKINS,
        credit="JHU CSSE COVID-19 Data, © Johns Hopkins University 2020; CC BY 4.0",
        link="https://github.com/CSSEGISandData/COVID-19",
        address="https://raw.githubusercontent.com/CSSEGISandData/COVID-19/4360e50239b4eb6b22f3a1759323748f36752177/"
        "csse_covid_19_data/",
        files=(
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
        title="COVID-19, WHO weekly",
        publisher="World Health Organization",
        credit="WHO COVID-19 dashboard, World Health Organization",
        link="https://data.who.int/dashboards/covid19/data",
        address="https://srhdpeuwpubsa.blob.core.windows.net/whdh/COVID/",
        files=(_at("WHO-COVID-19-global-data.csv"),),
        fewest_places=220,
    ),
    "owid": Source(
        title="COVID-19, Our World in Data",
        publisher="Our World in Data",
        credit="COVID-19 data, Our World in Data; CC BY 4.0, and the terms of its own sources",
        link="https://ourworldindata.org/coronavirus",
        address="https://catalog.ourworldindata.org/garden/covid/latest/compact/",
        files=(_at("compact.csv"),),
        fewest_places=200,
    ),
    "worldbank": Source(
        title="Population, area and GDP",
        publisher="World Bank",
        credit="World Development Indicators, World Bank; CC BY 4.0",
        link="https://data.worldbank.org",
        address="https://api.worldbank.org/v2/country/all/indicator/",
        files=tuple(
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
    if not isinstance(files, list) or not all(isinstance(file, Path) for file in files):
        return ""
    if files == embedded_files():
        return JOHNS_HOPKINS
    return next((source.publisher for name, source in SOURCES.items() if files == [fetched_file(name)]), "")
