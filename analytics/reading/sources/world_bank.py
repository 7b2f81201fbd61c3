"""The World Bank's JSON interface."""

import datetime as dt
import json

import pandas as pd
import requests

from ...errors import WaveAtlasError, quoted
from .download import Progress, Reply, download
from .publishers import Download

_FIRST_YEAR = 2015  # Peers use no older figure.
_ROWS_PER_PAGE = 5000
_MOST_PAGES = 500  # in case the server ignores that, and sends its usual 50 rows
_KEYS = ["Country Name", "Country Code", "Indicator Name"]


def download_indicator(session: requests.Session, url: str, file: Download, progress: Progress) -> Reply:
    """Every page of an indicator, as CSV in the layout of the Bank's downloads. A page that is cut off is not JSON."""
    query = f"?format=json&per_page={_ROWS_PER_PAGE}&date={_FIRST_YEAR}:{dt.date.today().year}"
    rows = []
    for page in range(1, _MOST_PAGES + 1):
        reply = download(session, f"{url}{query}&page={page}", file, progress, is_csv=False).content
        try:
            about, entries = json.loads(reply)
            rows += [
                (row["country"]["value"], row["countryiso3code"], row["indicator"]["value"], row["date"], row["value"])
                for row in entries
            ]
            if page >= int(about["pages"]):
                break
        except (ValueError, TypeError, KeyError) as error:
            raise WaveAtlasError(f"{url} answered with {quoted(reply.decode(errors='replace'))}, not data.") from error
    table = pd.DataFrame(rows, columns=[*_KEYS, "year", "value"])
    return Reply(table.pivot_table(index=_KEYS, columns="year", values="value").to_csv().encode(), is_surely_whole=True)
