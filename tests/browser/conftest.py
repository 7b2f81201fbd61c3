"""A real server and Chromium. Any request to another host, and any script error, fails the test."""

import os
import shutil
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from hosting.servers import running
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def site():
    with running("app.py", "--port", "0") as address:
        yield address


@pytest.fixture
def hosted():
    with running(
        "-m",
        "gunicorn",
        "app:server",
        "--bind",
        "127.0.0.1:0",
        "--workers",
        "2",
        "--preload",
        "--threads",
        "4",
        WAVEATLAS_UPLOAD_TOKEN="secret",
    ) as address:
        yield address


@pytest.fixture(scope="module")
def chromium():
    program = os.environ.get("CHROMIUM") or next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not program:
        pytest.skip("Chromium is not on PATH; install it or set CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(chromium, site):
    """Open an address in a new browser profile."""
    problems = []

    def keep_local(route):
        if urlsplit(route.request.url).hostname == "127.0.0.1":
            route.continue_()
        else:
            problems.append(route.request.url)
            route.abort()

    def open_address(address, **profile):
        profile = {
            "viewport": {"width": 1400, "height": 1000},
            "permissions": ["clipboard-read", "clipboard-write"],
        } | profile
        context = contexts.enter_context(chromium.new_context(**profile))
        context.route("**/*", keep_local)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda line: line.type == "error" and "403" not in line.text and problems.append(line.text))
        page.goto(address if "://" in address else site + address)
        expect(page.locator("footer")).to_contain_text("Source")
        return page

    with ExitStack() as contexts:
        yield open_address
        assert problems == []
