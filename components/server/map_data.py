"""The map's shapes and colours, at addresses of their own so that browsers can keep them."""

from urllib.parse import urlencode

from flask import Flask, Response, abort, request

from waveatlas.analytics import WaveAtlasError

from ..atlas import Atlas
from ..figures.map import timeline
from ..view import View
from ..work.jobs import Job, bytes_job
from .encoding import to_json

_ANALYSIS_WAIT, _TIMELINE_WAIT = 2, 10  # seconds


def timeline_address(view: View) -> str:
    """Relative to the page. It is the same for every place and date, and spells out all that it depends on."""
    spelled = view.analysis.curves.settings.spelled()
    return "timeline.json?" + urlencode({"data": view.entry.name, "version": view.entry.version} | spelled)


def timeline_job(view: View) -> Job[bytes]:
    """It takes too long to be left out of the queue. It depends on the shapes and the wording too, hence `reading`."""
    entry, analysis = view.entry, view.analysis
    inputs = entry.reading, analysis.curves.settings
    return bytes_job("Drawing the map", inputs, lambda: to_json(timeline(entry, analysis)).encode())


def add_map_routes(server: Flask, atlas: Atlas) -> None:
    @server.get("/basemap/<name>.json")
    def base_map(name: str) -> Response:
        """plotly insists on a base map even when it is given shapes, so it gets an empty one."""
        return _json({"type": "Topology", "objects": {}, "arcs": []})

    @server.get("/shapes/<version>.json")
    def shapes(version: str) -> Response:
        try:
            return _json(atlas.catalog.get(request.args.get("data", ""), version).geography.geojson)
        except WaveAtlasError:
            abort(404)

    @server.get("/timeline.json")
    def every_window() -> Response:
        view = atlas.view({"params": request.args.to_dict()}, wait=_ANALYSIS_WAIT)
        content = atlas.results.get(timeline_job(view), keep=not view.entry.stored, wait=_TIMELINE_WAIT)
        return Response(content, mimetype="application/json")


def _json(content: object) -> Response:
    return Response(to_json(content), mimetype="application/json")
