"""What publishers' files leave unsaid, such as their units and weeks. A new publisher is one more entry here."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...dataset.measure import PERCENT, Kind
from ..files.tables import Table
from .meanings import NEW, Meaning
from .vocabulary import UNNAMED, words

_PER_100K = 100_000


@dataclass(frozen=True)
class ValueColumn:
    """A metric, and the columns that it is read from. Each attribute but `meaning` that is text is a header."""

    header: str  # "" for all the columns of a table that has one for each date or place
    meaning: Meaning
    out_of: str = ""  # a share's denominators
    is_numerator: bool = False  # whether the share is still to be worked out, by dividing by `out_of`
    tested: str = ""  # where this is above 0, a blank count is 0
    running_total: str = ""  # of the same new counts
    rate: str = ""  # of the same counts, which together with them gives the populations
    rate_per: int = 0
    optional: bool = False  # If it cannot be read, it is left out with a note.


@dataclass(frozen=True)
class KnownLayout:
    """Whatever is left blank is worked out as for any other file, and the user's options come first.

    Attributes:
        title: The name of the data.
        publisher: Its source.
        headers: A table with all of these has this layout, if its name also fits the pattern `file_name`.
        date: The columns of the date.
        weeks: As the option.
        absent: As the option.
        columns: The metrics, the default first.
        indicators: What each value of the indicator column means, the default first.
        switches: Columns that hold strata of the cases, not of the people.
        other_units: For countries whose rates have another unit, by code: per how many, and of what.
        may_repeat: The value of the first switch whose rows may repeat the sum of the others.
    """

    title: str = ""
    publisher: str = ""
    headers: tuple[str, ...] = ()
    file_name: str = ""
    date: tuple[str, ...] = ()
    weeks: str = ""
    absent: str = ""
    columns: tuple[ValueColumn, ...] = ()
    indicators: Mapping[str, Meaning] = field(default_factory=dict)
    switches: tuple[str, ...] = ()
    other_units: Mapping[str, Mapping[str, tuple[int, str]]] = field(default_factory=dict)  # by metric
    may_repeat: str = ""


def _count(metric: str, name: str = "") -> Meaning:
    return Meaning(metric, Kind.COUNT, NEW, name=name)


def _rate(metric: str, name: str = "") -> Meaning:
    return Meaning(metric, Kind.RATE, NEW, _PER_100K, name=name)


def _share(metric: str, of: str, name: str = "", per: int = PERCENT) -> Meaning:
    return Meaning(metric, Kind.SHARE, NEW, per, of, name)


def _detections(header: str, metric: str, tested: str) -> ValueColumn:
    return ValueColumn(header, _count(metric), tested=tested)


def _positivity(header: str, metric: str, tested: str) -> ValueColumn:
    return ValueColumn(header, _share(metric, "tests"), out_of=tested, is_numerator=True, tested=tested)


_BY_CONSULTATIONS = {
    **dict.fromkeys(("CYP", "LUX", "MLT"), (100, "consultations")),
    "FIN": (_PER_100K, "consultations"),
}
_FLUSIGHT_ADMISSIONS = _count("admissions", "influenza admissions")
_FLUSIGHT_VISITS = _share("emergency visits", "emergency visits", "influenza share", per=1)
_CDC = "US Centers for Disease Control and Prevention"

KNOWN_LAYOUTS = (
    KnownLayout(
        "Respiratory viruses in Europe (ERVISS)",
        "European Centre for Disease Prevention and Control",
        ("survtype", "countryname", "yearweek", "indicator", "value"),
        weeks="iso",
        indicators={
            "ILIconsultationrate": _rate("ILI consultations"),
            "ARIconsultationrate": _rate("ARI consultations"),
            "positivity": _share("positivity", "tests"),
            "detections": _count("detections"),
            "hospitaladmissions": _count("admissions"),
            "ICUadmissions": _count("ICU admissions"),
            "hospitalinpatients": Meaning("patients in hospital", Kind.LEVEL, NEW),
            "ICUinpatients": Meaning("patients in intensive care", Kind.LEVEL, NEW),
            "deaths": _count("deaths"),
            "tests": _count("tests"),
        },
        other_units=dict.fromkeys(("ILI consultations", "ARI consultations"), _BY_CONSULTATIONS),
    ),
    KnownLayout(
        "Influenza-like illness (ILINet)",
        _CDC,
        ("REGION", "YEAR", "WEEK", "%UNWEIGHTED ILI", "ILITOTAL", "TOTAL PATIENTS"),
        weeks="cdc",
        columns=(
            ValueColumn("% WEIGHTED ILI", _share("weighted ILI", "visits", "influenza-like illness"), "TOTAL PATIENTS"),
            ValueColumn("%UNWEIGHTED ILI", _share("ILI", "visits", "influenza-like illness"), "TOTAL PATIENTS"),
            ValueColumn("ILITOTAL", _count("ILI visits")),
        ),
    ),
    KnownLayout(
        "Influenza tests in clinical laboratories (FluView)",
        _CDC,
        ("REGION", "YEAR", "WEEK", "TOTAL SPECIMENS", "TOTAL A", "TOTAL B", "PERCENT POSITIVE"),
        weeks="cdc",
        columns=(
            ValueColumn("PERCENT POSITIVE", _share("positivity", "tests", "influenza positivity"), "TOTAL SPECIMENS"),
            ValueColumn("TOTAL A", _count("influenza A detections")),
            ValueColumn("TOTAL B", _count("influenza B detections")),
            ValueColumn("TOTAL SPECIMENS", _count("tests")),
        ),
    ),
    KnownLayout(
        "Notified cases in Germany",
        "Robert Koch Institute",
        ("Meldewoche", "Region", "Region_Id", "Altersgruppe", "Fallzahl", "Inzidenz"),
        weeks="iso",
        absent="zero",
        columns=(
            ValueColumn("Fallzahl", _count("cases"), rate="Inzidenz", rate_per=_PER_100K),
            ValueColumn("Inzidenz", _rate("incidence", "cases")),
        ),
    ),
    KnownLayout(
        "Consultations for acute respiratory illness in Germany",
        "Robert Koch Institute",
        ("Kalenderwoche", "Bundesland", "Altersgruppe", "ARE_Konsultationsinzidenz"),
        weeks="iso",
        columns=(ValueColumn("ARE_Konsultationsinzidenz", _rate("ARI consultations")),),
    ),
    KnownLayout(
        "Cases seen in general practice in France",
        "Réseau Sentinelles",
        ("week", "indicator", "inc", "inc100", "geo_name"),
        weeks="iso",
        columns=(
            ValueColumn("inc100", _rate("incidence", "estimated cases")),
            ValueColumn("inc", _count("estimated cases"), rate="inc100", rate_per=_PER_100K),
        ),
    ),
    KnownLayout(
        "Hospital respiratory data (NHSN)",
        _CDC,
        ("weekendingdate", "jurisdiction", "totalconfflunewadm"),
        columns=(
            ValueColumn("totalconfflunewadm", _count("influenza admissions")),
            ValueColumn("totalconfc19newadm", _count("COVID-19 admissions")),
            ValueColumn("totalconfrsvnewadm", _count("RSV admissions")),
        ),
    ),
    KnownLayout(
        "Influenza tests worldwide (FluNet)",
        "World Health Organization",
        ("COUNTRY_AREA_TERRITORY", "ISO_YEAR", "ISO_WEEK", "SPEC_PROCESSED_NB", "INF_ALL"),
        date=("ISO_YEAR", "ISO_WEEK"),
        weeks="iso",
        absent="missing",
        columns=(
            _positivity("INF_ALL", "influenza positivity", "SPEC_PROCESSED_NB"),
            _detections("INF_ALL", "influenza detections", "SPEC_PROCESSED_NB"),
            _detections("INF_A", "influenza A detections", "SPEC_PROCESSED_NB"),
            _detections("INF_B", "influenza B detections", "SPEC_PROCESSED_NB"),
            _positivity("RSV", "RSV positivity", "RSV_PROCESSED"),
            _detections("RSV", "RSV detections", "RSV_PROCESSED"),
            ValueColumn("SPEC_PROCESSED_NB", _count("tests", "influenza tests")),
        ),
        switches=("ORIGIN_SOURCE",),
        may_repeat="NOTDEFINED",
    ),
    KnownLayout(
        "Influenza admissions (FluSight)",
        _CDC,
        ("date", "location", "location_name", "value", "weekly_rate"),
        columns=(ValueColumn("value", _FLUSIGHT_ADMISSIONS, rate="weekly_rate", rate_per=_PER_100K),),
    ),
    KnownLayout(
        "Emergency visits for influenza (FluSight)",
        _CDC,
        ("date", "location", "location_name", "value"),
        file_name="ed visits prop",
        columns=(ValueColumn("value", _FLUSIGHT_VISITS),),
    ),
    KnownLayout(
        "Influenza (FluSight)",
        _CDC,
        ("target", "target_end_date", "location_name", "observation", "weekly_rate"),
        columns=(ValueColumn("observation", Meaning(UNNAMED), rate="weekly_rate", rate_per=_PER_100K),),
        indicators={"wk inc flu hosp": _FLUSIGHT_ADMISSIONS, "wk inc flu prop ed visits": _FLUSIGHT_VISITS},
    ),
)
UNKNOWN = KnownLayout()


def known_layout(table: Table) -> KnownLayout:
    """The publisher's layout that a table has, or `UNKNOWN`."""
    present = set(map(header_key, table.columns))
    for known in KNOWN_LAYOUTS:
        if present.issuperset(map(header_key, known.headers)) and re.search(known.file_name, words(table.name)):
            return known
    return UNKNOWN


def header_key(header: str) -> str:
    """What is left of a header however it is spaced or capitalised."""
    return words(header).replace(" ", "")
