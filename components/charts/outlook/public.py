"""The outlook's charts for a notebook: each is titled, and needs no server."""

import numpy as np
import plotly.graph_objects as go

from waveatlas.analytics import Outlook, Record, WaveAtlasError
from waveatlas.analytics.dataset.calendar import Date

from ...text.outlook import record as record_words
from ...text.outlook.prospects import Prospects, what_followed
from ..notebook import look_of, place_row, position_on, titled
from . import record as record_charts
from .analogues import analogue_curves
from .fan import fan as fan_chart


def fan(outlook: Outlook, *, place: str | None = None, date: Date | None = None, theme: str = "light") -> go.Figure:
    """A place's recent curve and its forecast, with the 50%, 80% and 95% ranges.

    Args:
        outlook: What `forecast` gives.
        place: A name or code. By default the data's total, or else the place with the highest latest figure.
        date: The forecast made on or last before this date. By default the latest.
        theme: "light" or "dark".
    """
    prospects, look = _prospects(outlook, place, date), look_of(theme)
    return titled(fan_chart(prospects, look), prospects.fan_title(), prospects.fan_caption(), look)


def analogues(
    outlook: Outlook, *, place: str | None = None, date: Date | None = None, theme: str = "light"
) -> go.Figure:
    """The earlier curves, anywhere, that were most like a place's, and what followed them.

    Args:
        outlook: What `forecast` gives.
        place: A name or code. By default the data's total, or else the place with the highest latest figure.
        date: The curve up to this date. By default the latest.
        theme: "light" or "dark".
    """
    prospects, look = _prospects(outlook, place, date), look_of(theme)
    followed = "; ".join(f"{prospects.moment(each)}, {what_followed(each)}" for each in prospects.analogues)
    caption = f"{prospects.looks_like()} {followed}." if followed else prospects.looks_like()
    return titled(analogue_curves(prospects, look), "Who went through this before", caption, look)


def error_over_time(record: Record, *, theme: str = "light") -> go.Figure:
    """The error of each origin's forecasts, against that of assuming no change.

    Args:
        record: What `backtest` gives.
        theme: "light" or "dark".
    """
    look = look_of(theme)
    return titled(record_charts.score_over_time(record, look), *record_words.over_time(record), look)


def error_by_place(record: Record, *, place: str | None = None, theme: str = "light") -> go.Figure:
    """The error of each place's forecasts, against that of assuming no change.

    Args:
        record: What `backtest` gives.
        place: The name or code of one to point out.
        theme: "light" or "dark".
    """
    look, row = look_of(theme), place_row(record.outlook.dataset, place)
    return titled(record_charts.score_by_place(record, row, look), *record_words.by_place(record, row), look)


def reliability(record: Record, *, theme: str = "light") -> go.Figure:
    """How often waves and changes of group happened, against the chances that were stated.

    Args:
        record: What `backtest` gives.
        theme: "light" or "dark".
    """
    look = look_of(theme)
    return titled(record_charts.reliability(record, look), *record_words.RELIABILITY, look)


def _prospects(outlook: Outlook, place: str | None, date: Date | None) -> Prospects:
    origin, row = position_on(outlook.origins, date), place_row(outlook.dataset, place)
    if row is None:
        row = int(np.where(outlook.given[origin], outlook.level[origin], -1).argmax())
        row = next((total for total in outlook.dataset.totals if outlook.given[origin, total]), row)
    prospects = Prospects(outlook, origin, row)
    if why := prospects.why_none():
        raise WaveAtlasError(why)
    return prospects
