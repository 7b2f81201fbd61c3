"""The commands. Each imports what it needs when it runs, so that `--help` is instant."""

import gc
import os
from typing import Any

import click

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.errors import as_flag, out_of_memory, printable

from ..methods import METHODS
from .brief import brief
from .data import data
from .method_command import command_for
from .serve import serve


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except WaveAtlasError as error:
            raise click.ClickException(printable(error.worded(as_flag))) from error
        except MemoryError as error:
            raise click.ClickException(out_of_memory().worded(as_flag)) from error
        except OSError as error:
            if not error.filename:
                raise
            raise click.ClickException(printable(f"{error.filename}: {error.strerror}.")) from error


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="waveatlas")
@click.pass_context
def main(context: click.Context) -> None:
    """Compare epidemics between places. With no command, serves the dashboard."""
    gc.set_threshold(100_000)  # At the usual 700, collections take a fifth of the time that imports do.
    # Arrow's own allocator reserves over a gigabyte at once, which a cap on memory counts as used.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if context.invoked_subcommand is None:
        with serve.make_context("serve", [], parent=context) as inner:
            serve.invoke(inner)


for command in (serve, data, brief, *map(command_for, METHODS)):
    main.add_command(command)
