"""Download a public source. This is the only code that opens an outside connection."""

import datetime as dt
import hashlib
import json
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pandas as pd
import requests
from requests.adapters import HTTPAdapter, Retry

from ...dataset.dataset import Dataset, Note
from ...errors import WaveAtlasError, quoted
from ...home import replacing
from ..files import limits
from ..loading import load
from .publishers import SOURCES, Download, fetched_file

Progress = Callable[[str, int, int | None], None]  # file name, bytes so far, bytes in all
TIMEOUT = (10, 60)  # seconds to connect, and between bytes
RETRY = Retry(total=3, backoff_factor=0.5, status_forcelist=(429, 500, 502, 503, 504))
_FIRST_YEAR = 2015


def fetch(name: str, *, address: str = "", progress: Progress = lambda *_: None) -> Dataset:
    """Download a source into `WAVEATLAS_HOME` and return it. `address` stands in for the publisher's.

    The previous copy is replaced only once every file has arrived whole and has been read.
    """
    source, target, notes = SOURCES[name], fetched_file(name), []
    target.parent.mkdir(parents=True, exist_ok=True)
    kept = _files_in(target)
    with requests.Session() as session, replacing(target) as scratch:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=RETRY))
        with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for file in source.files:
                url = (address or source.address).rstrip("/") + "/" + file.path
                try:
                    content = (_indicator if source.paged else _download)(session, url, file, progress)
                    archive.writestr(file.name, content)
                except WaveAtlasError as error:
                    if file.required or file.name in kept:
                        raise WaveAtlasError(f"{error} Nothing was changed; try again later.") from error
                    notes.append(Note("attention", file.name, f"Left out. {error}"))
        dataset = load(scratch)
    return replace(dataset, source=source.publisher, notes=(*dataset.notes, *notes))


def _files_in(copy: Path) -> list[str]:
    """A refresh may lack an optional file only if the previous copy lacked it too."""
    if not zipfile.is_zipfile(copy):
        return []
    with zipfile.ZipFile(copy) as archive:
        return archive.namelist()


def _download(session: requests.Session, url: str, file: Download, progress: Progress, tries: int = 3) -> bytes:
    """`RETRY` covers the request; a body that breaks off is started again here."""
    content, answered = bytearray(), False
    try:
        with session.get(url, stream=True, timeout=TIMEOUT) as response:
            response.raise_for_status()
            answered, length = True, response.headers.get("Content-Length", "")
            for chunk in response.iter_content(1 << 16):
                content += chunk
                limits.check_bytes(file.name, len(content))
                progress(file.name, response.raw.tell() or len(content), int(length) if length.isdecimal() else None)
    except requests.HTTPError as error:
        raise WaveAtlasError(f"{url} answered {response.status_code} {response.reason}.") from error
    except requests.RequestException as error:
        if answered and tries > 1:
            return _download(session, url, file, progress, tries - 1)
        cause = "was cut off" if answered else "got no usable answer"
        raise WaveAtlasError(f"The download from {url} {cause}.") from error
    if file.sha256 and hashlib.sha256(content).hexdigest() != file.sha256:
        raise WaveAtlasError(f"{file.name} does not match its checksum.")
    return bytes(content)


def _indicator(session: requests.Session, url: str, file: Download, progress: Progress) -> bytes:
    """Every page of a World Bank indicator, as CSV in the layout of its downloads."""
    rows, page, pages = [], 1, 1
    while page <= min(pages, 500):
        query = f"?format=json&per_page=5000&date={_FIRST_YEAR}:{dt.date.today().year}&page={page}"
        reply = _download(session, url + query, file, progress)
        try:
            about, entries = json.loads(reply)
            page, pages = page + 1, int(about["pages"])
            rows += [
                (row["country"]["value"], row["countryiso3code"], row["indicator"]["value"], row["date"], row["value"])
                for row in entries
            ]
        except (ValueError, TypeError, KeyError) as error:
            raise WaveAtlasError(f"{url} answered with {quoted(reply.decode(errors='replace'))}, not data.") from error
    keys = ["Country Name", "Country Code", "Indicator Name"]
    table = pd.DataFrame(rows, columns=[*keys, "year", "value"])
    return table.pivot_table(index=keys, columns="year", values="value").to_csv().encode()
