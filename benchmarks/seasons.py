"""The thresholds, the peak and the leads on real files, and how long they take.

`python benchmarks/run.py seasons` gives the scores, and `season-speed` the timings.
"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from timing import print_table

from waveatlas.analytics import Dataset, Measure, Period, backtest_thresholds, find_latest, forecast_peaks, load
from waveatlas.analytics.dataset.calendar import Calendar
from waveatlas.analytics.dataset.series import Series
from waveatlas.analytics.seasons.lag import find_leads

QUANTILES = np.array([0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975])
DESIGN, LATER = [2015, 2016, 2017, 2018, 2019], [2022, 2023, 2024]
ORIGINS = range(4, 25)  # weeks 44 to 12, counted from week 40
OFFSET = 0.2
FILES = {
    "ILINet": "ILINet.csv",
    "ERVISS, consultations": "2026-01-09_ILIARIRates.csv.gz",
    "ERVISS, influenza positivity": "2026-01-09_sentinelTestsDetectionsPositivity.csv.gz",
    "Robert Koch Institute": "IfSG_Influenzafaelle.tsv",
}


def pinball(quantiles: np.ndarray, observed: float) -> float:
    error = observed - quantiles
    return float(2 * np.maximum(QUANTILES * error, (QUANTILES - 1) * error).mean())


def ilinet_seasons(path: Path) -> dict[tuple[Any, ...], np.ndarray]:
    """Weeks 40 to 20 of each complete season with no zero, read without the product."""
    table = pd.read_csv(path, skiprows=1, na_values="X").query("WEEK <= 20 or 40 <= WEEK <= 52")
    table["season"] = table["YEAR"] - (table["WEEK"] <= 20)
    seasons = table.sort_values(["YEAR", "WEEK"]).groupby(["REGION", "season"])["%UNWEIGHTED ILI"]
    return {key: weeks.to_numpy() for key, weeks in seasons if (weeks > 0).sum() == 33 and key[1] != 2020}


def scored_by_hand(path: Path, dataset: Dataset) -> pd.DataFrame:
    """The table of `backtest --peaks --preset mem`, scored by code that shares nothing with it."""
    table = forecast_peaks(dataset, preset="mem").replay_frame()
    firsts = table.iloc[::15]
    forecasts = dict(
        zip(zip(firsts["place"], firsts["origin"], strict=True), table["value"].to_numpy().reshape(-1, 15), strict=True)
    )
    seasons, rows = ilinet_seasons(path), []
    for (place, year), values in seasons.items():
        earlier = [seasons[place, each] for each in range(2010, year) if (place, each) in seasons][-10:]
        if year not in DESIGN + LATER or len(earlier) < 4:
            continue
        name = dataset.places["name"][dataset.row_of(place)]
        fourth = pd.Timestamp(year, 1, 4)
        week_40 = fourth + pd.Timedelta(days=(5 - fourth.day_of_week) % 7, weeks=39)
        height, week = np.log(values.max() + OFFSET), int(values.argmax())
        for origin in ORIGINS:
            ours = forecasts[name, week_40 + pd.Timedelta(weeks=origin)]
            played = np.array([np.r_[values[: origin + 1], each[origin + 1 :]] for each in earlier])
            rows.append(
                {
                    "season": year,
                    "height": pinball(np.log(ours[:7] + OFFSET), height),
                    "week": pinball(origin + ours[7:14], week),
                    "passed": (ours[14] - (week <= origin)) ** 2,
                    "own_height": pinball(np.quantile(np.log(played.max(axis=1) + OFFSET), QUANTILES), height),
                    "own_week": pinball(np.quantile(played.argmax(axis=1), QUANTILES), week),
                    "own_passed": ((played.argmax(axis=1) <= origin).mean() - (week <= origin)) ** 2,
                    "covered": ours[0] <= values.max() <= ours[6],
                }
            )
    return pd.DataFrame(rows)


def score_row(name: str, scores: pd.DataFrame) -> list[str]:
    relative = (scores[target].sum() / scores[f"own_{target}"].sum() for target in ("height", "week", "passed"))
    return [name, f"{len(scores):,}", *(f"{each:.3f}" for each in relative), f"{scores['covered'].mean():.1%}"]


def own_record_row(name: str, dataset: Dataset) -> list[str]:
    totals = forecast_peaks(dataset).totals
    return [name, f"{totals.forecasts.sum():,}", *(f"{each:.2f}" for each in totals.relative), f"{totals.coverage:.0%}"]


def threshold_row(name: str, dataset: Dataset) -> list[str]:
    record = backtest_thresholds(dataset)
    shares = (", ".join(f"{each:.0%}" for each in record.passed(table)) for table in (record.chosen, record.published))
    return [name, f"{len(record.peaks):,}", *(each.replace("nan%", "–") for each in shares)]


def planted_leads_row(noise: float) -> list[str]:
    """Bell-shaped seasons of different heights and widths, from four weeks behind the first place to six ahead."""
    random = np.random.default_rng(0)
    planted, found, possible = [], [], 0
    for _ in range(200):
        leads = np.r_[0, random.integers(-4, 7, 39)]
        weeks = np.arange(-40, 1) + random.integers(-5, 6) + leads[:, None]
        widths = random.uniform(3, 5) * random.uniform(0.9, 1.1, (40, 1))
        curves = 0.15 + random.lognormal(0, 0.3, (40, 1)) * np.exp(-0.5 * (weeks / widths) ** 2)
        shown = find_leads(curves * random.lognormal(0, noise, curves.shape), 0)
        planted += leads[shown.rows].tolist()
        found += shown.periods.tolist()
        possible += (leads >= 2).sum()
    right = np.abs(np.subtract(planted, found)) <= 1
    shares = ((np.array(planted) >= 2).sum() / possible, right.mean(), (np.array(planted) <= 0).mean())
    return [f"{noise:.0%}", *(f"{share:.1%}" for share in shares)]


def report(public: Path) -> None:
    folder = public / "surveillance"
    datasets = {name: load(folder / file) for name, file in FILES.items()}
    header = ["Forecasts", "Height", "Week", "Passed", "In the 95% range"]
    scores = scored_by_hand(folder / "ILINet.csv", datasets["ILINet"])
    parts = {"All": DESIGN + LATER, "2015 to 2019": DESIGN, "2022 to 2024": LATER} | {str(y): [y] for y in LATER}
    rows = (score_row(name, scores[scores["season"].isin(years)]) for name, years in parts.items())
    print_table("The peak on ILINet, weeks 40 to 20", ["Seasons from", *header], rows)
    print_table(
        "The peak with the standard settings", ["File", *header], map(own_record_row, datasets, datasets.values())
    )

    datasets["ILINet, to 2019/20"] = datasets["ILINet"].as_of("2020-06-30")
    datasets["Measles, monthly"] = load(folder / "cases_month.csv", value_column="measles_total")
    rows = (threshold_row(name, dataset) for name, dataset in datasets.items())
    print_table("Seasons that reached medium, high and very high", ["File", "Seasons", "Standard", "Published"], rows)
    header = ["Noise", "Leads shown", "Within a week", "Not ahead at all"]
    print_table("Planted leads", header, map(planted_leads_row, (0.03, 0.08, 0.15)))


def many_places(count: int = 3_000, years: int = 6) -> Dataset:
    random = np.random.default_rng(0)
    weeks = np.arange(52 * years + 26)
    shift = random.normal(0, 2, (count, years + 1)) + random.normal(0, 3, years + 1)
    height = random.lognormal(5, 1, (count, 1)) * random.lognormal(0, 0.4, (count, years + 1))
    season = np.exp(-0.5 * ((weeks % 52 - 26 - shift[:, weeks // 52]) / 4) ** 2)
    counts = random.poisson(height[:, weeks // 52] * (season + 0.02)).astype(float)
    names = [f"Place {number}" for number in range(count)]
    unknown = dict.fromkeys(("population", "lat", "lon"), np.nan)
    places = pd.DataFrame({"id": names, "code": "", "name": names, "continent": "", "key": names} | unknown)
    calendar = Calendar.starting(Period.WEEK, "2019-08-04", len(weeks))
    return Dataset(places, calendar, {"cases": Series.plain(Measure("cases"), counts)})


def seconds(work: Callable[[], object]) -> str:
    start, processor = time.perf_counter(), time.process_time()
    work()
    return f"{time.perf_counter() - start:.2f} ({time.process_time() - processor:.2f})"


def report_speed(public: Path) -> None:
    datasets = {"ILINet": load(public / "surveillance" / "ILINet.csv"), "3,000 places, six years": many_places()}
    steps: dict[str, Callable[[Dataset], object]] = {
        "Thresholds, replayed season by season, by both recipes": backtest_thresholds,
        "This week, with intensities": lambda dataset: find_latest(dataset).to_frame(groups=False),
        "The peak’s whole replay": forecast_peaks,
    }
    rows = ([name, *(seconds(partial(step, each)) for each in datasets.values())] for name, step in steps.items())
    print_table("Seasons, in seconds (and processor seconds)", ["Work", *datasets], rows)
