"""Headless Chromium for tests of pages."""

import shutil
from contextlib import contextmanager

import pytest


@contextmanager
def open_chromium():
    """Yield a Playwright browser, or skip the test if Playwright or Chromium is not installed."""
    sync_api = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("needs Chromium on the PATH")
    with (
        sync_api.sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"]) as browser,
    ):
        yield browser
