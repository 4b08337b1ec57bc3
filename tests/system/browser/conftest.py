import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.system.browser.sample_lesson import write_sample_lesson

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="package")
def browser():
    from playwright.sync_api import sync_playwright

    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if not path:
        stop = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        stop("There is no Chromium on the PATH. Install it, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="package")
def sample_lesson(browser, tmp_path_factory):
    return write_sample_lesson(tmp_path_factory.mktemp("course") / "notebooks" / "99_sample.ipynb")


@pytest.fixture
def page(browser):
    """A page with no network beyond this machine. `page.outside` lists what it tried to fetch."""
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.set_default_timeout(90_000)
    page.outside = []

    def refuse(route):
        page.outside.append(route.request.url)
        route.abort()

    page.route(lambda url: url.startswith("http") and "//127.0.0.1:" not in url, refuse)
    yield page
    page.close()


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("learner")


@pytest.fixture(scope="module")
def windowing():
    """Every cell stays in the page, so that a test can find one that is off the screen."""
    return {"windowingMode": "none"}


@pytest.fixture(scope="module")
def lab(browser, home, windowing):
    """Yields a function from a page's path to its address."""
    settings = home / "config" / "lab" / "user-settings" / "@jupyterlab" / "notebook-extension"
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "tracker.jupyterlab-settings").write_text(json.dumps(windowing))
    (home / "config" / "jupyter_server_config.json").write_text(
        json.dumps({"ServerApp": {"ip": "127.0.0.1"}, "LabApp": {"open_browser": False}})
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = os.environ | {
        "JUPYTER_PORT": str(port),
        "JUPYTER_TOKEN": "test",
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
    }
    command = [Path(sys.executable).with_name("resampling-course"), "start"]
    with (home / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=home, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 120
        while "is running at" not in (text := (home / "log").read_text()):
            assert server.poll() is None, text
            assert time.monotonic() < deadline, text
            time.sleep(0.2)
        yield lambda path="": f"http://127.0.0.1:{port}/{path}?token=test&reset"
    finally:
        server.terminate()
        server.wait(60)
