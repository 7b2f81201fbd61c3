"""Every place's briefing, behind a first page with the map and the table, for any plain web host."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np

from waveatlas.analytics import Dataset

from ...charts.geography import Geography
from ...methods.method import Query
from ...text.groups.sentences import Wording
from .document import Surroundings, briefing_page
from .gather import gather

INDEX = "index.html"
_LONGEST_NAME = 60
# The first page's own name, and those that Windows keeps for devices.
_RESERVED = {"index", "con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in range(10))}


def file_names(dataset: Dataset) -> list[str]:
    """For each place, a name that is safe in any file system and address, and that no other place has."""
    taken, names = set(_RESERVED), []
    for place in dataset.places["id"]:
        plain = unicodedata.normalize("NFKD", place).encode("ascii", "ignore").decode()
        stem = name = re.sub(r"[^A-Za-z0-9]+", "-", plain)[:_LONGEST_NAME].strip("-") or "place"
        copies = 1
        while name.lower() in taken:
            copies += 1
            name = f"{stem}-{copies}"
        taken.add(name.lower())
        names.append(f"{name}.html")
    return names


def site_pages(query: Query, words: Wording, window: int, geography: Geography) -> Iterator[tuple[str, str]]:
    """Each file's name and content. The first page comes last, so that it never links to a missing one."""
    names, whole = file_names(query.dataset), gather(query, words, window, None)
    by_date = {words.span(window)[1]: whole}  # Places differ only where curves are lined up.
    around = Surroundings(names.__getitem__, INDEX, every_row=True)
    for place in np.flatnonzero(whole.focus.among | query.dataset.is_total).tolist():
        if (date := words.span(window, place)[1]) not in by_date:
            by_date[date] = gather(query, words, window, place)
        yield names[place], briefing_page(by_date[date], place, geography, around)
    yield INDEX, briefing_page(whole, None, geography, around)
