"""Every page of the dashboard, in the order of its tabs."""

from importlib import import_module

from ..methods import METHODS
from ..methods.method import Section, Tab
from .parts import Page

# The pages that belong to no one method.
_FIRST = (
    Tab(
        "brief",
        "Briefing",
        Section.BRIEFING,
        "",
        ("counts", "latest", "season-curves", "outlook", "forecasts", "analogues"),
    ),
    Tab("data", "Data", Section.DATA, "data.page", ("counts",)),
)
_LAST = (Tab("method", "Method", Section.ABOUT, "groups.method_page"),)
_DECLARED = (*_FIRST, *(tab for method in METHODS for tab in method.tabs), *_LAST)

TABS: dict[str, Tab] = {tab.path: tab for section in Section for tab in _DECLARED if tab.section is section}
PAGES: dict[str, Page] = {
    path: import_module(f"{__package__}.{tab.module}").PAGE for path, tab in TABS.items() if tab.module
}
