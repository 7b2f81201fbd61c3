"""Command-line flags, made from the declarations of the settings."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from waveatlas.analytics import ReadOptions, Settings
from waveatlas.analytics.options import Option, Options
from waveatlas.analytics.reading.sources.publishers import named_or_path

from ..work.data_request import DataRequest, paths_from_environment

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]
Chosen = TypeVar("Chosen", bound=Options)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)


def _flag(option: Option) -> Decorator:
    """No flag has a default of its own: whatever is not given comes from the preset."""
    shown = f" [standard: {option.spell(option.default)}]" if option.default else ""
    details: dict[str, Any] = {"help": option.help + shown, "default": None}
    if isinstance(option.default, bool):
        return click.option(f"{option.flag}/--no-{option.flag[2:]}", **details)
    if option.choices:
        details["type"] = click.Choice(list(option.choices), case_sensitive=False)
    elif option.bounds:
        numbers: Any = click.IntRange if isinstance(option.default, int) else click.FloatRange
        details |= {"type": numbers(*option.bounds), "metavar": "N"}
    return click.option(option.flag, multiple=isinstance(option.default, tuple), **details)


def together(*decorators: Decorator) -> Decorator:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


metric_flag = _flag(Settings.declared()["metric"])
output_flag = click.option("--output", type=OUTPUT_FILE, help="Write a .csv, .json, .xlsx or .parquet file.")
geojson_flag = click.option(
    "--geojson",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Map shapes for the places: GeoJSON, TopoJSON or a zipped shapefile.",
)
data_flags = together(
    click.option(
        "--data",
        multiple=True,
        metavar="PATH",
        help="A file, a folder, or the name of a fetched source; repeatable. [env: WAVEATLAS_DATA]",
    ),
    click.option("--as-of", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="Use nothing dated later."),
    click.option("--population", metavar="FILE", help="A table with a place column and a population column."),
    click.option(
        "--learn-from",
        multiple=True,
        metavar="FILE",
        help="Other data that the outlook may learn from, up to each origin; repeatable.",
    ),
    *map(_flag, ReadOptions.declared().values()),
)


def option_flags(*kinds: type[Options]) -> Decorator:
    """`--preset`, and a flag for each setting."""
    names = list(dict.fromkeys(name for kind in kinds for name in kind.presets()))
    preset = click.option("--preset", type=click.Choice(names), default="standard", help="The settings to start from.")
    declared: dict[str, Option] = {}
    for kind in kinds:
        declared |= {name: option for name, option in kind.declared().items() if name not in declared}
    return together(preset, *map(_flag, declared.values()))


def data_request(flags: dict[str, Any]) -> DataRequest:
    options = {name: flags[name] for name in ReadOptions.declared() if flags[name] is not None}
    return DataRequest(
        paths=tuple(map(named_or_path, flags["data"])) or paths_from_environment(),
        options=ReadOptions(**options),
        population=flags["population"] and named_or_path(flags["population"]),
        as_of=flags["as_of"] and flags["as_of"].date(),
        geojson=flags.get("geojson"),
        learn_from=tuple(map(named_or_path, flags["learn_from"])),
        metric=flags.get("metric") or "",
    )


def changes(kind: type[Options], flags: dict[str, Any]) -> dict[str, Any]:
    """The settings that were given, to go on top of the preset."""
    return {
        name: sum(map(option.parse, flags[name]), ()) if isinstance(option.default, tuple) else flags[name]
        for name, option in kind.declared().items()
        if flags[name] not in (None, ())
    }


def chosen(kind: type[Chosen], flags: dict[str, Any]) -> Chosen:
    """The preset, if it is one of this kind's, with the flags on top."""
    start = kind.presets().get(flags["preset"], kind())
    if flags["as_of"]:
        start = start.changed(**{name: each.default for name, each in kind.declared().items() if each.fixes_date})
    return start.changed(**changes(kind, flags))
