"""The `serve` command."""

from typing import Any

import click

from waveatlas.analytics import Settings

from .flags import changes, data_flags, data_request, geojson_flag, option_flags


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8050, show_default=True, type=click.IntRange(0, 65535), help="The port to listen on.")
@click.option(
    "--url",
    default="",
    envvar="WAVEATLAS_URL",
    show_envvar=True,
    help="The public address behind a proxy, such as https://example.org/atlas.",
)
@click.option(
    "--workers",
    default=2,
    show_default=True,
    type=click.IntRange(1, 64),
    envvar="WAVEATLAS_WORKERS",
    show_envvar=True,
    help="How many processes answer requests. On Windows and macOS there is one.",
)
@click.option("--open", "open_browser", is_flag=True, help="Open the dashboard in a browser.")
@geojson_flag
@data_flags
@option_flags(Settings)
def serve(host: str, port: int, url: str, workers: int, open_browser: bool, **flags: Any) -> None:
    """Serve the dashboard."""
    from ..server.run import run

    run(
        data_request(flags),
        flags["preset"],
        changes(Settings, flags),
        host=host,
        port=port,
        workers=workers,
        url=url,
        open_browser=open_browser,
    )
