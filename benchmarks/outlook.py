"""The outlook against the European COVID-19 Forecast Hub, and on other diseases with no retuning."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from hub import as_reported
from timing import print_table

from waveatlas.analytics import Dataset, Outlook, Record, backtest, forecast, load
from waveatlas.analytics.outlook.record import auc, brier_skill
from waveatlas.analytics.outlook.scoring import interval_score
from waveatlas.analytics.outlook.steps import SATURDAY

PERIODS = {"All": ("2020-08-29", "2024"), "To 2021": ("2020-08-29", "2022"), "From 2022": ("2022", "2024")}


def against_hub(outlook: Outlook, targets: pd.DataFrame) -> Iterator[list[str]]:
    """Where the outlook gives no number, the hub's baseline stands in, so that every target is scored."""
    for name, (first, stop) in PERIODS.items():
        rows = targets[
            (targets["metric"] == outlook.metric) & (targets["origin"] >= first) & (targets["origin"] < stop)
        ]
        origin = np.searchsorted(outlook.origins, rows["origin"].to_numpy().astype("datetime64[D]"))
        own = outlook.quantiles[
            origin, rows["code"].map(outlook.dataset.find).to_numpy(), rows["horizon"].to_numpy() - 1
        ]
        ensemble, baseline = (rows.filter(like=model).to_numpy() for model in ("ensemble", "baseline"))
        withheld, observed = np.isnan(own[:, 0]), rows["observed"].to_numpy()
        both = np.where(withheld[:, None], baseline, own), ensemble
        scores = [interval_score(each, observed).mean() / interval_score(baseline, observed).mean() for each in both]
        covered = [((each[:, 0] <= observed) & (observed <= each[:, -1])).mean() for each in both]
        yield [
            outlook.metric,
            name,
            f"{len(rows):,}",
            str(withheld.sum()),
            *(f"{value:.3f}" for value in scores + covered),
        ]


def waves(outlook: Outlook) -> Iterator[list[str]]:
    for name, (first, stop) in PERIODS.items():
        start, end = (
            int(at) for at in np.searchsorted(outlook.origins, np.array([first, stop], dtype="datetime64[D]"))
        )
        record = Record(outlook, start, end + 3)
        warnings, events = record.warnings, outlook.wave[start:end]
        everywhere = (
            np.nan_to_num(outlook.wave_probability[start:end])[np.isfinite(events)],
            events[np.isfinite(events)],
        )
        yield [
            name,
            f"{record.waves[1].mean():.1%}",
            *(f"{score(*record.waves):.3f} ({score(*everywhere):.3f})" for score in (auc, brier_skill)),
            *(f"{value:.0%}" for value in (warnings.share_caught, 1 - warnings.right)),
            f"{warnings.lead_weeks:g}",
        ]


def elsewhere(name: str, dataset: Dataset) -> list[str]:
    record = backtest(dataset)
    own, growth = record.predictors["wave"][:2]
    scores = float(record.relative_score()), record.coverage[0.95], own, growth, brier_skill(*record.waves)
    return [name, *(f"{value:.3f}" for value in scores)]


def us_states(public: Path) -> Dataset:
    cases, deaths = (
        pd.read_csv(public / "jhu_us" / f"time_series_covid19_{name}_US.csv").groupby("Province_State")
        for name in ("confirmed", "deaths")
    )
    table = cases.sum(numeric_only=True).filter(like="/")
    return load(
        pd.concat([deaths["Population"].sum(), table], axis=1).copy().reset_index(names="state"), counts="cumulative"
    )


def report_covid(public: Path) -> None:
    archive = load(public / "jhu")
    targets = pd.read_csv(public / "hub" / "targets.csv", parse_dates=["origin"])
    known_on = as_reported(archive, public)
    outlooks = (forecast(archive, metric=metric, weekday=SATURDAY, known_on=known_on) for metric in ("cases", "deaths"))
    print_table(
        "Against the Forecast Hub",
        ["Metric", "Origins", "Targets", "No number", "Score", "Ensemble’s", "95% coverage", "Ensemble’s"],
        (row for outlook in outlooks for row in against_hub(outlook, targets)),
    )
    cases = backtest(archive)
    header = ["Origins", "Waves", "AUC", "Brier skill", "Waves caught", "Warnings false", "Lead, weeks"]
    print_table("Waves of cases", header, waves(cases.outlook))
    signals = cases.since(PERIODS["All"][0]).predictors.to_numpy()
    print_table(
        "Signals, AUC", ["Signal", "Wave", "Change of group"], ([n, f"{a:.3f}", f"{b:.3f}"] for n, a, b in signals)
    )


def report_elsewhere(public: Path) -> None:
    samples, today = public / "samples", public / "surveillance"
    others = (
        ("Embedded, cases", load()),
        ("US states, cases", us_states(public)),
        ("Texas counties, cases", load(public / "jhu_us", where=("Province_State=Texas",))),
        ("WHO weekly, cases", load(samples / "WHO-COVID-19-global-data_weekly_2025.csv")),
        ("Mpox, cases", load(samples / "owid-monkeypox-data.csv")),
        ("ECDC, influenza positivity", load(today / "2026-01-09_sentinelTestsDetectionsPositivity.csv.gz")),
        ("WHO monthly, measles", load(today / "cases_month.csv")),
    )
    header = ["Data", "Score against no change", "95% coverage", "Wave AUC", "Growth’s", "Brier skill"]
    print_table("Each dataset’s own record", header, (elsewhere(*each) for each in others))


def report(public: Path) -> None:
    report_covid(public)
    report_elsewhere(public)
