"""The headline figures of the README and the track record, measured again on the public data."""

import importlib
import re
from pathlib import Path

import pandas as pd
import pytest

from waveatlas.analytics import Record, forecast
from waveatlas.analytics.outlook.record import auc
from waveatlas.analytics.outlook.steps import SATURDAY

ROOT = Path(__file__).parents[2]
RECORD = (ROOT / "docs" / "track-record.md").read_text(encoding="utf-8")
ROUNDING = 0.01  # Another processor takes the networks down a slightly different path.


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module


def figures(text):
    return [float(each) for each in re.findall(r"(?<![\d.])0\.\d{2,3}\b", text)]


def stated(section, row):
    """The figures in a row of the first table under a heading."""
    return figures(re.search(rf"^## {section}.*?^\| {re.escape(row)} \|([^\n]*)", RECORD, re.M | re.S)[1])


def test_the_readme_quotes_the_track_record():
    points = re.split(r"\n(?=- |\n)", (ROOT / "README.md").read_text(encoding="utf-8"))
    quoted = [each for point in points if re.search("Forecast Hub|FluSight|AUC", point) for each in figures(point)]
    headlines = [
        *stated("Influenza", "All"),
        *(each for metric in ("cases", "deaths") for each in stated("COVID-19", f"{metric} | All")),
        *stated("Waves", "All"),
    ]
    assert len(quoted) >= 3
    assert [each for each in quoted if each not in headlines + [round(exact, 2) for exact in headlines]] == []


@pytest.mark.parametrize("metric", ["cases", "deaths"])
def test_the_score_on_the_european_hub(metric, public, archive, benchmark):
    known_on = benchmark("hub").as_reported(archive, public)
    outlook = forecast(archive, metric=metric, weekday=SATURDAY, known_on=known_on)
    targets = pd.read_csv(public / "hub" / "targets.csv", parse_dates=["origin"])
    measured = figures(" ".join(next(benchmark("outlook").against_hub(outlook, targets))))
    assert measured == pytest.approx(stated("COVID-19", f"{metric} | All"), abs=ROUNDING)
    if metric == "cases":  # Only 32 countries differ from the final archive, which spares a third replay.
        waves = Record(outlook).since("2020-08-29").waves
        assert auc(*waves) == pytest.approx(stated("Waves", "All")[0], abs=ROUNDING)


def test_the_score_on_flusight(public, benchmark):
    flusight = benchmark("flusight")
    table = flusight.scored(forecast(flusight.admissions(public, with_ilinet=True)), public)
    assert flusight.relative(table, "own") == pytest.approx(stated("Influenza", "All")[:2], abs=2 * ROUNDING)
    assert 0.93 <= table["own_cover95"].mean() <= 0.97
