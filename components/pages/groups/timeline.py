"""The map's colours and words for every window, which the browser fetches in one piece."""

from urllib.parse import urlencode

from ...charts.groups.timeline import timeline
from ...work.jobs import Job, bytes_job
from ..to_json import to_json
from ..view import View


def timeline_address(view: View) -> str:
    """Relative to the page. It is the same for every place and date, and spells out all that it depends on."""
    spelled = view.analysis.curves.settings.spelled()
    return "timeline.json?" + urlencode(view.entry.params | spelled)


def timeline_job(view: View) -> Job[bytes]:
    """It takes too long to be left out of the queue. It depends on the shapes and the wording too, hence `reading`."""
    inputs = view.entry.reading, view.entry.params, view.analysis.curves.settings
    return bytes_job("Drawing the map", inputs, lambda: to_json(timeline(view.words, view.base_map)).encode())
