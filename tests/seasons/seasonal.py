"""Made-up datasets with yearly seasons."""

import numpy as np
import pandas as pd

from waveatlas.analytics import Dataset, Measure, Period
from waveatlas.analytics.dataset.calendar import Calendar
from waveatlas.analytics.dataset.series import Series

CASES = Measure("cases")
FIRST_DAYS = {Period.DAY: "2015-08-03", Period.WEEK: "2015-08-09", Period.MONTH: "2015-08-31"}


def dataset_of(values, measure=CASES, *, period=Period.WEEK, first=None, population=1e6, totals=(), **more):
    values = np.atleast_2d(np.asarray(values, dtype=float))
    names = [f"P{number:02}" for number in range(len(values))]
    known = {"id": names, "code": "", "name": names, "population": population, "continent": "", "key": names}
    places = pd.DataFrame(known | {"lat": np.nan, "lon": np.nan})
    calendar = Calendar.starting(period, first or FIRST_DAYS[period], values.shape[1])
    return Dataset(places, calendar, {"cases": Series.plain(measure, values, **more)}, "region", totals=totals)


def winters(places=8, years=6.5, *, period=Period.WEEK, heights=None, shifts=0, seed=0, noise=0.05):
    """(places, periods): a floor of 20, and a peak of about 1,000 around 1 February, `shifts` weeks later.

    The data starts in August 2015. `heights` multiplies each season's peak.
    """
    random = np.random.default_rng(seed)
    time = (np.arange(round(years * 365.25 / period.mean_days)) + 0.5) * period.mean_days / 365.25
    season, seasons = time.astype(int), int(years) + 1
    heights = random.lognormal(0, 0.3, seasons) if heights is None else np.asarray(heights, dtype=float)
    middles = 0.5 + (np.reshape(shifts, (-1, 1)) + random.normal(0, 1.5, seasons)[season]) / 52
    apart = (time - middles + 0.5) % 1 - 0.5
    size = 1000 * heights[..., season] * random.lognormal(0, 0.1, (places, seasons))[:, season]
    curves = 20 + size * np.exp(-0.5 * (apart * 52 / 4) ** 2)
    return np.round(curves * random.lognormal(0, noise, curves.shape))
