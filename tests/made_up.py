"""Small datasets for tests."""

from dataclasses import replace

import numpy as np
import pandas as pd

from waveatlas.analytics import analyze, load
from waveatlas.analytics.dataset.dataset import Stratum
from waveatlas.analytics.repairs.tables import counts_table


def tidy(series, *, column="new_cases", population=1_000_000, start="2021-01-01", period=1):
    """A long table from {place: counts}."""
    parts = [
        pd.DataFrame(
            {"place": place, "date": pd.date_range(start, periods=len(counts), freq=f"{period}D"), column: counts}
        )
        for place, counts in series.items()
    ]
    table = pd.concat(parts, ignore_index=True)
    return table if population is None else table.assign(population=population)


def among_others(counts, *, cumulative=False, period=1):
    """One place, "X", among steady ones at about 1, 100 and 5,000 a period."""
    others = {f"{level}-{n}": np.full(len(counts), level * (1 + n / 10)) for level in (1, 100, 5000) for n in range(4)}
    if cumulative:
        others = {name: np.cumsum(values) for name, values in others.items()}
    return load(tidy({"X": counts, **others}, column="total_cases" if cumulative else "new_cases", period=period))


def windows_of(dataset, place="X"):
    return analyze(dataset).to_frame().query("place == @place").reset_index(drop=True)


def shown(dataset, place="X"):
    return counts_table(dataset).query("place == @place").reset_index(drop=True)


def totals(dataset, metric=""):
    values = dataset.series[dataset.metric(metric)].values
    return dict(zip(dataset.places["id"], np.nansum(values, axis=1).tolist(), strict=True))


def left_out(dataset):
    return {note.subject: note.text for note in dataset.notes if note.kind == "left out"}


def assert_same(first, second):
    pd.testing.assert_frame_equal(counts_table(first), counts_table(second))
    np.testing.assert_array_equal(first.places["population"], second.places["population"])
    assert first.period == second.period


def squares(names, *, clockwise=True):
    """GeoJSON with a square for each name."""
    rings = [[[x, 47], [x, 48], [x + 1, 48], [x + 1, 47], [x, 47]] for x in range(10, 10 + len(names))]
    features = [
        {
            "type": "Feature",
            "id": f"{at + 1:02}",
            "properties": {"kind": "state", "NAME_1": name},
            "geometry": {"type": "Polygon", "coordinates": [ring if clockwise else ring[::-1]]},
        }
        for at, (name, ring) in enumerate(zip(names, rings, strict=True))
    ]
    return {"type": "FeatureCollection", "features": features}


def epidemics(places, days, *, seed=0):
    """Noisy waves of different heights and lengths, as {place: daily counts}."""
    rng = np.random.default_rng(seed)
    phase = np.arange(days) / rng.uniform(15, 30, (places, 1)) + rng.uniform(0, 7, (places, 1))
    counts = rng.poisson(np.exp(rng.uniform(3, 6, (places, 1)) + 1.5 * np.sin(phase))).astype(float)
    return {f"P{number:02}": row for number, row in enumerate(counts)}


def stratified():
    """Weekly cases for all ages, and for a tenth of the people under five."""
    total, young = (load(tidy(epidemics(8, 30, seed=seed), period=7)) for seed in (0, 1))
    strata = (
        Stratum({"age": "total"}, total.series, total.population),
        Stratum({"age": "0-4"}, young.series, total.population / 10),
    )
    return replace(total, strata=strata, showing=strata[0].choice)
