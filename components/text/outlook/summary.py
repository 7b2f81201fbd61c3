"""The outlook and its record, for a person at a terminal."""

from collections.abc import Iterator

import numpy as np

from waveatlas.analytics import Outlook, Record
from waveatlas.analytics.errors import listed
from waveatlas.analytics.outlook.record import brier_skill, verdict
from waveatlas.analytics.outlook.scoring import MEDIAN

from ..formats import chance, day, number, roughly, sentence
from ..summary import MORE, Block, Summary
from .prospects import wave_caveat

_FLAGS = {
    "unconfirmed": "The latest reports jump. That may be a backlog or a surge, and is left out for now",
    "overdue": "Most of last week’s reports are overdue, so its figures rest on an estimate and no warning is given",
    "estimated": "The latest reports are not in, so last week is an estimate",
    "backlog": "A recent spike looks like a backlog. It is left out of the forecast, but raises the bar for a wave",
}


def notices(outlook: Outlook) -> Iterator[str]:
    summary = outlook.summary()
    for status, rows in summary[summary["status"] != "ok"].groupby("status"):
        yield (f"No outlook ({status}): {listed(rows['place'])}.")
    for flag, rows in summary[summary["flag"] != ""].groupby("flag"):
        yield (f"{_FLAGS[str(flag)]}: {listed(rows['place'])}.")
    if outlook.is_rate.any():
        yield (f"Where the data has no population, the figures are {outlook.nouns[outlook.is_rate][0]}.")
    if outlook.given[-1].any() and not outlook.modelled[-1]:
        yield (
            "On this data the model has not yet beaten the no-change baseline, so these are the baseline’s forecasts."
        )
    if caveat := wave_caveat(outlook, -1):
        yield (caveat)


def summary(outlook: Outlook) -> Summary:
    summary = outlook.summary()
    top = summary[summary["status"] == "ok"].sort_values(["wave_probability", "last_week"], ascending=False).head(15)
    rows = []
    for place, row in zip(top.index, top.to_dict("records"), strict=True):
        low, middle, high = map(roughly, outlook.quantiles[-1, place, -1, [0, MEDIAN, -1]])
        alike = f"{row['analogue']}, {row['analogue_date']:%b %Y}" if row["analogue"] else ""
        level = f"{'about ' * bool(row['flag'])}{number(row['last_week']).removesuffix('.0')}, {row['trend']}"
        rows.append((row["place"], chance(row["wave_probability"]), level, f"{middle} ({low} to {high})", alike))
    yield Block(
        f"Most at risk of a wave of {outlook.metric} within four weeks of {day(outlook.origins[-1])}",
        ["Place", "Chance", "Last week", "Week 4 (95% range)", "Looks like"],
        rows,
    )
    yield (f"{MORE} For how far to trust it: waveatlas backtest")


def record_summary(record: Record) -> Summary:
    warnings, horizons = record.warnings, ", ".join(map(number, record.relative_score("horizon")))
    yield Block(
        f"{record.forecasts:,} forecasts of {record.outlook.metric}, each from the data up to its own date",
        ["Measure", "Result"],
        [
            ("Interval score against no change (under 1 is better)", number(float(record.relative_score()))),
            ("The same, 1 to 4 weeks ahead", horizons),
            *((f"Outcomes inside the {level:.0%} range", chance(held)) for level, held in record.coverage.items()),
            ("Brier skill of the wave chances", number(brier_skill(*record.waves))),
            (f"Waves warned of in time, of {warnings.waves:,}", chance(warnings.share_caught)),
            (f"False alarms, of {warnings.given:,} warnings", chance(1 - warnings.right)),
            ("Median notice, weeks", number(warnings.lead_weeks)),
        ],
    )
    yield Block(
        "Which signals have skill (AUC; 0.5 is chance)",
        ["Signal", "A wave", "A change of group"],
        (
            (sentence(name), *(verdict(area) if np.isnan(area) else f"{area:.2f}, {verdict(area)}" for area in areas))
            for name, *areas in record.predictors.to_numpy()
        ),
    )
    yield (MORE)
