"""The map's shapes and colours, at addresses of their own so that browsers can keep them."""

from urllib.parse import urlencode

import numpy as np
from flask import Flask, Response, abort, request

from waveatlas.analytics import Settings, WaveAtlasError

from ..figures.map import timeline
from ..view import Atlas, View
from ..work.jobs import Job
from .encoding import to_json

_ANALYSIS_WAIT, _TIMELINE_WAIT = 2, 10  # seconds


def timeline_address(view: View) -> str:
    """Relative to the page. It is the same for every place and date, and spells out all that it depends on."""
    settings = view.analysis.curves.settings
    spelled = {name: option.spell(getattr(settings, name)) for name, option in Settings.declared().items()}
    return "timeline.json?" + urlencode({"data": view.entry.name, "version": view.entry.version} | spelled)


def timeline_job(view: View) -> Job[bytes]:
    """It takes too long to be left out of the queue. It depends on the shapes and the wording too, hence `reading`."""
    entry, analysis = view.entry, view.analysis
    return Job(
        "Drawing the map",
        (entry.reading, analysis.curves.settings),
        lambda _: {"json": np.frombuffer(to_json(timeline(entry, analysis)).encode(), np.uint8)},
        lambda arrays: arrays["json"].tobytes(),
    )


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
