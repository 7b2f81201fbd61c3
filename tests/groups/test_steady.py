"""Steady groups: the search against brute force, what they promise, and their targets on public data."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import epidemics, tidy
from scipy.cluster.hierarchy import fcluster, linkage, to_tree
from sklearn.metrics import adjusted_rand_score, roc_auc_score

from waveatlas.analytics import Settings, analyze, load
from waveatlas.analytics.groups import steady
from waveatlas.analytics.groups.analysis import analyze_curves
from waveatlas.analytics.groups.curves import build_curves

seeds = st.integers(0, 10**6)


@given(seeds, st.integers(2, 4), st.integers(1, 3))
def test_the_boundaries_are_the_best_of_all_that_could_be_drawn(seed, count, fewest):
    rng = np.random.default_rng(seed)
    branch = rng.permutation(np.concatenate([np.arange(9), rng.integers(0, 9, 12)]))
    position, moving = rng.normal(size=len(branch)), rng.uniform(0, 1, (count, 9))
    sizes, sums = np.bincount(branch), np.bincount(branch, position)
    rank = np.argsort(np.argsort(sums / sizes))

    def cost(groups):
        if np.bincount(groups[branch], minlength=count).min() < fewest:
            return np.inf
        within = sum(np.var(own := position[groups[branch] == group]) * len(own) for group in range(count))
        return within + moving[groups, np.arange(9)].sum()

    least = min(cost(np.searchsorted(edges, rank, side="right")) for edges in combinations(range(1, 9), count - 1))
    assert cost(steady._best_bands(sizes, sums, moving, fewest)) == pytest.approx(least)


@given(seeds)
def test_small_branches_are_whole_branches_of_the_tree(seed):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(150, 2))
    tree = linkage(points, "average")
    even = steady.small_branches(tree, np.zeros(150))
    assert adjusted_rand_score(even, fcluster(tree, steady.BRANCHES, "maxclust")) == 1
    means = points[:, 0] + rng.normal(0, 0.3, 150)
    branch, clades = (
        steady.small_branches(tree, means),
        {frozenset(node.pre_order()) for node in to_tree(tree, True)[1]},
    )
    for label in range(branch.max() + 1):
        assert frozenset(np.flatnonzero(branch == label).tolist()) in clades
        assert np.ptp(means[branch == label]) <= means.std() / 2


@pytest.mark.parametrize("metric", ["cases", "deaths", "recoveries"])
@pytest.mark.parametrize("groups", [3, 5])
def test_a_higher_group_has_higher_levels(metric, groups):
    table = analyze(load(), metric=metric, groups=groups).to_frame().query("status == 'ok'")
    medians = table.groupby(["window", "group"])["level"].median()
    assert (medians.groupby("window").diff().dropna() > 0).all()
    below, above = (medians.reindex(zip(table["window"], table["group"] + step, strict=True)) for step in (-1, 1))
    assert ((table["level"] < below.to_numpy()) | (table["level"] > above.to_numpy())).mean() <= 0.01
    assert set(table.query("level == 0")["group"]) == {1}


def test_no_window_uses_a_later_one():
    dataset = load(tidy(epidemics(30, 140)))
    whole, early = analyze(dataset, clean=False), analyze(dataset.as_of("2021-04-01"), clean=False)
    pd.testing.assert_frame_equal(early.to_frame(), whole.to_frame().query("end <= '2021-04-01'"))


def test_the_window_before_can_be_handed_on():
    dataset = load(tidy(epidemics(30, 140)))
    whole, settings = analyze(dataset, clean=False), Settings(clean=False, step=366)
    previous = None
    for window, end in enumerate(whole.ends):
        alone = analyze_curves(build_curves(dataset.as_of(end), settings), previous=previous)
        np.testing.assert_array_equal(alone.group[0], whole.group[window])
        previous = alone.as_previous(0)


def test_a_revision_that_changes_the_groups_is_carried_into_unchanged_windows():
    for seed in range(4):
        table = tidy(epidemics(20, 98, seed=seed))
        earlier = analyze(load(table), clean=False)
        table.loc[table["date"] < "2021-01-25", "new_cases"] **= 1.5
        revised = load(table.assign(new_cases=table["new_cases"].round()))
        fresh = analyze(revised, clean=False).to_frame()
        pd.testing.assert_frame_equal(analyze(revised, clean=False, earlier=earlier).to_frame(), fresh)


@pytest.mark.parametrize("doubling_days", [0.5, 3, 5])
def test_a_surge_changes_a_places_group_as_soon_as_a_plain_cut_does(doubling_days):
    rng = np.random.default_rng(0)
    bases = np.repeat([20, 200, 2000], 15) * rng.lognormal(0, 0.25, 45)
    series = {f"P{at:02}": rng.poisson(base, 168) for at, base in enumerate(bases)}
    series["Surge"] = np.minimum(20 * 2 ** ((np.arange(168) - 50).clip(0) / doubling_days), 2500).round()
    steadily, plainly = (
        analyze(load(tidy(series)), grouping=way).to_frame().query("place == 'Surge'") for way in ("steady", "cut")
    )
    for group in (2, 3):
        assert (
            steadily["window"][steadily["group"] >= group].min() <= plainly["window"][plainly["group"] >= group].min()
        )
    assert set(steadily.query("move != ''")["move_reason"]) == {"own change"}


def test_a_place_that_the_others_leave_behind_is_said_to_move_because_of_them():
    falling = np.concatenate([np.ones(42), np.geomspace(1, 0.01, 70)])
    series = {f"{base}-{n}": (base + n * base / 20) * falling for base in (300, 3000, 30000) for n in range(6)}
    dataset = load(tidy({name: values.round() for name, values in series.items()} | {"Still": [330] * 112}))
    moves = analyze(dataset, clean=False).to_frame().query("move != ''")
    assert moves[["place", "move", "move_reason"]].to_numpy().tolist() == [["Still", "up", "others' change"]]


def test_identical_curves_get_one_index():
    series = {f"None {n}": [0] * 21 for n in range(5)} | {f"Some {n}": [n**3] * 21 for n in range(2, 9)}
    analysis = analyze(load(tidy(series)))
    table = analysis.to_frame().query("level == 0")
    assert table["transition_index"].tolist() == [0] * 5
    assert table["gamma"].nunique() == 1
    assert len(analysis.next_branches(0, 0)[0][0]) == 4


@pytest.mark.parametrize(("metric", "least_auc"), [("cases", 0.93), ("deaths", 0.85)])
def test_the_archive_meets_the_targets(archive, metric, least_auc):
    table = analyze(archive, metric=metric).to_frame().astype({"group": float})
    by_place = table.groupby("place")
    table = table.assign(move=-by_place["group"].diff(-1), change=-by_place["rate"].diff(-1))
    table = table.assign(then=table.groupby("place")["move"].shift(-1)).query(
        "status == 'ok' and start >= '2020-04-01'"
    )
    moves, windows = table.query("move.abs() > 0"), table.groupby("window")
    assert (moves["move"] * moves["then"] < 0).mean() <= 0.05
    assert (moves["move"] * moves["change"] < 0).mean() <= 0.05
    assert (windows["move"].agg(lambda move: (move.abs() > 0).mean()) > 0.2).mean() <= 0.01
    assert windows["group"].agg(lambda groups: groups.value_counts().max() / len(groups)).median() <= 0.6
    assert windows["window_silhouette"].first().median() >= 0.63
    known = table.dropna(subset=["move", "pull"])
    assert roc_auc_score(known["move"] != 0, known["pull"]) >= least_auc


def test_the_first_outbreaks_rank_above_places_with_a_few_cases(archive):
    table = analyze(archive).to_frame()
    groups = table[table["end"] == "2020-02-27"].set_index("code")["group_name"]
    assert groups[["ITA", "IRN", "DEU"]].tolist() == ["Upper", "Upper", "Middle"]
