"""Who may upload.

An upload needs a key in a header, which a page on another site can neither know nor send. The key is the
host's `WAVEATLAS_UPLOAD_TOKEN`, or the local key. No header can prove that a request is local, because a
proxy on loopback makes every visitor look local. So the local key is handed out on a second, random loopback
port, which no proxy forwards, and only to a page that was itself opened on loopback.
"""

import os
import secrets
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from flask import request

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


class UploadAccess:
    """Its methods answer for the current request."""

    def __init__(self, local: LocalKey | None) -> None:
        self._local = local
        self._token = os.environ.get("WAVEATLAS_UPLOAD_TOKEN", "")
        self._keys = [key.encode() for key in (self._token, local and local.key) if key]

    def policy(self) -> dict[str, object]:
        """Where a page can get a key. It says where it was opened, which is a hint and not a proof."""
        local = self._local
        key_address = local.address if local and request.args.get("from") in local.hosts else None
        return {"keyAddress": key_address, "token": bool(self._token)}

    def refusal(self) -> str:
        """Why the request may not upload, or blank if it may."""
        given = request.headers.get("X-Upload-Key", "").encode()
        if any(secrets.compare_digest(given, key) for key in self._keys):
            return ""
        return "The upload token is missing or wrong." if self._token else "This server is read-only."
