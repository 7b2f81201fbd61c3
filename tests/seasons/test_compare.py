"""Curves side by side."""

from dataclasses import replace

import numpy as np
import pytest
from seasons.seasonal import CASES, dataset_of, winters

from waveatlas.analytics import Measure, WaveAtlasError, compare_places, compare_strata, find_seasons
from waveatlas.analytics.dataset.dataset import Stratum
from waveatlas.analytics.dataset.measure import Kind
from waveatlas.analytics.dataset.series import Series
from waveatlas.components.charts.compare.public import side_by_side, small_multiples


def test_counts_are_per_million_only_if_every_population_is_known():
    data = dataset_of([[10, 20], [10, 20], [10, 20]], population=[2e6, 1e6, np.nan])
    known, unknown = (compare_places(data, lines=lines) for lines in (["P00", "P01"], ["P00", "P02"]))
    assert (known.unit, known.levels[:, -1].tolist()) == ("cases per million a week", [10, 20])
    assert (unknown.unit, unknown.levels[:, -1].tolist()) == ("cases a week", [20, 20])


def test_a_place_in_another_unit_is_named_and_not_drawn():
    rate = Measure("visits", Kind.RATE, 100_000)
    data = dataset_of([[1, 2], [3, 4]], rate, other_measures={1: replace(rate, per=100, of="consultations")})
    chart = side_by_side(compare_places(data, lines=["P00", "P01"]))
    assert [trace.name for trace in chart.data] == ["P00"]
    assert "In another unit, so not drawn: P01." in chart.layout.title.subtitle.text


def test_curves_line_up_on_their_seasons_onsets():
    data = dataset_of(winters(2, shifts=[0, -4], noise=0))
    curves = compare_places(data, lines=["P00", "P01"], line_up="onset", axis="log")
    assert curves.to_frame().query("from_onset == 0")["date"].tolist() == list(find_seasons(data).onset)
    chart = side_by_side(curves)
    assert chart.layout.yaxis.type == "log"
    assert abs(chart.data[1].x[-1] - chart.data[0].x[-1] - 4) <= 1


def test_without_seasons_they_line_up_where_they_took_off():
    curves = compare_places(dataset_of([[1, 5, 20, 100, 90], [1, 1, 1, 30, 100], [0] * 5]), lines=["P00", "P01", "P02"])
    assert curves.onsets.tolist() == [2, 3, -1]


def test_more_than_eight_places_are_refused():
    data = dataset_of(np.ones((9, 3)))
    with pytest.raises(WaveAtlasError, match="Up to 8 places"):
        compare_places(data, lines=data.places["id"].tolist())


def test_a_place_is_split_by_a_switch():
    data = dataset_of([[5, 6], [7, 8]])
    ages = {"all": [[5, 6], [7, 8]], "0-4": [[1, 2], [3, 4]], "65+": [[np.nan, np.nan], [1, 1]]}
    strata = tuple(
        Stratum({"age": age}, {"cases": Series.plain(CASES, np.array(values, dtype=float))}, data.population)
        for age, values in ages.items()
    )
    data = replace(data, strata=strata, showing={"age": "all"})
    found = compare_strata(data, "P00")
    assert (found.names, found.values.tolist()) == (["all", "0-4"], [[5, 6], [1, 2]])
    assert len(small_multiples(compare_strata(data, "P01")).data) == 3
    with pytest.raises(WaveAtlasError, match="cannot be split by “sex”"):
        compare_strata(data, "P00", split="sex")
