"""The two-layer clustering, against planted groups and plain implementations."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import tidy
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import OneHotEncoder

from waveatlas.analytics import WaveAtlasError, load
from waveatlas.analytics.peers import layers
from waveatlas.analytics.peers.analysis import find_peers
from waveatlas.analytics.peers.comparison import compare_layers, spread
from waveatlas.analytics.peers.consensus import consensus
from waveatlas.analytics.peers.options import PAPER_VARIABLES, PeerOptions

QUICK = PeerOptions(runs=10)
PAPER = PeerOptions.from_preset("riofrio2021")


def regions(levels, populations, **layout):
    series = {f"Area {at:02}": np.full(30, level) for at, level in enumerate(levels)}
    return load(tidy(series, population=np.repeat(populations, 30), **layout))


def rand_index_by_pairs(one, other):
    pairs = np.array([(one[a] == one[b], other[a] == other[b]) for a, b in combinations(range(len(one)), 2)])
    expected = pairs[:, 0].sum() * pairs[:, 1].sum() / len(pairs)
    return (pairs.all(axis=1).sum() - expected) / (pairs.sum() / 2 - expected)


@pytest.fixture(scope="module")
def world():
    return find_peers(load(), QUICK)


@pytest.fixture(scope="module")
def with_world_bank(public):
    return load([public / "jhu", public / "worldbank"])


@pytest.mark.parametrize(("embedding", "runs", "period"), [("som", 10, 1), ("som", 1, 7), ("tsne", 2, 1)])
def test_planted_families_are_found_and_described(embedding, runs, period):
    family, noise = np.arange(24) % 3, np.random.default_rng(1).uniform(0.9, 1.1, (2, 24))
    people = np.array([1e5, 1e7, 1e6])[family] * noise[0]
    dataset = regions(people * np.array([1e-5, 1e-4, 1e-3])[family] * noise[1], people, period=period)
    peers = find_peers(dataset, PeerOptions(peer_groups=3, embedding=embedding, runs=runs))
    assert peers.group.tolist() == (family + 1).tolist()
    assert [profile.description for profile in peers.profiles] == [
        "small populations and few reported cases",
        "large populations",
        "many reported cases",
    ]


def test_the_first_layer_matches_plain_implementations(world):
    scaled = world.selection.scaled
    complete = fcluster(linkage(scaled, "complete", "cityblock"), 10, "maxclust")
    assert adjusted_rand_score(complete, world.first_layer[1]) == 1
    means = np.array([scaled[world.first_layer[3] == label].mean(axis=0) for label in range(10)])
    assert np.linalg.norm(scaled[:, None] - means, axis=2).argmin(axis=1).tolist() == world.first_layer[3].tolist()
    np.testing.assert_array_equal(
        layers.one_hot(world.first_layer), OneHotEncoder().fit_transform(world.first_layer.T).toarray()
    )
    table = world.agreement_frame().set_index("method")
    assert table["birch"]["K-means"] == pytest.approx(rand_index_by_pairs(world.first_layer[2], world.first_layer[3]))


def test_a_representative_is_the_member_nearest_the_mean(world):
    table, scaled = world.to_frame(), pd.DataFrame(world.selection.scaled)
    offset = ((scaled - scaled.groupby(table["birch"]).transform("mean")) ** 2).sum(axis=1)
    listed = world.representative_frame()
    assert listed.groupby("method")["places"].sum().tolist() == [len(table)] * 5
    birch = listed.query("method == 'BIRCH'").sort_values("cluster")
    chosen = table.reset_index().set_index("place").loc[birch["place"], "index"]
    np.testing.assert_allclose(offset[chosen], offset.groupby(table["birch"]).min())


def test_firmness_is_the_share_of_peers_that_runs_keep_together(world):
    together = (world.runs[:, :, None] == world.runs[:, None, :]).mean(axis=0)
    for position in range(0, len(world.group), 7):
        others = world.peers_of(position)
        assert {position, *others} == set(np.flatnonzero(world.group == world.group[position]))
        assert world.firmness[position] == pytest.approx(together[position, others].mean())
        np.testing.assert_array_equal(world.together(position), together[position])


def test_the_papers_measures_of_a_layout():
    points = np.array([[0.0, 0], [0, 0], [3, 0], [1, 4], [1, 4], [4, 0]])
    variance, separation = spread(points, np.array([5, 5, 5, 2, 2, 7]))
    assert variance == pytest.approx(np.var([1, 1, 2]) / 3)
    assert separation == pytest.approx((3 + 4 + 5) / 3)


@given(st.lists(st.integers(0, 3), min_size=4, max_size=30), st.integers(0, 1000))
def test_the_vote_ignores_how_runs_number_their_clusters(labels, seed):
    start, random = layers.renumbered(np.array(labels)), np.random.default_rng(seed)
    assert consensus(np.array([random.permutation(4)[start] for _ in range(3)]), start).tolist() == start.tolist()
    runs = np.where(random.random((5, len(start))) < 0.3, random.integers(0, 4, (5, len(start))), start)
    renamed = np.array([random.permutation(4)[run] for run in runs])
    assert consensus(runs, start).tolist() == consensus(renamed, start).tolist()


def test_runs_overrule_the_start_and_dissolve_a_deserted_group():
    runs = np.array([[0] * 8 + [1] * 8] * 3)
    assert consensus(runs, np.array([0] * 7 + [1] * 9)).tolist() == runs[0].tolist()
    assert consensus(runs, np.array([0] * 7 + [1] * 2 + [2] * 7)).tolist() == runs[0].tolist()


@settings(max_examples=12)
@given(
    st.lists(st.tuples(st.sampled_from([0, 1, 2, 900]), st.sampled_from([1e4, 1e7])), min_size=6, max_size=14),
    st.sampled_from(["per-person", "totals", "none"]),
)
def test_any_small_data_gives_groups_that_never_split_twins(places, scaling):
    dataset, options = regions(*zip(*places, strict=True)), PeerOptions(runs=10, scaling=scaling, peer_groups=4)
    if len(set(places)) == 1:
        with pytest.raises(WaveAtlasError, match="no variable to compare"):
            find_peers(dataset, options)
        return
    table = find_peers(dataset, options).to_frame()
    assert set(table["group"]) == set(range(1, table["group"].max() + 1))
    assert table.groupby([str(place) for place in places])["group"].nunique().max() == 1
    assert np.isfinite(table[["x", "y"]]).all(axis=None)


def test_a_seed_repeats_and_progress_can_cancel(world):
    told = []
    again = find_peers(load(), QUICK, progress=lambda *step: told.append(step))
    pd.testing.assert_frame_equal(again.to_frame(), world.to_frame())
    assert told == [(done, 11) for done in range(12)]

    def cancel(done, total):
        if done == 2:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        find_peers(load(), progress=cancel)


def test_two_seeds_agree_although_their_runs_do_not(archive):
    one, other = (find_peers(archive, PeerOptions(seed=seed)) for seed in (0, 1))
    assert adjusted_rand_score(one.group, other.group) >= 0.9
    assert adjusted_rand_score(one.runs[0], other.runs[0]) < 0.8


def test_the_papers_preset(with_world_bank):
    peers = find_peers(with_world_bank, PAPER)
    table = peers.to_frame().set_index("code")
    assert {variable.name for variable in peers.selection.variables} == set(PAPER_VARIABLES)
    assert (len(table) >= 163, table["group"].nunique(), str(peers.date)) == (True, 10, "2020-06-23")
    assert table.loc["ESP", ["cases", "deaths", "recoveries"]].tolist() == [246_752, 28_325, 150_376]
    assert table["gdp"]["ESP"] == pytest.approx(1.4e12, rel=0.01)
    assert peers.left_out_frame().set_index("code")["reason"]["TWN"] == "No figure for purchasing power"

    compared = compare_layers(peers).to_frame().set_index(["embedding", "layers"])
    assert compared["mean_variance"]["som", 2] == pytest.approx(spread(peers.points, peers.group)[0])
    assert compared["adjusted_rand_index"].between(0.1, 0.95).all()


def test_a_variable_that_has_ended_is_named(with_world_bank):
    peers = find_peers(with_world_bank, replace(PAPER, totals_to="2022-01-01"))
    assert [(each.name, each.reason) for each in peers.selection.unused] == [
        ("recoveries", "The series ended on 2021-08-04.")
    ]
