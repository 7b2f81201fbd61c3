"""The similarity network and its communities."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from waveatlas import analytics
from waveatlas.analytics.network.options import LATEST, NetworkOptions

from ..text.summary import Summary
from ..work.jobs import Job
from .method import Export, File, Method, Query, Section, Tab, Table

if TYPE_CHECKING:
    from waveatlas.analytics import Network
    from waveatlas.analytics.network.over_time import History

_MANY_PLACES = 300  # from which a network takes more than a few seconds
_GRAPH_FILES = {
    ".gexf": "GEXF, for Gephi",
    "_nodes.csv": "Gephi’s table of nodes",
    "_edges.csv": "Gephi’s table of edges",
    ".graphml": "GraphML",
    ".net": "Pajek",
    ".cypher": "Cypher script, for Neo4j",
}


def _job(query: Query) -> Job["Network"]:
    from waveatlas.analytics.network.analysis import compared_part

    dataset, options = query.dataset, query.options(NetworkOptions)
    if options.until == LATEST:
        options = options.changed(until=str(query.date))
    return Job(
        "Comparing every two epidemics",
        (dataset.fingerprint, options),
        lambda progress: analytics.build_network(dataset, options, progress=progress).arrays(),
        lambda arrays: analytics.Network.from_arrays(compared_part(dataset, options), options, arrays),
        slow=len(dataset.places) > _MANY_PLACES,
    )


def history_job(query: Query) -> Job["History"]:
    from waveatlas.analytics.network.over_time import History, community_history

    dataset, options = query.dataset, query.options(NetworkOptions)
    return Job(
        "Finding the communities at other dates",
        (dataset.fingerprint, options),
        lambda progress: dict(vars(community_history(dataset, options, progress=progress))),
        lambda arrays: History(**arrays),
        slow=True,
    )


def _graph_file(ending: str, title: str) -> File["Network"]:
    def write(network: "Network", query: Query) -> bytes:
        from waveatlas.analytics.network.export import FORMATS

        return next(writers[ending] for writers in FORMATS.values() if ending in writers)(network)

    return File(title, write, f"network{ending}")


def _exported_files(path: Path) -> Iterable[Path]:
    from waveatlas.analytics.network.export import files_for

    return files_for(path)


def _export(network: "Network", path: Path) -> object:
    from waveatlas.analytics.network.export import export_network

    return export_network(network, path)


def _notices(network: "Network", query: Query) -> Iterator[str]:
    from ..text.network.summary import notices

    return notices(network)


def _summary(network: "Network", query: Query) -> Summary:
    from ..text.network.summary import summary

    return summary(network)


_DOWNLOADS = ("network", "communities", *(f"network{ending}" for ending in _GRAPH_FILES))
NETWORK: Method["Network"] = Method(
    "network",
    "Similarity graph and communities.",
    (NetworkOptions,),
    _job,
    tables=(
        Table("Every place and its measures", lambda network, _: network.to_frame(), "network", "places"),
        Table("The communities’ densities", lambda network, _: network.community_frame(), "communities", "communities"),
    ),
    summary=_summary,
    notices=_notices,
    files=tuple(_graph_file(ending, title) for ending, title in _GRAPH_FILES.items()),
    export=Export(
        "Write the graph as .gexf, .graphml, .net (Pajek), .cypher (Neo4j) or .csv (Gephi’s two tables); repeatable.",
        _exported_files,
        _export,
    ),
    tabs=(Tab("network", "Network", Section.COMPARE, "network.page", _DOWNLOADS, NetworkOptions),),
)
