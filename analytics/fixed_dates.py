"""A setting that either fixes a method's last date or lets it follow the data's."""

import datetime as dt

from .errors import WaveAtlasError, quoted, setting

LATEST = "latest"


def fixed_date(name: str, text: str, *, paper: dt.date, data_starts: dt.date) -> dt.date | None:
    """The date that the setting `name` fixes, or None if it follows the data.

    The `paper`'s date gives way on data that starts after it, so that the paper's recipe can be tried on any data.
    """
    if text in (LATEST, ""):
        return None
    try:
        date = dt.date.fromisoformat(text)
    except ValueError as error:
        message = f"{setting(name)} must be a date such as {paper}, or {LATEST}, not {quoted(text)}."
        raise WaveAtlasError(message) from error
    if date >= data_starts:
        return date
    if date == paper:
        return None
    raise WaveAtlasError(
        f"{setting(name)} is {date}, but the data starts on {data_starts}. "
        f"Choose a later date, or use {setting(name, LATEST)}."
    )
