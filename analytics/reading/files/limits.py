"""How large a dataset may be."""

from ...errors import WaveAtlasError

MAX_BYTES = 500_000_000  # per file, unpacked
MAX_PLACES = 25_000
MAX_DAYS = 30 * 366
MAX_VALUES = 100_000_000  # places × periods


def check_bytes(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise WaveAtlasError(
            f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB, unpacked. "
            "Keep only the columns, places or years that you need."
        )


def check_size(places: int, periods: int) -> None:
    if places > MAX_PLACES:
        raise WaveAtlasError(
            f"The data has {places:,} places; the limit is {MAX_PLACES:,}. Pick some with --where COLUMN=VALUE."
        )
    if places * periods > MAX_VALUES:
        raise WaveAtlasError(
            f"The data has {places:,} places × {periods:,} dates; the limit is {MAX_VALUES:,} values. "
            "Keep only the places or years that you need."
        )
