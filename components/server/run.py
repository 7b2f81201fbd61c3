"""Serve the dashboard: with gunicorn, or where that cannot run, with Flask's own server."""

import socket
import sys
import threading
import webbrowser
from collections.abc import Mapping
from typing import Any

import click
from flask import Flask
from werkzeug.serving import make_server

from waveatlas.analytics import WaveAtlasError

from ..data_request import DataRequest
from .app import create_app
from .uploads import LOOPBACK, LocalKey


def run(
    data: DataRequest, preset: str, changes: Mapping[str, Any], *, host: str, port: int, open_browser: bool
) -> None:
    shown = f"[{host}]" if ":" in host else host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise WaveAtlasError(
            f"Cannot listen on {shown}:{port}: {error.strerror}. Try another --port or --host."
        ) from error
    port = listener.getsockname()[1]
    click.echo("Reading the data and grouping every window…", err=True)
    server = create_app(
        data, preset=preset, changes=changes, local=LocalKey(port) if shown in LOOPBACK else None
    ).server
    address = f"http://{shown}:{port}/"
    click.echo(f"Wave Atlas is at {address} (Ctrl+C stops it)", err=True)
    if open_browser and sys.stderr.isatty():
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    if sys.platform == "win32":
        listener.close()
        make_server(host, port, server, threaded=True).serve_forever()
    else:
        _gunicorn(server, listener)


def _gunicorn(server: Flask, listener: socket.socket) -> None:
    from gunicorn.app.base import BaseApplication

    options = {
        "bind": f"fd://{listener.detach()}",
        "threads": 8,
        "loglevel": "warning",
        "graceful_timeout": 2,
        "control_socket_disable": True,
    }

    class Application(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name in options.keys() & self.cfg.settings.keys():
                self.cfg.set(name, options[name])

        def load(self) -> Flask:
            return server

    Application().run()
