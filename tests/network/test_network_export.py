"""Each export, read back by a reader that shares no code with its writer, and the command."""

import csv
import html
import io
import subprocess
import sys
from xml.etree import ElementTree

import igraph
import kuzu
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from made_up import tidy

from waveatlas.analytics import WaveAtlasError, load
from waveatlas.analytics.network.analysis import build_network
from waveatlas.analytics.network.export import export_network
from waveatlas.components.cli import terminal
from waveatlas.components.cli.main import main
from waveatlas.components.text.network.summary import summary

NAMES = [
    "Côte d'Ivoire East",
    "L'Aquila",
    'The "Old" Town',
    "A & <b>B</b>",
    "North\\new\\",
    "東京, 北",
    "x'}) DELETE p //",
    "=1+1",
]
DAYS = np.arange(60)


@pytest.fixture(scope="module")
def network():
    curves = [(DAYS if at % 2 else DAYS[::-1]) * (50 + at) + 1 for at in range(len(NAMES) - 1)]
    built = build_network(load(tidy(dict(zip(NAMES, [*curves, (DAYS % 30 < 9) * 7], strict=True)))))
    assert sorted(built.places["name"]) == sorted(NAMES)
    assert sorted(np.bincount(built.labels)) == [1, 3, 4]
    return built


def check(network, names, edges, communities=None):
    """`names` maps a file's ids to labels, and `edges` are its (id, id, weight)."""
    own = network.places["name"].tolist()
    assert list(names.values()) == own
    assert len(edges) == len(network.graph.links)
    assert {frozenset((names[a], names[b])): float(weight) for a, b, weight in edges} == pytest.approx(
        {frozenset((own[a], own[b])): network.graph.weights[a, b] for a, b in network.graph.links}
    )
    if communities is not None:
        assert np.nan_to_num([float(number or 0) for number in communities]).tolist() == network.labels.tolist()


def test_graphml_is_read_by_igraph(network, tmp_path):
    [file] = export_network(network, tmp_path / "x.graphml")
    read = igraph.Graph.Read_GraphML(str(file))
    assert not read.is_directed()
    check(network, dict(enumerate(read.vs["label"])), [(*e.tuple, e["weight"]) for e in read.es], read.vs["community"])


def test_pajek_is_read_by_igraph(network, tmp_path):
    [file] = export_network(network, tmp_path / "x.net")
    read = igraph.Graph.Read_Pajek(str(file))
    check(network, dict(enumerate(map(html.unescape, read.vs["name"]))), [(*e.tuple, e["weight"]) for e in read.es])


def test_pajek_is_told_that_names_are_utf8(network, tmp_path):
    [file] = export_network(network, tmp_path / "x.net")
    assert file.read_bytes().startswith(b"\xef\xbb\xbf*Vertices")


def test_gexf_is_read_as_plain_xml(network, tmp_path):
    [file] = export_network(network, tmp_path / "x.GEXF")
    root = ElementTree.parse(file)
    nodes, key = root.findall(".//{*}node"), root.find(".//{*}attribute[@title='community']").get("id")
    values = [node.find(f".//{{*}}attvalue[@for='{key}']") for node in nodes]
    edges = [[edge.get(name) for name in ("source", "target", "weight")] for edge in root.findall(".//{*}edge")]
    check(
        network, {n.get("id"): n.get("label") for n in nodes}, edges, [v is not None and v.get("value") for v in values]
    )


def test_gephis_tables_are_read_by_the_standard_library(network, tmp_path):
    files = export_network(network, tmp_path / "x.csv")
    assert [file.name for file in files] == ["x_nodes.csv", "x_edges.csv"]
    nodes, edges = (list(csv.DictReader(file.read_text("utf-8").splitlines())) for file in files)
    assert "'=1+1" in [node["Label"] for node in nodes]  # A spreadsheet must not run it.
    names = {node["Id"]: node["Label"].replace("'=", "=") for node in nodes}
    check(network, names, [(e["Source"], e["Target"], e["Weight"]) for e in edges], [n["community"] for n in nodes])


def test_cypher_is_run_twice_by_a_graph_database(network, tmp_path):
    [file] = export_network(network, tmp_path / "x.cypher")
    columns = network.to_frame().rename(columns={"place": "name"}).dtypes.items()
    schema = ", ".join(f"{name} {'STRING' if kind == 'str' else 'DOUBLE'}" for name, kind in columns)
    with kuzu.Database(max_db_size=2**28, buffer_pool_size=2**27) as database, kuzu.Connection(database, 1) as run:
        run.execute(f"CREATE NODE TABLE Place(id STRING PRIMARY KEY, {schema})")
        run.execute("CREATE REL TABLE SIMILAR_TO(FROM Place TO Place, weight DOUBLE)")
        for statement in file.read_text("utf-8").splitlines() * 2:
            run.execute(statement)
        nodes = run.execute("MATCH (p:Place) RETURN p.id, p.name, p.community").get_all()
        edges = run.execute("MATCH (a)-[s:SIMILAR_TO]->(b) RETURN a.id, b.id, s.weight").get_all()
    check(network, {key: name for key, name, _ in nodes}, edges, [number for *_, number in nodes])


def test_a_control_character_cannot_break_the_xml(tmp_path):
    built = build_network(load(tidy({f"Area\x01{at}": DAYS + at for at in range(4)})))
    [file] = export_network(built, tmp_path / "x.graphml")
    assert igraph.Graph.Read_GraphML(str(file)).vs["label"] == [f"Area {at}" for at in range(4)]


def test_a_file_that_cannot_be_written_gets_a_message(network, tmp_path):
    with pytest.raises(WaveAtlasError, match="Cannot write"):
        export_network(network, tmp_path / "missing" / "x.gexf")


def test_the_command_follows_the_preset_and_exports(tmp_path):
    cases = {f"P{at}": np.arange(200) * (at + 1) + 1 for at in range(6)} | {"Late": (np.arange(200) > 190) * 1}
    tidy(cases, start="2020-01-01").to_csv(tmp_path / "own.csv", index=False)
    flags = [
        "--data",
        tmp_path / "own.csv",
        "--preset",
        "elmouden2020",
        "--metric",
        "cases",
        "--export",
        tmp_path / "x.net",
    ]
    result = CliRunner().invoke(main, ["network", *map(str, flags)])
    table = pd.read_csv(io.StringIO(result.stdout))
    assert list(table.columns[:6]) == ["code", "place", "community", "degree", "closeness", "betweenness"]
    assert table["contamination_days"].tolist() == [152] * 6
    assert "No cases reported, so left out: Late." in result.stderr
    assert igraph.Graph.Read_Pajek(str(tmp_path / "x.net")).degree() == table["degree"].tolist()


def test_the_command_refuses_an_unknown_format():
    result = CliRunner().invoke(main, ["network", "--export", "x.png"])
    assert (result.exit_code, "must end in .gexf" in result.stderr) == (1, True)


def test_the_terminal_gets_a_summary(network, capsys):
    terminal.show(summary(network))
    printed = capsys.readouterr()
    assert "fell into 2 communities" in printed.out
    assert "Louvain" in printed.out
    assert "stand clearly apart" in printed.err


def test_the_page_loads_no_heavy_library_until_it_is_drawn():
    script = "import sys, waveatlas.components.pages.network.page; print({'networkx', 'sklearn'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
