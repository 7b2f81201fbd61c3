"""Slow results that a page does not wait for."""

from dataclasses import dataclass, field
from typing import TypeVar

from waveatlas.analytics import WaveAtlasError

from ...work.jobs import Job, PendingError, UnavailableError
from ..parts import Updates, progress_of
from ..view import View

T = TypeVar("T")


@dataclass
class Later:
    """Asks for results, and remembers the first that is not ready so that the page is drawn again."""

    view: View
    pending: list[PendingError] = field(default_factory=list)

    def get(self, job: Job[T]) -> T | None:
        try:
            return self.view.if_ready(job)
        except PendingError as pending:
            self.pending.append(pending)
        except (UnavailableError, WaveAtlasError):
            pass  # The page is of use without it.
        return None

    @property
    def updates(self) -> Updates:
        return {"pending": progress_of(self.pending[0]), "partial": True} if self.pending else {}
