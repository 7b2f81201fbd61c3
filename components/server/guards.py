"""What the server refuses, how it says so, and the headers that restrict a page in the browser."""

import base64
import hashlib
import re
from typing import Any

from dash import Dash
from dash.exceptions import DependencyException
from flask import Flask, Response, abort, request
from markupsafe import escape
from werkzeug.exceptions import HTTPException

from waveatlas.analytics import WaveAtlasError

from ..pages.naming import on_page
from ..pages.navigation import TABS
from ..work.jobs import PendingError, UnavailableError

CALLBACKS = "/_dash-update-component"
_LARGEST_CALLBACK = 1_000_000  # bytes
_EMBED = "/embed"
_HEADERS = {
    "Referrer-Policy": "no-referrer",  # The link to an uploaded dataset is its only protection.
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Permissions-Policy": "camera=(), geolocation=(), microphone=(), payment=(), usb=()",
}
_EXPLANATIONS = {
    404: "There is nothing at this address.",
    500: "Something went wrong on the server. Please try again in a minute.",
}
_ERROR_PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title} · Wave Atlas</title>
<main style="font: 1.1rem/1.5 system-ui, sans-serif; max-width: 32rem; margin: 20vh auto; padding: 0 1rem">
<h1>{title}</h1><p>{text}</p><p><a href="{root}/">Open Wave Atlas</a></p>
</main>
</html>
"""


def refuse_bad_requests(app: Dash, server: Flask) -> None:
    @server.before_request
    def check() -> None:
        if request.url_rule and request.url_rule.rule == "/<path:path>" and request.path[1:] not in (*TABS, _EMBED[1:]):
            abort(404)  # Dash would answer any path with the app.
        if request.path == CALLBACKS and request.method == "POST":
            if request.content_encoding:
                abort(415)  # Dash would unpack it, however large it became.
            request.max_content_length = _LARGEST_CALLBACK
            if not _is_callback(request.get_json(), app):
                abort(400)


def _is_callback(body: object, app: Dash) -> bool:
    """Whether a request has the shape that Dash's own page gives it. Dash takes that on trust."""
    if not isinstance(body, dict) or "callback" not in (declared := app.callback_map.get(str(body.get("output")), {})):
        return False
    outputs, changed = body.get("outputs"), body.get("changedPropIds", [])
    return (
        all(_are_properties(body.get(part, []), declared[part]) for part in ("inputs", "state"))
        and _are_properties(outputs if isinstance(declared["output"], list) else [outputs], _outputs_of(declared))
        and isinstance(changed, list)
        and all(isinstance(name, str) for name in changed)
    )


def _outputs_of(declared: dict[str, Any]) -> list[dict[str, Any]]:
    outputs = declared["output"]
    return [output.to_dict() for output in (outputs if isinstance(outputs, list) else [outputs])]


def _are_properties(sent: object, declared: list[dict[str, Any]]) -> bool:
    return isinstance(sent, list) and len(sent) == len(declared) and all(map(_is_property, sent, declared))


def _is_property(sent: object, declared: dict[str, Any]) -> bool:
    """A declared id that is a pattern stands for a list of components."""
    if declared["id"].startswith("{"):
        return isinstance(sent, list) and all(
            isinstance(each, dict) and isinstance(each.get("id"), dict) and "property" in each for each in sent
        )
    return isinstance(sent, dict) and (sent.get("id"), sent.get("property")) == (declared["id"], declared["property"])


def explain_errors(server: Flask) -> None:
    """A browser gets a page and a script a line of text. The details of a fault go only to the log."""

    def answer(status: int, title: str, text: str) -> Response:
        if "text/html" not in request.headers.get("Accept", ""):
            return Response(f"{text}\n", status, mimetype="text/plain")
        return Response(_ERROR_PAGE.format(title=title, text=escape(text), root=escape(request.script_root)), status)

    def later(text: str, seconds: int) -> Response:
        response = answer(503, "Not ready", text)
        response.headers["Retry-After"] = str(seconds)
        return response

    def http_error(error: HTTPException) -> Response:
        status = error.code or 500
        response = answer(status, error.name, _EXPLANATIONS.get(status, error.description or error.name))
        response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
        return response

    server.register_error_handler(HTTPException, http_error)
    server.register_error_handler(DependencyException, lambda _: answer(404, "Not Found", _EXPLANATIONS[404]))
    server.register_error_handler(WaveAtlasError, lambda error: answer(400, "This cannot be shown", on_page(error)))
    server.register_error_handler(UnavailableError, lambda error: later(str(error), 30))
    server.register_error_handler(PendingError, lambda error: later(f"{error.title}. Ask again in a moment.", 1))


def send_security_headers(app: Dash, server: Flask, *, key_address: str = "") -> None:
    """Call this once every callback is registered, since each inline script is allowed by its hash."""
    own = (
        f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
        for script in re.findall(r"<script>(.*?)</script>", app.index_string, re.DOTALL)
    )
    policy = "; ".join(
        (
            "default-src 'self'",
            " ".join(("script-src 'self'", *dict.fromkeys((*own, *app.csp_hashes())))),
            "style-src 'self' 'unsafe-inline'",
            "img-src 'self' data: blob:",
            f"connect-src 'self' {key_address}".strip(),
            "object-src 'none'",
            "base-uri 'none'",
            "form-action 'self'",
        )
    )

    @server.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        rules = policy if response.mimetype == "text/html" else "default-src 'none'; style-src 'unsafe-inline'"
        if request.path != _EMBED:
            rules += "; frame-ancestors 'self'"
            response.headers["X-Frame-Options"] = "SAMEORIGIN"
        response.headers["Content-Security-Policy"] = rules
        return response
