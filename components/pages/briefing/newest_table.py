"""The table of This week, in the briefing on a whole dataset."""

from collections.abc import Callable
from dataclasses import dataclass

from markupsafe import Markup

from ...text.briefing.findings import Findings
from ...text.formats import period_name, sentence
from ...text.outlook.prospects import together, unit_of
from ..latest.context import wave_columns
from ..latest.table import Column, ordered, seen_columns, table
from ..markup import with_swatch

_LINK = Markup('<a href="%s">%s</a>')


@dataclass(frozen=True)
class NewestTable:
    title: str
    caption: str
    html: Markup


def newest_table(findings: Findings, address_of: Callable[[int], str], most_rows: int | None) -> NewestTable:
    latest, words = findings.latest, findings.words
    columns = [*seen_columns(latest), *_group_columns(findings)]
    if findings.outlook is not None:
        columns += wave_columns(findings.outlook, latest)
    is_listed = findings.focus.among | findings.dataset.is_total
    listed = [place for place in ordered(latest, columns) if is_listed[place]]
    shown = listed[:most_rows]

    def name(place: int) -> str:
        address = address_of(place)
        return _LINK % (address, words.names[place]) if address else words.names[place]

    caption = together(
        f"{unit_of(latest.reports.measure, latest.period)}, as reported.",
        "Under each change is its 95% interval.",
        f"These are the {len(shown):,} highest of {len(listed):,}." if len(shown) < len(listed) else "",
    )
    html = table(latest, columns, shown, name, with_overall=bool(is_listed.all()))
    return NewestTable(sentence(period_name(latest.date, latest.period)), caption, html)


def _group_columns(findings: Findings) -> list[Column]:
    groups = findings.analysis.group[findings.window]

    def cell(place: int) -> str:
        if not groups[place]:
            return ""
        return Markup("<span>%s</span>") % with_swatch(findings.words.group_name(findings.window, groups[place]))

    return [Column("group", "Group", cell)] if groups.any() else []
