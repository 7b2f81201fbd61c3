"""JSON for the browser."""

import orjson
from plotly.utils import PlotlyJSONEncoder

_CONVERT = PlotlyJSONEncoder().default


def to_json(content: object) -> str:
    """As Dash's own, which first copies the whole reply in Python. That takes as long as drawing the page."""
    return orjson.dumps(content, default=_CONVERT, option=orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY).decode()
