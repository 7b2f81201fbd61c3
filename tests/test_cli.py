import io
import socket
import subprocess
import sys

import openpyxl
import pandas as pd
import pytest
from click.testing import CliRunner
from made_up import tidy

from waveatlas.analytics import Settings, analyze, load
from waveatlas.analytics.repairs.tables import check_table, counts_table
from waveatlas.components.cli import terminal
from waveatlas.components.cli.main import main
from waveatlas.components.text.data import check_summary, counts_summary
from waveatlas.components.text.groups.summary import summary

NAMES = ["=1+1", '<a href="x">y</a>', "[bold]x[/]"]


def run(*words):
    return CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)


def table_from(*words):
    return pd.read_csv(io.StringIO(run(*words).stdout))


@pytest.fixture
def odd_names(tmp_path):
    tidy({name: [10**at] * 21 for at, name in enumerate(NAMES)}).to_csv(tmp_path / "odd.csv", index=False)
    return tmp_path / "odd.csv"


def test_analyze_writes_the_librarys_table():
    written = table_from("analyze", "--metric", "deaths", "--groups", 4, "--as-of", "2020-06-01", "--no-clean")
    expected = analyze(load().as_of("2020-06-01"), Settings(metric="deaths", groups=4, clean=False)).to_frame()
    assert list(written) == list(expected)
    numbers = ["window", "group", "rate", "is_medoid", "transition_index", "pull", "window_silhouette"]
    pd.testing.assert_frame_equal(written[numbers].astype(float), expected[numbers].astype(float))
    assert written["end"].max() == "2020-06-01"


def test_flags_go_on_top_of_a_preset():
    table = table_from(
        "analyze", "--preset", "rios2021", "--places", "BRA,Italy", "--places", "MEX", "--no-earlier-only"
    )
    assert set(table.query("status == 'ok'")["code"]) == {"BRA", "ITA", "MEX"}


def test_data_show_and_check(odd_names, monkeypatch):
    monkeypatch.setenv("WAVEATLAS_DATA", str(odd_names))
    assert table_from("data", "show").columns[:5].tolist() == ["code", "place", "date", "value", "flag"]
    monkeypatch.delenv("WAVEATLAS_DATA")
    report = table_from("data", "check", "--metric", "cases")
    assert "Not reporting" in report.query("subject == 'Tanzania'")["detail"].iloc[-1]


@pytest.mark.parametrize("suffix", ["csv", "json", "xlsx", "parquet"])
def test_users_text_stays_text_in_every_format(odd_names, tmp_path, suffix):
    output = tmp_path / f"out.{suffix}"
    assert run("analyze", "--data", odd_names, "--output", output).stdout == ""
    places = set(
        (pd.read_excel(output, engine="openpyxl") if suffix == "xlsx" else getattr(pd, f"read_{suffix}")(output))[
            "place"
        ]
    )
    assert places == ({"'=1+1", *NAMES[1:]} if suffix == "csv" else set(NAMES))
    if suffix == "xlsx":
        assert {cell.data_type for cell in openpyxl.load_workbook(output).active["E"]} == {"s"}


def test_a_terminal_gets_summaries(odd_names, capsys):
    dataset = load(odd_names)
    terminal.show(summary(analyze(dataset)))
    terminal.show(counts_summary(dataset, counts_table(dataset)))
    terminal.show(check_summary(check_table(load())))
    printed = capsys.readouterr().out
    assert all(text in printed for text in ("In the 3 weeks to 21 January 2021", "[bold]x[/]", "2,100", "Tanzania"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("analyze --data nowhere.csv", "Cannot read nowhere.csv"),
        ("analyze --data who", "waveatlas data fetch who"),
        ("analyze --metric mumps", "It holds “cases”"),
        ("analyze --groups 99", "2<=x<=6"),
        ("analyze --window 300", "too short"),
        ("analyze --as-of 2019-01-01", "Choose a later date"),
        ("analyze --align first-case", "--reference"),
        ("analyze --output out.pdf", "must end in .csv"),
        ("analyze --output nowhere/out.csv", "Cannot write"),
        ("data show --where age", "COLUMN=VALUE"),
    ],
)
def test_a_mistake_gives_a_message_and_a_failing_status(words, message):
    result = run(*words.split())
    assert (result.exit_code != 0, result.stdout) == (True, "")
    assert message in result.stderr


def test_a_busy_port_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "Try another --port" in run("serve", "--port", busy.getsockname()[1]).stderr


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import waveatlas.components.cli.main", {"pandas", "numba", "dash"}),
        ("from waveatlas.analytics import *", {"dash", "flask", "plotly"}),
    ],
)
def test_imports_stay_light(code, absent):
    loaded = subprocess.check_output([sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"], text=True)
    assert not absent & set(loaded.split())


@pytest.mark.parametrize(
    "words",
    [
        "analyze --data mine_nodes.csv --output mine_nodes.csv",
        "analyze --data . --output mine_nodes.csv",
        "data show --data mine_nodes.csv --output link.csv",
        "data check --population mine_nodes.csv --output mine_nodes.csv",
        "backtest --data mine_nodes.csv --waves mine_nodes.csv",
        "network --data mine_nodes.csv --export mine.csv",
    ],
)
def test_an_output_is_never_an_input(words, odd_names, monkeypatch):
    monkeypatch.chdir(odd_names.parent)
    mine = odd_names.rename("mine_nodes.csv")
    mine.with_name("link.csv").symlink_to(mine)
    before = mine.read_bytes()
    assert "one of the files being read" in run(*words.split()).stderr
    assert mine.read_bytes() == before


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_permissions(odd_names, tmp_path, mode):
    output = tmp_path / "out.csv"
    output.touch()
    output.chmod(mode)
    run("analyze", "--data", odd_names, "--output", output)
    assert output.read_text().startswith("window,")
    assert output.stat().st_mode & 0o777 == mode


def test_a_files_name_cannot_control_the_terminal(tmp_path):
    (tmp_path / "a\x1b]0;x\x07.csv").write_text("nothing")
    message = run("analyze", "--data", tmp_path).stderr
    assert ".csv" in message
    assert not {"\x1b", "\x07"} & set(message)
