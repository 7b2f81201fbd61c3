"""A method's command, made from its declaration."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from ..methods.method import DASK, PLACE, Flag, Method, Query, Table, Takes
from .flags import OUTPUT_FILE, Decorator, chosen, data_flags, data_request, option_flags, output_flag, together

_TYPES = {
    Takes.TEXT: click.STRING,
    Takes.INPUT: click.Path(exists=True, dir_okay=False, path_type=Path),
    Takes.OUTPUT: OUTPUT_FILE,
}


def command_for(method: Method[Any]) -> click.Command:
    def run(**given: Any) -> None:
        _run(method, given)

    flags = together(data_flags, option_flags(*method.options), *_own_flags(method), output_flag)
    return click.command(method.command, help=method.help)(flags(run))


def _own_flags(method: Method[Any]) -> Iterator[Decorator]:
    for flag in method.all_flags:
        if flag.takes is Takes.NOTHING:
            yield click.option(_spelled(flag), is_flag=True, help=flag.help)
        else:
            yield click.option(_spelled(flag), type=_TYPES[flag.takes], metavar=flag.metavar, help=flag.help)
    if named := [table for table in method.tables if table.name]:
        choices = "; ".join(f"{table.name}: {table.title[0].lower()}{table.title[1:]}" for table in named)
        yield click.option(
            "--table", type=click.Choice([table.name for table in named]), help=f"Which table. {choices}."
        )
    if method.export:
        yield click.option("--export", multiple=True, type=OUTPUT_FILE, help=method.export.help)


def _spelled(flag: Flag) -> str:
    return "--" + flag.name.replace("_", "-")


def _chosen_table(method: Method[Any], given: dict[str, Any]) -> Table[Any]:
    """The table that is the command's output."""
    asked = {
        _spelled(table.chosen_by): table for table in method.tables if table.chosen_by and given[table.chosen_by.name]
    }
    asked |= {f"--table {table.name}": table for table in method.tables if table.name == given.get("table")}
    if len(asked) > 1:
        raise click.UsageError(f"Choose {' or '.join(asked)}, not both.")
    table = next(iter(asked.values()), method.tables[0])
    if given.get(PLACE.name) and table is not method.tables[0] and not table.chosen_by:
        raise click.UsageError(f"--place does not go with --table {table.name}.")
    return table


def _run(method: Method[Any], given: dict[str, Any]) -> None:
    from waveatlas.analytics.parallel import on_cluster

    from ..text.data import repairs_notice
    from . import terminal

    table, request = _chosen_table(method, given), data_request(given)
    options = {kind: chosen(kind, given) for kind in method.options}
    flags = {flag.name: given[flag.name] for flag in method.all_flags if given[flag.name]}
    further = [
        (each, flags[each.written_by.name])
        for each in method.tables
        if each.written_by and each.written_by.name in flags
    ]
    exports = {path: list(method.export.files(path)) for path in given["export"]} if method.export else {}
    terminal.check_outputs(
        tables=[given["output"], *(path for _, path in further)],
        others=[file for files in exports.values() for file in files],
        inputs=[*request.inputs(), *(given[flag.name] for flag in method.all_flags if flag.takes is Takes.INPUT)],
    )

    dataset = terminal.load(request)
    metric = dataset.metric(request.metric)
    place = dataset.row_of(flags[PLACE.name]) if PLACE.name in flags else None
    query = Query(dataset, metric, dataset.dates[-1], options, terminal.run, place, flags=flags)
    with on_cluster(flags.get(DASK.name, "")):
        result = query.result(method)

    if method.uses_repairs(query) and (repairs := repairs_notice(dataset, metric)):
        terminal.say(repairs)
    for notice in method.notices(result, query):
        terminal.say(notice)
    for each, path in further:
        terminal.write(each.make(result, query), path)
    for path, files in exports.items():
        assert method.export
        method.export.write(result, path)
        terminal.say(f"Wrote {' and '.join(map(str, files))}.")
    frame = table.make(result, query)
    if table is method.tables[0] or table.chosen_by:
        terminal.deliver(frame, given["output"], lambda: method.summary(result, query))
    else:
        terminal.deliver(frame, given["output"], lambda: [terminal.as_block(table.title, frame)])
