"""How much disk all uploads together may take, analysed or not."""

import os
from contextlib import suppress

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.errors import quoted
from waveatlas.analytics.home import home

VARIABLE = "WAVEATLAS_UPLOAD_QUOTA_MB"
_USUAL_MEGABYTES = 5_000  # ten files of the largest size, or thousands of ordinary datasets
_MEGABYTE = 10**6


def megabytes() -> int:
    given = os.environ.get(VARIABLE, "").strip() or str(_USUAL_MEGABYTES)
    if not given.isdecimal():
        raise WaveAtlasError(f"{VARIABLE} must be a whole number of megabytes, not {quoted(given)}.")
    return int(given)


def room() -> int:
    """The bytes that are left: negative if the quota has been passed."""
    used = 0
    for path in (*home().glob("drafts/*/*"), *home().glob("datasets/*")):
        with suppress(FileNotFoundError):
            used += path.stat().st_size
    return megabytes() * _MEGABYTE - used


def check(size: int, room: int) -> None:
    if size > room:
        raise WaveAtlasError(
            f"There is no room for this: uploads to this server may take {megabytes():,} MB in all. "
            f"Delete an upload that you no longer need, or ask the host to raise {VARIABLE}."
        )
