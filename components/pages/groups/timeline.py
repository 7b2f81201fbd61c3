"""The map's colours and words for every window, which the browser fetches in one piece."""

from urllib.parse import urlencode

from ...charts.groups.timeline import timeline
from ...work.jobs import Job, bytes_job
from ..to_json import to_json
from ..view import View


def timeline_address(view: View) -> str:
    """Relative to the page. It is the same for every place and date, and spells out all that it depends on."""
    spelled = view.analysis.curves.settings.spelled()
    return "timeline.json?" + urlencode({"data": view.entry.name, "version": view.entry.version} | spelled)


def timeline_job(view: View) -> Job[bytes]:
    """It takes too long to be left out of the queue. It depends on the shapes and the wording too, hence `reading`."""
    entry, analysis = view.entry, view.analysis
    inputs = entry.reading, analysis.curves.settings
    return bytes_job("Drawing the map", inputs, lambda: to_json(timeline(entry, analysis)).encode())
