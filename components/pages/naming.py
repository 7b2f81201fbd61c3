"""How a page names a setting in a message: by the label of its field."""

from waveatlas.analytics import ReadOptions, WaveAtlasError
from waveatlas.analytics.errors import worded

from ..methods import OPTIONS

_FIELDS = {name: option for kind in OPTIONS for name, option in kind.declared().items()} | ReadOptions.declared()
_BUTTONS = {"population": "“Add populations” on the Data page", "data": "the Data page"}


def as_field(name: str, value: str) -> str:
    """
    >>> as_field("date_order", "dmy"), as_field("window", "")
    ('“Dates are: Day first”', '“Window, days”')
    """
    if name not in _FIELDS:
        return _BUTTONS.get(name, f"“{name}”")
    option = _FIELDS[name]
    if not value:
        return f"“{option.label}”"
    return f"“{option.label}: {(option.choices or {}).get(value, value)}”"


def on_page(message: str | Exception) -> str:
    """An error or a note, in a page's words."""
    return worded(message.template if isinstance(message, WaveAtlasError) else str(message), as_field)
