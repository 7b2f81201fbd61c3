"""How a dataset or a result shows itself: in a few lines at a prompt, and as a table in Jupyter."""

import html
from abc import ABC, abstractmethod

import pandas as pd

_PREVIEW_ROWS = 10


class Printed(ABC):
    """A dataclass that inherits this is declared with `repr=False`."""

    @abstractmethod
    def _lines(self) -> list[str]:
        """What it holds, in up to four short lines."""

    @abstractmethod
    def to_frame(self) -> pd.DataFrame:
        """Its main table."""

    def _preview(self) -> pd.DataFrame:
        """The table that Jupyter shows."""
        return self.to_frame()

    def __repr__(self) -> str:
        return f"{type(self).__name__}: " + "\n  ".join(self._lines())

    def _repr_html_(self) -> str:
        caption = "<br>".join(map(html.escape, repr(self).splitlines()))
        table = self._preview().to_html(max_rows=_PREVIEW_ROWS, index=False, na_rep="", show_dimensions=True, border=0)
        return f"<p>{caption}</p>{table}"
