"""The similarity network and its communities."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from waveatlas import analytics
from waveatlas.analytics.network.options import NetworkOptions

from ..text.summary import Summary
from ..work.jobs import Job
from .method import Export, File, Method, Query, Section, Tab, Table

if TYPE_CHECKING:
    import pandas as pd

    from waveatlas.analytics import Network
    from waveatlas.analytics.network.history import CommunityHistory

_MANY_PLACES = 300  # from which a network and its other dates take more than a few seconds
_GRAPH_FILES = {
    ".gexf": "GEXF, for Gephi",
    "_nodes.csv": "Gephi’s table of nodes",
    "_edges.csv": "Gephi’s table of edges",
    ".graphml": "GraphML",
    ".net": "Pajek",
    ".cypher": "Cypher script, for Neo4j",
}


def _job(query: Query) -> Job["Network"]:
    """The network runs to the query's date, unless the settings fix one."""
    dataset, options = query.dataset, query.options(NetworkOptions)
    options = options.changed(until=str(options.last_day(dataset.dates[0].item()) or query.date))
    return Job(
        "Comparing every two curves",
        (dataset.fingerprint, options),
        lambda progress: analytics.build_network(dataset, options, progress=progress).arrays(),
        lambda arrays: analytics.Network.from_arrays(dataset, options, arrays),
        slow=len(dataset.places) > _MANY_PLACES,
    )


def over_time_job(query: Query) -> Job["CommunityHistory"]:
    """Its dates do not follow the query's, so that the slider does not start it again."""
    from waveatlas.analytics.network.history import CommunityHistory, community_history

    dataset, options = query.dataset, query.options(NetworkOptions)
    return Job(
        "Finding the communities at other dates",
        (dataset.fingerprint, options),
        lambda progress: community_history(dataset, options, progress=progress).arrays(),
        lambda arrays: CommunityHistory.from_arrays(dataset, arrays),
        slow=len(dataset.places) > _MANY_PLACES or options.recipe == "paper",
    )


def _over_time(network: "Network", query: Query) -> "pd.DataFrame":
    return query.run(over_time_job(query)).around(network).to_frame()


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


_TABLES: tuple[Table["Network"], ...] = (
    Table("Every place and its measures", lambda network, _: network.to_frame(), "network", "places"),
    Table("The communities’ densities", lambda network, _: network.community_frame(), "communities", "communities"),
    Table("The communities’ curves", lambda network, _: network.curve_frame(), "community-curves", "curves"),
    Table("The communities at several dates", _over_time, "communities-over-time", "over-time"),
    Table("The eigenvalues", lambda network, _: network.spectrum_frame(), "network-spectrum", "spectrum"),
    Table("The places left out", lambda network, _: network.left_out_frame(), "network-left-out", "left-out"),
)
_FILES = tuple(_graph_file(ending, title) for ending, title in _GRAPH_FILES.items())
_DOWNLOADS = (*(table.download for table in _TABLES), *(file.download for file in _FILES))
NETWORK: Method["Network"] = Method(
    "network",
    "Similarity graph and communities.",
    (NetworkOptions,),
    _job,
    tables=_TABLES,
    summary=_summary,
    notices=_notices,
    uses_repairs=lambda query: query.options(NetworkOptions).recipe != "paper",
    files=_FILES,
    export=Export(
        "Write the graph as .gexf, .graphml, .net (Pajek), .cypher (Neo4j) or .csv (Gephi’s two tables); repeatable.",
        _exported_files,
        _export,
    ),
    tabs=(Tab("network", "Network", Section.COMPARE, "network.page", _DOWNLOADS, NetworkOptions),),
)
