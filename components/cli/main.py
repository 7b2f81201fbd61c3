"""The commands. Each imports what it needs when it runs, so that `--help` is instant."""

import gc
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from waveatlas.analytics import Settings, WaveAtlasError
from waveatlas.analytics.data.sources import SOURCES

from .flags import chosen, data_flags, data_request, metric_flag, option_flags, output_flag
from .network import network
from .outlook import backtest, outlook
from .peers import peers
from .serve import serve


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except WaveAtlasError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            if not error.filename:
                raise
            raise click.ClickException(f"{error.filename}: {error.strerror}.") from error


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="waveatlas")
@click.pass_context
def main(context: click.Context) -> None:
    """Compare epidemics between places. With no command, serves the dashboard."""
    gc.set_threshold(100_000)  # At the usual 700, collections take a fifth of the time that imports do.
    if context.invoked_subcommand is None:
        with serve.make_context("serve", [], parent=context) as inner:
            serve.invoke(inner)


@main.command()
@data_flags
@option_flags(Settings)
@click.option("--dask", default="", metavar="ADDRESS", help="Run the windows on the Dask cluster with this scheduler.")
@output_flag
def analyze(dask: str, output: Path | None, **flags: Any) -> None:
    """Groups and transition indices for every window."""
    from waveatlas.analytics.groups.analysis import require_populations
    from waveatlas.analytics.parallel import on_cluster

    from ..work.jobs import analysis_job
    from . import terminal

    dataset, settings = terminal.load(data_request(flags), output), chosen(Settings, flags)
    settings = replace(settings, metric=dataset.metric(settings.metric))
    require_populations(dataset, settings)
    with on_cluster(dask):
        analysis = terminal.run(analysis_job(dataset, settings))
    terminal.note_fewer_groups(analysis)
    terminal.deliver(analysis.to_frame(), output, lambda: terminal.show_analysis(analysis))


for command in (serve, outlook, backtest, peers, network):
    main.add_command(command)


@main.group()
def data() -> None:
    """Look at data, or download it."""


@data.command()
@data_flags
@metric_flag
@output_flag
def show(output: Path | None, **flags: Any) -> None:
    """The counts as they were read."""
    from waveatlas.analytics.data.report import counts_table

    from . import terminal

    dataset = terminal.load(data_request(flags), output)
    table = counts_table(dataset, flags["metric"] or "")
    terminal.deliver(table, output, lambda: terminal.show_counts(dataset, table))


@data.command()
@data_flags
@metric_flag
@output_flag
def check(output: Path | None, **flags: Any) -> None:
    """What was understood, repaired and left out, and why."""
    from waveatlas.analytics.data.report import check_table

    from . import terminal

    table = check_table(terminal.load(data_request(flags), output, quiet=True), flags["metric"] or "")
    terminal.deliver(table, output, lambda: terminal.show_check(table))


@data.command()
@click.argument("source", type=click.Choice(list(SOURCES)))
@click.option("--from", "address", default="", metavar="URL", help="A mirror to use instead of the publisher.")
def fetch(source: str, address: str) -> None:
    """Download a public source."""
    from waveatlas.analytics.data import fetch as fetching
    from waveatlas.analytics.data.report import summary

    from . import terminal

    with terminal.progress_bars() as report:
        dataset = fetching.fetch(source, address=address, progress=report)
    terminal.show_notes(dataset)
    uses = {"jhu": "It is now the default data.", "worldbank": "Peers will now use it."}
    use = uses.get(source, f"Use it with --data {source}.")
    terminal.say(f"Fetched {summary(dataset)}. {use}")
