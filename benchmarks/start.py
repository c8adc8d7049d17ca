"""From a fresh clone and an empty home to lesson 00's live player: python -m benchmarks.start."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from benchmarks.markdown import row, table
from clusterlab.course.folder import FIRST_LESSON, NOTEBOOKS
from tests.browser.lab import (
    LAPTOP,
    launch,
    open_first_lesson,
    printed_address,
    run_to_first_player,
)

PIP = ".venv/bin/python -m pip install -e . && exec .venv/bin/python -m clusterlab start"
WAYS = {"pip": f"python3 -m venv .venv && {PIP}", "`start.py`": "exec python3 start.py"}


def start(command: str, home: Path, browser: Browser) -> list[float]:
    """The seconds until the address is printed, the lesson shows, and its first player is live."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    env |= {"HOME": str(home), "PATH": f"{sys.base_prefix}/bin:{os.defpath}"}
    log, began = home / "log", time.perf_counter()
    with log.open("w") as out, browser.new_context(viewport=LAPTOP) as context:
        options = {"cwd": home / "clone", "env": env, "stdout": out, "stderr": out}
        with subprocess.Popen(f"{command} --no-browser", shell=True, **options) as server:
            try:
                address = printed_address(server, log)
                times = [time.perf_counter() - began]
                open_first_lesson(page := context.new_page(), address)
                times.append(time.perf_counter() - began)
                run_to_first_player(page, NOTEBOOKS / FIRST_LESSON)
                return [*times, time.perf_counter() - began]
            finally:
                server.terminate()


def start_twice(command: str, browser: Browser) -> list[list[float]]:
    with TemporaryDirectory() as home:
        subprocess.run(["git", "clone", "--quiet", ".", f"{home}/clone"], check=True)
        without_installing = command.rpartition("&& ")[2]
        return [start(line, Path(home), browser) for line in (command, without_installing)]


def main() -> None:
    with sync_playwright() as playwright:
        browser = launch(playwright)
        runs = [[start_twice(command, browser) for command in WAYS.values()] for _ in range(3)]
    table("Way", "Start", "Server, s", "Lesson shown, s", "First live player, s")
    for way, both in zip(WAYS, np.median(runs, axis=0)):
        for which, times in zip(("first", "second"), both):
            row(way, which, *(f"{seconds:.1f}" for seconds in times))


if __name__ == "__main__":
    main()
