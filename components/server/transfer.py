"""Send few bytes: compress what seldom changes once, and let browsers keep it."""

import hashlib
import threading

from cachetools import LRUCache
from flask import Flask, Response, g, request
from flask_compress import Compress

from ..work.budget import MEGABYTE

_STEADY = ("/_dash-component-suites/", "/_dash-layout", "/_dash-dependencies", "/assets/")
_STEADY_DATA = ("/basemap/", "/shapes/", "/timeline.json")
_LARGEST = ("plotly/package_data/plotly.min.js", "dash_mantine_components/dash_mantine_components.js")
_YEAR = 365 * 24 * 3600


class _Packed:
    """The store that flask-compress asks for."""

    def __init__(self) -> None:
        self._bodies: LRUCache[str, bytes] = LRUCache(50 * MEGABYTE, len)
        self._lock = threading.Lock()

    def get(self, key: str) -> bytes | None:
        with self._lock:
            return self._bodies.get(key)

    def set(self, key: str, value: bytes) -> None:
        if len(value) <= self._bodies.maxsize:
            with self._lock:
                self._bodies[key] = value


def compress(server: Flask) -> None:
    """Steady files are packed tightly, by their content's hash. Anything else is packed quickly, each time."""
    server.config.update(COMPRESS_REGISTER=False, COMPRESS_BR_LEVEL=5)
    quickly = Compress(server)
    server.config.update(
        COMPRESS_ALGORITHM=["br", "gzip"], COMPRESS_CACHE_BACKEND=_Packed, COMPRESS_CACHE_KEY=lambda _: g.digest
    )
    once = Compress(server)

    @server.after_request
    def pack(response: Response) -> Response:
        if response.status_code == 304:
            return response
        if response.status_code != 200 or not request.path.startswith(_STEADY + _STEADY_DATA):
            response.headers.setdefault("Cache-Control", "private, no-cache")
            return quickly.after_request(response)
        response.direct_passthrough = False
        g.digest = hashlib.sha1(response.get_data(), usedforsecurity=False).hexdigest()
        response.set_etag(g.digest)
        # Dash puts the time of a file's last change in its address: `m` for assets, or in a library's name.
        if response.cache_control.max_age or (request.path.startswith("/assets/") and "m" in request.args):
            response.headers["Cache-Control"] = f"public, max-age={_YEAR}, immutable"
        else:
            response.headers["Cache-Control"] = "private, no-cache" if request.args.get("data") else "no-cache"
        response = once.after_request(response)
        response.make_conditional(request)
        return response


def pack_ahead(server: Flask) -> None:
    """Pack the largest scripts. This also lets Dash set itself up, which a worker's first requests could outrun."""
    for script in _LARGEST:
        server.test_client().get(f"/_dash-component-suites/{script}", headers={"Accept-Encoding": "br"})
