"""The map's shapes and colours, at addresses of their own so that browsers can keep them."""

from flask import Flask, Response, abort, request

from waveatlas.analytics import WaveAtlasError

from ..pages.groups.timeline import timeline_job
from ..pages.links import Site
from ..pages.to_json import to_json

_ANALYSIS_WAIT, _TIMELINE_WAIT = 2, 10  # seconds


def add_map_routes(server: Flask, site: Site) -> None:
    @server.get("/basemap/<name>.json")
    def base_map(name: str) -> Response:
        """plotly insists on a base map even when it is given shapes, so it gets an empty one."""
        return _json({"type": "Topology", "objects": {}, "arcs": []})

    @server.get("/shapes/<version>.json")
    def shapes(version: str) -> Response:
        try:
            return _json(site.catalog.get(request.args.get("data", ""), version).geography.geojson)
        except WaveAtlasError:
            abort(404)

    @server.get("/timeline.json")
    def every_window() -> Response:
        view = site.view({"params": request.args.to_dict()}, wait=_ANALYSIS_WAIT)
        content = site.results.get(timeline_job(view), keep=not view.entry.stored, wait=_TIMELINE_WAIT)
        return Response(content, mimetype="application/json")


def _json(content: object) -> Response:
    return Response(to_json(content), mimetype="application/json")
