"""Previews, pinned links and downloads, as a script would fetch them."""

import html
import io
import re

import numpy as np
import pandas as pd
import pytest
from Bio import Phylo
from made_up import epidemics, tidy
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import squareform

from waveatlas.analytics import analyze, load
from waveatlas.components.methods import DOWNLOADS
from waveatlas.components.server.app import create_app
from waveatlas.components.work.data_request import DataRequest

ODD = ['<a href="x">{%config%}</a>', "=1+1", "Côte d'Or (x:1, y;)"]
TABLE = tidy(epidemics(20, 120)).replace(dict(zip(("P00", "P01", "P02"), ODD, strict=True)))


def serve(path):
    server = create_app(DataRequest((path,))).server
    return server.test_client(), server.extensions["site"]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    TABLE.to_csv(path := tmp_path_factory.mktemp("sharing") / "data.csv", index=False)
    client, _ = serve(path)
    assert client.get("/download/outlook.csv").status_code == 200  # It waits for the outlook.
    return client


def tag(page, name):
    return html.unescape(re.search(f'property="og:{name}" content="([^"]*)"', page)[1])


def test_previews_keep_names_as_text_and_survive_bad_links(client):
    for path in ("/", "/brief"):
        page = client.get(path, query_string={"place": ODD[0]}).text
        assert ODD[0] in tag(page, "title")
        assert ODD[0] in tag(page, "description")
        assert '<a href="x">' not in page
    assert "no place called" in client.get("/brief?place=Narnia").text


@pytest.mark.parametrize("name", [name for name in DOWNLOADS if "." not in name])
def test_every_table_downloads_as_csv_and_excel(client, name):
    as_csv, as_excel = (client.get(f"/download/{name}.{end}") for end in ("csv", "xlsx"))
    assert "attachment" in as_csv.headers["Content-Disposition"], as_csv.text
    plain, book = pd.read_csv(io.BytesIO(as_csv.data)), pd.read_excel(io.BytesIO(as_excel.data), engine="openpyxl")
    assert (list(plain), len(plain)) == (list(book), len(book))
    if len(plain) and "place" in plain:  # Only the CSV guards a formula, and both keep every name whole.
        assert plain["place"].tolist() == book["place"].replace("=1+1", "'=1+1").tolist()
        assert set(book["place"].dropna()) <= set(TABLE["place"])


def test_a_download_is_of_the_view_or_is_refused(client):
    table = pd.read_csv(io.BytesIO(client.get("/download/groups.csv?date=2021-03-08&groups=2").data))
    assert (set(table["end"]), table["group"].max()) == ({"2021-03-05"}, 2)
    for query in ("place=Narnia", "groups=99", "date=1999-01-01", "version=0000", "metrc=deaths"):
        refusal = client.get(f"/download/groups.csv?{query}")
        assert (refusal.status_code, "instead" in refusal.text) == (400, False), query
    assert {client.get(f"/download/{name}").status_code for name in ("groups.exe", "nothing.csv", "groups")} == {404}


def test_the_newick_tree_reads_back_with_its_names_and_heights(client):
    tree = Phylo.read(io.StringIO(client.get("/download/tree.nwk").text), "newick")
    analysis = analyze(load(TABLE))
    leaves = {leaf.name: leaf for leaf in tree.get_terminals()}
    ordered = [leaves[name] for name in analysis.curves.dataset.places["name"]]
    distances = [[tree.distance(first, second) for second in ordered] for first in ordered]
    np.testing.assert_allclose(distances, 2 * squareform(cophenet(analysis.tree(-1))), rtol=1e-6)


@pytest.mark.usefixtures("home")
def test_a_pinned_link_outlives_new_data_and_new_defaults(tmp_path):
    TABLE.to_csv(path := tmp_path / "data.csv", index=False)
    client, site = serve(path)
    pinned, before = site.view({}).spelled_out(), client.get("/download/groups.csv").data
    tidy(epidemics(20, 127, seed=1)).to_csv(path, index=False)
    client = create_app(
        DataRequest((path,)), changes={"groups": 4, "places": ("P05", "P06", "P07")}
    ).server.test_client()
    assert client.get("/download/groups.csv").data != before
    assert client.get("/download/groups.csv", query_string=pinned).data == before
    assert "latest data instead" in client.get("/brief", query_string=pinned | {"version": "0" * 16}).text
