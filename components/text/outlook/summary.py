"""The outlook and its record, for a person at a terminal."""

from collections.abc import Callable, Iterator

import numpy as np

from waveatlas.analytics import Outlook, Record
from waveatlas.analytics.dataset.measure import Kind
from waveatlas.analytics.errors import listed
from waveatlas.analytics.outlook.record import brier_skill, verdict
from waveatlas.analytics.outlook.scoring import HORIZONS, MEDIAN
from waveatlas.analytics.phrases import counted

from ..amounts import figure, noun
from ..formats import chance, day, number, sentence
from ..summary import MORE, Block, Summary
from .horizon import horizon
from .prospects import Prospects, wave_caveat
from .record import editions, notice, trust

_MOST_LISTED = 15
_FLAGS = {
    "unconfirmed": "The latest reports jump. That may be a backlog or a surge, and is left out for now",
    "overdue": "Most of the last {step}’s reports are overdue, so it rests on an estimate and no warning is given",
    "incomplete": "The last {step} is still being reported, so the forecast starts from an estimate",
    "estimated": "The latest reports are not in, so the last {step} is an estimate",
    "backlog": "A recent spike looks like a backlog. It is left out of the forecast, but raises the bar for a wave",
    "few samples": "The last {step} rests on few samples",
    "repaired": "Late reports or corrections were evened out, so the forecast starts from an estimate",
}


def notices(outlook: Outlook) -> Iterator[str]:
    summary = outlook.summary()
    for status, rows in summary[summary["status"] != "ok"].groupby("status"):
        yield f"No outlook ({status}): {listed(rows['place'])}."
    for flag, rows in summary[summary["flag"] != ""].groupby("flag"):
        meaning = _FLAGS[str(flag)].format(step=outlook.step.noun)
        yield f"{meaning}: {listed(rows['place'])}."
    if outlook.measure.kind is not Kind.COUNT:
        yield f"The figures are in the file’s own unit: {outlook.measure.unit}."
    if outlook.given[-1].any() and not outlook.modelled[-1]:
        yield "On this data the model has not yet beaten the no-change baseline, so these are the baseline’s forecasts."
    if caveat := wave_caveat(outlook, -1):
        yield caveat


def summary(outlook: Outlook) -> Summary:
    last, step, subject = len(outlook.origins) - 1, outlook.step, noun(outlook.measure)
    order = np.lexsort((-outlook.level[last], -np.nan_to_num(outlook.wave_probability[last])))
    shown = [Prospects(outlook, last, int(place)) for place in order[outlook.given[last, order]][:_MOST_LISTED]]
    columns: dict[str, Callable[[Prospects], str]] = {
        "Place": lambda each: str(outlook.dataset.places["name"].array[each.place]),
        "Chance": Prospects.wave_chance,
        f"Last {step.noun}": _last_period,
        "Trend": lambda each: each.description().lower(),
        f"{sentence(step.noun)} {HORIZONS} (95% range)": _last_horizon,
        "Looks like": lambda each: each.moment(each.analogues[0]) if each.analogues else "",
    }
    title = f"Most at risk of a wave of {subject} within {horizon(step)} of {day(outlook.origins[last])}"
    if not outlook.has_waves:
        del columns["Chance"]
        title = f"The highest figures for {subject}, and the {horizon(step)} after {day(outlook.origins[last])}"
    yield Block(title, list(columns), [[cell(each) for cell in columns.values()] for each in shown])
    yield f"{MORE} For how far to trust it: waveatlas backtest"


def _last_period(prospects: Prospects) -> str:
    outlook, measure = prospects.outlook, prospects.measure
    reported = figure(outlook.reported[prospects.at], measure)
    if not prospects.estimate():
        return reported
    return f"{reported} (estimate {figure(outlook.level[prospects.at], measure, rough=True)})"


def _last_horizon(prospects: Prospects) -> str:
    quantiles = prospects.outlook.quantiles[prospects.at][-1, [0, MEDIAN, -1]].tolist()
    low, middle, high = (figure(each, prospects.measure, rough=True) for each in quantiles)
    return f"{middle} ({low} to {high})"


def record_summary(record: Record) -> Summary:
    outlook, warnings = record.outlook, record.warnings
    if record.forecasts:
        yield trust(record)
    by_horizon = ", ".join(map(number, record.relative_score("horizon")))
    rows = [
        ("Interval score against no change (under 1 is better)", number(float(record.relative_score()))),
        (f"The same, 1 to {HORIZONS} {outlook.step.noun}s ahead", by_horizon),
        *((f"Outcomes inside the {level:.0%} range", chance(held)) for level, held in record.coverage.items()),
    ]
    events = {"wave": "A wave", "move": "A change of group"}
    if outlook.has_waves:
        rows += [
            ("Brier skill of the wave chances", number(brier_skill(*record.waves))),
            (f"Waves warned of in time, of {warnings.waves:,}", chance(warnings.share_caught)),
            (f"False alarms, of {counted(warnings.given, 'warning')}", chance(1 - warnings.right)),
            ("Usual notice", notice(record)),
        ]
    else:
        del events["wave"]
    title = f"{record.forecasts:,} forecasts of {noun(outlook.measure)}, each from the data up to its own date"
    yield Block(title, ["Measure", "Result"], rows)
    signals = record.predictors.set_index("signal")[list(events)]
    yield Block(
        "Which signals rank the risk best (AUC; 0.5 is chance)",
        ["Signal", *events.values()],
        [(sentence(str(name)), *map(_judged, areas)) for name, areas in signals.iterrows()],
    )
    yield editions(record)
    yield MORE


def _judged(area: float) -> str:
    return verdict(area) if np.isnan(area) else f"{area:.2f}, {verdict(area)}"
