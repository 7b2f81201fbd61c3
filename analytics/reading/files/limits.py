"""How large a dataset may be. Each limit is checked before the memory that it guards is taken."""

from ...errors import WaveAtlasError, setting

MAX_BYTES = 500_000_000  # per file, unpacked
MAX_SHEET_CELLS = 15_000_000  # per workbook, blank or not: about what `MAX_BYTES` of full sheets hold
MAX_PLACES = 25_000
MAX_YEARS = 150  # The longest records of notifiable diseases start in the 1880s.
MAX_DAYS = MAX_YEARS * 366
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
            f"The data has {places:,} places; the limit is {MAX_PLACES:,}. Pick some with {setting('where')}."
        )
    if places * periods > MAX_VALUES:
        raise WaveAtlasError(
            f"The data has {places:,} places × {periods:,} dates; the limit is {MAX_VALUES:,} values. "
            "Keep only the places or years that you need."
        )
