"""Use an installed clusterlab as a student does: PYTHON .ci/check_installed.py [LESSON…]

It starts the course away from the checkout, in a folder with a space and an accent, compares what
arrives with the checkout, and runs lessons in the server's own kernel. It needs no extra.
"""

import json
import os
import re
import socket
import subprocess
import sys
import sysconfig
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from jupyter_client import BlockingKernelClient

import clusterlab
from clusterlab.course.folder import FIRST_LESSON

CHECKOUT = Path(__file__).resolve().parents[1]
COMMAND = Path(sysconfig.get_path("scripts"), "clusterlab")
PLACES = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"


def main(home: Path, lessons: list[str]) -> None:
    package, course = Path(clusterlab.__file__).parent, home / "my course"
    assert not package.is_relative_to(CHECKOUT / "clusterlab"), "this is the checkout's own copy"
    os.environ.pop("PYTHONPATH", None)
    os.environ.update({name: str(home / name) for name in PLACES})
    add_rival_kernel()
    with started(course) as address:
        assert notebooks(course) == notebooks(CHECKOUT / "notebooks")
        for lesson in lessons:
            print(f"{lesson}: {run(address, course, lesson)} widgets shown")
    subprocess.run([COMMAND, "edition", "--out", home / "e.zip"], check=True, capture_output=True)
    if find_spec("nbgrader"):
        subprocess.run([COMMAND, "teach", home / "my class"], check=True, capture_output=True)
        package = home / "my class"
    assert notebooks(package / "exercises") == notebooks(CHECKOUT / "exercises")
    print(f"The course works from {sys.prefix!a}, on Python {sys.version.split()[0]}.")


def add_rival_kernel() -> None:
    """Many a student has a `python3` kernel from another course, and Jupyter may prefer it."""
    folder = Path(os.environ["JUPYTER_DATA_DIR"], "kernels", "python3")
    folder.mkdir(parents=True)
    spec = {"argv": ["another-python"], "display_name": "Another Python", "language": "python"}
    (folder / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "0"


def notebooks(folder: Path) -> set[Path]:
    paths = {path.relative_to(folder) for path in folder.rglob("*.ipynb")}
    return {path for path in paths if ".ipynb_checkpoints" not in path.parts}


@contextmanager
def started(course: Path) -> Iterator[str]:
    log = course.with_name("server.log")
    with log.open("wb") as out:
        command = [COMMAND, "start", course, "--no-browser", "--port=0"]
        server = subprocess.Popen(command, stdout=out, stderr=out, cwd=course.parent)
    try:
        deadline = time.monotonic() + 300
        while not (address := listening_at(log)):
            assert server.poll() is None and time.monotonic() < deadline, "it did not start"
            time.sleep(0.2)
        assert b"jupyter-config-data" in fetch(address), "the address does not open JupyterLab"
        yield address
        api(address, "shutdown", {})
        assert server.wait(60) == 0
        assert b"Traceback" not in log.read_bytes()
    except BaseException:
        sys.stderr.buffer.write(log.read_bytes())
        raise
    finally:
        server.terminate()
        server.wait(60)


def listening_at(log: Path) -> str | None:
    """Jupyter prints its address a moment before it listens there."""
    if found := re.search(rb"(http://127\.0\.0\.1:(\d+)\S+token=\w+)\s", log.read_bytes()):
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", int(found[2]))):
            return found[1].decode()
    return None


def run(address: str, course: Path, lesson: str) -> int:
    """Run each cell, and count the widgets. An error or a warning fails the check."""
    notebook = nbformat.read(course / lesson, 4)
    kernel = {"name": notebook.metadata.kernelspec.name}
    session = api(address, "sessions", {"path": lesson, "type": "notebook", "kernel": kernel})
    client = BlockingKernelClient()
    runtime = Path(os.environ["JUPYTER_RUNTIME_DIR"])
    client.load_connection_file(runtime / f"kernel-{session['kernel']['id']}.json")
    client.start_channels(hb=False)
    client.wait_for_ready(300)
    messages: list[Any] = []
    same_python = f"import sys; assert sys.prefix == {sys.prefix!r}, sys.prefix"
    for code in [same_python, *(c.source for c in notebook.cells if c.cell_type == "code")]:
        client.execute_interactive(code, output_hook=messages.append, timeout=600)
    client.stop_channels()
    outputs = [message["content"] for message in messages]
    faults = [out for out in outputs if "ename" in out or out.get("name") == "stderr"]
    assert not faults, faults
    widgets = sum("application/vnd.jupyter.widget-view+json" in o.get("data", {}) for o in outputs)
    assert widgets > 0
    return widgets


def api(address: str, path: str, body: dict[str, Any]) -> Any:
    url = re.sub(r"/lab\S*\?", f"/api/{path}?", address)
    return json.loads(fetch(url, json.dumps(body).encode()) or "null")


def fetch(url: str, body: bytes | None = None) -> bytes:
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, body) as reply:
        return reply.read()


if __name__ == "__main__":
    with TemporaryDirectory(os.fsdecode(" é".encode())) as scratch:  # even in an ASCII locale
        main(Path(scratch), sys.argv[1:] or [FIRST_LESSON])
