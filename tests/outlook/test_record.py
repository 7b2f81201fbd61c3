"""The track record, against scores worked out separately from the command's own files."""

import io

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from made_up import epidemics, tidy
from sklearn.metrics import brier_score_loss, mean_pinball_loss, roc_auc_score

from waveatlas.analytics import Record, forecast, load
from waveatlas.analytics.outlook.distribution import chance_above, quantiles_at
from waveatlas.analytics.outlook.record import auc
from waveatlas.analytics.outlook.scoring import QUANTILES, interval_score
from waveatlas.components.cli.main import main

TABLE = tidy(epidemics(30, 200))


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(io.StringIO(result.stdout))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backtest")
    TABLE.to_csv(folder / "data.csv", index=False)
    scores = run(
        "backtest", "--data", folder / "data.csv", "--forecasts", folder / "f.csv", "--waves", folder / "w.csv"
    )
    forecasts, waves = (pd.read_csv(folder / name, parse_dates=["origin"]) for name in ("f.csv", "w.csv"))
    return folder / "data.csv", scores.set_index(["measure", "of"])["value"], forecasts, waves


def weekly(place, end):
    """The count over the 7 days to each `end`."""
    sums = TABLE.pivot(index="date", columns="place", values="new_cases").rolling(7).sum().unstack()
    return sums.reindex(pd.MultiIndex.from_arrays([place, pd.to_datetime(end)])).to_numpy()


def test_origins_are_saturdays_and_coverage_is_as_counted(files):
    _, scores, forecasts, _ = files
    assert set(forecasts["origin"].dt.day_name()) == {"Saturday"}
    wide = forecasts.pivot(
        index=["place", "origin", "target_end_date"], columns="quantile", values="value"
    ).reset_index()
    wide = wide.assign(seen=weekly(wide["place"], wide["target_end_date"])).dropna(subset="seen")
    assert scores["forecasts scored", "all"] == len(wide)
    assert scores["coverage", "95% interval"] == pytest.approx(wide["seen"].between(wide[0.025], wide[0.975]).mean())


def test_wave_scores_follow_the_definition(files):
    _, scores, _, waves = files
    waves = waves.dropna(subset="wave_probability")
    weeks = np.array([weekly(waves["place"], waves["origin"] + pd.Timedelta(weeks=step)) for step in range(-1, 5)])
    known = np.isfinite(weeks).all(axis=0)
    events = ((weeks[2:] >= np.maximum(weeks[:2].sum(axis=0), 70)).sum(axis=0) >= 2)[known]
    stated, warned = waves["wave_probability"][known], waves["watchlist"][known]
    assert scores["wave AUC", "outlook"] == pytest.approx(roc_auc_score(events, stated), abs=1e-3)
    assert scores["wave Brier skill", "outlook"] == pytest.approx(
        1 - brier_score_loss(events, stated) / events.var(), abs=1e-3
    )
    assert scores["share of warnings false", "watchlist"] == pytest.approx(1 - events[warned].mean())
    assert 0 < scores["share of waves caught", "watchlist"] <= 1 <= scores["median lead in weeks", "watchlist"] <= 3


def test_the_outlook_on_a_saturday_is_the_backtests(files):
    data, _, forecasts, _ = files
    alone = run("outlook", "--data", data, "--as-of", "2021-04-03")
    assert alone["value"].tolist() == forecasts["value"][forecasts["origin"] == "2021-04-03"].tolist()
    summary, hub = (
        run("outlook", "--data", data, "--as-of", "2021-04-03", flag) for flag in ("--summary", "--hubverse")
    )
    assert list(summary)[:5] == ["code", "place", "origin", "wave_probability", "trend"]
    assert (hub["output_type_id"].tolist(), set(hub["output_type"])) == (alone["quantile"].tolist(), {"quantile"})


def test_the_record_on_a_date_uses_nothing_later():
    dataset = load(TABLE).as_of("2021-05-01")
    whole, earlier = forecast(dataset), forecast(dataset.as_of("2021-04-10"))
    pd.testing.assert_frame_equal(Record(whole, last=len(earlier.origins) - 1).to_frame(), Record(earlier).to_frame())


@given(st.lists(st.integers(0, 10**6), min_size=7, max_size=7), st.integers(0, 10**6))
def test_the_interval_score_is_twice_the_mean_pinball_loss(quantiles, observed):
    quantiles = np.sort(quantiles)
    losses = [
        mean_pinball_loss([np.log1p(observed)], [np.log1p(value)], alpha=level)
        for level, value in zip(QUANTILES, quantiles, strict=True)
    ]
    assert interval_score(quantiles, np.float64(observed)) == pytest.approx(2 * np.mean(losses))


def test_the_hubs_own_scores_are_reproduced(public):
    targets = pd.read_csv(public / "hub" / "targets.csv")
    for metric, published in (("cases", 0.614), ("deaths", 0.606)):
        rows = targets[targets["metric"] == metric]
        ensemble, baseline = (
            interval_score(rows.filter(like=name).to_numpy(), rows["observed"].to_numpy()).mean()
            for name in ("ensemble", "baseline")
        )
        assert round(ensemble / baseline, 3) == published


def test_the_chance_of_exceeding_falls_as_the_value_rises():
    chances = chance_above(np.tile(np.arange(7.0), (50, 1)), np.linspace(-9, 15, 50))
    assert (np.diff(chances) < 0).all()
    assert chance_above(np.arange(7.0), np.array(3.0)) == pytest.approx(0.5)


@given(st.lists(st.floats(0.3, 5), min_size=7, max_size=7), st.floats(0.005, 0.995))
def test_other_quantiles_come_from_the_same_distribution(gaps, level):
    quantiles = np.cumsum(gaps)
    assert quantiles_at(quantiles, QUANTILES) == pytest.approx(quantiles)
    assert chance_above(quantiles, quantiles_at(quantiles, np.array([level]))[0, ...]) == pytest.approx(
        1 - level, abs=0.005
    )


def test_auc_with_ties_is_scikit_learns():
    rng = np.random.default_rng(0)
    scores = rng.integers(0, 5, 300) * 1.0
    events = (rng.random(300) < scores / 8) * 1.0
    assert auc(scores, events) == pytest.approx(roc_auc_score(events, scores))
