"""What the commands print: CSV for a pipe, a summary for a person, and notices on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

import pandas as pd
from rich import box
from rich.console import Console
from rich.markup import escape
from rich.progress import Progress, TaskID
from rich.table import Column, Table
from rich.text import Text

from waveatlas.analytics.dataset.dataset import Dataset
from waveatlas.analytics.errors import WaveAtlasError, as_flag, printable, worded
from waveatlas.analytics.export import check_format, write_csv, write_table

from ..text.data import reading_notices
from ..text.formats import sentence
from ..text.summary import Block, Summary
from ..work.data_request import DataRequest
from ..work.jobs import Job

T = TypeVar("T")


def _plain(text: object) -> Text:
    """Users' text, with no markup and no terminal codes."""
    return Text(printable(text))


def say(message: str) -> None:
    Console(stderr=True, soft_wrap=True).print(_plain(worded(message, as_flag)))


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int | None], None]]:
    """A function of a name, the amount done and the total, which keeps a bar for each name."""
    console = Console(stderr=True)
    tasks: dict[str, TaskID] = {}
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bars:

        def report(name: str, done: int, total: int | None) -> None:
            if name not in tasks:
                tasks[name] = bars.add_task(escape(printable(name)), total=total)
            bars.update(tasks[name], completed=done, total=total)

        yield report


def run(job: Job[T]) -> T:
    """With a progress bar. It goes through the cache that the dashboard shares, unless that would take longer."""
    with progress_bars() as report:
        progress = partial(report, job.title)
        if job.instant:
            return job.restore(job.compute(progress))
        from ..work.results import Results

        return Results().get(job, progress=progress)


def write(table: pd.DataFrame, path: Path) -> None:
    write_table(table, path)
    say(f"Wrote {len(table):,} rows to {path}.")


def check_outputs(*, tables: Iterable[Path | None], others: Iterable[Path] = (), inputs: Iterable[Path | None]) -> None:
    """Refuse, before any work, an output that has no known format or would replace an input or another output."""
    outputs, read = list(filter(None, tables)), list(filter(None, inputs))
    for table in outputs:
        check_format(table)
    outputs += others
    if len({output.resolve() for output in outputs}) < len(outputs):
        raise WaveAtlasError("Two of the tables would be written to the same file. Give each its own name.")
    for output in outputs:
        if output.exists() and any(map(output.samefile, read)):
            raise WaveAtlasError(f"{output} is one of the files being read. Choose another name for the output.")


def load(request: DataRequest) -> Dataset:
    dataset = request.load()
    for notice in reading_notices(dataset, request.metric):
        say(notice)
    return dataset


def deliver(table: pd.DataFrame, output: Path | None, summary: Callable[[], Summary]) -> None:
    """To a file, or to a pipe as CSV, or to a person as a summary."""
    if output:
        write(table, output)
    elif sys.stdout.isatty():
        show(summary())
    else:
        write_csv(table, sys.stdout.buffer)


def show(summary: Summary) -> None:
    for part in summary:
        if isinstance(part, str):
            say(part)
            continue
        table = Table(*(Column(_plain(header)) for header in part.headers), box=box.SIMPLE_HEAD)
        for row in part.rows:
            table.add_row(*map(_plain, row))
        Console().print(_plain(part.title), style="bold")
        Console().print(table)


def as_block(title: str, table: pd.DataFrame) -> Block:
    headers = [sentence(name.replace("_", " ")) for name in table.columns]
    rows = ([f"{cell:,.2f}" if isinstance(cell, float) else cell for cell in row] for row in table.to_numpy(object))
    return Block(title, headers, rows)
