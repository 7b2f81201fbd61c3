"""The settings of the reader."""

import datetime as dt
from dataclasses import dataclass

from ..errors import WaveAtlasError, quoted, setting
from ..options import Options, option

UNSAID = -1  # for `incomplete`, where 0 says that every period is complete


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Options):
    """What a file does not make plain. Whatever is left blank is worked out from the file."""

    place_column: str = option("", "Place", "The column that names the place.")
    date_column: str = option("", "Date", "The column with the date, the week or the month.")
    value_column: tuple[str, ...] = option((), "Numbers", "A column of numbers to read as a metric; repeatable.")
    population_column: str = option("", "Population", "The column with the population.")
    denominator_column: str = option(
        "", "Out of", "The column with the whole that each number is a share of, such as tests or visits."
    )
    counts: str = option(
        "",
        "The numbers are",
        "What kind of number the file holds.",
        choices={
            "new": "New in each period",
            "cumulative": "Running totals",
            "rate": "Rates",
            "percent": "Percentages, 0 to 100",
            "fraction": "Fractions, 0 to 1",
            "level": "Levels, such as a viral load or beds occupied",
            "rows": "A row for each case",
        },
    )
    rate_per: int = option(
        0, "Rates are per", "For rates: per how many people. 0 reads it from the header.", bounds=(0, 10**7)
    )
    label: str = option("", "What is counted", "A name for numbers whose header gives none, such as admissions.")
    where: tuple[str, ...] = option(
        (),
        "Only rows where",
        "COLUMN=VALUE: show this stratum or, for any other column, read only these rows. A|B accepts either.",
    )
    absent: str = option(
        "",
        "A missing row means",
        "What it means when a place has no row for a date.",
        choices={"zero": "No cases", "missing": "No report"},
    )
    weeks: str = option(
        "",
        "Weeks are",
        "Which weeks the file numbers.",
        choices={"iso": "ISO: Monday to Sunday", "cdc": "CDC: Sunday to Saturday"},
    )
    period: str = option(
        "", "Add up by", "Add shorter periods up to this one.", choices={"day": "Day", "week": "Week", "month": "Month"}
    )
    since: str = option("", "Start from", "Use nothing dated before this day, written as 2024-01-31.")
    incomplete: int = option(
        UNSAID,
        "Periods still being reported",
        "How many of the newest periods are still being reported. -1 works it out from the file.",
        bounds=(UNSAID, 366),
    )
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
    encoding: str = option("", "Text encoding", "The encoding of text files, such as utf-8 or cp1250.")
    title: str = option("", "Name of the data", "A name for the dataset, shown on pages and briefings.")
    publisher: str = option("", "Published by", "Who published the data, shown as its source.")

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "value_column", tuple(filter(None, self.value_column)))
        if self.since:
            object.__setattr__(self, "since", _day(self.since))


def _day(given: object) -> str:
    """A date, a timestamp or its text, as 2024-01-31."""
    try:
        return dt.date.fromisoformat(str(given).strip()[: len("2024-01-31")]).isoformat()
    except ValueError:
        raise WaveAtlasError(f"{setting('since')} takes a date such as 2024-01-31, not {quoted(given)}.") from None
