"""One place's pathogens, age bands or metrics, beside each other."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arguments import options_for
from ..arrays import Days, Floats
from ..dataset.calendar import Period
from ..dataset.dataset import Dataset
from ..dataset.measure import Measure
from ..errors import WaveAtlasError, listed, quoted
from ..phrases import joined
from ..printing import Printed
from ..repairs.reports import reports_of
from ..seasons.columns import place_columns
from .options import METRICS, CompareOptions
from .places import shown_span


@dataclass(frozen=True, eq=False, repr=False)
class Strata(Printed):
    """A series for each value of a switch, or for each metric, that the place has reported."""

    dataset: Dataset
    options: CompareOptions  # with the split spelled out
    row: int
    period: Period
    dates: Days
    names: list[str]
    measures: list[Measure]
    values: Floats  # (series, periods) as reported, without shares of too few tests

    def to_frame(self) -> pd.DataFrame:
        series, at = np.indices(self.values.shape).reshape(2, -1)
        return pd.DataFrame(
            place_columns(self.dataset, np.full(len(at), self.row))
            | {
                "split": self.options.split,
                "series": np.array(self.names, dtype=object)[series],
                "date": self.dates[at],
                "value": self.values.ravel(),
                "unit": np.array([measure.unit for measure in self.measures], dtype=object)[series],
            }
        )

    def _lines(self) -> list[str]:
        return [f"{self.dataset.places['name'].array[self.row]} by {self.options.split}", joined(self.names)]


def splits(dataset: Dataset) -> list[str]:
    """What a place's data can be split by."""
    switches = [name for name, choices in dataset.switches.items() if len(choices) > 1]
    return [*switches, METRICS] if len(dataset.series) > 1 or not switches else switches


def compare_strata(dataset: Dataset, place: str, options: CompareOptions | None = None, **keywords: Any) -> Strata:
    """One place's curve for each pathogen, age band or metric, by week or month.

    Args:
        dataset: From `load`. Its other switches keep the values that it is showing.
        place: A name or a code.
        options: The settings. By default the standard ones, which split by the first switch.
        **keywords: Changes to them, such as `split="age"`.
    """
    options = options_for(dataset, options, CompareOptions, keywords)
    row, metric = dataset.row_of(place), dataset.metric(options.metric)
    known = {name.casefold(): name for name in splits(dataset)}
    split = known.get(options.split.casefold()) if options.split else splits(dataset)[0]
    if split is None:
        raise WaveAtlasError(f"The data cannot be split by {quoted(options.split)}. Use {listed(known.values())}.")

    sources = _sources(dataset, metric, split)
    shown = reports_of(dataset, metric)
    span = shown_span(shown.period, options)
    curves = {}
    for name, source in sources.items():
        reports = reports_of(*source)
        curve = np.where(reports.few_tests[row], np.nan, reports.values[row])[span]
        if np.isfinite(curve).any():
            curves[name] = curve
    return Strata(
        dataset=dataset,
        options=options.changed(metric=metric, split=split),
        row=row,
        period=shown.period,
        dates=shown.dates[span],
        names=list(curves),
        measures=[each.series[its_metric].measure_of(row) for each, its_metric in map(sources.__getitem__, curves)],
        values=np.reshape(list(curves.values()), (len(curves), len(shown.dates[span]))),
    )


def _sources(dataset: Dataset, metric: str, split: str) -> dict[str, tuple[Dataset, str]]:
    """By its name, where each series is. A stratum that lacks the metric gives its first."""
    if split not in dataset.switches:
        return {series.measure.name: (dataset, name) for name, series in dataset.series.items()}
    strata = {choice: dataset.where({split: choice}) for choice in dataset.switches[split]}
    return {choice: (each, metric if metric in each.series else each.metric()) for choice, each in strata.items()}
