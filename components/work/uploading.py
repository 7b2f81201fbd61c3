"""From a draft and its form to a stored dataset."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from waveatlas.analytics import Dataset, ReadOptions, WaveAtlasError
from waveatlas.analytics.dataset import store
from waveatlas.analytics.dataset.shapes import Shapes
from waveatlas.analytics.dataset.whereabouts import with_positions
from waveatlas.analytics.errors import setting
from waveatlas.analytics.options import Options, option
from waveatlas.analytics.reading.columns.layout import column_named, guess_columns
from waveatlas.analytics.reading.files.tables import Table
from waveatlas.analytics.reading.loading import read_tables
from waveatlas.analytics.reading.places.shape_matching import match_shapes

from . import upload_quota
from .drafts import Draft, Role, remove_copies

_FEWEST_DATES = 3  # to compare curves
_LONGEST_NAME = 200  # characters, of a dataset or its source
_QUOTES = "\"'“”‘’"


@dataclass(frozen=True, kw_only=True)
class PopulationColumns(Options):
    """Which columns of a table of populations to use, where its headers do not say."""

    their_place: str = option("", "Places are in", "The column of the population table that names each place.")
    their_population: str = option("", "Populations are in", "The column of that table with the number of people.")

    def applied_to(self, table: Table) -> Table:
        """The table with the chosen columns under plain headers, in place of those that would have been guessed."""
        wanted = {"place": self.their_place, "population": self.their_population}
        chosen = {role: column_named(table, name) for role, name in wanted.items() if name}
        if not chosen:
            return table
        guessed = guess_columns(table, ReadOptions())
        overruled = {*chosen, "code"} if "place" in chosen else set(chosen)
        others = {
            header: cells
            for header, cells in table.columns.items()
            if guessed.get(header) not in overruled and header not in chosen.values()
        }
        return replace(table, columns=others | {role: table.columns[header] for role, header in chosen.items()})


FIELDS = ReadOptions.declared() | PopulationColumns.declared()


@dataclass(frozen=True)
class Answers:
    """What the form's fields say."""

    reading: ReadOptions
    populations: PopulationColumns

    @staticmethod
    def of(fields: object) -> "Answers":
        """`fields` come from a browser, by name. A blank one is left to be worked out."""
        if not isinstance(fields, Mapping):
            raise WaveAtlasError("The form could not be read. Reload the page.")
        given = {name: _answer(name, fields[name]) for name in FIELDS if fields.get(name) not in (None, "", [])}
        theirs = {name: given.pop(name) for name in PopulationColumns.declared() if name in given}
        return Answers(ReadOptions(**given), PopulationColumns(**theirs))


def _answer(name: str, sent: Any) -> Any:
    declared = FIELDS[name]
    if name == "where":
        return _conditions(str(sent))
    if isinstance(declared.default, tuple):
        return tuple(map(str, sent)) if isinstance(sent, list) else (str(sent),)
    return short_name(sent) if name in ("title", "publisher", "label") else declared.parse(str(sent).strip())


def _conditions(typed: str) -> tuple[str, ...]:
    """They may be typed as a message shows them, with its quotes and the field's name.

    >>> _conditions("“Only rows where: age=0-4”; sex=f")
    ('age=0-4', 'sex=f')
    """
    label = FIELDS["where"].label + ":"
    conditions = []
    for part in typed.split(";"):
        condition = part.strip()
        if condition[:1] in _QUOTES:
            condition = condition.strip(_QUOTES)
        conditions.append(condition.removeprefix(label).strip())
    return tuple(filter(None, conditions))


def short_name(sent: object) -> str:
    """A name on one line."""
    return " ".join(str(sent).split())[:_LONGEST_NAME]


@dataclass(frozen=True, eq=False)
class Reading:
    """What a draft holds."""

    dataset: Dataset
    columns: dict[str, str]  # the role of each column of the largest table that has one
    shapes: Shapes | None
    shapes_problem: WaveAtlasError | None  # why the file of shapes is not used


def read(draft: Draft, answers: Answers) -> Reading:
    options = answers.reading
    if options.counts == "rows":
        for file in draft.files(Role.COUNTS):
            replace(file, is_line_list=True).keep()
    counts = draft.tables(Role.COUNTS, options.encoding)
    if not counts:
        raise WaveAtlasError("Now add the file with the numbers for each place and date.")
    populations = [answers.populations.applied_to(table) for table in draft.tables(Role.POPULATION, options.encoding)]
    try:
        dataset = read_tables(counts, options, populations)
    except WaveAtlasError as error:
        if not any(table.name in error.template for table in populations):
            raise
        choices = " and ".join(map(setting, PopulationColumns.declared()))
        raise WaveAtlasError(f"{error.template}\nChoose its columns with {choices}, or remove it.") from error
    if not dataset.series:
        raise WaveAtlasError("This file holds facts about places, but no numbers by date.")
    if len(dataset.dates) < _FEWEST_DATES:
        raise WaveAtlasError("Comparing curves needs at least three dates.")

    columns = guess_columns(max(counts, key=len), options)
    shapes = None
    try:
        for file in draft.files(Role.SHAPES):
            shapes = match_shapes(file.content(), dataset.places, name=file.name)
    except WaveAtlasError as problem:
        return Reading(dataset, columns, None, problem)
    return Reading(with_positions(dataset, shapes), columns, shapes, None)


def save(draft: Draft, reading: Reading) -> store.Receipt:
    """Store what was read. The draft stays, so that nothing is lost if the dataset cannot be shown."""
    receipt = store.save(reading.dataset, reading.shapes, files_sha256=draft.digests())
    about_to_be_freed = sum(file.size for file in draft.files())
    try:
        upload_quota.check(0, upload_quota.room() + about_to_be_freed)
    except WaveAtlasError:
        store.delete(receipt)
        raise
    return receipt


def finish(draft: Draft) -> None:
    """Remove a draft that has been stored, and every other copy of its counts."""
    remove_copies(draft.digests())
    draft.remove()
