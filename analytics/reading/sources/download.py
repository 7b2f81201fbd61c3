"""Download one file. This is the only code that opens an outside connection."""

import hashlib
from collections.abc import Callable
from typing import NamedTuple

import requests
from requests.adapters import HTTPAdapter, Retry

from ...errors import WaveAtlasError
from ..files import limits
from .publishers import Download

Progress = Callable[[str, int, int | None], None]  # file name, bytes so far, bytes in all
TIMEOUT = (10, 60)  # seconds to connect, and between bytes
RETRY = Retry(total=3, backoff_factor=0.5, status_forcelist=(429, 500, 502, 503, 504))
_TRIES = 3  # for a body that breaks off; `RETRY` covers only the request
_CHUNK = 1 << 16


class Reply(NamedTuple):
    content: bytes
    is_surely_whole: bool  # by its announced length or its checksum


class _CutOffError(Exception):
    """The server answered, but the body broke off."""


def new_session() -> requests.Session:
    session = requests.Session()
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=RETRY))
    return session


def download(session: requests.Session, url: str, file: Download, progress: Progress, *, is_csv: bool = True) -> Reply:
    for _ in range(_TRIES):
        try:
            content, has_length = _receive(session, url, file.name, progress)
        except _CutOffError:
            continue
        stops_in_a_row = is_csv and not content.endswith(b"\n")  # Every publisher ends its last row too.
        if stops_in_a_row and not (has_length or file.sha256):
            continue
        if file.sha256 and hashlib.sha256(content).hexdigest() != file.sha256:
            raise WaveAtlasError(f"{file.name} does not match its checksum.")
        return Reply(content, has_length or bool(file.sha256))
    raise WaveAtlasError(f"The download from {url} was cut off.")


def _receive(session: requests.Session, url: str, name: str, progress: Progress) -> tuple[bytes, bool]:
    """The body, and whether its length was announced, which `requests` then checks."""
    try:
        response = session.get(url, stream=True, timeout=TIMEOUT)
    except requests.RequestException as error:
        raise WaveAtlasError(f"The download from {url} got no usable answer.") from error
    with response:
        if not response.ok:
            raise WaveAtlasError(f"{url} answered {response.status_code} {response.reason}.")
        announced = response.headers.get("Content-Length", "")
        length = int(announced) if announced.isdecimal() else None
        content = bytearray()
        try:
            for chunk in response.iter_content(_CHUNK):
                content += chunk
                limits.check_bytes(name, len(content))
                progress(name, response.raw.tell() or len(content), length)
        except requests.RequestException as error:
            raise _CutOffError from error
    return bytes(content), length is not None
