"""`waveatlas brief`: the briefing as one file, or as a static site."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from waveatlas.analytics import OutlookOptions, Settings, WaveAtlasError
from waveatlas.analytics.home import replacing
from waveatlas.analytics.seasons.options import SeasonOptions

from ..methods.groups import GROUPS
from ..methods.method import Query
from .flags import chosen, data_flags, data_request, geojson_flag, option_flags

_OPTIONS = (Settings, OutlookOptions, SeasonOptions)
_SUFFIXES = (".html", ".htm")


@click.command(short_help="The briefing as one file that can be emailed, or as a static site.")
@data_flags
@option_flags(*_OPTIONS)
@geojson_flag
@click.option("--place", metavar="NAME", help="The place, by code or name. With none, it briefs on the whole dataset.")
@click.option("--all", "every_place", is_flag=True, help="Write a static site: a map, a table and every briefing.")
@click.option(
    "--output", type=click.Path(path_type=Path), required=True, help="An .html file or, with --all, a folder."
)
def brief(**given: Any) -> None:
    """The briefing as one file that needs no server or script or, with --all, as a site for any plain web host."""
    _check_choice(given)
    from ..charts.geography import geography_of
    from ..pages.briefing.document import Surroundings, briefing_page
    from ..pages.briefing.gather import gather
    from ..pages.briefing.static_site import INDEX, file_names, site_pages
    from ..text.data import repairs_notice
    from ..text.groups.sentences import Wording
    from . import terminal

    request, output = data_request(given), given["output"]
    dataset = terminal.load(request)
    place = dataset.row_of(given["place"]) if given["place"] else None
    files = [output / name for name in (INDEX, *file_names(dataset))] if given["every_place"] else [output]
    terminal.check_outputs(tables=[], others=files, inputs=request.inputs())

    options: dict[Any, Any] = {kind: chosen(kind, given) for kind in _OPTIONS}
    settings = options[Settings]
    if settings.align != "calendar" and not settings.reference and given["place"]:
        options[Settings] = settings.changed(reference=given["place"])  # as a link does
    query = Query(dataset, dataset.metric(request.metric), dataset.dates[-1], options, terminal.run, place)
    analysis = query.result(GROUPS)
    if repairs := repairs_notice(dataset, query.metric):
        terminal.say(repairs)
    words, window = Wording(analysis), analysis.latest
    geography = geography_of(dataset, request.shapes(dataset))
    if given["every_place"]:
        output.mkdir(parents=True, exist_ok=True)
        written = _write_site(site_pages(query, words, window, geography), output, len(files))
        terminal.say(f"Wrote {written:,} pages. Open {output / INDEX}, or copy the folder to a web host.")
    else:
        _write(briefing_page(gather(query, words, window, place), place, geography, Surroundings()), output)
        terminal.say(f"Wrote {output}.")


def _check_choice(given: dict[str, Any]) -> None:
    output: Path = given["output"]
    is_page = output.suffix.lower() in _SUFFIXES
    if given["every_place"] and given["place"]:
        raise click.UsageError("Choose --place or --all, not both.")
    if given["every_place"] and (output.is_file() or is_page):
        raise click.UsageError(f"--all writes many files, so --output must be a folder, not {output.name}.")
    if not given["every_place"] and (output.is_dir() or not is_page):
        raise click.UsageError("--output must be a file whose name ends in .html. For a folder of pages, add --all.")
    if not given["every_place"] and not output.parent.is_dir():
        raise click.UsageError(f"Cannot write {output}: there is no folder {output.parent}.")


def _write_site(pages: Iterable[tuple[str, str]], folder: Path, most: int) -> int:
    from . import terminal

    written = 0
    with terminal.progress_bars() as report:
        for name, page in pages:
            _write(page, folder / name)
            written += 1
            report("Writing the briefings", written, most)
    return written


def _write(page: str, path: Path) -> None:
    try:
        with replacing(path) as scratch:
            scratch.write_text(page, encoding="utf-8")
    except OSError as error:
        raise WaveAtlasError(f"Cannot write {path}: {error.strerror}.") from error
