"""The `outlook` and `backtest` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from waveatlas.analytics import OutlookOptions

from .flags import chosen, data_flags, data_request, option_flags, output_flag

if TYPE_CHECKING:
    from waveatlas.analytics import Outlook

_FILE = click.Path(dir_okay=False, path_type=Path)
_hubverse_flag = click.option("--hubverse", is_flag=True, help="Write the forecasts as hubverse model output.")


def _replayed(flags: dict[str, Any], *outputs: Path | None, saturdays: bool = False) -> "Outlook":
    from ..work.jobs import outlook_job
    from . import terminal

    dataset = terminal.load(data_request(flags), *outputs)
    return terminal.run(outlook_job(dataset, chosen(OutlookOptions, flags), saturdays=saturdays))


@click.command()
@data_flags
@option_flags(OutlookOptions)
@click.option("--summary", is_flag=True, help="A row for each place: wave probability, trend and analogue.")
@_hubverse_flag
@output_flag
def outlook(summary: bool, hubverse: bool, output: Path | None, **flags: Any) -> None:
    """Forecast for the next 1 to 4 weeks."""
    from . import outlook_terminal, terminal

    if summary and hubverse:
        raise click.UsageError("Choose --summary or --hubverse, not both.")
    result = _replayed(flags, output)
    outlook_terminal.note_limits(result)
    table = result.summary() if summary else result.to_hubverse() if hubverse else result.to_frame()
    terminal.deliver(table, output, lambda: outlook_terminal.show_outlook(result))


@click.command()
@data_flags
@option_flags(OutlookOptions)
@click.option("--forecasts", type=_FILE, help="Also write every origin’s quantiles.")
@click.option("--waves", type=_FILE, help="Also write every origin’s wave probabilities and trends.")
@_hubverse_flag
@output_flag
def backtest(forecasts: Path | None, waves: Path | None, hubverse: bool, output: Path | None, **flags: Any) -> None:
    """Replay the outlook and the indices through history, and score them."""
    from waveatlas.analytics import Record
    from waveatlas.analytics.outlook.result import EVERY

    from . import outlook_terminal, terminal

    result = _replayed(flags, output, forecasts, waves, saturdays=True)
    if forecasts:
        terminal.write((result.to_hubverse if hubverse else result.to_frame)(origin=EVERY), forecasts)
    if waves:
        terminal.write(result.summary(origin=EVERY), waves)
    record = Record(result)
    terminal.deliver(record.to_frame(), output, lambda: outlook_terminal.show_record(record))
