"""From a dataset to its network: features, similarity, graph, communities and measures."""

from contextlib import AbstractContextManager
from typing import Any

from threadpoolctl import threadpool_limits

from ..arguments import options_for
from ..dataset.dataset import Dataset
from ..progress import Progress, unwatched
from . import features
from .communities import find_communities
from .distance import distances
from .graph import Graph, link
from .layout import positions
from .options import NetworkOptions
from .profiles import Profiles, profile
from .result import Network, compared_part
from .stages import STEPS, stage
from .structure import centrality, cohesion, robustness

_RECIPES = {"standard": features.standard, "paper": features.as_published}


def build_network(
    dataset: Dataset, options: NetworkOptions | None = None, *, progress: Progress = unwatched, **keywords: Any
) -> Network:
    """Link the places whose epidemics have run alike, and find their communities (El Mouden et al. 2020).

    Args:
        dataset: From `load`. Of a history of over ten years, the last ten are compared.
        options: The settings. By default those of the `standard` preset.
        progress: Called with the steps done and the steps in all. It may raise to cancel.
        **keywords: `preset`, or any field of `NetworkOptions`, such as `communities=5`.

    Raises:
        WaveAtlasError: If fewer than four places have a record, or a setting is wrong.

    >>> from waveatlas.analytics import load
    >>> table = build_network(load()).to_frame().set_index("code")
    >>> bool(table.loc["ESP", "community"] == table.loc["ITA", "community"] != table.loc["BRA", "community"])
    True
    """
    options = options_for(dataset, options, NetworkOptions, keywords)
    dataset = compared_part(dataset, options)
    with one_thread():
        profiles, graph = linked_places(dataset, options, stage(progress, 0, 0.6))
        communities = find_communities(graph, profiles, options)
        labels = communities.by(options.detection)
        central = centrality(graph, progress=stage(progress, 0.7, 0.9))
        network = Network(
            dataset=dataset,
            options=options,
            profiles=profiles,
            graph=graph,
            communities=communities,
            centrality=central,
            robustness=robustness(graph, central.betweenness),
            cohesion=cohesion(graph, labels, communities.partitions),
            positions=positions(graph, labels),
        )
    progress(STEPS, STEPS)
    return network


def linked_places(dataset: Dataset, options: NetworkOptions, progress: Progress = unwatched) -> tuple[Profiles, Graph]:
    """The steps as far as the graph. `dataset` has been through `compared_part`."""
    profiles, tracks = profile(dataset, options)
    distance = distances(_RECIPES[options.recipe](profiles, tracks), progress=stage(progress, 0, 0.8))
    return profiles, link(distance, options, progress=stage(progress, 0.8, 1))


def one_thread() -> AbstractContextManager[object]:
    """On matrices this small, the threads of the linear algebra library cost more than they save."""
    limit: AbstractContextManager[object] = threadpool_limits(1, "blas")
    return limit
