"""Who may upload, and the route that takes the files.

An upload needs a key in a header, which a page on another site can neither know nor send. The key is the
host's `WAVEATLAS_UPLOAD_TOKEN`, or the local key. No header can prove that a request is local, because a
proxy on loopback makes every visitor look local. So the local key is handed out on a second, random loopback
port, which no proxy forwards, and only to a page that was itself opened on loopback.
"""

import os
import secrets
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from flask import Flask, request

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.reading.files import limits

from ..work.drafts import ROLES, Draft

LOOPBACK = ("127.0.0.1", "localhost", "[::1]")


class LocalKey:
    """Serves a random key to the dashboard at `port`, on this machine only."""

    def __init__(self, port: int) -> None:
        self.key = key = secrets.token_hex(16)
        self.hosts = [name if port == 80 else f"{name}:{port}" for name in LOOPBACK]
        origins = [f"http://{host}" for host in self.hosts]

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                origin = self.headers.get("Origin", "")
                if origin not in origins:
                    self.send_error(403)
                    return
                self.send_response(200)
                self.send_header("Access-Control-Allow-Origin", origin)
                self.send_header("Cache-Control", "no-store")
                self.end_headers()
                self.wfile.write(key.encode())

            def log_message(self, format: str, *args: Any) -> None:
                """Stay quiet."""

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self._server.server_port}/"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()


def add_upload_routes(server: Flask, local: LocalKey | None) -> None:
    token = os.environ.get("WAVEATLAS_UPLOAD_TOKEN", "")
    keys = [key.encode() for key in (token, local and local.key) if key]

    @server.get("/upload")
    def policy() -> dict[str, object]:
        direct = local and request.args.get("from") in local.hosts  # where the page was opened; a hint, not a proof
        return {
            "keyAddress": local.address if local and direct else None,
            "token": bool(token),
            "limit": limits.MAX_BYTES,
        }

    @server.post("/upload")
    def upload() -> tuple[dict[str, str], int]:
        given = request.headers.get("X-Upload-Key", "").encode()
        if not any(secrets.compare_digest(given, key) for key in keys):
            return {"error": "The upload token is missing or wrong." if token else "This server is read-only."}, 403
        role, name = request.args.get("role", "counts"), request.args.get("name", "")
        try:
            if role not in ROLES:
                raise WaveAtlasError(f"A file’s role must be one of {', '.join(ROLES)}.")
            limits.check_bytes("The file", request.content_length or 0)
            draft = Draft(request.args["draft"]) if request.args.get("draft") else Draft.start()
            draft.add(role, name, request.stream)
            with suppress(WaveAtlasError):  # There is none, or it has expired.
                Draft(request.args.get("replaces", "")).remove()
        except WaveAtlasError as error:
            return {"error": str(error)}, 400
        except OSError:
            return {"error": "The server could not store the file."}, 507
        return {"draft": draft.name}, 200
