"""The network's methods: against independent implementations, on planted families, and on awkward data."""

from itertools import combinations

import dtw
import igraph
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from made_up import tidy
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from waveatlas.analytics import Settings, WaveAtlasError, load
from waveatlas.analytics.network import features, graph, structure
from waveatlas.analytics.network.analysis import build_network
from waveatlas.analytics.network.history import ABSENT, community_history
from waveatlas.analytics.network.options import NetworkOptions
from waveatlas.analytics.network.profiles import profile
from waveatlas.analytics.network.result import Network

DAYS = np.arange(140)
PAPER = NetworkOptions.from_preset("elmouden2020")


def wave(peak, width=9):
    return np.exp(-(((DAYS - peak) / width) ** 2) / 2)


SHAPES = [wave(30), wave(110), wave(30) + wave(100), np.exp(DAYS / 30 - 4.7), np.full(len(DAYS), 0.4), wave(70, 25)]


def families(sizes, *, shapes=SHAPES, noise=0.1, latest_start=0, populations=True, period=1, seed=0):
    """A table in which the place "2-5" is the sixth of the third family."""
    random, parts = np.random.default_rng(seed), []
    for family, size in enumerate(sizes):
        for member in range(size):
            people = int(10 ** random.uniform(5.7, 7.7))
            curve = np.pad(shapes[family], (random.integers(latest_start + 1), 0))[: len(DAYS)]
            counts = random.poisson(curve * people * 2e-4 * random.lognormal(0, noise, len(DAYS)))
            series = {f"{family}-{member}": counts.reshape(-1, period).sum(axis=1)}
            parts.append(tidy(series, population=people if populations else None, period=period))
    return pd.concat(parts, ignore_index=True)


def match(network, column="community"):
    table = network.to_frame()
    return adjusted_rand_score(table["place"].str[0], table[column].fillna(0))


def as_igraph(linked):
    return igraph.Graph.Adjacency(linked.tolist(), mode="undirected")


@pytest.fixture(scope="module")
def world():
    return build_network(load())


@pytest.mark.parametrize(
    ("sizes", "how"),
    [
        ([10, 10], {}),
        ([4, 4, 4], {}),
        ([40, 5, 12, 7], {}),
        ([8] * 6, {"noise": 0.3}),
        ([12, 9, 15], {"latest_start": 20}),
        ([12, 9, 15, 6], {"populations": False}),
        ([12, 9, 15], {"period": 7}),
        ([10] * 4, {"shapes": [wave(peak, 7) for peak in (25, 55, 85, 115)]}),
        ([10] * 3, {"shapes": [wave(70, 30) * level for level in (0.2, 1, 5)]}),
        ([25], {}),
    ],
)
def test_planted_families_and_their_number_are_found_unaided(sizes, how):
    network = build_network(load(families(sizes, **how)))
    assert (network.communities.k, network.communities.clear) == (len(sizes), True)
    assert match(network, "community_absolute") == match(network, "community_normalised") == 1
    assert match(network, "community_louvain") == 1 or len(sizes) == 1  # Modularity always divides a graph.


def test_an_odd_place_is_isolated_and_an_odd_pair_is_a_piece():
    network = build_network(load(families([15, 15, 2, 1])))
    table = network.to_frame().set_index("place")
    assert table.loc["3-0", "community"] is pd.NA
    assert table.loc["3-0", ["degree", "closeness", "betweenness", "component"]].tolist() == [0, 0, 0, 4]
    assert (network.communities.k, table["community"].nunique(), match(network)) == (2, 3, 1)


def test_the_papers_similarity_is_that_of_an_independent_implementation():
    random, starts = np.random.default_rng(1), [0, 3, 3, 9, 14]
    cases, deaths = (random.integers(1, top, (5, 30)) * (np.arange(30) >= np.c_[starts]) for top in (90, 6))
    people = np.array([1e6, 4e6, 2e5, 9e6, 3e6])
    table = tidy(dict(zip("ABCDE", cases, strict=True))).assign(new_deaths=deaths.ravel(), population=people.repeat(30))
    network = build_network(load(table), NetworkOptions(recipe="paper", sigma=1.5, epsilon=0.2))

    squares = np.zeros((5, 5))
    for numbers in (people, 30 - np.array(starts), cases.sum(axis=1), deaths.sum(axis=1)):
        squares += (np.subtract.outer(numbers, numbers) / np.ptp(numbers)) ** 2
    for daily in (cases, deaths, deaths / cases.clip(1)):
        curves = [row[start:] for row, start in zip(daily, starts, strict=True)]
        width = np.ptp(np.concatenate(curves))
        for a, b in combinations(range(5), 2):
            cost = dtw.dtw(curves[a] / width, curves[b] / width, dist_method="sqeuclidean", step_pattern="symmetric1")
            squares[[a, b], [b, a]] += cost.distance
    similarity = np.exp(-squares / (2 * 1.5**2))
    np.testing.assert_allclose(network.graph.similarity, similarity)
    np.testing.assert_array_equal(network.graph.linked, (similarity > 0.2) & ~np.eye(5, dtype=bool))
    assert 0 < len(network.graph.links) < 10


def test_spectral_clustering_follows_its_definition():
    network = build_network(load(), NetworkOptions(epsilon=0.6, communities=4))
    assert network.graph.pieces.max() == 0
    weights = network.graph.weights + np.eye(len(network.labels))
    root = np.diag(weights.sum(axis=1) ** -0.5)
    vectors, sizes, _ = np.linalg.svd(root @ weights @ root)  # Singular values are the absolute eigenvalues.
    np.testing.assert_allclose(np.abs(network.communities.eigenvalues), sizes, atol=1e-10)
    top = vectors[:, :4]
    for method, rows in (("absolute", top), ("normalised", top / np.linalg.norm(top, axis=1)[:, None])):
        expected = KMeans(4, n_init=20, random_state=7).fit_predict(rows)
        assert adjusted_rand_score(expected, network.communities.by(method)) > 0.95


def test_the_measures_are_those_of_igraph(world):
    other, table, places = as_igraph(world.graph.linked), world.to_frame(), len(world.labels)
    assert table["degree"].tolist() == other.degree()
    np.testing.assert_allclose(table["betweenness"] * (places - 1) * (places - 2) / 2, other.betweenness(), atol=1e-8)
    reached = np.array([len(other.subcomponent(place)) - 1 for place in range(places)])
    np.testing.assert_allclose(table["closeness"], np.nan_to_num(other.closeness()) * reached / (places - 1))
    assert adjusted_rand_score(table["component"], other.connected_components().membership) == 1
    weights = [world.graph.weights[edge.tuple] for edge in other.es]
    np.testing.assert_allclose(
        world.cohesion.modularity, [other.modularity(found, weights) for found in world.communities.partitions.tolist()]
    )
    assert world.cohesion.modularity[-1] > other.community_multilevel(weights).modularity - 0.03
    for row in world.community_frame().itertuples():
        members = np.flatnonzero(world.labels == row.community).tolist()
        inside, outside = other.subgraph(members), places - len(members)
        touched = {place for around in other.neighborhood(members) for place in around}
        assert row.intra_density == pytest.approx(inside.density(), nan_ok=True)
        assert row.inter_density * outside * len(members) == pytest.approx(
            sum(other.degree(members)) - 2 * inside.ecount()
        )
        assert row.group_degree * outside == pytest.approx(len(touched) - len(members))


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(4, 14), st.floats(0.2, 1))
def test_the_cuts_are_the_smallest_and_do_split(seed, places, density):
    linked = np.triu(np.random.default_rng(seed).random((places, places)) < density, 1)
    network = graph.Graph(np.where(linked | linked.T, 0.0, 9.0), 1, 0.5)
    found = structure.robustness(network, structure.centrality(network).betweenness)
    whole, members = as_igraph(network.linked), set(np.flatnonzero(network.pieces == 0).tolist())
    piece = whole.subgraph(members)
    assert len(found.links) == piece.edge_connectivity()
    if len(found.places):
        assert (len(found.places), found.proven) == (piece.vertex_connectivity(), True)
        assert not whole.subgraph(members - set(found.places.tolist())).is_connected()
    else:
        assert whole.is_clique(members)
    rest = whole.subgraph(members - set(found.halving.tolist()))
    assert max(rest.connected_components().sizes()) <= max(len(members) / 2, 1)


def test_a_piece_too_dense_to_search_gives_a_bound(monkeypatch):
    monkeypatch.setattr(structure, "_MOST_FLOW_WORK", 0)
    ring = np.abs(np.subtract.outer(np.arange(12), np.arange(12)))
    found = structure.robustness(graph.Graph(np.minimum(ring, 12 - ring) * 1.0, 2, 0.5), np.zeros(12))
    assert (len(found.places), found.proven) == (4, False)


@settings(max_examples=25)
@given(
    arrays(np.int64, st.tuples(st.integers(4, 9), st.integers(2, 25)), elements=st.integers(-3, 50)),
    st.sampled_from(["standard", "paper"]),
    st.sampled_from(
        [{}, {"epsilon": 1.0}, {"epsilon": 1e-300}, {"sigma": 1e-300}, {"sigma": 1000.0}, {"communities": 20}]
    ),
)
def test_any_counts_give_a_sound_network(counts, recipe, changes):
    counts[:, -1] = np.abs(counts[:, -1]) + 1
    table = tidy({f"P{at}": row for at, row in enumerate(counts)}).assign(new_deaths=counts.ravel() // 20)
    network = build_network(load(table), NetworkOptions(recipe=recipe, **changes))
    assert np.isfinite(network.graph.distance).all()
    assert np.isfinite(network.positions).all()
    assert len(np.unique(network.positions.round(3), axis=0)) == len(counts)
    for labels in network.communities.partitions:
        np.testing.assert_array_equal(labels == 0, network.graph.degree == 0)
        assert all(len(set(network.graph.pieces[labels == number])) == 1 for number in range(1, labels.max() + 1))


def test_the_default_is_sparse_and_its_settings_can_be_typed_in_again(world):
    assert 6 < world.graph.degree.mean() < 14
    assert (world.labels == 0).mean() < 0.05
    again = build_network(load(), NetworkOptions(sigma=world.graph.sigma, epsilon=world.graph.epsilon))
    pd.testing.assert_frame_equal(again.to_frame(), world.to_frame())


def test_a_stored_network_comes_back_the_same(world):
    stored = world.arrays()
    assert not any(array.dtype.hasobject for array in stored.values())
    restored = Network.from_arrays(world.dataset, world.options, stored)
    pd.testing.assert_frame_equal(restored.to_frame(), world.to_frame())
    assert (restored.profiles.metrics, restored.profiles.unused) == (("cases", "deaths", "recoveries"), ())


def test_nothing_after_the_date_is_used():
    table = families([6, 6, 6])
    cut = build_network(load(table), NetworkOptions(until="2021-03-15"))
    pd.testing.assert_frame_equal(cut.to_frame(), build_network(load(table.query("date <= '2021-03-15'"))).to_frame())


def test_the_history_shows_families_parting():
    dataset = load(families([8, 8, 1], shapes=[wave(30) + 0.05, wave(30) + wave(115) + 0.05, wave(135, 3)]))
    history = community_history(dataset)
    assert history.dates[-1] == dataset.dates[-1]
    assert [len(set(labels[:16])) for labels in history.labels[[2, -1]]] == [1, 2]
    assert history.labels[[0, -1], 16].tolist() == [ABSENT, 0]


def test_other_counts_are_used_only_where_they_are_reported():
    table = families([8, 8])
    table["new_tests"] = (table["new_cases"] * 10 + 5).where(table["place"].str[-1] < "4")
    network = build_network(load(table))
    assert network.to_frame()["total_tests"].notna().sum() == 8
    assert match(network) == 1
    assert build_network(load(table), NetworkOptions(curves=("cases",))).profiles.metrics == ("cases",)


def test_deaths_alone_can_tell_families_apart():
    table = families([8, 8], shapes=[np.ones(len(DAYS))] * 2)
    deaths = families([8, 8], shapes=[wave(30) / 10, wave(110) / 10])["new_cases"]
    assert match(build_network(load(table.assign(population=1e6, new_deaths=deaths)))) == 1


def test_the_preset_is_the_papers_date_and_uses_tests(public):
    assert (PAPER.recipe, PAPER.until) == ("paper", "2020-05-31")
    dataset = load(public / "samples" / "owid-covid-data_2020.csv")
    profiles, tracks = profile(dataset.as_of(PAPER.until), PAPER)
    found = features.as_published(profiles, tracks)
    assert profiles.metrics == ("cases", "deaths", "tests")
    assert {feature.name: feature.trust.sum() for feature in found}["curve of tests"] > 50


def test_a_few_odd_places_do_not_make_a_hairball_of_the_rest(public):
    network = build_network(load(public / "samples" / "owid-monkeypox-data.csv"))
    assert (network.graph.degree.mean() < 12, network.cohesion.modularity[0] > 0.3) == (True, True)


def test_recoveries_are_left_out_once_they_have_ended(archive):
    early, late = (profile(archive.as_of(date), NetworkOptions())[0] for date in ("2021-06-01", "2022-01-01"))
    assert "recoveries" in early.metrics
    assert late.unused == ("Reports of recoveries ended on 2021-08-04, so they are left out.",)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"until": "2020-05-30"}, "the data starts on 2021-01-01"),
        ({"until": "May"}, "must be a date"),
        ({"metric": "tests"}, "no metric “tests”"),
        ({"curves": ("tests",)}, "no metric “tests”"),
        ({"epsilon": float("nan")}, "from 0 to 1"),
        ({}, "at least 4 places with cases"),
    ],
)
def test_mistakes_get_a_clear_message(changes, words):
    with pytest.raises(WaveAtlasError, match=words):
        build_network(load(tidy({"A": [1, 2], "B": [3, 4], "C": [0, 1], "D": [0, 0]})), NetworkOptions(**changes))


def test_of_too_many_places_the_largest_are_kept_and_named_as_such(monkeypatch):
    monkeypatch.setattr("waveatlas.analytics.network.profiles.MOST_PLACES", 6)
    network = build_network(load(tidy({f"P{at}": np.arange(30) * at for at in range(10)})))
    assert list(network.places["name"]) == [f"P{at}" for at in range(4, 10)]
    reasons = ["No cases reported", *["Not among those with the most cases"] * 3]
    assert network.left_out_frame()["reason"].tolist() == reasons


def test_too_many_links_are_refused(monkeypatch):
    monkeypatch.setattr(graph, "_MOST_WORK", 4500)
    dataset = load(families([15, 15]))
    assert len(build_network(dataset).graph.links) <= 150
    with pytest.raises(WaveAtlasError, match="Raise `epsilon`"):
        build_network(dataset, NetworkOptions(epsilon=1e-9))


def test_progress_only_rises_and_can_cancel():
    dataset, seen = load(families([5, 5])), []
    build_network(dataset, progress=lambda done, total: seen.append(done / total))
    assert (seen, seen[-1]) == (sorted(seen), 1)
    with pytest.raises(ZeroDivisionError):
        build_network(dataset, progress=lambda done, total: 1 / 0)


def test_only_the_metric_is_shared_with_the_atlas():
    assert NetworkOptions.declared().keys() & Settings.declared().keys() == {"metric"}
