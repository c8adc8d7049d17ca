"""From a fresh clone and an empty home to lesson 00's live player: python -m benchmarks.start."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from benchmarks.markdown import row, table
from clusterlab.course.folder import FIRST_LESSON, NOTEBOOKS
from tests.browser.lab import LAPTOP, launch, printed_address, run_to_first_player

PIP = ".venv/bin/python -m pip install -e . && exec .venv/bin/python -m clusterlab start"
WAYS = {"pip": f"python3 -m venv .venv && {PIP}", "`start.py`": "exec python3 start.py"}


def start(command: str, home: Path, browser: Browser) -> list[float]:
    """The seconds until the address is printed, and until the first player is live."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    env |= {"HOME": str(home), "PATH": f"{sys.base_prefix}/bin:{os.defpath}"}
    log, began = home / "log", time.perf_counter()
    with log.open("w") as out, browser.new_context(viewport=LAPTOP) as context:
        options = {"cwd": home / "clone", "env": env, "stdout": out, "stderr": out}
        with subprocess.Popen(f"{command} --no-browser", shell=True, **options) as server:
            try:
                address = printed_address(server, log)
                times = [time.perf_counter() - began]
                run_to_first_player(context.new_page(), address, NOTEBOOKS / FIRST_LESSON)
                return [*times, time.perf_counter() - began]
            finally:
                server.send_signal(signal.SIGTERM)


def main() -> None:
    table("Way", "Start", "Server, s", "First live player, s")
    with sync_playwright() as playwright:
        for way, command in WAYS.items():
            with TemporaryDirectory() as home:
                subprocess.run(["git", "clone", "--quiet", ".", f"{home}/clone"], check=True)
                for which in ("first", "second"):
                    times = start(command, Path(home), launch(playwright))
                    row(way, which, *(f"{seconds:.1f}" for seconds in times))
                    command = command.rpartition("&& ")[2]


if __name__ == "__main__":
    main()
