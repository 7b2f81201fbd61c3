"""Build the Dash app. Running it is `run.py`'s job."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import quote

import dash
from flask import Flask, Response
from threadpoolctl import threadpool_limits

from ..charts.geography import ASSETS
from ..charts.palette import PALETTES
from ..pages import frame, shell
from ..pages.groups.timeline import timeline_job
from ..pages.links import Site
from ..pages.to_json import to_json
from ..work.catalog import Catalog
from ..work.data_request import DataRequest
from ..work.results import Results
from . import guards
from .address import PublicAddress
from .briefing import add_briefing
from .map_routes import add_map_routes
from .sharing import add_sharing
from .transfer import compress, pack_ahead
from .upkeep import Upkeep
from .upload_access import LocalKey
from .uploads import add_upload_routes


def create_app(
    data: DataRequest | None = None,
    *,
    preset: str = "standard",
    changes: Mapping[str, Any] | None = None,
    local: LocalKey | None = None,
    url: str = "",
    threads: int = 4,
    serving: bool = False,
) -> dash.Dash:
    """The dashboard, with its data read and every window computed. `changes` go on top of the preset.

    `url` is its public address, by default `WAVEATLAS_URL`. `threads` is how many requests a process handles at once.
    With `serving`, it also works in the background from its first request on.
    """
    url = url or os.environ.get("WAVEATLAS_URL", "")
    address = PublicAddress.parse(url) if url else None
    # Each job limits this and then restores it. Overlapping, they would change each other's rounding.
    threadpool_limits(1, "blas")
    server = Flask(__name__, static_folder=None)
    server.config["THREADS"] = threads
    site = Site(Catalog(data or DataRequest(), private=local is not None), Results(server), preset, changes or {})
    server.extensions["site"] = site

    dash._dash_renderer._set_react_version("19.2.4")  # Mantine 3 needs it.
    vars(dash._callback)["to_json"] = to_json
    app = dash.Dash(
        __name__,
        server=server,  # type: ignore[arg-type]
        title="Wave Atlas",
        update_title="",
        assets_folder=str(ASSETS),
        index_string=_index(),
        suppress_callback_exceptions=True,
        routes_pathname_prefix="/",
        requests_pathname_prefix=f"{address.prefix if address else ''}/",
    )
    app.layout = frame.layout()
    shell.register(app, site)
    compress(server)  # Flask runs the first of these last, when the others have finished the response.
    guards.refuse_bad_requests(app, server)
    guards.explain_errors(server)
    server.add_url_rule("/healthz", "health", lambda: _health(site))
    add_map_routes(server, site)
    add_upload_routes(server, local, site)
    add_sharing(app, site)
    add_briefing(server, site)
    guards.send_security_headers(app, server, key_address=local.address if local else "")
    if address:
        server.wsgi_app = address.mount(server.wsgi_app)  # type: ignore[method-assign,assignment]
    if serving:
        _put_in_service(server, site)
    else:
        site.view({})
    return app


def _health(site: Site) -> Response:
    """A server that refused a refresh still shows data, so it stays in service, and says so on a second line."""
    site.catalog.get("")
    stale = (
        "\nThe newest data was refused, so the previous data is showing. The log says why."
        if site.catalog.stale
        else ""
    )
    return Response(f"OK{stale}", mimetype="text/plain")


def _put_in_service(server: Flask, site: Site) -> None:
    """What each worker would do for its first reader is done here, once, and on two cores."""
    site.results.forget_uploads()
    with ThreadPoolExecutor(1) as pool:
        packing = pool.submit(pack_ahead, server)
        site.results.get(timeline_job(site.view({})))
        packing.result()
    server.wsgi_app = Upkeep(site, server.wsgi_app)  # type: ignore[method-assign]


def _index() -> str:
    """The icon is inline because browsers fetch it again whenever the URL changes, which is every slider step."""
    page, logo = ((ASSETS / name).read_text(encoding="utf-8") for name in ("index.html", "logo.svg"))
    colours = "".join(
        f':root[data-theme="{theme}"]{{{palette.css_variables()}}}' for theme, palette in PALETTES.items()
    )
    return page.replace("/* palette */", colours).replace("LOGO", quote(logo))
