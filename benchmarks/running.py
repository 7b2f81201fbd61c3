"""The command, a server and a browser, for the benchmarks that need them."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from playwright.sync_api import Browser, sync_playwright

from waveatlas.components.pages.links import Site
from waveatlas.components.work.catalog import Catalog
from waveatlas.components.work.data_request import DataRequest
from waveatlas.components.work.results import Results

COMMAND = Path(sys.executable).with_name("waveatlas")


@contextmanager
def empty(variable: str = "WAVEATLAS_HOME") -> Iterator[None]:
    """Point an environment variable at a new folder, so that nothing is cached."""
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, {variable: folder}):
        yield


@contextmanager
def serving(*command: object) -> Iterator[str]:
    with subprocess.Popen(list(map(str, command)), cwd=Path(__file__).parent, stderr=subprocess.PIPE, text=True) as run:
        try:
            yield next(found[0] for line in run.stderr or () if (found := re.search(r"http://[\d.:]+", line)))
        finally:
            run.terminate()
            run.communicate()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def wait_until_idle(data: Path | None) -> None:
    """Until what the server computes after starting is in the cache that it shares with this process."""
    results, request = Results(), DataRequest((data,) if data else ())
    results.hold(Site(Catalog(request), results).background_jobs())
