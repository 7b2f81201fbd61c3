"""Every method of the atlas. docs/architecture.md shows how to add one."""

from typing import Any

from waveatlas.analytics.options import Options

from .compare import COMPARE
from .groups import GROUPS
from .latest import LATEST
from .method import File, Method, Table
from .network import NETWORK
from .outlook import BACKTEST, OUTLOOK
from .peers import PEERS
from .seasons import SEASON

METHODS: tuple[Method[Any], ...] = (GROUPS, LATEST, SEASON, OUTLOOK, BACKTEST, COMPARE, PEERS, NETWORK)

OPTIONS: tuple[type[Options], ...] = tuple(dict.fromkeys(kind for method in METHODS for kind in method.options))
DOWNLOADS: dict[str, tuple[Method[Any], Table[Any] | File[Any]]] = {
    item.download: (method, item) for method in METHODS for item in method.downloads
}
