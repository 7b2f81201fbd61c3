"""The published numbers."""

import pandas as pd
import pytest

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
