"""The tree, the cut and the indices, against independent implementations."""

from dataclasses import replace
from time import sleep

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import epidemics, tidy
from scipy.cluster.hierarchy import fcluster, leaves_list, linkage, to_tree
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score, silhouette_samples

from waveatlas.analytics import Settings, WaveAtlasError, analyze, dtw_matrix, load
from waveatlas.analytics.groups import analysis, cut
from waveatlas.analytics.groups.distances import distance_sums
from waveatlas.analytics.groups.folding import open_merges, tips
from waveatlas.analytics.groups.transition import merge_heights
from waveatlas.analytics.groups.window import grow_tree

seeds = st.integers(0, 10**6)


def random_dataset(seed, places=25, days=35):
    rng = np.random.default_rng(seed)
    levels = rng.lognormal(5, 1.5, (places, 1)) * np.exp(rng.normal(0, 0.04, (places, days)).cumsum(axis=1))
    return load(tidy({f"P{at:02}": row for at, row in enumerate(levels)}))


@given(seeds, st.integers(2, 30), st.integers(2, 6))
def test_with_no_smallest_size_the_cut_is_scipys(seed, n, groups):
    tree = linkage(pdist(np.random.default_rng(seed).normal(size=(n, 2))), "average")
    assert adjusted_rand_score(cut.cut_tree(tree, groups, 0)[0], fcluster(tree, groups, "maxclust")) == 1


@given(seeds, st.integers(3, 30))
def test_heights_match_a_walk_down_the_tree(seed, n):
    tree = linkage(pdist(np.random.default_rng(seed).normal(size=(n, 2))), "average")
    expected = np.empty((n, 3))

    def walk(node, above):
        for child, sibling in ((node.left, node.right), (node.right, node.left)):
            if child.is_leaf():
                expected[child.id] = sibling.dist, node.dist, above
            else:
                walk(child, node.dist)

    walk(to_tree(tree), np.nan)
    np.testing.assert_array_equal(np.transpose(merge_heights(tree, ties_at_once=True)), expected)


@pytest.mark.parametrize("seed", range(5))
def test_silhouette_pull_and_equation_2_follow_their_definitions(seed):
    analysis = analyze(random_dataset(seed))
    distances, groups = squareform(dtw_matrix(analysis.curves.window(0).compared)), analysis.group[0]
    np.testing.assert_allclose(analysis.silhouette[0], silhouette_samples(distances, groups, metric="precomputed"))
    for place, row in enumerate(distances):
        own = groups == groups[place]
        toward = min(set(groups[~own]), key=lambda group, row=row: row[groups == group].mean())
        other = groups == toward
        a, b = row[own].sum() / (own.sum() - 1), row[other].mean()
        assert (analysis.pull[0, place], analysis.pull_toward[0, place]) == (pytest.approx(a / (a + b)), toward)
        printed = other.sum() * row[own].sum() / (own.sum() * (row[own].sum() + row[other].sum()))
        assert analysis.equation_2[0, place] == pytest.approx(printed)
        assert analysis.nearest(0, place)[0][0] == np.argsort(row)[1]


def test_distances_are_summed_by_label():
    rng = np.random.default_rng(1)
    distances, labels = pdist(rng.normal(size=(40, 2))), rng.integers(-1, 3, 40)
    expected = squareform(distances) @ (labels[:, None] == np.arange(3))
    np.testing.assert_allclose(distance_sums(distances, labels), expected)


@given(seeds)
def test_groups_are_ordered_and_do_not_depend_on_the_diseases_scale(seed):
    dataset = random_dataset(seed)
    analysis = analyze(dataset)
    for _, window in analysis.to_frame().groupby("window"):
        assert window.groupby("group")["rate"].mean().is_monotonic_increasing
        assert (window.groupby("group")["is_medoid"].sum() == 1).all()
        assert window["group"].value_counts().min() >= 2
        assert window["transition_index"].dropna().between(0, 1).all()
    rarer = replace(dataset, places=dataset.places.assign(population=1e10))
    np.testing.assert_array_equal(analyze(rarer).group, analysis.group)


def test_an_outlier_joins_the_nearest_group_and_is_marked():
    levels = [*np.linspace(10, 12, 15), *np.linspace(300, 330, 15), *np.linspace(1500, 1600, 15), 20000]
    table = analyze(
        load(tidy({f"P{at:02}": [level] * 21 for at, level in enumerate(levels)})), grouping="cut"
    ).to_frame()
    assert table["group"].tolist() == [1] * 15 + [2] * 15 + [3] * 16
    assert table["is_outlier"].tolist() == [False] * 45 + [True]


def test_the_last_window_ends_on_the_last_date():
    table = analyze(random_dataset(0, days=40), Settings(window=14, step=5)).to_frame().drop_duplicates("window")
    assert str(table["end"].iloc[-1].date()) == "2021-02-09"
    assert set((table["end"] - table["start"]).dt.days) == {13}
    assert set(table["end"].diff().dropna().dt.days) == {5}


def test_aligned_places_keep_their_own_dates():
    wave = list(range(1, 41))
    dataset = load(
        tidy({"Early": wave + [40] * 10, "Mid": [0] * 5 + wave + [40] * 5, "Late": [0] * 10 + wave, "Never": [0] * 50})
    )
    settings = Settings(align="first-case", reference="Mid", clean=False, smoothing=1)
    first = analyze(dataset, settings).to_frame().query("window == 1").set_index("place")
    assert first["start"].astype(str).tolist()[:3] == ["2020-12-31", "2021-01-10", "2021-01-05"]
    assert first["rate"].tolist()[:3] == [10, 10, 10]
    filtered = analyze(dataset, replace(settings, earlier_only=True)).to_frame().query("window == 1")
    assert filtered["status"].tolist() == ["ok", "started later", "ok", "no first record"]


def test_places_and_continents_can_be_chosen():
    dataset = load()
    chosen = analyze(dataset, Settings(places=("Spain", "fr", "BRA", "Tuvalu"), continent="Europe")).to_frame()
    assert set(chosen["code"]) == {"ESP", "FRA"}
    with pytest.raises(WaveAtlasError, match="no place called “Spian”"):
        analyze(dataset, Settings(places=("Spian",)))


def test_counts_without_a_population_need_the_shape_scale():
    dataset = load(
        tidy(
            {"Small": np.arange(30.0), "Large": np.arange(30.0) * 64, "Falling": np.arange(30.0)[::-1]}, population=None
        )
    )
    with pytest.raises(WaveAtlasError, match=r"`population`.*scale=.shape"):
        analyze(dataset)
    last = analyze(dataset, Settings(scale="shape", clean=False)).to_frame().tail(3).set_index("place")
    assert last["group"]["Small"] == last["group"]["Large"] != last["group"]["Falling"]
    assert last["rate"].isna().all()


def test_as_of_hides_everything_later():
    dataset = random_dataset(3, days=60)
    cut_short = analyze(dataset.as_of("2021-02-04")).to_frame()
    assert cut_short.equals(
        analyze(
            load(tidy(dict(zip(dataset.places["name"], dataset.series["cases"].values[:, :35], strict=True))))
        ).to_frame()
    )


@pytest.mark.parametrize("change", [{"groups": 1}, {"window": "21"}, {"scale": "cubic"}, {"clean": "no"}])
def test_settings_are_checked(change):
    with pytest.raises(WaveAtlasError, match=f"`{next(iter(change))}` must be"):
        Settings(**change)


def test_one_case_in_a_tiny_place_does_not_turn_the_groups_over():
    table = analyze(load()).to_frame()
    for summary in ("mean", "median"):
        assert table.groupby(["window", "group"])["rate"].agg(summary).groupby("window").is_monotonic_increasing.all()


def test_more_data_recomputes_only_the_windows_that_changed(monkeypatch):
    table = tidy(epidemics(12, 91))
    earlier = analyze(load(table).as_of("2021-03-25"))
    table.loc[0, "new_cases"] += 5  # A revision of the first day.
    expected, calls = analyze(load(table)).to_frame(), []
    monkeypatch.setattr(analysis, "grow_tree", lambda *inputs: calls.append(inputs) or grow_tree(*inputs))
    pd.testing.assert_frame_equal(analyze(load(table), earlier=earlier).to_frame(), expected, check_exact=True)
    assert (len(calls), expected["window"].max()) == (3, 11)  # the first, the one after it, and the new one


def test_raising_from_progress_cancels_the_rest(monkeypatch):
    def cancel(done, total):
        raise InterruptedError

    calls = []
    monkeypatch.setattr(analysis, "grow_tree", lambda *inputs: calls.append(sleep(0.01)) or grow_tree(*inputs))
    with pytest.raises(InterruptedError):
        analyze(load(tidy(epidemics(5, 400))), Settings(step=1), progress=cancel)
    assert len(calls) < 380


@pytest.mark.parametrize("size", [20, 1000])
def test_a_folded_tree_holds_every_leaf_in_order_and_shows_the_chosen_one(size):
    tree = linkage(np.random.default_rng(0).normal(size=(size, 3)), "average")
    ends = tips(tree, open_merges(tree, tree[-2, 2], 7))
    np.testing.assert_array_equal(np.concatenate(list(ends.values())), leaves_list(tree))
    assert ends[7].tolist() == [7]
    assert min(size, 61) <= len(ends) <= min(size, 150)


def test_running_out_of_memory_gives_a_remedy(monkeypatch):
    def too_much(*_):
        raise MemoryError

    monkeypatch.setattr(analysis, "grow_tree", too_much)
    with pytest.raises(WaveAtlasError, match="not enough memory here to compare 25 places"):
        analyze(random_dataset(0))
