import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def graph_cache(tmp_path_factory):
    """Keeps the tests' graphs out of the user's cache. Parallel workers share one folder."""
    folder = tmp_path_factory.getbasetemp()
    folder = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_ABSA_CACHE", str(folder / "graphs"))
        yield


@pytest.fixture(scope="session")
def mirror():
    """The local mirror of the public corpora."""
    folder = os.environ.get("HF_ABSA_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs the corpora: set HF_ABSA_DATA to a mirror of them")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def checks(mirror):
    """Reference inputs and scores, which lie beside the mirror."""
    folder = mirror.parent / "checks"
    if not folder.is_dir():
        pytest.skip(f"needs the reference checks in {folder}")
    return folder
