"""What a link gives besides the dashboard: previews and downloads."""

from dash import Dash

from ..view import Atlas


def add_sharing(app: Dash, atlas: Atlas) -> None:
    pass
