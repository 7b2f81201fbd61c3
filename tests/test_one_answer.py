"""Page, download, command and library agree, for every method and on several kinds of data."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from made_up import epidemics, tidy

from waveatlas import analytics
from waveatlas.analytics.export import write_csv
from waveatlas.components.cli.main import main
from waveatlas.components.methods import METHODS
from waveatlas.components.pages.navigation import PAGES
from waveatlas.components.pages.to_json import to_json
from waveatlas.components.server.app import create_app
from waveatlas.components.text.formats import chance
from waveatlas.components.work.data_request import DataRequest

COUNTRIES = [
    "Spain",
    "France",
    "Italy",
    "Germany",
    "Poland",
    "Norway",
    "Brazil",
    "Chile",
    "Peru",
    "Mexico",
    "Kenya",
    "Ghana",
]
LIBRARY = {
    "all-windows": lambda data: analytics.analyze(data).to_frame(),
    "forecasts": lambda data: analytics.forecast(data).to_frame(),
    "track-record": lambda data: analytics.backtest(data).to_frame(),
    "peers": lambda data: analytics.find_peers(data).to_frame(),
    "network": lambda data: analytics.build_network(data).to_frame(),
    "latest": lambda data: analytics.find_latest(data).to_frame(),
}


def by_country(periods):
    return dict(zip(COUNTRIES, epidemics(len(COUNTRIES), periods).values(), strict=True))


def daily_counts():
    """They end on a Thursday, and Spain has gone silent."""
    counts = by_country(140)
    counts["Spain"][-30:] = 0
    return tidy(counts, population=None)


def weekly_shares_by_age():
    shares = {name: (100 * values / (values + 300)).round(1) for name, values in by_country(60).items()}
    table = tidy(shares, column="percent_positive", population=None, period=7)
    return pd.concat(
        [table.assign(age="total"), table.assign(age="0-4", percent_positive=table["percent_positive"] / 2)]
    )


def monthly_counts():
    table = tidy(by_country(48), column="measles cases", population=None)
    return table.assign(date=np.tile(pd.period_range("2020-01", periods=48, freq="M").astype(str), len(COUNTRIES)))


@dataclass
class Served:
    file: Path
    where: tuple[str, ...]

    def __post_init__(self):
        self.server = create_app(DataRequest((self.file,))).server

    def download(self, name, **params):
        reply = self.server.test_client().get(f"/download/{name}.csv", query_string=self.link(params))
        assert reply.status_code == 200, reply.text
        return reply.text

    def command(self, *words):
        flags = ["--data", str(self.file), *(word for each in self.where for word in ("--where", each))]
        result = CliRunner().invoke(main, [*words, *flags], catch_exceptions=False)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    def page(self, path, **params):
        return PAGES[path].draw(self.server.extensions["site"].view({"params": self.link(params)}))

    def link(self, params):
        return params | ({"where": ",".join(self.where)} if self.where else {})


@pytest.fixture(
    scope="module",
    params=[(daily_counts, ()), (weekly_shares_by_age, ("age=0-4",)), (monthly_counts, ())],
    ids=lambda case: case[0].__name__,
)
def served(request, tmp_path_factory):
    make, where = request.param
    file = tmp_path_factory.mktemp(make.__name__) / "data.csv"
    make().to_csv(file, index=False)
    return Served(file, where)


def commands_of_downloads():
    for method in METHODS:
        for table in method.tables:
            if table.download and table is method.tables[0]:
                yield pytest.param(table.download, [method.command], id=table.download)
            elif table.download and table.name:
                yield pytest.param(table.download, [method.command, "--table", table.name], id=table.download)
            elif table.download and table.chosen_by:
                yield pytest.param(table.download, [method.command, f"--{table.chosen_by.name}"], id=table.download)


@pytest.mark.parametrize(("name", "words"), list(commands_of_downloads()))
def test_a_download_is_the_commands_table_and_the_librarys(served, name, words):
    downloaded = served.download(name)
    assert served.command(*words) == downloaded
    if name in LIBRARY:
        write_csv(LIBRARY[name](analytics.load(served.file, where=served.where)), written := io.BytesIO())
        assert written.getvalue().decode() == downloaded


@pytest.mark.parametrize("continent", ["", "Europe"])
def test_the_watchlist_on_screen_is_the_downloads(served, continent):
    dates = pd.read_csv(io.StringIO(served.download("all-windows")))["end"].unique()
    warned = 0
    for date in dates[-12:]:
        table = pd.read_csv(io.StringIO(served.download("outlook", date=date, continent=continent)))
        assert len(table) == (6 if continent else len(COUNTRIES))
        shown = served.page("", date=date, continent=continent)["watchlist-html.data"]
        assert {name for name in COUNTRIES if name in shown} == set(table.query("watchlist")["place"])
        warned += table["watchlist"].sum()
    assert warned or served.file.parent.name.startswith(("weekly", "monthly"))


def test_the_track_record_on_screen_is_the_commands(served):
    table = (
        pd.read_csv(io.StringIO(served.command("backtest"))).drop_duplicates("measure").set_index("measure")["value"]
    )
    shown = to_json(served.page("record"))
    assert f"{table['forecasts scored']:,.0f} forecasts" in shown
    assert f"of {table['waves']:,.0f} wave" in shown
    assert chance(table["share of waves caught"]) in shown
