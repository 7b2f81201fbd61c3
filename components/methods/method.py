"""What a method declares. Its command, downloads, tabs and reference entries all follow from that.

Declarations are read by `waveatlas --help`, so they import the analytics only when they run.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar, cast

from waveatlas.analytics.options import Options

from ..text.summary import Summary
from ..work.jobs import Job

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from waveatlas.analytics import Dataset
    from waveatlas.analytics.arrays import Booleans

Result = TypeVar("Result")
Other = TypeVar("Other")
Chosen = TypeVar("Chosen", bound=Options)


class Runner(Protocol):
    def __call__(self, job: Job[Other], /) -> Other:
        """The job's result, from the cache if it is there."""


@dataclass(frozen=True, eq=False)
class Query:
    """What a link or a command asks. A method sees only this, so it gives both the same answer."""

    dataset: "Dataset"
    metric: str
    date: "np.datetime64"  # the slider's; for a command, the data's last
    chosen: Mapping[type[Options], Options]
    run: Runner
    place: int | None = None  # a row of the dataset
    among: "Booleans | None" = None  # (places,): the chosen continent or places; None is all
    flags: Mapping[str, Any] = field(default_factory=dict)  # those of the method's `flags` that a command was given

    def options(self, kind: type[Chosen]) -> Chosen:
        """The settings of one kind, with the metric spelled out, so that equal questions share a cached result."""
        options = cast(Chosen, self.chosen.get(kind) or kind())
        return options.changed(metric=self.metric) if "metric" in kind.declared() else options

    def result(self, method: "Method[Other]") -> Other:
        return self.run(method.job(self))


class Takes(Enum):
    """What follows a flag."""

    NOTHING = auto()
    TEXT = auto()
    INPUT = auto()  # a file that is read
    OUTPUT = auto()  # a table that is written


@dataclass(frozen=True)
class Flag:
    """An option of the command that is not a setting, because it does not change the result."""

    name: str
    help: str
    takes: Takes = Takes.NOTHING
    metavar: str | None = None


# The command itself acts on these two.
PLACE = Flag("place", "Only this place, by code or name.", Takes.TEXT, "NAME")
DASK = Flag("dask", "Run the windows on the Dask cluster with this scheduler.", Takes.TEXT, "ADDRESS")


@dataclass(frozen=True)
class Table(Generic[Result]):
    title: str
    make: Callable[[Result, Query], "pd.DataFrame"]
    download: str = ""  # its name under /download/
    name: str = ""  # its name for --table
    chosen_by: Flag | None = None  # a flag that makes it the command's output
    written_by: Flag | None = None  # a flag that names a file to write it to as well


@dataclass(frozen=True)
class File(Generic[Result]):
    """A download that is not a table."""

    title: str
    write: Callable[[Result, Query], bytes]
    download: str  # with its extension


@dataclass(frozen=True)
class Export(Generic[Result]):
    """The command's `--export`."""

    help: str
    files: Callable[[Path], Iterable[Path]]  # what exporting to a path would write
    write: Callable[[Result, Path], object]


class Section(StrEnum):
    """The choices at the top of every page, in order. Each leads to its first tab, and shows the others."""

    MAP = "Map"
    NOW = "This week"
    COMPARE = "Compare"
    BRIEFING = "Briefing"
    DATA = "Data"
    ABOUT = "About"


@dataclass(frozen=True)
class Tab:
    """A page of the dashboard."""

    path: str
    title: str
    section: Section
    module: str  # under `pages`: where its `PAGE` is. Blank for a page that the server draws whole.
    downloads: tuple[str, ...] = ()  # of any method
    options: type[Options] | None = None  # what its Settings panel holds, if not the groups' settings


def _nothing(result: object, query: Query) -> Iterable[str]:
    return ()


def _unless_switched_off(query: Query) -> bool:
    return all(getattr(options, "clean", True) for options in query.chosen.values())


@dataclass(frozen=True)
class Method(Generic[Result]):
    command: str
    help: str
    options: tuple[type[Options], ...]  # each setting is a flag, a URL parameter and a control
    job: Callable[[Query], Job[Result]]
    tables: tuple[Table[Result], ...]  # the command writes the first, unless it is asked for another
    summary: Callable[[Result, Query], Summary]  # what a terminal shows
    tabs: tuple[Tab, ...] = ()
    notices: Callable[[Result, Query], Iterable[str]] = _nothing  # for standard error
    flags: tuple[Flag, ...] = ()  # beside those that its tables name
    files: tuple[File[Result], ...] = ()
    export: Export[Result] | None = None
    uses_repairs: Callable[[Query], bool] = _unless_switched_off  # If so, its command says what they changed.
    ahead: bool = False  # whether a server computes it for its own data before anybody asks

    @property
    def all_flags(self) -> list[Flag]:
        of_tables = (flag for table in self.tables for flag in (table.chosen_by, table.written_by) if flag)
        return list(dict.fromkeys((*of_tables, *self.flags)))

    @property
    def downloads(self) -> list[Table[Result] | File[Result]]:
        return [*(table for table in self.tables if table.download), *self.files]
