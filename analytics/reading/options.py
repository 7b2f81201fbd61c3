"""The settings of the reader."""

from dataclasses import dataclass

from ..options import Options, option


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Options):
    """What a file does not make plain. Whatever is left blank is worked out from the file."""

    place_column: str = option("", "Place", "The column that names the place.")
    date_column: str = option("", "Date", "The column with the date or the week.")
    value_column: str = option("", "Series", "The column with the counts.")
    population_column: str = option("", "Population", "The column with the population.")
    counts: str = option(
        "",
        "The numbers are",
        "Whether the numbers are new counts, running totals or rates.",
        choices={"new": "New in each period", "cumulative": "Running totals", "rate": "Rates"},
    )
    rate_per: int = option(
        0, "Rates are per", "For rates: per how many people. 0 reads it from the header.", bounds=(0, 10**7)
    )
    label: str = option("", "What is counted", "A name for counts whose header gives none, such as admissions.")
    where: tuple[str, ...] = option((), "Only rows where", "COLUMN=VALUE: read only the rows that match.")
    date_order: str = option(
        "", "Dates are", "How to read 01/02/2024.", choices={"dmy": "Day first", "mdy": "Month first"}
    )
    decimal: str = option(
        "",
        "Decimal mark",
        "How to read 1.234 and 1,234.",
        choices={"point": "Point: 1,234.5", "comma": "Comma: 1.234,5"},
    )
    place_kind: str = option(
        "",
        "Places are",
        "Whether a name such as Georgia or a code such as CA is a country.",
        choices={"countries": "Countries", "regions": "Regions, states or others"},
    )
