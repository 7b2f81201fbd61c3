import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from waveatlas.analytics import load

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
PUBLIC_DATA = Path(os.environ.get("WAVEATLAS_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI allows no skip."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _isolated(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WAVEATLAS_HOME", str(tmp_path_factory.mktemp("home")))
        for name in ("WAVEATLAS_DATA", "WAVEATLAS_UPLOAD_TOKEN"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("WAVEATLAS_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def public():
    if not PUBLIC_DATA.is_dir():
        pytest.skip(f"The public data files are not in {PUBLIC_DATA}; set WAVEATLAS_TEST_DATA")
    return PUBLIC_DATA


@pytest.fixture(scope="session")
def archive(public):
    return load(public / "jhu")


@pytest.fixture
def read(tmp_path):
    """Load a file with this content."""

    def read_content(content, name="data.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load(tmp_path / name, **options)

    return read_content
