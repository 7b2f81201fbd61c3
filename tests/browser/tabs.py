"""Move between pages as a reader does."""

from waveatlas.components.pages.navigation import TABS


def open_tab(page, path):
    """First the choice in the header, then the tab below it."""
    section = page.locator("nav .section", has=page.locator(f'[data-page="{path}"]'))
    section.locator("> a").click()
    if section.locator("> a").get_attribute("data-page") != path:
        section.locator(".tabs").get_by_role("link", name=TABS[path].title).click()
