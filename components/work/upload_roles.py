"""What an uploaded file is, whichever box it was dropped in."""

from dataclasses import replace

from waveatlas.analytics import ReadOptions, WaveAtlasError
from waveatlas.analytics.reading.columns.layout import find_layout, guess_columns, is_line_list
from waveatlas.analytics.reading.files.opening import open_bytes
from waveatlas.analytics.reading.files.tables import Table
from waveatlas.analytics.reading.places.shape_files import holds_shapes

from .drafts import DraftFile, Role

_NO_OPTIONS = ReadOptions()


def recognised(file: DraftFile, box: Role, *, would_replace_counts: bool) -> DraftFile:
    """The file with its role, and whether it is a line list. Raises if it is neither shapes nor a table."""
    content = file.content()
    if holds_shapes(file.name, content):
        return replace(file, role=Role.SHAPES)
    tables = open_bytes(file.name, content)
    roles = {_role_of(table, box) for table in tables}
    if Role.COUNTS in roles:
        role = Role.COUNTS
    elif Role.POPULATION in roles or box is not Role.COUNTS or would_replace_counts:
        role = Role.POPULATION  # A table with no dates cannot take the place of the counts.
    else:
        role = Role.COUNTS
    return replace(file, role=role, is_line_list=any(is_line_list(table, _NO_OPTIONS) for table in tables))


def _role_of(table: Table, box: Role) -> Role | None:
    """None for a table that does not say what it is."""
    try:
        shape = find_layout(table, _NO_OPTIONS).shape
    except WaveAtlasError:
        is_dated = "date" in guess_columns(table, _NO_OPTIONS).values()
        return Role.COUNTS if is_dated and box is not Role.POPULATION else None  # Populations may have a year.
    return Role.POPULATION if shape in ("population", "years across") else Role.COUNTS
