"""What the commands print: CSV for a pipe, a summary for a person, and notices on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import pandas as pd
from rich import box
from rich.console import Console
from rich.progress import Progress, TaskID
from rich.table import Table
from rich.text import Text

from waveatlas.analytics.data.dataset import Dataset
from waveatlas.analytics.data.report import summary
from waveatlas.analytics.errors import WaveAtlasError, listed
from waveatlas.analytics.export import check_format, write_csv, write_table

from ..data_request import DataRequest

if TYPE_CHECKING:
    from waveatlas.analytics import Analysis

    from ..work.jobs import Job

T = TypeVar("T")
MORE = "For every row, add --output FILE or pipe the command."


def _plain(text: object) -> Text:
    """Users' text, with no markup and no terminal codes."""
    return Text("".join(char if char.isprintable() else " " for char in str(text)))


def say(message: str) -> None:
    Console(stderr=True, soft_wrap=True).print(_plain(message))


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int | None], None]]:
    """A function of a name, the amount done and the total, which keeps a bar for each name."""
    console = Console(stderr=True)
    tasks: dict[str, TaskID] = {}
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bars:

        def report(name: str, done: int, total: int | None) -> None:
            if name not in tasks:
                tasks[name] = bars.add_task(name, total=total)
            bars.update(tasks[name], completed=done, total=total)

        yield report


def run(job: "Job[T]") -> T:
    """With a progress bar. Slow work goes through the cache that the dashboard shares."""
    with progress_bars() as report:
        progress = partial(report, job.title)
        if not job.slow:
            return job.restore(job.compute(progress))
        from ..work.results import Results

        return Results().get(job, progress=progress)


def load(request: DataRequest, *outputs: Path | None, quiet: bool = False) -> Dataset:
    if len({output.resolve() for output in outputs if output}) < sum(map(bool, outputs)):
        raise WaveAtlasError("Two of the tables would be written to the same file. Give each its own name.")
    for output in filter(None, outputs):
        check_format(output)
        request.refuse_as_output(output)
    dataset = request.load()
    if not quiet:
        show_notes(dataset)
    return dataset


def show_notes(dataset: Dataset) -> None:
    if dataset.embedded:
        say(f"Using the built-in data, {dataset.dates[0]} to {dataset.dates[-1]}. For more: waveatlas data fetch jhu")
    if left_out := [note.subject for note in dataset.notes if note.kind == "left out"]:
        say(f"Left out: {listed(left_out)}. For the reasons: waveatlas data check")
    for note in dataset.notes:
        if note.kind == "attention":
            say(f"{note.subject}: {note.text}")


def note_fewer_groups(analysis: "Analysis") -> None:
    wanted = analysis.curves.settings.groups
    if fewer := int((analysis.group_count < wanted).sum()):
        say(f"{fewer} of {len(analysis.ends)} windows have fewer than {wanted} groups: too few distinct curves.")


def write(table: pd.DataFrame, path: Path) -> None:
    write_table(table, path)
    say(f"Wrote {len(table):,} rows to {path}.")


def deliver(table: pd.DataFrame, output: Path | None, show: Callable[[], None]) -> None:
    if output:
        write(table, output)
    elif sys.stdout.isatty():
        show()
    else:
        write_csv(table, sys.stdout.buffer)


def show_table(title: str, headers: list[str], rows: Iterable[Iterable[object]]) -> None:
    table = Table(*headers, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*map(_plain, row))
    Console().print(_plain(title), style="bold")
    Console().print(table)


def show_analysis(analysis: "Analysis") -> None:
    from ..words.formats import percent
    from ..words.groups import Wording

    words, last = Wording(analysis), len(analysis.ends) - 1
    names = analysis.curves.dataset.places["name"]
    show_table(
        words.headline(last),
        ["Group", words.places.capitalize(), words.unit.capitalize(), "Most typical"],
        ((group.name, len(group.members), group.range, names[group.medoid]) for group in words.groups(last)),
    )
    pulled = [place for place in np.argsort(-analysis.pull[last])[:8] if analysis.pull[last, place] > 0]
    show_table(
        "Closest to another group",
        [words.place.capitalize(), "Group", "Pull", "Toward", "Transition index"],
        (
            (
                names[place],
                words.group_name(last, analysis.group[last, place]),
                f"{analysis.pull[last, place]:.2f}",
                words.group_name(last, analysis.pull_toward[last, place]),
                percent(analysis.transition_index[last, place]),
            )
            for place in pulled
        ),
    )
    say(f"This is the last of {last + 1} windows. {words.separation(last)} {MORE}")


def show_counts(dataset: Dataset, table: pd.DataFrame) -> None:
    known = table.dropna(subset="value").groupby("place", sort=False)
    rows = known.agg(total=("value", "sum"), date=("date", "last"), value=("value", "last"))
    show_table(
        summary(dataset),
        ["Place", "Latest date", "Latest value", "Sum"],
        (
            (place, str(date)[:10], f"{value:,.12g}", f"{total:,.12g}" if dataset.counts else "")
            for place, total, date, value in rows.nlargest(15, "total").itertuples()
        ),
    )
    say(f"These are the largest. {MORE}")


def show_check(table: pd.DataFrame) -> None:
    for kind in ("understood", "attention", "left out"):
        rows = table[table["kind"] == kind]
        if len(rows):
            grouped = rows.groupby("detail", sort=False)["subject"].agg(list)
            subjects = (names[0] if len(names) == 1 else listed(names, most=5) for names in grouped)
            show_table(kind.capitalize(), ["What", "Detail"], zip(subjects, grouped.index, strict=True))
    repairs = table[table["kind"] == "repaired"].sort_values("periods", ascending=False)
    if len(repairs):
        show_table(
            "Repaired",
            ["Metric", "Repair", "Most affected"],
            ((*key, listed(rows["subject"], most=3)) for key, rows in repairs.groupby(["metric", "detail"])),
        )
    say(MORE)
