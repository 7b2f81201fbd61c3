"""The hosted briefing, which needs none of the dashboard’s scripts; its saved copy; and its charts in frames."""

import io
import re
from dataclasses import replace

from flask import Flask, Response, after_this_request, request, send_file

from waveatlas.analytics import WaveAtlasError

from ..pages.briefing.gather import gather
from ..pages.briefing.hosting import PATH, SCRIPT, Hosting
from ..pages.links import Site
from ..pages.view import View
from ..text.briefing.findings import Findings
from ..work.jobs import PendingError, UnavailableError

_GROUPS_WAIT = 15  # seconds: there is no page without them
_FORECAST_WAIT = 0.5  # seconds for each, before the page goes out without it
_ASK_AGAIN = "2"  # seconds
_EMBEDDED = re.compile(rf"{PATH}\.(?:{PATH}-(\w+)-chart)?.*", re.DOTALL)


def add_briefing(server: Flask, site: Site) -> None:
    server.add_url_rule(f"/{PATH}", "briefing", lambda: _page(site))
    server.add_url_rule(f"/{PATH}.js", "briefing script", _script)
    server.add_url_rule(f"/download/{PATH}.html", "saved briefing", lambda: _saved(site))

    @server.before_request
    def embed() -> Response | None:
        chart = _EMBEDDED.fullmatch(request.args.get("chart", "")) if request.path == "/embed" else None
        return _embedded(site, chart[1] or "") if chart else None


def _findings(site: Site) -> tuple[View, Findings]:
    """If even the groups are not ready, the browser is told to ask again."""
    try:
        view = site.view({"params": request.args.to_dict()}, wait=_GROUPS_WAIT)
        return view, gather(view.query, view.words, view.window, view.place, replace(view, wait=_FORECAST_WAIT).result)
    except PendingError:
        after_this_request(_refreshing)
        raise


def _refreshing(response: Response) -> Response:
    response.headers["Refresh"] = _ASK_AGAIN
    return response


def _hosting(site: Site, view: View) -> Hosting:
    return Hosting(view, request.args.to_dict(), request.url, site.catalog.has_newer(view.entry))


def _html(page: str) -> Response:
    return Response(page, headers={"Cache-Control": "no-cache"})


def _page(site: Site) -> Response:
    from ..pages.briefing.document import Surroundings, briefing_page  # matplotlib is slow to import.

    view, findings = _findings(site)
    hosting = _hosting(site, view)
    around = Surroundings(hosting.address_of, hosting.address(place=None), hosting)
    return _html(briefing_page(findings, view.place, view.entry.geography, around))


def _embedded(site: Site, chart: str) -> Response:
    from ..pages.briefing.document import embedded_chart

    view, findings = _findings(site)
    response = _html(embedded_chart(findings, view.place, chart, _hosting(site, view)))
    return _refreshing(response) if findings.is_pending else response


def _saved(site: Site) -> Response:
    """It waits for the forecasts, since a file cannot be filled in later."""
    from ..pages.briefing.document import Surroundings, briefing_page
    from ..pages.briefing.static_site import file_names

    view = site.view({"params": request.args.to_dict()})
    if view.notices:
        raise WaveAtlasError(" ".join(notice.problem for notice in view.notices))
    findings = gather(view.query, view.words, view.window, view.place)
    if findings.is_pending:
        raise UnavailableError("The forecasts are still being worked out. Ask again in a moment.")
    page = briefing_page(findings, view.place, view.entry.geography, Surroundings())
    name = f"{PATH}.html" if view.place is None else f"{PATH}-{file_names(view.entry.dataset)[view.place]}"
    return send_file(io.BytesIO(page.encode()), as_attachment=True, download_name=f"waveatlas-{findings.date}-{name}")


def _script() -> Response:
    return send_file(SCRIPT)
