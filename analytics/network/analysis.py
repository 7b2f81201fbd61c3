"""From a dataset to its network: features, similarity, graph, communities and measures."""

from contextlib import AbstractContextManager

from threadpoolctl import threadpool_limits

from ..arguments import options_for
from ..dataset.dataset import Dataset
from ..progress import Progress, unwatched
from .communities import Communities, find_communities
from .distance import distances
from .features import Profiles, describe
from .graph import Graph, link
from .layout import positions
from .options import NetworkOptions
from .result import Network
from .structure import centrality, cohesion, robustness

_STEPS = 1000


def build_network(
    dataset: Dataset, options: NetworkOptions | None = None, *, progress: Progress = unwatched
) -> Network:
    """Link the places whose epidemics have run alike, and find their communities (El Mouden et al. 2020).

    >>> from waveatlas.analytics import load
    >>> table = build_network(load()).to_frame().set_index("code")
    >>> bool(table.loc["ESP", "community"] == table.loc["ITA", "community"] != table.loc["BRA", "community"])
    True
    """
    options = options_for(dataset, options, NetworkOptions)
    dataset = compared_part(dataset, options)
    with one_thread():
        profiles, graph, communities = cluster(dataset, options, stage(progress, 0, 0.7))
        labels = communities.by(options.detection)
        central = centrality(graph, progress=stage(progress, 0.7, 0.9))
        parts = robustness(graph, central.betweenness), cohesion(graph, labels, communities.partitions)
        network = Network(dataset, options, profiles, graph, communities, central, *parts, positions(graph, labels))
    progress(_STEPS, _STEPS)
    return network


def compared_part(dataset: Dataset, options: NetworkOptions) -> Dataset:
    """The dataset up to the options' date."""
    dataset.metric(options.metric)  # Facts alone have no dates to cut, and this says so.
    last = options.last_day()
    return dataset.as_of(last) if last else dataset


def cluster(dataset: Dataset, options: NetworkOptions, progress: Progress) -> tuple[Profiles, Graph, Communities]:
    """The steps as far as the communities."""
    profiles, features = describe(dataset, options)
    graph = link(distances(features, progress=stage(progress, 0, 0.7)), options, progress=stage(progress, 0.7, 0.9))
    return profiles, graph, find_communities(graph, profiles, options)


def stage(progress: Progress, start: float, stop: float) -> Progress:
    """Report a part of the work as the stretch from `start` to `stop` of the whole."""
    return lambda done, total: progress(round(_STEPS * (start + (stop - start) * done / total)), _STEPS)


def one_thread() -> AbstractContextManager[object]:
    """On matrices this small, the threads of the linear algebra library cost more than they save."""
    limit: AbstractContextManager[object] = threadpool_limits(1, "blas")
    return limit
