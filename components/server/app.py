"""Build the Dash app. Running it is `run.py`'s job."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

import dash
from flask import Flask, Request, Response, abort, jsonify, request
from flask_compress import Compress

from waveatlas.analytics import WaveAtlasError

from ..data_request import DataRequest
from ..geography import ASSETS
from ..pages import shell
from ..palette import PALETTES
from ..view import Atlas
from .catalog import Catalog
from .results import Results
from .sharing import add_sharing
from .uploads import LocalKey, add_upload_routes

_LIBRARIES = "/_dash-component-suites/"


def create_app(
    data: DataRequest | None = None,
    *,
    preset: str = "standard",
    changes: Mapping[str, Any] | None = None,
    local: LocalKey | None = None,
) -> dash.Dash:
    """The dashboard, with its data read and every window computed. `changes` go on top of the preset."""
    server = Flask(__name__, static_folder=None)
    atlas = Atlas(Catalog(data or DataRequest()), Results(server), preset, changes or {}, shell.PAGE_OPTIONS)
    atlas.view({})

    dash._dash_renderer._set_react_version("19.2.4")  # Mantine 3 needs it.
    app = dash.Dash(
        __name__,
        server=server,  # type: ignore[arg-type]
        title="Wave Atlas",
        update_title="",
        assets_folder=str(ASSETS),
        index_string=_index(),
        suppress_callback_exceptions=True,
    )
    app.layout = shell.layout()
    shell.register(app, atlas)
    _add_routes(server, atlas)
    add_sharing(app, atlas)
    add_upload_routes(server, local)
    _compress(server)
    return app


def _index() -> str:
    """The icon is inline because browsers fetch it again whenever the URL changes, which is every slider step."""
    page, logo = ((ASSETS / name).read_text(encoding="utf-8") for name in ("index.html", "logo.svg"))
    colours = "".join(
        f':root[data-theme="{theme}"]{{{palette.css_variables()}}}' for theme, palette in PALETTES.items()
    )
    return page.replace("/* palette */", colours).replace("LOGO", quote(logo))


def _add_routes(server: Flask, atlas: Atlas) -> None:
    @server.before_request
    def only_known_pages() -> None:
        """Dash would answer any path with the app."""
        if request.url_rule and request.url_rule.rule == "/<path:path>" and request.path[1:] not in shell.PAGES:
            abort(404)

    @server.get("/healthz")
    def health() -> Response:
        return Response("OK", mimetype="text/plain")

    @server.get("/basemap/<name>.json")
    def base_map(name: str) -> Response:
        """plotly insists on a base map even when it is given shapes, so it gets an empty one."""
        return jsonify(type="Topology", objects={}, arcs=[])

    @server.get("/shapes/<version>.json")
    def shapes(version: str) -> Response:
        try:
            return jsonify(atlas.catalog.get(request.args.get("data", ""), version).geography.geojson)
        except WaveAtlasError:
            abort(404)

    @server.after_request
    def keep_links_private(response: Response) -> Response:
        """The link to an uploaded dataset is its only protection, so it is not passed on to other sites."""
        response.headers.update({"Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff"})
        return response


class _CompressedLibraries:
    """Lets flask-compress pack plotly.js once instead of on every visit. Other responses have a blank key."""

    def __init__(self) -> None:
        self._packed: dict[str, bytes] = {}

    def get(self, key: str) -> bytes | None:
        return self._packed.get(key)

    def set(self, key: str, value: bytes) -> None:
        if _LIBRARIES in key and len(self._packed) < 100:
            self._packed[key] = value


def _compress(server: Flask) -> None:
    def key(asked: Request) -> str:
        return asked.path if asked.path.startswith(_LIBRARIES) else ""

    server.config.update(COMPRESS_CACHE_BACKEND=_CompressedLibraries, COMPRESS_CACHE_KEY=key)
    Compress(server)
