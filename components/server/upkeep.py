"""What a running server does unasked: notice new data, compute ahead of its readers, and forget deleted uploads."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from importlib import import_module
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waveatlas.analytics import dtw_matrix

from ..pages.groups.timeline import timeline_job
from ..pages.links import Site
from ..work import drafts
from ..work.queues import give_way

_FIRST_MAP = 4  # seconds that are left to the first reader before anything is computed ahead
_PAUSE = 1
_SLOW_TO_IMPORT = (
    "dtaidistance.dtw",
    "scipy.spatial",
    "sklearn.cluster",
    "networkx",
)  # Each would delay some reader’s first click.


class Upkeep:
    """Wraps the application, to start with a worker's first request: threads would not survive a fork."""

    def __init__(self, site: Site, application: WSGIApplication) -> None:
        self._site, self._application = site, application
        self._started = threading.Lock()
        self._computed_for: object = None

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        self.start()
        return self._application(environ, start_response)

    def start(self) -> None:
        if self._started.acquire(blocking=False):
            for chore, delay in ((self._tidy, _PAUSE), (self._compute_ahead, _FIRST_MAP)):
                threading.Thread(target=_repeat, args=(chore, delay), daemon=True).start()

    def _tidy(self) -> None:
        drafts.remove_expired()
        self._site.catalog.forget_deleted_uploads()
        self._site.results.forget_deleted_uploads()

    def _compute_ahead(self) -> None:
        if (entry := self._site.catalog.get("")) is not self._computed_for:
            self._computed_for = entry
            dtw_matrix([[0], [0]])  # Loads the kernel.
            for library in _SLOW_TO_IMPORT:
                import_module(library)
            self._site.results.hold([timeline_job(self._site.view({})), *self._site.background_jobs()])


def _repeat(chore: Callable[[], None], delay: float) -> None:
    time.sleep(delay)
    give_way()
    while threading.main_thread().is_alive():
        try:
            chore()
        except Exception:
            logging.getLogger(__name__).exception("Background work failed")
        time.sleep(_PAUSE)
