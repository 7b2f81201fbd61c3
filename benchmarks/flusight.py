"""The outlook against the CDC's FluSight hub. Each origin sees only that week's edition of the admissions."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from timing import print_table

from waveatlas.analytics import Dataset, Outlook, forecast, load
from waveatlas.analytics.outlook.scoring import interval_score, pinball_score

LAST_ILINET_WEEK = "2023-07-29"  # week 30 of 2023, before the first season that is scored
SCALES = ("wis", "logwis")
_RESAMPLES = 2000
_BLOCK = 4  # Origins are resampled in runs, because neighbouring ones forecast the same weeks.


def admissions(public: Path, *, with_ilinet: bool) -> Dataset:
    dataset = load(public / "flusight" / "reported_as_of.parquet")
    if not with_ilinet:
        return dataset
    return replace(dataset, related=(load(public / "surveillance" / "ILINet.csv").as_of(LAST_ILINET_WEEK),))


def scored(outlook: Outlook, public: Path) -> pd.DataFrame:
    """The hub's targets, with the outlook's scores. Where it gives no number, the hub's baseline stands in."""
    targets = pd.read_csv(public / "flusight" / "targets.csv", parse_dates=["origin"])
    origin = outlook.origins_at(targets["origin"].to_numpy().astype("datetime64[D]"))
    quantiles = outlook.quantiles[origin, targets["state"].map(outlook.dataset.row_of), targets["horizon"] - 1]
    observed, withheld = targets["observed"].to_numpy(dtype=float), np.isnan(quantiles[:, 0])
    own = {
        "wis": pinball_score(quantiles, observed),
        "logwis": interval_score(quantiles, observed),
        "cover95": (quantiles[:, 0] <= observed) & (observed <= quantiles[:, -1]),
    }
    columns = {f"own_{name}": np.where(withheld, targets[f"baseline_{name}"], own[name]) for name in own}
    return targets.assign(**columns, withheld=withheld)


def relative(rows: pd.DataFrame, model: str) -> list[float]:
    """On counts, then on logs."""
    return [rows[f"{model}_{scale}"].sum() / rows[f"baseline_{scale}"].sum() for scale in SCALES]


def _parts(table: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    yield "All", table
    for season, rows in table.groupby("season"):
        yield str(season), rows
    yield "January and February", table[table["origin"].dt.month <= 2]


def _differences(rows: pd.DataFrame) -> Iterator[str]:
    """From the ensemble on each scale, with a 95% interval by a circular block bootstrap over the origins."""
    sums = rows.groupby("origin").sum(numeric_only=True)
    starts = np.random.default_rng(0).integers(len(sums), size=(_RESAMPLES, -(-len(sums) // _BLOCK), 1))
    drawn = ((starts + np.arange(_BLOCK)) % len(sums)).reshape(_RESAMPLES, -1)
    for scale in SCALES:
        gap, baseline = (
            (sums[f"own_{scale}"] - sums[f"ensemble_{scale}"]).to_numpy(),
            sums[f"baseline_{scale}"].to_numpy(),
        )
        low, high = np.quantile(gap[drawn].sum(axis=1) / baseline[drawn].sum(axis=1), [0.025, 0.975])
        yield f"{gap.sum() / baseline.sum():+.3f} ({low:+.3f} to {high:+.3f})"


def _nowcasts(outlook: Outlook) -> list[str]:
    """Of the weeks whose final figure is known, which are all but the last two months'."""
    judged = np.isfinite(outlook.nowcast[..., 0] + outlook.observed) & ~outlook.dataset.is_total
    judged[-8:] = False
    (low, estimate, high), final = outlook.nowcast[judged].T, outlook.observed[judged]
    errors = (np.abs(np.log1p(each) - np.log1p(final)).mean() for each in (outlook.reported[judged], estimate))
    totals = (each.sum() / final.sum() - 1 for each in (outlook.reported[judged], estimate))
    held = ((low.round() <= final) & (final <= high.round())).mean()
    return [
        f"{judged.sum():,}",
        *(f"{each:+.1%}" for each in totals),
        *(f"{each:.3f}" for each in errors),
        f"{held:.3f}",
    ]


def report(public: Path) -> None:
    outlooks = [forecast(admissions(public, with_ilinet=each)) for each in (True, False)]
    taught, alone = (dict(_parts(scored(outlook, public))) for outlook in outlooks)

    def both_scales(rows: pd.DataFrame, model: str) -> str:
        return ", ".join(f"{score:.3f}" for score in relative(rows, model))

    columns = (taught, "own"), (alone, "own"), (taught, "ensemble"), (taught, "flusion")
    rows = [[name, *(both_scales(parts[name], model) for parts, model in columns)] for name in taught]
    rows.append(["95% coverage", *(f"{parts['All'][f'{model}_cover95'].mean():.3f}" for parts, model in columns)])
    title = f"Against FluSight: {len(taught['All']):,} targets, {taught['All']['withheld'].sum()} with no number"
    print_table(title, ["Origins", "With ILINet", "Without", "Ensemble", "UMass-flusion"], rows)
    print_table(
        "With ILINet, minus the ensemble",
        ["Origins", "On counts", "On logs"],
        ([name, *_differences(part)] for name, part in taught.items()),
    )
    header = ["State-weeks", "First reports’ bias", "Nowcast’s", "First reports’ log error", "Nowcast’s", "Range held"]
    print_table("Late reports", header, [_nowcasts(outlooks[1])])
