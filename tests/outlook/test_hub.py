"""Submissions to forecast hubs, checked against the hub's tasks.json by a validator of their own."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from made_up import tidy

from waveatlas.analytics import WaveAtlasError, forecast, load
from waveatlas.analytics.outlook.hub.submission import hub_submission
from waveatlas.components.cli.main import main

LEVELS = [0.01, 0.025, *(np.arange(1, 20) / 20).tolist(), 0.975, 0.99]
WEEKLY = {"France": np.full(12, 6800.0), "Greece": np.full(12, 520.0), "Peru": np.full(12, 90.0)}


def every_week(first):
    return pd.date_range(first, periods=30, freq="7D").strftime("%Y-%m-%d").tolist()


def task(target, units, *, rounds="2024-01-03", horizons=(-1, 0, 1, 2, 3, 4), **more):
    values = {"origin_date": every_week(rounds), "target": [target], "horizon": list(horizons)}
    values |= {"location": ["FR", "GR", "IS"], "target_end_date": every_week("2024-01-07")}
    return {
        "task_ids": {name: {"required": None, "optional": each} for name, each in values.items()} | more,
        "output_type": {
            "quantile": {"output_type_id": {"required": LEVELS}, "value": {"type": "double", "minimum": 0}}
        },
        "target_metadata": [
            {"target_id": target, "target_units": units, "target_keys": {"target": target}, "time_unit": "week"}
        ],
    }


@pytest.fixture
def hub(tmp_path):
    def write(*tasks):
        path = tmp_path / "tasks.json"
        path.write_text(json.dumps({"rounds": [{"round_id": "origin_date", "model_tasks": tasks}]}))
        return path

    return write


@pytest.fixture(scope="module")
def outlook():
    """Its weeks end on Sundays, the last on 2024-03-24."""
    table = tidy(WEEKLY, column="new_cases", period=7, start="2024-01-07", population=None)
    return forecast(load(table.assign(population=table["place"].map({"France": 68e6, "Greece": 10.4e6, "Peru": 3e7}))))


def assert_accepted(text, path):
    """The checks that hubs run on a file: columns, values, required values, duplicates, bounds and order."""
    table = pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)
    group = json.loads(path.read_text())["rounds"][0]
    targets = {target: each for each in group["model_tasks"] for target in each["task_ids"]["target"]["optional"]}
    (rules,) = (targets[name] for name in table["target"].unique())
    assert list(table) == [*rules["task_ids"], "output_type", "output_type_id", "value"]
    for name, allowed in rules["task_ids"].items():
        required, optional = ({str(value) for value in allowed.get(key) or ()} for key in ("required", "optional"))
        assert required <= set(table[name]) <= required | optional, name
    assert (table[group["round_id"]].nunique(), set(table["output_type"])) == (1, {"quantile"})
    quantile = rules["output_type"]["quantile"]
    for _, rows in table.groupby(list(rules["task_ids"])):
        assert rows["output_type_id"].astype(float).tolist() == quantile["output_type_id"]["required"]
        values = rows["value"].astype(float)
        assert values.is_monotonic_increasing
        assert values.between(quantile["value"]["minimum"], quantile["value"].get("maximum", np.inf)).all()
    return table.astype({"value": float})


@pytest.mark.parametrize(
    ("rounds", "date", "horizons"),
    [("2024-01-03", "2024-04-03", "1234"), ("2024-01-07", "2024-03-31", "0123"), ("2024-01-08", "2024-03-25", "1234")],
    ids=["midweek", "on the week’s last day", "the day after"],
)
def test_dates_horizons_codes_and_unit_are_the_hubs(outlook, hub, rounds, date, horizons):
    path = hub(task("ILI incidence", "cases per 100,000 population", rounds=rounds))
    submission = hub_submission(outlook, path)
    table = assert_accepted(submission.table.to_csv(index=False), path)
    medians = table.query("output_type_id == '0.5' and location == 'FR'")
    assert (set(table["origin_date"]), "".join(medians["horizon"])) == ({date}, horizons)
    assert medians["target_end_date"].tolist() == ["2024-03-31", "2024-04-07", "2024-04-14", "2024-04-21"]
    assert medians["value"].tolist() == pytest.approx(
        outlook.quantiles[-1, outlook.dataset.find("FRA"), :, 3] / 680, 1e-5
    )
    assert set(table["location"]) == {"FR", "GR"}
    assert "“Peru”" in submission.notes[1]


def test_the_target_is_the_one_that_fits_or_else_is_asked_for(outlook, hub):
    path = hub(task("inc death", "count"), task("inc case", "count"), task("positive", "percent"))
    assert set(hub_submission(outlook, path).table["target"]) == {"inc case"}
    with pytest.raises(WaveAtlasError, match="asks for “percent by week”"):
        hub_submission(outlook, path, target="positive")
    path = hub(task("ILI", "count"), task("ARI", "count"))
    with pytest.raises(WaveAtlasError, match='Say which with hub_target="ILI"'):
        hub_submission(outlook, path)
    assert set(hub_submission(outlook, path, target="ari").table["target"]) == {"ARI"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"horizon": {"required": [1, 5]}}, "requires the horizons “5”"),
        ({"location": {"required": ["IS"], "optional": ["FR"]}}, "requires the locations “IS”"),
        ({"location": {"optional": ["01"]}}, "No place with an outlook has one of the hub’s codes"),
        ({"age_group": {"optional": ["0-4", "65+"]}}, "needs “age_group” to be one of"),
        ({"origin_date": {"optional": ["2024-03-20"]}}, 'no round .* a Sunday.* as_of="2024-03-10"'),
        ({"target_end_date": {"optional": every_week("2024-01-06")}}, "weeks end when the hub’s do"),
    ],
)
def test_what_the_hub_would_refuse_is_an_error(outlook, hub, changes, message):
    with pytest.raises(WaveAtlasError, match=message):
        hub_submission(outlook, hub(task("cases", "count", **changes)))


@pytest.mark.parametrize("content", ["", "[]", "{}", '{"rounds": [{"model_tasks": 3}]}', "place,date\n"])
def test_another_file_is_refused_plainly(outlook, tmp_path, content):
    (tmp_path / "tasks.json").write_text(content)
    with pytest.raises(WaveAtlasError, match="is not a hub’s tasks"):
        hub_submission(outlook, tmp_path / "tasks.json")


def test_the_command_writes_what_flusight_accepts(public):
    data, path = public / "flusight" / "reported_as_of.parquet", public / "flusight" / "tasks.json"
    arguments = ["outlook", "--data", data, "--since", "2024-10-01", "--as-of", "2025-01-04", "--hub", path]
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    table = assert_accepted(result.stdout, path)
    assert (set(table["reference_date"]), set(table["target"])) == ({"2025-01-11"}, {"wk inc flu hosp"})
    assert (table["location"].nunique(), len(table)) == (53, 53 * 4 * 23)
    assert {"US", "01"} <= set(table["location"])
    days = (pd.to_datetime(table["target_end_date"]) - pd.to_datetime(table["reference_date"])).dt.days
    assert (days == 7 * table["horizon"].astype(int)).all()
