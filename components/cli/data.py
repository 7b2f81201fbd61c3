"""The `data` commands."""

from pathlib import Path
from typing import Any

import click

from waveatlas.analytics.errors import as_flag
from waveatlas.analytics.reading.sources.publishers import SOURCES

from .flags import data_flags, data_request, metric_flag, output_flag


@click.group()
def data() -> None:
    """Look at data, or download it."""


@data.command()
@data_flags
@metric_flag
@output_flag
def show(output: Path | None, **flags: Any) -> None:
    """The values as they were read, with their flags and repairs."""
    from waveatlas.analytics.repairs.tables import counts_table

    from ..text.data import counts_summary
    from . import terminal

    request = data_request(flags)
    terminal.check_outputs(tables=[output], inputs=request.inputs())
    dataset = terminal.load(request)
    table = counts_table(dataset, flags["metric"] or "")
    terminal.deliver(table, output, lambda: counts_summary(dataset, table))


@data.command()
@data_flags
@metric_flag
@output_flag
def check(output: Path | None, **flags: Any) -> None:
    """What was understood, repaired and left out, and why."""
    from waveatlas.analytics.repairs.tables import check_table

    from ..text.data import check_summary
    from . import terminal

    request = data_request(flags)
    terminal.check_outputs(tables=[output], inputs=request.inputs())
    table = check_table(request.load(), flags["metric"] or "", naming=as_flag)
    terminal.deliver(table, output, lambda: check_summary(table))


@data.command()
@click.argument("source", type=click.Choice(list(SOURCES)))
@click.option("--from", "address", default="", metavar="URL", help="A mirror to use instead of the publisher.")
def fetch(source: str, address: str) -> None:
    """Download a public source."""
    from waveatlas.analytics.reading.sources import fetch as fetching

    from ..text.data import reading_notices
    from . import terminal

    with terminal.progress_bars() as report:
        dataset = fetching.fetch(source, address=address, progress=report)
    for notice in reading_notices(dataset):
        terminal.say(notice)
    uses = {"jhu": "It is now the default data.", "worldbank": "Peers will now use it."}
    use = uses.get(source, f"Use it with --data {source}.")
    terminal.say(f"Fetched {dataset.summary()}. {use}")
