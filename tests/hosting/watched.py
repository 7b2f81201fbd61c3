"""`waveatlas`, with its analyses recorded and held up by files in the folder `WATCH`.

An analysis adds its window and process to `computed`, and stays half done while `hold` exists.
`LARGEST_FILE` makes the system refuse larger writes, and `WITHOUT` names a package to go without.
"""

import os
import resource
import sys
import time
from pathlib import Path

from flask import request_finished

from waveatlas.analytics.groups import analysis
from waveatlas.components.pages.links import Site

WATCH = Path(os.environ["WATCH"])
analyze_curves = analysis.analyze_curves


def watched(curves, *, progress, **more):
    with (WATCH / "computed").open("a") as log:
        log.write(f"{curves.metric} {curves.settings.window} {os.getpid()}\n")
    while (WATCH / "hold").exists():
        progress(1, 2)
        time.sleep(0.05)
    return analyze_curves(curves, progress=progress, **more)


@request_finished.connect
def name_the_worker(_, response):
    response.headers["X-Worker"] = str(os.getpid())


if __name__ == "__main__":
    analysis.analyze_curves = watched
    if largest := os.environ.get("LARGEST_FILE"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(largest), int(largest)))
    if package := os.environ.get("WITHOUT"):
        sys.modules[package] = None

    from waveatlas.components.cli.main import main

    # Only the analyses, so that the slow models do not take the machine from the tests.
    every_job = Site.background_jobs
    Site.background_jobs = lambda site: [job for job in every_job(site) if not job.slow]
    main()
