"""The graph as files for other tools: GEXF, GraphML, Pajek, Gephi's two tables, and Cypher for Neo4j."""

import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..errors import WaveAtlasError
from ..export import write_csv
from ..home import replacing
from .result import Network

if TYPE_CHECKING:
    import networkx as nx

Writer = Callable[[Network], bytes]
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")  # XML cannot hold most of these
_CANVAS = 1000  # Gephi's units across the picture
_MARGIN = 0.05  # of Pajek's picture, which runs from 0 to 1


def to_networkx(network: Network) -> "nx.Graph":
    """Nodes are the places' codes or else names, with a `label` and the columns of `Network.to_frame`."""
    import networkx as nx

    graph = nx.Graph()
    graph.add_nodes_from((node.pop("id"), node) for node in _records(network))
    graph.add_weighted_edges_from(_edges(network).itertuples(index=False))
    return graph


def gexf(network: Network) -> bytes:
    import networkx as nx

    graph = to_networkx(network)
    for node, (x, y) in zip(graph.nodes.values(), (network.positions * _CANVAS).round(1).tolist(), strict=True):
        node["viz"] = {"position": {"x": x, "y": y, "z": 0.0}}
    return _written(nx.write_gexf, graph)


def graphml(network: Network) -> bytes:
    import networkx as nx

    return _written(nx.write_graphml, to_networkx(network), named_key_ids=True)


def pajek(network: Network) -> bytes:
    """Written here because networkx leaves a quotation mark or an apostrophe in a label unescaped.

    Pajek reads a file as UTF-8 only if it starts with a byte-order mark.
    """
    spots = network.positions - network.positions.min(axis=0)
    spots = _MARGIN + (1 - 2 * _MARGIN) * spots / spots.max(axis=0).clip(1)
    lines = [f"*Vertices {len(spots)}"]
    for number, (label, (x, y)) in enumerate(zip(_nodes(network)["label"], spots, strict=True), 1):
        # Pajek has no escape character, but takes character references. It reads \n as a line break.
        quoted = re.sub(r'["\\]', lambda found: f"&#{ord(found[0])};", label)
        lines.append(f'{number} "{quoted}" {x:.4f} {1 - y:.4f}')
    lines.append("*Edges")
    lines += [f"{a + 1} {b + 1} {network.graph.weights[a, b]}" for a, b in network.graph.links]
    return "".join(f"{line}\r\n" for line in lines).encode("utf-8-sig")


def gephi_nodes(network: Network) -> bytes:
    table = _nodes(network).rename(columns={"id": "Id", "label": "Label"})
    return _written(write_csv, table.rename(columns=lambda name: re.sub(r'[",]', " ", name)))


def gephi_edges(network: Network) -> bytes:
    return _written(write_csv, _edges(network).assign(Type="Undirected"))


def cypher(network: Network) -> bytes:
    """One statement a line. Running it twice adds nothing."""

    def place(name: str, identifier: str) -> str:
        return f"({name}:Place {{id: {_literal(identifier)}}})"

    lines = []
    for node in _records(network):
        key, node["name"] = node.pop("id"), node.pop("label")
        settings = ", ".join(f"p.{_property(name)} = {_literal(value)}" for name, value in node.items())
        lines.append(f"MERGE {place('p', key)} SET {settings};")
    lines += [
        f"MATCH {place('a', source)}, {place('b', target)} MERGE (a)-[s:SIMILAR_TO]->(b) SET s.weight = {weight};"
        for source, target, weight in _edges(network).itertuples(index=False)
    ]
    return "".join(f"{line}\n" for line in lines).encode()


# By extension: the ending of each file's name, and its writer.
FORMATS: dict[str, dict[str, Writer]] = {
    ".gexf": {".gexf": gexf},
    ".graphml": {".graphml": graphml},
    ".net": {".net": pajek},
    ".csv": {"_nodes.csv": gephi_nodes, "_edges.csv": gephi_edges},
    ".cypher": {".cypher": cypher},
}
_ALIASES = {".pajek": ".net", ".cql": ".cypher"}


def files_for(path: Path) -> dict[Path, Writer]:
    """What exporting to `path` writes."""
    writers = FORMATS.get(_ALIASES.get(path.suffix.lower(), path.suffix.lower()))
    if writers is None:
        raise WaveAtlasError(f"Cannot export {path.name}: the name must end in {', '.join(FORMATS)}.")
    return {path.with_name(path.stem + end) if len(writers) > 1 else path: writer for end, writer in writers.items()}


def export_network(network: Network, path: str | Path) -> list[Path]:
    """Write the graph in the format of the extension, and return the files.

    Args:
        network: From `build_network`.
        path: It ends in .gexf, .graphml, .net, .cypher or .csv. `x.csv` gives `x_nodes.csv` and `x_edges.csv`.
    """
    files = files_for(Path(path))
    for file, writer in files.items():
        try:
            with replacing(file) as scratch:
                scratch.write_bytes(writer(network))
        except OSError as error:
            raise WaveAtlasError(f"Cannot write {file}: {error.strerror}.") from error
    return list(files)


def _printable(value: Any) -> Any:
    return _UNPRINTABLE.sub(" ", value) if isinstance(value, str) else value


def _ids(network: Network) -> pd.Series:
    """Distinct, even if two differed only in an unprintable character."""
    return network.places["id"].map(lambda text: _UNPRINTABLE.sub(lambda found: f"U+{ord(found[0]):04X}", text))


def _nodes(network: Network) -> pd.DataFrame:
    table = network.to_frame().rename(columns={"place": "label"}).rename(columns=_printable)
    table = table.assign(id=_ids(network), **{name: table[name].map(_printable) for name in ("label", "nearest")})
    return table[["id", "label", *table.columns.drop(["id", "label"])]]


def _records(network: Network) -> list[dict[str, Any]]:
    """Each node's attributes, without the unknown ones."""
    rows = _nodes(network).to_dict("records")
    return [{str(name): value for name, value in row.items() if not pd.isna(value) and value != ""} for row in rows]


def _edges(network: Network) -> pd.DataFrame:
    (first, second), ids = network.graph.links.T, np.array(_ids(network))
    return pd.DataFrame({"Source": ids[first], "Target": ids[second], "Weight": network.graph.weights[first, second]})


def _written(write: Callable[..., None], content: object, **options: Any) -> bytes:
    stream = io.BytesIO()
    write(content, stream, **options)
    return stream.getvalue()


def _literal(value: object) -> str:
    r"""
    >>> print(_literal("Côte d'Ivoire \\ 1"), _literal(0.5))
    'Côte d\'Ivoire \\ 1' 0.5
    """
    return "'" + re.sub(r"(['\\])", r"\\\1", value) + "'" if isinstance(value, str) else str(value)


def _property(name: str) -> str:
    """A metric's name is the user's text, so it keeps only what a bare property name may hold."""
    return re.sub(r"\W", "_", name)
