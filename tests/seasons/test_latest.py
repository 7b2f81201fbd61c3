"""The newest period against the one before."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats
from seasons.seasonal import dataset_of, winters

from waveatlas.analytics import Measure, Period, analyze, find_latest
from waveatlas.analytics.dataset.measure import Kind
from waveatlas.analytics.latest.history import history
from waveatlas.analytics.trend import TRENDS, observe
from waveatlas.components.text.latest import sentences

STEADY = [500.0] * 20


def row(values, *more, **keywords):
    return find_latest(dataset_of([values, STEADY[: len(values)]], *more, **keywords)).to_frame(groups=False).iloc[0]


def test_the_interval_is_jeffreyss_for_two_counts():
    seen = observe(np.array([20.0, 35]), 1)
    share = stats.beta.ppf([0.025, 0.975], 35.5, 20.5)
    np.testing.assert_allclose([seen.low, seen.high], share / (1 - share) - 1)


@pytest.mark.parametrize(("mean", "noise"), [(4, 0), (40, 0), (40, 0.2), (4000, 0.1)])
def test_the_interval_covers_and_noise_is_seldom_a_trend(mean, noise):
    random = np.random.default_rng(0)
    seen = observe(random.poisson(mean * random.lognormal(0, noise, (2000, 14))).astype(float), 1)
    assert 0.92 < (~(seen.low > 0) & ~(seen.high < 0)).mean() < 0.99
    assert np.isin(np.array(TRENDS)[seen.trend], ["steady", "unclear"]).mean() > 0.85


@given(arrays(int, 8, elements=st.integers(0, 5000)))
def test_the_trend_never_contradicts_the_two_numbers(counts):
    trend, (before, now) = TRENDS[observe(counts.astype(float), 1).trend], counts[-2:]
    assert not trend.startswith("rising") or now > before
    assert not trend.startswith("falling") or now < before
    assert trend != "steady" or 0.8 * before <= now <= 1.25 * before


def test_small_counts_and_few_tests_are_weak_evidence():
    assert (row([2, 2, 4])["trend"], row([200, 200, 400])["trend"]) == ("unclear", "rising fast")
    share = Measure("positivity", Kind.SHARE, 100)

    def out_of(tests):
        return (
            find_latest(dataset_of([25, 25, 50], share, denominators=np.full((1, 3), tests)))
            .to_frame(groups=False)
            .iloc[0]
        )

    assert (out_of(4.0)["trend"], out_of(4.0)["flag"], out_of(400.0)["trend"]) == (
        "unclear",
        "few tests",
        "rising fast",
    )


def test_growth_from_zero_is_blank():
    found = row([0, 0, 0, 0, 3])
    assert (found["value"], found["previous"]) == (3, 0)
    assert np.isnan(found["growth"])


def test_days_are_added_up_to_weeks():
    found = row([99] * 3 + [100] * 7 + [150] * 7, period=Period.DAY)
    assert (found["value"], found["previous"], found["growth"], found["period"]) == (1050, 700, 0.5, "week")


def test_an_unusual_report_is_stated_as_reported_and_marked():
    found = row([3, 2, 4, 3, 2, 3, 2, 90, 5])
    assert (found["previous"], found["trend"], found["flag"]) == (90, "unclear", "after an unusual report")


def test_an_incomplete_period_is_marked_and_is_no_fall():
    found = row([100, 150, 220, 330, 500, 120], incomplete=1)
    assert (found["value"], found["flag"], found["trend"]) == (120, "incomplete", "rising fast")
    assert np.isnan(found["growth"])


def test_a_missing_report_is_no_fall():
    latest = find_latest(dataset_of([[*STEADY, np.nan], [*STEADY, 500], [*STEADY, 1000]]))
    assert latest.to_frame(groups=False)[["trend", "flag"]].iloc[0].tolist() == ["", "not reported"]
    assert "Not reported: P00." in sentences.what_changed(latest)
    assert sentences.total(latest).endswith(
        "2 regions that reported both weeks had 1,500 cases, against 1,000 the week before."
    )


def test_the_total_comes_first_and_is_not_counted():
    rising = [*STEADY, 600, 750]
    data = dataset_of([rising, [*STEADY, 500, 500], np.add(rising, 500)], totals=(2,))
    latest = find_latest(data)
    assert latest.to_frame(groups=analyze(data))["place"].tolist() == ["P02", "P00", "P01"]
    assert sentences.headline(latest).endswith("cases were rising in 1 of 2 regions and falling in none.")


def test_a_revision_is_named():
    final = np.array([STEADY, STEADY])
    earlier = final.copy()
    earlier[:, -1], earlier[0, -2] = np.nan, 400
    dates = dataset_of(final).dates
    latest = find_latest(dataset_of(final, editions=np.stack([earlier, final]), edition_dates=dates[-2:]))
    assert latest.to_frame(groups=False)["flag"].tolist() == ["revised", ""]
    assert sentences.caveats(latest, 0) == "The week before was first reported as 400."


def test_christmas_is_marked():
    data = dataset_of([STEADY, STEADY], first="2025-09-07")
    data.places["code"] = ["DEU", "FRA"]
    flags = [
        find_latest(data.as_of(date)).to_frame(groups=False)["flag"][0]
        for date in ("2025-12-14", "2025-12-28", "2026-01-04")
    ]
    assert flags == ["", "holiday", "holiday"]


def test_crossing_a_threshold_is_news_once():
    data = dataset_of(winters(1, noise=0))
    onset = find_latest(data).seasons.onset[0]
    week = np.timedelta64(7, "D")
    news = [sentences.what_changed(find_latest(data.as_of(date))) for date in (onset - week, onset, onset + week)]
    assert ["Crossed the epidemic threshold: P00." in each for each in news] == [False, True, False]


def test_the_maps_history_is_what_was_said_at_the_time():
    data = dataset_of(winters(6, 5.5, shifts=[0, 0, 0, 0, 26, 26]))
    past = history(find_latest(data).seasons)
    for period in range(170, len(data.dates), 13):
        then = find_latest(data.as_of(data.dates[period]))
        np.testing.assert_array_equal(past.intensity[period], then.intensity)
        np.testing.assert_array_equal(past.trend[period], then.seen.trend)
