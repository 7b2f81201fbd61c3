"""Serve the dashboard: with gunicorn, or where that cannot run, with waitress."""

import socket
import sys
import threading
import webbrowser
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any, cast

import click
from flask import Flask

from waveatlas.analytics import WaveAtlasError

from ..work.data_request import DataRequest
from .app import create_app
from .upkeep import Upkeep
from .upload_access import LOOPBACK, LocalKey

THREADS = 16
# Windows cannot fork, and on macOS a fork may crash once threads and numerical libraries have started.
_NO_FORK = ("win32", "darwin")


def run(
    data: DataRequest,
    preset: str,
    changes: Mapping[str, Any],
    *,
    host: str,
    port: int,
    workers: int,
    url: str,
    open_browser: bool,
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
    local = LocalKey(port) if shown in LOOPBACK and not url else None
    server = create_app(
        data, preset=preset, changes=changes, local=local, url=url, threads=THREADS, serving=True
    ).server
    address = f"http://{shown}:{port}/"
    click.echo(f"Wave Atlas is at {address}{f' for {url}' if url else ''} (Ctrl+C stops it)", err=True)
    if open_browser and sys.stderr.isatty():
        threading.Thread(target=webbrowser.open, args=(url or address,), daemon=True).start()
    if sys.platform not in _NO_FORK and find_spec("gunicorn"):
        _gunicorn(server, listener, workers)
    else:
        _waitress(server, listener)


def _start_upkeep(server: Flask) -> None:
    cast(Upkeep, server.wsgi_app).start()


def _gunicorn(server: Flask, listener: socket.socket, workers: int) -> None:
    from gunicorn.app.base import BaseApplication

    options = {
        "bind": f"fd://{listener.detach()}",
        "workers": workers,
        "threads": THREADS,
        "keepalive": 75,  # longer than proxies keep an idle connection, so that they close it first
        "limit_request_line": 8190,  # the most it allows; a link may list places
        "forwarder_headers": "",  # A proxy on loopback might pass on a visitor's own.
        "loglevel": "warning",
        "graceful_timeout": 2,
        "control_socket_disable": True,
        "post_worker_init": lambda _: _start_upkeep(server),
    }

    class Application(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name in options.keys() & self.cfg.settings.keys():
                self.cfg.set(name, options[name])

        def load(self) -> Flask:
            return server

    Application().run()


def _waitress(server: Flask, listener: socket.socket) -> None:
    import waitress

    _start_upkeep(server)
    waitress.serve(server, sockets=[listener], threads=THREADS, connection_limit=500, ident="")
