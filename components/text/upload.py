"""What the upload form says of a file that can be analysed. Remarks may name settings: see `errors.setting`."""

from collections.abc import Mapping, Sequence

from waveatlas.analytics import Dataset, ReadOptions
from waveatlas.analytics.dataset.measure import Kind
from waveatlas.analytics.dataset.shapes import Shapes
from waveatlas.analytics.errors import listed, setting
from waveatlas.analytics.phrases import counted, plural
from waveatlas.analytics.reading.columns.vocabulary import UNNAMED
from waveatlas.analytics.repairs.incomplete import incomplete_periods

from .data import incomplete_sentence, showing_sentence

_EXAMPLES = 3
_NAMES_SHOWN = 5


def what_was_guessed(dataset: Dataset, columns: Mapping[str, str], options: ReadOptions) -> str:
    """Which columns were taken for what without being told, with enough of the places to see a wrong guess."""

    def taken_for(role: str, most: int) -> str:
        return listed((header for header in columns if columns[header] == role), most=most)

    guesses = []
    if not options.place_column and (headers := taken_for("place", 2)):
        examples = listed(dataset.places["name"][~dataset.is_total].head(_EXAMPLES))
        guesses.append(f"the places are in {headers} ({examples}…)")
    if not options.date_column and (headers := taken_for("date", _EXAMPLES)):
        guesses.append(f"the dates are in {headers}")
    if not options.value_column and (headers := taken_for("value", _EXAMPLES)):
        guesses.append(f"the numbers are in {headers}")
    if not options.counts and "value" not in columns.values():
        guesses.append("each row is one case")
    measure = dataset.measure()
    unit = "" if measure.kind is Kind.COUNT else f"Unit: {measure.unit}."
    guessed = f"Guessed: {'; '.join(guesses)}." if guesses else ""
    return " ".join(filter(None, (guessed, unit, showing_sentence(dataset))))


def remarks(dataset: Dataset) -> list[str]:
    """What the user may want to settle before going on."""
    said = [f"{note.subject}: {note.text}" for note in dataset.notes if note.kind == "attention"]
    series = dataset.series[dataset.metric()]
    if series.incomplete is None and (periods := incomplete_periods(series, dataset.period)):
        said.append(incomplete_sentence(periods, series, dataset.period))
    if left_out := [note.subject for note in dataset.notes if note.kind == "left out"]:
        said.append(f"Left out: {listed(left_out, most=_NAMES_SHOWN)}. The report on the Data page will say why.")
    if UNNAMED in dataset.series:
        said.append(f"Fill in {setting('label')}, so that the charts can name it.")
    return said


def about_the_map(dataset: Dataset, shapes: Shapes | None, missing: Sequence[int], *, tiles: bool) -> list[str]:
    """`missing` are the rows of the places that the map lacks."""
    if tiles:
        return [
            f"These {plural(dataset.place_noun)} will be drawn as tiles. For a map, give GeoJSON, TopoJSON or a zipped "
            f"shapefile to {setting('geojson')}."
        ]
    said = []
    if shapes:
        said.append(f"Your shapes match {counted(len(shapes.by_place), dataset.place_noun)}.")
    if missing:
        said.append(f"No shape for {listed(dataset.places['name'].iloc[list(missing)])}.")
    if shapes and shapes.spare:
        said.append(f"Unmatched shapes: {listed(shapes.spare)}.")
    return said
