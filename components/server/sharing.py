"""What a link gives besides the dashboard: a preview, and downloads."""

import hashlib
import io
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import pandas as pd
from dash import Dash
from flask import Response, abort, request, send_file
from markupsafe import Markup

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.export import FORMATS, write_stream

from ..methods import DOWNLOADS
from ..methods.method import Table
from ..pages.links import Site
from ..pages.view import View
from ..work.jobs import PendingError, UnavailableError, bytes_job

_NAME, _ABOUT = "Wave Atlas", "Compare epidemics between places by the shape of their curves."
_TAGS = Markup(
    '<meta name="description" content="{text}"><meta property="og:description" content="{text}">'
    '<meta property="og:title" content="{title}"><meta property="og:site_name" content="{name}">'
    '<meta property="og:type" content="website"><meta property="og:url" content="{url}">'
    '<meta name="twitter:card" content="summary">'
)
_QUICK_CELLS = 50_000  # A larger table takes a while to write, so it joins the queue.


def add_sharing(app: Dash, site: Site) -> None:
    fill: Callable[..., str] = app.interpolate_index

    def introduced(**parts: Any) -> str:
        title, text = _introduction(site)
        tags = _TAGS.format(title=title, text=text, name=_NAME, url=request.url)
        # Dash fills the page's fields one after another, so users' text goes in only when it has finished.
        page = fill(**parts)
        return str(page.replace(f"<title>{_NAME}</title>", Markup("<title>{}</title>{}").format(title, tags), 1))

    app.interpolate_index = introduced  # type: ignore[method-assign,assignment]
    app.server.add_url_rule("/download/<file>", "download", lambda file: _download(site, file))


def _introduction(site: Site) -> tuple[str, str]:
    """The page's title and its description."""
    try:
        view = site.view({"params": request.args.to_dict()}, wait=1 if request.args else 0)
    except (WaveAtlasError, PendingError, UnavailableError):
        return _NAME, _ABOUT
    title = _NAME if view.place is None else f"{view.words.names[view.place]}, {view.words.metric} · {_NAME}"
    return title, view.words.headline(view.window, view.place)


def _download(site: Site, file: str) -> Response:
    path = PurePath(file)
    method, item = DOWNLOADS.get(file) or DOWNLOADS.get(path.stem) or abort(404)
    if not (path.suffix in FORMATS if isinstance(item, Table) else file == item.download):
        abort(404)
    view = site.view({"params": request.args.to_dict()})
    if view.notices:  # A script would not see a notice, and would take other data for what it asked for.
        raise WaveAtlasError(" ".join(notice.problem for notice in view.notices))
    result = view.query.result(method)
    if isinstance(item, Table):
        content = _table_file(view, item.make(result, view.query), path.suffix)
    else:
        content = item.write(result, view.query)
    return send_file(io.BytesIO(content), as_attachment=True, download_name=f"waveatlas-{view.date}-{file}")


def _table_file(view: View, table: pd.DataFrame, suffix: str) -> bytes:
    def write() -> bytes:
        write_stream(table, stream := io.BytesIO(), suffix)
        return stream.getvalue()

    if suffix != ".xlsx" or table.size < _QUICK_CELLS:
        return write()
    content = hashlib.sha256(pd.util.hash_pandas_object(table).to_numpy().tobytes()).hexdigest()
    return view.result(bytes_job("Writing the workbook", (content, list(table.columns)), write, slow=True))
