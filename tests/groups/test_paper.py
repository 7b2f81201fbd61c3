"""The published numbers, and the default's targets on the whole archive."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from waveatlas.analytics import Settings, analyze, load


def paper_table(public, metric):
    snapshot = load(public / "rios2021" / "snapshot.csv")
    return analyze(snapshot, Settings.from_preset("rios2021", metric=metric)).to_frame().query("status == 'ok'")


@pytest.mark.parametrize("metric", ["cases", "deaths"])
def test_the_preset_reproduces_every_window(public, metric):
    expected = pd.read_csv(public / "rios2021" / "expected.csv", parse_dates=["start"]).query("metric == @metric")
    expected = expected.drop(columns="metric").set_index(["window", "code"]).sort_index()
    found = paper_table(public, metric).set_index(["window", "code"]).sort_index()[expected.columns]
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, rtol=1e-5, atol=1e-9)


def test_spain_has_the_values_printed_in_the_paper(public):
    spain = paper_table(public, "cases").query("code == 'ESP'").set_index("window")
    assert spain.loc[27, ["beta", "alpha", "gamma"]].tolist() == pytest.approx([265, 379, 505], abs=1.5)
    printed = [47.5, 41.1, 88, 9, 23.4, 45.2, 37.5, 61.4]
    assert (spain.loc[27:34, "transition_index"] * 100).tolist() == pytest.approx(printed, abs=1.1)


def test_the_default_gives_balanced_groups_and_a_pull_that_predicts(archive):
    table = analyze(archive).to_frame()
    table["next"] = table.groupby("place")["group"].shift(-1)
    table = table.query("status == 'ok' and start >= '2020-04-01'")
    windows = table.groupby("window")
    assert windows["group"].agg(lambda groups: groups.value_counts().max() / len(groups) * 100.0).median() <= 60
    assert windows["window_silhouette"].first().median() >= 0.55
    known = table.dropna(subset=["next", "pull"])
    assert roc_auc_score((known["next"] != known["group"]).astype(bool), known["pull"]) >= 0.84
    assert np.nanmin(table["rate"]) >= 0
