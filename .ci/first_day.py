"""A learner's first day, in a scratch folder: `start`, one lesson, one set's checks, `progress`.

Run it with the Python in which the course is installed. Beyond that it needs only nbval.
"""

import json
import os
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
import urllib.request
from pathlib import Path

COMMAND = Path(sysconfig.get_path("scripts"), "resampling-course")
NOTEBOOKS = ["notebooks/17_your_own_data.ipynb", "exercises/solutions/02_bootstrap.ipynb"]
PATIENCE_SECONDS = 300


def ask_jupyterlab(path: str, body: bytes | None = None) -> bytes:
    port = os.environ["JUPYTER_PORT"]
    headers = {"Authorization": f"token {os.environ['JUPYTER_TOKEN']}"}
    request = urllib.request.Request(f"http://127.0.0.1:{port}/api/{path}", body, headers)
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with without_proxy.open(request, timeout=PATIENCE_SECONDS) as reply:
        return reply.read()


def wait_for_jupyterlab(lab: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while lab.poll() is None and time.monotonic() < deadline:
        try:
            ask_jupyterlab("status")
        except OSError:
            time.sleep(0.2)
        else:
            return
    sys.exit("JupyterLab did not start.")


def start_and_stop(home: Path) -> None:
    lab = subprocess.Popen([COMMAND, "start"], cwd=home, stdin=subprocess.DEVNULL)
    try:
        wait_for_jupyterlab(lab)
        cells = json.loads(ask_jupyterlab(f"contents/{NOTEBOOKS[0]}"))["content"]["cells"]
        ask_jupyterlab("shutdown", b"")
        lab.wait(PATIENCE_SECONDS)
    finally:
        lab.kill()
    if not all(cell["metadata"]["trusted"] for cell in cells if cell["cell_type"] == "code"):
        sys.exit("JupyterLab does not trust an untouched lesson.")


def keep_jupyter_within(home: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        os.environ["JUPYTER_PORT"] = str(free.getsockname()[1])
    os.environ["JUPYTER_TOKEN"] = os.urandom(16).hex()
    os.environ["JUPYTER_CONFIG_DIR"] = str(home)
    os.environ["JUPYTER_DATA_DIR"] = str(home / "jupyter")
    os.environ.pop("JUPYTER_SERVER_ROOT", None)
    settings = {"ServerApp": {"ip": "127.0.0.1"}, "LabApp": {"open_browser": False}}
    (home / "jupyter_server_config.json").write_text(json.dumps(settings), "utf-8")


def main() -> None:
    # People's folders have spaces and accents in their names.
    with tempfile.TemporaryDirectory(prefix="Zoë Łuk ", ignore_cleanup_errors=True) as scratch:
        home = Path(scratch)
        keep_jupyter_within(home)
        start_and_stop(home)
        rerun = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", *NOTEBOOKS]
        for command in rerun, [COMMAND, "progress"]:
            subprocess.run(command, cwd=home / "my-course", check=True)


if __name__ == "__main__":
    main()
