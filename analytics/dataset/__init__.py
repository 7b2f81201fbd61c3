"""The dataset, its measures and calendar, and how it is stored."""

from pathlib import Path

EMBEDDED = Path(__file__).parent / "embedded"
