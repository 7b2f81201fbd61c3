"""Which places are compared."""

import numpy as np

from ..arrays import Booleans, Integers
from ..dataset.countries import country_code
from ..dataset.dataset import Dataset
from ..errors import WaveAtlasError, listed, quoted, setting
from ..phrases import Labelled
from .options import FIRST_RECORDS, Settings


class Status(Labelled):
    """Whether a place has a group in a window and, if not, why."""

    OK = 0
    NOT_REPORTING = 1
    SERIES_ENDED = 2
    NO_DATA = 3
    NO_POPULATION = 4
    STARTED_LATER = 5
    NO_FIRST_RECORD = 6
    NOT_SELECTED = 7
    TOTAL = 8
    OTHER_UNIT = 9
    SMALL_SAMPLE = 10
    INCOMPLETE = 11


def selected_places(dataset: Dataset, settings: Settings) -> Booleans:
    """(places,): those that the settings' places and continent leave in."""
    selected = np.full(len(dataset.places), not settings.places)
    rows = {text: dataset.find(text) for text in settings.places}
    # A real country that the data lacks is no mistake: presets name countries.
    if unknown := [text for text, row in rows.items() if row is None and not country_code(text)]:
        raise WaveAtlasError(
            f"The data has no place called {listed(unknown)}. Use a name from the data or an ISO code."
        )
    selected[[row for row in rows.values() if row is not None]] = True
    if settings.continent:
        selected &= (dataset.places["continent"] == settings.continent).to_numpy()
    if not selected.any():
        raise WaveAtlasError(
            "None of the chosen places is in the data. "
            f"Change {setting('continent')}, {setting('places')} or {setting('preset')}."
        )
    return selected


def first_records(dataset: Dataset, settings: Settings, metric: str) -> tuple[Integers, int]:
    """Each place's first period with a positive value (the number of periods if none), and the reference's row."""
    marker = dataset.metric(FIRST_RECORDS.get(settings.align, metric))
    positive = dataset.series[marker].values > 0
    first = np.where(positive.any(axis=1), positive.argmax(axis=1), positive.shape[1])
    if not settings.reference:
        example = setting("reference", dataset.places["id"].iat[int(first.argmin())])
        raise WaveAtlasError(f"Lining up on a first record needs a reference place. Choose one, such as {example}.")
    reference = dataset.find(settings.reference)
    if reference is None or not positive[reference].any():
        raise WaveAtlasError(
            f"The data has no {dataset.measure(marker).name} for the reference {quoted(settings.reference)}. "
            f"Choose another {setting('reference')}."
        )
    return first, reference
